// One SARIF 2.1.0 log. A flag is a result, and what was not read is a notification of a run that did not succeed.
import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import { VERSION } from "../../../base/version.ts";
import type { OpenCheck } from "../../../checks/open.ts";
import { jsonLine } from "../../../text/plain.ts";
import type { Origin } from "../inputs.ts";
import { type Printer, type Remark, remarksOn, streamName } from "./printer.ts";
import { reviewPath } from "./review_path.ts";

export function sarifPrinter(checks: OpenCheck[]): Printer {
  const results: object[] = [];
  const notifications: object[] = [];
  return {
    add(checked): string[] {
      for (const remark of remarksOn(checked)) {
        const said = { level: "error", message: messageOf(remark), locations: [locationOf(checked.origin, remark)] };
        if (remark.isFlag) results.push({ ruleId: remark.check, ...said, ...evidenceOf(remark) });
        else notifications.push({ associatedRule: { id: remark.check }, ...said });
      }
      return [];
    },
    end(): string[] {
      const rules = checks.map(({ check }) => ({
        id: check.name,
        shortDescription: { text: `mm check ${check.name}` },
      }));
      const run = {
        tool: { driver: { name: "mm", version: VERSION, rules } },
        invocations: [{ executionSuccessful: notifications.length === 0, toolExecutionNotifications: notifications }],
        results,
      };
      return [jsonLine({ $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] })];
    },
  };
}

/** In a message, square brackets would make a link out of the suspect text, and braces a placeholder. */
function messageOf({ message }: Remark): object {
  return { text: message.replace(/[\\[\]]/g, "\\$&").replace(/[{}]/g, "$&$&") };
}

function locationOf(origin: Origin, { line }: Remark): object {
  const path = origin.file === undefined ? streamName(origin) : reviewPath(origin.file).toWellFormed();
  const uri = isAbsolute(path) ? pathToFileURL(path).href : path.split("/").map(encodeURIComponent).join("/");
  return { physicalLocation: { artifactLocation: { uri }, region: line && { startLine: line } } };
}

function evidenceOf({ finding }: Remark): object {
  if (!finding) return {};
  const { id, score, member, page } = finding;
  return { partialFingerprints: { "mmFinding/v1": id }, properties: { score, member, page } };
}
