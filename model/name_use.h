/* Where a model's text mentions what it declares, so that an editor can rename it. */
#pragma once

#include "base/job.h"

/* Within one line. */
typedef struct name_use {
  const char *name;
  uint32_t line, column, end_column;
  const char *value; /* if what stands there is not the name, but this value of it; else NULL */
} name_use;

typedef LIST(name_use) name_use_list;

static inline name_use use_between(const char *name, location start, location end) {
  return (name_use){name, start.line, start.column, end.column, NULL};
}
