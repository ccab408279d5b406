#include "model/input.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/sort.h"

/* ---- Numbers as text ----------------------------------------------------------------------- */

static int64_t power_of_ten(unsigned exponent) {
  int64_t power = 1;
  while (exponent--)
    power *= 10;
  return power;
}

static bool append_digit(int64_t *number, char digit) {
  if (*number >= power_of_ten(INPUT_DIGITS - 1))
    return false;
  *number = *number * 10 + (digit - '0');
  return true;
}

bool steps_from_text(slice text, unsigned decimals, int64_t *steps) {
  const char *next = text.start, *end = text.start + text.size;
  bool negative = next < end && *next == '-', in_fraction = false, has_digits = false;
  if (negative || (next < end && *next == '+'))
    next++;
  int64_t number = 0;
  for (; next < end; next++) {
    if (*next == '.' && !in_fraction) {
      in_fraction = true;
      continue;
    }
    bool past_last_place = in_fraction && decimals == 0;
    if (*next < '0' || *next > (past_last_place ? '0' : '9'))
      return false;
    has_digits = true;
    if (past_last_place)
      continue;
    if (!append_digit(&number, *next))
      return false;
    decimals -= in_fraction;
  }
  for (; decimals > 0; decimals--)
    if (!append_digit(&number, '0'))
      return false;
  *steps = negative ? -number : number;
  return has_digits;
}

static unsigned decimal_places(slice number) {
  const char *point = memchr(number.start, '.', number.size);
  return point ? (unsigned)(number.start + number.size - point - 1) : 0;
}

bool range_from_text(slice low, slice high, input *range) {
  range->decimals = MAX(decimal_places(low), decimal_places(high));
  return range->decimals < INPUT_DIGITS && steps_from_text(low, range->decimals, &range->low) &&
         steps_from_text(high, range->decimals, &range->high);
}

short_text steps_text(int64_t steps, unsigned decimals) {
  short_text number;
  int size = snprintf(number.text, sizeof number.text, "%s%0*" PRId64, steps < 0 ? "-" : "",
                      (int)MIN(decimals, INPUT_DIGITS) + 1, steps < 0 ? -steps : steps);
  if (decimals > 0) {
    char *point = number.text + size - decimals;
    memmove(point + 1, point, decimals + 1);
    *point = '.';
  }
  return number;
}

short_text input_number_text(const input *input, int64_t value) {
  short_text code;
  if (input->padded_digits == 0)
    return steps_text(value, input->decimals);
  snprintf(code.text, sizeof code.text, "%0*" PRId64, (int)MIN(input->padded_digits, INPUT_DIGITS),
           value);
  return code;
}

const char *input_text(arena *arena, const input *input, int64_t value) {
  if (input->choices.count > 0)
    return input->choices.items[value];
  return text_copy(arena, slice_of(input_number_text(input, value).text));
}

/* ---- Samples ------------------------------------------------------------------------------- */

static cm_status add_sample(arena *arena, input *input, int64_t value, bool in_gap) {
  PUSH(arena, input->samples, value);
  PUSH(arena, input->in_gap, in_gap);
  return CM_OK;
}

static uint64_t offset_in_range(const input *input, int64_t value) {
  return (uint64_t)(MIN(MAX(value, input->low), input->high) - input->low);
}

cm_status input_take_samples(arena *arena, input *input, const cause *causes, const cause *tested,
                             size_t tested_count) {
  LIST(uint64_t) offsets = {0};
  PUSH(arena, offsets, offset_in_range(input, input->high));
  for (size_t choice = 1; choice < input->choices.count; choice++)
    PUSH(arena, offsets, choice);
  for (size_t i = 0; i < input->cause_count; i++)
    for (int step = -1; step <= 1; step++)
      PUSH(arena, offsets, offset_in_range(input, causes[input->first_cause + i].constant + step));
  for (size_t i = 0; i < tested_count; i++)
    PUSH(arena, offsets, offset_in_range(input, tested[i].constant));
  sort_words(offsets.items, offsets.count);

  TRY(add_sample(arena, input, input->low, false));
  for (size_t i = 0; i < offsets.count; i++) {
    int64_t last = input->samples.items[input->samples.count - 1];
    int64_t value = input->low + (int64_t)offsets.items[i];
    if (value - last > 1)
      TRY(add_sample(arena, input, last + (value - last) / 2, true));
    if (value > last)
      TRY(add_sample(arena, input, value, false));
  }
  return CM_OK;
}

size_t input_sample_from(const input *input, int64_t value) {
  return count_below(input->samples.items, input->samples.count - 1, value);
}

/* ---- What comparisons say of each other ---------------------------------------------------- */

/* Every comparison says "is `value`" or "is at least `value`", or denies one of the two. */
typedef struct claim {
  int64_t value;
  bool exact;
  wire holds;
} claim;

