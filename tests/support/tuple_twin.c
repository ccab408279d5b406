#include "tests/support/tuple_twin.h"

#include "base/bits.h"
#include "tests/support/harness.h"
#include "tests/support/random_params.h"

static unsigned member_bits(const group *each) {
  unsigned bits = 0;
  for (size_t i = 0; i < each->members.count; i++)
    bits |= 1U << each->members.items[i];
  return bits;
}

static bool is_promised(const params *model, size_t strength, unsigned set) {
  size_t size = count_ones(set);
  bool submodels = false, spared = false;
  for (size_t g = 0; g < model->groups.count; g++) {
    const group *each = &model->groups.items[g];
    size_t order = each->order ? each->order : strength;
    if (!(set & ~member_bits(each)) && size <= order)
      return true;
    submodels |= !each->plain;
    spared |= !each->plain && count_ones(set & member_bits(each)) > order;
  }
  for (unsigned left = set; left; left &= left - 1) {
    const parameter *each = &model->parameters.items[lowest_one(left)];
    spared |= each->result || size > (each->order && !submodels ? each->order : strength);
  }
  return !spared;
}

bool twin_is_negative(const params *model, const cell *row) {
  for (size_t p = 0; p < model->parameters.count; p++)
    if (row[p] != CELL_NONE && model->parameters.items[p].values.items[row[p]].negative)
      return true;
  return false;
}

bool twin_holds(const params *model, const cell *row, const twin_tuple *tuple) {
  for (unsigned left = tuple->parameters; left; left &= left - 1)
    if (row[lowest_one(left)] != tuple->values[lowest_one(left)])
      return false;
  return !tuple->positive || !twin_is_negative(model, row);
}

/* A number for the row's values in the set; NO_INDEX if one is absent. */
static uint32_t number_tuple(const params *model, unsigned set, const cell *row) {
  size_t number = 0;
  for (; set; set &= set - 1) {
    const parameter *each = &model->parameters.items[lowest_one(set)];
    if (each->values.items[row[lowest_one(set)]].absent)
      return NO_INDEX;
    number = number * each->values.count + row[lowest_one(set)];
  }
  return (uint32_t)number;
}

static cm_status list_tuples(arena *arena, const params *model, size_t strength,
                             twin_tuples *tuples) {
  suite rows = every_row(arena, model);
  for (unsigned set = 1; set < 1U << model->parameters.count; set++) {
    map seen = {.arena = arena};
    for (size_t r = 0; r < rows.tests.count && is_promised(model, strength, set); r++) {
      const cell *row = rows.tests.items[r].cells;
      uint32_t number = number_tuple(model, set, row), index = (uint32_t)tuples->count;
      if (number == NO_INDEX)
        continue;
      TRY(map_intern(&seen, (slice){(const char *)&number, sizeof number}, &index));
      if (index < tuples->count)
        tuples->items[index].positive |= !twin_is_negative(model, row);
      else
        PUSH(arena, *tuples, (twin_tuple){set, row, !twin_is_negative(model, row)});
    }
  }
  return CM_OK;
}

twin_tuples twin_list(arena *arena, const params *model, size_t strength) {
  twin_tuples tuples = {0};
  assert_ok(list_tuples(arena, model, strength, &tuples));
  return tuples;
}

void twin_plain_values(const layout *columns, suite *rows) {
  for (size_t r = 0; r < rows->tests.count; r++)
    for (size_t c = 0; c < columns->count; c++)
      rows->tests.items[r].cells[c] =
          column_value(&columns->items[c], rows->tests.items[r].cells[c]);
}
