# shellcheck shell=bash
# Sourced by script tests: puts the built program on the PATH, in an empty folder.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$(dirname "$(realpath "$1")")
export root build PATH=$build:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "FAILED at line ${BASH_LINENO[-2]}: $*" >&2
  exit 1
}

# expect STATUS COMMAND...: keeps its output in `out` and its errors in `err`.
expect() {
  local status=0
  "${@:2}" >out 2>err || status=$?
  ((status == $1)) || fail "exit status $status, not $1: ${*:2}: $(cat out err)"
}

has() { grep -qE -- "$2" "$1" || fail "no '$2' in: $(cat "$1")"; }
lacks() { ! grep -qE -- "$2" "$1" || fail "'$2' in: $(cat "$1")"; }

# Waits until a command succeeds.
await() {
  for _ in {1..600}; do
    "$@" && return
    sleep 0.05
  done
  fail "never: $*"
}
