/* Numbers and dates in a suite's cells, as people and spreadsheets write them. */
#pragma once

#include "io/read/numeral.h"
#include "model/dataflow.h"

/* Reads the whole text as a number, with its sign. `scratch` is used only for text outside ASCII.
 */
cm_status read_signed_numeral(arena *scratch, slice text, numeral *number, bool *read);

/* The same for a number of the domain, which may be NULL; with `any`, for one outside it too. The
   mark of "1,500" parts thousands or decimals, whichever alone gives a value of the domain. */
cm_status read_number_in(arena *scratch, slice text, const value_domain *domain, bool any,
                         numeral *number, bool *read);

/* Takes 2027-03-01, 2027/3/1, 1.3.2027 and 1 Mar 2027; 13/3/2027 and 3/13/2027 too, but not what
   may be either. A time of midnight may follow. */
bool read_date(slice text, int64_t *day);

/* Ends a message about a text that is no value of such a domain, which may be NULL. */
const char *typed_value_hint(arena *arena, term_type type, const value_domain *domain,
                             const char *text);
