/* The flaws that a spec's rules may have, each as a node that holds where it occurs. */
#include "io/read/spec/ceg/lowering.h"

static uint32_t negation(ceg_lowering *lower, uint32_t node) {
  return dataflow_join(lower->flow, TERM_NOT, node, NO_INDEX);
}

static uint32_t holds(ceg_lowering *lower, uint32_t node) {
  return dataflow_join(lower->flow, TERM_HOLDS, node, NO_INDEX);
}

static uint32_t any_from(ceg_lowering *lower, size_t base) {
  return reduce_nodes(lower, base, (operation){.op = TERM_OR});
}

static cm_status add_hazard(ceg_lowering *lower, dataflow_hazard added, hazard_kind kind,
                            uint32_t occurs) {
  added.kind = kind;
  added.occurs = occurs;
  PUSH(lower->flow->arena, lower->flow->hazards, added);
  return lower->flow->status;
}

/* ---- Outputs ------------------------------------------------------------------------------- */

/* A line applies that gives another value than the first one to apply does. */
static cm_status add_conflict(ceg_lowering *lower, dataflow_hazard about, uint32_t output) {
  dataflow *flow = lower->flow;
  size_t base = lower->stack.count;
  for (size_t i = 2; i < base; i += 2) {
    uint32_t differs = dataflow_join(flow, TERM_UNEQUAL, lower->stack.items[i + 1], output);
    TRY(push_node(lower, dataflow_join(flow, TERM_AND, lower->stack.items[i], differs)));
  }
  return add_hazard(lower, about, HAZARD_CONFLICT, any_from(lower, base));
}

static cm_status push_comparison(ceg_lowering *lower, term_op op, uint32_t node, rational with) {
  uint32_t constant = dataflow_constant(lower->flow, node_type(lower, node), with);
  return push_node(lower, dataflow_join(lower->flow, op, node, constant));
}

/* A choice can leave its range only where it is given another choice's value. */
static cm_status add_range(ceg_lowering *lower, dataflow_hazard about, uint32_t output) {
  const value_domain *domain = lower->flow->nodes.items[output].domain;
  size_t base = lower->stack.count;
  int64_t step;
  if (domain->type != TYPE_TEXT) {
    TRY(push_comparison(lower, TERM_LESS, output, domain_value(domain, domain->low)));
    TRY(push_comparison(lower, TERM_GREATER, output, domain_value(domain, domain->high)));
  }
  for (size_t i = 1; domain->type == TYPE_TEXT && i < base; i += 2) {
    const value_domain *source = lower->flow->nodes.items[lower->stack.items[i]].domain;
    for (size_t k = 0; source != domain && k < source->symbols.count; k++)
      if (!domain_step(domain, rational_of(source->symbols.items[k]), &step))
        TRY(push_comparison(lower, TERM_EQUAL, output, rational_of(source->symbols.items[k])));
  }
  return lower->stack.count > base
             ? add_hazard(lower, about, HAZARD_RANGE, holds(lower, any_from(lower, base)))
             : CM_OK;
}

cm_status add_output_hazards(ceg_lowering *lower, const symbol *named, uint32_t output) {
  dataflow_hazard about = {.subject = named->name, .where = named->where};
  const setter *setters = named->setters.items;
  size_t base = lower->stack.count;
  bool is_one_chain = true;
  for (size_t i = 0; i < named->setters.count; i++) {
    const spec_statement *line = &lower->file->statements.items[setters[i].statement];
    if (line->kind == STATEMENT_LET)
      return add_range(lower, about, output);
    PUSH(lower->flow->arena, about.rules, line->index);
    is_one_chain &= lower->statements[setters[i].statement].chain_head ==
                    lower->statements[setters[0].statement].chain_head;
  }
  if (!is_one_chain)
    TRY(add_conflict(lower, about, output));
  for (size_t i = 0; i < base; i += 2)
    TRY(push_node(lower, lower->stack.items[i]));
  TRY(add_hazard(lower, about, HAZARD_GAP, negation(lower, any_from(lower, base))));
  return base > 0 ? add_range(lower, about, output) : CM_OK;
}

/* ---- Divisions ----------------------------------------------------------------------------- */

typedef struct division_search {
  ceg_lowering *lower;
  bool *may_be_undefined; /* for each canonical node: a division by zero can make it null */
  uint32_t *seen_by;      /* for each canonical node, the last need that reached it, from 1 */
  index_list *needs;      /* for each canonical division, those that it can leave unmet */
  uint32_t *unmet;        /* for each need that a division bears on, where it is */
} division_search;

static uint32_t canonical_of(const dataflow *flow, uint32_t node) {
  return flow->nodes.items[node].canonical;
}

static bool may_divide_by_zero(const ceg_lowering *lower, uint32_t node) {
  return lower->flow->nodes.items[node].op == TERM_DIVIDE &&
         may_be_zero(lower->bounds.items[node_operands(lower->flow, node)[1]]);
}

