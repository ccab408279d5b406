/* Bucket elimination, after conditioning on a cutset (Dechter, 1999). A table holds, for the values
   of the columns that are left, in how many ways those that are gone can be set. Values that no
   clause so far tells apart share an entry, which keeps the table small. Each assignment of the
   cutset is a work item. */
#include "kernel/params/count/bucket_count.h"

#include "kernel/params/encoding/row_builder.h"
#include "partition/workers.h"

enum {
  MOST_COLUMNS = 32,
  MOST_CLAUSES = 2000,
  LARGEST_TABLE = 1 << 16,   /* in entries: the cutset grows until a table fits a core's cache */
  LARGEST_OUTLIER = 1 << 24, /* the same, under an assignment that the plan did not foresee */
  ITEM_WORK = 1 << 12,       /* in entries, for an assignment of the cutset beside its tables */
};

/* A partition of a column's values, each class a bit mask. */
typedef struct value_classes {
  size_t count;
  uint64_t masks[WORD_BITS];
} value_classes;

typedef struct masked_clause {
  uint64_t masks[MOST_COLUMNS]; /* the values that satisfy it */
} masked_clause;

/* What is left to count under some assumptions. */
typedef struct open_clauses {
  LIST(masked_clause) clauses;
  value_classes classes[MOST_COLUMNS];
} open_clauses;

typedef struct bucket_worker {
  arena *arena;
  domains domains;
  uint64_t rows;
} bucket_worker;

typedef struct bucket_plan {
  const space *space;
  size_t count;
  uint32_t columns[MOST_COLUMNS]; /* in the order of their elimination */
  size_t cutset_size;
  uint32_t cutset[MOST_COLUMNS];
  bucket_worker *workers;
} bucket_plan;

static uint64_t values_in(const space *space, uint32_t column, const uint64_t *literals) {
  uint64_t values = 0;
  for (size_t v = 0; v < space_size(space, column); v++)
    values |= (uint64_t)bit_get(literals, space->first.items[column] + v) << v;
  return values;
}

static uint64_t values_of_term(const space *space, const clause_term *term) {
  size_t first = space->first.items[term->column], base = (size_t)term->word * WORD_BITS;
  return first >= base ? term->mask >> (first - base) : term->mask << (base - first);
}

static cm_status list_open_clauses(arena *arena, const bucket_plan *plan, const domains *state,
                                   open_clauses *left) {
  const space *space = plan->space;
  left->clauses.count = 0;
  for (size_t i = 0; i < plan->count; i++)
    left->classes[i] = (value_classes){1, {values_in(space, plan->columns[i], state->possible)}};
  for (size_t clause = 0; clause < space->clauses.count; clause++) {
    masked_clause added = {0};
    bool satisfied = false;
    for (const clause_term *each = clause_start(space, clause);
         each < clause_start(space, clause + 1); each++) {
      size_t i = 0;
      while (plan->columns[i] != each->column)
        i++;
      added.masks[i] |= values_of_term(space, each) & left->classes[i].masks[0];
      satisfied |= added.masks[i] == left->classes[i].masks[0];
    }
    if (!satisfied)
      PUSH(arena, left->clauses, added);
  }
  return CM_OK;
}

static void split_classes(value_classes *classes, uint64_t mask) {
  for (size_t k = classes->count; mask && k--;)
    if ((classes->masks[k] & mask) && (classes->masks[k] & ~mask)) {
      classes->masks[classes->count++] = classes->masks[k] & mask;
      classes->masks[k] &= ~mask;
    }
}

/* Splits the classes by the clauses of column `gone`, and returns the size of the table that is
   left without it and the columns before `first`. */
static double split_by_bucket(const open_clauses *left, size_t gone, size_t first, size_t end,
                              value_classes *classes) {
  for (size_t k = 0; k < left->clauses.count; k++) {
    const masked_clause *each = &left->clauses.items[k];
    for (size_t i = first; each->masks[gone] && i < end; i++)
      split_classes(&classes[i], each->masks[i]);
  }
  double size = 1;
  for (size_t i = first; i < end; i++)
    size *= i == gone ? 1 : (double)classes[i].count;
  return size;
}

static void drop_bucket(open_clauses *left, size_t gone) {
  size_t kept = 0;
  for (size_t c = 0; c < left->clauses.count; c++)
    if (!left->clauses.items[c].masks[gone])
      left->clauses.items[kept++] = left->clauses.items[c];
  left->clauses.count = kept;
}

/* ---- Eliminating --------------------------------------------------------------------------- */

/* What a class of values comes to in one step. */
typedef struct class_effect {
  size_t offset;        /* in the old table */
  uint64_t unsatisfied; /* the clauses of the bucket that it does nothing for */
  uint64_t values;      /* how many */
} class_effect;

