#include "kernel/logic/arithmetic/integer_program.h"

#include <isl/ctx.h>
#include <isl/mat.h>
#include <isl/options.h>
#include <isl/point.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>

#include "kernel/logic/arithmetic/simplex.h"

/* In isl's own count, for one linear program: about a second. */
enum { MOST_OPERATIONS = 2000000 };

/* Of the simplex method, before isl takes over. */
enum { MOST_BRANCHES = 32 };

enum { ENVELOPE_ROWS = 4, CHUNKS = sizeof(int128) / sizeof(uint64_t) };

struct integer_solver {
  arena *scratch, *matrices; /* for one integer program, and for one linear program */
  isl_ctx *isl;
};

static void release(void *isl) { isl_ctx_free(isl); }

cm_status integer_solver_open(arena *arena, integer_solver **opened) {
  integer_solver *engine;
  ALLOC(arena, engine, 1);
  NEED(engine->scratch = arena_child(arena));
  NEED(engine->matrices = arena_child(arena));
  NEED(engine->isl = isl_ctx_alloc());
  TRY(arena_defer(arena, release, engine->isl));
  isl_options_set_on_error(engine->isl, ISL_ON_ERROR_CONTINUE);
  isl_ctx_set_max_operations(engine->isl, MOST_OPERATIONS);
  *opened = engine;
  return CM_OK;
}

/* ---- One linear program ---- */

/* Appends a row without factors, and returns those. */
static int128 *add_row(linear_program *made, int128 constant, bool equality) {
  made->limits[made->height] = (interval){-constant, equality ? -constant : NO_UPPER_LIMIT};
  return made->factors + made->height++ * made->width;
}

/* (left - a) * (right - b) has a known sign at each corner (a, b) of the factors' box. */
static void add_envelope(linear_program *made, product_constraint product) {
  for (unsigned corner = 0; corner < ENVELOPE_ROWS; corner++) {
    int128 a = corner & 1 ? made->box[product.left].high : made->box[product.left].low;
    int128 b = corner & 2 ? made->box[product.right].high : made->box[product.right].low;
    int sign = corner == 1 || corner == 2 ? -1 : 1;
    int128 *factors = add_row(made, sign * a * b, false);
    factors[product.result] += sign;
    factors[product.left] -= sign * b;
    factors[product.right] -= sign * a;
  }
}

static cm_status relax(arena *arena, const integer_program *program, const interval *box,
                       linear_program *made) {
  size_t most_rows = program->rows.count + ENVELOPE_ROWS * program->products.count;
  *made = (linear_program){program->bounds.count, .box = box};
  ALLOC(arena, made->factors, most_rows * made->width);
  ALLOC(arena, made->limits, most_rows);
  for (size_t r = 0; r < program->rows.count; r++) {
    linear_constraint row = program->rows.items[r];
    if (row.form.count == 1)
      continue; /* it is in the box */
    int128 *factors = add_row(made, row.form.constant, row.equality);
    for (size_t i = 0; i < row.form.count; i++)
      factors[row.form.addends[i].unknown] = row.form.addends[i].factor;
  }
  for (size_t p = 0; p < program->products.count; p++)
    add_envelope(made, program->products.items[p]);
  return CM_OK;
}

/* isl's functions take NULL for any object and pass it on, so a failure is checked once. */
typedef struct constraint_matrix {
  isl_ctx *isl;
  isl_mat *cells; /* a row has its constant, then a factor for each unknown */
  int rows;
} constraint_matrix;

static void set_in_last_row(constraint_matrix *matrix, size_t column, int128 value) {
  uint128 size = (uint128)int128_abs(value);
  uint64_t chunks[CHUNKS] = {(uint64_t)size, (uint64_t)(size >> 64)};
  isl_val *number = isl_val_int_from_chunks(matrix->isl, CHUNKS, sizeof *chunks, chunks);
  matrix->cells = isl_mat_set_element_val(matrix->cells, matrix->rows - 1, (int)column,
                                          value < 0 ? isl_val_neg(number) : number);
}

static void start_row(constraint_matrix *matrix, int128 constant) {
  matrix->cells = isl_mat_add_zero_rows(matrix->cells, 1);
  matrix->rows++;
  set_in_last_row(matrix, 0, constant);
}

