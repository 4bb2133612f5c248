"""Turns a capture into a training row, or says why it cannot be one."""

import hashlib
import random
import re
from pathlib import Path
from typing import TypedDict

from sandbox import FIXTURES, HOME, HOST, TIMED_OUT, TOOLS, Capture
from scenario import MASK_LINES, Scenario

ERROR_WORDS = re.compile(r"error|exception|fail|fatal|traceback", re.IGNORECASE)
BROKEN_SCENARIO = re.compile(r"^bash: (-c: )?line \d+: |: command not found$", re.MULTILINE)
USERS = [
    "dev",
    "ci",
    "runner",
    "build",
    "app",
    "deploy",
    "ubuntu",
    "user",
    "admin",
    "vagrant",
]
HOMES = ["/home/{}", "/home/{}", "/Users/{}", "/var/lib/{}", "/srv/{}"]
PROJECTS = [
    "shop",
    "api",
    "src/billing",
    "project",
    "code/parser",
    "repo",
    "site",
    "backend",
    "git/tools",
    "etl",
    "demo",
]
HOSTS = ["build-01", "laptop", "devbox", "web2", "ci-node-7", "staging", "db1"]
PREFIXES = ["/usr/local", "/opt/tools", "/opt/local", "/usr/share/sdk"]
# Names that the scenarios use for what is missing, broken or sound would give the label away.
TELLTALES = re.compile(r"\b(nope|frob|zzz|junk|locked(?=/)|(?:broken|bad|good|ok)(?=\.[a-z]))(?![a-z])")
PLAIN_NAMES = [
    "data",
    "core",
    "prod",
    "auth",
    "conf",
    "util",
    "base",
    "task",
    "node",
    "user",
    "view",
    "sync",
    "item",
    "cart",
]
PORTS = re.compile(r"(?<![\d.])87[45]\d\b")
PLAIN_PORTS = [
    "3000",
    "4000",
    "5000",
    "5432",
    "6379",
    "8000",
    "8080",
    "8443",
    "9000",
    "9200",
]
REGISTRY = re.compile(r"(?<=https://)(registry|repo\.maven|pypi)\.[\w.]+")
HEAD, TAIL, CHECKED_TAIL = 3000, 5000, 2000


class Row(TypedDict):
    id: str
    command: str
    output: str
    label: str
    exit_code: int
    family: str
    kind: str
    source: str


def contradiction(scenario: Scenario, capture: Capture) -> str | None:
    code, label = capture.own_exit_code, scenario.label
    if TIMED_OUT in (code, capture.exit_code):
        return "timed out"
    if label == "error" and not re.sub(r"^done$", "", capture.output.strip()):
        return "silent failure"
    if label == "nothing-found" and capture.output == "done\n":
        return "only the mask printed"
    if label == "error" and scenario.mask and capture.output.count("\n") == MASK_LINES:
        return "the mask may have cut the error off"
    if "!" in scenario.mark:
        return None
    if BROKEN_SCENARIO.search(capture.output) and (label != "error" or code == 127):
        return "the shell could not run it"
    if label == "error":
        is_expected = code == 0 if "0" in scenario.mark else code not in (0, 141)
    else:
        is_expected = code in ((0,) if label == "success" else (0, 1))
    return None if is_expected else f"exit code {code}"


def neutral(text: str, seed: str, tools: str) -> str:
    """Replaces the sandbox's names with ordinary ones, the same throughout a row."""
    chance = random.Random(seed)
    user, project, prefix = (
        chance.choice(USERS),
        chance.choice(PROJECTS),
        chance.choice(PREFIXES),
    )
    for old, new in [
        (f"{HOME}/captureproject", f"{HOME}/{project}"),
        ("captureproject", project.split("/")[-1]),
        (HOME, chance.choice(HOMES).format(user)),
        (TOOLS, prefix),
        (tools, prefix),
        (Path(TOOLS).name, "tools"),
        (FIXTURES, f"{prefix}/share"),
        (HOST, chance.choice(HOSTS)),
        ("capturehome", user),
        ("nobody", user),
        ("nogroup", user),
    ]:
        text = text.replace(old, new)
    text = TELLTALES.sub(lambda found: random.Random(seed + found[0]).choice(PLAIN_NAMES), text)
    text = PORTS.sub(lambda found: random.Random(seed + found[0]).choice(PLAIN_PORTS), text)
    return REGISTRY.sub("packages.example.com", text).replace("\0", "")


def kind_of(label: str, output: str, exit_code: int) -> str:
    if label != "error":
        return "hard-negative" if ERROR_WORDS.search(output) else "plain"
    if ERROR_WORDS.search(output[:-CHECKED_TAIL]) and not ERROR_WORDS.search(output[-CHECKED_TAIL:]):
        return "early-error"
    return "exit-zero-error" if exit_code == 0 else "plain"


def to_row(family: str, scenario: Scenario, capture: Capture, tools: str) -> Row:
    # Digits are left out of the id, so that runs which differ only in times and counts become one row.
    digest = hashlib.sha256((capture.command + re.sub(r"\d+", "", capture.output)).encode()).hexdigest()[:12]
    output = neutral(capture.output, digest, tools)
    if len(output) > HEAD + TAIL:
        output = f"{output[:HEAD]}\n[...]\n{output[-TAIL:]}"
    return Row(
        id=f"captured-{family}-{digest}",
        command=neutral(capture.command, digest, tools),
        output=output,
        label=scenario.label,
        exit_code=capture.exit_code,
        family=family,
        kind=kind_of(scenario.label, output, capture.exit_code),
        source="captured",
    )
