/* The commands that have a command line of their own. Each returns the exit status. */
#pragma once

/* `arguments` starts at the model, and ends with NULL. */
int pict_command(int count, char **arguments);

/* Replaces this process with the workbench's; `arguments` starts after "serve". */
int serve_command(int count, char **arguments);
