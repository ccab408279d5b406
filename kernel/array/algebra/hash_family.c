/* Covering perfect hash families (Sherwood, Martirosyan and Colbourn): a few blocks of linear rows,
   such that any set of columns has independent vectors in some block. Blocks that share their first
   coordinates share rows too (Colbourn and Lanus). The vectors are found by annealing. */
#include <string.h>

#include "kernel/array/algebra/linear.h"
#include "kernel/array/algebra/recipe.h"

enum { LONGEST_VECTOR = 8, MOST_BLOCKS = 32, MOST_SETS = 200000, ANY_STEP = -1, NO_STEP = -2 };

/* While columns are still being added, the best step is all but certain. */
static const double PLACING_RISK = 0.01;

typedef struct family {
  attempt *run;
  galois field;
  size_t length, blocks, shared;
  double risk;
  size_t columns;    /* placed so far */
  uint16_t *vectors; /* for each block and column */
  /* The column in question, against each set of one column fewer than the strength: */
  size_t column, sets;
  uint16_t *normals;  /* for each block and set, a form that is 0 on the set's span */
  uint16_t *values;   /* for each set and block, that form at the column's vector */
  uint32_t *covering; /* for each set, the blocks in which that is not 0 */
  uint32_t *misses;   /* for each element of the field */
} family;

static uint16_t *vector_of(const family *all, size_t block, size_t column) {
  return all->vectors + (block * all->run->wanted->columns + column) * all->length;
}

/* From `count` forms, makes one fewer that span those that are 0 at the vector. If all are, the set
   is dependent, and the result is 0. */
static void eliminate(const family *all, const uint16_t *forms, size_t count,
                      const uint16_t *vector, uint16_t *fewer) {
  const galois *field = &all->field;
  size_t length = all->length, pivot = count;
  uint16_t values[LONGEST_VECTOR];
  for (size_t i = 0; i < count; i++) {
    values[i] = galois_dot(field, forms + i * length, vector, length);
    pivot = values[i] ? i : pivot;
  }
  if (pivot == count) {
    memset(fewer, 0, (count - 1) * length * sizeof *fewer);
    return;
  }
  uint16_t scale = field->negatives[field->inverses[values[pivot]]];
  for (size_t i = 0; i < count; i++)
    for (size_t k = 0, factor = galois_multiply(field, scale, values[i]); i != pivot && k < length;
         k++)
      *fewer++ = galois_add(field, forms[i * length + k],
                            galois_multiply(field, factor, forms[pivot * length + k]));
}

static uint16_t *list_normals(family *all, size_t block, const uint16_t *forms, size_t count,
                              size_t end, uint16_t *out) {
  for (size_t c = 0; c < end; c++) {
    uint16_t fewer[LONGEST_VECTOR * LONGEST_VECTOR];
    if (c == all->column || c + 2 < count)
      continue;
    eliminate(all, forms, count, vector_of(all, block, c), count == 2 ? out : fewer);
    all->run->work += 2 * count * all->length;
    out = count == 2 ? out + all->length : list_normals(all, block, fewer, count - 1, c, out);
  }
  return out;
}

static const uint16_t *normal_of(const family *all, size_t block, size_t set) {
  return all->normals + (block * all->sets + set) * all->length;
}

/* Returns the number of the column's sets that no block covers. */
static size_t take_up_column(family *all, size_t column) {
  uint16_t identity[LONGEST_VECTOR * LONGEST_VECTOR] = {0}, *end = all->normals;
  for (size_t i = 0; i < all->length; i++)
    identity[i * all->length + i] = 1;
  all->column = column;
  for (size_t b = 0; b < all->blocks; b++)
    end = list_normals(all, b, identity, all->length, all->columns, end);
  all->sets = choose_exactly(all->columns - 1, all->length - 1);
  size_t uncovered = 0;
  for (size_t s = 0; s < all->sets; s++) {
    all->covering[s] = 0;
    for (size_t b = 0; b < all->blocks; b++) {
      uint16_t *value = &all->values[s * all->blocks + b];
      *value =
          galois_dot(&all->field, normal_of(all, b, s), vector_of(all, b, column), all->length);
      all->covering[s] += *value != 0;
    }
    uncovered += !all->covering[s];
  }
  all->run->work += 20 + all->sets * all->blocks * all->length;
  return uncovered;
}

/* What, added to a coordinate in blocks `first` to `end`, would leave the set uncovered. */
static int fatal_step(const family *all, size_t set, size_t coordinate, size_t first, size_t end) {
  const galois *field = &all->field;
  size_t covering = 0;
  int fatal = ANY_STEP;
  for (size_t b = first; b < end && all->covering[set] <= end - first; b++) {
    uint16_t value = all->values[set * all->blocks + b], slope = normal_of(all, b, set)[coordinate];
    int own = galois_multiply(field, field->negatives[value], field->inverses[slope]);
    if (slope ? fatal != ANY_STEP && fatal != own : value != 0)
      return NO_STEP;
    fatal = slope ? own : fatal;
    covering += value != 0;
  }
  return covering == all->covering[set] ? fatal : NO_STEP;
}

