import { join } from "node:path";
import { holdsCredentials } from "../../../hooks/sensitive_paths.ts";
import { UserError } from "../../base/errors.ts";
import { z } from "../../config/schema.ts";
import { realPath } from "../../os/real_path.ts";
import { approveCredentials, isInside } from "./paths.ts";
import { linesOf, PAGE_INPUT } from "./read_file.ts";
import { defineTool, type Tool } from "./tool.ts";

export interface Skill {
  name: string;
  description: string;
  /** The folder that holds its SKILL.md. */
  dir: string;
}

export function readSkillTool(skills: Skill[]): Tool {
  const names = skills.map(({ name }) => name);
  return defineTool({
    name: "read_skill",
    description: "Read a skill's instructions before doing a task that it covers.",
    input: {
      name: z.string().meta({ enum: names }),
      file: z.string().optional().describe("A file that the skill refers to, relative to its folder"),
      ...PAGE_INPUT,
    },
    async run({ name, file, ...page }, context): Promise<string> {
      const skill = skills.find((skill) => skill.name === name);
      if (!skill) throw new UserError(`there is no such skill; the skills are: ${names.join(", ")}`);
      const path = realPath(join(skill.dir, file || "SKILL.md"));
      if (!isInside(realPath(skill.dir), path)) throw new UserError("that file is outside the skill's folder");
      if (holdsCredentials(path)) await approveCredentials(path, context);
      const text = linesOf(path, page);
      return file ? text : `${text}\n[The skill's files are in ${skill.dir}]`;
    },
  });
}
