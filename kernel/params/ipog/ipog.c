/* IPOG (Lei, Kacker, Kuhn, Okun and Lawrence, 2007). The rows hold all tuples of the columns so
   far. The next column is filled in them, and the tuples that are then still open go into free
   cells or new rows. Only the tuples that end in one column are in memory at a time. */
#include "kernel/params/ipog/ipog.h"

#include "base/sort.h"
#include "kernel/params/binomial.h"
#include "kernel/params/encoding/estimate.h"
#include "kernel/params/ipog/growth.h"
#include "partition/workers.h"

bool ipog_applies(const space *space) {
  for (size_t i = 0; i < space->layers.count; i++) {
    const tuple_layer *each = &space->layers.items[i];
    size_t longest_line = space->literals * space_size(space, each->columns.items[0]);
    if (each->strength > 1 && (each->columns.count > MOST_POSITIONS || longest_line > INT32_MAX))
      return false;
  }
  return space->layers.count && space->layers.items[0].strength > 1;
}

/* The tuples that end at this position or before. */
static double tuples_up_to(const space *space, const tuple_layer *layer, size_t position) {
  tuple_layer part = *layer;
  part.columns.count = position + 1;
  return layer_tuple_count(space, &part, layer->strength);
}

static double column_tuple_count(const space *space, const tuple_layer *layer, size_t position) {
  return tuples_up_to(space, layer, position) -
         (position ? tuples_up_to(space, layer, position - 1) : 0);
}

double ipog_work(const space *space, double rows) {
  double work = 0;
  for (size_t i = 0; i < space->layers.count; i++) {
    const tuple_layer *each = &space->layers.items[i];
    double tuples = layer_tuple_count(space, each, each->strength);
    work += MIN(ROWS_TO_FILL_A_SET * tuples, rows * layer_set_count(each, each->strength));
    work += 40 * rows * (double)each->columns.count;
  }
  return 3 * work;
}

double ipog_bytes(const space *space) {
  double bytes = 0;
  for (size_t i = 0; i < space->layers.count; i++) {
    const tuple_layer *each = &space->layers.items[i];
    for (size_t p = 0; each->strength > 1 && p < each->columns.count; p++)
      bytes = MAX(bytes, column_tuple_count(space, each, p));
  }
  return bytes;
}

static cm_status add_given_rows(array_growth *growth, literal *literals) {
  const space *space = growth->rows.space;
  for (size_t r = 0; r < space->given.count; r++) {
    size_t count = space_gather_cells(space, rowset_row(&space->given, r), literals);
    bool possible;
    TRY(row_builder_start(growth->builder, literals, count, &possible));
    assert(possible);
    TRY(partial_rows_add(&growth->rows, growth->builder, literals, count));
  }
  return CM_OK;
}

/* A hint is worth a row if that can have its first tuple; it takes what it can of the rest. The
   rows come in a random order, as a block of them must be unlike each other. */
static cm_status add_hinted_rows(array_growth *growth, const rowset *hints, literal *literals) {
  const space *space = growth->rows.space;
  row_builder *builder = growth->builder;
  size_t strength = space->layers.items[0].strength;
  uint32_t *order = identity_indexes(growth->arena, hints->count);
  NEED(order);
  rng_shuffle(&growth->fixers[0]->random, order, hints->count);
  for (size_t r = 0; r < hints->count; r++) {
    size_t count = space_gather_cells(space, rowset_row(hints, order[r]), literals),
           taken = strength;
    domains_undo(&builder->domains, builder->domains.root);
    if (count < strength || !row_builder_extend(builder, literals, strength))
      continue;
    for (size_t i = strength; i < count; i++)
      if (row_builder_extend(builder, &literals[i], 1))
        literals[taken++] = literals[i];
    TRY(partial_rows_add(&growth->rows, builder, literals, taken));
    TRY(construction_progress(space->task, 0));
  }
  return CM_OK;
}

/* Excuses the column's absent values, and its pairs with earlier columns that propagation rules
   out. Otherwise their sets would never be seen to be full. */
static cm_status excuse_evident(array_growth *growth, const tuple_layer *layer, uint32_t column) {
  const space *space = growth->rows.space;
  domains *state = &growth->fixers[0]->domains;
  literal first = space->first.items[column];
  for (literal own = first; own < space->first.items[column + 1]; own++) {
    if (!bit_get(layer->literals, own) || !domains_assume(state, own)) {
      TRY(add_excuse(growth->arena, &growth->excuses, &own, 1));
      continue;
    }
    for (size_t w = 0; w < words_for(first); w++)
      for (uint64_t gone =
               layer->literals[w] & ~state->possible[w] & low_ones(first - w * WORD_BITS);
           gone; gone &= gone - 1)
        TRY(add_excuse(growth->arena, &growth->excuses, (literal[]){literal_at(w, gone), own}, 2));
    domains_undo(state, state->root);
  }
  return CM_OK;
}

typedef struct excuse_run {
  const column_tuples *tuples;
  const excuse_list *excuses;
} excuse_run;

static cm_status excuse_in_group(void *context, size_t group, size_t worker) {
  (void)worker;
  const excuse_run *run = context;
  apply_excuses(run->tuples, &run->tuples->groups.items[group], run->excuses);
  return CM_OK;
}

