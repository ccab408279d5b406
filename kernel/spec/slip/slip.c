#include "kernel/spec/slip/slip.h"

#include <assert.h>

#include "base/limits.h"
#include "kernel/spec/slip/slip_graph.h"

typedef struct slip_lister {
  job *job;
  arena *arena;
  slip_list *list;
  dataflow *flow;
  unsigned classes;
  index_list operands;
  uint32_t *cause_of; /* for each canonical node, its place among the causes; or NO_INDEX */
} slip_lister;

static bool wants(const slip_lister *lister, slip_class class) {
  return lister->classes >> class & 1;
}

static cm_status check_count(job *job, uint64_t faults) {
  if (faults <= LIMIT_FAULTS)
    return CM_OK;
  return refuse(job, NOWHERE,
                "the spec has at least %s faults, and the limit is %s; use --strategy mcdc, which "
                "has far fewer",
                grouped(faults).text, grouped(LIMIT_FAULTS).text);
}

static cm_status add_slip(slip_lister *lister, slip_class class, uint32_t site, uint32_t wrong) {
  if (wants(lister, class))
    PUSH(lister->arena, lister->list->slips,
         (slip){site, wrong, class, node_read_beside(lister->list, site, wrong)});
  /* Each slip has nodes of its own, so it costs as much as many stand-ins. */
  return check_count(lister->job, lister->list->slips.count * (LIMIT_FAULTS / LIMIT_SLIPS));
}

/* Leaves the node's operands in `lister->operands`, to be changed. */
static cm_status copy_operands(slip_lister *lister, uint32_t node) {
  lister->operands.count = 0;
  for (size_t i = 0; i < node_at(lister->list, node)->count; i++)
    PUSH(lister->arena, lister->operands, node_operands(lister->flow, node)[i]);
  return CM_OK;
}

/* The site becomes this operation of `lister->operands`. */
static cm_status add_variant(slip_lister *lister, slip_class class, uint32_t site, term_op op) {
  if (!wants(lister, class))
    return CM_OK;
  operation variant = {.op = op,
                       .type = node_at(lister->list, site_node(lister->list, site))->type};
  return add_slip(
      lister, class, site,
      dataflow_add(lister->flow, variant, lister->operands.items, lister->operands.count));
}

static uint32_t symbol_constant(slip_lister *lister, uint32_t symbol) {
  return dataflow_constant(lister->flow, TYPE_TEXT, rational_of(symbol));
}

static bool is_typed_constant(const operation *node) {
  return node->op == TERM_DECIMAL && node->origin >= FROM_FORMULA &&
         !rational_failed(node->constant);
}

/* ---- Constants ---- */

/* Lists the constant moved either way by one in its last place, and by a step of `compared`. */
static size_t moved_constants(slip_lister *lister, uint32_t node, const value_domain *compared,
                              uint32_t moved[4]) {
  operation constant = *node_at(lister->list, node);
  if (!is_typed_constant(&constant) || (constant.type != TYPE_NUMBER && constant.type != TYPE_DATE))
    return 0;
  rational steps[2] = {{1, constant.constant.denominator},
                       rational_from_steps(1, compared ? compared->decimals : 0)};
  size_t count = compared && !values_equal(steps[0], steps[1]) ? 4 : 2;
  for (size_t i = 0; i < count; i++) {
    rational step = i % 2 ? steps[i / 2] : rational_negate(steps[i / 2]);
    moved[i] =
        dataflow_constant(lister->flow, constant.type, rational_add(constant.constant, step));
  }
  return count;
}

/* The constants of a comparison have their slips there, where they are quicker to simulate. */
static cm_status add_constant_slips(slip_lister *lister, uint32_t node) {
  const slip_list *list = lister->list;
  index_list users = list->users[node];
  term_op user = users.count == 1 ? node_at(list, users.items[0])->op : TERM_NAME;
  operation constant = *node_at(list, node);
  if (!is_typed_constant(&constant) || is_comparison(user) || user == TERM_IN)
    return CM_OK;
  uint32_t moved[4];
  for (size_t i = 0, count = moved_constants(lister, node, NULL, moved); i < count; i++)
    TRY(add_slip(lister, SLIP_CONSTANT, node, moved[i]));
  for (size_t i = 0; constant.domain && i < constant.domain->symbols.count; i++)
    if (constant.domain->symbols.items[i] != constant.constant.numerator)
      TRY(add_slip(lister, SLIP_VALUE, node,
                   symbol_constant(lister, constant.domain->symbols.items[i])));
  return CM_OK;
}

