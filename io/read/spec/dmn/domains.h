/* The values that tests give to inputs. What a model does not declare is assumed, from the
   constants that its inputs meet, so that a test can lie on either side of each. */
#pragma once

#include "io/read/spec/dmn/lowering.h"

/* Completes the clause of each input of a survey's graph. */
cm_status dmn_find_domains(dmn_lowering *in);
