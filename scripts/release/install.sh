#!/bin/sh
# sh install.sh [URL]: installs mm from the folder of release files at URL, into $MM_INSTALL_DIR or ~/.local/bin.
set -eu

published_at=''

fail() {
  printf 'install.sh: %s\n' "$1" >&2
  exit 1
}

find_target() {
  case $(uname -m) in
    x86_64 | amd64) processor=x86_64 ;;
    aarch64 | arm64) processor=aarch64 ;;
    *) fail "there is no release for $(uname -m) processors" ;;
  esac
  case $(uname -s) in
    Linux) target=$processor-unknown-linux-gnu ;;
    Darwin) target=$processor-apple-darwin ;;
    *) fail "this script knows Linux and macOS; elsewhere, unpack the archive yourself" ;;
  esac
}

download() {
  if command -v curl >/dev/null; then
    curl -fsSL --connect-timeout 20 --speed-limit 1 --speed-time 60 -o "$work/$1" -- "$url/$1"
  else
    wget -q -T 60 -O "$work/$1" -- "$url/$1"
  fi || fail "could not download $url/$1"
}

checksum() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

# All in one function, so that a download of this script that was cut short does nothing.
main() {
  url=${1:-$published_at}
  url=${url%/}
  [ -n "$url" ] || fail "give the address of a release's files: sh install.sh URL"
  folder=${MM_INSTALL_DIR:-$HOME/.local/bin}
  find_target
  archive=mm-$target.tar.gz
  work=$(mktemp -d)
  partial=$folder/.mm.$$
  trap 'rm -rf "$work" "$partial"' EXIT
  trap 'exit 1' INT TERM HUP

  download SHA256SUMS
  expected=$(awk -v name="$archive" '$2 == name { print $1 }' "$work/SHA256SUMS")
  [ -n "$expected" ] || fail "this release has no $archive"
  download "$archive"
  [ "$(checksum <"$work/$archive")" = "$expected" ] || fail "$archive does not match its checksum; nothing was installed"

  tar -xzf "$work/$archive" -C "$work" "mm-$target/mm"
  { mkdir -p "$folder" && cp "$work/mm-$target/mm" "$partial"; } || fail "cannot write to $folder; set MM_INSTALL_DIR"
  chmod 755 "$partial"
  version=$("$partial" --version) || fail "mm does not run on this machine; nothing was installed"
  mv -f "$partial" "$folder/mm"
  printf 'Installed %s as %s\n' "$version" "$folder/mm"
  case :$PATH: in
    *:"$folder":*) ;;
    *) printf 'Add %s to your PATH.\n' "$folder" ;;
  esac
}

main "$@"
