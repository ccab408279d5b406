/* PICT's model language: parameters, then sub-models, then constraints. */
#include "io/read/params/pict.h"

#include "io/formats.h"

bool pict_split(slice *rest, const char *separator, slice *part) {
  if (!rest->start)
    return false;
  size_t size = strlen(separator);
  const char *found = memmem(rest->start, rest->size, separator, size);
  *part = (slice){rest->start, found ? (size_t)(found - rest->start) : rest->size};
  *rest = found ? (slice){found + size, rest->size - part->size - size} : (slice){0};
  return true;
}

static bool starts_group(scanner line) {
  scan_keyword(&line, "cover");
  return scan_symbol(&line, "{");
}

static bool is_group(scanner line) {
  if (!starts_group(line))
    return false;
  for (int32_t taken; (taken = scanner_take(&line));)
    if (taken == '}')
      return true;
  return false;
}

static cm_status names_all_known(const declarations *declared, slice list, const char *separator,
                                 bool *known) {
  uint32_t index = 0;
  for (slice name; index != NO_INDEX && pict_split(&list, separator, &name);)
    TRY(find_parameter(declared, slice_trim(name), &index));
  *known = index != NO_INDEX;
  return CM_OK;
}

/* A comma, unless only another separator that the list holds makes sense of it. */
static cm_status member_separator(const pict_reader *reader, slice list, const char **separator) {
  const char *others[] = {reader->value_separator, "，"};
  bool known;
  *separator = ",";
  TRY(names_all_known(&reader->declared, list, *separator, &known));
  for (size_t i = 0; i < COUNT_OF(others) && !known; i++)
    if (memmem(list.start, list.size, others[i], strlen(others[i])))
      *separator = others[i];
  return CM_OK;
}

static cm_status read_members(pict_reader *reader, slice list, group *read) {
  declarations *declared = &reader->declared;
  if (!list.size)
    return invalid(declared->job, read->where, "name the parameters between the braces");
  const char *separator;
  TRY(member_separator(reader, list, &separator));
  for (slice name; pict_split(&list, separator, &name);)
    TRY(declare_member(declared, read, name));
  return CM_OK;
}

static cm_status read_group_order(job *job, scanner *line, double *order) {
  if (scan_symbol(line, "@")) {
    scanner start = *line;
    slice digits;
    if (!scan_number(line, &digits) || !slice_to_real(digits, order) || *order < 1)
      return expected(job, &start, "an order of 1 or more");
  }
  return pict_skip(line) ? CM_OK : expected(job, line, "the end of the line, or '@' and an order");
}

static cm_status read_group(pict_reader *reader, scanner line) {
  group read = {.where = scan_location(&line)};
  if (!is_group(line))
    return invalid(reader->declared.job, read.where, "close the list of parameters with a '}'");
  read.plain = scan_keyword(&line, "cover");
  scan_symbol(&line, "{");
  scanner start = line, end = line;
  while (scanner_take(&line) != '}')
    end = line;
  TRY(read_members(reader, scanner_between(&start, &end), &read));
  double order = 0;
  TRY(read_group_order(reader->declared.job, &line, &order));
  return declare_group(&reader->declared, &read, (int64_t)MIN(order, UINT32_MAX));
}

/* Stops in front of the first line that is no parameter. */
static cm_status read_parameters(pict_reader *reader, scanner *file) {
  for (scanner after = *file, line; scanner_line(&after, &line); *file = after) {
    scanner content = line;
    if (pict_skip(&content))
      continue;
    if (is_group(line) || pict_starts_constraint(line))
      break;
    TRY(read_on(&reader->declared, pict_read_parameter(reader, line)));
    TRY(job_poll(reader->declared.job));
  }
  return declare_end_of_parameters(&reader->declared);
}

static bool looks_like_parameter(const pict_reader *reader, scanner line) {
  slice text = line.rest;
  int32_t taken;
  while ((taken = scanner_take(&line)) && taken != ':')
    if (taken == '[' || taken == '"' || taken == '(')
      return false;
  return taken ||
         memmem(text.start, text.size, reader->value_separator, strlen(reader->value_separator));
}

static cm_status read_statement(pict_reader *reader, scanner *file) {
  scanner after = *file, line;
  if (pict_starts_constraint(*file) || !scanner_line(&after, &line) ||
      !(starts_group(line) || looks_like_parameter(reader, line)))
    return pict_read_constraint(reader, file);
  *file = after;
  if (starts_group(line))
    return read_group(reader, line);
  send_error_of_kind(
      reader->declared.job, reader->declared.model->constraints.count ? KIND_CONSTRAINT : "",
      scan_location(&line), "move this parameter up, above the sub-models and the constraints");
  return CM_INVALID;
}

cm_status pict_read_statements(pict_reader *reader, scanner *file) {
  while (!pict_skip(file))
    TRY(read_on(&reader->declared, read_statement(reader, file)));
  return CM_OK;
}

cm_status read_pict(job *job, const settings *settings, bool on_disk, model *model) {
  (void)on_disk;
  pict_reader reader = {.value_separator = settings->value_separator,
                        .alias_separator = settings->alias_separator,
                        .negative_prefix = settings->negative_prefix};
  TRY(declare_model(job, model, settings->case_sensitive, &reader.declared));
  reader.declared.as_pict = settings->as_pict;
  scanner file = scanner_of(model->source);
  TRY(read_parameters(&reader, &file));
  if (!model->params.parameters.count && !pict_skip(&file))
    return invalid(job, pict_here(&file),
                   "declare the parameters first; or, if this is a model of ACTS, add --from acts");
  for (size_t c = 0; c < reader.conditions.count; c++)
    TRY(read_on(&reader.declared, pict_read_condition(&reader, reader.conditions.items[c])));
  TRY(pict_read_statements(&reader, &file));
  return declare_end(&reader.declared);
}
