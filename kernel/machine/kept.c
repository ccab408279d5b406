#include "kernel/machine/kept.h"

#include "kernel/machine/replay.h"

cm_status keep_valid_tours(const request *request, suite *tests) {
  if (!request->kept)
    return CM_OK;
  reachability reach;
  replayer replay;
  TRY(reachability_open(request, &reach));
  TRY(replayer_open(&reach, &replay));
  size_t before = tests->tests.count, offered = request->kept->tests.count;
  for (size_t i = 0; i < offered; i++) {
    test old = request->kept->tests.items[i];
    const char *why;
    TRY(replay_test(&replay, &old, &why));
    if (why) {
      warn(request->job, "dropped-test", NOWHERE, "kept %s is dropped: %s",
           name_of_test(request->kept, i).text, why);
      continue;
    }
    if (old.flaw)
      warn(request->job, "corrected-test", NOWHERE, "kept %s is corrected: %s",
           name_of_test(request->kept, i).text, old.flaw);
    old.flaw = NULL;
    old.cells = replay.values;
    TRY(suite_add_copy(tests, &old));
  }
  summarize(request->job, "%s of %s kept", grouped(tests->tests.count - before).text,
            grouped(offered).text);
  return CM_OK;
}
