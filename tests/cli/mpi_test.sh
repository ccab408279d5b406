# casemill-mpi gives what one process gives, and leaves no file if a rank is lost.
# shellcheck source=tests/support/shell.sh
source "$(dirname "$0")/../support/shell.sh"
[[ -x $build/casemill-mpi ]] || exit 77

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
# All ranks are on this machine, so they need no network.
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo
ranks=(mpirun --oversubscribe -n 4 casemill-mpi)

same() {
  expect 0 casemill "$@" -o one
  expect 0 "${ranks[@]}" "$@" -o many
  cmp one many
}

same count "$root/examples/insurance.ceg"
has err 'in 12 parts on 4 ranks'
same generate "$root/examples/insurance.ceg" --strategy full --limit 100000 --format csv
same generate "$root/examples/turnstile.fsm" --strategy tours --format jsonl
same generate "$root/examples/discount.ceg"
has err 'by mutation.*the best of 4 searches'
same generate "$root/examples/turnstile.fsm"

expect 0 casemill generate "$root/examples/browsers.pict" --strength 3 --effort 0 -o one.csv
expect 0 "${ranks[@]}" generate "$root/examples/browsers.pict" --strength 3 --effort 0 -o best.csv
(($(wc -l <best.csv) <= $(wc -l <one.csv))) || fail 'the best search is worse than the first'
seed=$(sed -n 's/.*by --seed //p' err)
casemill generate "$root/examples/browsers.pict" --strength 3 --effort 0 --seed "$seed" --format csv |
  cmp - best.csv

expect 2 "${ranks[@]}" count missing.ceg
(($(grep -c 'cannot read' err) == 1)) || fail "$(cat err)"

for i in {1..20}; do echo "P$i: 0, 1, 2, 3, 4, 5"; done >wide.pict
mkdir empty
"${ranks[@]}" generate wide.pict --time 1000 --threads 1 -o empty/suite.csv 2>/dev/null &
await bash -c "for rank in \$(pgrep -P $!); do ls -l /proc/\$rank/fd; done | grep -q empty/"
kill -KILL "$(pgrep -n -P $!)"
! wait $! || fail 'a lost rank went unnoticed'
[[ -z $(ls -A empty) ]] || fail 'a partial file is left'
