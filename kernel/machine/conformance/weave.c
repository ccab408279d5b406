#include "kernel/machine/conformance/weave.h"

#include <math.h>

#include "base/sort.h"
#include "kernel/machine/conformance/proof.h"

enum { SAMPLED_STATES = 32, FARTHEST_COUNTED = 32, MOVES_CONSIDERED = 256 };

/* ---- What all attempts share --------------------------------------------------------------- */

/* The steps from each state to `target`, where a new test counts as one more than it takes. */
static void measure_distances(const mealy *m, uint32_t target, uint32_t *distance) {
  for (uint32_t state = 0; state < m->states; state++)
    distance[state] = state == target ? 0 : MIN(m->depth[target] + 1, FARTHEST_COUNTED);
  for (bool shortened = true; shortened;) {
    shortened = false;
    for (uint32_t input = 0; input < m->inputs; input++) {
      for (uint32_t state = 0; state < m->states; state++) {
        uint32_t onward = distance[mealy_step(m, state, input).next] + 1;
        shortened |= onward < distance[state];
        distance[state] = MIN(distance[state], onward);
      }
    }
  }
}

static cm_status estimate_stranding(arena *arena, const mealy *m, float *stranding) {
  uint32_t samples = MIN(m->states, SAMPLED_STATES), *distance;
  ALLOC(arena, distance, m->states);
  for (uint32_t sample = 0; sample < samples; sample++) {
    measure_distances(m, sample * m->states / samples, distance);
    for (uint32_t state = 0; state < m->states; state++)
      stranding[state] += (float)distance[state] / (float)samples;
  }
  float least = INFINITY;
  for (uint32_t state = 0; state < m->states; state++)
    least = MIN(least, stranding[state]);
  for (uint32_t state = 0; state < m->states; state++)
    stranding[state] -= least;
  return CM_OK;
}

static cm_status count_uses(arena *arena, const domain *d, double *uses) {
  const mealy *m = &d->minimal;
  double *before;
  ALLOC(arena, before, m->states);
  for (uint32_t level = 0; level <= d->extra; level++) {
    for (uint32_t state = 0; state < m->states; state++) {
      before[state] = level ? uses[state] : 1;
      uses[state] = 0;
    }
    for (uint32_t index = 0; index < move_count(m); index++)
      uses[m->moves[index].next] += before[move_source(m, index)];
  }
  return CM_OK;
}

cm_status loom_open(const request *request, arena *arena, const domain *d, const suite *kept,
                    loom *opened) {
  *opened = (loom){request, d, kept, .reports_progress = true};
  ALLOC(arena, opened->stranding, d->minimal.states);
  ALLOC(arena, opened->uses, d->minimal.states);
  TRY(estimate_stranding(arena, &d->minimal, opened->stranding));
  return count_uses(arena, d, opened->uses);
}

/* ---- One attempt --------------------------------------------------------------------------- */

typedef struct weaver {
  const loom *loom;
  const tactics *tactics;
  const mealy *m;
  evidence *e;
  routes *routes;
  identifier *identifier;
  rng random;
  index_list *open_moves; /* for each state, those that are not confirmed */
  size_t open_count;
  region region;
} weaver;

static cm_status report(const weaver *w, const char *stage, double fraction) {
  job *job = w->loom->request->job;
  return w->loom->reports_progress ? progress(job, stage, fraction) : job_poll(job);
}

static int by_falling_uses(const void *uses, uint32_t a, uint32_t b) {
  return (((const double *)uses)[a] < ((const double *)uses)[b]) -
         (((const double *)uses)[a] > ((const double *)uses)[b]);
}

/* The state that is identified most often chooses its words first, and others fit in. */
static cm_status separate_basis(weaver *w) {
  uint32_t *order = identity_indexes(w->e->arena, w->m->states);
  NEED(order);
  sort_indexes(order, w->m->states, by_falling_uses, w->loom->uses);
  for (uint32_t i = 0; i < w->m->states; i++) {
    TRY(find_basis_rivals(w->e, order[i], &w->region.rivals));
    if (w->region.rivals.count > 0)
      TRY(identify(w->identifier, order[i], &w->region.rivals));
    TRY(report(w, "telling states apart", (double)i / w->m->states));
  }
  return CM_OK;
}

