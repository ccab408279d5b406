# No folder is in a cycle of includes, at any depth, and the programs know only the public header.
# shellcheck source=tests/support/shell.sh
source "$(dirname "$0")/support/shell.sh"
cd "$root"

library=(base simd partition model kernel io run api)

sources() { grep -r --include='*.[ch]' --include='*.cpp' --exclude-dir=node_modules "$@"; }

only_from() {
  ! sources -nE '^#include "' "$1" | grep -vE "\"(casemill\.h|($2)/)" ||
    fail "$1 may include only from: $2"
}

before=base
for folder in "${library[@]}"; do
  before+="|$folder"
  only_from "$folder" "$before"
done
only_from cli cli
only_from web web
only_from mpi 'mpi|cli'

# An include joins two members of the deepest folder that holds both files. A member is a
# subfolder, or the folder's own files, which lie beneath its subfolders. Only a kind's table of
# strategies lies above them.
sources -oP '^#include "\K[^"]*/[^"]*' "${library[@]}" | grep -v '/strategies\.c:' | awk -F: '
  function member(parts, count, depth, name, i) {
    for (i = 1; i <= depth && i < count; i++) name = name parts[i] "/"
    return name (depth >= count ? "*" : "")
  }
  {
    users = split($1, user, "/"); useds = split($2, used, "/")
    for (depth = 1; depth < users && depth < useds && user[depth] == used[depth];) depth++
    print member(user, users, depth), member(used, useds, depth)
    if (depth < useds) print member(used, useds, depth), member(used, depth, depth)
  }' | sort -u | tsort >/dev/null || fail 'these folders include each other'

twice=$(sources -hoP '^typedef (struct|enum|union) \K\w+(?= \{)' "${library[@]}" | sort | uniq -d)
[[ -z $twice ]] || fail "each type's name has one meaning, but not:" "$twice"

! sources -nE '\b(f?printf|f?puts|putchar|perror|exit|abort) ?\(' "${library[@]}" |
  grep -v '"[^"]*\(printf\|puts\|exit\)' || fail 'the library prints or exits'
