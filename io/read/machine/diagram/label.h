/* UML's labels, `event [guard] / action`, as people write them. */
#pragma once

#include "io/read/machine/diagram/formulas.h"

/* Trimmed; a part that is absent is empty. */
typedef struct label_parts {
  slice event, guard, action;
} label_parts;

/* Brackets and slashes that are no part of that form stay in the event, as in "GET /items[0]". */
label_parts split_label(slice label);

/* The same, where no slash parts anything. */
label_parts split_guard(slice label);

typedef LIST(slice) slice_list;

/* The parts of an event between "or" or bars, or between commas if each is a single word. */
cm_status list_alternatives(arena *arena, slice event, slice_list *parts);

/* Turns a part's escapes into what they stand for; NULL when out of memory. */
typedef char *label_decoder(arena *arena, slice text);

/* The parts of a label, decoded; "" where absent. */
typedef struct arrow_label {
  const char *event, *guard, *action;
} arrow_label;

cm_status decode_label(arena *arena, label_parts parts, label_decoder *decode, arrow_label *label);

/* On one line, and without the tags that only style it. NULL when out of memory. */
char *without_markup(arena *arena, slice text);

/* What becomes of an action's statements, where they are not updates of followed names. */
typedef enum action_use {
  ACTION_SHOWN,   /* they are the step's output */
  ACTION_UNSHOWN, /* those of entering and leaving states */
  ACTION_FIRST    /* unshown, and they give names their first values */
} action_use;

/* Appends the statements of `text`, which must last as long as the chart. The chart must have all
   its events by now. */
cm_status read_statements_of_label(formula_set *set, statechart *chart, const char *text,
                                   location where, action_use use, chart_actions *actions);

/* Whether it starts as "^name", "send name" and "raise name" do. */
bool raises_event(const char *text);

/* Whether the text calls or assigns, and so is hardly prose. */
bool looks_like_code(const char *text);