static cm_status list_open_moves(weaver *w) {
  ALLOC(w->e->arena, w->open_moves, w->m->states);
  for (uint32_t move = 0; move < move_count(w->m); move++) {
    if (is_confirmed(w->e, move)) {
      TRY(routes_add_road(w->routes, move));
    } else {
      PUSH(w->e->arena, w->open_moves[move_source(w->m, move)], move);
      w->open_count++;
    }
  }
  return CM_OK;
}

static float appeal(weaver *w, uint32_t state, uint32_t move) {
  const tactics *t = w->tactics;
  uint32_t tree = w->e->after[move];
  float blocked = tree == NO_INDEX ? 0 : (float)w->e->nodes.items[tree].ends_below;
  return t->unblocking * sqrtf(blocked) + t->depth * (float)w->m->depth[state] -
         t->caution * w->loom->stranding[w->m->moves[move].next] +
         t->whim * random_fraction(&w->random) - (float)w->routes->distance[state];
}

static uint32_t take_next_move(weaver *w) {
  index_list *owner = w->open_moves;
  size_t place = 0, considered = 0;
  float best = -INFINITY;
  for (size_t rank = 0; considered < MIN(MOVES_CONSIDERED, w->open_count); rank++) {
    uint32_t state = routes_nearest(w->routes, rank);
    index_list *open = &w->open_moves[state];
    for (size_t i = 0; i < open->count && considered < MOVES_CONSIDERED; i++, considered++) {
      float score = appeal(w, state, open->items[i]);
      if (score > best) {
        best = score;
        owner = open;
        place = i;
      }
    }
  }
  uint32_t move = owner->items[place];
  owner->items[place] = owner->items[--owner->count];
  w->open_count--;
  w->e->work += considered;
  return move;
}

static cm_status fill_gap(void *routes, uint32_t at, uint32_t input) {
  return routes_try(routes, at, (word){&input, 1});
}

static cm_status confirm(weaver *w, uint32_t move) {
  TRY(list_region(w->e, move, w->loom->d->extra, fill_gap, w->routes, &w->region));
  for (size_t i = 0; i < w->region.nodes.count; i++) {
    TRY(find_rivals(w->e, &w->region, i));
    if (w->region.rivals.count > 0)
      TRY(identify(w->identifier, w->region.nodes.items[i].at, &w->region.rivals));
    w->e->nodes.items[w->region.nodes.items[i].at].identified = true;
    TRY(job_poll(w->loom->request->job));
  }
  TRY(evidence_fold(w->e, move));
  return routes_add_road(w->routes, move);
}

cm_status weave(const loom *loom, const tactics *tactics, arena *arena, weaving *result) {
  const request *request = loom->request;
  const mealy *m = &loom->d->minimal;
  weaver w = {
      loom, tactics, m, &result->evidence, &result->routes, .random = rng_stream(tactics->seed, 0)};
  float *stranding;
  ALLOC(arena, stranding, m->states);
  for (uint32_t state = 0; state < m->states; state++)
    stranding[state] = tactics->care * loom->stranding[state];
  TRY(evidence_open(arena, m, w.e));
  TRY(routes_open(w.e, w.routes));
  TRY(identifier_open(loom->d, tactics, w.routes, stranding, loom->uses, &w.identifier));

  TRY(add_tests(loom->d, &request->model->machine, loom->kept, w.e));
  TRY(separate_basis(&w));
  if (loom->kept->tests.count > 0)
    TRY(confirm_all(request->job, w.e, loom->d->extra));
  TRY(list_open_moves(&w));
  while (w.open_count > 0) {
    TRY(confirm(&w, take_next_move(&w)));
    TRY(report(&w, "building", 1 - (double)w.open_count / (double)move_count(m)));
  }
  return CM_OK;
}
