#include "kernel/machine/goals.h"

#include "base/phase.h"
#include "kernel/machine/limits.h"
#include "model/refusals.h"

uint64_t most_pairs(const reachability *reach) {
  const graph *states = &reach->states;
  uint64_t count = 0;
  FOR_ARCS(step, states)
  count += out_degree(states, step->to);
  return count;
}

static cm_status too_large(const goal_set *goals) {
  return refuse(goals->reach->job, NOWHERE,
                "following the %s takes a graph of more than %s steps; use --strategy transitions",
                goals->name, grouped(LIMIT_ARCS).text);
}

static cm_status number_pairs(goal_set *goals) {
  const reachability *reach = goals->reach;
  const graph *states = &reach->states;
  size_t count = reach->machine->transitions.count;
  if (most_pairs(reach) > LIMIT_ARCS)
    return too_large(goals);
  ALLOC(reach->job->arena, goals->first_pair, count + 1);
  ALLOC(reach->job->arena, goals->rank, count);
  for (uint32_t i = 0; i < count; i++) {
    const uint32_t *first = states->first_out + reach->machine->transitions.items[i].to;
    goals->first_pair[i + 1] = goals->first_pair[i] + first[1] - first[0];
    goals->rank[states->arcs.items[i].transition] =
        i - states->first_out[states->arcs.items[i].from];
  }
  goals->count = goals->first_pair[count];
  return CM_OK;
}

/* Only transitions that some test can take make paths. */
static cm_status number_prime_paths(goal_set *goals) {
  const reachability *reach = goals->reach;
  arena *arena = reach->job->arena;
  graph usable = {.arena = arena, .root = reach->states.root};
  for (size_t i = 0; i < reach->states.nodes.count; i++)
    PUSH(arena, usable.nodes, reach->states.nodes.items[i]);
  for (size_t i = 0; i < reach->states.arcs.count; i++)
    if (reach->of_transitions[reach->states.arcs.items[i].transition] >= INFEASIBLE_TOO_LONG)
      PUSH(arena, usable.arcs, reach->states.arcs.items[i]);
  TRY(graph_finish(&usable));
  TRY(find_prime_paths(reach->job, &usable, &goals->primes));
  goals->count = goals->primes.starts.count - 1;
  goals->prime_numbers.arena = arena;
  for (uint32_t i = 0; i < goals->count; i++)
    TRY(map_intern(&goals->prime_numbers, prime_bytes(&goals->primes, i), &(uint32_t){i}));
  ALLOC(arena, goals->visited, reach->machine->states.count);
  return CM_OK;
}

/* What a walk must remember for its next goal, after one more step. It starts with 0. */
static uint32_t advance_history(const goal_set *goals, uint32_t history, uint32_t transition,
                                uint32_t *goal) {
  if (goals->kind == GOAL_PAIRS) {
    *goal = history ? goals->first_pair[history - 1] + goals->rank[transition] : NO_INDEX;
    return transition + 1;
  }
  history = prime_prefix_after(&goals->primes, history, transition);
  *goal = goals->primes.completed.items[history];
  return history;
}

/* The product of the configurations with what a walk remembers. */
static cm_status label_product(goal_set *goals, const graph *base, arena *scratch, graph *product) {
  typedef struct product_node {
    uint32_t node, history;
  } product_node;
  LIST(product_node) digraph = {0};
  map keys = {.arena = scratch};
  *product = (graph){.arena = scratch};
  PUSH(scratch, digraph, (product_node){base->root, 0});
  TRY(graph_intern(product, &keys, (slice){(const char *)digraph.items, sizeof(product_node)},
                   base->nodes.items[base->root], &product->root));
  for (uint32_t from = 0; from < digraph.count; from++) {
    product_node at = digraph.items[from];
    for (uint32_t i = base->first_out[at.node]; i < base->first_out[at.node + 1]; i++) {
      arc step = {.from = from, .transition = base->arcs.items[i].transition};
      product_node next = {base->arcs.items[i].to,
                           advance_history(goals, at.history, step.transition, &step.goal)};
      TRY(graph_intern(product, &keys, (slice){(const char *)&next, sizeof next},
                       base->nodes.items[next.node], &step.to));
      if (step.to == digraph.count)
        PUSH(scratch, digraph, next);
      PUSH(scratch, product->arcs, step);
    }
    if (product->arcs.count > LIMIT_ARCS)
      return too_large(goals);
    TRY(progress_at_turn(goals->reach->job, "listing the goals", from));
  }
  return graph_finish(product);
}

static void set_feasibilities(goal_set *goals, const graph *digraph, feasibility found) {
  for (size_t i = 0; i < digraph->arcs.count; i++)
    if (digraph->arcs.items[i].goal != NO_INDEX)
      goals->feasibilities[digraph->arcs.items[i].goal] = found;
}

