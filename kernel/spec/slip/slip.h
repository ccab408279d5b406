/* The faults of rules with values. Each gives one site of the dataflow graph a wrong value.

   Faults are numbered as the bits of a set: first the slips, which are listed one by one, then the
   rows of stand-ins, which have a fault for each cause. */
#pragma once

#include "base/bits.h"
#include "model/dataflow.h"
#include "simd/simd.h"

typedef enum slip_class {
  SLIP_STUCK,
  SLIP_CONSTANT,
  SLIP_COMPARISON,
  SLIP_VALUE,
  SLIP_ARITHMETIC,
  SLIP_ROUNDING,
  SLIP_INPUT,
  SLIP_LOST_RULE,
  SLIP_ORDER,
  SLIP_UNAPPLIED, /* no fault but a goal: the rule applies, whether or not that shows */
  SLIP_OPERATOR,
  SLIP_NEGATED,
  SLIP_REPLACED,
  SLIP_EXTRA,
  SLIP_CLASSES
} slip_class;

enum { ALL_SLIPS = (1 << SLIP_CLASSES) - 1 };

/* A site is a node or, from `node_count` on, all uses of one comparison. A boolean one is wrong
   where it holds and should not, or the reverse. */
typedef struct slip {
  uint32_t site;
  uint32_t wrong; /* a node, computed from the right values of the others */
  slip_class class;
  uint32_t reads; /* the node that it needs beside the site's operands; NO_INDEX for several */
} slip;

typedef enum stand_in { STAND_IN_REPLACES, STAND_IN_EXTRA, STAND_IN_EXTRA_NEGATED } stand_in;

/* Any cause takes the place of the site, or joins its operands. */
typedef struct stand_in_row {
  uint32_t site;
  stand_in kind;
} stand_in_row;

/* A comparison of an input with a constant: it holds for the steps in a range, or for the others.
 */
typedef struct plain_comparison {
  int64_t low, high;
  uint32_t input; /* NO_INDEX for any other node */
  bool outside;
} plain_comparison;

typedef struct slip_list {
  dataflow flow;     /* the model's, and more */
  size_t node_count; /* of the model's, and then one for each rule that tells if it applies */
  LIST(slip) slips;
  LIST(stand_in_row) rows;
  index_list causes; /* the boolean inputs, and each comparison of an input with a constant */
  size_t slip_words, row_words,
      words; /* of a set of faults: the slips, a row, and all in whole lines */
  const simd *simd;
  uint64_t *listed; /* the bits of a set that are faults */

  LIST(index_list) members;      /* for each site, its nodes */
  index_list *users;             /* for each node, those on a path from it to a result */
  index_list *dependents;        /* for each canonical node, the canonical ones computed from it */
  bool *is_result;               /* for each node */
  LIST(plain_comparison) ranges; /* for each node; later ones may be missing */
} slip_list;

/* `classes` has a bit for each. Refuses rules with more than LIMIT_FAULTS. */
cm_status list_slips(job *job, arena *arena, const dataflow *flow, unsigned classes,
                     slip_list *list);

static inline uint32_t site_node(const slip_list *list, size_t site) {
  return list->members.items[site].items[0];
}

static inline const operation *node_at(const slip_list *list, size_t node) {
  return &list->flow.nodes.items[node];
}

static inline bool is_boolean_site(const slip_list *list, size_t site) {
  return node_at(list, site_node(list, site))->type == TYPE_BOOLEAN;
}

static inline bool is_stand_in(const slip_list *list, size_t fault) {
  return fault >= list->slip_words * WORD_BITS;
}

/* The row and the cause of a fault that is a stand-in. */

static inline size_t stand_in_row_of(const slip_list *list, size_t fault) {
  return (fault / WORD_BITS - list->slip_words) / list->row_words;
}

static inline size_t row_first_fault(const slip_list *list, size_t row) {
  return (list->slip_words + row * list->row_words) * WORD_BITS;
}

static inline size_t stand_in_cause_of(const slip_list *list, size_t fault) {
  return fault - row_first_fault(list, stand_in_row_of(list, fault));
}

static inline uint32_t slip_site(const slip_list *list, size_t fault) {
  return is_stand_in(list, fault) ? list->rows.items[stand_in_row_of(list, fault)].site
                                  : list->slips.items[fault].site;
}

slip_class slip_class_of(const slip_list *list, size_t fault);

/* Whether the row's fault changes its site, given whether the site and the cause hold. The three
   are words, so that this serves one test or many. */
static inline uint64_t stand_in_changes(const slip_list *list, stand_in_row row, uint64_t site,
                                        uint64_t cause) {
  if (row.kind == STAND_IN_REPLACES)
    return site ^ cause;
  uint64_t operand = row.kind == STAND_IN_EXTRA ? cause : ~cause;
  return node_at(list, row.site)->op == TERM_AND ? site & ~operand : ~site & operand;
}

/* The next fault of a set from `fault` on; SIZE_MAX if there is none. */
size_t next_fault(const slip_list *list, const uint64_t *set, size_t fault);

#define FOR_EACH_FAULT(fault, list, set)                           \
  for (size_t fault = next_fault(list, set, 0); fault != SIZE_MAX; \
       fault = next_fault(list, set, fault + 1))

uint64_t count_faults_in(const slip_list *list, const uint64_t *set);
