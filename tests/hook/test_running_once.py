"""The hook runs no test that a turn does not need, and no reused pass hides a failure."""

import os
import random

import pytest

from shallnot.files.state import StateFolder
from shallnot.gate.history import History, Track
from shallnot.gate.workspace import open_workspace
from shallnot.plugins.registry import Registry
from tests.replay.shops import PYTEST_SHOP, break_the_limit, open_shop, rebase_shop
from tests.support.conversation import COVERED, SILENCE, TEST, Conversation
from tests.support.junit import FAILURE, case, junit
from tests.support.runners import spec

pytestmark = [pytest.mark.verifies("HOOK-11~1"), pytest.mark.slow]

RED = junit(case("test_adds", FAILURE, "tests.test_a", "REQ-1~1"))


def test_the_agents_own_gate_is_accepted_even_after_a_commit(chat, project):
    chat.prompt().edit()
    project.gate("--verbose", env={"CLAUDECODE": "1", "TERM": "dumb"})
    project.commit()
    assert chat.stop() == SILENCE
    assert chat.runs == 1


def test_its_results_are_judged_afresh(chat, project):
    chat.prompt().edit()
    project.append("specs/a.md", "- REQ-2: It SHALL subtract.\n")
    assert project.gate("--focus-id", "REQ-1").code == 0
    assert "uncovered_requirement" in chat.stop().block
    assert chat.runs == 1


def test_a_run_whose_only_failures_are_debt_is_accepted(chat, project):
    project.write({"outcome.xml": junit(COVERED, case("test_old", FAILURE))}).run("adopt")
    project.commit()
    chat.prompt().edit()
    assert project.gate().code == 0
    assert not chat.stop().block
    assert chat.runs == 2


NOT_ACCEPTED = {
    "another command": lambda project: project.gate("--test-command", "sh suite.sh # fewer"),
    "another environment": lambda project: project.gate(env={"PYTEST_ADDOPTS": "-k easy"}),
    "only some tests": lambda project: project.gate("REQ-1"),
    "a later edit": lambda project: (project.gate(), project.append("code.py", "late = 1\n")),
}


@pytest.mark.parametrize("name", NOT_ACCEPTED)
def test_a_narrowed_or_outdated_gate_is_not(chat, project, name):
    chat.prompt().edit()
    NOT_ACCEPTED[name](project)
    chat.stop()
    assert chat.runs == 2


def test_a_gate_during_which_the_code_changed_is_not(chat, project):
    project.append("suite.sh", "[ -e ../edited ] || { touch ../edited; echo late >> code.py; }\n").commit()
    chat.prompt().edit()
    project.gate()
    chat.stop()
    assert chat.runs == 2


@pytest.mark.parametrize("seed", range(int(os.environ.get("SHALLNOT_SEEDS", "4"))))
def test_no_reused_pass_hides_a_failure(chat, project, seed):
    """The suite fails on a word in the code, unless a variable or another command hides that."""
    project.write({"red.xml": RED})
    project.append(
        "suite.sh", '! grep -q broken code.py || [ -n "$HIDE$1" ] || cp red.xml junit.xml\n'
    ).commit()
    chance, script = random.Random(seed), []
    steps = {
        "break": lambda: project.write({"code.py": f"broken = {chance.randrange(2)}\n"}),
        "mend": lambda: project.write({"code.py": f"fine = {chance.randrange(2)}\n"}),
        "gate": project.gate,
        "gate with a variable": lambda: project.gate(env={"HIDE": "1"}),
        "gate with a flag": lambda: project.gate("--test-command", "sh suite.sh hide"),
        "partial gate": lambda: project.gate("REQ-1", env={"HIDE": "1"}),
        "commit": project.commit,
    }
    for turn in range(6):
        project.write({"code.py": f"start = {turn}\n"})
        chat.prompt()
        for name in [chance.choice(["break", "mend"]), *chance.choices(list(steps), k=3)]:
            script.append(name)
            steps[name]()
        blocks, _ = chat.stop_until_let_go()
        assert bool(blocks) == ("broken" in project.read("code.py")), script


def test_a_test_that_fails_and_then_passes_on_the_same_files_is_told_as_flaky(chat, project):
    project.write({"red.xml": RED})
    project.append("suite.sh", "[ -e ../failed ] || { touch ../failed; cp red.xml junit.xml; }\n").commit()
    chat.prompt().edit()
    assert project.gate().code == 1
    assert "flaky_test" in project.gate().err
    assert "test_adds failed, and then passed on the same files" in chat.stop().notice


