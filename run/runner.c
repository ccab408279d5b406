#include "run/runner.h"

enum { OUTPUT_KEPT = 64 << 10 };

/* Takes the text before the next "{name}", and that name; false if there is none. */
static bool next_placeholder(const char **rest, slice *before, slice *name) {
  const char *open = strchr(*rest, '{'), *close = open ? strchr(open, '}') : NULL;
  if (!close)
    return false;
  open = memrchr(open, '{', (size_t)(close - open));
  *before = (slice){*rest, (size_t)(open - *rest)};
  *name = (slice){open + 1, (size_t)(close - open) - 1};
  *rest = close + 1;
  return true;
}

/* Other braces belong to the command, as awk's do; but one that nearly names a column is a slip. */
static void warn_of_misspelling(const runner *pool, const char *argument) {
  const layout *columns = pool->request->columns;
  for (slice before, name; next_placeholder(&argument, &before, &name);) {
    if (map_find(&pool->columns, name) != NO_INDEX ||
        (before.size && before.start[before.size - 1] == '$'))
      continue;
    nearest guess = {.wanted = name};
    for (size_t i = 0; i < columns->count; i++)
      nearest_offer(&guess, columns->items[i].name);
    if (guess.best)
      warn(pool->request->job, "unknown-placeholder", NOWHERE,
           "{%.*s} is passed on as it stands; did you mean {%s}?", SLICE_ARGS(name), guess.best);
  }
}

static void end_children(void *context) {
  child *slots = context;
  size_t count = 0;
  while (slots[count].most_output)
    count++;
  child_end_all(slots, count);
}

cm_status runner_open(runner *pool) {
  const request *request = pool->request;
  arena *arena = request->job->arena;
  size_t jobs = request->settings->jobs;
  pool->columns = (map){.arena = arena};
  for (uint32_t i = 0; i < request->columns->count; i++)
    TRY(map_intern(&pool->columns, slice_of(request->columns->items[i].name), &(uint32_t){i}));
  TRY(map_intern(&pool->columns, slice_of("id"), &(uint32_t){(uint32_t)request->columns->count}));
  for (size_t i = 0; pool->command[i]; i++)
    warn_of_misspelling(pool, pool->command[i]);
  /* A zeroed slot marks the end, for `end_children`. */
  ALLOC(arena, pool->slots, jobs + 1);
  ALLOC(arena, pool->tests, jobs);
  for (size_t i = 0; i < jobs; i++) {
    pool->slots[i] = (child){.output.arena = arena_child(arena), .most_output = OUTPUT_KEPT};
    NEED(pool->slots[i].output.arena);
    NEED(pool->tests[i].arena = arena_child(arena));
  }
  return arena_defer(arena, end_children, pool->slots);
}

static const char *fill_in(const runner *pool, arena *scratch, const char *argument,
                           const test *test) {
  const layout *columns = pool->request->columns;
  buffer text = {.arena = scratch};
  for (slice before, name; next_placeholder(&argument, &before, &name);) {
    uint32_t column = map_find(&pool->columns, name);
    buffer_add(&text, before.start, before.size);
    if (column == NO_INDEX)
      buffer_add(&text, name.start - 1, name.size + 2);
    else if (column == columns->count)
      buffer_number(&text, test->id);
    else
      buffer_text(&text, test_text(columns, test, column));
  }
  buffer_text(&text, argument);
  return buffer_string(&text);
}

static cm_status start(runner *pool, size_t slot, const test *test) {
  const request *request = pool->request;
  arena *scratch = pool->tests[slot].arena;
  arena_clear(scratch);
  pool->tests[slot] = (suite){scratch, .width = request->columns->count};
  TRY(suite_add_copy(&pool->tests[slot], test));
  text_list arguments = {0};
  for (size_t i = 0; pool->command[i]; i++) {
    PUSH(scratch, arguments, fill_in(pool, scratch, pool->command[i], test));
    NEED(arguments.items[i]);
  }
  PUSH(scratch, arguments, NULL);
  buffer line = {.arena = scratch};
  TRY(pool->input->encode(pool->input->context, &(batch){1, test->id, .tests = test}, scratch,
                          &line));
  TRY(buffer_status(&line));
  return child_start(request->job, &pool->slots[slot], arguments.items,
                     (slice){line.bytes, line.size}, request->settings->timeout);
}

static cm_status await_one(runner *pool) {
  size_t slot;
  TRY(child_await(pool->request->job, pool->slots, pool->request->settings->jobs, &slot));
  pool->running--;
  return pool->handle(pool->context, pool->tests[slot].tests.items, &pool->slots[slot]);
}

cm_status runner_submit(runner *pool, const test *test) {
  size_t slot = 0;
  while (pool->slots[slot].id)
    slot++;
  TRY(start(pool, slot, test));
  return ++pool->running == pool->request->settings->jobs ? await_one(pool) : CM_OK;
}

cm_status runner_drain(runner *pool) {
  while (pool->running) {
    cm_status status = await_one(pool);
    if (status != CM_OK && status != CM_STOP)
      return status;
  }
  return CM_OK;
}

cm_status runner_try(runner *pool, const test *test, bool *failed) {
  TRY(start(pool, 0, test));
  TRY(child_await(pool->request->job, pool->slots, 1, &(size_t){0}));
  *failed = !child_succeeded(pool->slots);
  return CM_OK;
}
