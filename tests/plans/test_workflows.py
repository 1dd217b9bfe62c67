"""A feature from its first draft to done, through the hook and a pull request for each turn.

Spec Kit's and OpenSpec's own programs make their files. Kiro has none that runs here, so its files are written.
"""

import re

import pytest

from tests.plans.formats import KIRO, OPENSPEC, SPECKIT
from tests.support.conversation import Conversation
from tests.support.tools import installed

pytestmark = pytest.mark.verifies("PLAN-3~1")

FUNCTIONS = {1: ("add", "a + b", 8), 2: ("subtract", "a - b", 4), 3: ("divide", "a / b", 3)}


class Workflow:
    """What all three have in common. Each step is one turn's work."""

    def __init__(self, project):
        self.project = project

    def call(self, *command):
        quiet = {"HOME": str(self.project.root.parent), "OPENSPEC_TELEMETRY": "0", "DO_NOT_TRACK": "1"}
        run = self.project.call(*command, env=quiet)
        assert run.code == 0, run

    def set_up(self):
        pass

    def specify(self):
        self.project.write({self.tool.spec_file: self.tool.spec().replace("of 0", "that is bad")})

    def clarify(self):
        self.project.replace(self.tool.spec_file, "that is bad", "of 0")

    def plan(self):
        self.project.write({f"{self.tool.folder}/design.md": "# Design\n\nOne module.\n"})

    def list_tasks(self):
        self.project.write({self.tool.tasks_file: self.tool.tasks()})

    def tick(self, number):
        text = self.project.read(self.tool.tasks_file)
        ticked = re.sub(rf"- \[ \](?= (?:T00|1\.|Do step )?{number}\.?\s)", "- [x]", text)
        assert ticked != text
        self.project.write({self.tool.tasks_file: ticked})

    def build(self, number):
        name, formula, _ = FUNCTIONS[number]
        self.project.append("sums.py", f"def {name}(a, b):\n    return {formula}\n")

    def write_test(self, number):
        name, _, value = FUNCTIONS[number]
        test = f"def test_{name}():\n    assert sums.{name}(6, 2) == {value}\n"
        self.project.append("tests/test_sums.py", f'@pytest.mark.verifies("{self.tool.ref(number)}")\n{test}')

    def finish(self):
        self.project.write({"README.md": "It does sums.\n"})


class SpecKit(Workflow):
    tool = SPECKIT

    def set_up(self):
        options = "--here", "--force", "--non-interactive", "--ignore-agent-tools", "--script", "sh"
        agent = "--integration", "generic", "--integration-options=--commands-dir .agent/commands"
        self.call(installed("speckit") / "bin/specify", "init", *options, *agent)

    def specify(self):
        self.call(".specify/scripts/bash/create-new-feature.sh", "--short-name", "sums", "Sums")
        template = self.project.read(self.tool.spec_file)
        items = self.tool.spec().removeprefix(self.tool.head)
        start, end = template.index("- **FR-001**"), template.index("### Key Entities")
        draft = items.replace("of 0", "[NEEDS CLARIFICATION: which?]")
        self.project.write({self.tool.spec_file: f"{template[:start]}{draft}\n{template[end:]}"})

    def clarify(self):
        self.project.replace(self.tool.spec_file, "[NEEDS CLARIFICATION: which?]", "of 0")
        self.project.append(self.tool.spec_file, "\n## Clarifications\n\n- Q: Which divisor? → A: 0\n")

    def plan(self):
        self.call(".specify/scripts/bash/setup-plan.sh")
        self.project.write({f"{self.tool.folder}/contracts/openapi.yaml": "openapi: 3.1.0\n"})

    def list_tasks(self):
        """As its template has them, the tasks name user stories and no requirement."""
        self.project.write({self.tool.tasks_file: self.tool.tasks(citing=())})


