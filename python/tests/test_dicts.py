import enum
import functools
import itertools
import pickle
import random
from datetime import date
from decimal import Decimal

import casemill
import pytest
from casemill import Predicate, Value

SMALL = {"a": [1, 2, 3], "b": [1, 2, 3], "c": ["x", "y"]}


class Colour(enum.Enum):
    RED = 1
    BLUE = 2


AWKWARD = [
    *[1, True, 1.0, "1", "True", "true", Decimal("1.00"), None, "None", "", " ", " a", "a", "A", "a, b | c (3)"],
    *["~a", "=1+1", "'=1", "?", "a\nb", "\0", "\udc80", '"', "中文", b"\xff", float("nan"), date(2024, 2, 29)],
    *[(1, "a"), [], {}, {1}, object(), Colour.RED, int, lambda: 1, lambda: 2, 10**30],
]


def pairs(rows):
    return {pair for row in rows for pair in itertools.combinations(enumerate(row), 2)}


def test_values_come_back_as_the_same_objects():
    suite = casemill.generate({"any": AWKWARD})
    assert sorted(id(case["any"]) for case in suite) == sorted(map(id, AWKWARD))


@pytest.mark.parametrize("name", ["s.csv", "s.tsv", "s.jsonl"])
def test_any_value_survives_a_file(tmp_path, name):
    model = casemill.build({"any": AWKWARD, "b": [0, 1]})
    suite = model.generate()
    suite.write(tmp_path / name)
    for again in model.read(tmp_path / name), model.generate(keep=tmp_path / name), model.generate(keep=list(suite)):
        assert [id(case["any"]) for case in again] == [id(case["any"]) for case in suite]


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.filterwarnings("ignore::casemill.ModelWarning")
def test_functions_leave_exactly_the_pairs_of_the_valid_rows(seed):
    chance = random.Random(seed)
    lists = {name: range(chance.randint(2, 4)) for name in "abcde"}
    rules = []
    for _ in range(3):
        names = chance.sample(sorted(lists), chance.randint(2, 3))
        share = chance.choice([0.4, 0.8])
        rows = {row for row in itertools.product(*map(lists.get, names)) if not any(row) or chance.random() < share}
        rules.append(Predicate(names, lambda *row, rows=rows: row in rows))
    valid = [
        row
        for row in itertools.product(*lists.values())
        if all(rule.function(*(row["abcde".index(name)] for name in rule.parameters)) for rule in rules)
    ]
    made = [tuple(case.values()) for case in casemill.generate(lists, rules)]
    assert set(made) <= set(valid)
    assert pairs(made) == pairs(valid)


@pytest.mark.parametrize(
    "constraint",
    [
        "[a] < [b];",
        lambda a, b: a < b,
        lambda b, a: a < b,
        lambda a, *, b: a < b,
        lambda a, gap=1, b=None: a + gap <= b,
        lambda *row: row[0] < row[1],
        lambda **row: row["a"] < row["b"],
        functools.partial(lambda gap, a, b: a + gap <= b, 1),
        Predicate(["b", "a"], int.__gt__),
    ],
)
@pytest.mark.filterwarnings("ignore:.*impossible-value")
def test_each_way_to_write_a_constraint_means_the_same(constraint):
    assert {(case["a"], case["b"]) for case in casemill.generate(SMALL, constraint)} == {(1, 2), (1, 3), (2, 3)}


def test_function_is_asked_once_about_each_combination_that_it_names():
    asked = []
    casemill.generate(SMALL, lambda c, a: not asked.append((c, a)))
    assert asked == list(itertools.product("xy", [1, 2, 3]))


def test_function_past_the_limit_is_refused_unasked():
    with pytest.raises(casemill.LimitError, match="1,002,001 combinations") as caught:
        casemill.build({"a": range(1001), "b": range(1001)}, lambda a, b: 1 / 0)
    assert caught.value.file == __file__


def test_function_that_names_no_parameter_is_refused():
    with pytest.raises(casemill.InvalidError, match=r"takes 'row'; .*: a, b, c"):
        casemill.build(SMALL, lambda row: True)


def test_exception_in_a_function_names_the_combination():
    with pytest.raises(ZeroDivisionError) as caught:
        casemill.build(SMALL, lambda a, b: a / (b - 2))
    assert "{'a': 1, 'b': 2}" in caught.value.__notes__[0]


def test_contradiction_names_the_functions():
    def rising(a, b):
        return a < b

    def falling(a, b):
        return a > b

    with pytest.raises(casemill.InvalidError, match=r"rising \(test_dicts.py:\d+\).*falling"):
        casemill.generate(SMALL, [rising, falling])


def test_text_knows_values_by_their_names():
    lists = {"colour": Colour, "flag": [True, False], "thing": [Value(object(), "big"), None]}
    rows = casemill.generate(lists, '[colour] = "RED" OR [flag] = "True" OR [thing] = "big";', strategy="full")
    assert len(rows) == 7
    assert {"colour": Colour.BLUE, "flag": False, "thing": None} not in rows


def test_case_holds_at_most_one_negative_value():
    suite = casemill.generate({name: [1, 2, Value(-1, negative=True)] for name in "abc"})
    assert {case.negative for case in suite} == {None, "a", "b", "c"}
    for case in suite:
        assert [name for name in case if case[name] == -1] == [case.negative] * bool(case.negative)


@pytest.mark.parametrize("listed", ["abc", {1, 2}, 3, {"a": 1}])
def test_what_is_no_list_of_values_is_refused(listed):
    with pytest.raises(TypeError, match="'a' "):
        casemill.build({"a": listed})


@pytest.mark.parametrize(
    ("lists", "cause"),
    [({"a": []}, "needs a value"), ({"a": [1, 1]}, "twice"), ({"a": [Value(1, weight=-1)]}, "weight"), ({}, "param")],
)
def test_wrong_lists_are_refused(lists, cause):
    with pytest.raises(casemill.InvalidError, match=cause):
        casemill.generate(lists)


def test_own_tests_are_matched_by_equal_values():
    model = casemill.build({"a": [1, True, [2]]})
    assert model.coverage([{"a": True}, {"a": [2]}]).missing == ["a = 1"]
    with pytest.raises(casemill.InvalidError, match="'1' is not among the values of 'a'"):
        model.coverage([{"a": "1"}])


def test_cases_and_errors_can_be_pickled():
    case = casemill.generate(SMALL)[2]
    copy = pickle.loads(pickle.dumps(case))
    assert (copy, copy.id) == (case, 3)
    with pytest.raises(casemill.Error) as caught:
        casemill.build(SMALL, "[d] = 1;")
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
