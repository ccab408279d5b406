#include "casemill.h"
#include "simd/simd.h"

const char *cm_instruction_set(void) { return simd_best()->name; }