static cm_status add_column(array_growth *growth, const tuple_layer *layer, size_t position,
                            uint64_t refining) {
  const space *space = growth->rows.space;
  job *job = space->task->job;
  arena *scratch = arena_child(growth->arena);
  NEED(scratch);
  column_tuples tuples;
  TRY(column_tuples_open(scratch, space, layer, position, &tuples));
  bool large = !growth->alone && growth->excuses.count &&
               column_tuple_count(space, layer, position) >= BLOCK_WORTH_THREADS;
  TRY(parallel_for(job, large ? usable_workers(job) : 1, tuples.groups.count, excuse_in_group,
                   &(excuse_run){&tuples, &growth->excuses}));
  TRY(grow_horizontally(growth, &tuples, refining));
  TRY(grow_vertically(growth, &tuples));
  arena_free(scratch);
  return CM_OK;
}

/* A sweep takes as long as the column has sets, and the refining is the same for each. The first
   columns take next to nothing. */
static double share_of_time(const tuple_layer *layer, size_t position) {
  size_t count = layer->columns.count, strength = layer->strength;
  if (position < strength)
    return 0;
  double sets = choose(position, strength - 1) / layer_set_count(layer, strength);
  return (sets + 1 / (double)(count - strength)) / 2;
}

static cm_status cover_tuples(array_growth *growth, const tuple_layer *layer, uint64_t refining) {
  growth->excuses.count = 0;
  growth->done = 0;
  for (size_t p = 0; p < layer->columns.count; p++) {
    TRY(excuse_evident(growth, layer, layer->columns.items[p]));
    growth->step = share_of_time(layer, p);
    if (p + 1 >= layer->strength)
      TRY(add_column(growth, layer, p, refining));
    growth->done += growth->step;
  }
  return CM_OK;
}

static cm_status cover_value(array_growth *growth, literal wanted) {
  partial_rows *rows = &growth->rows;
  uint32_t column = rows->space->column_of.items[wanted];
  for (size_t r = 0; r < rows->fixed.count; r++)
    if (rowset_row(&rows->fixed, r)[column] == wanted)
      return CM_OK;
  for (size_t r = 0; r < rows->fixed.count; r++)
    if (rowset_row(&rows->fixed, r)[column] == NO_INDEX &&
        fix_cells(growth->fixers[0], rows, r, &wanted, 1))
      return CM_OK;
  bool possible;
  TRY(row_builder_start(growth->builder, &wanted, 1, &possible));
  return possible ? partial_rows_add(rows, growth->builder, &wanted, 1) : CM_OK;
}

static cm_status cover_values(array_growth *growth, const tuple_layer *layer) {
  for (size_t w = 0; w < layer->words; w++)
    for (uint64_t left = layer->literals[w]; left; left &= left - 1)
      TRY(cover_value(growth, literal_at(w, left)));
  return CM_OK;
}

/* So far, the free cells of a row are much like those of the row that was added before it. */
static void vary_free_cells(array_growth *growth) {
  const partial_rows *rows = &growth->rows;
  const space *space = rows->space;
  cell_fixer *fixer = growth->fixers[0];
  for (size_t r = 0; r < rows->fixed.count; r++)
    for (size_t c = 0; c < space->shown; c++)
      if (rowset_row(&rows->fixed, r)[c] == NO_INDEX) {
        literal drawn = space->first.items[c] + rng_below(&fixer->random, space_size(space, c));
        fix_cells(fixer, rows, r, &drawn, 1);
      }
}

static cm_status start_rows(array_growth *growth, const rowset *hints) {
  const space *space = growth->rows.space;
  literal *literals;
  ALLOC(growth->arena, literals, space->shown);
  ALLOC(growth->arena, growth->fixers[0], 1);
  TRY(cell_fixer_open(growth->arena, space, rng_stream(growth->seed, 0), growth->fixers[0]));
  TRY(add_given_rows(growth, literals));
  return hints ? add_hinted_rows(growth, hints, literals) : CM_OK;
}

cm_status build_by_columns(row_builder *builder, const ipog_plan *plan, uint64_t *work,
                           rowset *rows) {
  const space *space = builder->space;
  assert(ipog_applies(space));
  rowset none = {.arena = arena_child(rows->arena), .width = space->columns};
  NEED(none.arena);
  array_growth growth = {
      none.arena, builder, {space, none, none}, .seed = plan->seed, .alone = plan->alone};
  uint64_t before = builder->domains.work + builder->repairer.work;
  TRY(start_rows(&growth, plan->hints));
  for (size_t i = 0; i < space->layers.count; i++) {
    const tuple_layer *each = &space->layers.items[i];
    TRY(each->strength > 1 ? cover_tuples(&growth, each, plan->refining)
                           : cover_values(&growth, each));
  }
  if (!growth.rows.whole.count)
    TRY(partial_rows_add(&growth.rows, builder, NULL, 0));
  vary_free_cells(&growth);
  *work += growth.work + builder->domains.work + builder->repairer.work - before;
  for (size_t lane = 0; lane < GROWTH_LANES && growth.fixers[lane]; lane++)
    *work += fixer_work(growth.fixers[lane]);
  TRY(rowset_assign(rows, growth.rows.whole.cells.items, growth.rows.whole.count));
  arena_free(growth.arena);
  return CM_OK;
}
