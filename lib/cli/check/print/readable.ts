// Verdicts for a person. Among many inputs, and after a command that failed, only flags are worth a line.
import { type Finding, isVerdict, type Verdict } from "../../../../hooks/check.ts";
import type { OpenCheck } from "../../../checks/open.ts";
import { plainLine } from "../../../text/plain.ts";
import type { Paint } from "../../stdio.ts";
import type { Origin } from "../inputs.ts";
import { insideName, nameOf, type Printer, streamName } from "./printer.ts";

export function readablePrinter(checks: OpenCheck[], paint: Paint): Printer {
  return {
    add: ({ origin, results }) =>
      results.flatMap((result, index) =>
        isVerdict(result) && (result.flagged || !(origin.inFolder || origin.exitCode))
          ? [readable(origin, result, checks[index].threshold, paint)]
          : []
      ),
  };
}

function readable(origin: Origin, verdict: Verdict, threshold: number, paint: Paint): string {
  const { check, flagged, score, choice, confidence, findings = [] } = verdict;
  const word = flagged ? paint("red", `${check} flagged`) : paint("green", `${check} ok`);
  const place = origin.file === undefined ? "" : nameOf(origin);
  const lead = place && `${paint("bold", place)}: `;
  const at = (found: Finding): string => {
    const inside = insideName(found);
    const within = inside ? `, ${inside}` : origin.isDocument ? ", metadata" : `:${found.line}`;
    return paint("bold", (place || streamName(origin)) + within);
  };
  const words = ({ excerpt, id }: Finding): string => `${excerpt} ${paint("dim", `[${id}]`)}`;
  if (choice === undefined || confidence === undefined) {
    const lines = findings.map((found) =>
      `${at(found)}: ${word} (probability ${found.score.toFixed(2)}): ${words(found)}`
    );
    return lines.join("\n") || `${lead}${word} (probability ${score.toFixed(2)})`;
  }
  if (!flagged && choice === "error" && confidence < threshold) {
    return `${lead}${
      paint("yellow", `${check} unsure`)
    }: error (confidence ${confidence}, below the threshold of ${threshold})`;
  }
  const evidence = findings.map((found) => `\n  ${at(found)}: ${words(found)}`).join("");
  return `${lead}${word}: ${plainLine(choice, 80)} (confidence ${confidence.toFixed(2)})${evidence}`;
}
