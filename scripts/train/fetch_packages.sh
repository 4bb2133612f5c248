#!/usr/bin/env bash
# Unpacks published packages whose docs and sources serve as clean text. None of their code is run.
set -euo pipefail
target=${1:?usage: fetch_packages.sh FOLDER}
list=$(cd "$(dirname "$0")" && pwd)/data/packages.txt
mkdir -p "$target"
cd "$target"

grep -v '^#' "$list" | while read -r registry package; do
  folder=$registry-$(echo "${package%[@=]*}" | tr -d '@=' | tr / -)
  [ -d "$folder" ] && continue
  download=$(mktemp -d)
  case $registry in
    npm) (cd "$download" && npm pack --silent --ignore-scripts "$package" >/dev/null && tar xzf ./*.tgz && rm ./*.tgz) ;;
    pypi) (cd "$download" && "${PYTHON:-python3}" -m pip download -q --no-deps --only-binary :all: "$package" &&
      "${PYTHON:-python3}" -m zipfile -e ./*.whl . && rm ./*.whl) ;;
  esac
  mv "$download" "$folder"
done
