/* Paths are counted one step at a time, in groups that have the same future: they end in the same
   node, and have used up the same of the repeat limit. Three things keep the groups few. A use is
   forgotten once the limit can no longer be reached, or once its transition is out of reach; and
   parallel transitions without guards or updates are told apart only by how often each is used. */
#include "kernel/machine/tour/census.h"

#include "base/sort.h"

static const struct budget {
  size_t groups;          /* of one length */
  uint64_t words, visits; /* of all groups that are formed; of paths, where that fails */
} BUDGETS[] = {
    [DILIGENCE_GLANCE] = {1 << 16, 1 << 23, 1 << 24},
    [DILIGENCE_COUNT] = {1 << 20, 1 << 27, 1 << 28},
    [DILIGENCE_THOROUGH] = {1 << 17, 1 << 28, UINT64_C(1) << 35},
};

/* A group's key is its node, then in order one word for each use: the first transition of its
   family in the high half, the number of times in the low. */
typedef struct path_group {
  const uint64_t *key;
  size_t size;
  natural paths;
} path_group;

typedef struct layer {
  arena *arena;
  map keys;
  LIST(path_group) groups;
} layer;

typedef struct census {
  const tour_space *space;
  arena *arena;
  struct budget left;
  uint32_t *components; /* for each state */
  uint32_t *firsts,
      *members; /* for each transition: the first of its family; if that, their number */
  layer now, next;
  uint32_t depth; /* of the paths in `now` */
  uint64_t *key;
  natural product;
} census;

static bool is_plain(const transition *step) {
  for (size_t i = 0; i < step->commands.count; i++)
    if (step->commands.items[i].value)
      return false;
  return !step->guard;
}

static cm_status census_open(const tour_space *space, diligence effort, census *count) {
  const machine *machine = space->land->machine;
  arena *arena = arena_child(space->land->job->arena);
  NEED(arena);
  *count = (census){space, arena, .left = BUDGETS[effort]};
  NEED(count->now.arena = arena_child(arena));
  NEED(count->next.arena = arena_child(arena));
  TRY(graph_components(arena, &space->land->states, &count->components));
  ALLOC(arena, count->key, space->longest + 2);
  ALLOC(arena, count->firsts, machine->transitions.count);
  ALLOC(arena, count->members, machine->transitions.count);
  map families = {.arena = arena};
  for (uint32_t i = 0; i < machine->transitions.count; i++) {
    const transition *step = &machine->transitions.items[i];
    uint32_t ends[] = {step->from, step->to};
    count->firsts[i] = i;
    if (is_plain(step))
      TRY(map_intern(&families, (slice){(const char *)ends, sizeof ends}, &count->firsts[i]));
    count->members[count->firsts[i]]++;
  }
  return CM_OK;
}

static void layer_clear(layer *groups) {
  arena_clear(groups->arena);
  *groups = (layer){groups->arena, .keys = {.arena = groups->arena}};
}

/* Adds paths of `depth` steps to the next layer, under the `size` words of `key`. */
static cm_status file_paths(census *count, size_t size, uint32_t depth, const natural *paths) {
  const tour_space *space = count->space;
  const transition *transitions = space->land->machine->transitions.items;
  uint64_t *key = count->key;
  uint32_t component = count->components[space->paths.nodes.items[key[0]].state];
  size_t kept = 1;
  for (size_t i = 1; i < size; i++) {
    uint64_t use = key[i];
    if ((uint32_t)use + space->longest - depth <= space->max_repeat ||
        count->components[transitions[use >> 32].from] != component)
      continue;
    size_t hole = kept++;
    for (; hole > 1 && key[hole - 1] > use; hole--)
      key[hole] = key[hole - 1];
    key[hole] = use;
  }
  count->left.words -= MIN(count->left.words, size + paths->count + 4);
  layer *next = &count->next;
  uint32_t index = (uint32_t)next->groups.count;
  TRY(map_intern(&next->keys, (slice){(const char *)key, kept * sizeof *key}, &index));
  if (index == next->groups.count) {
    NEED(key = arena_copy(next->arena, key, kept, sizeof *key));
    PUSH(next->arena, next->groups, (path_group){key, kept, {0}});
  }
  return natural_add(next->arena, &next->groups.items[index].paths, paths, 0);
}

/* Extends a group by `ways` transitions of the arc's family: ones that have been used as the word
   at `use` says, or fresh ones if `use` is past the key's end. */
static cm_status extend(census *count, const path_group *from, const arc *step, size_t use,
                        uint32_t ways) {
  memcpy(count->key, from->key, from->size * sizeof *count->key);
  count->key[0] = step->to;
  count->key[from->size] = (uint64_t)step->transition << 32;
  count->key[use]++;
  const natural *paths = &from->paths;
  if (ways > 1) {
    count->product.count = 0;
    TRY(natural_add(count->arena, &count->product, paths, 0));
    TRY(natural_multiply_word(count->arena, &count->product, ways));
    paths = &count->product;
  }
  return file_paths(count, MAX(from->size, use + 1), count->depth + 1, paths);
}

