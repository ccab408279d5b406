/* Covering perfect hash families (Sherwood, Martirosyan and Colbourn): a few blocks of linear rows,
   such that any set of columns has independent vectors in some block. Blocks that share their first
   coordinates share rows too (Colbourn and Lanus). A local search gives a column of an uncovered
   set its best vector; sets gain weight while no such move helps. */
#include <string.h>

#include "kernel/params/algebra/construction.h"
#include "kernel/params/algebra/linear.h"
#include "kernel/params/algebra/normals.h"

enum {
  MOST_BLOCKS = 32,      /* of one family */
  MOST_OVERRUN = 3,      /* times the work allowed */
  MOST_SETS = 200000,    /* of one column */
  MOST_VECTORS = 256,    /* to try for one move */
  WEIGHT_SLOTS = 1 << 16 /* sets that share one share their weight, which does no harm */
};

enum { ANY_STEP = -1, NO_STEP = -2 };

/* Adds `steps` to the column's vector in some blocks. */
typedef struct vector_move {
  size_t first, end;
  uint16_t steps[LONGEST_VECTOR];
  int64_t gain;
} vector_move;

/* A set that depends on the blocks of the move in question. */
typedef struct dependent_set {
  uint32_t set, weight;
} dependent_set;

typedef struct family_search {
  construction_attempt *run;
  hash_family family;
  size_t shared;
  LIST(column_set) uncovered;
  uint32_t *weights;
  size_t column;
  normals normals;
  dependent_set *dependents;
  size_t dependent_count;
  int64_t *misses; /* for each element of the field */
  vector_move best;
  size_t ties;
} family_search;

static uint32_t *extra_weight(const family_search *all, const column_set *set) {
  uint64_t key = 0;
  for (size_t i = 0; i < all->family.length; i++)
    key += scramble(set->columns[i] + 1U);
  return &all->weights[key % WEIGHT_SLOTS];
}

static bool is_covered_outside(const family_search *all, size_t set, size_t first, size_t end) {
  const uint16_t *values = all->normals.values + set * all->family.blocks;
  for (size_t b = 0; b < all->family.blocks; b++)
    if (values[b] && (b < first || b >= end))
      return true;
  return false;
}

/* What, added to the coordinate after the move's steps, would leave the set uncovered. */
static int fatal_step(const family_search *all, size_t set, const vector_move *tried,
                      size_t coordinate) {
  const galois *field = &all->family.field;
  int fatal = ANY_STEP;
  for (size_t b = tried->first; b < tried->end; b++) {
    size_t at = set * all->family.blocks + b;
    uint16_t value = all->normals.values[at];
    uint16_t slope = all->normals.forms[at * all->family.length + coordinate];
    int own = galois_multiply(field, field->negatives[value], field->inverses[slope]);
    if (slope ? fatal != ANY_STEP && fatal != own : value != 0)
      return NO_STEP;
    fatal = slope ? own : fatal;
  }
  return fatal;
}

/* Tries all steps of the last coordinate at once. The move's gain is that of covering everything.
 */
static void try_last(family_search *all, vector_move tried, size_t coordinate) {
  size_t order = all->family.field.order;
  memset(all->misses, 0, order * sizeof *all->misses);
  for (size_t i = 0; i < all->dependent_count; i++) {
    int fatal = fatal_step(all, all->dependents[i].set, &tried, coordinate);
    if (fatal == ANY_STEP)
      tried.gain -= all->dependents[i].weight;
    else if (fatal != NO_STEP)
      all->misses[fatal] += all->dependents[i].weight;
  }
  for (size_t step = 0; step < order; step++) {
    int64_t gain = tried.gain - all->misses[step];
    all->ties = gain > all->best.gain ? 0 : all->ties;
    if (gain < all->best.gain || rng_below(&all->run->random, ++all->ties))
      continue;
    all->best = tried;
    all->best.steps[coordinate] = (uint16_t)step;
    all->best.gain = gain;
  }
  all->run->work += 20 + 2 * order + 5 * all->dependent_count * (tried.end - tried.first);
}

