#include "io/read/spec/rules/sheet.h"

#include "io/read/spec/rules/conventions.h"
#include "io/read/spec/rules/vocabulary.h"

enum { LIMIT_SHEET_CELLS = 20000000 };

static size_t first_filled(const grid_row *row) {
  size_t first = 0;
  while (first < row->cells.count && !*row->cells.items[first])
    first++;
  return first;
}

static size_t filled_cells(const grid_row *row) {
  size_t count = 0;
  for (size_t i = 0; i < row->cells.count; i++)
    count += *row->cells.items[i] != '\0';
  return count;
}

static bool names_part(const char *text) {
  heading part = heading_of(text);
  return part == HEADING_CONDITIONS || part == HEADING_ACTIONS;
}

static bool has_part_heading(const grid_row *row) {
  for (size_t i = 0; i < row->cells.count; i++)
    if (names_part(row->cells.items[i]))
      return true;
  return false;
}

/* Takes a row that states the hit policy, or that is a comment. */
static cm_status take_aside(rule_table *table, const grid_row *row, bool *taken) {
  size_t first = first_filled(row);
  const char *text = grid_cell(row, first);
  slice policy;
  *taken = filled_cells(row) <= 2 && is_policy_line(text, grid_cell(row, first + 1), &policy);
  if (*taken)
    return set_hit_policy(table, policy, row->line);
  *taken = (text[0] == '#' && text[1] == ' ') || strncmp(text, "```", 3) == 0;
  return CM_OK;
}

static cm_status clean_row(rule_table *table, grid_row *row) {
  TRY(reject_foreign_row(table, row));
  for (size_t i = 0; i < row->cells.count; i++)
    NEED(row->cells.items[i] = table_text(table, slice_of(row->cells.items[i])));
  return CM_OK;
}

static bool may_be_footnote(const grid_row *row) {
  return filled_cells(row) == 1 && heading_of(grid_cell(row, first_filled(row))) != HEADING_ELSE;
}

/* Titles are the short rows above the table; footnotes are lone cells after an empty row below. */
static cm_status keep_table_rows(table_sheet *found) {
  grid *rows = &found->rows;
  size_t kept = 0, fullest = 0;
  for (size_t i = 0; i < rows->count; i++) {
    TRY(clean_row(found->table, &rows->items[i]));
    fullest = MAX(fullest, filled_cells(&rows->items[i]));
  }
  for (size_t i = 0; i < rows->count; i++) {
    const grid_row *row = &rows->items[i];
    bool aside;
    TRY(take_aside(found->table, row, &aside));
    bool title = kept == 0 && 2 * filled_cells(row) <= fullest && !has_part_heading(row);
    /* A printout repeats the headings on each page. */
    if (!aside && !title && !(kept > 1 && grid_rows_equal(row, &rows->items[0])))
      rows->items[kept++] = *row;
  }
  rows->count = kept;
  for (; kept > 1 && may_be_footnote(&rows->items[kept - 1]); kept--)
    if (rows->items[kept - 1].line > rows->items[kept - 2].line + 1)
      rows->count = kept - 1;
  return CM_OK;
}

/* Drops the empty columns at the left, and returns how many columns remain. */
static size_t trim_columns(table_sheet *found) {
  grid *rows = &found->rows;
  size_t margin = SIZE_MAX, width = 0;
  for (size_t i = 0; i < rows->count; i++)
    margin = MIN(margin, first_filled(&rows->items[i]));
  for (size_t i = 0; i < rows->count; i++) {
    text_list *cells = &rows->items[i].cells;
    while (!*cells->items[cells->count - 1])
      cells->count--;
    cells->items += margin;
    cells->count -= margin;
    width = MAX(width, cells->count);
  }
  found->margin = margin;
  return width;
}

static heading mark_in(const grid_row *row, size_t place) {
  const char *head = grid_cell(row, place);
  return take_heading(&head);
}

/* Whether the sheet runs from right to left, and makes no sense the other way: its last column
   marks both parts, or it labels the rules while the headings start with the actions. */
