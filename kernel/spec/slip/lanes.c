#include "kernel/spec/slip/lanes.h"

#include "kernel/spec/slip/knobs.h"

/* ---- Reading a node ---- */

typedef struct number_view {
  const rational *right, *wrong;
  uint64_t differs;
  size_t stride; /* 0 for a constant */
} number_view;

static number_view view_of(const lane_set *lanes, uint32_t node) {
  const slip_list *list = lanes->list;
  uint32_t canonical = node_at(list, node)->canonical;
  number_view view = {.right = &node_at(list, canonical)->constant};
  if (canonical < list->node_count && lanes->right[canonical].numbers)
    view = (number_view){lanes->right[canonical].numbers, .stride = 1};
  if (node < list->node_count) {
    view.wrong = lanes->wrong[node].numbers;
    view.differs = lanes->differs[node];
  }
  return view;
}

static const rational *view_at(const number_view *view, size_t lane) {
  return view->differs >> lane & 1 ? &view->wrong[lane] : &view->right[lane * view->stride];
}

static truth_word evaluate_truth(lane_set *lanes, uint32_t node, uint64_t mask,
                                 uint64_t *overflowed);

truth_word lanes_truth(lane_set *lanes, uint32_t node, uint64_t mask) {
  uint64_t overflowed = 0;
  if (node >= lanes->list->node_count)
    return evaluate_truth(lanes, node, mask, &overflowed);
  return lanes->differs[node] ? lanes->wrong[node].truth
                              : lanes->right[node_at(lanes->list, node)->canonical].truth;
}

typedef struct one_lane {
  lane_set *lanes;
  size_t lane;
} one_lane;

/* A number that a slip brings in has no place in the lanes, and is computed where it is read. */
static bool is_computed_on_demand(const slip_list *list, uint32_t node) {
  return node >= list->node_count && node_at(list, node)->count &&
         node_at(list, node)->type != TYPE_BOOLEAN;
}

static bool has_views(const slip_list *list, uint32_t node) {
  for (size_t i = 0; node >= list->node_count && i < node_at(list, node)->count; i++)
    if (is_computed_on_demand(list, node_operands(&list->flow, node)[i]))
      return false;
  return true;
}

static rational value_in_lane(const void *context, uint32_t node) {
  const one_lane *at = context;
  uint64_t bit = UINT64_C(1) << at->lane;
  at->lanes->work += TICKS_PER_NUMBER;
  if (is_computed_on_demand(at->lanes->list, node))
    return apply_operation(&at->lanes->list->flow, node, value_in_lane, at);
  if (node_at(at->lanes->list, node)->type != TYPE_BOOLEAN) {
    number_view view = view_of(at->lanes, node);
    return *view_at(&view, at->lane);
  }
  truth_word truth = lanes_truth(at->lanes, node, bit);
  return (truth.yes | truth.no) & bit ? rational_of((truth.yes & bit) != 0) : RATIONAL_UNDEFINED;
}

/* ---- Computing a node ---- */

static truth_word evaluate_connective(lane_set *lanes, uint32_t node, uint64_t mask) {
  const operation *each = node_at(lanes->list, node);
  truth_word result =
      each->op == TERM_AND ? (truth_word){ALL_LANES, 0} : (truth_word){0, ALL_LANES};
  for (size_t i = 0; i < each->count; i++) {
    truth_word next = lanes_truth(lanes, node_operands(&lanes->list->flow, node)[i], mask);
    if (each->op == TERM_AND)
      result = (truth_word){result.yes & next.yes, result.no | next.no};
    else if (each->op == TERM_XOR)
      result = (truth_word){(result.yes & next.no) | (result.no & next.yes),
                            (result.yes & next.yes) | (result.no & next.no)};
    else
      result = (truth_word){result.yes | next.yes, result.no & next.no};
  }
  lanes->work += each->count * TICKS_PER_WORD;
  if (each->op == TERM_NOT)
    return (truth_word){result.no, result.yes};
  return each->op == TERM_HOLDS ? (truth_word){result.yes, ~result.yes} : result;
}

static truth_word test_range(lane_set *lanes, plain_comparison range, uint64_t mask) {
  const int64_t *steps = lanes->steps[range.input];
  uint64_t within = 0;
  FOR_EACH_LANE (lane, mask) {
    within |= (uint64_t)((steps[lane] >= range.low) & (steps[lane] <= range.high)) << lane;
    lanes->work++;
  }
  return range.outside ? (truth_word){~within, within} : (truth_word){within, ~within};
}

