import { jsonLine } from "../../../text/plain.ts";
import type { Printer } from "./printer.ts";

export const jsonPrinter: Printer = {
  add: ({ origin: { id, file }, results }) =>
    results.map(({ check, ...rest }) => jsonLine({ id, check, file, ...rest })),
};
