#!/usr/bin/env bash
# Checks the kernels that this processor may not run: AVX-512 through SIMDe, and NEON under QEMU.
# Exits with 77, which CTest reports as skipped, where a tool is missing.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

need() {
  "$@" >/dev/null 2>&1 || { echo "skipped, as this fails: $*"; exit 77; }
}

need cc -E -include simde/simde-common.h -xc /dev/null
cc -std=c17 -I. -Wno-psabi -DCHECKED_SET=simd_avx512 -DEMULATE_AVX512 \
  -include tests/simd/simde_names.h tests/simd/check_set.c simd/avx512.c -o "$work/avx512"
"$work/avx512"
echo "avx512 is right on SIMDe"

need aarch64-linux-gnu-gcc --version
need qemu-aarch64 --version
aarch64-linux-gnu-gcc -std=c17 -I. -O2 -Wall -Wextra -Wconversion -Wno-sign-conversion -Werror \
  -static -DCHECKED_SET='*simd_best()' \
  tests/simd/check_set.c simd/{dispatch,neon,portable}.c -o "$work/neon"
CASEMILL_SIMD=neon qemu-aarch64 "$work/neon"
echo "neon is right under QEMU"
