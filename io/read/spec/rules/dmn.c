/* A decision table in OMG's Decision Model and Notation, versions 1.1 to 1.5. */
#include "io/formats.h"
#include "io/read/spec/rules/entry.h"
#include "io/read/spec/rules/headings.h"
#include "io/read/spec/rules/load.h"
#include "io/read/spec/rules/vocabulary.h"
#include "io/syntax/xml.h"

enum { MOST_TYPE_LINKS = 32 };

typedef struct dmn_reader {
  rule_table *table;
  const xmlNode *definitions, *decision, *grid;
  size_t errors_before;
} dmn_reader;

static uint32_t line_of(const dmn_reader *file, const xmlNode *node) {
  return xml_location(file->table->source, node).line;
}

#define unsupported(file, node, ...) \
  invalid((file)->table->job, xml_location((file)->table->source, node), __VA_ARGS__)

/* The attribute on one line; "" if it is absent. */
static cm_status read_attribute(dmn_reader *file, const xmlNode *node, const char *name,
                                const char **value) {
  const char *typed = node ? xml_attribute(node, name) : NULL;
  NEED(*value = table_text(file->table, slice_of(typed ? typed : "")));
  return CM_OK;
}

/* The FEEL in an element's <text>; "" if either is absent. */
static cm_status read_feel(dmn_reader *file, const xmlNode *node, const char **feel) {
  const xmlNode *text = node ? xml_child(node, "text") : NULL;
  const char *language = node ? xml_attribute(node, "expressionLanguage") : NULL;
  if (language && !strcasestr(language, "feel"))
    return unsupported(file, node, "the expression language '%s' is not supported; use FEEL",
                       language);
  char *typed =
      text ? xml_text(file->table->arena, text) : text_copy(file->table->arena, slice_of(""));
  NEED(typed);
  /* Spaces within a quoted text count. */
  for (char *end = typed; (end = strpbrk(end, "\n\r"));)
    *end = ' ';
  NEED(*feel = text_copy(file->table->arena, slice_trim(slice_of(typed))));
  return CM_OK;
}

static cm_status find_grid(dmn_reader *file) {
  static const char *const refused[] = {"businessKnowledgeModel", "decisionService", "import"};
  static const char *const expressions[] = {
      "literalExpression", "context", "invocation", "relation", "list", "functionDefinition",
      "conditional",       "filter",  "for",        "every",    "some"};
  for (size_t i = 0; i < COUNT_OF(refused); i++)
    if (xml_child(file->definitions, refused[i]))
      return unsupported(file, xml_child(file->definitions, refused[i]),
                         "<%s> is not supported; keep one decision with its table in the file",
                         refused[i]);
  file->decision = xml_child(file->definitions, "decision");
  if (!file->decision)
    return unsupported(file, file->definitions, "the file has no <decision>");
  if (xml_next(file->decision, "decision"))
    return unsupported(file, xml_next(file->decision, "decision"),
                       "a second <decision> is not supported; give each a file of its own");
  for (size_t i = 0; i < COUNT_OF(expressions); i++)
    if (xml_child(file->decision, expressions[i]))
      return unsupported(file, xml_child(file->decision, expressions[i]),
                         "a decision by <%s> is not supported; use a <decisionTable>",
                         expressions[i]);
  file->grid = xml_child(file->decision, "decisionTable");
  if (!file->grid || !xml_child(file->grid, "input") || !xml_child(file->grid, "output") ||
      !xml_child(file->grid, "rule"))
    return unsupported(file, file->decision,
                       "the decision needs a <decisionTable> with an input, an output and a rule");
  const char *policy = xml_attribute(file->grid, "hitPolicy");
  return set_hit_policy(file->table, slice_of(policy ? policy : "UNIQUE"),
                        line_of(file, file->grid));
}

/* ---- Inputs -------------------------------------------------------------------------------- */

static const xmlNode *find_definition(const dmn_reader *file, const char *name) {
  for (const xmlNode *item = xml_child(file->definitions, "itemDefinition"); item;
       item = xml_next(item, "itemDefinition"))
    if (xml_attribute(item, "name") && strcmp(xml_attribute(item, "name"), name) == 0)
      return item;
  return NULL;
}