/* Mostly one of the steps that leave the fewest sets uncovered. */
static size_t draw_step(family *all) {
  uint32_t fewest = UINT32_MAX;
  for (size_t step = 0; step < all->field.order; step++)
    fewest = MIN(fewest, all->misses[step]);
  for (;;) {
    size_t step = rng_below(&all->run->random, all->field.order);
    if (take_risk(&all->run->random, all->misses[step] - fewest, all->risk))
      return step;
  }
}

/* Returns by how many the uncovered sets grow. */
static int64_t redraw_coordinate(family *all, size_t coordinate, size_t first, size_t end) {
  const galois *field = &all->field;
  memset(all->misses, 0, field->order * sizeof *all->misses);
  for (size_t s = 0; s < all->sets; s++) {
    int fatal = fatal_step(all, s, coordinate, first, end);
    if (fatal >= 0)
      all->misses[fatal]++;
  }
  size_t step = draw_step(all);
  for (size_t b = first; step && b < end; b++) {
    uint16_t *changed = &vector_of(all, b, all->column)[coordinate];
    *changed = galois_add(field, *changed, step);
    for (size_t s = 0; s < all->sets; s++) {
      uint16_t *value = &all->values[s * all->blocks + b];
      all->covering[s] -= *value != 0;
      *value =
          galois_add(field, *value, galois_multiply(field, step, normal_of(all, b, s)[coordinate]));
      all->covering[s] += *value != 0;
    }
  }
  all->run->work += 10 * field->order + all->sets * (end - first) * (step ? 7 : 4);
  return (int64_t)all->misses[step] - all->misses[0];
}

static int64_t improve_column(family *all, int64_t uncovered) {
  for (size_t i = 0; i < all->length && uncovered; i++)
    if (i < all->shared)
      uncovered += redraw_coordinate(all, i, 0, all->blocks);
    else
      for (size_t b = 0; b < all->blocks && uncovered; b++)
        uncovered += redraw_coordinate(all, i, b, b + 1);
  return uncovered;
}

static void draw_column(family *all, size_t column) {
  for (size_t b = 0; b < all->blocks; b++)
    for (size_t i = 0; i < all->length; i++) {
      uint16_t drawn = i ? (uint16_t)rng_below(&all->run->random, all->field.order) : 1;
      vector_of(all, b, column)[i] = b && i < all->shared ? vector_of(all, 0, column)[i] : drawn;
    }
}

static bool anneal(family *all) {
  attempt *run = all->run;
  int64_t uncovered = 0;
  for (size_t c = 0; c < run->wanted->columns && run->work < run->allowed; c++) {
    draw_column(all, c);
    all->columns = c + 1;
    uncovered += (int64_t)take_up_column(all, c);
    uncovered = improve_column(all, uncovered);
  }
  while (uncovered && run->work < run->allowed) {
    all->risk = falling_risk(run);
    take_up_column(all, rng_below(&run->random, all->columns));
    uncovered = improve_column(all, uncovered);
  }
  return !uncovered && all->columns == run->wanted->columns;
}

static cm_status cook_family(const recipe *chosen, attempt *run) {
  const shape *wanted = run->wanted;
  family all = {run, .length = wanted->strength, .blocks = chosen->parts, .shared = chosen->shared,
                .risk = PLACING_RISK};
  size_t sets = choose_exactly(wanted->columns - 1, all.length - 1);
  TRY(galois_open(run->scratch, chosen->order, &all.field));
  ALLOC(run->scratch, all.vectors, all.blocks * wanted->columns * all.length);
  ALLOC(run->scratch, all.normals, all.blocks * sets * all.length);
  ALLOC(run->scratch, all.values, sets * all.blocks);
  ALLOC(run->scratch, all.covering, sets);
  ALLOC(run->scratch, all.misses, chosen->order);
  if (!anneal(&all))
    return CM_OK;
  for (size_t b = 0; b < all.blocks; b++)
    TRY(add_linear_rows(&all.field, vector_of(&all, b, 0), all.length, b ? all.shared : SIZE_MAX,
                        run->scratch, run->made));
  return CM_OK;
}

/* The chance that `count` random vectors of this length are independent. */
static double chance_of_independence(double order, size_t count, size_t length) {
  double chance = 1;
  for (size_t i = 0; i < count; i++)
    chance *= 1 - 1 / power(order, length - i);
  return chance;
}

static double family_hardness(const shape *wanted, const recipe *each) {
  double order = (double)each->order;
  size_t length = wanted->strength, shared = MAX(each->shared, 1), own = length - shared;
  double spans = chance_of_independence(order, shared - 1, length - 1);
  double misses = 1 - spans * (1 - power(1 - chance_of_independence(order, own, own), each->parts));
  size_t coordinates =
      (wanted->columns - 1) * (each->shared + each->parts * (length - each->shared));
  return choose(wanted->columns, length) * misses / ((double)coordinates * natural_log(order));
}

cm_status list_hash_families(arena *arena, const shape *wanted, size_t rows, recipe_list *recipes) {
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
      recipe added = {cook_family, (size_t)size, .order = order, .parts = blocks, .shared = shared};
      added.hardness = family_hardness(wanted, &added);
      PUSH(arena, *recipes, added);
    }
  return CM_OK;
}
