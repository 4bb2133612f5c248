import { type CommandName, COMMANDS, flagsOf, SUBCOMMANDS } from "./commands.ts";

export function helpText(name: CommandName): string {
  const { about, usage, notes, examples } = COMMANDS[name];
  const flags = Object.entries(flagsOf(name)).map(([long, { short, value, about, choices }]): [string, string] => [
    `${short ? `-${short}, ` : "    "}--${long}${value ? ` ${value}` : ""}`,
    choices ? `${about}: ${choices.join(", ")}` : about,
  ]);
  const commands = SUBCOMMANDS.map((command): [string, string] => [command, COMMANDS[command].about]);
  return [
    `${about}.`,
    section("Usage", usage),
    name === "agent" && section("Commands", columns(commands)),
    section("Flags", columns(flags)),
    notes,
    section("Examples", examples),
  ].filter(Boolean).join("\n\n") + "\n";
}

function section(title: string, lines: readonly string[]): string {
  return [`${title}:`, ...lines].join("\n  ");
}

function columns(rows: [string, string][]): string[] {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `${left.padEnd(width)}  ${right}`);
}
