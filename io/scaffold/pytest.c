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

static void put_escape(buffer *out, int32_t character) {
  buffer_format(out, character > 0xFFFF ? "\\U%08x" : "\\u%04x", (unsigned)character);
}

static bool is_integer_literal(const char *text) {
  const char *digits = text + (*text == '-');
  return *digits && strspn(digits, "0123456789") == strlen(digits) &&
         (*digits != '0' || !digits[1]);
}

static void put_typed(buffer *out, column_type type, const char *text) {
  if (type == COLUMN_BOOLEAN) {
    buffer_text(out, pytest_framework.flags[*text == '1']);
  } else if (type == COLUMN_NUMBER && is_integer_literal(text)) {
    buffer_text(out, text);
  } else {
    buffer_text(out, type == COLUMN_NUMBER ? "Decimal(" : "");
    put_string(out, &pytest_framework.language, slice_of(text));
    buffer_text(out, type == COLUMN_NUMBER ? ")" : "");
  }
}

static cm_status write_files(scaffold *s) {
  buffer *adapter = &s->adapter.text, *out = &s->generated[0].text;
  buffer_text(adapter, "# " ADAPTER_BANNER "\n\n\n");
  put_input_list(s, "# `given` is a dict of these:\n", "#   ", adapter);
  buffer_text(adapter, adapter_top);
  put_stubs(s, unfilled_stub, adapter);

  put_template(out, tests_top, s->title,
               s->stubs->request->model->spec.inputs.count ? "from decimal import Decimal\n" : "");
  for (size_t t = 0; t < s->tests->tests.count; t++) {
    put_template(out, "\n\ndef $1(adapter):\n", test_identifier(s, &s->tests->tests.items[t]));
    TRY(put_test_body(s, &s->tests->tests.items[t], out));
    arena_clear(s->scratch);
  }
  return CM_OK;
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
