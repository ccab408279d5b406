"""Models, their suites, and the questions that they answer."""

import os
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from ctypes import byref
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal, NamedTuple, TypedDict, Unpack, overload

from . import _library as c
from ._case import Case
from ._cells import Reader, as_tests
from ._errors import Message
from ._job import FilePath, Handle, Job, encode, items
from ._library import lib
from ._parameters import Constraints, Parameter, Parameters, Predicate, tabulate

Tests = FilePath | Iterable[Mapping[str, Any]]
"""A suite's file, a `Suite`, or any cases or dicts."""


class ReadOptions(TypedDict, total=False):
    """The command line's options for reading a model."""

    allow: str | Sequence[str] | None
    alias_separator: str | None
    case_sensitive: bool | None
    diagram: int | None
    decision: str | None
    encoding: str | None
    from_: str | None
    memory: str | None
    negative_prefix: str | None
    set_by_test: str | None
    value_separator: str | None


class Options(TypedDict, total=False):
    """The command line's options for working on one. None leaves an option unset."""

    allow: str | Sequence[str] | None
    data_from: str | None
    effort: float | None
    encoding: str | None
    explain: bool | None
    extra_states: int | None
    format: str | None
    keep: Tests | None
    limit: int | None
    max_length: int | None
    max_repeat: int | None
    memory: str | None
    only: str | Sequence[int] | None
    other_columns: bool | None
    seed: int | None
    shard: str | None
    start: str | None
    strategy: str | None
    strength: int | None
    threads: int | None
    time: float | None


class Measure(NamedTuple):
    """How many goals of one kind a suite reaches, of those that a valid test can."""

    covered: int
    total: int
    promised: bool


@dataclass(frozen=True)
class Coverage:
    """True if the suite keeps the strategy's promise. Each list has at most 1,000 findings."""

    complete: bool
    strategy: str
    tests: int
    measures: dict[str, Measure]
    invalid: list[str]
    wrong: list[str]
    missing: list[str]
    needless: list[str]

    def __bool__(self) -> bool:
        return self.complete


class Suite(Sequence[Case]):
    """Tests in memory. Changing a case does not change what the suite writes or covers."""

    def __init__(self, handle: Handle, parameters: Mapping[str, Parameter], summary: str = "") -> None:
        self._handle = handle
        self._cases = Reader(handle, parameters).cases(handle)
        self.summary = summary or f"{len(self)} tests"
        """Such as "6 tests by tway, provably minimal"."""

    @overload
    def __getitem__(self, index: int) -> Case: ...
    @overload
    def __getitem__(self, index: slice) -> list[Case]: ...
    def __getitem__(self, index: int | slice) -> Case | list[Case]:
        return self._cases[index]

    def __iter__(self) -> Iterator[Case]:
        return iter(self._cases)

    def __len__(self) -> int:
        return len(self._cases)

    def __repr__(self) -> str:
        return f"<Suite: {self.summary}>"

    def write(self, path: FilePath, format: str | None = None) -> None:
        """Replaces the file, in the format of its extension unless one is named."""
        Job({"format": format}).write_file(lib.cm_suite_write, self._handle, path)

    def text(self, format: str = "table") -> str:
        """What `write` would put into a file."""
        return Job({"format": format}).write_bytes(lib.cm_suite_write, self._handle, None).decode("utf-8-sig")


