/* CaDiCaL behind functions that throw nothing. Its own C interface lets bad_alloc abort. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cadical cadical;

enum { CADICAL_FAILED = -1, CADICAL_UNKNOWN = 0, CADICAL_YES = 10, CADICAL_NO = 20 };

/* A search ends once `should_stop(context)` is true. NULL when out of memory. */
cadical *cadical_new(bool (*should_stop)(void *context), void *context);
void cadical_free(cadical *sat);

/* 0 ends a clause. Running out of memory in these shows in the next `cadical_solve`. */
void cadical_add(cadical *sat, int literal);
void cadical_prefer(cadical *sat, int literal);

int cadical_solve(cadical *sat, const int *assumed, size_t count, int conflicts);
bool cadical_value(cadical *sat, int literal);
bool cadical_blames(cadical *sat, int literal);

#ifdef __cplusplus
}
#endif
