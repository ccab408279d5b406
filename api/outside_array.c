#include "api/outside_array.h"

#include "api/options.h"
#include "base/limits.h"
#include "io/read/source.h"
#include "io/read/suite/suite.h"
#include "io/write/model/pict.h"
#include "kernel/params/strategies.h"
#include "run/child.h"
#include "run/command_words.h"

/* The model waits on standard input, as a file that may be opened again and again. */
static const char MODEL_PATH[] = "/dev/stdin";

/* Without a placeholder, the command gets PICT's own arguments. */
static cm_status list_arguments(const request *request, arena *scratch, size_t strength,
                                text_list *arguments) {
  const char *order = text_format(scratch, "/o:%zu", strength);
  NEED(order);
  placeholder places[] = {{"{model}", .value = MODEL_PATH}, {"{strength}", .value = order + 3}};
  TRY(split_command(request->job, scratch, "--data-from", request->settings->data_from, places,
                    COUNT_OF(places), arguments));
  bool placed = places[0].used || places[1].used;
  if (!placed)
    PUSH(scratch, *arguments, MODEL_PATH);
  if (!placed && strength != 2)
    PUSH(scratch, *arguments, order);
  PUSH(scratch, *arguments, NULL);
  return CM_OK;
}

/* Calls the parameters p1, p2, ... and their values v1, v2, ... */
static cm_status rename_plainly(arena *scratch, params *model) {
  size_t count = model->parameters.count;
  parameter *copies = arena_copy(scratch, model->parameters.items, count, sizeof *copies);
  NEED(model->parameters.items = copies);
  for (size_t i = 0; i < count; i++) {
    value *values =
        arena_copy(scratch, copies[i].values.items, copies[i].values.count, sizeof *values);
    NEED(copies[i].values.items = values);
    NEED(copies[i].name = text_format(scratch, "p%zu", i + 1));
    for (size_t k = 0; k < copies[i].values.count; k++) {
      values[k].names = (text_list){0};
      PUSH(scratch, values[k].names, text_format(scratch, "v%zu", k + 1));
      NEED(values[k].names.items[0]);
    }
  }
  return CM_OK;
}

/* Names that every PICT-like program takes as they are, and tells apart. */
static bool is_simple(const char *name) {
  size_t letters = strspn(name, "abcdefghijklmnopqrstuvwxyz_"), digits = strspn(name, "0123456789");
  return (letters && !name[strspn(name, "abcdefghijklmnopqrstuvwxyz_0123456789")] &&
          strcmp(name, "nan") != 0 && strncmp(name, "inf", 3) != 0) ||
         (digits && digits < 10 && !name[digits] && (*name != '0' || digits == 1));
}

static bool has_simple_names(const params *model) {
  bool simple = true;
  for (size_t i = 0; i < model->parameters.count; i++) {
    const parameter *each = &model->parameters.items[i];
    simple &= is_simple(each->name);
    for (size_t k = 0; k < each->values.count; k++)
      simple &= is_simple(each->values.items[k].names.items[0]);
  }
  return simple;
}

static cm_status ask(const request *request, arena *scratch, const params *model, size_t strength,
                     const source **answer) {
  job *job = request->job;
  text_list arguments = {0};
  buffer question = {.arena = scratch};
  child program = {.output.arena = scratch, .most_output = LIMIT_FILE_BYTES};
  program.own_errors = true;
  TRY(list_arguments(request, scratch, strength, &arguments));
  TRY(put_pict(job, model, &question));
  TRY(buffer_status(&question));
  TRY(child_run(job, &program, arguments.items, (slice){question.bytes, question.size}, 0));
  if (!child_succeeded(&program) || program.cut || !program.output.size)
    return invalid(job, NOWHERE,
                   "--data-from '%s' gave no usable rows (%s); it must print what PICT would",
                   request->settings->data_from,
                   program.cut ? "too much output" : child_ending_text(&program).text);
  return source_decode(job, scratch, "the output of --data-from",
                       (slice){program.output.bytes, program.output.size}, NULL, answer);
}

static cm_status require_complete(const request *about, const suite *rows, coverage *found) {
  for (size_t i = 0; i < rows->tests.count; i++)
    for (size_t column = 0; column < rows->width; column++)
      if (rows->tests.items[i].cells[column] == CELL_NONE)
        return invalid(about->job, NOWHERE, "--data-from leaves a cell of its row %zu empty",
                       i + 1);
  TRY(params_judge_tway(about, rows, found));
  for (size_t i = 0; i < found->findings.count; i++)
    if (found->findings.items[i].kind != FINDING_NEEDLESS)
      return invalid(about->job, NOWHERE, "--data-from gave rows that %s: %s",
                     found->findings.items[i].kind == FINDING_MISSING ? "miss a combination"
                                                                      : "are not all valid",
                     found->findings.items[i].text);
  return CM_OK;
}

cm_status outside_array(const request *request, const params *model, size_t strength, suite *rows) {
  job *job = request->job;
  arena *scratch = arena_child(job->arena);
  NEED(scratch);
  struct cm_model asked = {scratch, .format = "pict", .kind = CM_PARAMS, .params = *model};
  if (!has_simple_names(model))
    TRY(rename_plainly(scratch, &asked.params));
  TRY(params_layout(scratch, &asked.params, &asked.columns));
  TRY(ask(request, scratch, &asked.params, strength, &asked.source));
  settings options = default_settings();
  options.strength = strength;
  struct request about = {job, &asked, &options, "tway", .columns = &asked.columns};
  coverage found = {.arena = scratch};
  suite given;
  TRY(read_suite(&about, asked.source, SUITE_AS_IT_IS, &found, &given));
  TRY(require_complete(&about, &given, &found));
  for (size_t i = 0; i < given.tests.count; i++)
    TRY(suite_add_copy(rows, &given.tests.items[i]));
  arena_free(scratch);
  return CM_OK;
}
