/* The XML parts of an Office Open XML file, which is a ZIP archive (ECMA-376, part 2). */
#pragma once

#include "base/text.h"
#include "io/syntax/xml.h"

enum { LIMIT_UNPACKED_BYTES = 32 << 20 }; /* of the parts that are read, together */

typedef struct office_package {
  job *job;
  arena *arena; /* which the archive and its parts live in */
  const char *name;
  struct zip *archive;
  size_t unpacked;
} office_package;

/* The bytes must outlive the arena. */
cm_status package_open(job *job, arena *arena, const char *name, slice bytes,
                       office_package *package);

cm_status package_read(office_package *package, const char *path, const xmlNode **root);

/* The path of the part that `from` refers to by this id, or else by a type that ends so; "" is the
   package itself. `*path` is NULL if there is none. */
cm_status package_follow(office_package *package, const char *from, const char *id,
                         const char *type, const char **path);

cm_status package_damaged(const office_package *package, const char *reason);
