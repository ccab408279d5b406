# Real consumers accept our exports, and find users' text in them as it was typed.
# shellcheck source=tests/support/shell.sh
source "$(dirname "$0")/../support/shell.sh"

cat >m.dot <<'END'
digraph {
  __start0 -> "two
lines"
  "two
lines" -> "=SUM(A1)" [label="say \"hi\" | <b>&amp; / 北京"]
  "=SUM(A1)" -> "two
lines" [label="_x0041_ / 3.10"]
}
END
printf '=Name "1": =1+1, <i>x</i>, 北京, 007, -5, ~a|b\nid: 3.10, 2.5\n' >m.pict
printf 'cause a: """ <b> | # =1\neffect 折扣: @tag\ninput n: 0..9\nif a and n > 3 then 折扣\n' >m.ceg

for model in m.dot m.pict m.ceg; do
  for extension in xml xlsx feature html md csv; do
    expect 0 casemill generate $model -o $model.$extension
  done
  xmllint --noout --schema "$root/docs/casemill.xsd" $model.xml
  expect 0 casemill coverage $model.xml $model.xml
  expect 0 casemill coverage $model $model.csv
  expect 0 casemill generate $model --format jsonl -o $model.jsonl
  expect 0 casemill generate $model --format github-matrix -o $model.json
  lacks $model.html '<[bi]>'
  lacks $model.md '(^|[^\])<[bi]>'
  ruby -rgherkin/parser -e '
    scenarios = Gherkin::Parser.new.parse(File.read(ARGV[0], encoding: "UTF-8"))[:feature][:children]
    abort "wrong scenarios" unless scenarios.size == File.foreach(ARGV[1]).count' \
    $model.feature $model.jsonl
done

/usr/bin/python3 - <<'END'
import json

import openpyxl


def rows(name):
    sheet = openpyxl.load_workbook(name).active
    assert sheet.freeze_panes == "B2"
    assert all(cell.data_type in ("s", "n") for row in sheet for cell in row)
    return list(sheet.values)


header, *tests = rows("m.pict.xlsx")
assert header == ("id", '=Name "1"', "id")
assert {row[1] for row in tests} == {"=1+1", "<i>x</i>", "北京", "007", -5, "a", "b"}
assert {row[2] for row in tests} == {"3.10", 2.5}
assert rows("m.dot.xlsx")[1][2] == "two\nlines"
assert rows("m.dot.xlsx")[1][4] == "=SUM(A1)"
assert "折扣" in rows("m.ceg.xlsx")[0]
jobs = json.load(open("m.pict.json", encoding="utf-8"))["include"]
assert [job["id"] for job in jobs] == [str(row[2]) for row in tests]
END
cp m.ceg.xlsx first.xlsx
expect 0 casemill generate m.ceg -o m.ceg.xlsx
cmp first.xlsx m.ceg.xlsx
