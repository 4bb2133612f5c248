// For a host that loads plugins and runs no commands: a module that passes its events to mm's shell lines.
import { UserError } from "../../base/errors.ts";
import { objectOf, tryParseJson } from "../../base/json.ts";
import { isOurLine } from "./hook_line.ts";
import { type Format, type Hook, TIMEOUT_SECONDS } from "./target.ts";

/** Identifies mm's file, whatever version wrote it. The number that follows is the version of its layout. */
const MARK = "// Written by `mm hooks install`, format ";
const HOOK_LIST = /^const HOOKS = (\[[^]*?^\]);/m;

/** `adapter` is the module's own part. It calls `mm(event, fields)`, which gives mm's reply and never rejects. */
export function pluginFormat(host: string, adapter: string): Format {
  return {
    hooksIn(text): Hook[] {
      if (!text.startsWith(MARK)) return [];
      const list = tryParseJson(text.match(HOOK_LIST)?.[1] ?? "");
      // A formatter has rewritten the list. The file is mm's all the same, to replace or to remove.
      if (!Array.isArray(list)) return [];
      return list.map(objectOf).flatMap(({ event, line }) => isOurLine(line) ? [{ event: String(event), line }] : []);
    },
    withHooks(text, hooks): string {
      if (text.trim() !== "" && !text.startsWith(MARK)) throw new UserError("mm did not write this file");
      return moduleText(host, hooks, adapter);
    },
    withoutHooks: (text) => text.startsWith(MARK) ? undefined : text,
  };
}

function moduleText(host: string, hooks: Hook[], adapter: string): string {
  const list = hooks.map(({ event, tools, line }) => ({ event, tools: tools?.source, line }));
  return `${MARK}1. Installing again replaces this file, and uninstalling removes it.
import { execFile } from "node:child_process";

// prettier-ignore
const HOOKS = ${JSON.stringify(list, null, 2)};

async function mm(event, fields) {
  const hook = HOOKS.find((hook) => hook.event === event && new RegExp(hook.tools ?? "").test(fields.tool));
  if (!hook) return {};
  try {
    const printed = await new Promise((resolve, reject) => {
      const input = JSON.stringify({ host: "${host}", event, ...fields });
      const options = { cwd: fields.cwd, timeout: ${TIMEOUT_SECONDS * 1000} };
      const child = execFile("/bin/sh", ["-c", hook.line], options, (error, out) => error ? reject(error) : resolve(out));
      child.stdin.on("error", () => {}).end(input);
    });
    return JSON.parse(printed || "{}");
  } catch {
    return { notice: "mm: not checked, nor guarded: a hook failed or timed out. See: mm hooks status" };
  }
}
${adapter}`;
}
