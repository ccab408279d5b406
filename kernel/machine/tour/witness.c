#include "kernel/machine/tour/witness.h"

#include "model/term.h"

enum {
  WITNESS_ROWS = 8,           /* of data that are tried */
  WITNESS_SPARE_NODES = 1000, /* that are expanded, beyond one for each state */
};

typedef struct witness_search {
  arena *arena;
  witness_graph *found;
  valuation now;
  size_t counters;    /* that are followed: none, if no guard could read them */
  LIST(int64_t) keys; /* for each node: its state, its row of data, and its counters */
  cell *rows;         /* the values of each row of data */
  map numbers;
} witness_search;

static cm_status visit(witness_search *search, uint32_t state, int64_t row, uint32_t depth,
                       uint32_t *index) {
  size_t start = search->keys.count, width = 2 + search->counters;
  RESERVE(search->arena, search->keys, start + width);
  int64_t *key = search->keys.items + start;
  key[0] = state;
  key[1] = row;
  memcpy(key + 2, search->now.counters, search->counters * sizeof *key);
  *index = (uint32_t)search->found->nodes.count;
  TRY(map_intern(&search->numbers, (slice){(const char *)key, width * sizeof *key}, index));
  if (*index < search->found->nodes.count)
    return CM_OK;
  search->keys.count += width;
  PUSH(search->arena, search->found->nodes,
       (witness){state, depth, NO_WAY, NO_INDEX, NO_INDEX, false});
  return CM_OK;
}

/* A transition that needs a value which the row lacks is not taken. */
static cm_status try_step(witness_search *search, uint32_t from, uint32_t index) {
  witness_graph *found = search->found;
  const transition *step = &search->now.machine->transitions.items[index];
  const int64_t *key = search->keys.items + from * (2 + search->counters);
  memcpy(search->now.counters, key + 2, search->counters * sizeof *key);
  search->now.values = search->rows + (size_t)key[1] * search->now.machine->variables.count;
  tribool holds = term_truth(&search->now, step->guard);
  if (holds != TRUTH_YES || (search->counters && !valuation_update(&search->now, step))) {
    found->nodes.items[from].exhausted &= holds == TRUTH_NO;
    return CM_OK;
  }
  uint32_t to;
  TRY(visit(search, step->to, key[1], found->nodes.items[from].depth + 1, &to));
  witness *nodes = found->nodes.items;
  PUSH(search->arena, found->steps,
       (witness_step){from, to, index, nodes[from].first_out, nodes[to].first_in});
  nodes[from].first_out = nodes[to].first_in = (uint32_t)found->steps.count - 1;
  return CM_OK;
}

static cm_status measure_ways_out(arena *arena, const machine *machine, witness_graph *found) {
  witness *nodes = found->nodes.items;
  index_list queue = {0};
  bool anywhere = !machine_has_exits(machine);
  for (uint32_t i = 0; i < found->nodes.count; i++)
    if (anywhere || machine->states.items[nodes[i].state].exit) {
      nodes[i].to_exit = 0;
      PUSH(arena, queue, i);
    }
  for (size_t head = 0; head < queue.count; head++)
    for (uint32_t i = nodes[queue.items[head]].first_in; i != NO_INDEX;) {
      const witness_step *step = &found->steps.items[i];
      if (nodes[step->from].to_exit == NO_WAY) {
        nodes[step->from].to_exit = nodes[step->to].to_exit + 1;
        PUSH(arena, queue, step->from);
      }
      i = step->next_in;
    }
  return CM_OK;
}

cm_status find_witnesses(const request *request, arena *arena, const suite *tests,
                         witness_graph *found) {
  const machine *machine = &request->model->machine;
  bool guarded = false;
  for (size_t i = 0; i < machine->transitions.count; i++)
    guarded |= machine->transitions.items[i].guard != NULL;
  *found = (witness_graph){0};
  witness_search search = {arena, found, .now.machine = machine, .numbers.arena = arena,
                           .counters = guarded ? machine->counters.count : 0};
  adjacency leaving;
  uint32_t start;
  TRY(adjacency_open(arena, machine, false, &leaving));
  TRY(machine_start(request->job, machine, request->settings->start, &start));
  ALLOC(arena, search.rows, WITNESS_ROWS * tests->width);
  memset(search.rows, 0xff, WITNESS_ROWS * tests->width * sizeof *search.rows);
  ALLOC(arena, search.now.counters, machine->counters.count);
  valuation_reset(&search.now);
  size_t rows = guarded && tests->width ? MIN(tests->tests.count, WITNESS_ROWS) : 0;
  for (size_t row = 0; row < rows; row++)
    test_values_of(request->columns, &tests->tests.items[row], search.rows + row * tests->width);
  for (size_t row = 0; row < MAX(rows, 1); row++)
    TRY(visit(&search, start, (int64_t)row, 0, &(uint32_t){0}));
  /* The bound is on memory, so each counter of a node takes from it. */
  size_t most = machine->states.count / MAX(search.counters, 1) + WITNESS_SPARE_NODES;
  for (uint32_t from = 0; from < MIN(found->nodes.count, most); from++) {
    uint32_t state = found->nodes.items[from].state;
    found->nodes.items[from].exhausted = true;
    for (uint32_t i = leaving.first[state]; i != NO_INDEX; i = leaving.next[i])
      TRY(try_step(&search, from, i));
    TRY(job_poll(request->job));
  }
  return measure_ways_out(arena, machine, found);
}
