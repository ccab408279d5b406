#include "kernel/diff/joint_flow.h"

#include "model/test_values.h"

static const char *type_name(term_type type) {
  static const char *const names[] = {[TYPE_UNKNOWN] = "of several types",
                                      [TYPE_BOOLEAN] = "true or false",
                                      [TYPE_NUMBER] = "a number",
                                      [TYPE_TEXT] = "a choice",
                                      [TYPE_DATE] = "a date",
                                      [TYPE_LIST] = "a list"};
  return names[type];
}

static cm_status pair_ports(const diff_task *task, const joint_flow *joint, bool results,
                            uint32_t *partners[VERSIONS]) {
  text_list names[VERSIONS] = {0};
  for (version side = 0; side < VERSIONS; side++) {
    const dataflow *own = joint->sides[side].own;
    for (size_t i = 0; i < (results ? own->results.count : own->inputs.count); i++)
      PUSH(task->job->arena, names[side],
           (results ? own->results.items : own->inputs.items)[i].name);
  }
  return pair_names(task->job->arena, names, partners);
}

/* ---- Inputs ---- */

static uint32_t joint_symbol(joint_flow *joint, version side, uint32_t symbol) {
  return dataflow_symbol(&joint->flow, slice_of(joint->sides[side].own->symbols.items[symbol]));
}

static cm_status add_choices(joint_flow *joint, version side, const value_domain *own,
                             value_domain *joined) {
  map known = {.arena = joint->flow.arena};
  for (size_t i = 0; i < joined->symbols.count + own->symbols.count; i++) {
    size_t before = known.count;
    bool is_own = i >= joined->symbols.count;
    uint32_t symbol = is_own
                          ? joint_symbol(joint, side, own->symbols.items[i - joined->symbols.count])
                          : joined->symbols.items[i];
    TRY(map_intern(&known, (slice){(const char *)&symbol, sizeof symbol}, &(uint32_t){0}));
    if (is_own && known.count > before) {
      RESERVE(joint->flow.arena, joined->symbols, known.count);
      joined->symbols.items[before] = symbol;
    }
  }
  joined->symbols.count = known.count;
  joined->high = (int64_t)known.count - 1;
  return CM_OK;
}

/* Widens the range so that it holds the other one's values too. False if it would not fit. */
static bool widen_range(value_domain *joined, const value_domain *own) {
  unsigned decimals = MAX(joined->decimals, own->decimals);
  int128 ours = power_of_ten(decimals - joined->decimals);
  int128 theirs = power_of_ten(decimals - own->decimals);
  int128 low = MIN(joined->low * ours, own->low * theirs);
  int128 high = MAX(joined->high * ours, own->high * theirs);
  if (MAX(-low, high) > power_of_ten(INPUT_DIGITS))
    return false;
  joined->low = (int64_t)low;
  joined->high = (int64_t)high;
  joined->decimals = decimals;
  return true;
}

static bool is_declared(const value_domain *domain) {
  return !domain->open || (domain->type != TYPE_TEXT && domain->declared.low > NO_LOW_END &&
                           domain->declared.high < NO_HIGH_END);
}

/* The values of either version; but where only one declares them, just those. */
static cm_status join_domains(const diff_task *task, joint_flow *joint, const operation *inputs[2],
                              value_domain *joined) {
  bool started = false;
  for (version side = 0; side < VERSIONS; side++) {
    const operation *own = inputs[side], *other = inputs[other_version(side)];
    if (!own)
      continue;
    if (other && own->type != other->type)
      return invalid(task->job, other->where,
                     "%s is %s here, but %s in %s; give it one type, or two names", other->text,
                     type_name(other->type), type_name(own->type), version_name(task, side));
    if (other && !is_declared(own->domain) && is_declared(other->domain)) {
      note(task->job, "one-sided", other->where,
           "only %s declares the values of %s, so the two are compared on those",
           version_name(task, other_version(side)), other->text);
      continue;
    }
    if (!started)
      *joined = *own->domain;
    if (!started)
      joined->symbols = (index_list){0};
    started = true;
    joined->nullable |= own->domain->nullable;
    joined->declared = ALL_HALF_STEPS;
    joined->whole = false;
    if (own->type == TYPE_TEXT)
      TRY(add_choices(joint, side, own->domain, joined));
    else if (!widen_range(joined, own->domain))
      return refuse(task->job, own->where, "the two ranges of %s together need more than %d digits",
                    own->text, INPUT_DIGITS);
  }
  return CM_OK;
}