BROWSER = "  - {run: sh browser.sh, results: [e2e.xml], hook: false, tests: [tests/e2e]}\n"


@pytest.fixture
def with_browser(chat, project):
    project.replace(
        "shallnot.yaml", "test_commands: [sh suite.sh]\n", f"test_commands:\n  - sh suite.sh\n{BROWSER}"
    )
    seen = junit(case("test_adds", classname="tests.e2e.test_b", verifies="REQ-2~1"))
    files = {"browser.sh": "touch ../browser; cp seen.xml e2e.xml", "seen.xml": seen}
    return project.write(
        files | {"specs/a.md": spec(2), "tests/e2e/test_b.py": TEST.replace("REQ-1", "REQ-2")}
    )


def test_a_suite_for_ci_needs_a_live_test_and_is_never_shown_as_passed(chat, project, with_browser):
    assert chat.prompt().edit().stop() == SILENCE
    run = project.gate("--as-hook")
    assert (run.code, run.coverage) == (0, {"REQ-1": "covered", "REQ-2": "checked_in_ci"})
    assert "PASS (1 checked in CI)" in project.run("gate", "--as-hook").out
    assert not (project.root.parent / "browser").exists()
    assert project.gate().coverage["REQ-2"] == "covered"
    project.replace("tests/e2e/test_b.py", "def test", "@pytest.mark.skip\ndef test")
    assert project.gate("--as-hook").blocking == ["not_run_requirement"]


def test_moving_a_command_out_of_the_hook_weakens_the_policy(chat, project, with_browser):
    project.replace("shallnot.yaml", "hook: false", "hook: true")
    base = project.commit()
    chat.prompt()
    project.replace("shallnot.yaml", "hook: true", "hook: false")
    assert "the hook leaves more tests to CI" in chat.stop().block
    assert (project.root.parent / "browser").exists()
    assert project.gate("--since", base).blocking == ["policy_weakened"]


@pytest.fixture
def shop(project):
    """A pytest project of six test files, which logs each test that runs."""
    log = project.root.parent / "log"
    others = {
        f"tests/test_other{number}.py": f"def test_{number}(): assert len('a')\n" for number in range(4)
    }
    open_shop(project, PYTEST_SHOP, others | {"specs/a.md": spec(2)})
    project.replace("tests/test_Small.py", "REQ-1", "REQ-2")
    (project.root / PYTEST_SHOP.test).rename(project.root / "tests/test_ship.py")
    project.append(
        "conftest.py",
        f"\ndef pytest_runtest_setup(item):\n    print(item.name, file=open({str(log)!r}, 'a'))\n",
    )
    project.ran = lambda: log.read_text().split()
    return rebase_shop(project, {})


def test_a_gate_of_some_requirements_runs_only_their_tests_and_says_so(shop):
    break_the_limit(shop)
    run = shop.run("gate", "REQ-2")
    assert (run.code, shop.ran()) == (0, ["test_Small"])
    assert run.out.startswith("shallnot: PASS (partial: only some tests ran)")
    assert shop.gate("REQ-1~1").blocking == ["failed_requirement"]
    assert "no spec declares REQ-9" in shop.gate("REQ-9").refusal


def make_slow(project, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", project.environment["XDG_STATE_HOME"])
    with open_workspace(str(project.root), Registry(), cached=False) as workspace:
        History(workspace, StateFolder()).remember_track(Track(seconds=21))


def test_a_slow_suite_blocks_at_the_first_likely_failure_and_passes_only_whole(shop, monkeypatch):
    make_slow(shop, monkeypatch)
    chat = Conversation(shop).prompt()
    break_the_limit(shop)
    assert "failed_requirement" in chat.stop().block
    assert shop.ran() == ["test_Limit"]
    shop.replace("ship.py", "> 50", "> 49")
    assert "PASS" in chat.stop().notice
    assert len(shop.ran()) == 2 + 6


def test_a_test_that_needs_the_others_stops_a_turn_only_once(shop, monkeypatch):
    shop.append("tests/test_other0.py", "import os; os.environ['READY'] = '1'\n")
    rebase_shop(shop.append("tests/test_ship.py", "    assert 'READY' in __import__('os').environ\n"), {})
    make_slow(shop, monkeypatch)
    chat = Conversation(shop).prompt()
    shop.append("ship.py", "# a note\n")
    blocks, notice = chat.stop_until_let_go()
    assert len(blocks) == 1
    assert "PASS" in notice
    assert "flaky" not in notice
