#include "cli/commands.h"
__attribute__((weak)) int serve_command(int c, char **a) { return 70 + !a * c; }
