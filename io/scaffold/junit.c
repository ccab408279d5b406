/* A scaffold for JUnit 5: a class of tests, a class of failing stubs, and the adapter that extends
   it.

   A Java method holds 64 KiB of code and a class 65,535 constants. So the tests come in nested
   classes, and a long test in parts that are classes too. */
#include "io/scaffold/code.h"

/* A line weighs 2, and so does a string. Each unit takes at most 10 bytes of code and 3 constants.
 */
enum { PART_WEIGHT = 4000, CLASS_WEIGHT = 10000, LONGEST_STRING = 16000 };

#define INDENT "            "
#define STATEMENT(code) (INDENT code ";\n")

static const char given_class[] =
    "    /** A test's inputs. */\n"
    "    public static final class Given {\n"
    "        private final java.util.Map<String, String> values = new "
    "java.util.LinkedHashMap<>();\n\n"
    "        void set(String name, String value) {\n            values.put(name, value);\n        "
    "}\n\n"
    "        /** Null where the input does not apply. */\n"
    "        public String text(String name) {\n"
    "            if (!values.containsKey(name)) {\n"
    "                throw new IllegalArgumentException(\"the model has no input \" + name);\n"
    "            }\n            return values.get(name);\n        }\n\n"
    "        public boolean flag(String name) {\n            return \"1\".equals(text(name));\n    "
    "    }\n\n"
    "        public java.math.BigDecimal number(String name) {\n"
    "            return text(name) == null ? null : new java.math.BigDecimal(text(name));\n"
    "        }\n\n"
    "        public java.time.LocalDate date(String name) {\n"
    "            return text(name) == null ? null : java.time.LocalDate.parse(text(name));\n"
    "        }\n\n"
    "        @Override\n        public String toString() {\n            return "
    "values.toString();\n        }\n"
    "    }\n\n";

static const char unfilled_stub[] =
    "\n    // $3    $1 {\n        throw new AssertionError(\"fill in the stub $2\");\n    }\n";

static const char stubs_top[] =
    "/** Each stub stands in until the adapter overrides it. */\n"
    "public abstract class $1Stubs {\n$2    public void close() throws Exception {}\n";

static const char adapter_top[] =
    "public class $1Adapter extends $1Stubs {\n"
    "    // Starts a fresh system. Each test has an adapter of its own.\n"
    "    public $1Adapter() throws Exception {}\n\n"
    "    // Ends it, whether the test has passed or not.\n"
    "    public void close() throws Exception {}\n";

static const char tests_top[] =
    "import static org.junit.jupiter.api.Assertions.assertEquals;\n\n"
    "import org.junit.jupiter.api.AfterEach;\nimport org.junit.jupiter.api.BeforeEach;\n"
    "import org.junit.jupiter.api.Nested;\nimport org.junit.jupiter.api.Test;\n\n"
    "class $1Test {\n    $1Stubs adapter;\n";

static const char fixture[] =
    "\n    @BeforeEach\n    void open() throws Exception {\n"
    "        adapter = new $1Adapter();\n    }\n\n"
    "    @AfterEach\n    void close() throws Exception {\n"
    "        if (adapter != null) {\n            adapter.close();\n        }\n    }\n";

static const char state_check[] = "\n    static void assertState(String expected, String seen) {\n"
                                  "        if (!\"" STATE_UNSEEN "\".equals(seen)) {\n"
                                  "            assertEquals(expected, seen);\n        }\n    }\n";

/* 400 is 400.00. A fraction that no decimal writes is compared in its first digits. */
static const char value_assertions[] =
    "\n    static void assertNumber(String expected, java.math.BigDecimal found) {\n"
    "        if (expected == null || found == null) {\n"
    "            assertEquals(expected, found);\n            return;\n        }\n"
    "        java.math.BigDecimal wanted = new java.math.BigDecimal(expected);\n"
    "        java.math.MathContext digits = new java.math.MathContext(wanted.precision() > 30 ? 12 "
    ": 0);\n"
    "        assertEquals(wanted.round(digits).stripTrailingZeros().toPlainString(),\n"
    "                found.round(digits).stripTrailingZeros().toPlainString());\n    }\n\n"
    "    static void assertTruth(String expected, Boolean found) {\n"
    "        assertEquals(expected == null ? null : (Boolean) expected.equals(\"1\"), found);\n    "
    "}\n";

/* A Unicode escape is read before anything else, so a control character takes an octal one. */
static void put_escape(buffer *out, int32_t character) {
  unsigned code = (unsigned)character;
  if (code < 0x80)
    buffer_format(out, "\\%03o", code);
  else if (code <= 0xFFFF)
    buffer_format(out, "\\u%04x", code);
  else
    buffer_format(out, "\\u%04x\\u%04x", 0xD800 + ((code - 0x10000) >> 10),
                  0xDC00 + (code & 0x3FF));
}

/* The generated classes join the adapter in the package that the user has given it. */
static void put_top(const scaffold *s, buffer *out) {
  buffer_text(out, "// " SCAFFOLD_BANNER "\n");
  for (slice rest = s->old_adapter, line, declaration;
       rest.size && slice_split(&rest, '\n', &line);) {
    line = slice_trim(line);
    if (line.size > strlen("package ") &&
        strncmp(line.start, "package ", strlen("package ")) == 0 &&
        slice_split(&line, ';', &declaration)) {
      buffer_format(out, "%.*s;\n\n", SLICE_ARGS(declaration));
      return;
    }
  }
}

