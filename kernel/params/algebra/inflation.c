/* An orthogonal array, inflated so that it fits columns of different sizes. The rows run through
   all tuples of the first columns. Each further column is a linear form of those values, modulo
   the order. With a Cauchy matrix for the forms, any set of columns decides all the others, and so
   holds all its tuples. */
#include "kernel/params/algebra/algebra.h"
#include "kernel/params/algebra/galois.h"

size_t inflation_field(const shape *wanted) {
  size_t strength = wanted->strength;
  size_t order = galois_order_from(MAX(wanted->sizes[strength], strength + 1));
  while (galois_order_from(order + 1) <= MIN(wanted->sizes[strength - 1], LARGEST_FIELD))
    order = galois_order_from(order + 1);
  return order <= LARGEST_FIELD && wanted->columns > strength + 1 ? order : 0;
}

uint64_t inflated_rows(const shape *wanted, size_t order) {
  uint64_t rows = 1;
  for (size_t c = 0; c < wanted->strength; c++)
    rows = saturating_multiply(rows, MAX(wanted->sizes[c], order));
  return rows;
}

static cm_status add_first_columns(const shape *wanted, size_t order, suite *made) {
  for (size_t r = 0, rows = inflated_rows(wanted, order); r < rows; r++) {
    test *row;
    TRY(suite_add(made, &row));
    for (size_t c = 0, rest = r; c < wanted->strength; rest /= MAX(wanted->sizes[c], order), c++)
      row->cells[c] = (cell)(rest % MAX(wanted->sizes[c], order));
  }
  return CM_OK;
}

static void set_sums(const shape *wanted, const suite *made) {
  for (size_t r = 0; r < made->tests.count; r++) {
    cell *cells = made->tests.items[r].cells;
    size_t sum = 0;
    for (size_t c = 0; c < wanted->strength; c++)
      sum += cells[c];
    cells[wanted->strength] = (cell)(sum % wanted->sizes[wanted->strength]);
  }
}

/* Column c stands for element c, and the one past the elements has a form of ones. */
static cm_status set_forms(const shape *wanted, size_t order, const suite *made) {
  galois field;
  size_t length = wanted->strength;
  uint16_t *forms, *symbols;
  TRY(galois_open(made->arena, order, &field));
  ALLOC(made->arena, forms, made->width * length);
  ALLOC(made->arena, symbols, length);
  for (size_t c = length; c < made->width; c++)
    for (size_t i = 0; i < length; i++)
      forms[c * length + i] =
          c == order ? 1 : field.inverses[galois_add(&field, c, field.negatives[i])];
  for (size_t r = 0; r < made->tests.count; r++) {
    cell *cells = made->tests.items[r].cells;
    for (size_t i = 0; i < length; i++)
      symbols[i] = (uint16_t)(cells[i] % order);
    for (size_t c = length; c < made->width; c++)
      cells[c] = galois_dot(&field, forms + c * length, symbols, length);
  }
  return CM_OK;
}

cm_status algebra_inflated(const shape *wanted, size_t order, suite *made) {
  made->width = order == ZERO_SUM ? wanted->strength + 1 : MIN(wanted->columns, order + 1);
  TRY(add_first_columns(wanted, order, made));
  if (order != ZERO_SUM)
    return set_forms(wanted, order, made);
  set_sums(wanted, made);
  return CM_OK;
}
