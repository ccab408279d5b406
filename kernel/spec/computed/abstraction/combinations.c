/* Random inputs find most combinations. Then a walk over the tree of the features' values asks the
   solver about each branch that has none yet. */
#include "kernel/spec/computed/abstraction/combinations.h"

#include "base/phase.h"
#include "base/sort.h"

enum {
  LEAST_SAMPLES = 64,      /* in a row without a new combination, before sampling ends */
  SAMPLES_PER_FIND = 8,    /* and as many for each combination so far */
  MOST_SAMPLES = 1 << 18,  /* in all */
  MOST_UNSETTLED = 1 << 10 /* questions, each of which takes the solver's whole budget */
};

#define WAY_FORWARD "use --strategy mutation, mcdc or rules, which list no combinations"

/* Takes in the inquiry's example. `*index` is its combination's. */
static cm_status add_example(inquiry *ask, input_group *group, bool *combination, uint32_t *index) {
  size_t width = group->features.count;
  for (size_t i = 0; i < width; i++)
    combination[i] = example_meets(ask, group->features.items[i].meaning);
  *index = (uint32_t)group->witnesses.count;
  TRY(map_intern(&group->witness_of, (slice){(const char *)combination, width}, index));
  if (*index < group->witnesses.count)
    return CM_OK;
  if (*index == LIMIT_COMBINATIONS)
    return refuse(ask->job, NOWHERE,
                  "the %s give more than the limit of %s combinations of comparisons; " WAY_FORWARD,
                  group->label, grouped(LIMIT_COMBINATIONS).text);
  bool *copy;
  NEED(copy = arena_copy(ask->arena, combination, width, sizeof *copy));
  PUSH(ask->arena, group->combinations, copy);
  return add_point(ask->arena, &group->witnesses, ask->steps, ask->flow.inputs.count);
}

/* `*found` becomes the number of combinations of all groups. */
static cm_status try_point(inquiry *ask, const int64_t *steps, input_group_list *groups,
                           bool *combination, size_t *found) {
  TRY(inquiry_evaluate(ask, steps));
  *found = 0;
  for (size_t i = 0; i < groups->count; i++) {
    TRY(add_example(ask, &groups->items[i], combination, &(uint32_t){0}));
    *found += groups->items[i].witnesses.count;
  }
  return CM_OK;
}

static cm_status sample(inquiry *ask, input_group_list *groups, bool *combination) {
  int64_t *steps;
  rng random = rng_stream(0, 1);
  TRY(inquiry_need_space(ask));
  ALLOC(ask->arena, steps, ask->flow.inputs.count);
  for (size_t tried = 0, found = 0, last_find = 0;
       tried < MOST_SAMPLES && tried - last_find < LEAST_SAMPLES + found / SAMPLES_PER_FIND;
       tried++) {
    size_t before = found;
    for (size_t i = 0; i < ask->flow.inputs.count; i++)
      steps[i] = random_step(ask->space, i, &random);
    TRY(try_point(ask, steps, groups, combination, &found));
    last_find = found > before ? tried : last_find;
  }
  return CM_OK;
}

typedef struct combination_walk {
  inquiry *ask;
  circuit *logic;
  input_group *group;
  arena *arena;
  claim *path;
  bool *combination;
  map branches; /* so that equal subtrees share their gates */
  size_t unsettled;
} combination_walk;

static cm_status join_branches(combination_walk *walk, wire feature, const wire sides[2],
                               wire *joined) {
  circuit *logic = walk->logic;
  wire key[] = {feature, sides[0], sides[1]};
  slice bytes = {(const char *)key, sizeof key};
  *joined = sides[0] == sides[1] ? sides[0] : map_find(&walk->branches, bytes);
  if (*joined != NO_INDEX)
    return CM_OK;
  wire high = circuit_and(logic, feature, sides[1]);
  *joined = circuit_or(logic, high, circuit_and(logic, wire_not(feature), sides[0]));
  return map_intern(&walk->branches, bytes, joined);
}

