# Each folder includes only from those before it, and the programs only the public header.
# shellcheck source=tests/support/shell.sh
source "$(dirname "$0")/support/shell.sh"
cd "$root"

only_from() {
  ! grep -rnE --include='*.[ch]' --include='*.cpp' --exclude-dir=node_modules '^#include "' "$1" |
    grep -vE "\"(casemill\.h|($2)/)" || fail "$1 may include only from: $2"
}

before=base
for folder in base simd partition model kernel io run api; do
  before+="|$folder"
  only_from $folder "$before"
done
only_from cli cli
only_from web web
only_from mpi 'mpi|cli'

# The library never prints or exits.
! grep -rnE '\b(f?printf|f?puts|putchar|perror|exit|abort) ?\(' \
  base simd partition model kernel io run api --include='*.[ch]' | grep -v '"[^"]*\(printf\|puts\|exit\)' ||
  fail 'the library prints or exits'
