/* Two specs differ in one way for each result and each pair of constants or formulas that they give
   it, and for each reason for which one rules out inputs that the other takes. */
#include "kernel/diff/joint_flow.h"
#include "kernel/diff/stale_specs.h"
#include "kernel/spec/computed/cases.h"
#include "kernel/spec/computed/circumstance.h"
#include "kernel/spec/computed/formula.h"
#include "model/test_values.h"

typedef struct compared_result {
  uint32_t differs;
  node_cases cases[VERSIONS];
} compared_result;

typedef struct spec_differ {
  const diff_task *task;
  arena *arena; /* the report's */
  joint_flow joint;
  compared_result *results;
  inquiry ask;
} spec_differ;

/* ---- Telling one difference ---- */

static cm_status add_example(const spec_differ *differ, difference *told) {
  const dataflow *flow = &differ->joint.flow;
  for (size_t i = 0; i < flow->inputs.count; i++) {
    const value_domain *domain = input_domain(flow, i);
    buffer value = {.arena = differ->arena};
    put_value(&value, flow, domain->type, domain, domain_value(domain, differ->ask.steps[i]));
    NEED(buffer_string(&value));
    PUSH(differ->arena, told->example, (named_value){flow->inputs.items[i].name, value.bytes});
  }
  return CM_OK;
}

/* A conjunction may have become needless through those found after it. `untold` has what is given,
   the way, and then the opposite of each. */
static cm_status drop_needless_conditions(inquiry *ask, claim *untold, difference *told) {
  for (size_t i = 0; i + 1 < told->conditions.count;) {
    claim *own = &untold[2 + i], opposite = *own;
    bool needless;
    *own = claim_not(opposite);
    TRY(inquiry_refutes(ask, untold, 2 + told->conditions.count, &needless));
    *own = opposite;
    if (!needless) {
      i++;
      continue;
    }
    size_t later = --told->conditions.count - i;
    memmove(own, own + 1, later * sizeof *own);
    memmove(told->conditions.items + i, told->conditions.items + i + 1,
            later * sizeof *told->conditions.items);
  }
  return CM_OK;
}

/* Covers the inputs of `way` with a few conjunctions if it can, and else finds what they share. */
static cm_status add_conditions(spec_differ *differ, claim given, claim way, difference *told) {
  inquiry *ask = &differ->ask;
  claim untold[2 + MOST_CONDITIONS] = {given, way};
  circumstance found = {.general = true};
  answer more = ANSWER_YES;
  int64_t *example;
  NEED(example = arena_copy(ask->arena, ask->steps, ask->flow.inputs.count, sizeof *example));
  for (size_t count = 2; count < COUNT_OF(untold) && more == ANSWER_YES;) {
    TRY(find_general_circumstance(ask, given, way, &found));
    if (!found.general)
      break;
    PUSH(differ->arena, told->conditions, found.conditions);
    untold[count++] = claim_is(found.holds, false);
    ask->wording = true;
    TRY(inquire(ask, untold, count, &more));
    ask->wording = false;
  }
  told->exact = more == ANSWER_NO;
  TRY(inquiry_evaluate(ask, example));
  if (told->exact) {
    ask->wording = true;
    TRY(drop_needless_conditions(ask, untold, told));
    ask->wording = false;
    return CM_OK;
  }
  told->conditions.count = 0;
  TRY(find_necessary_conditions(ask, given, way, &found));
  if (*found.conditions)
    PUSH(differ->arena, told->conditions, found.conditions);
  return CM_OK;
}

static cm_status add_difference(spec_differ *differ, claim given, claim way, difference told) {
  TRY(add_example(differ, &told));
  TRY(add_conditions(differ, given, way, &told));
  PUSH(differ->arena, differ->task->found->differences, told);
  return progress(differ->task->job, "telling differences", -1);
}

