#include "kernel/machine/tour/verify.h"

#include "base/bits.h"
#include "kernel/machine/limits.h"
#include "kernel/machine/tour/witness.h"
#include "model/refusals.h"

enum {
  LONGEST_PATH_CHECKED = 256, /* among prime paths and tours */
  PATHS_FOR_A_STEP = 16,      /* that are tried for each step of the suite ... */
  PATHS_FOR_FREE = 4096,      /* ... and beyond that */
  MOST_TOURS_CHECKED = 10000, /* for completeness; more would take longer than listing them */
};

typedef struct goal_check {
  const request *request;
  const machine *machine;
  const suite *tests;
  arena *arena;
  uint64_t max_length;
  uint32_t start;
  witness_graph witnesses;

  /* For searches of paths */
  adjacency leaving, entering;
  uint32_t path[LONGEST_PATH_CHECKED];
  uint32_t *marks; /* how often the path has each state, or each transition */
  uint64_t paths_left;
  map paths;
} goal_check;

static cm_status missed(const goal_check *check, const char *goal) {
  return fail(check->request->job, CM_INTERNAL, "the suite failed its own check: it misses %s",
              goal);
}

static const transition *transition_at(const goal_check *check, uint32_t index) {
  return &check->machine->transitions.items[index];
}

/* Whether some test has room for `length` steps from the one node to the other. */
static bool fits(const goal_check *check, uint32_t from, size_t length, uint32_t to) {
  const witness *nodes = check->witnesses.nodes.items;
  return nodes[from].depth + length + nodes[to].to_exit <= check->max_length;
}

#define FOR_STEPS_FROM(step, check, at)                                                         \
  for (const witness_step *step = step_at(check, (check)->witnesses.nodes.items[at].first_out); \
       step; step = step_at(check, step->next_out))

static const witness_step *step_at(const goal_check *check, uint32_t index) {
  return index == NO_INDEX ? NULL : &check->witnesses.steps.items[index];
}

static cm_status seek_witnesses(goal_check *check) {
  return check->witnesses.nodes.count
             ? CM_OK
             : find_witnesses(check->request, check->arena, check->tests, &check->witnesses);
}

/* ---- States, transitions and pairs --------------------------------------------------------- */

static size_t add_goal(uint64_t *covered, size_t goal) {
  bool fresh = !bit_get(covered, goal);
  bit_set(covered, goal);
  return fresh;
}

static cm_status check_steps(goal_check *check, bool states) {
  size_t missing = states ? check->machine->states.count : check->machine->transitions.count;
  uint64_t *covered;
  ALLOC(check->arena, covered, words_for(missing));
  if (!states && check->machine->last_repeats_start)
    missing -= add_goal(covered, (uint32_t)missing - 1);
  for (size_t t = 0; t < check->tests->tests.count; t++) {
    const test *walk = &check->tests->tests.items[t];
    if (states)
      missing -= add_goal(covered, check->start);
    for (size_t i = 0; i < walk->step_count; i++)
      missing -=
          add_goal(covered, states ? transition_at(check, walk->steps[i])->to : walk->steps[i]);
  }
  TRY(missing ? seek_witnesses(check) : CM_OK);
  for (size_t i = 0; i < check->witnesses.steps.count; i++) {
    const witness_step *step = &check->witnesses.steps.items[i];
    if (fits(check, step->from, 1, step->to) &&
        !bit_get(covered, states ? transition_at(check, step->transition)->to : step->transition))
      return missed(check, states ? "a state" : "a transition");
  }
  return CM_OK;
}

static cm_status check_states(goal_check *check) { return check_steps(check, true); }
static cm_status check_transitions(goal_check *check) { return check_steps(check, false); }

