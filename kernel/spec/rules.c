#include "kernel/spec/rules.h"

#include <assert.h>

static wire from_sample(const rule_space *space, size_t input, size_t sample) {
  assert(space->first_step[input] != NO_INDEX);
  if (sample == 0)
    return WIRE_TRUE;
  if (sample == space->spec->inputs.items[input].samples.count)
    return WIRE_FALSE;
  return space->variables.items[space->first_step[input] + sample - 1];
}

wire rule_space_sample(rule_space *space, size_t input, size_t sample) {
  return circuit_and(&space->logic, from_sample(space, input, sample),
                     wire_not(from_sample(space, input, sample + 1)));
}

/* A comparison in terms of its input's steps. It can change only at its constant, and after it. */
static wire comparison_by_steps(rule_space *space, const cause *compared) {
  const input *number = &space->spec->inputs.items[compared->input];
  const int64_t *samples = number->samples.items;
  size_t at = input_sample_from(number, compared->constant);
  wire holds = holds_for(compared, samples[0]) ? WIRE_TRUE : WIRE_FALSE;
  for (size_t k = MAX(at, 1); k < MIN(at + 2, number->samples.count); k++)
    if (holds_for(compared, samples[k]) != holds_for(compared, samples[k - 1]))
      holds = circuit_xor(&space->logic, holds, from_sample(space, compared->input, k));
  return holds;
}

/* Gives steps to the inputs that are `wanted`, and makes it part of `valid` that they rise in turn
   and agree with the causes. Sets `ties` to that part. */
static cm_status add_steps(arena *arena, rule_space *space, const bool *wanted, wire *ties) {
  const spec *spec = space->spec;
  circuit *logic = &space->logic;
  wire_list parts = {0};
  PUSH(arena, parts, space->valid);
  for (size_t i = 0; i < spec->inputs.count; i++) {
    if (!wanted[i])
      continue;
    space->first_step[i] = (uint32_t)space->variables.count;
    for (size_t k = 1; k < spec->inputs.items[i].samples.count; k++) {
      wire step = circuit_input(logic);
      PUSH(arena, space->variables, step);
      PUSH(arena, parts, circuit_or(logic, wire_not(step), from_sample(space, i, k - 1)));
    }
  }
  for (size_t i = 0; i < spec->causes.count; i++) {
    const cause *compared = &spec->causes.items[i];
    if (compared->input == NO_INDEX || !wanted[compared->input])
      continue;
    wire differs = circuit_xor(logic, cause_wire(i), comparison_by_steps(space, compared));
    PUSH(arena, parts, wire_not(differs));
  }
  space->valid = circuit_fold(logic, GATE_AND, parts.items, parts.count);
  if (ties)
    *ties = circuit_fold(logic, GATE_AND, parts.items + 1, parts.count - 1);
  return logic->status;
}

cm_status rule_space_open(arena *arena, const spec *spec, bool with_steps, rule_space *space) {
  bool *is_number;
  *space = (rule_space){.spec = spec, .valid = spec->valid, .boundaries_matter = with_steps};
  TRY(circuit_copy(arena, &spec->logic, &space->logic));
  for (size_t i = 0; i < spec->causes.count; i++)
    PUSH(arena, space->variables, cause_wire(i));
  ALLOC(arena, space->first_step, spec->inputs.count);
  ALLOC(arena, is_number, spec->inputs.count);
  for (size_t i = 0; i < spec->inputs.count; i++) {
    space->first_step[i] = NO_INDEX;
    is_number[i] = spec->inputs.items[i].choices.count == 0;
  }
  return with_steps ? add_steps(arena, space, is_number, NULL) : CM_OK;
}

cm_status rule_space_add_tests(arena *arena, rule_space *space, wire **conditions) {
  const spec *spec = space->spec;
  const cause *tested = spec->test_comparisons.items;
  size_t shared = spec->logic.gates.count;
  bool *lacks_steps;
  wire *image, ties;
  ALLOC(arena, lacks_steps, spec->inputs.count);
  for (size_t i = 0; i < spec->test_comparisons.count; i++)
    lacks_steps[tested[i].input] = space->first_step[tested[i].input] == NO_INDEX;
  TRY(add_steps(arena, space, lacks_steps, &ties));

  ALLOC(arena, image, spec->test_logic.gates.count);
  for (size_t index = 0; index < spec->test_logic.gates.count; index++) {
    if (index < shared)
      image[index] = gate_wire(index);
    else if (index < shared + spec->test_comparisons.count)
      image[index] = comparison_by_steps(space, &tested[index - shared]);
    else
      image[index] = circuit_fold_image(&space->logic, &spec->test_logic, index, image);
  }
  ALLOC(arena, *conditions, spec->hand_tests.count);
  for (size_t i = 0; i < spec->hand_tests.count; i++)
    (*conditions)[i] =
        circuit_and(&space->logic, ties, wire_image(image, spec->hand_tests.items[i].condition));
  return space->logic.status;
}

static void decide(uint64_t *rule, uint64_t *known, size_t variable, bool value) {
  bit_set(known, variable);
  rule[variable / WORD_BITS] |= (uint64_t)value << (variable % WORD_BITS);
}

