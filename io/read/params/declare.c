#include "io/read/params/declare.h"

#include "base/limits.h"

cm_status declare_model(job *job, model *read, bool case_sensitive, declarations *declared) {
  arena *scratch = arena_child(job->arena);
  NEED(scratch);
  *declared = (declarations){.job = job,
                             .source = read->source,
                             .model = &read->params,
                             .arena = read->arena,
                             .scratch = scratch,
                             .names = {.arena = scratch}};
  NEED(declared->trees = arena_child(scratch));
  read->kind = CM_PARAMS;
  TRY(params_open(read->arena, &read->params));
  read->params.case_sensitive = case_sensitive;
  return CM_OK;
}

const char *declared_key(const declarations *declared, slice text) {
  return declared->model->case_sensitive ? text_copy(declared->scratch, text)
                                         : text_fold(declared->scratch, text);
}

cm_status declare_parameter(declarations *declared, slice name, location where) {
  params *model = declared->model;
  if (model->parameters.count == LIMIT_PARAMETERS)
    return refuse(declared->job, where, "a model may have at most %s parameters; split it",
                  grouped(LIMIT_PARAMETERS).text);
  const char *key = declared_key(declared, name), *copy = text_copy(declared->arena, name);
  NEED(key && copy);
  uint32_t index = (uint32_t)model->parameters.count;
  TRY(map_intern(&declared->names, slice_of(key), &index));
  if (index < model->parameters.count)
    return invalid(declared->job, where, "'%s' is already declared on line %u; rename one of them",
                   model->parameters.items[index].name, model->parameters.items[index].where.line);
  declared->spellings = 0;
  return params_add_parameter(model, copy, where);
}

static cm_status copy_spelling(declarations *declared, slice name, const char **copy) {
  if (++declared->spellings > LIMIT_VALUES)
    return refuse(declared->job, last_parameter(declared)->where,
                  "a parameter may have at most %s values and aliases; group them into classes",
                  grouped(LIMIT_VALUES).text);
  NEED(*copy = text_copy(declared->arena, name));
  return CM_OK;
}

cm_status declare_value(declarations *declared, slice name, bool negative) {
  const char *copy;
  TRY(copy_spelling(declared, name, &copy));
  TRY(params_add_value(declared->model, copy));
  last_value(declared)->negative = negative;
  return CM_OK;
}

cm_status declare_alias(declarations *declared, slice name) {
  const char *copy;
  TRY(copy_spelling(declared, name, &copy));
  PUSH(declared->arena, last_value(declared)->names, copy);
  return CM_OK;
}

static cm_status require_positive_value(job *job, const parameter *checked) {
  for (size_t v = 0; v < checked->values.count; v++)
    if (!checked->values.items[v].negative && !checked->values.items[v].absent)
      return CM_OK;
  return invalid(job, checked->where, "'%s' needs a value%s", checked->name,
                 checked->values.count ? " that is not negative" : "");
}

/* No suite could tell values with the same names apart, so they become one with their weights. */
static cm_status join_repeated_values(arena *scratch, parameter *joined) {
  map seen = {.arena = scratch};
  buffer key = {.arena = scratch};
  value *values = joined->values.items;
  uint32_t kept = 0;
  for (size_t v = 0; v < joined->values.count; v++) {
    key.size = 0;
    buffer_char(&key, values[v].absent ? 'a' : values[v].negative ? 'n' : 'p');
    for (size_t n = 0; n < values[v].names.count; n++)
      buffer_add(&key, values[v].names.items[n], strlen(values[v].names.items[n]) + 1);
    TRY(buffer_status(&key));
    uint32_t first = kept;
    TRY(map_intern(&seen, (slice){key.bytes, key.size}, &first));
    if (first == kept)
      values[kept++] = values[v];
    else
      values[first].weight = MIN(values[first].weight + values[v].weight, HEAVIEST_WEIGHT);
  }
  joined->values.count = kept;
  return CM_OK;
}

/* As `"a` is, where a list was put in quotes or brackets. Alone, such a mark is a likely value. */
static bool is_left_open(const char *name) {
  return *name && name[1] && strchr("\"[({", *name) && !strpbrk(name + 1, "\"])}");
}

/* No format has ranges or quotes among its values. A value such as 18-64 beside others is a class.
 */
