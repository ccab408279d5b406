/* Keeping the diagrams of a spec's relations small by leaving out what its constraints exclude. A
   table of a thousand rules over a few inputs is tiny within them, and huge beyond. */
#pragma once

#include "model/spec.h"

/* Makes a spec whose effects and validity agree with the original's on every valid combination.
   `*restricted` is NULL if there is no constraint on the causes alone. */
cm_status restrict_to_care_set(arena *arena, const spec *original, const spec **restricted);
