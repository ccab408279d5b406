#include "kernel/spec/computed/abstraction/concretion.h"

#include "base/natural.h"
#include "kernel/spec/computed/formula.h"
#include "model/test_values.h"

cm_status concretion_open(const spec_abstraction *view, arena *arena, concretion *room) {
  const spec *spec = &view->model.spec;
  const dataflow *flow = &view->ask.flow;
  *room = (concretion){view, .arena = arena};
  ALLOC(arena, room->rule, spec->causes.count);
  ALLOC(arena, room->combination, LIMIT_GROUP_COMPARISONS);
  ALLOC(arena, room->given, flow->inputs.count);
  ALLOC(arena, room->steps, flow->inputs.count);
  ALLOC(arena, room->words, spec->logic.gates.count);
  ALLOC(arena, room->values, evaluation_size(flow));
  ALLOC(arena, room->cells, view->model.columns.count);
  return CM_OK;
}

static size_t input_count(const concretion *room) { return room->view->ask.flow.inputs.count; }

static void evaluate_steps(concretion *room) {
  dataflow_evaluate_steps(&room->view->ask.flow, room->steps, room->values);
}

static bool cause_holds(const concretion *room, size_t cause) {
  claim meaning = room->view->meanings[cause];
  return value_holds(room->values[claim_node(meaning)]) != claim_denies(meaning);
}

/* ---- From a rule to a test ---- */

/* The end of a range, often 0, says little of a formula. So a value from well inside the class is
   taken where there is one. */
static int64_t step_for_cell(const concretion *room, const input *shown, cell sample) {
  const int64_t *samples = shown->samples.items;
  bool has_inside = sample + 1U < shown->samples.count && shown->in_gap.items[sample + 1];
  if (room->takes_samples || sample > 0 || !has_inside || !room->view->computed_with[shown->column])
    return samples[sample];
  return samples[sample + 1];
}

/* Sets `rule`, `steps` and `given`. An input that no value fits is not given. */
static void choose_steps(concretion *room, const test *rule) {
  const spec_abstraction *view = room->view;
  const spec *spec = &view->model.spec;
  for (size_t i = 0; i < spec->first_effect; i++)
    room->cells[i] = rule->cells[i] == CELL_NONE ? 0 : rule->cells[i];
  spec_get_rule(spec, &view->model.columns, room->cells, room->rule);
  for (size_t i = 0; i < input_count(room); i++) {
    const input *shown = spec_input_at(spec, i);
    room->given[i] = rule->cells[i] != CELL_NONE;
    room->steps[i] = shown ? step_for_cell(room, shown, room->cells[i]) : room->cells[i];
  }
  if (view->groups.count)
    spec_evaluate_rules(spec, room->rule, 1, room->words);
  for (size_t k = 0; k < view->groups.count; k++) {
    const input_group *group = &view->groups.items[k];
    for (size_t i = 0; i < group->features.count; i++)
      room->combination[i] = wire_word(room->words, group->features.items[i].holds) & 1;
    uint32_t found =
        map_find(&group->witness_of, (slice){(char *)room->combination, group->features.count});
    for (size_t i = 0; i < group->inputs.count; i++) {
      uint32_t member = group->inputs.items[i];
      room->given[member] &= found != NO_INDEX;
      if (found != NO_INDEX)
        room->steps[member] = group->witnesses.items[found][member];
    }
  }
}

/* The graph, not the circuit, confirms the rule and its outcome. */
static cm_status confirm(const concretion *room, const test *rule) {
  const spec_abstraction *view = room->view;
  const dataflow *flow = &view->ask.flow;
  bool agrees = value_holds(room->values[flow->valid]);
  for (size_t i = 0; i < view->model.spec.causes.count; i++)
    agrees &= cause_holds(room, i) == room->rule[i];
  for (size_t i = 0; i < view->named_effects; i++) {
    effect_meaning effect = view->effects.items[i];
    rational result = room->values[flow->results.items[effect.result].node];
    bool happens = rule->cells[view->model.spec.first_effect + i];
    agrees &= effect.value == NO_INDEX
                  ? value_holds(result) == happens
                  : !happens || values_equal(result, room->values[effect.value]);
  }
  return agrees ? CM_OK
                : fail(view->request.job, CM_INTERNAL,
                       "self-check: a test's values do not give the rule that it stands for");
}

static cm_status add_spans(concretion *room, const test *rule, test *made) {
  const spec_abstraction *view = room->view;
  const dataflow *flow = view->ask.model;
  ALLOC(room->arena, made->spans, view->concrete->columns->count);
  for (size_t column = 0; column < view->concrete->columns->count; column++) {
    buffer text = {.arena = room->arena};
    if (made->cells[column] == CELL_NONE)
      continue;
    if (column < flow->inputs.count && range_at(view, column))
      put_allowed_values(&text, view, column, rule->pattern);
    if (column >= flow->inputs.count) {
      uint32_t result = flow->results.items[column - flow->inputs.count].node;
      if (flow->nodes.items[result].type == TYPE_BOOLEAN || made->cells[column] == CELL_NULL ||
          put_case(&text, flow, result, room->values))
        continue;
    }
    if (text.size || text.failed)
      NEED(made->spans[column] = buffer_string(&text));
  }
  return CM_OK;
}

