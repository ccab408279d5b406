import doctest
import re
import shutil


def blocks(root, language, page="docs/python.md"):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (root / page).read_text())


def test_sessions_go_as_printed(root, monkeypatch):
    monkeypatch.chdir(root)
    session = doctest.DocTestParser().get_doctest("\n".join(blocks(root, "pycon")), {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session)
    assert attempted and not failed


def test_printed_tests_pass(root, pytester):
    shutil.copytree(root / "examples", pytester.path / "examples")
    pytester.makepyfile(test_page="\n".join(blocks(root, "python")), test_readme=blocks(root, "python", "README.md")[0])
    ran = pytester.runpytest("-v", "test_page.py", "test_readme.py")
    assert ran.ret == 0
    assert "test_login[mac-safari-not_proxy] PASSED" in ran.stdout.str()
