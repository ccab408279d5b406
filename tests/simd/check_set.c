/* Exits with 0 if the instruction set named by CHECKED_SET is right; see emulated_test.sh. */
#include "simd/sets.h"
#include "tests/simd/kernel_check.h"

#ifndef CHECKED_SET
#define CHECKED_SET simd_portable
#endif

int main(void) { return !kernels_agree(&CHECKED_SET); }
