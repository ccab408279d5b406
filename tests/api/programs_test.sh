# Programs against the shared library: one written for 0.1.0 prints what it did then, built with
# that header or with today's; and each example of docs/library.md prints the text that follows it.
# shellcheck source=tests/support/shell.sh disable=SC2016
source "$(dirname "$0")/../support/shell.sh"
# A sanitized library needs its runtime in the program too.
! grep -q 'CASEMILL_SANITIZE:STRING=.' "$build/CMakeCache.txt" || exit 77

prints() {
  cc -std=c17 -Wall -Wextra -Werror -I"$1" "$2" -L"$build" -lcasemill -o program
  LD_LIBRARY_PATH=$build ./program | diff "$3" -
}

released=$root/tests/api/released
prints "$released" "$released/program.c" "$released/output.txt"
prints "$root/include" "$released/program.c" "$released/output.txt"

awk '/^```c$/ { file = ++n ".c"; next }
     /^```text$/ { file = n ".txt"; next }
     /^```/ { file = "" }
     file { print > file }' "$root/docs/library.md"
for example in [0-9]*.c; do
  prints "$root/include" "$example" "${example%.c}.txt"
done
