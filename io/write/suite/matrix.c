/* A suite as the job matrix of a GitHub Actions workflow, on one line for $GITHUB_OUTPUT. */
#include "io/formats.h"
#include "io/syntax/json.h"

/* GitHub ignores the letter case of keys. This gives each column by its key in lower case. */
static cm_status index_keys(job *job, const layout *columns, map *keys) {
  for (uint32_t c = 0; c < columns->count; c++) {
    const char *key = text_fold(job->arena, slice_of(columns->items[c].name));
    uint32_t first = c;
    NEED(key);
    TRY(map_intern(keys, slice_of(key), &first));
    if (first != c)
      return invalid(
          job, NOWHERE,
          "GitHub takes '%s' and '%s' for one key, as it ignores letter case; rename one",
          columns->items[first].name, columns->items[c].name);
  }
  return CM_OK;
}

/* Our keys give way to the model's. NULL when out of memory. */
static const char *free_key(const map *keys, const char *key) {
  while (key && map_find(keys, slice_of(key)) != NO_INDEX)
    key = text_format(keys->arena, "casemill_%s", key);
  return key;
}

/* To a workflow, any text is true, "false" too. A number stays text, so that 3.10 keeps its 0. */
static json_t *value_json(const layout *columns, const test *test, size_t column) {
  if (test->cells[column] == CELL_NULL)
    return json_null();
  if (columns->items[column].type == COLUMN_BOOLEAN)
    return json_boolean(test->cells[column]);
  const char *text = test_text(columns, test, column);
  bool is_true = slice_is_word(slice_of(text), "true");
  return is_true || slice_is_word(slice_of(text), "false") ? json_boolean(is_true)
                                                           : json_string(text);
}

static json_t *actions_json(const machine *machine, const test *tour) {
  json_t *actions = json_array();
  for (size_t i = 0; i < tour->step_count; i++) {
    const transition *step = &machine->transitions.items[tour->steps[i]];
    const char *words = step->condition;
    actions = json_push(actions, json_sprintf("%s%s%s%s%s", step->action, words ? " [" : "",
                                              words ? words : "", words ? "]" : "",
                                              step->refused ? ", refused" : ""));
  }
  return actions;
}

cm_status write_github_matrix(const request *request, const suite_shape *shape, const suite *tests,
                              buffer *out) {
  (void)shape;
  const layout *columns = request->columns;
  map keys = {.arena = request->job->arena};
  TRY(index_keys(request->job, columns, &keys));
  const char *id_key = free_key(&keys, "id"), *actions_key = free_key(&keys, "actions");
  NEED(id_key && actions_key);
  json_t *jobs = json_array();
  for (size_t t = 0; t < tests->tests.count; t++) {
    const test *test = &tests->tests.items[t];
    json_t *job = json_pack("{sI}", id_key, (json_int_t)test->id);
    for (size_t c = 0; c < columns->count; c++)
      job = json_put(job, columns->items[c].name, value_json(columns, test, c));
    if (request->model->kind == CM_MACHINE)
      job = json_put(job, actions_key, actions_json(&request->model->machine, test));
    jobs = json_push(jobs, job);
  }
  return put_json_line(out, json_pack("{so}", "include", jobs));
}
