#include "kernel/machine/conformance/wp.h"

#include "base/phase.h"
#include "base/sort.h"
#include "kernel/machine/conformance/proof.h"

/* ---- Words that tell states apart ---------------------------------------------------------- */

/* For one word, the states in groups that answer it alike. */
typedef struct response_groups {
  uint16_t *group; /* of each state */
  uint16_t *size;  /* of each group */
} response_groups;

typedef LIST(response_groups) response_list;

/* Splits the groups, so that a group's states also agree in `keys`. */
static cm_status split_groups(arena *scratch, size_t states, uint16_t *group,
                              const uint32_t *keys) {
  map groups = {.arena = scratch};
  for (size_t state = 0; state < states; state++) {
    uint32_t key[] = {group[state], keys[state]}, index = (uint32_t)groups.count;
    TRY(map_intern(&groups, (slice){(const char *)key, sizeof key}, &index));
    group[state] = (uint16_t)index;
  }
  arena_clear(scratch);
  return CM_OK;
}

typedef struct characterizer {
  job *job;
  arena *arena, *scratch;
  const fault_domain *d;
  uint32_t *at, *keys;     /* for each state */
  response_list responses; /* for each word */
} characterizer;

static cm_status group_by_answer(characterizer *c, word asked, response_groups *groups) {
  const mealy *m = &c->d->minimal;
  ALLOC(c->arena, groups->group, m->states);
  ALLOC(c->arena, groups->size, m->states);
  for (uint32_t state = 0; state < m->states; state++)
    c->at[state] = state;
  for (size_t i = 0; i < asked.length; i++) {
    for (uint32_t state = 0; state < m->states; state++) {
      move step = mealy_step(m, c->at[state], asked.inputs[i]);
      c->at[state] = step.next;
      c->keys[state] = step.output;
    }
    TRY(split_groups(c->scratch, m->states, groups->group, c->keys));
    TRY(job_poll(c->job));
  }
  for (uint32_t state = 0; state < m->states; state++)
    groups->size[groups->group[state]]++;
  return CM_OK;
}

/* The hardest pairs come first, since a long word tells many others apart on its way. */
static cm_status choose_words(characterizer *c, word_list *words) {
  uint32_t states = c->d->minimal.states;
  uint16_t *group;
  ALLOC(c->arena, group, states);
  for (uint32_t a = 0; a < states;) {
    uint32_t b = a;
    for (uint32_t other = a + 1; other < states; other++)
      if (group[other] == group[a] && separation_of(c->d, a, other) > separation_of(c->d, a, b))
        b = other;
    if (b == a) {
      a++;
      continue;
    }
    response_groups groups;
    TRY(add_separator(c->arena, c->d, a, b, words));
    TRY(group_by_answer(c, word_at(words, words->ends.count - 1), &groups));
    PUSH(c->arena, c->responses, groups);
    for (uint32_t state = 0; state < states; state++)
      c->keys[state] = groups.group[state];
    TRY(split_groups(c->scratch, states, group, c->keys));
  }
  return CM_OK;
}

static size_t count_alike(const response_groups *groups, uint32_t state, const uint32_t *rivals,
                          size_t count) {
  size_t alike = 0;
  for (size_t r = 0; r < count; r++)
    alike += groups->group[rivals[r]] == groups->group[state];
  return alike;
}

/* Greedily: the word that leaves the fewest states alike, and of those the shortest. */
static cm_status choose_identifier(characterizer *c, const word_list *words, uint32_t state,
                                   index_list *identifier) {
  uint32_t *alike = c->at, count = c->d->minimal.states;
  for (uint32_t other = 0; other < count; other++)
    alike[other] = other;
  while (count > 1 && c->responses.count > 0) {
    uint32_t best = 0, kept = 0;
    size_t fewest = SIZE_MAX;
    for (uint32_t w = 0; w < c->responses.count; w++) {
      const response_groups *groups = &c->responses.items[w];
      size_t left = identifier->count ? count_alike(groups, state, alike, count)
                                      : groups->size[groups->group[state]];
      if (left < fewest ||
          (left == fewest && word_at(words, w).length < word_at(words, best).length)) {
        fewest = left;
        best = w;
      }
    }
    PUSH(c->arena, *identifier, best);
    const uint16_t *group = c->responses.items[best].group;
    for (uint32_t r = 0; r < count; r++)
      if (group[alike[r]] == group[state])
        alike[kept++] = alike[r];
    count = kept;
  }
  return progress(c->job, "characterizing states", (double)state / c->d->minimal.states);
}