class Model:
    """Comes from `load`, `parse` or `build`. It never changes, so threads may share it."""

    def __init__(self, handle: Handle, job: Job, options: ReadOptions, parameters: Sequence[Parameter] = ()) -> None:
        self._handle = handle
        self._allowed = {"allow": options.get("allow")}
        self._said_when_read = job.messages()
        self._parameters = {each.name: each for each in parameters}

    @property
    def kind(self) -> Literal["spec", "parameters", "machine"]:
        kind = lib.cm_model_kind(self._handle)
        return "spec" if kind == c.CM_SPEC else "parameters" if kind == c.CM_PARAMS else "machine"

    @property
    def inputs(self) -> list[str]:
        """The names of its causes and inputs, its parameters, or its variables."""
        return [each.name.decode() for each in items(lib.cm_model_column_at, self._handle) if not each.expected]

    @property
    def results(self) -> list[str]:
        """The names of its effects, outputs or result parameters."""
        return [each.name.decode() for each in items(lib.cm_model_column_at, self._handle) if each.expected]

    def _job(self, options: Options) -> Job:
        keep = options.get("keep")
        if keep is not None and not isinstance(keep, str | os.PathLike):
            return Job(self._allowed, {**options, "keep": self._in_memory(keep, options)})
        return Job(self._allowed, options)

    def _in_memory(self, tests: Iterable[Mapping[str, Any]], options: Options) -> Handle:
        if isinstance(tests, Suite):
            return tests._handle
        given = as_tests(tests, self._parameters)
        job = self._job({"start": options.get("start")})
        suite = job.make(lib.cm_suite_new, lib.cm_suite_free, self._handle)
        job.call(lib.cm_suite_add, suite, given, len(given))
        return suite

    def generate(self, **options: Unpack[Options]) -> Suite:
        """The suite of the strategy, which is the model's default one unless named."""
        job = self._job(options)
        suite = job.make(lib.cm_generate_suite, lib.cm_suite_free, self._handle)
        return Suite(suite, self._parameters, job.summary())

    def stream(self, **options: Unpack[Options]) -> Generator[Case, None, None]:
        """The same tests, made as they are asked for, in flat memory."""
        job = self._job(options)
        return self._pull(job, job.make(lib.cm_cursor_open, lib.cm_cursor_close, self._handle))

    def _pull(self, job: Job, cursor: Handle) -> Generator[Case, None, None]:
        batch, reader = Handle(), None
        while True:
            job.wait_for(lambda: int(lib.cm_cursor_next(cursor, byref(batch))))
            job.pass_on_warnings()
            if not batch:
                return
            reader = reader or Reader(batch, self._parameters)
            yield from reader.cases(batch)

    def write(self, path: FilePath, **options: Unpack[Options]) -> None:
        """Generates straight into a file, as `casemill generate -o` does."""
        self._job(options).write_file(lib.cm_generate, self._handle, path)

    def read(self, path: FilePath, **options: Unpack[Options]) -> Suite:
        """The suite in a file, as it is."""
        suite = self._job(options).make(lib.cm_suite_load, lib.cm_suite_free, self._handle, encode(path))
        return Suite(suite, self._parameters)

    def evaluate(self, inputs: Mapping[str, Any], **options: Unpack[Options]) -> dict[str, Any]:
        """The results that the model expects of these inputs."""
        return dict(self.evaluate_all([inputs], **options)[0].expected)

    def evaluate_all(self, records: Iterable[Mapping[str, Any]], **options: Unpack[Options]) -> Suite:
        """The same for many records in one call: each as a case, with its `expected`."""
        given = as_tests(records, self._parameters)
        suite = self._job(options).make(lib.cm_evaluate_tests, lib.cm_suite_free, self._handle, given, len(given))
        return Suite(suite, self._parameters)

    def count(self, **options: Unpack[Options]) -> dict[str, Any]:
        """Exact numbers by name. A group of them, such as "effects", is a dict of its own."""
        job = self._job(options)
        job.call(lib.cm_count, self._handle, None)
        counts: dict[str, Any] = {}
        for figure in items(lib.cm_job_figure_at, job.handle):
            group = counts.setdefault(figure.group.decode(), {}) if figure.group else counts
            group[figure.name.decode()] = int(Decimal(figure.value.decode()))  # int() limits digits
        return counts

    def check(self, **options: Unpack[Options]) -> list[Message]:
        """What is wrong or suspicious in the model."""
        job = self._job(options)
        job.wait_for(lambda: int(lib.cm_check(job.handle, self._handle)))
        return [*self._said_when_read, *job.messages()]

    def coverage(self, tests: Tests, **options: Unpack[Options]) -> Coverage:
        """What these tests cover, miss and get wrong, by the promise of the strategy."""
        job = self._job(options)
        if isinstance(tests, str | os.PathLike):
            job.call(lib.cm_coverage, self._handle, encode(tests), None)
        else:
            job.call(lib.cm_coverage_of, self._handle, self._in_memory(tests, options), None)
        report = lib.cm_job_report_at(job.handle, 0)
        findings: list[list[str]] = [[] for _ in report.contents.finding_counts]
        for finding in items(lib.cm_report_finding_at, report):
            findings[finding.kind].append(finding.text.decode())
        measures = {
            each.name.decode(): Measure(each.covered, each.total, each.promised)
            for each in items(lib.cm_report_measure_at, report)
        }
        whole = report.contents
        return Coverage(whole.complete, whole.strategy.decode(), int(whole.tests), measures, *findings)


def load(path: FilePath, **options: Unpack[ReadOptions]) -> Model:
    """The model in a file, of any kind and format."""
    job = Job(options)
    return Model(job.make(lib.cm_model_load, lib.cm_model_free, encode(path)), job, options)


def parse(text: str | bytes, name: str = "model.pict", **options: Unpack[ReadOptions]) -> Model:
    """The model that a file of this name and content would hold."""
    job = Job(options)
    content = text.encode() if isinstance(text, str) else text
    return Model(job.make(lib.cm_model_parse, lib.cm_model_free, encode(name), content, len(content)), job, options)


def build(parameters: Parameters, constraints: Constraints = (), **options: Unpack[ReadOptions]) -> Model:
    """A parameter model from lists of any objects, which its cases then hold.

    A constraint is text in PICT's language, or a function that says whether a combination is
    allowed. The function's arguments name the parameters that it is asked about.
    """
    if not isinstance(parameters, Mapping):
        raise TypeError("give the parameters as a dict, from each one's name to the list of its values")
    alone = isinstance(constraints, str | Predicate) or callable(constraints)
    given: list[Any] = [constraints] if alone else list(constraints)  # type: ignore[arg-type]
    listed = [Parameter(name, values) for name, values in parameters.items()]
    tables = [tabulate(each, listed) for each in given if not isinstance(each, str)]
    job = Job({"case_sensitive": True, **options})
    handle = job.make(
        lib.cm_model_build,
        lib.cm_model_free,
        b"<constraints>",
        (c.cm_parameter * len(listed))(*(each.struct for each in listed)),
        len(listed),
        (c.cm_combinations * len(tables))(*tables),
        len(tables),
        encode("\n".join(each for each in given if isinstance(each, str))),
    )
    return Model(handle, job, options, listed)


Source = Model | FilePath | Parameters


def as_model(source: Source, constraints: Constraints, options: Options) -> Model:
    allow = options.get("allow")
    if not isinstance(source, Model | str | os.PathLike):
        return build(source, constraints, allow=allow)
    if constraints:
        raise TypeError("only a dict takes constraints; write these into the model")
    return source if isinstance(source, Model) else load(source, allow=allow, encoding=options.get("encoding"))


def generate(source: Source, constraints: Constraints = (), **options: Unpack[Options]) -> Suite:
    """The suite of a dict of parameters, of a model's file, or of a model."""
    return as_model(source, constraints, options).generate(**options)
