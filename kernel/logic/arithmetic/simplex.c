/* Dutertre and de Moura's simplex for bounded variables (2006) with Bland's rule, in whole numbers,
   under a depth-first branch and bound. */
#include "kernel/logic/arithmetic/simplex.h"

#include "base/map.h"
#include "base/sort.h"

enum { PIVOTS_PER_VARIABLE = 12 };

/* The variables are the unknowns, and then each row's sum. A row gives its basic variable as a sum
   of the others, whose values are whole, over a positive denominator, which stands last. */
typedef struct tableau {
  size_t width, height;
  int128 *cells;
  uint32_t *basic, *nonbasic; /* the variable of each row, and of each column */
  interval *bounds;           /* for each variable */
  int128 *values;             /* for each column */
  interval *rounded;          /* for each row, its value rounded down and up */
  size_t pivots_left, branches_left;
} tableau;

static int128 *row_at(const tableau *table, size_t row) {
  return table->cells + row * (table->width + 1);
}

/* Each function that returns a bool returns false on overflow. */

static bool add_product(int128 *sum, int128 a, int128 b) {
  int128 product;
  return int128_multiply(a, b, &product) && int128_add(*sum, product, sum);
}

static bool evaluate_row(tableau *table, size_t row) {
  const int128 *cells = row_at(table, row);
  int128 sum = 0, denominator = cells[table->width];
  for (size_t column = 0; column < table->width; column++)
    if (cells[column] && !add_product(&sum, cells[column], table->values[column]))
      return false;
  int128 whole = denominator == 1 ? sum : floor_divide(sum, denominator);
  table->rounded[row] = (interval){whole, whole + (whole * denominator != sum)};
  return true;
}

static void cancel_common_factor(int128 *cells, size_t count) {
  int128 common = cells[count - 1];
  for (size_t i = 0; common > 1 && i < count; i++)
    common = greatest_common_divisor(cells[i], common);
  for (size_t i = 0; common > 1 && i < count; i++)
    cells[i] = cells[i] ? floor_divide(cells[i], common) : 0;
}

/* Puts the row `solved` in the place of the column's variable. */
static bool substitute(size_t width, const int128 *solved, size_t column, int128 *cells) {
  int128 common = greatest_common_divisor(cells[column], solved[width]);
  int128 times = floor_divide(cells[column], common), scale = floor_divide(solved[width], common);
  cells[column] = 0;
  for (size_t i = 0; i <= width; i++) {
    if (scale > 1 && !int128_multiply(cells[i], scale, &cells[i]))
      return false;
    if (i < width && solved[i] && !add_product(&cells[i], solved[i], times))
      return false;
  }
  cancel_common_factor(cells, width + 1);
  return true;
}

/* The row's variable takes the column, with this value. */
static bool pivot(tableau *table, size_t row, size_t column, int128 value) {
  size_t width = table->width;
  int128 *solved = row_at(table, row), factor = solved[column];
  solved[column] = -solved[width];
  solved[width] = int128_abs(factor);
  for (size_t i = 0; factor > 0 && i < width; i++)
    solved[i] = -solved[i];
  uint32_t entering = table->nonbasic[column];
  table->nonbasic[column] = table->basic[row];
  table->basic[row] = entering;
  table->values[column] = value;
  for (size_t other = 0; other < table->height; other++) {
    int128 *cells = row_at(table, other);
    if (other != row && cells[column] &&
        !(substitute(width, solved, column, cells) && evaluate_row(table, other)))
      return false;
  }
  return evaluate_row(table, row);
}

/* Of the rows whose value is out of bounds, that of the first variable; or NO_INDEX. */
static uint32_t violated_row(const tableau *table) {
  uint32_t found = NO_INDEX;
  for (uint32_t row = 0; row < table->height; row++) {
    interval bounds = table->bounds[table->basic[row]], value = table->rounded[row];
    if ((value.low < bounds.low || value.high > bounds.high) &&
        (found == NO_INDEX || table->basic[row] < table->basic[found]))
      found = row;
  }
  return found;
}

/* Of the columns that can move the row's value that way, that of the first variable; or NO_INDEX.
 */
