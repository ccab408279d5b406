/* What io/ offers to api/: a function for each format that is read or written. */
#pragma once

#include "model/batch.h"
#include "model/request.h"

/* Of our XML document. */
enum { DOCUMENT_VERSION = 1 };

/* The format of a model from cm_model_build, whose source holds only its statements. */
#define FORMAT_IN_MEMORY "memory"

/* Reads `model->source` into the model. Reports as many errors as it can, up to LIMIT_ERRORS.
   `on_disk` says whether the source's name is a path, beside which other files may be read. */
typedef cm_status model_reader(job *job, const settings *settings, bool on_disk, model *model);

model_reader read_ceg, read_decision_table, read_dmn;
model_reader read_pict, read_acts, read_acts_xml, read_casa, read_dimacs;
model_reader read_fsm, read_dot, read_graphwalker_json, read_graphwalker_graphml;
model_reader read_mermaid, read_plantuml, read_markdown, read_scxml;

/* Writes the request's model; CM_INVALID, naming it, for anything that the format cannot hold. */
typedef cm_status model_writer(const request *request, buffer *out);

model_writer write_ceg;
model_writer write_pict, write_acts, write_acts_xml, write_dimacs;
model_writer write_fsm, write_dot_model, write_graphwalker_model, write_mermaid,
    write_markdown_model;
model_writer write_document_model;

/* What an outline tells beside the model's own parts. */
typedef struct outline_extras {
  const char *word_classes;   /* of the model's source, as io/syntax/scanner.h has them; or NULL */
  const index_list *unpaired; /* for each parameter, the earlier ones whose pairs with it no suite
                                 of strength 2 need hold; or NULL */
} outline_extras;

cm_status write_outline(const model *model, const outline_extras *extras, buffer *out);

/* A format that streams: the head, the encoded batches, the tail. */
typedef struct encoder {
  buffer head, tail; /* ready to append to */
  const void *context;
  cm_status (*encode)(const void *context, const batch *batch, arena *scratch, buffer *bytes);
  /* Whether it is to be opened again with the first tests in its shape. */
  bool wants_first_tests;
} encoder;

/* What is known of a suite before any of it is written. */
typedef struct suite_shape {
  bool merged;        /* its tests have `any` */
  bool numbered;      /* they have `rule` */
  bool named;         /* some may have a name */
  uint64_t last_id;   /* or a guess at it, for lining up */
  const batch *first; /* its first tests, for an encoder that wants them; else NULL */
} suite_shape;

typedef cm_status encoder_opener(const request *request, const suite_shape *shape, encoder *out);

encoder_opener open_table, open_csv, open_tsv, open_jsonl, open_text, open_markdown, open_gherkin;
encoder_opener open_graphwalker_lines;

/* A format that needs the whole suite. */
typedef cm_status suite_writer(const request *request, const suite_shape *shape, const suite *tests,
                               buffer *out);

suite_writer write_decision_table, write_html, write_xlsx, write_github_matrix, write_document;
suite_writer write_altwalker, write_dot;
