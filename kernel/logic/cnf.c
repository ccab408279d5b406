#include "kernel/logic/cnf.h"

#include "base/sort.h"

/* Looking at no more than these for each literal keeps subsumption linear. */
enum { MOST_WATCHERS = 256 };

typedef struct cnf_builder {
  arena *arena;
  const circuit *logic;
  cnf *made;
  bool *needed; /* for each gate, whether a clause names it */
} cnf_builder;

/* The operands, each negated if `flip` is 1, and `extra` unless it is WIRE_FALSE. */
static cm_status add_clause(const cnf_builder *work, const wire *operands, size_t count, wire flip,
                            wire extra) {
  cnf *made = work->made;
  for (size_t i = 0; i < count; i++)
    PUSH(work->arena, made->literals, operands[i] ^ flip);
  if (extra != WIRE_FALSE)
    PUSH(work->arena, made->literals, extra);
  for (size_t i = made->starts.items[made->starts.count - 1]; i < made->literals.count; i++)
    if (wire_gate(made->literals.items[i]) < work->logic->gates.count)
      work->needed[wire_gate(made->literals.items[i])] = true;
  PUSH(work->arena, made->starts, (uint32_t)made->literals.count);
  return CM_OK;
}

/* An AND that must hold needs no variable, nor does an OR right below it. */
static cm_status require(const cnf_builder *work, wire holds) {
  wire_list pending = {0};
  bool *done;
  ALLOC(work->arena, done, 2 * work->logic->gates.count);
  PUSH(work->arena, pending, holds);
  while (pending.count) {
    wire next = pending.items[--pending.count];
    const gate *each = &work->logic->gates.items[wire_gate(next)];
    const wire *operands = gate_operands(work->logic, each);
    if (done[next])
      continue;
    done[next] = true;
    if (each->op == GATE_INPUT || each->op == GATE_XOR)
      TRY(add_clause(work, &next, 1, 0, WIRE_FALSE));
    else if ((each->op == GATE_OR) != wire_negated(next))
      TRY(add_clause(work, operands, each->count, wire_negated(next), WIRE_FALSE));
    else
      for (size_t o = each->count; o--;)
        PUSH(work->arena, pending, operands[o] ^ wire_negated(next));
  }
  return CM_OK;
}

static cm_status define_xor(const cnf_builder *work, uint32_t g, const gate *defined) {
  const wire *operands = gate_operands(work->logic, defined);
  wire sum = operands[0];
  for (size_t o = 1; o < defined->count; o++) {
    wire next = gate_wire(o + 1 < defined->count ? work->made->roles.count : g);
    uint8_t role = work->made->roles.items[g];
    if (wire_gate(next) != g)
      PUSH(work->arena, work->made->roles, role);
    for (wire a = 0; a < 2; a++)
      for (wire b = 0; b < 2; b++)
        TRY(add_clause(work, (wire[]){sum ^ a, operands[o] ^ b}, 2, 0, wire_is(next, a != b)));
    sum = next;
  }
  return CM_OK;
}

static cm_status define(const cnf_builder *work, uint32_t g) {
  const gate *defined = &work->logic->gates.items[g];
  const wire *operands = gate_operands(work->logic, defined);
  if (defined->op == GATE_XOR && defined->count > 1)
    return define_xor(work, g, defined);
  wire flip = defined->op == GATE_AND, any = gate_wire(g) ^ flip;
  for (size_t o = 0; o < defined->count; o++)
    TRY(add_clause(work, &operands[o], 1, !flip, any));
  return add_clause(work, operands, defined->count, flip, wire_not(any));
}

static void assign_roles(const cnf_builder *work, const wire_list *counted) {
  const circuit *logic = work->logic;
  uint8_t *roles = work->made->roles.items;
  for (size_t g = 0; g < logic->gates.count; g++)
    roles[g] = logic->gates.items[g].op == GATE_INPUT ? VARIABLE_HIDDEN : VARIABLE_COUNTED;
  for (size_t i = 0; i < counted->count; i++) {
    roles[wire_gate(counted->items[i])] = VARIABLE_COUNTED;
    work->needed[wire_gate(counted->items[i])] = true;
  }
  for (size_t g = 0; g < logic->gates.count; g++)
    for (size_t o = 0; o < logic->gates.items[g].count; o++)
      if (roles[wire_gate(gate_operands(logic, &logic->gates.items[g])[o])] == VARIABLE_HIDDEN)
        roles[g] = VARIABLE_HIDDEN;
}

/* ---- Subsumption: clauses that tools have multiplied out are mostly redundant -------------------
 */

