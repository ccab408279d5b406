#include "kernel/logic/order.h"
#include "kernel/logic/sift.h"
#include "kernel/logic/translate.h"
#include "tests/support/harness.h"
#include "tests/support/random_spec.h"
#include "tests/support/tangled_spec.h"

enum { SEEDS = 40, CAUSES = 9, WIRES = 4 };

static const spec *load_random(harness *bench, uint64_t seed, wire *wires) {
  spec_recipe recipe = {.causes = CAUSES, .effects = WIRES - 1, .nodes = 8, .constraints = 2};
  const char *text = seed % 2 ? random_spec(bench->arena, seed, recipe)
                              : tangled_spec(bench->arena, seed, CAUSES, 3);
  assert_ok(harness_load(bench, "m.ceg", text));
  const spec *spec = &bench->model->spec;
  wires[0] = spec->valid;
  for (size_t i = 1; i < WIRES; i++)
    wires[i] = spec->effects.items[i - 1].value;
  return spec;
}

static bool holds(const diagram *dd, bdd f, const bool *rule) {
  for (uint32_t level = 0; level < dd->variable_count; level++)
    f = diagram_cofactor(dd, f, level, rule[dd->variable_at[level]]);
  return f == BDD_TRUE;
}

static void check_functions(harness *bench, diagram *dd, const wire *wires, const bdd *functions) {
  const spec *spec = &bench->model->spec;
  bool rule[CAUSES], met = false, *gates = arena_alloc(bench->arena, spec->logic.gates.count, 1);
  uint64_t expected[WIRES] = {0};
  for (uint64_t bits = 0; bits < 1 << CAUSES; bits++) {
    rule_from_bits(spec, bits, rule);
    evaluate_rule(spec, rule, gates);
    met |= wire_value(gates, wires[1]) && !wire_value(gates, wires[0]);
    for (size_t i = 0; i < WIRES; i++) {
      assert_int_equal(holds(dd, functions[i], rule), wire_value(gates, wires[i]));
      expected[i] += wire_value(gates, wires[i]);
    }
  }
  natural counts[WIRES] = {0};
  assert_ok(diagram_count(dd, functions, WIRES, bench->arena, counts));
  for (size_t i = 0; i < WIRES; i++)
    assert_int_equal(natural_clamp(&counts[i]), expected[i]);
  dd->budget = UINT64_MAX;
  assert_int_equal(diagram_meets(dd, functions[1], bdd_not(functions[0])), met);
}

static void every_order_gives_the_circuit_s_functions(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < SEEDS; seed++)
    for (order_kind kind = 0; kind < ORDER_KINDS; kind++) {
      wire wires[WIRES];
      bdd functions[WIRES];
      uint32_t *order;
      diagram *dd;
      const circuit *logic = &load_random(bench, seed, wires)->logic;
      assert_ok(order_variables(bench->arena, logic, wires, WIRES, kind, &order));
      assert_ok(diagram_open(bench->job, bench->arena, CAUSES, order, UINT64_MAX, &dd));
      assert_ok(diagram_add_wires(dd, logic, wires, WIRES, functions));
      check_functions(bench, dd, wires, functions);
    }
}

static void a_build_may_stop_and_be_sifted_at_any_point(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < SEEDS; seed++) {
    wire wires[WIRES];
    bdd functions[WIRES], again[WIRES];
    gate_schedule plan;
    diagram_translation work;
    diagram *dd;
    const circuit *logic = &load_random(bench, seed, wires)->logic;
    assert_ok(schedule_gates(bench->arena, logic, wires, WIRES, &plan));
    assert_ok(diagram_open(bench->job, bench->arena, CAUSES, NULL, 0, &dd));
    assert_ok(translation_open(bench->arena, &plan, dd, &work));
    for (uint64_t steps = 1; translation_advance(&work) == CM_OVER_LIMIT; steps += 7) {
      assert_ok(diagram_sift(work.dd, work.functions, work.function_count, &(uint64_t){40 * steps},
                             bench->arena, &work.dd));
      work.dd->budget = steps;
    }
    translation_collect(&work, functions);
    check_functions(bench, work.dd, wires, functions);
    assert_ok(diagram_add_wires(work.dd, logic, wires, WIRES, again));
    assert_memory_equal(again, functions, sizeof again);
  }
}

