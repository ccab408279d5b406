#include "kernel/machine/conformance/identify.h"

#include <math.h>

#include "kernel/machine/conformance/separator.h"

enum { PLANS_KEPT = 6, USES_FOR_A_TRY = 4, MOST_TRIES = 24, LARGEST_PRUNED = 32 };

/* The work that a search may take for each step that it could save: this much, or for a large suite
   each node's share of the second figure. */
enum { WORK_FOR_A_STEP = 1500, WORK_TO_SHARE = 12000000 };

/* A state's plans against the whole basis. */
typedef struct repertoire {
  word_list plans[PLANS_KEPT];
  size_t count;
  word_list routine; /* what the last node without evidence got; the basis has all of it */
  bool has_routine;
  double uses_left;
  uint64_t uses, next_review;
  double search_work; /* of the last search for one */
} repertoire;

/* How far a plan's word is tried at one rival. */
typedef struct duty {
  uint32_t word, length;
} duty;

struct identifier {
  const domain *d;
  float thrift;
  double work_for_a_step;
  routes *routes;
  evidence *e;
  tariff tariff;
  separator_search *search;
  rng random;
  repertoire *repertoires;

  /* The task at hand, and how the last plan that was priced would do it. */
  cursor subject;
  rival_list rivals, unsolved;
  index_list lengths; /* for each word, at the subject */
  LIST(duty) duties;  /* for each rival */
  word_list draft, spare, tailored;
};

cm_status identifier_open(const domain *d, const tactics *tactics, routes *routes,
                          const float *stranding, const double *uses, identifier **opened) {
  identifier *id;
  ALLOC(routes->e->arena, id, 1);
  *id = (identifier){d, tactics->thrift, .routes = routes, .e = routes->e,
                     .tariff = {routes, stranding}};
  id->random = rng_stream(tactics->seed, 1);
  ALLOC(id->e->arena, id->repertoires, d->minimal.states);
  double nodes = 0;
  for (uint32_t state = 0; state < d->minimal.states; state++)
    nodes += id->repertoires[state].uses_left = MAX(1, uses[state]);
  id->work_for_a_step = MIN(WORK_FOR_A_STEP, WORK_TO_SHARE / nodes);
  *opened = id;
  return separator_open(d, &id->tariff, &id->search);
}

/* ---- Prices -------------------------------------------------------------------------------- */

/* A test that ends at the node itself serves only one word, and is not counted on. */
static cursor cursor_at(const identifier *id, uint32_t at) {
  const tree_node *nodes = id->e->nodes.items;
  cursor place = {at, nodes[at].state, 0};
  for (; !in_basis(id->e, at); at = nodes[at].parent)
    place.cost++;
  place.cost += id->routes->toll[at];
  return place;
}

static float price_at(const identifier *id, cursor place, word tried, size_t length) {
  for (size_t i = 0; i < length; i++)
    place = cursor_step(&id->tariff, place, tried.inputs[i]);
  return length ? cursor_price(&id->tariff, place) : 0;
}

/* Picks the word that tells this rival apart for the least, and returns the price at the rival. */
static float assign_duty(identifier *id, const word_list *plan, const rival *r, duty *assigned) {
  float least = INFINITY, price = INFINITY;
  for (uint32_t w = 0; w < plan->ends.count && least > 0; w++) {
    word tried = word_at(plan, w);
    if (tried.length < r->hardness)
      continue;
    uint32_t so_far = id->lengths.items[w];
    uint32_t length =
        (uint32_t)separating_length(id->e->m, tried, id->subject.state, r->place.state);
    id->e->work += 2 + 2 * length;
    if (length == 0)
      continue;
    float there = r->share * price_at(id, r->place, tried, length);
    float here = (float)(MAX(length, so_far) - so_far) + (so_far ? 0 : id->subject.cost);
    if (here + there < least) {
      least = here + there;
      price = there;
      *assigned = (duty){w, length};
    }
  }
  return price;
}

