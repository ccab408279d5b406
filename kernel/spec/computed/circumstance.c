/* The example's comparisons, and if those do not suffice its values, are cut to a minimal
   unsatisfiable core against the opposite of what is wanted. */
#include "kernel/spec/computed/circumstance.h"

#include "base/sort.h"
#include "kernel/spec/computed/formula.h"
#include "model/node_words.h"
#include "model/test_values.h"

enum { PREMISES = 2 }; /* what is given, and the opposite of what is wanted */

typedef struct generalization {
  inquiry *ask;
  arena *arena;
  claim_list atoms, values; /* of the example: its comparisons, and "input = value" */
  index_list valued;        /* the input of each of `values` */
  claim_list kept;          /* the premises, and what is needed of those two */
  bool *exact;              /* for each input: what is kept leaves it one value */
} generalization;

static cm_status list_facts(generalization *state, claim wanted) {
  inquiry *ask = state->ask;
  dataflow *flow = &ask->flow;
  bool *cone, *listed;
  ALLOC(state->arena, cone, flow->nodes.count);
  ALLOC(state->arena, listed, flow->nodes.count);
  cone[claim_node(wanted)] = true;
  dataflow_mark_cone(flow, cone);
  for (uint32_t node = 0; node < ask->model->nodes.count; node++) {
    const operation *each = &flow->nodes.items[node];
    if (!cone[node] || !is_atom(flow, node) || each->origin == FROM_READER ||
        listed[each->canonical] || rational_failed(ask->values.items[node]))
      continue;
    listed[each->canonical] = true;
    PUSH(state->arena, state->atoms, claim_is(node, value_holds(ask->values.items[node])));
  }
  for (uint32_t i = 0; i < flow->inputs.count; i++)
    if (cone[flow->inputs.items[i].node] && !listed[flow->inputs.items[i].node])
      PUSH(state->arena, state->valued, i);
  return CM_OK;
}

static cm_status keep_all(generalization *state, const claim_list *claims) {
  for (size_t i = 0; i < claims->count; i++)
    PUSH(state->arena, state->kept, claims->items[i]);
  return CM_OK;
}

/* As few values as the comparisons need beside them, and then as few comparisons. */
static cm_status keep_values(generalization *state) {
  inquiry *ask = state->ask;
  size_t first = state->kept.count;
  for (size_t i = 0; i < state->valued.count; i++) {
    uint32_t input = state->valued.items[i];
    PUSH(state->arena, state->kept, claim_that(node_of_step(&ask->flow, input, ask->steps[input])));
  }
  TRY(inquiry_narrow(ask, &state->kept, first));
  for (size_t i = first; i < state->kept.count; i++) {
    PUSH(state->arena, state->values, state->kept.items[i]);
    state->exact[lone_input_of(&ask->flow, claim_node(state->kept.items[i]))] = true;
  }
  state->kept.count = PREMISES;
  TRY(keep_all(state, &state->values));
  return keep_all(state, &state->atoms);
}

/* "age >= 18 and age <= 18" reads better as "age = 18". */
static cm_status find_exact(generalization *state, uint32_t input) {
  inquiry *ask = state->ask;
  claim_list own = {0};
  for (size_t i = PREMISES; i < state->kept.count; i++)
    if (lone_input_of(&ask->flow, claim_node(state->kept.items[i])) == input)
      PUSH(state->arena, own, state->kept.items[i]);
  if (!own.count || state->exact[input])
    return CM_OK;
  PUSH(state->arena, own, claim_is(node_of_step(&ask->flow, input, ask->steps[input]), false));
  return inquiry_refutes(ask, own.items, own.count, &state->exact[input]);
}

/* Marks the inputs that the kept comparisons compute with, but for those that are exact. */
static cm_status mark_compared(const generalization *state, bool **shown, bool *any) {
  const dataflow *flow = &state->ask->flow;
  bool *read;
  ALLOC(state->arena, read, flow->nodes.count);
  ALLOC(state->arena, *shown, flow->inputs.count);
  for (size_t i = PREMISES; i < state->kept.count; i++)
    read[claim_node(state->kept.items[i])] = true;
  mark_value_cone(flow, read);
  for (size_t i = 0; i < flow->inputs.count; i++) {
    (*shown)[i] = read[flow->inputs.items[i].node] && !state->exact[i] &&
                  input_domain(flow, i)->type != TYPE_BOOLEAN;
    *any |= (*shown)[i];
  }
  return CM_OK;
}