/* Leaves the values as they were, since the steps come full circle. */
static void try_steps(family_search *all, vector_move tried, const uint32_t *coordinates,
                      size_t count) {
  const galois *field = &all->family.field;
  if (count == 1) {
    try_last(all, tried, *coordinates);
    return;
  }
  for (size_t step = 0; step < field->order; step++) {
    tried.steps[*coordinates] = (uint16_t)step;
    try_steps(all, tried, coordinates + 1, count - 1);
    uint16_t onward = galois_add(field, (step + 1) % field->order, field->negatives[step]);
    for (size_t i = 0; i < all->dependent_count; i++)
      for (size_t b = tried.first; b < tried.end; b++) {
        size_t at = all->dependents[i].set * all->family.blocks + b;
        uint16_t slope = all->normals.forms[at * all->family.length + *coordinates];
        all->normals.values[at] =
            galois_add(field, all->normals.values[at], galois_multiply(field, onward, slope));
      }
  }
}

/* Tries changes to coordinates `from` to `to`, or to a few of them, in these blocks. */
static void try_moves(family_search *all, vector_move tried, size_t from, size_t to) {
  all->dependent_count = 0;
  for (uint32_t s = 0; s < all->normals.count; s++) {
    if (is_covered_outside(all, s, tried.first, tried.end))
      continue;
    uint32_t weight = 1 + *extra_weight(all, &all->normals.sets[s]);
    all->dependents[all->dependent_count++] = (dependent_set){s, weight};
    tried.gain += is_covered_outside(all, s, 0, 0) ? 0 : weight;
  }
  uint32_t coordinates[LONGEST_VECTOR] = {0, 1, 2, 3, 4, 5, 6, 7};
  rng_shuffle(&all->run->random, coordinates + from, to - from);
  size_t count = 1;
  while (count < to - from && power((double)all->family.field.order, count + 1) <= MOST_VECTORS)
    count++;
  try_steps(all, tried, coordinates + from, count);
}

static bool has_column(const family_search *all, const column_set *set) {
  for (size_t i = 0; i < all->family.length; i++)
    if (set->columns[i] == all->column)
      return true;
  return false;
}

static cm_status list_uncovered(family_search *all) {
  size_t kept = 0;
  for (size_t i = 0; i < all->uncovered.count; i++)
    if (!has_column(all, &all->uncovered.items[i]))
      all->uncovered.items[kept++] = all->uncovered.items[i];
  all->uncovered.count = kept;
  for (size_t s = 0; s < all->normals.count; s++)
    if (!is_covered_outside(all, s, 0, 0))
      PUSH(all->run->scratch, all->uncovered, all->normals.sets[s]);
  return CM_OK;
}

/* Makes the column's best move, which may be none, and returns what it gains. */
static int64_t improve_column(family_search *all) {
  hash_family *family = &all->family;
  all->best.gain = INT64_MIN;
  for (size_t b = 0; b < family->blocks; b++)
    try_moves(all, (vector_move){b, b + 1, .gain = 0}, all->shared, family->length);
  if (all->shared > 1)
    try_moves(all, (vector_move){0, family->blocks, .gain = 0}, 0, all->shared);
  for (size_t b = all->best.first; b < all->best.end; b++) {
    uint16_t *vector = family_vector(family, all->column, b);
    for (size_t i = 0; i < family->length; i++)
      vector[i] = galois_add(&family->field, vector[i], all->best.steps[i]);
  }
  normals_evaluate(family, all->column, &all->normals);
  all->run->work += all->normals.count * family->blocks * (family->length + 6);
  return all->best.gain;
}

static cm_status visit_column(family_search *all, size_t column, bool *improved) {
  all->column = column;
  normals_find(&all->family, column, &all->normals);
  all->run->work += 50 + 7 * all->normals.count * all->family.blocks * all->family.length;
  *improved = improve_column(all) > 0;
  return list_uncovered(all);
}

