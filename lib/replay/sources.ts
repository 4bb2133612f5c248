// Which files a replay reads: those that are named, those in a named folder, or an agent's for this project.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { JsonObject } from "../base/json.ts";
import { subagentFolder } from "../hosts/claude/notification.ts";
import type { Format } from "../hosts/transcript.ts";
import { fileChunks } from "../os/file_chunks.ts";
import { entriesOf } from "../os/walk.ts";
import { itemsOf } from "./records.ts";
import { readTranscript } from "./transcript_file.ts";

export interface Source {
  path: string;
  /** The bytes of this file and of its sub-agents' files. */
  size: number;
  /** When any of them was last written to. */
  changed: number;
  /** Files of the same session. */
  subagents: string[];
  /** It only lies in a folder, where agents keep other things too. */
  mayBeOther: boolean;
}

/** A file, or all that a folder holds. What cannot be opened is a source too, and fails when it is read. */
export function sourcesAt(path: string): Source[] {
  return statOf(path)?.isDirectory ? filesIn(path).map((file) => sourceOf(file, true)) : [sourceOf(path, false)];
}

/** The sessions that an agent began in `project`. */
export async function sourcesOf(format: Format, project: string): Promise<Source[]> {
  const sources: Source[] = [];
  for (const { folder, isOurs } of format.places?.(project) ?? []) {
    for (const path of existsSync(folder) ? filesIn(folder).filter((file) => /\.jsonl?$/.test(file)) : []) {
      if (!isOurs || isOurs(await firstRecord(path))) sources.push(sourceOf(path, true));
    }
  }
  return sources;
}

/** Each file once, however many ways lead to it. */
export function withoutRepeats(sources: Source[]): Source[] {
  const seen = new Set(sources.flatMap(({ subagents }) => subagents.map((path) => resolve(path))));
  return sources.filter(({ path }) => !seen.has(resolve(path)) && seen.add(resolve(path)));
}

export async function isTranscript(path: string): Promise<boolean> {
  // A pipe could block.
  if (!statOf(path)?.isFile) return false;
  try {
    for await (const read of readTranscript(path, fileChunks(path))) if ("session" in read) break;
    return true;
  } catch {
    return false;
  }
}

function sourceOf(path: string, inFolder: boolean): Source {
  const folder = subagentFolder(path);
  const subagents = statOf(folder)?.isDirectory ? filesIn(folder).filter((file) => /\.jsonl(\.gz)?$/.test(file)) : [];
  const stats = [path, ...subagents].map(statOf);
  return {
    path,
    subagents,
    size: stats.reduce((sum, stat) => sum + (stat?.size ?? 0), 0),
    changed: Math.max(...stats.map((stat) => stat?.isFile && stat.mtime?.getTime() || Date.now())),
    mayBeOther: inFolder && (!/\.jsonl(\.gz)?$/.test(path) || stats[0]?.size === 0),
  };
}

function filesIn(folder: string): string[] {
  return [...entriesOf(folder, [], { gitignore: false })].flatMap(({ kind, path }) => {
    if (kind === "folder") return filesIn(path);
    // A link to a file is followed. A pipe could block.
    return kind !== "special" || statOf(path)?.isFile ? [path] : [];
  });
}

async function firstRecord(path: string): Promise<JsonObject> {
  try {
    for await (const item of itemsOf(fileChunks(path))) {
      if (item.type === "record" || item.type === "document") return item.type === "record" ? item.record : item.fields;
    }
  } catch {
    // Then nothing says that it is this project's.
  }
  return {};
}

function statOf(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.statSync(path);
  } catch {
    return undefined;
  }
}
