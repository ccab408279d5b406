/* What the searches for one covering array may spend. */
#pragma once

#include "kernel/suite/effort.h"

typedef struct array_budget {
  search_budget *allowed;
  double share;  /* of the usual work that an effort of 1 stands for */
  uint64_t unit; /* that work; 0 until the first search sets it */
  uint64_t seed;
  bool alone; /* on one thread */
} array_budget;
