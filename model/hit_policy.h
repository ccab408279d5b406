/* How a table's rules decide its outputs where one rule decides them all, as part of a dataflow
   graph. The graph grows with the cells, however the rules overlap. */
#pragma once

#include "model/dataflow.h"

/* What it means when several rules match. */
typedef enum hit_policy {
  HIT_ANY,     /* a conflict, unless their outputs are the same */
  HIT_UNIQUE,  /* a conflict */
  HIT_FIRST,   /* the first one applies */
  HIT_PRIORITY /* the first one of the lowest `priority` applies */
} hit_policy;

typedef struct rule_head {
  const char *label; /* never NULL, and no other rule's: "rule_3" where it has none */
  location where;
  uint32_t priority;
  bool otherwise; /* it applies only where no rule without this mark matches */
} rule_head;

/* A rule gives way to those of a lower rank. Rules of one rank that both match both apply. */
static inline uint64_t rule_rank(hit_policy policy, const rule_head *rule, size_t place) {
  return (uint64_t)rule->otherwise << 63 |
         (policy == HIT_PRIORITY ? (uint64_t)rule->priority << 31 : 0) |
         (policy >= HIT_FIRST ? place : 0);
}

typedef struct lowered_rule {
  rule_head head;
  uint32_t condition;      /* a node of its own; null counts as false */
  const uint32_t *outputs; /* a node for each */
} lowered_rule;

typedef struct lowered_output {
  term_type type;
  const value_domain *domain; /* or NULL */
  uint32_t fallback;          /* its value where no rule applies, such as NODE_NULL */
  uint32_t result;            /* set by lower_hit_policy */
} lowered_output;

typedef struct lowered_table {
  const char *name; /* the subject of its hazards */
  location where;
  hit_policy policy;
  const lowered_rule *rules;
  lowered_output *outputs;
  size_t rule_count, output_count;
} lowered_table;

/* Sets each output's result. Appends the rules to the graph's, by rank, and the hazards of a gap
   and of a conflict, which it takes out of `flow->valid`. It adds no result ports. */
cm_status lower_hit_policy(arena *scratch, dataflow *flow, const lowered_table *table);
