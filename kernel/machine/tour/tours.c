/* The strategy `tours`. One walker hands out stretches of the trees, passing over whole subtrees
   by a bound on their size, and each worker lists the tours of its stretch. */
#include <stdalign.h>

#include "base/bits.h"
#include "kernel/machine/tour/census.h"
#include "kernel/machine/tour/tours_data.h"
#include "kernel/suite/strategies.h"
#include "kernel/suite/stream.h"
#include "partition/workers.h"

enum {
  STEPS_IN_A_PIECE = 4096, /* so that a batch's text stays in the processor's cache */
  SUBTREES_IN_A_PIECE = 4, /* at least */
  BOUNDED_HEIGHTS = 12,
  PIECES_WORTH_THREADS = 32
};

typedef struct piece {
  alignas(CACHE_LINE) walker place; /* on its first path, then on the one at hand */
  uint32_t *end;                    /* the arcs of the first path after it ... */
  uint32_t end_depth;               /* ... or none, if it runs to the end of the tree */
  size_t most;                      /* it has no more tours than this */
  bool *taken;                      /* for each transition, whether this worker has met it */
  bool unfinished;
  arena *arena; /* the worker's own; the lists serve one batch after another */
  LIST(test) tests;
  index_list steps;
} piece;

typedef struct dealer {
  const tour_space *space;
  walker next;
  uint16_t *sizes; /* for each height and node, the paths in such a subtree, as far as 16 bits go */
  piece *pieces;
  cell *no_data;
} dealer;

static cm_status bound_subtrees(dealer *deal) {
  const graph *paths = &deal->space->paths;
  size_t count = paths->nodes.count;
  ALLOC(deal->space->land->job->arena, deal->sizes, BOUNDED_HEIGHTS * count);
  for (size_t height = 0; height < BOUNDED_HEIGHTS; height++)
    for (size_t at = 0; at < count; at++) {
      uint64_t size = 1;
      for (uint32_t i = paths->first_out[at]; height && i < paths->first_out[at + 1]; i++)
        size += deal->sizes[(height - 1) * count + paths->arcs.items[i].to];
      deal->sizes[height * count + at] = (uint16_t)MIN(size, UINT16_MAX);
    }
  return CM_OK;
}

static size_t subtree_size(const dealer *deal, uint32_t node, size_t height) {
  return height < BOUNDED_HEIGHTS ? deal->sizes[height * deal->space->paths.nodes.count + node]
                                  : UINT16_MAX;
}

static cm_status claim(void *context, size_t worker) {
  dealer *deal = context;
  walker *next = &deal->next;
  if (walker_is_done(next))
    return CM_STOP;
  piece *own = &deal->pieces[worker];
  walker_copy(&own->place, next);
  own->most = 0;
  own->unfinished = true;
  size_t wanted = STEPS_IN_A_PIECE / next->length + SUBTREES_IN_A_PIECE;
  bool more = true;
  for (size_t visits = 0; more && own->most < wanted && visits < STEPS_IN_A_PIECE; visits++) {
    size_t size = subtree_size(deal, next->nodes[next->depth], next->length - next->depth);
    bool whole = size <= wanted / SUBTREES_IN_A_PIECE;
    own->most += whole ? size : 0;
    more = whole ? walker_skip(next) : walker_step(next);
  }
  next->length += !more;
  own->end_depth = next->depth;
  memcpy(own->end, next->arcs, next->depth * sizeof *own->end);
  return CM_OK;
}

static bool is_past(const piece *own, const walker *place) {
  uint32_t depth = place->depth;
  return depth && depth == own->end_depth && place->arcs[depth - 1] == own->end[depth - 1] &&
         memcmp(place->arcs, own->end, depth * sizeof *own->end) == 0;
}

/* Lists the walker's tour, and those up to the arc `end` that differ from it only in the last step.
   Most tours are found here, with no move of the walker. */
static size_t list_siblings(const dealer *deal, piece *own, const walker *place, uint32_t end,
                            size_t count) {
  const tour_space *space = deal->space;
  const arc *arcs = space->paths.arcs.items;
  uint32_t length = place->length, first = place->arcs[length - 1], max_repeat = space->max_repeat;
  bool anywhere = ends_anywhere(space, length);
  for (uint32_t index = first; index < end; index++) {
    uint32_t last = arcs[index].transition;
    if (index > first &&
        (place->uses[last] >= max_repeat || (!anywhere && space->to_stop[arcs[index].to])))
      continue;
    test *tour = &own->tests.items[count];
    tour->cells = deal->no_data;
    tour->steps = own->steps.items + count++ * length;
    tour->step_count = length;
    memcpy(tour->steps, place->steps, length * sizeof *tour->steps);
    tour->steps[length - 1] = last;
    own->taken[last] = true;
  }
  return count;
}

