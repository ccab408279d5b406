#include "io/write/model/features.h"

static const char *unheld_in_parameter(const parameter *checked, unsigned held) {
  if (checked->result)
    return "a result parameter";
  if (checked->when)
    return "a WHEN condition";
  if (checked->order)
    return "a parameter's own order";
  for (const value *each = checked->values.items;
       each < checked->values.items + checked->values.count; each++) {
    if (each->names.count > 1)
      return "an alias";
    if (each->weight != 1)
      return "a weight";
    if (each->negative && !(held & HAS_NEGATIVES))
      return "a negative value";
  }
  return NULL;
}

static cm_status cannot_hold(job *job, location where, const char *format, const char *what) {
  return invalid(job, where, "%s cannot hold %s; remove it, or convert to PICT's language", format,
                 what);
}

cm_status require_features(job *job, const params *model, const char *format, unsigned held) {
  for (size_t p = 0; p < model->parameters.count; p++) {
    const char *what = unheld_in_parameter(&model->parameters.items[p], held);
    if (what)
      return cannot_hold(job, model->parameters.items[p].where, format, what);
  }
  for (size_t g = 0; g < model->groups.count; g++) {
    const group *each = &model->groups.items[g];
    if (!each->plain || !(held & HAS_COVER))
      return cannot_hold(job, each->where, format, each->plain ? "mixed strength" : "a sub-model");
    if (!each->order)
      return cannot_hold(job, each->where, format, "a COVER line without an order");
  }
  if ((model->strength == 1 && !(held & HAS_STRENGTH_ONE)) ||
      (model->strength > 2 && !(held & HAS_STRENGTH)))
    return cannot_hold(job, NOWHERE, format, "the model's strength");
  return CM_OK;
}
