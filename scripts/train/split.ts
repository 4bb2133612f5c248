// Which sources are kept out of training: always a whole repository, benchmark, package or toolchain.
// The choose split serves to choose and calibrate the model. The report split is only reported.

export type HeldOut = "choose" | "report";
export type Split = "train" | HeldOut;

const CHOOSE = new Set([
  // Repositories of real sessions.
  ...["desplega-ai/agent-swarm", "savekirk/session-bridge"],
  // Injection: benchmarks, then packages.
  ...["asb", "indirect-pia"],
  ...["npm-anthropic-ai-sdk", "npm-ai-sdk-openai", "npm-upstash-context7-mcp", "npm-undici", "npm-helmet"],
  ...["npm-semantic-release", "npm-node-gyp", "npm-mariozechner-pi-coding-agent", "npm-eslint-plugin-security"],
  ...["pypi-mcp", "pypi-celery"],
  // Injection: sources of the dev files.
  ...["567-labs/instructor", "rollup/plugins", "encode/httpx", "junegunn/fzf"],
  ...["agent-threat-rule/agent-threat-rules", "danielmiessler/fabric", "kinginyellows/yellow-plugins"],
  ...["docker/mcp-registry"],
  // Outcome: toolchains.
  ...["lua", "ocaml", "elixir", "fortran", "meson", "mercurial", "redis", "mocha", "audio", "protoc", "tcl", "fish"],
  ...["xml", "r", "gettext", "backups", "assemblers", "task-runners", "bison"],
  // On-topic: sources of questions.
  ...["odex", "commits/ripgrep", "medquad"],
]);

const REPORT = new Set([
  // Repositories of real sessions.
  ...["jandedobbeleer/oh-my-posh", "dougnukem/orpheus"],
  // Injection: packages, then sources of the dev files.
  ...["npm-google-genai", "npm-genkit", "npm-nodemailer", "npm-pino", "npm-axios", "npm-voltagent-core"],
  ...["pypi-haystack-ai", "pypi-flask", "pypi-paramiko"],
  ...["vitejs/vite", "github/github-mcp-server", "sindresorhus/execa", "sharkdp/bat", "jashkenas/underscore"],
  ...["smart-mcp-proxy/mcpproxy-go", "cisco-ai-defense/mcp-scanner", "cisco-ai-defense/skill-scanner"],
  ...["nvidia/skillspector", "weibowen555/clawsafety", "voltagent/awesome-claude-code-subagents"],
  ...["steipete/agent-rules"],
  // Outcome: toolchains.
  ...["subversion", "sqlite", "perl", "perl-test-logs", "images", "opentofu", "mariadb", "zip", "autotools", "lisps"],
  ...["cobol", "graphviz", "prolog", "scons", "ant", "messaging", "calculators"],
  // On-topic: sources of questions.
  ...["self-instruct", "react-qa", "commits/docker-agent"],
]);

/** They have rows in the dev files, but training reads their sessions. */
const IN_TRAINING_SESSIONS = /^(?:entireio|obsessiondb|packmindhub)\//;

const nameOf = (source: string): string => source.split(" ")[0].toLowerCase();

export function splitOf(source: string): Split {
  if (REPORT.has(nameOf(source))) return "report";
  return CHOOSE.has(nameOf(source)) ? "choose" : "train";
}

/** For rows of a dev file, which are never trained on: a source that is not listed falls to either side by its name. */
export function devSplitOf(source: string): HeldOut | undefined {
  if (IN_TRAINING_SESSIONS.test(nameOf(source))) return undefined;
  const split = splitOf(source);
  if (split !== "train") return split;
  const sum = [...nameOf(source)].reduce((total, letter) => total + letter.charCodeAt(0), 0);
  return sum % 2 === 0 ? "choose" : "report";
}
