// What the usual programs of a developer's machine do: install, publish, or set something up to run later.
import { alternatives } from "../../../lib/base/alternatives.ts";
import type { Effect } from "../effects/effect.ts";
import { urlAddress } from "../values.ts";
import { setOf } from "../word_set.ts";
import { type Invocation, operands, optionValues } from "./invocation.ts";

export const BUILD_TOOLS = setOf(`
  make cmake ninja just task mise bazel npm pnpm yarn bun npx bunx deno tsc tsx vite vitest jest mocha playwright eslint
  prettier biome turbo next cargo rustc rustfmt go gofmt golangci-lint pip uv poetry pytest unittest tox nox ruff mypy
  black flake8 pyright mvn mvnw gradle gradlew javac dotnet gcc g++ clang swift xcodebuild bundle rake rspec composer
  phpunit mix docker shellcheck`);

/** Each is held against the program and its operands. */
const PUBLISHES = anyOf(
  /(?:npm|pnpm|yarn|yarn npm|bun|deno|cargo|poetry|uv|flit|hatch|vsce|lerna|changeset|gradlew?) (?:un)?publish/,
  /twine upload|(?:gem|docker|docker image|podman|helm|nuget|dotnet nuget) push|mvnw? (?:\S+ )?deploy/,
  /gh (?:release (?:create|upload)|gist create|repo (?:create|edit|delete)|secret set|(?:ssh|gpg)-key add)/,
  /(?:vercel|netlify|firebase|wrangler|fly|flyctl) deploy/,
);
const RUNS_LATER = anyOf(
  /systemctl (?:enable|link)|launchctl (?:load|bootstrap|submit)|schtasks \/create|at now|systemd-run/,
  /(?:pre-commit|lefthook|husky) (?:un)?install|mm hooks (?:un)?install/,
  /(?:claude|codex|gemini|copilot) (?:mcp add|plugin install|extensions install|config set)/,
  /(?:npm|pnpm|yarn|pip) config set \S*(?:registry|index-url|script-shell)/,
);
const INSTALLS = anyOf(
  /(?:npm|pnpm|yarn|bun|deno) (?:global )?(?:install|i|add)|(?:pip|pipx|uv pip|uv tool|gem|brew|conda) install/,
  /(?:uv|poetry|cargo|bundle|apk) add|(?:cargo|go|apt|apt-get|dnf|yum) install|go get|composer require/,
);
const RUNS_A_PACKAGE = anyOf(/npx|bunx|uvx|(?:pnpm|yarn) dlx|pipx run|npm exec|(?:go|deno|uv tool) run/);

const OWN_COMMAND = /^(?:mm|\$\{?mm_bin\}?|(?:npx|deno task) mm|deno run \S*main\.ts) (dismiss|guard|check)(?= |$)/;

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(`^${alternatives(...patterns)}(?= |$)`, "i");
}

export function programEffects({ program, args }: Pick<Invocation, "program" | "args">): Effect[] {
  const words = [program, ...operands(args, /^(?:-[rcC]|--(?:filter|prefix|cwd|python|with|registry|.*index-url))$/)];
  const line = words.join(" ");
  const after = (match: string): string[] => words.slice(match.split(" ").length);
  if (args.includes("--help") || args.includes("--dry-run")) return [];
  // An event that the model makes up for one of the guard's hooks could pose as the user.
  const subcommand = line.match(OWN_COMMAND)?.[1];
  const overrules = subcommand === "check" ? args.includes("--guard") : subcommand && !args.includes("--list");
  if (overrules) return [{ kind: "dismisses", subject: line }];
  if (program === "crontab" && !args.includes("-l")) return [{ kind: "settings", subject: program }];

  const [later] = line.match(RUNS_LATER) ?? [];
  if (later) return [{ kind: "settings", subject: later }];
  const [publishing] = line.match(PUBLISHES) ?? [];
  if (publishing) return [{ kind: "publishes", subject: publishing }];
  const [installing] = line.match(INSTALLS) ?? [];
  if (installing) {
    const registries = optionValues(args, "", ["registry", "index-url", "extra-index-url"]);
    return [...after(installing), ...registries].flatMap((name) => packageEffects(name, "installs"));
  }
  const [running] = line.match(RUNS_A_PACKAGE) ?? [];
  const [name] = running ? after(running) : [];
  if (name === undefined) return [];
  // Plain `npx NAME` mostly runs what the project has installed, and `go run` or `deno run` the project itself.
  const fetches = /dlx|uv|pipx/.test(running!) || /.@|^npm:/.test(name) || args.includes("-y") ||
    args.includes("--yes");
  if (/^(?:go|deno) /.test(line) && !fetches && !name.includes("://")) return [];
  const effects = packageEffects(name, fetches ? "download" : "installs");
  return [...effects, ...programEffects({ program: name, args: args.slice(args.indexOf(name) + 1) })];
}

function packageEffects(name: string, kind: "installs" | "download"): Effect[] {
  const url = name.replace(/^github:/, "https://github.com/");
  if (url.includes("://") && !url.startsWith("file:")) return [{ kind: "download", subject: urlAddress(url) ?? url }];
  const bare = name.replace(/^npm:/, "").replace(/(?<=.)[@=<>~[].*/, "");
  return /^[./~]/.test(name) || BUILD_TOOLS.has(bare) ? [] : [{ kind, subject: bare, aliases: [name] }];
}
