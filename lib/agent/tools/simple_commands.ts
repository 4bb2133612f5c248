// Splits a shell line for allow rules. It knows a small, inert part of the language and gives up on all the rest.

const TOKEN = new RegExp(
  [
    /(?<joint>&&|\|\||[;|\n])/,
    /(?<harmless> (?:2>&1|2?> ?\/dev\/null)(?=[ ;|\n]|&&|$))/,
    /'[^']*'/,
    /"[^"$`\\]*"/,
    /[\p{L}\p{N} _@%+=:,./*?^~-]/u,
  ].map(({ source }) => source).join("|"),
  "guy",
);

/**
 * The commands that `&&`, `||`, `;`, `|` and line breaks join. Undefined if the line has anything else that a shell acts on:
 * a substitution, a variable, a redirection to a file, a background job, a subshell, an escape or a comment.
 */
export function simpleCommands(line: string): string[] | undefined {
  const commands = [""];
  let length = 0;
  for (const { 0: token, groups } of line.matchAll(TOKEN)) {
    length += token.length;
    if (groups?.joint) commands.push("");
    else if (!groups?.harmless) commands[commands.length - 1] += token;
  }
  return length === line.length ? commands.map((command) => command.trim()) : undefined;
}
