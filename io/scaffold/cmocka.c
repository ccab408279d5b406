/* A scaffold for cmocka: a program of tests, a header of the stubs, and the adapter. */
#include <utf8proc.h>

#include "io/scaffold/framework.h"

static const language *const c = &cmocka_framework.language;

static const char header_top[] =
    "// " SCAFFOLD_BANNER "\n"
    "#pragma once\n\n"
    "#include <setjmp.h>\n#include <stdarg.h>\n#include <stdbool.h>\n#include <stddef.h>\n"
    "#include <stdint.h>\n#include <stdlib.h>\n#include <string.h>\n\n"
    "#include <cmocka.h>\n\n"
    "#define UNFILLED(stub) unfilled_stub(#stub)\n\n"
    "static inline void unfilled_stub(const char *name) { fail_msg(\"fill in the stub %s\", name); "
    "}\n\n";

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

static cm_status name_files(scaffold *s) {
  arena *arena = s->plan->request->job->arena;
  NEED(s->adapter.name = text_format(arena, "%s_adapter.c", s->plan->title));
  NEED(s->generated[0].name = text_format(arena, "%s_test.c", s->plan->title));
  NEED(s->generated[1].name = text_format(arena, "%s_stubs.h", s->plan->title));
  return CM_OK;
}

static void put_signature(buffer *out, const stub *stub) {
  static const char *const types[] = {"void ", "bool ", "const char *"};
  buffer_format(out, "%sadapter_%s(struct adapter *self%s", types[stub->result], stub->identifier,
                stub->takes_given ? ", const struct input *given" : "");
  for (size_t i = 0; i < stub->parameters.count; i++)
    buffer_format(out, ", const char *%s", stub->parameters.items[i]);
  buffer_char(out, ')');
}

static void put_unfilled(buffer *out, const stub *stub) {
  static const char *const returns[] = {"", "  return false;\n", "  return \"\";\n"};
  put_signature(out, stub);
  buffer_format(out, " {\n  (void)self%s", stub->takes_given ? ", (void)given" : "");
  for (size_t i = 0; i < stub->parameters.count; i++)
    buffer_format(out, ", (void)%s", stub->parameters.items[i]);
  buffer_format(out, ";\n  UNFILLED(adapter_%s);\n%s}\n", stub->identifier, returns[stub->result]);
}

static void put_stubs(scaffold *s) {
  const plan *p = s->plan;
  buffer *adapter = &s->adapter.text, *tests = &s->generated[0].text,
         *header = &s->generated[1].text;
  buffer_format(header, "%s%s", header_top, p->has_given ? header_given : "");
  buffer_text(header,
              "struct adapter *adapter_open(void);\nvoid adapter_close(struct adapter *self);\n\n");
  buffer_format(adapter, "// " ADAPTER_BANNER "\n#include \"%s\"\n\n", s->generated[1].name);
  if (p->has_given) {
    buffer_text(adapter, "// given_text(given, name) and given_flag(given, name) read these:\n");
    put_input_list(adapter, p, "//   ");
    buffer_char(adapter, '\n');
  }
  buffer_text(adapter, adapter_top);
  buffer_format(tests,
                "// " SCAFFOLD_BANNER "\n#include \"%s\"\n\n"
                "// Each of these stands in until the adapter defines it.\n",
                s->generated[1].name);
  for (const stub *stub = p->stubs.items; stub < p->stubs.items + p->stubs.count; stub++) {
    put_signature(header, stub);
    buffer_text(header, ";\n");
    buffer_text(adapter, "\n// ");
    put_comment(adapter, c, stub->help);
    put_unfilled(adapter, stub);
    buffer_text(tests, "\n__attribute__((weak)) ");
    put_unfilled(tests, stub);
  }
}

static void put_given(const plan *p, const test *test, buffer *out) {
  const layout *columns = p->request->columns;
  buffer_text(out, "  static const struct input given[] = {\n");
  for (size_t i = 0; i < columns->count; i++) {
    if (columns->items[i].expected)
      continue;
    const char *value = given_text(p, test, i);
    buffer_text(out, "      {");
    put_string(out, c, slice_of(columns->items[i].name));
    buffer_text(out, value ? ", " : ", NULL");
    if (value)
      put_string(out, c, slice_of(value));
    buffer_text(out, "},\n");
  }
  buffer_text(out, "      {NULL, NULL},\n  };\n");
}

static void put_call(const statement *call, buffer *out) {
  stub_result result = call->callee->result;
  const char *check = result == RESULT_TEXT   ? "assert_string_equal("
                      : result == RESULT_NONE ? ""
                      : *call->text == '1'    ? "assert_true("
                                              : "assert_false(";
  buffer_format(out, "  %sadapter_%s(", check, call->callee->identifier);
  put_arguments(out, call, "*state", c);
  if (result == RESULT_TEXT) {
    buffer_text(out, "), ");
    put_string(out, c, slice_of(call->text));
  }
  buffer_text(out, result == RESULT_FLAG ? "));\n" : ");\n");
}

static cm_status put_test(const scaffold *s, const test *test, buffer *out, buffer *list) {
  statement_list body;
  const char *name = test_identifier(s->plan, test, s->scratch);
  NEED(name);
  TRY(plan_test(s->plan, test, s->scratch, &body));
  buffer_format(list, "      cmocka_unit_test_setup_teardown(%s, set_up, tear_down),\n", name);
  buffer_format(out, "\nstatic void %s(void **state) {\n", name);
  if (s->plan->has_given)
    put_given(s->plan, test, out);
  bool calls = put_statements(out, &body, c, "  // ", put_call);
  buffer_text(out, calls ? "}\n" : "  (void)state;\n}\n");
  arena_clear(s->scratch);
  return CM_OK;
}

static cm_status write_files(scaffold *s) {
  buffer *out = &s->generated[0].text, list = {.arena = out->arena};
  put_stubs(s);
  buffer_text(out, fixture);
  for (size_t t = 0; t < s->tests->tests.count; t++)
    TRY(put_test(s, &s->tests->tests.items[t], out, &list));
  buffer_text(out, "\nint main(void) {\n  static const struct CMUnitTest tests[] = {\n");
  buffer_add(out, list.bytes, list.size);
  /* An exit status keeps only 8 bits of the number of failures. */
  buffer_text(out, "  };\n  return cmocka_run_group_tests(tests, NULL, NULL) != 0;\n}\n");
  return buffer_status(&list);
}

const framework cmocka_framework = {
    .name = "cmocka",
    .language = {.reserved = " alignas alignof asm auto bool break case char const constexpr "
                             "continue default do double else "
                             "enum extern false float for goto if inline int long nullptr register "
                             "restrict return short "
                             "signed sizeof static static_assert struct switch thread_local true "
                             "typedef typeof typeof_unqual "
                             "union unsigned void volatile while errno stdin stdout stderr linux "
                             "unix i386 mips sparc sun "
                             "self open close unfilled_stub ",
                 .lower_parameters = true,
                 .put_escape = put_escape},
    .name_files = name_files,
    .write = write_files,
    .stub_prefix = "adapter_",
    .put_signature = put_signature,
};