class Kiro(Workflow):
    tool = KIRO

    def set_up(self):
        self.project.write({".kiro/steering/product.md": "A calculator.\n"})

    def specify(self):
        super().specify()
        self.project.write({f"{self.tool.folder}/.config.kiro": '{"workflowType": "requirements-first"}'})


class OpenSpec(Workflow):
    tool = OPENSPEC

    def openspec(self, *arguments):
        tools = installed("openspec")
        self.call(tools / "conda/bin/node", tools / "node_modules/.bin/openspec", *arguments)

    def set_up(self):
        self.openspec("init", "--tools", "none")

    def specify(self):
        self.openspec("new", "change", "add-sums")
        super().specify()
        why = "## Why\n\nPeople ask for sums, and today they must do every one of them by hand.\n"
        self.project.write({f"{self.tool.folder}/proposal.md": f"{why}\n## What Changes\n\n- Add sums.\n"})
        self.openspec("validate", "add-sums")

    def finish(self):
        self.openspec("archive", "add-sums", "--yes")


class Team:
    """Plays a turn, and merges it as a pull request."""

    def __init__(self, project):
        self.project, self.chat = project, Conversation(project)

    def turn(self, *steps, mend=None):
        """Gives the blocks, and how often the tests ran."""
        runs = self.chat.runs
        self.chat.prompt()
        for step in steps:
            step()
        blocks = []
        while block := self.chat.stop().block:
            blocks.append(block)
            if mend:
                mend()
        runs = self.chat.runs - runs
        run = self.project.gate("--since", "HEAD")
        assert run.code == 0, run.blocking
        self.project.commit()
        return blocks, runs


@pytest.mark.parametrize("kind", [SpecKit, Kiro, OpenSpec])
def test_a_feature_is_planned_and_then_built_in_slices(project, kind):
    flow, team = kind(project), Team(project)
    counter = f"with open({str(project.root.parent / 'runs')!r}, 'a') as log:\n    log.write('.')\n"
    old_test = "import pytest\nimport sums\n\ndef test_name():\n    assert sums.NAME\n"
    project.write({"sums.py": "NAME = 'sums'\n", "tests/test_sums.py": old_test, "conftest.py": counter})
    project.write({".gitignore": "__pycache__\n"}).commit()
    flow.set_up()
    assert project.run("init", "--hooks", "none").code == 0
    project.commit()

    for step in (flow.specify, flow.clarify, flow.plan, flow.list_tasks):
        assert team.turn(step) == ([], 0), step

    def cite_the_rest():
        project.write({flow.tool.tasks_file: flow.tool.tasks(ticked=[1])})

    def slice_of(number):
        return lambda: flow.build(number), lambda: flow.write_test(number), lambda: flow.tick(number)

    blocks, _ = team.turn(*slice_of(1), mend=cite_the_rest)
    assert len(blocks) == (kind is SpecKit)
    assert all("cite it in its open task" in block for block in blocks)
    assert team.turn(lambda: project.replace("sums.py", "'sums'", "'Sums'")) == ([], 1)
    assert team.turn(*slice_of(2)) == ([], 1)

    def test_it_after_all():
        assert project.gate("--since", "HEAD").blocking == ["uncovered_requirement"]
        flow.write_test(3)

    [block], _ = team.turn(lambda: flow.build(3), lambda: flow.tick(3), mend=test_it_after_all)
    assert flow.tool.ref(3) in block
    assert team.turn(flow.finish)[0] == []
    assert project.run("gate").out.startswith("shallnot: PASS\n")


def test_a_new_project_with_a_plan_and_no_test_passes(project):
    project.write({"pyproject.toml": "[tool.pytest]\n", KIRO.spec_file: KIRO.spec()})
    assert project.run("init", "--hooks", "none").code == 0
    run = project.run("gate")
    assert run.out.startswith("shallnot: PASS (3 planned and not built)"), run
    project.write({KIRO.tasks_file: KIRO.tasks(ticked=[1])})
    assert "incomplete_run" in project.gate().blocking