static isl_basic_set *as_basic_set(isl_ctx *isl, const linear_program *program) {
  unsigned width = (unsigned)program->width;
  constraint_matrix equalities = {isl, isl_mat_alloc(isl, 0, width + 1), 0};
  constraint_matrix inequalities = {isl, isl_mat_alloc(isl, 0, width + 1), 0};
  for (size_t unknown = 0; unknown < width; unknown++) {
    start_row(&inequalities, -program->box[unknown].low);
    set_in_last_row(&inequalities, 1 + unknown, 1);
    start_row(&inequalities, program->box[unknown].high);
    set_in_last_row(&inequalities, 1 + unknown, -1);
  }
  for (size_t r = 0; r < program->height; r++) {
    interval limits = program->limits[r];
    constraint_matrix *matrix = limits.low == limits.high ? &equalities : &inequalities;
    start_row(matrix, -limits.low);
    for (size_t unknown = 0; unknown < width; unknown++)
      if (program->factors[r * width + unknown])
        set_in_last_row(matrix, 1 + unknown, program->factors[r * width + unknown]);
  }
  return isl_basic_set_from_constraint_matrices(isl_space_set_alloc(isl, 0, width),
                                                equalities.cells, inequalities.cells, isl_dim_cst,
                                                isl_dim_set, isl_dim_param, isl_dim_div);
}

static int128 coordinate(isl_point *sample, size_t unknown) {
  isl_val *number = isl_point_get_coordinate_val(sample, isl_dim_set, (int)unknown);
  uint64_t chunks[CHUNKS] = {0};
  isl_val_get_abs_num_chunks(number, sizeof *chunks, chunks);
  int128 size = (int128)((uint128)chunks[1] << 64 | chunks[0]);
  int sign = isl_val_sgn(number);
  isl_val_free(number);
  return sign * size;
}

static cm_status solve_by_isl(isl_ctx *isl, const linear_program *program, int128 *point,
                              answer *found) {
  isl_ctx_reset_operations(isl);
  isl_ctx_reset_error(isl);
  isl_point *sample = isl_basic_set_sample_point(as_basic_set(isl, program));
  *found = isl_point_is_void(sample) == isl_bool_true ? ANSWER_NO : ANSWER_YES;
  for (size_t unknown = 0; sample && *found == ANSWER_YES && unknown < program->width; unknown++)
    point[unknown] = coordinate(sample, unknown);
  if (!sample || isl_ctx_last_error(isl) != isl_error_none)
    *found = ANSWER_UNKNOWN;
  isl_point_free(sample);
  return isl_ctx_last_error(isl) == isl_error_alloc ? CM_NO_MEMORY : CM_OK;
}

/* isl settles any program, but takes tens of times as long over the small ones that most are.
   `*method` is the strongest to try, and then the one that answered. */
static cm_status solve_relaxation(integer_solver *engine, const integer_program *program,
                                  const interval *box, linear_method *method, int128 *point,
                                  answer *found) {
  size_t given = *method == BY_SIMPLEX ? 0 : MOST_BRANCHES, left = given;
  linear_program relaxed;
  arena_clear(engine->matrices);
  TRY(relax(engine->matrices, program, box, &relaxed));
  TRY(simplex_solve(engine->matrices, &relaxed, &left, point, found));
  if (*found == ANSWER_UNKNOWN && *method == BY_ISL)
    return solve_by_isl(engine->isl, &relaxed, point, found);
  *method = left < given ? BY_BRANCHING : BY_SIMPLEX;
  return CM_OK;
}

/* ---- Bounds ---- */

/* Narrows the box so that the form can be at least 0. False if it cannot. */
static bool tighten(linear_form form, int sign, interval *box) {
  interval range;
  if (!form_range(form, box, &range))
    return true;
  int128 slack = sign > 0 ? range.high : -range.low;
  for (size_t i = 0; slack >= 0 && i < form.count; i++) {
    interval *within = &box[form.addends[i].unknown];
    int128 factor = (int128)sign * form.addends[i].factor;
    int128 room = floor_divide(slack, int128_abs(factor));
    if (room < within->high - within->low)
      *within = factor > 0 ? (interval){within->high - room, within->high}
                           : (interval){within->low, within->low + room};
  }
  return slack >= 0;
}

/* Bound propagation settles most programs without isl, and makes the envelopes tight. Its
   sweeps go both ways, so that a bound passes along a whole chain of equalities. */
static bool propagate_bounds(const integer_program *program, interval *box) {
  enum { ROUNDS = 4 };
  for (size_t round = 0; round < ROUNDS; round++) {
    for (size_t r = 0; r < program->rows.count; r++) {
      linear_constraint row = program->rows.items[round % 2 ? r : program->rows.count - 1 - r];
      if (!tighten(row.form, 1, box) || (row.equality && !tighten(row.form, -1, box)))
        return false;
    }
    for (size_t p = 0; p < program->products.count; p++) {
      product_constraint product = program->products.items[p];
      interval range, *within = &box[product.result];
      interval_multiply(box[product.left], box[product.right], &range);
      *within = (interval){MAX(within->low, range.low), MIN(within->high, range.high)};
      if (within->low > within->high)
        return false;
    }
  }
  return true;
}