typedef struct bucket_step {
  size_t gone;
  const value_classes *classes;
  class_effect effects[MOST_COLUMNS][WORD_BITS];
  const uint64_t *old;
} bucket_step;

/* The sum over the classes of the column that goes, of those that leave no clause broken. */
static inline uint64_t count_ways(const bucket_step *step, size_t offset, uint64_t broken) {
  const class_effect *each = step->effects[step->gone];
  const uint64_t *old = step->old + offset;
  uint64_t ways = 0;
  for (size_t left = step->classes[step->gone].count; left; left--, each++)
    ways += old[each->offset] * (broken & each->unsatisfied ? 0 : each->values);
  return ways;
}

/* Writes the entries for all classes of the columns below `end`; the lowest changes fastest. */
static uint64_t *fill_table(const bucket_step *step, size_t end, size_t offset, uint64_t broken,
                            uint64_t *restrict out) {
  if (end == step->gone + 1) {
    *out = count_ways(step, offset, broken);
    return out + 1;
  }
  const class_effect *each = step->effects[end - 1], *last = each + step->classes[end - 1].count;
  for (; each < last; each++)
    if (end == step->gone + 2)
      *out++ = count_ways(step, offset + each->offset, broken & each->unsatisfied);
    else
      out = fill_table(step, end - 1, offset + each->offset, broken & each->unsatisfied, out);
  return out;
}

/* Returns the number of clauses in the bucket; only the first 64 have a bit. */
static size_t find_effects(const open_clauses *left, size_t end, bucket_step *step) {
  size_t clauses = 0;
  for (size_t i = step->gone, stride = 1; i < end; stride *= left->classes[i++].count)
    for (size_t k = 0; k < step->classes[i].count; k++) {
      uint64_t own = step->classes[i].masks[k], satisfied = 0;
      size_t old = 0;
      while (!(left->classes[i].masks[old] & own))
        old++;
      clauses = 0;
      for (size_t c = 0; c < left->clauses.count; c++)
        if (left->clauses.items[c].masks[step->gone])
          satisfied |= (uint64_t)((left->clauses.items[c].masks[i] & own) != 0)
                       << clauses++ % WORD_BITS;
      step->effects[i][k] = (class_effect){old * stride, ~satisfied, count_ones(own)};
    }
  return clauses;
}

static cm_status eliminate_all(arena *scratch, size_t end, open_clauses *left, uint64_t *rows) {
  LIST(uint64_t) tables[2] = {0};
  value_classes *classes;
  bucket_step *step;
  ALLOC(scratch, classes, end);
  ALLOC(scratch, step, 1);
  PUSH(scratch, tables[0], 1);
  memcpy(classes, left->classes, end * sizeof *classes);
  for (step->classes = classes; step->gone < end; step->gone++) {
    double size = split_by_bucket(left, step->gone, step->gone, end, classes);
    size_t clauses = find_effects(left, end, step), next = (step->gone + 1) % 2;
    if (clauses > WORD_BITS || size > LARGEST_OUTLIER)
      return CM_OVER_LIMIT;
    RESERVE(scratch, tables[next], (size_t)size);
    step->old = tables[!next].items;
    fill_table(step, end, 0, low_ones(clauses), tables[next].items);
    memcpy(left->classes, classes, end * sizeof *classes);
    drop_bucket(left, step->gone);
  }
  *rows += tables[end % 2].items[0];
  return CM_OK;
}

static cm_status count_item(void *context, size_t item, size_t worker) {
  const bucket_plan *plan = context;
  const space *space = plan->space;
  bucket_worker *own = &plan->workers[worker];
  literal assumed[MOST_COLUMNS];
  size_t items = 1;
  for (size_t i = 0; i < plan->cutset_size; items *= space_size(space, plan->cutset[i++]))
    assumed[i] = space->first.items[plan->cutset[i]] +
                 (literal)(item / items % space_size(space, plan->cutset[i]));
  domains_undo(&own->domains, own->domains.root);
  if (!domains_assume_all(&own->domains, assumed, plan->cutset_size))
    return CM_OK;
  open_clauses *left;
  arena_clear(own->arena);
  ALLOC(own->arena, left, 1);
  TRY(list_open_clauses(own->arena, plan, &own->domains, left));
  TRY(eliminate_all(own->arena, plan->count, left, &own->rows));
  return progress(space->task->job, "counting", (double)item / (double)items);
}

/* ---- Planning ------------------------------------------------------------------------------ */

/* Orders the columns so that each leaves the smallest table. Returns the size of the largest, and
   adds that of all to `*entries`. */
