"""Python's objects and functions, as the names and tables that cm_model_build takes."""

import datetime
import enum
import inspect
import itertools
import math
import numbers
import os
import uuid
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from ctypes import c_bool, c_char_p, c_uint32
from dataclasses import KW_ONLY, dataclass
from typing import Any

from . import _library as c
from ._errors import InvalidError, LimitError, Message
from ._job import encode

MOST_COMBINATIONS = 1_000_000
"""The most that one function is asked about."""


@dataclass(frozen=True)
class Value:
    """Stands for `value` in a parameter's list, to say more about it."""

    value: object
    name: str | None = None
    """What ids, files and constraints in text call it."""
    _: KW_ONLY
    negative: bool = False
    """The system must reject it. A test holds at most one such value."""
    weight: int = 1
    """A heavier value is preferred where that costs no coverage."""


@dataclass(frozen=True)
class Predicate:
    """A constraint: `function` is given the values of these parameters, in this order."""

    parameters: Sequence[str]
    function: Callable[..., object]


Parameters = Mapping[str, Iterable[Any]]
Constraint = str | Callable[..., object] | Predicate
Constraints = Constraint | Iterable[Constraint]

_SELF_DESCRIBING = (
    str,
    bytes,
    type(None),
    numbers.Number,
    datetime.date,
    datetime.time,
    datetime.timedelta,
    os.PathLike,
    uuid.UUID,
)


def _describes_itself(value: object) -> bool:
    """Whether its text is the same in every run, as one with an address or a set in it is not."""
    if type(value) in (tuple, list) and isinstance(value, Iterable):
        return all(map(_describes_itself, value))
    return isinstance(value, _SELF_DESCRIBING)


def _plain_name(value: object) -> str | None:
    if isinstance(value, enum.Enum):
        return value.name
    if _describes_itself(value):
        text = str(value)
        return text if text and text.isprintable() and text == text.strip() else repr(value)
    name = getattr(value, "__name__", None)
    return name if isinstance(name, str) else None


def _names(parameter: str, values: Sequence[Value]) -> list[str]:
    names = [_plain_name(each.value) if each.name is None else each.name for each in values]
    uses = Counter(names)

    def apart(index: int, each: Value) -> str:
        if each.name is not None:
            return each.name
        return repr(each.value) if _describes_itself(each.value) else f"{parameter}{index}"

    return [
        name if name is not None and uses[name] == 1 else apart(index, values[index])
        for index, name in enumerate(names)
    ]


class Parameter:
    """One item of a user's dict."""

    def __init__(self, name: str, listed: Iterable[object]) -> None:
        if not isinstance(name, str):
            raise TypeError(f"a parameter's name must be a str, not {name!r}")
        if isinstance(listed, set | frozenset):
            raise TypeError(f"'{name}' has a set, whose order changes from run to run; give a list")
        if isinstance(listed, str | bytes) or not isinstance(listed, Iterable):
            raise TypeError(f"'{name}' needs a list of values, as in [{listed!r}]")
        if isinstance(listed, Mapping):
            raise TypeError(f"'{name}' has a dict; give a list, with Value(value, name) to name a value")
        values = [each if isinstance(each, Value) else Value(each) for each in listed]
        count = len(values)
        self.name = name
        self.objects = [each.value for each in values]
        self.texts = _names(name, values)
        self._by_identity = dict(zip(map(id, self.objects), self.texts, strict=True))
        self.struct = c.cm_parameter(
            encode(name),
            (c_char_p * count)(*map(encode, self.texts)),
            count,
            (c_bool * count)(*(each.negative for each in values)),
            (c_uint32 * count)(*(min(max(each.weight, 0), c.CM_NO_VALUE) for each in values)),
        )

    def name_of(self, value: object) -> str | None:
        """Of this very object, or else of an equal one. True equals 1, so its own type comes first."""
        if id(value) in self._by_identity:
            return self._by_identity[id(value)]
        equal = [index for index, each in enumerate(self.objects) if each == value]
        equal.sort(key=lambda index: type(self.objects[index]) is not type(value))
        return self.texts[equal[0]] if equal else None


def _source_of(function: Callable[..., object]) -> tuple[str, str | None, int | None]:
    """Its name, file and line."""
    code = getattr(function, "__code__", None)
    name = getattr(function, "__name__", type(function).__name__)
    return (name, code.co_filename, code.co_firstlineno) if code else (name, None, None)


def _error(function: Callable[..., object], text: str) -> Message:
    name, file, line = _source_of(function)
    return Message("error", f"the constraint {name} {text}", file=file, line=line)


def _as_predicate(function: Callable[..., object], known: Mapping[str, int]) -> Predicate:
    """Its arguments name the parameters; *row or **row takes all the others."""
    arguments = inspect.signature(function).parameters.values()
    named = [
        each
        for each in arguments
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
        and (each.name in known or each.default is each.empty)
    ]
    names = [each.name for each in named]
    kinds = {each.kind for each in arguments}
    if kinds & {inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD}:
        names += [name for name in known if name not in names]
    in_order = named == list(arguments)[: len(named)] and inspect.Parameter.KEYWORD_ONLY not in kinds
    if in_order and inspect.Parameter.VAR_KEYWORD not in kinds:
        return Predicate(names, function)

    def by_name(*values: object) -> object:
        return function(**dict(zip(names, values, strict=True)))

    return Predicate(names, by_name)


def tabulate(constraint: Callable[..., object] | Predicate, parameters: Sequence[Parameter]) -> c.cm_combinations:
    """Asks the function about every combination of the parameters that it names."""
    known = {each.name: index for index, each in enumerate(parameters)}
    function = constraint.function if isinstance(constraint, Predicate) else constraint
    predicate = constraint if isinstance(constraint, Predicate) else _as_predicate(function, known)
    unknown = [f"'{name}'" for name in predicate.parameters if name not in known]
    if unknown or not predicate.parameters:
        fault = f"takes {', '.join(unknown) or 'nothing'}; name its arguments after parameters: {', '.join(known)}"
        raise InvalidError(_error(function, fault))
    indexes = [known[name] for name in predicate.parameters]
    lists = [parameters[index].objects for index in indexes]
    if (count := math.prod(map(len, lists))) > MOST_COMBINATIONS:
        fault = f"would be asked about {count:,} combinations, and the limit is {MOST_COMBINATIONS:,}"
        raise LimitError(_error(function, f"{fault}; split it into functions of fewer parameters"))

    allowed, forbidden = array("I"), array("I")
    rows = itertools.product(*(range(len(each)) for each in lists))
    for row, values in zip(rows, itertools.product(*lists), strict=True):
        try:
            (allowed if predicate.function(*values) else forbidden).extend(row)
        except Exception as failure:
            failure.add_note(f"casemill asked about {dict(zip(predicate.parameters, values, strict=True))}")
            raise
    cells = min(forbidden, allowed, key=len)
    name, file, line = _source_of(function)
    return c.cm_combinations(
        (c_uint32 * len(indexes))(*indexes),
        len(indexes),
        (c_uint32 * len(cells)).from_buffer(cells),
        len(cells) // len(indexes),
        cells is forbidden,
        encode(f"{name} ({os.path.basename(file)}:{line})" if file else name),
    )
