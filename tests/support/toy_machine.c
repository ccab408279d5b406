#include "tests/support/toy_machine.h"

#include "base/random.h"

static int below(rng *random, size_t bound) { return (int)rng_below(random, bound); }

static toy_operand random_operand(rng *random, const char *kinds) {
  char kind = kinds[below(random, strlen(kinds))];
  return (toy_operand){kind, below(random, kind == 'c' ? 2 : TOY_VALUES)};
}

static toy_comparison random_comparison(rng *random, const char *lefts, const char *rights) {
  toy_comparison made = {.left = random_operand(random, lefts)};
  made.right = random_operand(random, rights);
  made.op = "<>=!!"[below(random, 5)];
  return made;
}

static toy_transition random_transition(rng *random, int from, bool counts, bool has_data) {
  const char *lefts = !has_data ? "c" : counts ? "cv" : "v";
  const char *rights = !has_data ? "kkkkc" : counts ? "kkkkkvc" : "kkkv";
  toy_transition made = {from, below(random, TOY_STATES), .counter = -1, .argument = -1};
  for (int i = 0; i < 2 && (counts || has_data) && below(random, 5) < 2; i++)
    made.guard[i] = random_comparison(random, lefts, rights);
  made.either = below(random, 2);
  if (counts && below(random, 2)) {
    made.counter = below(random, 2);
    made.update = "+++-="[below(random, 5)];
    made.amount = random_operand(random, rights);
  }
  if (has_data && below(random, 3) == 0)
    made.argument = below(random, TOY_VARIABLES);
  return made;
}

static void put_operand(buffer *out, toy_operand operand) {
  buffer_format(out, "%.*s%d", operand.kind != 'k', &operand.kind, operand.number);
}

static void put_comparison(buffer *out, const char *lead, const toy_comparison *comparison) {
  if (!comparison->op)
    return;
  buffer_text(out, lead);
  put_operand(out, comparison->left);
  buffer_format(out, " %c%s ", comparison->op, comparison->op == '!' ? "=" : "");
  put_operand(out, comparison->right);
}

static void put_transition(buffer *out, const toy_transition *step, int index) {
  buffer_format(out, "s%d -> s%d: t%d", step->from, step->to, index);
  put_comparison(out, " [", &step->guard[0]);
  put_comparison(out, step->either ? " or " : " and ", &step->guard[1]);
  buffer_format(out, "%s / mark()", step->guard[0].op ? "]" : "");
  if (step->argument >= 0)
    buffer_format(out, ", put(v%d)", step->argument);
  if (step->counter >= 0) {
    buffer_format(out, ", c%d = ", step->counter);
    if (step->update != '=')
      buffer_format(out, "c%d %c ", step->counter, step->update);
    put_operand(out, step->amount);
  }
  buffer_char(out, '\n');
}

static const char *toy_text(arena *arena, const toy_machine *toy) {
  buffer out = {.arena = arena};
  buffer_text(&out, "variable v0: 0, 1, 2\nvariable v1: 0, 1, 2\nvariable v2: 0, 1, 2\n"
                    "counter c0 = 0\ncounter c1 = 0\ntoken mark()\ntoken put(x)\nentry s0");
  put_comparison(&out, "\nrequire ", &toy->requirement);
  buffer_char(&out, '\n');
  for (int i = 0; i < toy->transition_count; i++)
    put_transition(&out, &toy->transitions[i], i);
  for (int state = 0; state < TOY_STATES; state++)
    if (toy->exits >> state & 1)
      buffer_format(&out, "exit s%d\n", state);
  return buffer_string(&out);
}

int toy_value(int world, int variable) {
  for (; variable; variable--)
    world /= TOY_VALUES;
  return world % TOY_VALUES;
}

static long value_of(toy_operand operand, int world, const long *counters) {
  if (operand.kind == 'c')
    return counters[operand.number];
  return operand.kind == 'v' ? toy_value(world, operand.number) : operand.number;
}

static bool holds(const toy_comparison *comparison, int world, const long *counters) {
  if (!comparison->op)
    return true;
  long left = value_of(comparison->left, world, counters),
       right = value_of(comparison->right, world, counters);
  if (comparison->op == '<' || comparison->op == '>')
    return comparison->op == '<' ? left < right : left > right;
  return (left == right) == (comparison->op == '=');
}

static bool can_walk(const toy_machine *toy, int world, const uint32_t *steps, size_t count) {
  long counters[2] = {0, 0};
  int at = 0;
  for (size_t i = 0; i < count; i++) {
    const toy_transition *step = &toy->transitions[steps[i]];
    if (step->from != at)
      return false;
    bool first = holds(&step->guard[0], world, counters),
         second = holds(&step->guard[1], world, counters);
    if (!(step->either && step->guard[1].op ? first || second : first && second))
      return false;
    if (step->counter >= 0) {
      long amount = value_of(step->amount, world, counters), *counter = &counters[step->counter];
      *counter = step->update == '='   ? amount
                 : step->update == '+' ? *counter + amount
                                       : *counter - amount;
    }
    at = step->to;
  }
  return holds(&toy->requirement, world, counters);
}

uint32_t toy_worlds(const toy_machine *toy, const uint32_t *steps, size_t count) {
  uint32_t worlds = 0;
  for (int world = 0; world < TOY_WORLDS; world++)
    worlds |= (uint32_t)can_walk(toy, world, steps, count) << world;
  return worlds;
}

