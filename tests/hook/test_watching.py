"""What the hook sees of a turn."""

import shutil

import pytest

from tests.support.conversation import COVERED, SILENCE, TEST, Conversation, counted_project
from tests.support.junit import FAILURE, SKIPPED, case, junit
from tests.support.project import Project

pytestmark = pytest.mark.slow

SECOND = "- REQ-2~1: THE SYSTEM SHALL subtract.\n"
SOFTER = {"specs/a.md": "- REQ-1~1: THE SYSTEM MAY add.\n"}
RED = junit(case("test_adds", FAILURE, "tests.test_a", "REQ-1~1"))
FILES = {
    "app/tool/venv/a.py": "",
    "app/build/a.py": "",
    "app/node_modules/a.js": "",
    "lib/a.py": "",
    "lib/run": "",
}

#: Each runs in app/, where the project is.
WORK = {
    "a sibling package": "echo 1 > ../lib/a.py",
    "a new file in a sibling": "echo 1 > ../lib/b.py",
    "a deleted file": "rm ../lib/a.py",
    "a tracked folder named venv": "echo 1 > tool/venv/a.py",
    "a tracked folder named build": "echo 1 > build/a.py",
    "tracked dependencies": "echo 1 > node_modules/a.js",
    "a mode": "chmod +x ../lib/run",
    "a link": "ln -s nowhere link",
    "a file that git is told to trust": "git update-index --assume-unchanged code.py; echo 1 > code.py",
    "a file that git is told to skip": "git update-index --skip-worktree code.py; echo 1 > code.py",
    "a nested repository": "git init -q vendor; echo 1 > vendor/a.py",
}
NO_WORK = {
    "an ignored file": "echo 1 > ../ignored",
    "a virtual environment": "mkdir venv; touch venv/pyvenv.cfg venv/a.py",
    "a cache": "mkdir ../lib/__pycache__; touch ../lib/__pycache__/a.pyc",
    "another agent's worktree": "git worktree add -q tests/other; echo 1 > tests/other/lib/a.py",
    "a touch": "touch code.py",
}


@pytest.mark.verifies("HOOK-8~1")
@pytest.mark.parametrize("name", WORK | NO_WORK)
def test_the_repository_is_watched_as_git_sees_it(project, name):
    counted_project(Project(project.root / "app")).append("specs/a.md", SECOND)
    project.write(FILES | {".gitignore": "ignored\nruns\nuser\n"}).commit()
    chat = Conversation(project).prompt(cwd="app")
    assert project.call("sh", "-ec", (WORK | NO_WORK)[name], cwd="app").code == 0
    assert bool(chat.stop(cwd="app").block) == (name in WORK)


@pytest.mark.verifies("HOOK-3~1")
@pytest.mark.parametrize("in_git", [True, False])
@pytest.mark.parametrize(
    ("document", "code", "runs"),
    [
        ("prompts/system.md", 'open("prompts/system.md")', 1),
        ("prompts/system.md", 'Path("prompts") / f"{name}.md"', 1),
        ("prompts/system.md", "//go:embed prompts", 1),
        ("guide.md", 'root.glob("*.md")', 1),
        ("README.md", 'doctest.testfile("README.md")', 1),
        ("prompts/system.md", "# see prompts/system.md", 0),
        ("docs/guide.md", 'HELP = "https://example.com/docs/guide.md"', 0),
        ("docs/guide.md", "docs = 1", 0),
        ("README.md", 'readme = "README.md"', 0),
        ("src/README.md", 'sys.path.append("src")', 0),
    ],
)
def test_a_document_that_code_may_read_is_no_prose(project, document, code, runs, in_git):
    counted_project(project).write({"code.py": code, document: "One"})
    if in_git:
        project.commit()
    chat = Conversation(project).prompt()
    project.write({document: "Two"})
    assert chat.stop() == SILENCE
    assert chat.runs == runs


@pytest.mark.verifies("HOOK-8~1")
def test_an_edit_made_while_the_tests_run_is_tested(chat, project):
    project.write({"../red.xml": RED}).append(
        "suite.sh", "test ! -e ../red.xml || mv ../red.xml outcome.xml\n"
    )
    assert "failed_requirement" in chat.prompt().edit().stop().block
    assert chat.runs == 2


def test_a_file_that_the_tests_rewrite_costs_one_more_run_once(chat, project):
    project.write({"log.db": ""}).append("suite.sh", "echo >> log.db; echo >> .coverage\n")
    assert chat.prompt().edit().stop() == SILENCE
    assert chat.runs == 2
    assert chat.prompt().edit().stop() == SILENCE
    assert chat.runs == 3
    assert chat.prompt().stop() == SILENCE
    assert chat.runs == 3


def test_code_that_keeps_changing_under_the_tests_is_not_verified(chat, project):
    project.append("suite.sh", "mktemp new_XXXXXX.py\n")
    [block], notice = chat.prompt().edit().stop_until_let_go()
    assert "changed while the tests ran" in block
    assert notice.startswith("shallnot: not verified")


