/* FEEL's names, which may hold spaces, keywords and operators, as in "Pre-bureau risk and score".
   Only the names that a model declares tell where such a one ends. */
#pragma once

#include "base/map.h"
#include "io/syntax/scanner.h"

/* Start one as `feel_names names = {.beginnings.arena = arena};`. */
typedef struct feel_names {
  map beginnings; /* each name, and each run of its first words and symbols */
  LIST(bool) is_whole;
} feel_names;

/* A copy with one space for each run of white space, and none around it; NULL when out of memory.
   All names are compared in this form. */
char *feel_name_copy(arena *arena, slice name);

cm_status feel_names_add(feel_names *names, const char *name);

/* Takes letters, digits, '_', '?' and apostrophes. */
bool feel_scan_word(scanner *text, slice *word);

typedef bool feel_name_filter(void *context, slice name);

/* Takes the longest of the names that `is_visible` accepts, or any of them if that is NULL. */
bool feel_scan_declared(const feel_names *names, scanner *text, feel_name_filter *is_visible,
                        void *context);
