"""One test, as Python sees it."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple


class Step(NamedTuple):
    """A transition of a state machine."""

    source: str
    action: str
    target: str
    output: str | None = None
    condition: str | None = None
    """What the test must bring about first, in the model's words."""
    refused: bool = False
    """The system must refuse the action, and stay in its state."""


class Case(dict[str, Any]):
    """A test's inputs by name. Two cases are equal if those are."""

    id: int = 0
    name: str | None = None
    """Of a test that was written by hand."""
    expected: Mapping[str, Any] = MappingProxyType({})
    """The results by name, without any that the model leaves open."""
    negative: str | None = None
    """The input whose value the system must reject."""
    free: frozenset[str] = frozenset()
    """The inputs for whose other values a merged rule holds too."""
    steps: tuple[Step, ...] = ()

    def __repr__(self) -> str:
        further = "".join(f", {name}={value!r}" for name, value in vars(self).items())
        return f"Case({super().__repr__()}{further})"
