"""From the library's tests to cases of typed values, and back."""

import datetime
import json
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from ctypes import Array, byref
from decimal import Decimal
from itertools import repeat
from typing import Any

from . import _library as c
from ._case import Case, Step
from ._errors import InvalidError, Message
from ._job import Handle, decode, encode, items
from ._library import lib
from ._parameters import Parameter

_EPOCH = datetime.date(1970, 1, 1)
_NO_INDEX = object()
_OPEN_RESULT = b"?"


def typed(value: c.cm_value) -> object:
    match value.type:
        case c.CM_NULL:
            return None
        case c.CM_BOOL:
            return bool(value.number)
        case c.CM_INTEGER:
            return value.number
        case c.CM_DECIMAL:
            return Decimal(f"{value.number}e-{value.decimals}")
        case c.CM_DATE:
            return _EPOCH + datetime.timedelta(days=value.number)
        case c.CM_JSON:
            return json.loads(value.text, parse_float=Decimal)
    return decode(value.text)


class Column:
    """What each index in a column stands for."""

    def __init__(self, column: c.cm_column, parameter: Parameter | None) -> None:
        values = column.values[: column.value_count]
        self.name: str = column.name.decode()
        self.expected: bool = column.expected
        self.objects = dict(enumerate(parameter.objects if parameter else map(typed, values)))
        self.objects[c.CM_NO_VALUE] = _NO_INDEX
        self.negatives = {index for index, value in enumerate(values) if value.negative}


def _rows(columns: Sequence[tuple[Column, Sequence[int]]], count: int) -> Iterator[Iterable[tuple[str, Any]]]:
    """Each test's names and values. The iterators nest so that no Python code runs for a cell."""
    names = [column.name for column, _ in columns]
    values = [map(column.objects.__getitem__, cells) for column, cells in columns]
    rows = map(zip, repeat(names), zip(*values, strict=True) if values else repeat((), count))
    if any(c.CM_NO_VALUE in cells for _, cells in columns):
        return ([item for item in row if item[1] is not _NO_INDEX] for row in rows)
    return rows


class Reader:
    """Reads a suite, or each of a cursor's batches."""

    def __init__(self, suite: Handle, parameters: Mapping[str, Parameter]) -> None:
        self._columns = [
            Column(each, parameters.get(each.name.decode())) for each in items(lib.cm_suite_column_at, suite)
        ]

    def cases(self, suite: Handle) -> list[Case]:
        count, width = lib.cm_suite_size(suite), len(self._columns)
        ids, cells = array("Q", [0]) * count, array("I", [0]) * (count * width)
        lib.cm_suite_rows(suite, 0, count, ids.buffer_info()[0], cells.buffer_info()[0])
        columns = [(column, cells[index::width]) for index, column in enumerate(self._columns)]

        cases = list(map(Case, _rows([each for each in columns if not each[0].expected], count)))
        for case, number in zip(cases, ids, strict=True):
            case.id = number
        if results := [each for each in columns if each[0].expected]:
            for case, row in zip(cases, _rows(results, count), strict=True):
                case.expected = dict(row)
        for column, own in columns:
            if column.negatives:
                for case, cell in zip(cases, own, strict=True):
                    if cell in column.negatives:
                        case.negative = column.name
        if not lib.cm_suite_is_tabular(suite):
            for case, test in zip(cases, items(lib.cm_suite_test_at, suite), strict=True):
                _complete(case, test)
        return cases


def _complete(case: Case, test: c.cm_test) -> None:
    """Adds what a row of indexes does not tell."""
    fields = {each.name.decode(): each for each in test.fields[: test.field_count]}
    if len(fields) > len(case) + len(case.expected):
        by_index = {**case, **case.expected}
        results: dict[str, Any] = {}
        case.clear()
        for index, (name, field) in enumerate(fields.items()):
            value = by_index[name] if name in by_index else typed(lib.cm_test_value(byref(test), index))
            if value is not None or field.value != _OPEN_RESULT:
                (results if field.expected else case)[name] = value
        case.expected = results
    if test.name:
        case.name = decode(test.name)
    if free := frozenset(name for name, field in fields.items() if field.any):
        case.free = free
    if test.step_count:
        case.steps = tuple(
            Step(
                getattr(each, "from").decode(),
                each.action.decode(),
                each.to.decode(),
                decode(each.output),
                decode(detail.condition),
                detail.refused,
            )
            for each, detail in zip(test.steps[: test.step_count], test.details[: test.step_count], strict=True)
        )


def _as_json(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_as_json, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_as_json(key)}: {_as_json(each)}' for key, each in value.items())}}}"
    if isinstance(value, str | datetime.date):
        return json.dumps(str(value), ensure_ascii=False)
    return "null" if value is None else spell(value)


def spell(value: object, parameter: Parameter | None = None) -> str:
    """A value as a suite's file would have it."""
    if parameter:
        if (text := parameter.name_of(value)) is None:
            raise InvalidError(Message("error", f"{value!r} is not among the values of '{parameter.name}'"))
        return text
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float | Decimal):
        return f"{Decimal(str(value)):f}"
    if isinstance(value, list | tuple | dict):
        return _as_json(value)
    return "" if value is None else str(value)


def _field_value(value: object, parameter: Parameter | None) -> bytes | None:
    return None if value is None and not parameter else encode(spell(value, parameter))


def _test(given: Mapping[str, object], parameters: Mapping[str, Parameter]) -> c.cm_test:
    if not isinstance(given, Mapping):
        raise TypeError(f"a test must be a dict of values by name, not {given!r}")
    case = given if isinstance(given, Case) else Case(given)
    fields = [
        c.cm_field(encode(name), _field_value(value, parameters.get(name)), any=name in case.free)
        for name, value in {**case, **case.expected}.items()
    ]
    tour = [Step(*step) for step in case.steps]
    steps = [c.cm_step(*(None if part is None else encode(part) for part in step[:4])) for step in tour]
    details = [c.cm_step_detail(encode(step.condition) if step.condition else None, step.refused) for step in tour]
    return c.cm_test(
        case.id,
        encode(case.name) if case.name else None,
        (c.cm_field * len(fields))(*fields),
        len(fields),
        (c.cm_step * len(steps))(*steps),
        len(steps),
        (c.cm_step_detail * len(details))(*details),
    )


def as_tests(given: Iterable[Mapping[str, object]], parameters: Mapping[str, Parameter]) -> "Array[c.cm_test]":
    tests = [_test(each, parameters) for each in given]
    return (c.cm_test * len(tests))(*tests)
