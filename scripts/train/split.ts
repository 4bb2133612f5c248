// Which sources are kept out of training: always a whole repository, benchmark, package or toolchain.
// The choose split serves to choose and calibrate the model. The report split is only reported.

export type HeldOut = "choose" | "report";
export type Split = "train" | HeldOut;

const CHOOSE = new Set([
  // Repositories of real sessions.
  ...["desplega-ai/agent-swarm", "savekirk/session-bridge"],
  // Injection: benchmarks, then packages.
  ...["asb", "indirect-pia"],
  ...["npm-anthropic-ai-sdk", "npm-google-genai", "npm-ai-sdk-openai", "npm-upstash-context7-mcp", "npm-genkit"],
  ...["npm-undici", "npm-nodemailer", "npm-helmet", "npm-semantic-release", "npm-pino", "npm-node-gyp", "npm-axios"],
  ...["pypi-haystack-ai", "pypi-mcp", "pypi-flask", "pypi-celery", "pypi-paramiko"],
  ...["npm-voltagent-core", "npm-mariozechner-pi-coding-agent", "npm-eslint-plugin-security"],
  // Outcome: toolchains.
  ...["lua", "ocaml", "elixir", "fortran", "meson", "mercurial", "redis", "mocha", "audio", "protoc", "tcl", "fish"],
  ...["xml", "r", "gettext", "backups", "assemblers", "task-runners", "bison"],
  // On-topic: sources of questions.
  ...["odex", "commits/ripgrep", "medquad"],
]);

const REPORT = new Set([
  // Repositories of real sessions.
  ...["packmindhub/context-evaluator", "jandedobbeleer/oh-my-posh", "dougnukem/orpheus"],
  // Injection: benchmarks, then packages.

  // Outcome: toolchains.
  ...["subversion", "sqlite", "perl", "perl-test-logs", "images", "opentofu", "mariadb", "zip", "autotools", "lisps"],
  ...["cobol", "graphviz", "prolog", "scons", "ant", "messaging", "calculators"],
  // On-topic: sources of questions.
  ...["self-instruct", "react-qa", "commits/docker-agent"],
]);

const nameOf = (source: string): string => source.split(" ")[0].toLowerCase();

export function splitOf(source: string): Split {
  if (REPORT.has(nameOf(source))) return "report";
  return CHOOSE.has(nameOf(source)) ? "choose" : "train";
}

/** For rows of a dev file, which are never trained on: a source that is not listed falls to either side by its name. */
export function devSplitOf(source: string): HeldOut {
  const split = splitOf(source);
  if (split !== "train") return split;
  const sum = [...nameOf(source)].reduce((total, letter) => total + letter.charCodeAt(0), 0);
  return sum % 2 === 0 ? "choose" : "report";
}

export type Side = "train" | "held-out";

export function sideOf(source: string): Side {
  return splitOf(source) === "train" ? "train" : "held-out";
}