/* The place of a kept claim that bounds the same two sides the other way, as "late >= 60" does for
   "late <= 60"; else NO_INDEX. */
static uint32_t find_opposite_bound(const generalization *state, claim bound) {
  const dataflow *flow = &state->ask->flow;
  term_op op = claimed_operation(flow, bound);
  if (op != TERM_AT_MOST && op != TERM_AT_LEAST)
    return NO_INDEX;
  const uint32_t *sides = node_operands(flow, claim_node(bound));
  for (uint32_t i = PREMISES; i < state->kept.count; i++) {
    claim other = state->kept.items[i];
    if (claimed_operation(flow, other) != (op == TERM_AT_MOST ? TERM_AT_LEAST : TERM_AT_MOST))
      continue;
    const uint32_t *others = node_operands(flow, claim_node(other));
    if (canonical_at(flow, sides[0]) == canonical_at(flow, others[0]) &&
        canonical_at(flow, sides[1]) == canonical_at(flow, others[1]))
      return i;
  }
  return NO_INDEX;
}

/* The conditions on one input; with NO_INDEX, those on several. */
static void put_conditions_on(buffer *out, const generalization *state, uint32_t input) {
  const inquiry *ask = state->ask;
  if (input != NO_INDEX && state->exact[input]) {
    const value_domain *domain = input_domain(&ask->flow, input);
    buffer_format(out, "%s%s = ", out->size ? " and " : "", ask->flow.inputs.items[input].name);
    put_value(out, &ask->flow, domain->type, domain, domain_value(domain, ask->steps[input]));
    return;
  }
  for (size_t i = PREMISES; i < state->kept.count; i++) {
    claim kept = state->kept.items[i];
    if (lone_input_of(&ask->flow, claim_node(kept)) != input)
      continue;
    uint32_t opposite = find_opposite_bound(state, kept);
    if (opposite < i)
      continue;
    buffer_text(out, out->size ? " and " : "");
    if (opposite == NO_INDEX)
      put_claim(out, &ask->flow, kept);
    else
      put_compared(out, &ask->flow, claim_node(kept), TERM_EQUAL);
  }
}

static cm_status word(generalization *state, circumstance *found) {
  const inquiry *ask = state->ask;
  for (uint32_t input = 0; input < ask->flow.inputs.count; input++)
    if (input_domain(&ask->flow, input)->type != TYPE_BOOLEAN)
      TRY(find_exact(state, input));
  buffer conditions = {.arena = ask->arena}, text = {.arena = ask->arena};
  bool *shown, any_shown = false;
  for (uint32_t input = 0; input < ask->flow.inputs.count; input++)
    put_conditions_on(&conditions, state, input);
  put_conditions_on(&conditions, state, NO_INDEX);
  NEED(found->conditions = buffer_string(&conditions));
  buffer_format(&text, "%s%s", conditions.size ? "when " : "in every case", conditions.bytes);
  TRY(mark_compared(state, &shown, &any_shown));
  if (any_shown) {
    buffer_text(&text, " (such as ");
    put_steps(&text, &ask->flow, ask->steps, shown);
    buffer_char(&text, ')');
  }
  NEED(found->text = buffer_string(&text));
  return CM_OK;
}

static cm_status generalization_open(inquiry *ask, claim given, claim wanted,
                                     generalization *state) {
  *state = (generalization){.ask = ask};
  ask->wording = true;
  NEED(state->arena = arena_child(ask->arena));
  ALLOC(state->arena, state->exact, ask->flow.inputs.count);
  PUSH(state->arena, state->kept, given);
  PUSH(state->arena, state->kept, claim_not(wanted));
  return list_facts(state, wanted);
}

static cm_status generalization_close(generalization *state) {
  state->ask->wording = false;
  arena_free(state->arena);
  return state->ask->flow.status;
}

