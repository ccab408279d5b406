#include "kernel/spec/slip/miter.h"

/* A result changes where `seen` holds; or where `turned` does, if the boolean `tail` is observed.
 */
typedef struct symbolic_propagation {
  uint32_t site, tail;
  wire seen, turned;
} symbolic_propagation;

cm_status slip_miter_open(job *job, arena *arena, const slip_list *list, slip_miter *miter) {
  *miter = (slip_miter){.list = list};
  ALLOC(arena, miter->observed, list->members.count);
  memset(miter->observed, 0xff, list->members.count * sizeof *miter->observed);
  ALLOC(arena, miter->wrong, list->node_count);
  ALLOC(arena, miter->may_differ, list->node_count);
  ALLOC(arena, miter->is_opaque, list->node_count);
  for (uint32_t node = 0; node < list->node_count; node++) {
    const operation *each = node_at(list, node);
    miter->is_opaque[node] = each->op == TERM_LIST || each->op == TERM_CALL;
    for (size_t i = 0; i < each->count; i++)
      miter->is_opaque[node] |= miter->is_opaque[node_operands(&list->flow, node)[i]];
  }
  ALLOC(arena, miter->events.pending, words_for(list->node_count));
  TRY(symbolic_open(job, arena, &list->flow, &miter->encoding));
  arithmetic_require(miter->encoding.theory, symbolic_holds(&miter->encoding, list->flow.valid));
  return CM_OK;
}

static symbolic_value faulty_value(void *context, uint32_t node) {
  slip_miter *miter = context;
  return miter->wrong[node].encoded ? miter->wrong[node] : symbolic_node(&miter->encoding, node);
}

static wire differs(slip_miter *miter, uint32_t node) {
  if (!miter->wrong[node].encoded)
    return WIRE_FALSE;
  if (miter->may_differ[node] != NO_INDEX)
    return miter->may_differ[node];
  return symbolic_differ(&miter->encoding, node_at(miter->list, node)->type, miter->wrong[node],
                         symbolic_node(&miter->encoding, node));
}

/* Of a list or a selection: whether an item is there, or an item that is. */
static wire items_differ(slip_miter *miter, uint32_t node) {
  circuit *logic = &miter->encoding.logic;
  wire any = WIRE_FALSE;
  for (size_t i = 0; i < node_at(miter->list, node)->count; i += 2) {
    const uint32_t *pair = node_operands(&miter->list->flow, node) + i;
    wire present = symbolic_holds(&miter->encoding, pair[0]);
    wire turned = circuit_xor(logic, present, faulty_value(miter, pair[0]).holds);
    if (miter->is_opaque[pair[0]])
      turned = circuit_and(logic, turned, differs(miter, pair[0]));
    any = circuit_or(logic, any, turned);
    any = circuit_or(logic, any, circuit_and(logic, present, differs(miter, pair[1])));
  }
  return any;
}

/* All that is known of an opaque operation is that equal operands give equal values, as in
   Ackermann's reduction. Simulation tells whether a difference that this allows is real. */
static wire opaque_differs(slip_miter *miter, uint32_t node) {
  const operation *each = node_at(miter->list, node);
  circuit *logic = &miter->encoding.logic;
  wire any = WIRE_FALSE;
  if (each->op == TERM_LIST || each->op == TERM_SELECT)
    any = items_differ(miter, node);
  else
    for (size_t i = 0; i < each->count; i++)
      any = circuit_or(logic, any, differs(miter, node_operands(&miter->list->flow, node)[i]));
  return each->type == TYPE_LIST ? any : circuit_and(logic, any, differs(miter, node));
}

static cm_status make_wrong(slip_miter *miter, uint32_t node, symbolic_value wrong) {
  miter->wrong[node] = wrong;
  miter->may_differ[node] = NO_INDEX;
  PUSH(miter->encoding.arena, miter->touched, node);
  return CM_OK;
}

/* Adds to `conditions`, which may be NULL, a difference at each output that all paths cross. */
static cm_status propagate(slip_miter *miter, uint32_t site, symbolic_value wrong,
                           wire_list *conditions, symbolic_propagation *found) {
  const slip_list *list = miter->list;
  symbolic *encoding = &miter->encoding;
  index_list members = list->members.items[site];
  *found = (symbolic_propagation){site, NO_INDEX, WIRE_FALSE, WIRE_FALSE};
  for (size_t i = 0; i < members.count; i++)
    TRY(make_wrong(miter, members.items[i], wrong));
  for (schedule(&miter->events, members); miter->events.count;) {
    uint32_t node = next_event(&miter->events);
    const operation *each = node_at(list, node);
    bool is_site = miter->wrong[node].encoded;
    if (!is_site)
      TRY(make_wrong(miter, node, symbolic_apply(encoding, node, faulty_value, miter)));
    if (miter->is_opaque[node] && !is_site)
      miter->may_differ[node] = opaque_differs(miter, node);
    bool dominates = !miter->events.count && !is_site && !list->is_result[node];
    if (dominates && each->type == TYPE_BOOLEAN && miter->wrong[node].null == WIRE_FALSE &&
        symbolic_node(encoding, node).null == WIRE_FALSE) {
      found->tail = node;
      found->turned = differs(miter, node);
      break;
    }
    if (conditions && !miter->events.count && found->seen == WIRE_FALSE && each->op == TERM_SELECT)
      PUSH(encoding->arena, *conditions, differs(miter, node));
    if (list->is_result[node])
      found->seen = circuit_or(&encoding->logic, found->seen, differs(miter, node));
    /* Past a result a difference adds nothing: that result differs too. */
    if (!list->is_result[node])
      schedule(&miter->events, list->users[node]);
    else
      miter->wrong[node].encoded = false;
  }
  while (miter->touched.count)
    miter->wrong[miter->touched.items[--miter->touched.count]].encoded = false;
  return CM_OK;
}