/* Input i equals input i + pairs, which takes 2^pairs nodes in declared order. */
static wire equal_halves(harness *bench, size_t pairs, circuit *logic) {
  assert_ok(circuit_open(bench->arena, logic));
  for (size_t i = 0; i < 2 * pairs; i++)
    circuit_input(logic);
  wire equal = WIRE_TRUE;
  for (size_t i = 0; i < pairs; i++)
    equal = circuit_and(logic, equal,
                        wire_not(circuit_xor(logic, cause_wire(i), cause_wire(i + pairs))));
  return equal;
}

static void sifting_brings_related_variables_together(void **state) {
  enum { PAIRS = 10 };
  harness *bench = *state;
  circuit logic;
  diagram *dd;
  bdd function;
  wire equal = equal_halves(bench, PAIRS, &logic);
  assert_ok(diagram_open(bench->job, bench->arena, 2 * PAIRS, NULL, UINT64_MAX, &dd));
  assert_ok(diagram_add_wires(dd, &logic, &equal, 1, &function));
  assert_true(dd->node_count > 1 << PAIRS);
  assert_ok(diagram_sift(dd, &function, 1, &(uint64_t){UINT64_MAX}, bench->arena, &dd));
  assert_true(dd->node_count <= 4 * PAIRS);
}

static void thousands_of_variables_find_an_order_and_an_exact_count(void **state) {
  enum { PAIRS = 3000 };
  harness *bench = *state;
  circuit logic;
  diagram *dd;
  bdd function;
  natural count = {0}, expected = {0};
  wire equal = equal_halves(bench, PAIRS, &logic);
  assert_ok(diagram_build(bench->job, bench->arena, &logic, &equal, 1, 1000000, &dd, &function));
  assert_ok(diagram_count(dd, &function, 1, bench->arena, &count));
  assert_ok(natural_add_word(bench->arena, &expected, 1, PAIRS));
  assert_int_equal(natural_compare(&count, &expected), 0);
}

/* Each carry is written out in full, so no depth or distance tells the bits' order. */
static void a_shuffled_look_ahead_adder_finds_an_order(void **state) {
  enum { BITS = 40, STRIDE = 37 };
  harness *bench = *state;
  circuit logic;
  diagram *dd;
  wire passes[BITS], makes[BITS], wires[BITS + 1] = {WIRE_FALSE};
  bdd functions[BITS + 1];
  assert_ok(circuit_open(bench->arena, &logic));
  for (size_t i = 0; i < 2 * BITS; i++)
    circuit_input(&logic);
  for (size_t i = 0; i < BITS; i++) {
    wire a = cause_wire(i * STRIDE % BITS), b = cause_wire(BITS + i), terms[BITS];
    passes[i] = circuit_xor(&logic, a, b);
    makes[i] = circuit_and(&logic, a, b);
    for (size_t k = 0; k < i; k++)
      terms[k] =
          circuit_and(&logic, makes[k], circuit_fold(&logic, GATE_AND, passes + k + 1, i - k - 1));
    wires[i] = circuit_xor(&logic, passes[i], circuit_fold(&logic, GATE_OR, terms, i));
  }
  for (size_t i = 0; i < BITS; i++)
    wires[BITS] = circuit_xor(&logic, wires[BITS], cause_wire(i));
  assert_ok(
      diagram_build(bench->job, bench->arena, &logic, wires, BITS + 1, 2000000, &dd, functions));
}

static void a_spent_budget_ends_the_build_without_a_message(void **state) {
  harness *bench = *state;
  diagram *dd;
  bdd function;
  assert_ok(harness_load(bench, "m.ceg", tangled_spec(bench->arena, 1, 40, 8)));
  const spec *spec = &bench->model->spec;
  assert_int_equal(diagram_build(bench->job, bench->arena, &spec->logic,
                                 &spec->effects.items[0].value, 1, 1500000, &dd, &function),
                   CM_OVER_LIMIT);
  assert_string_equal(harness_messages(bench), "");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(every_order_gives_the_circuit_s_functions),
      HARNESS_TEST(a_build_may_stop_and_be_sifted_at_any_point),
      HARNESS_TEST(sifting_brings_related_variables_together),
      HARNESS_TEST(thousands_of_variables_find_an_order_and_an_exact_count),
      HARNESS_TEST(a_shuffled_look_ahead_adder_finds_an_order),
      HARNESS_TEST(a_spent_budget_ends_the_build_without_a_message),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
