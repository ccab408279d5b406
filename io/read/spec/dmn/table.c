/* The columns and cells of a decision table. */
#include "io/read/spec/dmn/table.h"

#include "io/read/spec/dmn/feel_parse.h"

static size_t count_children(const xmlNode *parent, const char *name) {
  size_t count = 0;
  FOR_EACH_CHILD(child, parent, name)
  count++;
  return count;
}

/* Where all rules count, the policy only orders them. */
static void read_policy(dmn_lowering *in, dmn_cells *table) {
  static const struct {
    const char *name;
    hit_policy policy;
    bool collects;
  } policies[] = {{"", HIT_UNIQUE, false},           {"unique", HIT_UNIQUE, false},
                  {"any", HIT_ANY, false},           {"first", HIT_FIRST, false},
                  {"priority", HIT_PRIORITY, false}, {"collect", HIT_ANY, true},
                  {"rule order", HIT_ANY, true},     {"output order", HIT_PRIORITY, true}};
  const char *name = dmn_name(in, table->node, "hitPolicy");
  for (size_t i = 0; i < COUNT_OF(policies); i++)
    if (slice_is_word(slice_of(name), policies[i].name)) {
      table->policy = policies[i].policy;
      table->collects = policies[i].collects;
      return;
    }
  dmn_error(in,
            "'%s' is no hit policy; use UNIQUE, ANY, FIRST, PRIORITY, COLLECT, RULE ORDER or "
            "OUTPUT ORDER",
            name);
}

static void describe_input(dmn_lowering *in, feel_value value, const char *label) {
  input_clause *clause = value.kind == FEEL_INPUT ? &value.input->clause : NULL;
  if (clause && !clause->description && *label && strcmp(label, clause->name) != 0)
    clause->description = dmn_need(in, text_copy(in->lasting, slice_of(label)));
}

static feel_subject lower_column(dmn_lowering *in, const xmlNode *column) {
  const xmlNode *formula = xml_child(column, "inputExpression");
  const char *text = dmn_feel_text(in, formula), *label = dmn_name(in, column, "label");
  const char *alias = xml_attribute(column, "inputVariable"); /* Camunda's */
  feel_subject subject = {.alias = alias ? alias : "cellInput", .text = label};
  in->at.where = xml_location(in->file->source, column);
  if (!feel_is_empty(scanner_on(text))) {
    subject.text = dmn_format(in, "%.*s", SLICE_ARGS(dmn_excerpt(slice_trim(slice_of(text)))));
    subject.value = dmn_lower_literal(in, formula);
  } else {
    subject.value = *label ? dmn_resolve(in, label)
                           : dmn_error(in, "this input has no name; give it an expression");
  }
  dmn_type type = dmn_type_of(in, formula);
  bool is_untyped = subject.value.kind == FEEL_INPUT && feel_kind_of(subject.value) == FEEL_NULL;
  dmn_suggest_type(in, subject.value, type);
  describe_input(in, subject.value, label);
  for (const dmn_restriction *each = type.restrictions; is_untyped && each; each = each->next)
    dmn_restrict(in, subject.value, each->tests, subject.text);
  dmn_restrict(in, subject.value, xml_child(column, "inputValues"), subject.text);
  if (feel_kind_of(subject.value) != FEEL_NULL)
    subject.value = feel_settle(in, subject.value, FEEL_NULL);
  return subject;
}

/* A survey needs no node twice, and most entries of a large table repeat. */
static uint32_t lower_input_entry(dmn_lowering *in, const xmlNode *entry, const char *text,
                                  feel_subject *subject, map *known) {
  uint32_t node = in->is_survey ? map_find(known, slice_of(text)) : NO_INDEX;
  if (node != NO_INDEX)
    return node;
  node = dmn_lower_tests(in, entry, text, subject);
  if (in->is_survey)
    dmn_try(in, map_intern(known, slice_of(text), &node));
  return node;
}

static void lower_condition(dmn_lowering *in, const dmn_cells *table, const xmlNode *rule,
                            map *known, dmn_row *row) {
  index_list stated = {0};
  size_t column = 0;
  FOR_EACH_CHILD(entry, rule, "inputEntry") {
    const char *text = dmn_feel_text(in, entry);
    row->entries[column] = NODE_TRUE;
    if (!dmn_is_dash(text)) {
      row->texts[column] = text;
      row->entries[column] =
          lower_input_entry(in, entry, text, &table->subjects[column], &known[column]);
      (void)DMN_PUSH(in, stated, row->entries[column]);
    }
    column++;
  }
  if (in->at.reached != NODE_TRUE)
    (void)DMN_PUSH(in, stated, in->at.reached);
  row->condition = dataflow_add(in->flow, (operation){.op = TERM_AND, .where = row->head.where},
                                stated.items, stated.count);
}

static feel_value lower_output_entry(dmn_lowering *in, const xmlNode *entry,
                                     const xmlNode *output) {
  if (dmn_is_dash(dmn_feel_text(in, entry)))
    return NULL_VALUE;
  feel_value value = dmn_lower_literal(in, entry);
  if (value.kind == FEEL_INPUT)
    dmn_suggest_type(in, value, dmn_type_of(in, output));
  return value;
}

