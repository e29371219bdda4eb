#!/usr/bin/env bash
# Runs the demo to its end, into an error and into an interrupt. Nothing may be left of any run.
set -euo pipefail

fail() {
  echo "FAILED: $*" >&2
  cat "$out" >&2
  exit 1
}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
out=$scratch/out
export TMPDIR=$scratch/tmp BUILD_WORKING_DIRECTORY=$scratch/home
chmod 711 "$scratch"
mkdir "$TMPDIR" "$BUILD_WORKING_DIRECTORY"

expect() {
  (($(grep -c -- "$2" "$out") == $1)) || fail "expected $1 lines with '$2'"
}

# The daemon and PostgreSQL both have the demo's folder on their command lines.
expect_nothing_left() {
  [[ -z $(ls -A "$TMPDIR") ]] || fail "files are left in $TMPDIR"
  ! grep -qsFf <(echo "$TMPDIR") /proc/[0-9]*/cmdline || fail "a process is left"
}

echo "a release" >"$BUILD_WORKING_DIRECTORY/my file.txt"
LEAFKEEP_KEY_VERSION=9 ./demo "my file.txt" >"$out" 2>&1 || fail "the demo failed"
expect 3 '^Valid: my file.txt (10 bytes)'
expect 3 '^NOT VALID'
expect 2 ' 1,023 of 1,024$'
expect 1 ' 99 of 100$'
expect_nothing_left

! ./demo missing >"$out" 2>&1 || fail "the demo accepted a missing file"
expect 1 "'missing' is not a file"
expect_nothing_left

# With job control the demo gets a process group, which is what Ctrl-C signals.
set -m
: >"$out"
./demo >"$out" 2>&1 &
demo=$!
until grep -q 'Sign README.md' "$out"; do
  kill -0 "$demo" || fail "the demo ended early"
  sleep 0.02
done
kill -INT -- "-$demo"
! wait "$demo" || fail "the interrupted demo reported success"
expect_nothing_left
