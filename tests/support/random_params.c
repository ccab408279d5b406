#include "tests/support/random_params.h"

#include "base/random.h"
#include "tests/support/harness.h"

enum { MOST_INPUTS = 6, MOST_RESULTS = 2, MOST_VALUES = 4 };

/* Parameter i is named Pi or $Pi, and its value v is v or "xv". The constraints are bent so that
   the row of `planted` values keeps them. */
typedef struct maker {
  rng random;
  unsigned features;
  buffer text;
  uint32_t inputs, count;
  struct {
    uint32_t size, planted;
    bool numeric;
  } parameters[MOST_INPUTS + MOST_RESULTS];
} maker;

static bool one_in(maker *make, uint32_t odds) { return rng_below(&make->random, odds) == 0; }

static bool sometimes(maker *make, random_feature feature, uint32_t odds) {
  return (make->features & feature) && one_in(make, odds);
}

static void put_name(maker *make, uint32_t p) {
  buffer_format(&make->text, "%sP%u", p < make->inputs ? "" : "$", p);
}

static void put_reference(maker *make, uint32_t p) {
  buffer_char(&make->text, '[');
  put_name(make, p);
  buffer_char(&make->text, ']');
}

static uint32_t put_constant(maker *make, uint32_t p) {
  uint32_t v = rng_below(&make->random, make->parameters[p].size);
  buffer_format(&make->text, make->parameters[p].numeric ? "%u" : "\"x%u\"", v);
  return v;
}

/* These write a predicate over the first `among` parameters, and say if the planted row keeps it.
 */

static bool put_term(maker *make, uint32_t among) {
  uint32_t p = rng_below(&make->random, among), q = rng_below(&make->random, among);
  uint32_t left = make->parameters[p].planted, right;
  put_reference(make, p);
  if (one_in(make, 5)) {
    buffer_text(&make->text, " IN {");
    bool first = put_constant(make, p) == left;
    buffer_text(&make->text, ", ");
    bool second = put_constant(make, p) == left;
    buffer_char(&make->text, '}');
    return first || second;
  }
  static const char *const symbols[] = {"=", "<>", "<=", ">=", "=", "<>"};
  uint32_t symbol = rng_below(&make->random, COUNT_OF(symbols));
  buffer_format(&make->text, " %s ", symbols[symbol]);
  if (p != q && make->parameters[p].numeric == make->parameters[q].numeric && one_in(make, 2)) {
    put_reference(make, q);
    right = make->parameters[q].planted;
  } else {
    right = put_constant(make, p);
  }
  bool outcomes[] = {left == right, left != right, left <= right, left >= right};
  return outcomes[symbol % COUNT_OF(outcomes)];
}

static bool put_predicate(maker *make, uint32_t among) {
  bool holds = put_term(make, among);
  if (one_in(make, 2))
    return holds;
  bool both = one_in(make, 2);
  buffer_text(&make->text, both ? " AND " : " OR ");
  bool second = put_term(make, among);
  return both ? holds && second : holds || second;
}

/* Writes a predicate that the planted row keeps, or else any. */
static void put_kept(maker *make, uint32_t among, bool must_hold) {
  size_t start = make->text.size;
  while (!put_predicate(make, among) && must_hold)
    make->text.size = start;
}

static void put_parameter(maker *make, uint32_t p) {
  uint32_t size = one_in(make, 12) ? 1 : 2 + rng_below(&make->random, MOST_VALUES - 1);
  bool input = p < make->inputs, numeric = one_in(make, 2);
  make->parameters[p].size = size;
  make->parameters[p].numeric = numeric;
  make->parameters[p].planted = rng_below(&make->random, size);
  put_name(make, p);
  if (input && sometimes(make, WITH_ORDERS, 5))
    buffer_format(&make->text, " @ %u", 1 + rng_below(&make->random, 3));
  for (uint32_t v = 0; v < size; v++) {
    bool negative = input && v != make->parameters[p].planted && sometimes(make, WITH_NEGATIVES, 4);
    buffer_format(&make->text, "%s %s%s%u", v ? "," : ":", negative ? "~" : "", numeric ? "" : "x",
                  v);
    if (sometimes(make, WITH_ALIASES, 5))
      buffer_format(&make->text, " | other%u", v);
    if (sometimes(make, WITH_ALIASES, 8))
      buffer_text(&make->text, " (5)");
  }
  if (p && input && sometimes(make, WITH_CONDITIONS, 4)) {
    buffer_text(&make->text, " WHEN ");
    put_kept(make, p, true);
  }
  buffer_char(&make->text, '\n');
}

