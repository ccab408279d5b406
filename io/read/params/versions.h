/* Noticing version numbers, which neither numbers nor text put in their order: as a number 3.10 is
   below 3.9, and as text so is 3.10.1. */
#pragma once

#include "base/text.h"

typedef enum version_evidence { NOT_VERSIONS, PERHAPS_VERSIONS, ONLY_VERSIONS } version_evidence;

/* Runs of digits, joined by dots. */
bool is_version(const char *text);

/* Negative, zero or positive, comparing run by run. */
int compare_versions(const char *a, const char *b);

/* What values in their declared order look like. */
version_evidence look_like_versions(const char *const *texts, size_t count);
