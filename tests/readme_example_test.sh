# The README's C example compiles against the shared library and prints what the README says.
# shellcheck source=tests/support/shell.sh disable=SC2016
source "$(dirname "$0")/support/shell.sh"
# A sanitized library needs its runtime in the program too.
! grep -q 'CASEMILL_SANITIZE:STRING=.' "$build/CMakeCache.txt" || exit 77

sed -n '/^```c$/,/^```$/{/^```/!p}' "$root/README.md" >example.c
cc -std=c17 -Wall -Wextra -Werror -I"$root/include" example.c -L"$build" -lcasemill -o example
expect 0 env LD_LIBRARY_PATH="$build" ./example
(($(grep -c '^test [0-9]: OS=' out) == 6)) || fail "$(cat out)"

for library in "-D $build/libcasemill.so" "-g $build/libcasemill.a"; do
  # shellcheck disable=SC2086
  nm --defined-only -j $library | grep -v -e '^$' -e ':$' | sort >exported
  grep -oE '\bcm_[a-z_]+\(' "$root/include/casemill.h" | grep -v _callback | tr -d '(' | sort -u |
    diff - exported
done
