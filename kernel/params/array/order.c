#include "kernel/params/array/order.h"

#include "kernel/suite/order.h"

enum {
  ORDER_WORK = 1 << 20, /* in words of the tables, for all the looks at rows beyond the least */
  LEAST_LOOKS = 2,      /* at rows, in choosing one */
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

cm_status order_rows(const space *space, table_list *tables, rowset *rows) {
  if (!tables->count || rows->count == space->given.count)
    return CM_OK;
  arena *scratch = arena_child(rows->arena);
  NEED(scratch);
  rowset before = {.arena = scratch, .width = rows->width};
  tuple_goals goals = {tables, .rows = &before};
  uint32_t *order;
  size_t useful, look = 1;
  TRY(rowset_assign(&before, rows->cells.items, rows->count));
  ALLOC(scratch, goals.literals, space->shown);
  ALLOC(scratch, order, before.count);
  for (tuple_table *table = tables->items; table < tables->items + tables->count; table++) {
    tuple_table_reset(table);
    look += table->layer->columns.count + table->row_stems * table->layer->words;
  }
  goal_counter counter = {&goals, tuple_gain, take_tuples,
                          LEAST_LOOKS + ORDER_WORK / look / before.count};
  TRY(order_by_gain(space->task->job, &counter, before.count, space->given.count, order, &useful));
  for (rows->count = 0; rows->count < useful;)
    TRY(rowset_add(rows, rowset_row(&before, order[rows->count])));
  arena_free(scratch);
  return CM_OK;
}