/* Follows a type through the file's definitions, noting the first that lists its values. */
static cm_status read_type(dmn_reader *file, const xmlNode *expression, table_type *type,
                           const xmlNode **values) {
  static const struct {
    const char *name;
    table_type type;
  } types[] = {{"", TABLE_UNTYPED},      {"any", TABLE_UNTYPED},   {"boolean", TABLE_BOOLEAN},
               {"string", TABLE_CHOICE}, {"number", TABLE_NUMBER}, {"integer", TABLE_NUMBER},
               {"long", TABLE_NUMBER},   {"double", TABLE_REAL}};
  const char *name;
  TRY(read_attribute(file, expression, "typeRef", &name));
  for (size_t links = 0; links < MOST_TYPE_LINKS; links++) {
    name = strchr(name, ':') ? strchr(name, ':') + 1 : name;
    for (size_t i = 0; i < COUNT_OF(types); i++) {
      *type = types[i].type;
      if (slice_is_word(slice_of(name), types[i].name))
        return CM_OK;
    }
    const xmlNode *item = find_definition(file, name);
    const char *collection = item ? xml_attribute(item, "isCollection") : NULL;
    if (!item || !xml_child(item, "typeRef") || (collection && strcmp(collection, "true") == 0))
      break;
    *values = *values ? *values : xml_child(item, "allowedValues");
    *values = *values ? *values : xml_child(item, "typeConstraint");
    const char *next = xml_text(file->table->arena, xml_child(item, "typeRef"));
    NEED(next && (name = table_text(file->table, slice_of(next))));
  }
  return unsupported(file, expression,
                     "inputs of the type '%s' are not supported; use boolean, string or number",
                     name);
}

static cm_status read_input(dmn_reader *file, const xmlNode *column) {
  rule_table *table = file->table;
  const xmlNode *expression = xml_child(column, "inputExpression");
  const xmlNode *values = xml_child(column, "inputValues");
  const char *name, *label, *allowed;
  table_type type;
  TRY(read_feel(file, expression, &name));
  TRY(read_attribute(file, column, "label", &label));
  /* A computed input may depend on another in ways that the table does not show. */
  if (strpbrk(name, "<>=+*(\"[") || strstr(name, " - ") || strstr(name, " / "))
    return unsupported(file, expression,
                       "the computed input '%s' is not supported; name a variable", name);
  if (!*name && !*label)
    return unsupported(file, column, "this input has no name; give it a label or an expression");
  TRY(read_type(file, expression, &type, &values));
  TRY(table_add_condition(table, *name ? name : label, line_of(file, column)));
  table_input *input =
      &table->inputs.items[table->conditions.items[table->conditions.count - 1].input];
  input->type = type;
  input->description = *label && strcmp(label, input->name) != 0 ? label : NULL;
  TRY(read_feel(file, values, &allowed));
  return values ? read_table_entry(table, NULL, allowed, line_of(file, values), &input->allowed)
                : CM_OK;
}

/* ---- Outputs and rules --------------------------------------------------------------------- */

static cm_status read_output(dmn_reader *file, const xmlNode *column) {
  const char *name;
  TRY(read_attribute(file, column, "name", &name));
  if (!*name)
    TRY(read_attribute(file, column, "label", &name));
  if (!*name)
    TRY(read_attribute(file, file->decision, "name", &name));
  TRY(table_add_action(file->table, *name ? name : "output", line_of(file, column)));
  file->table->actions.items[file->table->actions.count - 1].boolean = true;
  return CM_OK;
}

static cm_status read_result(dmn_reader *file, const xmlNode *entry, table_action *action,
                             size_t rule) {
  const char *feel;
  TRY(read_feel(file, entry, &feel));
  if (is_dash(feel) || strcmp(feel, "null") == 0)
    return CM_OK;
  TRY(read_literal(file->table, feel, &action->values[rule]));
  if (!action->values[rule])
    return unsupported(file, entry,
                       "the computed output '%s' is not supported; use a quoted text, a number, "
                       "true or false",
                       feel);
  action->boolean &= strcmp(feel, "true") == 0 || strcmp(feel, "false") == 0;
  return CM_OK;
}