static uint32_t movable_column(const tableau *table, size_t row, bool up) {
  const int128 *cells = row_at(table, row);
  uint32_t found = NO_INDEX;
  for (uint32_t column = 0; column < table->width; column++) {
    interval bounds = table->bounds[table->nonbasic[column]];
    int128 stop = (cells[column] > 0) == up ? bounds.high : bounds.low;
    if (cells[column] && table->values[column] != stop &&
        (found == NO_INDEX || table->nonbasic[column] < table->nonbasic[found]))
      found = column;
  }
  return found;
}

/* Whether there is a solution in fractions. */
static answer make_feasible(tableau *table) {
  for (size_t column = 0; column < table->width; column++) {
    interval bounds = table->bounds[table->nonbasic[column]];
    table->values[column] = MIN(MAX(table->values[column], bounds.low), bounds.high);
  }
  for (size_t row = 0; row < table->height; row++)
    if (!evaluate_row(table, row))
      return ANSWER_UNKNOWN;
  for (uint32_t row; (row = violated_row(table)) != NO_INDEX;) {
    interval bounds = table->bounds[table->basic[row]];
    bool up = table->rounded[row].low < bounds.low;
    uint32_t column = movable_column(table, row, up);
    if (column == NO_INDEX)
      return ANSWER_NO;
    if (!table->pivots_left-- || !pivot(table, row, column, up ? bounds.low : bounds.high))
      return ANSWER_UNKNOWN;
  }
  return ANSWER_YES;
}

/* Of the unknowns that are fractions, the row of the one with the fewest values; or NO_INDEX. */
static uint32_t fractional_row(const tableau *table) {
  uint32_t found = NO_INDEX;
  int128 fewest = INT128_MAX;
  for (uint32_t row = 0; row < table->height; row++) {
    interval bounds = table->bounds[table->basic[row]], value = table->rounded[row];
    if (table->basic[row] < table->width && value.low < value.high &&
        bounds.high - bounds.low < fewest) {
      found = row;
      fewest = bounds.high - bounds.low;
    }
  }
  return found;
}

/* Only a no restores the bounds: any other answer ends the search. */
static answer make_whole(tableau *table) {
  answer found = make_feasible(table);
  uint32_t row = found == ANSWER_YES ? fractional_row(table) : NO_INDEX;
  if (row == NO_INDEX)
    return found;
  if (!table->branches_left)
    return ANSWER_UNKNOWN;
  table->branches_left--;
  interval *bounds = &table->bounds[table->basic[row]], whole = *bounds;
  interval halves[] = {{whole.low, table->rounded[row].low},
                       {table->rounded[row].high, whole.high}};
  for (size_t i = 0; i < COUNT_OF(halves); i++) {
    *bounds = halves[i];
    if ((found = make_whole(table)) != ANSWER_NO)
      return found;
  }
  *bounds = whole;
  return ANSWER_NO;
}

cm_status simplex_solve(arena *scratch, const linear_program *program, size_t *branches,
                        int128 *point, answer *found) {
  size_t width = program->width, height = program->height;
  tableau table = {width, height, .pivots_left = PIVOTS_PER_VARIABLE * (width + height),
                   .branches_left = *branches};
  ALLOC(scratch, table.cells, height * (width + 1));
  ALLOC(scratch, table.bounds, width + height);
  ALLOC(scratch, table.rounded, height);
  NEED(table.values = arena_copy(scratch, point, width, sizeof *point));
  NEED(table.nonbasic = identity_indexes(scratch, width + height));
  table.basic = table.nonbasic + width;
  memcpy(table.bounds, program->box, width * sizeof *table.bounds);
  for (size_t row = 0; row < height; row++) {
    memcpy(row_at(&table, row), program->factors + row * width, width * sizeof *table.cells);
    row_at(&table, row)[width] = 1;
    table.bounds[width + row] = program->limits[row];
  }
  *found = make_whole(&table);
  *branches = table.branches_left;
  for (size_t column = 0; *found == ANSWER_YES && column < width; column++)
    if (table.nonbasic[column] < width)
      point[table.nonbasic[column]] = table.values[column];
  for (size_t row = 0; *found == ANSWER_YES && row < height; row++)
    if (table.basic[row] < width)
      point[table.basic[row]] = table.rounded[row].low;
  return CM_OK;
}
