#!/usr/bin/env bash
# Fails if an object with a target region defines a weak function: the linker could give that copy,
# with its newer instructions, to portable callers. See ../target.h.
set -euo pipefail

cd core/simd/x86
symbols=$(nm --print-file-name --demangle --defined-only ./*.a)
sources=$(grep -l LK_BEGIN_TARGET ./*.cc)

status=0
for source in $sources; do
  if ! own=$(grep -F ":$(basename "$source" .cc).pic.o:" <<<"$symbols"); then
    echo "No object for $source. Add its library to this test's data."
    status=1
  elif grep -E '^[^ ]+ W ' <<<"$own"; then
    echo "$source defines the weak functions above. Inline them, or put them in its unnamed namespace."
    status=1
  fi
done
exit $status
