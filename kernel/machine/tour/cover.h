/* The frame of the strategies that cover goals: begin, add tours, end. */
#pragma once

#include "kernel/machine/goals.h"

/* It must not move once it has begun. */
typedef struct cover_builder {
  reachability reach;
  suite *tests; /* the kept ones, until the end */
  suite tours;  /* the new ones, without data */
  index_list fresh;
  index_list *detours; /* for each state, the loops that the next tour to pass it takes; or NULL */
  size_t searches;
  bool shortest; /* no search so far could have found shorter tours */
} cover_builder;

/* Explores the machine for goals of this kind, and warns of its gaps. */
cm_status cover_begin(const request *request, goal_kind kind, suite *tests, cover_builder *builder);

/* Opens the goals, with those of the tests and tours so far marked as reached. */
cm_status cover_open_goals(cover_builder *builder, goal_kind kind, goal_set *goals);

/* Adds a tour along these arcs of the goals' graph, and sets `fresh` to what it gains. */
cm_status cover_add_tour(cover_builder *builder, goal_set *goals, const uint32_t *arcs,
                         size_t count);

/* Adds the shortest tours that it finds for the missing goals, the most useful first, and checks
   that none is left. It changes the labels of the goals' graph. */
cm_status cover_missing_goals(cover_builder *builder, goal_set *goals);

/* The same where the graph's arcs are labelled already, from 0 to below `count`. */
cm_status cover_labelled_goals(cover_builder *builder, goal_set *goals, size_t count);

/* Adds the tours to the tests, with their data. */
cm_status cover_end(cover_builder *builder);

/* After the end; `kept` tests were there at the start. */
void cover_summarize(const cover_builder *builder, const goal_set *goals, size_t kept);
