// The only code that Deno 1.41 itself embeds: it loads the program's chunks from the executable as they are asked for.
import "./missing_apis.ts";
import { createRequire } from "node:module";
import { assetSize, readAsset } from "./assets.ts";

/** The pack that holds a chunk, where the build has joined several. */
declare const PACK_OF: Record<string, string>;

const requireBuiltin = createRequire(import.meta.url);
const modules = new Map<string, { exports: unknown }>();

function load(name: string): unknown {
  if (!name.startsWith("./")) return requireBuiltin(name);
  if (name in PACK_OF) return (load(PACK_OF[name]) as Record<string, unknown>)[name];
  let module = modules.get(name);
  if (!module) {
    modules.set(name, module = { exports: {} });
    const bytes = new Uint8Array(assetSize(name));
    readAsset(name, bytes);
    const body = `"use strict";${new TextDecoder().decode(bytes)}\n//# sourceURL=${name}`;
    new Function("require", "module", "importMeta", body)(load, module, { url: import.meta.url });
  }
  return module.exports;
}

export const program = load("./program.js");
