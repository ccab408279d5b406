/* The strategy `tours`. One iterator hands out stretches of the trees, passing over whole subtrees
   by a bound on their size, and each worker lists the tours of its stretch. */
#include <stdalign.h>

#include "base/bits.h"
#include "kernel/machine/strategies.h"
#include "kernel/machine/tour/all_tours_data.h"
#include "kernel/machine/tour_count.h"
#include "kernel/suite/stream.h"
#include "partition/workers.h"

enum {
  STEPS_IN_A_PIECE = 4096, /* so that a batch's text stays in the processor's cache */
  SUBTREES_IN_A_PIECE = 4, /* at least */
  BOUNDED_HEIGHTS = 12,
  PIECES_WORTH_THREADS = 32
};

typedef struct tree_piece {
  alignas(CACHE_LINE) tour_iterator path; /* on its first path, then on the one at hand */
  uint32_t *end;                          /* the arcs of the first path after it ... */
  uint32_t end_depth;                     /* ... or none, if it runs to the end of the tree */
  size_t most;                            /* it has no more tours than this */
  bool *taken;                            /* for each transition, whether this worker has met it */
  bool unfinished;
  arena *arena; /* the worker's own; the lists serve one batch after another */
  LIST(test) tests;
  index_list steps;
} tree_piece;

typedef struct tree_splitter {
  const tour_space *space;
  tour_iterator next;
  uint16_t *sizes; /* for each height and node, the paths in such a subtree, as far as 16 bits go */
  tree_piece *pieces;
  cell *no_data;
} tree_splitter;

static cm_status bound_subtrees(tree_splitter *splitter) {
  const graph *paths = &splitter->space->paths;
  size_t count = paths->nodes.count;
  ALLOC(splitter->space->reach->job->arena, splitter->sizes, BOUNDED_HEIGHTS * count);
  for (size_t height = 0; height < BOUNDED_HEIGHTS; height++)
    for (size_t at = 0; at < count; at++) {
      uint64_t size = 1;
      for (uint32_t i = paths->first_out[at]; height && i < paths->first_out[at + 1]; i++)
        size += splitter->sizes[(height - 1) * count + paths->arcs.items[i].to];
      splitter->sizes[height * count + at] = (uint16_t)MIN(size, UINT16_MAX);
    }
  return CM_OK;
}

static size_t subtree_size(const tree_splitter *splitter, uint32_t node, size_t height) {
  return height < BOUNDED_HEIGHTS
             ? splitter->sizes[height * splitter->space->paths.nodes.count + node]
             : UINT16_MAX;
}

static cm_status claim(void *context, size_t worker) {
  tree_splitter *splitter = context;
  tour_iterator *next = &splitter->next;
  if (iterator_is_done(next))
    return CM_STOP;
  tree_piece *own = &splitter->pieces[worker];
  iterator_copy(&own->path, next);
  own->most = 0;
  own->unfinished = true;
  size_t wanted = STEPS_IN_A_PIECE / next->length + SUBTREES_IN_A_PIECE;
  bool more = true;
  for (size_t visits = 0; more && own->most < wanted && visits < STEPS_IN_A_PIECE; visits++) {
    size_t size = subtree_size(splitter, next->nodes[next->depth], next->length - next->depth);
    bool whole = size <= wanted / SUBTREES_IN_A_PIECE;
    own->most += whole ? size : 0;
    more = whole ? iterator_skip(next) : iterator_step(next);
  }
  next->length += !more;
  own->end_depth = next->depth;
  memcpy(own->end, next->arcs, next->depth * sizeof *own->end);
  return CM_OK;
}

static bool is_past(const tree_piece *own, const tour_iterator *path) {
  uint32_t depth = path->depth;
  return depth && depth == own->end_depth && path->arcs[depth - 1] == own->end[depth - 1] &&
         memcmp(path->arcs, own->end, depth * sizeof *own->end) == 0;
}

/* Lists the iterator's tour, and those up to the arc `end` that differ from it only in the last
   step. Most tours are found here, with no move of the iterator. */
static size_t list_siblings(const tree_splitter *splitter, tree_piece *own,
                            const tour_iterator *path, uint32_t end, size_t count) {
  const tour_space *space = splitter->space;
  const arc *arcs = space->paths.arcs.items;
  uint32_t length = path->length, first = path->arcs[length - 1], max_repeat = space->max_repeat;
  bool anywhere = ends_anywhere(space, length);
  for (uint32_t index = first; index < end; index++) {
    uint32_t last = arcs[index].transition;
    if (index > first &&
        (path->uses[last] >= max_repeat || (!anywhere && space->to_stop[arcs[index].to])))
      continue;
    test *tour = &own->tests.items[count];
    tour->cells = splitter->no_data;
    tour->steps = own->steps.items + count++ * length;
    tour->step_count = length;
    memcpy(tour->steps, path->steps, length * sizeof *tour->steps);
    tour->steps[length - 1] = last;
    own->taken[last] = true;
  }
  return count;
}

