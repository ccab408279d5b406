/* The one table of options. */
#pragma once

#include "model/settings.h"

typedef enum option_type {
  OPTION_SWITCH,
  OPTION_TEXT,
  OPTION_CHARACTER,
  OPTION_WHOLE,
  OPTION_REAL,
  OPTION_BYTES,
  OPTION_SHARD,
  OPTION_KINDS,
  OPTION_TEXTS /* each use adds one */
} option_type;

typedef struct option_row {
  cm_option option;
  const char *usual; /* its default, as it would be typed; NULL where that is "not set" */
  option_type type;
  unsigned checked_for; /* if not 0, the only kinds whose `check` uses it */
  size_t offset;        /* in `settings` */
  uint64_t least, most;
  /* For `idle-option`, beside what the rows of strategies and formats say. Each names an option. */
  const char *needs;
  const char *yields_to;
  const char *serves; /* with that one, it is of use under any strategy */
} option_row;

/* Row `index`, or NULL past the last. */
const option_row *option_at(size_t index);

/* Whether the option of this name, which may be NULL, is set to other than its default. */
bool option_is_changed(const settings *settings, const char *name);

settings default_settings(void);
