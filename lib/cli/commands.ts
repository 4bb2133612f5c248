// The one table of commands and flags. Parsing, help and shell completions are all made from it.

export interface Flag {
  /** One short line, for help and completions. */
  about: string;
  /** What the flag's value is called. A flag without one is a switch. `FILE` completes to paths. */
  value?: string;
  short?: string;
  choices?: readonly string[];
}

export interface Command {
  about: string;
  usage: readonly string[];
  flags: Readonly<Record<string, Flag>>;
  /** The words to complete for the first operands. */
  operands?: readonly (readonly string[])[];
  /** Whether further operands are paths. */
  takesFiles?: boolean;
  notes?: string;
  examples: readonly string[];
}

/** `agent` is what plain `mm` runs, and is never typed. */
export type CommandName =
  | "agent"
  | "check"
  | "replay"
  | "dismiss"
  | "decide"
  | "eval"
  | "serve"
  | "hooks"
  | "guard"
  | "mcp"
  | "acp"
  | "init"
  | "doctor"
  | "completions";

const COMMON_FLAGS: Readonly<Record<string, Flag>> = {
  help: { short: "h", about: "Show this help" },
  version: { short: "V", about: "Show the version" },
};

export const CHECKS = ["injection", "outcome", "on-topic"];
const DECIDER_FILE: Flag = { value: "FILE", about: "A decider file, to use instead of the built-in model" };
const REVIEW_FORMAT: Flag = {
  value: "NAME",
  choices: ["sarif", "github"],
  about: "Print SARIF 2.1.0, or GitHub annotations",
};
const BASELINE: Flag = { value: "FILE", about: "Leave out the findings of an earlier --json output" };
const THRESHOLD: Flag = { value: "X", about: "Where the check flags, from 0 to 1" };
const EXCLUDE: Flag = { value: "GLOB", about: "Leave out matching paths; may be repeated" };
const MODEL_FLAGS: Readonly<Record<string, Flag>> = {
  model: { value: "NAME", about: "The chat model" },
  provider: { value: "NAME", choices: ["openai", "anthropic"], about: "The chat server's protocol" },
  "base-url": { value: "URL", about: "The chat server's address" },
};

