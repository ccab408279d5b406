/* Filling in a drawing. */
#include "io/read/machine/diagram/drawing.h"

#include "base/limits.h"

cm_status drawing_open(job *job, model *model, state_drawing *drawing) {
  location file = {.source = model->source};
  *drawing = (state_drawing){job, .scratch = arena_child(job->arena)};
  NEED(drawing->scratch);
  model->kind = CM_MACHINE;
  TRY(statechart_open(job, model->arena, drawing->scratch, file, &drawing->chart));
  TRY(formulas_open(job, drawing->scratch, &drawing->chart, false, &drawing->formulas));
  PUSH(drawing->scratch, drawing->nodes, (drawn_node){.role = ROLE_STATE});
  return drawing_find_part(drawing, CHART_ROOT, ROLE_REGION, file, &drawing->region);
}

cm_status drawing_add_node(state_drawing *drawing, const char *name, node_role role,
                           uint32_t parent, location where, uint32_t *node) {
  TRY(statechart_add_state(drawing->job, &drawing->chart, name, parent, where, node));
  PUSH(drawing->scratch, drawing->nodes, (drawn_node){.role = role});
  return CM_OK;
}

cm_status drawing_find_state(state_drawing *drawing, slice name, location where, uint32_t *state) {
  if ((*state = map_find(&drawing->chart.state_names, name)) != NO_INDEX)
    return CM_OK;
  const char *copy = text_copy(drawing->scratch, name);
  NEED(copy);
  return drawing_add_node(drawing, copy, ROLE_STATE, drawing->region, where, state);
}

void drawing_move_here(state_drawing *drawing, uint32_t state) {
  chart_state *states = drawing->chart.states.items;
  size_t depth = 0;
  for (uint32_t at = drawing->region; at != NO_INDEX; at = states[at].parent)
    if (at == state || depth++ > 2 * LIMIT_NESTING + 1)
      return;
  states[state].parent = drawing->region;
}

cm_status drawing_set_role(state_drawing *drawing, uint32_t state, node_role role, location where) {
  drawn_node *node = &drawing->nodes.items[state];
  if (node->held[ROLE_REGION] || (node->role != ROLE_STATE && node->role != role))
    return invalid(drawing->job, where, "'%s' is already another kind of state; rename one",
                   drawing->chart.states.items[state].name);
  node->role = role;
  return CM_OK;
}

cm_status drawing_find_part(state_drawing *drawing, uint32_t owner, node_role role, location where,
                            uint32_t *part) {
  if ((*part = drawing->nodes.items[owner].held[role]))
    return CM_OK;
  if (role == ROLE_REGION && drawing->nodes.items[owner].role != ROLE_STATE)
    return invalid(drawing->job, where, "'%s' is no plain state, so it cannot hold others",
                   chart_state_title(&drawing->chart, owner));
  TRY(drawing_add_node(drawing, NULL, role, owner, where, part));
  drawing->nodes.items[owner].held[role] = *part;
  return CM_OK;
}

cm_status drawing_enter(state_drawing *drawing, uint32_t state, location where) {
  if (drawing->open.count == LIMIT_NESTING)
    return refuse(drawing->job, where, "states are nested past the limit of %d levels here",
                  LIMIT_NESTING);
  PUSH(drawing->scratch, drawing->open, drawing->region);
  return drawing_find_part(drawing, state, ROLE_REGION, where, &drawing->region);
}

cm_status drawing_divide(state_drawing *drawing, location where) {
  uint32_t owner = drawing->chart.states.items[drawing->region].parent;
  return drawing_add_node(drawing, NULL, ROLE_REGION, owner, where, &drawing->region);
}

cm_status drawing_leave(state_drawing *drawing, location where) {
  if (!drawing->open.count)
    return invalid(drawing->job, where, "this closes no state; remove it");
  drawing->region = drawing->open.items[--drawing->open.count];
  return CM_OK;
}

cm_status drawing_label(state_drawing *drawing, const char *text, label_decoder *decode,
                        drawn_arrow *arrow) {
  NEED(text);
  label_parts parts = split_label(slice_of(text));
  TRY(list_alternatives(drawing->scratch, parts.event, &drawing->alternatives));
  arrow->lists = drawing->alternatives.count > 1;
  if (parts.action.size && !drawing->form_stated)
    TRY(decode_label(drawing->chart.arena, split_guard(slice_of(text)), decode, &arrow->unparted));
  return decode_label(drawing->chart.arena, parts, decode, &arrow->label);
}

cm_status drawing_add_arrow(state_drawing *drawing, drawn_arrow arrow) {
  uint32_t index = (uint32_t)drawing->arrows.count;
  if (index == LIMIT_CHART_TRANSITIONS)
    return refuse(drawing->job, arrow.where,
                  "a diagram has at most %s arrows; split it, or write it as .fsm",
                  grouped(LIMIT_CHART_TRANSITIONS).text);
  PUSH(drawing->scratch, drawing->arrows, arrow);
  PUSH(drawing->scratch, drawing->nodes.items[arrow.from].ways_out, index);
  if (arrow.to != NO_INDEX)
    PUSH(drawing->scratch, drawing->nodes.items[arrow.to].ways_in, index);
  return CM_OK;
}

cm_status drawing_describe(state_drawing *drawing, drawn_description line) {
  PUSH(drawing->scratch, drawing->descriptions, line);
  return CM_OK;
}
