#include "io/read/suite/rows.h"

#include "io/syntax/csv.h"

static cm_status add_word(map *words, const char *text) {
  return text && strspn(text, "\"'") ? map_intern(words, slice_of(text), &(uint32_t){0}) : CM_OK;
}

/* Those that a reader of CSV would change. */
static cm_status list_quoted_words(const request *request, map *words) {
  const model *model = request->model;
  for (size_t i = 0; i < request->columns->count; i++) {
    const column *each = &request->columns->items[i];
    TRY(add_word(words, each->name));
    for (size_t k = 0; k < each->entries.count; k++)
      TRY(add_word(words, each->entries.items[k].text));
  }
  for (size_t i = 0; i < model->spec.hand_tests.count; i++)
    TRY(add_word(words, model->spec.hand_tests.items[i].name));
  for (size_t i = 0; i < model->machine.states.count; i++)
    TRY(add_word(words, model->machine.states.items[i].name));
  for (size_t i = 0; i < model->machine.transitions.count; i++) {
    TRY(add_word(words, model->machine.transitions.items[i].action));
    TRY(add_word(words, model->machine.transitions.items[i].output));
  }
  return CM_OK;
}

/* The bytes of the cell that this quote opens; 0 unless its closing quote ends the cell. */
static size_t quoted_size(const char *open) {
  const char *close = strchr(open + 1, '"');
  while (close && close[1] == '"')
    close = strchr(close + 2, '"');
  return close && strspn(close + 1 + strspn(close + 1, " "), "\t\n") ? (size_t)(close - open) + 1
                                                                     : 0;
}

/* Quotes the cells that stand as they were typed. */
static cm_status requote(const map *words, const char *text, buffer *out) {
  while (*text) {
    slice typed = {text, strcspn(text, "\t\n")};
    size_t quoted = *text == '"' ? quoted_size(text) : 0;
    if (map_find(words, typed) != NO_INDEX || (*text == '"' && !quoted)) {
      const char *copy;
      NEED(copy = text_copy(out->arena, typed));
      put_csv(out, copy);
    } else {
      typed.size = quoted + strcspn(text + quoted, "\t\n");
      buffer_add(out, text, typed.size);
    }
    buffer_char(out, text[typed.size]);
    text += typed.size + 1;
  }
  return buffer_string(out) ? CM_OK : CM_NO_MEMORY;
}

bool is_tab_separated(const source *file) {
  const char *start = file->text + strspn(file->text, " \n");
  return start[strcspn(start, "\t\n,;")] == '\t';
}

cm_status read_suite_grid(const request *request, const source *file, grid *rows) {
  job *job = request->job;
  if (!is_tab_separated(file))
    return read_grid(job, job->arena, file, rows);
  arena *scratch;
  NEED(scratch = arena_child(job->arena));
  map words = {.arena = scratch};
  buffer text = {.arena = scratch};
  TRY(list_quoted_words(request, &words));
  TRY(requote(&words, file->text, &text));
  TRY(read_grid(job, job->arena, &(source){file->name, text.bytes, .size = text.size}, rows));
  arena_free(scratch);
  return CM_OK;
}

bool is_heading(const char *text, const char *heading) {
  return slice_is_word(slice_trim(slice_of(text)), heading);
}

uint32_t claim_heading(const grid_row *header, bool *claimed, const char *heading) {
  const text_list *cells = &header->cells;
  for (int loosely = 0; loosely < 2; loosely++)
    for (uint32_t at = 0; at < cells->count; at++)
      if (!claimed[at] &&
          (loosely ? is_heading(cells->items[at], heading) : !strcmp(cells->items[at], heading))) {
        claimed[at] = true;
        return at;
      }
  return NO_INDEX;
}
