#include "kernel/spec/independence/pairs.h"

cm_status pair_table_open(job *job, arena *arena, const decision_list *list, pair_table *table) {
  *table = (pair_table){arena, list, .states_seen.arena = arena, .neighbourhoods.arena = arena};
  ALLOC(arena, table->best, list->uses.count);
  ALLOC(arena, table->unlike, list->decisions.count);
  TRY(list_slips(job, arena, &list->flow, 0, &table->graph));
  return slip_simulator_open(arena, &table->graph, &table->sim);
}

static bool holds_in(pair_table *table, uint32_t node, size_t lane) {
  return lanes_truth(&table->sim.lanes, node, ALL_LANES).yes >> lane & 1;
}

static cm_status take_state(pair_table *table, const decision *in, size_t lane,
                            decision_state *state) {
  size_t words = words_for(in->use_count);
  uint32_t node = in->rule->condition;
  *state = (decision_state){(uint32_t)table->tests.count, holds_in(table, in->reached, lane),
                            holds_in(table, node, lane),
                            .observed = observed_lanes(&table->sim, node, ALL_LANES) >> lane & 1};
  ALLOC(table->arena, state->values, 3 * words);
  state->evaluated = state->values + words;
  state->critical = state->evaluated + words;
  for (size_t i = 0; i < in->use_count; i++) {
    const condition_use *use = &table->list->uses.items[in->first_use + i];
    state->values[i / WORD_BITS] |= (uint64_t)holds_in(table, use->node, lane) << i % WORD_BITS;
    state->evaluated[i / WORD_BITS] |= (uint64_t)holds_in(table, use->evaluated, lane)
                                       << i % WORD_BITS;
    state->critical[i / WORD_BITS] |= (uint64_t)holds_in(table, use->critical, lane)
                                      << i % WORD_BITS;
  }
  return CM_OK;
}

static void offer(independence_pair *best, independence_pair found) {
  if (found.rank > best->rank)
    *best = found;
}

static void compare_states(pair_table *table, const decision *in, const decision_state *a,
                           const decision_state *b, bool one_input) {
  if (!a->reached || !b->reached || a->holds == b->holds)
    return;
  independence_pair pair = {{a->test, b->test},
                            PAIR_FOUND + (a->observed && b->observed) * PAIR_OBSERVED};
  uint32_t condition = NO_INDEX, evaluated_use = NO_INDEX;
  size_t conditions = 0, evaluated_uses = 0;
  for (size_t word = 0; word < words_for(in->use_count); word++)
    FOR_EACH_LANE (bit, a->values[word] ^ b->values[word]) {
      uint32_t use = in->first_use + (uint32_t)(word * WORD_BITS + bit);
      conditions += table->list->uses.items[use].first != condition;
      condition = table->list->uses.items[use].first;
      if ((a->evaluated[word] & b->evaluated[word]) >> bit & 1) {
        evaluated_uses++;
        evaluated_use = use;
      }
      if ((a->critical[word] & b->critical[word]) >> bit & 1)
        offer(&table->best[use][PAIR_MASKING], pair);
    }
  if (evaluated_uses == 1)
    offer(&table->best[evaluated_use][PAIR_SHORT_CIRCUIT], pair);
  pair.rank += one_input * PAIR_ONE_INPUT;
  if (conditions == 1)
    offer(&table->best[condition][PAIR_UNIQUE_CAUSE], pair);
}

/* Tests in the same state make the same pairs, but for those that differ in one input. */
static cm_status compare_with_unlike(pair_table *table, size_t index, const decision_state *state) {
  const decision *in = &table->list->decisions.items[index];
  index_list *unlike = &table->unlike[index];
  uint64_t key[] = {hash_bytes(state->values, words_for(in->use_count) * sizeof(uint64_t)),
                    2 * index + state->observed};
  size_t known = table->states_seen.count;
  if (state->reached)
    TRY(map_intern(&table->states_seen, (slice){(const char *)key, sizeof key}, &(uint32_t){0}));
  if (table->states_seen.count == known)
    return CM_OK;
  for (size_t i = 0; i < unlike->count; i++)
    compare_states(table, in, &table->states.items[unlike->items[i]][index], state, false);
  PUSH(table->arena, *unlike, state->test);
  return CM_OK;
}

static uint64_t hash_step(size_t input, int64_t step) {
  return scramble(scramble(input + 1) + (uint64_t)step);
}

static size_t count_differences(const int64_t *a, const int64_t *b, size_t width) {
  size_t count = 0;
  for (size_t input = 0; input < width; input++)
    count += a[input] != b[input];
  return count;
}

static cm_status compare_with_neighbours(pair_table *table, uint32_t test) {
  const decision_list *list = table->list;
  const int64_t *steps = table->tests.items[test];
  size_t width = list->flow.inputs.count;
  uint64_t all = 0;
  for (size_t input = 0; input < width; input++)
    all += hash_step(input, steps[input]);
  for (size_t input = 0; input < width; input++) {
    uint64_t rest = all - hash_step(input, steps[input]);
    uint32_t added = (uint32_t)table->neighbours.count, first = added;
    TRY(map_intern(&table->neighbourhoods, (slice){(const char *)&rest, sizeof rest}, &first));
    PUSH(table->arena, table->neighbours, (test_link){test, NO_INDEX});
    for (uint32_t at = first; at != added; at = table->neighbours.items[at].next) {
      test_link *other = &table->neighbours.items[at];
      size_t differences = count_differences(table->tests.items[other->test], steps, width);
      if (differences == 0)
        return CM_OK; /* its twin has made its pairs */
      for (size_t d = 0; differences == 1 && d < list->decisions.count; d++)
        compare_states(table, &list->decisions.items[d], &table->states.items[other->test][d],
                       &table->states.items[test][d], true);
      other->next = other->next == NO_INDEX ? added : other->next;
    }
  }
  return CM_OK;
}

cm_status pair_table_add(pair_table *table, const int64_t *const *tests, size_t count) {
  const decision_list *list = table->list;
  lanes_load(&table->sim.lanes, tests, count);
  for (size_t lane = 0; lane < count; lane++) {
    decision_state *states;
    ALLOC(table->arena, states, list->decisions.count);
    for (size_t d = 0; d < list->decisions.count; d++) {
      TRY(take_state(table, &list->decisions.items[d], lane, &states[d]));
      TRY(compare_with_unlike(table, d, &states[d]));
    }
    PUSH(table->arena, table->states, states);
    TRY(add_point(table->arena, &table->tests, tests[lane], list->flow.inputs.count));
    TRY(compare_with_neighbours(table, (uint32_t)table->tests.count - 1));
  }
  return CM_OK;
}