/* Lists the rules that apply in the example and that the result depends on. */
static cm_status list_applying(const spec_differ *differ, const result_pair *pair, version side,
                               arena *scratch, index_list *applying) {
  const joint_side *own = &differ->joint.sides[side];
  bool *cone;
  ALLOC(scratch, cone, own->own->nodes.count);
  cone[pair->own[side]] = true;
  dataflow_mark_cone(own->own, cone);
  for (uint32_t i = 0; i < own->own->rules.count; i++) {
    const dataflow_rule *rule = &own->own->rules.items[i];
    if (cone[rule->condition] && example_meets(&differ->ask, claim_that(own->image[rule->applies])))
      PUSH(scratch, *applying, i);
  }
  return CM_OK;
}

static uint32_t condition_of(const spec_differ *differ, version side, uint32_t rule) {
  const joint_side *own = &differ->joint.sides[side];
  return differ->joint.flow.nodes.items[own->image[own->own->rules.items[rule].condition]]
      .canonical;
}

static cm_status name_rule(const spec_differ *differ, version side, uint32_t index,
                           difference *told) {
  const dataflow_rule *rule = &differ->joint.sides[side].own->rules.items[index];
  const char *name = text_format(differ->arena, "%s (line %u)", rule->label, rule->where.line);
  NEED(name);
  if (told->of[side].rules.count < MOST_RULES_NAMED)
    PUSH(differ->arena, told->of[side].rules, name);
  return CM_OK;
}

/* Blames the rules that apply without a like in the other version; or else the last that applies.
 */
static cm_status blame_rules(const spec_differ *differ, const result_pair *pair, difference *told) {
  arena *scratch;
  index_list applying[VERSIONS] = {0};
  NEED(scratch = arena_child(differ->arena));
  for (version side = 0; side < VERSIONS; side++)
    TRY(list_applying(differ, pair, side, scratch, &applying[side]));
  for (version side = 0; side < VERSIONS; side++)
    for (size_t i = 0; i < applying[side].count; i++) {
      version other = other_version(side);
      size_t like = 0;
      while (like < applying[other].count &&
             condition_of(differ, other, applying[other].items[like]) !=
                 condition_of(differ, side, applying[side].items[i]))
        like++;
      if (like == applying[other].count)
        TRY(name_rule(differ, side, applying[side].items[i], told));
    }
  bool unnamed = !told->of[OLD_VERSION].rules.count && !told->of[NEW_VERSION].rules.count;
  for (version side = 0; unnamed && side < VERSIONS; side++)
    if (applying[side].count)
      TRY(name_rule(differ, side, applying[side].items[applying[side].count - 1], told));
  arena_free(scratch);
  return CM_OK;
}

static cm_status add_behaviour(const spec_differ *differ, uint32_t result, behaviour *told) {
  const dataflow *flow = &differ->joint.flow;
  const rational *values = differ->ask.values.items;
  buffer value = {.arena = differ->arena}, formula = {.arena = differ->arena};
  put_node_value(&value, flow, result, values);
  NEED(told->value = buffer_string(&value));
  if (flow->nodes.items[result].type != TYPE_BOOLEAN && !rational_failed(values[result]) &&
      !put_case(&formula, flow, result, values))
    NEED(told->formula = buffer_string(&formula));
  return CM_OK;
}

/* ---- Finding them ---- */

/* Whether another difference has been found, and is to be told. */
static cm_status find_another(spec_differ *differ, const claim_list *untold, const char *subject,
                              bool *found) {
  answer given;
  TRY(inquire(&differ->ask, untold->items, untold->count, &given));
  *found = given == ANSWER_YES && has_room(differ->task);
  differ->task->found->unsettled |= given == ANSWER_UNKNOWN;
  if (given == ANSWER_UNKNOWN)
    warn(differ->task->job, "unsettled", NOWHERE,
         "the solver could neither find nor rule out a further difference in %s, as where "
         "arithmetic is not linear; a higher --effort may settle it",
         subject);
  return CM_OK;
}

