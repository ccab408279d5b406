#include "kernel/logic/cnf.h"

#include "base/sort.h"

/* Looking at no more than these for each literal keeps subsumption linear. */
enum { MOST_WATCHERS = 256 };

static cm_status mark_counted(arena *arena, const tseitin *encoder, const wire_list *inputs,
                              cnf *made) {
  const circuit *logic = encoder->logic;
  bool *counted;
  ALLOC(arena, counted, logic->gates.count);
  for (size_t i = 0; i < inputs->count; i++)
    counted[wire_gate(inputs->items[i])] = true;
  for (size_t g = 0; g < logic->gates.count; g++) {
    const gate *each = &logic->gates.items[g];
    counted[g] |= each->op != GATE_INPUT;
    for (size_t i = 0; i < each->count; i++)
      counted[g] &= counted[wire_gate(gate_operands(logic, each)[i])];
  }
  ALLOC(arena, made->counted, made->variables);
  for (size_t v = 0; v < made->variables; v++)
    made->counted[v] = counted[encoder->gate_of.items[v]];
  return CM_OK;
}

/* ---- Subsumption: clauses that tools have multiplied out are mostly redundant -------------------
 */

typedef struct subsumption {
  const clause_list *all;
  clause_list kept;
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

static cm_status remove_subsumed(arena *arena, const clause_list *all, cnf *made) {
  subsumption work = {.all = all};
  ALLOC(arena, work.mark, 2 * made->variables);
  ALLOC(arena, work.watchers, 2 * made->variables);
  uint32_t *order = identity_indexes(arena, all->starts.count - 1);
  NEED(order);
  sort_indexes(order, all->starts.count - 1, shorter_first, all->starts.items);
  RESERVE(arena, work.kept.literals, 1);
  PUSH(arena, work.kept.starts, 0);
  for (size_t c = 0; c + 1 < all->starts.count; c++)
    TRY(keep_unless_subsumed(arena, &work, order[c]));
  made->literals = work.kept.literals;
  made->starts = work.kept.starts;
  return CM_OK;
}

static cm_status index_uses(arena *arena, cnf *made) {
  size_t literals = 2 * made->variables;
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
  tseitin encoder;
  TRY(tseitin_open(arena, logic, &encoder));
  TRY(tseitin_define(&encoder, counted->items, counted->count));
  TRY(tseitin_require(&encoder, holds));
  *made = (cnf){.variables = encoder.gate_of.count};
  TRY(mark_counted(arena, &encoder, counted, made));
  TRY(remove_subsumed(arena, &encoder.clauses, made));
  return index_uses(arena, made);
}
