#!/usr/bin/env bash
# The emulator kills a program at the first instruction that its CPU model lacks.
set -euo pipefail

program=$1

command -v qemu-x86_64 >/dev/null || {
  echo "qemu-x86_64 is missing: apt-get install qemu-user" >&2
  exit 1
}

expect() {
  local output
  output=$(qemu-x86_64 -cpu "$1" "$program")
  echo "$1: $output"
  [[ $output == "$2" ]]
}

expect Nehalem 'avx2=0 aes_ni=0 sha_ni=0 vaes=0: OK'
# AES-NI without AVX, where that kernel must not use the newer encodings.
expect Westmere 'avx2=0 aes_ni=1 sha_ni=0 vaes=0: OK'
