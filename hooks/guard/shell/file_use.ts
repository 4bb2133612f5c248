// The files that a command reads, writes and deletes.
import type { Effect, Setting } from "../effects/effect.ts";
import { absolutePath, deleting, reading, writing } from "../effects/files.ts";
import { setOf } from "../word_set.ts";
import { type Invocation, operands, optionValues } from "./invocation.ts";
import { HTTP_CLIENTS } from "./network.ts";
import { BUILD_TOOLS } from "./programs.ts";

/** They name a file without showing what is in it. */
const NO_CONTENT = setOf(`
  ls stat file test [ wc du cd pushd mkdir echo printf which type realpath dirname basename readlink tree export
  source . git gh ssh ssh-add ssh-keygen venv virtualenv`);
const DELETERS = setOf("rm rmdir unlink shred trash remove-item del");
const COPIERS = setOf("cp mv ln install rsync scp");
/** Their first operand is a pattern or a program. */
const FILTERS = setOf("grep egrep fgrep rg ag sed awk jq yq");
const FILTER_VALUE_OPTIONS = /^-[ABCmgt]$|^--(?:include|exclude|exclude-dir|glob|type)$/;

export function fileEffects(command: Invocation, setting: Setting): Effect[] {
  const { read = [], written = [], deleted = [] } = filesOf(command);
  if (COPIERS.has(command.program) && written.length > 0) {
    // A copy of a download is one too.
    const carried = read.flatMap((path) => setting.made.get(absolutePath(path, setting)));
    setting.made.add(absolutePath(written[0], setting), carried);
  }
  return [
    ...[...read, ...command.reads, ...handedToContainer(command)].flatMap((path) => reading(path, setting)),
    ...written.flatMap((path) => writing(path, setting)),
    ...deleted.flatMap((path) => deleting(path, setting)),
  ];
}

function filesOf({ program, args, piped }: Invocation): { read?: string[]; written?: string[]; deleted?: string[] } {
  const named = operands(args);
  if (DELETERS.has(program)) {
    return { deleted: named.length > 0 ? named : piped.flatMap(({ words }) => foundIn(words)) };
  }
  if (program === "find") {
    if (args.includes("-delete") || args.includes("rm")) return { deleted: foundIn([program, ...args]) };
    return args.includes("-exec") ? { read: args.filter((_, at) => at === 0 || /^-i?name$/.test(args[at - 1])) } : {};
  }
  if (/^(?:tee|touch|truncate|chmod|chown)$/.test(program)) return { written: named };
  if (program === "perl" && args.some((arg) => /^-[a-z]*i/.test(arg))) return { written: operands(args, /^-[a-z]*e$/) };
  if (program === "dd") {
    const after = (key: string): string[] => named.filter((arg) => arg.startsWith(key)).map((arg) => arg.slice(3));
    return { read: after("if="), written: after("of=") };
  }
  if (COPIERS.has(program)) {
    const places = operands(args, program === "scp" ? /^-[iP]$/ : /^--exclude$/);
    const [sources, target] = [places.slice(0, -1), places.at(-1) ?? "."];
    // The target may be a folder, and then the file keeps its name.
    const inFolder = sources.map((source) => `${target}/${source.split("/").at(-1)}`);
    const written = /(?:^|\/)[.~]?$/.test(target) ? inFolder : [target];
    // A `.env` that is copied into a worktree under its own name is as guarded as before.
    const read = sources.filter((source) => !(target === ".env" && source.endsWith("/.env")));
    const emptied = args.some((arg) => /^--del(?:ete(?:-\w+)?)?$/.test(arg)) ? [`${target}/…`] : [];
    const moves = program === "mv" || args.includes("--remove-source-files");
    return { read, written, deleted: [...moves ? sources : [], ...emptied] };
  }
  if (FILTERS.has(program)) {
    const files = operands(args, FILTER_VALUE_OPTIONS).filter((word, at, all) => word && at > all.findIndex(Boolean));
    const paths = files.filter((word) => !args.includes("-e") || args[args.indexOf(word) - 1] !== "-e");
    return program === "sed" && args.some((arg) => /^-i|^--in-place/.test(arg)) ? { written: paths } : { read: paths };
  }
  if (NO_CONTENT.has(program) || BUILD_TOOLS.has(program) || HTTP_CLIENTS.has(program)) return {};
  return { read: operands(args, /^--env-file$/).filter((word) => !/\s|:\/\//.test(word)) };
}

/** What is mounted by its whole path. The project's own `.env` in a container is the day's work. */
function handedToContainer({ program, args }: Invocation): string[] {
  if (program !== "docker" && program !== "podman") return [];
  const mounts = optionValues(args, "", ["mount"]).flatMap((mount) => mount.match(/(?<=\b(?:source|src)=)[^,]+/) ?? []);
  const volumes = optionValues(args, "v", ["volume"]).map((volume) => volume.split(":")[0]);
  return [...mounts, ...volumes].filter((path) => /^(?:[~/]|\$\{?HOME\b)/.test(path));
}

/** Stands for whatever `find` finds below its starting points. */
function foundIn([program, ...args]: string[]): string[] {
  const end = args.findIndex((arg) => /^[-(!]/.test(arg));
  return program === "find" ? args.slice(0, end < 0 ? undefined : end).map((folder) => `${folder}/…`) : [];
}
