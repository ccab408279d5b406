#include "kernel/machine/fault_domain.h"

#include "base/phase.h"
#include "base/sort.h"

/* The table of separations takes two bytes for each pair of states. */
enum { LIMIT_CONFORMANCE_STATES = 10000 };

/* Moore's refinement. States that no word so far has told apart lie together in `order`. */
typedef struct refinement {
  const mealy *m;
  uint32_t *order;
  uint16_t *split; /* the round that parted each place in `order` from the one before, or 0 */
  uint32_t *block; /* of each state */
  uint16_t round;
} refinement;

/* The first round looks at outputs, and each later one at the blocks that the inputs lead to. */
static int by_behaviour(const void *context, uint32_t a, uint32_t b) {
  const refinement *r = context;
  for (uint32_t input = 0; input < r->m->inputs; input++) {
    move first = mealy_step(r->m, a, input), second = mealy_step(r->m, b, input);
    uint32_t left = r->round == 1 ? first.output : r->block[first.next];
    uint32_t right = r->round == 1 ? second.output : r->block[second.next];
    if (left != right)
      return left < right ? -1 : 1;
  }
  return 0;
}

static bool refine_once(refinement *r) {
  bool parted = false;
  for (uint32_t first = 0, end; first < r->m->states; first = end) {
    for (end = first + 1; end < r->m->states && !r->split[end];)
      end++;
    sort_indexes(r->order + first, end - first, by_behaviour, r);
    for (uint32_t i = first + 1; i < end; i++) {
      if (by_behaviour(r, r->order[i - 1], r->order[i]) != 0) {
        r->split[i] = r->round;
        parted = true;
      }
    }
  }
  for (uint32_t i = 0, block = 0; i < r->m->states; i++) {
    block += r->split[i] != 0;
    r->block[r->order[i]] = block;
  }
  return parted;
}

static cm_status refine(job *job, arena *arena, refinement *r) {
  NEED(r->order = identity_indexes(arena, r->m->states));
  ALLOC(arena, r->split, r->m->states);
  ALLOC(arena, r->block, r->m->states);
  for (r->round = 1; refine_once(r); r->round++)
    TRY(job_poll(job));
  return CM_OK;
}

static cm_status minimise(arena *arena, const refinement *r, fault_domain *d) {
  uint32_t *class_of_block, classes = 0; /* counting from 1 */
  ALLOC(arena, class_of_block, d->whole.states);
  ALLOC(arena, d->class_of, d->whole.states);
  for (uint32_t state = 0; state < d->whole.states; state++) {
    if (!class_of_block[r->block[state]])
      class_of_block[r->block[state]] = ++classes;
    d->class_of[state] = class_of_block[r->block[state]] - 1;
  }
  return mealy_quotient(arena, &d->whole, d->class_of, classes, &d->minimal);
}

/* Two states were parted by the earliest split between their places. */
static cm_status tabulate_separations(arena *arena, const refinement *r, fault_domain *d) {
  size_t count = d->minimal.states;
  ALLOC(arena, d->separation, count * count);
  for (uint32_t i = 0; i < d->whole.states; i++) {
    uint16_t earliest = 0;
    for (uint32_t j = i + 1; j < d->whole.states; j++) {
      if (r->split[j] && (!earliest || r->split[j] < earliest))
        earliest = r->split[j];
      size_t a = d->class_of[r->order[i]], b = d->class_of[r->order[j]];
      d->separation[a * count + b] = d->separation[b * count + a] = earliest;
    }
  }
  return CM_OK;
}

cm_status fault_domain_open(const request *request, arena *arena, fault_domain *opened) {
  TRY(graph_of_states(request, arena, &opened->states));
  TRY(mealy_open(request, arena, &opened->states, &opened->whole, &opened->input_of));
  if (opened->whole.states > LIMIT_CONFORMANCE_STATES)
    return refuse(request->job, NOWHERE,
                  "the machine has %s states, and %s takes at most %s; test its parts one by one, "
                  "or use --strategy pairs",
                  grouped(opened->whole.states).text, request->strategy,
                  grouped(LIMIT_CONFORMANCE_STATES).text);
  phase timed = phase_begin(request->job, "minimisation");
  refinement r = {.m = &opened->whole};
  TRY(refine(request->job, arena, &r));
  TRY(minimise(arena, &r, opened));
  phase_end(&timed, r.round, "%s of %s states differ", grouped(opened->minimal.states).text,
            grouped(opened->whole.states).text);

  /* A system that is built like the model has its equivalent states too. */
  opened->extra =
      (uint32_t)request->settings->extra_states + opened->whole.states - opened->minimal.states;
  return tabulate_separations(arena, &r, opened);
}

static bool brings_closer(const fault_domain *d, uint32_t a, uint32_t b, uint32_t input) {
  move first = mealy_step(&d->minimal, a, input), second = mealy_step(&d->minimal, b, input);
  if (separation_of(d, a, b) == 1)
    return first.output != second.output;
  return separation_of(d, first.next, second.next) == separation_of(d, a, b) - 1;
}

cm_status add_separator(arena *arena, const fault_domain *d, uint32_t a, uint32_t b,
                        word_list *words) {
  for (uint32_t left = separation_of(d, a, b); left > 0; left--) {
    uint32_t input = 0;
    while (!brings_closer(d, a, b, input))
      input++;
    PUSH(arena, words->inputs, input);
    a = mealy_step(&d->minimal, a, input).next;
    b = mealy_step(&d->minimal, b, input).next;
  }
  return word_close(arena, words);
}

size_t separating_length(const mealy *m, word tried, uint32_t a, uint32_t b) {
  for (size_t i = 0; i < tried.length && a != b; i++) {
    move first = mealy_step(m, a, tried.inputs[i]), second = mealy_step(m, b, tried.inputs[i]);
    if (first.output != second.output)
      return i + 1;
    a = first.next;
    b = second.next;
  }
  return 0;
}

bool walks_from_start(const fault_domain *d, const machine *machine, const test *walk) {
  uint32_t state = d->whole.origin[0];
  for (uint32_t i = 0; i < walk->step_count; i++) {
    const transition *step = &machine->transitions.items[walk->steps[i]];
    if (step->from != state || step->refused)
      return false;
    state = step->to;
  }
  return walk->validity == RULE_VALID;
}
