#include "io/read/spec/rules/load.h"

#include "io/read/spec/rules/clauses.h"
#include "io/read/spec/rules/domain.h"

/* An action, or an input that no action gives. */
typedef struct book_variable {
  uint32_t table, output; /* of an action; else the table is NO_INDEX */
  uint32_t node;          /* NO_INDEX until it is in the graph */
} book_variable;

typedef struct book_loader {
  rule_book *book;
  dataflow *flow;
  decision_table *tables;
  LIST(book_variable) variables;
  map names;
  bool *lowered; /* for each table */
} book_loader;

/* Adds `added` under the name, unless the name is known. */
static cm_status find_variable(book_loader *work, const char *name, book_variable added,
                               book_variable **found) {
  uint32_t index = (uint32_t)work->variables.count;
  const char *key;
  NEED(key = table_key(work->book->items, name));
  TRY(map_intern(&work->names, slice_of(key), &index));
  if (index == work->variables.count)
    PUSH(work->names.arena, work->variables, added);
  *found = &work->variables.items[index];
  return CM_OK;
}

static cm_status find_subject(book_loader *work, const char *name, book_variable **found) {
  return find_variable(work, name, (book_variable){NO_INDEX, .node = NO_INDEX}, found);
}

static cm_status reject_repeated_name(const rule_table *table, const char *name, uint32_t line,
                                      bool in_one_table) {
  return invalid(table->job, table_line(table, line), "%s '%s' twice; rename one",
                 in_one_table ? "the table has" : "the tables have the action", name);
}

static cm_status declare_actions(book_loader *work, uint32_t index) {
  rule_table *table = &work->book->items[index];
  TRY(start_typed_table(table, work->flow, &work->tables[index]));
  for (size_t i = 0; i < table->rules.count; i++)
    table->sheet->rules.items[i].name = work->tables[index].rules.items[i].head.label;
  work->tables[index].sheet = table->sheet;
  for (uint32_t i = 0; i < table->actions.count; i++) {
    const table_action *action = &table->actions.items[i];
    book_variable *known;
    TRY(find_variable(work, action->name, (book_variable){index, i, NO_INDEX}, &known));
    if (known->table != index || known->output != i)
      return reject_repeated_name(table, action->name, action->line, known->table == index);
  }
  return CM_OK;
}

/* An action's type is that of each condition that asks about it, and its texts are the choices. */
static cm_status derive_input(const book_loader *work, const book_variable *action,
                              table_input *input) {
  const decision_table *giver = &work->tables[action->table];
  term_type type = giver->outputs.items[action->output].domain.type;
  input->derived = true;
  input->dated = type == TYPE_DATE;
  input->type = type == TYPE_BOOLEAN ? TABLE_BOOLEAN
                : type == TYPE_TEXT  ? TABLE_CHOICE
                                     : TABLE_NUMBER;
  table_entry declared = input->allowed;
  input->allowed = (table_entry){.line = input->line};
  for (size_t rule = 0; type == TYPE_TEXT && rule < giver->rules.count; rule++) {
    rational value = giver->rules.items[rule].outputs[action->output];
    if (!rational_failed(value))
      PUSH(work->names.arena, input->allowed.tests,
           (unary_test){work->flow->symbols.items[value.numerator], .unit = "", .quoted = true,
                        .line = input->line});
  }
  for (size_t i = 0; type == TYPE_TEXT && i < declared.tests.count; i++)
    PUSH(work->names.arena, input->allowed.tests, declared.tests.items[i]);
  return CM_OK;
}

static cm_status link_inputs(book_loader *work, uint32_t index) {
  rule_table *table = &work->book->items[index];
  for (size_t i = 0; i < table->inputs.count; i++) {
    table_input *input = &table->inputs.items[i];
    book_variable *subject;
    TRY(find_subject(work, input->name, &subject));
    if (subject->table == index)
      return reject_repeated_name(table, input->name, table->actions.items[subject->output].line,
                                  true);
    if (subject->table != NO_INDEX)
      TRY(derive_input(work, subject, input));
  }
  return CM_OK;
}

/* Lowers the table unless it waits for another; then `*awaited` is that one's action. */
static cm_status lower_if_ready(book_loader *work, size_t index, const input_clause **awaited) {
  decision_table *table = &work->tables[index];
  uint32_t *subjects, *results;
  book_variable *variable;
  ALLOC(work->names.arena, subjects, table->inputs.count);
  ALLOC(work->names.arena, results, table->outputs.count);
  for (size_t i = 0; i < table->inputs.count; i++) {
    TRY(find_subject(work, table->inputs.items[i].name, &variable));
    if (variable->table == NO_INDEX && variable->node == NO_INDEX)
      TRY(lower_input_clause(work->flow, &table->inputs.items[i], &variable->node));
    subjects[i] = variable->node;
    if (variable->node == NO_INDEX) {
      *awaited = &table->inputs.items[i];
      return CM_OK;
    }
  }
  TRY(complete_table(work->flow->arena, table));
  TRY(lower_table(work->flow, table, subjects, results));
  for (size_t i = 0; i < table->outputs.count; i++) {
    TRY(find_subject(work, table->outputs.items[i].name, &variable));
    variable->node = results[i];
    PUSH(work->flow->arena, work->flow->results,
         (dataflow_port){.name = table->outputs.items[i].name, results[i]});
  }
  work->lowered[index] = true;
  return CM_OK;
}

static cm_status chain_tables(book_loader *work, model *model) {
  job *job = work->book->items[0].job;
  ALLOC(work->names.arena, work->lowered, work->book->count);
  for (size_t left = work->book->count; left > 0;) {
    const input_clause *awaited = NULL;
    size_t before = left;
    for (size_t i = 0; i < work->book->count; i++) {
      if (work->lowered[i])
        continue;
      TRY(job_poll(job));
      TRY(lower_if_ready(work, i, &awaited));
      left -= work->lowered[i];
    }
    if (awaited && left == before)
      return invalid(job, awaited->where,
                     "'%s' comes from tables that depend on each other in a circle; rename a "
                     "condition or an action",
                     awaited->name);
  }
  model->kind = CM_SPEC;
  model->spec = (spec){SPEC_COMPUTED, .flow = work->flow};
  return CM_OK;
}

cm_status load_rule_book(rule_book *book, model *model) {
  book_loader work = {book, .names.arena = book->items[0].arena};
  ALLOC(model->arena, work.flow, 1);
  ALLOC(model->arena, work.tables, book->count);
  TRY(dataflow_open(model->arena, work.flow));
  for (uint32_t i = 0; i < book->count; i++)
    TRY(declare_actions(&work, i));
  for (uint32_t i = 0; i < book->count; i++)
    TRY(link_inputs(&work, i));
  TRY(infer_domains(book));
  for (size_t i = 0; i < book->count; i++)
    TRY(finish_typed_table(&book->items[i], work.flow, &work.tables[i]));
  return book->count == 1 ? model_from_table(work.flow, work.tables, model)
                          : chain_tables(&work, model);
}
