/* A suite as a self-contained page. */
#include <inttypes.h>

#include "io/title.h"
#include "io/write/escape.h"
#include "io/write/page.h"
#include "io/write/suite/sheet.h"

static void put_headings(const suite_sheet *sheet, buffer *out) {
  buffer_text(out, "<table>\n<thead><tr>");
  for (size_t i = 0; i < sheet->headings.count; i++) {
    const sheet_heading *each = &sheet->headings.items[i];
    buffer_text(out, each->expected ? "<th class=\"expected\">" : "<th>");
    put_markup(out, each->name);
    if (each->description && *each->description)
      put_element(out, "small", each->description);
    buffer_text(out, "</th>");
  }
  buffer_text(out, "</tr></thead>\n<tbody>\n");
}

cm_status put_suite_table(buffer *out, const sheet_source *from, bool anchors) {
  suite_sheet sheet;
  arena *scratch;
  TRY(sheet_open(from->request, from->shape, &sheet));
  NEED(scratch = arena_child(out->arena));
  put_headings(&sheet, out);
  size_t width = sheet.headings.count;
  for (size_t t = 0; t < from->tests->tests.count; t++) {
    const test *each = &from->tests->tests.items[t];
    text_list cells;
    arena_clear(scratch);
    TRY(sheet_rows(&sheet, scratch, each, &cells));
    for (size_t i = 0; i < cells.count; i++) {
      if (anchors && i == 0)
        buffer_format(out, "<tr id=\"test-%" PRIu64 "\">", each->id);
      else
        buffer_text(out, i % width ? "" : "<tr>");
      put_element(out, sheet.headings.items[i % width].expected ? "td class=\"expected\"" : "td",
                  cells.items[i]);
      buffer_text(out, (i + 1) % width ? "" : "</tr>\n");
    }
  }
  buffer_text(out, "</tbody>\n</table>\n");
  return CM_OK;
}

cm_status write_html(const request *request, const suite_shape *shape, const suite *tests,
                     buffer *out) {
  const char *subtitle;
  NEED(subtitle =
           text_format(request->job->arena, "%s test%s by %s", grouped(tests->tests.count).text,
                       plural(tests->tests.count), request->strategy));
  TRY(begin_page(out, model_title(request->model), subtitle));
  TRY(put_suite_table(out, &(sheet_source){request, shape, tests}, false));
  end_page(out);
  return buffer_status(out);
}