/* Of a comparison, or of a test for membership. */
static cm_status add_threshold_slips(slip_lister *lister, uint32_t site) {
  uint32_t node = site_node(lister->list, site), moved[4];
  TRY(copy_operands(lister, node));
  uint32_t *operands = lister->operands.items;
  for (size_t at = 0; at < lister->operands.count; at++) {
    uint32_t typed = operands[at];
    const value_domain *compared = node_at(lister->list, operands[at == 0])->domain;
    for (size_t i = 0, count = moved_constants(lister, typed, compared, moved); i < count; i++) {
      operands[at] = moved[i];
      TRY(add_variant(lister, SLIP_CONSTANT, site, node_at(lister->list, node)->op));
    }
    operands[at] = typed;
  }
  return CM_OK;
}

/* An input that is to equal a number has a threshold on each side of it. */
static cm_status add_widened_slips(slip_lister *lister, uint32_t node) {
  dataflow *flow = lister->flow;
  plain_comparison range = lister->list->ranges.items[node];
  if (range.input == NO_INDEX || !is_equality(node_at(lister->list, node)->op) ||
      range.low > range.high)
    return CM_OK;
  const value_domain *domain = input_domain(flow, range.input);
  for (int64_t step = range.low - 1; step <= range.low + 1; step += 2) {
    if (step < domain->low || step > domain->high || range.low > domain->high)
      continue;
    uint32_t beside = dataflow_constant(flow, domain->type, domain_value(domain, step));
    uint32_t taken = dataflow_join(flow, TERM_EQUAL, flow->inputs.items[range.input].node, beside);
    TRY(add_slip(lister, SLIP_CONSTANT, node, dataflow_join(flow, TERM_XOR, node, taken)));
  }
  return CM_OK;
}

/* ---- Comparisons ---- */

static cm_status add_choice_slips(slip_lister *lister, uint32_t node, size_t constant_at) {
  operation compare = *node_at(lister->list, node);
  uint32_t *operands = lister->operands.items;
  const value_domain *choices = node_at(lister->list, operands[!constant_at])->domain;
  rational typed = node_at(lister->list, operands[constant_at])->constant;
  for (size_t i = 0; choices && i < choices->symbols.count; i++) {
    operands[constant_at] = symbol_constant(lister, choices->symbols.items[i]);
    bool same = values_equal(typed, rational_of(choices->symbols.items[i]));
    if (!same || compare.op != TERM_EQUAL)
      TRY(add_variant(lister, SLIP_VALUE, node, TERM_EQUAL));
    if (!same || compare.op != TERM_UNEQUAL)
      TRY(add_variant(lister, SLIP_VALUE, node, TERM_UNEQUAL));
  }
  return CM_OK;
}

/* A value more or less. */
static cm_status add_membership_slips(slip_lister *lister, uint32_t node, uint32_t subject) {
  const value_domain *choices = node_at(lister->list, subject)->domain;
  bool is_choice = choices && choices->symbols.count;
  size_t count = is_choice ? choices->symbols.count : node_at(lister->list, node)->count - 1;
  for (size_t i = 0; i < count; i++) {
    uint32_t value = is_choice ? symbol_constant(lister, choices->symbols.items[i])
                               : node_operands(lister->flow, node)[i + 1];
    uint32_t taken = dataflow_join(lister->flow, TERM_EQUAL, subject, value);
    TRY(add_slip(lister, SLIP_VALUE, node, dataflow_join(lister->flow, TERM_XOR, node, taken)));
  }
  return CM_OK;
}

static cm_status add_comparison_slips(slip_lister *lister, uint32_t node) {
  operation compare = *node_at(lister->list, node);
  TRY(add_threshold_slips(lister, node));
  assert(lister->operands.count);
  const uint32_t *operands = lister->operands.items;
  term_type type = node_at(lister->list, operands[0])->type;
  bool constant_first = node_at(lister->list, operands[0])->op == TERM_DECIMAL;
  if (compare.op == TERM_IN ||
      (type == TYPE_TEXT && compare.origin == FROM_CELL && !constant_first))
    return add_membership_slips(lister, node, operands[0]);
  if (type == TYPE_TEXT && node_at(lister->list, operands[!constant_first])->op == TERM_DECIMAL)
    return add_choice_slips(lister, node, !constant_first);
  bool ordered = type == TYPE_NUMBER || type == TYPE_DATE;
  if (ordered && compare.origin == FROM_FORMULA)
    TRY(add_widened_slips(lister, node));
  for (term_op op = TERM_LESS; compare.origin == FROM_FORMULA && op <= TERM_AT_LEAST; op++)
    if (op != compare.op && (ordered || is_equality(op)))
      TRY(add_variant(lister, SLIP_COMPARISON, node, op));
  return CM_OK;
}

