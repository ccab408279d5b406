/* Seeded models of any size, as text. */
#pragma once

#include "base/buffer.h"

typedef void model_maker(size_t size, buffer *out);

/* Specs of `size` causes: a random network with no structure to exploit, and a rule book whose
   rules each speak of a few related causes. */
model_maker tangled_spec, structured_spec;

/* A spec of `size` effects, each a short sum of products of the same thirty causes. */
model_maker wide_spec;

/* A decision table of `size` rules that do not overlap, in CSV. */
model_maker decision_table;

/* A rule book that computes `size` prices, each from a few numbers through a chain of rules. */
model_maker price_book;

/* Models of `size` parameters: with ten values each, and with two to five under constraints. */
model_maker uniform_params, constrained_params;

/* A complete Mealy machine of `size` states and eight inputs. */
model_maker mealy_machine;
