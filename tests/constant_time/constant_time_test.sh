#!/usr/bin/env bash
# Valgrind hides AVX-512, SHA-NI and VAES from programs, so those kernels are not covered.
set -euo pipefail

exercise=$1
found=99
check() { valgrind --quiet --error-exitcode=$found --leak-check=no "$exercise" "$1"; }

command -v valgrind >/dev/null || {
  echo "valgrind is missing: apt-get install valgrind" >&2
  exit 1
}

status=0
check leak 2>"$TEST_TMPDIR/leak" || status=$?
if ((status != found)) || ! grep -q 'Use of uninitialised value' "$TEST_TMPDIR/leak"; then
  cat "$TEST_TMPDIR/leak"
  echo "The planted leak went unnoticed. Run this test with --config=constant_time." >&2
  exit 1
fi

status=0
check portable 2>"$TEST_TMPDIR/portable" &
check avx2 || status=$?
wait $! || status=$?
cat "$TEST_TMPDIR/portable"
exit $status
