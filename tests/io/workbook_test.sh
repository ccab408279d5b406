# Tables and suites read from .xlsx as from CSV.
# shellcheck source=tests/support/shell.sh
source "$(dirname "$0")/../support/shell.sh"
/usr/bin/python3 -c 'import openpyxl' 2>/dev/null || exit 77

/usr/bin/python3 - <<'END'
import datetime, zipfile, openpyxl

def book(*rows):
    made = openpyxl.Workbook()
    for row in rows:
        made.active.append(row)
    return made, made.active

made, sheet = book(["Fares"], [], ["Member", "Age", "then Off", "From", "Code"],
                   [True, "<18", 0.1 + 0.2, datetime.date(2027, 3, 1), 42],
                   [None, ">=18", 0.125, datetime.date(1900, 2, 1), 2.2999999999999998],
                   [False, "-", 0, None, "a; b"])
sheet.merge_cells("A1:E1")
sheet.merge_cells("A4:A5")
for row in "456":
    sheet["C" + row].number_format = "0%"
sheet["E4"].number_format = "00000"
made.create_sheet("Empty")
made.save("fares.xlsx")
made["Empty"]["A1"] = "notes"
made.save("two.xlsx")

made, sheet = book(["Pack", "Express", "then Fee"], ["box", "N", 5], ["box", "Y", 8.5], ["Pallet", "-", 40])
sheet.title = "Fees"
sheet = made.create_sheet("Packs")
for row in ["Kg (1..99)", "then Pack"], ["< 30", "box"], [">= 30", "pallet"]:
    sheet.append(row)
made.save("chain.xlsx")

book(["a", "then x"], ["Y", "=1+1"])[0].save("unsaved.xlsx")
made, sheet = book(["a", "then x"], ["Y", "X"])
sheet["XFD1000000"] = "far"
made.save("far.xlsx")

def rewrite(source, target, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if "sheet1" in name else old.read(name))

rewrite("unsaved.xlsx", "saved.xlsx",
        lambda xml: xml.replace(b"<v></v>", b"<v>2</v>").replace(b"<v/>", b"<v>2</v>").replace(b"<v />", b"<v>2</v>"))
rewrite("fares.xlsx", "huge.xlsx", lambda xml: xml + b" " * (33 << 20))
END
cat >fares.csv <<'END'
Member,Age,then Off,From,Code
Y,<18,30%,2027-03-01,00042
Y,>=18,12.5%,1900-02-01,2.3
N,-,0%,,a; b
END

casemill convert fares.csv --format ceg >want
for name in fares.xlsx 'two.xlsx#sheet'; do
  expect 0 casemill convert "$name" --format ceg
  diff want out
done
expect 2 casemill count two.xlsx
has err "that is in 'Empty'"
expect 2 casemill count 'two.xlsx#Fees'
has err "name one of 'Sheet', 'Empty'"
expect 2 casemill coverage fares.csv two.xlsx
has err 'several sheets'
expect 0 casemill generate chain.xlsx --format csv
has out 'id,Kg,Express,Pack,Fee'
has out ',29,1,box,8.5'
has out ',pallet,40.0'
expect 0 casemill convert saved.xlsx --format ceg
has out 'x = 2'
expect 2 casemill count unsaved.xlsx
has err 'B2 has a formula but no saved value'
head -c 900 fares.xlsx >cut.xlsx
expect 2 casemill count cut.xlsx
has err 'cannot be read as a workbook'
for name in far huge; do
  expect 3 casemill count $name.xlsx
  has err 'more than the limit'
done

for model in fare.ceg signup.pict checkout.fsm; do
  expect 0 casemill generate "$root/examples/$model" -o suite.xlsx
  expect 0 casemill coverage "$root/examples/$model" suite.xlsx
done

casemill generate "$root/examples/fare.ceg" -o fare.xlsx
casemill generate "$root/examples/fare.ceg" -o fare.csv
diff <(casemill reduce "$root/examples/fare.ceg" fare.csv) <(casemill reduce "$root/examples/fare.ceg" fare.xlsx)

cp two.xlsx before.xlsx
expect 2 casemill generate 'two.xlsx#Sheet' -o two.xlsx
cmp before.xlsx two.xlsx
cp suite.xlsx before.xlsx
expect 2 casemill generate "$root/examples/checkout.fsm" --keep suite.xlsx -o suite.xlsx
has err 'would lose its other sheets'
cmp before.xlsx suite.xlsx
