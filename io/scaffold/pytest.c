/* A scaffold for pytest: a module of tests, and one with the class Adapter. */
#include "io/scaffold/framework.h"

static const language *const python = &pytest_framework.language;

static void put_escape(buffer *out, int32_t character) {
  buffer_format(out, character > 0xFFFF ? "\\U%08x" : "\\u%04x", (unsigned)character);
}

static cm_status name_files(scaffold *s) {
  arena *arena = s->plan->request->job->arena;
  NEED(s->adapter.name = text_format(arena, "%s_adapter.py", s->plan->title));
  NEED(s->generated[0].name = text_format(arena, "test_%s.py", s->plan->title));
  return CM_OK;
}

static void put_signature(buffer *out, const stub *stub) {
  buffer_format(out, "def %s(self%s", stub->identifier, stub->takes_given ? ", given" : "");
  for (size_t i = 0; i < stub->parameters.count; i++)
    buffer_format(out, ", %s", stub->parameters.items[i]);
  buffer_char(out, ')');
}

static void put_adapter(const plan *p, buffer *out) {
  buffer_text(out, "# " ADAPTER_BANNER "\n\n\n");
  if (p->has_given) {
    buffer_text(out, "# `given` is a dict of these:\n");
    put_input_list(out, p, "#   ");
  }
  buffer_text(out,
              "class Adapter:\n"
              "    def __init__(self):\n"
              "        \"\"\"Starts a fresh system. Each test has an adapter of its own.\"\"\"\n\n"
              "    def close(self):\n"
              "        \"\"\"Ends it, whether the test has passed or not.\"\"\"\n");
  for (const stub *stub = p->stubs.items; stub < p->stubs.items + p->stubs.count; stub++) {
    buffer_text(out, "\n    ");
    put_signature(out, stub);
    buffer_text(out, ":\n        # ");
    put_comment(out, python, stub->help);
    buffer_format(out, "        raise NotImplementedError(\"fill in the stub %s\")\n",
                  stub->identifier);
  }
}

static bool is_integer_literal(const char *text) {
  const char *digits = text + (*text == '-');
  return *digits && strspn(digits, "0123456789") == strlen(digits) &&
         (*digits != '0' || !digits[1]);
}

static void put_value(buffer *out, column_type type, const char *text) {
  if (!text || type == COLUMN_BOOLEAN) {
    buffer_text(out, !text ? "None" : *text == '1' ? "True" : "False");
  } else if (type == COLUMN_NUMBER && is_integer_literal(text)) {
    buffer_text(out, text);
  } else {
    buffer_text(out, type == COLUMN_NUMBER ? "Decimal(" : "");
    put_string(out, python, slice_of(text));
    buffer_text(out, type == COLUMN_NUMBER ? ")" : "");
  }
}

static void put_given(const plan *p, const test *test, buffer *out) {
  const layout *columns = p->request->columns;
  buffer_text(out, "    given = {\n");
  for (size_t c = 0; c < columns->count; c++) {
    if (columns->items[c].expected)
      continue;
    buffer_text(out, "        ");
    put_string(out, python, slice_of(columns->items[c].name));
    buffer_text(out, ": ");
    put_value(out, columns->items[c].type, given_text(p, test, c));
    buffer_text(out, ",\n");
  }
  buffer_text(out, "    }\n");
}

static void put_call(const statement *call, buffer *out) {
  const stub *callee = call->callee;
  buffer_format(out, "    %sadapter.%s(", callee->result ? "assert " : "", callee->identifier);
  put_arguments(out, call, "", python);
  buffer_text(out, callee->result ? ") == " : ")");
  if (callee->result)
    put_value(out, callee->result == RESULT_FLAG ? COLUMN_BOOLEAN : COLUMN_TEXT, call->text);
  buffer_char(out, '\n');
}

static cm_status put_test(const scaffold *s, const test *test, buffer *out) {
  statement_list body;
  const char *name = test_identifier(s->plan, test, s->scratch);
  NEED(name);
  TRY(plan_test(s->plan, test, s->scratch, &body));
  buffer_format(out, "\n\ndef %s(adapter):\n", name);
  if (s->plan->has_given)
    put_given(s->plan, test, out);
  bool calls = put_statements(out, &body, python, "    # ", put_call);
  buffer_text(out, calls ? "" : "    pass\n");
  arena_clear(s->scratch);
  return CM_OK;
}

static cm_status write_files(scaffold *s) {
  const spec *spec = &s->plan->request->model->spec;
  buffer *out = &s->generated[0].text;
  put_adapter(s->plan, &s->adapter.text);
  buffer_format(out,
                "# " SCAFFOLD_BANNER "\n%s\n"
                "import pytest\n\n"
                "if __package__:\n"
                "    from .%s_adapter import Adapter\n"
                "else:\n"
                "    from %s_adapter import Adapter\n\n\n"
                "@pytest.fixture\n"
                "def adapter():\n"
                "    fresh = Adapter()\n"
                "    yield fresh\n"
                "    fresh.close()\n",
                spec->inputs.count ? "from decimal import Decimal\n" : "", s->plan->title,
                s->plan->title);
  for (size_t t = 0; t < s->tests->tests.count; t++)
    TRY(put_test(s, &s->tests->tests.items[t], out));
  return CM_OK;
}

const framework pytest_framework = {
    .name = "pytest",
    .language = {.reserved = " False None True and as assert async await break class continue def "
                             "del elif else except "
                             "finally for from global if import in is lambda nonlocal not or pass "
                             "raise return try while "
                             "with yield self close NotImplementedError ",
                 .put_escape = put_escape},
    .name_files = name_files,
    .write = write_files,
    .stub_prefix = "",
    .put_signature = put_signature,
};
