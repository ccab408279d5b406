/* Covering arrays from the program that --data-from names. */
#pragma once

#include "model/request.h"

/* Gives the program a PICT model and reads PICT's output. CM_INVALID unless every row is valid and
   every possible tuple is in one. */
array_generator outside_array;