/* Asks about the path as far as `depth`, near a witness of the other branch if that has one. */
static cm_status probe(combination_walk *walk, size_t depth, const index_list *other,
                       index_list *own, answer *found) {
  inquiry *ask = walk->ask;
  uint32_t index;
  if (other->count)
    memcpy(ask->preferred, walk->group->witnesses.items[other->items[0]],
           ask->flow.inputs.count * sizeof *ask->preferred);
  TRY(progress(ask->job, "finding combinations", -1));
  TRY(inquire(ask, walk->path, depth, found));
  if (*found == ANSWER_UNKNOWN && ++walk->unsettled > MOST_UNSETTLED)
    return refuse(ask->job, NOWHERE,
                  "the %s meet in arithmetic that is not linear, and more than %s combinations of "
                  "comparisons cannot be settled; " WAY_FORWARD,
                  walk->group->label, grouped(MOST_UNSETTLED).text);
  if (*found != ANSWER_YES)
    return CM_OK;
  TRY(add_example(ask, walk->group, walk->combination, &index));
  PUSH(walk->arena, *own, index);
  return CM_OK;
}

/* `below` are the combinations that agree with the path as far as `depth`. Where it is empty, the
   solver does not know. */
static cm_status explore(combination_walk *walk, size_t depth, index_list below, wire *possible) {
  input_group *group = walk->group;
  if (depth == group->features.count) {
    group->unsettled += !below.count;
    *possible = wire_is(WIRE_TRUE, below.count);
    return CM_OK;
  }
  group_feature feature = group->features.items[depth];
  index_list sides[2] = {0};
  wire wires[2] = {WIRE_FALSE, WIRE_FALSE};
  for (size_t i = 0; i < below.count; i++)
    PUSH(walk->arena, sides[group->combinations.items[below.items[i]][depth]], below.items[i]);
  for (int value = 0; value <= 1; value++) {
    answer found = ANSWER_YES;
    walk->path[depth] = value ? feature.meaning : claim_not(feature.meaning);
    if (!sides[value].count)
      TRY(probe(walk, depth + 1, &sides[!value], &sides[value], &found));
    if (found != ANSWER_NO)
      TRY(explore(walk, depth + 1, sides[value], &wires[value]));
  }
  return join_branches(walk, feature.holds, wires, possible);
}

static cm_status complete_group(inquiry *ask, circuit *logic, input_group *group,
                                bool *combination) {
  combination_walk walk = {ask, logic, group, .combination = combination};
  index_list all = {.count = group->witnesses.count};
  phase timed = phase_begin(ask->job, "listing combinations");
  size_t asked = ask->questions;
  NEED(walk.arena = walk.branches.arena = arena_child(ask->arena));
  NEED(all.items = identity_indexes(walk.arena, all.count));
  ALLOC(walk.arena, walk.path, group->features.count);
  TRY(explore(&walk, 0, all, &group->possible));
  arena_free(walk.arena);
  phase_end(&timed, ask->questions - asked, "the %s give %zu, of which %zu came at random",
            group->label, group->witnesses.count, all.count);
  return logic->status;
}

cm_status find_combinations(inquiry *ask, circuit *logic, const point_list *known,
                            input_group_list *groups) {
  size_t widest = 0, found;
  bool *combination;
  if (!groups->count)
    return CM_OK;
  for (size_t i = 0; i < groups->count; i++) {
    groups->items[i].witness_of.arena = ask->arena;
    widest = MAX(widest, groups->items[i].features.count);
    if (widest > LIMIT_GROUP_COMPARISONS)
      return refuse(ask->job, NOWHERE,
                    "the %s have more than the limit of %s comparisons; " WAY_FORWARD,
                    groups->items[i].label, grouped(LIMIT_GROUP_COMPARISONS).text);
  }
  ALLOC(ask->arena, combination, widest);
  TRY(sample(ask, groups, combination));
  for (size_t i = 0; i < known->count; i++)
    TRY(try_point(ask, known->items[i], groups, combination, &found));
  for (size_t i = 0; i < groups->count; i++)
    TRY(complete_group(ask, logic, &groups->items[i], combination));
  return CM_OK;
}
