/* The files that `run` writes: JUnit XML, and a page. */
#include <inttypes.h>

#include "io/title.h"
#include "io/write/escape.h"
#include "io/write/page.h"
#include "io/write/report/verdicts.h"

static const char *test_lines(const request *request, const verdict *result, arena *arena) {
  buffer text = {.arena = arena};
  put_verdict_lines(request, result, &text);
  return buffer_string(&text);
}

static const char *diagnoses_text(const request *request, const run_totals *totals, arena *arena) {
  buffer text = {.arena = arena};
  for (size_t i = 0; i < totals->diagnoses.count; i++)
    put_diagnosis(request, &totals->diagnoses.items[i], &text);
  return buffer_string(&text);
}

static cm_status put_title(const request *request, buffer *out) {
  const char *title;
  NEED(title = text_copy(out->arena, model_title(request->model)));
  put_markup(out, title);
  return CM_OK;
}

static void put_test_name(const test *test, buffer *out) {
  buffer_format(out, "test %" PRIu64 "%s", test->id, test->name ? ", " : "");
  put_markup(out, test->name ? test->name : "");
}

static cm_status junit_head(const request *request, const run_totals *totals, buffer *out) {
  const char *causes;
  NEED(causes = diagnoses_text(request, totals, out->arena));
  buffer_text(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"");
  TRY(put_title(request, out));
  buffer_format(
      out,
      "\" tests=\"%" PRIu64 "\" failures=\"%" PRIu64 "\" errors=\"0\" time=\"%s\">\n"
      "<properties><property name=\"interrupted\" value=\"%s\"/><property name=\"causes\" value=\"",
      totals->passed + totals->failed, totals->failed, seconds_text(totals->seconds).text,
      totals->interrupted ? "true" : "false");
  put_markup(out, causes);
  buffer_text(out, "\"/></properties>\n");
  return CM_OK;
}

static cm_status junit_verdict(const request *request, const verdict *result, buffer *out) {
  buffer_text(out, "<testcase classname=\"");
  TRY(put_title(request, out));
  buffer_text(out, "\" name=\"");
  put_test_name(result->test, out);
  bool has_content = result->failure || result->requirements;
  buffer_format(out, "\" time=\"%s\"%s>", seconds_text(result->seconds).text,
                has_content ? "" : "/");
  if (result->requirements) {
    buffer_text(out, "<properties><property name=\"requirements\" value=\"");
    put_markup(out, result->requirements);
    buffer_text(out, "\"/></properties>");
  }
  if (result->failure) {
    const char *lines;
    NEED(lines = test_lines(request, result, out->arena));
    buffer_format(out, "<failure message=\"%s\">", result->failure);
    put_markup(out, lines);
    buffer_text(out, "</failure>");
    put_element(out, "system-out", result->output);
  }
  buffer_text(out, has_content ? "</testcase>\n" : "\n");
  return CM_OK;
}

static cm_status html_head(const request *request, const run_totals *totals, buffer *out) {
  buffer subtitle = {.arena = out->arena};
  const char *causes;
  put_totals(totals, &subtitle);
  buffer_format(&subtitle, ", in %s s%s", seconds_text(totals->seconds).text,
                totals->interrupted ? "; the run was interrupted" : "");
  NEED(buffer_string(&subtitle));
  NEED(causes = diagnoses_text(request, totals, out->arena));
  TRY(begin_page(out, model_title(request->model), subtitle.bytes));
  if (*causes) {
    buffer_text(out, "<h2>Causes</h2>\n");
    put_element(out, "pre", causes);
  }
  buffer_text(out, "<h2>Tests</h2>\n");
  return CM_OK;
}

static cm_status html_verdict(const request *request, const verdict *result, buffer *out) {
  const char *lines;
  NEED(lines = test_lines(request, result, out->arena));
  buffer_format(out, "<details%s><summary><span class=\"%s\">%s</span> ",
                result->failure ? " open" : "", result->failure ? "failed" : "passed",
                result->failure ? "failed" : "passed");
  put_test_name(result->test, out);
  buffer_format(out, " <span class=\"soft\">%s%s%s s</span></summary>",
                result->failure ? result->failure : "", result->failure ? ", " : "",
                seconds_text(result->seconds).text);
  put_element(out, "pre", lines);
  if (result->failure && *result->output)
    put_element(out, "pre", result->output);
  buffer_text(out, "</details>\n");
  return CM_OK;
}

const run_format junit_report = {junit_head, junit_verdict, "</testsuite>\n</testsuites>\n"};
const run_format html_report = {html_head, html_verdict, "</body>\n</html>\n"};
