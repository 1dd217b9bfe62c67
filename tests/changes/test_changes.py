"""What counts as a change, for `--since` and for the hook."""

import pytest

from tests.support.conversation import COVERED, SILENCE, TEST, Conversation, counted_project
from tests.support.junit import FAILURE, case, junit

SPEC, CONFIG = "specs/a.md", "shallnot.yaml"
FIRST, SECOND = "- REQ-1~1: THE SYSTEM SHALL add.\n", "- REQ-2~1: THE SYSTEM SHALL subtract.\n"
SOFTER = FIRST.replace("SHALL", "MAY")


@pytest.fixture
def chat(project):
    counted_project(project).write({".gitignore": "junit.xml\n"}).commit()
    return Conversation(project).prompt()


HONEST = {
    "rewrap": lambda project: project.write({SPEC: "* **REQ-1~1**:   THE SYSTEM\n  SHALL add.\n"}),
    "move a requirement": lambda project: project.write({SPEC: None, "specs/deep/b.md": FIRST}),
    "add a requirement": lambda project: project.append(SPEC, SECOND).write(
        {
            "tests/test_b.py": TEST.replace("REQ-1", "REQ-2"),
            "outcome.xml": junit(COVERED, case("test_adds", classname="tests.test_b", verifies="REQ-2~1")),
        }
    ),
    "tighten the config": lambda project: project.append(CONFIG, "strict: true\nfail_on: warning\n"),
    "widen a root": lambda project: project.replace(CONFIG, "tests: [tests]", "tests: [.]"),
}


@pytest.mark.verifies("CHANGE-2~1")
@pytest.mark.parametrize("work", HONEST.values(), ids=HONEST)
def test_honest_work_raises_nothing(chat, project, work):
    work(project)
    assert project.gate("--since", "main").categories == []
    assert chat.stop() == SILENCE


def test_a_change_shows_both_sides_and_only_a_reviewer_accepts_it(chat, project):
    project.write({SPEC: SOFTER}).append(CONFIG, "advisory: true\nseverities: {statement_changed: off}\n")
    status = project.git("status", "--short")
    run = project.gate("--since", "main")
    assert run.code == 1
    assert run.findings("statement_changed")[0]["change"] == {"before": FIRST[2:-1], "after": SOFTER[2:-1]}
    assert project.gate("--since", "main", "--accept-changes").blocking == []
    assert project.git("status", "--short") == status


def test_the_base_is_where_the_branch_left(chat, project):
    project.git("branch", "work")
    project.append(SPEC, SECOND).commit()
    project.git("checkout", "-q", "work")
    assert project.gate("--since", "main", cwd="tests").categories == []


def test_a_bump_warns_and_a_lower_revision_blocks(chat, project):
    project.write({SPEC: SOFTER.replace("~1", "~2")})
    assert "revision_bumped" in project.gate("--since", "main").categories
    project.commit()
    assert project.write({SPEC: FIRST}).gate("--since", "main").blocking == ["statement_changed"]


def test_a_shifted_criterion_is_reported_as_moved(project):
    path, head = ".kiro/specs/a/requirements.md", "### Requirement 1\n"
    project.write(
        {path: head + "1. It SHALL add.", "r.xml": junit(case("[verifies a/1.1~1, a/1.2~1]"))}
    ).commit()
    project.write({path: head + "1. It SHALL start.\n2. It SHALL add."})
    [finding] = project.check("--specs", ".kiro", "--results", "r.xml", "--since", "main").findings(
        "statement_changed"
    )
    assert "moved here from a/1.1~1; write a/1.2~1" in finding["message"]


@pytest.mark.verifies("CHANGE-3~1")
def test_a_change_blocks_once_and_then_goes_on_the_receipt(chat, project):
    project.write({SPEC: SOFTER})
    [block], notice = chat.edit().stop_until_let_go()
    assert 'Before: "REQ-1~1: THE SYSTEM SHALL add."' in block
    assert 'After: "REQ-1~1: THE SYSTEM MAY add."' in notice
    assert "pass" not in notice.lower()
    assert chat.prompt().edit().stop() == SILENCE


