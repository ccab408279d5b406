#include "model/spec.h"

#include "base/bits.h"
#include "base/natural.h"

static cm_status add_input_column(arena *arena, input *shown, layout *columns) {
  column added = {.name = shown->name,
                  .type = shown->choices.count > 0 || shown->padded_digits ? COLUMN_TEXT
                                                                           : COLUMN_NUMBER,
                  .value_count = shown->samples.count};
  for (size_t i = 0; i < shown->samples.count; i++) {
    const char *text = input_text(arena, shown, shown->samples.items[i]);
    NEED(text);
    PUSH(arena, added.entries, (entry){.text = text, .value = (cell)i});
  }
  value_domain range = {TYPE_NUMBER, shown->low, shown->high, shown->decimals,
                        .padded_digits = shown->padded_digits};
  if (shown->choices.count == 0)
    NEED(added.domain = arena_copy(arena, &range, 1, sizeof range));
  shown->column = (uint32_t)columns->count;
  PUSH(arena, *columns, added);
  return CM_OK;
}

static cm_status add_port_columns(arena *arena, spec *spec, layout *columns) {
  const dataflow *flow = spec->flow;
  for (size_t i = 0; i < flow->inputs.count; i++)
    TRY(layout_add_port(arena, columns, flow, &flow->inputs.items[i], false));
  spec->first_effect = columns->count;
  for (size_t i = 0; i < flow->results.count; i++)
    TRY(layout_add_port(arena, columns, flow, &flow->results.items[i], true));
  return CM_OK;
}

cm_status spec_layout(arena *arena, spec *spec, layout *columns) {
  if (spec->sort != SPEC_PLAIN)
    return add_port_columns(arena, spec, columns);
  size_t next_input = 0;
  for (size_t i = 0; i <= spec->causes.count; i++) {
    while (next_input < spec->inputs.count && spec->inputs.items[next_input].first_cause == i)
      TRY(add_input_column(arena, &spec->inputs.items[next_input++], columns));
    if (i == spec->causes.count)
      break;
    cause *shown = &spec->causes.items[i];
    if (shown->input == NO_INDEX)
      TRY(layout_add_boolean(arena, columns, shown->name, shown->description, false));
    shown->column = (uint32_t)columns->count - 1;
  }
  spec->first_effect = columns->count;
  for (size_t i = 0; i < spec->effects.count; i++) {
    const target *effect = &spec->effects.items[i];
    TRY(layout_add_boolean(arena, columns, effect->name, effect->description, true));
  }
  return CM_OK;
}

void spec_set_cells(const spec *spec, const bool *rule, cell *cells) {
  for (size_t i = 0; i < spec->causes.count; i++)
    cells[spec->causes.items[i].column] = rule[i];
  for (size_t i = 0; i < spec->inputs.count; i++) {
    const input *set = &spec->inputs.items[i];
    int64_t value = input_least_value(set, spec->causes.items, rule);
    cells[set->column] = (cell)input_sample_from(set, value);
  }
}

void spec_get_rule(const spec *spec, const layout *columns, const cell *cells, bool *rule) {
  for (size_t i = 0; i < spec->causes.count; i++) {
    const cause *asked = &spec->causes.items[i];
    cell value = column_value(&columns->items[asked->column], cells[asked->column]);
    if (asked->input == NO_INDEX) {
      rule[i] = value == 1;
    } else {
      int64_t sample = spec->inputs.items[asked->input].samples.items[value];
      rule[i] = comparison_holds(asked->compare, sample, asked->constant);
    }
  }
}

cm_status spec_set_free(arena *arena, const spec *spec, const bool *rule, const bool *free_causes,
                        test *merged) {
  ALLOC(arena, merged->any, spec->first_effect + spec->effects.count);
  for (size_t column = 0; column < spec->first_effect; column++)
    merged->any[column] = true;
  for (size_t i = 0; i < spec->causes.count; i++)
    merged->any[spec->causes.items[i].column] &= free_causes[i];
  if (spec->inputs.count == 0)
    return CM_OK;
  char *pattern;
  ALLOC(arena, pattern, spec->causes.count + 1);
  for (size_t i = 0; i < spec->causes.count; i++)
    pattern[i] = "01-"[free_causes[i] ? 2 : rule[i]];
  merged->pattern = pattern;
  return CM_OK;
}

const char *spec_rule_number(arena *arena, const spec *spec, const bool *rule) {
  natural number = {0};
  cm_status status = natural_set(arena, &number, 1);
  for (size_t i = 0; status == CM_OK && i < spec->causes.count; i++)
    if (rule[i])
      status = natural_add_word(arena, &number, 1, spec->causes.count - 1 - i);
  return status == CM_OK ? natural_text(arena, &number) : NULL;
}

void spec_evaluate_rules(const spec *spec, const bool *rules, size_t count, uint64_t *words) {
  size_t causes = spec->causes.count;
  for (size_t i = 0; i < causes; i++) {
    uint64_t holds = 0;
    for (size_t lane = 0; lane < count; lane++)
      holds |= (uint64_t)rules[lane * causes + i] << lane;
    words[wire_gate(cause_wire(i))] = holds;
  }
  circuit_evaluate(&spec->logic, words);
}

void spec_evaluate_tests(const spec *spec, const layout *columns, test *tests, size_t count,
                         bool *rules, uint64_t *words) {
  for (size_t lane = 0; lane < count; lane++)
    spec_get_rule(spec, columns, tests[lane].cells, rules + lane * spec->causes.count);
  spec_evaluate_rules(spec, rules, count, words);
  for (size_t i = 0; i < spec->effects.count; i++) {
    uint64_t happens = wire_word(words, spec->effects.items[i].value);
    for (size_t lane = 0; lane < count; lane++)
      tests[lane].cells[spec->first_effect + i] = (happens >> lane) & 1;
  }
}

cm_status spec_set_effects(arena *scratch, const spec *spec, const layout *columns, test *tests,
                           size_t count) {
  uint64_t *words;
  bool *rules;
  ALLOC(scratch, words, spec->logic.gates.count);
  ALLOC(scratch, rules, MIN(count, WORD_BITS) * spec->causes.count);
  for (size_t first = 0; first < count; first += WORD_BITS)
    spec_evaluate_tests(spec, columns, tests + first, MIN(count - first, WORD_BITS), rules, words);
  return CM_OK;
}

const input *spec_input_at(const spec *spec, size_t column) {
  size_t low = 0, high = spec->inputs.count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (spec->inputs.items[middle].column == column)
      return &spec->inputs.items[middle];
    if (spec->inputs.items[middle].column < column)
      low = middle + 1;
    else
      high = middle;
  }
  return NULL;
}

cell spec_classify(const input *typed, int64_t step) {
  size_t above = input_sample_from(typed, step);
  bool stands_for_it = typed->samples.items[above] == step || typed->in_gap.items[above];
  return (cell)(stands_for_it ? above : above - 1);
}

void spec_mark_named_nodes(const spec *spec, bool *marks) {
  for (size_t i = 0; i < spec->flow->results.count; i++)
    marks[spec->flow->results.items[i].node] = true;
  for (size_t i = 0; i < spec->nodes.count; i++)
    marks[spec->nodes.items[i].node] = true;
}
