/* Reading casemill's XML document. */
#pragma once

#include "model/model.h"
#include "model/settings.h"

enum { DOCUMENT_VERSION = 1 };

/* Replaces the model's source with the text that the document holds, and sets the options that it
   is to be read with: its language as `from`, and PICT's separators. */
cm_status unwrap_document(job *job, model *model, settings *reading);

/* The document's tests as JSONL, each on the line on which it starts. */
cm_status document_tests(job *job, const source *file, const source **jsonl);