void rule_from_cells(const rule_space *space, const layout *columns, const cell *cells,
                     uint64_t *rule, uint64_t *known) {
  const spec *spec = space->spec;
  for (size_t i = 0; i < spec->causes.count; i++) {
    const cause *given = &spec->causes.items[i];
    cell value = column_value(&columns->items[given->column], cells[given->column]);
    if (value != CELL_NONE && given->input == NO_INDEX)
      decide(rule, known, i, value);
    else if (value != CELL_NONE)
      decide(rule, known, i,
             holds_for(given, spec->inputs.items[given->input].samples.items[value]));
  }
  for (size_t i = 0; i < spec->inputs.count; i++) {
    const input *number = &spec->inputs.items[i];
    cell sample = column_value(&columns->items[number->column], cells[number->column]);
    if (sample != CELL_NONE && space->first_step[i] != NO_INDEX)
      for (size_t step = 0; step + 1 < number->samples.count; step++)
        decide(rule, known, space->first_step[i] + step, sample > step);
  }
}

void rule_to_cells(const rule_space *space, const uint64_t *rule, bool by_steps, bool *causes,
                   cell *cells) {
  const spec *spec = space->spec;
  for (size_t i = 0; i < spec->causes.count; i++)
    causes[i] = bit_get(rule, i);
  spec_set_cells(spec, causes, cells);
  for (size_t i = 0; i < spec->inputs.count && by_steps; i++) {
    if (space->first_step[i] == NO_INDEX)
      continue;
    const input *number = &spec->inputs.items[i];
    cell sample = 0;
    while (sample + 1U < number->samples.count && bit_get(rule, space->first_step[i] + sample))
      sample++;
    cells[number->column] = sample;
  }
}

cm_status rules_add(rule_list *rules, const uint64_t *rule) {
  bit_matrix *matrix = &rules->matrix;
  size_t needed = (matrix->rows + 1) * matrix->stride;
  if (needed > rules->capacity)
    TRY(arena_reserve(rules->arena, &matrix->words, &rules->capacity, needed, sizeof *rule));
  if (rule)
    rule_copy(rules, matrix->rows, rule);
  else
    memset(rule_at(rules, matrix->rows), 0, matrix->stride * sizeof *rule);
  matrix->rows++;
  return CM_OK;
}

cm_status rules_add_all(rule_list *rules, const rule_list *more) {
  for (size_t i = 0; i < rule_count(more); i++)
    TRY(rules_add(rules, rule_at(more, i)));
  return CM_OK;
}

void rules_keep(rule_list *rules, const bool *marked) {
  size_t kept = 0;
  for (size_t i = 0; i < rule_count(rules); i++)
    if (marked[i])
      rule_copy(rules, kept++, rule_at(rules, i));
  rules->matrix.rows = kept;
}

void lanes_from_rules(const rule_list *rules, const uint32_t *picks, size_t count,
                      uint64_t *lanes) {
  assert(count <= WORD_BITS);
  for (size_t first = 0; first < rules->matrix.columns; first += WORD_BITS) {
    uint64_t square[WORD_BITS] = {0};
    for (size_t lane = 0; lane < count; lane++)
      square[lane] = rule_at(rules, picks[lane])[first / WORD_BITS];
    transpose_square(square);
    memcpy(lanes + first, square, MIN(WORD_BITS, rules->matrix.columns - first) * sizeof *lanes);
  }
}

size_t lanes_from_run(const rule_list *rules, size_t first, uint64_t *lanes) {
  uint32_t picks[WORD_BITS];
  size_t count = MIN(rule_count(rules) - first, WORD_BITS);
  for (size_t lane = 0; lane < count; lane++)
    picks[lane] = (uint32_t)(first + lane);
  lanes_from_rules(rules, picks, count, lanes);
  return count;
}

void lane_to_rule(const rule_list *rules, const uint64_t *lanes, size_t lane, uint64_t *rule) {
  memset(rule, 0, rules->matrix.stride * sizeof *rule);
  for (size_t variable = 0; variable < rules->matrix.columns; variable++)
    rule[variable / WORD_BITS] |= (lanes[variable] >> lane & 1) << (variable % WORD_BITS);
}

cm_status rules_add_lanes(rule_list *rules, const uint64_t *lanes, uint64_t which) {
  for (; which; which &= which - 1) {
    TRY(rules_add(rules, NULL));
    lane_to_rule(rules, lanes, lowest_one(which), rule_at(rules, rule_count(rules) - 1));
  }
  return CM_OK;
}

void evaluate_rules(const rule_space *space, const rule_list *rules, size_t first, uint64_t *lanes,
                    uint64_t *words) {
  lanes_from_run(rules, first, lanes);
  for (size_t i = 0; i < space->variables.count; i++)
    words[wire_gate(space->variables.items[i])] = lanes[i];
  circuit_evaluate(&space->logic, words);
}

void describe_cells(buffer *out, const spec *spec, const layout *columns, const cell *cells) {
  size_t listed = 0, unlisted = 0;
  for (size_t i = 0; i < spec->first_effect; i++) {
    const column *shown = &columns->items[i];
    if (shown->type == COLUMN_BOOLEAN && column_value(shown, cells[i]) != 1) {
      unlisted++;
      continue;
    }
    buffer_format(out, "%s%s", listed++ ? ", " : "", shown->name);
    if (shown->type != COLUMN_BOOLEAN)
      buffer_format(out, " = %s", column_text(shown, cells[i]));
  }
  if (unlisted > 0)
    buffer_text(out, listed ? " and no other cause" : "no cause at all");
}
