/* Groups of states. A transition from a group leaves each state within it, unless that state, or a
   group on the way to it, takes the action itself. One to a group enters its first member.
   Unlike a statechart's states, groups may overlap, and what cannot be reached stays in the model.
 */
#include "io/read/machine/fsm.h"

#include "base/limits.h"

typedef struct group_expander {
  fsm_reader *in;
  arena *scratch;
  machine *machine;
  map firsts;     /* from a source and an action to the last such transition */
  uint32_t *next; /* for each transition, the one before with its source and action */
  buffer key;
  uint32_t *seen, turn; /* for each group and then each state, the last turn that came to it */
  uint32_t *gathered, gathering; /* likewise for each group, while denials are gathered */
  index_list *owners;            /* for each group and then each state, the groups that list it */
  LIST(const term *) guards;
  buffer condition;
  uint64_t work;
} group_expander;

static size_t slot_of(const group_expander *e, uint32_t member) {
  return is_group(member) ? member - FIRST_GROUP : e->in->groups.count + member;
}

static const fsm_group *group_at(const group_expander *e, uint32_t member) {
  return &e->in->groups.items[member - FIRST_GROUP];
}

static cm_status key_of(group_expander *e, uint32_t source, const char *action, slice *key) {
  e->key.size = 0;
  buffer_add(&e->key, &source, sizeof source);
  buffer_text(&e->key, action);
  *key = (slice){e->key.bytes, e->key.size};
  return buffer_status(&e->key);
}

/* Marks all that is within the group for this turn, and appends the states. */
static cm_status list_members(group_expander *e, uint32_t group, size_t depth, index_list *states) {
  const fsm_group *outer = group_at(e, group);
  if (depth == LIMIT_NESTING)
    return invalid(e->in->job, outer->where,
                   "the group '%s' is within itself, or within %d others; take it out of one",
                   outer->name, LIMIT_NESTING);
  for (size_t i = 0; i < outer->members.count; i++, e->work++) {
    uint32_t member = outer->members.items[i], *seen = &e->seen[slot_of(e, member)];
    if (*seen == e->turn)
      continue;
    if (is_group(member))
      TRY(list_members(e, member, depth + 1, states));
    else
      PUSH(e->scratch, *states, member);
    *seen = e->turn;
  }
  return CM_OK;
}

static cm_status members_of(group_expander *e, uint32_t group, index_list *states) {
  states->count = 0;
  e->turn++;
  if (e->work > LIMIT_GROUP_WORK)
    return refuse(e->in->job, group_at(e, group)->where,
                  "the groups are too many and too large to spell out; split the machine");
  return list_members(e, group, 0, states);
}

/* Gathers what keeps the member, and the groups of this turn around it, from taking the action.
   CM_STOP if nothing does. */
static cm_status gather_denials(group_expander *e, const transition *written, uint32_t member,
                                const char *action) {
  slice key;
  TRY(key_of(e, member, action, &key));
  uint32_t first = map_find(&e->firsts, key);
  for (uint32_t t = first; t != NO_INDEX; t = e->next[t], e->work++) {
    const transition *inner = &written[t];
    if (!inner->guard && !inner->condition)
      return CM_STOP;
    const term *denial = inner->condition ? NULL : guard_negation(e->in->arena, inner->guard);
    if (inner->condition)
      put_premise(&e->condition, inner->condition, false, false);
    else if (!denial)
      return CM_NO_MEMORY;
    else
      PUSH(e->scratch, e->guards, denial);
  }
  const index_list *owners = &e->owners[slot_of(e, member)];
  for (size_t i = 0; i < owners->count; i++, e->work++) {
    size_t slot = slot_of(e, owners->items[i]);
    if (e->seen[slot] == e->turn && e->gathered[slot] != e->gathering) {
      e->gathered[slot] = e->gathering;
      TRY(gather_denials(e, written, owners->items[i], action));
    }
  }
  return CM_OK;
}

static cm_status add_transition(group_expander *e, transition step) {
  while (is_group(step.to))
    step.to = group_at(e, step.to)->members.items[0];
  if (e->machine->transitions.count == LIMIT_TRANSITIONS)
    return refuse(e->in->job, step.where, "a machine has at most %s transitions; split it",
                  grouped(LIMIT_TRANSITIONS).text);
  PUSH(e->in->arena, e->machine->transitions, step);
  return CM_OK;
}

