/* Minoux's lazy greedy method: a row's gain only falls, so an old figure bounds the new one. */
#include "kernel/params/array/order.h"

/* In words of the tables, for all the looks at rows beyond one for each. */
enum { ORDER_WORK = 1 << 20, LEAST_LOOKS = 2 };

typedef struct ranking {
  table_list *tables;
  const rowset *rows;
  literal *literals;
  uint64_t *gains; /* for each row, as last seen */
  index_list heap; /* of the rows still to place, the highest gain on top */
  uint64_t work;   /* of the last look at a row */
} ranking;

static uint64_t visit_row(ranking *state, size_t row, bool take) {
  const literal *cells = rowset_row(state->rows, row);
  uint64_t gain = 0;
  state->work = 1;
  for (size_t i = 0; i < state->tables->count; i++) {
    tuple_table *table = &state->tables->items[i];
    const tuple_layer *layer = table->layer;
    size_t count = 0;
    for (size_t c = 0; c < layer->columns.count; c++)
      if (bit_get(layer->literals, cells[layer->columns.items[c]]))
        state->literals[count++] = cells[layer->columns.items[c]];
    size_t stems = tuple_table_ranks(table, state->literals, count, SIZE_MAX, table->ranks);
    if (take)
      tuple_table_close(table, state->literals, count, stems);
    else
      gain += tuple_table_count(table, state->literals, count, stems) / layer->strength;
    state->work += count + stems * table->words.count;
  }
  return gain;
}

static bool comes_before(const ranking *state, uint32_t a, uint32_t b) {
  return state->gains[a] != state->gains[b] ? state->gains[a] > state->gains[b] : a < b;
}

static void sift_down(ranking *state) {
  uint32_t *heap = state->heap.items, moved = heap[0];
  size_t at = 0;
  for (size_t child = 1; child < state->heap.count; child = 2 * at + 1) {
    child += child + 1 < state->heap.count && comes_before(state, heap[child + 1], heap[child]);
    if (!comes_before(state, heap[child], moved))
      break;
    heap[at] = heap[child];
    at = child;
  }
  heap[at] = moved;
}

static uint32_t pop_row(ranking *state) {
  uint32_t top = state->heap.items[0];
  state->heap.items[0] = state->heap.items[--state->heap.count];
  sift_down(state);
  return top;
}

static void push_row(ranking *state, uint32_t row) {
  uint32_t *heap = state->heap.items;
  size_t at = state->heap.count++;
  for (; at && comes_before(state, row, heap[(at - 1) / 2]); at = (at - 1) / 2)
    heap[at] = heap[(at - 1) / 2];
  heap[at] = row;
}

/* Looks again at the rows that were best, and takes the best of them off the heap. `seen` has room
   for all rows. */
static uint32_t take_best(ranking *state, uint32_t *seen) {
  size_t count = 0, best = 0;
  do {
    uint32_t row = seen[count] = pop_row(state);
    state->gains[row] = visit_row(state, row, false);
    best = comes_before(state, row, seen[best]) ? count : best;
    count++;
  } while (state->heap.count && state->gains[state->heap.items[0]] > state->gains[seen[best]] &&
           count < LEAST_LOOKS + ORDER_WORK / state->work / state->rows->count);
  for (size_t i = 0; i < count; i++)
    if (i != best)
      push_row(state, seen[i]);
  return seen[best];
}

cm_status order_rows(const space *space, table_list *tables, rowset *rows) {
  if (!tables->count || rows->count == space->given.count)
    return CM_OK;
  arena *scratch = arena_child(rows->arena);
  NEED(scratch);
  rowset before = {.arena = scratch, .width = rows->width};
  ranking state = {.tables = tables, .rows = &before};
  uint32_t *seen;
  TRY(rowset_assign(&before, rows->cells.items, rows->count));
  ALLOC(scratch, state.literals, space->shown);
  ALLOC(scratch, state.gains, before.count);
  ALLOC(scratch, seen, before.count);
  RESERVE(scratch, state.heap, before.count);
  for (size_t i = 0; i < tables->count; i++)
    tuple_table_reset(&tables->items[i]);
  rows->count = space->given.count;
  for (uint32_t r = 0; r < before.count; r++) {
    state.gains[r] = UINT64_MAX;
    if (r < rows->count)
      visit_row(&state, r, true);
    else
      push_row(&state, r);
  }
  while (state.heap.count) {
    uint32_t best = take_best(&state, seen);
    if (state.gains[best]) {
      visit_row(&state, best, true);
      TRY(rowset_add(rows, rowset_row(&before, best)));
    }
    TRY(job_poll(space->task->job));
  }
  arena_free(scratch);
  return CM_OK;
}
