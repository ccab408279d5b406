/* What a strategy and a kind of model give the suite driver: a row each. The rows of a kind stand
   in the strategies.c of its folder, and the docs state each strategy's promise. */
#pragma once

#include "base/natural.h"
#include "kernel/suite/effort.h"
#include "model/batch.h"
#include "model/report.h"
#include "model/request.h"

/* `tests` holds the starting tests. Appends what they leave undone, the most useful first. */
typedef cm_status suite_builder(const request *request, suite *tests);

/* Streams the part that `out` asks for of a suite that may be larger than memory. The driver sends
   the starting tests ahead, and leaves out any test that repeats one. */
typedef cm_status suite_streamer(const request *request, const sink *out);

/* The exact size of the whole suite, in the job's arena, without making it. */
typedef cm_status suite_counter(const request *request, natural *size);

/* Measures any suite, and marks what the strategy promises. Cells may be empty. */
typedef cm_status suite_judge(const request *request, const suite *tests, coverage *found);

/* Checks the strategy's whole suite, sharing no code with its builder. Fails with CM_INTERNAL. */
typedef cm_status suite_verifier(const request *request, const suite *tests);

/* For each test that the model rules out, sets its reason, such as "it breaks E(a, b)", in the
   job's arena. Cells may be empty, and expected results play no part. */
typedef cm_status suite_screener(const request *request, const suite *tests, const char **reasons);

typedef struct strategy_row {
  cm_choice choice;
  suite_builder *build; /* it either builds or streams */
  suite_streamer *stream;
  suite_counter *size;    /* or NULL */
  suite_judge *judge;     /* NULL if it promises nothing */
  suite_verifier *verify; /* or NULL; a stream is verified if it is whole and fits in memory */
  suite_screener *screen; /* or NULL for its kind's */
  /* Of the options that only some strategies use, its own, as in "seed effort time". */
  const char *options;
  /* Points `*model` at a copy in `arena` with what only this strategy needs; or NULL. */
  cm_status (*extend)(job *job, arena *arena, const model **model);
  bool (*suits)(const model *model); /* whether `compare` tries it; NULL for always */
  bool merged, numbered;             /* its rules leave causes free; they show their numbers */
  /* It makes the starting tests itself, as to fill their empty cells to its advantage. Those of
     `request->kept` come first, in order and with their ids. Such a streamer also numbers the
     others, after `request->last_id`. */
  bool places_kept;
  bool needs_flow; /* a spec's dataflow graph, which one of logic alone gets only on demand */
} strategy_row;

/* Appends the starting tests: one for each of `request->kept`, in order, with its id, its empty
   cells filled and its results as the model has them; then those written by hand. */
typedef cm_status suite_starter(const request *request, suite *tests);

/* Appends valid random tests, about as costly in all as `like`. */
typedef cm_status suite_sampler(const request *request, const suite *like, uint64_t seed,
                                suite *tests);

/* Appends what `count` shows, for the request's shard, in the job's arena. */
typedef cm_status model_counter(const request *request, figure_list *figures);

/* Sends its findings as messages; CM_OK unless one is an error. */
typedef cm_status model_inspector(const request *request);

typedef struct kind_row {
  cm_kind kind;
  const char *name; /* as in "for a state machine" */
  const strategy_row *strategies;
  size_t strategy_count;
  model_inspector *validate; /* before every command: finds what makes a model unusable */
  /* Before tests are made, judged or run: fails if the model contradicts itself. Or NULL. */
  model_inspector *require_no_conflict;
  model_inspector *remark; /* after `generate`: says what the constraints cost */
  model_inspector *check;
  model_counter *count;
  suite_judge *judge; /* for a strategy without one, so nothing is promised */
  suite_sampler *sample;
  suite_screener *screen;
  suite_starter *start;
} kind_row;

static inline cm_status require_no_conflict(const kind_row *kind, const request *request) {
  return kind->require_no_conflict ? kind->require_no_conflict(request) : CM_OK;
}

/* Whether a row's list, which may be NULL, holds this name. */
static inline bool lists_option(const char *list, const char *name) {
  for (slice rest = slice_of(list ? list : ""), each; slice_split(&rest, ' ', &each);)
    if (slice_is(each, name))
      return true;
  return false;
}
