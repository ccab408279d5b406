#include "kernel/spec/fault/verify.h"

#include "base/heap.h"
#include "base/sort.h"
#include "kernel/spec/strategies.h"
#include "kernel/spec/verify.h"

typedef struct fault_injector {
  arena *arena;
  const spec *spec;
  const fault_list *list;
  index_list open; /* the faults that no test so far has revealed */
  const test_block *tests;
  uint64_t *words, *saved; /* for each gate: the block's values, and those that a change replaced */
  uint64_t *others;        /* for each operand's place, its gate's value without it */
  /* For each gate, its only changed operand's place; 0 for none, or NO_INDEX for several. */
  uint32_t *changed_at;
  index_list touched;
  word_heap ahead; /* the gates with a changed operand */
} fault_injector;

static uint64_t apply(gate_op op, uint64_t a, uint64_t b) {
  return op == GATE_AND ? a & b : op == GATE_OR ? a | b : a ^ b;
}

static gate_op operator_of(const fault_injector *injector, size_t gate) {
  return injector->spec->logic.gates.items[gate].op;
}

static uint64_t evaluate_as(const fault_injector *injector, size_t index, gate_op op) {
  const gate *gate = &injector->spec->logic.gates.items[index];
  uint64_t value = op == GATE_AND ? UINT64_MAX : 0;
  for (size_t i = 0; i < gate->count; i++)
    value = apply(op, value,
                  wire_word(injector->words, gate_operands(&injector->spec->logic, gate)[i]));
  return value;
}

/* Joins the operands before each place, and then those after it. */
static void join_other_operands(fault_injector *injector) {
  const fault_list *list = injector->list;
  for (size_t gate = 1; gate < list->gate_count; gate++) {
    gate_op op = operator_of(injector, gate);
    size_t first = list->first_place[gate] + 1, end = list->first_place[gate + 1];
    uint64_t before = op == GATE_AND ? UINT64_MAX : 0, after = before;
    for (size_t at = first; at < end; at++) {
      injector->others[at] = before;
      before = apply(op, before, wire_word(injector->words, list->places.items[at].right));
    }
    for (size_t at = end; at-- > first;) {
      injector->others[at] = apply(op, injector->others[at], after);
      after = apply(op, after, wire_word(injector->words, list->places.items[at].right));
    }
  }
}

/* The value of a place's gate with this operand there. */
static uint64_t gate_with(const fault_injector *injector, size_t at, wire operand) {
  return apply(operator_of(injector, injector->list->places.items[at].gate), injector->others[at],
               wire_word(injector->words, operand));
}

static uint64_t faulty_value(const fault_injector *injector, size_t index) {
  const place *at = fault_place(injector->list, index);
  fault injected = injector->list->faults.items[index];
  if (injected.class == FAULT_OPERATOR)
    return evaluate_as(injector, at->gate,
                       operator_of(injector, at->gate) == GATE_AND ? GATE_OR : GATE_AND);
  if (at->operand == NO_INDEX)
    return wire_word(injector->words, injected.wrong);
  return gate_with(injector, injected.place, injected.wrong);
}

static cm_status change_gate(fault_injector *injector, uint32_t gate, uint64_t value) {
  index_list uses = injector->list->uses[gate];
  injector->saved[gate] = injector->words[gate];
  injector->words[gate] = value;
  injector->touched.items[injector->touched.count++] = gate;
  for (size_t i = 0; i < uses.count; i++) {
    uint32_t user = injector->list->places.items[uses.items[i]].gate;
    if (!injector->changed_at[user])
      TRY(heap_push(injector->arena, &injector->ahead, user));
    injector->changed_at[user] = injector->changed_at[user] ? NO_INDEX : uses.items[i];
  }
  return CM_OK;
}

/* Finds the valid tests in which flipping a gate changes an effect. */
static cm_status flip_gate(fault_injector *injector, uint32_t gate, uint64_t *noticed) {
  TRY(change_gate(injector, gate, ~injector->words[gate]));
  while (injector->ahead.count > 0) {
    gate = (uint32_t)heap_pop(&injector->ahead);
    uint32_t at = injector->changed_at[gate];
    uint64_t value = at == NO_INDEX
                         ? evaluate_as(injector, gate, operator_of(injector, gate))
                         : gate_with(injector, at, injector->list->places.items[at].right);
    injector->changed_at[gate] = 0;
    if ((value ^ injector->words[gate]) & injector->tests->valid)
      TRY(change_gate(injector, gate, value));
  }
  for (*noticed = 0; injector->touched.count > 0;) {
    gate = injector->touched.items[--injector->touched.count];
    if (injector->list->is_effect[gate])
      *noticed |= (injector->words[gate] ^ injector->saved[gate]) & injector->tests->valid;
    injector->words[gate] = injector->saved[gate];
  }
  return progress(injector->tests->request->job, "checking the suite", -1);
}

static cm_status drop_noticed(void *context, const test_block *tests) {
  fault_injector *injector = context;
  uint32_t gate = NO_INDEX;
  uint64_t noticed = 0;
  size_t left = 0;
  injector->tests = tests;
  injector->words = tests->words;
  join_other_operands(injector);
  for (size_t i = 0; i < injector->open.count; i++) {
    uint32_t index = injector->open.items[i];
    if (fault_place(injector->list, index)->gate != gate) {
      gate = fault_place(injector->list, index)->gate;
      TRY(flip_gate(injector, gate, &noticed));
    }
    if (!noticed || !(noticed & (faulty_value(injector, index) ^ injector->words[gate])))
      injector->open.items[left++] = index;
  }
  injector->open.count = left;
  return CM_OK;
}

/* Whether the open faults are just those that the claim leaves out. */
static bool leaves_as_claimed(const fault_injector *injector, const fault_claim *claim) {
  const index_list *revealable = &claim->revealable;
  for (size_t i = 0, at = 0; i < injector->open.count; i++) {
    while (at < revealable->count && revealable->items[at] < injector->open.items[i])
      at++;
    if (at < revealable->count && revealable->items[at] == injector->open.items[i])
      return false;
  }
  return injector->open.count + revealable->count == claim->list.faults.count;
}

cm_status spec_verify_faults(const request *request, const suite *tests) {
  const fault_claim *claim = tests->certificate;
  const fault_list *list = &claim->list;
  fault_injector injector = {.spec = &request->model->spec, .list = list};
  TRY(spec_verify_tests(request, tests));
  NEED(injector.arena = arena_child(request->job->arena));
  ALLOC(injector.arena, injector.saved, list->gate_count);
  ALLOC(injector.arena, injector.others, place_count(list));
  ALLOC(injector.arena, injector.changed_at, list->gate_count);
  ALLOC(injector.arena, injector.touched.items, list->gate_count);
  NEED(injector.open.items =
           identity_indexes(injector.arena, injector.open.count = list->faults.count));
  TRY(visit_tests(request, tests, drop_noticed, &injector));
  if (!leaves_as_claimed(&injector, claim))
    return fail(request->job, CM_INTERNAL,
                "self-check: the suite reveals other faults than it says");
  if (injector.open.count > 0)
    TRY(visit_probes(request, tests, drop_noticed, &injector));
  if (!leaves_as_claimed(&injector, claim))
    return fail(request->job, CM_INTERNAL, "self-check: a test reveals a fault that none should");
  arena_free(injector.arena);
  return CM_OK;
}
