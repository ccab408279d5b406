/* The token is part of every path, not a cookie: a browser sends a cookie to every port of a host,
   and so to other users' servers. */
#include "web/server/guard.h"

#include <stdio.h>
#include <string.h>
#include <sys/random.h>

bool guard_draw_token(guard *gate) {
  unsigned char secret[TOKEN_LENGTH / 2];
  if (getrandom(secret, sizeof secret, 0) != sizeof secret)
    return false;
  for (size_t i = 0; i < sizeof secret; i++)
    snprintf(gate->token + 2 * i, 3, "%02x", secret[i]);
  return true;
}

/* Takes the same time wherever the first difference is. */
static bool starts_with_token(const guard *gate, const char *text) {
  if (strnlen(text, TOKEN_LENGTH) < TOKEN_LENGTH)
    return false;
  unsigned difference = 0;
  for (size_t i = 0; i < TOKEN_LENGTH; i++)
    difference |= (unsigned char)(text[i] ^ gate->token[i]);
  return difference == 0;
}

static bool names_this_server(const guard *gate, const char *scheme, const char *address) {
  static const char *const hosts[] = {"127.0.0.1", "localhost"};
  for (size_t i = 0; address && i < sizeof hosts / sizeof *hosts; i++) {
    char own[32];
    snprintf(own, sizeof own, "%s%s:%u", scheme, hosts[i], gate->port);
    if (strcmp(address, own) == 0)
      return true;
  }
  return false;
}

const char *guard_admit(const guard *gate, struct MHD_Connection *connection, const char *method,
                        const char *url) {
  const char *host = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Host");
  const char *origin = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Origin");
  /* Browsers leave Origin out of a plain GET, and of nothing else. */
  bool own_page = origin ? names_this_server(gate, "http://", origin) : strcmp(method, "GET") == 0;
  if (!names_this_server(gate, "", host) || !own_page)
    return NULL;
  return url[0] == '/' && starts_with_token(gate, url + 1) ? url + 1 + TOKEN_LENGTH : NULL;
}
