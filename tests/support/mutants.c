#include "tests/support/mutants.h"

#include "tests/support/harness.h"
#include "tests/support/random_spec.h"

enum { MOST_OPERANDS = 64, MOST_MUTANTS = 20000 };

typedef struct laboratory {
  mutant_table *table;
  const spec *spec;
  bit_matrix causes; /* a row for each cause: its value in each test */
  uint64_t *good, *bad;
} laboratory;

/* A gate's replacement. Without operands an AND is true and an OR false. */
typedef struct mutation {
  gate_op op;
  wire operands[MOST_OPERANDS];
  size_t count;
} mutation;

static void list_valid_tests(arena *arena, laboratory *lab) {
  const layout *columns = &lab->table->model->columns;
  suite *tests = &lab->table->tests;
  bool *rule = arena_alloc(arena, lab->spec->causes.count, sizeof *rule);
  bool *gates = arena_alloc(arena, lab->spec->logic.gates.count, sizeof *gates);
  size_t total = 1;
  for (size_t i = 0; i < lab->spec->first_effect; i++)
    total *= columns->items[i].value_count;
  assert_ok(matrix_open(arena, lab->spec->causes.count, total, &lab->causes));
  for (size_t number = 0; number < total; number++) {
    test *added;
    assert_ok(suite_add(tests, &added));
    for (size_t i = 0, rest = number; i < lab->spec->first_effect; i++) {
      added->cells[i] = (cell)(rest % columns->items[i].value_count);
      rest /= columns->items[i].value_count;
    }
    spec_get_rule(lab->spec, columns, added->cells, rule);
    if (evaluate_rule(lab->spec, rule, gates) != NO_INDEX) {
      tests->tests.count--;
      continue;
    }
    for (size_t i = 0; i < lab->spec->effects.count; i++)
      added->cells[lab->spec->first_effect + i] = outcome_bits(lab->spec, gates) >> i & 1;
    for (size_t i = 0; i < lab->spec->causes.count; i++)
      if (rule[i])
        bit_set(matrix_row(&lab->causes, i), tests->tests.count - 1);
  }
}

static uint64_t apply(gate_op op, const wire *operands, size_t count, const uint64_t *words) {
  uint64_t all = UINT64_MAX, any = 0, parity = 0;
  for (size_t i = 0; i < count; i++) {
    all &= wire_word(words, operands[i]);
    any |= wire_word(words, operands[i]);
    parity ^= wire_word(words, operands[i]);
  }
  return op == GATE_AND ? all : op == GATE_OR ? any : parity;
}

/* Gate `at` is `changed`. */
static void run_mutant(laboratory *lab, size_t at, const mutation *changed) {
  const circuit *logic = &lab->spec->logic;
  bit_matrix *killed = &lab->table->killed;
  assert_true(killed->rows < MOST_MUTANTS);
  uint64_t *row = matrix_row(killed, killed->rows++);
  for (size_t word = 0; word < killed->stride; word++) {
    for (size_t index = 1; index < lab->spec->relation_gates; index++) {
      const gate *gate = &logic->gates.items[index];
      if (gate->op == GATE_INPUT) {
        lab->good[index] = lab->bad[index] = matrix_row(&lab->causes, index - 1)[word];
      } else {
        lab->good[index] = apply(gate->op, gate_operands(logic, gate), gate->count, lab->good);
        lab->bad[index] = apply(gate->op, gate_operands(logic, gate), gate->count, lab->bad);
      }
      if (index == at)
        lab->bad[index] = apply(changed->op, changed->operands, changed->count, lab->bad);
    }
    for (size_t i = 0; i < lab->spec->effects.count; i++)
      row[word] |= wire_word(lab->good, lab->spec->effects.items[i].value) ^
                   wire_word(lab->bad, lab->spec->effects.items[i].value);
    row[word] &= low_ones(killed->columns - word * WORD_BITS);
  }
}

