#include "kernel/machine/conformance/proof.h"

#include "base/bits.h"

/* The two nodes that one word leads to. */
typedef struct region_level {
  uint32_t after_move, after_target;
  uint32_t next_input;
  uint32_t first_below;
} region_level;

static cm_status descend(evidence *e, uint32_t at, uint32_t input, gap_filler *fill, void *context,
                         uint32_t *child) {
  if (child_of(e, at, input) == NO_INDEX)
    TRY(fill ? fill(context, at, input) : CM_NEGATIVE);
  *child = child_of(e, at, input);
  return CM_OK;
}

cm_status list_region(evidence *e, uint32_t move, uint32_t extra, gap_filler *fill, void *context,
                      region *listed) {
  region_level top = {.after_target = e->m->moves[move].next};
  TRY(descend(e, move_source(e->m, move), move_input(e->m, move), fill, context, &top.after_move));
  listed->nodes.count = listed->levels.count = 0;
  PUSH(e->arena, listed->levels, top);
  while (listed->levels.count > 0) {
    region_level *level = &listed->levels.items[listed->levels.count - 1];
    uint32_t count = (uint32_t)listed->nodes.count;
    if (listed->levels.count <= extra && level->next_input < e->m->inputs) {
      region_level below = {.first_below = count};
      uint32_t input = level->next_input++;
      TRY(descend(e, level->after_move, input, fill, context, &below.after_move));
      TRY(descend(e, level->after_target, input, fill, context, &below.after_target));
      PUSH(e->arena, listed->levels, below);
      continue;
    }
    if (!in_basis(e, level->after_target))
      PUSH(e->arena, listed->nodes, (region_node){level->after_target, level->first_below, count});
    PUSH(e->arena, listed->nodes, (region_node){level->after_move, level->first_below, count});
    listed->levels.count--;
  }
  e->work += listed->nodes.count;
  return CM_OK;
}

static cm_status list_other_states(evidence *e, uint32_t state, index_list *rivals) {
  RESERVE(e->arena, *rivals, e->m->states);
  for (uint32_t other = 0; other < e->m->states; other++)
    if (other != state)
      rivals->items[rivals->count++] = other;
  return CM_OK;
}

cm_status find_rivals(evidence *e, region *listed, size_t index) {
  region_node subject = listed->nodes.items[index];
  uint32_t state = e->nodes.items[subject.at].state;
  index_list *rivals = &listed->rivals;
  rivals->count = 0;
  if (!e->nodes.items[subject.at].identified)
    TRY(list_other_states(e, state, rivals));
  for (uint32_t below = subject.first_below; below < subject.end_below; below++)
    if (e->nodes.items[listed->nodes.items[below].at].state != state)
      PUSH(e->arena, *rivals, listed->nodes.items[below].at);
  TRY(drop_apart(e, subject.at, rivals));
  e->nodes.items[subject.at].identified = rivals->count == 0 || !in_basis(e, rivals->items[0]);
  return CM_OK;
}

cm_status find_basis_rivals(evidence *e, uint32_t state, index_list *rivals) {
  rivals->count = 0;
  TRY(list_other_states(e, state, rivals));
  return drop_apart(e, state, rivals);
}

/* CM_NEGATIVE if the evidence does not suffice. */
static cm_status try_confirming(evidence *e, uint32_t move, uint32_t extra, region *listed) {
  TRY(list_region(e, move, extra, NULL, NULL, listed));
  for (size_t i = 0; i < listed->nodes.count; i++) {
    TRY(find_rivals(e, listed, i));
    if (listed->rivals.count > 0)
      return CM_NEGATIVE;
  }
  return evidence_fold(e, move);
}

/* Moves to try, first come, first served; none is in it twice. */
typedef struct agenda {
  uint32_t *ring;
  uint64_t *listed;
  size_t size, first, count;
} agenda;

static void put_on_agenda(agenda *a, uint32_t move) {
  if (!bit_get(a->listed, move))
    a->ring[(a->first + a->count++) % a->size] = move;
  bit_set(a->listed, move);
}

static uint32_t take_from_agenda(agenda *a) {
  uint32_t move = a->ring[a->first];
  a->first = (a->first + 1) % a->size;
  a->count--;
  bit_clear(a->listed, move);
  return move;
}

/* A fold mostly helps the moves whose trees it adds to, but may help any. */
cm_status confirm_all(job *job, evidence *e, uint32_t extra) {
  agenda a = {.size = move_count(e->m)};
  ALLOC(e->arena, a.ring, a.size);
  ALLOC(e->arena, a.listed, words_for(a.size));
  region listed = {0};
  size_t confirmed = e->m->states - 1;
  for (size_t before = SIZE_MAX; before != confirmed;) {
    before = confirmed;
    for (uint32_t state = 0; state < e->m->states; state++)
      for (uint32_t input = 0; input < e->m->inputs; input++)
        put_on_agenda(&a, move_index(e->m, state, input));
    while (a.count > 0) {
      uint32_t move = take_from_agenda(&a);
      cm_status status =
          is_confirmed(e, move) ? CM_NEGATIVE : try_confirming(e, move, extra, &listed);
      TRY(status == CM_NEGATIVE ? job_poll(job) : status);
      if (status == CM_NEGATIVE)
        continue;
      for (size_t i = 0; i < e->enriched.count; i++)
        put_on_agenda(&a, e->enriched.items[i]);
      TRY(progress(job, "proving", (double)++confirmed / (double)a.size));
    }
  }
  return CM_OK;
}

cm_status add_tests(const domain *d, const machine *machine, const suite *tests, evidence *e) {
  index_list inputs = {0};
  for (size_t t = 0; t < tests->tests.count; t++) {
    uint32_t at = 0;
    if (!walks_from_start(d, machine, &tests->tests.items[t]))
      continue;
    TRY(inputs_of(e->arena, d, &tests->tests.items[t], &inputs));
    TRY(evidence_add(e, &at, (word){inputs.items, inputs.count}));
  }
  return CM_OK;
}

/* Evidence takes the access sequences for granted. Each is part of a longer one or ends in a leaf
   of their tree, and a leaf is apart from nothing unless a test has passed it. */
static cm_status check_basis(job *job, evidence *e, bool *apart) {
  index_list rivals = {0};
  for (uint32_t state = 0; state < e->m->states && rivals.count == 0; state++) {
    TRY(find_basis_rivals(e, state, &rivals));
    TRY(progress(job, "checking states", (double)state / e->m->states));
  }
  *apart = rivals.count == 0;
  return CM_OK;
}

cm_status prove_suite(const request *request, arena *arena, const domain *d, const suite *tests,
                      index_list *unconfirmed) {
  const mealy *m = &d->minimal;
  evidence e;
  bool apart;
  TRY(evidence_open(arena, m, &e));
  TRY(add_tests(d, &request->model->machine, tests, &e));
  TRY(check_basis(request->job, &e, &apart));
  if (apart)
    TRY(confirm_all(request->job, &e, d->extra));
  for (uint32_t state = 0; state < m->states; state++)
    for (uint32_t input = 0; input < m->inputs; input++)
      if (!apart || !is_confirmed(&e, move_index(m, state, input)))
        PUSH(arena, *unconfirmed, move_index(m, state, input));
  return CM_OK;
}
