/* The outline of a spec that is not plain. Its graph shows the logic of the dataflow graph: a
   comparison is one box, and a value leads from the conditions that choose it. */
#include "io/syntax/ceg_words.h"
#include "io/write/model/outline.h"
#include "model/decision_table.h"
#include "model/node_words.h"
#include "model/test_values.h"

typedef struct flow_drawing {
  const dataflow *flow;
  arena *scratch;
  bool *drawn;   /* for each node */
  wire *wires;   /* for each node; WIRE_FALSE if no gate stands for it */
  wire *of_form; /* for each canonical comparison, likewise */
  json_t *gates, *comparisons;
  size_t gate_count;
} flow_drawing;

/* Takes over the reference. */
static wire add_gate(flow_drawing *draw, const char *op, json_t *operands) {
  draw->gates = json_push(draw->gates, json_pack("{ss so}", "op", op, "operands", operands));
  return gate_wire(draw->gate_count++);
}

/* The wires of the node's operands, but for constants and a repeat of the one before. */
static json_t *operand_wires(const flow_drawing *draw, size_t node, wire *last) {
  json_t *list = json_array();
  *last = WIRE_FALSE;
  for (size_t i = 0; i < draw->flow->nodes.items[node].count; i++) {
    wire next = draw->wires[node_operands(draw->flow, node)[i]];
    if (wire_gate(next) && next != *last)
      list = json_push(list, json_integer(*last = next));
  }
  return list;
}

static wire draw_node(flow_drawing *draw, size_t node) {
  const operation *each = &draw->flow->nodes.items[node];
  if (each->op == TERM_VARIABLE)
    return each->type == TYPE_BOOLEAN ? add_gate(draw, "input", json_array()) : WIRE_FALSE;
  bool compares = is_comparison(each->op) || each->op == TERM_IN;
  if (compares && draw->of_form[each->canonical])
    return draw->of_form[each->canonical];
  wire last;
  json_t *operands = operand_wires(draw, node, &last);
  if (compares) {
    wire own = draw->of_form[each->canonical] = add_gate(draw, "input", operands);
    buffer name = {.arena = draw->scratch};
    put_expression(&name, draw->flow, (uint32_t)node, NULL);
    draw->comparisons =
        json_push(draw->comparisons, json_pack("{so si}", "name", json_take(&name), "wire", own));
    return own;
  }
  if (json_array_size(operands) > 1)
    return add_gate(draw,
                    each->op == TERM_AND   ? "and"
                    : each->op == TERM_XOR ? "xor"
                                           : "or",
                    operands);
  json_decref(operands);
  return each->op == TERM_NOT ? wire_not(last) : last;
}

/* A named node has a gate of its own, which its users then lead from. */
static cm_status draw_flow(flow_drawing *draw, const spec *spec) {
  const dataflow *flow = draw->flow;
  bool *named;
  ALLOC(draw->scratch, named, flow->nodes.count);
  ALLOC(draw->scratch, draw->drawn, flow->nodes.count);
  ALLOC(draw->scratch, draw->wires, flow->nodes.count);
  ALLOC(draw->scratch, draw->of_form, flow->nodes.count);
  spec_mark_named_nodes(spec, named);
  for (size_t node = 0; node < flow->nodes.count; node++)
    draw->drawn[node] = named[node] || flow->nodes.items[node].op == TERM_VARIABLE;
  dataflow_mark_cone(flow, draw->drawn);
  add_gate(draw, "or", json_array());
  for (size_t node = 0; node < flow->nodes.count; node++) {
    wire own = draw->drawn[node] ? draw_node(draw, node) : WIRE_FALSE;
    draw->wires[node] =
        named[node] ? add_gate(draw, "or", wire_gate(own) ? json_pack("[i]", own) : json_array())
                    : own;
  }
  return CM_OK;
}

