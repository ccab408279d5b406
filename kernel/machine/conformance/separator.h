/* A beam search for one cheap word that tells a node from many rivals. */
#pragma once

#include "kernel/machine/conformance/cost.h"

typedef struct separator_search separator_search;

cm_status separator_open(const fault_domain *d, const cost_model *costs, separator_search **opened);

/* Draws the weights of the guesses that guide the next searches. */
void separator_vary(separator_search *search, rng *random);

/* Appends a word that tells the subject from at least one rival, and takes those out of the list.
 */
cm_status find_separator(separator_search *search, tree_cursor subject, rival_list *rivals,
                         word_list *words);