static cm_status fill(void *context, size_t worker, arena *scratch, batch *batch) {
  (void)scratch;
  const tree_splitter *splitter = context;
  const tour_space *space = splitter->space;
  tree_piece *own = &splitter->pieces[worker];
  tour_iterator *path = &own->path;
  uint32_t length = path->length;
  RESERVE(own->arena, own->tests, own->most);
  RESERVE(own->arena, own->steps, own->most * length);
  /* Not if the piece ends among siblings, or if each must be asked whether it is stuck. */
  bool at_once = own->end_depth < length && (space->reach->has_exits || length == space->longest);
  size_t count = 0;
  for (bool more = true; more && !is_past(own, path);) {
    if (!iterator_at_tour(path)) {
      more = iterator_step(path);
      continue;
    }
    uint32_t end =
        at_once ? space->paths.first_out[path->nodes[length - 1] + 1] : path->arcs[length - 1] + 1;
    count = list_siblings(splitter, own, path, end, count);
    for (uint32_t i = 0; i + 1 < length; i++)
      own->taken[path->steps[i]] = true;
    if (at_once)
      iterator_pop(path);
    more = iterator_skip(path);
  }
  own->unfinished = false;
  batch->tests = own->tests.items;
  batch->count = count;
  return CM_OK;
}

static cm_status open_pieces(tree_splitter *splitter, size_t workers) {
  const reachability *reach = splitter->space->reach;
  size_t width = reach->machine->variables.count;
  ALLOC(reach->job->arena, splitter->no_data, width);
  memset(splitter->no_data, 0xff, width * sizeof *splitter->no_data);
  ALLOC(reach->job->arena, splitter->pieces, workers);
  for (tree_piece *own = splitter->pieces; own < splitter->pieces + workers; own++) {
    NEED(own->arena = arena_child(reach->job->arena));
    TRY(iterator_open(own->arena, splitter->space, &own->path));
    ALLOC(own->arena, own->end, splitter->space->longest);
    ALLOC(own->arena, own->taken, reach->machine->transitions.count);
  }
  return CM_OK;
}

static cm_status find_window(const tour_space *space, suite_part part, range *window) {
  uint64_t limit = part_limit(part);
  *window = (range){0, limit};
  if (part.shard.count <= 1)
    return CM_OK;
  natural total = {0};
  bool exact;
  TRY(count_tours(space, COUNT_QUICKLY, &total, &exact));
  if (!exact && natural_clamp(&total) < limit)
    TRY(count_tours(space, COUNT_THOROUGHLY, &total, &exact));
  if (!exact && natural_clamp(&total) < limit)
    return refuse(space->reach->job, NOWHERE,
                  "--shard needs the number of tours, and they are too many to count: over %s; "
                  "lower --max-length, or set a --limit",
                  grouped(natural_clamp(&total)).text);
  *window = part_window(part, natural_clamp(&total));
  return CM_OK;
}

/* Sets `taken` to the transitions of all tours, or to NULL if not all of them were listed. */
static cm_status stream_plain(const tour_space *space, const sink *out, bool **taken) {
  job *job = space->reach->job;
  tree_splitter splitter = {.space = space};
  range window;
  TRY(find_window(space, out->part, &window));
  TRY(iterator_open(job->arena, space, &splitter.next));
  if (window.first && window.count)
    TRY(seek_tour(&splitter.next, window.first));
  TRY(bound_subtrees(&splitter));
  uint64_t tours = MIN(subtree_size(&splitter, space->paths.root, space->longest), window.count);
  bool small = tours * space->longest < (uint64_t)PIECES_WORTH_THREADS * STEPS_IN_A_PIECE;
  size_t workers = small ? 1 : usable_workers(job);
  TRY(open_pieces(&splitter, workers));
  bool counted = out->part.shard.count > 1;
  TRY(stream_batches(job,
                     &(batch_source){&splitter, workers, counted ? window.count : 0, claim, fill},
                     window, out));
  bool whole = !window.first && iterator_is_done(&splitter.next);
  for (const tree_piece *own = splitter.pieces; own < splitter.pieces + workers; own++) {
    whole &= !own->unfinished;
    for (size_t i = 0; i < space->reach->machine->transitions.count; i++)
      splitter.pieces->taken[i] |= own->taken[i];
  }
  *taken = whole ? splitter.pieces->taken : NULL;
  return CM_OK;
}

/* The survey knows nothing of the repeat limit; what that rules out shows only in the tours. */
static cm_status report_untaken(const reachability *reach, const bool *taken) {
  gap_count gaps = {"too-repetitive", 0};
  for (uint32_t i = 0; i < machine_distinct_transitions(reach->machine); i++) {
    if (taken[i] || reach->of_transitions[i] != FEASIBLE || !gap_is_named(reach->job, &gaps))
      continue;
    const char *text = transition_text(reach->job->arena, reach->machine, i);
    NEED(text);
    warn_about(reach->job, gaps.kind, reach->machine->transitions.items[i].where,
               ABOUT({"transition", reach->machine->transitions.items[i].action, NULL}),
               "no tour includes the transition '%s': that takes more than --max-repeat; raise it",
               text);
  }
  return CM_OK;
}

cm_status machine_tours(const request *request, const sink *out) {
  reachability reach;
  tour_space space;
  bool *taken;
  TRY(reachability_open(request, &reach));
  TRY(tour_space_open(&reach, &space));
  TRY(reachability_explore(&reach));
  TRY(reachability_report(&reach));
  TRY(tours_are_plain(&reach) ? stream_plain(&space, out, &taken)
                              : stream_with_data(&reach, &space, out, &taken));
  return taken ? report_untaken(&reach, taken) : CM_OK;
}

cm_status machine_tours_size(const request *request, natural *size) {
  reachability reach;
  tour_space space;
  bool exact;
  TRY(reachability_open(request, &reach));
  TRY(tour_space_open(&reach, &space));
  TRY(count_tours(&space, COUNT_QUICKLY, size, &exact));
  if (exact && !tours_are_plain(&reach))
    TRY(count_with_data(&reach, &space, size, &exact));
  return exact
             ? CM_OK
             : refuse(request->job, NOWHERE, "the tours are too many to count; lower --max-length");
}
