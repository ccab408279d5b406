/* A scaffold for pytest: a module of tests, and one with the class Adapter. */
#include "io/scaffold/code.h"

static const char adapter_top[] =
    "class Adapter:\n"
    "    def __init__(self):\n"
    "        \"\"\"Starts a fresh system. Each test has an adapter of its own.\"\"\"\n\n"
    "    def close(self):\n"
    "        \"\"\"Ends it, whether the test has passed or not.\"\"\"\n";

static const char unfilled_stub[] =
    "\n    $1:\n        # $3        raise NotImplementedError(\"fill in the stub $2\")\n";

static const char tests_top[] = "# " SCAFFOLD_BANNER "\n$2\n"
                                "import pytest\n\n"
                                "if __package__:\n"
                                "    from .$1_adapter import Adapter\n"
                                "else:\n"
                                "    from $1_adapter import Adapter\n\n\n"
                                "@pytest.fixture\n"
                                "def adapter():\n"
                                "    fresh = Adapter()\n"
                                "    yield fresh\n"
                                "    fresh.close()\n";

/* With: what more a case holds, the lines before the run, and the stub for that. */
static const char test_of_rows[] =
    "}\n\n\n"
    "@pytest.mark.parametrize(\"case\", CASES)\n"
    "def test_case(adapter, case):\n"
    "    inputs, results$1 = CASES[case]\n"
    "    given = dict(zip(INPUTS, inputs))\n"
    "    expected = {stub: it for stub, it in zip(STUBS, results) if it is not ...}\n"
    "    print(\"given\", given)\n"
    "$2adapter.$3(given)\n"
    "    assert {stub: getattr(adapter, stub)() for stub in expected} == expected\n";

static const char run_if_invalid[] = "    if culprit is not None:\n"
                                     "        adapter.$1(given, culprit)\n"
                                     "    else:\n"
                                     "        ";

static void put_escape(buffer *out, int32_t character) {
  buffer_format(out, character > 0xFFFF ? "\\U%08x" : "\\u%04x", (unsigned)character);
}

static bool is_integer_literal(const char *text) {
  const char *digits = text + (*text == '-');
  return *digits && strspn(digits, "0123456789") == strlen(digits) &&
         (*digits != '0' || !digits[1]);
}

static void put_typed(buffer *out, column_type type, const char *text) {
  static const char *const wrappers[] = {[COLUMN_TEXT] = "$1",
                                         [COLUMN_NUMBER] = "Decimal($1)",
                                         [COLUMN_DATE] = "date.fromisoformat($1)",
                                         [COLUMN_JSON] = "json.loads($1, parse_float=Decimal)"};
  if (type == COLUMN_BOOLEAN) {
    buffer_text(out, pytest_framework.flags[*text == '1']);
  } else if (type == COLUMN_NUMBER && is_integer_literal(text)) {
    buffer_text(out, text);
  } else {
    buffer literal = {.arena = out->arena};
    put_string(&literal, &pytest_framework.language, slice_of(text));
    put_template(out, wrappers[type], buffer_string(&literal));
  }
}

/* What those literals need; NULL when out of memory. */
static const char *imports_for(const scaffold *s) {
  const layout *columns = s->stubs->request->columns;
  bool has[COLUMN_JSON + 1] = {0};
  for (size_t c = 0; c < columns->count; c++)
    has[columns->items[c].type] = true;
  return text_format(s->scratch, "%s%s%s", has[COLUMN_JSON] ? "import json\n" : "",
                     has[COLUMN_DATE] ? "from datetime import date\n" : "",
                     has[COLUMN_NUMBER] || has[COLUMN_JSON] ? "from decimal import Decimal\n" : "");
}

/* ---- Rows, as a table of cases ------------------------------------------------------------- */

/* NULL if there is no such stub, or if `key` is NULL. */
static const char *stub_called(const scaffold *s, const char *key) {
  uint32_t index = key ? map_find(&s->stubs->by_key, slice_of(key)) : NO_INDEX;
  return index == NO_INDEX ? NULL : s->stubs->list.items[index].identifier;
}

static void put_heading(const scaffold *s, buffer *out) {
  const layout *columns = s->stubs->request->columns;
  buffer_text(out, "\n\nINPUTS = [\n");
  for (size_t c = 0; c < columns->count; c++) {
    if (columns->items[c].expected)
      continue;
    buffer_text(out, "    ");
    put_string(out, s->stubs->language, slice_of(columns->items[c].name));
    buffer_text(out, ",\n");
  }
  buffer_text(out, "]\nSTUBS = [\n");
  for (size_t c = 0; c < columns->count; c++)
    if (columns->items[c].expected)
      put_template(out, "    \"$1\",\n",
                   stub_called(s, stub_key(s->scratch, "result", columns->items[c].name)));
  if (has_stub(s->stubs, STUB_PASSED))
    put_template(out, "    \"$1\",\n", stub_called(s, STUB_PASSED));
  put_template(out,
               "]\n\n# The inputs, then what each stub must return, or ... if it is not asked$1.\n"
               "CASES = {\n",
               has_stub(s->stubs, STUB_RUN_INVALID) ? ", then the input to reject" : "");
}

