// The checks as a decider file shapes them: its model, its wording of the questions, and its own checks.
import type { Check } from "../../hooks/check.ts";
import { STANDARD_CHECKS } from "../../hooks/mod.ts";
import { ownCheck } from "../../hooks/own_check.ts";
import { parseDeciderFile } from "../config/decider_file.ts";
import { parseYaml } from "../config/yaml_file.ts";
import { type FileDecider, openDecider } from "./file_decider.ts";
import { askingJudge, type Judge, localJudge } from "./judge.ts";
import type { DeciderText } from "./open.ts";
import { saysTheSame } from "./wording.ts";

export interface FileChecks extends FileDecider {
  checks: Check[];
  judgeOf(check: Check): Judge;
}

export function checksFromFile({ path, text, heads = new Map() }: DeciderText): FileChecks {
  const yaml = parseYaml(text, path);
  const file = parseDeciderFile(yaml, STANDARD_CHECKS.map((check) => check.name));
  const opened = openDecider(file, { path, yaml, heads });
  const { questions, learned, builtin } = opened;
  const own = Object.entries(file.checks).map(([name, config]) =>
    ownCheck(name, config, questions, learned.has(config.question ?? name))
  );
  const worded = (check: Check): Check => {
    const question = questions[check.questionId] ?? check.question;
    // The built-in model's own heads know the standard wording alone, and examples are there to replace them.
    const isStandard = saysTheSame(question, check.question) && !learned.has(check.questionId);
    return { ...check, question, local: isStandard ? check.local : undefined };
  };
  return {
    ...opened,
    checks: [...STANDARD_CHECKS.map(worded), ...own],
    judgeOf(check): Judge {
      if (opened.isLocal && check.local) return localJudge(check);
      return askingJudge(check, learned.has(check.questionId) ? builtin : opened);
    },
  };
}