/* A pair's number is the `base` of its first transition plus the `rank` of its second. */
static cm_status check_pairs(goal_check *check) {
  size_t count = check->machine->transitions.count, missing = 0, *base;
  uint32_t *rank, *degree;
  uint64_t *covered;
  ALLOC(check->arena, base, count);
  ALLOC(check->arena, rank, count);
  ALLOC(check->arena, degree, check->machine->states.count);
  for (uint32_t i = 0; i < count; i++)
    rank[i] = degree[transition_at(check, i)->from]++;
  for (uint32_t i = 0; i < count; missing += degree[transition_at(check, i++)->to])
    base[i] = missing;
  ALLOC(check->arena, covered, words_for(missing));
  for (size_t t = 0; t < check->tests->tests.count; t++) {
    const test *walk = &check->tests->tests.items[t];
    for (size_t i = 1; i < walk->step_count; i++)
      missing -= add_goal(covered, base[walk->steps[i - 1]] + rank[walk->steps[i]]);
  }
  TRY(missing ? seek_witnesses(check) : CM_OK);
  for (size_t i = 0; i < check->witnesses.steps.count; i++) {
    const witness_step *first = &check->witnesses.steps.items[i];
    FOR_STEPS_FROM(second, check, first->to)
    if (fits(check, first->from, 2, second->to) &&
        !bit_get(covered, base[first->transition] + rank[second->transition]))
      return missed(check, "a pair");
  }
  return check_transitions(check);
}

/* ---- Refusals ------------------------------------------------------------------------------ */

/* Sets each transition's and refusal's action, counted from 1; 0 for one that is no request. */
static cm_status number_requests(goal_check *check, uint32_t *actions, size_t *count) {
  map numbers = {.arena = check->arena};
  bool named = machine_names_actions(check->machine);
  for (uint32_t i = 0; i < machine_step_count(check->machine); i++) {
    actions[i] = is_request(check->machine, transition_at(check, i), named)
                     ? (uint32_t)numbers.count + 1
                     : 0;
    if (actions[i])
      TRY(map_intern(&numbers, slice_of(transition_at(check, i)->action), &actions[i]));
  }
  *count = numbers.count + 1;
  return CM_OK;
}

static cm_status check_refusals(goal_check *check) {
  uint32_t *actions, *accepted; /* for each action, one more than the last node that takes it */
  uint64_t *tried;
  size_t count;
  ALLOC(check->arena, actions, machine_step_count(check->machine));
  TRY(number_requests(check, actions, &count));
  ALLOC(check->arena, accepted, count);
  ALLOC(check->arena, tried, words_for(check->machine->states.count * count));
  for (size_t t = 0; t < check->tests->tests.count; t++)
    for (size_t i = 0; i < check->tests->tests.items[t].step_count; i++) {
      uint32_t step = check->tests->tests.items[t].steps[i];
      if (transition_at(check, step)->refused)
        bit_set(tried, transition_at(check, step)->from * count + actions[step]);
    }
  TRY(seek_witnesses(check));
  for (uint32_t at = 0; at < check->witnesses.nodes.count; at++) {
    const witness *node = &check->witnesses.nodes.items[at];
    if (!node->exhausted || !fits(check, at, 1, at) ||
        check->machine->states.items[node->state].before_start)
      continue;
    FOR_STEPS_FROM(step, check, at)
    accepted[actions[step->transition]] = at + 1;
    for (size_t action = 1; action < count; action++)
      if (accepted[action] != at + 1 && !bit_get(tried, node->state * count + action))
        return missed(check, "a refusal");
  }
  return CM_OK;
}

/* ---- Prime paths and tours ----------------------------------------------------------------- */

static cm_status open_path_search(goal_check *check, size_t marks) {
  check->paths_left = PATHS_FOR_FREE;
  for (size_t t = 0; t < check->tests->tests.count; t++)
    check->paths_left += (uint64_t)PATHS_FOR_A_STEP * check->tests->tests.items[t].step_count;
  ALLOC(check->arena, check->marks, marks);
  return seek_witnesses(check);
}

