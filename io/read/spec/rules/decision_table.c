/* Decision tables in CSV, as analysts keep them in a spreadsheet. */
#include "io/formats.h"
#include "io/read/spec/rules/conventions.h"
#include "io/read/spec/rules/entry.h"
#include "io/read/spec/rules/load.h"
#include "io/read/spec/rules/quantity.h"
#include "io/read/spec/rules/sheet.h"
#include "io/read/spec/rules/vocabulary.h"
#include "io/syntax/scanner.h"

/* A strip that is a condition or an action. */
typedef struct sheet_field {
  size_t strip;
  const char *name;
  uint32_t line;
  heading part;
} sheet_field;

typedef struct sheet_reader {
  rule_table *table;
  table_sheet cells;
  LIST(sheet_field) fields;
  index_list places; /* of the rules along a strip */
} sheet_reader;

static bool is_action(const sheet_reader *file, size_t index) {
  return file->fields.items[index].part == HEADING_ACTIONS;
}

static const char *entry_at(const sheet_reader *file, size_t index, size_t rule) {
  return sheet_cell(&file->cells, file->fields.items[index].strip, file->places.items[rule]);
}

static const char *label_at(const table_sheet *cells, size_t place) {
  return cells->labels < cells->strips ? sheet_cell(cells, cells->labels, place) : "";
}

/* Whether the strip holds more than remarks, and what the rules' labels, repeated, would put
   there. */
static bool has_entries(const table_sheet *cells, size_t strip) {
  for (size_t place = cells->first_rule; place < cells->length; place++) {
    const char *text = sheet_cell(cells, strip, place), *label = label_at(cells, place);
    if (*text && strcmp(text, label) != 0 && heading_of(text) != HEADING_RULES &&
        heading_of(label) != HEADING_NOTES)
      return true;
  }
  return false;
}

/* Reads the cells before the rules: headings, which hold for later strips too, and a name. */
static sheet_field read_head(const table_sheet *cells, size_t strip, heading part, bool coded) {
  sheet_field found = {strip, "", sheet_line(cells, strip, cells->first_rule - 1), part};
  for (size_t place = 0; place < cells->first_rule && !*found.name; place++) {
    const char *text = sheet_cell(cells, strip, place), *name = text;
    bool last = place + 1 == cells->first_rule || !*sheet_cell(cells, strip, place + 1);
    heading marked = take_heading(&name), code = coded ? heading_of_code(text) : HEADING_NONE;
    found.part = marked ? marked : code ? code : found.part;
    bool only_marks = marked ? name == text : code && strlen(text) <= 5;
    if (heading_of(text) == HEADING_NOTES && !last)
      found.part = HEADING_NOTES;
    else if (!only_marks || (last && (code || has_entries(cells, strip))))
      found.name = name;
  }
  return found;
}

static cm_status find_fields(sheet_reader *file) {
  const table_sheet *cells = &file->cells;
  heading part = HEADING_NONE;
  size_t first = cells->labels == 0;
  bool coded =
      first < cells->strips && heading_of_code(sheet_cell(cells, first, 0)) == HEADING_CONDITIONS;
  for (size_t strip = 0; strip < cells->strips; strip++) {
    sheet_field found = read_head(cells, strip, part, coded);
    part = found.part;
    /* Marked as "then Comment", it is an action like any other. */
    bool marked = found.name != sheet_cell(cells, strip, 0) &&
                  found.name != sheet_cell(cells, strip, cells->first_rule - 1);
    if (strip == cells->labels || part == HEADING_NOTES ||
        (heading_of(found.name) == HEADING_NOTES && !marked))
      continue;
    if (cells->rules_are_columns && slice_is_word(slice_of(found.name), "actions"))
      return invalid(
          file->table->job, table_line(file->table, found.line),
          "this heading has entries beside it; clear them, or head their column 'Notes'");
    if (*found.name)
      PUSH(file->table->arena, file->fields, found);
    else if (has_entries(cells, strip))
      return invalid(file->table->job, table_line(file->table, found.line),
                     "%s has entries but no name; name its condition or action",
                     cells->rules_are_columns ? "this row" : "a column");
  }
  return CM_OK;
}

