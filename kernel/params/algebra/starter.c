/* Starters under a group (Meagher and Stevens; Lobb, Colbourn, Danziger, Stevens and
   Torres-Jimenez). The group rotates the first columns, and rotates the first symbols. A few rows
   that meet every orbit of tuples develop into a whole array, and annealing those is a far smaller
   problem. Tuples of fixed symbols alone are left for further rows. */
#include "kernel/params/algebra/construction.h"

enum {
  LONGEST_TUPLE = 6,     /* the highest strength that is tried */
  MOST_TUPLES = 1 << 20, /* whose orbits are listed */
  MOST_FIXED = 4,        /* symbols that the group leaves alone */
  MOST_STARTERS = 24,    /* rows that are annealed */
};
enum { EXEMPT = 1 }; /* the orbit of the tuples that are left for further rows; 0 is none yet */

/* The cooling schedule: the odds of taking a step that leaves one more orbit unmet. */
static const double FIRST_ODDS = 0.22, LAST_ODDS = 0.02;

/* A set of columns that has a given one, and what that one's symbol counts for in a tuple's number.
 */
typedef struct membership {
  uint32_t set, factor;
} membership;

typedef struct development {
  construction_attempt *run;
  const construction *plan;
  size_t length, columns, symbols;
  size_t sets, per_set, per_column;
  uint32_t *binomials;     /* for each column and count */
  membership *memberships; /* for each column */
  uint32_t *orbit_of;      /* for each tuple */
  uint32_t *meetings;      /* for each orbit, the starters' tuples in it */
  int64_t unmet;
  cell *starters;
  uint32_t *tuples; /* for each starter and set */
} development;

typedef struct tuple {
  uint32_t columns[LONGEST_TUPLE]; /* rising */
  cell symbols[LONGEST_TUPLE];
} tuple;

static size_t move_on(size_t each, size_t steps, size_t cycle) {
  return each < cycle ? (each + steps) % cycle : each;
}

static size_t number_of(const development *all, const tuple *each, size_t symbol_steps) {
  size_t set = 0, symbols = 0;
  for (size_t i = 0; i < all->length; i++) {
    set += all->binomials[each->columns[i] * LONGEST_TUPLE + i];
    symbols = symbols * all->symbols + move_on(each->symbols[i], symbol_steps, all->plan->order);
  }
  return set * all->per_set + symbols;
}

static tuple rotate_columns(const development *all, const tuple *each) {
  tuple moved = {0};
  for (size_t i = 0; i < all->length; i++) {
    size_t place = i, column = move_on(each->columns[i], 1, all->plan->cycle);
    for (; place && moved.columns[place - 1] > column; place--) {
      moved.columns[place] = moved.columns[place - 1];
      moved.symbols[place] = moved.symbols[place - 1];
    }
    moved.columns[place] = (uint32_t)column;
    moved.symbols[place] = each->symbols[i];
  }
  return moved;
}

static void label_orbit(development *all, tuple each) {
  bool moves = false;
  for (size_t i = 0; i < all->length; i++)
    moves |= each.symbols[i] < all->plan->order;
  uint32_t orbit = moves ? (uint32_t)(EXEMPT + ++all->unmet) : EXEMPT;
  for (size_t turn = 0; turn < all->plan->cycle; turn++, each = rotate_columns(all, &each))
    for (size_t steps = 0; steps < all->plan->order; steps++)
      all->orbit_of[number_of(all, &each, steps)] = orbit;
}

/* In the order of the sets' numbers. */
static void next_set(const development *all, tuple *each) {
  size_t i = 0;
  for (; i + 1 < all->length && each->columns[i] + 1 == each->columns[i + 1]; i++)
    each->columns[i] = (uint32_t)i;
  each->columns[i]++;
}

static cm_status find_orbits(development *all) {
  uint32_t *filled;
  ALLOC(all->run->scratch, filled, all->columns);
  tuple each = {.columns = {0, 1, 2, 3, 4, 5}};
  for (uint32_t set = 0; set < all->sets; set++, next_set(all, &each)) {
    for (size_t i = all->length, factor = 1; i--; factor *= all->symbols)
      all->memberships[each.columns[i] * all->per_column + filled[each.columns[i]]++] =
          (membership){set, (uint32_t)factor};
    for (size_t number = 0; number < all->per_set; number++) {
      if (all->orbit_of[set * all->per_set + number])
        continue;
      for (size_t i = all->length, rest = number; i--; rest /= all->symbols)
        each.symbols[i] = (cell)(rest % all->symbols);
      label_orbit(all, each);
    }
  }
  all->run->work += 5 * all->sets * all->per_set * all->length;
  return CM_OK;
}

static void set_symbol(development *all, size_t starter, size_t column, cell symbol) {
  const membership *own = all->memberships + column * all->per_column;
  uint32_t *tuples = all->tuples + starter * all->sets;
  uint32_t step = (uint32_t)(symbol - all->starters[starter * all->columns + column]);
  int64_t unmet = all->unmet;
  for (size_t i = 0; i < all->per_column; i++) {
    unmet += !--all->meetings[all->orbit_of[tuples[own[i].set]]];
    tuples[own[i].set] += step * own[i].factor;
    unmet -= !all->meetings[all->orbit_of[tuples[own[i].set]]]++;
  }
  all->unmet = unmet;
  all->starters[starter * all->columns + column] = symbol;
  all->run->work += 10 + 2 * all->per_column;
}

