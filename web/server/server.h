/* The HTTP server. Below /TOKEN/ it offers the page's files, and:

     GET  catalog   what the menus offer
     GET  file      the model named on the command line
     PUT  file      saves it
     POST job       runs a job, as job/worker.h describes */
#pragma once

#include <stdatomic.h>

#include "web/server/guard.h"
#include "web/server/model_file.h"

typedef struct server {
  guard guard;
  model_file file, draft;
  atomic_int running_jobs;
  struct MHD_Daemon *daemon;
} server;

/* Listens on the loopback interface, on the guard's port or, for 0, a free one. Sets errno when it
   fails. */
bool server_start(server *workbench);

/* Ends the running jobs too. */
void server_stop(server *workbench);
