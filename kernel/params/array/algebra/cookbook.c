#include "kernel/params/array/algebra/recipe.h"

static const double HOPELESS = 0.8;

struct cookbook {
  arena *arena;
  shape wanted;
  recipe_list recipes;
  uint64_t seed, attempts;
};

double choose(size_t among, size_t count) {
  double ways = 1;
  for (size_t i = 1; i <= count; i++)
    ways = ways * (double)(among + i - count) / (double)i;
  return ways;
}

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

cm_status cookbook_open(arena *arena, const shape *wanted, size_t rows, uint64_t seed,
                        cookbook **opened) {
  ALLOC(arena, *opened, 1);
  **opened = (cookbook){arena, *wanted, .seed = seed};
  TRY(list_cyclotomies(arena, wanted, rows, &(*opened)->recipes));
  TRY(list_hash_families(arena, wanted, rows, &(*opened)->recipes));
  return list_starters(arena, wanted, rows, &(*opened)->recipes);
}

static bool is_worth_trying(const recipe *each, size_t rows) {
  return each->rows < rows && each->hardness < HOPELESS && !(each->exhaustive && each->tries);
}

/* Attempts go to the recipes that save many rows, look easy and have seldom failed. */
static double appeal(const recipe *each, size_t rows) {
  return (double)(rows - each->rows) / power((double)(1 + each->tries), 2) /
         (1 + power(2 * each->hardness, 10));
}

cm_status cookbook_try(cookbook *book, size_t rows, uint64_t allowed, uint64_t *work, suite *made) {
  recipe *chosen = NULL;
  for (size_t i = 0; i < book->recipes.count; i++) {
    recipe *each = &book->recipes.items[i];
    if (is_worth_trying(each, rows) && (!chosen || appeal(each, rows) > appeal(chosen, rows)))
      chosen = each;
  }
  if (!chosen)
    return CM_OK;
  attempt run = {&book->wanted,
                 arena_child(book->arena),
                 rng_stream(~book->seed, ++book->attempts),
                 10 * book->recipes.count,
                 allowed,
                 made};
  NEED(run.scratch);
  chosen->tries++;
  TRY(chosen->cook(chosen, &run));
  *work += run.work;
  arena_free(run.scratch);
  return CM_OK;
}
