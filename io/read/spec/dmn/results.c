/* The results that a test observes: each decision, and a structure by its members. */
#include "base/limits.h"
#include "io/read/spec/dmn/table.h"

static cm_status add_port(dmn_lowering *in, const char *name, uint32_t node) {
  if (in->flow->results.count == LIMIT_EFFECTS)
    return refuse(in->job, in->at.where, "the model has more than the limit of %s results",
                  grouped(LIMIT_EFFECTS).text);
  if (dmn_node(in, node)->type == TYPE_UNKNOWN)
    node = dataflow_constant(in->flow, TYPE_TEXT, RATIONAL_UNDEFINED);
  node = dataflow_add(in->flow, (operation){.op = TERM_NAME, .where = in->at.where}, &node, 1);
  PUSH(in->flow->arena, in->flow->results, (dataflow_port){.name = name, node});
  return CM_OK;
}

/* `name` is NULL for a structure whose members go by their own names. */
static void add_result(dmn_lowering *in, const char *name, feel_value value) {
  value = feel_settle(in, value, FEEL_NULL);
  if (value.kind != FEEL_CONTEXT || !value.count) {
    uint32_t node = feel_single_node(in, value);
    if (!dmn_failed(in))
      dmn_try(in, add_port(in, name, node));
    return;
  }
  for (size_t i = 0; i < value.count && !dmn_failed(in); i++) {
    const feel_member *member = &value.members[i];
    if (member->value.kind != FEEL_FUNCTION)
      add_result(in, dmn_format(in, "%s%s%s", name ? name : "", name ? "." : "", member->name),
                 member->value);
  }
}

static void add_decision(dmn_lowering *in, const dmn_element *decision) {
  in->at = dmn_place_of(in, decision);
  feel_value value = dmn_element_value(in, decision);
  const char *name = dmn_format(in, "%s", decision->name);
  const dmn_cells *table = in->last_table;
  if (in->has_one_decision && table && table->node == decision->logic) {
    if (table->output_count == 1)
      name = dmn_format(in, "%s", table->output_names[0]);
    else if (value.kind == FEEL_CONTEXT)
      name = NULL;
  }
  if (value.kind != FEEL_FUNCTION || in->has_one_decision)
    add_result(in, name, value);
}

/* A test's columns need names of their own. */
static cm_status tell_apart(dmn_lowering *in) {
  dataflow *flow = in->flow;
  map names = {.arena = in->scratch};
  for (size_t i = 0; i < flow->inputs.count + flow->results.count; i++) {
    bool is_input = i < flow->inputs.count;
    dataflow_port *port =
        is_input ? &flow->inputs.items[i] : &flow->results.items[i - flow->inputs.count];
    uint32_t first = map_find(&names, slice_of(port->name));
    if (!is_input && first < flow->inputs.count)
      NEED(port->name = text_format(flow->arena, "%s (result)", port->name));
    size_t known = names.count;
    TRY(map_intern(&names, slice_of(port->name), &(uint32_t){(uint32_t)i}));
    if (names.count == known)
      return invalid(in->job, dmn_node(in, port->node)->where, "two %s are called '%s'; rename one",
                     is_input ? "inputs" : "results", port->name);
  }
  return CM_OK;
}

void dmn_add_results(dmn_lowering *in) {
  for (size_t i = 0; i < in->file->elements.count; i++) {
    const dmn_element *element = &in->file->elements.items[i];
    if (in->only ? element == in->only : dmn_is_decided(element))
      add_decision(in, element);
  }
  if (!dmn_failed(in))
    dmn_try(in, tell_apart(in));
}
