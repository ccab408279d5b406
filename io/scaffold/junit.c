/* A scaffold for JUnit 5: a class of tests, a class of failing stubs, and the adapter that extends
   it.

   A Java method holds 64 KiB of code and a class 65,535 constants. So the tests come in nested
   classes, and a long test in parts that are classes too. */
#include "io/scaffold/framework.h"

/* In strings and calls, each of which takes at most 10 bytes of code and 3 constants. */
enum { PART_WEIGHT = 4000, CLASS_WEIGHT = 10000, LONGEST_STRING = 16000 };

static const language *const java = &junit_framework.language;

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
    "        @Override\n        public String toString() {\n            return "
    "values.toString();\n        }\n"
    "    }\n\n";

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

/* "cash_machine" becomes "CashMachine". */
static const char *class_stem(const plan *p) {
  char *stem = text_copy(p->request->job->arena, slice_of(p->title)), *end = stem;
  for (const char *at = p->title; stem && *at; at++) {
    bool starts_word = at == p->title || at[-1] == '_';
    if (*at != '_')
      *end++ = (char)(starts_word && *at >= 'a' && *at <= 'z' ? *at - 'a' + 'A' : *at);
  }
  if (stem)
    *end = '\0';
  return stem;
}

static cm_status name_files(scaffold *s) {
  arena *arena = s->plan->request->job->arena;
  const char *stem = class_stem(s->plan);
  NEED(stem);
  NEED(s->adapter.name = text_format(arena, "%sAdapter.java", stem));
  NEED(s->generated[0].name = text_format(arena, "%sTest.java", stem));
  NEED(s->generated[1].name = text_format(arena, "%sStubs.java", stem));
  return CM_OK;
}

static void put_signature(buffer *out, const stub *stub) {
  static const char *const types[] = {"void", "boolean", "String"};
  buffer_format(out, "public %s %s(%s", types[stub->result], stub->identifier,
                stub->takes_given ? "Given given" : "");
  for (size_t i = 0; i < stub->parameters.count; i++)
    buffer_format(out, "%sString %s", i > 0 || stub->takes_given ? ", " : "",
                  stub->parameters.items[i]);
  buffer_text(out, ") throws Exception");
}

