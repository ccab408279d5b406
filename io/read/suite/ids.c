#include "io/read/suite/ids.h"

#include <inttypes.h>

uint64_t read_id(const char *text) {
  double number;
  if (!*text)
    return 0;
  bool in_range = slice_to_real(slice_of(text), &number) && number >= 1 && number < 1e15;
  return in_range && (double)(uint64_t)number == number ? (uint64_t)number : 0;
}

cm_status read_identity(arena *arena, const char *id, const char *name, test *test) {
  test->id = read_id(id);
  test->name = *name ? name : NULL;
  if (*id && !test->id)
    NEED(test->name = *name ? text_format(arena, "%s: %s", id, name) : id);
  return CM_OK;
}

cm_status settle_id(id_register *ids, test *test) {
  uint32_t first = test->line;
  if (test->id)
    TRY(map_intern(&ids->lines, (slice){(const char *)&test->id, sizeof test->id}, &first));
  if (first != test->line)
    warn(ids->job, "repeated-id", (location){ids->file, test->line, 0},
         "line %u has the id %" PRIu64 " too; this test becomes %" PRIu64, first, test->id,
         ids->last + 1);
  if (!test->id || first != test->line)
    test->id = ++ids->last;
  return CM_OK;
}
