/* What this process may use: the machine's resources, less a container's limits. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* `root` is "" but in tests, which lay out /proc and /sys in a folder. */

/* The CPU quota in cores, rounded up; SIZE_MAX where there is none. */
size_t container_cores(const char *root);

/* UINT64_MAX where there is no limit. */
uint64_t container_memory(const char *root);

/* The cap on a job that sets none: three quarters of what the process may have. */
uint64_t default_memory_cap(void);
