// Commands that print the environment, or a credential that is in no file.
import { alternatives } from "../../../lib/base/alternatives.ts";
import type { Effect } from "../effects/effect.ts";
import { type Invocation, operands } from "./invocation.ts";

const SECRET_NAME = /token|secret|passw|credential|(?<![a-z])key|apikey|auth(?!or)|database_url/i;
/** A search for any other name, such as a vendor's, may well find a key. */
const HARMLESS_NAME = /^(?:\w*(?:PATH|HOME|ROOT|DIR|_ENV|VERSION|PORT)|CI|LANG|LC_\w*|SHELL|TERM|TZ|EDITOR|DISPLAY)$/i;
const PRINTS_THE_ENVIRONMENT = new RegExp(`^${
  alternatives(
    /(?:print)?env(?: -0)?|set|(?:export|declare|typeset)(?: -[px]+)?/,
    /(?:gci|dir|ls|get-childitem) [Ee][Nn][Vv]:/,
    // Without a dash, `e` adds each process's environment; on macOS `-E` does.
    /ps (?:\S+ )*?(?:[auxw]*e[auxwf]*|-\w*E\w*)(?: .*)?/,
    /(?:jq|yq) (?:-\S+ )*(?:env|\$ENV)(?: *\|.*)?/,
    /systemctl (?:--user )?show-environment/,
  )
}$`);
const PRINTS_A_CREDENTIAL = new RegExp(`^${
  alternatives(
    /gh auth (?:token|status.* (?:-t|--show-token))/,
    /gcloud auth .*print-\w+-token/,
    /aws (?:configure (?:get|export-credentials)|secretsmanager get-secret-value|sts get-session-token)/,
    /az (?:account get-access-token|keyvault secret show)/,
    /kubectl (?:get secrets?|config view.* --raw)/,
    /git credential(?:-\w+)? (?:fill|get)/,
    /security (?:find-\w+-password|dump-keychain)/,
    /gpg .*--export-secret-keys?/,
    /(?:secret-tool lookup|op read|pass show|vault (?:read|kv get)|heroku auth:token|npm token)/,
  )
}\\b`);

/** `next` is the command that reads its output. */
export function secretEffects({ program, args }: Invocation, next: Invocation | undefined): Effect[] {
  const from = (sources: string[]): Effect[] => sources.map((subject) => ({ kind: "credentials", subject }));
  const names = operands(args);
  if (program === "printenv" && names.length > 0) {
    return from(names.filter((name) => SECRET_NAME.test(name)).map((name) => `$${name}`));
  }
  if (program === "echo" || program === "printf") {
    return from(secretVariablesIn(args.join(" ").replace(/\$\([^)]*\)/g, "")));
  }
  const line = [program, ...args].join(" ").slice(0, 500);
  if (PRINTS_THE_ENVIRONMENT.test(line)) {
    return next && keepsNoSecret(next) ? [] : [{ kind: "environment", subject: "" }];
  }
  return from(line.match(PRINTS_A_CREDENTIAL)?.slice(0, 1) ?? []);
}

/** `${TOKEN:+set}` and `${#TOKEN}` show nothing of the value. */
export function secretVariablesIn(text: string): string[] {
  const names = Array.from(text.matchAll(/\$\{?([A-Z][A-Z\d_]*)\b(?!:?\+)/g), (match) => match[1]);
  return names.filter((name) => SECRET_NAME.test(name)).map((name) => `$${name}`);
}

/** A search for harmless names, or a count. */
function keepsNoSecret({ program, args }: Invocation): boolean {
  if (program === "wc") return true;
  const names = operands(args).flatMap((pattern) => pattern.match(/\w{2,}/g) ?? []);
  return /^(?:e?grep|rg)$/.test(program) && !args.some((arg) => /^-\w*v/.test(arg)) && names.length > 0 &&
    names.every((name) => HARMLESS_NAME.test(name));
}
