#!/usr/bin/env bash
# Rebuilds lib/model/assets from a data folder. Stopped and run again, it goes on where it was.
set -euo pipefail
data=$(cd "${1:?usage: scripts/train/run.sh DATA_FOLDER [WORK_FOLDER]}" && pwd)
here=$(cd "$(dirname "$0")" && pwd)
work=${2:-$here/../../build/train}
mkdir -p "$work"

if [ -z "${PYTHON:-}" ]; then
  python3 -m venv "$work/venv"
  export PYTHON=$work/venv/bin/python
  "$PYTHON" -m pip install -q -r "$here/requirements.txt"
fi

if [ ! -f "$work/examples.jsonl" ]; then
  "$here/fetch_packages.sh" "$work/packages"
  cp "$(cd "$here" && "$PYTHON" -c 'import train, model; print(model.hf_hub_download(train.BASE, "vocab.txt"))')" "$work"
  deno run -A --v8-flags=--max-old-space-size=8000 "$here/prepare.ts" "$data" "$work" "${EXAMPLES:-225000}" "${SEED:-1}"
fi
# glibc would hand each large tensor back to the system, and fault it in again at the next step.
MALLOC_MMAP_THRESHOLD_=2000000000 MALLOC_TRIM_THRESHOLD_=4000000000 \
  "$PYTHON" "$here/train.py" "$work" --start "${START:-base}"
"$PYTHON" "$here/export.py" "$work"
"$PYTHON" "$here/reference.py" "$work"
cp "$work"/assets/*.bin "$here/../../lib/model/assets/"
deno run -A --v8-flags=--no-liftoff "$here/calibrate.ts" "$data" "$work"