static json_t *ranged_json(const flow_drawing *draw, const spec *spec, const dataflow_port *port,
                           buffer *phrase) {
  const operation *node = &draw->flow->nodes.items[port->node];
  const value_domain *domain =
      node->domain && node->domain->type == node->type ? node->domain : NULL;
  json_t *choices = json_array();
  for (size_t i = 0; domain && i < domain->symbols.count; i++) {
    const char *choice = draw->flow->symbols.items[domain->symbols.items[i]];
    choices = json_push(choices, json_string(choice));
    buffer_text(phrase, i ? ", " : "");
    put_ceg_name(phrase, choice);
  }
  if (domain && (domain->type == TYPE_NUMBER || domain->type == TYPE_DATE)) {
    put_value(phrase, draw->flow, domain->type, domain, domain_value(domain, domain->low));
    buffer_text(phrase, "..");
    put_value(phrase, draw->flow, domain->type, domain, domain_value(domain, domain->high));
  }
  return at_statement(spec, node->where,
                      json_pack("{ss so so si}", "name", port->name, "choices", choices, "domain",
                                json_take(phrase), "wire", draw->wires[port->node]));
}

/* Sets the booleans among the ports, and the others, under their two keys. */
static json_t *put_ports(json_t *parts, const flow_drawing *draw, const spec *spec, bool results,
                         buffer *phrase) {
  const dataflow *flow = draw->flow;
  json_t *booleans = json_array(), *others = json_array();
  for (size_t i = 0; i < (results ? flow->results.count : flow->inputs.count); i++) {
    const dataflow_port *port = results ? &flow->results.items[i] : &flow->inputs.items[i];
    const operation *node = &flow->nodes.items[port->node];
    if (node->type == TYPE_BOOLEAN)
      booleans = json_push(booleans, signal_json(spec, node->where, port->name, port->description,
                                                 draw->wires[port->node]));
    else
      others = json_push(others, ranged_json(draw, spec, port, phrase));
  }
  parts = json_put(parts, results ? "effects" : "causes", booleans);
  return json_put(parts, results ? "outputs" : "inputs", others);
}

/* A table's rules have no statements of their own. */
static json_t *rules_json(const dataflow *flow) {
  json_t *list = json_array();
  for (size_t i = 0; i < flow->rules.count; i++) {
    const dataflow_rule *each = &flow->rules.items[i];
    const char *text = or_empty(flow->nodes.items[each->condition].text);
    list = json_push(list, json_pack("{si ss ss ss s[] s[] sb}", "line", each->where.line, "label",
                                     or_empty(each->label), "text", text, "condition", text,
                                     "targets", "values", "isElse", each->is_else));
  }
  return list;
}

static json_t *places_json(const sheet_place_list *places) {
  json_t *list = json_array();
  for (size_t i = 0; i < places->count; i++)
    list = json_push(
        list, json_pack("{ss si}", "name", places->items[i].name, "at", places->items[i].at));
  return list;
}

static json_t *sheet_json(const sheet_layout *sheet) {
  return json_pack("{sb si si so so so}", "rulesAreColumns", sheet->rules_are_columns, "names",
                   sheet->names, "labels", sheet->labels, "rules", places_json(&sheet->rules),
                   "conditions", places_json(&sheet->conditions), "actions",
                   places_json(&sheet->actions));
}

json_t *put_flow_parts(json_t *parts, const spec *spec, buffer *phrase) {
  flow_drawing draw = {spec->flow, phrase->arena, .gates = json_array(),
                       .comparisons = json_array()};
  cm_status status = draw_flow(&draw, spec);
  parts = json_put(json_put(parts, "gates", draw.gates), "comparisons", draw.comparisons);
  if (status != CM_OK) {
    json_decref(parts);
    return NULL;
  }
  json_t *nodes = json_array();
  for (size_t i = 0; i < spec->nodes.count; i++) {
    const target *each = &spec->nodes.items[i];
    nodes = json_push(nodes, signal_json(spec, each->where, each->name, each->description,
                                         draw.wires[each->node]));
  }
  parts = json_put(parts, "nodes", nodes);
  if (spec->table && spec->table->sheet)
    parts = json_put(parts, "sheet", sheet_json(spec->table->sheet));
  parts = put_ports(put_ports(parts, &draw, spec, false, phrase), &draw, spec, true, phrase);
  return spec->relations.count ? parts : json_put(parts, "relations", rules_json(spec->flow));
}
