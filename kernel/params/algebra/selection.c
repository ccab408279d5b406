/* Choosing which of the constructions that take a search to try next. */
#include "kernel/params/algebra/construction.h"

static const double HOPELESS = 0.8; /* the hardness from which one is never tried */
static const double HARD = 0.5;     /* the hardness that halves its priority */
enum { HARDNESS_POWER = 10 };       /* how steeply the priority falls from there */

struct construction_set {
  arena *arena;
  shape wanted;
  construction_list constructions;
  uint64_t seed, attempts;
};

double power(double base, size_t exponent) {
  double result = 1;
  for (; exponent; exponent /= 2, base *= base)
    result *= exponent % 2 ? base : 1;
  return result;
}

/* To about four digits, for a number from 1 on. */
double natural_log(double number) {
  double halvings = 0;
  while (number > 2) {
    number /= 2;
    halvings++;
  }
  double ratio = (number - 1) / (number + 1), square = ratio * ratio;
  return halvings * 0.693147 + 2 * ratio * (1 + square / 3 + square * square / 5);
}

cm_status constructions_open(arena *arena, const shape *wanted, size_t rows, uint64_t seed,
                             construction_set **opened) {
  ALLOC(arena, *opened, 1);
  **opened = (construction_set){arena, *wanted, .seed = seed};
  TRY(list_cyclotomies(arena, wanted, rows, &(*opened)->constructions));
  TRY(list_hash_families(arena, wanted, rows, &(*opened)->constructions));
  return list_starters(arena, wanted, rows, &(*opened)->constructions);
}

static bool is_worth_trying(const construction *each, size_t rows) {
  return each->rows < rows && each->hardness < HOPELESS && !(each->exhaustive && each->tries);
}

/* Attempts go to the constructions that save many rows, look easy and have seldom failed. */
static double priority(const construction *each, size_t rows) {
  return (double)(rows - each->rows) / power((double)(1 + each->tries), 2) /
         (1 + power(each->hardness / HARD, HARDNESS_POWER));
}

cm_status constructions_try(construction_set *set, size_t rows, uint64_t allowed, uint64_t *work,
                            suite *made) {
  construction *chosen = NULL;
  for (size_t i = 0; i < set->constructions.count; i++) {
    construction *each = &set->constructions.items[i];
    if (is_worth_trying(each, rows) && (!chosen || priority(each, rows) > priority(chosen, rows)))
      chosen = each;
  }
  if (!chosen)
    return CM_OK;
  construction_attempt run = {&set->wanted,
                              arena_child(set->arena),
                              rng_stream(~set->seed, ++set->attempts),
                              10 * set->constructions.count,
                              allowed,
                              made};
  NEED(run.scratch);
  chosen->tries++;
  TRY(chosen->build(chosen, &run));
  *work += run.work;
  arena_free(run.scratch);
  return CM_OK;
}
