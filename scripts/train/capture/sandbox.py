"""Runs one family, read from standard input, in the new namespaces that run.py made for it."""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from scenario import Scenario, read_families

HERE = Path(__file__).resolve().parent
HOST = "capturehost"
HOME = "/tmp/capturehome"
PROJECT = f"{HOME}/captureproject"
TOOLS = "/tmp/capturetools"
FIXTURES = "/tmp/capturefixtures"
NOBODY = 65534
TIMED_OUT = -1000
ENVIRONMENT = {
    "PATH": ":".join(
        [f"{TOOLS}/{folder}" for folder in ("bin", "venv/bin", "node_modules/.bin", "rust/bin")]
        + [
            "/usr/local/go/bin:/usr/lib/postgresql/15/bin:/usr/bin:/usr/sbin",
            f"{TOOLS}/conda/bin",
        ]
    ),
    "HOME": HOME,
    "USER": "nobody",
    "LANG": "C.UTF-8",
    "TERM": "dumb",
    "PYTHONUNBUFFERED": "1",
    "PYTHONPYCACHEPREFIX": "/tmp/pycache",
    "FIXTURES": FIXTURES,
    "TOOLS": TOOLS,
}


class Capture(NamedTuple):
    command: str
    output: str
    exit_code: int
    # The exit code before a mask hid it: the label is checked against this one.
    own_exit_code: int


def isolate(tools: str) -> None:
    if os.getpid() != 1:
        sys.exit("sandbox.py needs namespaces of its own: start it through run.py.")
    socket.sethostname(HOST)
    script = f"""ip link set lo up
        mount -t tmpfs tmpfs /tmp
        mkdir -p {TOOLS} {FIXTURES} {PROJECT}
        mount --bind -o ro "$1" {TOOLS}
        mount --bind -o ro "$2" {FIXTURES}
        echo '127.0.0.1 localhost {HOST}' >/tmp/.hosts
        mount --bind /tmp/.hosts /etc/hosts
        chown -R {NOBODY}:{NOBODY} {HOME}"""
    subprocess.run(["sh", "-ec", script, "sh", tools, HERE / "fixtures"], check=True)
    os.setgroups([])
    os.setgid(NOBODY)
    os.setuid(NOBODY)
    os.nice(10)


def shell(script: str, environment: dict[str, str], timeout: int = 45) -> tuple[str, int]:
    # A file, not a pipe: servers that the script leaves running would hold a pipe open.
    with tempfile.TemporaryFile("a+b", dir="/tmp") as log:
        process = subprocess.Popen(
            ["bash", "-c", script],
            cwd=PROJECT,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        try:
            code = process.wait(timeout)
        except subprocess.TimeoutExpired:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            code = TIMED_OUT
        log.seek(0)
        return log.read().decode(errors="replace"), code


def run(scenario: Scenario, environment: dict[str, str]) -> Capture:
    if scenario.preparation:
        shell(f". {FIXTURES}/prelude.sh; {scenario.preparation}", environment)
    if scenario.locale:
        environment = environment | {
            "LANG": f"{scenario.locale}.UTF-8",
            "LOCPATH": f"{TOOLS}/locales",
        }
    if not scenario.mask:
        output, code = shell(scenario.command, environment)
        return Capture(scenario.command, output, code, code)
    status = Path("/tmp/.status")
    status.write_text(str(TIMED_OUT))
    output, code = shell(
        f"{{ ( {scenario.command} ); s=$?; echo $s >{status}; (exit $s); }}{scenario.mask}",
        environment,
    )
    # The mask applies to the whole command, and the recorded line has to say so.
    is_list = "|" in scenario.mask and ("&& " in scenario.command or "; " in scenario.command)
    shown = f"({scenario.command})" if is_list else scenario.command
    return Capture(shown + scenario.mask, output, code, int(status.read_text()))


def main() -> None:
    [family] = read_families(sys.stdin.read())
    isolate(sys.argv[1])
    output, code = shell(
        f". {FIXTURES}/prelude.sh; set -e\n{family.setup}\nenv -0 >/tmp/.environment",
        ENVIRONMENT,
        180,
    )
    if code != 0:
        sys.exit(f"{family.name}: {output[-400:]}")
    environment = dict(pair.split("=", 1) for pair in Path("/tmp/.environment").read_text().split("\0") if pair)
    json.dump([run(scenario, environment) for scenario in family.scenarios], sys.stdout)


if __name__ == "__main__":
    main()