static bool open_row(dmn_lowering *in, const dmn_cells *table, const xmlNode *node,
                     const char *label, dmn_row *row) {
  bool is_alone = table->node == in->at.owner->logic && in->has_one_decision;
  *row = (dmn_row){
      {.label = dmn_format(in, "%s%s%s", is_alone ? "" : table->title, is_alone ? "" : ".", label),
       xml_location(in->file->source, node)},
      .entries = dmn_allocate(in, table->input_count, sizeof *row->entries),
      .texts = dmn_allocate(in, table->input_count, sizeof *row->texts),
      .outputs = dmn_allocate(in, table->output_count, sizeof *row->outputs)};
  in->at.where = row->head.where;
  in->at.label = row->head.label;
  return dmn_spend(in, 1 + (table->input_count + table->output_count) / 4);
}

static bool has_defaults(dmn_lowering *in, const dmn_cells *table) {
  for (size_t i = 0; i < table->output_count; i++)
    if (!dmn_is_dash(dmn_feel_text(in, xml_child(table->outputs[i], "defaultOutputEntry"))))
      return true;
  return false;
}

/* Default outputs make one more rule, the last. */
static void lower_rules(dmn_lowering *in, dmn_cells *table) {
  uint32_t reached = in->at.reached, unmatched = reached;
  map *known = dmn_allocate(in, table->input_count, sizeof *known);
  for (size_t i = 0; known && i < table->input_count; i++)
    known[i].arena = in->scratch;
  in->at.origin = FROM_CELL;
  dmn_row row;
  FOR_EACH_CHILD(rule, table->node, "rule") {
    if (!open_row(in, table, rule, dmn_format(in, "rule_%zu", table->rows.count + 1), &row))
      return;
    if (count_children(rule, "inputEntry") != table->input_count ||
        count_children(rule, "outputEntry") != table->output_count) {
      dmn_error(in, "this rule needs %zu <inputEntry> and %zu <outputEntry> elements",
                table->input_count, table->output_count);
      return;
    }
    lower_condition(in, table, rule, known, &row);
    in->at.reached = dmn_both(in, table->policy == HIT_FIRST ? unmatched : NODE_TRUE,
                              dmn_holds(in, row.condition));
    size_t column = 0;
    FOR_EACH_CHILD(entry, rule, "outputEntry") {
      row.outputs[column] = lower_output_entry(in, entry, table->outputs[column]);
      column++;
    }
    in->at.reached = reached;
    unmatched = dmn_both(in, unmatched, dmn_unless(in, row.condition));
    (void)DMN_PUSH(in, table->rows, row);
  }
  if (!has_defaults(in, table) || !open_row(in, table, table->outputs[0], "default", &row))
    return;
  row.head.otherwise = true;
  row.condition = dataflow_join(in->flow, TERM_HOLDS, reached, NO_INDEX);
  in->at.reached = unmatched;
  for (size_t i = 0; i < table->output_count; i++)
    row.outputs[i] = lower_output_entry(in, xml_child(table->outputs[i], "defaultOutputEntry"),
                                        table->outputs[i]);
  in->at.reached = reached;
  (void)DMN_PUSH(in, table->rows, row);
}

static void read_outputs(dmn_lowering *in, dmn_cells *table) {
  size_t column = 0;
  FOR_EACH_CHILD(output, table->node, "output") {
    const char *name = dmn_name(in, output, "name");
    name = *name ? name : dmn_name(in, output, "label");
    table->output_names[column] = *name ? name
                                  : table->output_count == 1
                                      ? table->title
                                      : dmn_format(in, "output_%zu", column + 1);
    table->outputs[column++] = output;
  }
}

feel_value dmn_lower_table(dmn_lowering *in, const xmlNode *node) {
  size_t inputs = count_children(node, "input"), outputs = count_children(node, "output");
  dmn_cells *table = dmn_allocate(in, 1, sizeof *table);
  if (!table)
    return NULL_VALUE;
  *table = (dmn_cells){node,
                       in->at.title,
                       .input_count = inputs,
                       outputs,
                       dmn_allocate(in, inputs, sizeof *table->subjects),
                       dmn_allocate(in, outputs, sizeof(xmlNode *)),
                       dmn_allocate(in, outputs, sizeof(char *))};
  read_policy(in, table);
  if (!outputs || !dmn_spend(in, inputs + outputs))
    return dmn_error(in, "this table needs an <output>");
  if (count_children(node, "rule") > LIMIT_TABLE_RULES) {
    in->status = refuse(in->job, in->at.where, "this table has more than the limit of %s rules",
                        grouped(LIMIT_TABLE_RULES).text);
    return NULL_VALUE;
  }
  dmn_place place = in->at;
  read_outputs(in, table);
  size_t column = 0;
  FOR_EACH_CHILD(input, node, "input")
  table->subjects[column++] = lower_column(in, input);
  lower_rules(in, table);
  in->at = place;
  if (table->policy == HIT_PRIORITY)
    dmn_sort_by_priority(in, table);
  in->last_table = table;
  return dmn_apply_hit_policy(in, table);
}
