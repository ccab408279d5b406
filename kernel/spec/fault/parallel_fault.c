#include "kernel/spec/fault/parallel_fault.h"

#include "kernel/spec/gate_word.h"
#include "partition/workers.h"

enum { OWN_LANES = WORD_BITS };

cm_status stem_simulator_open(arena *arena, const fault_rows *rows, stem_simulator *sim) {
  size_t nodes = rows->regions.relation_nodes;
  *sim = (stem_simulator){.rows = rows};
  ALLOC(arena, sim->active, rows->conditions.count + 1);
  ALLOC(arena, sim->asked, nodes);
  ALLOC(arena, sim->seen, nodes);
  ALLOC(arena, sim->passing, 2 * nodes);
  ALLOC(arena, sim->lines, nodes);
  for (size_t i = 0; i < rows->conditions.count; i++)
    sim->seen[rows->conditions.items[i].stem] = UINT64_MAX;
  sim->seen[NO_STEM] = UINT64_MAX;
  for (uint32_t node = 1; node < nodes; node++)
    if (sim->seen[node])
      PUSH(arena, sim->stems, node);
  RESERVE(arena, sim->open, sim->stems.count + 1);
  ALLOC(arena, sim->flips, sim->stems.count);
  return CM_OK;
}

void activate_conditions(stem_simulator *sim, const uint64_t *values) {
  const fault_condition *conditions = sim->rows->conditions.items;
  size_t count = sim->rows->conditions.count;
  sim->values = values;
  trace_regions(&sim->rows->regions, values, sim->passing);
  for (size_t i = 0; i < count; i++)
    sim->active[i] = values[conditions[i].holds] & sim->passing[conditions[i].edge];
  sim->work += sim->rows->regions.relation_nodes + count / 2;
}

/* Each word of a line holds the 64 rules in their OWN_LANES, or else 64 copies of that in `lane`.
 */
static uint64_t unflipped(const stem_simulator *sim, wire signal, size_t lane) {
  return lane == OWN_LANES ? sim->values[signal] : all_or_none(sim->values[signal] >> lane & 1);
}

/* Simulates the first `count` flips, which are rising. Finds where some effect changes. */
static void run_flips(stem_simulator *sim, size_t count, size_t lane,
                      uint64_t changed[LINE_WORDS]) {
  const region_graph *regions = &sim->rows->regions;
  size_t next = 1 + regions->graph.input_count;
  for (size_t node = 1; node < next; node++)
    for (size_t word = 0; word < LINE_WORDS; word++)
      sim->lines[node][word] = unflipped(sim, gate_wire(node), lane);
  for (const stem_flip *flip = sim->flips; flip < sim->flips + count; flip++) {
    xag_evaluate_lines(&regions->graph, next, flip->stem + 1, sim->lines);
    next = MAX(next, flip->stem + 1);
    for (size_t word = 0; word < LINE_WORDS; word++)
      sim->lines[flip->stem][word] ^= flip->lanes[word];
  }
  xag_evaluate_lines(&regions->graph, next, regions->relation_nodes, sim->lines);
  memset(changed, 0, LINE_WORDS * sizeof *changed);
  for (size_t i = 0; i < regions->effects.count; i++) {
    uint32_t node = wire_gate(regions->effects.items[i]);
    uint64_t right = unflipped(sim, gate_wire(node), lane);
    for (size_t word = 0; word < LINE_WORDS; word++)
      changed[word] |= sim->lines[node][word] ^ right;
  }
  sim->work += 3 * regions->relation_nodes + 10 * count;
}

static void list_open_stems(stem_simulator *sim, const index_list *among) {
  size_t count = 0;
  for (size_t i = 0, end = among->count; i < end; i++) {
    uint32_t stem = among->items[i];
    sim->open.items[count] = stem;
    count += sim->asked[stem] != 0;
  }
  sim->open.count = count;
}

/* Gives each word of a lane to one of the stems that are asked of it. */
static size_t share_out_words(stem_simulator *sim) {
  uint64_t taken[LINE_WORDS] = {0};
  size_t count = 0;
  for (size_t i = 0; i < sim->open.count; i++) {
    uint32_t stem = sim->open.items[i];
    uint64_t left = sim->asked[stem];
    if (!(left & ~taken[LINE_WORDS - 1]))
      continue;
    stem_flip *flip = &sim->flips[count++];
    flip->stem = stem;
    for (size_t word = 0; word < LINE_WORDS; word++) {
      flip->lanes[word] = left & ~taken[word];
      taken[word] |= left;
      left &= ~flip->lanes[word];
    }
    sim->asked[stem] = left;
  }
  sim->work += 2 * sim->open.count;
  return count;
}

