"""reduce against trying every subset, and compare with suites, seeds and other programs."""

import csv
import io
import itertools
import random
import subprocess
import tempfile
import unittest
from pathlib import Path

SPEC = "cause a, b, c\neffect x, y\nif a and (b or c) then x\nif not a or c then y\n"
RULES = "input n: 0..20\ncause a\noutput fee: 0..99\nif a and n > 7 then fee = 2 * n\nelse fee = 1\n"
TABLE = "n (0..9),a,b,then fee\n<3,-,-,1\n3..6,Y,-,2\n3..6,N,-,3\n>6,-,Y,4\n>6,-,N,5\n"
PARAMETERS = 'A: p, q, ~r\nB: 0, 1\nC: u, v\nIF [A] = "p" THEN [B] = 0;\n'
MACHINE = "entry a\nexit a, b\na -> b: go\nb -> a: back\nb -> c: on\nc -> a: home\nc -> b: again\n"


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, text, encoding="utf-8"):
        (self.folder / name).write_bytes(text.encode(encoding))

    def casemill(self, *arguments, statuses=(0,)):
        done = subprocess.run(
            ["casemill", *arguments],
            cwd=self.folder,
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertIn(done.returncode, statuses, done.stderr)
        return done


class Reduce(Case):
    def covered(self, model, strategy, lines):
        self.write("part.csv", "".join(lines))
        arguments = "coverage", model, "part.csv", "--strategy", strategy
        return self.casemill(*arguments, statuses=(0, 1)).stdout.split("\n\n")[0].strip()

    def test_no_smaller_subset_covers_as_much(self):
        cases = [
            ("m.ceg", SPEC, "full", "mcdc"),
            ("m.ceg", SPEC, "full", "tway"),
            ("m.ceg", RULES, "mutation", "mcdc"),
            ("m.pict", PARAMETERS, "full", "tway"),
            ("m.csv", TABLE, "tway", "mutation"),
            ("m.csv", TABLE, "tway", "rules"),
        ]
        for seed, (model, text, made_by, strategy) in enumerate(cases):
            self.write(model, text)
            made = self.casemill("generate", model, "--strategy", made_by, "--format", "csv")
            header, *rows = made.stdout.splitlines(keepends=True)
            rows = random.Random(seed).sample(rows, min(len(rows), 6))
            self.write("s.csv", "".join([header, *rows]))
            done = self.casemill("reduce", model, "s.csv", "--strategy", strategy)
            kept = done.stdout.splitlines(keepends=True)[1:]
            self.assertIn("provably minimal", done.stderr)
            self.assertLessEqual(set(kept), set(rows))
            whole = self.covered(model, strategy, [header, *rows])
            self.assertEqual(self.covered(model, strategy, [header, *kept]), whole)
            for fewer in itertools.combinations(rows, len(kept) - 1):
                self.assertNotEqual(self.covered(model, strategy, [header, *fewer]), whole)

    def test_goals_of_pairs_and_tours_stay_covered(self):
        for model, text, made_by, strategy in [
            ("m.ceg", SPEC, "full", "unique-cause"),
            ("m.fsm", MACHINE, "tours", "transitions"),
        ]:
            self.write(model, text)
            for name in "s.csv", "s.jsonl":
                self.casemill("generate", model, "--strategy", made_by, "-o", name)
                done = self.casemill("reduce", model, name, "--strategy", strategy, "-o", "r" + name)
                kept, _, total = done.stderr.split()[:3]
                self.assertLess(int(kept), int(total))
                self.casemill("coverage", model, "r" + name, "--strategy", strategy)

    def test_a_table_reduces_alike_in_any_order_of_its_tests(self):
        self.write("m.csv", TABLE)
        rows = [f"{n},{a},{b}\n" for n in range(10) for a in "01" for b in "01"]
        summaries = set()
        for seed in range(4):
            random.Random(seed).shuffle(rows)
            self.write("s.csv", "".join(["n,a,b\n", *rows]))
            summaries.add(self.casemill("reduce", "m.csv", "s.csv").stderr)
        self.assertEqual(len(summaries), 1, summaries)
        self.assertIn("provably minimal", summaries.pop())

    def test_rows_beyond_ascii_stay_readable_in_excel(self):
        self.write("m.pict", "A: é, b\n")
        self.write("s.csv", "A\né\nb\n", "utf-16")
        self.casemill("reduce", "m.pict", "s.csv", "-o", "r.csv")
        self.assertEqual((self.folder / "r.csv").read_bytes(), "A\né\nb\n".encode("utf-8-sig"))

    def test_a_wrong_test_is_an_error(self):
        self.write("m.ceg", SPEC)
        self.write("s.csv", "a,b,c,x,y\n1,1,1,0,1\n")
        self.assertIn("s.csv", self.casemill("reduce", "m.ceg", "s.csv", statuses=(2,)).stderr)

    def test_a_matrix_reads_alike_however_it_was_saved(self):
        draw = random.Random(1)
        for width in 3, 16, 17, 33, 150:
            rows = [["test", "cost", *(f"r{i}" for i in range(width))]]
            for test in range(9):
                bits = (str(int(draw.random() < 0.4)) for _ in range(width))
                rows.append([f"t, {test}", str(draw.randint(0, 4)), *bits])
            needed = {i for row in rows[1:] for i in range(2, width + 2) if row[i] == "1"}
            cheapest = min(
                sum(int(row[1]) for row in some)
                for count in range(10)
                for some in itertools.combinations(rows[1:], count)
                if all(any(row[i] == "1" for row in some) for i in needed)
            )
            results = set()
            for encoding, style in [
                ("utf-8", {"lineterminator": "\n"}),
                ("utf-8-sig", {"delimiter": ";"}),
                ("utf-8", {"lineterminator": "\r"}),
                ("utf-16", {"delimiter": "\t"}),
                ("utf-8", {"quoting": csv.QUOTE_ALL}),
            ]:
                text = io.StringIO()
                csv.writer(text, **style).writerows(rows)
                self.write("c.csv", text.getvalue(), encoding)
                results.add(self.casemill("reduce", "--matrix", "c.csv", "--format", "csv").stdout)
            (result,) = results
            chosen = list(csv.reader(io.StringIO(result)))[1:]
            self.assertTrue(all(row in rows for row in chosen))
            self.assertEqual(sum(int(row[1]) for row in chosen), cheapest)

    def test_the_baselines_choose_as_published(self):
        self.write(
            "c.csv",
            "t,a,b,c,d,e,f\nwide,1,1,0,1,1,0\nleft,1,1,1,0,0,0\nright,0,0,0,1,1,1\n",
        )
        for method, takes_wide in ("greedy", True), ("gre", False), ("hgs", False):
            done = self.casemill("reduce", "--matrix", "c.csv", "--method", method)
            self.assertEqual("wide" in done.stdout, takes_wide)


class Compare(Case):
    def tidy(self, *arguments):
        rows = csv.reader(io.StringIO(self.casemill("compare", *arguments, "--format", "tidy").stdout))
        return {tuple(row[:4]): row[4] for row in rows if row[3] != "seconds"}

    def test_models_and_seeds_give_the_same_at_any_thread_count(self):
        for name, text in (
            ("a.ceg", SPEC),
            ("b.ceg", RULES),
            ("c.pict", PARAMETERS),
            ("d.fsm", MACHINE),
        ):
            self.write(name, text)
        arguments = "a.ceg", "b.ceg", "c.pict", "d.fsm", "--seeds", "2"
        table = self.tidy(*arguments, "--threads", "3")
        self.assertEqual(table, self.tidy(*arguments, "--threads", "1"))
        self.assertEqual(table["d.fsm", "transitions", "2", "transitions"], "5")

    def test_other_programs_and_their_failures_are_rows(self):
        self.write("m.ceg", SPEC + "E(b, c)\n")
        self.casemill("convert", "m.ceg", "-o", "m.pict")
        table = self.tidy(
            *("m.ceg", "--strategies", "mcdc", "--timeout", "2"),
            *(
                "--with",
                "pairs=sh -c 'casemill pict m.pict' {model}",
                "--with",
                "broken=false",
            ),
            *("--with", "slow=sh -c 'sleep 60'", "--with", "absent=./none"),
        )
        self.assertEqual(
            table["m.ceg", "pairs", "1", "pairs"],
            table["m.ceg", "pairs", "1", "pairs in all"],
        )
        self.assertNotIn(("m.ceg", "pairs", "1", "note"), table)
        self.assertEqual(table["m.ceg", "broken", "1", "note"], "exit status 1")
        self.assertEqual(table["m.ceg", "slow", "1", "note"], "timed out")
        self.assertIn("./none", table["m.ceg", "absent", "1", "note"])

    def test_a_name_stays_text_on_the_page(self):
        self.write("m.ceg", SPEC)
        self.write("<i>.csv", "a,b,c\n1,1,1\n")
        page = self.casemill("compare", "m.ceg", "--suite", "<i>.csv", "--seeds", "2", "--format", "html")
        self.assertIn("&lt;i&gt;.csv", page.stdout)
        self.assertNotIn("<i>", page.stdout)


if __name__ == "__main__":
    unittest.main()
