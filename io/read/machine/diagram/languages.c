#include "io/read/machine/diagram/languages.h"

#include <stdio.h>

#include "base/limits.h"

cm_status read_chosen_diagram(job *job, const settings *settings, const diagram_text_list *found,
                              const char *wanted, model *model) {
  location file = {.source = model->source};
  if (!found->count)
    return invalid(job, file, "the file holds no state diagram, which %s", wanted);
  if (settings->diagram > found->count)
    return invalid(job, file, "--diagram asks for number %s, but the file has %zu state diagram%s",
                   grouped(settings->diagram).text, found->count, plural(found->count));
  if (!settings->diagram && found->count > 1)
    warn(job, "several-diagrams", (location){model->source, found->items[1].text.where.line, 0},
         "of the file's %zu state diagrams, the first is read; for this one, add --diagram 2",
         found->count);
  const diagram_text *chosen = &found->items[MAX(settings->diagram, 1) - 1];
  state_drawing drawing;
  TRY(drawing_open(job, model, &drawing));
  drawing.form_stated =
      memmem(chosen->text.rest.start, chosen->text.rest.size, LABEL_FORM, strlen(LABEL_FORM));
  TRY(chosen->read(&drawing, chosen->text));
  return drawing_finish(&drawing, settings, model);
}

cm_status read_diagram_lines(job *job, scanner text, diagram_line_reader *read_line, void *reader) {
  size_t errors = 0;
  for (scanner line; errors < LIMIT_ERRORS && scanner_line(&text, &line);) {
    cm_status status = scan_end(&line) ? CM_OK : read_line(reader, &line, &text);
    errors += status == CM_INVALID;
    TRY(status == CM_INVALID ? CM_OK : status);
    TRY(job_poll(job));
  }
  return errors ? CM_INVALID : CM_OK;
}

bool scan_until(scanner *text, const char *close, slice *before) {
  const char *found = memmem(text->rest.start, text->rest.size, close, strlen(close));
  if (!found)
    return false;
  *before = slice_trim((slice){text->rest.start, (size_t)(found - text->rest.start)});
  while (text->rest.start < found + strlen(close))
    scanner_take(text);
  return true;
}

bool skip_lines_until(scanner *rest, const char *first, const char *second) {
  char joined[32];
  snprintf(joined, sizeof joined, "%s%s", first, second);
  for (scanner line; scanner_line(rest, &line);)
    if (scan_keyword(&line, joined) || (scan_keyword(&line, first) && scan_keyword(&line, second)))
      return true;
  return false;
}

/* The size of the first line, whose break is outside all braces. */
static size_t first_line_size(slice text) {
  size_t depth = 0;
  for (size_t at = 0; at < text.size; at++) {
    slice rest = {text.start + at, text.size - at};
    depth += *rest.start == '{' || *rest.start == '(';
    depth -= depth && (*rest.start == '}' || *rest.start == ')');
    if (at && !depth &&
        ((rest.size >= 2 && !memcmp(rest.start, "\\n", 2)) ||
         (rest.size >= 3 && slice_is_word((slice){rest.start, 3}, "<br"))))
      return at;
  }
  return text.size;
}

cm_status describe_state(state_drawing *drawing, uint32_t state, slice text, location where,
                         label_decoder *decode) {
  while (text.size) {
    size_t size = first_line_size(text);
    const char *line = without_markup(drawing->scratch, (slice){text.start, size});
    NEED(line && (line = decode(drawing->scratch, slice_of(line))));
    TRY(drawing_describe(drawing, (drawn_description){state, line, where}));
    text = (slice){text.start + size, text.size - size};
  }
  return CM_OK;
}