static wire joined(slip_miter *miter, symbolic_propagation followed) {
  circuit *logic = &miter->encoding.logic;
  if (followed.tail == NO_INDEX)
    return followed.seen;
  return circuit_or(logic, followed.seen,
                    circuit_and(logic, followed.turned, miter->observed[followed.tail]));
}

/* Without recursion: a chain of tails can be as long as the graph. */
static cm_status observe(slip_miter *miter, uint32_t site) {
  LIST(symbolic_propagation) chain = {0};
  while (site != NO_INDEX && miter->observed[site] == NO_INDEX) {
    symbolic_value turned = symbolic_node(&miter->encoding, site_node(miter->list, site));
    symbolic_propagation followed;
    turned.holds = wire_not(turned.holds);
    turned.null = WIRE_FALSE;
    TRY(propagate(miter, site, turned, NULL, &followed));
    PUSH(miter->encoding.arena, chain, followed);
    site = followed.tail;
  }
  while (chain.count--)
    miter->observed[chain.items[chain.count].site] = joined(miter, chain.items[chain.count]);
  return CM_OK;
}

cm_status site_observed(slip_miter *miter, uint32_t site, wire *observed) {
  TRY(observe(miter, site));
  *observed = miter->observed[site];
  return CM_OK;
}

static cm_status set_boolean_conditions(slip_miter *miter, uint32_t site, wire changed,
                                        wire_list *conditions) {
  TRY(observe(miter, site));
  conditions->count = 0;
  PUSH(miter->encoding.arena, *conditions,
       circuit_and(&miter->encoding.logic, changed, miter->observed[site]));
  return CM_OK;
}

cm_status slip_conditions(slip_miter *miter, size_t fault, wire_list *conditions) {
  symbolic *encoding = &miter->encoding;
  slip listed = miter->list->slips.items[fault];
  uint32_t node = site_node(miter->list, listed.site);
  symbolic_value wrong = symbolic_node(encoding, listed.wrong);
  if (node_at(miter->list, node)->type == TYPE_BOOLEAN)
    return set_boolean_conditions(
        miter, listed.site,
        circuit_xor(&encoding->logic, wrong.holds, symbolic_holds(encoding, node)), conditions);
  symbolic_propagation followed;
  conditions->count = 0;
  TRY(propagate(miter, listed.site, wrong, conditions, &followed));
  TRY(observe(miter, followed.tail));
  PUSH(encoding->arena, *conditions, joined(miter, followed));
  return CM_OK;
}

/* Holds where the row's site changes, given where some cause fails, and where some cause holds. */
static wire stand_in_changes_site(slip_miter *miter, stand_in_row at, const wire some_cause[2]) {
  circuit *logic = &miter->encoding.logic;
  wire site = symbolic_holds(&miter->encoding, at.site), changed = WIRE_FALSE;
  for (unsigned pair = 0; pair < 4; pair++)
    if (stand_in_changes(miter->list, at, pair & 1, pair >> 1) & 1)
      changed = circuit_or(logic, changed,
                           circuit_and(logic, wire_is(site, pair & 1), some_cause[pair >> 1]));
  return changed;
}

cm_status row_conditions(slip_miter *miter, size_t row, const uint64_t *open,
                         wire_list *conditions) {
  const slip_list *list = miter->list;
  symbolic *encoding = &miter->encoding;
  stand_in_row at = list->rows.items[row];
  conditions->count = 0;
  for (size_t cause = 0; cause < list->causes.count; cause++)
    if (bit_get(open, row_first_fault(list, row) + cause))
      PUSH(encoding->arena, *conditions, symbolic_holds(encoding, list->causes.items[cause]));
  wire all = circuit_fold(&encoding->logic, GATE_AND, conditions->items, conditions->count);
  wire any = circuit_fold(&encoding->logic, GATE_OR, conditions->items, conditions->count);
  return set_boolean_conditions(
      miter, at.site, stand_in_changes_site(miter, at, (wire[]){wire_not(all), any}), conditions);
}

cm_status fault_revealed(slip_miter *miter, size_t fault, wire *revealed) {
  const slip_list *list = miter->list;
  wire_list conditions = {0};
  if (is_stand_in(list, fault)) {
    stand_in_row at = list->rows.items[stand_in_row_of(list, fault)];
    wire cause =
        symbolic_holds(&miter->encoding, list->causes.items[stand_in_cause_of(list, fault)]);
    TRY(set_boolean_conditions(miter, at.site,
                               stand_in_changes_site(miter, at, (wire[]){wire_not(cause), cause}),
                               &conditions));
  } else {
    TRY(slip_conditions(miter, fault, &conditions));
  }
  *revealed = conditions.items[conditions.count - 1];
  return CM_OK;
}
