/* The type and the values of a table's inputs. Tables seldom declare them, so they follow from the
   entries. */
#pragma once

#include "io/read/spec/rules/rule_table.h"

/* Gives each input its domain, and each entry but a remainder its values. */
cm_status infer_domains(rule_table *table);
