"""Parses scenario files. README.md describes the format."""

import random
import re
import shlex
from dataclasses import dataclass, field
from itertools import pairwise

LABELS = {"S": "success", "N": "nothing-found", "E": "error"}
LOCALES = ["de_DE", "fr_FR", "es_ES", "ja_JP", "ru_RU", "zh_CN", "pt_BR", "it_IT"]
LOCALES_PER_SCENARIO = 2
MASK_LINES = 80
MASKS = [
    " || true",
    f" 2>&1 | tail -n {MASK_LINES}",
    f" 2>&1 | head -{MASK_LINES}",
    "; echo done",
    " 2>&1 | tee run.log",
    " 2>&1 | cat",
]
WRONG_OPTIONS = [
    "--colour-mode=2",
    "--outptu",
    "--no-prompt-all",
    "--jsonl-out",
    "--max-wait=5",
    "--verbos3",
    "--env-name",
]
SCENARIO_LINE = re.compile(r"([SNE][0!l]*)([|>])(.+)")


@dataclass
class Scenario:
    mark: str
    command: str
    preparation: str = ""
    locale: str | None = None
    # A suffix that hides the exit code, as pipelines and scripts do.
    mask: str = ""

    @property
    def label(self) -> str:
        return LABELS[self.mark[0]]


@dataclass
class Family:
    name: str
    text: str
    setup: str = ""
    scenarios: list[Scenario] = field(default_factory=list)


def expand(mark: str, preparation: str, command: str) -> list[Scenario]:
    chance = random.Random(preparation + command)
    locales: list[str | None] = [None]
    if "l" in mark:
        locales += chance.sample(LOCALES, LOCALES_PER_SCENARIO)
    # Every label gets masks, so that a mask is never the signal.
    can_mask = mark in ("S", "N", "E", "Sl", "Nl", "El")
    share = 0.4 if mark[0] == "E" else 0.3
    return [
        Scenario(
            mark,
            command,
            preparation,
            locale,
            chance.choice(MASKS) if can_mask and chance.random() < share else "",
        )
        for locale in locales
    ]


def probes(program: str) -> list[Scenario]:
    """What every program can be asked: its help, its version, and an option that it lacks."""
    wrong_option = random.Random(program).choice(WRONG_OPTIONS)
    asked = [("S", "--help"), ("S", "--version"), ("E", wrong_option)]
    return [scenario for mark, option in asked for scenario in expand(mark, "", f"{program} {option}")]


def read_families(text: str) -> list[Family]:
    families = []
    for block in re.split(r"^(?=== )", text, flags=re.MULTILINE)[1:]:
        header, *lines = block.strip().split("\n")
        family = Family(header.removeprefix("== "), block.strip())
        input_file = input_command = ""
        states: list[tuple[str, str]] = []
        for previous, line in pairwise([header, *lines]):
            match = SCENARIO_LINE.fullmatch(line)
            if line.startswith("@ "):
                _, input_file, input_command = line.split(" ", 2)
            elif line.startswith("? "):
                family.scenarios += [scenario for program in line.split()[1:] for scenario in probes(program)]
            elif line.startswith("= "):
                mark, preparation = line.removeprefix("= ").split("|", 1)
                states = [*(states if previous.startswith("= ") else []), (mark, preparation)]
            elif line.startswith("*|"):
                family.scenarios += [scenario for state in states for scenario in expand(*state, line[2:])]
            elif not match:
                family.setup += line + "\n"
            elif match[2] == ">":
                family.scenarios += expand(match[1], f"w {input_file} {shlex.quote(match[3])}", input_command)
            else:
                preparation, _, command = match[3].rpartition(" ::: ")
                family.scenarios += expand(match[1], preparation, command)
        families.append(family)
    return families
