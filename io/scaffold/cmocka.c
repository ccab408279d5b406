/* A scaffold for cmocka: a program of tests, a header of the stubs, and the adapter. */
#include <utf8proc.h>

#include "io/scaffold/code.h"

static const char header_top[] =
    "// " SCAFFOLD_BANNER "\n"
    "#pragma once\n\n"
    "#include <setjmp.h>\n#include <stdarg.h>\n#include <stdbool.h>\n#include <stddef.h>\n"
    "#include <stdint.h>\n#include <stdlib.h>\n#include <string.h>\n\n"
    "#include <cmocka.h>\n\n"
    "#define UNFILLED(stub) unfilled_stub(#stub)\n\n"
    "static inline void unfilled_stub(const char *name) { fail_msg(\"fill in the stub %s\", name); "
    "}\n\n";

static const char state_check[] = "\n#define ASSERT_STATE(call, expected)               \\\n"
                                  "  do {                                             \\\n"
                                  "    const char *seen = (call);                     \\\n"
                                  "    assert_non_null(seen);                         \\\n"
                                  "    if (strcmp(seen, \"" STATE_UNSEEN "\") != 0)       \\\n"
                                  "      assert_string_equal(seen, expected);         \\\n"
                                  "  } while (0)\n";

static const char header_given[] =
    "// A test's inputs. The last has no name.\n"
    "struct input {\n  const char *name, *value;\n};\n\n"
    "// NULL where the input does not apply.\n"
    "static inline const char *given_text(const struct input *given, const char *name) {\n"
    "  while (given->name && strcmp(given->name, name) != 0)\n    given++;\n"
    "  if (!given->name)\n    fail_msg(\"the model has no input %s\", name);\n"
    "  return given->value;\n}\n\n"
    "static inline bool given_flag(const struct input *given, const char *name) {\n"
    "  return strcmp(given_text(given, name), \"1\") == 0;\n}\n\n";

static const char header_values[] =
    "// Exactly units / 10^places, unless it is empty: {1250, 2, false} is 12.50.\n"
    "struct decimal {\n  int64_t units;\n  int places;\n  bool empty;\n};\n\n"
    "// Places past the 18th digit are cut off.\n"
    "static inline struct decimal decimal_of(const char *text) {\n"
    "  struct decimal number = {0, 0, !text};\n"
    "  const char *point = text ? strchr(text, '.') : NULL;\n"
    "  for (const char *at = text; at && *at && llabs(number.units) < 100000000000000000; at++)\n"
    "    if (*at != '-' && *at != '.') {\n"
    "      number.units = 10 * number.units + (*text == '-' ? '0' - *at : *at - '0');\n"
    "      number.places += point && at > point;\n    }\n"
    "  return number;\n}\n\n"
    "static inline struct decimal given_decimal(const struct input *given, const char *name) {\n"
    "  return decimal_of(given_text(given, name));\n}\n\n"
    "static inline bool decimals_equal(struct decimal a, struct decimal b) {\n"
    "  for (; a.places > b.places && a.units % 10 == 0; a.places--)\n    a.units /= 10;\n"
    "  for (; b.places > a.places && b.units % 10 == 0; b.places--)\n    b.units /= 10;\n"
    "  return a.empty == b.empty && (a.empty || (a.units == b.units && a.places == "
    "b.places));\n}\n\n"
    "static inline void assert_decimal(struct decimal found, const char *expected) {\n"
    "  if (!decimals_equal(found, decimal_of(expected)))\n"
    "    fail_msg(\"%lld / 10^%d%s is not %s\", (long long)found.units, found.places,\n"
    "             found.empty ? \" (empty)\" : \"\", expected ? expected : \"empty\");\n}\n\n"
    "// NULL stands for an empty output.\n"
    "static inline void assert_text(const char *found, const char *expected) {\n"
    "  if (found && expected ? strcmp(found, expected) != 0 : found != expected)\n"
    "    fail_msg(\"%s is not %s\", found ? found : \"NULL\", expected ? expected : "
    "\"NULL\");\n}\n\n";

static const char adapter_top[] =
    "struct adapter {\n  int system; // Replace this with what a test needs.\n};\n\n"
    "// Starts a fresh system. Each test has an adapter of its own.\n"
    "struct adapter *adapter_open(void) { return calloc(1, sizeof(struct adapter)); }\n\n"
    "// Ends it, whether the test has passed or not.\n"
    "void adapter_close(struct adapter *self) { free(self); }\n";

static const char fixture[] =
    "\nstatic int set_up(void **state) {\n  *state = adapter_open();\n  return 0;\n}\n\n"
    "static int tear_down(void **state) {\n  adapter_close(*state);\n  return 0;\n}\n";

static void put_escape(buffer *out, int32_t character) {
  utf8proc_uint8_t bytes[4];
  utf8proc_ssize_t size = utf8proc_encode_char(character, bytes);
  for (utf8proc_ssize_t i = 0; i < size; i++)
    buffer_format(out, "\\%03o", bytes[i]);
}

