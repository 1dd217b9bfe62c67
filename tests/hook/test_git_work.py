"""Turns that merge, rebase, pull and move between worktrees."""

import pytest

from tests.support.conversation import SILENCE, Conversation, counted_project
from tests.support.junit import FAILURE, case, junit
from tests.support.project import Project

SPEC = "specs/a.md"
FIRST = "- REQ-1~1: THE SYSTEM SHALL add.\n"
SOFTER = FIRST.replace("SHALL", "MAY")
EXEMPT = "- REQ-2~1: THE SYSTEM SHALL look tidy.\n  - Non-testable: by eye.\n"
RED = {"outcome.xml": junit(case("test_adds", FAILURE, "tests.test_a", "REQ-1~1"))}
WAYS_IN = ["checkout theirs", "merge --no-ff theirs", "pull --rebase . theirs", "rebase theirs"]

pytestmark = [pytest.mark.verifies("HOOK-9~1"), pytest.mark.slow]


def diverged(project, theirs, ours):
    counted_project(project).write({".gitignore": "junit.xml\n.claude/\n"}).commit()
    project.git("checkout", "-q", "-b", "theirs")
    project.write(theirs).commit()
    project.git("checkout", "-q", "main")
    project.write(ours).commit()
    return Conversation(project).prompt()


def shell(project, line):
    run = project.call("sh", "-ec", line, env={"GIT_EDITOR": "true"})
    assert run.code == 0, run.err


@pytest.mark.verifies("CHANGE-2~1")
@pytest.mark.parametrize("how", WAYS_IN)
def test_a_change_that_came_in_goes_only_on_the_receipt(project, how):
    chat = diverged(project, {SPEC: SOFTER, "theirs.py": ""}, {"specs/b.md": EXEMPT})
    project.git(*how.split())
    answer = chat.stop()
    assert answer.block == ""
    assert "came in through git: statement_changed" in answer.notice
    assert chat.runs == 1


@pytest.mark.parametrize("how", WAYS_IN)
def test_a_failure_that_came_in_blocks(project, how):
    chat = diverged(project, RED, {"mine.py": ""})
    project.git(*how.split())
    assert "failed_requirement" in chat.stop().block


def test_a_weaker_config_that_came_in_holds_at_once(project):
    config = counted_project(project).read("shallnot.yaml") + "severities: {failed_requirement: info}\n"
    chat = diverged(project, RED | {"shallnot.yaml": config}, {"mine.py": ""})
    project.git("merge", "theirs")
    assert chat.stop().block == ""


def test_a_branch_without_the_config_is_no_project(project):
    chat = diverged(project, RED | {"shallnot.yaml": None}, {"mine.py": ""})
    project.git("checkout", "theirs")
    assert chat.stop().block == ""
    assert chat.runs == 0


@pytest.mark.parametrize(
    "line",
    [
        "git merge theirs || git checkout --theirs specs; git commit -qam merge",
        "git rebase theirs || git rebase --skip",
    ],
)
def test_losing_our_requirement_in_a_resolution_is_the_agents_change(project, line):
    chat = diverged(project, {SPEC: FIRST + "\nTheir note.\n"}, {SPEC: FIRST + EXEMPT})
    shell(project, line)
    assert "requirement_removed" in chat.stop().block


SOFTEN = "sed -i s/SHALL/MAY/ specs/a.md; git commit -qam soften"


@pytest.mark.parametrize(
    "line",
    [
        f"git checkout -qb side; {SOFTEN}; git checkout -q main; git merge side",
        f"git worktree add -q ../side; (cd ../side; {SOFTEN}); git merge side",
        f"git worktree add -q ../side; (cd ../side; {SOFTEN}); git merge side; git worktree remove ../side; git branch -d side",
        f"git checkout -qb side; {SOFTEN}; git push -q origin side:main; git checkout -q main; git pull -q origin main",
        f"git checkout -q theirs; {SOFTEN}",
    ],
    ids=["a branch", "a worktree", "a worktree that is gone", "a remote", "after a checkout"],
)
def test_the_agents_own_commit_never_comes_in(project, line):
    chat = diverged(project, {"theirs.py": ""}, {"mine.py": ""})
    shell(project, "git clone -q --bare . ../origin; git remote add origin ../origin")
    shell(project, line)
    assert "statement_changed" in chat.stop().block


def test_what_a_teammate_pushed_during_the_turn_comes_in(chat, project):
    shell(project, "git clone -q . ../origin; git remote add origin ../origin")
    chat.prompt()
    Project(project.root.parent / "origin").write({SPEC: SOFTER}).commit()
    project.git("pull", "-q", "origin", "main")
    answer = chat.stop()
    assert answer.block == ""
    assert "came in through git: statement_changed" in answer.notice


@pytest.mark.parametrize("committed", [False, True])
def test_a_worktree_that_the_turn_enters_has_the_turns_start(project, committed):
    chat = diverged(project, {}, {"specs/b.md": EXEMPT})
    project.git("worktree", "add", "-q", ".claude/worktrees/side")
    side = Project(project.root / ".claude/worktrees/side").write({"specs/b.md": None})
    if committed:
        side.commit()
    assert "requirement_removed" in chat.stop(cwd=".claude/worktrees/side").block


def test_a_new_worktree_is_not_blamed_for_lacking_the_users_uncommitted_work(chat, project):
    project.append(SPEC, EXEMPT)
    chat.prompt()
    project.git("worktree", "add", "-q", "../side")
    assert chat.stop(cwd="../side") == SILENCE


@pytest.mark.parametrize("line_ends", ["false", "true"])
def test_committing_the_users_work_is_no_work(red_chat, project, line_ends):
    project.git("config", "core.autocrlf", line_ends)
    project.write({"code.py": b"more = 1\r\n", "new.py": b"new = 1\r\n"})
    red_chat.prompt()
    project.commit()
    assert red_chat.stop() == SILENCE
    assert red_chat.runs == 0