/* Whether the cells just after the names give units for the numbers that follow. */
static bool holds_units(const sheet_reader *file) {
  const table_sheet *cells = &file->cells;
  bool any = false;
  for (size_t i = 0; i < file->fields.count && cells->first_rule + 1 < cells->length; i++) {
    const char *text = sheet_cell(cells, file->fields.items[i].strip, cells->first_rule);
    const char *next = sheet_cell(cells, file->fields.items[i].strip, cells->first_rule + 1);
    if (!is_dash(text) && !(is_usual_unit(text) && strpbrk(next, "0123456789")))
      return false;
    any |= !is_dash(text);
  }
  return any;
}

static cm_status find_rules(sheet_reader *file) {
  const table_sheet *cells = &file->cells;
  for (size_t place = cells->first_rule + holds_units(file); place < cells->length; place++) {
    const char *label = label_at(cells, place);
    bool otherwise = heading_of(label) == HEADING_ELSE, filled = otherwise;
    for (size_t i = 0; i < file->fields.count; i++)
      filled |= *sheet_cell(cells, file->fields.items[i].strip, place) != '\0';
    if (!filled || heading_of(label) == HEADING_NOTES)
      continue;
    PUSH(file->table->arena, file->places, (uint32_t)place);
    TRY(table_add_rule(file->table,
                       (table_rule){label, sheet_line(cells, 0, place), .otherwise = otherwise}));
  }
  return CM_OK;
}

/* A ditto mark repeats the rule above. Where the rules are columns, it may point either way. */
static cm_status repeat_dittos(sheet_reader *file) {
  table_sheet *cells = &file->cells;
  for (size_t index = 0; index < file->fields.count; index++) {
    size_t strip = file->fields.items[index].strip;
    for (size_t rule = 0; rule < file->places.count; rule++) {
      size_t place = file->places.items[rule];
      if (stock_phrase_of(entry_at(file, index, rule)) != PHRASE_DITTO)
        continue;
      if (rule == 0 || cells->rules_are_columns)
        return invalid_about(
            file->table->job, "", table_line(file->table, sheet_line(cells, strip, place)),
            ABOUT({"cell", entry_at(file, index, rule), NULL}),
            "it is not clear what '%s' repeats; write the entry out", entry_at(file, index, rule));
      cells->rows.items[place].cells.items[strip] = entry_at(file, index, rule - 1);
    }
  }
  return CM_OK;
}

/* ---- Where the actions begin --------------------------------------------------------------- */

static bool only_crosses(const sheet_reader *file, size_t index) {
  for (size_t rule = 0; rule < file->places.count; rule++)
    if (!is_dash(entry_at(file, index, rule)) && !is_cross(entry_at(file, index, rule)))
      return false;
  return true;
}

/* A field must be a condition if it holds a comparison, or tells apart rules that the fields
   before it do not. `groups` numbers the rules that are alike so far, and is brought up to date. */
static cm_status must_be_condition(sheet_reader *file, size_t index, uint32_t *groups,
                                   size_t *group_count, bool *must) {
  map finer = {.arena = file->table->arena};
  *must = false;
  for (size_t rule = 0; rule < file->places.count; rule++) {
    const char *text = entry_at(file, index, rule);
    const char *key = text_format(finer.arena, "%u %s", groups[rule], is_dash(text) ? "" : text);
    NEED(key && (key = table_key(file->table, key)));
    groups[rule] = (uint32_t)finer.count;
    TRY(map_intern(&finer, slice_of(key), &groups[rule]));
    *must |= *text == '<' || *text == '>';
  }
  *must |= finer.count > *group_count;
  *group_count = finer.count;
  return CM_OK;
}

/* For a table without headings. Refuses to guess where more than one reading is left. */
static cm_status infer_first_action(sheet_reader *file) {
  size_t count = file->fields.count, group_count = 0, crosses = count, first_action = 0;
  while (crosses > 1 && only_crosses(file, crosses - 1))
    crosses--;
  uint32_t *groups;
  ALLOC(file->table->arena, groups, file->places.count);
  for (size_t i = 0; i < MIN(crosses, count - 1); i++) {
    bool must;
    TRY(must_be_condition(file, i, groups, &group_count, &must));
    first_action = must ? i + 1 : first_action;
  }
  const sheet_field *first = &file->fields.items[first_action];
  if (first_action + 1 < count && first_action != crosses)
    return invalid_about(
        file->table->job, "", table_line(file->table, first->line),
        ABOUT({"cell", first->name, NULL}),
        "'%s' may be a condition or an action; put 'then' before the name of the first "
        "action, or head the parts with 'Conditions' and 'Actions'",
        first->name);
  note(file->table->job, "unmarked-actions", table_line(file->table, first->line),
       "the actions are taken to begin at '%s'; put 'then' before the name of the first one to say "
       "so",
       first->name);
  for (size_t i = first_action; i < count; i++)
    file->fields.items[i].part = HEADING_ACTIONS;
  return CM_OK;
}

