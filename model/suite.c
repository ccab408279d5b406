#include "model/suite.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/limits.h"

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

static cm_status copy_texts(arena *arena, size_t count, const char ***texts) {
  if (*texts)
    NEED(*texts = arena_copy(arena, *texts, count, sizeof **texts));
  for (size_t i = 0; *texts && i < count; i++)
    TRY(copy_text(arena, &(*texts)[i]));
  return CM_OK;
}

cm_status suite_add_copy(suite *tests, const test *original) {
  arena *arena = tests->arena;
  test copy = *original;
  copy.other_cells = NULL;
  NEED(copy.cells = arena_copy(arena, copy.cells, tests->width, sizeof *copy.cells));
  if (copy.any)
    NEED(copy.any = arena_copy(arena, copy.any, tests->width, sizeof *copy.any));
  if (copy.steps)
    NEED(copy.steps = arena_copy(arena, copy.steps, copy.step_count, sizeof *copy.steps));
  TRY(copy_texts(arena, tests->width, &copy.texts));
  TRY(copy_texts(arena, tests->width, &copy.spans));
  TRY(copy_text(arena, &copy.condition));
  if (copy.comparisons)
    NEED(copy.comparisons =
             arena_copy(arena, copy.comparisons, copy.comparison_count, sizeof *copy.comparisons));
  for (size_t i = 0; copy.comparisons && i < copy.comparison_count; i++)
    TRY(copy_text(arena, &copy.comparisons[i].name));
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
    if (value == CELL_OWN)
      buffer_add(key, test->texts[c], strlen(test->texts[c]) + 1);
  }
  if (test->step_count)
    buffer_add(key, test->steps, test->step_count * sizeof *test->steps);
  return buffer_status(key);
}

static bool numbers_agree(slice a_text, slice b_text) {
  enum { LONG_NUMBER_DIGITS = 14 };
  rational a = rational_from_text(a_text), b = rational_from_text(b_text);
  if (rational_failed(a) || rational_failed(b))
    return false;
  bool is_long = int128_abs(a.numerator) >= power_of_ten(LONG_NUMBER_DIGITS - 1);
  return values_equal(a,
                      is_long && a.denominator > 1 ? rational_round(b, rational_decimals(a)) : b);
}

/* Takes a string, a word, a number or a mark off the front of JSON. */
static slice take_token(const char **json) {
  const char *start = *json + strspn(*json, " \t\n"), *end = start;
  if (*end == '"') {
    for (end++; *end && *end != '"'; end++)
      end += *end == '\\' && end[1];
  } else {
    end += strcspn(end, "[]{},: \t\n");
  }
  *json = end + (*end && (*start == '"' || end == start));
  return (slice){start, (size_t)(*json - start)};
}

static bool json_agrees(const char *a, const char *b) {
  for (;;) {
    slice left = take_token(&a), right = take_token(&b);
    bool same = left.size == right.size && !memcmp(left.start, right.start, left.size);
    if (!left.size || (!same && !numbers_agree(left, right)))
      return same;
  }
}

bool cells_agree(const layout *columns, const test *a, const test *b, size_t column) {
  const struct column *shown = &columns->items[column];
  if (column_value(shown, a->cells[column]) != column_value(shown, b->cells[column]))
    return false;
  if (a->cells[column] != CELL_OWN)
    return true;
  bool has_numbers = shown->type == COLUMN_NUMBER || shown->type == COLUMN_JSON;
  return has_numbers ? json_agrees(a->texts[column], b->texts[column])
                     : !strcmp(a->texts[column], b->texts[column]);
}

cm_status layout_add_boolean(arena *arena, layout *columns, const char *name,
                             const char *description, bool expected) {
  column added = {name, description, COLUMN_BOOLEAN, expected, .value_count = 2};
  PUSH(arena, added.entries, (entry){"0", 0, false});
  PUSH(arena, added.entries, (entry){"1", 1, false});
  PUSH(arena, *columns, added);
  return CM_OK;
}

cm_status layout_add_port(arena *arena, layout *columns, const dataflow *flow,
                          const dataflow_port *port, bool expected) {
  static const column_type types[] = {
      [TYPE_UNKNOWN] = COLUMN_JSON, [TYPE_BOOLEAN] = COLUMN_BOOLEAN, [TYPE_NUMBER] = COLUMN_NUMBER,
      [TYPE_TEXT] = COLUMN_TEXT,    [TYPE_DATE] = COLUMN_DATE,       [TYPE_LIST] = COLUMN_JSON};
  const operation *node = &flow->nodes.items[port->node];
  const value_domain *domain =
      node->domain && node->domain->type == node->type ? node->domain : NULL;
  if (node->type == TYPE_BOOLEAN) {
    TRY(layout_add_boolean(arena, columns, port->name, port->description, expected));
    columns->items[columns->count - 1].domain = domain;
    return CM_OK;
  }
  column added = {port->name, port->description, types[node->type], expected, .domain = domain};
  if (domain && domain->padded_digits)
    added.type = COLUMN_TEXT;
  size_t count = domain && node->type == TYPE_TEXT ? MIN(domain->symbols.count, LIMIT_VALUES) : 0;
  added.value_count = count;
  RESERVE(arena, added.entries, count + 1);
  bool may_be_empty = node->type == TYPE_TEXT && (!domain || domain->open), may_read_null = false;
  for (size_t i = 0; i < count; i++) {
    const char *text = flow->symbols.items[domain->symbols.items[i]];
    may_be_empty |= !*text;
    may_read_null |= !strcmp(text, "null");
    PUSH(arena, added.entries, (entry){text, (cell)i, false});
  }
  added.spells_null = may_be_empty && !may_read_null;
  PUSH(arena, *columns, added);
  return CM_OK;
}

short_text id_of_test(const suite *tests, size_t index) {
  uint64_t id = tests->tests.items[index].id;
  short_text number;
  snprintf(number.text, sizeof number.text, "%" PRIu64, id ? id : index + 1);
  return number;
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