static void put_group(maker *make, const char *keyword) {
  uint32_t members[] = {0, 1, 2, 3, 4, 5}, size = 2 + rng_below(&make->random, make->inputs - 1);
  rng_shuffle(&make->random, members, make->inputs);
  for (uint32_t m = 0; m < size; m++)
    buffer_format(&make->text, "%s%s P%u", m ? "" : keyword, m ? "," : "{", members[m]);
  buffer_text(&make->text, " }");
  if (!one_in(make, 4))
    buffer_format(&make->text, " @ %u", 1 + rng_below(&make->random, MIN(size, 3)));
  buffer_char(&make->text, '\n');
}

/* With a `result`, the constraint sets that parameter. */
static void put_constraint(maker *make, uint32_t result) {
  buffer_text(&make->text, "IF ");
  bool applies = put_predicate(make, make->inputs);
  buffer_text(&make->text, " THEN ");
  if (result == NO_INDEX) {
    put_kept(make, make->count, applies);
  } else {
    put_reference(make, result);
    buffer_text(&make->text, " = ");
    size_t start = make->text.size;
    while (put_constant(make, result) != make->parameters[result].planted && applies)
      make->text.size = start;
  }
  if (one_in(make, 6)) {
    buffer_text(&make->text, " ELSE ");
    put_kept(make, make->count, !applies);
  }
  buffer_text(&make->text, ";\n");
}

const char *random_params_text(arena *arena, uint64_t seed, unsigned features) {
  maker make = {.random = rng_stream(seed, features), .features = features, .text.arena = arena};
  make.inputs = 3 + rng_below(&make.random, MOST_INPUTS - 2);
  make.count = make.inputs;
  if (features & WITH_RESULTS)
    make.count += 1 + rng_below(&make.random, MOST_RESULTS);
  for (uint32_t p = 0; p < make.count; p++)
    put_parameter(&make, p);
  if (features & WITH_SUBMODELS)
    put_group(&make, "");
  if (sometimes(&make, WITH_SUBMODELS, 3))
    put_group(&make, "");
  if (sometimes(&make, WITH_ORDERS, 2))
    put_group(&make, "COVER ");
  for (uint32_t left = 1 + rng_below(&make.random, 4); left && features & WITH_CONSTRAINTS; left--)
    put_constraint(&make, NO_INDEX);
  for (uint32_t p = make.inputs; p < make.count; p++)
    for (uint32_t left = 1 + rng_below(&make.random, 2); left; left--)
      put_constraint(&make, p);
  const char *text = buffer_string(&make.text);
  assert_non_null(text);
  return text;
}

static bool next_assignment(const params *model, cell *values) {
  for (size_t p = model->parameters.count; p--; values[p] = 0)
    if (++values[p] < model->parameters.items[p].values.count)
      return true;
  return false;
}

suite every_assignment(arena *arena, const params *model) {
  suite rows = {.arena = arena, .width = model->parameters.count};
  cell *values = arena_alloc(arena, rows.width, sizeof *values);
  uint64_t *words = arena_alloc(arena, model->logic.gates.count, sizeof *words);
  assert_true(values && words);
  do {
    size_t negatives = 0;
    for (size_t p = 0; p < rows.width; p++)
      negatives += model->parameters.items[p].values.items[values[p]].negative;
    if (negatives <= 1 && params_first_broken(model, values, words) == NO_INDEX)
      assert_ok(suite_add_copy(&rows, &(test){.cells = values}));
  } while (next_assignment(model, values));
  return rows;
}

suite every_row(arena *arena, const params *model) {
  suite all = every_assignment(arena, model), rows = {.arena = arena, .width = all.width};
  map seen = {.arena = arena};
  cell *inputs = arena_alloc(arena, all.width, sizeof *inputs);
  assert_non_null(inputs);
  for (size_t a = 0; a < all.tests.count; a++) {
    const cell *values = all.tests.items[a].cells;
    for (size_t p = 0; p < all.width; p++)
      inputs[p] = model->parameters.items[p].result ? 0 : values[p];
    uint32_t row = (uint32_t)rows.tests.count;
    assert_ok(map_intern(&seen, (slice){(const char *)inputs, all.width * sizeof *inputs}, &row));
    if (row >= rows.tests.count) {
      assert_ok(suite_add_copy(&rows, &all.tests.items[a]));
      continue;
    }
    for (size_t p = 0; p < all.width; p++)
      if (rows.tests.items[row].cells[p] != values[p])
        rows.tests.items[row].cells[p] = CELL_NONE;
  }
  return rows;
}
