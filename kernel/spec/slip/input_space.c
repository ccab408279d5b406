#include "kernel/spec/slip/input_space.h"

#include "base/sort.h"
#include "base/union_find.h"
#include "kernel/logic/arithmetic/symbolic.h"
#include "kernel/spec/slip/knobs.h"

/* Sets the bits of all that the marked nodes are computed from. */
static void mark_operands(const slip_list *list, uint64_t *marked) {
  for (size_t node = list->node_count; node--;)
    for (size_t i = 0; bit_get(marked, node) && i < node_at(list, node)->count; i++)
      bit_set(marked, node_operands(&list->flow, node)[i]);
}

static size_t boundaries_below(const input_space *space, size_t input, int64_t step) {
  return count_below(space->boundaries[input].items, space->boundaries[input].count, step);
}

bool steps_compare_alike(const input_space *space, size_t input, int64_t a, int64_t b) {
  return a == b ||
         boundaries_below(space, input, MIN(a, b)) == boundaries_below(space, input, MAX(a, b) + 1);
}

void mark_support(const input_space *space, size_t fault, uint64_t *cone, bool *support) {
  const slip_list *list = space->list;
  index_list members = list->members.items[slip_site(list, fault)];
  memset(cone, 0, words_for(list->node_count) * sizeof *cone);
  for (size_t i = 0; i < members.count; i++)
    bit_set(cone, members.items[i]);
  for (size_t node = members.items[0]; node < list->node_count; node++)
    for (size_t i = 0; bit_get(cone, node) && i < list->users[node].count; i++)
      bit_set(cone, list->users[node].items[i]);
  uint32_t other = is_stand_in(list, fault) ? list->causes.items[stand_in_cause_of(list, fault)]
                                            : list->slips.items[fault].wrong;
  if (other < list->node_count)
    bit_set(cone, other);
  for (size_t i = 0; i < node_at(list, other)->count; i++)
    if (node_operands(&list->flow, other)[i] < list->node_count)
      bit_set(cone, node_operands(&list->flow, other)[i]);
  mark_operands(list, cone);
  bool constrained = false;
  for (size_t input = 0; input < space->width; input++) {
    support[input] = bit_get(cone, list->flow.inputs.items[input].node);
    constrained |= support[input] && space->constrained[input];
  }
  for (size_t input = 0; constrained && input < space->width; input++)
    support[input] |= space->constrained[input];
}

static cm_status add_boundary(arena *arena, input_space *space, size_t input, int64_t step) {
  const value_domain *domain = input_domain(&space->list->flow, input);
  size_t count = space->boundaries[input].count, at = boundaries_below(space, input, step);
  if (step < domain->low || step > domain->high ||
      (at < count && space->boundaries[input].items[at] == step))
    return CM_OK;
  PUSH(arena, space->boundaries[input], 0);
  int64_t *steps = space->boundaries[input].items;
  memmove(steps + at + 1, steps + at, (count - at) * sizeof *steps);
  steps[at] = step;
  return CM_OK;
}

static cm_status list_boundaries(arena *arena, input_space *space) {
  const slip_list *list = space->list;
  ALLOC(arena, space->boundaries, space->width);
  for (size_t node = 0; node < list->node_count; node++) {
    plain_comparison range = list->ranges.items[node];
    if (range.input == NO_INDEX || range.low > range.high || node_at(list, node)->canonical != node)
      continue;
    const value_domain *domain = input_domain(&list->flow, range.input);
    const int64_t sides[] = {range.low - 1, range.low, range.high, range.high + 1};
    for (size_t i = range.low == domain->low ? 2 : 0; i < COUNT_OF(sides); i++)
      TRY(add_boundary(arena, space, range.input, sides[i]));
  }
  return CM_OK;
}

static cm_status group_inputs(arena *arena, input_space *space) {
  const slip_list *list = space->list;
  uint32_t *parent, *input_of; /* for each node, one input of its group */
  NEED(parent = identity_indexes(arena, space->width));
  ALLOC(arena, input_of, list->node_count);
  for (size_t node = 0; node < list->node_count; node++) {
    const operation *each = node_at(list, node);
    input_of[node] = each->op == TERM_VARIABLE ? each->index : NO_INDEX;
    for (size_t i = 0; i < each->count; i++) {
      uint32_t operand = node_operands(&list->flow, node)[i], input = input_of[operand];
      if (input == NO_INDEX || node_at(list, operand)->type == TYPE_BOOLEAN)
        continue;
      if (input_of[node] != NO_INDEX)
        set_unite(parent, input, input_of[node]);
      input_of[node] = input;
    }
  }
  index_list *members;
  ALLOC(arena, members, space->width);
  for (uint32_t input = 0; input < space->width; input++)
    PUSH(arena, members[set_find(parent, input)], input);
  for (size_t input = 0; input < space->width; input++)
    if (members[input].count)
      PUSH(arena, space->groups, members[input]);
  return CM_OK;
}

cm_status input_space_open(arena *arena, const slip_list *list, input_space *space) {
  *space = (input_space){list, .width = list->flow.inputs.count};
  uint64_t *cone;
  ALLOC(arena, cone, words_for(list->node_count));
  ALLOC(arena, space->constrained, space->width);
  bit_set(cone, list->flow.valid);
  mark_operands(list, cone);
  for (size_t input = 0; input < space->width; input++)
    space->constrained[input] = bit_get(cone, list->flow.inputs.items[input].node);
  TRY(list_boundaries(arena, space));
  return group_inputs(arena, space);
}

