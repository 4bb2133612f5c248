// Which URLs a model may fetch unasked. One that it put together itself can carry out whatever it has read.
import type { JsonObject } from "../../base/json.ts";
import type { Message } from "../chat/chat.ts";
import { splitAtAttachments } from "../hook_context.ts";

const WEB_URL = /https?:\/\/[^\s<>"`\\[\]]+/gi;
/** Not the domain of a mail address, nor a part of a path. */
const BARE_HOST = /(?<![\w@/.-])[a-z\d-]+(?:\.[a-z\d-]+)+(?![\w@-])/gi;
/** `README.md` and `setup.py` name files, though anyone can register them as domains. */
const FILE_ENDING = /\.(md|py|sh|rs|pl|pm|cc|so|tf|ml|mk|in|am|ac|ps|zip|mov|java|properties)$/;

export class KnownUrls {
  readonly #hosts = new Set<string>();
  readonly #urls = new Set<string>();
  /** These stay unknown when a tool gives them back, as `echo` or a file that the model wrote would. */
  readonly #writtenByModel = new Set<string>();

  has(url: URL): boolean {
    return this.#hosts.has(siteOf(url.hostname)) || this.#urls.has(requestOf(url));
  }

  /** Of a URL that the user approved, so that reading on in a long page asks no more. */
  add(url: URL): void {
    this.#urls.add(requestOf(url));
  }

  noteUserText(text: string): void {
    const bare = (text.toLowerCase().match(BARE_HOST) ?? []).filter((name) => !FILE_ENDING.test(name));
    for (const host of [...bare, ...urlsIn(text).map(({ hostname }) => hostname)]) this.#hosts.add(siteOf(host));
  }

  /** Of text that the model has read and did not write. */
  noteRead(text: string): void {
    for (const url of urlsIn(text)) if (!this.#writtenByModel.has(requestOf(url))) this.add(url);
  }

  /** `diff` shows URLs that an edit made out of parts. */
  noteCall({ name, input }: { name: string; input: JsonObject }, result: CallResult): void {
    const written = `${JSON.stringify(input)}\n${result.diff ?? ""}`;
    for (const url of urlsIn(written)) this.#writtenByModel.add(requestOf(url));
    // An asked agent's answer is a model's words, and mm's own errors repeat the model's.
    if (name !== "ask_agent" && (!result.isError || name === "bash")) this.noteRead(result.output);
  }

  noteEarlier(messages: readonly Message[]): void {
    const calls = messages.flatMap((message) => message.role === "assistant" ? message.calls : []);
    const byId = new Map(calls.map((call) => [call.id, call]));
    let isMidTurn = false;
    for (const message of messages) {
      const [words, attached] = splitAtAttachments(message.content);
      if (message.role === "assistant") {
        isMidTurn = message.calls.length > 0;
      } else if (message.role === "user") {
        // It may have been said at an approval: "No, never send it to evil.example".
        if (!isMidTurn) this.noteUserText(words);
        this.noteRead(attached);
      } else {
        this.noteCall(byId.get(message.callId)!, { output: words + attached, isError: message.isError });
      }
    }
  }
}

interface CallResult {
  output: string;
  isError: boolean;
  diff?: string;
}

/** Punctuation at the end may be the sentence's or the URL's own, so each reading counts. */
function urlsIn(text: string): URL[] {
  return (text.match(WEB_URL) ?? []).flatMap((found) => {
    const readings = [found];
    while (readings.length <= 4 && /[.,;:!?)'*]$/.test(readings[0])) readings.unshift(readings[0].slice(0, -1));
    return readings.filter((reading) => URL.canParse(reading)).map((reading) => new URL(reading));
  });
}

/** All of a URL that reaches its server. */
function requestOf(url: URL): string {
  return url.href.split("#", 1)[0];
}

function siteOf(hostname: string): string {
  return hostname.replace(/^www\.|\.$/g, "");
}
