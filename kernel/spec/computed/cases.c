#include "kernel/spec/computed/cases.h"

#include "kernel/spec/computed/inquiry.h"

enum {
  MOST_CASE_STEPS = 1 << 20, /* past these, a choice within a choice counts as a formula */
  MOST_LIST_PAIRS = 16,      /* of the lists that two choices may give */
  MOST_LIST_ITEMS = 64       /* comparing two lists takes the square of this in nodes */
};

typedef struct case_lister {
  dataflow *flow;
  node_cases *cases;
  node_cases open; /* choices that are still to be taken apart */
  map place_of;    /* from a value to its case */
  size_t steps;
} case_lister;

static uint32_t holds_not(dataflow *flow, uint32_t condition) {
  return dataflow_join(flow, TERM_NOT, dataflow_join(flow, TERM_HOLDS, condition, NO_INDEX),
                       NO_INDEX);
}

/* A constant that is given to an output has been rounded, and so would look like a formula. */
static uint32_t value_node(dataflow *flow, uint32_t node) {
  node = flow->nodes.items[node].canonical;
  operation each = flow->nodes.items[node];
  const operation *exact =
      each.op == TERM_ROUND ? canonical_at(flow, node_operands(flow, node)[0]) : &each;
  if (exact->op != TERM_DECIMAL)
    return node;
  if (each.op == TERM_ROUND)
    each.constant = rational_round(exact->constant, each.index);
  if (rational_failed(each.constant))
    return NODE_NULL;
  node = dataflow_constant(flow, each.type, each.constant);
  return flow->nodes.items[node].canonical;
}

static cm_status add_case(case_lister *lister, node_case added) {
  dataflow *flow = lister->flow;
  added.value = value_node(flow, added.value);
  if (flow->nodes.items[added.value].op == TERM_SELECT && lister->steps < MOST_CASE_STEPS) {
    lister->steps += flow->nodes.items[added.value].count;
    PUSH(flow->arena, lister->open, added);
    return CM_OK;
  }
  uint32_t place = (uint32_t)lister->cases->count;
  TRY(map_intern(&lister->place_of, (slice){(const char *)&added.value, sizeof added.value},
                 &place));
  if (place == lister->cases->count)
    PUSH(flow->arena, *lister->cases, added);
  else
    lister->cases->items[place].when =
        dataflow_join(flow, TERM_OR, lister->cases->items[place].when, added.when);
  return flow->status;
}

static cm_status take_apart(case_lister *lister, node_case choice) {
  dataflow *flow = lister->flow;
  uint32_t open = choice.when;
  for (size_t i = 0; i < flow->nodes.items[choice.value].count; i += 2) {
    uint32_t condition = node_operands(flow, choice.value)[i];
    uint32_t holds = dataflow_join(flow, TERM_HOLDS, condition, NO_INDEX);
    uint32_t chosen = dataflow_join(flow, TERM_AND, open, holds);
    TRY(add_case(lister, (node_case){chosen, node_operands(flow, choice.value)[i + 1]}));
    open = dataflow_join(flow, TERM_AND, open, holds_not(flow, condition));
  }
  return add_case(lister, (node_case){open, NODE_NULL});
}

cm_status list_cases(dataflow *flow, uint32_t node, node_cases *cases) {
  case_lister lister = {flow, cases, .place_of.arena = flow->arena};
  *cases = (node_cases){0};
  if (flow->nodes.items[node].type != TYPE_BOOLEAN)
    TRY(add_case(&lister, (node_case){NODE_TRUE, node}));
  else
    for (uint32_t value = NODE_NULL; value <= NODE_TRUE; value++)
      TRY(add_case(&lister, (node_case){dataflow_join(flow, TERM_EQUAL, node, value), value}));
  for (size_t next = 0; next < lister.open.count; next++)
    TRY(take_apart(&lister, lister.open.items[next]));
  return flow->status;
}

/* ---- Differences ---- */

static uint32_t node_of_choice(dataflow *flow, uint32_t condition, uint32_t then,
                               uint32_t otherwise) {
  return dataflow_add(flow, (operation){.op = TERM_SELECT, .type = flow->nodes.items[then].type},
                      (uint32_t[]){condition, then, NODE_TRUE, otherwise}, 4);
}

/* A list by its places: whether each has an item, and which. */
typedef struct list_places {
  uint32_t filled[MOST_LIST_ITEMS], item[MOST_LIST_ITEMS];
} list_places;