static void run_with(laboratory *lab, size_t at, mutation changed, size_t position, wire other) {
  changed.operands[position] = other;
  changed.count = MAX(changed.count, position + 1);
  run_mutant(lab, at, &changed);
}

static void mutate_logic(laboratory *lab, size_t at, mutation written) {
  size_t causes = lab->spec->causes.count;
  uint64_t used = 0;
  for (size_t i = 0; i < written.count; i++) {
    wire operand = written.operands[i];
    run_with(lab, at, written, i, wire_not(operand));
    if (wire_gate(operand) < 1 || wire_gate(operand) > causes)
      continue;
    used |= UINT64_C(1) << (wire_gate(operand) - 1);
    for (size_t other = 0; other < causes; other++)
      if (other != wire_gate(operand) - 1)
        run_with(lab, at, written, i, cause_wire(other) | wire_negated(operand));
  }
  if (!lab->spec->origins[at].written || written.op == GATE_XOR)
    return;
  for (size_t other = 0; other < causes; other++)
    for (int value = 0; value <= 1 && !(used >> other & 1); value++)
      run_with(lab, at, written, written.count, wire_is(cause_wire(other), value));
  written.op = written.op == GATE_AND ? GATE_OR : GATE_AND;
  run_mutant(lab, at, &written);
}

mutant_table kill_mutants(arena *arena, const model *model, bool all_classes) {
  const spec *spec = &model->spec;
  mutant_table table = {model, .tests = {.arena = arena, .width = model->columns.count}};
  laboratory lab = {&table, spec,
                    .good = arena_alloc(arena, spec->relation_gates, sizeof(uint64_t)),
                    .bad = arena_alloc(arena, spec->relation_gates, sizeof(uint64_t))};
  list_valid_tests(arena, &lab);
  assert_ok(matrix_open(arena, MOST_MUTANTS, table.tests.tests.count, &table.killed));
  table.killed.rows = 0;
  for (size_t at = 1; at < spec->relation_gates; at++) {
    const gate *gate = &spec->logic.gates.items[at];
    mutation written = {.op = gate->op, .count = gate->count};
    assert_true(gate->count < MOST_OPERANDS);
    for (size_t i = 0; i < gate->count; i++)
      written.operands[i] = gate_operands(&spec->logic, gate)[i];
    run_mutant(&lab, at, &(mutation){.op = GATE_OR});
    run_mutant(&lab, at, &(mutation){.op = GATE_AND});
    for (size_t i = 0; i < gate->count; i++) {
      run_with(&lab, at, written, i, WIRE_FALSE);
      run_with(&lab, at, written, i, WIRE_TRUE);
    }
    if (all_classes && gate->op != GATE_INPUT)
      mutate_logic(&lab, at, written);
  }
  return table;
}

size_t table_index(const mutant_table *table, const test *test) {
  const suite *all = &table->tests;
  size_t index = 0;
  while (index < all->tests.count &&
         memcmp(all->tests.items[index].cells, test->cells, all->width * sizeof(cell)) != 0)
    index++;
  assert_true(index < all->tests.count);
  return index;
}

size_t killed_by(const mutant_table *table, const suite *tests, size_t left_out) {
  size_t killed = 0;
  uint64_t *chosen = arena_alloc(table->tests.arena, table->killed.stride, sizeof *chosen);
  for (size_t i = 0; i < tests->tests.count; i++)
    if (i != left_out)
      bit_set(chosen, table_index(table, &tests->tests.items[i]));
  for (size_t mutant = 0; mutant < table->killed.rows; mutant++) {
    uint64_t any = 0;
    for (size_t word = 0; word < table->killed.stride; word++)
      any |= matrix_row(&table->killed, mutant)[word] & chosen[word];
    killed += any != 0;
  }
  return killed;
}

size_t killable(const mutant_table *table) {
  size_t count = 0;
  for (size_t mutant = 0; mutant < table->killed.rows; mutant++)
    count += row_count_ones(&table->killed, mutant) > 0;
  return count;
}
