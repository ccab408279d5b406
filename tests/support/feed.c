#include "tests/support/feed.h"

#include "api/call.h"
#include "io/read/source.h"
#include "io/read/suite/suite.h"

static const char *const suite_models[][3] = {
    {"suite", "m.ceg",
     "input age: 0..120\ninput plan: free, pro\ncause a\neffect x\nif a and age > 17 or plan = pro "
     "then x\n"},
    {"suite", "m.pict", "a: 1, 2.50, ~x | y\nid: true, \"q\n$r: u, v\n"},
    {"tours", "m.fsm",
     "variable v: 1, 2\ntoken t(x)\nentry a\na -> b: go => ok / t(v)\nb -> a: back => ok\n"},
};

static cm_status keep(void *text, const void *bytes, size_t size) {
  buffer_add(text, bytes, size);
  return buffer_status(text);
}

static bool explained(const cm_job *handle, cm_status status) {
  return status == CM_OK || (status != CM_INTERNAL && handle->job.errors > 0);
}

static cm_status read_as_suite(cm_job *handle, const model *model, slice bytes) {
  request request = {&handle->job, model, &handle->settings, .columns = &model->columns};
  const source *file;
  suite tests;
  TRY(call_open(handle));
  TRY(source_decode(request.job, request.job->arena, "suite", bytes, NULL, &file));
  return read_suite(&request, file, bytes.size % 2 ? SUITE_TO_KEEP : SUITE_AS_IT_IS, NULL, &tests);
}

static bool suite_reader_behaves(cm_job *handle, const char *format, slice bytes) {
  bool behaves = true;
  for (size_t i = 0; i < COUNT_OF(suite_models); i++) {
    const char *const *each = suite_models[i];
    cm_model *model = NULL;
    if (!strcmp(format, each[0]))
      behaves &= cm_model_parse(handle, each[1], each[2], strlen(each[2]), &model) == CM_OK &&
                 explained(handle, call_end(handle, read_as_suite(handle, model, bytes)));
    cm_model_free(model);
  }
  return behaves;
}

static bool survives_rewriting(cm_job *handle, const cm_model *model) {
  const char *language = model->kind == CM_SPEC ? "ceg" : model->kind == CM_PARAMS ? "pict" : "fsm";
  buffer text = {.arena = handle->job.lasting};
  cm_output output = {keep, &text, NULL, 0};
  if (!explained(handle, cm_outline(handle, model, &output)))
    return false;
  text.size = 0;
  cm_status status = cm_convert(handle, model, &output);
  if (status != CM_OK)
    return explained(handle, status);
  cm_model *again = NULL;
  cm_job_set(handle, "from", language);
  status = cm_model_parse(handle, "again", text.bytes, text.size, &again);
  cm_model_free(again);
  return status == CM_OK || status == CM_NO_MEMORY;
}

/* The text as a formula, or as an entry of a table, in a model with inputs of each type. */
static bool feel_behaves(arena *arena, slice text, bool as_entry) {
  static const char *const inputs[][2] = {
      {"n", "number"}, {"b", "boolean"}, {"d", "date"}, {"s", "t"}, {"Pre-set rate", "integer"}};
  buffer model = {.arena = arena};
  buffer_text(&model, "<definitions><itemDefinition name='t'><allowedValues><text>\"a\", \"b\""
                      "</text></allowedValues></itemDefinition><businessKnowledgeModel name='f'>"
                      "<encapsulatedLogic><formalParameter name='p'/><literalExpression><text>p"
                      "</text></literalExpression></encapsulatedLogic></businessKnowledgeModel>");
  for (size_t i = 0; i < COUNT_OF(inputs); i++)
    buffer_format(&model, "<inputData name='%s'><variable typeRef='%s'/></inputData>", inputs[i][0],
                  inputs[i][1]);
  buffer_format(&model,
                as_entry ? "<decision><decisionTable><input label='n'/><output/><rule><inputEntry>"
                           "<text><![CDATA[%.*s]]></text></inputEntry><outputEntry/></rule>"
                           "</decisionTable></decision></definitions>"
                         : "<decision><literalExpression><text><![CDATA[%.*s]]></text>"
                           "</literalExpression></decision></definitions>",
                SLICE_ARGS(text));
  return !model.failed && reader_behaves("dmn", (slice){model.bytes, model.size});
}

bool reader_behaves(const char *format, slice bytes) {
  cm_job *handle = cm_job_new();
  cm_model *model = NULL;
  bool behaves = handle && cm_job_set(handle, "memory", "256M") == CM_OK;
  if (behaves && (!strcmp(format, "suite") || !strcmp(format, "tours"))) {
    behaves = suite_reader_behaves(handle, format, bytes);
  } else if (behaves && !strcmp(format, "feel")) {
    behaves = feel_behaves(handle->job.lasting, bytes, false) &&
              feel_behaves(handle->job.lasting, bytes, true);
  } else if (behaves) {
    cm_job_set(handle, "from", format);
    behaves = explained(handle, cm_model_parse(handle, "model", bytes.start, bytes.size, &model)) &&
              (!model || survives_rewriting(handle, model));
  }
  cm_model_free(model);
  cm_job_free(handle);
  return behaves;
}
