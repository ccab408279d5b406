/* The arrays that need no search. */
#include "base/bits.h"
#include "kernel/params/algebra/algebra.h"
#include "kernel/params/algebra/linear.h"

/* Kleitman and Spencer, and Katona: the least n with C(n - 1, ceil(n / 2)) columns. */
size_t binary_pair_rows(size_t columns) {
  for (size_t rows = 4;; rows++) {
    uint64_t most = 1;
    for (size_t i = 1; i <= (rows + 1) / 2; i++)
      most = most * (rows - i) / i;
    if (most >= columns)
      return rows;
  }
}

static uint64_t sperner_rows(const shape *wanted) {
  return wanted->strength == 2 && wanted->sizes[0] == 2 ? binary_pair_rows(wanted->columns)
                                                        : UINT64_MAX;
}

/* Each column has its ones in another half of the rows, and none in the last. */
static cm_status add_sperner(const shape *wanted, suite *made) {
  size_t rows = binary_pair_rows(wanted->columns);
  test *row;
  for (size_t r = 0; r < rows; r++)
    TRY(suite_add(made, &row));
  uint64_t ones = 0;
  for (size_t c = 0; c < wanted->columns; c++) {
    while (count_ones(++ones) != (rows + 1) / 2)
      continue;
    for (size_t r = 0; r < rows; r++)
      made->tests.items[r].cells[c] = (ones >> r) & 1;
  }
  return CM_OK;
}

/* Bush's orthogonal array has a row for each polynomial of a degree below the strength. */
static size_t bush_columns(size_t order, size_t strength) {
  return strength > order ? 0 : order + 1 + (strength == 3 && order % 2 == 0);
}

static size_t bush_order(const shape *wanted) {
  size_t order = galois_order_from(wanted->sizes[0]);
  while (bush_columns(order, wanted->strength) < wanted->columns)
    order = galois_order_from(order + 1);
  return order;
}

static uint64_t bush_rows(const shape *wanted) {
  uint64_t rows = 1, order = bush_order(wanted);
  for (size_t i = 0; i < wanted->strength; i++)
    rows = saturating_multiply(rows, order);
  return order <= LARGEST_FIELD ? rows : UINT64_MAX;
}

/* The powers of an element; past the elements, the highest coefficient and then the one below. */
static void set_curve_point(const galois *field, size_t point, size_t length, uint16_t *vector) {
  for (size_t i = 0; i < length; i++)
    if (point >= field->order)
      vector[i] = i == length - 1 - (point - field->order);
    else
      vector[i] = i ? galois_multiply(field, vector[i - 1], point) : 1;
}

static cm_status add_bush(const shape *wanted, suite *made) {
  galois field;
  uint16_t *vectors;
  TRY(galois_open(made->arena, bush_order(wanted), &field));
  ALLOC(made->arena, vectors, wanted->columns * wanted->strength);
  for (size_t c = 0; c < wanted->columns; c++)
    set_curve_point(&field, c, wanted->strength, vectors + c * wanted->strength);
  return add_linear_rows(&field, vectors, wanted->strength, wanted->strength, SIZE_MAX, made);
}

/* For pairs, a product of orthogonal arrays: each digit of a column's number picks its column in
   one of them. All but the first can do without their constant rows. */
static uint64_t product_rows(const shape *wanted) {
  uint64_t order = galois_order_from(wanted->sizes[0]), rows = order * order;
  for (size_t columns = order + 1; columns < wanted->columns; columns *= order)
    rows += order * order - order;
  return wanted->strength == 2 && order <= LARGEST_FIELD ? rows : UINT64_MAX;
}

static cm_status add_product(const shape *wanted, suite *made) {
  galois field;
  uint16_t *vectors;
  TRY(galois_open(made->arena, galois_order_from(wanted->sizes[0]), &field));
  ALLOC(made->arena, vectors, wanted->columns * 2);
  for (size_t place = 1, base = field.order + 1; place < wanted->columns; base = field.order) {
    for (size_t c = 0; c < wanted->columns; c++)
      set_curve_point(&field, c / place % base, 2, vectors + 2 * c);
    TRY(add_linear_rows(&field, vectors, 2, 2, place == 1 ? SIZE_MAX : 1, made));
    place *= base;
  }
  return CM_OK;
}

static const struct formula {
  uint64_t (*rows)(const shape *wanted); /* UINT64_MAX where it does not apply */
  cm_status (*add)(const shape *wanted, suite *made);
} formulas[] = {
    {sperner_rows, add_sperner},
    {bush_rows, add_bush},
    {product_rows, add_product},
};

cm_status algebra_by_formula(const shape *wanted, size_t rows, suite *made) {
  const struct formula *best = NULL;
  for (size_t i = 0; i < COUNT_OF(formulas); i++)
    if (formulas[i].rows(wanted) < rows) {
      best = &formulas[i];
      rows = best->rows(wanted);
    }
  return best ? best->add(wanted, made) : CM_OK;
}
