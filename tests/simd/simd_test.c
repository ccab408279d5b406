#include <stdlib.h>

#include "tests/simd/kernel_check.h"
#include "tests/support/harness.h"

static void every_instruction_set_computes_every_function(void **state) {
  (void)state;
  for (size_t i = 0; simd_at(i); i++)
    if (!kernels_agree(simd_at(i)))
      fail_msg("%s is wrong", simd_at(i)->name);
}

static void the_environment_caps_the_instruction_set(void **state) {
  (void)state;
  for (size_t i = 0; simd_at(i); i++) {
    setenv("CASEMILL_SIMD", simd_at(i)->name, 1);
    assert_string_equal(cm_instruction_set(), simd_at(i)->name);
  }
}

static void a_cap_that_the_processor_never_reaches_leaves_its_best(void **state) {
  (void)state;
  size_t best = 0;
  while (simd_at(best + 1))
    best++;
  setenv("CASEMILL_SIMD", "sve2", 1);
  assert_ptr_equal(simd_best(), simd_at(best));
  unsetenv("CASEMILL_SIMD");
  assert_ptr_equal(simd_best(), simd_at(best));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_instruction_set_computes_every_function),
      cmocka_unit_test(the_environment_caps_the_instruction_set),
      cmocka_unit_test(a_cap_that_the_processor_never_reaches_leaves_its_best),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