static cm_status extend_walk(arena *arena, toy_machine *toy, toy_walk walk) {
  int at = walk.length ? toy->transitions[walk.steps[walk.length - 1]].to : 0;
  walk.length++;
  for (int i = 0; i < toy->transition_count; i++) {
    walk.steps[walk.length - 1] = (uint32_t)i;
    walk.worlds = toy->transitions[i].from == at ? toy_worlds(toy, walk.steps, walk.length) : 0;
    if (walk.worlds)
      PUSH(arena, toy->walks, walk);
  }
  return CM_OK;
}

toy_machine toy_load(harness *bench, uint64_t seed) {
  rng random = rng_stream(seed, 0);
  bool counts = seed & 1, has_data = seed & 2;
  toy_machine toy = {.transition_count = 4 + below(&random, TOY_TRANSITIONS - 3)};
  for (int i = 0; i < toy.transition_count; i++) {
    int from = i && below(&random, 6) ? toy.transitions[below(&random, (size_t)i)].to : 0;
    toy.transitions[i] = random_transition(&random, from, counts, has_data);
  }
  for (int i = below(&random, 3); i > 0; i--)
    toy.exits |= 1U << toy.transitions[below(&random, (size_t)toy.transition_count)].to;
  if (has_data && below(&random, 2))
    toy.requirement =
        (toy_comparison){{'v', below(&random, 2)}, {'v', 2}, "<>=!"[below(&random, 4)]};
  assert_ok(
      arena_reserve(bench->arena, &toy.walks.items, &toy.walks.capacity, 1, sizeof(toy_walk)));
  assert_ok(extend_walk(bench->arena, &toy, (toy_walk){0}));
  for (size_t i = 0; i < toy.walks.count && toy.walks.items[i].length < TOY_LENGTH; i++)
    assert_ok(extend_walk(bench->arena, &toy, toy.walks.items[i]));
  assert_ok(harness_load(bench, "toy.fsm", toy_text(bench->arena, &toy)));
  return toy;
}

uint32_t toy_worlds_of_data(const test *walked) {
  uint32_t worlds = 0;
  for (int world = 0; world < TOY_WORLDS; world++) {
    bool agrees = true;
    for (int i = 0; i < TOY_VARIABLES; i++)
      agrees &= walked->cells[i] == CELL_NONE || walked->cells[i] == toy_value(world, i);
    worlds |= (uint32_t)agrees << world;
  }
  return worlds;
}

static unsigned variable_bit(toy_operand operand) {
  return operand.kind == 'v' ? 1U << operand.number : 0;
}

unsigned toy_variables(const toy_machine *toy, const uint32_t *steps, size_t count) {
  unsigned used = 0;
  for (size_t i = 0; i < count; i++) {
    const toy_transition *step = &toy->transitions[steps[i]];
    for (int side = 0; side < 2; side++)
      used |= variable_bit(step->guard[side].left) | variable_bit(step->guard[side].right);
    used |= variable_bit(step->amount) | (step->argument >= 0 ? 1U << step->argument : 0);
  }
  return used;
}

bool toy_may_end(const toy_machine *toy, const uint32_t *steps, size_t count) {
  return count && (!toy->exits || toy->exits >> toy->transitions[steps[count - 1]].to & 1);
}

bool toy_has_test(const toy_machine *toy, size_t length) {
  for (const toy_walk *walk = toy->walks.items; walk < toy->walks.items + toy->walks.count; walk++)
    if (walk->length <= length && toy_may_end(toy, walk->steps, walk->length))
      return true;
  return false;
}

bool same_steps(const test *walked, const uint32_t *steps, size_t count) {
  return walked->step_count == count && memcmp(walked->steps, steps, count * sizeof *steps) == 0;
}

/* A bit for each two used variables, or one twice, and their values in one of the worlds. */
static uint64_t pairs_in(uint32_t worlds, unsigned used) {
  uint64_t pairs = 0;
  for (int world = 0; world < TOY_WORLDS; world++)
    for (int a = 0, slot = 0; worlds >> world & 1 && a < TOY_VARIABLES; a++)
      for (int b = a; b < TOY_VARIABLES; b++, slot++)
        if (used >> a & used >> b & 1)
          pairs |= UINT64_C(1) << ((slot * TOY_VALUES + toy_value(world, a)) * TOY_VALUES +
                                   toy_value(world, b));
  return pairs;
}

void toy_check_suite(const toy_machine *toy, const suite *tests) {
  const test *end = tests->tests.items + tests->tests.count;
  for (const test *each = tests->tests.items; each < end; each++) {
    uint32_t possible = toy_worlds(toy, each->steps, each->step_count), tried = 0;
    unsigned used = toy_variables(toy, each->steps, each->step_count);
    assert_true(toy_may_end(toy, each->steps, each->step_count));
    assert_true(possible & toy_worlds_of_data(each));
    for (int i = 0; i < TOY_VARIABLES; i++)
      assert_int_equal(each->cells[i] != CELL_NONE, used >> i & 1);
    for (const test *other = tests->tests.items; used && other < end; other++)
      if (same_steps(other, each->steps, each->step_count))
        tried |= toy_worlds_of_data(other);
    assert_int_equal(pairs_in(tried, used), pairs_in(possible, used));
  }
}
