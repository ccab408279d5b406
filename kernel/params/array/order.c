#include "kernel/params/array/order.h"

#include "kernel/logic/lazy_greedy.h"
#include "kernel/params/greedy/aetg.h"

enum {
  ORDER_WORK = 1 << 20, /* in words of the tables, for all the looks at rows beyond the least */
  PAIR_WORK = 1 << 24,  /* the same, where pairs go before longer tuples */
  LONGEST_ORDERING = 8000000, /* in ticks, for tuples longer than pairs */
  MOST_PAIR_WORDS = 1 << 27,  /* in one look at each row */
  LEAST_LOOKS = 2,            /* at rows, in choosing one */
};

typedef struct tuple_goals {
  table_list *tables;
  const rowset *rows;
  literal *literals; /* room for those of one row */
} tuple_goals;

static uint64_t visit_row(const tuple_goals *goals, size_t row, bool take) {
  const literal *cells = rowset_row(goals->rows, row);
  uint64_t gain = 0;
  for (size_t i = 0; i < goals->tables->count; i++) {
    tuple_table *table = &goals->tables->items[i];
    const tuple_layer *layer = table->layer;
    size_t count = 0;
    for (size_t c = 0; c < layer->columns.count; c++)
      if (bit_get(layer->literals, cells[layer->columns.items[c]]))
        goals->literals[count++] = cells[layer->columns.items[c]];
    size_t stems = tuple_table_ranks(table, goals->literals, count, SIZE_MAX, table->ranks);
    if (take)
      tuple_table_close(table, goals->literals, count, stems);
    else
      gain += tuple_table_count(table, goals->literals, count, stems) / layer->strength;
  }
  return gain;
}

static uint64_t tuple_gain(void *goals, uint32_t row) { return visit_row(goals, row, false); }

static void take_tuples(void *goals, uint32_t row) { visit_row(goals, row, true); }

/* Moves up behind the first `*placed` rows those that gain something, and counts them in. The
   others stay in their order. */
static cm_status bring_forward(job *job, const goal_counter *goals, rowset *rows, size_t *placed) {
  rowset before = {.arena = arena_child(rows->arena), .width = rows->width};
  NEED(before.arena);
  uint32_t *order;
  bool *moved;
  ALLOC(before.arena, order, rows->count);
  ALLOC(before.arena, moved, rows->count);
  TRY(order_by_gain(job, goals, rows->count, *placed, order, placed));
  TRY(rowset_assign(&before, rows->cells.items, rows->count));
  for (rows->count = 0; rows->count < *placed;) {
    moved[order[rows->count]] = true;
    TRY(rowset_add(rows, rowset_row(&before, order[rows->count])));
  }
  for (size_t r = 0; r < before.count; r++)
    if (!moved[r])
      TRY(rowset_add(rows, rowset_row(&before, r)));
  arena_free(before.arena);
  return CM_OK;
}

static cm_status order_by_tuples(const space *space, size_t longest, size_t work, rowset *rows,
                                 size_t *placed) {
  arena *scratch = arena_child(rows->arena);
  NEED(scratch);
  table_list tables;
  tuple_goals goals = {&tables, .rows = rows};
  size_t look = 1;
  TRY(tuple_tables_open(scratch, space, longest, &tables));
  ALLOC(scratch, goals.literals, space->shown);
  for (size_t i = 0; i < tables.count; i++) {
    tuple_table *table = &tables.items[i];
    tuple_table_reset(table);
    look += table->layer->columns.count + table->row_stems * table->layer->words;
  }
  goal_counter counter = {&goals, tuple_gain, take_tuples,
                          LEAST_LOOKS + work / look / MAX(rows->count, 1)};
  TRY(bring_forward(space->task->job, &counter, rows, placed));
  arena_free(scratch);
  return CM_OK;
}

typedef struct value_goals {
  const space *space;
  const rowset *rows;
  uint64_t *unseen;
} value_goals;

/* The widest columns decide how many rows it takes to show every value, so theirs weigh most. */
static uint64_t value_gain(void *context, uint32_t row) {
  const value_goals *goals = context;
  uint64_t gain = 0;
  for (size_t c = 0; c < goals->space->shown; c++)
    if (bit_get(goals->unseen, rowset_row(goals->rows, row)[c]))
      gain += space_size(goals->space, c) * space_size(goals->space, c);
  return gain;
}

static void take_values(void *context, uint32_t row) {
  const value_goals *goals = context;
  for (size_t c = 0; c < goals->space->shown; c++)
    bit_clear(goals->unseen, rowset_row(goals->rows, row)[c]);
}

static cm_status order_by_values(const space *space, rowset *rows, size_t *placed) {
  value_goals goals = {space, .rows = rows};
  ALLOC(rows->arena, goals.unseen, space->words);
  for (size_t i = 0; i < space->layers.count; i++)
    for (size_t w = 0; w < space->layers.items[i].words; w++)
      goals.unseen[w] |= space->layers.items[i].literals[w];
  return bring_forward(space->task->job, &(goal_counter){&goals, value_gain, take_values, 0}, rows,
                       placed);
}

/* The longest tuples go first here, so that their order settles the ties of the later passes. */
cm_status order_rows(const space *space, rowset *rows) {
  if (!space->layers.count || rows->count == space->given.count)
    return CM_OK;
  size_t placed = space->given.count, strength = space->layers.items[0].strength;
  size_t longest = strength;
  while (longest > 2 && greedy_work(space, longest, (double)rows->count) > LONGEST_ORDERING)
    longest--;
  bool pairs_fit =
      rows->count * space->layers.items[0].columns.count * space->layers.items[0].words <=
      MOST_PAIR_WORDS;
  if (strength == 1 || longest > 2 || (strength == 2 && pairs_fit)) {
    TRY(order_by_tuples(space, longest, ORDER_WORK, rows, &placed));
    rows->count = longest == strength ? placed : rows->count;
  }
  placed = space->given.count;
  if (strength > 1)
    TRY(order_by_values(space, rows, &placed));
  if (strength > 2 && pairs_fit)
    TRY(order_by_tuples(space, 2, PAIR_WORK, rows, &placed));
  return CM_OK;
}
