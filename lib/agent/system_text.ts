// The one system message: the file's text, where the agent is, the project's instructions, skills, and the marker.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf, UserError } from "../base/errors.ts";
import { MAX_INSTRUCTIONS_BYTES } from "../base/limits.ts";
import { realPath } from "../os/real_path.ts";
import { readSmallText } from "../text/small_file.ts";
import { isInside } from "./tools/paths.ts";
import type { Skill } from "./tools/read_skill.ts";
import { explainMarker } from "./hook_context.ts";

const DEFAULT_SYSTEM = "You are mm, a careful coding assistant in the user's terminal. " +
  "Use your tools to look before you answer or edit. Do what was asked and no more, check your work, " +
  "and say plainly what failed. Be brief.";

export interface SystemParts {
  system?: string;
  cwd: string;
  skills: Skill[];
  conversationId: string;
  warn(message: string): void;
}

export async function systemText({ system, cwd, skills, conversationId, warn }: SystemParts): Promise<string> {
  const skillLines = skills.map(({ name, description }) => `\n- ${name}: ${description}`).join("");
  return [
    system ?? DEFAULT_SYSTEM,
    `The working directory is ${cwd}, on ${Deno.build.os}. Today is ${new Date().toISOString().slice(0, 10)}.`,
    ...await projectInstructions(cwd, warn),
    skillLines && `Before a task that one of these skills covers, read it with read_skill:${skillLines}`,
    explainMarker(conversationId),
  ].map((part) => part.trim()).filter(Boolean).join("\n\n");
}

/** Each AGENTS.md from the repository's root down to `cwd`, so that the nearest has the last word. */
async function projectInstructions(cwd: string, warn: (message: string) => void): Promise<string[]> {
  const folders = foldersFromRoot(cwd);
  const parts: string[] = [];
  for (const path of folders.map((folder) => join(folder, "AGENTS.md")).filter((path) => existsSync(path))) {
    try {
      // Otherwise a cloned repository could send any of the user's files to the model.
      if (!isInside(realPath(folders[0]), realPath(path))) throw new UserError(`${path} links outside the project`);
      parts.push(`Project instructions, from ${path}:\n${await readSmallText(path, MAX_INSTRUCTIONS_BYTES)}`);
    } catch (error) {
      warn(`project instructions left out: ${messageOf(error)}`);
    }
  }
  return parts;
}

function foldersFromRoot(cwd: string): string[] {
  const folders = [cwd];
  while (!existsSync(join(folders[0], ".git"))) {
    const parent = dirname(folders[0]);
    if (parent === folders[0]) return [cwd];
    folders.unshift(parent);
  }
  return folders;
}
