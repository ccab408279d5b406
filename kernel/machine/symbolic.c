/* Symbolic execution of guards and updates, on value summaries. */
#include "kernel/machine/symbolic.h"

#include "base/bits.h"
#include "model/value_summary.h"

typedef struct symbolic_state {
  data_model *logic;
  arena *scratch;
  value_summary *counters; /* empty while a counter has its initial value */
  location where;
} symbolic_state;

static cm_status summarize_term(symbolic_state *run, const term *tree, value_summary *summary);

static cm_status summarize_leaf(symbolic_state *run, const term *leaf, value_summary *summary) {
  const machine *machine = run->logic->machine;
  datum value = leaf->op == TERM_TEXT ? datum_of(leaf->text) : (datum){leaf->number, NULL};
  if (leaf->op == TERM_VARIABLE) {
    const text_list *values = &machine->variables.items[leaf->number].values;
    for (size_t i = 0; i < values->count; i++)
      PUSH(run->scratch, *summary,
           (guarded_value){datum_of(values->items[i]),
                           value_wire(run->logic, leaf->number, (cell)i)});
    return CM_OK;
  }
  if (leaf->op == TERM_COUNTER && run->counters && run->counters[leaf->number].count) {
    *summary = run->counters[leaf->number];
    return CM_OK;
  }
  if (leaf->op == TERM_COUNTER)
    value.number = machine->counters.items[leaf->number].initial;
  PUSH(run->scratch, *summary, (guarded_value){value, WIRE_TRUE});
  return CM_OK;
}

static cm_status summarize_operator(symbolic_state *run, const term *tree, value_summary *summary) {
  value_summary left, right;
  TRY(summarize_term(run, tree->left, &left));
  TRY(summarize_term(run, tree->right, &right));
  return summary_apply(run->logic->job, run->scratch, &run->logic->model.logic, run->where,
                       tree->op, left, right, summary);
}

static cm_status wire_of(symbolic_state *run, const term *tree, wire *holds) {
  circuit *logic = &run->logic->model.logic;
  if (is_connective(tree->op)) {
    wire left, right = WIRE_FALSE;
    TRY(wire_of(run, tree->left, &left));
    if (tree->right)
      TRY(wire_of(run, tree->right, &right));
    *holds = tree->op == TERM_NOT   ? wire_not(left)
             : tree->op == TERM_AND ? circuit_and(logic, left, right)
                                    : circuit_or(logic, left, right);
    return logic->status;
  }
  value_summary summary = {0};
  wire_list whens = {0};
  TRY(term_compares(tree) ? summarize_operator(run, tree, &summary)
                          : summarize_term(run, tree, &summary));
  for (size_t i = 0; i < summary.count; i++)
    if (summary.items[i].value.number)
      PUSH(run->scratch, whens, summary.items[i].when);
  *holds = circuit_fold(logic, GATE_OR, whens.items, whens.count);
  return logic->status;
}

static cm_status summarize_term(symbolic_state *run, const term *tree, value_summary *summary) {
  *summary = (value_summary){0};
  if (term_is_leaf(tree))
    return summarize_leaf(run, tree, summary);
  if (is_arithmetic(tree->op))
    return summarize_operator(run, tree, summary);
  wire holds;
  TRY(wire_of(run, tree, &holds));
  for (int value = 0; value <= 1; value++)
    if (wire_is(holds, value) != WIRE_FALSE)
      PUSH(run->scratch, *summary, (guarded_value){{value, NULL}, wire_is(holds, value)});
  return CM_OK;
}

static cm_status constrain(symbolic_state *run, const term *condition, arena *arena,
                           constraint_list *constraints) {
  constraint rule = {.where = run->where};
  TRY(wire_of(run, condition, &rule.holds));
  if (rule.holds == WIRE_TRUE)
    return CM_OK;
  NEED(rule.label = text_format(arena, "line %u", run->where.line));
  PUSH(arena, *constraints, rule);
  return CM_OK;
}

static bool reads_only_chosen(const data_model *logic, const term *tree) {
  return !tree || ((tree->op != TERM_VARIABLE || logic->parameters[tree->number] != NO_INDEX) &&
                   reads_only_chosen(logic, tree->left) && reads_only_chosen(logic, tree->right));
}

cm_status data_model_open(job *job, arena *arena, const machine *machine, const uint64_t *chosen,
                          data_model *logic) {
  *logic = (data_model){.job = job, .machine = machine};
  params *model = &logic->model;
  ALLOC(arena, logic->parameters, machine->variables.count);
  TRY(params_open(arena, model));
  model->case_sensitive = true;
  for (size_t i = 0; i < machine->variables.count; i++) {
    const variable *data = &machine->variables.items[i];
    logic->parameters[i] = NO_INDEX;
    if (chosen && !bit_get(chosen, i))
      continue;
    logic->parameters[i] = (uint32_t)model->parameters.count;
    TRY(params_add_parameter(model, data->name, data->where));
    for (size_t value = 0; value < data->values.count; value++)
      TRY(params_add_value(model, data->values.items[value]));
  }
  TRY(params_wire(model));
  symbolic_state run = {.logic = logic, .scratch = arena};
  for (size_t i = 0; i < machine->requirements.count; i++) {
    const requirement *rule = &machine->requirements.items[i];
    run.where = rule->where;
    if (reads_only_chosen(logic, rule->condition))
      TRY(constrain(&run, rule->condition, arena, &model->constraints));
  }
  return CM_OK;
}

cm_status guards_along(data_model *logic, const uint32_t *steps, size_t count, arena *arena,
                       constraint_list *guards) {
  symbolic_state run = {.logic = logic};
  NEED(run.scratch = arena_child(arena));
  ALLOC(run.scratch, run.counters, logic->machine->counters.count);
  for (size_t i = 0; i < count; i++) {
    const transition *step = &logic->machine->transitions.items[steps[i]];
    run.where = step->where;
    if (step->guard)
      TRY(constrain(&run, step->guard, arena, guards));
    for (size_t j = 0; j < step->commands.count; j++) {
      const command *update = &step->commands.items[j];
      value_summary values;
      if (!update->value)
        continue;
      TRY(summarize_term(&run, update->value, &values));
      run.counters[update->counter] = values;
    }
  }
  arena_free(run.scratch);
  return CM_OK;
}
