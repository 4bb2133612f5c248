import { UserError } from "./errors.ts";

/** Fills `${NAME}` in each value from the environment, so that a file need not hold a secret. */
export function expandVariables(values: Record<string, string> = {}): Record<string, string> {
  const lookUp = (_: string, name: string): string => {
    const value = Deno.env.get(name);
    if (value === undefined) throw new UserError(`the variable ${name} is not set`);
    return value;
  };
  return Object.fromEntries(Object.entries(values).map(([key, text]) => [key, text.replace(/\$\{(\w+)\}/g, lookUp)]));
}

/** Likewise for headers. The platform's complaint about a bad one would quote its value. */
export function expandHeaders(values?: Record<string, string>): Headers {
  const headers = new Headers();
  for (const [name, value] of Object.entries(expandVariables(values))) {
    try {
      headers.set(name, value);
    } catch {
      throw new UserError(`the header ${name} holds a character that HTTP does not allow`);
    }
  }
  return headers;
}