static int64_t with_two_digits(int64_t step) {
  int64_t unit = 1;
  while (step / unit >= 100 || step / unit <= -100)
    unit *= 10;
  return step / unit * unit;
}

/* Wide ranges are mostly used near their low end, or near zero. */
static int64_t round_step_within(const value_domain *domain, int64_t low, int64_t high,
                                 rng *random) {
  uint64_t span = (uint64_t)high - (uint64_t)low;
  int64_t from = low;
  if (rng_below(random, 3) == 0) {
    from = MIN(MAX(low, 0), high);
    span = (uint64_t)(high - from) >> rng_below(random, 12);
  }
  int64_t step = from + (int64_t)(rng_next(random) % (span + 1));
  return domain->type == TYPE_DATE || with_two_digits(step) < low || with_two_digits(step) > high
             ? step
             : with_two_digits(step);
}

int64_t random_step(const input_space *space, size_t input, rng *random) {
  const value_domain *domain = input_domain(&space->list->flow, input);
  const int64_t *boundaries = space->boundaries[input].items;
  size_t count = space->boundaries[input].count;
  uint32_t way = rng_below(random, 16);
  if (space->uniform || (domain->type != TYPE_NUMBER && domain->type != TYPE_DATE))
    return domain->low +
           (int64_t)(rng_next(random) % (uint64_t)(domain_last_step(domain) - domain->low + 1));
  if (way == 0)
    return rng_below(random, 2) ? domain->low : domain_last_step(domain);
  if (!count || way < 3)
    return round_step_within(domain, domain->low, domain->high, random);
  if (way < 8)
    return boundaries[rng_below(random, count)];
  return way % 2 ? round_step_within(domain, domain->low, boundaries[0], random)
                 : round_step_within(domain, boundaries[count - 1], domain->high, random);
}

static void draw_input(const input_space *space, lane_set *lanes, size_t input, rng *random) {
  int64_t steps[WORD_BITS];
  for (size_t lane = 0; lane < WORD_BITS; lane++)
    steps[lane] = random_step(space, input, random);
  lanes_set(lanes, input, steps, ALL_LANES);
}

void walk_randomly(const input_space *space, slip_simulator *sim, rng *random) {
  lane_set *lanes = &sim->lanes;
  for (size_t input = 0; input < space->width; input++) {
    int64_t before[WORD_BITS];
    memcpy(before, lanes->steps[input], sizeof before);
    draw_input(space, lanes, input, random);
    if (!space->constrained[input])
      continue;
    lanes_settle(lanes);
    lanes_set(lanes, input, before, ~valid_lanes(sim));
  }
  lanes_settle(lanes);
}

static cm_status solve_for_valid(job *job, arena *scratch, const input_space *space,
                                 slip_simulator *sim, point_list *valid) {
  symbolic encoding;
  TRY(symbolic_open(job, scratch, &space->list->flow, &encoding));
  wire holds = symbolic_holds(&encoding, space->list->flow.valid);
  for (size_t lane = 0; lane < WORD_BITS && valid->count < RANDOM_SOLVED_LANES; lane++) {
    int64_t *steps;
    answer found;
    ALLOC(scratch, steps, space->width);
    lane_to_test(&sim->lanes, lane, steps);
    TRY(symbolic_try(&encoding, &holds, 1, &(uint64_t){SOLVER_BUDGET}, steps, &found));
    if (found == ANSWER_YES)
      PUSH(scratch, *valid, steps);
  }
  return CM_OK;
}

cm_status start_random_walk(job *job, const input_space *space, slip_simulator *sim, rng *random) {
  arena *scratch;
  point_list valid = {0};
  NEED(scratch = arena_child(job->arena));
  for (size_t input = 0; input < space->width; input++)
    draw_input(space, &sim->lanes, input, random);
  lanes_settle(&sim->lanes);
  FOR_EACH_LANE (lane, valid_lanes(sim)) {
    TRY(add_point(scratch, &valid, NULL, space->width));
    lane_to_test(&sim->lanes, lane, valid.items[valid.count - 1]);
  }
  if (valid.count < RANDOM_SOLVED_LANES)
    TRY(solve_for_valid(job, scratch, space, sim, &valid));
  if (!valid.count)
    return refuse(job, NOWHERE,
                  "no inputs were found that keep the constraints, whose arithmetic is not linear; "
                  "simplify them");
  const int64_t *tests[WORD_BITS];
  for (size_t lane = 0; lane < WORD_BITS; lane++)
    tests[lane] = valid.items[lane % valid.count];
  lanes_load(&sim->lanes, tests, WORD_BITS);
  arena_free(scratch);
  walk_randomly(space, sim, random);
  return CM_OK;
}

cm_status add_point(arena *arena, point_list *points, const int64_t *steps, size_t width) {
  int64_t *copy;
  ALLOC(arena, copy, width);
  if (steps)
    memcpy(copy, steps, width * sizeof *copy);
  PUSH(arena, *points, copy);
  return CM_OK;
}