static bool may_extend(goal_check *check, size_t length) {
  check->paths_left -= check->paths_left > 0;
  return check->paths_left && length < LONGEST_PATH_CHECKED;
}

static slice path_bytes(const uint32_t *steps, size_t length) {
  return (slice){(const char *)steps, length * sizeof *steps};
}

/* For a path that is no cycle. What is prime among all transitions is so among the feasible. */
static bool can_grow(const goal_check *check, uint32_t first, uint32_t last) {
  for (uint32_t i = check->leaving.first[last]; i != NO_INDEX; i = check->leaving.next[i])
    if (transition_at(check, i)->to == first || !check->marks[transition_at(check, i)->to])
      return true;
  for (uint32_t i = check->entering.first[first]; i != NO_INDEX; i = check->entering.next[i])
    if (!check->marks[transition_at(check, i)->from])
      return true;
  return false;
}

/* Files the prime paths that extend the simple one from `origin` to `at`. */
static cm_status list_prime_paths(goal_check *check, uint32_t origin, uint32_t at, size_t length) {
  const witness *nodes = check->witnesses.nodes.items;
  uint32_t first = nodes[origin].state, last = nodes[at].state;
  bool cycle = length && first == last;
  if ((check->marks[last] && !cycle) || !fits(check, origin, length, at))
    return CM_OK;
  check->marks[last]++;
  if (cycle || (length && !can_grow(check, first, last)))
    TRY(map_intern(&check->paths, path_bytes(check->path, length),
                   &(uint32_t){(uint32_t)check->paths.count}));
  FOR_STEPS_FROM(step, check, at)
  if (!cycle && may_extend(check, length)) {
    check->path[length] = step->transition;
    TRY(list_prime_paths(check, origin, step->to, length + 1));
  }
  check->marks[last]--;
  return job_poll(check->request->job);
}

/* How many of the steps make a simple path. `turn` differs from call to call. */
static size_t simple_length(goal_check *check, const uint32_t *steps, size_t count, uint32_t turn) {
  uint32_t first = transition_at(check, steps[0])->from;
  for (size_t i = 0; i < count; i++) {
    uint32_t to = transition_at(check, steps[i])->to;
    if (to == first || check->marks[to] == turn)
      return i + (to == first);
    check->marks[to] = turn;
  }
  return count;
}

static cm_status check_prime_paths(goal_check *check) {
  TRY(open_path_search(check, check->machine->states.count));
  TRY(adjacency_open(check->arena, check->machine, false, &check->leaving));
  TRY(adjacency_open(check->arena, check->machine, true, &check->entering));
  for (uint32_t i = 0; i < check->witnesses.nodes.count && check->paths_left; i++)
    TRY(list_prime_paths(check, i, i, 0));
  size_t missing = check->paths.count;
  uint64_t *covered;
  ALLOC(check->arena, covered, words_for(missing));
  for (uint32_t t = 0, turn = 0; t < check->tests->tests.count; t++) {
    const test *walk = &check->tests->tests.items[t];
    for (size_t i = 0; missing && i < walk->step_count; i++) {
      size_t length = simple_length(check, walk->steps + i,
                                    MIN(walk->step_count - i, LONGEST_PATH_CHECKED), ++turn);
      uint32_t path = map_find(&check->paths, path_bytes(walk->steps + i, length));
      missing -= path != NO_INDEX && add_goal(covered, path);
    }
  }
  return missing ? missed(check, "a prime path") : check_transitions(check);
}

/* With exits, a path to one must be a tour. Without, any path must begin one. */
static cm_status follow_tours(goal_check *check, uint32_t at, size_t length) {
  const witness *node = &check->witnesses.nodes.items[at];
  if (length + node->to_exit > check->max_length)
    return CM_OK;
  if (length && !node->to_exit &&
      map_find(&check->paths, path_bytes(check->path, length)) == NO_INDEX)
    return missed(check, "a tour");
  FOR_STEPS_FROM(step, check, at)
  if (check->marks[step->transition] < check->request->settings->max_repeat &&
      may_extend(check, length)) {
    check->marks[check->path[length] = step->transition]++;
    TRY(follow_tours(check, step->to, length + 1));
    check->marks[step->transition]--;
  }
  return CM_OK;
}

