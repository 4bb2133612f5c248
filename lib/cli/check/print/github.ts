// Workflow commands, which GitHub Actions shows as annotations.
import { type Printer, remarksOn } from "./printer.ts";
import { reviewPath } from "./review_path.ts";

export const githubPrinter: Printer = {
  add(checked): string[] {
    const { file, exitCode } = checked.origin;
    const annotations = remarksOn(checked).map(({ check, isFlag, message, line }) => {
      const place = file === undefined ? [] : [`file=${property(reviewPath(file))}`, ...line ? [`line=${line}`] : []];
      const title = `title=${property(`mm ${check}`)}`;
      return `::${isFlag ? "error" : "warning"} ${[...place, title].join(",")}::${message.replaceAll("%", "%25")}`;
    });
    // An annotation must begin a line, and a command's output may have left one open.
    return exitCode !== undefined && annotations.length > 0 ? ["", ...annotations] : annotations;
  },
};

function property(value: string): string {
  return value.replace(/[%:,\p{Cc}]/gu, encodeURIComponent);
}
