/* Making a node apart from its rivals, at the least cost that we can find.

   A *plan* is a set of words that tells a state from others. Each word is tried at the node, and as
   far as needed at the rivals that it is to tell apart. That second part lasts, so a plan that
   serves many nodes is worth more than it costs at first. */
#pragma once

#include "kernel/machine/conformance/price.h"

/* The choices that one attempt at a suite differs in from another. */
typedef struct tactics {
  uint64_t seed;
  float thrift;     /* how much the cost at the rivals counts */
  float care;       /* how much it counts where a word leaves its test */
  float unblocking; /* the preference for a move under which tests end, which it will free */
  float depth;      /* for a move far from the start */
  float caution;    /* for a move that strands no test */
  float whim;       /* for any move */
} tactics;

typedef struct identifier identifier;

/* `stranding` is as in price.h, and `uses` says for each state how many nodes will need a plan. */
cm_status identifier_open(const domain *d, const tactics *tactics, routes *routes,
                          const float *stranding, const double *uses, identifier **opened);

cm_status identify(identifier *id, uint32_t subject, const index_list *rivals);
