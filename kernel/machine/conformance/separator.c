#include "kernel/machine/conformance/separator.h"

#include <assert.h>
#include <math.h>

/* A word, and what it does to the rivals. */
typedef struct beam_word {
  tree_cursor subject;
  uint32_t prefix, input; /* the candidate that it extends, in `history` */
  uint32_t first, alive;  /* the rivals that a longer word may still tell apart, in `pool` */
  uint32_t lost;          /* those that have met the subject's state */
  uint32_t farthest;      /* the longest separation between the subject and one that is alive */
  uint32_t hardest_alive, hardest_lost;
  uint64_t fingerprint; /* of the states of all these */
  float paid;           /* for trying the word at the rivals that it tells apart */
  float rank;
} beam_word;

struct separator_search {
  const fault_domain *d;
  const cost_model *costs;
  observation_tree *tree;
  rng random;
  float words_per_doubling; /* of the words needed, as the rivals double */
  float alive_weight;       /* how far a rival that is alive counts as lost */
  float separation_weight;  /* the weight of `farthest` */
  float noise;

  float unit; /* the cost of a further word */
  LIST(beam_word) history;
  rival_list pool;
  beam_word beam[SEPARATOR_BEAM_WIDTH], best;
  size_t beam_count;
  uint64_t seen[SEPARATOR_SEEN_SLOTS]; /* the fingerprints of the search with this `salt` */
  uint64_t salt;
};

cm_status separator_open(const fault_domain *d, const cost_model *costs,
                         separator_search **opened) {
  ALLOC(costs->growing->tree->arena, *opened, 1);
  (*opened)->d = d;
  (*opened)->costs = costs;
  (*opened)->tree = costs->growing->tree;
  return CM_OK;
}

void separator_vary(separator_search *search, rng *random) {
  search->random = rng_stream(rng_next(random), 0);
  search->words_per_doubling = 0.1F + 0.7F * random_fraction(random);
  search->alive_weight = 0.1F + 0.8F * random_fraction(random);
  search->separation_weight = random_fraction(random);
  search->noise = random_fraction(random);
}

/* What it will take to tell the subject from this many rivals, by further words. The logarithm is
   linear between powers of two, which every C library rounds alike. */
static float estimate_remaining_cost(const separator_search *s, uint32_t rivals,
                                     uint32_t hardness) {
  int exponent;
  float fraction = frexpf((float)rivals, &exponent);
  float further_words = s->words_per_doubling * ((float)exponent + 2 * fraction - 2);
  return rivals ? s->unit + (float)hardness + further_words * (s->unit + SEPARATOR_USUAL_LENGTH)
                : 0;
}

/* Appends the rivals that stay alive to `kept`. If that is NULL, the word is only to be ranked, and
   among very many rivals each of a sample stands for the next `stride`. */
static beam_word extend(const separator_search *s, uint32_t prefix, uint32_t input, rival *kept) {
  const mealy *m = s->tree->m;
  const beam_word *from = &s->history.items[prefix];
  move own = mealy_step(m, from->subject.state, input);
  beam_word to = {cursor_step(s->costs, from->subject, input),
                  prefix,
                  input,
                  .lost = from->lost,
                  .hardest_lost = from->hardest_lost,
                  .fingerprint = s->salt + own.next,
                  .paid = from->paid};
  uint32_t stride = kept ? 1 : MAX(1, from->alive / SEPARATOR_SAMPLE);
  for (uint32_t i = 0; i < from->alive; i += stride) {
    const rival *r = &s->pool.items[from->first + i];
    uint32_t weight = MIN(stride, from->alive - i);
    move other = mealy_step(m, r->place.state, input);
    if (other.output != own.output) {
      to.paid +=
          (float)weight * r->share * cursor_cost(s->costs, cursor_step(s->costs, r->place, input));
    } else if (other.next == own.next) {
      to.lost += weight;
      to.hardest_lost = MAX(to.hardest_lost, r->hardness);
    } else {
      if (kept)
        kept[to.alive] = (rival){cursor_step(s->costs, r->place, input), r->share, r->hardness};
      to.alive += weight;
      to.hardest_alive = MAX(to.hardest_alive, r->hardness);
      to.farthest = MAX(to.farthest, separation_of(s->d, own.next, other.next));
      to.fingerprint += scramble(other.next + 1);
    }
  }
  s->tree->work += from->alive / stride + 4;
  return to;
}

static void offer_to_beam(separator_search *s, beam_word offered) {
  size_t place = s->beam_count;
  for (size_t i = 0; i < s->beam_count; i++)
    if (s->beam[i].fingerprint == offered.fingerprint)
      place = i;
  if (place == SEPARATOR_BEAM_WIDTH)
    place--;
  if (place < s->beam_count && s->beam[place].rank <= offered.rank)
    return;
  s->beam_count += place == s->beam_count;
  for (; place > 0 && s->beam[place - 1].rank > offered.rank; place--)
    s->beam[place] = s->beam[place - 1];
  s->beam[place] = offered;
}

