/* The frame of the strategies that cover goals: begin, add tours, end. */
#pragma once

#include "kernel/machine/tour/goals.h"

/* It must not move once it has begun. */
typedef struct campaign {
  atlas land;
  suite *tests; /* the kept ones, until the end */
  suite tours;  /* the new ones, without data */
  index_list fresh;
  size_t searches;
  bool shortest; /* no search so far could have found shorter tours */
} campaign;

/* Surveys the machine, warns of its gaps, and keeps the valid tests of --keep. */
cm_status campaign_begin(const request *request, suite *tests, campaign *plan);

/* Opens the goals, with those of the tests and tours so far marked as reached. */
cm_status campaign_aim(campaign *plan, goal_kind kind, goals *aims);

/* Adds a tour along these arcs of the goals' graph, and sets `fresh` to what it gains. */
cm_status campaign_add(campaign *plan, goals *aims, const uint32_t *arcs, size_t count);

/* Adds the shortest tours that it finds for the missing goals, the most useful first, and checks
   that none is left. It changes the labels of the goals' graph. */
cm_status campaign_cover(campaign *plan, goals *aims);

/* Gives the tours their data, and checks that each test can be walked. */
cm_status campaign_end(campaign *plan);
