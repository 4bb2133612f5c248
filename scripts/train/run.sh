#!/usr/bin/env bash
# Rebuilds lib/model/assets from the base model and a data folder. Stopped and run again, it goes on where it was.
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

step() {
  deno run -A --v8-flags=--max-old-space-size=8000,--no-liftoff "$here/$1" "${@:2}"
}

if [ ! -f "$work/prepared" ]; then
  "$here/fetch_packages.sh" "$work/packages"
  vocabulary=$(cd "$here" && "$PYTHON" -c 'import model; print(model.base_file("vocab.txt"))')
  cp "$vocabulary" "$work"
  step prepare.ts injection "$data" "$work" 13000000 &
  injection=$!
  step prepare.ts outcome "$data" "$work" 10000000
  step prepare.ts on-topic "$data" "$work" 4500000
  wait "$injection"
  touch "$work/prepared"
fi

# glibc would hand each large tensor back to the system, and fault it in again at the next step.
# The matrix library would forget the code that it made for a shape before the shape came again.
ONEDNN_PRIMITIVE_CACHE_CAPACITY=8192 MALLOC_MMAP_THRESHOLD_=2000000000 MALLOC_TRIM_THRESHOLD_=4000000000 \
  "$PYTHON" "$here/train.py" "$work" "${BUDGET:-17000000}"
"$PYTHON" "$here/export.py" "$work"
"$PYTHON" "$here/reference.py" "$work"
cp "$work"/assets/*.bin "$here/../../lib/model/assets/"
for check in injection outcome on-topic; do
  step calibrate.ts "$check" "$data" "$work"
done
