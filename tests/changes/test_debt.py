"""`adopt`, on a repository that is far from green."""

import pytest

from tests.support.conversation import counted_project
from tests.support.junit import FAILURE, case, junit

DEBT = "shallnot-debt.yaml"


@pytest.mark.verifies("DEBT-1~1")
def test_two_thousand_gaps_are_adopted_and_only_new_ones_block(project):
    items = "".join(f"- **FR-{number:03}**: It MUST do thing {number}.\n" for number in range(1, 21))
    tests = "".join(f"def test_{number}(): assert {number} % 5\n" for number in range(20))
    project.write(
        {f"specs/{feature:03}-thing/spec.md": items for feature in range(100)} | {"tests/test_a.py": tests}
    )
    project.write({f"specs/{feature:03}-thing/tasks.md": "- [x] T001 Build it\n" for feature in range(100)})
    assert "shallnot adopt" in project.run("init").out
    assert "2004 items of debt" in project.run("adopt").out
    run = project.gate()
    assert run.code == 0
    assert run.json["summary"]["debt"] == {"left": 2004, "paid": 0}
    spec = "specs/007-thing/spec.md"
    for files, category in (
        ({spec: items + "- **FR-021**: It MUST be new.\n"}, "uncovered_requirement"),
        ({spec: items.replace("thing 3.", "thing three.")}, "uncovered_requirement"),
        ({spec: items, "tests/test_a.py": tests + "def test_new(): assert 0\n"}, "failing_test"),
    ):
        assert project.write(files).gate().blocking == [category]


@pytest.mark.verifies("DEBT-2~1")
def test_debt_only_shrinks_unless_it_is_told_to_grow(project):
    counted_project(project).append("specs/a.md", "- REQ-2: It SHALL b.\n- REQ-3: It SHALL c.\n").run("adopt")
    project.replace("outcome.xml", "REQ-1~1", "REQ-1~1, REQ-2~1")
    project.append("specs/a.md", "- REQ-4: It SHALL d.\n")
    before = project.read(DEBT)
    assert "debt: 1 left, 1 paid" in project.run("gate").out
    assert project.read(DEBT) == before
    assert "0 added, 1 dropped" in project.run("adopt").out
    assert project.gate().code == 1
    project.run("adopt", "--grow")
    assert project.gate().code == 0


def test_any_test_name_survives_the_file(project):
    names = ['a "b": #c', "é\u2028\x85", "😀 \\ {x}"]
    counted_project(project).write({"outcome.xml": junit(*(case(name, FAILURE) for name in names))}).run(
        "adopt"
    )
    assert project.gate().code == 0


def test_nothing_is_recorded_from_a_broken_run(project):
    counted_project(project).append("suite.sh", "exit 3\n")
    assert "incomplete run" in project.run("adopt").refusal
