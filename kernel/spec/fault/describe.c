#include "kernel/spec/fault/describe.h"

enum { LONGEST_QUOTE = 72 }; /* in characters */

static bool is_operator(const spec *spec, size_t gate) {
  return spec->origins[gate].written || spec->origins[gate].relation != NO_INDEX;
}

static void add_origin(buffer *out, const spec *spec, size_t gate) {
  slice text = slice_of(spec->origins[gate].text), rest = text;
  if (!is_operator(spec, gate)) {
    buffer_text(out, text.start);
    return;
  }
  for (size_t i = 0; i < LONGEST_QUOTE; i++)
    slice_next(&rest);
  buffer_format(out, "'%.*s%s'", (int)(text.size - rest.size), text.start, rest.size ? "..." : "");
}

static void add_wire(buffer *out, const spec *spec, wire signal) {
  if (wire_gate(signal) == 0) {
    buffer_text(out, signal == WIRE_TRUE ? "true" : "false");
    return;
  }
  if (wire_negated(signal) != spec->origins[wire_gate(signal)].inverted)
    buffer_text(out, "not ");
  add_origin(out, spec, wire_gate(signal));
}

void describe_place(buffer *out, const spec *spec, const place *at) {
  /* A masked target has two gates, both under its name. */
  bool is_unmasked = spec->origins[wire_gate(at->right)].text == spec->origins[at->gate].text;
  if (at->operand != NO_INDEX && is_unmasked && !is_operator(spec, at->gate)) {
    buffer_text(out, "the unmasked ");
  } else if (at->operand != NO_INDEX) {
    add_wire(out, spec, at->right);
    buffer_text(out, is_operator(spec, at->gate) ? " in " : " as a condition of ");
  }
  add_origin(out, spec, at->gate);
}

location fault_location(const fault_list *list, size_t index) {
  return list->space.spec->origins[fault_place(list, index)->gate].where;
}

void describe_fault(buffer *out, const fault_list *list, size_t index) {
  const spec *spec = list->space.spec;
  const place *at = fault_place(list, index);
  const origin *from = &spec->origins[at->gate];
  fault told = list->faults.items[index];
  switch ((fault_class)told.class) {
  case FAULT_STUCK:
    describe_place(out, spec, at);
    buffer_text(out, " stuck at ");
    add_wire(out, spec, told.wrong ^ (at->operand == NO_INDEX && from->inverted));
    break;
  case FAULT_OPERATOR:
    add_origin(out, spec, at->gate);
    buffer_text(out, spec->logic.gates.items[at->gate].op == GATE_AND ? " with OR for AND"
                                                                      : " with AND for OR");
    break;
  case FAULT_NEGATED:
    describe_place(out, spec, at);
    buffer_text(out, " negated");
    break;
  case FAULT_REPLACED:
    describe_place(out, spec, at);
    buffer_text(out, " replaced by ");
    add_wire(out, spec, told.wrong);
    break;
  default:
    add_origin(out, spec, at->gate);
    buffer_text(out, " with the extra operand ");
    add_wire(out, spec, told.wrong);
  }
  if (from->relation != NO_INDEX)
    buffer_format(out, " (%s, line %u)", spec->relations.items[from->relation].label,
                  from->where.line);
}

bool fault_repeats_another(const fault_list *list, size_t index) {
  const place *at = fault_place(list, index);
  fault_class class = list->faults.items[index].class;
  if (class != FAULT_STUCK)
    return false;
  if (at->operand != NO_INDEX)
    return list->space.logic.gates.items[at->gate].count == 1;
  return list->uses[at->gate].count == 1 && !list->is_effect[at->gate];
}
