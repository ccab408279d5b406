# A unique-cause suite gets full MC/DC from llvm-cov for each decision, compiled as C.
# shellcheck source=tests/support/shell.sh
source "$(dirname "$0")/../support/shell.sh"
command -v clang-19 llvm-cov-19 >/dev/null || exit 77

decisions=('a && b || c && d || e && f' '(a || b) && (!c || d && !e) && f' 'a || b || c && d'
  'a && b || !b && c && (d || e)' '(!a || !b || !c) && (d || e || f)')
{
  echo 'cause a, b, c, d, e, f'
  for i in "${!decisions[@]}"; do
    echo "effect r$i"
    sed 's/&&/and/g; s/||/or/g; s/!/not /g' <<<"if ${decisions[i]} then r$i"
  done
} >m.ceg
{
  echo '#include <stdio.h>'
  echo 'int main(void) { int id, a, b, c, d, e, f, r, wrong = 0;'
  echo 'while (scanf("%d,%d,%d,%d,%d,%d,%d", &id, &a, &b, &c, &d, &e, &f) == 7) {'
  for decision in "${decisions[@]}"; do
    echo "scanf(\",%d\", &r); wrong += r != ($decision);"
  done
  echo '} return wrong; }'
} >system.c
clang-19 -w -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc system.c -o system

expect 0 casemill generate m.ceg --strategy unique-cause -o suite.csv
tail -n +2 suite.csv | LLVM_PROFILE_FILE=run.profraw ./system || fail 'a result differs'
llvm-profdata-19 merge run.profraw -o run.profdata
expect 0 llvm-cov-19 show ./system -instr-profile=run.profdata --show-mcdc
[[ $(grep -c 'MC/DC Coverage for Decision: 100.00%' out) == "${#decisions[@]}" ]] || fail "$(cat out)"
