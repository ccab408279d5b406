/* Each row starts from an open tuple, and then takes the literal that completes the most open
   tuples, until it is full: Cohen, Dalal, Fredman and Patton's AETG (1997), with one candidate. */
#include "kernel/params/greedy/aetg.h"

#include <string.h>

#include "base/sort.h"
#include "kernel/params/encoding/estimate.h"
#include "kernel/params/greedy/scores.h"

enum {
  LEAST_SCAN = 256,           /* stems that a row looks at for a further tuple to take in */
  SCAN_PER_STEM = 4,          /* and as many more for each stem of its own */
  ROWS_BETWEEN_CLEARINGS = 8, /* of the stems that have nothing open */
};

/* The row under construction, as one table sees it. */
typedef struct table_view {
  tuple_table *table;
  index_list literals; /* rising */
  size_t rank_count;
  index_list stems; /* those from `next` on are all that may still have open tuples */
  size_t next;
  size_t scanned; /* how far this row has looked for further tuples to take in */
} table_view;

typedef struct aetg_state {
  const space *space;
  row_builder *builder;
  table_view *views;
  size_t view_count;
  scores scores;
  uint64_t *counted; /* the literals of all layers */
  uint32_t *uses;    /* for each literal, the rows that have it */
  size_t absorbed;   /* how many of the decided literals the scores know */
  literal *scratch;
  double expected_rows;
} aetg_state;

static void score_stems(aetg_state *build, table_view *view, size_t needed) {
  const tuple_table *table = view->table;
  uint32_t *ranks = table->ranks + view->rank_count;
  size_t count =
      tuple_table_ranks(table, view->literals.items, view->literals.count, needed, ranks);
  view->rank_count += count;
  scores_add(&build->scores, table, ranks, count);
}

static size_t insert_rising(index_list *literals, literal added) {
  size_t place = 0;
  for (size_t end = literals->count; place < end;) {
    size_t middle = (place + end) / 2;
    if (literals->items[middle] < added)
      place = middle + 1;
    else
      end = middle;
  }
  memmove(literals->items + place + 1, literals->items + place,
          (literals->count++ - place) * sizeof added);
  literals->items[place] = added;
  return place;
}

/* Brings the choices and the scores up to date with what the builder has decided. */
static void absorb(aetg_state *build) {
  const domains *state = &build->builder->domains;
  for (size_t i = build->absorbed; i < state->now.decided; i++)
    if (bit_get(build->counted, state->decided[i]))
      bit_clear(build->scores.choices, state->decided[i]);
  scores_narrow(&build->scores, state->possible);
  for (; build->absorbed < state->now.decided; build->absorbed++) {
    literal added = state->decided[build->absorbed];
    for (table_view *view = build->views; view < build->views + build->view_count; view++)
      if (bit_get(view->table->layer->literals, added))
        score_stems(build, view, insert_rising(&view->literals, added));
  }
}

static void begin_row(aetg_state *build) {
  scores_start(&build->scores, build->counted);
  build->absorbed = 0;
  for (table_view *view = build->views; view < build->views + build->view_count; view++) {
    view->literals.count = view->rank_count = view->scanned = 0;
    score_stems(build, view, SIZE_MAX);
  }
}

static literal first_open(const tuple_table *table, size_t rank, const uint64_t *among) {
  const uint64_t *open = open_literals(table, rank);
  for (size_t w = 0; w < table->layer->words; w++)
    if (open[w] & among[w])
      return literal_at(w, open[w] & among[w]);
  return NO_INDEX;
}

static const literal *spell_tuple(aetg_state *build, const tuple_table *table, size_t rank,
                                  literal last) {
  memcpy(build->scratch, table->stems + rank * table->stem_size, table->stem_size * sizeof last);
  build->scratch[table->stem_size] = last;
  return build->scratch;
}

/* Takes in an open tuple of which the row lacks several literals. The search for one costs no more
   than the row itself does. */
