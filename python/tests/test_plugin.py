import re

import pytest

BITS = "{name: [0, 1] for name in 'abc'}"


def write(pytester, decorator, arguments="case", body="pass"):
    pytester.makepyfile(
        test_it=f"import casemill\n@casemill.parametrize({decorator})\ndef test_it({arguments}):\n    {body}\n"
    )


def passed(pytester, *options):
    ran = pytester.runpytest("-v", "--strict-markers", "-W", "error::casemill.ModelWarning", *options)
    assert ran.ret == 0
    return re.findall(r"test_it\[(.*)\] PASSED", ran.stdout.str())


def refusal(pytester, *options):
    ran = pytester.runpytest(*options)
    assert ran.ret == pytest.ExitCode.INTERRUPTED
    return ran.stdout.str()


@pytest.fixture(autouse=True)
def no_stale_bytecode(monkeypatch):
    monkeypatch.setattr("sys.dont_write_bytecode", True)


def test_ids_show_the_values(pytester):
    write(pytester, "{'os': ['mac'], 'size': [4], 'fast': [True, False], 'kind': [int], 'x': [None]}")
    assert sorted(passed(pytester)) == ["mac-size=4-fast-int-x=None", "mac-size=4-not_fast-int-x=None"]


def test_long_ids_are_cut_and_stay_distinct(pytester):
    write(pytester, "{f'p{i}': [0, 1] for i in range(60)}")
    ids = passed(pytester)
    assert [each.split("-")[0] for each in ids] == [str(n + 1) for n in range(len(ids))]
    assert max(map(len, ids)) < 110


def test_one_parameter_arrives_as_it_is(pytester):
    write(pytester, "{'pair': [(1, 2), (3, 4)]}", "pair", "assert pair in [(1, 2), (3, 4)]")
    assert len(passed(pytester)) == 2


def test_spec_beside_the_test_gives_the_expected_results(pytester, monkeypatch):
    pytester.makefile(".ceg", m="cause a\ncause b\neffect e\nif a and b then e\n")
    write(pytester, "'m.ceg'", "a, b, expected", "assert expected == {'e': a and b}")
    monkeypatch.chdir(pytester.mkdir("elsewhere"))
    assert sorted(passed(pytester, "..", "--casemill-strength=3")) == ["a-b", "a-not_b", "not_a-b"]
    write(pytester, "'m.ceg'", "a, b, expected", "assert expected == {'e': a or b}")
    pytester.runpytest("..").assert_outcomes(passed=1, failed=2)


def test_tour_is_named_by_its_actions_and_needs_the_case(pytester):
    pytester.makefile(".fsm", m="entry a\na -> b: open\nb -> c: shut\n")
    write(pytester, "'m.fsm'", body="assert case.steps[-1].target == 'c'")
    assert passed(pytester) == ["open-shut"]
    write(pytester, "'m.fsm'", "")
    assert "must take `case`" in refusal(pytester)


def test_fixture_may_take_an_input_but_none_may_be_left_out(pytester):
    write(pytester, BITS, "a, b")
    assert "test_it does not take c" in refusal(pytester)
    pytester.makeconftest("import pytest\n@pytest.fixture(autouse=True)\ndef system(c): pass")
    assert len(passed(pytester)) == 4


def test_wrong_model_is_reported_with_its_place(pytester):
    pytester.makefile(".pict", m="A: 1, 2\n[B] = 1;\n")
    write(pytester, "'m.pict'")
    assert "m.pict:2:1: " in refusal(pytester)


def test_option_sets_the_strength(pytester):
    write(pytester, BITS)
    assert [len(passed(pytester, f"--casemill-strength={n}")) for n in (1, 2, 3)] == [2, 4, 8]


@pytest.mark.parametrize("name", ["pins/it.csv", "it.jsonl"])
def test_pinned_suite_is_kept_as_the_model_grows(pytester, name):
    pin = pytester.path / name
    write(pytester, f"{BITS}, pin='{name}'")
    assert "is missing" in refusal(pytester, "--casemill-locked")
    first = passed(pytester)
    written = pin.stat().st_ino
    assert passed(pytester) == passed(pytester, "--casemill-locked") == first
    stronger = passed(pytester, "--casemill-strength=3")
    assert (stronger[:4], len(stronger)) == (first, 8)

    write(pytester, f"{{name: [2, 1, 0] for name in 'abc'}}, pin='{name}'")
    assert "out of date" in refusal(pytester, "--casemill-locked")
    assert pin.stat().st_ino == written
    grown = passed(pytester)
    assert grown[:4] == first
    assert len(grown) >= 9
    assert passed(pytester, "--casemill-locked") == grown


def test_pinned_file_loses_no_column_unasked(pytester):
    pin = pytester.makefile(".csv", it="id,a,owner\n1,0,QA\n")
    write(pytester, "{'a': [0, 1]}, pin='it.csv'")
    assert "would lose its column 'owner'" in refusal(pytester)
    assert "QA" in pin.read_text()
    write(pytester, "{'a': [0, 1]}, pin='it.csv', allow=['dropped-columns', 'unknown-column']")
    assert passed(pytester) == ["a=0", "a=1"]
