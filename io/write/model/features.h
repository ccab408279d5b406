/* What the formats other than PICT's cannot hold of a parameter model. */
#pragma once

#include "model/params.h"

/* What some of them do hold, beyond parameters, plain values and constraints. */
typedef enum params_feature {
  HAS_NEGATIVES = 1,
  HAS_COVER = 2,
  HAS_STRENGTH = 4, /* above 2 */
  HAS_STRENGTH_ONE = 8
} params_feature;

/* CM_INVALID, naming it, if the model has anything but the `held` features. */
cm_status require_features(job *job, const params *model, const char *format, unsigned held);
