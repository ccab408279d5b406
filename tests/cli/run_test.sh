# casemill run: verdicts, timeouts, reports and isolation.
# shellcheck source=tests/support/shell.sh disable=SC2016
source "$(dirname "$0")/../support/shell.sh"

cat >m.pict <<'END'
OS: linux, mac, bsd
Disk: ssd, hdd
Shell: bash, zsh, fish
Term: xterm, vt100
IF [OS] = "mac" THEN [Disk] = "ssd";
END

expect 0 casemill run m.pict --jobs 3 -- grep -q '"OS": "{OS}"'
has out '^[0-9]+ passed, 0 failed$'
expect 1 casemill run m.pict --strategy full --fail-fast -- sh -c 'echo "oops {id}"; test {id} != 3'
has out '^FAILED test 3: exit status 1$'
has out 'output: +oops 3$'
has out '^2 passed, 1 failed$'
expect 0 casemill run m.pict --strategy full --only 2,5-6 -- true
has out '^3 passed'
expect 2 casemill run m.pict --only 2,700 -- true
has err 'names test 700'
expect 0 casemill run m.pict --only 2-700 -- true
expect 1 casemill run m.pict --limit 1 -- sh -c 'printf "a\t\033[1;31mb\033[m"; false'
has out $'output: +a\tb$'
expect 2 casemill run m.pict -- ./missing
has err 'cannot run ./missing'
expect 0 casemill run m.pict --limit 1 -- true '{Shel}' '{print}'
has err 'did you mean \{Shell\}'

# A value is one argument, whatever it holds.
echo 'Text: $(touch owned); "x' >text.pict
expect 0 casemill run text.pict -- test '{Text}' = '$(touch owned); "x'
[[ ! -e owned ]] || fail 'a shell read a value'

# A timeout ends all that the test started.
expect 1 casemill run text.pict --timeout 1 -- sh -c 'sleep 600 & echo $! >grandchild; wait'
has out 'timed out'
await bash -c '! grep -qs "(sleep) [RS]" /proc/$(cat grandchild)/stat'

# A file's tests are run as they are, and given the results that it leaves out.
printf 'cause a\ncause b\neffect x\nif a and b then x\nR(b, a)\n' >m.ceg
printf 'b;a\nyes;yes\nno;yes\n' >suite.csv
expect 0 casemill run m.ceg --suite suite.csv -- test '{x}' = '{b}'
has out '^2 passed'
printf 'b;a\nyes;no\n' >suite.csv
expect 2 casemill run m.ceg --suite suite.csv -- true
printf 'b;a\nyes;yes\nno;\n' >suite.csv
expect 2 casemill run m.ceg --suite suite.csv -- true
has err 'line 3 gives a no value'
echo 'b;a' >suite.csv
expect 2 casemill run m.ceg --suite suite.csv -- true
has err 'holds no tests'

# A report never takes the place of an input.
expect 2 casemill run m.ceg --suite suite.csv --junit suite.csv -- true
has err 'would replace suite.csv'
expect 2 casemill run m.ceg --html m.ceg -- true
has m.ceg '^cause a$'

# Isolation names the values that matter, and not the one that a constraint implies.
expect 1 casemill run m.pict --isolate --junit report.xml --html report.html -- \
  sh -c 'printf "<b>\377\001"; test {OS}-{Shell} != mac-fish'
has out '^  OS = mac, Shell = fish$'
xmllint --noout report.xml
has report.xml 'failures="1"'
has report.html '&lt;b&gt;'
expect 1 casemill run m.pict --strategy full --isolate -- \
  sh -c 'test {Shell} != zsh && test {OS}-{Term} != bsd-vt100'
has out '^  Shell = zsh$'
has out '^  OS = bsd, Term = vt100$'
printf 'input age: 0..120\ncause a\ncause b\neffect x\nif age >= 18 and a or b then x\n' >age.ceg
expect 1 casemill run age.ceg --isolate -- test '{age}' != 18
has out "^  .*'age >= 18' with > for >="
for i in {1..100}; do echo "P$i: on, off"; done >wide.pict
echo 'IF [P7] = "on" THEN [P8] = "off";' >>wide.pict
expect 1 casemill run wide.pict --effort 0 --isolate -- test '{P7}-{P85}' != on-off
has out '^  P7 = on, P85 = off$'
has out '^CAUSE .* from [0-9]{2} further runs'
expect 1 casemill run wide.pict --effort 0 --isolate -- test '{P20}-{P70}' = on-on
has out '^  P[27]0 = off$'
lacks out 'no value in particular'
expect 1 casemill run m.pict --limit 1 --isolate -- sh -c 'test -e once || { touch once; false; }'
has out '^FLAKY'
printf 'variable v: x, y\nentry a\nexit b\na -> b: go [v = x or v = y]\n' >m.fsm
expect 1 casemill run m.fsm --isolate -- false
has out '^CAUSE of tests 1, 2,'

# After an interrupt, the report holds what ran.
casemill run m.pict --strategy full --junit cut.xml -- \
  sh -c 'test {id} -lt 3 || { touch waiting; sleep 600; }' >cut.out &
await test -e waiting
kill -TERM $!
expect 143 wait $!
has cut.out '^the run ended early$'
has cut.out '^2 passed, 0 failed$'
has cut.xml 'tests="2"'
xmllint --noout cut.xml

printf 'Age (0..99),then Fare\n<18,child\n18-70,adult\n>=60,senior\n' >fares.csv
expect 2 casemill run fares.csv -- true
expect 0 casemill run fares.csv --allow conflict -- true
has out 'rules conflict have no test'
