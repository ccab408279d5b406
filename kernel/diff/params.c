/* Two parameter models differ in the rows that only one allows. Both are laid over one model, which
   has the parameters and the values of either. */
#include <assert.h>

#include "kernel/diff/diff.h"
#include "kernel/logic/conflict.h"
#include "kernel/params/count/count.h"

typedef struct params_differ {
  const diff_task *task;
  arena *arena;
  params joint;
  uint32_t *parameter_at[VERSIONS]; /* for each of a version's parameters, the joint one */
  uint32_t **value_at[VERSIONS];    /* and for each of its values */
  constraint_list rules[VERSIONS];  /* what a row must keep; a label says how it fails to */
  wire valid[VERSIONS];
  solver *sat;
  cell *row;
} params_differ;

static const params *model_of(const params_differ *differ, version side) {
  return &differ->task->of[side]->model->params;
}

static const char *value_name(const parameter *owner, size_t index) {
  return owner->values.items[index].names.items[0];
}

/* ---- The joint model ---- */

static cm_status add_values(params_differ *differ, const parameter *own[VERSIONS],
                            const uint32_t at[VERSIONS]) {
  const parameter *joined = &differ->joint.parameters.items[differ->joint.parameters.count - 1];
  text_list names[VERSIONS] = {0};
  uint32_t *partners[VERSIONS];
  for (version side = 0; side < VERSIONS; side++)
    for (size_t i = 0; own[side] && i < own[side]->values.count; i++)
      PUSH(differ->arena, names[side], value_name(own[side], i));
  TRY(pair_names(differ->arena, names, partners));
  for (version side = 0; side < VERSIONS; side++) {
    for (size_t i = 0; own[side] && i < names[side].count; i++) {
      uint32_t old = side == NEW_VERSION && own[OLD_VERSION] ? partners[side][i] : NO_INDEX;
      partners[side][i] = old != NO_INDEX ? old : (uint32_t)joined->values.count;
      if (old == NO_INDEX)
        TRY(params_add_value(&differ->joint, names[side].items[i]));
      else if (own[OLD_VERSION]->values.items[old].negative != own[side]->values.items[i].negative)
        TRY(add_plain_difference(
            differ->task, text_format(differ->arena, "%s = %s", joined->name, names[side].items[i]),
            own[side]->values.items[i].negative ? "a plain value" : "a negative value",
            own[side]->values.items[i].negative ? "a negative value" : "a plain value"));
    }
    if (own[side])
      differ->value_at[side][at[side]] = partners[side];
  }
  return CM_OK;
}

/* `at` has its index in each version, or NO_INDEX. */
static cm_status add_parameter(params_differ *differ, const uint32_t at[VERSIONS]) {
  const diff_task *task = differ->task;
  const parameter *own[VERSIONS] = {0};
  for (version side = 0; side < VERSIONS; side++)
    if (at[side] != NO_INDEX) {
      own[side] = &model_of(differ, side)->parameters.items[at[side]];
      differ->parameter_at[side][at[side]] = (uint32_t)differ->joint.parameters.count;
    }
  version owner = own[OLD_VERSION] ? OLD_VERSION : NEW_VERSION;
  assert(own[owner]);
  if (at[other_version(owner)] == NO_INDEX) {
    const char *texts[] = {"no such parameter", "a parameter"};
    note_one_sided(task, owner, own[owner]->where, "parameter", own[owner]->name);
    if (!job_allows(task->job, "one-sided"))
      TRY(add_plain_difference(task, own[owner]->name, texts[owner == OLD_VERSION],
                               texts[owner == NEW_VERSION]));
  }
  TRY(params_add_parameter(&differ->joint, own[owner]->name, own[owner]->where));
  return add_values(differ, own, at);
}

static cm_status join_parameters(params_differ *differ) {
  text_list names[VERSIONS] = {0};
  uint32_t *partners[VERSIONS];
  for (version side = 0; side < VERSIONS; side++) {
    const params *own = model_of(differ, side);
    for (size_t i = 0; i < own->parameters.count; i++)
      PUSH(differ->arena, names[side], own->parameters.items[i].name);
    ALLOC(differ->arena, differ->parameter_at[side], own->parameters.count);
    ALLOC(differ->arena, differ->value_at[side], own->parameters.count);
  }
  TRY(pair_names(differ->arena, names, partners));
  TRY(params_open(differ->arena, &differ->joint));
  for (uint32_t i = 0; i < names[OLD_VERSION].count; i++)
    TRY(add_parameter(differ, (uint32_t[]){i, partners[OLD_VERSION][i]}));
  for (uint32_t i = 0; i < names[NEW_VERSION].count; i++)
    if (partners[NEW_VERSION][i] == NO_INDEX)
      TRY(add_parameter(differ, (uint32_t[]){NO_INDEX, i}));
  return params_wire(&differ->joint);
}