/* An output answers for its own values, so the search ends there. */
static void mark_undefined(const division_search *search, size_t count) {
  const dataflow *flow = search->lower->flow;
  for (uint32_t node = 0; node < count; node++) {
    const operation *each = &flow->nodes.items[node];
    bool *marked = &search->may_be_undefined[node];
    if (each->canonical != node || each->op == TERM_HOLDS || each->op == TERM_SELECT)
      continue;
    *marked = may_divide_by_zero(search->lower, node);
    for (size_t i = 0; i < each->count; i++)
      *marked |= search->may_be_undefined[canonical_of(flow, node_operands(flow, node)[i])];
  }
}

static uint32_t is_null(ceg_lowering *lower, uint32_t node) {
  if (node_type(lower, node) != TYPE_BOOLEAN)
    return dataflow_join(lower->flow, TERM_EQUAL, node, NODE_NULL);
  uint32_t either = dataflow_join(lower->flow, TERM_OR, node, negation(lower, node));
  return negation(lower, holds(lower, either));
}

static cm_status trace_need(division_search *search, uint32_t index) {
  ceg_lowering *lower = search->lower;
  dataflow *flow = lower->flow;
  needed_value need = lower->needs.items[index];
  if (!search->may_be_undefined[canonical_of(flow, need.node)])
    return CM_OK;
  search->unmet[index] = dataflow_join(flow, TERM_AND, need.needed, is_null(lower, need.node));
  TRY(push_node(lower, need.node));
  while (lower->stack.count > 0) {
    uint32_t node = canonical_of(flow, lower->stack.items[--lower->stack.count]);
    if (!search->may_be_undefined[node] || search->seen_by[node] == index + 1)
      continue;
    search->seen_by[node] = index + 1;
    if (may_divide_by_zero(lower, node))
      PUSH(lower->file->scratch, search->needs[node], index);
    for (size_t i = 0; i < flow->nodes.items[node].count; i++)
      TRY(push_node(lower, node_operands(flow, node)[i]));
  }
  return job_poll(lower->file->job);
}

static cm_status add_division(const division_search *search, uint32_t division) {
  ceg_lowering *lower = search->lower;
  dataflow *flow = lower->flow;
  dataflow_hazard about = {.subject = flow->nodes.items[division].text,
                           .where = flow->nodes.items[division].where};
  TRY(push_comparison(lower, TERM_EQUAL, node_operands(flow, division)[1], rational_of(0)));
  for (size_t i = 0; i < search->needs[division].count; i++) {
    uint32_t need = search->needs[division].items[i], rule = lower->needs.items[need].rule;
    TRY(push_node(lower, search->unmet[need]));
    if (rule != NO_INDEX &&
        (!about.rules.count || about.rules.items[about.rules.count - 1] != rule))
      PUSH(flow->arena, about.rules, rule);
  }
  TRY(push_node(lower, any_from(lower, 1)));
  return add_hazard(lower, about, HAZARD_DIVISION,
                    reduce_nodes(lower, 0, (operation){.op = TERM_AND}));
}

/* A division that is guarded, as in "income > 0 and debt / income > 0.5", leaves nothing null. */
static cm_status add_divisions(ceg_lowering *lower) {
  arena *scratch = lower->file->scratch;
  size_t count = lower->flow->nodes.count;
  division_search search = {.lower = lower};
  TRY(check_digits(lower, NULL));
  ALLOC(scratch, search.may_be_undefined, count);
  ALLOC(scratch, search.seen_by, count);
  ALLOC(scratch, search.needs, count);
  ALLOC(scratch, search.unmet, lower->needs.count);
  mark_undefined(&search, count);
  for (uint32_t i = 0; i < lower->needs.count; i++)
    TRY(trace_need(&search, i));
  for (uint32_t node = 0; node < count; node++)
    if (search.needs[node].count > 0)
      TRY(add_division(&search, node));
  return CM_OK;
}

/* ---- The whole ----------------------------------------------------------------------------- */

/* Without a COMPLETE line, a spec whose results are several effects is to have one of them. */
static cm_status add_undecided(ceg_lowering *lower, uint32_t complete) {
  const spec *built = lower->file->spec;
  dataflow_hazard about = {.where = built->decided_where};
  if (!about.where.source) {
    if (built->effects.count < 2 || lower->flow->results.count > built->effects.count)
      return CM_OK;
    for (size_t i = 0; i < built->effects.count; i++)
      TRY(push_node(lower, built->effects.items[i].node));
    complete = any_from(lower, 0);
    about.where.source = lower->file->source;
  }
  return add_hazard(lower, about, HAZARD_GAP, negation(lower, complete));
}

cm_status finish_hazards(ceg_lowering *lower, uint32_t complete) {
  dataflow *flow = lower->flow;
  if (lower->file->computes)
    TRY(add_divisions(lower));
  TRY(add_undecided(lower, complete));
  flow->valid = flow->allowed;
  for (size_t i = 0; i < flow->hazards.count; i++) {
    const dataflow_hazard *each = &flow->hazards.items[i];
    if (each->kind == HAZARD_CONFLICT || each->kind == HAZARD_DIVISION)
      TRY(push_node(lower, each->occurs));
  }
  if (lower->stack.count > 0)
    flow->valid = dataflow_join(flow, TERM_AND, flow->allowed, negation(lower, any_from(lower, 0)));
  return flow->status;
}
