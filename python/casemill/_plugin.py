"""The pytest plugin behind `casemill.parametrize`."""

import os
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Unpack

import pytest

from ._case import Case
from ._cells import spell
from ._errors import Error, ModelWarning
from ._job import FilePath, Job
from ._library import lib
from ._model import Model, Options, Source, Suite, as_model
from ._parameters import Constraints

_LONGEST_ID = 100
_WRITTEN = pytest.StashKey[list[Path]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("casemill")
    group.addoption(
        "--casemill-strength",
        type=int,
        metavar="N",
        help="cover every tuple of N values in this run, and leave pinned suites as they are",
    )
    group.addoption(
        "--casemill-locked", action="store_true", help="fail where a pinned suite is missing or would change"
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "casemill: a test that casemill.parametrize runs for each case of a model")


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    for mark in metafunc.definition.iter_markers("casemill"):
        try:
            _parametrize(metafunc, *mark.args, **mark.kwargs)
        except Error as failure:
            raise pytest.fail.Exception(f"{metafunc.definition.name}: {failure}", pytrace=False) from None


def _parametrize(
    metafunc: pytest.Metafunc,
    source: Source,
    constraints: Constraints = (),
    pin: FilePath | None = None,
    **options: Unpack[Options],
) -> None:
    folder = metafunc.definition.path.parent
    if isinstance(keep := options.get("keep"), str | os.PathLike):
        options["keep"] = folder / keep
    model = as_model(folder / source if isinstance(source, str | os.PathLike) else source, constraints, options)
    arguments = _arguments(metafunc, model)
    strength = metafunc.config.getoption("casemill_strength")
    suite = None
    if pin is not None:
        if keep is not None:
            pytest.fail(f"{metafunc.definition.name}: give `pin` or `keep`, not both", pytrace=False)
        if strength is None or metafunc.config.getoption("casemill_locked"):
            suite = _pinned(metafunc.config, model, folder / pin, options)
        if (folder / pin).exists():
            options["keep"] = folder / pin
    if strength is not None:
        suite = _at_strength(model, strength, options)
    elif suite is None:
        suite = model.generate(**options)
    inputs = set(model.inputs)
    rows = [[_argument(case, name, inputs) for name in arguments] for case in suite]
    metafunc.parametrize(arguments, rows, ids=[_readable_id(model, case) for case in suite])


def _arguments(metafunc: pytest.Metafunc, model: Model) -> list[str]:
    """Those that the test or its fixtures take. Cases that it could not tell apart would prove nothing."""
    inputs = model.inputs
    taken = [name for name in dict.fromkeys([*inputs, "expected", "case"]) if name in metafunc.fixturenames]
    if "case" in inputs or "case" not in taken:
        test = metafunc.definition.name
        if model.kind == "machine":
            pytest.fail(f"{test} must take `case`, which has the steps", pytrace=False)
        if left_out := [name for name in inputs if name not in taken]:
            pytest.fail(f"{test} does not take {', '.join(left_out)}; take each input, or `case`", pytrace=False)
    return taken


def _argument(case: Case, name: str, inputs: set[str]) -> Any:
    if name in inputs:
        return case.get(name)
    return case if name == "case" else dict(case.expected)


def _at_strength(model: Model, strength: int, options: Options) -> Suite:
    """A strength for the whole run is bound to meet models and strategies that have none."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "--strength does nothing", ModelWarning)
        options["strength"] = strength
        return model.generate(**options)


def _pinned(config: pytest.Config, model: Model, path: Path, options: Options) -> Suite:
    """The suite in the file, which gains what the model now asks for."""
    if path.suffix not in (".csv", ".tsv", ".jsonl"):
        pytest.fail(f"{path}: pin a suite in a .csv, .tsv or .jsonl file", pytrace=False)
    options = {**options, "keep": path if path.exists() else None}
    suite = model.generate(**options)
    if options["keep"]:
        renewed = Job().write_bytes(lib.cm_suite_write, suite._handle, path)
        if _lines(renewed) == _lines(path.read_bytes()):
            return suite
    if config.getoption("casemill_locked"):
        state = "out of date" if options["keep"] else "missing"
        pytest.fail(f"{path} is {state}; run pytest without --casemill-locked, and commit the file", pytrace=False)
    path.parent.mkdir(parents=True, exist_ok=True)
    with warnings.catch_warnings(action="ignore", category=ModelWarning):  # given once already
        model.write(path, **options)  # unlike Suite.write, it refuses to lose a test or a column
    config.stash.setdefault(_WRITTEN, []).append(path)
    return model.read(path, start=options.get("start"))


def _lines(content: bytes) -> list[bytes]:
    return content.removeprefix(b"\xef\xbb\xbf").splitlines()


def pytest_report_collectionfinish(config: pytest.Config) -> list[str]:
    return [f"casemill: wrote {os.path.relpath(path)}" for path in config.stash.get(_WRITTEN, [])]


def _words(model: Model, case: Case) -> Iterable[str]:
    """A word speaks for itself; a number or a truth value needs its input's name."""
    for name, value in case.items():
        parameter = model._parameters.get(name)
        text = spell(value, parameter)
        if isinstance(value, bool) and text.lower() in ("true", "false"):
            yield name if value else f"not_{name}"
        elif text[:1].isalpha() and text.lower() not in ("none", "yes", "no", "on", "off"):
            yield text
        elif value is not None or parameter:
            yield f"{name}={text}"


def _readable_id(model: Model, case: Case) -> str:
    whole = case.name or "-".join([*_words(model, case), *(step.action for step in case.steps)])
    return whole if 0 < len(whole) <= _LONGEST_ID else f"{case.id}-{whole[:_LONGEST_ID]}..."