static cm_status check_tours(goal_check *check) {
  const settings *settings = check->request->settings;
  bool has_exits = machine_has_exits(check->machine),
       few = check->tests->tests.count <= MOST_TOURS_CHECKED;
  check->max_length = MIN(check->max_length, settings->max_length ? NO_WAY : DEFAULT_TOUR_LENGTH);
  TRY(open_path_search(check, check->machine->transitions.count));
  for (size_t t = 0; t < check->tests->tests.count; t++) {
    const test *walk = &check->tests->tests.items[t];
    bool excessive = walk->step_count > check->max_length;
    for (size_t i = 0; i < walk->step_count; i++)
      excessive |= ++check->marks[walk->steps[i]] > settings->max_repeat;
    for (size_t i = 0; i < walk->step_count; i++)
      check->marks[walk->steps[i]] = 0;
    if (excessive && !(check->request->kept && t < check->request->kept->tests.count))
      return fail(check->request->job, CM_INTERNAL, "test %zu was built wrong: it is no tour",
                  t + 1);
    for (size_t length = MIN(walk->step_count, LONGEST_PATH_CHECKED + 1); length && few; length--) {
      size_t known = check->paths.count;
      TRY(map_intern(&check->paths, path_bytes(walk->steps, length), &(uint32_t){0}));
      if (has_exits || check->paths.count == known)
        break;
    }
  }
  const witness *nodes = check->witnesses.nodes.items;
  for (uint32_t i = 0; few && i < check->witnesses.nodes.count && !nodes[i].depth; i++)
    TRY(follow_tours(check, i, 0));
  return CM_OK;
}

/* A refusal in a kept test changes nothing, so other goals are sought without them. */
static cm_status pass_over_refusals(goal_check *check) {
  suite *plain;
  ALLOC(check->arena, plain, 1);
  *plain = (suite){check->arena, .width = check->tests->width};
  for (size_t t = 0; t < check->tests->tests.count; t++) {
    test own;
    TRY(without_refusals(check->arena, check->machine, &check->tests->tests.items[t],
                         &(index_list){0}, &own));
    PUSH(check->arena, plain->tests, own);
  }
  check->tests = plain;
  return CM_OK;
}

static cm_status verify(const request *request, const suite *tests,
                        cm_status (*check_goals)(goal_check *check)) {
  uint64_t max_length = request->settings->max_length;
  arena *scratch = arena_child(request->job->arena);
  NEED(scratch);
  goal_check check = {request,
                      &request->model->machine,
                      tests,
                      scratch,
                      max_length && max_length < NO_WAY ? max_length : NO_WAY - 1,
                      .paths.arena = scratch};
  TRY(verify_walks(request, tests, true));
  TRY(machine_start(request->job, check.machine, request->settings->start, &check.start));
  if (check.machine->refusals && check_goals != check_refusals)
    TRY(pass_over_refusals(&check));
  if (!tests->certificate)
    TRY(check_goals(&check));
  arena_free(scratch);
  return CM_OK;
}

cm_status verify_states(const request *request, const suite *tests) {
  return verify(request, tests, check_states);
}

cm_status verify_transitions(const request *request, const suite *tests) {
  return verify(request, tests, check_transitions);
}

cm_status verify_pairs(const request *request, const suite *tests) {
  return verify(request, tests, check_pairs);
}

cm_status verify_prime_paths(const request *request, const suite *tests) {
  return verify(request, tests, check_prime_paths);
}

cm_status verify_refusals(const request *request, const suite *tests) {
  return verify(request, tests, check_refusals);
}

cm_status verify_tours(const request *request, const suite *tests) {
  return verify(request, tests, check_tours);
}
