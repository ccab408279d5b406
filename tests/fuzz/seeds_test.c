/* Replays the fuzzers' seeds, among them the inputs that once found a fault, whole and cut short.
 */
#include "tests/support/harness.h"

#include <glob.h>

#include "io/read/source.h"
#include "tests/support/feed.h"

static void readers_behave_on_every_seed_and_its_beginnings(void **state) {
  static const char folder[] = SOURCE_FOLDER "/tests/fuzz/seeds/";
  harness *bench = *state;
  glob_t seeds;
  assert_int_equal(glob(text_format(bench->arena, "%s*/*", folder), 0, NULL, &seeds), 0);
  for (size_t i = 0; i < seeds.gl_pathc; i++) {
    const char *name = seeds.gl_pathv[i] + strlen(folder);
    const char *format = text_copy(bench->arena, (slice){name, strcspn(name, "/")});
    slice bytes;
    assert_ok(read_bytes(bench->job, bench->arena, seeds.gl_pathv[i], &bytes));
    for (size_t step = bytes.size / 40 + 1; bytes.size; bytes.size -= MIN(step, bytes.size))
      if (!reader_behaves(format, bytes))
        fail_msg("%s, cut to %zu bytes\n", name, bytes.size);
  }
  globfree(&seeds);
}

int main(void) {
  const struct CMUnitTest tests[] = {HARNESS_TEST(readers_behave_on_every_seed_and_its_beginnings)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