/* Its comparisons count as written, so that they can stand in a difference's conditions. */
static uint32_t compare_with(dataflow *flow, term_op op, uint32_t input, rational value) {
  uint32_t operands[] = {input, dataflow_constant(flow, flow->nodes.items[input].type, value)};
  return dataflow_add(flow, (operation){.op = op, .origin = FROM_CELL, .text = ""}, operands, 2);
}

static uint32_t either(dataflow *flow, uint32_t a, uint32_t b) {
  return b == NODE_FALSE
             ? a
             : dataflow_join(flow, TERM_OR, a, dataflow_join(flow, TERM_HOLDS, b, NO_INDEX));
}

static uint32_t lacks_choice(joint_flow *joint, version side, const value_domain *own,
                             uint32_t input) {
  dataflow *flow = &joint->flow;
  const value_domain *joined = flow->nodes.items[input].domain;
  uint32_t lacks = NODE_FALSE;
  int64_t step;
  for (size_t i = 0; own->symbols.count < joined->symbols.count && i < joined->symbols.count; i++) {
    uint32_t symbol = joined->symbols.items[i];
    uint32_t its =
        map_find(&joint->sides[side].own->symbol_of_text, slice_of(flow->symbols.items[symbol]));
    if (its == NO_INDEX || !domain_step(own, rational_of(its), &step))
      lacks = either(flow, lacks, compare_with(flow, TERM_EQUAL, input, rational_of(symbol)));
  }
  return lacks;
}

static uint32_t has_more_places(dataflow *flow, unsigned decimals, uint32_t input) {
  if (decimals == flow->nodes.items[input].domain->decimals)
    return NODE_FALSE;
  operation rounding = {.op = TERM_ROUND, .type = TYPE_NUMBER, .index = decimals};
  return dataflow_join(flow, TERM_UNEQUAL, dataflow_add(flow, rounding, &input, 1), input);
}

static uint32_t lacks_number(dataflow *flow, const value_domain *own, uint32_t input) {
  const value_domain *joined = flow->nodes.items[input].domain;
  rational low = domain_value(own, own->low), high = domain_value(own, own->high);
  uint32_t lacks = NODE_FALSE;
  if (!values_equal(low, domain_value(joined, joined->low)))
    lacks = either(flow, lacks, compare_with(flow, TERM_LESS, input, low));
  if (!values_equal(high, domain_value(joined, joined->high)))
    lacks = either(flow, lacks, compare_with(flow, TERM_GREATER, input, high));
  return either(flow, lacks, has_more_places(flow, own->decimals, input));
}

/* The opposite of domain_admits. */
static uint32_t breaks_declaration(dataflow *flow, const value_domain *own, uint32_t input) {
  int64_t low = own->declared.low, high = own->declared.high;
  uint32_t breaks = own->whole ? has_more_places(flow, 0, input) : NODE_FALSE;
  if (low > NO_LOW_END)
    breaks = either(flow, breaks,
                    compare_with(flow, low & 1 ? TERM_AT_MOST : TERM_LESS, input,
                                 rational_from_steps(low >> 1, own->decimals)));
  if (high < NO_HIGH_END)
    breaks = either(flow, breaks,
                    compare_with(flow, high & 1 ? TERM_AT_LEAST : TERM_GREATER, input,
                                 rational_from_steps((high + 1) >> 1, own->decimals)));
  return breaks;
}

static cm_status add_exclusion(joint_flow *joint, version side, const char *text, uint32_t occurs) {
  NEED(text);
  if (occurs != NODE_FALSE)
    PUSH(joint->flow.arena, joint->sides[side].exclusions, (exclusion){text, occurs});
  return CM_OK;
}

static cm_status exclude_foreign_values(joint_flow *joint, version side, const operation *own,
                                        uint32_t input) {
  dataflow *flow = &joint->flow;
  uint32_t lacks = NODE_FALSE;
  if (own->domain->open && own->type == TYPE_TEXT)
    return CM_OK;
  if (own->type == TYPE_TEXT)
    lacks = lacks_choice(joint, side, own->domain, input);
  else if (own->type != TYPE_BOOLEAN)
    lacks = (own->domain->open ? breaks_declaration : lacks_number)(flow, own->domain, input);
  else if (own->domain->low == own->domain->high)
    lacks = compare_with(flow, TERM_EQUAL, input, rational_of(!own->domain->low));
  if (flow->nodes.items[input].domain->nullable && !own->domain->nullable && !own->domain->open)
    lacks = either(flow, lacks, compare_with(flow, TERM_EQUAL, input, RATIONAL_UNDEFINED));
  return add_exclusion(joint, side, text_format(flow->arena, "has no such %s", own->text), lacks);
}

