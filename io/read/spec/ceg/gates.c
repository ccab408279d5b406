/* From the draft's expressions to the spec's circuit. Faults belong to the relations as written, so
   nothing in a relation is folded or shared. */
#include "io/read/spec/ceg/draft.h"

typedef struct gate_builder {
  spec_draft *file;
  spec *spec;
  circuit *logic;
  wire_list stack; /* the operands of the gates under way */
  LIST(origin) origins;
  bool as_written;   /* the gates added now can have faults */
  uint32_t relation; /* that they belong to, or NO_INDEX */
} gate_builder;

static target *target_of(const gate_builder *build, const symbol *named) {
  return named->kind == SYMBOL_EFFECT ? &build->spec->effects.items[named->index]
                                      : &build->spec->nodes.items[named->index];
}

static cm_status push(gate_builder *build, wire signal) {
  PUSH(build->file->scratch, build->stack, signal);
  return build->logic->status;
}

/* Replaces the stack from `base` on by a gate over it. */
static cm_status reduce(gate_builder *build, size_t base, gate_op op, bool negated, origin from) {
  size_t count = build->stack.count - base;
  const wire *operands = build->stack.items + base;
  build->stack.count = base;
  from.inverted = negated;
  if (build->as_written)
    PUSH(build->file->kept, build->origins, from);
  return push(build, circuit_gate(build->logic, op, operands, count) ^ negated);
}

/* Pushes whether at most one of the `count` wires from `base` on holds. */
static cm_status push_at_most_one(gate_builder *build, size_t base, size_t count, origin from) {
  if (!build->as_written)
    return push(build, circuit_at_most_one(build->logic, build->stack.items + base, count));
  size_t pairs = build->stack.count;
  for (size_t a = base; a < base + count; a++) {
    for (size_t b = a + 1; b < base + count; b++) {
      TRY(push(build, build->stack.items[a]));
      TRY(push(build, build->stack.items[b]));
      TRY(reduce(build, build->stack.count - 2, GATE_AND, false, from));
    }
  }
  return reduce(build, pairs, GATE_OR, true, from);
}

/* E, M and O, over the stack from `base` on. */
static cm_status reduce_count(gate_builder *build, size_t base, bool at_least_one, origin from) {
  TRY(push_at_most_one(build, base, build->stack.count - base, from));
  wire at_most_one = build->stack.items[--build->stack.count];
  if (!at_least_one) {
    build->stack.count = base;
    return push(build, at_most_one);
  }
  TRY(reduce(build, base, GATE_OR, false, from));
  wire some = build->stack.items[base];
  build->stack.items[base] = at_most_one;
  TRY(push(build, some));
  return reduce(build, base, GATE_AND, false, from);
}

static cm_status reduce_operator(gate_builder *build, const expression *typed, size_t base) {
  origin from = {.where = typed->where, .relation = build->relation};
  from.written = typed->index < CONNECTIVE_EXCLUSIVE;
  if (build->as_written)
    NEED(from.text = one_line_copy(build->file->kept, typed->span));
  switch (typed->index) {
  case CONNECTIVE_AND:
  case CONNECTIVE_NAND:
    return reduce(build, base, GATE_AND, typed->index == CONNECTIVE_NAND, from);
  case CONNECTIVE_XOR:
    return reduce(build, base, GATE_XOR, false, from);
  case CONNECTIVE_EXCLUSIVE:
  case CONNECTIVE_CONFLICT:
  case CONNECTIVE_ONE:
    return reduce_count(build, base, typed->index == CONNECTIVE_ONE, from);
  case CONNECTIVE_REQUIRES:
    build->stack.items[base] = wire_not(build->stack.items[base]);
    return reduce(build, base, GATE_OR, false, from);
  default:
    return reduce(build, base, GATE_OR, typed->index == CONNECTIVE_NOR, from);
  }
}

static wire comparison_wire(const gate_builder *build, uint32_t comparison) {
  uint32_t index = build->file->comparison_causes[comparison];
  return index < LIMIT_CAUSES ? cause_wire(index)
                              : gate_wire(build->spec->logic.gates.count + index - LIMIT_CAUSES);
}

/* Pushes the expression's value. Its depth is bounded by LIMIT_NESTING. */
static cm_status push_expression(gate_builder *build, const expression *typed) {
  const spec_draft *file = build->file;
  if (typed->op == TERM_INTEGER)
    return push(build, wire_is(WIRE_TRUE, typed->index));
  if (is_comparison(typed->op))
    return push(build, comparison_wire(build, typed->index));
  if (typed->op == TERM_NAME) {
    const symbol *named = &file->symbols.items[typed->index];
    return push(build,
                is_target(named) ? target_of(build, named)->value : cause_wire(named->index));
  }
  size_t base = build->stack.count;
  for (const expression *operand = typed->first; operand; operand = operand->next)
    TRY(push_expression(build, operand));
  if (typed->op != TERM_NOT)
    return reduce_operator(build, typed, base);
  build->stack.items[base] = wire_not(build->stack.items[base]);
  return CM_OK;
}

static wire *top(gate_builder *build) { return &build->stack.items[build->stack.count - 1]; }

