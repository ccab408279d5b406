#include "kernel/logic/arithmetic/linear_form.h"

#include <string.h>

static addend *new_addends(arena *arena, size_t count, cm_status *status) {
  addend *addends = arena_alloc(arena, count, sizeof *addends);
  if (!addends)
    *status = CM_NO_MEMORY;
  return addends;
}

linear_form form_of_unknown(arena *arena, size_t unknown, cm_status *status) {
  addend *only = new_addends(arena, 1, status);
  if (!only)
    return OPAQUE_FORM;
  *only = (addend){1, unknown};
  return (linear_form){.addends = only, .count = 1};
}

static bool weighted_sum(int128 a, int128 times_a, int128 b, int128 times_b, int128 *sum) {
  return int128_multiply(a, times_a, &a) && int128_multiply(b, times_b, &b) &&
         int128_add(a, b, sum);
}

linear_form form_combine(arena *arena, linear_form a, int128 times_a, linear_form b, int128 times_b,
                         cm_status *status) {
  addend *merged = new_addends(arena, a.count + b.count, status);
  linear_form sum = {.addends = merged};
  if (!merged || a.opaque || b.opaque ||
      !weighted_sum(a.constant, times_a, b.constant, times_b, &sum.constant))
    return OPAQUE_FORM;
  for (size_t i = 0, j = 0; i < a.count || j < b.count;) {
    uint64_t in_a = i < a.count ? a.addends[i].unknown : UINT64_MAX;
    uint64_t in_b = j < b.count ? b.addends[j].unknown : UINT64_MAX;
    int128 of_a = in_a <= in_b ? a.addends[i++].factor : 0;
    int128 of_b = in_b <= in_a ? b.addends[j++].factor : 0, factor;
    if (!weighted_sum(of_a, times_a, of_b, times_b, &factor) || int128_abs(factor) > INT64_MAX)
      return OPAQUE_FORM;
    if (factor)
      merged[sum.count++] = (addend){(int64_t)factor, MIN(in_a, in_b)};
  }
  return sum;
}

linear_form form_divide(arena *arena, linear_form form, int128 divisor, cm_status *status) {
  if (divisor == 1 || form.opaque)
    return form;
  addend *divided = new_addends(arena, form.count, status);
  if (!divided)
    return OPAQUE_FORM;
  for (size_t i = 0; i < form.count; i++)
    divided[i] = (addend){(int64_t)(form.addends[i].factor / divisor), form.addends[i].unknown};
  return (linear_form){floor_divide(form.constant, divisor), divided, .count = form.count};
}

int128 form_content(linear_form form) {
  int128 common = 0;
  for (size_t i = 0; i < form.count; i++)
    common = greatest_common_divisor(common, form.addends[i].factor);
  return common;
}

bool forms_equal(linear_form a, linear_form b) {
  return !a.opaque && !b.opaque && a.constant == b.constant && a.count == b.count &&
         (!a.count || !memcmp(a.addends, b.addends, a.count * sizeof *a.addends));
}

bool form_value(linear_form form, const int128 *point, int128 *value) {
  *value = form.constant;
  for (size_t i = 0; i < form.count; i++)
    if (!weighted_sum(*value, 1, point[form.addends[i].unknown], form.addends[i].factor, value))
      return false;
  return !form.opaque;
}

bool form_range(linear_form form, const interval *bounds, interval *range) {
  *range = (interval){form.constant, form.constant};
  for (size_t i = 0; i < form.count; i++) {
    int64_t factor = form.addends[i].factor;
    interval within = bounds[form.addends[i].unknown];
    if (!weighted_sum(range->low, 1, factor > 0 ? within.low : within.high, factor, &range->low) ||
        !weighted_sum(range->high, 1, factor > 0 ? within.high : within.low, factor, &range->high))
      return false;
  }
  return !form.opaque;
}

bool interval_multiply(interval a, interval b, interval *product) {
  *product = (interval){INT128_MAX, -INT128_MAX};
  for (unsigned corner = 0; corner < 4; corner++) {
    int128 value;
    if (!int128_multiply(corner & 1 ? a.high : a.low, corner & 2 ? b.high : b.low, &value))
      return false;
    *product = (interval){MIN(product->low, value), MAX(product->high, value)};
  }
  return true;
}