static bool is_mirrored(const grid *rows, size_t width) {
  const grid_row *top = &rows->items[0];
  bool conditions = false, actions = false, marked_left = false, has_if = false;
  for (size_t i = 0; i < rows->count; i++) {
    actions |= conditions && mark_in(&rows->items[i], width - 1) == HEADING_ACTIONS;
    conditions |= mark_in(&rows->items[i], width - 1) == HEADING_CONDITIONS;
    marked_left |= mark_in(&rows->items[i], 0) != HEADING_NONE;
  }
  if (actions)
    return !marked_left;
  for (size_t i = 0; i < width; i++)
    has_if |= mark_in(top, i) == HEADING_CONDITIONS;
  return !has_if && heading_of(grid_cell(top, width - 1)) == HEADING_RULES &&
         mark_in(top, heading_of(grid_cell(top, 0)) == HEADING_NOTES) == HEADING_ACTIONS;
}

static cm_status mirror(arena *arena, grid *rows, size_t width) {
  for (size_t i = 0; i < rows->count; i++) {
    text_list cells = {0};
    for (size_t place = width; place-- > 0;)
      PUSH(arena, cells, grid_cell(&rows->items[i], place));
    rows->items[i].cells = cells;
  }
  return CM_OK;
}

static void turn(table_sheet *found, bool rules_are_columns, size_t width) {
  found->rules_are_columns = rules_are_columns;
  found->strips = rules_are_columns ? found->rows.count : width;
  found->length = rules_are_columns ? width : found->rows.count;
}

/* Splits "Rule 12" into its stem and its number. */
static bool split_label(const char *label, slice *stem, int64_t *number) {
  *stem = (slice){label, strcspn(label, "0123456789")};
  return slice_to_integer(slice_of(label + stem->size), number);
}

/* Whether labels such as R1, R2, ... run from `first` to the last rule. */
static bool counts_rules(const table_sheet *found, size_t strip, size_t first, slice *stem) {
  int64_t number = 0, next;
  for (size_t place = first; place < found->length; place++) {
    const char *label = sheet_cell(found, strip, place);
    slice own;
    if (place > first && (!*label || heading_of(label) >= HEADING_NOTES))
      continue;
    if (!split_label(label, &own, &next) || (place == first ? next != 1 : next <= number))
      return false;
    if (place > first && (own.size != stem->size || memcmp(own.start, stem->start, own.size) != 0))
      return false;
    *stem = own;
    number = next;
  }
  return true;
}

/* DMN's tools put the hit policy's initial above the rules' numbers. Among conditions named A, B
   and C, it is only a name. */
static bool is_policy_initial(const table_sheet *found, size_t place) {
  const char *corner = sheet_cell(found, 0, place);
  return *corner && strchr("UAFPCRO", *corner) && !corner[1] &&
         strlen(sheet_cell(found, 1, place)) != 1;
}

static heading mark_of(const table_sheet *found, size_t strip) {
  const char *head = sheet_cell(found, strip, 0);
  return take_heading(&head);
}

/* The conditions, unless they are marked only after the actions. */
static heading first_part(const table_sheet *found) {
  bool after_actions = false;
  for (size_t strip = 0; strip < found->strips; strip++) {
    if (mark_of(found, strip) == HEADING_CONDITIONS)
      return after_actions ? HEADING_ACTIONS : HEADING_CONDITIONS;
    after_actions |= mark_of(found, strip) == HEADING_ACTIONS;
  }
  return HEADING_CONDITIONS;
}

/* Where the labels begin, if the strip counts the rules; else 0. A condition's values may count up
   too, so the head must be no name, or the labels must speak of rules. */
static size_t counting_from(const table_sheet *found, size_t strip) {
  for (size_t first = 1; first < MIN(found->length, 4); first++) {
    slice stem = {"", 0};
    if (!counts_rules(found, strip, first, &stem))
      continue;
    const char *head = sheet_cell(found, strip, first - 1);
    heading part = heading_of(head);
    stem = slice_trim(stem);
    bool spelt =
        slice_is(stem, "R") || slice_is(stem, "TC") || heading_of_word(stem) == HEADING_RULES;
    bool headed = part == HEADING_RULES || (part == first_part(found) && found->rules_are_columns);
    return spelt || headed || !*head || (strip == 0 && is_policy_initial(found, first - 1)) ? first
                                                                                            : 0;
  }
  return 0;
}

/* Whether the head of a strip after the first marks where the table's second part begins. */
static bool marks_second_part(const table_sheet *found) {
  heading second = first_part(found) == HEADING_ACTIONS ? HEADING_CONDITIONS : HEADING_ACTIONS;
  for (size_t strip = 1; strip < found->strips; strip++) {
    if (mark_of(found, strip) == second)
      return true;
  }
  return false;
}

