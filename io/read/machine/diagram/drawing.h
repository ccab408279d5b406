/* A UML state diagram as it is drawn: boxes within boxes, and arrows with labels. The readers of
   Mermaid, PlantUML and DOT fill one in, and it becomes a statechart and then a flat machine.

   A state with states inside is a parallel state of one or more regions, as is the root. */
#pragma once

#include "io/read/machine/diagram/label.h"
#include "io/syntax/fsm_words.h"
#include "model/request.h"

typedef enum node_role {
  ROLE_STATE,
  ROLE_CHOICE,
  ROLE_BAR, /* a fork or a join, by the arrows that it has */
  ROLE_INITIAL,
  ROLE_FINAL,
  ROLE_SHALLOW_HISTORY,
  ROLE_DEEP_HISTORY,
  ROLE_REGION,
  ROLES
} node_role;

/* What is known of a state of the chart beyond that. */
typedef struct drawn_node {
  node_role role;
  bool placed;          /* for good, by a declaration */
  uint32_t held[ROLES]; /* the first nameless node of each role inside it; 0 for none */
  index_list ways_in, ways_out;
} drawn_node;

typedef struct drawn_arrow {
  uint32_t from, to; /* `to` is NO_INDEX for a transition within a state's description */
  arrow_label label;
  arrow_label unparted; /* the label if its slash means "or"; NULLs where it cannot */
  bool lists;           /* its event may be several, as in "a or b" */
  location where;
} drawn_arrow;

typedef struct drawn_description {
  uint32_t state;
  const char *text;
  location where;
} drawn_description;

typedef struct state_drawing {
  job *job;
  arena *scratch;
  statechart chart;
  LIST(drawn_node) nodes;
  LIST(drawn_arrow) arrows;
  LIST(drawn_description) descriptions;
  uint32_t region;         /* that the reader is in */
  index_list open;         /* the regions around that one */
  slice_list alternatives; /* of the label at hand */
  formula_set *formulas;
  bool form_stated; /* it has the words of LABEL_FORM, so each slash is UML's */
} state_drawing;

/* It must not move once it is open. */
cm_status drawing_open(job *job, model *model, state_drawing *drawing);

/* `name` may be NULL. */
cm_status drawing_add_node(state_drawing *drawing, const char *name, node_role role,
                           uint32_t parent, location where, uint32_t *node);

/* Finds the state, or adds it to the present region. */
cm_status drawing_find_state(state_drawing *drawing, slice name, location where, uint32_t *state);

/* Moves the state into the present region, unless that is within it. */
void drawing_move_here(state_drawing *drawing, uint32_t state);

cm_status drawing_set_role(state_drawing *drawing, uint32_t state, node_role role, location where);

/* Finds or adds the nameless start, end, history or first region within `owner`. */
cm_status drawing_find_part(state_drawing *drawing, uint32_t owner, node_role role, location where,
                            uint32_t *part);

/* What `{`, `--` and `}` do. */
cm_status drawing_enter(state_drawing *drawing, uint32_t state, location where);
cm_status drawing_divide(state_drawing *drawing, location where);
cm_status drawing_leave(state_drawing *drawing, location where);

/* Fills in the arrow's label from a text without markup. */
cm_status drawing_label(state_drawing *drawing, const char *text, label_decoder *decode,
                        drawn_arrow *arrow);

/* Texts must last as long as the model. */
cm_status drawing_add_arrow(state_drawing *drawing, drawn_arrow arrow);
cm_status drawing_describe(state_drawing *drawing, drawn_description line);

/* Makes the model's machine, and frees the rest. */
cm_status drawing_finish(state_drawing *drawing, const settings *settings, model *model);

/* For drawing_finish, in their order. */
cm_status settle_slashes(state_drawing *drawing); /* alternatives.c */
cm_status settle_lists(state_drawing *drawing);
cm_status settle_bars(state_drawing *drawing);       /* bars.c */
cm_status read_descriptions(state_drawing *drawing); /* description.c */
cm_status read_state_actions(state_drawing *drawing);
cm_status add_bar_transitions(state_drawing *drawing, uint32_t bar);
