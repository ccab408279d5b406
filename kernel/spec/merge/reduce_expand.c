/* Local search on a cover. It is Espresso's reduce and expand (Brayton, Hachtel, McMullen and
   Sangiovanni-Vincentelli), but one cube at a time: the cube shrinks to its essential part, and
   grows again towards those of others. A cube that is left without one is dropped at once. */
#include <assert.h>

#include "base/sort.h"
#include "kernel/spec/merge/essential.h"
#include "kernel/spec/merge/knobs.h"
#include "kernel/spec/merge/task.h"

typedef enum cube_state {
  STALE, /* its supercube may be out of date */
  FRESH,
  STUCK /* fresh, and no other prime contains its supercube */
} cube_state;

typedef struct cover_search {
  cover_task *task;
  cube_list *cover;
  size_t width;
  cube_list samples, supercubes; /* of each cube's essential part; a sample always lies in it */
  uint8_t *states;
  essential_finder essentials;
  cube_query off;
  uint32_t *picks; /* room for a number for each cube, or for each literal */
  uint64_t *moved, *trial, *vital;
} cover_search;

static uint64_t work_done(const cover_search *run) {
  return WORK_PER_SCAN * run->essentials.steps +
         WORK_PER_QUERY * (run->essentials.valid.steps + run->off.steps);
}

static bool may_go_on(const cover_search *run) {
  return !run->essentials.gave_up && work_done(run) < run->task->budget;
}

static cm_status cover_search_open(cover_task *task, cover_search *run) {
  arena *scratch = task->scratch;
  size_t width = task->cover.width, count = task->cover.count;
  *run = (cover_search){.task = task, .cover = &task->cover, .width = width};
  TRY(cube_list_open(scratch, width, count, &run->samples));
  TRY(cube_list_open(scratch, width, count, &run->supercubes));
  TRY(essential_finder_open(scratch, run->cover, task->valid, &run->essentials));
  TRY(cube_query_open(scratch, &task->off, &run->off));
  ALLOC(scratch, run->states, count);
  ALLOC(scratch, run->picks, MAX(count, task->off.levels));
  ALLOC(scratch, run->moved, width);
  ALLOC(scratch, run->trial, width);
  ALLOC(scratch, run->vital, width);
  run->essentials.most_steps = task->budget;
  return CM_OK;
}

static void reduce(cover_search *run, size_t index) {
  if (run->states[index] != STALE)
    return;
  find_essential_supercube(&run->essentials, index, cube_at(&run->samples, index),
                           cube_at(&run->supercubes, index));
  run->states[index] = FRESH;
}

/* The essential parts of the cubes that meet this one are about to change. */
static void disturb(cover_search *run, const uint64_t *cube) {
  for (size_t i = 0; i < run->cover->count; i++)
    if (cubes_meet(cube_at(run->cover, i), cube, run->width))
      run->states[i] = STALE;
  run->essentials.steps += run->cover->count;
}

static void drop(cover_search *run, size_t index) {
  disturb(run, cube_at(run->cover, index));
  size_t last = --run->cover->count;
  cube_copy(cube_at(run->cover, index), cube_at(run->cover, last), run->width);
  cube_copy(cube_at(&run->samples, index), cube_at(&run->samples, last), run->width);
  cube_copy(cube_at(&run->supercubes, index), cube_at(&run->supercubes, last), run->width);
  run->states[index] = run->states[last];
}

/* Puts `moved` in the place of a cube, and drops those that it makes redundant. */
static void commit_move(cover_search *run, size_t index) {
  assert(cube_contains(run->moved, cube_at(&run->supercubes, index), run->width));
  disturb(run, cube_at(run->cover, index));
  cube_copy(cube_at(run->cover, index), run->moved, run->width);
  disturb(run, run->moved);
  run->states[index] = FRESH;
  for (size_t other = run->cover->count; other-- > 0;) {
    uint64_t *sample = cube_at(&run->samples, other);
    if (other != index && cubes_meet(sample, run->moved, run->width) &&
        !find_essential_sample(&run->essentials, other, sample))
      drop(run, other);
  }
}

/* Widens `moved` to `trial`, if that keeps it apart from the other outcomes. */
static bool try_widening(cover_search *run) {
  if (!cube_contains(run->vital, run->trial, run->width) || query_meets(&run->off, run->trial))
    return false;
  cube_copy(run->moved, run->trial, run->width);
  return true;
}

/* Lists the literals of `moved` that `mask` lets through and that may yet be taken out. */
static size_t list_loose_literals(cover_search *run, uint64_t mask) {
  size_t count = 0;
  for (size_t i = 0; i < run->width; i++)
    for (uint64_t loose = run->moved[i] & ~run->vital[i] & mask; loose; loose &= loose - 1)
      run->picks[count++] = (uint32_t)(i * WORD_BITS + lowest_one(loose));
  return count;
}

/* As if one by one, but in fewer queries where most of them can go. */
static void take_out_each(cover_search *run, const uint32_t *literals, size_t count) {
  cube_copy(run->trial, run->moved, run->width);
  for (size_t i = 0; i < count; i++)
    bit_clear(run->trial, literals[i]);
  if (count == 0 || try_widening(run) || count == 1)
    return;
  take_out_each(run, literals, count / 2);
  take_out_each(run, literals + count / 2, count - count / 2);
}

static void take_out_literals(cover_search *run, uint64_t mask) {
  query_essential_literals(&run->off, run->moved, run->vital);
  size_t count = list_loose_literals(run, mask);
  rng_shuffle(&run->task->random, run->picks, count);
  take_out_each(run, run->picks, count);
}

typedef enum expand_goal { CONTAIN_SUPERCUBE, MEET_SAMPLE, MEET_SUPERCUBE } expand_goal;

