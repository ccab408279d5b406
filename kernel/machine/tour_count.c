/* Paths are counted one step at a time, in groups that have the same future: they end in the same
   node, and have used up the same of the repeat limit. Three things keep the groups few. A use is
   forgotten once the limit can no longer be reached, or once its transition is out of reach; and
   parallel transitions without guards or updates are told apart only by how often each is used. */
#include "kernel/machine/tour_count.h"

#include "base/phase.h"
#include "base/sort.h"

static const struct count_limits {
  size_t groups;          /* of one length */
  uint64_t words, visits; /* of all groups that are formed; of paths, where that fails */
} COUNT_LIMITS[] = {
    [COUNT_QUICKLY] = {1 << 16, 1 << 23, 1 << 24},
    [COUNT_NORMALLY] = {1 << 20, 1 << 27, 1 << 28},
    [COUNT_THOROUGHLY] = {1 << 17, 1 << 28, UINT64_C(1) << 35},
};

/* A group's key is its node, then in order one word for each use: the first transition of its
   family in the high half, the number of times in the low. */
typedef struct path_group {
  const uint64_t *key;
  size_t size;
  natural paths;
} path_group;

typedef struct path_layer {
  arena *arena;
  map keys;
  LIST(path_group) groups;
} path_layer;

typedef struct path_counter {
  const tour_space *space;
  arena *arena;
  struct count_limits left;
  uint32_t *components; /* for each state */
  uint32_t *firsts;     /* for each transition, the first of its family ... */
  uint32_t *members;    /* ... and if it is that, their number */
  path_layer now, next;
  uint32_t depth; /* of the paths in `now` */
  uint64_t *key;
  natural product;
} path_counter;

static bool is_plain(const transition *step) {
  for (size_t i = 0; i < step->commands.count; i++)
    if (step->commands.items[i].value)
      return false;
  return !step->guard;
}

static cm_status counter_open(const tour_space *space, count_effort effort, path_counter *counter) {
  const machine *machine = space->reach->machine;
  arena *arena = arena_child(space->reach->job->arena);
  NEED(arena);
  *counter = (path_counter){space, arena, .left = COUNT_LIMITS[effort]};
  NEED(counter->now.arena = arena_child(arena));
  NEED(counter->next.arena = arena_child(arena));
  TRY(graph_components(arena, &space->reach->states, &counter->components));
  ALLOC(arena, counter->key, space->longest + 2);
  ALLOC(arena, counter->firsts, machine->transitions.count);
  ALLOC(arena, counter->members, machine->transitions.count);
  map families = {.arena = arena};
  for (uint32_t i = 0; i < machine->transitions.count; i++) {
    const transition *step = &machine->transitions.items[i];
    uint32_t ends[] = {step->from, step->to};
    counter->firsts[i] = i;
    if (is_plain(step))
      TRY(map_intern(&families, (slice){(const char *)ends, sizeof ends}, &counter->firsts[i]));
    counter->members[counter->firsts[i]]++;
  }
  return CM_OK;
}

static void layer_clear(path_layer *groups) {
  arena_clear(groups->arena);
  *groups = (path_layer){groups->arena, .keys = {.arena = groups->arena}};
}

/* Adds paths of `depth` steps to the next layer, under the `size` words of `key`. */
static cm_status add_paths(path_counter *counter, size_t size, uint32_t depth,
                           const natural *paths) {
  const tour_space *space = counter->space;
  const transition *transitions = space->reach->machine->transitions.items;
  uint64_t *key = counter->key;
  uint32_t component = counter->components[space->paths.nodes.items[key[0]].state];
  size_t kept = 1;
  for (size_t i = 1; i < size; i++) {
    uint64_t use = key[i];
    if ((uint32_t)use + space->longest - depth <= space->max_repeat ||
        counter->components[transitions[use >> 32].from] != component)
      continue;
    size_t hole = kept++;
    for (; hole > 1 && key[hole - 1] > use; hole--)
      key[hole] = key[hole - 1];
    key[hole] = use;
  }
  counter->left.words -= MIN(counter->left.words, size + paths->count + 4);
  path_layer *next = &counter->next;
  uint32_t index = (uint32_t)next->groups.count;
  TRY(map_intern(&next->keys, KEY_OF(key, kept), &index));
  if (index == next->groups.count) {
    NEED(key = arena_copy(next->arena, key, kept, sizeof *key));
    PUSH(next->arena, next->groups, (path_group){key, kept, {0}});
  }
  return natural_add(next->arena, &next->groups.items[index].paths, paths, 0);
}

/* Extends a group by `ways` transitions of the arc's family: ones that have been used as the word
   at `use` says, or fresh ones if `use` is past the key's end. */
static cm_status extend(path_counter *counter, const path_group *from, const arc *step, size_t use,
                        uint32_t ways) {
  memcpy(counter->key, from->key, from->size * sizeof *counter->key);
  counter->key[0] = step->to;
  counter->key[from->size] = (uint64_t)step->transition << 32;
  counter->key[use]++;
  const natural *paths = &from->paths;
  if (ways > 1) {
    counter->product.count = 0;
    TRY(natural_add(counter->arena, &counter->product, paths, 0));
    TRY(natural_multiply_word(counter->arena, &counter->product, ways));
    paths = &counter->product;
  }
  return add_paths(counter, MAX(from->size, use + 1), counter->depth + 1, paths);
}

