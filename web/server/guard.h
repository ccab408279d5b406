/* Who may talk to the server: a page that it served, opened from the address that it printed. */
#pragma once

#include <microhttpd.h>
#include <stdbool.h>

enum { TOKEN_LENGTH = 32 };

typedef struct guard {
  uint16_t port;
  char token[TOKEN_LENGTH + 1];
} guard;

bool guard_draw_token(guard *gate);

/* The part of `url` after the token, or NULL if the request is to be refused. */
const char *guard_admit(const guard *gate, struct MHD_Connection *connection, const char *method,
                        const char *url);
