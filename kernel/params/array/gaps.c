/* Length by length, as Apriori finds frequent sets (Agrawal and Srikant, 1994). The items that may
   follow a stem are those that follow each of its parts. The stem's rows strike off theirs, 64 at a
   time, and the first few rows mostly leave none. */
#include "kernel/params/array/gaps.h"

#include "partition/workers.h"

/* A stem that some row holds, in a trie. */
typedef struct stem_node {
  uint64_t *held;             /* the later items that a row has along with it */
  struct stem_node *children; /* for each item from `first` on */
  size_t first;
} stem_node;

/* A stem of the walk. */
typedef struct stem_level {
  stem_node *node;
  const stem_node **parts; /* the stem less each of its items */
  uint64_t *rows;          /* that hold it: the words that are not 0 */
  uint32_t *row_words;     /* and their numbers */
  size_t count;
} stem_level;

typedef struct gap_search {
  const tuple_index *lookup;
  size_t words;        /* of a set of items */
  uint64_t *row_items; /* such a set for each row */
  size_t length;
  struct gap_walker **walkers;
  _Atomic uint64_t done; /* first items */
} gap_search;

typedef struct gap_walker {
  const gap_search *search;
  arena *arena;
  stem_level *levels; /* for each size of stem */
  uint32_t *stem, *parameters;
  uint64_t *open;
  index_list gaps; /* for each stem that has some: its items, their number, and their last items */
} gap_walker;

static stem_node *child_of(const stem_node *node, size_t index) {
  return &node->children[index - node->first];
}

static size_t first_after(const tuple_index *lookup, size_t index) {
  return lookup->starts[lookup->items.items[index].parameter + 1];
}

static void strike_unpromised(const gap_walker *walk, size_t size) {
  const tuple_index *lookup = walk->search->lookup;
  for (size_t i = 0; i < size; i++)
    walk->parameters[i] = lookup->items.items[walk->stem[i]].parameter;
  for (size_t p = walk->parameters[size - 1] + 1; p < lookup->criterion->model->parameters.count;
       p++) {
    walk->parameters[size] = (uint32_t)p;
    if (!criterion_includes(lookup->criterion, walk->parameters, size + 1))
      for (size_t i = lookup->starts[p]; i < lookup->starts[p + 1]; i++)
        bit_clear(walk->open, i);
  }
}

/* Sets `open` to the items from `first` on that each part of the stem is held with. */
static bool find_candidates(const gap_walker *walk, size_t size, size_t first) {
  const stem_level *above = &walk->levels[size - 1];
  size_t start = first / WORD_BITS, words = walk->search->words;
  for (size_t w = start; w < words; w++)
    walk->open[w] = above->node->held[w] & (w == start ? ~low_ones(first % WORD_BITS) : UINT64_MAX);
  for (size_t i = 0; i + 1 < size; i++) {
    const uint64_t *held = child_of(above->parts[i], walk->stem[size - 1])->held;
    for (size_t w = start; w < words; w++)
      walk->open[w] &= held[w];
  }
  if (!walk->search->lookup->criterion->even)
    strike_unpromised(walk, size);
  uint64_t any = 0;
  for (size_t w = start; w < words; w++)
    any |= walk->open[w];
  return any;
}

/* Strikes from `open` the items of the stem's rows, and returns whether any is left. */
static bool strike_held(const gap_walker *walk, size_t size, size_t start) {
  const stem_level *above = &walk->levels[size - 1];
  const uint64_t *holders = item_holders(walk->search->lookup, walk->stem[size - 1]);
  const uint64_t *row_items = walk->search->row_items;
  uint64_t *restrict open = walk->open;
  size_t words = walk->search->words;
  for (size_t i = 0; i < above->count; i++)
    for (uint64_t rows = above->rows[i] & holders[above->row_words[i]]; rows; rows &= rows - 1) {
      const uint64_t *own =
          row_items + ((size_t)above->row_words[i] * WORD_BITS + lowest_one(rows)) * words;
      uint64_t left = 0;
      for (size_t w = start; w < words; w++)
        left |= open[w] &= ~own[w];
      if (!left)
        return false;
    }
  return true;
}