static void put_adapter(scaffold *s) {
  buffer *adapter = &s->adapter.text, *stubs = &s->generated[1].text;
  put_top(s, stubs);
  put_template(stubs, stubs_top, s->class_title, s->stubs->has_given ? given_class : "");
  put_stubs(s, unfilled_stub, stubs);
  buffer_text(stubs, "}\n");

  buffer_text(adapter, "// " ADAPTER_BANNER "\n\n");
  put_input_list(s, "// given.text(name), .flag(name), .number(name) and .date(name) read these:\n",
                 "//   ", adapter);
  put_template(adapter, adapter_top, s->class_title);
  put_stubs(s, unfilled_stub, adapter);
  buffer_text(adapter, "}\n");
}

/* The size of the whole lines that make up one part, or of all if they are too few for one. */
static size_t measure_part(slice lines, size_t *weight) {
  size_t size = 0;
  *weight = 0;
  while (size < lines.size) {
    char byte = lines.start[size++];
    *weight += byte == '"' ? 1 : byte == '\n' ? 2 : 0;
    if (byte == '\n' && *weight >= PART_WEIGHT)
      break;
  }
  return size;
}

/* Adds the weight of the test's own method to `class_weight`. */
static cm_status put_test(const scaffold *s, const test *test, buffer *out, buffer *part_classes,
                          size_t *class_weight) {
  const char *name = test_identifier(s, test);
  buffer body = {.arena = s->scratch};
  NEED(name);
  TRY(put_test_body(s, test, &body));
  buffer_format(out, "\n        @Test\n        void %s() throws Exception {\n", name);
  slice rest = {body.bytes, body.size};
  size_t parts = 0, weight;
  for (size_t size; (size = measure_part(rest, &weight)) > 0 && weight >= PART_WEIGHT;) {
    buffer_format(out, INDENT "new Part%zu_%s().run();\n", ++parts, name);
    buffer_format(part_classes, "\n    class Part%zu_%s {\n        void run() throws Exception {\n",
                  parts, name);
    buffer_add(part_classes, rest.start, size);
    buffer_text(part_classes, "        }\n    }\n");
    rest = (slice){rest.start + size, rest.size - size};
  }
  buffer_add(out, rest.start, rest.size);
  buffer_text(out, "        }\n");
  *class_weight += 1 + weight + 2 * parts;
  arena_clear(s->scratch);
  return CM_OK;
}

static cm_status write_files(scaffold *s) {
  buffer *out = &s->generated[0].text, part_classes = {.arena = out->arena};
  put_adapter(s);
  put_top(s, out);
  put_template(out, tests_top, s->class_title);
  if (s->stubs->has_given)
    put_template(out, "    final $1Stubs.Given given = new $1Stubs.Given();\n", s->class_title);
  put_template(out, fixture, s->class_title);
  buffer_text(out, s->stubs->request->model->spec.sort == SPEC_PLAIN ? "" : value_assertions);
  buffer_text(out, has_stub(s->stubs, STUB_STATE) ? state_check : "");
  for (size_t t = 0, group = 1; t < s->tests->tests.count; group++) {
    buffer_format(out, "\n    @Nested\n    class Group%zu {", group);
    for (size_t weight = 0; weight < CLASS_WEIGHT && t < s->tests->tests.count; t++)
      TRY(put_test(s, &s->tests->tests.items[t], out, &part_classes, &weight));
    buffer_text(out, "    }\n");
  }
  buffer_add(out, part_classes.bytes, part_classes.size);
  buffer_text(out, "}\n");
  return buffer_status(&part_classes);
}

const framework junit_framework = {
    .name = "junit",
    .language = {.reserved = " abstract assert boolean break byte case catch char class const "
                             "continue default do double else enum extends false final finally "
                             "float for goto if implements import instanceof int interface long "
                             "native new null package private protected public return short static "
                             "strictfp super switch synchronized this throw throws transient true "
                             "try void volatile while yield var record clone equals finalize "
                             "getClass hashCode notify notifyAll toString wait close ",
                 .ascii = true,
                 .longest_string = LONGEST_STRING,
                 .string_joint = "concat",
                 .put_escape = put_escape},
    .write = write_files,
    .adapter_file = "$2Adapter.java",
    .generated_files = {"$2Test.java", "$2Stubs.java"},
    .stub_prefix = "",
    .signatures = {"public void $1($2) throws Exception", "public boolean $1($2) throws Exception",
                   "public String $1($2) throws Exception", "public String $1($2) throws Exception",
                   [RESULT_TRUTH] = "public Boolean $1($2) throws Exception",
                   [RESULT_NUMBER] = "public java.math.BigDecimal $1($2) throws Exception",
                   [RESULT_DATE] = "public java.time.LocalDate $1($2) throws Exception"},
    .self_parameter = "",
    .given_parameter = "Given given",
    .text_type = "String ",
    .given_start = "",
    .given_input = STATEMENT("given.set($1, $2)"),
    .given_end = "",
    .null = "null",
    .calls = {[RESULT_TRUTH] = STATEMENT("assertTruth($3, adapter.$1($2))"),
              [RESULT_NUMBER] = STATEMENT("assertNumber($3, adapter.$1($2))"),
              [RESULT_DATE] =
                  STATEMENT("assertEquals($3, java.util.Objects.toString(adapter.$1($2), null))"),
              [RESULT_NONE] = STATEMENT("adapter.$1($2)"),
              [RESULT_FLAG] = STATEMENT("assertEquals($3, adapter.$1($2))"),
              [RESULT_TEXT] = STATEMENT("assertEquals($3, adapter.$1($2))"),
              [RESULT_STATE] = STATEMENT("assertState($3, adapter.$1($2))")},
    .self_argument = "",
    .flags = {"false", "true"},
    .comment_lead = INDENT "// ",
    .no_calls = "",
};
