// The one system message: the file's text, where the agent is, servers' and the project's instructions, and skills.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { holdsCredentials } from "../../hooks/sensitive_paths.ts";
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

/** The first of these that a folder has counts. */
const INSTRUCTION_FILES = ["AGENTS.md", "CLAUDE.md"];

export interface SystemParts {
  system?: string;
  cwd: string;
  projectFiles: InstructionFile[];
  /** What MCP servers say about their use, ready to be shown. */
  serverTexts: string[];
  skills: Skill[];
  conversationId: string;
}

export interface InstructionFile {
  path: string;
  text: string;
}

export function systemText({ system, cwd, projectFiles, serverTexts, skills, conversationId }: SystemParts): string {
  const skillLines = skills.map(({ name, description }) => `\n- ${name}: ${description}`).join("");
  return [
    system ?? DEFAULT_SYSTEM,
    `The working directory is ${cwd}, on ${Deno.build.os}. Today is ${new Date().toISOString().slice(0, 10)}.`,
    ...serverTexts,
    ...projectFiles.map(({ path, text }) => `Project instructions, from ${path}:\n${text}`),
    skillLines && `Before a task that one of these skills covers, read it with read_skill:${skillLines}`,
    explainMarker(conversationId),
  ].map((part) => part.trim()).filter(Boolean).join("\n\n");
}

/** One for each folder from the repository's root down to `cwd`, so that the nearest has the last word. */
export async function projectInstructions(cwd: string, warn: (message: string) => void): Promise<InstructionFile[]> {
  const folders = foldersFromRoot(cwd);
  const files: InstructionFile[] = [];
  for (const folder of folders) {
    const path = INSTRUCTION_FILES.map((name) => join(folder, name)).find((path) => existsSync(path));
    if (!path) continue;
    try {
      // Otherwise a cloned repository could send any of the user's files to the model.
      if (!isInside(realPath(folders[0]), realPath(path))) throw new UserError(`${path} links outside the project`);
      files.push({ path, text: await readInstructions(path) });
    } catch (error) {
      warn(`project instructions left out: ${messageOf(error)}`);
    }
  }
  return files;
}

export async function readInstructions(path: string): Promise<string> {
  const real = realPath(path);
  if (real !== path && holdsCredentials(real)) throw new UserError(`${path} links to a file that holds credentials`);
  return await readSmallText(path, MAX_INSTRUCTIONS_BYTES);
}

export function foldersFromRoot(cwd: string): string[] {
  const folders = [cwd];
  while (!existsSync(join(folders[0], ".git"))) {
    const parent = dirname(folders[0]);
    if (parent === folders[0]) return [cwd];
    folders.unshift(parent);
  }
  return folders;
}
