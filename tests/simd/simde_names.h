/* Gives the AVX-512 intrinsics their SIMDe meanings. */
#pragma once

#define SIMDE_ENABLE_NATIVE_ALIASES
#define SIMDE_NO_CHECK_IMMEDIATE_CONSTANT
#include <simde/x86/avx512/add.h>
#include <simde/x86/avx512/loadu.h>
#include <simde/x86/avx512/popcnt.h>
#include <simde/x86/avx512/setzero.h>
#include <simde/x86/avx512/storeu.h>
#include <simde/x86/avx512/ternarylogic.h>

/* SIMDe inlines all 256 functions at each use, which would take minutes to compile. */
static __m512i ternary_logic(__m512i a, __m512i b, __m512i c, int function) {
  return simde_mm512_ternarylogic_epi64(a, b, c, function);
}

#undef _mm512_ternarylogic_epi64
#define _mm512_ternarylogic_epi64 ternary_logic