static cm_status inherit(group_expander *e, const transition *written, transition step,
                         uint32_t state) {
  e->guards.count = e->condition.size = 0;
  e->gathering++;
  if (step.guard)
    PUSH(e->scratch, e->guards, step.guard);
  cm_status status = gather_denials(e, written, state, step.action);
  if (status != CM_OK)
    return status == CM_STOP ? CM_OK : status;
  if (e->guards.count)
    NEED(step.guard = guard_conjunction(e->in->arena, e->guards.items, e->guards.count));
  if (e->condition.size) {
    if (step.condition)
      put_premise(&e->condition, step.condition, true, false);
    NEED(buffer_string(&e->condition));
    NEED(step.condition = text_copy(e->in->arena, slice_of(e->condition.bytes)));
  }
  step.from = state;
  return add_transition(e, step);
}

static cm_status expand_transitions(group_expander *e) {
  machine *machine = e->machine;
  const transition *written = machine->transitions.items;
  size_t count = machine->transitions.count;
  index_list states = {0};
  ALLOC(e->scratch, e->next, count);
  for (uint32_t t = 0; t < count; t++) {
    slice key;
    uint32_t first = t;
    TRY(key_of(e, written[t].from, written[t].action, &key));
    TRY(map_intern(&e->firsts, key, &first));
    e->next[t] = first == t ? NO_INDEX : e->next[first];
    e->next[first] = first == t ? NO_INDEX : t;
  }
  memset(&machine->transitions, 0, sizeof machine->transitions);
  for (size_t t = 0; t < count; t++) {
    transition step = written[t];
    size_t before = machine->transitions.count;
    if (!is_group(step.from)) {
      TRY(add_transition(e, step));
      continue;
    }
    NEED(step.arrows = arena_copy(e->in->arena, &machine->arrow_count, 1, sizeof *step.arrows));
    step.arrow_count = 1;
    machine->arrow_count++;
    TRY(members_of(e, step.from, &states));
    for (size_t i = 0; i < states.count; i++)
      TRY(inherit(e, written, step, states.items[i]));
    if (machine->transitions.count == before)
      warn_about(e->in->job, "unreachable-transition", step.where,
                 ABOUT({"transition", step.action, NULL}),
                 "no test can include this transition: each state of '%s' has its own for '%s'",
                 group_at(e, step.from)->name, step.action);
    TRY(job_poll(e->in->job));
  }
  return CM_OK;
}

static cm_status keep_as_written(const fsm_reader *in) {
  const machine *machine = in->machine;
  for (size_t g = 0; g < in->groups.count; g++) {
    const fsm_group *group = &in->groups.items[g];
    written_group kept = {group->name, .where = group->where};
    for (size_t i = 0; i < group->members.count; i++)
      PUSH(in->arena, kept.members, fsm_state_name(in, group->members.items[i]));
    PUSH(in->arena, in->text->groups, kept);
  }
  for (size_t t = 0; t < machine->transitions.count; t++) {
    const transition *step = &machine->transitions.items[t];
    PUSH(
        in->arena, in->text->transitions,
        (transition_statement){fsm_state_name(in, step->from), fsm_state_name(in, step->to), step});
  }
  in->text->entry = machine->entry == NO_INDEX ? NULL : fsm_state_name(in, machine->entry);
  return CM_OK;
}

cm_status fsm_expand_groups(fsm_reader *in) {
  machine *machine = in->machine;
  TRY(keep_as_written(in));
  arena *scratch = arena_child(in->job->arena);
  NEED(scratch);
  group_expander e = {in,
                      scratch,
                      machine,
                      .firsts.arena = scratch,
                      .key.arena = scratch,
                      .condition.arena = scratch};
  index_list states = {0};
  ALLOC(scratch, e.seen, in->groups.count + machine->states.count);
  ALLOC(scratch, e.gathered, in->groups.count);
  ALLOC(scratch, e.owners, in->groups.count + machine->states.count);
  for (uint32_t g = 0; g < in->groups.count; g++) {
    const fsm_group *group = &in->groups.items[g];
    TRY(members_of(&e, FIRST_GROUP + g, &states));
    for (size_t i = 0; i < states.count && group->exit; i++)
      machine->states.items[states.items[i]].exit = true;
    for (size_t i = 0; i < group->members.count; i++)
      PUSH(scratch, e.owners[slot_of(&e, group->members.items[i])], FIRST_GROUP + g);
  }
  while (is_group(machine->entry))
    machine->entry = group_at(&e, machine->entry)->members.items[0];
  TRY(expand_transitions(&e));
  arena_free(scratch);
  return CM_OK;
}