static cm_status add_rule(params_differ *differ, version side, const char *failure, wire holds) {
  NEED(failure);
  if (holds != WIRE_TRUE)
    PUSH(differ->arena, differ->rules[side], (constraint){failure, .holds = holds});
  return CM_OK;
}

/* Sets the images of a parameter's values, and rules out those that the version lacks. */
static cm_status wire_values(params_differ *differ, version side, size_t index, wire *image,
                             wire_list *negatives) {
  const parameter *own = &model_of(differ, side)->parameters.items[index];
  const parameter *joined = &differ->joint.parameters.items[differ->parameter_at[side][index]];
  bool *has;
  ALLOC(differ->arena, has, joined->values.count);
  for (size_t i = 0; i < own->values.count; i++) {
    uint32_t at = differ->value_at[side][index][i];
    wire its = own->values.items[i].holds, holds = joined->values.items[at].holds;
    has[at] = true;
    if (wire_gate(its))
      image[wire_gate(its)] = wire_is(holds, !wire_negated(its));
    if (own->values.items[i].negative)
      PUSH(differ->arena, *negatives, holds);
  }
  for (size_t i = 0; i < joined->values.count; i++)
    if (!has[i])
      TRY(add_rule(
          differ, side,
          text_format(differ->arena,
                      *value_name(joined, i) ? "%s has no value %s" : "%s always applies%s",
                      own->name, value_name(joined, i)),
          wire_not(joined->values.items[i].holds)));
  return CM_OK;
}

static cm_status add_side(params_differ *differ, version side) {
  const params *own = model_of(differ, side);
  circuit *logic = &differ->joint.logic;
  wire_list negatives = {0};
  wire *image;
  ALLOC(differ->arena, image, own->logic.gates.count);
  for (size_t i = 0; i < own->parameters.count; i++)
    TRY(wire_values(differ, side, i, image, &negatives));
  for (size_t index = 1; index < own->logic.gates.count; index++)
    if (own->logic.gates.items[index].op != GATE_INPUT)
      image[index] = circuit_fold_image(logic, &own->logic, index, image);
  /* A constraint says nothing of a value that its model lacks. */
  wire foreign = WIRE_FALSE;
  for (size_t i = 0; i < differ->rules[side].count; i++)
    foreign = circuit_or(logic, foreign, wire_not(differ->rules[side].items[i].holds));
  if (negatives.count > 1)
    TRY(add_rule(differ, side, "has two negative values",
                 circuit_at_most_one(logic, negatives.items, negatives.count)));
  for (size_t i = 0; i < own->constraints.count; i++)
    TRY(add_rule(differ, side,
                 text_format(differ->arena, "breaks %s", own->constraints.items[i].label),
                 circuit_or(logic, foreign, wire_image(image, own->constraints.items[i].holds))));
  differ->valid[side] = WIRE_TRUE;
  for (size_t i = 0; i < differ->rules[side].count; i++)
    differ->valid[side] =
        circuit_and(logic, differ->valid[side], differ->rules[side].items[i].holds);
  return logic->status;
}

/* ---- Rows that only one version allows ---- */

static cm_status find_row(params_differ *differ, const wire_list *assumed, bool *found) {
  TRY(solver_solve(differ->sat, assumed->items, assumed->count, found));
  for (size_t i = 0; *found && i < differ->joint.parameters.count; i++)
    for (differ->row[i] = 0;
         !solver_value(differ->sat, params_holds(&differ->joint, i, differ->row[i]));)
      differ->row[i]++;
  return CM_OK;
}

static const char *row_value(const params_differ *differ, size_t index) {
  return value_name(&differ->joint.parameters.items[index], differ->row[index]);
}

/* The values of the row that break the rule whatever the others are. */
static cm_status add_condition(params_differ *differ, wire given, wire kept, difference *told,
                               wire *condition) {
  constraint_list values = {0};
  index_list needed;
  buffer text = {.arena = differ->arena};
  for (size_t i = 0; i < differ->joint.parameters.count; i++)
    PUSH(differ->arena, values,
         (constraint){.holds = params_holds(&differ->joint, i, differ->row[i])});
  TRY(find_conflict(differ->arena, differ->sat, &values, (wire[]){given, kept}, 2, &needed));
  *condition = WIRE_TRUE;
  for (size_t i = 0; i < needed.count; i++) {
    const char *value = row_value(differ, needed.items[i]);
    buffer_format(&text, "%s%s %s%s", i ? " and " : "",
                  differ->joint.parameters.items[needed.items[i]].name,
                  *value ? "= " : "does not apply", value);
    *condition =
        circuit_and(&differ->joint.logic, *condition,
                    params_holds(&differ->joint, needed.items[i], differ->row[needed.items[i]]));
  }
  NEED(buffer_string(&text));
  PUSH(differ->arena, told->conditions, text.bytes);
  return CM_OK;
}

/* Tells of the rows that the other version allows and that break this rule, of which `row` is one.
 */
