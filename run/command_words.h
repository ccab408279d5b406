/* An option's command as a list of arguments. No shell reads it. */
#pragma once

#include "base/job.h"

typedef struct placeholder {
  const char *name, *value; /* "{model}", and what stands for it */
  bool used;
} placeholder;

/* Splits at spaces outside quotes, and fills the placeholders in. `option` is for messages. */
cm_status split_command(job *job, arena *arena, const char *option, const char *command,
                        placeholder *places, size_t place_count, text_list *arguments);
