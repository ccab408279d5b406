#include "kernel/machine/prime.h"

#include "base/sort.h"
#include "kernel/machine/limits.h"

enum { STEPS_SEARCHED = 16 * LIMIT_PRIME_STEPS };

typedef struct prime_search {
  job *job;
  const graph *states;
  prime_paths *primes;
  bool *on_path;
  uint32_t *path; /* arcs */
  uint64_t work;
} prime_search;

static cm_status record(prime_search *search, size_t length) {
  prime_paths *primes = search->primes;
  for (size_t i = 0; i < length; i++)
    PUSH(search->job->arena, primes->steps, search->states->arcs.items[search->path[i]].transition);
  PUSH(search->job->arena, primes->starts, (uint32_t)primes->steps.count);
  return CM_OK;
}

/* Whether the path, which is no cycle, can grow at neither end. */
static bool is_maximal(prime_search *search, uint32_t start, uint32_t end) {
  const graph *states = search->states;
  FOR_ARCS_FROM(step, states, end)
  if (step->to == start || !search->on_path[step->to])
    return false;
  for (uint32_t i = states->first_in[start]; i < states->first_in[start + 1]; i++, search->work++)
    if (!search->on_path[states->arcs.items[states->incoming[i]].from])
      return false;
  return true;
}

static cm_status search_from(prime_search *search, uint32_t start) {
  const graph *states = search->states;
  size_t length = 0;
  search->on_path[start] = true;
  for (uint32_t at = start, next = states->first_out[start];;) {
    if (++search->work > STEPS_SEARCHED || search->primes->steps.count > LIMIT_PRIME_STEPS)
      return refuse(search->job, NOWHERE,
                    "the machine has too many prime paths: the limit is %s steps in all, among %s "
                    "searched; use --strategy pairs",
                    grouped(LIMIT_PRIME_STEPS).text, grouped(STEPS_SEARCHED).text);
    if (next == states->first_out[at + 1]) {
      search->on_path[at] = false;
      if (!length)
        return job_poll(search->job);
      next = search->path[--length];
      at = states->arcs.items[next++].from;
      continue;
    }
    uint32_t to = states->arcs.items[next].to;
    search->path[length] = next++;
    if (to == start)
      TRY(record(search, length + 1));
    if (search->on_path[to])
      continue;
    search->on_path[at = to] = true;
    next = states->first_out[at];
    length++;
    if (is_maximal(search, start, at))
      TRY(record(search, length));
  }
}

/* A state that is entered, but lies on no cycle, starts only paths that can grow backwards. */
static bool may_start(const graph *states, const uint32_t *components, uint32_t state) {
  for (uint32_t i = states->first_in[state]; i < states->first_in[state + 1]; i++)
    if (components[states->arcs.items[states->incoming[i]].from] == components[state])
      return true;
  return states->first_in[state] == states->first_in[state + 1];
}

uint32_t prime_prefix_after(const prime_paths *primes, uint32_t prefix, uint32_t transition) {
  for (;; prefix = primes->fallbacks.items[prefix]) {
    uint32_t key[] = {prefix, transition};
    uint32_t longer = map_find(&primes->children, (slice){(const char *)key, sizeof key});
    if (longer != NO_INDEX || !prefix)
      return longer == NO_INDEX ? 0 : longer;
  }
}

static cm_status extend_prefix(arena *arena, prime_paths *primes, uint32_t transition,
                               uint32_t *prefix) {
  uint32_t key[] = {*prefix, transition};
  uint32_t fallback =
      *prefix ? prime_prefix_after(primes, primes->fallbacks.items[*prefix], transition) : 0;
  *prefix = (uint32_t)primes->fallbacks.count;
  TRY(map_intern(&primes->children, (slice){(const char *)key, sizeof key}, prefix));
  if (*prefix == primes->fallbacks.count) {
    PUSH(arena, primes->fallbacks, fallback);
    PUSH(arena, primes->completed, NO_INDEX);
  }
  return CM_OK;
}

/* All paths grow by one step at a time, so that a prefix's fallback is there before it. */
static cm_status build_automaton(arena *arena, prime_paths *primes) {
  size_t count = primes->starts.count - 1;
  uint32_t *growing, *prefixes;
  NEED(growing = identity_indexes(arena, count));
  ALLOC(arena, prefixes, count);
  PUSH(arena, primes->fallbacks, 0);
  PUSH(arena, primes->completed, NO_INDEX);
  for (size_t length = 0; count; length++) {
    size_t unfinished = 0;
    for (size_t i = 0; i < count; i++) {
      uint32_t path = growing[i], *start = primes->starts.items + path;
      TRY(extend_prefix(arena, primes, primes->steps.items[*start + length], &prefixes[path]));
      if (*start + length + 1 == start[1])
        primes->completed.items[prefixes[path]] = path;
      else
        growing[unfinished++] = path;
    }
    count = unfinished;
  }
  return CM_OK;
}

cm_status find_prime_paths(job *job, const graph *states, prime_paths *primes) {
  *primes = (prime_paths){.children = {.arena = job->arena}};
  prime_search search = {job, states, primes, NULL, NULL, 0};
  uint32_t *components;
  TRY(graph_components(job->arena, states, &components));
  ALLOC(job->arena, search.on_path, states->nodes.count);
  ALLOC(job->arena, search.path, states->nodes.count);
  PUSH(job->arena, primes->starts, 0);
  for (uint32_t start = 0; start < states->nodes.count; start++)
    if (may_start(states, components, start))
      TRY(search_from(&search, start));
  return build_automaton(job->arena, primes);
}
