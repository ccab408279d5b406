#include "io/read/spec/dmn/plain_table.h"

#include "io/read/spec/dmn/constants.h"
#include "io/read/spec/dmn/table.h"

/* Whether only its cells can keep the model from being a plain table. */
static bool has_plain_form(const dmn_lowering *in, const dmn_cells *cells) {
  if (!cells || cells->collects || !in->has_one_decision ||
      cells->node != in->first_tested->logic || in->has_mismatch || !cells->input_count ||
      !cells->rows.count || cells->rows.items[0].head.otherwise ||
      in->flow->rules.count != cells->rows.count || in->flow->results.count != cells->output_count)
    return false;
  for (size_t i = 0; i < in->flow->hazards.count; i++)
    if (in->flow->hazards.items[i].kind > HAZARD_GAP)
      return false;
  for (size_t i = 0; i < cells->output_count; i++)
    if (dmn_node(in, in->flow->results.items[i].node)->type == TYPE_LIST)
      return false;
  for (size_t i = 0; i < cells->input_count; i++)
    if (!feel_is_scalar(cells->subjects[i].value.kind) ||
        dmn_source(in, cells->subjects[i].value.node)->op != TERM_VARIABLE)
      return false;
  return true;
}

typedef struct table_typing {
  dmn_lowering *in;
  const dmn_cells *cells;
  input_entry **stated; /* for each node of the survey that is an entry, once it is known */
  bool is_plain;
} table_typing;

static cm_status state_entry(table_typing *work, const dmn_row *row, size_t column,
                             input_entry *entries) {
  dmn_lowering *in = work->in;
  uint32_t node = row->entries[column];
  uint32_t input = dmn_source(in, work->cells->subjects[column].value.node)->index;
  input_entry *stated = work->stated[node], *entry = &entries[input];
  if (!stated) {
    ALLOC(in->scratch, stated, 1);
    NEED(stated->text = feel_name_copy(in->lasting, slice_of(row->texts[column])));
    work->is_plain &= dmn_state_test(in, in->lasting, node, in->input_at.items[input], stated);
    work->stated[node] = node > NODE_TRUE ? stated : NULL;
  }
  if (!entry->text) {
    *entry = *stated;
    entry->line = row->head.where.line;
    return in->status;
  }
  NEED(entry->text = text_format(in->lasting, "%s and %s", entry->text, stated->text));
  entry->takes_null &= stated->takes_null;
  entry->takes_others &= stated->takes_others;
  return step_set_intersect(in->lasting, &entry->stated, &stated->stated);
}

static cm_status type_rule(table_typing *work, const dmn_row *row, decision_rule *rule) {
  dmn_lowering *in = work->in;
  const dmn_cells *cells = work->cells;
  rule->head = row->head;
  NEED(rule->head.label = text_copy(in->lasting, slice_of(row->head.label)));
  ALLOC(in->lasting, rule->entries, in->flow->inputs.count);
  ALLOC(in->lasting, rule->outputs, cells->output_count);
  for (size_t i = 0; i < cells->input_count; i++)
    if (row->texts[i])
      TRY(state_entry(work, row, i, rule->entries));
  for (size_t i = 0; i < cells->output_count; i++)
    work->is_plain &= row->outputs[i].kind == FEEL_NULL ||
                      feel_as_constant(in, row->outputs[i], &rule->outputs[i]);
  return CM_OK;
}

static cm_status type_clauses(dmn_lowering *in, const dmn_cells *cells, decision_table *table) {
  const dataflow *flow = in->flow;
  for (size_t i = 0; i < flow->inputs.count; i++)
    PUSH(in->lasting, table->inputs, in->input_at.items[i]->clause);
  for (size_t i = 0; i < flow->results.count; i++) {
    output_clause output = {.name = text_copy(in->lasting, slice_of(flow->results.items[i].name)),
                            xml_location(in->file->source, cells->outputs[i]),
                            {.type = dmn_node(in, flow->results.items[i].node)->type}};
    NEED(output.name);
    PUSH(in->lasting, table->outputs, output);
  }
  return CM_OK;
}

cm_status dmn_as_plain_table(dmn_lowering *in, decision_table **plain) {
  const dmn_cells *cells = in->last_table;
  table_typing work = {in, cells, .is_plain = has_plain_form(in, cells)};
  *plain = NULL;
  if (!work.is_plain)
    return CM_OK;
  decision_table *table;
  ALLOC(in->lasting, table, 1);
  *table = (decision_table){.name = text_copy(in->lasting, slice_of(cells->title)),
                            xml_location(in->file->source, cells->node),
                            cells->policy};
  NEED(table->name);
  NEED(work.stated = arena_alloc(in->scratch, in->flow->nodes.count, sizeof(input_entry *)));
  TRY(type_clauses(in, cells, table));
  for (size_t i = 0; work.is_plain && i < cells->rows.count; i++) {
    PUSH(in->lasting, table->rules, (decision_rule){0});
    TRY(type_rule(&work, &cells->rows.items[i], &table->rules.items[i]));
  }
  *plain = work.is_plain ? table : NULL;
  return CM_OK;
}
