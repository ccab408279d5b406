#include "kernel/machine/conformance/identify.h"

#include <math.h>

#include "kernel/machine/conformance/separator.h"

/* A state's identifiers against the whole basis. */
typedef struct identifier_cache {
  word_list identifiers[IDENTIFIERS_KEPT];
  size_t count;
  word_list last_applied; /* what the last leaf got; the basis has all of it */
  bool has_last_applied;
  double uses_left;
  uint64_t uses, next_refresh;
  double search_work; /* of the last search for one */
} identifier_cache;

/* How far an identifier's word is tried at one rival. */
typedef struct assignment {
  uint32_t word, length;
} assignment;

struct state_identification {
  const fault_domain *d;
  float rival_weight;
  double work_for_a_step;
  growing_suite *growing;
  observation_tree *tree;
  cost_model costs;
  separator_search *search;
  rng random;
  identifier_cache *caches;

  /* The task at hand, and how the last identifier that was costed would do it. */
  tree_cursor subject;
  rival_list rivals, unsolved;
  index_list lengths;           /* for each word, at the subject */
  LIST(assignment) assignments; /* for each rival */
  word_list draft, spare, tailored;
};

cm_status identification_open(const fault_domain *d, const spyh_weights *weights,
                              growing_suite *growing, const float *remoteness, const double *uses,
                              state_identification **opened) {
  state_identification *id;
  ALLOC(growing->tree->arena, id, 1);
  *id = (state_identification){d, weights->rival_weight, .growing = growing, .tree = growing->tree,
                               .costs = {growing, remoteness}};
  id->random = rng_stream(weights->seed, 1);
  ALLOC(id->tree->arena, id->caches, d->minimal.states);
  double nodes = 0;
  for (uint32_t state = 0; state < d->minimal.states; state++)
    nodes += id->caches[state].uses_left = MAX(1, uses[state]);
  id->work_for_a_step = MIN(WORK_FOR_A_STEP, WORK_TO_SHARE / nodes);
  *opened = id;
  return separator_open(d, &id->costs, &id->search);
}

/* ---- Costs -------------------------------------------------------------------------------- */

/* A test that ends at the node itself serves only one word, and is not counted on. */
static tree_cursor cursor_at(const state_identification *id, uint32_t at) {
  const tree_node *nodes = id->tree->nodes.items;
  tree_cursor place = {at, nodes[at].state, 0};
  for (; !in_basis(id->tree, at); at = nodes[at].parent)
    place.cost++;
  place.cost += id->growing->transfer_cost[at];
  return place;
}

static float cost_at(const state_identification *id, tree_cursor place, word tried, size_t length) {
  for (size_t i = 0; i < length; i++)
    place = cursor_step(&id->costs, place, tried.inputs[i]);
  return length ? cursor_cost(&id->costs, place) : 0;
}

/* Picks the word that tells this rival apart for the least, and returns the cost at the rival. */
static float assign_word(state_identification *id, const word_list *words, const rival *r,
                         assignment *assigned) {
  float least = INFINITY, cost = INFINITY;
  for (uint32_t w = 0; w < words->ends.count && least > 0; w++) {
    word tried = word_at(words, w);
    if (tried.length < r->hardness)
      continue;
    uint32_t so_far = id->lengths.items[w];
    uint32_t length =
        (uint32_t)separating_length(id->tree->m, tried, id->subject.state, r->place.state);
    id->tree->work += 2 + 2 * length;
    if (length == 0)
      continue;
    float there = r->share * cost_at(id, r->place, tried, length);
    float here = (float)(MAX(length, so_far) - so_far) + (so_far ? 0 : id->subject.cost);
    if (here + there < least) {
      least = here + there;
      cost = there;
      *assigned = (assignment){w, length};
    }
  }
  return cost;
}

