/* Which requirements a test bears on. A rule's label counts where the rule decides a result, that
   of a `let` where a slip in it would change one, and a GraphWalker tag where a tour passes it. */
#pragma once

#include "model/request.h"
#include "model/trace.h"

typedef struct requirement_tracer requirement_tracer;

/* For a machine, or a spec with a dataflow graph. It lives in the job's arena. */
cm_status tracer_open(const request *request, requirement_tracer **opened);

/* Sets `labels` to those of a valid test, with commas between; NULL if it has none. */
cm_status trace_test(requirement_tracer *tracer, arena *arena, const test *test,
                     const char **labels);

/* Lists every requirement with its tests, or why it has none. */
cm_status trace_requirements(requirement_tracer *tracer, const suite *tests,
                             requirement_list *found);
