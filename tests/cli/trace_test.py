"""trace against taking each line out of seeded random specs, for every combination of causes."""

import csv
import io
import itertools
import random
import subprocess
import tempfile
import unittest
from pathlib import Path

CAUSES, EFFECTS = "abcd", "xy"


def random_line(draw):
    """Whether all of its literals must hold, those literals, and its effect."""
    literals = [(cause, draw.random() < 0.6) for cause in draw.sample(CAUSES, draw.randint(1, 3))]
    return draw.random() < 0.7, literals, draw.choice(EFFECTS)


def line_text(number, line):
    every, literals, effect = line
    words = (cause if wanted else f"not {cause}" for cause, wanted in literals)
    return f"R-{number}: if {(' and ' if every else ' or ').join(words)} then {effect}\n"


def effects(lines, test):
    return {
        effect
        for every, literals, effect in lines
        if (all if every else any)(test[cause] == wanted for cause, wanted in literals)
    }


class Trace(unittest.TestCase):
    def test_a_requirement_has_the_tests_whose_results_need_it(self):
        rows = list(itertools.product((0, 1), repeat=len(CAUSES)))
        tests = [dict(zip(CAUSES, row, strict=True)) for row in rows]
        for seed in range(40):
            draw = random.Random(seed)
            lines = [random_line(draw) for _ in range(4)]
            with tempfile.TemporaryDirectory() as folder:
                Path(folder, "m.ceg").write_text(
                    "cause a, b, c, d\neffect x, y\n" + "".join(map(line_text, itertools.count(), lines))
                )
                Path(folder, "s.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in [CAUSES, *rows]))
                command = ["casemill", "trace", "m.ceg", "s.csv", "--format", "csv"]
                done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
            traced = {row[0]: row[2] for row in csv.reader(io.StringIO(done.stdout))}
            for number, line in enumerate(lines):
                others = lines[:number] + lines[number + 1 :]
                deciding = [i for i, test in enumerate(tests, 1) if effects(others, test) != effects(lines, test)]
                applying = [i for i, test in enumerate(tests, 1) if effects([line], test)]
                ids = [int(word) for word in traced[f"R-{number}"].replace(",", " ").split()]
                self.assertEqual(ids, deciding or applying, f"seed {seed}")


if __name__ == "__main__":
    unittest.main()