static cm_status fill(void *context, size_t worker, arena *scratch, batch *batch) {
  (void)scratch;
  const dealer *deal = context;
  const tour_space *space = deal->space;
  piece *own = &deal->pieces[worker];
  walker *place = &own->place;
  uint32_t length = place->length;
  RESERVE(own->arena, own->tests, own->most);
  RESERVE(own->arena, own->steps, own->most * length);
  /* Not if the piece ends among siblings, or if each must be asked whether it is stuck. */
  bool at_once = own->end_depth < length && (space->land->has_exits || length == space->longest);
  size_t count = 0;
  for (bool more = true; more && !is_past(own, place);) {
    if (!walker_at_tour(place)) {
      more = walker_step(place);
      continue;
    }
    uint32_t end = at_once ? space->paths.first_out[place->nodes[length - 1] + 1]
                           : place->arcs[length - 1] + 1;
    count = list_siblings(deal, own, place, end, count);
    for (uint32_t i = 0; i + 1 < length; i++)
      own->taken[place->steps[i]] = true;
    if (at_once)
      walker_pop(place);
    more = walker_skip(place);
  }
  own->unfinished = false;
  batch->tests = own->tests.items;
  batch->count = count;
  return CM_OK;
}

static cm_status deal_pieces(dealer *deal, size_t workers) {
  const atlas *land = deal->space->land;
  size_t width = land->machine->variables.count;
  ALLOC(land->job->arena, deal->no_data, width);
  memset(deal->no_data, 0xff, width * sizeof *deal->no_data);
  ALLOC(land->job->arena, deal->pieces, workers);
  for (piece *own = deal->pieces; own < deal->pieces + workers; own++) {
    NEED(own->arena = arena_child(land->job->arena));
    TRY(walker_open(own->arena, deal->space, &own->place));
    ALLOC(own->arena, own->end, deal->space->longest);
    ALLOC(own->arena, own->taken, land->machine->transitions.count);
  }
  return CM_OK;
}

static cm_status find_window(const tour_space *space, range *window) {
  const request *request = space->land->request;
  uint64_t limit = request->settings->limit;
  *window = (range){0, limit};
  if (request->settings->shard.count == 1)
    return CM_OK;
  natural total = {0};
  bool exact;
  TRY(count_tours(space, DILIGENCE_GLANCE, &total, &exact));
  if (!exact && natural_clamp(&total) < limit)
    TRY(count_tours(space, DILIGENCE_THOROUGH, &total, &exact));
  if (!exact && natural_clamp(&total) < limit)
    return refuse(request->job, NOWHERE,
                  "--shard needs the number of tours, and they are too many to count: over %s; "
                  "lower --max-length, or set a --limit",
                  grouped(natural_clamp(&total)).text);
  *window = request_window(request, natural_clamp(&total));
  return CM_OK;
}

/* Sets `taken` to the transitions of all tours, or to NULL if not all of them were listed. */
static cm_status stream_plain(const tour_space *space, const sink *out, bool **taken) {
  job *job = space->land->job;
  dealer deal = {.space = space};
  range window;
  TRY(find_window(space, &window));
  TRY(walker_open(job->arena, space, &deal.next));
  if (window.first && window.count)
    TRY(seek_tour(&deal.next, window.first));
  TRY(bound_subtrees(&deal));
  uint64_t tours = MIN(subtree_size(&deal, space->paths.root, space->longest), window.count);
  bool small = tours * space->longest < (uint64_t)PIECES_WORTH_THREADS * STEPS_IN_A_PIECE;
  size_t workers = small ? 1 : usable_workers(job);
  TRY(deal_pieces(&deal, workers));
  bool counted = space->land->request->settings->shard.count > 1;
  TRY(stream_batches(job, &(batch_source){&deal, workers, counted ? window.count : 0, claim, fill},
                     window, out));
  bool whole = !window.first && walker_is_done(&deal.next);
  for (const piece *own = deal.pieces; own < deal.pieces + workers; own++) {
    whole &= !own->unfinished;
    for (size_t i = 0; i < space->land->machine->transitions.count; i++)
      deal.pieces->taken[i] |= own->taken[i];
  }
  *taken = whole ? deal.pieces->taken : NULL;
  return CM_OK;
}

/* The survey knows nothing of the repeat limit; what that rules out shows only in the tours. */
static cm_status report_untaken(const atlas *land, const bool *taken) {
  gap_count gaps = {"too-repetitive", "transitions", 0};
  for (uint32_t i = 0; i < land->machine->transitions.count; i++) {
    if (taken[i] || land->of_transitions[i] != STANDING_USABLE || !gap_is_named(&gaps))
      continue;
    const char *text = transition_text(land->job->arena, land->machine, i);
    NEED(text);
    warn(land->job, gaps.kind, land->machine->transitions.items[i].where,
         "no tour includes the transition '%s': that takes more than --max-repeat; raise it", text);
  }
  gaps_close(land->job, &gaps);
  return CM_OK;
}

cm_status machine_tours(const request *request, const sink *out) {
  atlas land;
  tour_space space;
  bool *taken;
  TRY(atlas_open(request, &land));
  TRY(tour_space_open(&land, &space));
  TRY(atlas_survey(&land));
  TRY(atlas_report(&land));
  TRY(tours_are_plain(&land) ? stream_plain(&space, out, &taken)
                             : stream_with_data(&land, &space, out, &taken));
  return taken ? report_untaken(&land, taken) : CM_OK;
}

cm_status machine_tours_size(const request *request, natural *size) {
  atlas land;
  tour_space space;
  bool exact;
  TRY(atlas_open(request, &land));
  TRY(tour_space_open(&land, &space));
  TRY(count_tours(&space, DILIGENCE_GLANCE, size, &exact));
  if (exact && !tours_are_plain(&land))
    TRY(count_with_data(&land, &space, size, &exact));
  return exact
             ? CM_OK
             : refuse(request->job, NOWHERE, "the tours are too many to count; lower --max-length");
}
