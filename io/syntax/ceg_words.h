/* What a name of the .ceg language may be, with quotes and without. */
#pragma once

#include "io/syntax/quoting.h"

extern const quoting CEG_QUOTES;

bool ceg_reserved_word_follows(scanner text);

/* A name or a choice's value, in quotes where the language needs them. It must be one line. */
void put_ceg_name(buffer *out, const char *name);
