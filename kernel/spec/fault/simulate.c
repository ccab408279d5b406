#include "kernel/spec/fault/simulate.h"

#include <assert.h>

#include "kernel/logic/evaluate.h"
#include "kernel/spec/gate_word.h"

cm_status simulator_open(job *job, arena *arena, const fault_list *list, size_t capacity,
                         simulator *sim) {
  size_t words = capacity <= WORD_BITS ? 1 : column_words(capacity);
  size_t gates = list->space.logic.gates.count;
  *sim = (simulator){.job = job, .list = list, .simd = simd_best(), .words = words};
  TRY(matrix_open(arena, gates, words * WORD_BITS, &sim->values));
  TRY(matrix_open(arena, list->gate_count, words * WORD_BITS, &sim->changed));
  TRY(matrix_open(arena, place_count(list), words * WORD_BITS, &sim->seen));
  ALLOC(arena, sim->counted, words);
  ALLOC(arena, sim->lanes, list->space.variables.count);
  ALLOC(arena, sim->once, words);
  ALLOC(arena, sim->twice, words);
  ALLOC(arena, sim->column_of, gates);
  ALLOC(arena, sim->touched, list->gate_count);
  ALLOC(arena, sim->ahead.pending, words_for(list->gate_count));
  for (size_t gate = 0; gate < gates; gate++)
    sim->column_of[gate] = matrix_row(&sim->values, gate);
  return CM_OK;
}

static inline uint64_t *seen_at_output(const simulator *sim, size_t gate) {
  return matrix_row(&sim->seen, sim->list->first_place[gate]);
}

/* The functions below take `words` so that the compiler can drop their loops where it is 1. */
#define UNROLLED static inline __attribute__((always_inline))

UNROLLED void evaluate(simulator *sim, size_t index, uint64_t *out, size_t words) {
  const circuit *logic = &sim->list->space.logic;
  const gate *gate = &logic->gates.items[index];
  const wire *operands = gate_operands(logic, gate);
  sim->work += (gate->count + 3) * (1 + words / 4);
  if (words > 1) {
    evaluate_gate(sim->simd, gate->op, operands, gate->count, sim->column_of, out, words);
    return;
  }
  uint64_t any = 0, parity = 0, inverse = and_as_or(gate->op);
  for (size_t i = 0; i < gate->count; i++) {
    uint64_t word = *sim->column_of[wire_gate(operands[i])] ^ negation_word(operands[i]);
    any |= word ^ inverse;
    parity ^= word;
  }
  *out = gate->op == GATE_XOR ? parity : any ^ inverse;
}

/* Flips a gate that has several uses, and follows the change. Once all of it has to pass one gate,
   what is known of that gate tells the rest. */
UNROLLED void follow_flip(simulator *sim, uint32_t stem, size_t words) {
  const fault_list *list = sim->list;
  uint64_t *seen = seen_at_output(sim, stem), *flipped = matrix_row(&sim->changed, stem);
  for (size_t word = 0; word < words; word++) {
    flipped[word] = ~sim->column_of[stem][word];
    seen[word] = 0;
  }
  size_t touched = 0;
  sim->column_of[sim->touched[touched++] = stem] = flipped;
  frontier_spread(&sim->ahead, list, stem);
  for (uint32_t gate = stem; sim->ahead.count > 0;) {
    gate = frontier_take(&sim->ahead, gate);
    uint64_t *after = matrix_row(&sim->changed, gate), any = 0;
    const uint64_t *before = sim->column_of[gate];
    evaluate(sim, gate, after, words);
    sim->work += 6;
    if (sim->ahead.count == 0 || list->is_effect[gate])
      for (size_t word = 0; word < words; word++)
        seen[word] |= (before[word] ^ after[word]) & seen_at_output(sim, gate)[word];
    for (size_t word = 0; word < words; word++)
      any |= before[word] ^ after[word];
    if (any && sim->ahead.count > 0) {
      sim->column_of[sim->touched[touched++] = gate] = after;
      frontier_spread(&sim->ahead, list, gate);
    }
  }
  while (touched-- > 0)
    sim->column_of[sim->touched[touched]] = matrix_row(&sim->values, sim->touched[touched]);
}

/* An operand of an AND or OR is seen where the gate is and no other operand decides it. */
UNROLLED void trace_operands(simulator *sim, size_t index, size_t words) {
  const fault_list *list = sim->list;
  gate_op op = list->space.logic.gates.items[index].op;
  size_t first = list->first_place[index] + 1, end = list->first_place[index + 1];
  const uint64_t *output = seen_at_output(sim, index);
  uint64_t *restrict once = sim->once, *restrict twice = sim->twice;
  for (size_t word = 0; word < words; word++)
    once[word] = twice[word] = 0;
  for (size_t at = first; at < end && op != GATE_XOR; at++) {
    wire operand = list->places.items[at].right;
    for (size_t word = 0; word < words; word++) {
      uint64_t decides = simulated_word(sim, operand, word) ^ and_as_or(op);
      twice[word] |= once[word] & decides;
      once[word] |= decides;
    }
  }
  for (size_t at = first; at < end; at++) {
    wire operand = list->places.items[at].right;
    uint64_t *restrict seen = matrix_row(&sim->seen, at);
    for (size_t word = 0; word < words; word++) {
      uint64_t decides = simulated_word(sim, operand, word) ^ and_as_or(op);
      seen[word] = output[word] & ~twice[word] & (decides | ~once[word]);
    }
  }
  sim->work += (end - first + 2) * (2 + words);
}

