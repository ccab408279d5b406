#include "io/read/params/scale.h"

#include <math.h>

#include "base/sort.h"

int scale_order(const scale *sorted, const scale_point *a, const scale_point *b) {
  return sorted->numeric ? (a->number > b->number) - (a->number < b->number)
                         : strcmp(a->key, b->key);
}

static int spelling_order(const scale *sorted, const scale_point *a, const scale_point *b) {
  (void)sorted;
  return strcmp(a->key, b->key);
}

static int point_order(const void *context, uint32_t a, uint32_t b) {
  const scale *sorted = context;
  int order = scale_order(sorted, &sorted->points[a], &sorted->points[b]);
  return order ? order : spelling_order(sorted, &sorted->points[a], &sorted->points[b]);
}

cm_status scale_sort(arena *scratch, size_t value_count, scale *sorted) {
  uint32_t *order = identity_indexes(scratch, sorted->count);
  NEED(order);
  sort_indexes(order, sorted->count, point_order, sorted);
  scale_point *points;
  ALLOC(scratch, points, sorted->count);
  for (size_t i = 0; i < sorted->count; i++)
    points[i] = sorted->points[order[i]];
  sorted->points = points;
  sorted->complete = sorted->count == value_count;
  PUSH(scratch, sorted->below, WIRE_FALSE);
  return CM_OK;
}

static cm_status fill_domain(declarations *declared, const parameter *measured, domain *filled) {
  size_t count = measured->values.count;
  *filled = (domain){.numeric = true, .numbers.numeric = true};
  ALLOC(declared->scratch, filled->numbers.points, count);
  ALLOC(declared->scratch, filled->texts.points, count);
  for (const value *each = measured->values.items; each < measured->values.items + count; each++) {
    if (each->absent)
      continue;
    scale_point point = {.text = each->names.items[0], .holds = each->holds};
    NEED(point.key = declared_key(declared, slice_of(point.text)));
    if (slice_to_real(slice_of(point.text), &point.number) && !isnan(point.number))
      filled->numbers.points[filled->numbers.count++] = point;
    else if (!each->negative)
      filled->numeric = false;
    filled->texts.points[filled->texts.count++] = point;
    if (!each->negative)
      PUSH(declared->scratch, filled->positives, point.text);
  }
  filled->versions = look_like_versions(filled->positives.items, filled->positives.count);
  TRY(scale_sort(declared->scratch, count, &filled->numbers));
  return scale_sort(declared->scratch, count, &filled->texts);
}

cm_status domain_of(declarations *declared, uint32_t index, domain **found) {
  if (!declared->domains)
    ALLOC(declared->scratch, declared->domains, declared->model->parameters.count);
  *found = &declared->domains[index];
  if ((*found)->texts.points)
    return CM_OK;
  return fill_domain(declared, &declared->model->parameters.items[index], *found);
}

typedef int point_comparison(const scale *sorted, const scale_point *a, const scale_point *b);

/* The first point of `among` that compares to `wanted` as `least` or more. */
static size_t search(const scale *sorted, stretch among, point_comparison *order,
                     const scale_point *wanted, int least) {
  while (among.first < among.end) {
    size_t middle = among.first + (among.end - among.first) / 2;
    if (order(sorted, &sorted->points[middle], wanted) < least)
      among.first = middle + 1;
    else
      among.end = middle;
  }
  return among.first;
}

stretch scale_find(const scale *sorted, const scale_point *wanted) {
  stretch all = {0, sorted->count};
  return (stretch){search(sorted, all, scale_order, wanted, 0),
                   search(sorted, all, scale_order, wanted, 1)};
}

stretch scale_spelt(const scale *sorted, stretch among, const scale_point *wanted) {
  return (stretch){search(sorted, among, spelling_order, wanted, 0),
                   search(sorted, among, spelling_order, wanted, 1)};
}

static cm_status below(declarations *declared, scale *sorted, size_t count, wire *holds) {
  if (count == sorted->count && sorted->complete) {
    *holds = WIRE_TRUE;
    return CM_OK;
  }
  for (size_t built = sorted->below.count; built <= count; built++)
    PUSH(declared->scratch, sorted->below,
         circuit_or(&declared->model->logic, sorted->below.items[built - 1],
                    sorted->points[built - 1].holds));
  *holds = sorted->below.items[count];
  return CM_OK;
}

cm_status scale_wire(declarations *declared, scale *sorted, stretch points, wire *holds) {
  if (points.end - points.first <= 1) {
    *holds = points.first < points.end ? sorted->points[points.first].holds : WIRE_FALSE;
    return CM_OK;
  }
  wire before_first, before_end;
  TRY(below(declared, sorted, points.first, &before_first));
  TRY(below(declared, sorted, points.end, &before_end));
  *holds = circuit_and(&declared->model->logic, before_end, wire_not(before_first));
  return CM_OK;
}
