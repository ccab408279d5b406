# The commands that the docs show do what the docs say, and their links lead somewhere.
# shellcheck source=tests/support/shell.sh
source "$(dirname "$0")/support/shell.sh"
python3 "$root/tests/support/run_docs.py" "$root"