static cm_status label_paths(goal_set *goals) {
  const reachability *reach = goals->reach;
  arena *scratch = arena_child(reach->job->arena);
  NEED(scratch);
  graph base, product;
  TRY(graph_trim(scratch, &reach->product, FAR, &base));
  TRY(label_product(goals, &base, scratch, &product));
  ALLOC(reach->job->arena, goals->feasibilities, goals->count);
  set_feasibilities(goals, &product, INFEASIBLE_TOO_LONG);
  TRY(graph_trim(reach->job->arena, &product, reach->max_length, &goals->labelled));
  set_feasibilities(goals, &goals->labelled, FEASIBLE);
  arena_free(scratch);
  return CM_OK;
}

static cm_status label_steps(goal_set *goals) {
  const reachability *reach = goals->reach;
  bool states = goals->kind == GOAL_STATES;
  graph *digraph = &goals->labelled;
  size_t first = goals->kind == GOAL_REFUSALS ? reach->machine->transitions.count : 0;
  goals->count = states  ? reach->machine->states.count
                 : first ? reach->machine->refusals
                         : machine_distinct_transitions(reach->machine);
  goals->feasibilities = states ? reach->of_states : reach->of_transitions + first;
  TRY(graph_trim(reach->job->arena, &reach->product, reach->max_length, digraph));
  FOR_ARCS(step, digraph) {
    uint32_t goal =
        states ? digraph->nodes.items[step->to].state : step->transition - (uint32_t)first;
    step->goal = goal < goals->count ? goal : NO_INDEX;
  }
  return CM_OK;
}

cm_status goals_open(const reachability *reach, goal_kind kind, goal_set *goals) {
  static const char *const NAMES[] = {"states", "transitions", "refusals", "pairs", "prime paths"};
  *goals = (goal_set){reach, kind, .name = NAMES[kind]};
  phase timed = phase_begin(reach->job, "labelling");
  if (kind >= GOAL_PAIRS) {
    TRY(kind == GOAL_PAIRS ? number_pairs(goals) : number_prime_paths(goals));
    TRY(label_paths(goals));
  } else {
    TRY(label_steps(goals));
  }
  ALLOC(reach->job->arena, goals->reached, goals->count);
  phase_end(&timed, 0, "%s %s on %s arcs", grouped(goals->count).text, goals->name,
            grouped(goals->labelled.arcs.count).text);
  return CM_OK;
}

/* A prime path cannot grow, so from each step on only the longest simple stretch can be one. */
static uint32_t prime_path_at(goal_set *goals, const test *walked, uint32_t first) {
  const transition *transitions = goals->reach->machine->transitions.items;
  uint32_t start = transitions[walked->steps[first]].from, end = first;
  if (!prime_prefix_after(&goals->primes, 0, walked->steps[first]))
    return NO_INDEX;
  while (end < walked->step_count && !goals->visited[transitions[walked->steps[end]].to]) {
    uint32_t to = transitions[walked->steps[end++]].to;
    goals->visited[to] = true;
    if (to == start)
      break;
  }
  for (uint32_t i = first; i < end; i++)
    goals->visited[transitions[walked->steps[i]].to] = false;
  slice stretch = {(const char *)(walked->steps + first), (end - first) * sizeof *walked->steps};
  return map_find(&goals->prime_numbers, stretch);
}

/* Sets `found`, in the job's arena, to the goals of a valid test; one may come several times. */
static cm_status goals_of_test(goal_set *goals, const test *walked, index_list *found) {
  arena *arena = goals->reach->job->arena;
  const machine *machine = goals->reach->machine;
  test plain;
  if (machine->refusals && goals->kind != GOAL_REFUSALS) {
    TRY(without_refusals(arena, machine, walked, &goals->own_steps, &plain));
    walked = &plain;
  }
  const uint32_t *steps = walked->steps;
  found->count = 0;
  if (goals->kind == GOAL_STATES)
    PUSH(arena, *found, goals->reach->states.root);
  for (uint32_t i = 0; i < walked->step_count; i++) {
    uint32_t goal = steps[i];
    if (goals->kind == GOAL_STATES)
      goal = machine->transitions.items[steps[i]].to;
    else if (goals->kind == GOAL_REFUSALS)
      goal -= (uint32_t)machine->transitions.count;
    else if (goals->kind == GOAL_PAIRS)
      goal = i ? goals->first_pair[steps[i - 1]] + goals->rank[steps[i]] : NO_INDEX;
    else if (goals->kind == GOAL_PRIME_PATHS)
      goal = prime_path_at(goals, walked, i);
    if (goal < goals->count)
      PUSH(arena, *found, goal);
  }
  return job_poll(goals->reach->job);
}

