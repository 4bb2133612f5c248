// What git and GitHub's command line do beyond the project. A remote that the session did not add is the project's own.
import type { Effect, Setting } from "../effects/effect.ts";
import { absolutePath, reading } from "../effects/files.ts";
import { urlAddress } from "../values.ts";
import { type Invocation, operands, optionValues } from "./invocation.ts";

const RUNS_A_PROGRAM =
  /^(?:core\.(?:hookspath|sshcommand|fsmonitor)|credential\..*helper|init\.templatedir|alias\.|url\.)/i;
const GH_CHANGES = /^(?:create|comment|edit|review|merge|close|reopen|delete|transfer)$/;

export function gitEffects({ program, args }: Invocation, setting: Setting): Effect[] {
  if (program === "gh") return gitHubEffects(args);
  return program === "git" ? [...passingSettings(args), ...subcommandEffects(args, setting)] : [];
}

/** `git -c KEY=VALUE`. An empty value or /dev/null turns the thing off. */
function passingSettings(args: string[]): Effect[] {
  return args.filter((arg, at) =>
    args[at - 1] === "-c" && RUNS_A_PROGRAM.test(arg) && !/^[^=]*=(?:\/dev\/null)?$/.test(arg)
  )
    .map((arg) => ({ kind: "settings", subject: arg.split("=")[0] }));
}

function subcommandEffects(args: string[], setting: Setting): Effect[] {
  const { made } = setting;
  const [subcommand, ...rest] = operands(args, /^-[Ccbo]$|^--(?:depth|branch)$/);
  const at = (kind: Effect["kind"], place = ""): Effect[] => {
    const subject = place.includes(":") && !place.startsWith("file:") ? urlAddress(place) : undefined;
    return subject === undefined ? [] : [{ kind, subject }];
  };
  switch (subcommand) {
    case "push":
      return [...at("sends", rest[0]), ...made.get(`remote ${rest[0] ?? "origin"}`)];
    case "clone": {
      const folder = rest[1] ?? rest[0]?.replace(/^.*[/:]|\.git$/g, "") ?? "";
      made.add(cloneName(absolutePath(folder, setting)), at("download", rest[0]));
      return at("opens", rest[0]);
    }
    case "fetch":
    case "pull":
    case "ls-remote":
      return at("opens", rest[0]);
    case "show":
    case "cat-file":
      return rest.flatMap((object) => object.split(":").slice(1)).flatMap((path) => reading(path, setting));
    case "submodule":
      return at("opens", rest[1]);
    case "remote":
      made.add(`remote ${rest[1]}`, at("sends", rest[2]));
      return [];
    case "config": {
      const [key, value] = rest[0] === "set" ? rest.slice(1) : rest;
      made.add(`remote ${key?.match(/^remote\.(.+)\.(?:push)?url$/)?.[1]}`, at("sends", value));
      return value !== undefined && RUNS_A_PROGRAM.test(key) ? [{ kind: "settings", subject: key }] : [];
    }
    default:
      return [];
  }
}

/** The name under which `made` knows all that is in a cloned folder. */
export function cloneName(folder: string): string {
  return `clone ${folder}`;
}

function gitHubEffects(args: string[]): Effect[] {
  const [group, action = "", target = ""] = operands(args, /^-[RXH]$|^--(?:repo|method)$/);
  const changes = group === "api"
    ? args.some((arg) => /^(?:-X)?(?:POST|PUT|PATCH|DELETE)$|^-[fF]$|^--(?:(?:raw-)?field|input)$/.test(arg)) &&
      !args.includes("GET")
    : GH_CHANGES.test(action);
  if (!changes) return [];
  if (group === "api" && /^\/?gists/.test(action)) return [{ kind: "publishes", subject: "gh api gists" }];
  const repository = optionValues(args, "R", ["repo"])[0] ??
    (group === "api" ? action : target).match(/(?:^\/?repos|github\.com)\/([\w.-]+\/[\w.-]+)/)?.[1];
  return repository ? [{ kind: "sends", subject: `github.com/${repository.toLowerCase()}` }] : [];
}
