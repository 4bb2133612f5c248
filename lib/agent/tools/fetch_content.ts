import { UserError } from "../../base/errors.ts";
import { withDeadline } from "../../base/with_deadline.ts";
import { z } from "../../config/schema.ts";
import { PAGE_LENGTH } from "./cap_output.ts";
import { pageText } from "./page_text.ts";
import { count, defineTool, type Tool, type ToolResult } from "./tool.ts";

const DEADLINE_MS = 30_000;

export const fetchContentTool: Tool = defineTool({
  name: "fetch_content",
  description: "Fetch a web page as readable text.",
  input: { url: z.string(), offset: count("The first character to read, to continue a long page") },
  async run({ url: address, offset = 1 }, { signal, isAllowed, approve, knownUrls }): Promise<ToolResult> {
    const { download, hostAndPort, isPlainlyPrivate, webUrl } = await import("./download.ts");
    const url = webUrl(address);
    // A private address is for a rule alone to allow, so there is nothing to ask.
    if (!knownUrls.has(url) && !isPlainlyPrivate(url)) {
      await approve({ kind: "host", value: hostAndPort(url) }, `fetch ${url}, an address that the model wrote itself`);
      knownUrls.add(url);
    }
    const mayBePrivate = (host: string): boolean => isAllowed({ kind: "private host", value: host });
    const page = await withDeadline(DEADLINE_MS, signal, (limited) => download(url, mayBePrivate, limited));
    if (!page) throw new UserError(`the page did not arrive within ${DEADLINE_MS / 1000}s`);
    const text = await pageText(page);
    const end = offset - 1 + PAGE_LENGTH;
    const isError = page.status >= 300;
    const output = [
      isError && `[HTTP status ${page.status}]`,
      text.slice(offset - 1, end) ||
      (text ? `[The page ends at character ${text.length}.]` : "[The page has no text.]"),
      end < text.length && `[Characters ${offset}-${end} of ${text.length}. Continue with offset=${end + 1}.]`,
    ];
    return { output: output.filter(Boolean).join("\n"), isError };
  },
});