static cm_status build_target(gate_builder *build, const symbol *named) {
  const spec_statement *statements = build->file->statements.items;
  target *set = target_of(build, named);
  origin from = {.text = set->name, .where = set->where, .relation = NO_INDEX};
  for (size_t i = 0; i < named->setters.count; i++) {
    const spec_statement *line = &statements[named->setters.items[i].statement];
    if (line->kind != STATEMENT_RELATION)
      continue;
    build->relation = line->index;
    TRY(push_expression(build, line->condition));
    relation *written = &build->spec->relations.items[line->index];
    if (written->condition == WIRE_FALSE)
      written->condition = *top(build);
    PUSH(build->file->kept, set->relations, line->index);
  }
  build->relation = NO_INDEX;
  TRY(reduce(build, 0, GATE_OR, false, from));
  set->joined = *top(build);
  for (size_t i = 0; i < named->setters.count; i++) {
    const spec_statement *line = &statements[named->setters.items[i].statement];
    if (line->kind != STATEMENT_MASK)
      continue;
    TRY(push_expression(build, line->condition));
    build->spec->masks.items[line->index].condition = *top(build);
    *top(build) = wire_not(*top(build));
  }
  if (build->stack.count > 1)
    TRY(reduce(build, 0, GATE_AND, false, from));
  set->value = build->stack.items[--build->stack.count];
  return job_poll(build->file->job);
}

static cm_status build_conditions(gate_builder *build) {
  spec *built = build->spec;
  built->decided = WIRE_TRUE;
  for (size_t i = 0; i < build->file->statements.count; i++) {
    const spec_statement *line = &build->file->statements.items[i];
    if (line->kind != STATEMENT_CONSTRAINT && line->kind != STATEMENT_COMPLETE)
      continue;
    TRY(push_expression(build, line->condition));
    wire holds = build->stack.items[--build->stack.count];
    if (line->kind == STATEMENT_CONSTRAINT)
      built->constraints.items[line->index].holds = holds;
    else
      built->decided = circuit_and(build->logic, built->decided, holds);
  }
  if (built->decided_where.source || built->effects.count == 1)
    return CM_OK;
  for (size_t i = 0; i < built->effects.count; i++)
    TRY(push(build, built->effects.items[i].value));
  built->decided = circuit_fold(build->logic, GATE_OR, build->stack.items, build->stack.count);
  build->stack.count = 0;
  return CM_OK;
}

static cm_status build_validity(gate_builder *build) {
  spec *built = build->spec;
  for (size_t i = 0; i < built->inputs.count; i++) {
    const input *tied = &built->inputs.items[i];
    constraint tie = {.where = tied->where};
    NEED(tie.label = text_format(build->file->kept, "input %s", tied->name));
    TRY(input_tie(build->logic, tied, built->causes.items, &tie.holds));
    PUSH(build->file->kept, built->constraints, tie);
  }
  for (size_t i = 0; i < built->constraints.count; i++)
    TRY(push(build, built->constraints.items[i].holds));
  built->valid = circuit_fold(build->logic, GATE_AND, build->stack.items, build->stack.count);
  return build->logic->status;
}

static cm_status build_tests(gate_builder *build) {
  spec *built = build->spec;
  build->logic = &built->test_logic;
  TRY(circuit_copy(build->file->kept, &built->logic, build->logic));
  for (size_t i = 0; i < built->test_comparisons.count; i++)
    circuit_input(build->logic);
  for (size_t i = 0; i < build->file->statements.count; i++) {
    const spec_statement *line = &build->file->statements.items[i];
    if (line->kind != STATEMENT_TEST)
      continue;
    TRY(push_expression(build, line->condition));
    built->hand_tests.items[line->index].condition = build->stack.items[--build->stack.count];
  }
  return CM_OK;
}

static cm_status build_all(gate_builder *build, const index_list *order, size_t needed) {
  spec_draft *file = build->file;
  TRY(circuit_open(file->kept, build->logic));
  RESERVE(file->scratch, build->stack, 1);
  PUSH(file->kept, build->origins, (origin){.text = "false", .relation = NO_INDEX});
  for (size_t i = 0; i < build->spec->causes.count; i++) {
    const cause *given = &build->spec->causes.items[i];
    circuit_input(build->logic);
    PUSH(file->kept, build->origins, (origin){given->name, given->where, .relation = NO_INDEX});
  }
  for (size_t i = 0; i < needed; i++)
    TRY(build_target(build, &file->symbols.items[order->items[i]]));
  build->spec->relation_gates = build->logic->gates.count;
  build->spec->origins = build->origins.items;

  build->as_written = false;
  for (size_t i = needed; i < order->count; i++)
    TRY(build_target(build, &file->symbols.items[order->items[i]]));
  TRY(build_conditions(build));
  TRY(build_validity(build));
  return build->spec->hand_tests.count > 0 ? build_tests(build) : CM_OK;
}

cm_status build_gates(spec_draft *file, const index_list *order, size_t needed) {
  gate_builder build = {
      .file = file, .spec = file->spec, .logic = &file->spec->logic, .as_written = true};
  cm_status status = build_all(&build, order, needed);
  if (status == CM_OVER_LIMIT)
    return refuse(file->job, (location){.source = file->source},
                  "the spec is past the limit of %s gates; split it", grouped(LIMIT_GATES).text);
  return status;
}
