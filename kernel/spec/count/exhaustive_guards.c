/* A condition whose causes all number the work items lets the count skip whole items. */
#include "base/random.h"
#include "kernel/spec/count/exhaustive_plan.h"
#include "kernel/spec/count/knobs.h"

typedef struct guard_candidate {
  uint64_t causes; /* a bit for each place in the list of causes */
  double excluded; /* its share of random rules */
} guard_candidate;

static void find_causes(const count_query *question, const index_list *causes, uint64_t *words,
                        guard_candidate *candidates) {
  const circuit *logic = question->logic;
  for (size_t index = 1; index < logic->gates.count; index++) {
    const gate *gate = &logic->gates.items[index];
    words[index] = 0;
    for (size_t i = 0; gate->op == GATE_INPUT && i < causes->count; i++)
      words[index] |= (uint64_t)(causes->items[i] == gate->first) << i;
    for (size_t i = 0; i < gate->count; i++)
      words[index] |= words[wire_gate(gate_operands(logic, gate)[i])];
  }
  for (size_t i = 0; i < question->condition_count; i++)
    candidates[i].causes = words[wire_gate(question->conditions[i])];
}

static void sample_exclusions(const count_query *question, uint64_t *words,
                              guard_candidate *candidates) {
  const circuit *logic = question->logic;
  rng random = rng_stream(0, 0);
  for (size_t round = 0; round < GUARD_SAMPLE_WORDS; round++) {
    for (size_t index = 1; index < logic->gates.count; index++)
      words[index] = rng_next(&random);
    circuit_evaluate(logic, words);
    for (size_t i = 0; i < question->condition_count; i++)
      candidates[i].excluded += count_ones(~wire_word(words, question->conditions[i])) /
                                (double)(GUARD_SAMPLE_WORDS * WORD_BITS);
  }
}

static uint64_t take_best(const guard_candidate *candidates, size_t count, size_t most) {
  uint64_t taken = 0;
  for (;;) {
    uint64_t best = 0;
    double best_saving = GUARD_LEAST_SAVING;
    for (size_t i = 0; i < count; i++) {
      uint64_t added = candidates[i].causes & ~taken;
      if (!added || count_ones(taken | added) > most)
        continue;
      double saving = candidates[i].excluded / count_ones(added);
      if (saving > best_saving) {
        best = added;
        best_saving = saving;
      }
    }
    if (!best)
      return taken;
    taken |= best;
  }
}

cm_status exhaustive_choose_guards(arena *arena, const count_query *question, size_t most,
                                   index_list *causes, index_list *guarded, exhaustive_plan *plan,
                                   wire_list *rest) {
  guard_candidate *candidates;
  uint64_t *words;
  ALLOC(arena, candidates, question->condition_count);
  ALLOC(arena, words, question->logic->gates.count);
  find_causes(question, causes, words, candidates);
  if (most)
    sample_exclusions(question, words, candidates);
  uint64_t taken = take_best(candidates, question->condition_count, most);
  for (size_t i = 0; i < question->condition_count; i++) {
    wire_list *part = candidates[i].causes & ~taken ? rest : &plan->guards;
    PUSH(arena, *part, question->conditions[i]);
  }
  size_t left = 0;
  for (size_t i = 0; i < causes->count; i++)
    if (taken >> i & 1)
      PUSH(arena, *guarded, causes->items[i]);
    else
      causes->items[left++] = causes->items[i];
  causes->count = left;
  return CM_OK;
}
