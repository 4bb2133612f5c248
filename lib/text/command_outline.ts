// What a shell line does, in a few words: the programs and subcommands of each pipeline, and whether they only show
// text. It runs in every hook and only guides a model, so it splits words and loads no parser: a line that it misreads
// costs no more than a poorer guess.

export interface Pipeline {
  /** Such as `go test -run | tail`. No paths, here-documents or quoted messages. */
  words: string[];
  /** Whether it only puts stored text on display, so that a failure in its output is someone else's. */
  shows: boolean;
}

export interface CommandOutline {
  pipelines: Pipeline[];
  programs: Set<string>;
  /** The arguments of its `echo`s. */
  echoed: string;
  kind: "none" | "shows" | "runs" | "mixed";
}

const names = (list: string): Set<string> => new Set(list.trim().split(/\s+/));

/** Their arguments are patterns and paths, which say nothing about the outcome. */
const READERS = names(`
  cat bat tac head tail less more nl sed awk cut tr sort uniq wc column fold rev paste tee strings xxd od hexdump
  grep egrep fgrep zgrep rg ag ack zcat jq yq diff comm ls tree find fd stat file du pwd basename dirname man ps
  which date whoami uname base64 col realpath readlink
  journalctl dmesg history get-content gc select-string select-object get-childitem get-winevent get-eventlog findstr
`);
/** Programs that keep records, and their subcommands that show those, as in `gh run view`. Any program's `logs` does. */
const KEEPERS = names("git jj hg svn gh glab jira docker podman kubectl oc helm systemctl tmux az gcloud aws");
const SHOWING_SUBCOMMANDS = names(`
  log show view diff blame grep status list ls-files ls-tree rev-parse cat cat-file reflog shortlog search api checks
  trace describe events history inspect ps capture-pane
`);
const ACTING_SUBCOMMANDS = names("add commit checkout push rollout");
/** They run the command that follows them. */
const PREFIXES = names("if then else elif do while until ! { time sudo env nohup exec command timeout xargs nice");
const SHELLS = names("sh bash zsh dash pwsh powershell ssh");
/** They print nothing of their own that matters. */
const SILENT = names("cd pushd popd export set unset sleep wait for done fi } true : [ [[ test read local exit");
const ECHOES = names("echo printf write-host write-output");

const LONGEST_COMMAND = 20_000;
const MOST_SUBCOMMANDS = 3;
const MOST_OPTIONS = 3;
const DEEPEST_SHELL = 2;