static cm_status generalize(inquiry *ask, claim given, claim wanted, bool may_keep_values,
                            circumstance *found) {
  generalization state;
  TRY(generalization_open(ask, given, wanted, &state));
  TRY(keep_all(&state, &state.atoms));
  TRY(inquiry_refutes(ask, state.kept.items, state.kept.count, &found->general));
  if (!found->general && !may_keep_values)
    return generalization_close(&state);
  if (!found->general)
    TRY(keep_values(&state));
  TRY(inquiry_narrow(ask, &state.kept, PREMISES + state.values.count));
  TRY(word(&state, found));
  found->holds = node_of_claims(ask, state.kept.items + PREMISES, state.kept.count - PREMISES);
  return generalization_close(&state);
}

cm_status find_circumstance(inquiry *ask, claim given, claim wanted, circumstance *found) {
  return generalize(ask, given, wanted, true, found);
}

cm_status find_general_circumstance(inquiry *ask, claim given, claim wanted, circumstance *found) {
  return generalize(ask, given, wanted, false, found);
}

/* Whether two claims bound one input from the same side, and the first no less tightly. */
static bool bounds_within(const slip_list *list, claim inner, claim outer) {
  plain_comparison a = list->ranges.items[claim_node(inner)];
  plain_comparison b = list->ranges.items[claim_node(outer)];
  bool outside = a.outside != claim_denies(inner);
  if (a.input == NO_INDEX || a.input != b.input || outside != (b.outside != claim_denies(outer)))
    return false;
  return outside ? a.low <= b.low && b.high <= a.high : b.low <= a.low && a.high <= b.high;
}

/* The backbone of the two claims, but for bounds that tighter ones imply. Each example without one
   comparison rules out others too, so among the many bounds of a table this is a binary search. */
static cm_status keep_backbone(generalization *state, claim given, claim wanted) {
  inquiry *ask = state->ask;
  TRY(inquiry_need_space(ask));
  for (claim_list *open = &state->atoms; open->count;) {
    claim tried = open->items[open->count / 2];
    answer found;
    TRY(inquire(ask, (claim[]){given, wanted, claim_not(tried)}, 3, &found));
    if (found == ANSWER_NO)
      PUSH(state->arena, state->kept, tried);
    size_t left = 0;
    for (size_t i = 0; i < open->count; i++) {
      claim each = open->items[i];
      if (each != tried && (found != ANSWER_YES || example_meets(ask, each)) &&
          (found != ANSWER_NO || !bounds_within(ask->space->list, tried, each)))
        open->items[left++] = each;
    }
    open->count = left;
  }
  sort_indexes(state->kept.items + PREMISES, state->kept.count - PREMISES, NULL, NULL);
  return CM_OK;
}

/* As "status = decline" does. It says less of the inputs than the comparisons that bring it about.
 */
static bool compares_choice(const dataflow *flow, claim atom) {
  for (size_t i = 0; i < flow->nodes.items[claim_node(atom)].count; i++)
    if (canonical_at(flow, node_operands(flow, claim_node(atom))[i])->op == TERM_SELECT)
      return true;
  return false;
}

/* Drops each kept claim that follows from the others; but none for one that compares a choice. */
static cm_status drop_consequences(generalization *state, claim given) {
  const dataflow *flow = &state->ask->flow;
  claim *kept = state->kept.items;
  claim_list others = {0};
  for (size_t i = state->kept.count; i-- > PREMISES;) {
    bool follows;
    others.count = 0;
    PUSH(state->arena, others, given);
    for (size_t k = PREMISES; k < state->kept.count; k++)
      if (k == i || compares_choice(flow, kept[i]) || !compares_choice(flow, kept[k]))
        PUSH(state->arena, others, k == i ? claim_not(kept[k]) : kept[k]);
    TRY(inquiry_refutes(state->ask, others.items, others.count, &follows));
    if (follows)
      memmove(kept + i, kept + i + 1, (--state->kept.count - i) * sizeof *kept);
  }
  return CM_OK;
}

cm_status find_necessary_conditions(inquiry *ask, claim given, claim wanted, circumstance *found) {
  generalization state;
  int64_t *example;
  TRY(generalization_open(ask, given, wanted, &state));
  NEED(example = arena_copy(state.arena, ask->steps, ask->flow.inputs.count, sizeof *example));
  TRY(keep_backbone(&state, given, wanted));
  TRY(drop_consequences(&state, given));
  *found = (circumstance){.general = true};
  TRY(inquiry_evaluate(ask, example));
  TRY(word(&state, found));
  return generalization_close(&state);
}
