/* Faults in the spec's own words. */
#pragma once

#include "kernel/spec/fault/fault.h"

/* Appends, for example, "member in 'adult and member' stuck at true (R[2], line 9)". */
void describe_fault(buffer *out, const fault_list *list, size_t index);

location fault_location(const fault_list *list, size_t index);

/* Whether a fault at another place is the same but for its wording. */
bool fault_repeats_another(const fault_list *list, size_t index);

/* Appends, for example, "member in 'adult and member'". */
void describe_place(buffer *out, const spec *spec, const place *at);
