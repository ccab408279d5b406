#include "base/held_messages.h"

static cm_status keep_copy(held_messages *held, cm_message message) {
  arena *arena = held->job.arena;
  TRY(message_copy(arena, &message));
  PUSH(arena, held->messages, message);
  return CM_OK;
}

static void hold(void *context, const cm_message *message) {
  held_messages *held = context;
  held->failed |= keep_copy(held, *message) != CM_OK;
}

void hold_messages(job *parent, arena *arena, held_messages *held) {
  *held = (held_messages){
      .job = {arena, arena, .threads = 1, .summary.arena = arena, .allowed = parent->allowed,
              .parent = parent->parent ? parent->parent : parent, .lock = PTHREAD_MUTEX_INITIALIZER,
              .on_message = hold, .message_context = held}};
}

cm_status send_held_messages(job *parent, held_messages *held, uint32_t fixed_lines,
                             uint32_t shift) {
  for (size_t i = 0; i < held->messages.count; i++) {
    const cm_message *each = &held->messages.items[i];
    source file = {.name = each->file};
    bool moves = each->line > fixed_lines;
    location where = {each->file ? &file : NULL, each->line + (moves ? shift : 0), each->column};
    subject_list about = {(cm_subject *)each->subjects, .count = each->subject_count};
    if (each->level == CM_ERROR || moves || !shift)
      job_send(parent, each->level, each->kind, where, about, "%s", each->text);
  }
  for (size_t kind = 0; message_kind_at(kind); kind++)
    if (held->job.alike[kind].unshown)
      count_unshown(parent, message_kind_at(kind), held->job.alike[kind].unshown);
  return held->failed ? CM_NO_MEMORY : CM_OK;
}
