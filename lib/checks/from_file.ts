// The checks as a decider file shapes them: its model, its wording of the questions, and its own checks.
import type { Check } from "../../hooks/check.ts";
import { STANDARD_CHECKS } from "../../hooks/mod.ts";
import { ownCheck } from "../../hooks/own_check.ts";
import { parseDeciderFile } from "../config/decider_file.ts";
import { parseYaml } from "../config/yaml_file.ts";
import type { Decider } from "../decide/decider.ts";
import { cutting, splitting } from "../decide/fit.ts";
import { type OpenDecider, openDecider } from "../decide/open.ts";
import type { DeciderText } from "./open.ts";
import { type ReadyCheck, readyCheck } from "./ready_check.ts";

export interface FileChecks extends OpenDecider {
  checks: Check[];
  ready(check: Check, threshold: number): ReadyCheck;
}

export function checksFromFile({ path, text }: DeciderText): FileChecks {
  const file = parseDeciderFile(parseYaml(text, path), STANDARD_CHECKS.map((check) => check.name));
  const opened = openDecider(file);
  const { decider, inTime } = opened;
  const own = Object.entries(file.checks).map(([name, config]) => ownCheck(name, config, file.questions));
  const fitted = (check: Check, threshold: number): Decider => {
    // An own check shortens its text itself, since only it knows which part of the state that is.
    if (own.includes(check)) return decider;
    return check.name === "injection" ? splitting(decider, threshold) : cutting(decider);
  };
  return {
    ...opened,
    checks: [...STANDARD_CHECKS, ...own],
    ready(check, threshold) {
      const question = file.questions[check.questionId] ?? check.question;
      const ready = readyCheck({ ...check, question }, fitted(check, threshold), threshold);
      return { ...ready, run: (subject, signal) => inTime(signal, (deadline) => ready.run(subject, deadline)) };
    },
  };
}
