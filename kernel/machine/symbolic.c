/* Symbolic execution with value summaries (Sen, Necula, Gong and Choi, "MultiSE"): a number is the
   list of values that it can have, each with the wire that says when. */
#include "kernel/machine/symbolic.h"

#include "base/bits.h"
#include "base/sort.h"
#include "kernel/machine/limits.h"
#include "model/term.h"

typedef struct guarded_value {
  datum value;
  wire when;
} guarded_value;

typedef LIST(guarded_value) value_summary;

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

/* Applies the operator to every pair of its operands' options; a comparison keeps the true. */
static cm_status cross(symbolic_state *run, const term *tree, value_summary *results) {
  value_summary left, right;
  TRY(summarize_term(run, tree->left, &left));
  TRY(summarize_term(run, tree->right, &right));
  if (left.count * right.count > LIMIT_VALUE_PAIRS)
    return refuse(run->logic->job, run->where,
                  "an operator here meets more than %s pairs of values; give its variables fewer",
                  grouped(LIMIT_VALUE_PAIRS).text);
  for (size_t a = 0; a < left.count; a++)
    for (size_t b = 0; b < right.count; b++) {
      datum result = datum_apply(tree->op, left.items[a].value, right.items[b].value);
      if (result.number || term_adds(tree))
        PUSH(run->scratch, *results,
             (guarded_value){result, circuit_and(&run->logic->model.logic, left.items[a].when,
                                                 right.items[b].when)});
    }
  return job_poll(run->logic->job);
}

static int by_number(const void *context, uint32_t a, uint32_t b) {
  const guarded_value *summary = context;
  int64_t first = summary[a].value.number, second = summary[b].value.number;
  return (first > second) - (first < second);
}

static cm_status join_equal(symbolic_state *run, const value_summary *all, value_summary *joined) {
  uint32_t *order;
  wire *whens;
  NEED(order = identity_indexes(run->scratch, all->count));
  ALLOC(run->scratch, whens, all->count);
  sort_indexes(order, all->count, by_number, all->items);
  for (size_t i = 0, count = 0; i < all->count; i++) {
    whens[count++] = all->items[order[i]].when;
    if (i + 1 < all->count && by_number(all->items, order[i], order[i + 1]) == 0)
      continue;
    wire when = circuit_fold(&run->logic->model.logic, GATE_OR, whens, count);
    PUSH(run->scratch, *joined, (guarded_value){all->items[order[i]].value, when});
    count = 0;
  }
  return CM_OK;
}

static cm_status wire_of(symbolic_state *run, const term *tree, wire *holds) {
  circuit *logic = &run->logic->model.logic;
  if (tree->op == TERM_NOT || tree->op == TERM_AND || tree->op == TERM_OR) {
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
  TRY(term_compares(tree) ? cross(run, tree, &summary) : summarize_term(run, tree, &summary));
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
  if (term_adds(tree)) {
    value_summary sums = {0};
    TRY(cross(run, tree, &sums));
    return join_equal(run, &sums, summary);
  }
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