static void evaluate_select(lane_set *lanes, uint32_t node, uint64_t mask, rational *numbers) {
  const uint32_t *operands = node_operands(&lanes->list->flow, node);
  for (size_t i = 0; mask && i < node_at(lanes->list, node)->count; i += 2) {
    uint64_t taken = mask & lanes_truth(lanes, operands[i], mask).yes;
    lanes->work += TICKS_PER_WORD;
    if (!taken)
      continue;
    number_view value = view_of(lanes, operands[i + 1]);
    FOR_EACH_LANE (lane, taken)
      numbers[lane] = *view_at(&value, lane);
    mask &= ~taken;
  }
  FOR_EACH_LANE (lane, mask)
    numbers[lane] = RATIONAL_UNDEFINED;
}

static void evaluate_numbers(lane_set *lanes, uint32_t node, uint64_t mask, rational *numbers) {
  const dataflow *flow = &lanes->list->flow;
  const operation *each = &flow->nodes.items[node];
  const uint32_t *operands = node_operands(flow, node);
  bool binary = !flow->rounds && each->count == 2 &&
                (is_arithmetic(each->op) || each->op == TERM_MIN || each->op == TERM_MAX);
  lanes->work += count_ones(mask) * TICKS_PER_NUMBER;
  if (each->op == TERM_SELECT && each->type != TYPE_BOOLEAN && has_views(lanes->list, node)) {
    evaluate_select(lanes, node, mask, numbers);
  } else if (each->op == TERM_VARIABLE) {
    FOR_EACH_LANE (lane, mask)
      numbers[lane] = domain_value(each->domain, lanes->steps[each->index][lane]);
  } else if (binary && has_views(lanes->list, node)) {
    number_view a = view_of(lanes, operands[0]), b = view_of(lanes, operands[1]);
    FOR_EACH_LANE (lane, mask)
      numbers[lane] = apply_binary(each->op, *view_at(&a, lane), *view_at(&b, lane));
  } else {
    FOR_EACH_LANE (lane, mask)
      numbers[lane] = apply_operation(flow, node, value_in_lane, &(one_lane){lanes, lane});
  }
}

static bool has_boolean_operand(const dataflow *flow, uint32_t node) {
  return flow->nodes.items[node_operands(flow, node)[0]].type == TYPE_BOOLEAN ||
         flow->nodes.items[node_operands(flow, node)[1]].type == TYPE_BOOLEAN;
}

static bool operands_are_right(const lane_set *lanes, uint32_t node) {
  if (node >= lanes->list->node_count)
    return true;
  const uint32_t *operands = node_operands(&lanes->list->flow, node);
  return !(lanes->differs[operands[0]] | lanes->differs[operands[1]]);
}

/* Returns the lanes that it leaves undone, in which a side is null or has overflowed. */
static uint64_t compare_numbers(lane_set *lanes, uint32_t node, uint64_t mask, truth_word *truth) {
  const uint32_t *operands = node_operands(&lanes->list->flow, node);
  number_view left = view_of(lanes, operands[0]), right = view_of(lanes, operands[1]);
  uint64_t by_order[3] = {0}, less = 0, greater = 0, failed = 0;
  FOR_EACH_LANE (lane, mask) {
    const rational *a = view_at(&left, lane), *b = view_at(&right, lane);
    bool fails = rational_failed(*a) || rational_failed(*b);
    int order = fails ? 0 : rational_compare(*a, *b);
    less |= (uint64_t)(order < 0) << lane;
    greater |= (uint64_t)(order > 0) << lane;
    failed |= (uint64_t)fails << lane;
  }
  lanes->work += count_ones(mask) * TICKS_PER_NUMBER / 2;
  by_order[0] = less;
  by_order[1] = mask & ~(less | greater | failed);
  by_order[2] = greater;
  for (int order = -1; order <= 1; order++)
    *(comparison_accepts(node_at(lanes->list, node)->op, order) ? &truth->yes : &truth->no) |=
        by_order[order + 1];
  return failed;
}

static truth_word evaluate_truth(lane_set *lanes, uint32_t node, uint64_t mask,
                                 uint64_t *overflowed) {
  const slip_list *list = lanes->list;
  /* Most slips are such, and their nodes are seldom in the cache. */
  if (node < list->ranges.count && list->ranges.items[node].input != NO_INDEX &&
      operands_are_right(lanes, node))
    return test_range(lanes, list->ranges.items[node], mask);
  term_op op = node_at(list, node)->op;
  if (is_connective(op) || op == TERM_NAME || op == TERM_HOLDS)
    return evaluate_connective(lanes, node, mask);
  rational numbers[WORD_BITS];
  truth_word truth = {0};
  if (is_comparison(op) && !has_boolean_operand(&list->flow, node) && has_views(list, node))
    mask = compare_numbers(lanes, node, mask, &truth);
  if (mask)
    evaluate_numbers(lanes, node, mask, numbers);
  FOR_EACH_LANE (lane, mask) {
    truth.yes |= (uint64_t)value_holds(numbers[lane]) << lane;
    truth.no |= (uint64_t)(numbers[lane].denominator && !numbers[lane].numerator) << lane;
    *overflowed |= (uint64_t)rational_overflowed(numbers[lane]) << lane;
  }
  return truth;
}