/* ---- Operators and names ---- */

static term_op twin_of(term_op op) {
  static const term_op twins[][2] = {{TERM_AND, TERM_OR},
                                     {TERM_ADD, TERM_SUBTRACT},
                                     {TERM_MULTIPLY, TERM_DIVIDE},
                                     {TERM_MIN, TERM_MAX}};
  for (size_t i = 0; i < COUNT_OF(twins); i++)
    if (op == twins[i][0] || op == twins[i][1])
      return twins[i][op == twins[i][0]];
  return op;
}

static cm_status add_arithmetic_slips(slip_lister *lister, uint32_t node) {
  term_op op = node_at(lister->list, node)->op;
  TRY(copy_operands(lister, node));
  for (size_t i = 0; i < lister->operands.count; i++)
    if (node_at(lister->list, lister->operands.items[i])->origin != FROM_READER)
      TRY(add_slip(lister, SLIP_ARITHMETIC, node, lister->operands.items[i]));
  if (op == TERM_DIVIDE && wants(lister, SLIP_ROUNDING))
    TRY(add_slip(lister, SLIP_ROUNDING, node,
                 dataflow_join(lister->flow, TERM_FLOOR, node, NO_INDEX)));
  return twin_of(op) == op ? CM_OK : add_variant(lister, SLIP_ARITHMETIC, node, twin_of(op));
}

/* A date is easily taken for any other, and a number for one of the same range. */
static bool are_confusable(const value_domain *a, const value_domain *b) {
  return a->type == b->type && (a->type == TYPE_DATE || (a->low == b->low && a->high == b->high &&
                                                         a->decimals == b->decimals));
}

/* An output's digits are cut off, or its halves go to the even step. */
static cm_status add_rounding_slips(slip_lister *lister, uint32_t node) {
  dataflow *flow = lister->flow;
  uint32_t exact = node_operands(flow, node)[0];
  if (!wants(lister, SLIP_ROUNDING) || node_at(lister->list, exact)->op == TERM_DECIMAL)
    return CM_OK;
  rational step = rational_from_steps(1, node_at(lister->list, node)->index);
  uint32_t unit = dataflow_constant(flow, TYPE_NUMBER, step);
  uint32_t steps = dataflow_join(flow, TERM_DIVIDE, exact, unit);
  uint32_t down =
      dataflow_join(flow, TERM_MULTIPLY, dataflow_join(flow, TERM_FLOOR, steps, NO_INDEX), unit);
  TRY(add_slip(lister, SLIP_ROUNDING, node, down));
  uint32_t pairs =
      dataflow_join(flow, TERM_DIVIDE, steps, dataflow_constant(flow, TYPE_NUMBER, rational_of(2)));
  uint32_t rest =
      dataflow_join(flow, TERM_SUBTRACT, pairs, dataflow_join(flow, TERM_FLOOR, pairs, NO_INDEX));
  uint32_t half_above_even =
      dataflow_join(flow, TERM_EQUAL, rest, dataflow_constant(flow, TYPE_NUMBER, (rational){1, 4}));
  return add_slip(lister, SLIP_ROUNDING, node,
                  dataflow_add(flow, (operation){.op = TERM_SELECT, .type = TYPE_NUMBER},
                               (uint32_t[]){half_above_even, down, NODE_TRUE, node}, 4));
}

/* Like a constant's, these slips move to a comparison that is the only user. */
static cm_status add_wrong_inputs(slip_lister *lister, uint32_t node) {
  const dataflow *flow = lister->flow;
  operation used = *node_at(lister->list, node_operands(flow, node)[0]);
  if (used.op != TERM_VARIABLE || (used.type != TYPE_NUMBER && used.type != TYPE_DATE))
    return CM_OK;
  index_list users = lister->list->users[node];
  bool compared = users.count == 1 && is_comparison(node_at(lister->list, users.items[0])->op);
  uint32_t site = compared ? users.items[0] : node;
  TRY(copy_operands(lister, site));
  uint32_t *use = &lister->operands.items[compared && lister->operands.items[1] == node];
  for (size_t i = 0; wants(lister, SLIP_INPUT) && i < flow->inputs.count; i++) {
    if (i == used.index || !are_confusable(used.domain, input_domain(flow, i)))
      continue;
    *use = flow->inputs.items[i].node;
    TRY(add_variant(lister, SLIP_INPUT, site, node_at(lister->list, site)->op));
  }
  return CM_OK;
}

