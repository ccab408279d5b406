/* A parameter's values in sorted order, so that a comparison is a search and a range. */
#pragma once

#include "io/read/params/declare.h"
#include "io/read/params/versions.h"

typedef struct scale_point {
  const char *key;  /* what text is compared by */
  const char *text; /* as declared */
  double number;
  wire holds;
} scale_point;

typedef struct scale {
  bool numeric;        /* it holds the values that are numbers, by size; else all, by key */
  bool complete;       /* every row has one of its values */
  scale_point *points; /* twins, such as 3.1 and 3.10, stand together by spelling */
  size_t count;
  wire_list below; /* item i: the value is one of the first i; built as far as it was needed */
} scale;

typedef struct domain {
  bool numeric; /* all its positive values are numbers */
  scale numbers, texts;
  text_list positives; /* as declared */
  version_evidence versions;
} domain;

typedef struct stretch {
  size_t first, end;
} stretch;

cm_status domain_of(declarations *declared, uint32_t index, domain **found);

/* Sorts the points of a new scale, which come from `value_count` values. */
cm_status scale_sort(arena *scratch, size_t value_count, scale *sorted);

int scale_order(const scale *sorted, const scale_point *a, const scale_point *b);

/* The points that compare equal to `wanted`; if there are none, where they would stand. */
stretch scale_find(const scale *sorted, const scale_point *wanted);

/* Those of `among` that are spelt as `wanted` is. */
stretch scale_spelt(const scale *sorted, stretch among, const scale_point *wanted);

/* The value is one of these points. */
cm_status scale_wire(declarations *declared, scale *sorted, stretch points, wire *holds);
