/* A machine's guards and updates, as the JavaScript of GraphWalker's models. */
#pragma once

#include "model/machine.h"

/* `prefix` stands before each counter's name: "global." or "". */
void put_javascript(buffer *out, const machine *machine, const char *prefix, const term *tree);
void put_javascript_update(buffer *out, const machine *machine, const char *prefix,
                           const command *update);
void put_javascript_initial(buffer *out, const char *prefix, const counter *counter);

bool is_javascript_name(const char *name);