typedef LIST(compared_entry) entry_list;

/* For a rule that is not merged. It may have no values, so its number alone tells its causes. */
static cm_status list_thresholds(concretion *room, const test *rule, entry_list *listed) {
  const spec *spec = &room->view->model.spec;
  natural digits = {0}, one = {0};
  char *entries;
  ALLOC(room->arena, entries, spec->causes.count);
  TRY(natural_read(room->arena, &digits, rule->rule));
  TRY(natural_set(room->arena, &one, 1));
  natural_subtract(&digits, &one);
  for (size_t i = spec->causes.count; i--;)
    entries[i] = "01"[natural_divide_word(&digits, 2)];
  for (size_t i = 0; i < room->view->first_general; i++)
    if (spec->causes.items[i].input != NO_INDEX)
      PUSH(room->arena, *listed, (compared_entry){room->view->bracketed[i], entries[i], true});
  return CM_OK;
}

/* Lists the general comparisons, and the free thresholds that an input's values lie across. */
static cm_status add_comparisons(concretion *room, const test *rule, test *made) {
  const spec_abstraction *view = room->view;
  const spec *spec = &view->model.spec;
  entry_list listed = {0};
  buffer condition = {.arena = room->arena};
  for (size_t i = view->first_general; i < spec->causes.count; i++) {
    const index_list *reads = &view->reads[i - view->first_general];
    bool is_free = spec_leaves_free(spec, rule, i);
    PUSH(room->arena, listed,
         (compared_entry){view->bracketed[i], "01-"[is_free ? 2 : room->rule[i]], false});
    if (is_free)
      continue;
    for (size_t k = 0; made->any && k < reads->count; k++)
      made->any[reads->items[k]] = false;
    buffer_text(&condition, condition.size ? "\n" : "");
    put_claim(&condition, &view->ask.flow,
              room->rule[i] ? view->meanings[i] : claim_not(view->meanings[i]));
  }
  for (size_t i = 0; made->any && rule->pattern && i < view->first_general; i++) {
    const cause *each = &spec->causes.items[i];
    if (each->input != NO_INDEX && rule->pattern[i] == '-' && !made->any[each->column] &&
        input_crosses(&view->ranges[each->input], spec->causes.items, rule->pattern, i))
      PUSH(room->arena, listed, (compared_entry){view->bracketed[i], '-', true});
  }
  if (!made->any && rule->rule)
    TRY(list_thresholds(room, rule, &listed));
  made->comparisons = listed.items;
  made->comparison_count = listed.count;
  if (condition.size || condition.failed)
    NEED(made->condition = buffer_string(&condition));
  return CM_OK;
}

static cm_status set_values(concretion *room, const test *rule, const test *start, test *made) {
  const request *request = room->view->concrete;
  choose_steps(room, rule);
  if (start) {
    test_get_steps(request, start, room->steps, NULL);
    memcpy(made->cells, start->cells, request->columns->count * sizeof *made->cells);
    made->texts = start->texts;
  } else {
    TRY(test_set_steps(room->arena, request, room->steps, made));
  }
  evaluate_steps(room);
  bool whole = true;
  for (size_t i = 0; i < input_count(room); i++) {
    whole &= room->given[i];
    made->cells[i] = room->given[i] ? made->cells[i] : CELL_NONE;
    if (!room->given[i] && made->texts)
      made->texts[i] = NULL;
  }
  if (rule->validity < RULE_EXCLUDED)
    TRY(confirm(room, rule));
  return whole && !start ? test_set_results(room->arena, request, room->values, made) : CM_OK;
}

cm_status make_concrete(concretion *room, const test *rule, const test *start, suite *tests) {
  const spec *spec = &room->view->model.spec;
  test *made;
  TRY(suite_add(tests, &made));
  *made = (test){rule->id, made->cells, .validity = rule->validity, .name = rule->name,
                 .rule = rule->rule};
  TRY(set_values(room, rule, start, made));
  if (rule->validity >= RULE_EXCLUDED)
    made->flaw = spec->constraints.items[rule->validity - RULE_EXCLUDED].label;
  if (rule->any) {
    ALLOC(room->arena, made->any, tests->width);
    memcpy(made->any, rule->any, input_count(room) * sizeof *made->any);
  }
  if (rule->any && (rule->pattern || !spec->inputs.count))
    TRY(add_spans(room, rule, made));
  const settings *settings = room->view->request.settings;
  bool shows_entries = rule->any || settings->all_rules || (settings->all_causes && rule->rule);
  return shows_entries ? add_comparisons(room, rule, made) : CM_OK;
}