static cm_status add_logic_slips(slip_lister *lister, uint32_t node) {
  operation written = *node_at(lister->list, node);
  bool constant = written.op == TERM_DECIMAL;
  for (uint32_t stuck = NODE_FALSE; stuck <= NODE_TRUE; stuck++)
    if (written.canonical != stuck)
      TRY(add_slip(lister, SLIP_STUCK, node, stuck));
  if (written.origin != FROM_FORMULA || constant)
    return CM_OK;
  if (wants(lister, SLIP_NEGATED))
    TRY(add_slip(lister, SLIP_NEGATED, node,
                 dataflow_join(lister->flow, TERM_NOT, node, NO_INDEX)));
  bool has_causes = lister->list->causes.count > 0;
  if (wants(lister, SLIP_REPLACED) && lister->cause_of[written.canonical] != NO_INDEX)
    PUSH(lister->arena, lister->list->rows, (stand_in_row){node, STAND_IN_REPLACES});
  if (written.op != TERM_AND && written.op != TERM_OR)
    return CM_OK;
  for (stand_in kind = STAND_IN_EXTRA; kind <= STAND_IN_EXTRA_NEGATED; kind++)
    if (wants(lister, SLIP_EXTRA) && has_causes)
      PUSH(lister->arena, lister->list->rows, (stand_in_row){node, kind});
  TRY(copy_operands(lister, node));
  return add_variant(lister, SLIP_OPERATOR, node, twin_of(written.op));
}

static cm_status add_node_slips(slip_lister *lister, uint32_t node) {
  operation written = *node_at(lister->list, node);
  if (written.type == TYPE_BOOLEAN)
    TRY(add_logic_slips(lister, node));
  if (written.origin == FROM_TARGET)
    return CM_OK;
  if (is_comparison(written.op) || written.op == TERM_IN)
    return add_comparison_slips(lister, node);
  if (written.type == TYPE_BOOLEAN)
    return CM_OK;
  if (written.op == TERM_NAME)
    return written.origin == FROM_FORMULA ? add_wrong_inputs(lister, node) : CM_OK;
  if (twin_of(written.op) != written.op || written.op == TERM_ABS || written.op == TERM_FLOOR)
    return add_arithmetic_slips(lister, node);
  return add_constant_slips(lister, node);
}

/* Two neighbours that change places are the first one giving way to the second. */
static cm_status add_rule_slips(slip_lister *lister, size_t index) {
  dataflow *flow = lister->flow;
  uint32_t condition = flow->rules.items[index].condition;
  uint32_t watcher = (uint32_t)(lister->list->node_count - flow->rules.count + index);
  lister->list->is_result[watcher] = true; /* but no user, so no other fault shows there */
  TRY(add_slip(lister, SLIP_UNAPPLIED, watcher, NODE_FALSE));
  TRY(add_slip(lister, SLIP_LOST_RULE, condition, NODE_FALSE));
  if (!wants(lister, SLIP_ORDER) || index + 1 == flow->rules.count ||
      !flow->rules.items[index + 1].is_else)
    return CM_OK;
  uint32_t next = dataflow_join(flow, TERM_HOLDS, flow->rules.items[index + 1].condition, NO_INDEX);
  uint32_t gives_way = dataflow_join(flow, TERM_NOT, next, NO_INDEX);
  return add_slip(lister, SLIP_ORDER, condition,
                  dataflow_join(flow, TERM_AND, condition, gives_way));
}

/* ---- Causes ---- */

static bool is_observed(const slip_list *list, size_t node) {
  return list->users[node].count || list->is_result[node];
}

static cm_status list_causes(slip_lister *lister) {
  slip_list *list = lister->list;
  ALLOC(lister->arena, lister->cause_of, list->node_count);
  memset(lister->cause_of, 0xff, list->node_count * sizeof *lister->cause_of);
  for (uint32_t node = 0; node < list->node_count; node++) {
    const operation *each = node_at(list, node);
    bool is_cause = each->op == TERM_VARIABLE ? each->type == TYPE_BOOLEAN
                                              : each->origin == FROM_FORMULA &&
                                                    list->ranges.items[node].input != NO_INDEX;
    if (is_cause && lister->cause_of[each->canonical] == NO_INDEX) {
      lister->cause_of[each->canonical] = (uint32_t)list->causes.count;
      PUSH(lister->arena, list->causes, node);
    }
  }
  return CM_OK;
}