static void rank_word(separator_search *s, beam_word c, size_t rivals) {
  float spent = c.paid + s->noise * random_fraction(&s->random);
  float if_lost =
      estimate_remaining_cost(s, c.lost + c.alive, MAX(c.hardest_lost, c.hardest_alive));
  float if_parted = estimate_remaining_cost(s, c.lost, c.hardest_lost);
  c.rank = spent + cursor_cost(s->costs, c.subject) + if_lost;
  if (c.lost + c.alive < rivals && c.rank < s->best.rank)
    s->best = c;

  spent += c.subject.cost + if_parted;
  bool may_win = c.subject.at != NO_INDEX || spent + 1 < s->best.rank;
  c.rank =
      spent + s->alive_weight * (if_lost - if_parted) + s->separation_weight * (float)c.farthest;
  if (c.alive > 0 && may_win && s->seen[c.fingerprint % SEPARATOR_SEEN_SLOTS] != c.fingerprint)
    offer_to_beam(s, c);
}

static cm_status settle_beam(separator_search *s) {
  for (size_t i = 0; i < s->beam_count; i++) {
    RESERVE(s->tree->arena, s->pool, s->pool.count + s->beam[i].alive);
    beam_word c = extend(s, s->beam[i].prefix, s->beam[i].input, s->pool.items + s->pool.count);
    c.first = (uint32_t)s->pool.count;
    s->pool.count += c.alive;
    s->seen[c.fingerprint % SEPARATOR_SEEN_SLOTS] = c.fingerprint;
    PUSH(s->tree->arena, s->history, c);
  }
  return CM_OK;
}

static cm_status run_beam(separator_search *s, size_t rivals, size_t longest) {
  for (size_t first = 0, length = 0; first < s->history.count && length < longest; length++) {
    s->beam_count = 0;
    for (; first < s->history.count; first++)
      for (uint32_t input = 0; input < s->tree->m->inputs; input++)
        rank_word(s, extend(s, (uint32_t)first, input, NULL), rivals);
    TRY(settle_beam(s));
  }
  return CM_OK;
}

static cm_status add_best(separator_search *s, word_list *words) {
  const beam_word *history = s->history.items;
  for (const beam_word *c = &s->best; c != history; c = &history[c->prefix])
    PUSH(s->tree->arena, words->inputs, 0);
  uint32_t *input = words->inputs.items + words->inputs.count;
  for (const beam_word *c = &s->best; c != history; c = &history[c->prefix])
    *--input = c->input;
  return word_close(s->tree->arena, words);
}

static size_t count_parted(const separator_search *s, uint32_t state, const rival_list *rivals,
                           word tried) {
  size_t parted = 0;
  for (size_t r = 0; r < rivals->count; r++)
    parted += separating_length(s->tree->m, tried, state, rivals->items[r].place.state) > 0;
  s->tree->work += rivals->count * tried.length / 2;
  return parted;
}

/* Where states differ only far ahead, as in a counter, the beam would part them one by one. The
   word for the hardest rival may then do for most. */
static cm_status add_better(separator_search *s, const rival_list *rivals, rival hardest,
                            word_list *words) {
  uint32_t state = s->history.items[0].subject.state;
  size_t by_beam = s->best.rank < INFINITY ? rivals->count - s->best.lost - s->best.alive : 0;
  if (SHORTEST_WORD_MARGIN * by_beam < rivals->count) {
    size_t inputs = words->inputs.count;
    TRY(add_separator(s->tree->arena, s->d, state, hardest.place.state, words));
    if (count_parted(s, state, rivals, word_at(words, words->ends.count - 1)) >
        SHORTEST_WORD_MARGIN * by_beam)
      return CM_OK;
    words->inputs.count = inputs;
    words->ends.count--;
  }
  return add_best(s, words);
}

cm_status find_separator(separator_search *search, tree_cursor subject, rival_list *rivals,
                         word_list *words) {
  arena *arena = search->tree->arena;
  rival hardest = rivals->items[0];
  search->history.count = search->pool.count = 0;
  for (size_t r = 0; r < rivals->count; r++) {
    PUSH(arena, search->pool, rivals->items[r]);
    if (rivals->items[r].hardness > hardest.hardness)
      hardest = rivals->items[r];
  }
  PUSH(arena, search->history, (beam_word){subject, .alive = (uint32_t)rivals->count});
  search->unit = word_cost(search->costs, subject);
  search->best.rank = INFINITY;
  search->salt = rng_next(&search->random);
  TRY(run_beam(search, rivals->count, 2 * hardest.hardness + SEPARATOR_SPARE_LENGTH));
  TRY(add_better(search, rivals, hardest, words));

  word found = word_at(words, words->ends.count - 1);
  size_t kept = 0;
  for (size_t r = 0; r < rivals->count; r++)
    if (!separating_length(search->tree->m, found, subject.state, rivals->items[r].place.state))
      rivals->items[kept++] = rivals->items[r];
  assert(kept < rivals->count);
  rivals->count = kept;
  return CM_OK;
}
