/* Nodes of a dataflow graph in the model's own words. */
#pragma once

#include "kernel/spec/computed/inquiry.h"
#include "model/node_words.h"

/* As put_expression, for what a result gets under these values: a constant, or the formula of a
 * rule. */
bool put_case(buffer *out, const dataflow *flow, uint32_t result, const rational *values);

/* Appends the value of a node, and of a list each item. */
void put_node_value(buffer *out, const dataflow *flow, uint32_t node, const rational *values);

/* The operation of the claim's node; if it denies a comparison, the opposite one. */
term_op claimed_operation(const dataflow *flow, claim made);

/* Appends "ltv <= 80" or "not member". */
void put_claim(buffer *out, const dataflow *flow, claim made);

/* Whether a boolean is one that logic does not look into: an input, a comparison or a call. */
bool is_atom(const dataflow *flow, size_t node);

/* The input that an atom is, or that it compares with constants alone; else NO_INDEX. */
uint32_t lone_input_of(const dataflow *flow, size_t atom);

/* "A", "A and B", or "A, B, C, D, E and 7 more"; NULL when out of memory. */
enum { MOST_RULES_NAMED = 5 };
const char *rule_labels(arena *arena, const dataflow *flow, const index_list *rules);
