# casemill trace in each format, labels in the reports of run, and isolating a slip.
# shellcheck source=tests/support/shell.sh disable=SC2016
source "$(dirname "$0")/../support/shell.sh"

cat >m.ceg <<'END'
input loan: 1000..900000
input value: 1000..900000
input score: 300..850
output status: approve, refer, decline
L-1: let ltv = 100 * loan / value
L-2: if score < 600 then status = decline
L-3: else if ltv > 80 and score < 700 then status = refer
L-4: else if score < 500 then status = refer
L-5: else status = approve
END

expect 1 casemill trace m.ceg
has out '^L-3 +7 +[0-9]'
has out '^L-4 +8 +none: it never applies$'
has err 'for 4 of 5 requirements'
printf 'id,loan,value,score\n4,90000,100000,650\n9,50000,100000,650\n' >s.csv
expect 1 casemill trace m.ceg s.csv --format csv
has out '^L-2,6,,"no test of this suite shows it to decide a result, though one could"'
has out '^L-3,7,4,,"ltv > 80: unique-cause 9, 4; score < 700: none'
expect 1 casemill trace m.ceg s.csv -o trace.html
has trace.html '<a href="#test-9">9</a>'
has trace.html '<tr id="test-9">'
has trace.html 'ltv &gt; 80'
expect 1 casemill trace m.ceg s.csv -o trace.xlsx
expect 0 /usr/bin/python3 -c 'import openpyxl; print(openpyxl.load_workbook("trace.xlsx").sheetnames)'
has out "'Requirements', 'Conditions', 'Tests'"
printf 'loan,value,score,status\n90000,100000,650,approve\n' >s.csv
expect 2 casemill trace m.ceg s.csv
has err 'but the spec says refer'

cat >m.json <<'END'
{"models": [{"name": "M", "startElementId": "a",
  "vertices": [{"id": "a", "name": "v_A"}, {"id": "b", "name": "v_B", "requirements": ["UC-1"]},
               {"id": "c", "name": "v_C"}],
  "edges": [{"id": "x", "name": "e_X", "sourceVertexId": "a", "targetVertexId": "b"},
            {"id": "y", "name": "e_Y", "sourceVertexId": "c", "targetVertexId": "a", "requirements": ["UC-2"]}]}]}
END
expect 1 casemill trace m.json --format csv
has out '^UC-1,[0-9]*,1,'
has out '^UC-2,[0-9]*,,no tour of this suite passes it'

# The system has >= where the rules have >.
cat >system.sh <<'END'
if (($3 < 600)); then status=decline
elif ((100 * $1 >= 80 * $2 && $3 < 700)); then status=refer
else status=approve; fi
[[ $status == "$4" ]]
END
expect 1 casemill run m.ceg --isolate --junit run.xml -- bash system.sh '{loan}' '{value}' '{score}' '{status}'
has out 'labels: +L-5'
has out "^  'ltv > 80' with >= for > \(L-3, line 7\)$"
has run.xml '<property name="requirements" value="L-2"/>'
expect 1 casemill run m.ceg --isolate -- false
has out 'no single slip|CAUSE'