/* Infinite once it passes `bound`, or if the identifier cannot do the task. */
static cm_status cost_of_identifier(state_identification *id, const word_list *words, float bound,
                                    float *cost) {
  RESERVE(id->tree->arena, id->lengths, words->ends.count + 1);
  RESERVE(id->tree->arena, id->assignments, id->rivals.count);
  memset(id->lengths.items, 0, words->ends.count * sizeof *id->lengths.items);
  *cost = 0;
  for (size_t r = 0; r < id->rivals.count; r++) {
    assignment *assigned = &id->assignments.items[r];
    *cost += assign_word(id, words, &id->rivals.items[r], assigned);
    if (*cost >= bound) {
      *cost = INFINITY;
      return CM_OK;
    }
    id->lengths.items[assigned->word] = MAX(id->lengths.items[assigned->word], assigned->length);
  }
  for (size_t w = 0; w < words->ends.count; w++)
    *cost += cost_at(id, id->subject, word_at(words, w), id->lengths.items[w]);
  return CM_OK;
}

/* ---- Identifiers--------------------------------------------------------------------------------
 */

static void swap_words(word_list *a, word_list *b) {
  word_list swapped = *a;
  *a = *b;
  *b = swapped;
}

/* Copies what the task needs of the identifier that was costed last. */
static cm_status copy_needed(state_identification *id, const word_list *words, word_list *copy) {
  copy->inputs.count = copy->ends.count = 0;
  for (size_t w = 0; w < words->ends.count; w++)
    if (id->lengths.items[w] > 0)
      TRY(word_add(id->tree->arena, copy, (word){word_at(words, w).inputs, id->lengths.items[w]}));
  return CM_OK;
}

/* Drops each word whose loss does not raise the cost. */
static cm_status prune_identifier(state_identification *id, word_list *words, float *cost) {
  for (size_t dropped = words->ends.count; dropped-- > 0 && words->ends.count > 1;) {
    float without;
    id->spare.inputs.count = id->spare.ends.count = 0;
    for (size_t w = 0; w < words->ends.count; w++)
      if (w != dropped)
        TRY(word_add(id->tree->arena, &id->spare, word_at(words, w)));
    TRY(cost_of_identifier(id, &id->spare, *cost, &without));
    if (without <= *cost) {
      swap_words(words, &id->spare);
      *cost = without;
    }
  }
  return CM_OK;
}

/* Searches once, and replaces `best` if the new identifier is cheaper than `*cost`. */
static cm_status search_identifier(state_identification *id, word_list *best, float *cost) {
  uint64_t work = id->tree->work;
  float drafted;
  separator_vary(id->search, &id->random);
  id->draft.inputs.count = id->draft.ends.count = id->unsolved.count = 0;
  for (size_t r = 0; r < id->rivals.count; r++)
    PUSH(id->tree->arena, id->unsolved, id->rivals.items[r]);
  while (id->unsolved.count > 0)
    TRY(find_separator(id->search, id->subject, &id->unsolved, &id->draft));
  TRY(cost_of_identifier(id, &id->draft, INFINITY, &drafted));
  if (id->draft.ends.count <= MOST_WORDS_PRUNED)
    TRY(prune_identifier(id, &id->draft, &drafted));
  id->caches[id->subject.state].search_work = (double)(id->tree->work - work);
  if (drafted < *cost) {
    swap_words(best, &id->draft);
    *cost = drafted;
  }
  return CM_OK;
}

/* Leaves `*chosen` as it is if there is none. */
static cm_status choose_cached(state_identification *id, const identifier_cache *known,
                               size_t *chosen, float *cost) {
  *cost = INFINITY;
  for (size_t p = 0; p < MIN(known->count, IDENTIFIERS_KEPT); p++) {
    float offered;
    TRY(cost_of_identifier(id, &known->identifiers[p], *cost, &offered));
    if (offered < *cost) {
      *cost = offered;
      *chosen = p;
    }
  }
  return CM_OK;
}

