/* Davis, Logemann and Loveland's search, for a valid combination outside every other cube. */
#include "kernel/spec/merge/essential.h"

cm_status essential_finder_open(arena *arena, const cube_list *cover, const frozen_bdd *valid,
                                essential_finder *finder) {
  *finder = (essential_finder){.cover = cover};
  TRY(cube_query_open(arena, valid, &finder->valid));
  TRY(cube_list_open(arena, cover->width, cover->count, &finder->overlapping));
  TRY(cube_list_open(arena, cover->width, valid->levels + 2, &finder->path));
  ALLOC(arena, finder->found, cover->width);
  return CM_OK;
}

/* Returns their number. */
static size_t gather_overlapping(essential_finder *finder, size_t index) {
  const cube_list *cover = finder->cover;
  const uint64_t *own = cube_at(cover, index);
  size_t count = 0;
  for (size_t other = 0; other < cover->count; other++)
    if (other != index && cubes_meet(cube_at(cover, other), own, cover->width))
      cube_copy(cube_at(&finder->overlapping, count++), cube_at(cover, other), cover->width);
  finder->steps += cover->count;
  cube_copy(cube_at(&finder->path, 0), own, cover->width);
  return count;
}

/* A cube that is escaped moves behind the others, where a backtracking search finds it again. */
static void set_aside(essential_finder *finder, size_t other_cube, size_t *count) {
  uint64_t *escaped = cube_at(&finder->overlapping, other_cube),
           *last = cube_at(&finder->overlapping, --*count);
  for (size_t i = 0; i < finder->overlapping.width; i++) {
    uint64_t word = escaped[i];
    escaped[i] = last[i];
    last[i] = word;
  }
}

/* How many of the cube's literals are not assumed yet: 0, 1, 2, or 3 for more. */
static unsigned open_literals(const uint64_t *other_cube, const uint64_t *assumed, size_t width) {
  unsigned count = 0;
  for (size_t i = 0; i < width; i++)
    for (uint64_t open = other_cube[i] & ~assumed[i]; open && count < 3; open &= open - 1)
      count++;
  return count;
}

/* Assumes what is forced, and points at a cube with few ways out. False at a dead end. */
static bool propagate(essential_finder *finder, uint64_t *assumed, size_t *count,
                      size_t *tightest) {
  size_t width = finder->overlapping.width;
  for (bool forced = true; forced;) {
    forced = false;
    unsigned fewest = UINT32_MAX;
    finder->steps += 2 * *count;
    for (size_t next = 0; next < *count;) {
      const uint64_t *other_cube = cube_at(&finder->overlapping, next);
      if (!cubes_meet(other_cube, assumed, width)) {
        set_aside(finder, next, count);
        continue;
      }
      unsigned open = open_literals(other_cube, assumed, width);
      if (open == 0)
        return false;
      if (open == 1) {
        for (size_t i = 0; i < width; i++)
          assumed[i] |= opposite_literals(other_cube[i] & ~assumed[i]);
        forced = true;
      } else if (open < fewest) {
        fewest = open;
        *tightest = next;
      }
      next++;
    }
  }
  return query_meets(&finder->valid, assumed);
}

/* Of the cube's open literals, the one that most overlapping cubes share. */
static size_t commonest_literal(essential_finder *finder, const uint64_t *assumed, size_t count,
                                size_t other_cube) {
  size_t best = 0, most = 0;
  for (size_t i = 0; i < finder->overlapping.width; i++) {
    for (uint64_t open = cube_at(&finder->overlapping, other_cube)[i] & ~assumed[i]; open;
         open &= open - 1) {
      size_t literal = i * WORD_BITS + lowest_one(open), sharing = 0;
      for (size_t other = 0; other < count; other++)
        sharing += bit_get(cube_at(&finder->overlapping, other), literal);
      finder->steps += count / 4;
      if (sharing > most) {
        most = sharing;
        best = literal;
      }
    }
  }
  return best;
}

static bool escape_with(essential_finder *finder, size_t depth, size_t count, size_t literal);

/* Searches within the path's cube at `depth`, which it narrows, and sets `found`. */
static bool escape(essential_finder *finder, size_t depth, size_t count) {
  uint64_t *assumed = cube_at(&finder->path, depth);
  size_t tightest = 0;
  while (propagate(finder, assumed, &count, &tightest)) {
    if (count == 0) {
      cube_copy(finder->found, assumed, finder->path.width);
      return query_narrow(&finder->valid, finder->found);
    }
    finder->gave_up |= finder->steps > finder->most_steps;
    if (finder->gave_up)
      return false;
    size_t literal = commonest_literal(finder, assumed, count, tightest);
    if (escape_with(finder, depth, count, literal ^ 1))
      return true;
    bit_set(assumed, literal);
  }
  return false;
}

static bool escape_with(essential_finder *finder, size_t depth, size_t count, size_t literal) {
  uint64_t *deeper = cube_at(&finder->path, depth + 1);
  cube_copy(deeper, cube_at(&finder->path, depth), finder->path.width);
  bit_set(deeper, literal);
  return escape(finder, depth + 1, count);
}

bool find_essential_sample(essential_finder *finder, size_t index, uint64_t *sample) {
  if (!escape(finder, 0, gather_overlapping(finder, index)))
    return false;
  cube_copy(sample, finder->found, finder->path.width);
  return true;
}

bool find_essential_supercube(essential_finder *finder, size_t index, uint64_t *sample,
                              uint64_t *supercube) {
  size_t width = finder->path.width, count = gather_overlapping(finder, index), tightest;
  if (!escape(finder, 0, count))
    return false;
  cube_copy(sample, finder->found, width);
  cube_copy(supercube, finder->found, width);
  /* What the search has left at depth 0 holds for the whole essential part. Each other literal
     of the supercube
     either has a counterexample, which widens it, or joins those. */
  uint64_t *certain = cube_at(&finder->path, 0);
  query_add_implied(&finder->valid, certain);
  propagate(finder, certain, &count, &tightest);
  for (size_t i = 0; i < width; i++) {
    while (supercube[i] & ~certain[i]) {
      size_t literal = i * WORD_BITS + lowest_one(supercube[i] & ~certain[i]);
      if (escape_with(finder, 0, count, literal ^ 1))
        cube_take_in(supercube, finder->found, width);
      else
        bit_set(certain, literal);
    }
  }
  return true;
}