static cm_status diff_result(spec_differ *differ, size_t index) {
  const result_pair *pair = &differ->joint.results.items[index];
  const compared_result *compared = &differ->results[index];
  claim valid = claim_that(differ->joint.flow.valid);
  claim_list untold = {0};
  PUSH(differ->arena, untold, valid);
  PUSH(differ->arena, untold, claim_that(compared->differs));
  for (bool found;;) {
    TRY(find_another(differ, &untold, pair->name, &found));
    if (!found)
      return CM_OK;
    difference told = {.subject = pair->name};
    claim parts[] = {claim_that(compared->differs), 0, 0};
    for (version side = 0; side < VERSIONS; side++) {
      const node_case *taken = compared->cases[side].items;
      while (!example_meets(&differ->ask, claim_that(taken->when)))
        taken++;
      parts[1 + side] = claim_that(taken->when);
      TRY(add_behaviour(differ, joint_result(&differ->joint, pair, side), &told.of[side]));
    }
    claim way = claim_that(node_of_claims(&differ->ask, parts, COUNT_OF(parts)));
    TRY(blame_rules(differ, pair, &told));
    TRY(add_difference(differ, valid, way, told));
    PUSH(differ->arena, untold, claim_not(way));
  }
}

/* The inputs that one version rules out and the other takes, each under its first reason. */
static cm_status diff_validity(spec_differ *differ, version strict) {
  const joint_side *own = &differ->joint.sides[strict];
  claim given = claim_that(differ->joint.sides[other_version(strict)].valid);
  claim_list untold = {0};
  PUSH(differ->arena, untold, given);
  PUSH(differ->arena, untold, claim_is(own->valid, false));
  for (bool found;;) {
    TRY(find_another(differ, &untold, "which inputs are valid", &found));
    if (!found)
      return CM_OK;
    const exclusion *reason = own->exclusions.items;
    while (!example_meets(&differ->ask, claim_that(reason->occurs)))
      reason++;
    difference told = {"validity", .of = {{.value = "valid"}, {.value = "valid"}}};
    told.of[strict].value = reason->text;
    TRY(add_difference(differ, given, claim_that(reason->occurs), told));
    PUSH(differ->arena, untold, claim_is(reason->occurs, false));
  }
}

/* Sets `*any` to a node that holds where some result differs. */
static cm_status compare_results(spec_differ *differ, uint32_t *any) {
  joint_flow *joint = &differ->joint;
  *any = NODE_FALSE;
  ALLOC(differ->arena, differ->results, joint->results.count);
  for (size_t i = 0; i < joint->results.count; i++) {
    compared_result *each = &differ->results[i];
    uint32_t nodes[VERSIONS];
    for (version side = 0; side < VERSIONS; side++) {
      nodes[side] = joint_result(joint, &joint->results.items[i], side);
      TRY(list_cases(&joint->flow, nodes[side], &each->cases[side]));
    }
    TRY(node_of_difference(&joint->flow, nodes[OLD_VERSION], nodes[NEW_VERSION], &each->differs));
    *any = dataflow_join(&joint->flow, TERM_OR, *any, each->differs);
  }
  return joint->flow.status;
}

cm_status diff_specs(const diff_task *task) {
  spec_differ differ = {task, .arena = task->found->arena};
  uint32_t results_differ;
  TRY(join_flows(task, &differ.joint));
  TRY(compare_results(&differ, &results_differ));
  TRY(inquiry_open(task->job, differ.arena, &differ.joint.flow,
                   task->of[OLD_VERSION]->settings->effort, &differ.ask));
  TRY(diff_validity(&differ, NEW_VERSION));
  TRY(diff_validity(&differ, OLD_VERSION));
  for (size_t i = 0; i < differ.joint.results.count && !task->found->cut; i++)
    TRY(diff_result(&differ, i));
  return task->tests ? find_stale_spec_tests(task, &differ.joint, results_differ) : CM_OK;
}
