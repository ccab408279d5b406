/* A machine's guards and updates, as the JavaScript of GraphWalker's models. */
#pragma once

#include "io/syntax/javascript_words.h"
#include "model/machine.h"

void put_javascript(buffer *out, const machine *machine, const term *tree);
void put_javascript_update(buffer *out, const machine *machine, const command *update);
void put_javascript_initial(buffer *out, const counter *counter);
