import pytest

from shallnot.api import NoVerdictError
from shallnot.files.paths import ProjectView
from shallnot.files.tree import DiskTree
from shallnot_pytest.conftest_block import carrier_edit
from shallnot_pytest.detection import detect

TEST = "def test_it(): assert f()\n"
TESTS = {"tests/test_a.py": TEST}
OPTIONS = "-m pytest -q --junitxml=.shallnot/results/pytest.xml"


def detected(project, files):
    return detect(ProjectView(DiskTree(project.write(files).root)))


@pytest.mark.verifies("PYTEST-1~1")
@pytest.mark.parametrize(
    ("files", "python"),
    [
        ({}, "python3"),
        ({".venv/bin/python": ""}, ".venv/bin/python"),
        ({"venv/Scripts/python.exe": ""}, "venv\\Scripts\\python"),
        ({"uv.lock": "", ".venv/bin/python": ""}, "uv run python"),
        ({"uv.lock": "", "pyproject.toml": "dependency-groups.qa = ['pytest']"}, "uv run --group qa python"),
        (
            {"uv.lock": "", "pyproject.toml": "project.optional-dependencies.test = ['pytest>=8']"},
            "uv run --extra test python",
        ),
        (
            {"uv.lock": "", "pyproject.toml": "[dependency-groups]\nqa=['pytest']\ndev=['pytest']"},
            "uv run python",
        ),
        ({"pyproject.toml": "[tool.uv]\npackage = false"}, "uv run python"),
        ({"pyproject.toml": "[project]\n[dependency-groups]\ndev = ['pytest']"}, "uv run python"),
        ({"pyproject.toml": "[project]", ".python-version": "3.15"}, "uv run python"),
        ({"pyproject.toml": "[project]", ".python-version": "3.15", "requirements.txt": ""}, "python3"),
        ({"poetry.lock": ""}, "poetry run python"),
        ({"pyproject.toml": "[tool.poetry]"}, "poetry run python"),
        ({"pdm.lock": ""}, "pdm run python"),
    ],
)
def test_the_command_uses_the_projects_own_environment(project, files, python):
    (command,) = detected(project, TESTS | files).commands
    assert command.run == f"{python} {OPTIONS}"
    assert command.results == (".shallnot/results/pytest.xml",)


@pytest.mark.parametrize(
    ("files", "roots", "conftest"),
    [
        (TESTS, ["tests"], "conftest.py"),
        (TESTS | {"tests/conftest.py": ""}, ["tests"], "tests/conftest.py"),
        (TESTS | {"conftest.py": "@fixture\ndef a(): ..."}, ["conftest.py", "tests"], "conftest.py"),
        (TESTS | {"test_b.py": TEST}, ["."], "conftest.py"),
        (
            {"src/a/tests/unit/test_a.py": TEST, "app/b/c_test.py": TEST},
            ["app", "src/a/tests"],
            "conftest.py",
        ),
        (TESTS | {"qa/a.py": "", "tox.ini": "[pytest]\ntestpaths = qa gone"}, ["qa"], "conftest.py"),
        ({"qa/check_a.py": TEST, "pytest.toml": "pytest.python_files=['check_*']"}, ["qa"], "conftest.py"),
        (TESTS | {".tox/a/test_b.py": TEST, "env/site-packages/test_b.py": TEST}, ["tests"], "conftest.py"),
        ({"requirements-dev.txt": "pytest==9"}, ["tests"], "tests/conftest.py"),
    ],
)
def test_the_roots_hold_the_tests_and_the_conftest_covers_them(project, files, roots, conftest):
    setup = detected(project, files)
    assert list(setup.tests) == roots
    assert [edit.path for edit in setup.edits] == [conftest]
    project.write({conftest: setup.edits[0].apply(files.get(conftest))})
    again = detected(project, {})
    assert again.tests == setup.tests
    assert again.commands == setup.commands
    assert again.edits[0].path == conftest


@pytest.mark.parametrize(
    "files", [{}, {"pyproject.toml": "[tool.ruff]"}, {"scripts/test_connection.py": "print(1)"}]
)
def test_a_project_without_pytest_is_not_detected(project, files):
    assert detected(project, files) is None


def test_each_project_of_a_monorepo_runs_in_its_own_folder(project):
    files = {"my api/uv.lock": "", "my api/tests/test_a.py": TEST, "tests/fixtures/a/uv.lock": ""}
    setup = detected(project, TESTS | files | {"tests/fixtures/a/test_b.py": TEST})
    assert [(each.dir, each.run) for each in setup.commands] == [
        (".", f"python3 {OPTIONS} '--ignore=my api'"),
        ("my api", "uv run python -m pytest -q '--junitxml=../.shallnot/results/my api/pytest.xml'"),
    ]
    assert [edit.path for edit in setup.edits] == ["conftest.py", "my api/conftest.py"]


@pytest.mark.parametrize("name", ["pyproject.toml", "tox.ini"])
def test_settings_that_cannot_be_read_are_named(project, name):
    with pytest.raises(NoVerdictError, match=f"^{name}: is not"):
        detected(project, TESTS | {name: "= ["})


@pytest.mark.verifies("PYTEST-2~1")
@pytest.mark.parametrize(
    "text", [None, "", "import os", '"""Mine."""\n\ndef pytest_configure(config): ...\n']
)
def test_the_conftest_keeps_its_text_and_is_written_once(text):
    apply = carrier_edit("conftest.py").apply
    written = apply(text)
    assert written.startswith(text or "")
    assert apply(written) == written
    reformatted = written.replace('"call"', "'call'") + "\nmine = 1\n"
    assert apply(reformatted) == reformatted
    assert apply(written.replace('"call"', '"older"') + "mine = 1\n") == written + "mine = 1\n"


def test_a_block_that_lost_its_end_is_refused():
    apply = carrier_edit("conftest.py").apply
    with pytest.raises(NoVerdictError, match=r"conftest\.py:1: must hold one"):
        apply(apply(None).replace("# shallnot:end", "mine = 1"))
