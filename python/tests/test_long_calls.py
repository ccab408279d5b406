import gc
import itertools
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import casemill
import pytest

DIGITS = {name: range(10) for name in "abcdef"}


def python(code):
    setup = "import casemill, os, signal, threading\nwide = casemill.build({f'p{i}': range(6) for i in range(30)})\n"
    return subprocess.run([sys.executable, "-c", setup + code], capture_output=True, text=True, timeout=300)


@pytest.mark.parametrize("call", ["wide.generate(time=1e6)", "next(wide.stream(time=1e6))"])
def test_other_threads_run_and_ctrl_c_ends_the_call(call):
    ran = python(f"""
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    {call}
except KeyboardInterrupt:
    print(len(wide.generate(strategy="each")))""")
    assert (ran.stdout, ran.stderr) == ("6\n", "")


def test_million_rows_stream_in_flat_memory():
    ran = python("""
def peak():
    return int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
for case in casemill.build({name: range(10) for name in "abcdef"}).stream(strategy="full"):
    if case.id == 100_000:
        early = peak()
print(case.id, *case.values(), peak() - early < 4096)""")
    assert ran.stdout == "1000000 9 9 9 9 9 9 True\n"


def test_process_ends_or_forks_with_a_stream_open():
    ran = python("""
rows = wide.stream(strategy="full")
next(rows)
wide.generate(threads=2)
if os.fork():
    print(os.wait()[1], next(rows).id)
else:
    del rows
    wide.generate(threads=2)""")
    assert (ran.returncode, ran.stdout) == (0, "0 2\n")


def test_stream_outlives_its_model_and_ends_its_thread_when_dropped():
    gc.collect()
    threads = len(os.listdir("/proc/self/task"))
    for _ in range(40):
        cycle = [casemill.build(DIGITS).stream(strategy="full", keep=[dict.fromkeys(DIGITS, 7)], threads=1)]
        cycle.append(cycle)
        assert [case["a"] for case in itertools.islice(cycle[0], 500)] == [7] + [0] * 499
    del cycle
    gc.collect()
    assert len(os.listdir("/proc/self/task")) < threads + 10


def test_threads_share_a_model():
    model = casemill.build({name: range(3) for name in "abcdef"})
    with ThreadPoolExecutor(4) as pool:
        suites = list(pool.map(lambda _: list(model.generate()), range(8)))
    assert suites == [list(model.generate())] * 8
