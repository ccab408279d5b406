/* The text format of ACTS: sections of one statement to a line. */
#include "io/read/params/acts.h"

#include "io/formats.h"

typedef enum section { SYSTEM, PARAMETER, RELATION, CONSTRAINT, TEST_SET, NO_SECTION } section;

void acts_warn_of_tests(job *job, location where) {
  warn(job, "ignored-tests", where,
       "these tests are not read; to start from them, save them as CSV and pass it to --keep");
}

static section section_of(scanner line) {
  static const char *const names[][2] = {{"system", "system"},
                                         {"parameter", "parameters"},
                                         {"relation", "relations"},
                                         {"constraint", "constraints"},
                                         {"test", "testset"}};
  if (scan_symbol(&line, "["))
    for (section s = SYSTEM; s < NO_SECTION; s++)
      if (scan_keyword(&line, names[s][0]) || scan_keyword(&line, names[s][1])) {
        scan_keyword(&line, "set");
        return scan_symbol(&line, "]") ? s : NO_SECTION;
      }
  return NO_SECTION;
}

static bool is_comment_or_empty(scanner line) {
  return scan_end(&line) || scan_symbol(&line, "--") || scan_symbol(&line, "#");
}

/* Takes the text up to one of `stops`, and that mark; returns it, or 0 at the end of the line. */
static int32_t take_until(scanner *line, const char *stops, slice *text) {
  scanner start = *line, end;
  int32_t taken;
  do {
    end = *line;
    taken = scanner_take(line);
  } while (taken > '~' || !strchr(stops, taken));
  *text = scanner_between(&start, &end);
  return taken;
}

static slice unwrap(slice text, char open, char close) {
  bool wrapped = text.size >= 2 && text.start[0] == open && text.start[text.size - 1] == close;
  return wrapped ? (slice){text.start + 1, text.size - 2} : text;
}

/* `Name (type): value, [base choice], value; invalid, invalid` */
static cm_status read_parameter(declarations *declared, scanner line) {
  location where = scan_location(&line);
  slice name, text;
  int32_t stop = take_until(&line, "(:", &name);
  if (stop == '(')
    stop = take_until(&line, ":", &text);
  if (stop != ':' || !name.size)
    return invalid(declared->job, where, "expected a parameter, as in 'Name (enum): one, two'");
  TRY(declare_parameter(declared, name, where));
  for (bool negative = false; stop; negative |= stop == ';') {
    stop = take_until(&line, ",;", &text);
    if (text.size)
      TRY(declare_value(declared, unwrap(unwrap(text, '[', ']'), '"', '"'), negative));
  }
  return CM_OK;
}

static void skip_label(scanner *line) {
  scanner after = *line;
  slice label;
  if (scan_word(&after, &label) && scan_symbol(&after, ":"))
    *line = after;
}

/* `R1: (A, B, C, STRENGTH)` */
static cm_status read_relation(declarations *declared, scanner line) {
  group read = {.plain = true, .where = scan_location(&line)};
  skip_label(&line);
  if (!scan_symbol(&line, "("))
    return expected(declared->job, &line, "a relation, as in 'R1: (A, B, C, 3)'");
  slice item;
  int32_t stop;
  while ((stop = take_until(&line, ",)", &item)) == ',')
    TRY(declare_member(declared, &read, item));
  int64_t strength;
  if (!stop || !slice_to_integer(item, &strength) || strength < 1 || !scan_end(&line))
    return invalid(declared->job, read.where, "end the relation with its strength and a ')'");
  return declare_group(declared, &read, strength);
}

static cm_status read_statement(declarations *declared, section within, scanner line) {
  location where = scan_location(&line);
  switch (within) {
  case RELATION:
    return read_relation(declared, line);
  case CONSTRAINT:
    skip_label(&line);
    return acts_read_constraint(declared, line, where);
  case SYSTEM:
    return scan_keyword(&line, "name")
               ? CM_OK
               : expected(declared->job, &line, "'Name:' or a section such as [Parameter]");
  default:
    return expected(declared->job, &line, "a section such as [System] or [Parameter]");
  }
}

/* Sections may come in any order, so parameters get a pass of their own. */
static cm_status read_sections(declarations *declared, bool parameters) {
  section within = NO_SECTION;
  size_t test_lines = 0;
  for (scanner file = scanner_of(declared->source), line; scanner_line(&file, &line);) {
    section opened = section_of(line);
    if (opened != NO_SECTION)
      within = opened;
    if (opened != NO_SECTION || is_comment_or_empty(line) || (within == PARAMETER) != parameters)
      continue;
    if (within == PARAMETER)
      TRY(read_on(declared, read_parameter(declared, line)));
    else if (within != TEST_SET)
      TRY(read_on(declared, read_statement(declared, within, line)));
    else if (++test_lines == 2)
      acts_warn_of_tests(declared->job, scan_location(&line));
  }
  return CM_OK;
}

cm_status read_acts(job *job, const settings *settings, bool on_disk, model *model) {
  (void)settings, (void)on_disk;
  declarations declared;
  TRY(declare_model(job, model, true, &declared));
  declared.untyped = true;
  TRY(read_sections(&declared, true));
  TRY(declare_end_of_parameters(&declared));
  TRY(read_sections(&declared, false));
  return declare_end(&declared);
}