typedef struct subsumption {
  const cnf *all;
  cnf kept;
  uint32_t *mark;       /* for each literal, 1 + the last clause that was seen to hold it */
  index_list *watchers; /* for each literal, some kept clauses; each is in one list */
} subsumption;

static int shorter_first(const void *context, uint32_t a, uint32_t b) {
  const uint32_t *starts = context;
  return (int)(starts[a + 1] - starts[a]) - (int)(starts[b + 1] - starts[b]);
}

static bool subsumes_marked(const subsumption *work, const index_list *watchers, uint32_t mark) {
  for (size_t w = 0; w < MIN(watchers->count, MOST_WATCHERS); w++) {
    const uint32_t *start = &work->kept.starts.items[watchers->items[w]];
    uint32_t at = start[0];
    while (at < start[1] && work->mark[work->kept.literals.items[at]] == mark)
      at++;
    if (at == start[1])
      return true;
  }
  return false;
}

/* Keeps the clause, with each literal once, unless it always holds or a kept one implies it. */
static cm_status keep_unless_subsumed(arena *arena, subsumption *work, uint32_t clause) {
  wire_list *literals = &work->kept.literals;
  size_t first = literals->count;
  bool needless = false;
  for (size_t i = work->all->starts.items[clause]; i < work->all->starts.items[clause + 1]; i++) {
    wire literal = work->all->literals.items[i];
    needless |= work->mark[wire_not(literal)] == clause + 1;
    if (work->mark[literal] != clause + 1)
      PUSH(arena, *literals, literal);
    work->mark[literal] = clause + 1;
  }
  index_list *shortest = NULL;
  for (size_t i = first; i < literals->count && !needless; i++) {
    index_list *watchers = &work->watchers[literals->items[i]];
    needless = subsumes_marked(work, watchers, clause + 1);
    if (!shortest || watchers->count < shortest->count)
      shortest = watchers;
  }
  if (needless) {
    literals->count = first;
    return CM_OK;
  }
  if (shortest)
    PUSH(arena, *shortest, (uint32_t)work->kept.starts.count - 1);
  PUSH(arena, work->kept.starts, (uint32_t)literals->count);
  return CM_OK;
}

static cm_status remove_subsumed(arena *arena, cnf *made) {
  subsumption work = {.all = made, .kept.roles = made->roles};
  ALLOC(arena, work.mark, 2 * made->roles.count);
  ALLOC(arena, work.watchers, 2 * made->roles.count);
  uint32_t *order = identity_indexes(arena, made->starts.count - 1);
  NEED(order);
  sort_indexes(order, made->starts.count - 1, shorter_first, made->starts.items);
  RESERVE(arena, work.kept.literals, 1);
  PUSH(arena, work.kept.starts, 0);
  for (size_t c = 0; c + 1 < made->starts.count; c++)
    TRY(keep_unless_subsumed(arena, &work, order[c]));
  *made = work.kept;
  return CM_OK;
}

static cm_status index_uses(arena *arena, cnf *made) {
  size_t literals = 2 * made->roles.count;
  ALLOC(arena, made->first_use, literals + 1);
  ALLOC(arena, made->uses, made->literals.count);
  for (size_t i = 0; i < made->literals.count; i++)
    made->first_use[made->literals.items[i]]++;
  for (size_t l = 0; l < literals; l++)
    made->first_use[l + 1] += made->first_use[l];
  for (uint32_t c = (uint32_t)made->starts.count - 1; c--;)
    for (size_t i = made->starts.items[c]; i < made->starts.items[c + 1]; i++)
      made->uses[--made->first_use[made->literals.items[i]]] = c;
  return CM_OK;
}

cm_status cnf_of_wire(arena *arena, const circuit *logic, wire holds, const wire_list *counted,
                      cnf *made) {
  *made = (cnf){0};
  cnf_builder work = {arena, logic, made, NULL};
  ALLOC(arena, work.needed, logic->gates.count);
  RESERVE(arena, made->roles, logic->gates.count);
  made->roles.count = logic->gates.count;
  PUSH(arena, made->starts, 0);
  assign_roles(&work, counted);
  TRY(require(&work, holds));
  for (uint32_t g = (uint32_t)logic->gates.count; g--;)
    if (!work.needed[g])
      made->roles.items[g] = VARIABLE_UNUSED;
    else if (logic->gates.items[g].op != GATE_INPUT)
      TRY(define(&work, g));
  TRY(remove_subsumed(arena, made));
  return index_uses(arena, made);
}
