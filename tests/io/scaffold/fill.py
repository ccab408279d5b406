"""Fills in the stubs of the adapters in a folder, as a user would: fill.py FOLDER LOG [STATE].

Without a STATE to report, the stubs `state` and `passed` are left empty. With REFUSES=refused in the
environment, the system refuses every action that a test expects it to.
"""

import os
import re
import sys
from pathlib import Path

folder, log = Path(sys.argv[1]), sys.argv[2]
state = "".join(sys.argv[3:])
refuses = os.environ.get("REFUSES") == "refused"

# For each language: an unfilled stub, then the bodies of those that must do something.
LANGUAGES = {
    ".py": (
        r'raise NotImplementedError\("fill in the stub (\w+)"\)',
        {
            "say": f'open("{log}", "a", encoding="utf-8").write(text + "\\n")',
            "first_second": "return 'a\\n\"b\"'",
            "keep": "self.given = given",
            "return": 'return self.given["class"] and self.given["price"] >= 10',
            "effect": 'return not self.given["class"]',
            "state": f'return "{state}"',
            "passed": "return True",
            "refuses": f"return {refuses}",
            "": "pass",
        },
    ),
    ".c": (
        r"UNFILLED\(adapter_(\w+)\);",
        {
            "say": f'FILE *log = fopen("{log}", "a"); fprintf(log, "%s\\n", text); fclose(log);',
            "first_second": 'return "a\\n\\"b\\"";',
            "keep": 'self->system = given_flag(given, "class") * (1 + (atof(given_text(given, "price")) >= 10));',
            "return": "return self->system == 2;",
            "effect": "return self->system == 0;",
            "state": f'return "{state}";',
            "passed": "return true;",
            "refuses": f"return {str(refuses).lower()};",
            "": "",
        },
    ),
    ".java": (
        r'throw new AssertionError\("fill in the stub (\w+)"\);',
        {
            "say": f'try (var log = new java.io.FileOutputStream("{log}", true)) {{ log.write((text + "\\n").getBytes("UTF-8")); }}',
            "first_second": 'return "a\\n\\"b\\"";',
            "keep": "kept = given; } Given kept; {",
            "return": 'return kept.flag("class") && Double.parseDouble(kept.text("price")) >= 10;',
            "effect": 'return !kept.flag("class");',
            "state": f'return "{state}";',
            "passed": f"return {'true' if state else 'false'};",
            "refuses": f"return {str(refuses).lower()};",
            "": "",
        },
    ),
}

# An identifier's ending depends on the name alone, so these hold for good.
ROLES = {"return_": "return", "run_2acd4e": "keep", "run_209ecb": "effect", "say_d0eebf": "say"}


def fill(path):
    unfilled, bodies = LANGUAGES[path.suffix]
    if not state and path.suffix != ".java":
        bodies = {**bodies, "state": bodies[""], "passed": bodies[""]}
    text = re.sub(unfilled, lambda stub: bodies.get(ROLES.get(stub[1], stub[1]), bodies[""]), path.read_text("utf-8"))
    path.write_text(("#include <stdio.h>\n" if path.suffix == ".c" else "") + text, "utf-8")


for path in folder.glob("*dapter.*"):
    fill(path)