static bool take_further_tuple(aetg_state *build, table_view *view) {
  const tuple_table *table = view->table;
  const uint64_t *possible = build->builder->domains.possible;
  bool several_free = view->literals.count + 1 < table->layer->columns.count;
  size_t most = several_free ? LEAST_SCAN + SCAN_PER_STEM * view->rank_count : 0;
  while (view->scanned < most && view->next + view->scanned < view->stems.count) {
    size_t rank = view->stems.items[view->next + view->scanned++], fitting = 0;
    const literal *stem = table->stems + rank * table->stem_size;
    while (fitting < table->stem_size && bit_get(possible, stem[fitting]))
      fitting++;
    literal last =
        fitting == table->stem_size ? first_open(table, rank, build->scores.choices) : NO_INDEX;
    if (last != NO_INDEX &&
        row_builder_extend(build->builder, spell_tuple(build, table, rank, last), fitting + 1))
      return true;
  }
  return false;
}

static void choose_next(aetg_state *build) {
  if (!scores_find_best(&build->scores))
    for (size_t i = 0; i < build->view_count; i++)
      if (take_further_tuple(build, &build->views[i]))
        return;
  literal chosen = scores_pick(&build->scores, build->uses, &build->builder->random);
  if (!row_builder_extend(build->builder, &chosen, 1))
    bit_clear(build->scores.choices, chosen);
}

/* Drops the stems that this row has looked at and that have nothing open. */
static void drop_closed_stems(table_view *view) {
  uint32_t *stems = view->stems.items;
  size_t kept = view->next + view->scanned;
  for (size_t i = kept; i-- > view->next;)
    if (first_open(view->table, stems[i], view->table->layer->literals) != NO_INDEX)
      stems[--kept] = stems[i];
  view->next = kept;
}

/* Fills the row that the builder has started, and appends it. */
static cm_status finish_row(aetg_state *build, rowset *rows) {
  const space *space = build->space;
  row_builder *builder = build->builder;
  begin_row(build);
  for (absorb(build); build->scores.active.count; absorb(build))
    choose_next(build);
  for (size_t c = 0; c < space->shown; c++) {
    domains_assume(&builder->domains, builder->witness.cells[c]);
    build->uses[builder->witness.cells[c]]++;
  }
  absorb(build);
  for (table_view *view = build->views; view < build->views + build->view_count; view++) {
    tuple_table_close(view->table, view->literals.items, view->literals.count, view->rank_count);
    if (rows->count % ROWS_BETWEEN_CLEARINGS == 0)
      drop_closed_stems(view);
  }
  return rowset_add(rows, builder->witness.cells);
}

/* Spares the solver the other stems of a tuple that it has ruled out. */
static void close_tuple(aetg_state *build, table_view *view, size_t rank, literal last) {
  tuple_table *table = view->table;
  index_list tuple = {build->scratch, table->stem_size, 0};
  spell_tuple(build, table, rank, last);
  insert_rising(&tuple, last);
  size_t stems = tuple_table_ranks(table, tuple.items, tuple.count, SIZE_MAX, table->ranks);
  tuple_table_close(table, tuple.items, tuple.count, stems);
}

/* Closes at one stroke the stem's tuples that propagation rules out. */
static cm_status close_impossible(aetg_state *build, const tuple_table *table, size_t rank) {
  bool possible;
  uint64_t *open = open_literals(table, rank);
  TRY(row_builder_start(build->builder, table->stems + rank * table->stem_size, table->stem_size,
                        &possible));
  for (size_t w = 0; w < table->layer->words; w++)
    open[w] &= possible ? build->builder->domains.possible[w] : 0;
  return CM_OK;
}

/* Pairs that are impossible would score for ever, and are few enough to rule out beforehand. */
static void close_impossible_pairs(aetg_state *build, const tuple_table *table) {
  domains *state = &build->builder->domains;
  for (size_t rank = 0; rank < table->stem_count; rank++) {
    uint64_t *open = open_literals(table, rank);
    domains_undo(state, state->root);
    bool possible = domains_assume(state, table->stems[rank]);
    for (size_t w = 0; w < table->layer->words; w++)
      open[w] &= possible ? state->possible[w] : 0;
  }
}

/* The first rows close many tuples of each stem and finish none, so until many stems are done it is
   the rows that tell. Constraints can make far more of them than were expected. */
static cm_status report_rows(const aetg_state *build, const table_view *view, size_t rows) {
  double whole = MAX(build->expected_rows, (double)rows);
  double left = whole * (1 - (double)view->next / (double)view->stems.count);
  return construction_progress(build->space->task, (double)rows / ((double)rows + left));
}