static double order_columns(bucket_plan *plan, open_clauses *left, double *entries) {
  double largest = 0;
  for (size_t next = 0; next < plan->count; next++) {
    size_t best = next;
    double least = 0;
    for (size_t i = next; i < plan->count; i++) {
      value_classes classes[MOST_COLUMNS];
      memcpy(classes, left->classes, plan->count * sizeof *classes);
      double size = split_by_bucket(left, i, next, plan->count, classes);
      if (i == next || size < least) {
        best = i;
        least = size;
      }
    }
    split_by_bucket(left, best, next, plan->count, left->classes);
    drop_bucket(left, best);
    uint32_t column = plan->columns[best];
    plan->columns[best] = plan->columns[next];
    plan->columns[next] = column;
    left->classes[best] = left->classes[next];
    for (size_t c = 0; c < left->clauses.count; c++)
      left->clauses.items[c].masks[best] = left->clauses.items[c].masks[next];
    largest = MAX(largest, least);
    *entries += least;
  }
  return largest;
}

/* The place in the plan of the column that most clauses have. */
static size_t busiest_column(const bucket_plan *plan, const open_clauses *left) {
  size_t busiest = 0, most = 0;
  for (size_t i = 0; i < plan->count; i++) {
    size_t clauses = 0;
    for (size_t c = 0; c < left->clauses.count; c++)
      clauses += left->clauses.items[c].masks[i] != 0;
    busiest = clauses > most ? i : busiest;
    most = MAX(most, clauses);
  }
  return busiest;
}

/* One assignment of the cutset stands for all. Sets their number, and the work of each. */
static cm_status choose_cutset(arena *scratch, bucket_plan *plan, double *items, double *entries) {
  const space *space = plan->space;
  domains state;
  open_clauses *left;
  TRY(domains_open(scratch, space, &state));
  ALLOC(scratch, left, 1);
  for (*items = 1;;) {
    TRY(list_open_clauses(scratch, plan, &state, left));
    uint32_t column = plan->columns[busiest_column(plan, left)];
    *entries = ITEM_WORK;
    if (order_columns(plan, left, entries) <= LARGEST_TABLE)
      return CM_OK;
    literal each = space->first.items[column];
    while (!domains_assume(&state, each))
      if (++each == space->first.items[column + 1])
        return CM_OVER_LIMIT;
    plan->cutset[plan->cutset_size++] = column;
    *items *= (double)space_size(space, column);
  }
}

/* Whether each column fits a word, and so does the count. One more column is for negative values.
 */
static bool fits_words(const row_tree *tree) {
  uint64_t rows = 1;
  for (size_t level = 0; level < tree->levels.count; level++) {
    if (tree_parameter(tree, level)->values.count > WORD_BITS)
      return false;
    rows = saturating_multiply(rows, tree_parameter(tree, level)->values.count);
  }
  return rows < UINT64_MAX && tree->levels.count < MOST_COLUMNS;
}

static cm_status count_planned(arena *scratch, bucket_plan *plan, uint64_t budget, natural *count) {
  job *job = plan->space->task->job;
  double items, entries;
  TRY(choose_cutset(scratch, plan, &items, &entries));
  if (items * entries > (double)budget)
    return CM_OVER_LIMIT;
  size_t workers = items > 1 ? usable_workers(job) : 1;
  ALLOC(scratch, plan->workers, workers);
  for (size_t w = 0; w < workers; w++) {
    arena *own = arena_child(scratch);
    NEED(own && (plan->workers[w].arena = arena_child(own)));
    TRY(domains_open(own, plan->space, &plan->workers[w].domains));
  }
  TRY(parallel_for(job, workers, (size_t)items, count_item, plan));
  uint64_t rows = 0;
  for (size_t w = 0; w < workers; w++)
    rows += plan->workers[w].rows;
  return natural_set(job->arena, count, rows);
}

cm_status count_by_buckets(job *job, arena *scratch, const row_tree *tree, uint64_t budget,
                           natural *count) {
  const params *model = tree->model;
  if (params_result_count(model) || !fits_words(tree))
    return CM_OVER_LIMIT;
  tuple_criterion criterion;
  array_task task;
  solver *sat;
  bool any_valid;
  TRY(criterion_plain(scratch, model, 1, &criterion));
  TRY(task_open(job, scratch, &criterion, ANY_ROWS, &task));
  TRY(task_open_solver(&task, &sat, &any_valid));
  if (!any_valid)
    return natural_set(job->arena, count, 0);
  space space;
  TRY(space_open(scratch, &task, NULL, &space));
  /* A hidden column need not be decided by the others, so a row could count twice. */
  if (space.columns > space.shown || space.clauses.count > MOST_CLAUSES)
    return CM_OVER_LIMIT;
  bucket_plan plan = {.space = &space};
  for (size_t level = 0; level < tree->levels.count; level++)
    plan.columns[plan.count++] =
        space.column_of.items[space.literal_of[tree->levels.items[level]][0]];
  if (criterion.has_negatives)
    plan.columns[plan.count++] =
        space.column_of.items[space.literal_of[model->parameters.count][0]];
  return count_planned(scratch, &plan, budget, count);
}