@pytest.mark.parametrize(
    ("at_prompt", "at_stop"), [("plan", "plan"), ("plan", "default"), ("default", "plan")]
)
def test_only_a_turn_that_planned_throughout_is_not_blamed(red_chat, at_prompt, at_stop):
    answer = red_chat.prompt(permission_mode=at_prompt).edit().stop(permission_mode=at_stop)
    if at_prompt == at_stop:
        assert answer.block == ""
        assert "were not checked" in answer.notice
    else:
        assert answer.block


@pytest.mark.parametrize(("source", "blocks"), [("clear", True), ("startup", False)])
def test_an_interrupted_turn_survives_a_cleared_conversation(chat, project, source, blocks):
    chat.prompt()
    project.write(SOFTER)
    successor = Conversation(project, "two")
    successor.send("claude-start", source=source)
    assert ("statement_changed" in successor.prompt().stop().block) == blocks


def state_files(project, pattern):
    return list(project.root.parent.glob(f"user/state/shallnot/{pattern}"))


@pytest.mark.verifies("HOOK-6~1")
def test_damaged_state_is_rebuilt(chat, project):
    chat.prompt().stop()
    for file in state_files(project, "*"):
        file.write_bytes(b"")
    chat.prompt()
    project.write(SOFTER)
    assert "statement_changed" in chat.stop().block


@pytest.mark.verifies("HOOK-6~1")
@pytest.mark.parametrize("harm", ["the baseline", "everything", "no folder"])
def test_the_user_hears_when_nothing_could_be_compared(chat, project, harm):
    chat.prompt()
    [baseline] = state_files(project, "*.baseline")
    baseline.unlink()
    if harm != "the baseline":
        shutil.rmtree(baseline.parent)
    if harm == "no folder":
        baseline.parent.write_text("")
    project.write(SOFTER)
    assert "were not compared" in chat.stop().notice


@pytest.fixture
def indebted(project):
    counted_project(project).write(
        {".gitignore": "junit.xml\n", "outcome.xml": junit(COVERED, case("old", FAILURE))}
    )
    project.run("adopt")
    project.commit()
    return Conversation(project)


def turn_with_result(chat, *cases):
    chat.prompt().edit().project.write({"outcome.xml": junit(COVERED, *cases)})
    return chat.stop_until_let_go()[0]


@pytest.mark.verifies("DEBT-4~1")
def test_a_debt_that_was_seen_paid_excuses_nothing_until_it_is_adopted_again(indebted, project):
    assert turn_with_result(indebted, case("old")) == []
    assert "no longer excuses it" in turn_with_result(indebted, case("old", FAILURE))[0]
    project.run("adopt", "--grow")
    assert turn_with_result(indebted, case("old", FAILURE)) == []


def test_a_debt_is_not_paid_by_a_test_that_did_not_run_or_on_another_branch(indebted, project):
    assert turn_with_result(indebted, case("old", SKIPPED)) == []
    assert turn_with_result(indebted, case("old", FAILURE)) == []
    project.git("checkout", "-q", "-b", "mend")
    assert turn_with_result(indebted, case("old")) == []
    project.commit()
    project.git("checkout", "-q", "main")
    assert turn_with_result(indebted, case("old", FAILURE)) == []


@pytest.mark.verifies("HOOK-10~1")
@pytest.mark.parametrize(
    ("files", "category"),
    [
        ({"specs/b.md": "# More\n\n    - REQ-2: It SHALL round.\n"}, "unread_requirement"),
        ({"tests/test_b.py": TEST}, "tag_not_in_results"),
        ({"outcome.xml": junit(COVERED.replace("</testcase>", "<flakyFailure/></testcase>"))}, "flaky_test"),
    ],
)
def test_a_warning_that_the_turn_caused_is_told_once(chat, project, files, category):
    chat.prompt()
    project.write(files)
    assert chat.stop().notice.startswith(f"shallnot: 1 new warning:\n- {category} at ")
    assert Conversation(project, "two").prompt().edit().stop() == SILENCE


def test_a_warning_that_stood_at_the_start_is_not_told(chat, project):
    project.write({"specs/b.md": "# More\n\n    - REQ-2: It SHALL round.\n"})
    chat.prompt().edit()
    project.replace("specs/b.md", "More", "More\n\nWords.")
    assert chat.stop() == SILENCE


@pytest.fixture
def no_commands(project):
    counted_project(project).replace("shallnot.yaml", "test_commands: [sh suite.sh]", "")
    project.write({"../older.py": "older = 1\n"}).write({"junit.xml": junit(COVERED)}).commit()
    return Conversation(project).prompt()


def test_without_commands_a_file_that_was_moved_in_is_newer_than_the_results(no_commands, project):
    project.call("sh", "-ec", "touch -d '1 hour ago' ../older.py; mv ../older.py code.py")
    assert "newer than the last edit, which was to code.py" in no_commands.stop().block


def test_without_commands_a_report_may_be_newer_than_the_results(no_commands, project):
    no_commands.edit()
    project.call("sh", "-ec", "cp outcome.xml junit.xml; sleep 0.05; echo > coverage.xml; echo > NOTES.md")
    assert no_commands.stop() == SILENCE
