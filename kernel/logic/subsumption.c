/* Forward subsumption with one watch for each clause (Zhang, 2005). */
#include "kernel/logic/subsumption.h"

enum {
  MOST_WATCHERS = 256, /* looking at no more than these for each literal keeps this linear */
  LONGEST_SORTED = 64, /* longer clauses stay in their order */
};

typedef struct subsumption {
  arena *arena;
  const clause_list *all;
  clause_list kept;
  bool *is_kept;        /* for each clause */
  uint32_t *mark;       /* for each literal, 1 + the last clause that was seen to hold it */
  index_list *watchers; /* for each literal, some kept clauses; each is in one list */
} subsumption;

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
static cm_status keep_unless_subsumed(subsumption *work, uint32_t clause) {
  wire_list *literals = &work->kept.literals;
  size_t first = literals->count;
  bool needless = false;
  for (size_t i = work->all->starts.items[clause]; i < work->all->starts.items[clause + 1]; i++) {
    wire literal = work->all->literals.items[i];
    needless |= work->mark[wire_not(literal)] == clause + 1;
    if (work->mark[literal] != clause + 1)
      PUSH(work->arena, *literals, literal);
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
  work->is_kept[clause] = true;
  if (shortest)
    PUSH(work->arena, *shortest, (uint32_t)work->kept.starts.count - 1);
  PUSH(work->arena, work->kept.starts, (uint32_t)literals->count);
  return CM_OK;
}

static size_t sorted_length(const clause_list *all, size_t clause) {
  return MIN(all->starts.items[clause + 1] - all->starts.items[clause], LONGEST_SORTED);
}

static cm_status subsume(arena *arena, const clause_list *all, subsumption *work) {
  size_t count = all->starts.count - 1, places[LONGEST_SORTED + 2] = {0}, literals = 0;
  *work = (subsumption){arena, .all = all};
  for (size_t i = 0; i < all->literals.count; i++)
    literals = MAX(literals, (all->literals.items[i] | 1) + 1);
  uint32_t *order;
  ALLOC(arena, order, count);
  ALLOC(arena, work->is_kept, count);
  ALLOC(arena, work->mark, literals);
  ALLOC(arena, work->watchers, literals);
  for (size_t c = 0; c < count; c++)
    places[sorted_length(all, c) + 1]++;
  for (size_t length = 0; length < LONGEST_SORTED; length++)
    places[length + 1] += places[length];
  for (uint32_t c = 0; c < count; c++)
    order[places[sorted_length(all, c)]++] = c;
  RESERVE(arena, work->kept.literals, 1);
  PUSH(arena, work->kept.starts, 0);
  for (size_t c = 0; c < count; c++)
    TRY(keep_unless_subsumed(work, order[c]));
  return CM_OK;
}

cm_status remove_subsumed(arena *arena, const clause_list *all, clause_list *kept) {
  subsumption work;
  TRY(subsume(arena, all, &work));
  *kept = work.kept;
  return CM_OK;
}

static cm_status add_clause_of(arena *arena, const circuit *logic, wire holds, clause_list *all) {
  const gate *top = &logic->gates.items[wire_gate(holds)];
  if (top->op == (wire_negated(holds) ? GATE_AND : GATE_OR))
    for (size_t i = 0; i < top->count; i++)
      PUSH(arena, all->literals, gate_operands(logic, top)[i] ^ wire_negated(holds));
  else
    PUSH(arena, all->literals, holds);
  PUSH(arena, all->starts, (uint32_t)all->literals.count);
  return CM_OK;
}

cm_status list_essential(arena *arena, const circuit *logic, const constraint_list *constraints,
                         constraint_list *essential) {
  *essential = (constraint_list){0};
  if (!constraints->count)
    return CM_OK;
  struct arena *scratch = arena_child(arena);
  NEED(scratch);
  clause_list all = {0};
  subsumption work;
  PUSH(scratch, all.starts, 0);
  for (size_t c = 0; c < constraints->count; c++)
    TRY(add_clause_of(scratch, logic, constraints->items[c].holds, &all));
  TRY(subsume(scratch, &all, &work));
  for (size_t c = 0; c < constraints->count; c++)
    if (work.is_kept[c])
      PUSH(arena, *essential, constraints->items[c]);
  arena_free(scratch);
  return CM_OK;
}