static cm_status find_actions(sheet_reader *file) {
  size_t count = file->fields.count, actions = 0;
  for (size_t i = 0; i < count; i++)
    actions += is_action(file, i);
  if (count < 2 || actions == count || file->places.count == 0)
    return invalid(file->table->job, table_line(file->table, sheet_line(&file->cells, 0, 0)),
                   "a decision table needs conditions, actions and at least one rule; where the "
                   "actions come first, put 'if' before the name of the first condition");
  const sheet_field *first = &file->fields.items[0];
  const char *head = sheet_cell(&file->cells, first->strip, file->cells.first_rule - 1);
  if (heading_of(head) == HEADING_ACTIONS && is_action(file, count - 1))
    return invalid_about(
        file->table->job, "", table_line(file->table, first->line), ABOUT({"cell", head, NULL}),
        "'%s' may be a condition or an action; put 'if' or 'then' before it", head);
  return actions ? CM_OK : infer_first_action(file);
}

/* ---- The entries --------------------------------------------------------------------------- */

/* Takes a list of values or a range off the end of a name: "Age (0..120)". */
static cm_status take_declaration(rule_table *table, sheet_field *named, table_entry *allowed) {
  scanner rest = {.rest = slice_of(named->name)}, inner = rest, last = rest;
  const char *open = NULL, *inside, *narrow;
  int32_t taken = 0;
  *allowed = (table_entry){.line = named->line};
  while (rest.rest.size > 0) {
    last = rest;
    taken = scanner_take(&rest);
    open = taken == '(' ? last.rest.start : open;
    inner = taken == '(' ? rest : inner;
  }
  if (!open || open == named->name || taken != ')')
    return CM_OK;
  NEED(inside = table_text(table, scanner_between(&inner, &last)));
  NEED(narrow = syntax_copy(table->arena, slice_of(inside)));
  if (!strstr(narrow, "..") && !strstr(narrow, ", "))
    return CM_OK;
  NEED(named->name = table_text(table, (slice){named->name, (size_t)(open - named->name)}));
  return read_table_entry(table, NULL, inside, named->line, allowed);
}

static cm_status read_condition(sheet_reader *file, size_t index) {
  rule_table *table = file->table;
  sheet_field *named = &file->fields.items[index];
  table_entry allowed;
  TRY(take_declaration(table, named, &allowed));
  TRY(table_add_condition(table, named->name, named->line));
  const table_condition *added = &table->conditions.items[table->conditions.count - 1];
  if (allowed.tests.count > 0)
    table->inputs.items[added->input].allowed = allowed;
  map known = {.arena = table->arena};
  for (uint32_t rule = 0; rule < table->rules.count; rule++) {
    uint32_t line = sheet_line(&file->cells, named->strip, file->places.items[rule]), first = rule;
    table_entry *entry = &added->entries[rule];
    TRY(map_intern(&known, slice_of(entry_at(file, index, rule)), &first));
    if (first == rule) {
      TRY(read_table_entry(table, named->name, entry_at(file, index, rule), line, entry));
      continue;
    }
    *entry = added->entries[first];
    entry->line = line;
    entry->original = &added->entries[first];
  }
  return CM_OK;
}

