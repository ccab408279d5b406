#include "kernel/fault/verify.h"

#include "kernel/fault/frontier.h"

/* Up to 64 tests at a time. */
typedef struct audit {
  const request *request;
  const spec *spec;
  const fault_list *list;
  const test *tests;
  size_t count;
  uint64_t *words; /* for each of the spec's gates */
  uint64_t *saved;
  uint32_t *touched;
  frontier ahead;
  bool *rule;
} audit;

static uint64_t tests_with(const audit *block, size_t column, cell value) {
  uint64_t lanes = 0;
  for (size_t lane = 0; lane < block->count; lane++) {
    cell shown = block->tests[lane].cells[column];
    lanes |= (uint64_t)(column_value(&block->request->columns->items[column], shown) == value)
             << lane;
  }
  return lanes;
}

static bool load_right_tests(audit *block) {
  const spec *spec = block->spec;
  memset(block->words, 0, spec->logic.gates.count * sizeof *block->words);
  for (size_t lane = 0; lane < block->count; lane++) {
    spec_get_rule(spec, block->request->columns, block->tests[lane].cells, block->rule);
    for (size_t i = 0; i < spec->causes.count; i++)
      block->words[wire_gate(cause_wire(i))] |= (uint64_t)block->rule[i] << lane;
  }
  circuit_evaluate(&spec->logic, block->words);
  uint64_t wrong = ~wire_word(block->words, spec->valid);
  for (size_t i = 0; i < spec->effects.count; i++)
    wrong |= wire_word(block->words, spec->effects.items[i].value) ^
             tests_with(block, spec->first_effect + i, 1);
  return !(wrong & low_ones(block->count));
}

/* A gate's value by another operator, or with `other` at a position that may be past the last. */
static uint64_t gate_with(const audit *block, size_t index, gate_op op, size_t position,
                          wire other) {
  const gate *gate = &block->spec->logic.gates.items[index];
  uint64_t value = op == GATE_AND ? UINT64_MAX : 0;
  for (size_t i = 0; i < gate->count || i == position; i++) {
    wire operand = i == position ? other : gate_operands(&block->spec->logic, gate)[i];
    uint64_t word = wire_word(block->words, operand);
    value = op == GATE_AND ? value & word : op == GATE_OR ? value | word : value ^ word;
  }
  return value;
}

static uint64_t faulty_value(const audit *block, size_t index) {
  const spec *spec = block->spec;
  const place *at = fault_place(block->list, index);
  fault injected = block->list->faults.items[index];
  gate_op op = spec->logic.gates.items[at->gate].op;
  if (injected.class == FAULT_OPERATOR)
    return gate_with(block, at->gate, op == GATE_AND ? GATE_OR : GATE_AND, SIZE_MAX, WIRE_FALSE);
  if (injected.class == FAULT_THRESHOLD)
    return block->words[at->gate] ^ tests_with(block, spec->causes.items[at->gate - 1].column,
                                               threshold_sample(block->list, index));
  if (at->operand == NO_INDEX)
    return wire_word(block->words, injected.wrong);
  return gate_with(block, at->gate, op, at->operand, injected.wrong);
}

/* The tests in which flipping a gate changes an effect. */
static uint64_t tests_that_notice(audit *block, uint32_t gate) {
  uint64_t noticed = 0, value = ~block->words[gate];
  size_t touched = 0;
  for (;;) {
    if (value != block->words[gate]) {
      noticed |= block->list->is_effect[gate] ? value ^ block->words[gate] : 0;
      block->saved[gate] = block->words[gate];
      block->words[block->touched[touched++] = gate] = value;
      frontier_spread(&block->ahead, block->list, gate);
    }
    if (block->ahead.count == 0)
      break;
    gate = frontier_take(&block->ahead, gate);
    value = gate_with(block, gate, block->spec->logic.gates.items[gate].op, SIZE_MAX, WIRE_FALSE);
  }
  while (touched-- > 0)
    block->words[block->touched[touched]] = block->saved[block->touched[touched]];
  return noticed & low_ones(block->count);
}

static cm_status strike_revealed(audit *block, index_list *open) {
  uint32_t gate = NO_INDEX;
  uint64_t noticed = 0;
  size_t left = 0;
  for (size_t i = 0; i < open->count; i++) {
    uint32_t index = open->items[i];
    if (fault_place(block->list, index)->gate != gate) {
      TRY(job_poll(block->request->job));
      gate = fault_place(block->list, index)->gate;
      noticed = tests_that_notice(block, gate);
    }
    if (!noticed || !(noticed & (faulty_value(block, index) ^ block->words[gate])))
      open->items[left++] = index;
  }
  open->count = left;
  return CM_OK;
}

cm_status verify_suite(const request *request, const fault_list *list, const index_list *revealable,
                       const suite *tests) {
  const spec *spec = list->space.spec;
  audit block = {.request = request, .spec = spec, .list = list};
  index_list open;
  arena *scratch;
  NEED(scratch = arena_child(request->job->arena));
  TRY(copy_faults(scratch, revealable, &open));
  ALLOC(scratch, block.words, spec->logic.gates.count);
  ALLOC(scratch, block.saved, list->gate_count);
  ALLOC(scratch, block.touched, list->gate_count);
  ALLOC(scratch, block.ahead.pending, words_for(list->gate_count));
  ALLOC(scratch, block.rule, spec->causes.count);
  for (size_t first = 0; first < tests->tests.count; first += WORD_BITS) {
    block.tests = &tests->tests.items[first];
    block.count = MIN(tests->tests.count - first, WORD_BITS);
    if (!load_right_tests(&block))
      return fail(request->job, CM_INTERNAL, "self-check: a test is invalid or wrong");
    TRY(strike_revealed(&block, &open));
  }
  if (open.count > 0)
    return fail(request->job, CM_INTERNAL, "self-check: the suite misses %zu faults", open.count);
  arena_free(scratch);
  return CM_OK;
}
