# The default suite of a rule book fails each bug of a program that was written apart from it.
# shellcheck source=tests/support/shell.sh
source "$(dirname "$0")/../support/shell.sh"

example=$root/examples/car-hire
expect 0 casemill generate "$example/car_hire.ceg" -o suite.jsonl
expect 0 python3 "$example/car_hire.py" <suite.jsonl
has out '^ 0 no bug: passes$'
[[ $(grep -c ': fails ' out) == 20 ]] || fail "$(grep ': passes' out)"