/* `at` has its index in each version, or NO_INDEX. */
static cm_status add_input(const diff_task *task, joint_flow *joint, const uint32_t at[VERSIONS]) {
  const operation *inputs[VERSIONS] = {0};
  value_domain *joined;
  ALLOC(joint->flow.arena, joined, 1);
  for (version side = 0; side < VERSIONS; side++) {
    const dataflow *own = joint->sides[side].own;
    if (at[side] == NO_INDEX)
      continue;
    inputs[side] = &own->nodes.items[own->inputs.items[at[side]].node];
    joint->sides[side].input_at[at[side]] = (uint32_t)joint->flow.inputs.count;
    if (at[other_version(side)] == NO_INDEX)
      note_one_sided(task, side, inputs[side]->where, "input", inputs[side]->text);
  }
  TRY(join_domains(task, joint, inputs, joined));
  const operation *named = inputs[at[OLD_VERSION] == NO_INDEX];
  uint32_t input = dataflow_input(&joint->flow, named->text, named->where, joined);
  TRY(joint->flow.status);
  for (version side = 0; side < VERSIONS; side++)
    if (inputs[side])
      TRY(exclude_foreign_values(joint, side, inputs[side], input));
  return CM_OK;
}

static cm_status join_inputs(const diff_task *task, joint_flow *joint) {
  uint32_t *partners[VERSIONS];
  TRY(pair_ports(task, joint, false, partners));
  for (uint32_t i = 0; i < joint->sides[OLD_VERSION].own->inputs.count; i++)
    TRY(add_input(task, joint, (uint32_t[]){i, partners[OLD_VERSION][i]}));
  for (uint32_t i = 0; i < joint->sides[NEW_VERSION].own->inputs.count; i++)
    if (partners[NEW_VERSION][i] == NO_INDEX)
      TRY(add_input(task, joint, (uint32_t[]){NO_INDEX, i}));
  return CM_OK;
}

/* ---- Rules and results ---- */

static cm_status add_side(joint_flow *joint, version side) {
  dataflow *flow = &joint->flow;
  joint_side *added = &joint->sides[side];
  const dataflow *own = added->own;
  uint32_t *inputs, excluded = NODE_FALSE;
  ALLOC(flow->arena, inputs, own->inputs.count);
  ALLOC(flow->arena, added->image, own->nodes.count);
  for (size_t i = 0; i < own->inputs.count; i++)
    inputs[i] = flow->inputs.items[added->input_at[i]].node;
  TRY(dataflow_append(flow, own, inputs, added->image));
  for (size_t i = 0; i < own->constraints.count; i++) {
    const dataflow_condition *each = &own->constraints.items[i];
    uint32_t kept = dataflow_join(flow, TERM_HOLDS, added->image[each->holds], NO_INDEX);
    TRY(add_exclusion(joint, side,
                      text_format(flow->arena, "breaks %s%s%s", each->label, each->text ? ": " : "",
                                  each->text ? each->text : ""),
                      dataflow_join(flow, TERM_NOT, kept, NO_INDEX)));
  }
  for (size_t i = 0; i < own->hazards.count; i++) {
    const dataflow_hazard *each = &own->hazards.items[i];
    if (each->kind == HAZARD_CONFLICT || each->kind == HAZARD_DIVISION)
      TRY(add_exclusion(
          joint, side,
          text_format(flow->arena, "has a %s in %s", excluded_by_hazard(each->kind), each->subject),
          added->image[each->occurs]));
  }
  for (size_t i = 0; i < added->exclusions.count; i++)
    excluded = either(flow, excluded, added->exclusions.items[i].occurs);
  added->valid = dataflow_join(flow, TERM_NOT, excluded, NO_INDEX);
  flow->valid = flow->allowed = dataflow_join(flow, TERM_AND, flow->valid, added->valid);
  return flow->status;
}

/* The names and formulas that a version compares. */
static cm_status list_compared(const joint_flow *joint, version side, index_list *compared) {
  const dataflow *own = joint->sides[side].own;
  for (size_t node = 0; node < own->nodes.count; node++) {
    const operation *each = &own->nodes.items[node];
    for (size_t i = 0; (is_comparison(each->op) || each->op == TERM_IN) && i < each->count; i++) {
      uint32_t operand = node_operands(own, node)[i];
      if (own->nodes.items[operand].text && own->nodes.items[operand].count)
        PUSH(joint->flow.arena, *compared, joint->sides[side].image[operand]);
    }
  }
  return CM_OK;
}