/* Widens `moved` to contain, or to meet, as many of the other cubes' essential parts as it can. */
static bool expand_towards(cover_search *run, size_t index, expand_goal goal) {
  const cube_list *targets = goal == MEET_SAMPLE ? &run->samples : &run->supercubes;
  size_t count = 0, width = run->width;
  for (size_t other = 0; other < run->cover->count; other++) {
    const uint64_t *target = cube_at(targets, other);
    bool in_reach = goal == CONTAIN_SUPERCUBE
                        ? cube_contains(run->vital, target, width)
                        : cubes_meet(run->vital, target, width) &&
                              !cubes_meet(cube_at(run->cover, index), target, width);
    if (in_reach && other != index)
      run->picks[count++] = (uint32_t)other;
  }
  run->essentials.steps += run->cover->count;
  rng_shuffle(&run->task->random, run->picks, count);
  bool grown = false;
  for (size_t tried = 0;
       tried < (goal == CONTAIN_SUPERCUBE ? count : MIN(count, EXPAND_TARGETS_TRIED)); tried++) {
    const uint64_t *target = cube_at(targets, run->picks[tried]);
    for (size_t i = 0; i < width; i++)
      run->trial[i] =
          run->moved[i] & (goal == CONTAIN_SUPERCUBE ? target[i] : ~opposite_literals(target[i]));
    grown |= try_widening(run);
  }
  return grown;
}

static void reduce_and_expand(cover_search *run, size_t index) {
  reduce(run, index);
  if (run->states[index] == STUCK || run->essentials.gave_up)
    return;
  const uint64_t *cube = cube_at(run->cover, index);
  cube_copy(run->moved, cube_at(&run->supercubes, index), run->width);
  query_essential_literals(&run->off, run->moved, run->vital);
  if (cube_contains(cube, run->vital, run->width)) {
    run->states[index] = STUCK;
    return;
  }
  bool grown = expand_towards(run, index, CONTAIN_SUPERCUBE);
  grown |=
      expand_towards(run, index, rng_below(&run->task->random, 2) ? MEET_SAMPLE : MEET_SUPERCUBE);
  if (!grown)
    return;
  take_out_literals(run, UINT64_MAX);
  if (!cube_contains(cube, run->moved, run->width))
    commit_move(run, index);
}

/* Among exclusive causes, "domestic" reads better than "not eu and not overseas". */
static void reword_cube(cover_search *run, size_t index) {
  reduce(run, index);
  if (run->states[index] == STUCK || run->essentials.gave_up)
    return;
  cube_copy(run->moved, cube_at(&run->supercubes, index), run->width);
  take_out_literals(run, FALSE_LITERALS);
  take_out_literals(run, ~FALSE_LITERALS);
  if (cube_literals(run->moved, run->width) < cube_literals(cube_at(run->cover, index), run->width))
    commit_move(run, index);
}

/* If no cube can hold two of the samples, every cover needs as many cubes as this one has. */
static bool samples_are_independent(cover_search *run) {
  size_t width = run->width;
  for (size_t i = 0; i < run->cover->count; i++) {
    uint64_t *sample = cube_at(&run->samples, i);
    for (size_t level = 0; level < run->task->off.levels; level++)
      if (cube_allows(sample, level, false))
        bit_set(sample, literal_of(level, false));
    query_essential_literals(&run->off, sample, run->vital);
    for (size_t other = 0; other < i; other++) {
      cube_copy(run->trial, sample, width);
      cube_take_in(run->trial, cube_at(&run->samples, other), width);
      if (try_widening(run) || !may_go_on(run))
        return false;
    }
  }
  return true;
}

/* A pass in which the search for an essential part gives up is undone. */
static cm_status run_pass(cover_search *run, void (*visit)(cover_search *, size_t),
                          cube_list *undo) {
  undo->count = run->cover->count;
  cube_copy(undo->words, run->cover->words, undo->count * run->width);
  for (size_t i = 0; i < run->cover->count && may_go_on(run); i++) {
    visit(run, i);
    TRY(progress(run->task->job, "merging", -1));
  }
  if (run->essentials.gave_up) {
    run->cover->count = undo->count;
    cube_copy(run->cover->words, undo->words, undo->count * run->width);
  }
  return CM_OK;
}

/* In passes without a gain. A rule book's cover settles in the first pass, whereas one that has
   gained in many passes goes on to gain after long lulls. */
static double patience(const cover_task *task, size_t gainful_passes) {
  size_t passes =
      MAX(divide_up(EXPAND_IDLE_VISITS, task->cover.count), gainful_passes * gainful_passes);
  return (double)MIN(passes, EXPAND_IDLE_PASSES) * task->effort;
}

cm_status cover_reduce_expand(cover_task *task) {
  size_t count = task->cover.count;
  if (saturating_multiply(count, count * WORK_PER_SCAN * 4) > task->budget)
    return CM_OK;
  cover_search run;
  cube_list undo;
  TRY(cover_search_open(task, &run));
  TRY(cube_list_open(task->scratch, run.width, count, &undo));
  TRY(run_pass(&run, reduce, &undo));
  if (!may_go_on(&run))
    return CM_OK;

  uint64_t rewording = work_done(&run);
  task->minimal = task->minimal || samples_are_independent(&run);
  task->budget -= MIN(rewording, task->budget / 4);
  for (size_t idle = 0, gainful = 0;
       !task->minimal && may_go_on(&run) && (double)idle < patience(task, gainful);) {
    count = task->cover.count;
    TRY(run_pass(&run, reduce_and_expand, &undo));
    gainful += task->cover.count < count;
    idle = task->cover.count < count ? 0 : idle + 1;
  }
  task->budget += rewording;
  return run.essentials.gave_up ? CM_OK : run_pass(&run, reword_cube, &undo);
}
