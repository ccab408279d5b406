"""Runs one test for `casemill run`, which gives it as a line of JSON on standard input."""

import json
import sys

from atm_adapter import Adapter


def main():
    test = json.loads(sys.stdin.readline())
    adapter = Adapter()
    for number, step in enumerate(test["steps"], start=1):
        try:
            for call in step.get("calls", []):
                getattr(adapter, call["token"])(*call["args"])
        except AssertionError as failure:
            sys.exit(f"step {number}, {step['action']}: {failure}")


if __name__ == "__main__":
    main()
