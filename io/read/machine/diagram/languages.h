/* The text languages of state diagrams, for the reader of Markdown. */
#pragma once

#include "io/read/machine/diagram/drawing.h"

/* One diagram of a file. */
typedef struct diagram_text {
  scanner text;
  cm_status (*read)(state_drawing *drawing, scanner text);
} diagram_text;

typedef LIST(diagram_text) diagram_text_list;

/* Each appends the state diagrams in `text`, and passes over diagrams of other kinds. */
cm_status find_mermaid_diagram(arena *arena, scanner text, diagram_text_list *found);
cm_status find_plantuml_diagrams(arena *arena, scanner text, diagram_text_list *found);

/* Reads the diagram that --diagram asks for, or the first. `wanted` says what one looks like. */
cm_status read_chosen_diagram(job *job, const settings *settings, const diagram_text_list *found,
                              const char *wanted, model *model);

/* Calls `read_line` until the text ends, and goes on after an error, up to their limit. It may take
   further lines from `rest`. */
typedef cm_status diagram_line_reader(void *reader, scanner *line, scanner *rest);
cm_status read_diagram_lines(job *job, scanner text, diagram_line_reader *read_line, void *reader);

/* Takes the text up to `close`, and that too. False, with nothing taken, if it is not there. */
bool scan_until(scanner *text, const char *close, slice *before);

/* Takes lines up to one that starts with these two words, with or without a space between. */
bool skip_lines_until(scanner *rest, const char *first, const char *second);

/* Adds each line of a state's description; they are parted by \n or <br>. */
cm_status describe_state(state_drawing *drawing, uint32_t state, slice text, location where,
                         label_decoder *decode);