static cm_status cover_table(aetg_state *build, table_view *view, rowset *rows) {
  const tuple_table *table = view->table;
  for (size_t screened = SIZE_MAX; view->next < view->stems.count;) {
    size_t rank = view->stems.items[view->next];
    literal last = first_open(table, rank, table->layer->literals);
    if (last == NO_INDEX) {
      view->next++;
      continue;
    }
    bool possible;
    TRY(row_builder_start(build->builder, spell_tuple(build, table, rank, last),
                          table->stem_size + 1, &possible));
    if (possible) {
      TRY(finish_row(build, rows));
      TRY(report_rows(build, view, rows->count));
    } else if (screened != rank) {
      screened = rank;
      TRY(close_impossible(build, table, rank));
      TRY(report_rows(build, view, rows->count));
    } else {
      close_tuple(build, view, rank, last);
    }
  }
  return CM_OK;
}

/* The row takes as many of the cells as it can: all of them, if it is a given one. `left` more
   are to follow. */
static cm_status follow_row(aetg_state *build, const literal *cells, bool given, size_t left,
                            rowset *rows) {
  size_t count = space_gather_cells(build->space, cells, build->scratch);
  bool possible;
  TRY(row_builder_start(build->builder, build->scratch, given ? count : 0, &possible));
  for (size_t i = 0; !given && i < count; i++)
    row_builder_extend(build->builder, &build->scratch[i], 1);
  TRY(finish_row(build, rows));
  double done = (double)rows->count / (double)(rows->count + 1 + left);
  return construction_progress(build->space->task, done);
}

static cm_status open_builder(arena *scratch, table_list *tables, aetg_state *build) {
  const space *space = build->space;
  size_t words = 0;
  ALLOC(scratch, build->views, tables->count);
  ALLOC(scratch, build->counted, space->words);
  for (; build->view_count < tables->count; build->view_count++) {
    table_view *view = &build->views[build->view_count];
    view->table = &tables->items[build->view_count];
    const tuple_layer *layer = view->table->layer;
    tuple_table_reset(view->table);
    if (layer->strength == 2 && space->clauses.count)
      close_impossible_pairs(build, view->table);
    RESERVE(scratch, view->literals, layer->columns.count);
    view->stems.count = view->table->stem_count;
    NEED(view->stems.items = identity_indexes(scratch, view->stems.count));
    words = MAX(words, layer->words);
    for (size_t w = 0; w < layer->words; w++)
      build->counted[w] |= layer->literals[w];
  }
  TRY(scores_open(scratch, words, &build->scores));
  ALLOC(scratch, build->uses, space->literals);
  ALLOC(scratch, build->scratch, space->shown);
  return CM_OK;
}

cm_status build_greedily(row_builder *builder, table_list *tables, const rowset *hints,
                         rowset *rows) {
  const space *space = builder->space;
  aetg_state build = {.space = space, .builder = builder, .expected_rows = expected_rows(space)};
  arena *scratch = arena_child(rows->arena);
  NEED(scratch);
  TRY(open_builder(scratch, tables, &build));
  rows->count = 0;
  for (size_t r = 0; r < space->given.count; r++)
    TRY(follow_row(&build, rowset_row(&space->given, r), true, space->given.count - r - 1, rows));
  for (size_t r = 0; hints && r < hints->count; r++)
    TRY(follow_row(&build, rowset_row(hints, r), false, hints->count - r - 1, rows));
  for (size_t i = 0; i < build.view_count; i++)
    TRY(cover_table(&build, &build.views[i], rows));
  arena_free(scratch);
  /* Where no column has a choice, there are no tables and still one row. */
  return rows->count ? CM_OK : rowset_add(rows, builder->witness.cells);
}

double greedy_work(const space *space, size_t longest, double rows) {
  double each_row = 0;
  for (size_t i = 0; i < space->layers.count; i++) {
    const tuple_layer *layer = &space->layers.items[i];
    double stems = layer_set_count(layer, MIN(layer->strength, longest) - 1);
    each_row += 3 * stems * (double)layer->words + 100 * (double)layer->columns.count;
  }
  return rows * each_row;
}
