#!/usr/bin/env bash
# Has pytest, cmocka and JUnit 5 run the scaffolds of awkward models, unfilled and filled in.
# Exits with 77, which CTest reports as skipped, where a tool is missing.
# shellcheck source=tests/support/shell.sh
source "$(dirname "$0")/../../support/shell.sh"
here=$root/tests/io/scaffold
python=/usr/bin/python3
jars=$(printf '%s:' /usr/share/java/{junit-{jupiter,platform}-*[a-z],opentest4j*[a-z],picocli,apiguardian-api}.jar)

need() {
  "$@" >/dev/null 2>&1 || { echo "skipped, as this fails: $*"; exit 77; }
}
need "$python" -m pytest --version
need pkg-config cmocka
need command -v javac
need test -f /usr/share/java/junit-platform-console.jar

# Each run_* FOLDER runs the folder's tests, and prints "passed failed".
run_pytest() {
  "$python" -m pytest -q --tb=line -p no:cacheprovider -rA "$1" >"$1/log" 2>&1 || true
  echo "$(grep -c ^PASSED "$1/log") $(grep -c ^FAILED "$1/log")"
}

run_cmocka() {
  : >"$1/log"
  for tests in "$1"/*_test.c; do
    cc -std=c11 -Wall -Wextra -Wpedantic -Wno-overlength-strings -Werror "$tests" \
      "${tests%_test.c}_adapter.c" -lcmocka -o "$1/program"
    "$1/program" >>"$1/log" 2>&1 || true
  done
  local run passed
  run=$(grep -c '^\[ RUN' "$1/log")
  passed=$(grep -c '^\[ *OK' "$1/log" || true)
  echo "$passed $((run - passed))"
}

run_junit() {
  LC_ALL=C javac -J-XX:TieredStopAtLevel=1 -cp "$jars" -d "$1/classes" "$1"/*.java
  java -XX:TieredStopAtLevel=1 -cp "$jars:$1/classes" org.junit.platform.console.ConsoleLauncher \
    --scan-classpath "$1/classes" --details=summary >"$1/log" 2>&1 || true
  awk '/tests successful/ { passed = $2 } /tests failed/ { print passed, $2 }' "$1/log"
}

# expect_results FRAMEWORK FOLDER "PASSED FAILED"
expect_results() {
  local got
  got=$("run_$1" "$2")
  [ "$got" = "$3" ] || fail "$2: passed and failed are $got, not $3: $(tail -n 40 "$2/log")"
}

count_tests() {
  for model in "$@"; do casemill generate "$model" --format jsonl 2>/dev/null; done | wc -l
}

# One test with more calls than a Java method holds, and a text longer than a Java constant.
{
  printf 'token say(text)\nentry s0\ns0 -> s1: first / say("%s")\n' "$(printf '中%.0s' {1..23000})"
  for i in {1..70}; do echo "s$i -> s$((i + 1)): next / many()"; done
  echo "function many(): $(printf 'say("x"), %.0s' {1..99})say(\"y\")"
} >long.fsm

# More tests than one Java class gets.
printf '%s: %s\n' A "$(seq -s, 30)" B "$(seq -s, 40)" >many.pict

an_unfilled_stub_fails() {
  for model in "$here"/models/*; do
    casemill scaffold "$model" --for "$1" -o "$1/unfilled" 2>/dev/null
  done
  expect_results "$1" "$1/unfilled" "0 $(count_tests "$here"/models/*)"
  has "$1/unfilled/log" "fill in the stub"
}

# The filled adapters write what they are told to say into a file, and answer as the models expect.
values_reach_the_adapter_as_they_are() {
  local models=("$here"/models/{names.fsm,outputs.dot,rules.ceg} long.fsm many.pict)
  for model in "${models[@]}"; do
    casemill scaffold "$model" --for "$1" -o "$1/filled" 2>/dev/null
  done
  "$python" "$here/fill.py" "$1/filled" "$scratch/$1/said" "cannot be seen"
  expect_results "$1" "$1/filled" "$(count_tests "${models[@]}") 0"
  for model in "$here/models/names.fsm" long.fsm; do
    casemill generate "$model" --format jsonl 2>/dev/null
  done | "$python" -c '
import json, sys
calls = [call for line in sys.stdin for step in json.loads(line)["steps"] for call in step.get("calls", [])]
meant = sorted(call["args"][0] for call in calls if call["token"] == "say")
sys.exit(meant != sorted(open(sys.argv[1], encoding="utf-8").read().splitlines()))' "$1/said"
}

a_changed_model_keeps_the_adapter_and_names_new_stubs() {
  printf 'entry a\na -> b: old\n' >door.fsm
  casemill scaffold door.fsm --for "$1" -o "$1/changed" 2>/dev/null
  "$python" "$here/fill.py" "$1/changed" /dev/null b
  local adapter=("$1"/changed/*dapter.*)
  [ "$1" != junit ] || sed -i '1i package shop.door;' "${adapter[0]}"
  cp "${adapter[0]}" before
  echo 'a -> c: added' >>door.fsm
  casemill scaffold door.fsm --for "$1" -o "$1/changed" 2>messages
  cmp "${adapter[0]}" before
  has messages "no stub for action added"
  has messages "lacks 1 stub"
  expect_results "$1" "$1/changed" "1 1"
}

empty_stubs_pass_no_test() {
  printf 'entry a\na -> b: go\n' >walk.fsm
  printf 'A: 1, ~2\nB: 3\n' >rows.pict
  local models=(walk.fsm rows.pict "$root/examples/webshop.json")
  for model in "${models[@]}"; do
    casemill scaffold "$model" --for "$1" -o "$1/empty" 2>/dev/null
  done
  "$python" "$here/fill.py" "$1/empty" /dev/null
  expect_results "$1" "$1/empty" "0 $(count_tests "${models[@]}")"
}

# The adapter always reports b, which is right for one test, and for the other only at its end.
a_wrongly_accepted_action_fails_its_test() {
  printf 'entry a\na -> a: go when ready\n' >gate.fsm
  local answer results
  for answer in refused accepted; do
    casemill scaffold gate.fsm --strategy refusals --for "$1" -o "$1/$answer" 2>/dev/null
    REFUSES=$answer "$python" "$here/fill.py" "$1/$answer" /dev/null a
    [[ $answer == refused ]] && results="1 0" || results="0 1"
    expect_results "$1" "$1/$answer" "$results"
  done
}

the_state_is_checked_after_each_step() {
  printf 'entry a\na -> b: straight\na -> c: aside\nc -> b: back\n' >fork.fsm
  casemill scaffold fork.fsm --for "$1" -o "$1/states" 2>/dev/null
  "$python" "$here/fill.py" "$1/states" /dev/null b
  expect_results "$1" "$1/states" "1 1"
}

# The adapters compute a fee and a date as the model does, but give a fee of 0 in place of none.
results_have_their_types() {
  local folder=$1/typed
  printf '%s\n' 'input sum: 0.00..99.99' 'input on: 2027-01-01..2027-01-20' \
    'output fee: 0.000..999.999' 'output due: 2027-01-01..2027-01-31' \
    'if sum > 10 then fee = 2 * sum' 'let due = on' >bill.ceg
  casemill scaffold bill.ceg --for "$1" -o "$folder" 2>/dev/null
  local adapter=("$here/typed/$1"/*)
  cp "${adapter[0]}" "$folder/$(basename "${adapter[0]}" .in)"
  local empty
  empty=$(casemill generate bill.ceg --format jsonl 2>/dev/null | grep -c '"fee": null')
  expect_results "$1" "$folder" "$(($(count_tests bill.ceg) - empty)) $empty"
}

for framework in pytest cmocka junit; do
  results_have_their_types "$framework"
  an_unfilled_stub_fails "$framework"
  empty_stubs_pass_no_test "$framework"
  the_state_is_checked_after_each_step "$framework"
  a_wrongly_accepted_action_fails_its_test "$framework"
  values_reach_the_adapter_as_they_are "$framework"
  a_changed_model_keeps_the_adapter_and_names_new_stubs "$framework"
  echo "$framework runs its scaffolds"
done

casemill scaffold door.fsm --for pytest 2>/dev/null
echo "someone's own tests" >test_door.py
expect 2 casemill scaffold door.fsm --for pytest
has err "test_door.py is not from casemill"
has test_door.py "someone's own tests"