/* Where the same words are compared in both but their meaning has changed, conditions have to say
   whose they are: "old(ltv) > 80 and new(ltv) <= 80". */
static cm_status tell_namesakes_apart(joint_flow *joint) {
  operation *nodes = joint->flow.nodes.items;
  arena *arena = joint->flow.arena;
  index_list compared[VERSIONS] = {0};
  map meaning[VERSIONS] = {{.arena = arena}, {.arena = arena}};
  for (version side = 0; side < VERSIONS; side++) {
    TRY(list_compared(joint, side, &compared[side]));
    for (size_t i = 0; i < compared[side].count; i++) {
      operation each = nodes[compared[side].items[i]];
      TRY(map_intern(&meaning[side], slice_of(each.text), &each.canonical));
    }
  }
  for (version side = 0; side < VERSIONS; side++)
    for (size_t i = 0; i < compared[side].count; i++) {
      operation *each = &nodes[compared[side].items[i]];
      uint32_t other = map_find(&meaning[other_version(side)], slice_of(each->text));
      if (other != NO_INDEX && other != map_find(&meaning[side], slice_of(each->text)))
        NEED(each->text =
                 text_format(arena, side == OLD_VERSION ? "old(%s)" : "new(%s)", each->text));
    }
  return CM_OK;
}

static cm_status add_lone_result(const diff_task *task, version owner, const dataflow_port *port,
                                 const operation *result) {
  if (job_allows(task->job, "one-sided")) {
    note(task->job, "one-sided", result->where, "only %s has the result %s, which is left out",
         version_name(task, owner), port->name);
    return CM_OK;
  }
  const char *values[VERSIONS] = {"no such result", "no such result"};
  values[owner] = type_name(result->type);
  return add_plain_difference(task, port->name, values[OLD_VERSION], values[NEW_VERSION]);
}

static cm_status add_result_pair(const diff_task *task, joint_flow *joint, size_t old, size_t new) {
  const dataflow *before = joint->sides[OLD_VERSION].own, *after = joint->sides[NEW_VERSION].own;
  result_pair pair = {before->results.items[old].name,
                      {before->results.items[old].node, after->results.items[new].node}};
  term_type was = before->nodes.items[pair.own[OLD_VERSION]].type;
  term_type is = after->nodes.items[pair.own[NEW_VERSION]].type;
  if (was != is && was != TYPE_UNKNOWN && is != TYPE_UNKNOWN)
    return add_plain_difference(task, pair.name, type_name(was), type_name(is));
  PUSH(joint->flow.arena, joint->results, pair);
  return CM_OK;
}

static cm_status join_results(const diff_task *task, joint_flow *joint) {
  const dataflow *before = joint->sides[OLD_VERSION].own, *after = joint->sides[NEW_VERSION].own;
  uint32_t *partners[VERSIONS];
  TRY(pair_ports(task, joint, true, partners));
  if (before->results.count == 1 && after->results.count == 1 && partners[0][0] == NO_INDEX) {
    partners[OLD_VERSION][0] = partners[NEW_VERSION][0] = 0;
    note(task->job, "one-sided", NOWHERE, "each has one result, so %s is compared with %s",
         before->results.items[0].name, after->results.items[0].name);
  }
  for (version side = 0; side < VERSIONS; side++) {
    const dataflow *own = joint->sides[side].own;
    for (size_t i = 0; i < own->results.count; i++) {
      const dataflow_port *port = &own->results.items[i];
      if (partners[side][i] == NO_INDEX)
        TRY(add_lone_result(task, side, port, &own->nodes.items[port->node]));
      else if (side == OLD_VERSION)
        TRY(add_result_pair(task, joint, i, partners[side][i]));
    }
  }
  if (joint->results.count || task->found->differences.count)
    return CM_OK;
  return invalid(task->job, NOWHERE,
                 "the two have no result in common; give their results the same names");
}

cm_status join_flows(const diff_task *task, joint_flow *joint) {
  *joint = (joint_flow){0};
  TRY(dataflow_open(task->job->arena, &joint->flow));
  for (version side = 0; side < VERSIONS; side++) {
    const dataflow *own = joint->sides[side].own = task->of[side]->model->spec.flow;
    ALLOC(task->job->arena, joint->sides[side].input_at, own->inputs.count);
  }
  TRY(join_inputs(task, joint));
  for (version side = 0; side < VERSIONS; side++)
    TRY(add_side(joint, side));
  TRY(tell_namesakes_apart(joint));
  return join_results(task, joint);
}