static cm_status add_rows(params_differ *differ, version strict, const constraint *rule) {
  wire given = differ->valid[other_version(strict)];
  difference told = {strict == NEW_VERSION ? "rows lost" : "rows gained",
                     .of = {{.value = "valid"}, {.value = "valid"}}};
  wire_list untold = {0};
  bool more = true;
  told.of[strict].value = rule->label;
  for (size_t i = 0; i < differ->joint.parameters.count; i++)
    PUSH(differ->arena, told.example,
         (named_value){differ->joint.parameters.items[i].name, row_value(differ, i)});
  PUSH(differ->arena, untold, given);
  PUSH(differ->arena, untold, wire_not(rule->holds));
  /* A condition here has only values, so a rule about many takes many. */
  while (more && told.conditions.count < (size_t)MOST_CONDITIONS * MOST_CONDITIONS) {
    wire condition;
    TRY(add_condition(differ, given, rule->holds, &told, &condition));
    PUSH(differ->arena, untold, wire_not(condition));
    TRY(find_row(differ, &untold, &more));
  }
  told.exact = !more;
  told.conditions.count = more ? 0 : told.conditions.count;
  PUSH(differ->arena, differ->task->found->differences, told);
  return CM_OK;
}

static cm_status count_only_in(params_differ *differ, version side, natural *count) {
  params counted = differ->joint;
  constraint both[] = {{"", .holds = differ->valid[side]},
                       {"", .holds = wire_not(differ->valid[other_version(side)])}};
  counted.constraints = (constraint_list){both, COUNT_OF(both), COUNT_OF(both)};
  differ->task->job->muted++;
  cm_status status = count_rows(differ->task->job, &counted, count);
  differ->task->job->muted--;
  return status;
}

static cm_status diff_rows(params_differ *differ, version strict) {
  const diff_task *task = differ->task;
  figure counted = {.name = strict == NEW_VERSION ? "rows lost" : "rows gained"};
  natural count = {0};
  bool any = false;
  for (size_t i = 0; i < differ->rules[strict].count && !(any && task->found->cut); i++) {
    const constraint *rule = &differ->rules[strict].items[i];
    wire both[] = {differ->valid[other_version(strict)], wire_not(rule->holds)};
    bool found;
    TRY(find_row(differ, &(wire_list){both, COUNT_OF(both), COUNT_OF(both)}, &found));
    any |= found;
    if (found && has_room(task))
      TRY(add_rows(differ, strict, rule));
  }
  cm_status status = any ? count_only_in(differ, other_version(strict), &count) : CM_OK;
  if (status == CM_OVER_LIMIT) {
    note(task->job, "uncounted", NOWHERE, "the constraints are too tangled to count the %s",
         counted.name);
    return CM_OK;
  }
  TRY(status);
  NEED(counted.value = natural_text(differ->arena, &count));
  PUSH(differ->arena, task->found->figures, counted);
  return CM_OK;
}

/* A row is stale if the new version allows no row with its values. */
static cm_status judge_row(params_differ *differ, size_t index, wire_list *assumed) {
  const diff_task *task = differ->task;
  const layout *columns = task->of[OLD_VERSION]->columns;
  index_list culprits;
  bool possible;
  assumed->count = 0;
  for (size_t i = 0; i < columns->count; i++) {
    cell held = column_value(&columns->items[i], task->tests->tests.items[index].cells[i]);
    if (held != CELL_NONE)
      PUSH(differ->arena, *assumed,
           params_holds(&differ->joint, differ->parameter_at[OLD_VERSION][i],
                        differ->value_at[OLD_VERSION][i][held]));
  }
  PUSH(differ->arena, *assumed, differ->valid[NEW_VERSION]);
  TRY(solver_solve(differ->sat, assumed->items, assumed->count, &possible));
  if (possible)
    return job_poll(task->job);
  const constraint_list *rules = &differ->rules[NEW_VERSION];
  TRY(find_conflict(differ->arena, differ->sat, rules, assumed->items, assumed->count - 1,
                    &culprits));
  const char *labels = conflict_labels(differ->arena, rules, &culprits);
  NEED(labels);
  return add_stale_test(task, index,
                        text_format(differ->arena, "it is no longer valid: %s", labels));
}

cm_status diff_params(const diff_task *task) {
  params_differ differ = {task, .arena = task->found->arena};
  wire_list assumed = {0};
  TRY(join_parameters(&differ));
  for (version side = 0; side < VERSIONS; side++)
    TRY(add_side(&differ, side));
  ALLOC(differ.arena, differ.row, differ.joint.parameters.count);
  TRY(solver_open(task->job, differ.arena, &differ.joint.logic, &differ.sat));
  solver_require(differ.sat, differ.joint.well_formed);
  TRY(diff_rows(&differ, NEW_VERSION));
  TRY(diff_rows(&differ, OLD_VERSION));
  for (size_t i = 0; task->tests && i < task->tests->tests.count; i++)
    TRY(judge_row(&differ, i, &assumed));
  return CM_OK;
}
