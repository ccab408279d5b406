/* Faults as bits. The faults that put any cause at one place form a row with a bit for each cause,
   so a rule's own bits tell which of them it reveals, 64 at a time. */
#pragma once

#include "kernel/spec/fault/regions.h"

/* A rule meets it if a wire holds, and a change on an edge is seen at an effect. */
typedef struct fault_condition {
  wire holds;
  uint32_t edge, stem;
} fault_condition;

/* The first words have a bit for each single fault, which is revealed where the condition of the
   same number is met. Then each row has `row_words`, and two conditions: that which reveals the
   faults of the rule's false causes, and that for its true ones. */
typedef struct fault_rows {
  region_graph regions;
  LIST(fault_condition) conditions;
  LIST(uint64_t) words; /* the bits that stand for a fault */
  size_t single_words, row_words;
} fault_rows;

/* `faults` must be rising. The graph may still grow. */
cm_status fault_rows_open(arena *arena, const fault_list *list, const index_list *faults,
                          fault_rows *rows);

/* A rule reveals it if it meets `condition`, or the next one where the cause is true. The other
   members repeat those two, so that a scan of many faults reads nothing else. */
typedef struct fault_bit {
  uint32_t bit, condition;
  wire cause; /* WIRE_FALSE for a single fault */
  wire holds[2];
  uint32_t edge, stem;
} fault_bit;

fault_bit fault_bit_at(const fault_rows *rows, uint32_t bit);

/* Given a word for each wire, the lanes in which the fault's place has the wrong value. */
static inline uint64_t lanes_exciting(const uint64_t *values, const fault_bit *each) {
  uint64_t if_false = values[each->holds[0]], if_true = values[each->holds[1]];
  return if_false ^ ((if_false ^ if_true) & values[each->cause]);
}

/* A rule, and a bit for each condition that it meets. */
typedef struct simulated_rule {
  const uint64_t *rule, *met;
} simulated_rule;

typedef struct word_change {
  uint64_t gained, lost;
  uint32_t word;
} word_change;

typedef LIST(word_change) change_list;

/* Lists the words of faults in which the two rules reveal different ones. */
cm_status list_changes(arena *arena, const fault_rows *rows, simulated_rule before,
                       simulated_rule after, change_list *changes);
