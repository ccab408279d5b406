#!/usr/bin/env bash
# `casemill pict` keeps PICT's options, output, message prefixes and exit statuses.
set -u
casemill=$(realpath "$1")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder" || exit 1
failures=0

# expect STATUS PATTERN ARGUMENT...: PATTERN is a glob over both outputs, a tab shown as "|".
expect() {
  local status=$1 pattern=$2 said found
  shift 2
  said=$("$casemill" pict "$@" 2>&1)
  found=$?
  # shellcheck disable=SC2053
  if [[ $found != "$status" || $(tr '\t\n' '| ' <<<"$said") != $pattern ]]; then
    printf 'pict %s: status %s, and said:\n%s\n' "$*" "$found" "$said"
    failures=$((failures + 1))
  fi
}

printf 'A: 1, 2\nB: x, y, ~z\n' >plain.txt
printf 'A: a"b/c; !d\n' >marks.txt
# shellcheck disable=SC2016 # the dollar marks a result parameter
printf 'A: 1, 2\n$R: yes, no\nIF [A] = 1 THEN [$R] = "yes";\n' >result.txt
printf 'A: 1, 2\n[B] = 1;\n' >unknown.txt
printf 'A: 1, 2\n[A] = 1;\n[A] <> 3;\n' >narrow.txt
printf 'A: 1, 2\n[A] = 1;\n[A] = 2;\n' >contradiction.txt
printf 'A: ~1\n' >negative.txt
printf 'B\tA\r\ny\t2\r\nx\t7\r\n' >seeds.txt
printf 'A: caf\xe9\n' >latin.txt

expect 3 'Usage: pict MODEL*'
expect 3 'Input Error: Unknown option: /o:0 ' plain.txt /o:0
expect 3 'Input Error: Unknown option: /f ' plain.txt /f
expect 3 "Input Error: Option 'c' was provided more than once " plain.txt /c -C
expect 4 'Input Error: *absent.txt*' absent.txt
expect 4 'Input Error: negative.txt:1: *' negative.txt
expect 4 'Input Error: the order is larger*' plain.txt /o:3
expect 5 "Input Error: unknown.txt:2: there is no parameter 'B'*" unknown.txt
expect 5 'Input Error: contradiction.txt:2: *' contradiction.txt
expect 6 'Seeding Error: *' plain.txt /e:absent.txt

expect 0 'A|B ?|[xy] ?|[xy] ?|[xy] ?|[xy] ?|~z ?|~z ' plain.txt /o:max /v
expect 0 'Combinations:   4 Generated tests:6 Generation time:0:00:0? ' plain.txt /s
expect 0 '*Used seed: 4464*' plain.txt /r:70000
expect 0 'Seeding Warning: *A|B 2|y ?|x *' plain.txt /e:seeds.txt
expect 0 '*1|yes*' result.txt
expect 0 '*2|[?]*' result.txt
expect 0 'A a"b !d ' marks.txt '/d:;' /a:/ '/n:!'
expect 0 '[[]   [[]     {       "key": "A",       "value": "a[\\]"b/c; !d"     }   ] ] ' \
  marks.txt /f:json
expect 0 'Constraints Warning: narrow.txt:3: *Restrictive constraints.*  A = 2 can never*' narrow.txt
expect 0 'A café ' latin.txt --encoding latin1

ln -s "$casemill" pict
if [[ $(./pict plain.txt) != "$("$casemill" pict plain.txt)" ]]; then
  echo "the program differs when it is named pict"
  failures=$((failures + 1))
fi
exit $((failures > 0))