static cm_status note_gaps(gap_walker *walk, size_t size, size_t start) {
  for (size_t i = 0; i < size; i++)
    PUSH(walk->arena, walk->gaps, walk->stem[i]);
  PUSH(walk->arena, walk->gaps, 0);
  size_t first = walk->gaps.count;
  for (size_t w = start; w < walk->search->words; w++)
    for (uint64_t left = walk->open[w]; left; left &= left - 1)
      PUSH(walk->arena, walk->gaps, (uint32_t)(w * WORD_BITS + lowest_one(left)));
  walk->gaps.items[first - 1] = (uint32_t)(walk->gaps.count - first);
  return CM_OK;
}

static cm_status settle_stem(gap_walker *walk, size_t size) {
  const gap_search *search = walk->search;
  size_t first = first_after(search->lookup, walk->stem[size - 1]), start = first / WORD_BITS;
  bool any = find_candidates(walk, size, first);
  uint64_t *held = NULL;
  if (search->length < search->lookup->criterion->highest) {
    stem_node *node = child_of(walk->levels[size - 1].node, walk->stem[size - 1]);
    ALLOC(walk->arena, node->held, search->words);
    held = node->held;
    node->first = first;
    memcpy(held + start, walk->open + start, (search->words - start) * sizeof *held);
  }
  if (!any || !strike_held(walk, size, start))
    return CM_OK;
  for (size_t w = start; held && w < search->words; w++)
    held[w] &= ~walk->open[w];
  return note_gaps(walk, size, start);
}

static void enter_level(const gap_walker *walk, size_t size) {
  const stem_level *above = &walk->levels[size - 1];
  stem_level *own = &walk->levels[size];
  size_t last = walk->stem[size - 1], count = 0;
  own->node = child_of(above->node, last);
  for (size_t i = 0; i + 1 < size; i++)
    own->parts[i] = child_of(above->parts[i], last);
  own->parts[size - 1] = above->node;
  const uint64_t *holders = item_holders(walk->search->lookup, last);
  for (size_t i = 0; i < above->count; i++) {
    uint64_t rows = own->rows[count] = above->rows[i] & holders[above->row_words[i]];
    own->row_words[count] = above->row_words[i];
    count += rows != 0;
  }
  own->count = count;
}

/* The longest tuples take nearly all the time. Those that start at an item or later fall with a
   power of the items that are left. */
static double part_done(const gap_search *search) {
  double left = 1;
  for (size_t n = 0; n < search->length && search->length == search->lookup->criterion->highest;
       n++)
    left *= 1 - (double)search->done / (double)search->lookup->items.count;
  return 1 - left;
}

/* Settles the stems of the search's length that start with the walker's first `size` items. */
static cm_status walk_stems(gap_walker *walk, size_t size) {
  const gap_search *search = walk->search;
  if (size + 1 == search->length)
    return settle_stem(walk, size);
  enter_level(walk, size);
  stem_node *node = walk->levels[size].node;
  if (size + 2 == search->length && search->length < search->lookup->criterion->highest)
    ALLOC(walk->arena, node->children, search->lookup->items.count - node->first);
  for (size_t w = node->first / WORD_BITS; w < search->words; w++)
    for (uint64_t left = node->held[w]; left; left &= left - 1) {
      walk->stem[size] = (uint32_t)(w * WORD_BITS + lowest_one(left));
      TRY(walk_stems(walk, size + 1));
    }
  return size == 2 ? progress(search->lookup->job, "checking", part_done(search)) : CM_OK;
}

static cm_status walk_item(void *context, size_t index, size_t worker) {
  gap_search *search = context;
  gap_walker *walk = search->walkers[worker];
  walk->stem[0] = (uint32_t)index;
  if (bit_get(walk->levels[0].node->held, index))
    TRY(walk_stems(walk, 1));
  search->done++;
  return progress(search->lookup->job, "checking", part_done(search));
}

static cm_status open_walker(arena *scratch, stem_node *root, gap_walker *walk) {
  const tuple_index *lookup = walk->search->lookup;
  size_t highest = lookup->criterion->highest;
  ALLOC(scratch, walk->levels, highest);
  for (size_t i = 0; i < highest; i++) {
    ALLOC(scratch, walk->levels[i].parts, i);
    ALLOC(scratch, walk->levels[i].rows, lookup->row_words);
    ALLOC(scratch, walk->levels[i].row_words, lookup->row_words);
  }
  stem_level *all = walk->levels;
  for (all->node = root; all->count < lookup->row_words; all->count++) {
    all->row_words[all->count] = (uint32_t)all->count;
    all->rows[all->count] = low_ones(lookup->rows.count - all->count * WORD_BITS);
  }
  ALLOC(scratch, walk->stem, highest);
  ALLOC(scratch, walk->parameters, highest);
  ALLOC(scratch, walk->open, walk->search->words);
  return CM_OK;
}