/* Infinite once it passes `bound`, or if the plan cannot do the task. */
static cm_status price_plan(identifier *id, const word_list *plan, float bound, float *price) {
  RESERVE(id->e->arena, id->lengths, plan->ends.count + 1);
  RESERVE(id->e->arena, id->duties, id->rivals.count);
  memset(id->lengths.items, 0, plan->ends.count * sizeof *id->lengths.items);
  *price = 0;
  for (size_t r = 0; r < id->rivals.count; r++) {
    duty *assigned = &id->duties.items[r];
    *price += assign_duty(id, plan, &id->rivals.items[r], assigned);
    if (*price >= bound) {
      *price = INFINITY;
      return CM_OK;
    }
    id->lengths.items[assigned->word] = MAX(id->lengths.items[assigned->word], assigned->length);
  }
  for (size_t w = 0; w < plan->ends.count; w++)
    *price += price_at(id, id->subject, word_at(plan, w), id->lengths.items[w]);
  return CM_OK;
}

/* ---- Plans --------------------------------------------------------------------------------- */

static void swap_plans(word_list *a, word_list *b) {
  word_list swapped = *a;
  *a = *b;
  *b = swapped;
}

/* Copies what the task needs of the plan that was priced last. */
static cm_status copy_needed(identifier *id, const word_list *plan, word_list *copy) {
  copy->inputs.count = copy->ends.count = 0;
  for (size_t w = 0; w < plan->ends.count; w++)
    if (id->lengths.items[w] > 0)
      TRY(word_add(id->e->arena, copy, (word){word_at(plan, w).inputs, id->lengths.items[w]}));
  return CM_OK;
}

/* Drops each word whose loss does not raise the price. */
static cm_status prune_plan(identifier *id, word_list *plan, float *price) {
  for (size_t dropped = plan->ends.count; dropped-- > 0 && plan->ends.count > 1;) {
    float without;
    id->spare.inputs.count = id->spare.ends.count = 0;
    for (size_t w = 0; w < plan->ends.count; w++)
      if (w != dropped)
        TRY(word_add(id->e->arena, &id->spare, word_at(plan, w)));
    TRY(price_plan(id, &id->spare, *price, &without));
    if (without <= *price) {
      swap_plans(plan, &id->spare);
      *price = without;
    }
  }
  return CM_OK;
}

/* Searches once, and replaces `best` if the new plan is cheaper than `*price`. */
static cm_status draw_up(identifier *id, word_list *best, float *price) {
  uint64_t work = id->e->work;
  float drafted;
  separator_vary(id->search, &id->random);
  id->draft.inputs.count = id->draft.ends.count = id->unsolved.count = 0;
  for (size_t r = 0; r < id->rivals.count; r++)
    PUSH(id->e->arena, id->unsolved, id->rivals.items[r]);
  while (id->unsolved.count > 0)
    TRY(find_separator(id->search, id->subject, &id->unsolved, &id->draft));
  TRY(price_plan(id, &id->draft, INFINITY, &drafted));
  if (id->draft.ends.count <= LARGEST_PRUNED)
    TRY(prune_plan(id, &id->draft, &drafted));
  id->repertoires[id->subject.state].search_work = (double)(id->e->work - work);
  if (drafted < *price) {
    swap_plans(best, &id->draft);
    *price = drafted;
  }
  return CM_OK;
}

/* Leaves `*chosen` as it is if there is none. */
static cm_status choose_plan(identifier *id, const repertoire *known, size_t *chosen,
                             float *price) {
  *price = INFINITY;
  for (size_t p = 0; p < MIN(known->count, PLANS_KEPT); p++) {
    float offered;
    TRY(price_plan(id, &known->plans[p], *price, &offered));
    if (offered < *price) {
      *price = offered;
      *chosen = p;
    }
  }
  return CM_OK;
}