/* Extends a group towards tours of at most `length` steps, and says whether it is a tour itself. */
static cm_status extend_group(path_counter *counter, const path_group *from, uint32_t length,
                              bool *is_tour) {
  const tour_space *space = counter->space;
  const graph *paths = &space->paths;
  uint32_t room = length - counter->depth;
  bool stuck = true;
  FOR_ARCS_FROM(step, paths, from->key[0]) {
    uint32_t fresh = counter->members[step->transition];
    bool leads = room && (ends_anywhere(space, length) || space->to_stop[step->to] < room);
    for (size_t use = 1; fresh && use < from->size; use++) {
      if (from->key[use] >> 32 != step->transition)
        continue;
      fresh--;
      bool open = (uint32_t)from->key[use] < space->max_repeat;
      stuck &= !open;
      if (open && leads)
        TRY(extend(counter, from, step, use, 1));
    }
    stuck &= !fresh;
    if (fresh && leads)
      TRY(extend(counter, from, step, from->size, fresh));
  }
  *is_tour =
      counter->depth && (space->reach->has_exits ? paths->nodes.items[from->key[0]].final
                                                 : stuck || counter->depth == space->longest);
  return CM_OK;
}

static void take_next_layer(path_counter *counter) {
  path_layer spent = counter->now;
  counter->now = counter->next;
  counter->next = spent;
  layer_clear(&counter->next);
}

static cm_status start_from(path_counter *counter, const tour_iterator *path) {
  size_t size = 1;
  counter->key[0] = path->nodes[path->depth];
  uint64_t *steps = counter->key + 1;
  for (size_t i = 0; i < path->depth; i++)
    steps[i] = path->steps[i];
  sort_words(steps, path->depth);
  for (uint64_t i = 0, last = NO_INDEX; i < path->depth; i++)
    if (steps[i] != last) {
      last = steps[i];
      counter->key[size++] = (uint64_t)counter->firsts[last] << 32 | path->uses[last];
    }
  layer_clear(&counter->next);
  TRY(natural_set(counter->arena, &counter->product, 1));
  TRY(add_paths(counter, size, path->depth, &counter->product));
  take_next_layer(counter);
  counter->depth = path->depth;
  return CM_OK;
}

/* Counts the tours that start with the iterator's path and have from `least` to `most` steps. */
static cm_status count_from(path_counter *counter, const tour_iterator *path, uint32_t least,
                            uint32_t most, natural *total, bool *exact) {
  job *job = counter->space->reach->job;
  TRY(start_from(counter, path));
  TRY(natural_set(job->arena, total, 0));
  for (*exact = true; counter->now.groups.count; counter->depth++) {
    for (size_t i = 0; i < counter->now.groups.count; i++) {
      const path_group *from = &counter->now.groups.items[i];
      bool is_tour;
      TRY(extend_group(counter, from, most, &is_tour));
      if (is_tour && counter->depth >= least)
        TRY(natural_add(job->arena, total, &from->paths, 0));
      *exact = counter->left.words && counter->next.groups.count <= counter->left.groups;
      if (!*exact)
        return CM_OK;
    }
    TRY(progress(job, "counting", (double)counter->depth / most));
    take_next_layer(counter);
  }
  return CM_OK;
}

/* Passes up to `most` tours one by one, within so many visits of paths. */
static cm_status pass_tours(tour_iterator *path, uint64_t most, uint64_t visits, uint64_t *passed) {
  for (*passed = 0; visits && !iterator_is_done(path); visits--) {
    if (iterator_at_tour(path) && (*passed)++ == most)
      break;
    iterator_advance(path);
    if (visits % (1 << 20) == 0)
      TRY(progress(path->space->reach->job, "counting", -1));
  }
  return CM_OK;
}

/* Whether the paths at which counting by groups gave up are already too many to visit. */
static bool are_too_many(const path_counter *counter) {
  uint64_t paths = 0;
  for (size_t i = 0; i < counter->next.groups.count; i++)
    paths = saturating_add(paths, natural_clamp(&counter->next.groups.items[i].paths));
  return paths > counter->left.visits;
}

cm_status count_tours(const tour_space *space, count_effort effort, natural *total, bool *exact) {
  arena *lasting = space->reach->job->arena;
  phase timed = phase_begin(space->reach->job, "counting tours");
  path_counter counter;
  tour_iterator path;
  TRY(counter_open(space, effort, &counter));
  TRY(iterator_open(counter.arena, space, &path));
  TRY(count_from(&counter, &path, 1, space->longest, total, exact));
  if (!*exact) {
    uint64_t visits =
                 are_too_many(&counter) ? COUNT_LIMITS[COUNT_QUICKLY].visits : counter.left.visits,
             passed;
    TRY(pass_tours(&path, UINT64_MAX, visits, &passed));
    *exact = iterator_is_done(&path);
    if (passed > natural_clamp(total))
      TRY(natural_set(lasting, total, passed));
  }
  phase_end(&timed, COUNT_LIMITS[effort].words - counter.left.words, "%s",
            *exact ? "exact" : "a lower bound");
  arena_free(counter.arena);
  return CM_OK;
}

cm_status seek_tour(tour_iterator *path, uint64_t before) {
  path_counter counter;
  natural below = {0};
  bool exact = true;
  TRY(counter_open(path->space, COUNT_THOROUGHLY, &counter));
  while (before && exact && !iterator_is_done(path)) {
    TRY(count_from(&counter, path, path->length, path->length, &below, &exact));
    if (exact && natural_clamp(&below) <= before) {
      before -= natural_clamp(&below);
      path->length += !iterator_skip(path);
    } else if (exact) {
      iterator_advance(path);
    }
  }
  arena_free(counter.arena);
  return pass_tours(path, before, UINT64_MAX, &before);
}
