"""Small test suites with a guarantee, from parameters, specs and state machines.

>>> import casemill
>>> len(casemill.generate({"os": ["linux", "mac"], "shell": ["bash", "zsh"], "root": [True, False]}))
4
"""

from typing import TYPE_CHECKING, Unpack

from ._case import Case, Step
from ._errors import Error, FileError, InvalidError, LimitError, Message, ModelWarning
from ._job import FilePath
from ._library import lib as _lib
from ._model import Coverage, Measure, Model, Options, ReadOptions, Source, Suite, build, generate, load, parse
from ._parameters import Constraints, Predicate, Value

if TYPE_CHECKING:
    import pytest

__version__: str = _lib.cm_version().decode()

__all__ = [
    "Case",
    "Coverage",
    "Error",
    "FileError",
    "InvalidError",
    "LimitError",
    "Measure",
    "Message",
    "Model",
    "ModelWarning",
    "Options",
    "Predicate",
    "ReadOptions",
    "Step",
    "Suite",
    "Value",
    "build",
    "generate",
    "load",
    "parametrize",
    "parse",
]


def parametrize(
    source: Source, constraints: Constraints = (), *, pin: FilePath | None = None, **options: Unpack[Options]
) -> "pytest.MarkDecorator":
    """Runs a pytest test once for each case of a dict of parameters, a model's file, or a model.

    The test takes the inputs by name, the results as `expected`, or all of it as `case`. With `pin`
    the suite is saved in that file, and kept as the model grows. Paths start at the test's folder.
    """
    import pytest

    return pytest.mark.casemill.with_args(source, constraints, pin=pin, **options)


# Tracebacks and pickles then use the names that users know.
for _name in __all__:
    globals()[_name].__module__ = __name__
