#!/bin/sh
# Installs the programs that the scenarios run: Debian's for the machine, the rest in the folder given.
# Needs root, and Go, Rust, a JDK, Maven, Node.js, Deno, gcc, cmake, ninja, gdb, valgrind and micromamba.
set -eu
tools=${1:?usage: install_tools.sh TOOLS_FOLDER}
here=$(dirname "$(readlink -f "$0")")
mkdir -p "$tools/bin" "$tools/locales"
cd "$tools"

DEBIAN_FRONTEND=noninteractive xargs apt-get install -y -qq --no-upgrade --no-install-recommends <"$here/debian-packages.txt"

for name in de_DE fr_FR es_ES ja_JP ru_RU zh_CN pt_BR it_IT; do
  localedef -i $name -f UTF-8 "locales/$name.UTF-8"
done

# Both usually live in a home folder, which the unprivileged user cannot read.
[ -d rust ] || cp -al "$(rustc --print sysroot)" rust
ln -f "$(deno eval 'console.log(Deno.execPath())')" bin/deno

/usr/bin/python3 -m venv venv
venv/bin/pip install -q --no-compile pytest ruff mypy flake8 black isort pylint coverage bandit codespell \
  alembic django click requests jsonschema pydantic docutils csvkit uv awscli nose2 behave robotframework

npm install --silent --no-audit --no-fund --prefix . typescript@5 eslint@9 prettier jest@29 vitest@3 mocha@10 tape \
  esbuild rollup markdownlint-cli@0.44 pnpm@9 yarn less uvu qunit jasmine@5

micromamba create -q -y -p "$PWD/conda" -c conda-forge opentofu kubernetes-helm kubernetes-client rclone just go-task actionlint
