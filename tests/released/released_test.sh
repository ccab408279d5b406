# Models and suites as version 0.1.0 saved them open whole. Never save these files again.
# shellcheck source=tests/support/shell.sh
source "$(dirname "$0")/../support/shell.sh"

# opens_whole MODEL TESTS: each saved form runs all of its tests, and expects what the model does.
opens_whole() {
  local model=$root/tests/released/$1
  local suite=${model%.*}.suite
  for form in xml csv jsonl; do
    expect 0 casemill run "$model" --suite "$suite.$form" -- true
    has out "^$2 passed, 0 failed$"
    lacks err warning
    expect 0 casemill generate "$model" --keep "$suite.$form"
    has err "$2 of $2 kept"
    lacks err warning
  done
  expect 0 casemill run "$suite.xml" --suite "$suite.xml" -- true
  has out "^$2 passed, 0 failed$"
  lacks err warning
}

opens_whole fare.ceg 9
opens_whole postage.csv 9
opens_whole credit.dmn 9
opens_whole browsers.pict 18
opens_whole checkout.fsm 11
