#include "web/server/server.h"

#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>

#include "web/bounds.h"
#include "web/server/assets.h"
#include "web/server/catalog.h"
#include "web/server/draft_file.h"
#include "web/server/relay.h"

/* An admitted request, while its body arrives. */
typedef struct exchange {
  const char *path;
  bytes body;
} exchange;

static const char *type_of(const char *path) {
  static const char *const types[][2] = {{".html", "text/html; charset=utf-8"},
                                         {".css", "text/css; charset=utf-8"},
                                         {".js", "text/javascript; charset=utf-8"},
                                         {".svg", "image/svg+xml"}};
  for (size_t i = 0; i < sizeof types / sizeof *types; i++)
    if (strcmp(strrchr(path, '.'), types[i][0]) == 0)
      return types[i][1];
  return TYPE_BYTES;
}

static reply send_page_file(struct MHD_Connection *connection, const char *path) {
  for (const asset *file = page_files; file->path; file++)
    if (strcmp(file->path, path) == 0)
      return reply_with(connection, MHD_HTTP_OK, type_of(file->path),
                        response_of(file->bytes, file->size, NULL, NULL));
  return reply_text(connection, MHD_HTTP_NOT_FOUND, "there is no such page");
}

static reply route(server *workbench, struct MHD_Connection *connection, const char *method,
                   const exchange *request) {
  const char *path = request->path;
  bool is_file = workbench->file.path && strcmp(path, "file") == 0;
  bool is_draft = workbench->draft.path && strcmp(path, "draft") == 0;
  if (strcmp(method, "POST") == 0 && strcmp(path, "job") == 0)
    return relay_job(&workbench->running_jobs, connection, &request->body);
  if (strcmp(method, "PUT") == 0 && is_file)
    return model_file_save(&workbench->file, connection, &request->body);
  if (strcmp(method, "PUT") == 0 && is_draft)
    return draft_file_save(&workbench->draft, connection, &request->body);
  if (strcmp(method, "GET") != 0)
    return reply_text(connection, MHD_HTTP_METHOD_NOT_ALLOWED, "that cannot be done here");
  if (is_file || is_draft)
    return model_file_send(is_file ? &workbench->file : &workbench->draft, connection);
  if (strcmp(path, "catalog") == 0)
    return catalog_send(&workbench->file, connection);
  return send_page_file(connection, *path ? path : "index.html");
}

/* Judges a request by its headers, before any of its body is read. */
static reply admit(server *workbench, struct MHD_Connection *connection, const char *method,
                   const char *url, void **state) {
  const char *path = guard_admit(&workbench->guard, connection, method, url);
  if (!path || *path != '/')
    return reply_text(connection, MHD_HTTP_FORBIDDEN,
                      "Open the whole address that 'casemill serve' printed, with its last slash. "
                      "Each start has a new one, where any unsaved work is offered back.");
  const char *length = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Content-Length");
  if (length && strtoull(length, NULL, 10) > REQUEST_BYTES)
    return reply_text(connection, MHD_HTTP_CONTENT_TOO_LARGE, "the model is too large");
  exchange *request = malloc(sizeof *request);
  if (!request)
    return MHD_NO;
  *request = (exchange){path + 1, {.bound = REQUEST_BYTES}};
  *state = request;
  return MHD_YES;
}

/* Called for a request's headers, for each piece of its body, and once more at its end. */
static reply on_request(void *context, struct MHD_Connection *connection, const char *url,
                        const char *method, const char *version, const char *piece,
                        size_t *piece_size, void **state) {
  (void)version;
  exchange *request = *state;
  if (!request)
    return admit(context, connection, method, url, state);
  if (*piece_size == 0)
    return route(context, connection, method, request);
  bool added = bytes_add(&request->body, piece, *piece_size);
  *piece_size = 0;
  return added ? MHD_YES : MHD_NO;
}

static void on_completed(void *context, struct MHD_Connection *connection, void **state,
                         enum MHD_RequestTerminationCode reason) {
  (void)context, (void)connection, (void)reason;
  exchange *request = *state;
  if (request)
    bytes_free(&request->body);
  free(request);
}

bool server_start(server *workbench) {
  if (!guard_draw_token(&workbench->guard))
    return false;
  int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  struct sockaddr_in address = {.sin_family = AF_INET,
                                .sin_port = htons(workbench->guard.port),
                                .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
  socklen_t size = sizeof address;
  if (listener < 0 || setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
      bind(listener, (struct sockaddr *)&address, size) != 0 || listen(listener, SOMAXCONN) != 0 ||
      getsockname(listener, (struct sockaddr *)&address, &size) != 0)
    return false;
  workbench->guard.port = ntohs(address.sin_port);
  workbench->daemon = MHD_start_daemon(
      MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD, 0, NULL, NULL, on_request,
      workbench, MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_NOTIFY_COMPLETED, on_completed,
      NULL, MHD_OPTION_CONNECTION_LIMIT, (unsigned)CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT,
      (unsigned)IDLE_SECONDS, MHD_OPTION_END);
  return workbench->daemon != NULL;
}

void server_stop(server *workbench) { MHD_stop_daemon(workbench->daemon); }
