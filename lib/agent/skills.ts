// Finds skills in the Agent Skills format. The model is told names and descriptions; `read_skill` gives the rest.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { messageOf, UserError } from "../base/errors.ts";
import { isObject } from "../base/json.ts";
import type { AgentFile } from "../config/agent_file.ts";
import { parseYaml } from "../config/yaml_file.ts";
import { plainLine } from "../text/plain.ts";
import { foldersFromRoot, type InstructionFile, readInstructions } from "./system_text.ts";
import type { Skill } from "./tools/read_skill.ts";

const FRONT_MATTER = /^\s*---[ \t]*\n(.*?)\n---[ \t]*(\n|$)/s;
const VALID_NAME = /^(?=.{1,64}$)[a-z\d]+(-[a-z\d]+)*$/;
const LONGEST_DESCRIPTION = 1024;

export type LoadedSkill = Skill & InstructionFile;

/** A skill that cannot be read is reported and left out. Of two folders with the same skill, the first wins. */
export async function loadSkills(
  file: AgentFile,
  cwd: string,
  warn: (message: string) => void,
): Promise<LoadedSkill[]> {
  const own = file.skillsDir ? resolve(file.dir ?? cwd, file.skillsDir) : join(cwd, "skills");
  const skills = new Map<string, LoadedSkill>();
  for (const folder of new Set([own, ...file.skillsDir ? [] : sharedFolders(cwd)])) {
    for (const dir of foldersIn(folder, warn).filter((dir) => existsSync(join(dir, "SKILL.md")))) {
      try {
        // Other agents have their own rules for a name.
        const skill = await readSkill(dir, folder === own ? warn : () => {});
        const twin = skills.get(skill.name);
        if (!twin) skills.set(skill.name, skill);
        else if (dirname(twin.dir) === folder) throw new UserError(`${dir}: another skill is also named ${skill.name}`);
      } catch (error) {
        warn(`skill left out: ${messageOf(error)}`);
      }
    }
  }
  return [...skills.values()];
}

/** Where agents share their skills: in the project, nearest first, and then in the home folder. */
function sharedFolders(cwd: string): string[] {
  const home = homedir();
  return [...foldersFromRoot(cwd).reverse(), ...home ? [home] : []]
    .flatMap((folder) => [join(folder, ".agents", "skills"), join(folder, ".claude", "skills")]);
}

function foldersIn(folder: string, warn: (message: string) => void): string[] {
  try {
    if (!existsSync(folder) || !Deno.statSync(folder).isDirectory) return [];
    return [...Deno.readDirSync(folder)].map(({ name }) => join(folder, name)).sort();
  } catch (error) {
    warn(`skills left out: ${messageOf(error)}`);
    return [];
  }
}

async function readSkill(dir: string, warn: (message: string) => void): Promise<LoadedSkill> {
  const path = join(dir, "SKILL.md");
  const text = (await readInstructions(path)).replace(/\r\n?/g, "\n");
  const yaml = FRONT_MATTER.exec(text)?.[1];
  if (yaml === undefined) throw new UserError(`${path}: must begin with front matter between two --- lines`);
  const keys = parseLeniently(yaml, path);
  const { name, description } = isObject(keys) ? keys : {} as Record<string, unknown>;
  if (typeof description !== "string" || !description.trim()) throw new UserError(`${path}: needs a description`);
  if (name !== basename(dir) || !VALID_NAME.test(name)) {
    warn(`${path}: name should equal the folder's name, in lower-case letters, digits and hyphens`);
  }
  return {
    name: plainLine(typeof name === "string" && name.trim() ? name : basename(dir), 64),
    description: plainLine(description, LONGEST_DESCRIPTION),
    dir,
    path,
    text,
  };
}

/** `description: Use when: …` is not YAML, but it is common, and other agents take it. */
function parseLeniently(yaml: string, path: string): unknown {
  try {
    return parseYaml(yaml, path, 1).value;
  } catch {
    const quoted = yaml.replace(/^(description: +)([^"'|>\s].*)$/m, (_, key, value) => key + JSON.stringify(value));
    return parseYaml(quoted, path, 1).value;
  }
}