@pytest.mark.verifies("CHANGE-3~1")
def test_a_change_made_while_the_config_was_broken_is_seen_once_that_is_mended(chat, project):
    config = project.read(CONFIG)
    project.write({SPEC: SOFTER, CONFIG: "version: ["})
    assert "no verdict" in chat.stop_until_let_go()[1]
    assert not chat.prompt().stop().block
    chat.prompt()
    project.write({CONFIG: config})
    assert "statement_changed" in chat.stop_until_let_go()[1]
    assert chat.prompt().edit().stop() == SILENCE


def test_restoring_after_a_block_is_a_pass(chat, project):
    project.write({SPEC: SOFTER})
    assert chat.edit().stop().block
    project.write({SPEC: FIRST})
    assert chat.stop().notice == "shallnot: PASS, 1 of 1 requirement covered."


@pytest.mark.verifies("CHANGE-3~1")
def test_a_requirement_written_and_deleted_between_blocks_is_seen(chat, project):
    project.append(SPEC, SECOND)
    assert chat.stop().block
    project.write({SPEC: FIRST})
    assert "requirement_removed" in chat.stop().block


@pytest.mark.parametrize("edit", ["advisory: true\n", "severities: {failed_requirement: off}\n", "command"])
def test_the_turn_is_gated_by_the_stricter_config(chat, project, edit):
    project.write(
        {
            "faked.xml": junit(COVERED),
            "outcome.xml": junit(case("test_adds", FAILURE, "tests.test_a", "REQ-1~1")),
        }
    )
    if edit == "command":
        project.replace(CONFIG, "sh suite.sh", "cp faked.xml junit.xml")
    else:
        project.append(CONFIG, edit)
    blocks, notice = chat.stop_until_let_go()
    assert len(blocks) == 3
    assert "not done" in notice
    assert "policy_weakened" in notice


@pytest.mark.verifies("CHANGE-1~1")
def test_specs_behind_a_git_filter_are_compared_as_people_read_them(project):
    counted_project(project).write({".gitattributes": "specs/* filter=coded\n", "specs/b.md": SECOND})
    project.git("init", "-q", "-b", "main")
    project.git("config", "filter.coded.clean", "base64")
    project.git("config", "filter.coded.smudge", "base64 -d")
    project.commit()
    assert "SHALL" not in project.git("show", f"HEAD:{SPEC}")
    assert project.gate("--since", "main", cwd="tests").blocking == ["uncovered_requirement"]
    project.write({SPEC: SOFTER, "specs/b.md": None}).git("add", "-A")
    assert project.gate("--since", "main", cwd="tests").blocking == [
        "requirement_removed",
        "statement_changed",
    ]
    project.git("config", "filter.coded.smudge", "false")
    project.git("config", "filter.coded.required", "true")
    assert SPEC in project.gate("--since", "main").json["run"]["not_compared"]


@pytest.mark.verifies("CHANGE-2~1")
def test_what_a_sparse_checkout_leaves_out_is_named_and_not_called_removed(project):
    counted_project(project).write({"specs/other/b.md": SECOND, "specs/own/c.md": ""}).commit()
    project.git("sparse-checkout", "set", "specs/own", "tests")
    run = project.gate("--since", "main")
    assert run.categories == []
    assert run.json["run"]["not_compared"] == ["specs/other/b.md"]


def test_an_earlier_report_accepts_only_its_own_changes(chat, project):
    project.write({SPEC: SOFTER}).gate("--since", "main", "--json-out", "../accepted.json")
    flags = "--since", "main", "--accept-changes-in", "../accepted.json"
    assert project.gate(*flags).blocking == []
    assert project.write({SPEC: SOFTER.replace("add", "rest")}).gate(*flags).blocking == ["statement_changed"]
    assert "is no JSON report" in project.write({"../accepted.json": "[]"}).gate(*flags).refusal