cm_status characterize(job *job, arena *arena, const fault_domain *d, characterization *found) {
  uint32_t states = d->minimal.states;
  characterizer c = {.job = job, .arena = arena, .d = d};
  phase timed = phase_begin(job, "characterization");
  *found = (characterization){0};
  NEED(c.scratch = arena_child(arena));
  ALLOC(arena, c.at, states);
  ALLOC(arena, c.keys, states);
  ALLOC(arena, found->identifier, states);
  TRY(choose_words(&c, &found->words));
  for (uint32_t state = 0; state < states; state++)
    TRY(choose_identifier(&c, &found->words, state, &found->identifier[state]));
  phase_end(&timed, 0, "%s words of %s inputs", grouped(found->words.ends.count).text,
            grouped(found->words.inputs.count).text);
  return CM_OK;
}

/* ---- The suite ----------------------------------------------------------------------------- */

/* The words that lead to one state: how many, and their lengths added up. */
typedef struct arrivals {
  double count, steps;
} arrivals;

cm_status wp_steps(arena *arena, const fault_domain *d, const characterization *w, double *steps) {
  const mealy *m = &d->minimal;
  arrivals *now, *next;
  ALLOC(arena, now, m->states);
  ALLOC(arena, next, m->states);
  for (uint32_t state = 0; state < m->states; state++)
    now[state] = (arrivals){1, m->depth[state]};
  *steps = 0;
  for (uint32_t level = 0; level <= d->extra; level++) {
    memset(next, 0, m->states * sizeof *next);
    for (uint32_t state = 0; state < m->states; state++) {
      *steps += now[state].steps * (double)w->words.ends.count +
                now[state].count * (double)w->words.inputs.count;
      for (uint32_t input = 0; input < m->inputs; input++) {
        uint32_t index = move_index(m, state, input), to = m->moves[index].next;
        /* An access sequence has been counted already. */
        if (level == 0 && to > 0 && m->arrival[to] == index)
          continue;
        next[to].count += now[state].count;
        next[to].steps += now[state].steps + now[state].count;
      }
    }
    memcpy(now, next, m->states * sizeof *now);
  }
  for (uint32_t state = 0; state < m->states; state++) {
    *steps += w->identifier[state].count ? 0 : now[state].steps;
    for (size_t i = 0; i < w->identifier[state].count; i++)
      *steps += now[state].steps +
                now[state].count * (double)word_at(&w->words, w->identifier[state].items[i]).length;
  }
  return CM_OK;
}

static cm_status try_word(observation_tree *tree, uint32_t at, word tried) {
  return observation_add(tree, &at, tried);
}

/* Each node up to `extra` inputs beyond the basis gets all the words, and each one input further
   its state's identifier. */
static cm_status grow_tree(job *job, const fault_domain *d, const characterization *w,
                           observation_tree *tree) {
  index_list level = {identity_indexes(tree->arena, tree->m->states), tree->m->states,
                      tree->m->states};
  NEED(level.items);
  for (uint32_t beyond = 0; beyond <= d->extra; beyond++) {
    index_list next = {0};
    for (size_t i = 0; i < level.count; i++) {
      for (uint32_t input = 0; input < tree->m->inputs; input++) {
        uint32_t child = level.items[i];
        TRY(observation_add(tree, &child, (word){&input, 1}));
        if (!in_basis(tree, child))
          PUSH(tree->arena, next, child);
      }
      for (size_t j = 0; j < w->words.ends.count; j++)
        TRY(try_word(tree, level.items[i], word_at(&w->words, j)));
      TRY(progress(job, "building", beyond == d->extra ? (double)i / (double)level.count : 0));
    }
    level = next;
  }
  for (size_t i = 0; i < level.count; i++) {
    const index_list *identifier = &w->identifier[tree->nodes.items[level.items[i]].state];
    for (size_t j = 0; j < identifier->count; j++)
      TRY(try_word(tree, level.items[i], word_at(&w->words, identifier->items[j])));
  }
  return CM_OK;
}

cm_status wp_tests(const request *request, arena *arena, const fault_domain *d,
                   const characterization *w, const suite *kept, word_list *tests) {
  observation_tree tree;
  struct arena *scratch;
  NEED(scratch = arena_child(arena));
  TRY(observation_open(scratch, &d->minimal, &tree));
  TRY(add_tests(d, &request->model->machine, kept, &tree));
  uint32_t first_new = (uint32_t)tree.nodes.count;
  TRY(grow_tree(request->job, d, w, &tree));
  index_list path = {0};
  for (uint32_t leaf = first_new, from; leaf < tree.nodes.count; leaf++) {
    if (tree.nodes.items[leaf].child != NO_INDEX)
      continue;
    path.count = 0;
    TRY(observation_path(&tree, leaf, &path, &from));
    TRY(add_access(arena, &d->minimal, from, &tests->inputs));
    TRY(word_add(arena, tests, (word){path.items, path.count}));
  }
  arena_free(scratch);
  return CM_OK;
}
