// The checks as a decider file shapes them: its model, its wording of the questions, and its own checks.
import type { Check } from "../../hooks/check.ts";
import { STANDARD_CHECKS } from "../../hooks/mod.ts";
import { ownCheck } from "../../hooks/own_check.ts";
import { type DeciderFile, parseDeciderFile } from "../config/decider_file.ts";
import { parseYaml } from "../config/yaml_file.ts";
import type { OpenDecider } from "../decide/decider.ts";
import { openServer } from "../decide/open.ts";
import { BUILTIN, saysTheSame } from "./builtin_decider.ts";
import { askingJudge, type Judge, localJudge } from "./judge.ts";
import type { DeciderText } from "./open.ts";

export interface FileChecks extends OpenDecider {
  checks: Check[];
  judgeOf(check: Check): Judge;
}

export function openDecider(file: DeciderFile): OpenDecider {
  return file.provider === "builtin" ? BUILTIN : openServer(file, file.provider);
}

export function checksFromFile({ path, text }: DeciderText): FileChecks {
  const file = parseDeciderFile(parseYaml(text, path), STANDARD_CHECKS.map((check) => check.name));
  const opened = openDecider(file);
  const own = Object.entries(file.checks).map(([name, config]) => ownCheck(name, config, file.questions));
  const worded = (check: Check): Check => {
    const question = file.questions[check.questionId] ?? check.question;
    // The built-in model's own heads know the standard wording alone.
    return { ...check, question, local: saysTheSame(question, check.question) ? check.local : undefined };
  };
  return {
    ...opened,
    checks: [...STANDARD_CHECKS.map(worded), ...own],
    judgeOf: (check) => opened.isLocal && check.local ? localJudge(check) : askingJudge(check, opened),
  };
}
