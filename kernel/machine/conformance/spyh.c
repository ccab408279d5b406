#include "kernel/machine/conformance/spyh.h"

#include <math.h>

#include "base/sort.h"
#include "kernel/machine/conformance/proof.h"

/* ---- What all attempts share --------------------------------------------------------------- */

/* The steps from each state to `target`, where a new test counts as one more than it takes. */
static void measure_distances(const mealy *m, uint32_t target, uint32_t *distance) {
  for (uint32_t state = 0; state < m->states; state++)
    distance[state] = state == target ? 0 : MIN(m->depth[target] + 1, REMOTENESS_CAP);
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

static cm_status estimate_remoteness(arena *arena, const mealy *m, float *remoteness) {
  uint32_t samples = MIN(m->states, REMOTENESS_SAMPLES), *distance;
  ALLOC(arena, distance, m->states);
  for (uint32_t sample = 0; sample < samples; sample++) {
    measure_distances(m, sample * m->states / samples, distance);
    for (uint32_t state = 0; state < m->states; state++)
      remoteness[state] += (float)distance[state] / (float)samples;
  }
  float least = INFINITY;
  for (uint32_t state = 0; state < m->states; state++)
    least = MIN(least, remoteness[state]);
  for (uint32_t state = 0; state < m->states; state++)
    remoteness[state] -= least;
  return CM_OK;
}

static cm_status count_uses(arena *arena, const fault_domain *d, double *uses) {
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

cm_status spyh_open(const request *request, arena *arena, const fault_domain *d, const suite *kept,
                    spyh_problem *opened) {
  *opened = (spyh_problem){request, d, kept, .reports_progress = true};
  ALLOC(arena, opened->remoteness, d->minimal.states);
  ALLOC(arena, opened->uses, d->minimal.states);
  TRY(estimate_remoteness(arena, &d->minimal, opened->remoteness));
  return count_uses(arena, d, opened->uses);
}

/* ---- One attempt --------------------------------------------------------------------------- */

typedef struct spyh_builder {
  const spyh_problem *problem;
  const spyh_weights *weights;
  const mealy *m;
  observation_tree *tree;
  growing_suite *growing;
  state_identification *identification;
  rng random;
  index_list *open_moves; /* for each state, those that are not confirmed */
  size_t open_count;
  traversal_set traversal;
} spyh_builder;

static cm_status report(const spyh_builder *builder, const char *stage, double fraction) {
  job *job = builder->problem->request->job;
  return builder->problem->reports_progress ? progress(job, stage, fraction)
                                            : progress(job, "searching", -1);
}

static int by_falling_uses(const void *uses, uint32_t a, uint32_t b) {
  return (((const double *)uses)[a] < ((const double *)uses)[b]) -
         (((const double *)uses)[a] > ((const double *)uses)[b]);
}

/* The state that is identified most often chooses its words first, and others fit in. */
static cm_status separate_basis(spyh_builder *builder) {
  uint32_t *order = identity_indexes(builder->tree->arena, builder->m->states);
  NEED(order);
  sort_indexes(order, builder->m->states, by_falling_uses, builder->problem->uses);
  for (uint32_t i = 0; i < builder->m->states; i++) {
    TRY(find_basis_rivals(builder->tree, order[i], &builder->traversal.rivals));
    if (builder->traversal.rivals.count > 0)
      TRY(identify(builder->identification, order[i], &builder->traversal.rivals));
    double left = 1 - (double)i / builder->m->states; /* of the states, and so of their rivals */
    TRY(report(builder, "telling states apart", 1 - left * left));
  }
  return CM_OK;
}

static cm_status list_open_moves(spyh_builder *builder) {
  ALLOC(builder->tree->arena, builder->open_moves, builder->m->states);
  for (uint32_t move = 0; move < move_count(builder->m); move++) {
    if (is_confirmed(builder->tree, move)) {
      TRY(growing_add_confirmed(builder->growing, move));
    } else {
      PUSH(builder->tree->arena, builder->open_moves[move_source(builder->m, move)], move);
      builder->open_count++;
    }
  }
  return CM_OK;
}

static float move_priority(spyh_builder *builder, uint32_t state, uint32_t move) {
  const spyh_weights *t = builder->weights;
  uint32_t subtree = builder->tree->after[move];
  float blocked = subtree == NO_INDEX ? 0 : (float)builder->tree->nodes.items[subtree].ends_below;
  return t->blocked_weight * sqrtf(blocked) + t->depth_weight * (float)builder->m->depth[state] -
         t->target_weight * builder->problem->remoteness[builder->m->moves[move].next] +
         t->noise * random_fraction(&builder->random) - (float)builder->growing->distance[state];
}

static uint32_t take_next_move(spyh_builder *builder) {
  index_list *owner = builder->open_moves;
  size_t place = 0, considered = 0;
  float best = -INFINITY;
  for (size_t rank = 0; considered < MIN(MOVES_CONSIDERED, builder->open_count); rank++) {
    uint32_t state = growing_nearest(builder->growing, rank);
    index_list *open = &builder->open_moves[state];
    for (size_t i = 0; i < open->count && considered < MOVES_CONSIDERED; i++, considered++) {
      float score = move_priority(builder, state, open->items[i]);
      if (score > best) {
        best = score;
        owner = open;
        place = i;
      }
    }
  }
  uint32_t move = owner->items[place];
  owner->items[place] = owner->items[--owner->count];
  builder->open_count--;
  builder->tree->work += considered;
  return move;
}

static cm_status fill_gap(void *growing, uint32_t at, uint32_t input) {
  return growing_apply(growing, at, (word){&input, 1});
}

static cm_status confirm(spyh_builder *builder, uint32_t move) {
  TRY(list_traversal_set(builder->tree, move, builder->problem->d->extra, fill_gap,
                         builder->growing, &builder->traversal));
  for (size_t i = 0; i < builder->traversal.nodes.count; i++) {
    TRY(find_rivals(builder->tree, &builder->traversal, i));
    if (builder->traversal.rivals.count > 0)
      TRY(identify(builder->identification, builder->traversal.nodes.items[i].at,
                   &builder->traversal.rivals));
    builder->tree->nodes.items[builder->traversal.nodes.items[i].at].identified = true;
    TRY(job_poll(builder->problem->request->job));
  }
  TRY(observation_fold(builder->tree, move));
  return growing_add_confirmed(builder->growing, move);
}

cm_status spyh_build(const spyh_problem *problem, const spyh_weights *weights, arena *arena,
                     spyh_suite *result) {
  const request *request = problem->request;
  const mealy *m = &problem->d->minimal;
  spyh_builder builder = {problem,       weights,          m,
                          &result->tree, &result->growing, .random = rng_stream(weights->seed, 0)};
  float *remoteness;
  ALLOC(arena, remoteness, m->states);
  for (uint32_t state = 0; state < m->states; state++)
    remoteness[state] = weights->end_weight * problem->remoteness[state];
  TRY(observation_open(arena, m, builder.tree));
  TRY(growing_open(builder.tree, builder.growing));
  TRY(identification_open(problem->d, weights, builder.growing, remoteness, problem->uses,
                          &builder.identification));

  TRY(add_tests(problem->d, &request->model->machine, problem->kept, builder.tree));
  TRY(separate_basis(&builder));
  if (problem->kept->tests.count > 0)
    TRY(confirm_all(request->job, builder.tree, problem->d->extra));
  TRY(list_open_moves(&builder));
  while (builder.open_count > 0) {
    TRY(confirm(&builder, take_next_move(&builder)));
    TRY(report(&builder, "building", 1 - (double)builder.open_count / (double)move_count(m)));
  }
  return CM_OK;
}
