/* FEEL's functions of lists. A list's items are known; each is in it where its guard holds. */
#include "io/read/spec/dmn/builtins.h"

/* One argument that is a list, or else the list of the arguments. Null for a lone null. */
static feel_value list_of(dmn_lowering *in, const feel_value *arguments, size_t count) {
  if (count == 1 && (arguments[0].kind == FEEL_NULL || feel_kind_of(arguments[0]) == FEEL_LIST))
    return feel_settle(in, arguments[0], FEEL_NULL);
  feel_member_list items = {0};
  for (size_t i = 0; i < count; i++)
    (void)DMN_PUSH(in, items, (feel_member){NULL, NODE_TRUE, arguments[i]});
  return feel_compound(in, FEEL_LIST, NODE_TRUE, items);
}

/* The items as nodes of one kind, with `absent` for each that is not in the list. */
static index_list padded_items(dmn_lowering *in, feel_value list, feel_kind kind, uint32_t absent) {
  index_list nodes = {0};
  for (size_t i = 0; i < list.count && dmn_spend(in, 0); i++) {
    uint32_t item = feel_node(in, list.members[i].value, kind);
    item = dmn_choose(in, list.members[i].guard, item, absent);
    (void)DMN_PUSH(in, nodes, item);
  }
  return nodes;
}

static uint32_t is_not_empty(dmn_lowering *in, feel_value list) {
  uint32_t some = NODE_FALSE;
  for (size_t i = 0; i < list.count; i++)
    some = dmn_either(in, some, list.members[i].guard);
  return dmn_both(in, some, list.node);
}

/* ---- From a list to a value ---- */

static feel_value fold_numbers(dmn_lowering *in, feel_value list, term_op op) {
  index_list nodes = padded_items(in, list, FEEL_NUMBER, dmn_number(in, op == TERM_MULTIPLY));
  if (!nodes.count)
    return NULL_VALUE;
  feel_value total = {.kind = FEEL_NUMBER, nodes.items[0]};
  for (size_t i = 1; i < nodes.count; i++)
    total = feel_arithmetic(in, op, total, feel_scalar(FEEL_NUMBER, nodes.items[i]));
  return feel_where(in, is_not_empty(in, list), total);
}

static feel_value lower_sum(dmn_lowering *in, const feel_value *arguments, size_t count) {
  return fold_numbers(in, list_of(in, arguments, count), TERM_ADD);
}

static feel_value lower_product(dmn_lowering *in, const feel_value *arguments, size_t count) {
  return fold_numbers(in, list_of(in, arguments, count), TERM_MULTIPLY);
}

static feel_value lower_count(dmn_lowering *in, const feel_value *arguments, size_t count) {
  feel_value list = list_of(in, arguments, count);
  uint32_t none = dmn_number(in, 0), one = dmn_number(in, 1), total = none;
  for (size_t i = 0; i < list.count; i++)
    total =
        dataflow_join(in->flow, TERM_ADD, total, dmn_choose(in, list.members[i].guard, one, none));
  return feel_where(in, list.node, feel_scalar(FEEL_NUMBER, total));
}

static feel_value lower_mean(dmn_lowering *in, const feel_value *arguments, size_t count) {
  feel_value list = list_of(in, arguments, count);
  uint32_t sum = feel_node(in, lower_sum(in, &list, 1), FEEL_NUMBER);
  uint32_t size = feel_node(in, lower_count(in, &list, 1), FEEL_NUMBER);
  return feel_scalar(FEEL_NUMBER, dataflow_join(in->flow, TERM_DIVIDE, sum, size));
}

/* The first item stands in for those that are absent. */
static feel_value extreme(dmn_lowering *in, feel_value list, term_op op) {
  feel_kind kind = FEEL_NULL;
  for (size_t i = 0; i < list.count && kind == FEEL_NULL; i++)
    kind = feel_kind_of(list.members[i].value);
  if (kind == FEEL_TEXT)
    return dmn_unsupported(in, "the order of strings");
  kind = kind >= FEEL_DATE && kind <= FEEL_MONTHS ? kind : FEEL_NUMBER;
  for (size_t i = 0; i < list.count; i++)
    dmn_suggest_type(in, list.members[i].value, (dmn_type){.kind = kind});
  bool is_whole = true;
  for (size_t i = 0; i < list.count; i++)
    is_whole &= list.members[i].guard == NODE_TRUE;
  uint32_t first =
      is_whole ? NODE_NULL : feel_node(in, feel_select(in, list.members, list.count), kind);
  index_list nodes = padded_items(in, list, kind, first);
  if (!nodes.count)
    return NULL_VALUE;
  operation added = {.op = op, feel_term_type(kind)};
  return feel_where(in, list.node,
                    feel_scalar(kind, dmn_written(in, added, nodes.items, nodes.count)));
}

static feel_value lower_min(dmn_lowering *in, const feel_value *arguments, size_t count) {
  return extreme(in, list_of(in, arguments, count), TERM_MIN);
}