static void add_column(family_search *all) {
  hash_family *family = &all->family;
  size_t column = family->columns++;
  for (size_t b = 0; b < family->blocks; b++)
    for (size_t i = 0; i < family->length; i++) {
      uint16_t drawn = i ? (uint16_t)rng_below(&all->run->random, family->field.order) : 1;
      family_vector(family, column, b)[i] =
          b && i < all->shared ? family_vector(family, column, 0)[i] : drawn;
    }
}

/* A column is added whenever all sets are covered. While that goes well, the search may overrun. */
static cm_status search_family(family_search *all, bool *found) {
  construction_attempt *run = all->run;
  bool improved;
  uint64_t until = run->allowed;
  for (*found = false; !*found && run->work < until;) {
    if (all->uncovered.count) {
      column_set set = all->uncovered.items[rng_below(&run->random, all->uncovered.count)];
      TRY(visit_column(all, set.columns[rng_below(&run->random, all->family.length)], &improved));
      *extra_weight(all, &set) += !improved;
    } else {
      until = MIN(MAX(until, run->work + run->allowed / 4), MOST_OVERRUN * run->allowed);
      add_column(all);
      TRY(visit_column(all, all->family.columns - 1, &improved));
    }
    *found = !all->uncovered.count && all->family.columns == run->wanted->columns;
  }
  return CM_OK;
}

static cm_status build_family(const construction *chosen, construction_attempt *run) {
  size_t length = run->wanted->strength, blocks = chosen->parts;
  size_t sets = choose_exactly(run->wanted->columns - 1, length - 1);
  family_search all = {run, {.length = length, .blocks = blocks}, .shared = chosen->shared};
  TRY(galois_open(run->scratch, chosen->order, &all.family.field));
  ALLOC(run->scratch, all.family.vectors, run->wanted->columns * blocks * length);
  ALLOC(run->scratch, all.normals.sets, sets);
  ALLOC(run->scratch, all.normals.forms, sets * blocks * length);
  ALLOC(run->scratch, all.normals.values, sets * blocks);
  ALLOC(run->scratch, all.weights, WEIGHT_SLOTS);
  ALLOC(run->scratch, all.dependents, sets);
  ALLOC(run->scratch, all.misses, chosen->order);
  bool found;
  TRY(search_family(&all, &found));
  for (size_t b = 0; found && b < blocks; b++)
    TRY(add_linear_rows(&all.family.field, family_vector(&all.family, 0, b), length,
                        blocks * length, b ? all.shared : SIZE_MAX, run->made));
  return CM_OK;
}

/* The chance that `count` random vectors of this length are independent. */
static double chance_of_independence(double order, size_t count, size_t length) {
  double chance = 1;
  for (size_t i = 0; i < count; i++)
    chance *= 1 - 1 / power(order, length - i);
  return chance;
}

static double family_hardness(const shape *wanted, const construction *each) {
  double order = (double)each->order;
  size_t length = wanted->strength, shared = MAX(each->shared, 1), own = length - shared;
  double spans = chance_of_independence(order, shared - 1, length - 1);
  double misses = 1 - spans * (1 - power(1 - chance_of_independence(order, own, own), each->parts));
  size_t coordinates =
      (wanted->columns - 1) * (each->shared + each->parts * (length - each->shared));
  return choose(wanted->columns, length) * misses / ((double)coordinates * natural_log(order));
}

cm_status list_hash_families(arena *arena, const shape *wanted, size_t rows,
                             construction_list *constructions) {
  size_t order = galois_order_from(wanted->sizes[0]), length = wanted->strength;
  if (length < 3 || length > LONGEST_VECTOR || order > LARGEST_FIELD ||
      choose(wanted->columns - 1, length - 1) > MOST_SETS)
    return CM_OK;
  for (size_t blocks = 2; blocks <= MOST_BLOCKS; blocks++)
    for (size_t shared = 0; shared < length; shared++) {
      double common = power((double)order, shared);
      double size = common + (double)blocks * (power((double)order, length) - common);
      if (size >= (double)rows)
        continue;
      construction added = {build_family, (size_t)size, .order = order, .parts = blocks,
                            .shared = shared};
      added.hardness = family_hardness(wanted, &added);
      PUSH(arena, *constructions, added);
    }
  return CM_OK;
}
