# The command line: usage, output files, pipes and signals.
# shellcheck source=tests/support/shell.sh disable=SC2016
source "$(dirname "$0")/../support/shell.sh"

printf 'A: 1, 2\nB: x, y\n' >m.pict
for i in {1..12}; do echo "P$i: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9"; done >wide.pict

expect 2 casemill genrate m.pict
has err "did you mean 'generate'"
expect 2 casemill count m.pict --jobs 2
has err 'does not apply to count'
expect 2 casemill generate missing.pict
has err 'cannot read missing.pict'
expect 0 casemill generate - --from pict --strategy=full --format tsv <m.pict
has out $'^4\t2\ty$'
has err '^4 tests by full'

printf 'cause 会员\neffect x\nif 会员 and \033[2J then x\n' >bad.ceg
expect 2 casemill generate bad.ceg
has err '^bad.ceg:3:11: error: '
has err '^      \| {13}\^$'
lacks err $'\033'

# A file is replaced whole, through a link and with its permissions, or not at all.
echo precious >old.csv
chmod 600 old.csv
ln -s old.csv link.csv
expect 3 casemill generate wide.pict --strategy full -o link.csv
has err 'left on the disk'
has old.csv precious
expect 0 casemill generate m.pict -o link.csv
[[ -L link.csv && $(stat -c %a old.csv) == 600 ]] || fail 'the link or the mode is lost'
has old.csv '^id,A,B$'
expect 2 casemill generate m.pict -o m.pict
has m.pict '^A: 1, 2$'
expect 2 casemill generate m.pict -o /dev/full
has err 'No space left'
expect 2 bash -c 'casemill --version >/dev/full'
printf 'cause a\ncause unused\neffect x\nif a then x\n' >m.ceg
expect 2 bash -c 'casemill check m.ceg >/dev/full'
has err 'No space left'
expect 2 casemill generate m.ceg --all-rules --format gherkin
has err 'excluded rules'

# Renewing a suite in place never wipes out a column of someone's own.
printf 'id,name,A,B,Owner\nTC-1,smoke,1,x,ops\n' >kept.csv
expect 2 casemill generate m.pict --keep kept.csv -o kept.csv
has err "would lose its column 'Owner'"
expect 2 casemill generate m.pict --keep kept.csv --other-columns --format jsonl
has err "cannot hold the kept suite's column 'Owner'"
expect 0 casemill generate m.pict --keep kept.csv --other-columns -o kept.csv
has kept.csv '^1,1,x,TC-1: smoke,ops$'
has kept.csv '^2,.*,,$'
printf 'entry a\na -> b: go\nb -> c: on\n' >line.fsm
printf 'id,step,action,Result\n4,2,on,failed\n4,1,go,passed\n' >tours.csv
expect 0 casemill generate line.fsm --keep tours.csv --other-columns --format markdown
has out '| 4 | 1 | a | go | b | passed |'
has out '| 4 | 2 | b | on | c | failed |'
expect 0 casemill generate m.pict --keep kept.csv -o kept.csv --allow dropped-columns
expect 0 casemill generate m.pict --keep kept.csv -o kept.csv
has kept.csv '^1,1,x,TC-1: smoke$'

printf 'Proxy: on, off\nPort: 80, 81 WHEN [Proxy] = "on"\n' >when.pict
printf 'id,Proxy,Port\n7,on,\n8,off,\n' >kept.csv
expect 0 casemill generate when.pict --keep kept.csv --format csv
has out '^7,on,8[01]$'
has out '^8,off,$'

# A file holds what its extension says, or a warning says otherwise.
expect 0 casemill convert m.pict -o m.dimacs
has m.dimacs '^p cnf'
expect 0 casemill generate m.pict --start home -o suite.json
has err 'suite.json is written as table'
has err 'start does nothing for a parameter model'

# Neither a suite nor a report takes a model's place by a slip of the hand.
for command in generate count; do
  expect 2 casemill "$command" m.pict -o m.dimacs
  has err 'm.dimacs is the name of a model'
  has m.dimacs '^p cnf'
done
expect 0 casemill generate m.pict --format csv -o m.dimacs
has m.dimacs '^id,A,B$'

mkfifo pipe
casemill generate m.pict --format csv -o pipe 2>/dev/null &
has pipe '^id,A,B$'
wait $!

# A reader that leaves ends an endless suite, quietly.
casemill generate wide.pict --strategy full --format csv 2>err | head -3 >out
has out '^2,0,'
[[ ! -s err ]] || fail "$(cat err)"

# An interrupt ends the job by its signal, and leaves no file.
mkdir empty
casemill generate wide.pict --strength 3 --time 1000 -o empty/suite.csv &
await bash -c "ls -l /proc/$!/fd | grep -q empty/"
kill -TERM $!
expect 143 wait $!
[[ -z $(ls -A empty) ]] || fail 'a partial file is left'

expect 0 casemill help man
has out '^\\fB\\-\\-strength'
casemill help bash >completion
expect 0 bash -c 'source completion; COMP_WORDS=(casemill generate --strategy mu) COMP_CWORD=3
                  _casemill; echo "${COMPREPLY[*]}"'
has out '^mutation$'
casemill help zsh | zsh -n
