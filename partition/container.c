#include "partition/container.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/text.h"

enum { SMALL_FILE = 4096 };

static bool read_small(const char *folder, const char *name, char text[static SMALL_FILE]) {
  char path[2 * PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return false;
  ssize_t size = read(file, text, SMALL_FILE - 1);
  close(file);
  text[MAX(size, 0)] = '\0';
  return size > 0;
}

/* The file's first or second number; 0 for "max", -1 or no file. */
static uint64_t read_number(const char *folder, const char *name, bool second) {
  char text[SMALL_FILE], *end;
  if (!read_small(folder, name, text))
    return 0;
  long long number = strtoll(text, &end, 10);
  if (second)
    number = strtoll(end, NULL, 10);
  return (uint64_t)MAX(number, 0);
}

static uint64_t cores_of(const char *group, bool unified) {
  uint64_t quota = read_number(group, unified ? "cpu.max" : "cpu.cfs_quota_us", false);
  if (!quota)
    return 0;
  uint64_t period = read_number(group, unified ? "cpu.max" : "cpu.cfs_period_us", unified);
  return period ? divide_up(quota, period) : 0;
}

static uint64_t memory_of(const char *group, bool unified) {
  return read_number(group, unified ? "memory.max" : "memory.limit_in_bytes", false);
}

static bool lists(slice names, const char *name) {
  for (slice each; slice_split(&names, ',', &each);)
    if (slice_is(each, name))
      return true;
  return false;
}

/* The least limit of our control group and those above it, under cgroup v1 or v2. */
static uint64_t least_limit(const char *root, const char *controller,
                            uint64_t (*limit_of)(const char *group, bool unified)) {
  char groups[SMALL_FILE], folder[PATH_MAX];
  uint64_t least = UINT64_MAX;
  if (!read_small(root, "proc/self/cgroup", groups))
    return least;
  for (slice rest = slice_of(groups), path, names; slice_split(&rest, '\n', &path);) {
    slice_split(&path, ':', &names);
    if (!slice_split(&path, ':', &names) || !path.size || (names.size && !lists(names, controller)))
      continue;
    for (size_t end = path.size + 1; end--;) {
      if (end < path.size && (path.start[end] != '/' || path.size == 1))
        continue;
      snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s%.*s", root, names.size ? controller : "",
               (int)end, path.start);
      uint64_t limit = limit_of(folder, !names.size);
      least = limit ? MIN(least, limit) : least;
    }
  }
  return least;
}

size_t container_cores(const char *root) { return least_limit(root, "cpu", cores_of); }

uint64_t container_memory(const char *root) { return least_limit(root, "memory", memory_of); }

uint64_t default_memory_cap(void) {
  uint64_t machine = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
  uint64_t container = container_memory("");
  struct rlimit addresses = {RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &addresses);
  return MIN(MIN(machine, container), addresses.rlim_cur) / 4 * 3;
}
