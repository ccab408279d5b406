#include "run/command_words.h"

static placeholder *placeholder_at(const char *text, placeholder *places, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (!strncmp(text, places[i].name, strlen(places[i].name)))
      return &places[i];
  return NULL;
}

cm_status split_command(job *job, arena *arena, const char *option, const char *command,
                        placeholder *places, size_t place_count, text_list *arguments) {
  while (*(command += strspn(command, " "))) {
    buffer word = {.arena = arena};
    char quote = 0;
    while (*command && (quote || *command != ' ')) {
      placeholder *place = placeholder_at(command, places, place_count);
      if (place) {
        buffer_text(&word, place->value);
        place->used = true;
      } else if (quote ? *command == quote : *command == '"' || *command == '\'') {
        quote = (char)(quote ? 0 : *command);
      } else {
        buffer_char(&word, *command);
      }
      command += place ? strlen(place->name) : 1;
    }
    if (quote)
      return invalid(job, NOWHERE, "a quote in %s is never closed", option);
    NEED(buffer_string(&word));
    PUSH(arena, *arguments, buffer_string(&word));
  }
  return arguments->count ? CM_OK
                          : invalid(job, NOWHERE, "%s needs a command, such as 'pict'", option);
}
