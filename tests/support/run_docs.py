"""Runs each page's `console` blocks in a fresh copy of the examples.

A line that starts with "$ " is a command. The lines after it must appear in its output, in order;
"..." stands for any text. A command may fail only where the page shows what it says.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path


def commands(page: str) -> Iterator[tuple[str, list[str]]]:
    for block in re.findall(r"^```console\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        for part in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            found = re.match(
                r"[^\n]*<<'?(\w+)'?[^\n]*\n.*?^\1\n|(?:[^\n]*\\\n)*[^\n]*\n", part, re.MULTILINE | re.DOTALL
            )
            assert found
            yield found[0], part[found.end() :].splitlines()


def first_missing(expected: list[str], output: str) -> str | None:
    at = 0
    for piece in (piece.strip() for line in expected for piece in line.split("...")):
        if (at := output.find(piece, at)) < 0:
            return piece
        at += len(piece)
    return None


def faults(root: Path, page: Path) -> Iterator[str]:
    text = page.read_text("utf-8")
    for target in re.findall(r"\]\((?!http)([^)#\s]+)[^)]*\)", re.sub(r"(?s)```.*?```|`[^`]*`", "", text)):
        if not (page.parent / target).exists():
            yield f"the link to {target} is broken"
    with tempfile.TemporaryDirectory() as folder:
        for name in ("examples", "docs"):
            shutil.copytree(root / name, Path(folder, name))
        for command, expected in commands(text):
            ran = subprocess.run(
                ["bash", "-c", command],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
            )
            missing = first_missing(expected, ran.stdout)
            if missing or ran.returncode > (3 if expected else 0):
                yield f"$ {command}exit status {ran.returncode}, missing {missing!r}:\n{ran.stdout[:3000]}"


def main(root: Path) -> int:
    pages = [root / "README.md", *sorted(root.glob("docs/*.md"))]
    found = [f"{page.relative_to(root)}: {fault}" for page in pages for fault in faults(root, page)]
    print(*found, f"{len(pages)} pages, {len(found)} faults", sep="\n")
    return bool(found)


sys.exit(main(Path(sys.argv[1])))
