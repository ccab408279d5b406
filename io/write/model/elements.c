#include "io/write/model/elements.h"

bool same_element(const element *a, const element *b) {
  return a && b ? strcmp(a->id, b->id) == 0 && strcmp(a->model, b->model) == 0 : a == b;
}

const element *start_before(const machine *machine, const transition *first) {
  bool skipped = first->from == machine->entry && first->source != machine->start_vertex;
  return skipped ? machine->start_vertex : NULL;
}

bool has_several_models(const machine *machine) {
  const char *first = NULL;
  for (size_t t = 0; t < machine->transitions.count; t++) {
    const element *target = machine->transitions.items[t].target;
    if (target && first && strcmp(target->model, first) != 0)
      return true;
    first = target ? target->model : first;
  }
  return false;
}
