"""Runs the scenario files and writes their outputs as labelled rows for the outcome check.

    sudo python3 run.py --tools TOOLS --cache CACHE --out ../data/outcome-captured.jsonl.gz

A family runs again only when its text changes. See README.md for the scenario format.
"""

import argparse
import gzip
import hashlib
import json
import os
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from rows import Row, contradiction, to_row
from sandbox import Capture
from scenario import Family, read_families

HERE = Path(__file__).resolve().parent
# The PID namespace ends a family's servers with it; the mount namespace gives it a /tmp of its own.
UNSHARE = [
    "unshare",
    "--net",
    "--uts",
    "--ipc",
    "--pid",
    "--mount-proc",
    "--kill-child",
]
FAMILY_TIMEOUT_S = 900


def capture(family: Family, tools: Path, cache: Path) -> list[Capture]:
    digest = hashlib.sha256(family.text.encode()).hexdigest()[:12]
    saved = cache / f"{family.name}-{digest}.json"
    if not saved.exists():
        done = subprocess.run(
            [*UNSHARE, sys.executable, "-B", str(HERE / "sandbox.py"), str(tools)],
            input=family.text.encode(),
            stdout=subprocess.PIPE,
            timeout=FAMILY_TIMEOUT_S,
            check=False,
        )
        if done.returncode != 0:
            print(f"SKIPPED {family.name}: it could not be set up", flush=True)
            return []
        saved.write_bytes(done.stdout)
    return [Capture(*fields) for fields in json.loads(saved.read_bytes())]


def keep_sound_rows(family: Family, captures: list[Capture], tools: Path) -> list[Row]:
    rows = []
    for scenario, result in zip(family.scenarios, captures, strict=True):
        if reason := contradiction(scenario, result):
            print(
                f"DROPPED {family.name} ({reason}): {scenario.mark}|{scenario.command[:90]} => {result.output[-110:]!r}"
            )
        else:
            rows.append(to_row(family.name, scenario, result, str(tools)))
    return rows


def rows_of_other_families(file: Path, families: list[Family]) -> dict[str, Row]:
    names = {family.name for family in families}
    rows: list[Row] = [json.loads(line) for line in gzip.decompress(file.read_bytes()).splitlines()]
    return {row["id"]: row for row in rows if row["family"] not in names}


def main() -> None:
    parser = argparse.ArgumentParser(description="Capture labelled runs for the outcome check.")
    parser.add_argument(
        "--tools",
        type=Path,
        required=True,
        help="the folder that install_tools.sh filled",
    )
    parser.add_argument("--cache", type=Path, required=True, help="a folder for raw captures")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--keep", action="store_true", help="keep the rows in --out of the families that are not run")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument(
        "files",
        type=Path,
        nargs="*",
        default=sorted((HERE / "scenarios").glob("*.txt")),
    )
    args = parser.parse_args()
    if os.geteuid() != 0:
        sys.exit("Run this as root: it makes namespaces, then drops to an unprivileged user.")
    tools = args.tools.resolve()
    args.cache.mkdir(parents=True, exist_ok=True)

    families = [family for file in args.files for family in read_families(file.read_text())]
    rows = rows_of_other_families(args.out, families) if args.keep else {}
    with ThreadPoolExecutor(args.jobs) as pool:
        results = pool.map(partial(capture, tools=tools, cache=args.cache), families)
        for family, captures in zip(families, results, strict=True):
            rows.update((row["id"], row) for row in keep_sound_rows(family, captures, tools))

    lines = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows.values())
    partial_file = args.out.with_suffix(".part")
    partial_file.write_bytes(gzip.compress(lines.encode(), mtime=0))
    partial_file.replace(args.out)
    print(
        len(rows),
        "rows from",
        len({row["family"] for row in rows.values()}),
        "families",
    )
    print(
        dict(Counter(row["label"] for row in rows.values())),
        dict(Counter(row["kind"] for row in rows.values())),
    )


if __name__ == "__main__":
    main()
