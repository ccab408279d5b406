/* Walks each tour of the old machine through the new one. */
#include "kernel/diff/machine_pair.h"

typedef struct tour_replay {
  machine_pair *pair;
  arena *arena;
  cell *data;
  configuration_set at[VERSIONS];
  buffer why; /* empty while the new version does the same */
} tour_replay;

static void put_lack(tour_replay *replay, uint32_t wanted) {
  if (wanted != NO_INDEX)
    buffer_format(&replay->why, "it lacks a value for %s",
                  replay->pair->variables.items[wanted].name);
}

static cm_status replay_step(tour_replay *replay, uint32_t index, uint32_t taken) {
  const machine *old = &replay->pair->task->of[OLD_VERSION]->model->machine;
  const transition *step = &old->transitions.items[taken];
  move_list moves[VERSIONS];
  uint32_t wanted = NO_INDEX;
  for (version side = 0; side < VERSIONS; side++)
    TRY(list_moves(replay->pair, side, &replay->at[side], replay->data, replay->arena, &moves[side],
                   &wanted));
  put_lack(replay, wanted);
  const machine_move *label = NULL;
  for (size_t i = 0; i < moves[OLD_VERSION].count; i++) {
    const transition *alike = &old->transitions.items[moves[OLD_VERSION].items[i].transition];
    if (alike == step || (!label && alike->to == step->to && !strcmp(alike->action, step->action)))
      label = &moves[OLD_VERSION].items[i];
  }
  if (wanted != NO_INDEX || (!label && !step->refused)) {
    buffer_text(&replay->why, wanted != NO_INDEX ? "" : "the old version cannot walk it either");
    return CM_OK;
  }
  const transition *offered = replay->pair->of[NEW_VERSION].own.transitions.items;
  bool accepts = false;
  for (size_t i = 0; i < moves[NEW_VERSION].count; i++)
    accepts |= !strcmp(step->action, offered[moves[NEW_VERSION].items[i].transition].action);
  if (step->refused) {
    if (accepts)
      buffer_format(&replay->why, "step %u, %s, is no longer refused", index + 1, step->action);
    return CM_OK;
  }
  replay->at[OLD_VERSION] = replay->at[NEW_VERSION] = (configuration_set){0};
  PUSH(replay->arena, replay->at[OLD_VERSION], label->to);
  for (size_t i = 0; i < moves[NEW_VERSION].count; i++)
    if (!compare_moves(&moves[NEW_VERSION].items[i], label))
      PUSH(replay->arena, replay->at[NEW_VERSION], moves[NEW_VERSION].items[i].to);
  if (replay->at[NEW_VERSION].count)
    return CM_OK;
  const char *now = responses_to(replay->arena, &moves[NEW_VERSION], label->action);
  NEED(now);
  buffer_format(&replay->why, "at step %u, %s%s, the new version %s%s", index + 1, label->action,
                label->response, accepts ? "has " : "", now);
  return CM_OK;
}

static cm_status replay_tour(tour_replay *replay, const test *tour) {
  machine_pair *pair = replay->pair;
  const layout *columns = pair->task->of[OLD_VERSION]->columns;
  uint32_t wanted = NO_INDEX;
  ALLOC(replay->arena, replay->data, pair->variables.count);
  memset(replay->data, 0xff, pair->variables.count * sizeof *replay->data);
  for (size_t i = 0; i < columns->count && !replay->why.size; i++) {
    uint32_t joint = pair->of[OLD_VERSION].variable_at[i];
    const char *text = test_text(columns, tour, i);
    uint32_t place = map_find(&pair->value_places.items[joint], slice_of(text));
    if (tour->cells[i] != CELL_NONE && place == NO_INDEX)
      buffer_format(&replay->why, "%s has no value %s", columns->items[i].name, text);
    else if (tour->cells[i] != CELL_NONE)
      replay->data[joint] = (cell)place;
  }
  if (!replay->why.size && requirements_hold(pair, NEW_VERSION, replay->data, &wanted) == TRUTH_NO)
    buffer_text(&replay->why, "its data breaks a requirement");
  for (version side = 0; side < VERSIONS; side++)
    TRY(first_configuration(pair, side, replay->arena, &replay->at[side]));
  for (uint32_t i = 0; i < tour->step_count && !replay->why.size; i++)
    TRY(replay_step(replay, i, tour->steps[i]));
  if (!replay->why.size && may_end(pair, OLD_VERSION, &replay->at[OLD_VERSION]) &&
      !may_end(pair, NEW_VERSION, &replay->at[NEW_VERSION]))
    buffer_text(&replay->why, "it no longer ends at an exit");
  return CM_OK;
}

cm_status find_stale_tours(machine_pair *pair) {
  const diff_task *task = pair->task;
  arena *scratch;
  NEED(scratch = arena_child(task->job->arena));
  for (size_t i = 0; i < task->tests->tests.count; i++) {
    tour_replay replay = {pair, scratch, .why.arena = task->found->arena};
    TRY(progress(task->job, "replaying tests", (double)i / (double)task->tests->tests.count));
    TRY(replay_tour(&replay, &task->tests->tests.items[i]));
    if (replay.why.size || replay.why.failed)
      TRY(add_stale_test(task, i, buffer_string(&replay.why)));
    arena_clear(scratch);
  }
  return CM_OK;
}
