#include "io/write/suite/remarks.h"

#include "io/write/escape.h"

const char *remark_heading(remark which) {
  static const char *const headings[] = {"rule", "validity", "name", "purpose", "any"};
  return headings[which];
}

size_t list_remarks(const request *request, const suite_shape *shape, bool for_people,
                    remark listed[static REMARKS]) {
  const settings *settings = request->settings;
  const bool has[] = {shape->numbered && (for_people || settings->all_rules), settings->all_rules,
                      shape->named, settings->explain && request->model->kind == CM_SPEC,
                      shape->merged && !for_people};
  size_t count = 0;
  for (remark each = 0; each < REMARKS; each++)
    if (has[each])
      listed[count++] = each;
  return count;
}

static const char *validity_text(const request *request, const test *test) {
  if (test->validity < RULE_EXCLUDED)
    return test->validity == RULE_VALID ? "1" : "H";
  if (test->flaw)
    return test->flaw;
  return request->model->spec.constraints.items[test->validity - RULE_EXCLUDED].label;
}

const char *next_free_name(const request *request, const test *test, size_t *at) {
  const spec *spec = &request->model->spec;
  size_t columns = request->columns->count;
  for (; test->any && *at < columns; ++*at)
    if (test->any[*at])
      return request->columns->items[(*at)++].name;
  while (test->any && test->pattern && *at - columns < spec->causes.count) {
    size_t index = (*at)++ - columns;
    const cause *free = &spec->causes.items[index];
    if (test->pattern[index] == '-' && free->input != NO_INDEX && !test->any[free->column] &&
        input_crosses(&spec->inputs.items[free->input], spec->causes.items, test->pattern, index))
      return free->name;
  }
  while (test->any && *at - columns < test->comparison_count) {
    const compared_entry *each = &test->comparisons[(*at)++ - columns];
    if (each->entry == '-')
      return each->name;
  }
  return NULL;
}

const char *join_items(const char *items, const char *joint, buffer *spare) {
  spare->size = 0;
  for (slice rest = slice_trim(slice_of(items)), item; slice_split(&rest, '\n', &item);) {
    buffer_text(spare, spare->size ? joint : "");
    buffer_add(spare, item.start, item.size);
  }
  return buffer_string(spare) ? spare->bytes : "";
}

const char *remark_text(const request *request, const test *test, remark which, buffer *spare) {
  spare->size = 0;
  if (which == REMARK_VALIDITY)
    return validity_text(request, test);
  if (which == REMARK_RULE || which == REMARK_NAME) {
    const char *text = which == REMARK_RULE ? test->rule : test->name;
    return text ? text : "";
  }
  if (which == REMARK_PURPOSE && test->purpose)
    return join_items(test->purpose, "; ", spare);
  size_t at = 0;
  for (const char *name; which == REMARK_ANY && (name = next_free_name(request, test, &at));) {
    buffer_text(spare, spare->size ? " " : "");
    buffer_text(spare, name);
  }
  return buffer_string(spare) ? spare->bytes : "";
}

void put_json_purpose(const char *purpose, buffer *spare, buffer *out) {
  buffer_text(out, ", \"purpose\": [");
  for (slice rest = slice_trim(slice_of(purpose)), item;
       rest.size && slice_split(&rest, '\n', &item);) {
    spare->size = 0;
    buffer_add(spare, item.start, item.size);
    out->failed |= !buffer_string(spare);
    put_json(out, spare->failed ? "" : spare->bytes);
    buffer_text(out, rest.size ? ", " : "");
  }
  buffer_char(out, ']');
}