static feel_value lower_max(dmn_lowering *in, const feel_value *arguments, size_t count) {
  return extreme(in, list_of(in, arguments, count), TERM_MAX);
}

static feel_value connective(dmn_lowering *in, feel_value list, term_op op) {
  index_list nodes = padded_items(in, list, FEEL_BOOLEAN, op == TERM_AND ? NODE_TRUE : NODE_FALSE);
  uint32_t all = dmn_written(in, (operation){.op = op}, nodes.items, nodes.count);
  return feel_where(in, list.node, feel_scalar(FEEL_BOOLEAN, all));
}

static feel_value lower_all(dmn_lowering *in, const feel_value *arguments, size_t count) {
  return connective(in, list_of(in, arguments, count), TERM_AND);
}

static feel_value lower_any(dmn_lowering *in, const feel_value *arguments, size_t count) {
  return connective(in, list_of(in, arguments, count), TERM_OR);
}

static feel_value lower_contains(dmn_lowering *in, const feel_value *arguments, size_t count) {
  (void)count;
  feel_value list = list_of(in, arguments, 1);
  return feel_where(in, list.node,
                    feel_scalar(FEEL_BOOLEAN, feel_list_contains(in, list, arguments[1])));
}

/* ---- From lists to a list ---- */

/* Adds the items of a list, and of the lists in it down to `levels`, where the guard holds. */
static void add_items(dmn_lowering *in, feel_member_list *items, feel_value value, uint32_t guard,
                      size_t levels) {
  if (!levels || feel_kind_of(value) != FEEL_LIST) {
    (void)DMN_PUSH(in, *items, (feel_member){NULL, guard, value});
    return;
  }
  value = feel_settle(in, value, FEEL_NULL);
  if (value.node != NODE_TRUE) /* a null in its place is an item */
    add_items(in, items, NULL_VALUE, dmn_both(in, guard, dmn_unless(in, value.node)), 0);
  guard = dmn_both(in, guard, value.node);
  for (size_t i = 0; i < value.count && dmn_spend(in, 1); i++)
    add_items(in, items, value.members[i].value, dmn_both(in, guard, value.members[i].guard),
              levels - 1);
}

/* The first `lists` of the arguments are lists, and any others are items. */
static feel_value gathered(dmn_lowering *in, const feel_value *arguments, size_t count,
                           size_t lists, size_t levels) {
  feel_member_list items = {0};
  uint32_t present = NODE_TRUE;
  for (size_t i = 0; i < count; i++) {
    feel_value value = i < lists ? list_of(in, &arguments[i], 1) : arguments[i];
    if (i < lists) {
      present = dmn_both(in, present, dmn_holds(in, value.node));
      value.node = value.kind == FEEL_LIST ? NODE_TRUE : value.node;
    }
    add_items(in, &items, value, NODE_TRUE, i < lists ? levels : 0);
  }
  return feel_compound(in, FEEL_LIST, present, items);
}

static feel_value lower_append(dmn_lowering *in, const feel_value *arguments, size_t count) {
  return gathered(in, arguments, count, 1, 1);
}

static feel_value lower_concatenate(dmn_lowering *in, const feel_value *arguments, size_t count) {
  return gathered(in, arguments, count, count, 1);
}

static feel_value lower_flatten(dmn_lowering *in, const feel_value *arguments, size_t count) {
  return gathered(in, arguments, count, 1, SIZE_MAX);
}

static feel_value lower_union(dmn_lowering *in, const feel_value *arguments, size_t count) {
  feel_value all = lower_concatenate(in, arguments, count);
  feel_member_list items = {0};
  for (feel_value before = all; items.count < all.count && !dmn_failed(in);) {
    feel_member item = all.members[before.count = items.count];
    item.guard =
        dmn_both(in, item.guard, dmn_unless(in, feel_list_contains(in, before, item.value)));
    (void)DMN_PUSH(in, items, item);
  }
  return feel_compound(in, FEEL_LIST, dmn_holds(in, all.node), items);
}

const feel_builtin FEEL_LIST_FUNCTIONS[] = {
    {"all", "list", 1, ANY_NUMBER, lower_all},
    {"any", "list", 1, ANY_NUMBER, lower_any},
    {"append", "list,item", 2, ANY_NUMBER, lower_append},
    {"concatenate", "list", 1, ANY_NUMBER, lower_concatenate},
    {"count", "list", 1, 1, lower_count},
    {"distinct values", "list", 1, 1, lower_union},
    {"flatten", "list", 1, 1, lower_flatten},
    {"list contains", "list,element", 2, 2, lower_contains},
    {"max", "list", 1, ANY_NUMBER, lower_max},
    {"mean", "list", 1, ANY_NUMBER, lower_mean},
    {"min", "list", 1, ANY_NUMBER, lower_min},
    {"product", "list", 1, ANY_NUMBER, lower_product},
    {"sum", "list", 1, ANY_NUMBER, lower_sum},
    {"union", "list", 1, ANY_NUMBER, lower_union},
    {0}};