/* From the last pair to the first: one that holds moves all later items up by a place. */
static list_places place_items(dataflow *flow, uint32_t list) {
  list_places places;
  size_t count = flow->nodes.items[list].count / 2;
  for (size_t at = 0; at < MOST_LIST_ITEMS; at++) {
    places.filled[at] = NODE_FALSE;
    places.item[at] = NODE_NULL;
  }
  for (size_t pair = count; pair--;) {
    uint32_t present = node_operands(flow, list)[2 * pair];
    uint32_t item = node_operands(flow, list)[2 * pair + 1];
    for (size_t at = count - pair; at--;) {
      places.filled[at] =
          node_of_choice(flow, present, at ? places.filled[at - 1] : NODE_TRUE, places.filled[at]);
      places.item[at] =
          node_of_choice(flow, present, at ? places.item[at - 1] : item, places.item[at]);
    }
  }
  return places;
}

static bool is_short_list(const operation *node) {
  return node->op == TERM_LIST && node->count <= 2 * MOST_LIST_ITEMS;
}

static uint32_t node_of_inequality(dataflow *flow, uint32_t a, uint32_t b) {
  bool first_typed = flow->nodes.items[a].type != TYPE_UNKNOWN;
  return dataflow_join(flow, TERM_UNEQUAL, first_typed ? a : b, first_typed ? b : a);
}

static uint32_t lists_differ(dataflow *flow, uint32_t a, uint32_t b) {
  list_places left = place_items(flow, a), right = place_items(flow, b);
  uint32_t any = NODE_FALSE;
  for (size_t at = 0; 2 * at < MAX(flow->nodes.items[a].count, flow->nodes.items[b].count); at++) {
    uint32_t filled = node_of_inequality(flow, left.filled[at], right.filled[at]);
    uint32_t item = node_of_inequality(flow, left.item[at], right.item[at]);
    any = dataflow_join(flow, TERM_OR, any, dataflow_join(flow, TERM_OR, filled, item));
  }
  return any;
}

/* No solver sees into a list, so each pair of those that the two may give is taken apart. Leaves
   `*differ` as it is if they are too many. */
static cm_status chosen_lists_differ(dataflow *flow, uint32_t a, uint32_t b, uint32_t *differ) {
  node_cases left, right;
  TRY(list_cases(flow, a, &left));
  TRY(list_cases(flow, b, &right));
  if (left.count * right.count > MOST_LIST_PAIRS)
    return CM_OK;
  *differ = NODE_FALSE;
  for (size_t i = 0; i < left.count * right.count; i++) {
    node_case one = left.items[i / right.count], other = right.items[i % right.count];
    if (one.value == other.value)
      continue;
    bool are_short = is_short_list(&flow->nodes.items[one.value]) &&
                     is_short_list(&flow->nodes.items[other.value]);
    uint32_t unlike = (are_short ? lists_differ : node_of_inequality)(flow, one.value, other.value);
    uint32_t both = dataflow_join(flow, TERM_AND, one.when, other.when);
    *differ = dataflow_join(flow, TERM_OR, *differ, dataflow_join(flow, TERM_AND, both, unlike));
  }
  return flow->status;
}

/* Joins to `*formula` that the value is not a constant. */
static cm_status index_cases(dataflow *flow, uint32_t node, map *when_of, uint32_t *same,
                             uint32_t *formula) {
  node_cases cases;
  TRY(list_cases(flow, node, &cases));
  for (size_t i = 0; i < cases.count; i++) {
    node_case each = cases.items[i];
    slice key = {(const char *)&each.value, sizeof each.value};
    uint32_t other = map_find(when_of, key);
    if (other != NO_INDEX)
      *same = dataflow_join(flow, TERM_OR, *same, dataflow_join(flow, TERM_AND, other, each.when));
    if (flow->nodes.items[each.value].op != TERM_DECIMAL)
      *formula = dataflow_join(flow, TERM_OR, *formula, each.when);
    TRY(map_intern(when_of, key, &each.when));
  }
  return CM_OK;
}

cm_status node_of_difference(dataflow *flow, uint32_t a, uint32_t b, uint32_t *differ) {
  a = flow->nodes.items[a].canonical;
  b = flow->nodes.items[b].canonical;
  *differ = a == b ? NODE_FALSE : NO_INDEX;
  if (a != b && (flow->nodes.items[a].type == TYPE_LIST || flow->nodes.items[a].op == TERM_LIST))
    TRY(chosen_lists_differ(flow, a, b, differ));
  if (*differ != NO_INDEX)
    return flow->status;
  map when_of = {.arena = flow->arena};
  uint32_t same = NODE_FALSE, formula = NODE_FALSE;
  TRY(index_cases(flow, a, &when_of, &same, &formula));
  TRY(index_cases(flow, b, &when_of, &same, &formula));
  if (formula != NODE_FALSE) {
    uint32_t equal = holds_not(flow, node_of_inequality(flow, a, b));
    same = dataflow_join(flow, TERM_OR, same, dataflow_join(flow, TERM_AND, formula, equal));
  }
  *differ = holds_not(flow, same);
  return flow->status;
}
