"""Has actionlint check the docs' workflows, then runs them and action.yml: run_workflows.py ROOT.

This stands in for GitHub's runner, as far as those files need one. The checkout is there already,
and the cache always misses.
"""

import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

ROOT = Path(sys.argv[1]).resolve()
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


def evaluate(expression, known):
    if found := re.fullmatch(r"fromJSON\((.*)\)", expression):
        return json.loads(known[found[1]])
    if " && " in expression:
        return all(evaluate(part, known) for part in expression.split(" && "))
    if found := re.fullmatch(r"(\S+) != '(.*)'", expression):
        return known.get(found[1], "") != found[2]
    return known[expression]


def expand(text, known):
    if found := re.fullmatch(r"\$\{\{ ([^}]*) \}\}", text):
        return evaluate(found[1], known)
    return re.sub(r"\$\{\{ (.*?) \}\}", lambda found: str(evaluate(found[1], known)), text)


def run_script(step, known, runner):
    own = {name: str(expand(value, known)) for name, value in step.get("env", {}).items()}
    with tempfile.NamedTemporaryFile("r") as outputs, tempfile.NamedTemporaryFile("r") as path:
        subprocess.run(
            ["bash", "-eo", "pipefail", "-c", expand(step["run"], known)],
            env={**runner, **own, "GITHUB_OUTPUT": outputs.name, "GITHUB_PATH": path.name},
            check=True,
        )
        runner["PATH"] = ":".join([*path.read().split(), runner["PATH"]])
        return dict(line.rstrip("\n").split("=", 1) for line in outputs)


def run_action(inputs, github, runner):
    known = {**github, **{f"inputs.{name}": inputs.get(name, it["default"]) for name, it in ACTION["inputs"].items()}}
    run_steps(ACTION["runs"]["steps"], known, runner)
    return {name: expand(each["value"], known) for name, each in ACTION["outputs"].items()}


def run_steps(steps, known, runner):
    for step in steps:
        if "if" in step and not evaluate(step["if"], known):
            continue
        if "run" in step:
            outputs = run_script(step, known, runner)
        elif step["uses"] == "./":
            outputs = run_action(step.get("with", {}), LOCAL, runner)
        else:
            assert step["uses"].split("@")[0] in ("actions/checkout", "actions/cache"), step
            outputs = {}
        known.update({f"steps.{step.get('id')}.outputs.{name}": value for name, value in outputs.items()})


def fresh_runner():
    assert not shutil.which("casemill"), "a runner starts without casemill"
    return {**os.environ, "RUNNER_OS": "Linux", "RUNNER_TEMP": os.getcwd(), "GITHUB_ACTION_PATH": str(ROOT)}


def run_workflow(workflow):
    """Of a matrix it runs the last job."""
    needs = {}
    for name, job in workflow["jobs"].items():
        matrix = job.get("strategy", {}).get("matrix", {})
        matrix = expand(matrix, needs) if isinstance(matrix, str) else matrix
        rows = matrix.get("include") or [
            dict(zip(matrix, row, strict=True)) for row in itertools.product(*matrix.values())
        ]
        known = {**needs, **{f"matrix.{key}": value for key, value in rows[-1].items()}}
        run_steps(job["steps"], known, fresh_runner())
        needs |= {f"needs.{name}.outputs.{key}": expand(value, known) for key, value in job.get("outputs", {}).items()}


def tag_takes_the_archive_of_its_release():
    shutil.copytree(ROOT / "dist", "owner/casemill/releases/download/v1.2.3")
    github = {"github.server_url": Path.cwd().as_uri(), "github.action_repository": "owner/casemill"}
    runner = fresh_runner() | {"GITHUB_ACTION_PATH": "no sources"}
    assert run_action({}, github | {"github.action_ref": "v1.2.3"}, runner)["version"].startswith("casemill ")
    return Path(shutil.which("casemill", path=runner["PATH"]))


def archive_has_all_libraries_but_the_c_library(program):
    loaded = re.findall(r"(\S+) => (\S+)", subprocess.check_output(["ldd", program], text=True))
    assert {name for name, path in loaded if not path.startswith(str(program.parent))} <= {"libc.so.6", "libm.so.6"}


LOCAL = {"github.server_url": "", "github.action_repository": "", "github.action_ref": ""}

with tempfile.TemporaryDirectory() as workspace:
    os.chdir(workspace)
    subprocess.run(["git", "init", "-q"], check=True)
    shutil.copy(ROOT / "action.yml", ".")
    for folder in "examples", ".github":
        shutil.copytree(ROOT / folder, folder)
    printed = [
        block
        for page in sorted(ROOT.glob("docs/*.md"))
        for block in re.findall(r"(?ms)^```yaml\n(.*?)^```", page.read_text())
    ]
    assert printed
    for number, text in enumerate(printed):
        Path(f".github/workflows/printed-{number}.yml").write_text(text)
    subprocess.run(["actionlint"], check=True)
    for text in printed:
        run_workflow(yaml.safe_load(text))
    archive_has_all_libraries_but_the_c_library(tag_takes_the_archive_of_its_release())
    print(f"{len(printed)} workflows and the action work")