const HERE_DOCUMENT = /<<-? ?(["']?)(\w+)\1([^\n]{0,400})\n[^]*?(?:\n[ \t]*\2\b|$)/g;
const REDIRECTION = /\d?>&[\d-]|&>>?/g;
/** A comment, an operator, or a word with its quoted parts. What clings to a `$(…)` is the rest of an argument. */
const TOKEN = /#[^\n]*|\|\||&&|\)[^\s|;&()]*|[|;&\n(`]|(?:"(?:[^"\\]|\\[^])*"|'[^']*'|\\[^]|[^\s|;&()`])+/g;
const OPERATOR = /^[|;&\n()`]/;

export function outlineCommand(command: string): CommandOutline {
  const written = splitPipelines(command.slice(0, LONGEST_COMMAND), 0);
  const stages = written.flatMap(({ stages }) => stages);
  const outlines = written.flatMap((pipeline) => outlinePipeline(pipeline) ?? []);
  const pipelines = [...new Map(outlines.map((pipeline) => [pipeline.words.join(" "), pipeline])).values()];
  // A line of nothing but `echo` and `cd` shows no stored text, so it tells as little as no command.
  if (pipelines.length === 0) return { pipelines, programs: new Set(), echoed: "", kind: "none" };
  return {
    pipelines,
    programs: new Set(stages.map(([program]) => program)),
    echoed: stages.flatMap(([program, ...rest]) => ECHOES.has(program) ? rest : []).join(" "),
    kind: kindOf(pipelines),
  };
}

function kindOf(pipelines: Pipeline[]): CommandOutline["kind"] {
  if (pipelines.every(({ shows }) => shows)) return "shows";
  return pipelines.some(({ shows }) => shows) ? "mixed" : "runs";
}

interface Stages {
  /** Each is a program's name and its arguments. */
  stages: string[][];
  /** Whether it follows `||`. */
  isFallback: boolean;
}

function splitPipelines(command: string, depth: number): Stages[] {
  const text = command.replace(HERE_DOCUMENT, "$3").replaceAll("\\\n", " ").replace(REDIRECTION, " ");
  const pipelines: Stages[] = [{ stages: [[]], isFallback: false }];
  for (const token of text.match(TOKEN) ?? []) {
    const { stages } = pipelines.at(-1)!;
    if (token === "|") stages.push([]);
    else if (OPERATOR.test(token)) pipelines.push({ stages: [[]], isFallback: token === "||" });
    else if (!token.startsWith("#")) stages.at(-1)!.push(token);
  }
  return pipelines.flatMap(({ stages: written, isFallback }) => {
    const stages = written.map(fromProgram).filter((stage) => stage.length > 0);
    if (stages.length === 0) return [];
    const script = depth < DEEPEST_SHELL ? quotedScript(stages[0]) : undefined;
    return script ? splitPipelines(script, depth + 1) : [{ stages, isFallback }];
  });
}

/** Drops assignments and prefixes with their options, and the program's folder. */
function fromProgram(words: string[]): string[] {
  const start = words.findIndex((word) => !PREFIXES.has(word) && !/^(?:\w+=|[-\d<>]|\$$)/.test(word));
  if (start < 0) return [];
  const program = words[start].replace(/["']/g, "").split(/[\\/]/).at(-1)!.toLowerCase().replace(/\.exe$/, "");
  return [program, ...words.slice(start + 1)];
}

/** The script of `bash -c "…"` or `ssh host "…"`. */
function quotedScript([program, ...rest]: string[]): string | undefined {
  const last = rest.at(-1) ?? "";
  const isScript = SHELLS.has(program) && /^["']/.test(last) &&
    (program === "ssh" || /^-\w*c/i.test(rest.at(-2) ?? ""));
  return isScript ? last.slice(1, -1) : undefined;
}

function outlinePipeline({ stages, isFallback }: Stages): Pipeline | undefined {
  const [first] = stages[0];
  if (stages.length === 1 && SILENT.has(first)) return undefined;
  // A fallback's message is an expected answer. Other echoes are headings.
  if (stages.length === 1 && ECHOES.has(first)) return isFallback ? { words: ["or", "echo"], shows: true } : undefined;
  const outlines = stages.map(outlineStage);
  return {
    words: outlines.flatMap(({ words }, index) => index === 0 ? words : ["|", ...words]),
    shows: outlines.every(({ shows }) => shows),
  };
}

function outlineStage([program, ...rest]: string[]): Pipeline {
  const quiet = rest.some((word) => word.startsWith("2>")) ? ["quietly"] : [];
  const startsPrograms = rest.includes("-exec") && !rest.some((word) => READERS.has(word));
  if ((READERS.has(program) && !startsPrograms) || ECHOES.has(program)) {
    return { words: [program, ...quiet], shows: true };
  }
  const subcommands = rest.filter((word) => /^[a-z][a-z\d:_-]{0,24}$/i.test(word)).slice(0, MOST_SUBCOMMANDS);
  const script = /[\w-]{1,40}\.(?:sh|py|[cm]?[jt]s|rb|php|ps1|exs)$/.exec(rest[0] ?? "") ?? [];
  const options = rest.flatMap((word) => /^--?[a-z][a-z.-]{2,}/i.exec(word) ?? []).slice(-MOST_OPTIONS);
  const shows = subcommands.includes("logs") || (KEEPERS.has(program) && showsRecords(subcommands, rest));
  return { words: [program, ...script, ...subcommands, ...options, ...quiet], shows };
}

function showsRecords(subcommands: string[], words: string[]): boolean {
  if (subcommands.includes("exec")) return words.some((word) => READERS.has(word));
  return !ACTING_SUBCOMMANDS.has(subcommands[0]) &&
    subcommands.slice(0, 2).some((word) => SHOWING_SUBCOMMANDS.has(word));
}
