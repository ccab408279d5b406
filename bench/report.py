"""Turns the benchmarks' JSON into the measured part of performance.md, and its chart."""

import json
import math
import os
import re
import sys
from pathlib import Path
from typing import NamedTuple

CHARTED = {
    "count tangled": "#d55e00",
    "count structured": "#0072b2",
    "mcdc structured": "#009e73",
    "mutation structured": "#cc79a7",
}


class Result(NamedTuple):
    seconds: float
    tests: int
    size: float  # bytes written, or bits processed
    width: float  # work over chain, or 0


Results = dict[tuple[str, ...], Result]


def fastest(path: Path) -> Results:
    results: Results = {}
    for run in json.loads(path.read_text())["benchmarks"]:
        if run.get("error_occurred"):
            sys.exit(f"{run['name']}: {run['error_message']}")
        if run["run_type"] == "iteration":
            key = tuple(run["name"].split("/")[:3])
            result = Result(
                run["real_time"] / 1000, int(run.get("tests", 0)), run.get("bytes") or run["bits"], run.get("width", 0)
            )
            results[key] = min(results.get(key, result), result)
    return results


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def table(heading: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [heading, ["---"] * len(heading), *rows]) + "\n"


def jobs(results: Results) -> str:
    rows = [
        [
            name,
            size,
            f"{r.tests:,}" if r.tests else "",
            duration(r.seconds),
            f"{r.size / r.seconds / 1e9:.1f} GB/s" * (r.size > 1e8),
        ]
        for (name, size, threads), r in results.items()
        if threads == "all"
    ]
    return table(["job", "size", "tests", "time", "output"], rows)


def scaling(results: Results, cores: int) -> str:
    rows = []
    for (name, size, threads), alone in results.items():
        if threads == "one" and cores > 1:
            together = results[name, size, "all"]
            rows.append([name, size, f"{alone.seconds / together.seconds:.2f}", f"{together.width:.1f}"])
    return table(["job", "size", f"speed-up on {cores} cores", "width"], rows)


def kernels(results: Results) -> str:
    rows = [
        [kernel, simd, f"{r.size / r.seconds / 1e9:.0f}"]
        for (group, kernel, simd), r in results.items()
        if group == "kernel"
    ]
    return table(["kernel", "instruction set", "billion bits a second"], rows)


def chart(results: Results) -> str:
    def x(causes: int) -> str:
        return f"{70 + 80 * math.log2(causes / 16):.0f}"

    def y(seconds: float) -> str:
        return f"{70 - 50 * math.log10(seconds):.0f}"

    parts = ['<rect width="680" height="330" fill="#fff"/>', '<text x="250" y="322">causes</text>']
    for causes in (16 << i for i in range(6)):
        parts.append(
            f'<path d="M{x(causes)} 20V284" stroke="#ddd"/><text x="{x(causes)}" y="300" text-anchor="middle">{causes}</text>'
        )
    for seconds in (10.0**i for i in range(-4, 2)):
        label = f"{seconds:g} s" if seconds >= 1 else f"{seconds * 1000:g} ms"
        parts.append(
            f'<path d="M64 {y(seconds)}H470" stroke="#ddd"/><text x="58" y="{y(seconds)}" dy="4" text-anchor="end">{label}</text>'
        )
    for index, (series, colour) in enumerate(CHARTED.items()):
        points = " ".join(f"{x(int(size))},{y(r.seconds)}" for (name, size, _), r in results.items() if name == series)
        parts.append(f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2.5"/>')
        parts.append(f'<text x="490" y="{40 + 22 * index}" fill="{colour}">{series}</text>')
    body = "\n".join(parts)
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="680" height="330" font-family="sans-serif" font-size="13">\n{body}\n</svg>\n'


def hardware(cores: int) -> str:
    found = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"Measured on {cores} cores of: {found[1] if found else os.uname().machine}.\n"


def main(measured: Path, docs: Path) -> None:
    results, cores = fastest(measured), len(os.sched_getaffinity(0))
    page = docs / "performance.md"
    text = page.read_text()
    parts = {
        "hardware": hardware(cores),
        "jobs": jobs(results),
        "scaling": scaling(results, cores),
        "kernels": kernels(results),
    }
    for name, part in parts.items():
        text = re.sub(rf"(?s)(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", f"\n{part}\n", text)
    page.write_text(text)
    (docs / "causes.svg").write_text(chart(results))


main(Path(sys.argv[1]), Path(sys.argv[2]))
