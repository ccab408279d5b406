/* The kinds of warnings and notes, by the stable names that --allow takes. */
#pragma once

#include <stddef.h>

enum { MOST_MESSAGE_KINDS = 128 };

/* Name `index`, or NULL past the last. */
const char *message_kind_at(size_t index);

/* For a name that is no kind, the index past the last. */
size_t message_kind_index(const char *name);