/* ---- From a test to its rule ---- */

static bool names_as_free(const test *concrete, const char *name) {
  for (size_t i = 0; i < concrete->comparison_count; i++)
    if (concrete->comparisons[i].entry == '-' && !strcmp(concrete->comparisons[i].name, name))
      return true;
  return false;
}

static cm_status mark_free_causes(concretion *room, const test *concrete, test *rule) {
  const spec_abstraction *view = room->view;
  const spec *spec = &view->model.spec;
  bool *free_causes;
  ALLOC(room->arena, free_causes, spec->causes.count);
  for (size_t i = 0; i < spec->causes.count; i++) {
    const cause *each = &spec->causes.items[i];
    bool is_general = i >= view->first_general;
    free_causes[i] =
        names_as_free(concrete, view->bracketed[i]) || (!is_general && concrete->any[each->column]);
    for (size_t k = 0; is_general && k < view->reads[i - view->first_general].count; k++)
      free_causes[i] |= concrete->any[view->reads[i - view->first_general].items[k]];
  }
  return spec_set_free(room->arena, spec, room->rule, free_causes, rule);
}

/* Empties the cells of what the test leaves empty, and of the comparisons that depend on that. */
static cm_status leave_open(concretion *room, test *rule) {
  const spec_abstraction *view = room->view;
  const dataflow *flow = &view->ask.flow;
  bool *open;
  ALLOC(room->arena, open, flow->nodes.count);
  for (size_t i = 0; i < flow->inputs.count; i++) {
    open[flow->inputs.items[i].node] = !room->given[i];
    rule->cells[i] = room->given[i] ? rule->cells[i] : CELL_NONE;
  }
  for (size_t node = 0; node < flow->nodes.count; node++)
    for (size_t i = 0; i < flow->nodes.items[node].count; i++)
      open[node] |= open[node_operands(flow, node)[i]];
  for (size_t i = view->first_general; i < view->model.spec.causes.count; i++)
    if (open[claim_node(view->meanings[i])])
      rule->cells[view->model.spec.causes.items[i].column] = CELL_NONE;
  return CM_OK;
}

/* Without all inputs, only an effect or a constant can be held against the rules. */
static void expect_as_stated(const concretion *room, const test *concrete, test *rule) {
  const spec_abstraction *view = room->view;
  for (size_t i = 0; i < view->named_effects; i++) {
    effect_meaning effect = view->effects.items[i];
    size_t column = input_count(room) + effect.result;
    cell *expected = &rule->cells[view->model.spec.first_effect + i];
    if (concrete->cells[column] == CELL_NONE)
      continue;
    rational stated = test_get_value(view->concrete, concrete, column);
    if (effect.value == NO_INDEX)
      *expected = value_holds(stated);
    else if (view->ask.flow.nodes.items[effect.value].op == TERM_DECIMAL)
      *expected = values_equal(stated, room->values[effect.value]);
  }
}

cm_status make_abstract(concretion *room, const test *concrete, suite *rules) {
  const spec_abstraction *view = room->view;
  const spec *spec = &view->model.spec;
  test *rule;
  TRY(suite_add(rules, &rule));
  *rule = (test){concrete->id, rule->cells, .validity = concrete->validity, .line = concrete->line,
                 .name = concrete->name};
  test_get_steps(view->concrete, concrete, room->steps, room->given);
  evaluate_steps(room);
  for (size_t i = 0; i < spec->causes.count; i++)
    room->rule[i] = cause_holds(room, i);
  spec_set_cells(spec, room->rule, rule->cells);
  for (size_t i = 0; i < spec->inputs.count; i++) {
    const input *each = &spec->inputs.items[i];
    if (view->group_of[each->column] == NO_INDEX)
      rule->cells[each->column] = spec_classify(each, room->steps[each->column]);
  }
  if (concrete->any)
    TRY(mark_free_causes(room, concrete, rule));
  if (memchr(room->given, false, input_count(room))) {
    expect_as_stated(room, concrete, rule);
    return leave_open(room, rule);
  }
  spec_evaluate_rules(spec, room->rule, 1, room->words);
  for (size_t i = 0; i < spec->effects.count; i++)
    rule->cells[spec->first_effect + i] = wire_word(room->words, spec->effects.items[i].value) & 1;
  return CM_OK;
}

cm_status abstract_suite(const spec_abstraction *view, const suite *tests, suite *rules) {
  concretion room;
  *rules = (suite){view->arena, .width = view->model.columns.count};
  TRY(concretion_open(view, view->arena, &room));
  for (size_t i = 0; i < tests->tests.count; i++) {
    TRY(job_poll(view->request.job));
    TRY(make_abstract(&room, &tests->tests.items[i], rules));
  }
  return CM_OK;
}