static void find_direction(table_sheet *found, size_t width) {
  turn(found, false, width);
  if (marks_second_part(found))
    return;
  turn(found, true, width);
  if (!marks_second_part(found) && !counting_from(found, 0) &&
      heading_of_code(sheet_cell(found, found->strips - 1, 0)) != HEADING_ACTIONS)
    turn(found, false, width);
}

/* Whether the strip starts with a code such as C1, and goes on with a name and not an entry. */
static bool has_code_and_name(const table_sheet *found, size_t strip) {
  const char *code = sheet_cell(found, strip, 0), *name = sheet_cell(found, strip, 1);
  bool truth;
  return heading_of_code(code) != HEADING_NONE && !strchr(code, ' ') && strlen(name) > 1 &&
         !is_ascii_digit(*name) && !strchr("<>-[(", *name) &&
         !read_boolean(slice_of(name), &truth) && found->rules_are_columns;
}

/* Whether the strips start with a place that holds only headings, above or before their names. */
static bool has_heading_place(const table_sheet *found) {
  for (size_t strip = 0; strip < found->strips; strip++) {
    const char *text = sheet_cell(found, strip, 0);
    if (*text && heading_of(text) == HEADING_NONE && !has_code_and_name(found, strip) &&
        (strip > 0 || strlen(text) > 1))
      return false;
  }
  return true;
}

/* Whether the first strip's head says that it labels the rules, whatever they are called. */
static bool heads_labels(const table_sheet *found) {
  const char *name =
      found->first_rule <= found->length ? sheet_cell(found, 0, found->first_rule - 1) : "";
  bool precedes_heading =
      found->first_rule == 1 && heading_of(sheet_cell(found, 1, 0)) == first_part(found);
  return !*name || heading_of(name) == HEADING_RULES ||
         heading_of(sheet_cell(found, 0, 0)) == HEADING_RULES ||
         (found->rules_are_columns && (precedes_heading || heading_of(name) == first_part(found)));
}

static cm_status find_labels(table_sheet *found) {
  found->labels = found->strips;
  found->first_rule = has_heading_place(found) ? 2 : 1;
  for (size_t strip = found->rules_are_columns ? MIN(found->strips, 2) : 1; strip-- > 0;) {
    size_t first = counting_from(found, strip);
    if (first > 0 || (strip == 0 && found->labels == found->strips && heads_labels(found))) {
      found->labels = strip;
      found->first_rule = first > 0 ? first : found->first_rule;
    }
  }
  for (size_t place = 0; found->labels == 0 && place < MIN(found->first_rule, found->length);
       place++)
    if (is_policy_initial(found, place))
      TRY(set_hit_policy(found->table, slice_of(sheet_cell(found, 0, place)),
                         sheet_line(found, 0, place)));
  return CM_OK;
}

const char *table_started_by(const grid_row *row) {
  return filled_cells(row) == 1 ? table_name_in(grid_cell(row, first_filled(row))) : NULL;
}

static uint32_t column_in_file(const table_sheet *cells, size_t column, size_t width) {
  return (uint32_t)(cells->margin + (cells->mirrored ? width - column : column + 1));
}

uint32_t strip_in_file(const table_sheet *cells, size_t strip) {
  return cells->rules_are_columns ? cells->rows.items[strip].line
                                  : column_in_file(cells, strip, cells->strips);
}

uint32_t place_in_file(const table_sheet *cells, size_t place) {
  return cells->rules_are_columns ? column_in_file(cells, place, cells->length)
                                  : cells->rows.items[place].line;
}

cm_status read_sheet(rule_table *table, grid rows, table_sheet *found) {
  *found = (table_sheet){table, .rows = rows};
  TRY(keep_table_rows(found));
  size_t width = trim_columns(found);
  if (width < 2 || found->rows.count < 2)
    return invalid(table->job, table_line(table, 0),
                   "this is no decision table; it needs a condition, an action and a rule");
  if (width * found->rows.count > LIMIT_SHEET_CELLS)
    return refuse(table->job, table_line(table, 0),
                  "the table is past the limit of %s cells; split it",
                  grouped(LIMIT_SHEET_CELLS).text);
  found->mirrored = is_mirrored(&found->rows, width);
  if (found->mirrored)
    TRY(mirror(table->arena, &found->rows, width));
  find_direction(found, width);
  return find_labels(found);
}
