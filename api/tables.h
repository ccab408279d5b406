/* The one table each of kinds, strategies and formats. Help, menus and `compare` read them. */
#pragma once

#include "io/formats.h"
#include "kernel/suite/strategy.h"

enum { ANY_KIND = CM_SPEC | CM_PARAMS | CM_MACHINE };

/* It either streams or writes a whole suite of at most `most_tests`. */
typedef struct suite_format_row {
  cm_choice choice;
  encoder_opener *open;
  suite_writer *write;
  uint64_t most_tests;
  const char *strategy; /* one that suits it better than the default, or NULL */
  const char *options;  /* of those that only some formats use, its own */
  bool executable;      /* all that it holds gets run, so it has no place for an excluded rule */
} suite_format_row;

typedef struct model_format_row {
  cm_choice choice;
  const char *other_extensions; /* separated by spaces */
  const char *xml_root;         /* tells apart the formats that share ".xml" */
  model_reader *read;           /* NULL for our document, which holds a model in another format */
  model_writer *write;          /* or NULL */
  const char *options;          /* of those that only some readers use, its own */
  bool composed; /* it is read in Unicode's NFC, so that names which look alike are alike */
} model_format_row;

const kind_row *kind_of(const model *model);

/* Row `index`, or NULL past the last. */
const strategy_row *strategy_at(size_t index);
const suite_format_row *suite_format_at(size_t index);
const model_format_row *model_format_at(size_t index);
