/* The type and the values of a table's inputs. Tables seldom declare them, so they follow from the
   entries. */
#pragma once

#include "io/read/spec/rules/rule_table.h"

/* Gives each input its domain, and each entry its values; a remainder gets all. Inputs of one name
   share their domain. */
cm_status infer_domains(rule_book *book);
