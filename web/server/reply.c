#include "web/server/reply.h"

#include <string.h>

/* Trusted Types make the browser itself refuse to turn any text into markup. */
static const char *const confinement[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
     "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
     "require-trusted-types-for 'script'"},
    {"Cross-Origin-Opener-Policy", "same-origin"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"},
    {"Cache-Control", "no-store"},
};

reply reply_with(struct MHD_Connection *connection, unsigned status, const char *type,
                 struct MHD_Response *response) {
  if (!response)
    return MHD_NO;
  reply result = MHD_add_response_header(response, "Content-Type", type);
  for (size_t i = 0; result == MHD_YES && i < sizeof confinement / sizeof *confinement; i++)
    result = MHD_add_response_header(response, confinement[i][0], confinement[i][1]);
  if (result == MHD_YES)
    result = MHD_queue_response(connection, status, response);
  MHD_destroy_response(response);
  return result;
}

struct MHD_Response *response_of(const void *start, size_t size, const char *header,
                                 const char *value) {
  struct MHD_Response *response =
      MHD_create_response_from_buffer(size, (void *)start, MHD_RESPMEM_MUST_COPY);
  if (response && header && MHD_add_response_header(response, header, value) != MHD_YES) {
    MHD_destroy_response(response);
    return NULL;
  }
  return response;
}

reply reply_text(struct MHD_Connection *connection, unsigned status, const char *text) {
  return reply_with(connection, status, "text/plain; charset=utf-8",
                    response_of(text, strlen(text), NULL, NULL));
}