/* A comparison that is written several times may be wrong in all those places. */
static cm_status add_shared_slips(slip_lister *lister) {
  slip_list *list = lister->list;
  index_list *uses;
  ALLOC(lister->arena, uses, list->node_count);
  for (uint32_t node = 0; node < list->node_count; node++) {
    const operation *each = node_at(list, node);
    if (is_comparison(each->op) && each->origin == FROM_FORMULA && is_observed(list, node))
      PUSH(lister->arena, uses[each->canonical], node);
  }
  for (size_t node = 0; node < list->node_count; node++) {
    if (uses[node].count < 2)
      continue;
    uint32_t site = (uint32_t)list->members.count;
    PUSH(lister->arena, list->members, uses[node]);
    TRY(add_slip(lister, SLIP_STUCK, site, NODE_FALSE));
    TRY(add_slip(lister, SLIP_STUCK, site, NODE_TRUE));
    TRY(add_threshold_slips(lister, site));
  }
  return CM_OK;
}

/* No cause stands in for itself, or joins an operator that has it already. */
static void unlist_own_causes(const slip_lister *lister, size_t row) {
  slip_list *list = lister->list;
  stand_in_row at = list->rows.items[row];
  bool replaces = at.kind == STAND_IN_REPLACES;
  for (size_t i = 0; i < (replaces ? 1 : node_at(list, at.site)->count); i++) {
    uint32_t node = replaces ? at.site : node_operands(&list->flow, at.site)[i];
    while (node_at(list, node)->op == TERM_NOT)
      node = node_operands(&list->flow, node)[0];
    uint32_t cause = lister->cause_of[node_at(list, node)->canonical];
    if (cause != NO_INDEX)
      bit_clear(list->listed, row_first_fault(list, row) + cause);
  }
}

static void set_first_bits(uint64_t *words, size_t count) {
  for (size_t word = 0; word < words_for(count); word++)
    words[word] = low_ones(count - word * WORD_BITS);
}

static cm_status number_faults(const slip_lister *lister) {
  slip_list *list = lister->list;
  TRY(check_count(lister->job, list->slips.count + list->rows.count * list->causes.count));
  list->slip_words = words_for(list->slips.count);
  list->row_words = words_for(list->causes.count);
  list->words = column_words(MAX(row_first_fault(list, list->rows.count), 1));
  ALLOC(lister->arena, list->listed, list->words);
  set_first_bits(list->listed, list->slips.count);
  for (size_t row = 0; row < list->rows.count; row++) {
    set_first_bits(list->listed + row_first_fault(list, row) / WORD_BITS, list->causes.count);
    unlist_own_causes(lister, row);
  }
  return CM_OK;
}

cm_status list_slips(job *job, arena *arena, const dataflow *flow, unsigned classes,
                     slip_list *list) {
  *list = (slip_list){.node_count = flow->nodes.count + flow->rules.count, .simd = simd_best()};
  slip_lister lister = {job, arena, list, &list->flow, .classes = classes};
  TRY(dataflow_copy(arena, flow, &list->flow));
  for (size_t rule = 0; rule < flow->rules.count; rule++)
    dataflow_join(&list->flow, TERM_NAME, flow->rules.items[rule].applies, NO_INDEX);
  TRY(list->flow.status);
  TRY(link_nodes(arena, list));
  TRY(find_plain_comparisons(arena, list));
  TRY(list_causes(&lister));
  for (uint32_t node = 0; node < list->node_count; node++)
    if (node_at(list, node)->origin != FROM_READER && is_observed(list, node))
      TRY(add_node_slips(&lister, node));
    else if (node_at(list, node)->op == TERM_ROUND && is_observed(list, node))
      TRY(add_rounding_slips(&lister, node));
  for (size_t rule = 0; rule < flow->rules.count; rule++)
    TRY(add_rule_slips(&lister, rule));
  TRY(add_shared_slips(&lister));
  TRY(list->flow.status);
  TRY(find_plain_comparisons(arena, list));
  return number_faults(&lister);
}

slip_class slip_class_of(const slip_list *list, size_t fault) {
  if (!is_stand_in(list, fault))
    return list->slips.items[fault].class;
  return list->rows.items[stand_in_row_of(list, fault)].kind == STAND_IN_REPLACES ? SLIP_REPLACED
                                                                                  : SLIP_EXTRA;
}

size_t next_fault(const slip_list *list, const uint64_t *set, size_t fault) {
  uint64_t skipped = low_ones(fault % WORD_BITS);
  for (size_t word = fault / WORD_BITS; word < list->words; word++, skipped = 0)
    if (set[word] & ~skipped)
      return word * WORD_BITS + lowest_one(set[word] & ~skipped);
  return SIZE_MAX;
}

uint64_t count_faults_in(const slip_list *list, const uint64_t *set) {
  return list->simd->count(set, list->words);
}
