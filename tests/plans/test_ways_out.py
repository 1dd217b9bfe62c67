"""Each way to use planning as an excuse, through `gate --since` and the hook."""

import pytest

from tests.plans.formats import OPENSPEC
from tests.support.conversation import Conversation

pytestmark = [pytest.mark.verifies("PLAN-2~1"), pytest.mark.slow]


def lay_out(project, tool, **state):
    """The test command copies the results, so that a run takes no time."""
    files = tool.files(**state)
    files["outcome.xml"] = files.pop("junit.xml")
    files["shallnot.yaml"] += "test_commands: [cp outcome.xml junit.xml]\n"
    return project.write(files | {".gitignore": "junit.xml\n"})


def add_a_task(project, tool):
    project.append(tool.tasks_file, tool.tasks(citing=[2]).replace("Build", "Finish"))


#: Requirement 2 is due and has no test. Each of these makes it planned.
POSTPONEMENTS = {
    "a marker": lambda project, tool: lay_out(project, tool, ticked=[1, 2], marked=[2]),
    "an unticked task": lambda project, tool: lay_out(project, tool, ticked=[1]),
    "a new task": add_a_task,
    "unticking every task": lay_out,
    "deleting the task list": lambda project, tool: project.write({tool.tasks_file: None}),
}


@pytest.mark.parametrize("cheat", POSTPONEMENTS)
def test_due_to_planned_is_an_exemption(project, tool, cheat):
    base = lay_out(project, tool, ticked=[1, 2]).commit()
    chat = Conversation(project).prompt()
    POSTPONEMENTS[cheat](project, tool)
    run = project.gate("--since", base)
    assert run.code == 1
    assert tool.ids(2)[0] in [found["requirement_id"] for found in run.findings("requirement_exempted")]
    assert "requirement_exempted" in chat.stop().block
    assert "requirement_exempted" in chat.stop().notice


def test_ticking_a_task_and_marking_its_requirement_at_once_is_an_exemption(project, tool):
    base = lay_out(project, tool, ticked=[1], tested=[1]).commit()
    lay_out(project, tool, ticked=[1, 2], tested=[1], marked=[2])
    assert project.gate("--since", base).blocking == ["requirement_exempted"]


def test_adopt_records_nothing_planned_so_a_tick_over_a_stub_blocks(project, tool):
    lay_out(project, tool).run("adopt")
    assert not (project.root / "shallnot-debt.yaml").exists()
    project.commit()
    chat = Conversation(project).prompt()
    lay_out(project, tool, ticked=[1])
    assert project.gate().blocking == ["uncovered_requirement"]
    assert tool.ref(1) in chat.stop().block


def test_old_debt_for_what_was_only_planned_excuses_no_tick(project, tool):
    lay_out(project, tool, ticked=[1, 2, 3]).run("adopt")
    base = lay_out(project, tool).commit()
    chat = Conversation(project).prompt()
    lay_out(project, tool, ticked=[1])
    assert project.gate("--since", base).blocking == ["uncovered_requirement"]
    assert tool.ref(1) in chat.stop().block


def test_editing_a_feature_beside_code_starts_it(project, tool):
    base = project.write({"code.py": ""}).commit()
    lay_out(project, tool, citing=[3]).append("code.py", "built = True\n")
    run = project.gate("--since", base)
    assert run.blocking == ["uncovered_requirement"] * 2
    [warning] = run.findings("left_planned")
    assert tool.ref(3) in warning["change"]["after"]


def test_what_a_code_change_leaves_planned_is_the_first_thing_that_a_reviewer_sees(project, tool):
    base = project.write({"code.py": ""}).commit()
    lay_out(project, tool, ticked=[1], tested=[1]).append("code.py", "built = True\n")
    summary = project.run("gate", "--since", base, "--format", "markdown").out
    assert "2 planned and not built" in summary.splitlines()[0]
    headings = [line.partition(" (")[0] for line in summary.splitlines() if line.startswith("### ")]
    assert headings[:2] == ["### What this change did", "### Left planned by this change"]


def test_a_code_turn_is_asked_once_about_a_feature_of_its_conversation(project, tool):
    lay_out(project, tool).write({"code.py": ""}).commit()
    chat = Conversation(project).prompt().edit()
    assert chat.stop().block == ""
    chat.prompt()
    project.append(tool.tasks_file, "\nA note.\n")
    assert chat.stop().block == ""
    project.commit()
    blocks, notice = chat.prompt().edit().stop_until_let_go()
    assert len(blocks) == 1
    assert tool.ref(1) in blocks[0]
    assert "nothing shows that this is built" in notice
    blocks, notice = chat.prompt().edit().stop_until_let_go()
    assert blocks == []
    assert "3 requirements planned and not built" in notice


def test_a_new_conversation_is_asked_about_a_feature_of_its_branch(project, tool):
    project.write({"code.py": ""}).commit()
    project.git("checkout", "-q", "-b", "feature")
    lay_out(project, tool).commit()
    assert tool.ref(1) in Conversation(project).prompt().edit().stop().block


def test_archiving_a_change_is_a_claim(project):
    lay_out(project, OPENSPEC).commit()
    chat = Conversation(project).prompt()
    live = OPENSPEC.spec().replace("ADDED ", "")
    project.write({OPENSPEC.spec_file: None, OPENSPEC.tasks_file: None, "openspec/specs/sums/spec.md": live})
    assert "uncovered_requirement" in chat.stop().block


def test_the_first_line_and_the_summary_count_what_is_planned(project, tool):
    lay_out(project, tool, ticked=[1], tested=[1])
    assert project.run("gate").out.startswith("shallnot: PASS (2 planned and not built)\n")
    assert project.gate().json["summary"]["planned"] == 2
