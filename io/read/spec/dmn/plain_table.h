/* A model that is one table of constant cells has a kernel of its own, which is far quicker. */
#pragma once

#include "io/read/spec/dmn/lowering.h"

/* After a survey with its domains. Sets `*plain` to a table in the model's arena, or to NULL if the
   model is more than that. Its texts are the survey's symbols. */
cm_status dmn_as_plain_table(dmn_lowering *in, decision_table **plain);
