/* Detection counts: while a suite's rules change, how many of them reveal each fault. */
#pragma once

#include "kernel/spec/fault/fault_rows.h"

typedef struct weighted_fault {
  fault_bit at;
  uint32_t weight;
} weighted_fault;

/* The faults that only one rule reveals are its essential faults. */
typedef struct essential_faults {
  LIST(weighted_fault) faults;
  uint64_t weight;
  size_t at_stems; /* those in a region that ends at one */
} essential_faults;

typedef struct lost_fault {
  weighted_fault fault;
  uint32_t rule;  /* the last one that revealed it */
  uint64_t round; /* when it did */
} lost_fault;

typedef struct detection_counts {
  arena *arena;
  const fault_rows *rows;
  rule_list rules;              /* a rule keeps its number, even when it is dropped */
  bit_matrix met;               /* for each of them, the conditions that it meets */
  essential_faults *essentials; /* for each of them */
  LIST(lost_fault) lost;        /* the faults that none reveals */
  rule_list guides;             /* for each of those, its last rule as it was */
  uint64_t round, work;

  size_t digits;                /* of a count, or of a rule's number */
  struct digit_slice *slices;   /* for each word of faults, those digits of its 64 faults */
  struct capped_counts *capped; /* for each word */
  struct fault_record *records; /* for each bit */
  uint64_t *nothing;            /* as the conditions of no rule */
  change_list changes;
} detection_counts;

/* Together the rules must reveal every fault of the rows. */
cm_status detection_counts_open(job *job, arena *arena, size_t workers, const fault_rows *rows,
                                const rule_list *rules, detection_counts *counts);

/* `copy` is zeroed, or an earlier copy in the same arena. It keeps its own count of work. */
cm_status copy_counts(arena *arena, const detection_counts *original, detection_counts *copy);

/* About the memory that a copy takes. */
size_t counts_bytes(const detection_counts *counts);

static inline simulated_rule counted_rule(const detection_counts *counts, size_t rule) {
  return (simulated_rule){rule_at(&counts->rules, rule), matrix_row(&counts->met, rule)};
}

/* Picks the changes to faults that at most two rules reveal. They weigh as much as all, and almost
   always still do after other rules have changed. */
cm_status list_critical(arena *arena, const detection_counts *counts, const change_list *changes,
                        change_list *critical);

/* By how much these changes to one rule would lower the weight of the lost faults. */
int64_t weigh_changes(const detection_counts *counts, const change_list *changes);

/* `changes` are those from the rule as it is to `after`. */
cm_status replace_rule(detection_counts *counts, uint32_t rule, simulated_rule after,
                       const change_list *changes);

/* Takes a rule out of the suite, or puts one back in as it was. */
cm_status count_rule(detection_counts *counts, uint32_t rule, bool is_in);

/* Makes each lost fault heavier. */
void end_round(detection_counts *counts);
