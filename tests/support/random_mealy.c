#include "tests/support/random_mealy.h"

static bool all_reachable(const toy *machine) {
  uint32_t reached = 1;
  for (uint32_t round = 0; round < machine->states; round++)
    for (uint32_t s = 0; s < machine->states; s++)
      for (uint32_t i = 0; i < machine->inputs && (reached >> s & 1); i++)
        reached |= 1U << machine->next[s][i];
  return reached == (1U << machine->states) - 1;
}

toy random_toy(rng *random, uint32_t states, uint32_t inputs) {
  toy made = {.states = states, .inputs = inputs};
  /* Rare outputs make states hard to tell apart, and a sink forces resets. */
  uint32_t rarity = 2 + rng_below(random, 3);
  bool has_sink = rng_below(random, 3) == 0;
  do {
    for (uint32_t s = 0; s < states; s++) {
      for (uint32_t i = 0; i < inputs; i++) {
        made.next[s][i] = has_sink && s == states - 1 ? s : rng_below(random, states);
        made.output[s][i] = rng_below(random, rarity) == 0;
      }
    }
  } while (!all_reachable(&made));
  return made;
}

void load_toy(harness *bench, const toy *machine) {
  buffer text = {.arena = bench->arena};
  buffer_text(&text, "entry s0\n");
  for (uint32_t s = 0; s < machine->states; s++)
    for (uint32_t i = 0; i < machine->inputs; i++)
      buffer_format(&text, "s%u -> s%u: i%u => o%u\n", s, machine->next[s][i], i,
                    machine->output[s][i]);
  assert_ok(harness_load(bench, "toy.fsm", buffer_string(&text)));
}

bool states_equivalent(const toy *a, uint32_t in_a, const toy *b, uint32_t in_b) {
  bool seen[TOY_STATES][TOY_STATES] = {{false}};
  uint32_t pairs[TOY_STATES * TOY_STATES][2] = {{in_a, in_b}};
  seen[in_a][in_b] = true;
  for (size_t done = 0, count = 1; done < count; done++) {
    for (uint32_t i = 0; i < a->inputs; i++) {
      uint32_t x = a->next[pairs[done][0]][i], y = b->next[pairs[done][1]][i];
      if (y == NO_INDEX || a->output[pairs[done][0]][i] != b->output[pairs[done][1]][i])
        return false;
      if (!seen[x][y]) {
        seen[x][y] = true;
        pairs[count][0] = x;
        pairs[count++][1] = y;
      }
    }
  }
  return true;
}

static uint32_t expected_output(const toy *model, uint32_t transition) {
  return model->output[transition / model->inputs][transition % model->inputs];
}

uint32_t first_failing_test(const toy *model, const toy *system, const suite *tests) {
  for (uint32_t t = 0; t < tests->tests.count; t++) {
    const test *walk = &tests->tests.items[t];
    for (uint32_t step = 0, state = 0; step < walk->step_count; step++) {
      uint32_t input = walk->steps[step] % model->inputs;
      if (system->output[state][input] != expected_output(model, walk->steps[step]))
        return t;
      state = system->next[state][input];
    }
  }
  return NO_INDEX;
}

typedef struct hunt {
  const toy *model;
  const suite *tests;
  uint32_t most_states;
  toy guess; /* a transition that no test has taken yet leads to NO_INDEX */
} hunt;

static bool hunt_from(hunt *h, size_t t, uint32_t step, uint32_t state);

static bool try_each_target(hunt *h, size_t t, uint32_t step, uint32_t state) {
  uint32_t transition = h->tests->tests.items[t].steps[step], input = transition % h->model->inputs;
  uint32_t known = h->guess.states;
  h->guess.output[state][input] = expected_output(h->model, transition);
  for (uint32_t target = 0; target < MIN(known + 1, h->most_states); target++) {
    h->guess.next[state][input] = target;
    h->guess.states = MAX(known, target + 1);
    if (hunt_from(h, t, step + 1, target))
      return true;
  }
  h->guess.next[state][input] = NO_INDEX;
  h->guess.states = known;
  return false;
}

static bool hunt_from(hunt *h, size_t t, uint32_t step, uint32_t state) {
  for (; t < h->tests->tests.count; t++, step = state = 0) {
    for (const test *walk = &h->tests->tests.items[t]; step < walk->step_count; step++) {
      uint32_t input = walk->steps[step] % h->model->inputs;
      if (h->guess.next[state][input] == NO_INDEX)
        return try_each_target(h, t, step, state);
      if (h->guess.output[state][input] != expected_output(h->model, walk->steps[step]))
        return false;
      state = h->guess.next[state][input];
    }
  }
  return !toys_equivalent(h->model, &h->guess);
}

bool impostor_exists(const toy *model, uint32_t states, const suite *tests) {
  hunt h = {model, tests, states, {.states = 1, .inputs = model->inputs}};
  memset(h.guess.next, 0xff, sizeof h.guess.next);
  return hunt_from(&h, 0, 0, 0);
}