static cm_status read_rule(dmn_reader *file, const xmlNode *row, size_t rule) {
  rule_table *table = file->table;
  const xmlNode *entry = xml_child(row, "inputEntry");
  size_t inputs = 0, outputs = 0;
  for (; entry && inputs < table->conditions.count; entry = xml_next(entry, "inputEntry")) {
    const char *feel;
    TRY(read_feel(file, entry, &feel));
    TRY(read_table_entry(table, NULL, feel, line_of(file, entry),
                         &table->conditions.items[inputs++].entries[rule]));
  }
  const xmlNode *result = xml_child(row, "outputEntry");
  for (; result && outputs < table->actions.count; result = xml_next(result, "outputEntry"))
    TRY(read_result(file, result, &table->actions.items[outputs++], rule));
  if (entry || result || inputs < table->conditions.count || outputs < table->actions.count)
    return unsupported(file, row, "this rule needs %zu <inputEntry> and %zu <outputEntry> elements",
                       table->conditions.count, table->actions.count);
  return CM_OK;
}

/* An error ends only the element that it is in. */
static cm_status go_on(const dmn_reader *file, cm_status status) {
  bool within_limit = file->table->job->errors - file->errors_before < LIMIT_ERRORS;
  return status == CM_INVALID && within_limit ? CM_OK : status;
}

/* Default outputs make one more rule, the last. */
static cm_status list_rules(dmn_reader *file) {
  FOR_EACH_CHILD(row, file->grid, "rule") {
    TRY(table_add_rule(file->table, (table_rule){"", .line = line_of(file, row)}));
  }
  FOR_EACH_CHILD(column, file->grid, "output") {
    const char *fallback;
    TRY(read_feel(file, xml_child(column, "defaultOutputEntry"), &fallback));
    if (*fallback)
      return table_add_rule(file->table,
                            (table_rule){"default", line_of(file, column), .otherwise = true});
  }
  return CM_OK;
}

static cm_status read_grid_element(dmn_reader *file) {
  rule_table *table = file->table;
  TRY(list_rules(file));
  FOR_EACH_CHILD(column, file->grid, "input") { TRY(go_on(file, read_input(file, column))); }
  FOR_EACH_CHILD(column, file->grid, "output") {
    TRY(read_output(file, column));
    TRY(go_on(file, read_result(file, xml_child(column, "defaultOutputEntry"),
                                &table->actions.items[table->actions.count - 1],
                                table->rules.count - 1)));
  }
  if (table->job->errors > file->errors_before)
    return CM_INVALID;
  size_t rule = 0;
  FOR_EACH_CHILD(row, file->grid, "rule") { TRY(go_on(file, read_rule(file, row, rule++))); }
  for (size_t i = 0; i < table->actions.count; i++) {
    table_action *action = &table->actions.items[i];
    for (size_t k = 0; action->boolean && k < table->rules.count; k++)
      if (action->values[k] && strcmp(action->values[k], "false") == 0)
        action->values[k] = NULL;
  }
  return table->job->errors > file->errors_before ? CM_INVALID : CM_OK;
}

static cm_status read_dmn_table(rule_table *table) {
  dmn_reader file = {.table = table, .errors_before = table->job->errors};
  table->feel = true;
  TRY(xml_parse(table->job, table->arena, table->source, &file.definitions));
  if (!xml_is(file.definitions, "definitions"))
    return unsupported(&file, file.definitions, "a DMN file starts with <definitions>");
  TRY(find_grid(&file));
  return read_grid_element(&file);
}

cm_status read_dmn(job *job, const settings *settings, bool on_disk, model *model) {
  (void)settings, (void)on_disk;
  rule_table table = empty_table(job, job->arena, model->source);
  TRY(read_dmn_table(&table));
  return load_rule_book(&(rule_book){&table, 1, 1}, model);
}
