#include "io/write/model/javascript.h"

#include <inttypes.h>

#include "io/write/escape.h"

static void put_leaf(buffer *out, const void *model, const term *leaf) {
  const machine *machine = model;
  if (leaf->op == TERM_COUNTER)
    buffer_text(out, machine->counters.items[leaf->number].name);
  else if (leaf->op != TERM_INTEGER)
    put_json(out, leaf->text ? leaf->text : "");
  else if (term_type_of(leaf) == TYPE_BOOLEAN)
    buffer_text(out, leaf->number ? "true" : "false");
  else
    buffer_format(out, "%" PRId64, leaf->number);
}

void put_javascript(buffer *out, const machine *machine, const term *tree) {
  put_term(out, &(notation){JAVASCRIPT_OPERATORS, .put_leaf = put_leaf}, machine, tree);
}

void put_javascript_update(buffer *out, const machine *machine, const command *update) {
  buffer_format(out, "%s = ", machine->counters.items[update->counter].name);
  put_javascript(out, machine, update->value);
  buffer_char(out, ';');
}

void put_javascript_initial(buffer *out, const counter *counter) {
  buffer_format(out, "%s = ", counter->name);
  if (counter->boolean)
    buffer_text(out, counter->initial ? "true;" : "false;");
  else
    buffer_format(out, "%" PRId64 ";", counter->initial);
}
