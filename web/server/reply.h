/* Responses, each with the headers that confine the page. */
#pragma once

#include <microhttpd.h>

typedef enum MHD_Result reply;

#define TYPE_BYTES "application/octet-stream"

/* Takes over `response`, which may be NULL. */
reply reply_with(struct MHD_Connection *connection, unsigned status, const char *type,
                 struct MHD_Response *response);

/* A response that holds a copy of the bytes and, unless `header` is NULL, that header. */
struct MHD_Response *response_of(const void *start, size_t size, const char *header,
                                 const char *value);

reply reply_text(struct MHD_Connection *connection, unsigned status, const char *text);