static void warn_of_foreign_syntax(job *job, const parameter *checked) {
  size_t count = checked->values.count - checked->values.items[checked->values.count - 1].absent;
  for (size_t v = 0; v < count; v++) {
    const char *name = checked->values.items[v].names.items[0];
    scanner text = scanner_on(name);
    slice low, high;
    if ((count == 1 || strstr(name, "..")) && scan_loose_range(&text, &low, &high) &&
        scan_end(&text))
      warn(job, "doubtful-value", checked->where,
           "'%s' is one value of '%s', not a range; list the numbers, or in a .pict file write "
           "boundaries(%.*s..%.*s)",
           name, checked->name, SLICE_ARGS(low), SLICE_ARGS(high));
    else if (v + 1 < count && is_left_open(name) &&
             !is_left_open(checked->values.items[v + 1].names.items[0]))
      warn(job, "doubtful-value", checked->where,
           "the value '%s' of '%s' ends at its separator, since quotes and brackets group nothing "
           "here",
           name, checked->name);
  }
}

static cm_status check_size(const declarations *declared, location where) {
  if (declared->model->logic.gates.count <= LIMIT_GATES)
    return declared->model->logic.status;
  return refuse(declared->job, where, "the model needs more than %s gates; split it",
                grouped(LIMIT_GATES).text);
}

cm_status declare_end_of_parameters(declarations *declared) {
  params *model = declared->model;
  location file = {.source = declared->source};
  if (declared->errors)
    return CM_INVALID;
  arena *scratch = arena_child(declared->scratch);
  NEED(scratch);
  for (size_t p = 0; p < model->parameters.count; p++) {
    TRY(read_on(declared, require_positive_value(declared->job, &model->parameters.items[p])));
    TRY(join_repeated_values(scratch, &model->parameters.items[p]));
    arena_clear(scratch);
  }
  if (declared->errors)
    return CM_INVALID;
  for (size_t p = 0; p < model->parameters.count && !declared->as_pict; p++)
    warn_of_foreign_syntax(declared->job, &model->parameters.items[p]);
  TRY(params_wire(model));
  return check_size(declared, file);
}

cm_status find_parameter(const declarations *declared, slice name, uint32_t *index) {
  const char *key = declared_key(declared, name);
  NEED(key);
  *index = map_find(&declared->names, slice_of(key));
  return CM_OK;
}

cm_status require_parameter(const declarations *declared, slice name, const char *kind,
                            location where, uint32_t *index) {
  TRY(find_parameter(declared, name, index));
  if (*index == NO_INDEX)
    TRY(find_parameter(declared, slice_trim(name), index));
  if (*index != NO_INDEX)
    return CM_OK;
  nearest guess = {.wanted = name};
  for (size_t p = 0; p < declared->model->parameters.count; p++)
    nearest_offer(&guess, declared->model->parameters.items[p].name);
  send_error_of_kind(declared->job, kind, where, "there is no parameter '%.*s'%s", SLICE_ARGS(name),
                     nearest_hint(declared->scratch, &guess));
  return CM_INVALID;
}

cm_status declare_member(declarations *declared, group *read, slice name) {
  params *model = declared->model;
  uint32_t member;
  TRY(require_parameter(declared, slice_trim(name), "", read->where, &member));
  if (!declared->last_group)
    ALLOC(declared->scratch, declared->last_group, model->parameters.count);
  declared->groups += !read->members.count;
  if (declared->last_group[member] == declared->groups) {
    warn(declared->job, "repeated-member", read->where, "'%s' is named twice; once is enough",
         model->parameters.items[member].name);
    return CM_OK;
  }
  declared->last_group[member] = declared->groups;
  PUSH(declared->arena, read->members, member);
  return CM_OK;
}

cm_status declare_group(declarations *declared, group *read, int64_t order) {
  if (order > (int64_t)read->members.count)
    return invalid(declared->job, read->where,
                   "the order is larger than the number of parameters here, which is %zu",
                   read->members.count);
  read->order = (uint32_t)order;
  PUSH(declared->arena, declared->model->groups, *read);
  return CM_OK;
}

cm_status declare_constraint(declarations *declared, wire holds, slice text, location where) {
  TRY(check_size(declared, where));
  constraint added = {.where = where, .holds = holds};
  NEED(added.label = text_format(declared->arena, "line %u", where.line));
  if (text.start)
    NEED(added.text = text_copy(declared->arena, text));
  PUSH(declared->arena, declared->model->constraints, added);
  return job_poll(declared->job);
}

cm_status read_on(declarations *declared, cm_status status) {
  return status == CM_INVALID && ++declared->errors < LIMIT_ERRORS ? CM_OK : status;
}

bool scan_integer(scanner *text, int64_t *number) {
  scanner after = *text;
  slice digits;
  if (!scan_number(&after, &digits) || !slice_to_integer(digits, number))
    return false;
  *text = after;
  return true;
}

cm_status declare_end(declarations *declared) {
  arena_free(declared->scratch);
  return declared->errors ? CM_INVALID : declared->model->logic.status;
}
