/* The rows' trie, with equal subtrees shared: a reduced multi-valued decision diagram, as Cheng and
   Yap use for table constraints (Constraints, 2010). */
#include "api/combinations.h"

#include "base/sort.h"

typedef struct trie_builder {
  job *job;
  arena *scratch;
  params *model;
  const cm_combinations *table;
  const uint32_t *sorted;  /* the rows' numbers */
  map nodes;               /* from a node's branches and depth to its wire */
  LIST(uint64_t) branches; /* a stack: a subtree's wire, above the value that leads to it */
  wire_list values, summands;
} trie_builder;

static uint32_t value_in(const cm_combinations *table, uint32_t row, size_t depth) {
  return table->rows[row * table->width + depth];
}

static int by_values(const void *context, uint32_t a, uint32_t b) {
  const cm_combinations *table = context;
  for (size_t depth = 0; depth < table->width; depth++)
    if (value_in(table, a, depth) != value_in(table, b, depth))
      return value_in(table, a, depth) < value_in(table, b, depth) ? -1 : 1;
  return 0;
}

/* For each subtree: one of the values that lead to it holds, and so does the subtree. */
static cm_status wire_node(trie_builder *trie, size_t depth, const uint64_t *branches, size_t count,
                           wire *node) {
  circuit *logic = &trie->model->logic;
  const parameter *tested = &trie->model->parameters.items[trie->table->parameters[depth]];
  wire_list *values = &trie->values;
  trie->summands.count = 0;
  for (size_t i = 0; i < count;) {
    wire subtree = (wire)(branches[i] >> 32);
    for (values->count = 0; i < count && branches[i] >> 32 == subtree; i++)
      PUSH(trie->scratch, *values, tested->values.items[(uint32_t)branches[i]].holds);
    wire chosen = values->count == tested->values.count
                      ? WIRE_TRUE
                      : circuit_fold(logic, GATE_OR, values->items, values->count);
    PUSH(trie->scratch, trie->summands, circuit_and(logic, chosen, subtree));
  }
  *node = circuit_fold(logic, GATE_OR, trie->summands.items, trie->summands.count);
  return logic->status;
}

/* The sorted rows from `first` to `end` agree in all values before `depth`. */
static cm_status wire_subtree(trie_builder *trie, size_t first, size_t end, size_t depth,
                              wire *node) {
  *node = WIRE_TRUE;
  if (depth == trie->table->width)
    return job_poll(trie->job);
  size_t base = trie->branches.count;
  for (size_t next = first; first < end; first = next) {
    uint32_t value = value_in(trie->table, trie->sorted[first], depth);
    while (next < end && value_in(trie->table, trie->sorted[next], depth) == value)
      next++;
    wire subtree;
    TRY(wire_subtree(trie, first, next, depth + 1, &subtree));
    PUSH(trie->scratch, trie->branches, (uint64_t)subtree << 32 | value);
  }
  size_t count = trie->branches.count - base;
  PUSH(trie->scratch, trie->branches, depth);
  uint64_t *branches = trie->branches.items + base;
  trie->branches.count = base;
  sort_words(branches, count);
  slice key = {(const char *)branches, (count + 1) * sizeof *branches};
  if ((*node = map_find(&trie->nodes, key)) != NO_INDEX)
    return CM_OK;
  TRY(wire_node(trie, depth, branches, count, node));
  return map_intern(&trie->nodes, key, node);
}

cm_status wire_combinations(job *job, arena *scratch, params *model, const cm_combinations *table,
                            wire *listed) {
  uint32_t *sorted;
  NEED(sorted = identity_indexes(scratch, table->row_count));
  sort_indexes(sorted, table->row_count, by_values, table);
  trie_builder trie = {job, scratch, model, table, sorted, .nodes.arena = scratch};
  return wire_subtree(&trie, 0, table->row_count, 0, listed);
}