UNROLLED cm_status simulate_words(simulator *sim, size_t words) {
  const fault_list *list = sim->list;
  const circuit *logic = &list->space.logic;
  for (size_t gate = 1; gate < logic->gates.count; gate++)
    if (logic->gates.items[gate].op != GATE_INPUT)
      evaluate(sim, gate, matrix_row(&sim->values, gate), words);
  for (size_t word = 0; word < words; word++)
    sim->counted[word] &= simulated_word(sim, list->space.valid, word);

  for (size_t gate = list->gate_count; gate-- > 1;) {
    index_list uses = list->uses[gate];
    size_t bytes = words * sizeof(uint64_t);
    if (list->is_effect[gate]) {
      memcpy(seen_at_output(sim, gate), sim->counted, bytes);
    } else if (uses.count == 1) {
      memcpy(seen_at_output(sim, gate), matrix_row(&sim->seen, uses.items[0]), bytes);
    } else {
      TRY(job_poll(sim->job));
      follow_flip(sim, (uint32_t)gate, words);
    }
    trace_operands(sim, gate, words);
  }
  return CM_OK;
}

static cm_status simulate(simulator *sim) {
  return sim->words == 1 ? simulate_words(sim, 1) : simulate_words(sim, sim->words);
}

static void load_lanes(simulator *sim, size_t word, const uint64_t *lanes) {
  const wire_list *variables = &sim->list->space.variables;
  for (size_t i = 0; i < variables->count; i++)
    matrix_row(&sim->values, wire_gate(variables->items[i]))[word] = lanes[i];
}

cm_status simulate_rules(simulator *sim, const rule_list *rules, size_t first) {
  for (size_t word = 0; word < sim->words; word++, first += WORD_BITS) {
    size_t count = first < rule_count(rules) ? lanes_from_run(rules, first, sim->lanes) : 0;
    sim->counted[word] = low_ones(count);
    load_lanes(sim, word, sim->lanes);
  }
  return simulate(sim);
}

cm_status simulate_lanes(simulator *sim, const uint64_t *lanes) {
  assert(sim->words == 1);
  *sim->counted = UINT64_MAX;
  load_lanes(sim, 0, lanes);
  return simulate(sim);
}

uint32_t sole_revealer(simulator *sim, size_t index, size_t count) {
  uint32_t found = NO_INDEX;
  for (size_t word = 0; word < words_for(count); word++) {
    uint64_t rules = revealing_word(sim, index, word);
    sim->work += 2;
    if (!rules)
      continue;
    if (found != NO_INDEX || (rules & (rules - 1)))
      return REVEALED_BY_SEVERAL;
    found = (uint32_t)(word * WORD_BITS + lowest_one(rules));
  }
  return found;
}

void drop_revealed(simulator *sim, index_list *open, uint64_t *firsts) {
  size_t left = 0;
  for (size_t i = 0; i < open->count; i++) {
    size_t word = 0;
    uint64_t rules = 0;
    while (word < sim->words && !(rules = revealing_word(sim, open->items[i], word)))
      word++;
    sim->work += word + 2;
    if (rules)
      firsts[word * WORD_BITS + lowest_one(rules)]++;
    else
      open->items[left++] = open->items[i];
  }
  open->count = left;
}

cm_status drop_revealed_by(simulator *sim, const rule_list *rules, index_list *open,
                           uint64_t *firsts) {
  size_t load = sim->words * WORD_BITS;
  for (size_t first = 0; first < rule_count(rules) && open->count > 0; first += load) {
    TRY(progress(sim->job, "simulating faults", -1));
    TRY(simulate_rules(sim, rules, first));
    drop_revealed(sim, open, firsts + first);
  }
  return CM_OK;
}

cm_status mark_last_revealers(job *job, arena *arena, const fault_list *list,
                              const rule_list *rules, const index_list *faults, bool **marks) {
  size_t count = rule_count(rules);
  struct arena *scratch;
  ALLOC(arena, *marks, count);
  NEED(scratch = arena_child(arena));
  rule_list reversed = rule_list_of(scratch, &list->space);
  for (size_t i = count; i-- > 0;)
    TRY(rules_add(&reversed, rule_at(rules, i)));

  simulator sim;
  index_list open;
  uint64_t *firsts;
  TRY(copy_faults(scratch, faults, &open));
  ALLOC(scratch, firsts, count);
  TRY(simulator_open(job, scratch, list, MIN(count, LINE_BITS), &sim));
  TRY(drop_revealed_by(&sim, &reversed, &open, firsts));
  for (size_t i = 0; i < count; i++)
    (*marks)[count - 1 - i] = firsts[i] > 0;
  arena_free(scratch);
  return CM_OK;
}