static void draw_starters(development *all) {
  all->meetings[EXEMPT] = 1;
  for (size_t s = 0; s < all->plan->parts; s++) {
    for (size_t set = 0; set < all->sets; set++) {
      all->tuples[s * all->sets + set] = (uint32_t)(set * all->per_set);
      all->unmet -= !all->meetings[all->orbit_of[set * all->per_set]]++;
    }
    for (size_t c = 0; c < all->columns; c++)
      set_symbol(all, s, c, (cell)rng_below(&all->run->random, all->symbols));
  }
}

static bool accept_step(construction_attempt *run, int64_t worse) {
  double odds = FIRST_ODDS + (LAST_ODDS - FIRST_ODDS) * (double)run->work / (double)run->allowed;
  return worse <= 0 ||
         (double)(rng_next(&run->random) >> 11) * 0x1p-53 < power(odds, (size_t)worse);
}

static void anneal(development *all) {
  construction_attempt *run = all->run;
  while (all->unmet && run->work < run->allowed) {
    size_t starter = rng_below(&run->random, all->plan->parts);
    size_t column = rng_below(&run->random, all->columns);
    cell old = all->starters[starter * all->columns + column];
    int64_t before = all->unmet;
    set_symbol(all, starter, column,
               (cell)((old + 1 + rng_below(&run->random, all->symbols - 1)) % all->symbols));
    if (!accept_step(run, all->unmet - before))
      set_symbol(all, starter, column, old);
  }
}

static cm_status develop(const development *all) {
  const construction *plan = all->plan;
  for (size_t r = 0; r < plan->parts * plan->cycle * plan->order; r++) {
    const cell *starter = all->starters + r / plan->order / plan->cycle * all->columns;
    test *row;
    TRY(suite_add(all->run->made, &row));
    for (size_t c = 0; c < all->run->wanted->columns; c++)
      row->cells[c] =
          (cell)move_on(starter[move_on(c, r / plan->order, plan->cycle)], r, plan->order);
  }
  return CM_OK;
}

static cm_status build_starters(const construction *chosen, construction_attempt *run) {
  const shape *wanted = run->wanted;
  development all = {run, chosen, wanted->strength, MAX(wanted->columns, chosen->cycle),
                     .symbols = wanted->sizes[0]};
  all.sets = choose_exactly(all.columns, all.length);
  all.per_set = (size_t)power((double)all.symbols, all.length);
  all.per_column = all.sets * all.length / all.columns;
  ALLOC(run->scratch, all.binomials, all.columns * LONGEST_TUPLE);
  ALLOC(run->scratch, all.memberships, all.sets * all.length);
  ALLOC(run->scratch, all.orbit_of, all.sets * all.per_set);
  ALLOC(run->scratch, all.starters, chosen->parts * all.columns);
  ALLOC(run->scratch, all.tuples, chosen->parts * all.sets);
  for (size_t c = 0; c < all.columns; c++)
    for (size_t i = 0; i < all.length; i++)
      all.binomials[c * LONGEST_TUPLE + i] = (uint32_t)choose_exactly(c, i + 1);
  TRY(find_orbits(&all));
  ALLOC(run->scratch, all.meetings, EXEMPT + 1 + (size_t)all.unmet);
  run->allowed += run->work;
  draw_starters(&all);
  anneal(&all);
  return all.unmet ? CM_OK : develop(&all);
}

/* Roughly, the rows that the tuples of fixed symbols take. */
static double further_rows(const shape *wanted, size_t fixed) {
  double each = power((double)fixed, wanted->strength);
  return fixed < 2 ? each
                   : each * (0.5 + 0.22 * (double)wanted->strength *
                                       natural_log((double)wanted->columns));
}

static cm_status list_for_group(arena *arena, const shape *wanted, size_t rows, construction added,
                                construction_list *constructions) {
  size_t columns = MAX(wanted->columns, added.cycle), symbols = wanted->sizes[0];
  double sets = choose(columns, wanted->strength),
         per_set = power((double)symbols, wanted->strength);
  double exempt = power((double)(symbols - added.order), wanted->strength);
  size_t group = added.cycle * added.order;
  if (sets * per_set > MOST_TUPLES)
    return CM_OK;
  for (added.parts = 1; added.parts <= MOST_STARTERS; added.parts++) {
    added.rows = added.parts * group + (size_t)further_rows(wanted, symbols - added.order);
    double missed =
        sets * (per_set - exempt) / (double)group * power(1 - 1 / per_set, added.parts * group);
    added.hardness = missed / ((double)(added.parts * columns) * natural_log((double)symbols));
    if (added.rows < rows && (double)(added.parts * group) >= per_set - exempt)
      PUSH(arena, *constructions, added);
  }
  return CM_OK;
}

cm_status list_starters(arena *arena, const shape *wanted, size_t rows,
                        construction_list *constructions) {
  size_t symbols = wanted->sizes[0];
  if (wanted->strength > LONGEST_TUPLE)
    return CM_OK;
  for (size_t cycle = wanted->columns - 1; cycle <= wanted->columns + 2; cycle++)
    for (size_t fixed = 0; fixed <= MOST_FIXED && fixed < symbols; fixed++)
      TRY(list_for_group(arena, wanted, rows,
                         (construction){build_starters, .order = symbols - fixed, .cycle = cycle},
                         constructions));
  return CM_OK;
}
