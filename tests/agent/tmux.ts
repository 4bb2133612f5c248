// mm on a real terminal: a tmux server of the test's own.
import assert from "node:assert/strict";
import { shellQuote } from "../../lib/os/shell_quote.ts";
import { MM, type Scratch } from "../support/mm.ts";
import { until } from "../support/processes.ts";

/** The empty prompt, with no turn under way. */
export const IDLE = /(?<!Ctrl-C stops)\n\n>$/;

export async function openTerminal(scratch: Scratch, args: string[], { columns = 120, rows = 100 } = {}) {
  const socket = scratch.path("..", crypto.randomUUID().slice(0, 8));
  const tmux = async (...words: string[]) => {
    const { code, stdout, stderr } = await scratch.exec(["tmux", "-u", "-f", "/dev/null", "-S", socket, ...words]);
    assert.equal(code, 0, stderr);
    return stdout;
  };
  const line = `${[...MM, ...args].map(shellQuote).join(" ")}; echo "exit $?"; stty -a | grep -o -- '-*icanon'; read _`;
  await tmux("new-session", "-d", "-x", `${columns}`, "-y", `${rows}`, line);
  const screen = async (...flags: string[]) =>
    (await tmux("capture-pane", "-p", "-J", "-S", "-", ...flags)).replace(/ +$/gm, "").trimEnd();
  const waitFor = (pattern: RegExp) =>
    until(async () => pattern.test(await screen()), `the screen shows ${pattern}`)
      .catch(async (error) => assert.fail(`${error.message}:\n${await screen()}`));
  return {
    screen,
    waitFor,
    keys: (...keys: string[]) => tmux("send-keys", ...keys),
    resize: (columns: number) => tmux("resize-window", "-x", `${columns}`),
    /** Enters a line once mm is idle, and waits until it is idle again, with `outcome` behind that line. */
    async enter(line: string, outcome: RegExp) {
      await waitFor(IDLE);
      await tmux("send-keys", "-l", `${line}\r`);
      await waitFor(new RegExp(`\\n> ${RegExp.escape(line)}\\n(?:(?!\\n> ).)*${outcome.source}.*${IDLE.source}`, "s"));
    },
    paste: (text: string) => tmux("set-buffer", text, ";", "paste-buffer", "-p"),
    /** Waits for a question, and for the moment in which it takes no keys. */
    async reply(question: RegExp, text: string) {
      await waitFor(question);
      await new Promise((resolve) => setTimeout(resolve, 400));
      await tmux("send-keys", text, "Enter");
    },
    [Symbol.asyncDispose]: async () => void await tmux("kill-server"),
  };
}
