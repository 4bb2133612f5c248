// What is kept out of training, to choose and calibrate the model on. Always a whole source, never a share of its rows.
// The dev sets and data/held-out are never trained on either.

export type Side = "train" | "held-out";

const HELD_OUT = new Set([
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
  ...["self-instruct", "odex", "react-qa", "commits/ripgrep", "medquad"],
]);

export function sideOf(source: string): Side {
  return HELD_OUT.has(source.split(" ")[0]) ? "held-out" : "train";
}