static cm_status add_rival(state_identification *id, uint32_t at, float share) {
  tree_cursor place = cursor_at(id, at);
  PUSH(id->tree->arena, id->rivals,
       (rival){place, in_basis(id->tree, at) ? share : 1,
               separation_of(id->d, id->subject.state, place.state)});
  return CM_OK;
}

static float share_of(const state_identification *id, const identifier_cache *known) {
  return (float)MIN(1, id->rival_weight / known->uses_left);
}

/* Looks for a better identifier for a leaf, as the suite stands now. */
static cm_status refresh_cache(state_identification *id, identifier_cache *known,
                               tree_cursor like) {
  size_t unused;
  float before, after;
  id->subject = (tree_cursor){NO_INDEX, like.state, like.cost};
  id->rivals.count = 0;
  for (uint32_t state = 0; state < id->tree->m->states; state++)
    if (state != like.state)
      TRY(add_rival(id, state, share_of(id, known)));
  TRY(choose_cached(id, known, &unused, &before));
  after = before;
  size_t tries = 1 + (size_t)MIN(MOST_TRIES, known->uses_left / USES_FOR_A_TRY);
  for (double spent = 0; tries > 0; tries--) {
    if (spent + known->search_work > id->work_for_a_step * known->uses_left * after)
      break;
    TRY(search_identifier(id, &known->identifiers[known->count % IDENTIFIERS_KEPT], &after));
    spent += known->search_work;
  }
  known->count += after < before;
  known->has_last_applied = false;
  known->next_refresh = 3 * known->uses + 2;
  return CM_OK;
}

static cm_status apply_identifier(state_identification *id, const word_list *words,
                                  uint32_t subject) {
  float cost;
  TRY(cost_of_identifier(id, words, INFINITY, &cost));
  for (size_t w = 0; w < words->ends.count; w++)
    TRY(growing_apply(id->growing, subject,
                      (word){word_at(words, w).inputs, id->lengths.items[w]}));
  for (size_t r = 0; r < id->rivals.count; r++) {
    assignment assigned = id->assignments.items[r];
    TRY(growing_apply(id->growing, id->rivals.items[r].place.at,
                      (word){word_at(words, assigned.word).inputs, assigned.length}));
  }
  return CM_OK;
}

static cm_status set_task(state_identification *id, uint32_t subject, const index_list *rivals,
                          float share) {
  id->subject = cursor_at(id, subject);
  id->rivals.count = 0;
  for (size_t r = 0; r < rivals->count; r++)
    TRY(add_rival(id, rivals->items[r], share));
  return CM_OK;
}

cm_status identify(state_identification *id, uint32_t subject, const index_list *rivals) {
  const tree_node *own = &id->tree->nodes.items[subject];
  identifier_cache *known = &id->caches[own->state];
  bool bare = !in_basis(id->tree, subject) && own->child == NO_INDEX;
  if (known->uses++ >= known->next_refresh)
    TRY(refresh_cache(id, known, cursor_at(id, subject)));
  known->uses_left = MAX(1, known->uses_left - 1);
  if (bare && known->has_last_applied) {
    for (size_t w = 0; w < known->last_applied.ends.count; w++)
      TRY(growing_apply(id->growing, subject, word_at(&known->last_applied, w)));
    return CM_OK;
  }

  size_t chosen = 0;
  float cost, usual;
  TRY(set_task(id, subject, rivals, share_of(id, known)));
  TRY(choose_cached(id, known, &chosen, &usual));
  const word_list *words = &known->identifiers[chosen];
  if (!bare && !in_basis(id->tree, subject) && known->search_work < id->work_for_a_step * usual) {
    cost = usual;
    TRY(set_task(id, subject, rivals, 1));
    TRY(search_identifier(id, &id->tailored, &cost));
    if (cost < usual)
      return apply_identifier(id, &id->tailored, subject);
    TRY(set_task(id, subject, rivals, share_of(id, known)));
  }
  TRY(apply_identifier(id, words, subject));
  known->has_last_applied |= bare;
  return bare ? copy_needed(id, words, &known->last_applied) : CM_OK;
}