static void put_case(const scaffold *s, const test *row, buffer *out) {
  const layout *columns = s->stubs->request->columns;
  const column *culprit = negative_column(columns, row);
  buffer inputs = {.arena = s->scratch}, results = {.arena = s->scratch};
  bool has_results = false;
  for (size_t c = 0; c < columns->count; c++) {
    bool expected = columns->items[c].expected, open = expected && row->cells[c] == CELL_NONE;
    buffer *list = expected ? &results : &inputs;
    put_template(list, list->size ? ", $1" : "$1", open ? "..." : cell_literal(s, row, c));
    has_results |= expected && !open;
  }
  if (has_stub(s->stubs, STUB_PASSED))
    put_template(&results, results.size ? ", $1" : "$1", culprit || !has_results ? "True" : "...");
  put_template(out, "    \"$1\": ([$2], [$3]", test_identifier(s, row), buffer_string(&inputs),
               buffer_string(&results));
  if (has_stub(s->stubs, STUB_RUN_INVALID))
    buffer_text(out, culprit ? ", " : ", None");
  if (culprit)
    put_string(out, s->stubs->language, slice_of(culprit->name));
  buffer_text(out, "),\n");
}

static cm_status put_rows(const scaffold *s, buffer *out) {
  put_heading(s, out);
  for (size_t t = 0; t < s->tests->tests.count; t++) {
    put_case(s, &s->tests->tests.items[t], out);
    arena_clear(s->scratch);
    TRY(buffer_status(out));
    TRY(job_poll(s->stubs->request->job));
  }
  const char *run_invalid = stub_called(s, STUB_RUN_INVALID);
  buffer before_run = {.arena = s->scratch};
  put_template(&before_run, run_invalid ? run_if_invalid : "    ", run_invalid);
  put_template(out, test_of_rows, run_invalid ? ", culprit" : "", buffer_string(&before_run),
               stub_called(s, STUB_RUN));
  return buffer_status(out);
}

/* ---- Tours, each as a function, so that a traceback shows the step that failed -------------- */

static cm_status put_tours(const scaffold *s, buffer *out) {
  for (size_t t = 0; t < s->tests->tests.count; t++) {
    put_template(out, "\n\ndef $1(adapter):\n", test_identifier(s, &s->tests->tests.items[t]));
    TRY(put_test_body(s, &s->tests->tests.items[t], out));
    arena_clear(s->scratch);
  }
  return CM_OK;
}

static cm_status write_files(scaffold *s) {
  buffer *adapter = &s->adapter.text, *out = &s->generated[0].text;
  buffer_text(adapter, "# " ADAPTER_BANNER "\n\n\n");
  put_input_list(s, "# `given` is a dict of these:\n", "#   ", adapter);
  buffer_text(adapter, adapter_top);
  put_stubs(s, unfilled_stub, adapter);

  put_template(out, tests_top, s->title, imports_for(s));
  return s->stubs->request->model->kind == CM_MACHINE ? put_tours(s, out) : put_rows(s, out);
}

const framework pytest_framework = {
    .name = "pytest",
    .language = {.reserved = " False None True and as assert async await break class continue def "
                             "del elif else except finally for from global if import in is lambda "
                             "nonlocal not or pass raise return try while with yield self close "
                             "NotImplementedError ",
                 .put_escape = put_escape},
    .write = write_files,
    .adapter_file = "$1_adapter.py",
    .generated_files = {"test_$1.py"},
    .stub_prefix = "",
    .signatures = {"def $1($2)", "def $1($2)", "def $1($2)", "def $1($2)"},
    .self_parameter = "self",
    .given_parameter = "given",
    .text_type = "",
    .given_start = "    given = {\n",
    .given_input = "        $1: $2,\n",
    .given_end = "    }\n",
    .null = "None",
    .put_typed = put_typed,
    .calls = {[RESULT_NONE] = "    adapter.$1($2)\n",
              [RESULT_FLAG] = "    assert adapter.$1($2) == $3\n",
              [RESULT_TEXT] = "    assert adapter.$1($2) == $3\n",
              /* Through the class, as an adapter may well keep a `self.state`. */
              [RESULT_STATE] = "    assert Adapter.$1(adapter) in ($3, \"" STATE_UNSEEN "\")\n"},
    .self_argument = "",
    .flags = {"False", "True"},
    .comment_lead = "    # ",
    .no_calls = "    pass\n",
};