static claim claim_of(const cause *causes, size_t index) {
  term_op compare = causes[index].compare;
  bool denied = compare == TERM_UNEQUAL || compare == TERM_LESS || compare == TERM_AT_MOST;
  bool next_up = compare == TERM_AT_MOST || compare == TERM_GREATER;
  return (claim){causes[index].constant + next_up, is_equality(compare),
                 wire_is(cause_wire(index), !denied)};
}

int64_t input_least_value(const input *input, const cause *causes, const bool *rule) {
  size_t first = input->first_cause, end = first + input->cause_count;
  int64_t least = input->low;
  for (size_t i = first; i < end; i++) {
    claim said = claim_of(causes, i);
    if (rule[i] != wire_negated(said.holds))
      least = MAX(least, said.value);
  }
  for (size_t i = end; i-- > first;) {
    claim said = claim_of(causes, i);
    if (said.exact && said.value == least && rule[i] == wire_negated(said.holds))
      least++;
  }
  return least;
}

bool input_allows(const input *input, const cause *causes, const char *pattern, int64_t value) {
  for (size_t i = input->first_cause; i < input->first_cause + input->cause_count; i++)
    if (pattern[i] != '-' &&
        comparison_holds(causes[i].compare, value, causes[i].constant) != (pattern[i] == '1'))
      return false;
  return true;
}

bool input_crosses(const input *input, const cause *causes, const char *pattern, size_t crossed) {
  bool found[2] = {false, false};
  for (size_t i = 0; i < input->samples.count; i++) {
    int64_t value = input->samples.items[i];
    bool side = comparison_holds(causes[crossed].compare, value, causes[crossed].constant);
    found[side] = found[side] || input_allows(input, causes, pattern, value);
  }
  return found[false] && found[true];
}

static int by_value(const void *context, uint32_t a, uint32_t b) {
  claim left = claim_of(context, a), right = claim_of(context, b);
  if (left.value != right.value)
    return left.value < right.value ? -1 : 1;
  return left.exact - right.exact;
}

/* Walks up an input's range from threshold to threshold. */
typedef struct tying {
  circuit *logic;
  wire_list terms, points; /* all that must hold; the "is" claims so far */
  claim floor;             /* the last threshold */
  size_t points_below;     /* those of them under it */
} tying;

/* Ties the stretch from the last threshold up to `ceiling`, and the points that lie in it. */
static cm_status tie_stretch(tying *tie, claim ceiling) {
  circuit *logic = tie->logic;
  size_t count = tie->points.count - tie->points_below;
  wire at_point = count ? circuit_fold(logic, GATE_OR, tie->points.items + tie->points_below, count)
                        : WIRE_FALSE;
  wire inside = circuit_and(logic, tie->floor.holds, wire_not(ceiling.holds));
  PUSH(logic->arena, tie->terms, circuit_or(logic, wire_not(ceiling.holds), tie->floor.holds));
  PUSH(logic->arena, tie->terms, circuit_or(logic, wire_not(at_point), inside));
  if (ceiling.value - tie->floor.value == (int64_t)count)
    PUSH(logic->arena, tie->terms, circuit_or(logic, wire_not(inside), at_point));
  tie->floor = ceiling;
  tie->points_below = tie->points.count;
  return CM_OK;
}

cm_status input_tie(circuit *logic, const input *input, const cause *causes, wire *tied) {
  uint32_t *order;
  ALLOC(logic->arena, order, input->cause_count);
  for (uint32_t i = 0; i < input->cause_count; i++)
    order[i] = input->first_cause + i;
  sort_indexes(order, input->cause_count, by_value, causes);

  tying tie = {.logic = logic, .floor = {input->low, false, WIRE_TRUE}};
  claim point = {.value = input->low - 1};
  for (size_t i = 0; i < input->cause_count; i++) {
    claim said = claim_of(causes, order[i]);
    if (said.value < input->low || said.value > input->high) {
      PUSH(logic->arena, tie.terms, wire_is(said.holds, !said.exact && said.value < input->low));
    } else if (!said.exact) {
      TRY(tie_stretch(&tie, said));
    } else if (said.value == point.value) {
      PUSH(logic->arena, tie.terms, wire_not(circuit_xor(logic, said.holds, point.holds)));
    } else {
      point = said;
      PUSH(logic->arena, tie.points, said.holds);
    }
  }
  TRY(tie_stretch(&tie, (claim){input->high + 1, false, WIRE_FALSE}));
  if (tie.points.count > 1)
    PUSH(logic->arena, tie.terms, circuit_at_most_one(logic, tie.points.items, tie.points.count));
  *tied = circuit_fold(logic, GATE_AND, tie.terms.items, tie.terms.count);
  return logic->status;
}
