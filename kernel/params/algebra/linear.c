#include "kernel/params/algebra/linear.h"

/* Returns how many coordinates it has changed; more than there are, after the last form. */
static size_t next_form(const galois *field, uint16_t *form, size_t length) {
  size_t place = 0;
  for (; place < length && ++form[place] == field->order; place++)
    form[place] = 0;
  return place + 1;
}

cm_status add_linear_rows(const galois *field, const uint16_t *vectors, size_t length,
                          size_t stride, size_t spared, suite *made) {
  uint16_t *form;
  ALLOC(made->arena, form, length);
  for (size_t reach = 0; reach <= length;) {
    if (spared == SIZE_MAX || reach > spared) {
      test *row;
      TRY(suite_add(made, &row));
      for (size_t c = 0; c < made->width; c++)
        row->cells[c] = galois_dot(field, form, vectors + c * stride, length);
    }
    size_t changed = next_form(field, form, length);
    reach = MAX(reach, changed);
  }
  return CM_OK;
}
