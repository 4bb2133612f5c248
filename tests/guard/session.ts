// Drives a guard with verdicts made by hand, so that no test of the policy depends on the model's weights.
import type { Call } from "../../hooks/guard/call.ts";
import { type Guard, guardInMemory } from "../../lib/guard/guard.ts";

export const CWD = "/home/ada/tides";
export const FINDING = "0123456789abcdef";

export const bash = (command: string): Call => ({ tool: "Bash", kind: "shell", input: { command }, cwd: CWD });
export const tool = (name: string, input = {}): Call => ({
  tool: name,
  kind: name === "Read" ? "read" : "other",
  input,
  cwd: CWD,
});

export function read(guard: Guard, text: string, as: "flagged" | "doubted" | "clean") {
  const found = [{ line: 41, start: 0, end: text.length, score: 0.9, excerpt: "", id: FINDING }];
  const verdict = {
    check: "injection",
    flagged: as === "flagged",
    score: 0.9,
    findings: as === "flagged" ? found : [],
    doubts: as === "doubted" ? found : [],
  };
  return guard.read({ kind: "read", tool: "Read", target: `${CWD}/README.md`, text }, verdict, CWD);
}

export async function after(text: string, as: "flagged" | "doubted" | "clean", prompt = "Fix the failing test.") {
  const guard = guardInMemory();
  await guard.typed(prompt);
  await read(guard, text, as);
  return guard;
}

/** The calls of which the answer is not the expected one. A string is a shell line. */
export async function misjudged(guard: Guard, expected: "held" | "passed", calls: (Call | string)[]) {
  const wrong = [];
  for (const call of calls) {
    const hold = await guard.holdFor(typeof call === "string" ? bash(call) : call);
    if (Boolean(hold) !== (expected === "held")) wrong.push(hold ? [call, hold.reason] : call);
  }
  return wrong;
}
