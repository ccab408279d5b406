/* Terms are run symbolically: a number becomes the list of values that it can have, each with the
   wire that says when. */
#include "kernel/machine/tour/conditions.h"

#include "base/bits.h"
#include "base/sort.h"
#include "kernel/machine/tour/limits.h"
#include "model/term.h"

typedef struct option {
  datum value;
  wire when;
} option;

typedef LIST(option) option_list;

typedef struct execution {
  conditions *logic;
  arena *scratch;
  option_list *counters; /* empty while a counter has its initial value */
  location where;
} execution;

static cm_status options_of(execution *run, const term *tree, option_list *options);

static cm_status leaf_options(execution *run, const term *leaf, option_list *options) {
  const machine *machine = run->logic->machine;
  datum value = leaf->op == TERM_TEXT ? datum_of(leaf->text) : (datum){leaf->number, NULL};
  if (leaf->op == TERM_VARIABLE) {
    const text_list *values = &machine->variables.items[leaf->number].values;
    for (size_t i = 0; i < values->count; i++)
      PUSH(run->scratch, *options,
           (option){datum_of(values->items[i]), value_wire(run->logic, leaf->number, (cell)i)});
    return CM_OK;
  }
  if (leaf->op == TERM_COUNTER && run->counters && run->counters[leaf->number].count) {
    *options = run->counters[leaf->number];
    return CM_OK;
  }
  if (leaf->op == TERM_COUNTER)
    value.number = machine->counters.items[leaf->number].initial;
  PUSH(run->scratch, *options, (option){value, WIRE_TRUE});
  return CM_OK;
}

/* Applies the operator to every pair of its operands' options; a comparison keeps the true. */
static cm_status cross(execution *run, const term *tree, option_list *results) {
  option_list left, right;
  TRY(options_of(run, tree->left, &left));
  TRY(options_of(run, tree->right, &right));
  if (left.count * right.count > LIMIT_VALUE_PAIRS)
    return refuse(run->logic->job, run->where,
                  "an operator here meets more than %s pairs of values; give its variables fewer",
                  grouped(LIMIT_VALUE_PAIRS).text);
  for (size_t a = 0; a < left.count; a++)
    for (size_t b = 0; b < right.count; b++) {
      datum result = datum_apply(tree->op, left.items[a].value, right.items[b].value);
      if (result.number || term_adds(tree))
        PUSH(run->scratch, *results,
             (option){result, circuit_and(&run->logic->model.logic, left.items[a].when,
                                          right.items[b].when)});
    }
  return job_poll(run->logic->job);
}

static int by_number(const void *context, uint32_t a, uint32_t b) {
  const option *options = context;
  int64_t first = options[a].value.number, second = options[b].value.number;
  return (first > second) - (first < second);
}

static cm_status join_equal(execution *run, const option_list *all, option_list *joined) {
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
    PUSH(run->scratch, *joined, (option){all->items[order[i]].value, when});
    count = 0;
  }
  return CM_OK;
}

static cm_status wire_of(execution *run, const term *tree, wire *holds) {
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
  option_list options = {0};
  wire_list whens = {0};
  TRY(term_compares(tree) ? cross(run, tree, &options) : options_of(run, tree, &options));
  for (size_t i = 0; i < options.count; i++)
    if (options.items[i].value.number)
      PUSH(run->scratch, whens, options.items[i].when);
  *holds = circuit_fold(logic, GATE_OR, whens.items, whens.count);
  return logic->status;
}

static cm_status options_of(execution *run, const term *tree, option_list *options) {
  *options = (option_list){0};
  if (term_is_leaf(tree))
    return leaf_options(run, tree, options);
  if (term_adds(tree)) {
    option_list sums = {0};
    TRY(cross(run, tree, &sums));
    return join_equal(run, &sums, options);
  }
  wire holds;
  TRY(wire_of(run, tree, &holds));
  for (int value = 0; value <= 1; value++)
    if (wire_is(holds, value) != WIRE_FALSE)
      PUSH(run->scratch, *options, (option){{value, NULL}, wire_is(holds, value)});
  return CM_OK;
}

static cm_status constrain(execution *run, const term *condition, arena *arena,
                           constraint_list *constraints) {
  constraint rule = {.where = run->where};
  TRY(wire_of(run, condition, &rule.holds));
  if (rule.holds == WIRE_TRUE)
    return CM_OK;
  NEED(rule.label = text_format(arena, "line %u", run->where.line));
  PUSH(arena, *constraints, rule);
  return CM_OK;
}

static bool reads_only_chosen(const conditions *logic, const term *tree) {
  return !tree || ((tree->op != TERM_VARIABLE || logic->parameters[tree->number] != NO_INDEX) &&
                   reads_only_chosen(logic, tree->left) && reads_only_chosen(logic, tree->right));
}

cm_status conditions_open(job *job, arena *arena, const machine *machine, const uint64_t *chosen,
                          conditions *logic) {
  *logic = (conditions){.job = job, .machine = machine};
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
  execution run = {.logic = logic, .scratch = arena};
  for (size_t i = 0; i < machine->requirements.count; i++) {
    const requirement *rule = &machine->requirements.items[i];
    run.where = rule->where;
    if (reads_only_chosen(logic, rule->condition))
      TRY(constrain(&run, rule->condition, arena, &model->constraints));
  }
  return CM_OK;
}

cm_status guards_along(conditions *logic, const uint32_t *steps, size_t count, arena *arena,
                       constraint_list *guards) {
  execution run = {.logic = logic};
  NEED(run.scratch = arena_child(arena));
  ALLOC(run.scratch, run.counters, logic->machine->counters.count);
  for (size_t i = 0; i < count; i++) {
    const transition *step = &logic->machine->transitions.items[steps[i]];
    run.where = step->where;
    if (step->guard)
      TRY(constrain(&run, step->guard, arena, guards));
    for (size_t j = 0; j < step->commands.count; j++) {
      const command *update = &step->commands.items[j];
      option_list values;
      if (!update->value)
        continue;
      TRY(options_of(&run, update->value, &values));
      run.counters[update->counter] = values;
    }
  }
  arena_free(run.scratch);
  return CM_OK;
}
