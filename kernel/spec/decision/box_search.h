/* Finding a test within a box, by the rules that it must and must not match. That is NP-complete,
   so a question is refused past BOX_MOST_WORK times the effort. */
#pragma once

#include "base/random.h"
#include "kernel/spec/decision/rule_index.h"
#include "model/request.h"

typedef struct live_rule live_rule;
typedef struct box_halves box_halves;
typedef struct box_search box_search;

/* Receives a part of the box as `search->box`. */
typedef cm_status box_visitor(box_search *search, void *context);

/* For one thread. The caller sets the question, and it stands until it is set again. */
struct box_search {
  job *job;
  arena *arena;
  const rule_index *index;
  uint64_t work, most_work; /* on the last question */

  /* The question: a test in the box, whose first match among these two sets is a wanted rule. */
  step_set *box; /* for each input, some of its allowed steps */
  uint64_t *wanted, *unwanted;
  bool gap_wanted;                    /* it may match none of them */
  bool conflict_allowed;              /* else the test must be valid */
  LIST(const input_entry *) excluded; /* further boxes that it must lie outside */

  int64_t *steps; /* the answer */
  rule_match match;

  uint64_t *meeting, *spare;
  LIST(live_rule) live;
  LIST(box_halves) halves; /* for each depth, so that their memory is used again */
  step_set cuts, merged;
  box_visitor *visit;
  void *context;
};

cm_status box_search_open(const request *request, arena *arena, const rule_index *index,
                          box_search *search);

/* One for each of the workers that the table is worth. Each has a child of the arena. */
cm_status open_box_searches(const request *request, arena *arena, const rule_index *index,
                            box_search **searches, size_t *workers);

/* Sets the box to a rule's, or for the gap to all that is allowed. */
void search_within(box_search *search, uint32_t rule);

/* Asks for a test that none of the rules before `end` matches. */
void ask_to_avoid(box_search *search, uint32_t end);

/* Asks for a test in which the rule, if it matches, applies and changes the outputs. */
void ask_to_matter(box_search *search, uint32_t rule);

/* Sets `search->steps` and `search->match`. Without `random`, they are the lowest steps of some
   part of the box. */
cm_status find_test(box_search *search, rng *random, bool *found);

/* Parts all that lies outside the unwanted rules into boxes, and visits each. No rule may be
   wanted, and the context must not be NULL. */
cm_status visit_boxes(box_search *search, box_visitor *visit, void *context);

/* The two above stop with CM_OVER_LIMIT in silence, as several threads may do so at once. This
   passes a status on, and sends the message for that one. */
cm_status explain_refusal(const request *request, cm_status status);

/* A step of a set that is not empty, at an end of a random class. */
int64_t random_class_end(const rule_index *index, size_t input, const step_set *steps, rng *random);

/* Narrows the box to a part that holds the answer, meets no unwanted rule, and cannot be widened in
   any input. Of a number it takes one run. The sets take their memory from `arena`. */
cm_status widen_example(box_search *search, arena *arena);
