#include "kernel/spec/fault/parallel_fault.h"

#include "kernel/spec/gate_word.h"
#include "partition/workers.h"

enum { OWN_LANES = WORD_BITS };

/* Conditions in one word whose regions end at the same stem. */
typedef struct stem_run {
  uint64_t bits;
  uint32_t word, stem;
} stem_run;

static cm_status list_runs(arena *arena, stem_simulator *sim) {
  stem_run run = {.stem = NO_STEM};
  for (uint32_t i = 0; i < sim->rows->conditions.count; i++) {
    stem_run next = {0, i / WORD_BITS, sim->rows->conditions.items[i].stem};
    if (next.stem == NO_STEM)
      continue;
    if (run.word != next.word || run.stem != next.stem) {
      if (run.bits)
        PUSH(arena, sim->runs, run);
      run = next;
    }
    run.bits |= UINT64_C(1) << i % WORD_BITS;
    if (!sim->seen[next.stem])
      PUSH(arena, sim->stems, next.stem);
    sim->seen[next.stem] = UINT64_MAX;
  }
  if (run.bits)
    PUSH(arena, sim->runs, run);
  return CM_OK;
}

cm_status stem_simulator_open(arena *arena, const fault_rows *rows, stem_simulator *sim) {
  size_t nodes = rows->regions.relation_nodes;
  *sim =
      (stem_simulator){rows, .simd = simd_best(), .copies.gates = rows->regions.graph.nodes.items};
  ALLOC(arena, sim->asked, nodes);
  ALLOC(arena, sim->seen, nodes);
  ALLOC(arena, sim->passing, 2 * nodes);
  ALLOC(arena, sim->copies.lines, nodes);
  ALLOC(arena, sim->copies.flip_of, nodes);
  sim->seen[NO_STEM] = UINT64_MAX;
  TRY(list_runs(arena, sim));
  RESERVE(arena, sim->open, sim->stems.count + 1);
  ALLOC(arena, sim->flipped, sim->stems.count);
  ALLOC(arena, sim->copies.flips, 1 + sim->stems.count);
  return CM_OK;
}

void load_evaluated(stem_simulator *sim, const uint64_t *values) {
  sim->values = values;
  trace_regions(&sim->rows->regions, values, sim->passing);
  sim->work += sim->rows->regions.relation_nodes;
}

/* Each word of a line holds the 64 rules in their OWN_LANES, or else 64 copies of that in `lane`.
 */
static uint64_t unflipped(const stem_simulator *sim, wire signal, size_t lane) {
  return lane == OWN_LANES ? sim->values[signal] : all_or_none(sim->values[signal] >> lane & 1);
}

/* Makes this the flipped stem of that number, and returns its set of copies to be filled in. */
static uint64_t *add_flip(stem_simulator *sim, size_t number, uint32_t stem) {
  sim->flipped[number] = stem;
  sim->copies.flip_of[stem] = (uint32_t)number + 1;
  return sim->copies.flips[number + 1];
}

/* Finds the copies in which some effect changes, and takes back the `count` flips. */
static void run_flips(stem_simulator *sim, size_t count, size_t lane, uint64_t *restrict changed) {
  const region_graph *regions = &sim->rows->regions;
  const line_circuit *copies = &sim->copies;
  size_t first_gate = 1 + regions->graph.input_count;
  for (size_t node = 1; node < first_gate; node++) {
    uint64_t right = unflipped(sim, gate_wire(node), lane), *restrict line = copies->lines[node];
    const uint64_t *restrict flips = copies->flips[copies->flip_of[node]];
    for (size_t word = 0; word < LINE_WORDS; word++)
      line[word] = right ^ flips[word];
  }
  sim->simd->simulate(copies, first_gate, regions->relation_nodes);
  memset(changed, 0, LINE_WORDS * sizeof *changed);
  for (size_t i = 0; i < regions->effects.count; i++) {
    uint32_t node = wire_gate(regions->effects.items[i]);
    uint64_t right = unflipped(sim, gate_wire(node), lane);
    for (size_t word = 0; word < LINE_WORDS; word++)
      changed[word] |= copies->lines[node][word] ^ right;
  }
  for (size_t i = 0; i < count; i++)
    copies->flip_of[sim->flipped[i]] = 0;
  sim->work += 2 * regions->relation_nodes + 6 * count;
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
    uint64_t *flips = add_flip(sim, count++, stem);
    for (size_t word = 0; word < LINE_WORDS; word++) {
      flips[word] = left & ~taken[word];
      taken[word] |= left;
      left &= ~flips[word];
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
    for (size_t i = 0; i < count; i++) {
      uint64_t seen = 0;
      for (size_t word = 0; word < LINE_WORDS; word++)
        seen |= sim->copies.flips[1 + i][word] & changed[word];
      sim->seen[sim->flipped[i]] |= seen;
    }
  }
}

/* As observe_stems, where all that is asked is of one lane. The answers fill whole words. */
static void observe_stems_in(stem_simulator *sim, size_t lane) {
  list_open_stems(sim, &sim->stems);
  for (size_t first = 0; first < sim->open.count; first += LINE_BITS) {
    uint64_t changed[LINE_WORDS];
    size_t count = MIN(sim->open.count - first, LINE_BITS);
    for (size_t i = 0; i < count; i++) {
      uint64_t *flips = add_flip(sim, i, sim->open.items[first + i]);
      memset(flips, 0, LINE_WORDS * sizeof *flips);
      bit_set(flips, i);
    }
    run_flips(sim, count, lane, changed);
    for (size_t i = 0; i < count; i++) {
      sim->seen[sim->flipped[i]] = all_or_none(bit_get(changed, i));
      sim->asked[sim->flipped[i]] = 0;
    }
  }
}

void find_met_conditions(stem_simulator *sim, size_t lane, uint64_t *met) {
  const fault_condition *conditions = sim->rows->conditions.items;
  const uint64_t *values = sim->values, *passing = sim->passing;
  size_t count = sim->rows->conditions.count;
  for (size_t word = 0; word < words_for(count); word++) {
    uint64_t bits = 0;
    for (size_t i = MIN(count, (word + 1) * WORD_BITS); i-- > word * WORD_BITS;)
      bits = 2 * bits + ((values[conditions[i].holds] & passing[conditions[i].edge]) >> lane & 1);
    met[word] = bits;
  }
  const stem_run *runs = sim->runs.items;
  for (size_t i = 0; i < sim->runs.count; i++)
    sim->asked[runs[i].stem] |= met[runs[i].word] & runs[i].bits;
  observe_stems_in(sim, lane);
  for (size_t i = 0; i < sim->runs.count; i++)
    met[runs[i].word] &= sim->seen[runs[i].stem] | ~runs[i].bits;
  sim->work += count + 2 * sim->runs.count;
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
  load_evaluated(&sim, values);
  for (size_t lane = 0; lane < count; lane++)
    find_met_conditions(&sim, lane, matrix_row(all->met, first + lane));
  return progress(all->job, "simulating faults", -1);
}

cm_status simulate_conditions(job *job, arena *arena, size_t workers, const fault_rows *rows,
                              const rule_list *rules, const bit_matrix *met) {
  suite_simulation all = {job, rows, rules, met, NULL};
  struct arena *scratch;
  NEED(scratch = arena_child(arena));
  NEED(all.scratch = worker_arenas(scratch, workers));
  TRY(parallel_for(job, workers, words_for(rule_count(rules)), simulate_block, &all));
  arena_free(scratch);
  return CM_OK;
}
