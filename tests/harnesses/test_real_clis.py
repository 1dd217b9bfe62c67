"""The makers' own CLIs, against a scripted model. Claude Code's hook is installed too, as by default."""

import pytest

from tests.harnesses.agent import DONE, Agent
from tests.harnesses.claude_plugin import PLUGIN
from tests.harnesses.clis import CLIS
from tests.support.project import REPOSITORY, SCRIPTS

STATEMENT = "WHEN a password contains the user"
EDIT = "echo LONGEST = 64 >> password.py"
MEND = """printf '%s\\n' 'import pytest' 'from password import is_acceptable' \
'@pytest.mark.verifies("PWD-2~1")' \
'def test_names():' '    assert not is_acceptable("kim has a long one", user="kim")' > tests/test_names.py"""

every_cli = pytest.mark.parametrize("name", CLIS)


@pytest.fixture
def agent(name, project, equip):
    agent = Agent(name, project)
    equip(f"claude,{name}")
    return agent


@pytest.mark.verifies("HARNESS-1~1")
@every_cli
def test_the_findings_reach_the_model_and_its_mend_ends_the_turn(agent, project, suite_runs):
    turn = agent.turn(agent.shell(EDIT), DONE, agent.shell(MEND), DONE)
    [sent_back] = turn.sent_back
    assert STATEMENT in sent_back
    assert "PWD-2~1" in sent_back
    assert STATEMENT not in turn.exchanges[1]["request"]
    assert suite_runs() == 2
    assert "PASS" in turn.output or not agent.cli.shows_notices
    assert project.gate().code == 0


@pytest.mark.verifies("HOOK-11~1")
@pytest.mark.parametrize("name", ["claude", "codex"])
def test_a_turn_that_follows_the_skills_runs_the_suite_once(agent, suite_runs):
    steps = EDIT, MEND, "shallnot gate --as-hook", "shallnot show PWD-2"
    turn = agent.turn(*map(agent.shell, steps), DONE)
    assert turn.sent_back == []
    assert suite_runs() == 1


@pytest.mark.verifies("HARNESS-2~1", "HARNESS-3~1")
@every_cli
def test_an_agent_that_never_mends_is_let_go_after_three_blocks(agent, suite_runs):
    """It edits between the blocks, since a tool call resets some harnesses' own count and flag."""
    turn = agent.turn(*[agent.shell(EDIT), DONE] * 4)
    assert len(turn.sent_back) == 3
    assert suite_runs() == 4
    assert "not done" in turn.output.lower() or not agent.cli.shows_notices


@pytest.mark.verifies("HARNESS-3~1", "HARNESS-8~1")
@pytest.mark.parametrize("name", ["claude"])
def test_claudes_plugin_installs_and_counts_once_beside_the_projects_hook(agent, suite_runs):
    agent.run("plugin", "validate", str(PLUGIN), "--strict")
    agent.run("plugin", "marketplace", "add", str(REPOSITORY))
    agent.run("plugin", "install", "shallnot@shallnot")
    turn = agent.turn(*[agent.shell(EDIT), DONE] * 4)
    assert len(turn.sent_back) == 3
    assert suite_runs() == 4
    agent.project.write({".claude/settings.json": None})
    assert len(agent.turn(agent.shell(EDIT), DONE, DONE).sent_back) == 3


@pytest.mark.verifies("HOOK-2~1", "HOOK-3~1")
@every_cli
def test_a_question_runs_nothing_and_a_spec_alone_is_reminded_once(agent, suite_runs):
    assert agent.turn(agent.shell("cat password.py"), DONE).sent_back == []
    turn = agent.turn(agent.shell("echo '- PWD-9: THE SYSTEM SHALL forget.' >> specs/password.md"), DONE)
    assert len(turn.sent_back) == 1
    assert suite_runs() == 0
    assert "written, not built" in turn.output or not agent.cli.shows_notices


@pytest.mark.verifies("HARNESS-6~1")
@every_cli
def test_a_teammate_without_shallnot_is_told_and_not_trapped(agent):
    agent.path.remove(SCRIPTS)
    turn = agent.turn(agent.shell(EDIT), DONE)
    assert turn.sent_back == []
    told = "shallnot did not run" in turn.output or "shallnot: command not found" in turn.output
    assert told or not agent.cli.shows_notices
