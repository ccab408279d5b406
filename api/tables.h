/* The one table each of kinds, strategies and formats. Help, menus and `compare` read them. */
#pragma once

#include "io/formats.h"
#include "kernel/suite/strategies.h"

enum { ANY_KIND = CM_SPEC | CM_PARAMS | CM_MACHINE };

typedef struct kind_row {
  cm_kind kind;
  const char *name; /* as in "for a state machine" */
  model_inspector *validate, *remark, *check;
  model_counter *count;
  suite_judge *judge;
  suite_sampler *sample;
} kind_row;

/* It either builds or streams. */
typedef struct strategy_row {
  cm_choice choice;
  suite_builder *build;
  suite_streamer *stream;
  suite_counter *size; /* or NULL */
  bool merged, numbered, mealy_only;
} strategy_row;

/* It either streams or writes a whole suite of at most `most_tests`. */
typedef struct suite_format_row {
  cm_choice choice;
  encoder_opener *open;
  suite_writer *write;
  uint64_t most_tests;
  const char *strategy; /* one that suits it better than the default, or NULL */
  bool executable;      /* all that it holds gets run, so it has no place for an excluded rule */
} suite_format_row;

typedef struct model_format_row {
  cm_choice choice;
  const char *other_extensions; /* separated by spaces */
  const char *xml_root;         /* tells apart the formats that share ".xml" */
  model_reader *read;           /* NULL for our document, which holds a model in another format */
  model_writer *write;          /* or NULL */
} model_format_row;

const kind_row *kind_of(const model *model);

/* Row `index`, or NULL past the last. */
const strategy_row *strategy_at(size_t index);
const suite_format_row *suite_format_at(size_t index);
const model_format_row *model_format_at(size_t index);