static void put_unfilled(const scaffold *s, const stub *stub, buffer *out) {
  const char *ending = stub->result == RESULT_NONE     ? ""
                       : stub->result == RESULT_FLAG   ? "  return false;\n"
                       : stub->result == RESULT_NUMBER ? "  return decimal_of(NULL);\n"
                                                       : "  return \"\";\n";
  put_template(out, "$1 {\n  (void)self$2", stub_signature(s, stub),
               stub->takes_given ? ", (void)given" : "");
  for (size_t i = 0; i < stub->parameters.count; i++)
    buffer_format(out, ", (void)%s", stub->parameters.items[i]);
  buffer_format(out, ";\n  UNFILLED(adapter_%s);\n%s}\n", stub->identifier, ending);
}

static void put_adapter(scaffold *s) {
  buffer *adapter = &s->adapter.text, *tests = &s->generated[0].text,
         *header = &s->generated[1].text;
  buffer_format(header, "%s%s", header_top, s->stubs->has_given ? header_given : "");
  buffer_text(header, s->stubs->request->model->spec.flow ? header_values : "");
  buffer_text(header,
              "struct adapter *adapter_open(void);\nvoid adapter_close(struct adapter *self);\n\n");
  put_stubs(s, "$1;\n", header);
  buffer_format(adapter, "// " ADAPTER_BANNER "\n#include \"%s\"\n\n", s->generated[1].name);
  put_input_list(s,
                 s->stubs->request->model->spec.flow
                     ? "// given_text(given, name), given_flag and given_decimal read these:\n"
                     : "// given_text(given, name) and given_flag(given, name) read these:\n",
                 "//   ", adapter);
  buffer_format(adapter, "%s%s", s->stubs->has_given ? "\n" : "", adapter_top);
  buffer_format(tests,
                "// " SCAFFOLD_BANNER "\n#include \"%s\"\n\n"
                "// Each of these stands in until the adapter defines it.\n",
                s->generated[1].name);
  for (size_t i = 0; i < s->stubs->list.count; i++) {
    const stub *stub = &s->stubs->list.items[i];
    buffer_text(adapter, "\n// ");
    put_comment(adapter, s->stubs->language, stub->help);
    put_unfilled(s, stub, adapter);
    buffer_text(tests, "\n__attribute__((weak)) ");
    put_unfilled(s, stub, tests);
  }
}

static cm_status write_files(scaffold *s) {
  buffer *out = &s->generated[0].text, list = {.arena = out->arena};
  put_adapter(s);
  buffer_format(out, "%s%s", has_stub(s->stubs, STUB_STATE) ? state_check : "", fixture);
  for (size_t t = 0; t < s->tests->tests.count; t++) {
    const char *name = test_identifier(s, &s->tests->tests.items[t]);
    put_template(&list, "      cmocka_unit_test_setup_teardown($1, set_up, tear_down),\n", name);
    put_template(out, "\nstatic void $1(void **state) {\n", name);
    TRY(put_test_body(s, &s->tests->tests.items[t], out));
    buffer_text(out, "}\n");
    arena_clear(s->scratch);
  }
  buffer_text(out, "\nint main(void) {\n  static const struct CMUnitTest tests[] = {\n");
  buffer_add(out, list.bytes, list.size);
  /* An exit status keeps only 8 bits of the number of failures. */
  buffer_text(out, "  };\n  return cmocka_run_group_tests(tests, NULL, NULL) != 0;\n}\n");
  return buffer_status(&list);
}

const framework cmocka_framework = {
    .name = "cmocka",
    .language = {.reserved = " alignas alignof asm auto bool break case char const constexpr "
                             "continue default do double else enum extern false float for goto if "
                             "inline int long nullptr register restrict return short signed sizeof "
                             "static static_assert struct switch thread_local true typedef typeof "
                             "typeof_unqual union unsigned void volatile while errno stdin stdout "
                             "stderr linux unix i386 mips sparc sun self open close unfilled_stub ",
                 .lower_parameters = true,
                 .put_escape = put_escape},
    .write = write_files,
    .adapter_file = "$1_adapter.c",
    .generated_files = {"$1_test.c", "$1_stubs.h"},
    .stub_prefix = "adapter_",
    .signatures = {"void adapter_$1($2)", "bool adapter_$1($2)", "const char *adapter_$1($2)",
                   "const char *adapter_$1($2)", [RESULT_NUMBER] = "struct decimal adapter_$1($2)"},
    .self_parameter = "struct adapter *self",
    .given_parameter = "const struct input *given",
    .text_type = "const char *",
    .given_start = "  static const struct input given[] = {\n",
    .given_input = "      {$1, $2},\n",
    .given_end = "      {NULL, NULL},\n  };\n",
    .null = "NULL",
    .calls = {[RESULT_CHOICE] = "  assert_text(adapter_$1($2), $3);\n",
              [RESULT_TRUTH] = "  assert_text(adapter_$1($2), $3);\n",
              [RESULT_NUMBER] = "  assert_decimal(adapter_$1($2), $3);\n",
              [RESULT_DATE] = "  assert_text(adapter_$1($2), $3);\n",
              [RESULT_NONE] = "  adapter_$1($2);\n",
              [RESULT_FLAG] = "  $3(adapter_$1($2));\n",
              [RESULT_TEXT] = "  assert_string_equal(adapter_$1($2), $3);\n",
              [RESULT_STATE] = "  ASSERT_STATE(adapter_$1($2), $3);\n"},
    .self_argument = "*state",
    .flags = {"assert_false", "assert_true"},
    .comment_lead = "  // ",
    .no_calls = "  (void)state;\n",
};