/* Extends a group towards tours of at most `length` steps, and says whether it is a tour itself. */
static cm_status extend_group(census *count, const path_group *from, uint32_t length,
                              bool *is_tour) {
  const tour_space *space = count->space;
  const graph *paths = &space->paths;
  uint32_t room = length - count->depth;
  bool stuck = true;
  for (uint32_t i = paths->first_out[from->key[0]]; i < paths->first_out[from->key[0] + 1]; i++) {
    const arc *step = &paths->arcs.items[i];
    uint32_t fresh = count->members[step->transition];
    bool leads = room && (ends_anywhere(space, length) || space->to_stop[step->to] < room);
    for (size_t use = 1; fresh && use < from->size; use++) {
      if (from->key[use] >> 32 != step->transition)
        continue;
      fresh--;
      bool open = (uint32_t)from->key[use] < space->max_repeat;
      stuck &= !open;
      if (open && leads)
        TRY(extend(count, from, step, use, 1));
    }
    stuck &= !fresh;
    if (fresh && leads)
      TRY(extend(count, from, step, from->size, fresh));
  }
  *is_tour = count->depth && (space->land->has_exits ? paths->nodes.items[from->key[0]].final
                                                     : stuck || count->depth == space->longest);
  return CM_OK;
}

static void take_next_layer(census *count) {
  layer spent = count->now;
  count->now = count->next;
  count->next = spent;
  layer_clear(&count->next);
}

static cm_status start_from(census *count, const walker *place) {
  size_t size = 1;
  count->key[0] = place->nodes[place->depth];
  uint64_t *steps = count->key + 1;
  for (size_t i = 0; i < place->depth; i++)
    steps[i] = place->steps[i];
  sort_words(steps, place->depth);
  for (uint64_t i = 0, last = NO_INDEX; i < place->depth; i++)
    if (steps[i] != last) {
      last = steps[i];
      count->key[size++] = (uint64_t)count->firsts[last] << 32 | place->uses[last];
    }
  layer_clear(&count->next);
  TRY(natural_set(count->arena, &count->product, 1));
  TRY(file_paths(count, size, place->depth, &count->product));
  take_next_layer(count);
  count->depth = place->depth;
  return CM_OK;
}

/* Counts the tours that start with the walker's path and have from `least` to `most` steps. */
static cm_status count_from(census *count, const walker *place, uint32_t least, uint32_t most,
                            natural *total, bool *exact) {
  job *job = count->space->land->job;
  TRY(start_from(count, place));
  TRY(natural_set(job->arena, total, 0));
  for (*exact = true; count->now.groups.count; count->depth++) {
    for (size_t i = 0; i < count->now.groups.count; i++) {
      const path_group *from = &count->now.groups.items[i];
      bool is_tour;
      TRY(extend_group(count, from, most, &is_tour));
      if (is_tour && count->depth >= least)
        TRY(natural_add(job->arena, total, &from->paths, 0));
      *exact = count->left.words && count->next.groups.count <= count->left.groups;
      if (!*exact)
        return CM_OK;
    }
    TRY(progress(job, "counting", (double)count->depth / most));
    take_next_layer(count);
  }
  return CM_OK;
}

/* Passes up to `most` tours one by one, within so many visits of paths. */
static cm_status pass_tours(walker *place, uint64_t most, uint64_t visits, uint64_t *passed) {
  for (*passed = 0; visits && !walker_is_done(place); visits--) {
    if (walker_at_tour(place) && (*passed)++ == most)
      break;
    walker_advance(place);
    if (visits % (1 << 20) == 0)
      TRY(progress(place->space->land->job, "counting", -1));
  }
  return CM_OK;
}

/* Whether the paths at which counting by groups gave up are already too many to visit. */
static bool are_too_many(const census *count) {
  uint64_t paths = 0;
  for (size_t i = 0; i < count->next.groups.count; i++)
    paths = saturating_add(paths, natural_clamp(&count->next.groups.items[i].paths));
  return paths > count->left.visits;
}

cm_status count_tours(const tour_space *space, diligence effort, natural *total, bool *exact) {
  arena *lasting = space->land->job->arena;
  census count;
  walker place;
  TRY(census_open(space, effort, &count));
  TRY(walker_open(count.arena, space, &place));
  TRY(count_from(&count, &place, 1, space->longest, total, exact));
  if (!*exact) {
    uint64_t visits = are_too_many(&count) ? BUDGETS[DILIGENCE_GLANCE].visits : count.left.visits,
             passed;
    TRY(pass_tours(&place, UINT64_MAX, visits, &passed));
    *exact = walker_is_done(&place);
    if (passed > natural_clamp(total))
      TRY(natural_set(lasting, total, passed));
  }
  arena_free(count.arena);
  return CM_OK;
}

cm_status seek_tour(walker *place, uint64_t before) {
  census count;
  natural below = {0};
  bool exact = true;
  TRY(census_open(place->space, DILIGENCE_THOROUGH, &count));
  while (before && exact && !walker_is_done(place)) {
    TRY(count_from(&count, place, place->length, place->length, &below, &exact));
    if (exact && natural_clamp(&below) <= before) {
      before -= natural_clamp(&below);
      place->length += !walker_skip(place);
    } else if (exact) {
      walker_advance(place);
    }
  }
  arena_free(count.arena);
  return pass_tours(place, before, UINT64_MAX, &before);
}
