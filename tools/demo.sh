#!/usr/bin/env bash
# Usage: tools/bazel run //:demo [FILE]
#
# Starts a private PostgreSQL and daemon, makes a key of each of three schemes, signs and verifies
# FILE (default: README.md), and leaves nothing behind.
set -euo pipefail

# Bazel runs this among its data files.
leafkeepd=$PWD/service/leafkeepd
cli=$PWD/cli/leafkeep
keys=(k2sn:K2SN-MSS_10 xmss:XMSS-SHA2_10_256 horst:PRUNE-HORST-S)

fail() {
  echo "demo: $*" >&2
  exit 2
}

(($# <= 1)) || fail "takes at most one file. Usage: tools/bazel run //:demo [FILE]"
(($# == 0)) || cd "${BUILD_WORKING_DIRECTORY:-.}"
file=${1-README.md}
[[ -f $file && -r $file ]] || fail "'$file' is not a file that can be read."
file=$(realpath --no-symlinks -- "$file")

# The user's own settings must not lead to a real daemon or database.
unset "${!LEAFKEEP_@}"

work=$(mktemp -d -t leafkeep-demo.XXXXXX)
daemon=
stop() {
  trap '' INT TERM HUP PIPE
  if [[ -n $daemon ]]; then
    kill "$daemon" 2>/dev/null || true
    wait "$daemon" || true
    daemon=
  fi
  rm -rf "$work"
}
trap stop EXIT
trap 'exit 130' INT
trap 'exit 143' TERM HUP PIPE

heading() {
  if [[ -t 1 ]]; then printf '\n\033[1m%s\033[0m\n' "$1"; else printf '\n%s\n' "$1"; fi
}

# Shows a command, then runs it.
leafkeep() {
  echo "\$ leafkeep $*"
  "$cli" "$@"
}

# As root, PostgreSQL may run as another user, who has to pass through this folder.
chmod 711 "$work"
mkdir -m 700 "$work/files"
cd "$work/files"
name=$(basename -- "$file")
[[ $name != -* ]] || name=./$name
ln -s -- "$file" "$name"

echo "Starting a private PostgreSQL and leafkeepd..."
touch "$work/log"
"$leafkeepd" serve --dev --data-dir "$work/data" \
  --listen 127.0.0.1:0 --metrics-listen 127.0.0.1:0 2>"$work/log" &
daemon=$!
serving='"event":"serving".*"listen":"([^"]+)"'
until [[ $(<"$work/log") =~ $serving ]]; do
  kill -0 "$daemon" 2>/dev/null || fail "leafkeepd did not start: $(<"$work/log")"
  sleep 0.05
done
export LEAFKEEP_SERVER=${BASH_REMATCH[1]} LEAFKEEP_PLAINTEXT=1

heading "1. Make a key of each scheme"
for key in "${keys[@]}"; do
  leafkeep key create "${key%:*}" --algorithm "${key#*:}"
done

heading "2. Sign $name and verify it"
for key in "${keys[@]%:*}"; do
  leafkeep sign --key "$key" "$name" -o "$key-signature"
  leafkeep verify --key "$key" --signature "$key-signature" "$name"
done

heading "3. A copy with one more byte fails"
{ cat "$name" && echo; } >"$name.altered"
for key in "${keys[@]%:*}"; do
  status=0
  leafkeep verify --key "$key" --signature "$key-signature" "$name.altered" || status=$?
  ((status == 1)) || fail "verify should have ended with status 1, not $status."
done

heading "4. Signatures remaining"
leafkeep key list

stop
printf '\nStopped the daemon and PostgreSQL, and removed their files.\n'