void observe_stems(stem_simulator *sim) {
  list_open_stems(sim, &sim->stems);
  for (size_t i = 0; i < sim->open.count; i++)
    sim->seen[sim->open.items[i]] = 0;
  for (; sim->open.count > 0; list_open_stems(sim, &sim->open)) {
    uint64_t changed[LINE_WORDS];
    size_t count = share_out_words(sim);
    run_flips(sim, count, OWN_LANES, changed);
    for (const stem_flip *flip = sim->flips; flip < sim->flips + count; flip++)
      for (size_t word = 0; word < LINE_WORDS; word++)
        sim->seen[flip->stem] |= flip->lanes[word] & changed[word];
  }
}

/* As observe_stems, where all that is asked is of one lane. */
static void observe_stems_in(stem_simulator *sim, size_t lane) {
  list_open_stems(sim, &sim->stems);
  for (size_t first = 0; first < sim->open.count; first += LINE_BITS) {
    uint64_t changed[LINE_WORDS];
    size_t count = MIN(sim->open.count - first, LINE_BITS);
    for (size_t i = 0; i < count; i++) {
      sim->flips[i] = (stem_flip){.stem = sim->open.items[first + i]};
      bit_set(sim->flips[i].lanes, i);
    }
    run_flips(sim, count, lane, changed);
    for (size_t i = 0; i < count; i++) {
      sim->seen[sim->flips[i].stem] = (uint64_t)bit_get(changed, i) << lane;
      sim->asked[sim->flips[i].stem] = 0;
    }
  }
}

void find_met_conditions(stem_simulator *sim, size_t lane, uint64_t *met) {
  const fault_condition *conditions = sim->rows->conditions.items;
  size_t count = sim->rows->conditions.count, words = words_for(count);
  for (size_t word = 0; word < words; word++) {
    uint64_t bits = 0;
    for (size_t i = MIN(count, (word + 1) * WORD_BITS); i-- > word * WORD_BITS;)
      bits = 2 * bits + (sim->active[i] >> lane & 1);
    for (met[word] = bits; bits; bits &= bits - 1)
      sim->asked[conditions[word * WORD_BITS + lowest_one(bits)].stem] = UINT64_C(1) << lane;
  }
  observe_stems_in(sim, lane);
  for (size_t word = 0; word < words; word++)
    for (uint64_t bits = met[word]; bits; bits &= bits - 1) {
      uint32_t stem = conditions[word * WORD_BITS + lowest_one(bits)].stem;
      met[word] ^= (~sim->seen[stem] >> lane & 1) << lowest_one(bits);
    }
  sim->work += count;
}

typedef struct suite_simulation {
  job *job;
  const fault_rows *rows;
  const rule_list *rules;
  const bit_matrix *met;
  arena **scratch; /* for each worker */
} suite_simulation;

static cm_status simulate_block(void *context, size_t item, size_t worker) {
  const suite_simulation *all = context;
  const xag *graph = &all->rows->regions.graph;
  arena *scratch = all->scratch[worker];
  stem_simulator sim;
  uint64_t *lanes, *values;
  arena_clear(scratch);
  TRY(stem_simulator_open(scratch, all->rows, &sim));
  ALLOC(scratch, lanes, graph->input_count);
  ALLOC(scratch, values, 2 * graph->nodes.count);
  size_t first = item * WORD_BITS, count = lanes_from_run(all->rules, first, lanes);
  xag_evaluate(graph, lanes, values);
  activate_conditions(&sim, values);
  for (size_t lane = 0; lane < count; lane++)
    find_met_conditions(&sim, lane, matrix_row(all->met, first + lane));
  return progress(all->job, "simulating faults", -1);
}

cm_status simulate_conditions(job *job, arena *arena, size_t workers, const fault_rows *rows,
                              const rule_list *rules, bit_matrix *met) {
  suite_simulation all = {job, rows, rules, met, NULL};
  struct arena *scratch;
  TRY(matrix_open(arena, rule_count(rules), rows->conditions.count, met));
  NEED(scratch = arena_child(arena));
  NEED(all.scratch = worker_arenas(scratch, workers));
  TRY(parallel_for(job, workers, words_for(rule_count(rules)), simulate_block, &all));
  arena_free(scratch);
  return CM_OK;
}
