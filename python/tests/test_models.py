import json
import subprocess
import sys
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

import casemill
import pytest

EXAMPLES = sorted(each for each in (Path(__file__).parents[2] / "examples").iterdir() if each.is_file())
PROGRAM = Path(sys.executable).with_name("casemill")


def program(*arguments):
    return subprocess.run([PROGRAM, *arguments], capture_output=True, text=True, check=True).stdout


def test_version_is_that_of_the_program():
    assert casemill.__version__ in program("--version")


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.name)
@pytest.mark.filterwarnings("ignore::casemill.ModelWarning")
def test_each_way_gives_the_suite_of_the_program(path):
    model = casemill.load(path)
    suite = model.generate(effort=0)
    assert suite.text("jsonl") == program("generate", path, "--effort", "0", "--format", "jsonl")
    assert list(map(repr, model.stream(effort=0))) == list(map(repr, suite))
    assert model.coverage(suite)
    assert model.coverage(list(suite)) == model.coverage(suite)


def test_parameters_are_typed():
    model = casemill.parse(
        'A: false\nB: -7\nC: 2.50\nD: 007\nE: x, y WHEN [A] = "true"\n', allow=["unknown-value", "impossible-value"]
    )
    assert [repr(dict(case)) for case in model.generate(strategy="full")] == [
        repr({"A": False, "B": -7, "C": Decimal("2.50"), "D": "007", "E": None})
    ]


def test_spec_gives_typed_inputs_and_results():
    model = casemill.parse("input sum: 0.00..99.99\ncause vip\neffect free\nif sum > 50 or vip then free\n", "m.ceg")
    assert (model.kind, model.inputs, model.results) == ("spec", ["sum", "vip"], ["free"])
    suite = model.generate()
    assert Decimal("50.01") in [case["sum"] for case in suite]
    for case in suite:
        assert case.expected["free"] is (case["sum"] > 50 or case["vip"])


LOAN = """
input sum: 0.00..999.99
input lent: 2026-01-01..2026-12-31
input days: 1..90
output fee: 0.00..99.99
output due: 2026-01-01..2027-12-31
output risk: low, high
if sum > 100 then fee = sum / 20
if days > 30 then risk = high
else risk = low
if days > 0 then due = lent + days
"""


def test_rules_with_values_give_numbers_dates_and_none():
    model = casemill.parse(LOAN, "loan.ceg")
    suite = model.generate()
    assert {case.expected["fee"] is None for case in suite} == {False, True}
    for case in suite:
        assert list(map(type, case.values())) == [Decimal, date, int]
        assert case.expected["due"] == case["lent"] + timedelta(case["days"])
        assert model.evaluate(case) == case.expected
    assert list(map(repr, model.stream())) == list(map(repr, suite))
    assert model.coverage(list(suite))


def test_records_are_evaluated_exactly_and_refused_by_position():
    model = casemill.parse(LOAN, "loan.ceg")
    record = {"sum": 200.2, "lent": date(2026, 2, 27), "days": 2, "clerk": "unused"}
    assert model.evaluate(record) == {"fee": Decimal("10.01"), "due": date(2026, 3, 1), "risk": "low"}
    with pytest.raises(casemill.InvalidError, match="days") as caught:
        model.evaluate_all([record, {**record, "days": 91}])
    assert caught.value.line == 2


def test_result_that_is_left_open_is_not_expected():
    model = casemill.parse('A: 1, 2\n$R: x, y\nIF [A] = 1 THEN [$R] = "x";\n')
    assert [list(case.expected.values()) for case in model.generate(strategy="full")] == [["x"], []]
    assert model.evaluate({"A": 2}) == {}


def test_merged_rule_names_its_free_causes():
    model = casemill.parse("cause a\ncause b\neffect e\nif a or b then e\n", "m.ceg")
    assert sorted(len(case.free) for case in model.generate(strategy="merge")) == [0, 1, 1]


def test_tour_has_its_steps():
    (tour,) = casemill.parse("entry a\na -> b: go\nb -> c: on\n", "m.fsm").generate()
    assert tour.steps == (casemill.Step("a", "go", "b"), casemill.Step("b", "on", "c"))


def test_counts_are_exact_at_any_size(root):
    assert casemill.build({f"p{i}": range(10) for i in range(4400)}).count()["valid"] == 10**4400
    path = root / "examples/discount.ceg"
    printed = json.loads(program("count", path, "--format", "json"))
    assert casemill.load(path).count()["effects"] == {name: int(n) for name, n in printed["effects"].items()}


def test_check_lists_what_reading_found_too():
    with pytest.warns(casemill.ModelWarning, match=r"m.pict:1:.*\[repeated-value\]") as warned:
        model = casemill.parse("A: 1, 2, 2\nB: 1, 2\n[B] = 1;\n", "m.pict")
    assert warned[0].filename == __file__
    assert [each.kind for each in model.check()] == ["repeated-value", "impossible-value"]


def test_coverage_finds_what_is_missing_invalid_and_wrong(root):
    model = casemill.load(root / "examples/discount.ceg")
    nothing = dict.fromkeys(model.inputs, False)
    report = model.coverage([{**nothing, "discount": True}, {**nothing, "expired": True}])
    assert not report
    assert (report.tests, len(report.wrong), len(report.invalid)) == (2, 1, 1)
    assert report.missing


def test_error_has_its_place_and_cause():
    with pytest.raises(casemill.InvalidError) as caught:
        casemill.parse("cause rain\neffect wet\nif rian then wet\n", "m.ceg")
    error = caught.value
    assert (error.file, error.line, error.column) == ("m.ceg", 3, 4)
    assert "rain" in error.text
    assert str(error).splitlines() == [f"m.ceg:3:4: {error.text}", "    if rian then wet"]


def test_each_failure_has_its_class(tmp_path):
    model = casemill.build({f"p{i}": range(10) for i in range(60)})
    with pytest.raises(casemill.FileError, match="absent"):
        casemill.load(tmp_path / "absent.ceg")
    with pytest.raises(casemill.InvalidError, match="did you mean --strength"):
        model.generate(strenght=3)
    with pytest.raises(casemill.LimitError):
        model.generate(strength=9)
    with pytest.raises(casemill.InvalidError, match="null character"):
        casemill.load("a\0b")


def test_failed_write_leaves_the_file_as_it_was(tmp_path):
    path = tmp_path / "suite.csv"
    path.write_text("old")
    with pytest.raises(casemill.InvalidError):
        casemill.build({"a": [1]}).write(path, strategy="none")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_a_step_says_its_condition_and_whether_it_is_refused(tmp_path):
    path = tmp_path / "door.fsm"
    path.write_text("entry a\na -> a: go when ready\n")
    model = casemill.load(path)
    suite = model.generate(strategy="refusals")
    assert suite[0].steps == (casemill.Step("a", "go", "a", condition="not ready", refused=True),)
    assert model.coverage(list(suite), strategy="refusals").complete
