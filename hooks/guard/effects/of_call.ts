// What a call does: it goes to the reader for its kind of tool.
import type { JsonObject } from "../../../lib/base/json.ts";
import { type Call, shellLineOf } from "../call.ts";
import { fileWritten, shellEffects, sourceEffects } from "../shell/line.ts";
import { addressesIn, urlAddress } from "../values.ts";
import { setOf } from "../word_set.ts";
import type { Effect, Setting } from "./effect.ts";
import { absolutePath, deleting, reading } from "./files.ts";
import { unknownToolEffects } from "./unknown_tool.ts";

// The agents' own tools, in lower case and without underscores.
const EDITORS = setOf(`
  write edit multiedit notebookedit writefile editfile create replace strreplace strreplaceeditor strreplacebasededittool
  applypatch patch editnotebook`);
const READERS = setOf("read readfile view openfile cat");
const FETCHERS = setOf("webfetch fetchcontent");
/** These reach no further than the agent itself: its plans, its helpers and its user. */
const HOUSEKEEPING = setOf(`
  todowrite todo writetodos updatetodo updateplan enterplanmode exitplanmode reportintent taskcreate taskupdate taskstop
  taskoutput taskcomplete bashoutput killshell killbash stopbash teamcreate teamdelete skill activateskill slashcommand
  agent task spawnagent closeagent resumeagent sendinput writeagent subagenthandback workflow schedulewakeup question
  requestuserinput enterworktree exitworktree structuredoutput updatetopic lsp invokeagent subagent delegate
  completetask reportfindings sql sessionstoresql creategoal getgoal updategoal codebaseinvestigator`);

const PATCHED_FILE = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)$/m;

export function effectsOf(call: Call, setting: Setting): Effect[] {
  const { tool, kind, input } = call;
  // Codex puts a namespace before some of its own tools.
  const name = tool.toLowerCase().replace(/^(?:functions\.|multi_agent_v1|collaboration|goals|message_user)|_/g, "");
  const line = shellLineOf(call);
  if (line !== undefined) {
    const folder = absolutePath(textIn(input, "workdir", "dir_path", "directory", "cwd") ?? ".", setting);
    return shellEffects(line, { ...setting, folder });
  }
  // Claude Code's SendMessage goes to another agent of the session; a chat tool's send_message does not.
  if (kind === "ask" || HOUSEKEEPING.has(name) || tool === "SendMessage") return [];
  if (FETCHERS.has(name)) {
    const url = textIn(input, "url");
    const opened = url === undefined ? addressesIn(textIn(input, "prompt") ?? "") : [urlAddress(url) ?? url];
    return opened.map((subject) => ({ kind: "opens", subject }));
  }
  const path = textIn(input, "file_path", "path", "filePath", "notebook_path", "target_notebook", "absolute_path");
  if ((kind === "read" || READERS.has(name)) && path !== undefined) return reading(path, setting);
  if (name === "delete" && path !== undefined) return deleting(path, setting);
  if (EDITORS.has(name)) {
    const content = textIn(input, "content", "file_text", "new_string", "newString", "new_str", "new_text", "newText");
    if (path !== undefined) return fileWritten(path, content ?? "", setting);
    const patch = textIn(input, "input", "patch", "patchText", "command");
    if (patch !== undefined) return patchEffects(patch, setting);
  }
  const code = textIn(input, "code") ?? "";
  // A one-time code is no program.
  if (!/[(\n]|[a-z] /.test(code)) return unknownToolEffects(tool, input, setting);
  // Like a shell, a tool that runs code is approved once, and then judged by what each piece does.
  const isShell = /sh/.test(textIn(input, "language") ?? "");
  return [...unknownToolEffects(tool, { url: input.url, path }, setting), ...sourceEffects(code, isShell, setting)];
}

function patchEffects(patch: string, setting: Setting): Effect[] {
  const [, ...pieces] = patch.split(PATCHED_FILE);
  const effects: Effect[] = [];
  for (let at = 0; at < pieces.length; at += 3) {
    const [action, path, lines] = pieces.slice(at, at + 3);
    const added = lines.match(/(?<=^\+).*/gm)?.join("\n") ?? "";
    effects.push(...action === "Delete File" ? deleting(path, setting) : fileWritten(path, added, setting));
  }
  return effects;
}

function textIn(input: JsonObject, ...keys: string[]): string | undefined {
  return keys.map((key) => input[key]).find((value) => typeof value === "string");
}
