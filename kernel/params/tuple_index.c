#include "kernel/params/tuple_index.h"

#include "partition/workers.h"

enum {
  WIDE = 32,               /* values, from which looking rows up beats trying each value */
  WORTH_THREADS = 4000000, /* tuples */
};

/* The rows that hold a stem, without the words that have none. */
typedef struct row_words {
  uint64_t *bits;
  uint32_t *indexes;
  size_t count;
} row_words;

typedef struct index_walker {
  const tuple_index *lookup;
  size_t length, worker;
  run_visitor *visit;
  void *context;
  row_words *levels; /* for each length of stem */
  uint32_t *stem, *parameters;
  uint32_t *lasts, *first_rows, *by_value;
} index_walker;

static cm_status list_held_items(arena *arena, tuple_index *lookup) {
  size_t parameters = lookup->criterion->model->parameters.count;
  ALLOC(arena, lookup->held_starts, parameters + 1);
  for (size_t p = 0; p < parameters; p++) {
    for (uint32_t i = lookup->starts[p]; i < lookup->starts[p + 1]; i++)
      if (lookup->is_held[i])
        PUSH(arena, lookup->held, i);
    lookup->held_starts[p + 1] = (uint32_t)lookup->held.count;
    lookup->has_wide |= lookup->starts[p + 1] - lookup->starts[p] >= WIDE;
  }
  return CM_OK;
}

cm_status tuple_index_open(job *job, arena *arena, const tuple_criterion *criterion, row_list rows,
                           tuple_index *opened) {
  const params *model = criterion->model;
  *opened = (tuple_index){job, criterion, rows, .row_words = words_for(rows.count)};
  ALLOC(arena, opened->starts, model->parameters.count + 1);
  for (uint32_t p = 0; p < model->parameters.count; p++) {
    const parameter *each = &model->parameters.items[p];
    for (uint32_t v = 0; !each->result && v < each->values.count; v++)
      if (!each->values.items[v].absent)
        PUSH(arena, opened->items, (item){p, v});
    opened->starts[p + 1] = (uint32_t)opened->items.count;
  }
  ALLOC(arena, opened->holders, opened->items.count * opened->row_words);
  ALLOC(arena, opened->is_held, opened->items.count);
  for (size_t r = 0; r < rows.count; r++)
    for (size_t p = 0; p < model->parameters.count; p++) {
      size_t index = opened->starts[p] + rows.items[r][p];
      if (rows.items[r][p] == CELL_NONE || index >= opened->starts[p + 1])
        continue;
      bit_set(opened->holders + index * opened->row_words, r);
      opened->is_held[index] = true;
    }
  return list_held_items(arena, opened);
}

size_t tuple_index_workers(const tuple_index *lookup, size_t length) {
  double tuples = 1 + (double)lookup->row_words / WORD_BITS;
  for (size_t n = 1; n <= MIN(length, lookup->criterion->strength); n++)
    tuples *= (double)lookup->items.count / (double)n;
  return tuples < WORTH_THREADS ? 1 : usable_workers(lookup->job);
}

static uint32_t first_holder(const row_words *rows, const uint64_t *holders) {
  for (size_t i = 0; i < rows->count; i++) {
    uint64_t both = rows->bits[i] & holders[rows->indexes[i]];
    if (both)
      return rows->indexes[i] * WORD_BITS + lowest_one(both);
  }
  return NO_INDEX;
}

static void look_rows_up(const index_walker *walk, const row_words *rows, size_t parameter) {
  const tuple_index *lookup = walk->lookup;
  size_t count = lookup->starts[parameter + 1] - lookup->starts[parameter], unseen = count;
  memset(walk->by_value, 0xff, count * sizeof *walk->by_value);
  for (size_t i = 0; i < rows->count && unseen; i++)
    for (uint64_t left = rows->bits[i]; left; left &= left - 1) {
      uint32_t row = rows->indexes[i] * WORD_BITS + lowest_one(left);
      cell value = lookup->rows.items[row][parameter];
      if (value < count && walk->by_value[value] == NO_INDEX) {
        walk->by_value[value] = row;
        unseen--;
      }
    }
}

static bool may_follow(const index_walker *walk, size_t place, size_t parameter) {
  const tuple_criterion *criterion = walk->lookup->criterion;
  walk->parameters[place] = (uint32_t)parameter;
  return criterion->even || criterion_includes(criterion, walk->parameters, place + 1);
}

