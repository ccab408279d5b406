#include "tests/support/feed.h"

#ifndef FUZZED_FORMAT
#define FUZZED_FORMAT "ceg"
#endif

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  if (!reader_behaves(FUZZED_FORMAT, (slice){(const char *)bytes, size}))
    __builtin_trap();
  return 0;
}
