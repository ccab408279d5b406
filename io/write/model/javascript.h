/* A machine's guards and updates, as the JavaScript of GraphWalker's models. */
#pragma once

#include "model/machine.h"

void put_javascript(buffer *out, const machine *machine, const term *tree);
void put_javascript_update(buffer *out, const machine *machine, const command *update);
void put_javascript_initial(buffer *out, const counter *counter);

bool is_javascript_name(const char *name);
