/* How large a space's covering array and its tables will be, before there is either. */
#pragma once

#include "kernel/params/encoding/space.h"

/* How many tuples of this length, up to MOST_STRENGTH, the layer's columns have, possible or not;
   and how many sets of so many columns there are. */
double layer_tuple_count(const space *space, const tuple_layer *layer, size_t length);
double layer_set_count(const tuple_layer *layer, size_t length);

/* The tuples of all layers. */
double space_tuple_count(const space *space);

/* About the rows that a greedy construction takes, if constraints make little difference. */
double expected_rows(const space *space);

/* How many clauses a random row breaks, on average. */
double expected_breaks(const space *space);

/* CM_OVER_LIMIT if tuples are longer than MOST_STRENGTH. Ask this before the others. */
cm_status require_bounded_strength(const space *space);

/* CM_OVER_LIMIT unless tables of so many bytes and entries fit in memory, beside the fewest rows
   that could cover the tuples. */
cm_status require_room(const arena *arena, const space *space, double bytes, double entries);