uint64_t lanes_evaluate(lane_set *lanes, uint32_t node, uint32_t like, uint64_t mask,
                        lane_values *computed, uint64_t *overflowed) {
  uint32_t canonical = node_at(lanes->list, like)->canonical;
  lanes->work += TICKS_PER_NODE;
  if (node_at(lanes->list, like)->type == TYPE_BOOLEAN) {
    truth_word right = lanes->right[canonical].truth;
    truth_word now = evaluate_truth(lanes, node, mask, overflowed);
    uint64_t changed = mask & ((now.yes ^ right.yes) | (now.no ^ right.no));
    computed->truth = (truth_word){right.yes ^ (changed & (now.yes ^ right.yes)),
                                   right.no ^ (changed & (now.no ^ right.no))};
    return changed;
  }
  number_view right = view_of(lanes, canonical);
  uint64_t changed = 0;
  right.differs = 0;
  evaluate_numbers(lanes, node, mask, computed->numbers);
  FOR_EACH_LANE (lane, mask) {
    changed |= (uint64_t)!values_equal(computed->numbers[lane], *view_at(&right, lane)) << lane;
    *overflowed |= (uint64_t)rational_overflowed(computed->numbers[lane]) << lane;
  }
  return changed;
}

/* ---- The right values ---- */

static void mark_stale(lane_set *lanes, index_list nodes, uint64_t mask) {
  schedule(&lanes->events, nodes);
  for (size_t i = 0; i < nodes.count; i++)
    lanes->stale[nodes.items[i]] |= mask;
}

void lanes_set(lane_set *lanes, size_t input, const int64_t *steps, uint64_t mask) {
  uint32_t node = lanes->list->flow.inputs.items[input].node;
  uint64_t changed = 0;
  FOR_EACH_LANE (lane, mask) {
    changed |= (uint64_t)(lanes->steps[input][lane] != steps[lane]) << lane;
    lanes->steps[input][lane] = steps[lane];
  }
  lanes->work += count_ones(mask);
  if (changed)
    mark_stale(lanes, (index_list){&node, 1, 1}, changed);
}

void lanes_settle(lane_set *lanes) {
  rational numbers[WORD_BITS];
  lanes->version += lanes->events.count > 0;
  while (lanes->events.count) {
    uint32_t node = next_event(&lanes->events);
    lane_values *right = &lanes->right[node], computed = {.numbers = numbers};
    uint64_t overflowed = 0;
    uint64_t changed =
        lanes_evaluate(lanes, node, node, lanes->stale[node], &computed, &overflowed);
    lanes->stale[node] = 0;
    right->truth = computed.truth;
    FOR_EACH_LANE (lane, right->numbers ? changed : 0)
      right->numbers[lane] = numbers[lane];
    if (changed)
      mark_stale(lanes, lanes->list->dependents[node], changed);
  }
}

void lanes_load(lane_set *lanes, const int64_t *const *tests, size_t count) {
  for (size_t input = 0; input < lanes->list->flow.inputs.count; input++) {
    int64_t steps[WORD_BITS];
    for (size_t lane = 0; lane < count; lane++)
      steps[lane] = tests[lane][input];
    lanes_set(lanes, input, steps, low_ones(count));
  }
  lanes_settle(lanes);
}

void lane_to_test(const lane_set *lanes, size_t lane, int64_t *steps) {
  for (size_t input = 0; input < lanes->list->flow.inputs.count; input++)
    steps[input] = lanes->steps[input][lane];
}

cm_status lanes_open(arena *arena, const slip_list *list, lane_set *lanes) {
  const dataflow *flow = &list->flow;
  *lanes = (lane_set){.list = list};
  ALLOC(arena, lanes->steps, flow->inputs.count);
  ALLOC(arena, lanes->right, list->node_count);
  ALLOC(arena, lanes->wrong, list->node_count);
  ALLOC(arena, lanes->stale, list->node_count);
  ALLOC(arena, lanes->differs, list->node_count);
  ALLOC(arena, lanes->events.pending, words_for(list->node_count));
  for (size_t input = 0; input < flow->inputs.count; input++)
    for (size_t lane = 0; lane < WORD_BITS; lane++)
      lanes->steps[input][lane] = input_domain(flow, input)->low;
  for (uint32_t node = 0; node < list->node_count; node++) {
    const operation *each = node_at(list, node);
    if (each->canonical != node)
      continue;
    if (each->type != TYPE_BOOLEAN && each->op != TERM_DECIMAL)
      ALLOC(arena, lanes->right[node].numbers, WORD_BITS);
    if (each->type == TYPE_BOOLEAN || each->op != TERM_DECIMAL)
      mark_stale(lanes, (index_list){&node, 1, 1}, ALL_LANES);
  }
  lanes_settle(lanes);
  return CM_OK;
}
