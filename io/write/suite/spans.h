/* The values that a merged rule allows an input. */
#pragma once

#include "base/buffer.h"
#include "model/spec.h"

/* Appends them, as "0..17, 65..120" or "plus, pro", for a test that has a pattern. */
void put_span(buffer *out, const spec *spec, const input *shown, const test *merged);
