// `mm completions`: a script for each shell, made from the table in commands.ts.
import { shellQuote } from "../os/shell_quote.ts";
import { didYouMean } from "../base/suggest.ts";
import { type Args, usageError } from "./args.ts";
import { type CommandName, COMMANDS, type Flag, flagsOf, SUBCOMMANDS } from "./commands.ts";
import { EXIT, writeOut } from "./stdio.ts";

const SHELLS = new Map([["bash", bash], ["zsh", zsh], ["fish", fish]]);

export function run({ operands }: Args): Promise<number> {
  const script = operands.length === 1 ? SHELLS.get(operands[0]) : undefined;
  if (!script) {
    throw usageError(
      "completions",
      `name one shell: bash, zsh or fish.${didYouMean(operands[0] ?? "", SHELLS.keys())}`,
    );
  }
  writeOut(script());
  return Promise.resolve(EXIT.ok);
}

function spellings(name: string, { short }: Flag): string[] {
  return short ? [`--${name}`, `-${short}`] : [`--${name}`];
}

function bash(): string {
  const branch = (command: CommandName): string => {
    const flags = Object.entries(flagsOf(command));
    const { operands = [], takesFiles } = COMMANDS[command];
    const values = flags.filter(([, flag]) => flag.value).flatMap(([name, flag]) => {
      const offer = flag.choices?.join(",") ?? (flag.value === "FILE" ? "FILE" : "");
      return [`-${name}`, ...spellings(name, flag)].map((spelling) => `${spelling}=${offer}`);
    });
    const lists = (command === "agent" ? [SUBCOMMANDS] : operands).map((words) => words.join(","));
    return `    ${command === "agent" ? "*" : command})
      first=${command === "agent" ? 1 : 2} flags=${flags.map(([name]) => `--${name}`).join(",")}
      values=" ${values.join(" ")} "
      operands=(${lists.join(" ")}) further=${takesFiles ? "FILE" : ""} ;;`;
  };
  return `_mm() {
  local word=\${COMP_WORDS[COMP_CWORD]} first flags values operands further offer index count=0 flag=
  case \${COMP_WORDS[1]}:$COMP_CWORD in *:1) set -- "" ;; *) set -- "\${COMP_WORDS[1]}" ;; esac
  case $1 in
${[...SUBCOMMANDS, "agent" as const].map(branch).join("\n")}
  esac
  for ((index = first; index < COMP_CWORD; index++)); do
    if [[ \${COMP_WORDS[index]} == = ]]; then continue
    elif [[ $flag ]]; then flag=
    elif [[ $values == *" \${COMP_WORDS[index]}="* ]]; then flag=\${COMP_WORDS[index]}
    elif [[ \${COMP_WORDS[index]} != -* ]]; then count=$((count + 1))
    fi
  done
  if [[ $flag ]]; then offer=\${values#*" $flag="}; offer=\${offer%% *}; word=\${word#=}
  elif [[ $word == -* ]]; then offer=$flags
  else offer=\${operands[count]:-$further}
  fi
  COMPREPLY=()
  if [[ $offer == FILE ]]; then compopt -o default 2>/dev/null
  else COMPREPLY=($(compgen -W "\${offer//,/ }" -- "$word"))
  fi
}
complete -F _mm mm
`;
}

function zsh(): string {
  const specs = (command: CommandName): string => {
    const { operands = [], takesFiles } = COMMANDS[command];
    const flags = Object.entries(flagsOf(command)).flatMap(([name, flag]) => {
      const action = flag.choices ? `(${flag.choices.join(" ")})` : flag.value === "FILE" ? "_files" : " ";
      const about = `[${flag.about.replace(/[[\]:\\]/g, "\\$&")}]`;
      return spellings(name, flag).map((spelling) =>
        `*${spelling}${flag.value ? `=${about}:${flag.value}:${action}` : about}`
      );
    });
    const described = SUBCOMMANDS.map((name) => `${name}\\:"${COMMANDS[name].about}"`).join(" ");
    const words = command === "agent"
      ? [`1::command:((${described}))`]
      : operands.map((list, index) => `${index + 1}: :(${list.join(" ")})`);
    return [...flags, ...words, ...takesFiles ? ["*:file:_files"] : []].map(shellQuote).join(" \\\n        ");
  };
  const branches = SUBCOMMANDS.map((command) =>
    `    ${command}:<3->)\n      shift words; (( CURRENT-- ))\n      _arguments : ${specs(command)} ;;`
  );
  return `#compdef mm
_mm() {
  case $words[2]:$CURRENT in
${branches.join("\n")}
    *)
      _arguments : ${specs("agent")} ;;
  esac
}
if [[ $funcstack[1] == _mm ]]; then _mm "$@"; else compdef _mm mm; fi
`;
}

function fish(): string {
  const quote = (text: string): string => `'${text.replace(/['\\]/g, "\\$&")}'`;
  const lines = ["complete -c mm -f"];
  for (const command of ["agent" as const, ...SUBCOMMANDS]) {
    const { about, operands = [], takesFiles } = COMMANDS[command];
    const within = command === "agent"
      ? `not __fish_seen_subcommand_from ${SUBCOMMANDS.join(" ")}`
      : `__fish_seen_subcommand_from ${command}`;
    const add = (condition: string, rest: string): number =>
      lines.push(`complete -c mm -n ${quote(condition)} ${rest}`);
    if (command !== "agent") add("__fish_use_subcommand", `-a ${command} -d ${quote(about)}`);
    for (const [name, flag] of Object.entries(flagsOf(command))) {
      const value = flag.choices ? `-x -a ${quote(flag.choices.join(" "))} ` : flag.value === "FILE" ? "-r -F " : "-x ";
      add(
        within,
        `-l ${name} ${flag.short ? `-s ${flag.short} ` : ""}${flag.value ? value : ""}-d ${quote(flag.about)}`,
      );
    }
    let reached = within;
    for (const words of operands) {
      const seen = `__fish_seen_subcommand_from ${words.join(" ")}`;
      add(`${reached}; and not ${seen}`, `-a ${quote(words.join(" "))}`);
      reached += `; and ${seen}`;
    }
    if (takesFiles) add(reached, "-F");
  }
  return lines.join("\n") + "\n";
}