/* The common case, in which no parameter needs a look of its own. */
static cm_status visit_held_lasts(const index_walker *walk, size_t from) {
  const tuple_index lookup = *walk->lookup;
  size_t place = walk->length - 1, count = lookup.held.count - lookup.held_starts[from];
  if (!count)
    return CM_OK;
  const row_words rows = walk->levels[place];
  const uint32_t *lasts = lookup.held.items + lookup.held_starts[from];
  uint32_t *restrict first_rows = walk->first_rows;
  for (size_t i = 0; i < count; i++)
    first_rows[i] = first_holder(&rows, item_holders(&lookup, lasts[i]));
  return walk->visit(walk->context, walk->worker,
                     &(tuple_run){walk->stem, place, lasts, first_rows, count});
}

static cm_status visit_lasts(const index_walker *walk, size_t from) {
  const tuple_index *lookup = walk->lookup;
  size_t place = walk->length - 1, count = 0;
  const row_words *rows = &walk->levels[place];
  for (size_t p = from; p < lookup->criterion->model->parameters.count; p++) {
    uint32_t start = lookup->starts[p], end = lookup->starts[p + 1];
    bool wide = end - start >= WIDE;
    if (!may_follow(walk, place, p))
      continue;
    if (wide)
      look_rows_up(walk, rows, p);
    for (uint32_t i = start; i < end; i++)
      if (lookup->is_held[i] || !place) {
        walk->lasts[count] = i;
        walk->first_rows[count++] =
            wide ? walk->by_value[i - start] : first_holder(rows, item_holders(lookup, i));
      }
  }
  tuple_run run = {walk->stem, place, walk->lasts, walk->first_rows, count};
  return count ? walk->visit(walk->context, walk->worker, &run) : CM_OK;
}

/* Visits the tuples that go on with this item. */
static cm_status walk_from(const index_walker *walk, size_t place, size_t index) {
  const tuple_index *lookup = walk->lookup;
  size_t next = lookup->items.items[index].parameter + 1, left = walk->length - place - 1;
  size_t parameters = lookup->criterion->model->parameters.count;
  if (!lookup->is_held[index] || next + left > parameters || !may_follow(walk, place, next - 1))
    return CM_OK;
  const row_words *rows = &walk->levels[place];
  const uint64_t *holders = item_holders(lookup, index);
  row_words *narrowed = &walk->levels[place + 1];
  size_t count = 0;
  for (size_t i = 0; i < rows->count; i++) {
    narrowed->indexes[count] = rows->indexes[i];
    narrowed->bits[count] = rows->bits[i] & holders[rows->indexes[i]];
    count += narrowed->bits[count] != 0;
  }
  narrowed->count = count;
  walk->stem[place] = (uint32_t)index;
  if (!count)
    return CM_OK;
  if (left == 1)
    return lookup->criterion->even && !lookup->has_wide ? visit_held_lasts(walk, next)
                                                        : visit_lasts(walk, next);
  for (size_t i = lookup->starts[next]; i < lookup->items.count; i++)
    TRY(walk_from(walk, place + 1, i));
  return job_poll(lookup->job);
}

static cm_status walk_item(void *walkers, size_t index, size_t worker) {
  const index_walker *walk = (index_walker *)walkers + worker;
  TRY(walk_from(walk, 0, index));
  return progress(walk->lookup->job, "measuring", -1);
}

static cm_status open_walker(arena *scratch, index_walker *walk) {
  const tuple_index *lookup = walk->lookup;
  arena *own = arena_child(scratch);
  NEED(own);
  ALLOC(own, walk->levels, walk->length);
  for (size_t i = 0; i < walk->length; i++) {
    ALLOC(own, walk->levels[i].bits, lookup->row_words);
    ALLOC(own, walk->levels[i].indexes, lookup->row_words);
  }
  for (row_words *all = walk->levels; all->count < lookup->row_words; all->count++) {
    all->indexes[all->count] = (uint32_t)all->count;
    all->bits[all->count] = low_ones(lookup->rows.count - all->count * WORD_BITS);
  }
  ALLOC(own, walk->stem, walk->length);
  ALLOC(own, walk->parameters, walk->length);
  ALLOC(own, walk->lasts, lookup->items.count);
  ALLOC(own, walk->first_rows, lookup->items.count);
  ALLOC(own, walk->by_value, lookup->items.count);
  return CM_OK;
}

cm_status tuple_index_walk(const tuple_index *lookup, size_t length, size_t workers,
                           run_visitor *visit, void *context) {
  arena *scratch = arena_child(lookup->job->arena);
  NEED(scratch);
  index_walker *walkers;
  ALLOC(scratch, walkers, workers);
  for (size_t i = 0; i < workers; i++) {
    walkers[i] = (index_walker){lookup, length, i, visit, .context = context};
    TRY(open_walker(scratch, &walkers[i]));
  }
  cm_status status =
      length == 1 ? visit_lasts(walkers, 0)
                  : parallel_for(lookup->job, workers, lookup->items.count, walk_item, walkers);
  arena_free(scratch);
  return status == CM_STOP ? CM_OK : status;
}