/* ---- Branch and bound ---- */

/* An equality defines its last unknown, mostly by what the rows after it define. */
static void follow_equalities(const integer_program *program, const interval *box, int128 *point) {
  for (size_t r = program->rows.count; r--;) {
    linear_constraint row = program->rows.items[r];
    addend last = row.form.addends[row.form.count - 1];
    int128 excess, moved;
    if (row.equality && last.factor == 1 && form_value(row.form, point, &excess) &&
        int128_add(point[last.unknown], -excess, &moved))
      point[last.unknown] = MIN(MAX(moved, box[last.unknown].low), box[last.unknown].high);
  }
}

/* Moves the point into the box, and tells whether it is then a solution. */
static bool nearest_point_solves(const integer_program *program, const interval *box,
                                 int128 *point) {
  for (size_t unknown = 0; unknown < program->bounds.count; unknown++)
    point[unknown] = MIN(MAX(point[unknown], box[unknown].low), box[unknown].high);
  follow_equalities(program, box, point);
  for (size_t p = 0; p < program->products.count; p++) {
    product_constraint product = program->products.items[p];
    point[product.result] = point[product.left] * point[product.right];
  }
  for (size_t r = 0; r < program->rows.count; r++) {
    int128 value;
    linear_constraint row = program->rows.items[r];
    if (!form_value(row.form, point, &value) || value < 0 || (row.equality && value))
      return false;
  }
  return true;
}

/* Of the products that the point gets wrong, the factor with the fewest values; or SIZE_MAX. */
static size_t branching_factor(const integer_program *program, const interval *box,
                               const int128 *point) {
  size_t best = SIZE_MAX;
  for (size_t p = 0; p < program->products.count; p++) {
    product_constraint product = program->products.items[p];
    if (point[product.result] == point[product.left] * point[product.right])
      continue;
    for (size_t side = 0; side < 2; side++) {
      size_t factor = side ? product.right : product.left;
      if (best == SIZE_MAX || box[factor].high - box[factor].low < box[best].high - box[best].low)
        best = factor;
    }
  }
  return best;
}

typedef struct box_queue {
  arena *arena;
  size_t width;
  LIST(interval *) boxes;
  size_t next;
} box_queue;

static cm_status queue_box(box_queue *open, const interval *box, size_t factor, interval within) {
  interval *part;
  NEED(part = arena_copy(open->arena, box, open->width, sizeof *box));
  part[factor] = within;
  PUSH(open->arena, open->boxes, part);
  return CM_OK;
}

/* Fixing the factor makes its products linear, which finds most solutions at once. The halves are
   what makes a proof. */
static cm_status branch(box_queue *open, const interval *box, size_t factor, int128 value) {
  interval within = box[factor];
  int128 middle = within.low + (within.high - within.low) / 2;
  TRY(queue_box(open, box, factor, (interval){value, value}));
  /* The fixed box is next, ahead of the wider ones that wait. */
  interval **boxes = open->boxes.items, *fixed = boxes[--open->boxes.count];
  boxes[--open->next] = fixed;
  TRY(queue_box(open, box, factor, (interval){within.low, middle}));
  return queue_box(open, box, factor, (interval){middle + 1, within.high});
}

cm_status integer_solve(integer_solver *engine, const integer_program *program, uint64_t *budget,
                        linear_method *method, int128 *point, answer *found) {
  arena_clear(engine->scratch);
  box_queue open = {engine->scratch, .width = program->bounds.count};
  TRY(queue_box(&open, program->bounds.items, 0, program->bounds.items[0]));
  bool settled = true;
  linear_method needed = BY_SIMPLEX;
  while (open.next < open.boxes.count) {
    interval *box = open.boxes.items[open.next++];
    if (!propagate_bounds(program, box))
      continue;
    *found = nearest_point_solves(program, box, point) ? ANSWER_YES : ANSWER_UNKNOWN;
    if (*found == ANSWER_YES || !*budget)
      return CM_OK;
    --*budget;
    linear_method used = *method;
    TRY(solve_relaxation(engine, program, box, &used, point, found));
    needed = MAX(needed, used);
    settled &= *found != ANSWER_UNKNOWN;
    if (*found != ANSWER_YES)
      continue;
    size_t factor = branching_factor(program, box, point);
    if (factor == SIZE_MAX)
      return CM_OK;
    TRY(branch(&open, box, factor, point[factor]));
  }
  *found = settled ? ANSWER_NO : ANSWER_UNKNOWN;
  *method = needed;
  return CM_OK;
}