static void put_stubs(const plan *p, buffer *out) {
  for (const stub *stub = p->stubs.items; stub < p->stubs.items + p->stubs.count; stub++) {
    buffer_text(out, "\n    // ");
    put_comment(out, java, stub->help);
    buffer_text(out, "    ");
    put_signature(out, stub);
    buffer_format(out, " {\n        throw new AssertionError(\"fill in the stub %s\");\n    }\n",
                  stub->identifier);
  }
  buffer_text(out, "}\n");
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

static void put_adapter(scaffold *s, const char *stem) {
  buffer *adapter = &s->adapter.text, *stubs = &s->generated[1].text;
  put_top(s, stubs);
  buffer_format(stubs,
                "/** Each stub stands in until the adapter overrides it. */\n"
                "public abstract class %sStubs {\n%s    public void close() throws Exception {}\n",
                stem, s->plan->has_given ? given_class : "");
  put_stubs(s->plan, stubs);

  buffer_text(adapter, "// " ADAPTER_BANNER "\n\n");
  if (s->plan->has_given) {
    buffer_text(adapter, "// given.text(name) and given.flag(name) read these:\n");
    put_input_list(adapter, s->plan, "//   ");
  }
  buffer_format(adapter,
                "public class %sAdapter extends %sStubs {\n"
                "    // Starts a fresh system. Each test has an adapter of its own.\n"
                "    public %sAdapter() throws Exception {}\n\n"
                "    // Ends it, whether the test has passed or not.\n"
                "    public void close() throws Exception {}\n",
                stem, stem, stem);
  put_stubs(s->plan, adapter);
}

/* A test's lines, cut into parts. */
typedef struct method {
  const scaffold *s;
  const char *name;
  buffer lines; /* of the part at hand */
  size_t weight, parts;
  buffer *part_classes;
} method;

#define INDENT "            "

static void end_part(method *m) {
  buffer_format(m->part_classes,
                "\n    class Part%zu_%s {\n        void run() throws Exception {\n", ++m->parts,
                m->name);
  buffer_add(m->part_classes, m->lines.bytes, m->lines.size);
  buffer_text(m->part_classes, "        }\n    }\n");
  m->lines.size = m->weight = 0;
}

static void weigh(method *m, const char *text) {
  m->weight += 1 + (text ? strlen(text) / LONGEST_STRING : 0);
}

static void end_line(method *m, const char *end) {
  buffer_text(&m->lines, end);
  if (++m->weight >= PART_WEIGHT)
    end_part(m);
}

static void put_given(method *m, const test *test) {
  const layout *columns = m->s->plan->request->columns;
  for (size_t c = 0; c < columns->count; c++) {
    if (columns->items[c].expected)
      continue;
    const char *value = given_text(m->s->plan, test, c);
    buffer_text(&m->lines, INDENT "given.set(");
    put_string(&m->lines, java, slice_of(columns->items[c].name));
    buffer_text(&m->lines, value ? ", " : ", null");
    if (value)
      put_string(&m->lines, java, slice_of(value));
    weigh(m, columns->items[c].name);
    weigh(m, value);
    end_line(m, ");\n");
  }
}

static void put_call(method *m, const statement *call) {
  stub_result result = call->callee->result;
  buffer_text(&m->lines, result ? INDENT "assertEquals(" : INDENT);
  if (result == RESULT_FLAG)
    buffer_text(&m->lines, *call->text == '1' ? "true" : "false");
  else if (result == RESULT_TEXT)
    put_string(&m->lines, java, slice_of(call->text));
  buffer_format(&m->lines, "%sadapter.%s(", result ? ", " : "", call->callee->identifier);
  put_arguments(&m->lines, call, "", java);
  for (size_t i = 0; i < call->callee->parameters.count; i++)
    weigh(m, call->arguments[i]);
  weigh(m, call->text);
  end_line(m, result ? "));\n" : ");\n");
}

/* Adds the weight of the test's own method to `weight`. */
static cm_status put_test(const scaffold *s, const test *test, buffer *out, buffer *part_classes,
                          size_t *weight) {
  statement_list body;
  method m = {s, test_identifier(s->plan, test, s->scratch), .lines.arena = s->scratch,
              .part_classes = part_classes};
  NEED(m.name);
  TRY(plan_test(s->plan, test, s->scratch, &body));
  if (s->plan->has_given)
    put_given(&m, test);
  for (size_t i = 0; i < body.count; i++) {
    if (body.items[i].callee) {
      put_call(&m, &body.items[i]);
    } else {
      buffer_text(&m.lines, INDENT "// ");
      put_comment(&m.lines, java, body.items[i].text);
    }
  }
  buffer_format(out, "\n        @Test\n        void %s() throws Exception {\n", m.name);
  for (size_t part = 1; part <= m.parts; part++)
    buffer_format(out, INDENT "new Part%zu_%s().run();\n", part, m.name);
  buffer_add(out, m.lines.bytes, m.lines.size);
  buffer_text(out, "        }\n");
  *weight += 1 + m.weight + 2 * m.parts;
  cm_status status = buffer_status(&m.lines);
  arena_clear(s->scratch);
  return status;
}

static cm_status write_files(scaffold *s) {
  buffer *out = &s->generated[0].text, part_classes = {.arena = out->arena};
  const char *stem = class_stem(s->plan);
  NEED(stem);
  put_adapter(s, stem);
  put_top(s, out);
  buffer_format(
      out,
      "import static org.junit.jupiter.api.Assertions.assertEquals;\n\n"
      "import org.junit.jupiter.api.AfterEach;\nimport org.junit.jupiter.api.BeforeEach;\n"
      "import org.junit.jupiter.api.Nested;\nimport org.junit.jupiter.api.Test;\n\n"
      "class %sTest {\n    %sStubs adapter;\n",
      stem, stem);
  if (s->plan->has_given)
    buffer_format(out, "    final %sStubs.Given given = new %sStubs.Given();\n", stem, stem);
  buffer_format(out,
                "\n    @BeforeEach\n    void open() throws Exception {\n        adapter = new "
                "%sAdapter();\n    }\n\n"
                "    @AfterEach\n    void close() throws Exception {\n"
                "        if (adapter != null) {\n            adapter.close();\n        }\n    }\n",
                stem);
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
    .language =
        {.reserved =
             " abstract assert boolean break byte case catch char class const continue default do "
             "double else "
             "enum extends false final finally float for goto if implements import instanceof int "
             "interface "
             "long native new null package private protected public return short static strictfp "
             "super switch "
             "synchronized this throw throws transient true try void volatile while yield var "
             "record "
             "clone equals finalize getClass hashCode notify notifyAll toString wait close ",
         .ascii = true,
         .longest_string = LONGEST_STRING,
         .string_joint = "concat",
         .put_escape = put_escape},
    .name_files = name_files,
    .write = write_files,
    .stub_prefix = "",
    .put_signature = put_signature,
};
