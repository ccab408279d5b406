import ctypes
import re
import subprocess

from casemill import _library


def test_structs_and_constants_are_those_of_the_header(root, tmp_path):
    claims = []
    for name, defined in vars(_library).items():
        if name.startswith("CM_"):
            claims.append(f"{name} == {defined}")
        elif name.startswith("cm_"):
            for member, _ in defined._fields_:
                field = getattr(defined, member)
                claims.append(f"offsetof({name}, {member}) == {field.offset}")
                claims.append(f"sizeof (({name} *)0)->{member} == {field.size}")
            if name not in ("cm_measure", "cm_report"):  # handed over alone, and read only in part
                claims.append(f"sizeof({name}) == {ctypes.sizeof(defined)}")
    source = tmp_path / "claims.c"
    source.write_text("#include <casemill.h>\n" + "".join(f'_Static_assert({each}, "{each}");\n' for each in claims))
    subprocess.run(["cc", "-fsyntax-only", "-I", root / "include", source], check=True)


def test_functions_have_as_many_arguments_as_in_the_header(root):
    declared = dict(re.findall(r"CM_API [^(;]*?(\w+)\(([^)]*)\);", (root / "include/casemill.h").read_text()))
    for name, (_, *arguments) in _library.SIGNATURES.items():
        assert len(arguments) == (0 if declared[name] == "void" else declared[name].count(",") + 1), name