static cm_status index_row_items(arena *scratch, gap_search *search) {
  const tuple_index *lookup = search->lookup;
  ALLOC(scratch, search->row_items, lookup->rows.count * search->words);
  for (size_t w = 0; w < lookup->row_words; w++)
    for (size_t i = 0; i < lookup->items.count; i++)
      for (uint64_t rows = item_holders(lookup, i)[w]; rows; rows &= rows - 1)
        bit_set(search->row_items + (w * WORD_BITS + lowest_one(rows)) * search->words, i);
  return CM_OK;
}

static cm_status visit_noted(gap_walker *walk, gap_visitor *visit, void *context) {
  size_t size = walk->search->length - 1;
  for (size_t at = 0; at < walk->gaps.count; at += size + 1 + walk->gaps.items[at + size]) {
    const uint32_t *entry = walk->gaps.items + at;
    TRY(visit(context, &(tuple_run){entry, size, entry + size + 1, .count = entry[size]}));
    TRY(progress(walk->search->lookup->job, "checking impossible tuples",
                 (double)at / (double)walk->gaps.count));
  }
  walk->gaps.count = 0;
  return CM_OK;
}

static bool is_constant(const tuple_index *lookup, size_t index) {
  for (size_t w = 0; w < lookup->row_words; w++)
    if (item_holders(lookup, index)[w] != low_ones(lookup->rows.count - w * WORD_BITS))
      return false;
  return true;
}

/* Visits the items that no row has, and makes the others the root's. */
static cm_status settle_items(arena *scratch, const tuple_index *lookup, stem_node *root,
                              gap_visitor *visit, void *context) {
  index_list gaps = {0};
  ALLOC(scratch, root->held, words_for(lookup->items.count));
  ALLOC(scratch, root->children, lookup->items.count);
  for (uint32_t i = 0; i < lookup->items.count; i++) {
    if (!criterion_includes(lookup->criterion, &lookup->items.items[i].parameter, 1))
      continue;
    if (!lookup->is_held[i])
      PUSH(scratch, gaps, i);
    else if (!is_constant(lookup, i))
      bit_set(root->held, i);
  }
  return gaps.count ? visit(context, &(tuple_run){.lasts = gaps.items, .count = gaps.count})
                    : CM_OK;
}

static cm_status search_gaps(arena *scratch, gap_search *search, stem_node *root,
                             gap_visitor *visit, void *context) {
  const tuple_index *lookup = search->lookup;
  size_t highest = lookup->criterion->highest, workers = tuple_index_workers(lookup, highest);
  TRY(index_row_items(scratch, search));
  ALLOC(scratch, search->walkers, workers);
  for (size_t i = 0; i < workers; i++) {
    arena *own = arena_child(scratch);
    NEED(own);
    ALLOC(own, search->walkers[i], 1);
    *search->walkers[i] = (gap_walker){search, .arena = own};
    TRY(open_walker(own, root, search->walkers[i]));
  }
  for (search->length = 2; search->length <= highest; search->length++) {
    search->done = 0;
    TRY(parallel_for(lookup->job, MIN(workers, tuple_index_workers(lookup, search->length)),
                     lookup->items.count, walk_item, search));
    for (size_t i = 0; i < workers; i++)
      TRY(visit_noted(search->walkers[i], visit, context));
  }
  return CM_OK;
}

cm_status visit_gaps(const tuple_index *lookup, gap_visitor *visit, void *context) {
  arena *scratch = arena_child(lookup->job->arena);
  NEED(scratch);
  gap_search search = {lookup, .words = words_for(lookup->items.count)};
  stem_node root = {0};
  TRY(settle_items(scratch, lookup, &root, visit, context));
  if (lookup->criterion->highest > 1)
    TRY(search_gaps(scratch, &search, &root, visit, context));
  arena_free(scratch);
  return CM_OK;
}
