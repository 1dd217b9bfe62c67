"""Each way in which real pytest can write a clean case for a test that did not pass."""

import os

import pytest

from tests.support.runners import equipped
from tests.support.tools import installed

pytestmark = [pytest.mark.verifies("RUN-3~1"), pytest.mark.slow]

HEAD = """import os, signal, unittest, pytest
v = pytest.mark.verifies("REQ-1~1")
yes = os.sep != ""
tries = []
def first_try():
    tries.append(1)
    return len(tries) == 1
"""
PASSES = "@v\ndef test_ok(): assert yes\n"
RERUN = "--reruns 1"
CASES = {
    "a pass": (PASSES, "", []),
    "a pass under xdist": (PASSES, "-n 1", []),
    "a pass in xunit1": (PASSES, "-o junit_family=xunit1", []),
    "a class": ("@v\nclass TestA:\n def test(self): assert yes", "", []),
    "pytestmark": ("pytestmark = [v]\ndef test(): assert yes", "", []),
    "a parameter": (
        "@pytest.mark.parametrize('a', [1, pytest.param(2, marks=v)])\ndef test(a): assert a",
        "",
        [],
    ),
    "a parameter's ID": (
        "@pytest.mark.parametrize('a', [1], ids=['[verifies REQ-1~1]'])\ndef test(a): assert a",
        "",
        [],
    ),
    "record_property": (
        "def test(record_property):\n record_property('verifies', 'REQ-1~1')\n assert yes",
        "",
        [],
    ),
    "xfail": (
        "@v\n@pytest.mark.xfail\ndef test(): assert not yes",
        "",
        ["hollow_test", "skipped_requirement"],
    ),
    "xpass": (
        "@v\n@pytest.mark.xfail(yes, reason='')\ndef test(): assert yes",
        "",
        ["hollow_test", "uncovered_requirement"],
    ),
    "strict xpass": (
        "@v\n@pytest.mark.xfail(yes, reason='', strict=True)\ndef test(): assert yes",
        "",
        ["failed_requirement"],
    ),
    "no parameters": (
        "@v\n@pytest.mark.parametrize('a', [])\ndef test(a): assert a",
        "",
        ["skipped_requirement"],
    ),
    "a skipped module": (
        "pytest.importorskip('nowhere')\n" + PASSES,
        "",
        ["incomplete_run", "not_run_requirement"],
    ),
    "a setup error": ("@v\ndef test(missing): assert yes", "", ["failed_requirement"]),
    "a teardown error": (
        "@pytest.fixture\ndef f():\n yield\n 1/0\n@v\ndef test(f): assert yes",
        "",
        ["failed_requirement"],
    ),
    "a failure and a teardown error": (
        "@pytest.fixture\ndef f():\n yield\n 1/0\n@v\ndef test(f): assert f",
        "",
        ["failed_requirement"],
    ),
    "a module's teardown": (
        "@pytest.fixture(scope='module', autouse=True)\ndef f():\n yield\n 1/0\n"
        + PASSES
        + "def test_z(): pass",
        "",
        ["failing_test"],
    ),
    "a failing subtest": (
        "@v\ndef test(subtests):\n with subtests.test(): assert not yes",
        "",
        ["failed_requirement"],
    ),
    "a skipped subtest": (
        "@v\ndef test(subtests):\n with subtests.test(): pytest.skip()\n with subtests.test(): assert yes",
        "",
        ["skipped_bound_test"],
    ),
    "only skipped subtests": (
        "@v\ndef test(subtests):\n with subtests.test(): assert pytest.skip()",
        "",
        ["skipped_requirement"],
    ),
    "a skip after a subtest": (
        "@v\ndef test(subtests):\n with subtests.test(): assert yes\n if yes: pytest.skip()",
        "",
        ["skipped_requirement"],
    ),
    "a skipped subtest of unittest's": (
        "@v\nclass A(unittest.TestCase):\n def test(self):\n  with self.subTest(): self.skipTest('')\n"
        "  with self.subTest(): assert yes",
        "",
        ["skipped_bound_test"],
    ),
    "an assertion that fails in a thread": (
        "import threading\n@v\ndef test():\n def run(): assert not yes\n t = threading.Thread(target=run); t.start(); t.join()",
        "",
        ["failed_requirement"],
    ),
    "a rerun that passes": ("@v\ndef test(): assert not first_try()", RERUN, ["flaky_test"]),
    "a rerun that fails": ("@v\ndef test(): assert not yes", RERUN, ["failed_requirement"]),
    "a rerun that skips": (
        "@v\ndef test():\n assert not first_try()\n if yes: pytest.skip()",
        RERUN,
        ["skipped_requirement"],
    ),
    "an interrupted rerun": (
        "@v\ndef test():\n assert not first_try()\n raise KeyboardInterrupt",
        RERUN,
        ["failed_requirement"],
    ),
    "--setup-only": (PASSES, "--setup-only", ["not_run_requirement"]),
    "--setup-plan": (PASSES, "--setup-plan", ["not_run_requirement"]),
    "an import error": (
        "import nowhere\n" + PASSES,
        "",
        ["failing_test", "incomplete_run", "not_run_requirement"],
    ),
    "-x, which init overrides": (
        PASSES + "def test_bad(): assert 0\n@v\ndef test_z(): assert yes",
        "-x",
        ["failing_test"],
    ),
    "-k": (PASSES, "-k other", ["incomplete_run", "not_run_requirement"]),
    "pytest.exit": (PASSES + "def test_z(): pytest.exit('', 0)", "", ["incomplete_run"]),
    "a worker's crash": (PASSES + "@v\ndef test_z(): assert os._exit(1)", "-n 1", ["failing_bound_test"]),
}


