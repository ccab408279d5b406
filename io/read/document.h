/* Reading casemill's XML document. */
#pragma once

#include "io/syntax/json.h"
#include "model/model.h"
#include "model/settings.h"

/* Replaces the model's source with the text that the document holds, and sets the options that it
   is to be read with: its language as `from`, and PICT's separators. */
cm_status unwrap_document(job *job, model *model, settings *reading);

bool is_document(const source *file);

/* `object` is a test as JSONL has it, and lives until the call returns. */
typedef cm_status json_test_visitor(void *context, json_t *object, location where);

cm_status visit_document_tests(job *job, const source *file, json_test_visitor *visit,
                               void *context);