static cm_status add_rival(identifier *id, uint32_t at, float share) {
  cursor place = cursor_at(id, at);
  PUSH(id->e->arena, id->rivals,
       (rival){place, in_basis(id->e, at) ? share : 1,
               separation_of(id->d, id->subject.state, place.state)});
  return CM_OK;
}

static float share_of(const identifier *id, const repertoire *known) {
  return (float)MIN(1, id->thrift / known->uses_left);
}

/* Looks for a better plan for a node without evidence, as the suite stands now. */
static cm_status review(identifier *id, repertoire *known, cursor like) {
  size_t unused;
  float before, after;
  id->subject = (cursor){NO_INDEX, like.state, like.cost};
  id->rivals.count = 0;
  for (uint32_t state = 0; state < id->e->m->states; state++)
    if (state != like.state)
      TRY(add_rival(id, state, share_of(id, known)));
  TRY(choose_plan(id, known, &unused, &before));
  after = before;
  size_t tries = 1 + (size_t)MIN(MOST_TRIES, known->uses_left / USES_FOR_A_TRY);
  for (double spent = 0; tries > 0; tries--) {
    if (spent + known->search_work > id->work_for_a_step * known->uses_left * after)
      break;
    TRY(draw_up(id, &known->plans[known->count % PLANS_KEPT], &after));
    spent += known->search_work;
  }
  known->count += after < before;
  known->has_routine = false;
  known->next_review = 3 * known->uses + 2;
  return CM_OK;
}

static cm_status carry_out(identifier *id, const word_list *plan, uint32_t subject) {
  float price;
  TRY(price_plan(id, plan, INFINITY, &price));
  for (size_t w = 0; w < plan->ends.count; w++)
    TRY(routes_try(id->routes, subject, (word){word_at(plan, w).inputs, id->lengths.items[w]}));
  for (size_t r = 0; r < id->rivals.count; r++) {
    duty assigned = id->duties.items[r];
    TRY(routes_try(id->routes, id->rivals.items[r].place.at,
                   (word){word_at(plan, assigned.word).inputs, assigned.length}));
  }
  return CM_OK;
}

static cm_status set_task(identifier *id, uint32_t subject, const index_list *rivals, float share) {
  id->subject = cursor_at(id, subject);
  id->rivals.count = 0;
  for (size_t r = 0; r < rivals->count; r++)
    TRY(add_rival(id, rivals->items[r], share));
  return CM_OK;
}

cm_status identify(identifier *id, uint32_t subject, const index_list *rivals) {
  const tree_node *own = &id->e->nodes.items[subject];
  repertoire *known = &id->repertoires[own->state];
  bool bare = !in_basis(id->e, subject) && own->child == NO_INDEX;
  if (known->uses++ >= known->next_review)
    TRY(review(id, known, cursor_at(id, subject)));
  known->uses_left = MAX(1, known->uses_left - 1);
  if (bare && known->has_routine) {
    for (size_t w = 0; w < known->routine.ends.count; w++)
      TRY(routes_try(id->routes, subject, word_at(&known->routine, w)));
    return CM_OK;
  }

  size_t chosen = 0;
  float price, usual;
  TRY(set_task(id, subject, rivals, share_of(id, known)));
  TRY(choose_plan(id, known, &chosen, &usual));
  const word_list *plan = &known->plans[chosen];
  if (!bare && !in_basis(id->e, subject) && known->search_work < id->work_for_a_step * usual) {
    price = usual;
    TRY(set_task(id, subject, rivals, 1));
    TRY(draw_up(id, &id->tailored, &price));
    if (price < usual)
      return carry_out(id, &id->tailored, subject);
    TRY(set_task(id, subject, rivals, share_of(id, known)));
  }
  TRY(carry_out(id, plan, subject));
  known->has_routine |= bare;
  return bare ? copy_needed(id, plan, &known->routine) : CM_OK;
}
