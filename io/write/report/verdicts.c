#include "io/write/report/verdicts.h"

#include <inttypes.h>

#include "io/write/escape.h"

enum { LINES_SHOWN = 40, IDS_SHOWN = 20 };

/* Lists the columns that `chosen` picks, or else all inputs or all expected results. */
static size_t put_values(const layout *columns, const test *test, bool expected, const bool *chosen,
                         const char *before, buffer *out) {
  size_t listed = 0;
  for (size_t i = 0; i < columns->count; i++) {
    const column *each = &columns->items[i];
    if (each->expected != expected || test->cells[i] == CELL_NONE || (chosen && !chosen[i]))
      continue;
    buffer_text(out, listed++ ? ", " : before);
    put_plain(out, each->name);
    buffer_text(out, " = ");
    put_plain(out, test->cells[i] == CELL_NULL ? "null" : test_text(columns, test, i));
  }
  buffer_text(out, listed ? "\n" : "");
  return listed;
}

static void put_test_lines(const request *request, const test *test, buffer *out) {
  const machine *machine = &request->model->machine;
  put_values(request->columns, test, false, NULL, "  given:    ", out);
  put_values(request->columns, test, true, NULL, "  expected: ", out);
  for (size_t i = 0; i < test->step_count; i++) {
    const transition *step = &machine->transitions.items[test->steps[i]];
    buffer_text(out, i ? "            " : "  steps:    ");
    put_plain(out, machine->states.items[step->from].name);
    buffer_text(out, " -> ");
    put_plain(out, machine->states.items[step->to].name);
    buffer_text(out, ": ");
    put_plain(out, step->action);
    if (step->condition) {
      buffer_text(out, " [");
      put_plain(out, step->condition);
      buffer_char(out, ']');
    }
    buffer_text(out, step->refused ? ", refused" : step->output ? " => " : "");
    put_plain(out, step->output ? step->output : "");
    buffer_char(out, '\n');
  }
}

void put_verdict_lines(const request *request, const verdict *result, buffer *out) {
  put_test_lines(request, result->test, out);
  if (!result->requirements)
    return;
  buffer_text(out, "  labels:   ");
  put_plain(out, result->requirements);
  buffer_char(out, '\n');
}

/* The end of the output, where the reason for a failure mostly stands. */
static void put_output(const char *output, buffer *out) {
  slice rest = slice_trim(slice_of(output));
  size_t lines = 1;
  for (size_t i = 0; i < rest.size; i++)
    lines += rest.start[i] == '\n';
  const char *label = "  output:   ";
  if (lines > LINES_SHOWN) {
    buffer_format(out, "%s[%zu earlier lines]\n", label, lines - LINES_SHOWN);
    label = "            ";
  }
  for (slice line; rest.size && slice_split(&rest, '\n', &line); lines--) {
    if (lines > LINES_SHOWN)
      continue;
    buffer_text(out, label);
    for (slice part; slice_split(&line, '\t', &part);) {
      const char *copy = text_copy(out->arena, part);
      out->failed |= !copy;
      put_plain(out, copy ? copy : "");
      buffer_text(out, line.start ? "\t" : "");
    }
    buffer_char(out, '\n');
    label = "            ";
  }
}

void put_failure(const request *request, const verdict *result, buffer *out) {
  const test *test = result->test;
  buffer_format(out, "FAILED test %" PRIu64 "%s", test->id, test->name ? ", " : "");
  put_plain(out, test->name ? test->name : "");
  buffer_format(out, ": %s\n", result->failure);
  put_verdict_lines(request, result, out);
  put_output(result->output, out);
  buffer_char(out, '\n');
}

void put_diagnosis(const request *request, const diagnosis *found, buffer *out) {
  const test *test = &found->smallest;
  buffer_format(out, "%s of test%s %" PRIu64,
                found->certainty == CAUSE_FLAKY ? "FLAKY result" : "CAUSE",
                found->also.count ? "s" : "", test->id);
  for (size_t i = 0; i < MIN(found->also.count, IDS_SHOWN); i++)
    buffer_format(out, ", %" PRIu64, found->also.items[i]);
  buffer_format(out, "%s, from %s further run%s:\n",
                found->also.count > IDS_SHOWN ? " and more" : "", grouped(found->runs).text,
                plural(found->runs));
  if (found->certainty == CAUSE_FLAKY) {
    buffer_text(out, "  the same test has both passed and failed\n");
  } else if (found->certainty == CAUSE_UNKNOWN) {
    buffer_text(out, "  no single slip of the rules fails these tests and none that passed\n");
  } else if (found->suspects.count) {
    for (size_t i = 0; i < found->suspects.count; i++) {
      buffer_text(out, i ? "  or " : "  ");
      put_plain(out, found->suspects.items[i]);
      buffer_char(out, '\n');
    }
  } else if (!found->needed) {
    buffer_format(out, "  the shortest failing tour has %u step%s\n", test->step_count,
                  plural(test->step_count));
    put_test_lines(request, test, out);
  } else if (!put_values(request->columns, test, false, found->needed, "  ", out)) {
    buffer_text(out, "  no value in particular: it failed whatever was changed\n");
  }
  if (found->certainty == CAUSE_PARTIAL)
    buffer_text(out, "  that alone does not always fail: other values play a part\n");
  buffer_char(out, '\n');
}

void put_totals(const run_totals *totals, buffer *out) {
  buffer_format(out, "%" PRIu64 " passed, %" PRIu64 " failed", totals->passed, totals->failed);
}