static cm_status read_action(sheet_reader *file, size_t index) {
  rule_table *table = file->table;
  TRY(table_add_action(table, file->fields.items[index].name, file->fields.items[index].line));
  table_action *added = &table->actions.items[table->actions.count - 1];
  bool truth, any_true = false;
  bool ticked = false; /* then "N/A" is one more way to leave it out */
  for (size_t rule = 0; rule < table->rules.count; rule++)
    ticked |= is_among(slice_of(entry_at(file, index, rule)), "x,√,✓,✔");
  added->boolean = true;
  for (size_t rule = 0; rule < table->rules.count; rule++) {
    const char *text = entry_at(file, index, rule);
    added->values[rule] = is_dash(text) ? NULL : text;
    truth = is_cross(text);
    added->boolean &= is_dash(text) || truth || read_boolean(slice_of(text), &truth) ||
                      (ticked && stock_phrase_of(text) == PHRASE_NOT_APPLICABLE);
    any_true |= truth;
  }
  for (size_t rule = 0; added->boolean && rule < table->rules.count; rule++) {
    const char *text = added->values[rule];
    /* Where nothing is ticked, × is the cross that marks an action. */
    bool taken = text && (is_cross(text) || (read_boolean(slice_of(text), &truth) && truth) ||
                          (!any_true && is_among(slice_of(text), "×,✗,✘")));
    if (!taken)
      added->values[rule] = NULL;
  }
  return CM_OK;
}

static cm_status record_layout(const sheet_reader *file, arena *lasting) {
  const table_sheet *cells = &file->cells;
  sheet_layout *layout;
  ALLOC(lasting, layout, 1);
  layout->rules_are_columns = cells->rules_are_columns;
  layout->names = place_in_file(cells, cells->first_rule - 1);
  layout->labels = cells->labels < cells->strips ? strip_in_file(cells, cells->labels) : 0;
  for (size_t i = 0; i < file->places.count; i++)
    PUSH(lasting, layout->rules, (sheet_place){.at = place_in_file(cells, file->places.items[i])});
  for (size_t i = 0; i < file->fields.count; i++) {
    const sheet_field *field = &file->fields.items[i];
    sheet_place_list *part = is_action(file, i) ? &layout->actions : &layout->conditions;
    const char *name;
    NEED(name = text_copy(lasting, slice_of(field->name)));
    PUSH(lasting, *part, (sheet_place){name, strip_in_file(cells, field->strip)});
  }
  file->table->sheet = layout;
  return CM_OK;
}

static cm_status read_csv_table(rule_table *table, grid rows, arena *lasting) {
  sheet_reader file = {.table = table};
  TRY(read_sheet(table, rows, &file.cells));
  if (file.cells.first_rule < file.cells.length) {
    TRY(find_fields(&file));
    TRY(find_rules(&file));
    TRY(repeat_dittos(&file));
  }
  TRY(find_actions(&file));
  size_t faulty = 0;
  for (size_t i = 0; i < file.fields.count && faulty < LIMIT_ERRORS; i++) {
    cm_status status = is_action(&file, i) ? read_action(&file, i) : read_condition(&file, i);
    faulty += status == CM_INVALID;
    TRY(status == CM_INVALID ? CM_OK : status);
  }
  if (faulty > 0)
    return CM_INVALID;
  TRY(reject_foreign_layout(table));
  return record_layout(&file, lasting);
}

static cm_status read_named_table(rule_table *table, grid_row *start, const grid_row *end,
                                  arena *lasting) {
  grid rows = {start + 1, .count = (size_t)(end - start - 1)};
  NEED(table->name = table_text(table, slice_of(table_started_by(start))));
  cm_status status = read_csv_table(table, rows, lasting);
  if (status == CM_INVALID)
    note(table->job, "table", table_line(table, start->line),
         "that is in '%s'; if this is a sheet that holds no rules, hide it, or name another, as in "
         "rules.xlsx#Fees",
         table->name);
  return status;
}

cm_status read_decision_table(job *job, const settings *settings, bool on_disk, model *model) {
  (void)settings, (void)on_disk;
  arena *scratch;
  grid rows;
  index_list starts = {0};
  rule_book book = {0};
  NEED(scratch = arena_child(job->arena));
  TRY(read_grid(job, scratch, model->source, &rows));
  for (uint32_t i = 0; i < rows.count; i++)
    if (table_started_by(&rows.items[i]))
      PUSH(scratch, starts, i);
  for (size_t i = 0; i < MAX(starts.count, 1); i++) {
    size_t end = i + 1 < starts.count ? starts.items[i + 1] : rows.count;
    PUSH(scratch, book, empty_table(job, scratch, model->source));
    TRY(starts.count < 2 ? read_csv_table(&book.items[i], rows, model->arena)
                         : read_named_table(&book.items[i], rows.items + starts.items[i],
                                            rows.items + end, model->arena));
  }
  TRY(load_rule_book(&book, model));
  arena_free(scratch);
  return CM_OK;
}
