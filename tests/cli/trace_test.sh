# trace against brute force.
# shellcheck source=tests/support/shell.sh
source "$(dirname "$0")/../support/shell.sh"

expect 0 python3 -B "$root/tests/cli/trace_test.py"