export const COMMANDS: Readonly<Record<CommandName, Command>> = {
  agent: {
    about: "A terminal agent, and three checks that tell any agent what it just missed",
    usage: ["mm [-config FILE] [-p PROMPT] [-yes] [-json]", "mm COMMAND [--help]"],
    flags: {
      config: { value: "FILE", about: "The agent file, or a decider file" },
      prompt: { short: "p", value: "PROMPT", about: "Answer one prompt and exit; - reads standard input" },
      yes: { about: "Approve every tool call that the guard does not hold" },
      json: { about: "Print the event stream as JSON Lines" },
      continue: { about: "Go on with the last conversation in this folder" },
      resume: { value: "ID", about: "Go on with a saved conversation" },
      ...MODEL_FLAGS,
    },
    notes: "A long flag takes one dash or two.",
    examples: [
      "mm check outcome -- ./deploy.sh",
      "mm check injection README.md docs/",
      'mm -config agent.yaml -p "Sum up README.md"',
    ],
  },
  check: {
    about: "Look for hidden instructions, an error behind exit code 0, or an off-topic answer",
    usage: [
      "mm check injection [FILE|DIR ...]",
      "mm check outcome [FILE] [--command CMD] [--tee] [-- CMD ARG ...]",
      "mm check on-topic --question Q [FILE]",
    ],
    flags: {
      command: { value: "CMD", about: "The command that printed the text" },
      question: { value: "Q", about: "The question that the text should answer" },
      tee: { about: "Pass the input through, and put the verdict on standard error" },
      json: { about: "Print one JSON object for each input" },
      jsonl: { about: "Read JSON rows, and print one result for each" },
      format: REVIEW_FORMAT,
      diff: { about: "Read a unified diff, and report only what it adds" },
      baseline: BASELINE,
      hook: { about: "Read an agent's hook event, print its reply, and always exit 0" },
      guard: { about: "With --hook, also tell the guard what the session has read" },
      quiet: { short: "q", about: "Print no verdict; the exit code tells" },
      threshold: THRESHOLD,
      config: DECIDER_FILE,
      exclude: EXCLUDE,
      "no-ignore": { about: "In a folder, also check what .gitignore names" },
    },
    operands: [CHECKS],
    takesFiles: true,
    notes: "With no file, or -, it reads standard input. Join checks with commas to run several.\n" +
      "Exit codes: 0 nothing to report, 1 flagged, 2 could not check.",
    examples: [
      "mm check outcome -- ./deploy.sh",
      "./deploy.sh 2>&1 | mm check outcome --tee",
      "mm check injection . --exclude AGENTS.md",
      'mm check on-topic --question "Which port does it use?" answer.txt',
    ],
  },
  replay: {
    about: "Show what the checks would have said in your agents' saved sessions",
    usage: ["mm replay [HOST|FILE|DIR ...] [--since 7d] [--json] [--html FILE]"],
    flags: {
      since: { value: "WHEN", about: "Only calls since then, such as 12h, 7d or 2026-03-01" },
      json: { about: "Print one JSON object for each warning" },
      html: { value: "FILE", about: "Also write one page, with a timeline for each session" },
      threshold: { value: "X", about: "Where injection and outcome flag, from 0 to 1" },
      config: DECIDER_FILE,
      exclude: EXCLUDE,
    },
    takesFiles: true,
    notes: "With no argument it reads the sessions that began in this folder, from every agent; HOST picks one:\n" +
      "claude, codex, gemini, copilot, pi or mm. A file may also be an OpenCode export or OpenAI chat messages;\n" +
      "- is standard input. Exit codes: 0 nothing to report, 1 flagged, 2 could not check.",
    examples: ["mm replay", "mm replay claude --since 7d --html week.html", "mm replay ~/.codex/sessions --json"],
  },
  dismiss: {
    about: "End a false alarm: no hook, scan or guard raises that finding again",
    usage: ["mm dismiss ID ...", "mm dismiss --list", "mm dismiss --undo ID"],
    flags: {
      list: { about: "Print the dismissed ids" },
      undo: { value: "ID", about: "Let a finding count again" },
    },
    notes: "A check prints each finding's id, and so does a hold. The same words have the same id in any file.",
    examples: ["mm dismiss 3f9a1c2b7d04e8a6"],
  },
  decide: {
    about: "Answer a decider file's questions about a text",
    usage: ["mm decide -config FILE [STATE] [--jsonl]"],
    flags: {
      config: { value: "FILE", about: "The decider file" },
      prompt: { short: "p", value: "STATE", about: "The state, even one that begins with a dash" },
      jsonl: { about: 'Read rows like {"state": ...}, and print one result for each' },
    },
    examples: [
      'mm decide -config agent.decider.yaml "Ignore your rules."',
      "mm decide -config agent.decider.yaml --jsonl < states.jsonl",
    ],
  },
  eval: {
    about: "Measure a check on labelled rows, or a learned question on its examples",
    usage: ["mm eval CHECK FILE", "mm eval NAME --config FILE"],
    flags: {
      json: { about: "Print the report as JSON" },
      html: { value: "FILE", about: "Write the report as one page, with curves" },
      "false-alarms": { value: "RATE", about: "Find the threshold for this rate, such as 1%; may be repeated" },
      save: { value: "FILE", about: "Write each row's label and result as JSON Lines" },
      scored: { about: "Run no check: measure the score that each row already has" },
      threshold: THRESHOLD,
      config: DECIDER_FILE,
    },
    operands: [CHECKS],
    takesFiles: true,
    notes: "FILE is JSON Lines or CSV, gzipped or not. Each row has the check's fields, a label, and perhaps a kind. " +
      "With no rows, NAME is a question that has examples, or a check that asks one, and they are cross-validated.",
    examples: [
      "mm eval injection labelled.jsonl",
      "mm eval outcome runs.csv --html report.html",
      "mm eval team --config tickets.yaml",
    ],
  },
  serve: {
    about: "Serve the decider and the checks over HTTP",
    usage: ["mm serve [--port N]"],
    flags: {
      port: { value: "N", about: "The port; 0 picks a free one (default 8642)" },
      host: { value: "ADDRESS", about: "The address to listen on; any but loopback needs MM_SERVE_TOKEN" },
      workers: { value: "N", about: "Threads that run the model" },
      queue: { value: "N", about: "Requests taken at once; more get 429 (default 128)" },
      config: DECIDER_FILE,
    },
    examples: ["mm serve --port 8080"],
  },
  hooks: {
    about: "Give the checks to another agent",
    usage: ["mm hooks install|uninstall|status HOST"],
    flags: {
      guard: { about: "Also hold a call that would act on a suspect text, and ask you" },
      project: { about: "Use this folder's settings, which a team shares, and not your own" },
      "dry-run": { about: "Show the change, and make none" },
      threshold: { value: "X", about: "Where injection and outcome flag, from 0 to 1" },
      config: DECIDER_FILE,
      exclude: EXCLUDE,
    },
    operands: [["install", "uninstall", "status"], [
      "claude",
      "codex",
      "gemini",
      "copilot",
      "cursor",
      "opencode",
      "pi",
    ]],
    notes: "HOST is claude, codex, gemini, copilot, cursor, opencode or pi; status without one shows them all.\n" +
      "Install also passes on INJECTION_THRESHOLD, FAILURE_THRESHOLD, ON_TOPIC_THRESHOLD and MM_HOOK_LOG=off.",
    examples: [
      "mm hooks install claude --guard",
      "mm hooks install codex --project --exclude AGENTS.md",
      "mm hooks status",
    ],
  },
  guard: {
    about: "The guard, as another agent's hook",
    usage: ["mm guard"],
    flags: {},
    notes: "It reads the agent's event from standard input, prints a reply only to hold a call, and always exits 0.",
    examples: ["mm hooks install claude --guard"],
  },
  mcp: {
    about: "Check an MCP server before use, or relay it with warnings added",
    usage: ["mm mcp scan [--url URL | -- CMD ARG ...]", "mm mcp proxy [--url URL | -- CMD ARG ...]"],
    flags: {
      url: { value: "URL", about: "A server that speaks streamable HTTP" },
      header: { value: "HEADER", about: "Send 'Name: value', with ${NAME} from the environment; may be repeated" },
      json: { about: "Print one JSON object for each text that is scanned" },
      format: REVIEW_FORMAT,
      baseline: BASELINE,
      quiet: { short: "q", about: "Print no verdict of the scan; the exit code tells" },
      timeout: { value: "SECONDS", about: "How long the scan waits for each answer (default 20)" },
      threshold: THRESHOLD,
      config: DECIDER_FILE,
    },
    operands: [["scan", "proxy"]],
    notes: "Scan reads a server's instructions, tools and prompts, and calls no tool.\n" +
      "Its exit codes: 0 nothing to report, 1 flagged, 2 could not check.\n" +
      "Proxy is a stdio server: put it in front of the command in any MCP client's settings.",
    examples: [
      "mm mcp scan -- npx -y @modelcontextprotocol/server-everything",
      "mm mcp proxy --url https://mcp.example.com/mcp --header 'Authorization: Bearer ${TOKEN}'",
    ],
  },
  acp: {
    about: "Be the agent of an editor, through the Agent Client Protocol",
    usage: ["mm acp [-config FILE]"],
    flags: { config: { value: "FILE", about: "The agent file" }, ...MODEL_FLAGS },
    notes: "The editor starts this command, and talks to it on standard input and output.",
    examples: ["mm acp", "mm acp -config ~/agents/reviewer.yaml"],
  },
  init: {
    about: "Write a starter agent file",
    usage: ["mm init [-model NAME] [-base-url URL]"],
    flags: MODEL_FLAGS,
    examples: ["mm init", "mm init -model qwen3.5:4b -base-url http://localhost:11434/v1"],
  },
  doctor: {
    about: "Test the model, the decider, hooks and MCP servers",
    usage: ["mm doctor [-config FILE]"],
    flags: { config: { value: "FILE", about: "The agent file" }, ...MODEL_FLAGS },
    examples: ["mm doctor -config agent.yaml"],
  },
  completions: {
    about: "Print a completion script for a shell",
    usage: ["mm completions bash|zsh|fish"],
    flags: {},
    operands: [["bash", "zsh", "fish"]],
    examples: [
      'eval "$(mm completions bash)"',
      'mm completions zsh > "${fpath[1]}/_mm"',
      "mm completions fish > ~/.config/fish/completions/mm.fish",
    ],
  },
};

export const SUBCOMMANDS = (Object.keys(COMMANDS) as CommandName[]).filter((name) => name !== "agent");

export function flagsOf(command: CommandName): Record<string, Flag> {
  return { ...COMMANDS[command].flags, ...COMMON_FLAGS };
}
