#include "model/suite.h"

#include <inttypes.h>
#include <stdio.h>

cm_status suite_add(suite *tests, test **added) {
  test fresh = {0};
  ALLOC(tests->arena, fresh.cells, tests->width);
  for (size_t i = 0; i < tests->width; i++)
    fresh.cells[i] = CELL_NONE;
  PUSH(tests->arena, tests->tests, fresh);
  *added = &tests->tests.items[tests->tests.count - 1];
  return CM_OK;
}

static cm_status copy_text(arena *arena, const char **text) {
  if (*text)
    NEED(*text = text_copy(arena, slice_of(*text)));
  return CM_OK;
}

cm_status suite_add_copy(suite *tests, const test *original) {
  arena *arena = tests->arena;
  test copy = *original;
  NEED(copy.cells = arena_copy(arena, copy.cells, tests->width, sizeof *copy.cells));
  if (copy.any)
    NEED(copy.any = arena_copy(arena, copy.any, tests->width, sizeof *copy.any));
  if (copy.steps)
    NEED(copy.steps = arena_copy(arena, copy.steps, copy.step_count, sizeof *copy.steps));
  TRY(copy_text(arena, &copy.name));
  TRY(copy_text(arena, &copy.rule));
  TRY(copy_text(arena, &copy.purpose));
  TRY(copy_text(arena, &copy.pattern));
  TRY(copy_text(arena, &copy.flaw));
  PUSH(arena, tests->tests, copy);
  return CM_OK;
}

cm_status put_test_key(const layout *columns, const test *test, buffer *key) {
  key->size = 0;
  for (size_t c = 0; c < columns->count; c++) {
    const column *each = &columns->items[c];
    cell value = each->expected ? CELL_NONE : column_value(each, test->cells[c]);
    buffer_add(key, &value, sizeof value);
  }
  if (test->step_count)
    buffer_add(key, test->steps, test->step_count * sizeof *test->steps);
  return buffer_status(key);
}

cm_status layout_add_boolean(arena *arena, layout *columns, const char *name,
                             const char *description, bool expected) {
  column added = {name, description, COLUMN_BOOLEAN, expected, .value_count = 2};
  PUSH(arena, added.entries, (entry){"0", 0, false});
  PUSH(arena, added.entries, (entry){"1", 1, false});
  PUSH(arena, *columns, added);
  return CM_OK;
}

short_text name_of_test(const suite *tests, size_t index) {
  const test *named = &tests->tests.items[index];
  uint64_t id = named->id ? named->id : index + 1;
  short_text name;
  if (!named->line || snprintf(name.text, sizeof name.text, "test %" PRIu64 " (line %" PRIu32 ")",
                               id, named->line) >= (int)sizeof name.text)
    snprintf(name.text, sizeof name.text, "test %" PRIu64, id);
  return name;
}