cm_status goals_mark(goal_set *goals, const test *walked, index_list *fresh) {
  TRY(goals_of_test(goals, walked, fresh));
  size_t count = 0;
  for (size_t i = 0; i < fresh->count; i++)
    if (!goals->reached[fresh->items[i]]) {
      goals->reached[fresh->items[i]] = true;
      fresh->items[count++] = fresh->items[i];
    }
  fresh->count = count;
  return CM_OK;
}

void put_path(buffer *out, const machine *machine, const uint32_t *steps, size_t count) {
  for (size_t i = 0; i < count; i++) {
    const transition *step = &machine->transitions.items[steps[i]];
    buffer_format(out, "%s -%s-> %s", i ? "" : machine->states.items[step->from].name, step->action,
                  machine->states.items[step->to].name);
  }
}

static void split_pair(const goal_set *goals, uint32_t pair, uint32_t steps[static 2]) {
  const reachability *reach = goals->reach;
  size_t low = 0, high = reach->machine->transitions.count;
  while (high - low > 1) {
    size_t middle = (low + high) / 2;
    *(goals->first_pair[middle] <= pair ? &low : &high) = middle;
  }
  uint32_t first_out = reach->states.first_out[reach->machine->transitions.items[low].to];
  steps[0] = (uint32_t)low;
  steps[1] = reach->states.arcs.items[first_out + pair - goals->first_pair[low]].transition;
}

void put_goal(buffer *out, const goal_set *goals, uint32_t goal) {
  const machine *machine = goals->reach->machine;
  if (goals->kind == GOAL_STATES) {
    buffer_format(out, "the state '%s", machine->states.items[goal].name);
  } else if (goals->kind == GOAL_TRANSITIONS) {
    buffer_text(out, "the transition '");
    put_transition_name(out, machine, goal);
  } else if (goals->kind == GOAL_REFUSALS) {
    const transition *step = &machine->transitions.items[machine->transitions.count + goal];
    buffer_format(out, "the refusal of '%s' in '%s", step->action,
                  machine->states.items[step->from].name);
  } else if (goals->kind == GOAL_PAIRS) {
    buffer_text(out, "the pair '");
    uint32_t steps[2];
    split_pair(goals, goal, steps);
    put_path(out, machine, steps, 2);
  } else {
    const uint32_t *start = goals->primes.starts.items + goal;
    buffer_text(out, "the prime path '");
    put_path(out, machine, goals->primes.steps.items + *start, start[1] - *start);
  }
  buffer_char(out, '\'');
}

static bool has_usable_steps(const goal_set *goals, uint32_t goal) {
  const machine *machine = goals->reach->machine;
  uint32_t steps[2];
  if (goals->kind == GOAL_REFUSALS)
    return goals->reach
               ->of_states[machine->transitions.items[machine->transitions.count + goal].from] ==
           FEASIBLE;
  if (goals->kind != GOAL_PAIRS)
    return true;
  split_pair(goals, goal, steps);
  const feasibility *feasibilities = goals->reach->of_transitions;
  return MIN(feasibilities[steps[0]], feasibilities[steps[1]]) >= INFEASIBLE_TOO_LONG;
}

static cm_status report_infeasible(const goal_set *goals, feasibility lacking, gap_count *gaps,
                                   const char *why) {
  job *job = goals->reach->job;
  buffer text = {.arena = job->arena};
  for (uint32_t goal = 0; goal < goals->count; goal++) {
    if (goals->feasibilities[goal] != lacking || !has_usable_steps(goals, goal) ||
        !gap_is_named(job, gaps))
      continue;
    text.size = 0;
    put_goal(&text, goals, goal);
    NEED(buffer_string(&text));
    warn(job, gaps->kind, NOWHERE, "no test can include %s: %s", text.bytes, why);
  }
  return CM_OK;
}

/* A pair that the guards surely rule out was never promised. */
cm_status goals_report(const goal_set *goals) {
  if (goals->kind < GOAL_REFUSALS)
    return CM_OK;
  gap_count impossible = {"impossible-path", 0}, lengthy = {"too-long", 0};
  if (is_cut(&goals->reach->cut))
    TRY(report_infeasible(goals, INFEASIBLE_UNREACHED, &impossible,
                          "the guards rule it out, as far as the search went"));
  else if (goals->kind == GOAL_PRIME_PATHS)
    TRY(report_infeasible(goals, INFEASIBLE_UNREACHED, &impossible, "the guards rule it out"));
  if (impossible.count)
    reachability_report_cut(goals->reach);
  return report_infeasible(goals, INFEASIBLE_TOO_LONG, &lengthy,
                           "that takes more steps than --max-length");
}
