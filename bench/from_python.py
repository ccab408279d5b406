"""Times the installed package beside the C API, and beside allpairspy if that is installed."""

import functools
import itertools
import math
import resource
import time
from collections.abc import Callable, Sequence
from ctypes import byref, c_void_p
from importlib.util import find_spec

import casemill
from casemill._library import cm_combinations, cm_parameter, lib
from casemill._parameters import Parameter, tabulate

Lists = dict[str, range]
Rules = Sequence[casemill.Predicate]


def uniform(parameters: int, values: int) -> Lists:
    return {f"p{index}": range(values) for index in range(parameters)}


def chained(parameters: int) -> Rules:
    """Of each two neighbours, the second is at most one above the first."""
    return [casemill.Predicate([f"p{i}", f"p{i + 1}"], lambda a, b: b <= a + 1) for i in range(parameters - 1)]


MODELS: dict[str, tuple[Lists, Rules]] = {
    "4 of 3 values": (uniform(4, 3), []),
    "6 of 4, constrained": (uniform(6, 4), chained(6)),
    "20 of 5": (uniform(20, 5), []),
    "20 of 5, constrained": (uniform(20, 5), chained(20)),
    "50 of 4": (uniform(50, 4), []),
}


def least_milliseconds(work: Callable[[], object]) -> str:
    least, end = math.inf, time.perf_counter() + 0.3
    while (start := time.perf_counter()) < end:
        work()
        least = min(least, time.perf_counter() - start)
    return f"{float(f'{least * 1000:.2g}'):,g} ms"


def bare_calls(lists: Lists, rules: Rules) -> Callable[[], None]:
    """What a C program does, whose arrays are ready."""
    listed = [Parameter(name, values) for name, values in lists.items()]
    parameters = (cm_parameter * len(listed))(*(each.struct for each in listed))
    tables = (cm_combinations * len(rules))(*(tabulate(each, listed) for each in rules))

    def work() -> None:
        job, model, suite = lib.cm_job_new(), c_void_p(), c_void_p()
        lib.cm_model_build(job, b"model", parameters, len(listed), tables, len(rules), None, byref(model))
        lib.cm_generate_suite(job, model, byref(suite))
        lib.cm_suite_free(suite)
        lib.cm_model_free(model)
        lib.cm_job_free(job)

    return work


def by_allpairspy(lists: Lists, rules: Rules) -> list[list[int]]:
    from allpairspy import AllPairs

    def is_valid(row: list[int]) -> bool:
        return len(row) < 2 or rules[len(row) - 2].function(*row[-2:]) is True

    return list(AllPairs([list(each) for each in lists.values()], is_valid if rules else lambda _: True))


def compare(name: str, lists: Lists, rules: Rules) -> list[str]:
    cells = [name, least_milliseconds(bare_calls(lists, rules))]
    for effort in 1, 0:
        generate = functools.partial(casemill.generate, lists, rules, effort=effort)
        cells.append(f"{len(generate())} in {least_milliseconds(generate)}")
    if find_spec("allpairspy"):
        rows = [dict(zip(lists, row, strict=True)) for row in by_allpairspy(lists, rules)]
        pairs = casemill.build(lists, rules).coverage(rows).measures["pairs"]
        cells += [f"{len(rows)} in {least_milliseconds(lambda: by_allpairspy(lists, rules))}"]
        cells += [f"{100 * pairs.covered // pairs.total}%"]
    return cells


def stream() -> None:
    rows = casemill.build(uniform(6, 10)).stream(strategy="full")
    start = time.perf_counter()
    for count in 100_000, 900_000:
        (last,) = itertools.islice(rows, count - 1, count)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        print(f"{last.id:,} rows in {time.perf_counter() - start:.2f} s and {peak} MiB")


stream()
for name, (lists, rules) in MODELS.items():
    print("|", " | ".join(compare(name, lists, rules)), "|")
