/* Text as a string of JSON. */
#pragma once

#include "base/buffer.h"

/* With its quotes. */
void put_json(buffer *out, const char *text);