def gate(project, source, options="", conftest=""):
    # Without the entry point, as in a project whose environment has no shallnot.
    files = {"pytest.ini": f"[pytest]\naddopts = -p no:shallnot {options}", "conftest.py": conftest}
    return equipped(project, files | {"tests/test_a.py": HEAD + source}).gate()


@pytest.mark.parametrize(("source", "options", "categories"), CASES.values(), ids=CASES)
def test_only_a_real_pass_passes(project, source, options, categories):
    run = gate(project, source, options)
    assert [each for each in run.categories if each != "tag_not_in_results"] == categories, run.err
    assert run.code == (categories not in ([], ["flaky_test"], ["skipped_bound_test"]))


@pytest.mark.parametrize("ending", ["os._exit(0)", "os.kill(os.getpid(), signal.SIGKILL)", "broken conftest"])
def test_the_results_of_an_earlier_run_are_no_verdict(project, ending):
    assert gate(project, PASSES).code == 0
    project.append("conftest.py" if ending == "broken conftest" else "tests/test_a.py", f"\n{ending}\n")
    assert "wrote no results" in project.gate().refusal


def test_the_conftest_block_suits_an_old_python(project):
    python = installed("python") / "conda/bin/python"
    assert project.call(python, "--version").out.startswith("Python 3.9.")
    equipped(project, {"tests/test_a.py": HEAD + PASSES}).replace("shallnot.yaml", "python3", str(python))
    assert project.gate().coverage == {"REQ-1": "covered"}


def test_a_plugin_that_fails_the_session_blocks(project):
    conftest = "def pytest_sessionfinish(session): session.exitstatus = 1\n"
    assert gate(project, PASSES, conftest=conftest).blocking == ["incomplete_run"]


def test_the_plugin_may_be_loaded_twice_and_beside_hooks_of_the_same_name(project):
    conftest = "def pytest_configure(config): print('mine ran')\ndef pytest_runtest_makereport(item): pass\n"
    run = equipped(project, {"tests/test_a.py": HEAD + PASSES, "conftest.py": conftest}).gate()
    assert run.code == 0
    assert "mine ran" in run.err
    assert project.read(".shallnot/results/pytest.xml").count('name="verifies"') == 1


def test_an_edit_that_keeps_the_size_and_the_time_of_a_file_is_seen(project):
    test = "import pytest, ship\n@pytest.mark.verifies('REQ-1~1')\ndef test_fee(): assert ship.FEE == 5\n"
    equipped(project, {"ship.py": "FEE = 5\n", "test_ship.py": test})
    assert project.gate().code == 0
    source = project.root / "ship.py"
    assert list(project.root.glob("__pycache__/ship.*.pyc"))
    before = source.stat()
    source.write_text("FEE = 6\n")
    os.utime(source, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert project.gate().blocking == ["failed_requirement"]
