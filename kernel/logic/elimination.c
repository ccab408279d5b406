#include "kernel/logic/elimination.h"

#include "base/bits.h"
#include "base/map.h"

enum {
  MOST_VERTICES = 1 << 14,   /* of a graph that is drawn at all */
  MOST_WORD_STEPS = 1 << 29, /* after which neighbours are no longer joined */
};

typedef struct primal_graph {
  index_list variables; /* of each vertex */
  size_t words;
  uint64_t *neighbours; /* a row of bits for each vertex, itself among them */
  uint32_t *degree;     /* NO_INDEX once it is eliminated */
} primal_graph;

static uint64_t *row_of(const primal_graph *links, size_t vertex) {
  return links->neighbours + vertex * links->words;
}

static void join(const primal_graph *links, size_t vertex, const uint64_t *others) {
  uint64_t *row = row_of(links, vertex);
  links->degree[vertex] = 0;
  for (size_t w = 0; w < links->words; w++) {
    row[w] |= others[w];
    links->degree[vertex] += count_ones(row[w]);
  }
}

static void link_clause(const primal_graph *links, const wire *first, const wire *end,
                        const bool *is_true, const uint32_t *vertex_of) {
  for (const wire *at = first; at < end; at++)
    if (is_true[*at])
      return;
  for (const wire *a = first; a < end; a++)
    for (const wire *b = first; b < end && !is_true[wire_not(*a)]; b++)
      if (!is_true[wire_not(*b)])
        bit_set(row_of(links, vertex_of[wire_gate(*a)]), vertex_of[wire_gate(*b)]);
}

static cm_status draw(arena *arena, const cnf *clauses, const bool *is_true, primal_graph *links) {
  uint32_t *vertex_of;
  ALLOC(arena, vertex_of, clauses->variables);
  for (uint32_t v = 0; v < clauses->variables; v++) {
    vertex_of[v] = (uint32_t)links->variables.count;
    if (!is_true[gate_wire(v)] && !is_true[wire_not(gate_wire(v))])
      PUSH(arena, links->variables, v);
  }
  if (links->variables.count > MOST_VERTICES)
    links->variables.count = 0;
  links->words = words_for(links->variables.count);
  ALLOC(arena, links->neighbours, links->variables.count * links->words);
  ALLOC(arena, links->degree, links->variables.count);
  for (size_t c = 0; c + 1 < clauses->starts.count && links->words; c++)
    link_clause(links, clauses->literals.items + clauses->starts.items[c],
                clauses->literals.items + clauses->starts.items[c + 1], is_true, vertex_of);
  for (size_t vertex = 0; vertex < links->variables.count; vertex++)
    join(links, vertex, row_of(links, vertex));
  return CM_OK;
}

cm_status rank_by_elimination(job *job, arena *arena, const cnf *clauses, const bool *is_true,
                              uint32_t *rank) {
  primal_graph links = {0};
  struct arena *scratch = arena_child(arena);
  NEED(scratch);
  TRY(draw(scratch, clauses, is_true, &links));
  uint64_t steps = 0;
  for (uint32_t turn = 0; turn < links.variables.count; turn++) {
    size_t least = 0;
    for (size_t vertex = 1; vertex < links.variables.count; vertex++)
      if (links.degree[vertex] < links.degree[least])
        least = vertex;
    uint64_t *row = row_of(&links, least);
    rank[links.variables.items[least]] = turn;
    steps += links.degree[least] * links.words;
    links.degree[least] = NO_INDEX;
    bit_clear(row, least);
    for (size_t w = 0; w < links.words && steps < MOST_WORD_STEPS; w++)
      for (uint64_t bits = row[w]; bits; bits &= bits - 1) {
        size_t neighbour = w * WORD_BITS + lowest_one(bits);
        bit_clear(row_of(&links, neighbour), least);
        join(&links, neighbour, row);
      }
    TRY(job_poll(job));
  }
  arena_free(scratch);
  return CM_OK;
}
