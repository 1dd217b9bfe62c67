"""One feature with three requirements and a task for each, as each of the three tools writes it."""

from dataclasses import dataclass

from tests.support.conversation import TEST
from tests.support.junit import case, junit

STATEMENTS = ("SHALL add two numbers.", "SHALL subtract two numbers.", "SHALL refuse a divisor of 0.")


@dataclass
class Format:
    root: str
    folder: str
    spec_name: str
    head: str
    #: With `{number}`, `{name}` and `{statement}`.
    item: str
    task: str
    id: str

    @property
    def spec_file(self):
        return f"{self.folder}/{self.spec_name}"

    @property
    def tasks_file(self):
        return f"{self.folder}/tasks.md"

    def ref(self, number):
        return self._filled(self.id, number) + "~1"

    def ids(self, *numbers):
        return [self._filled(self.id, number) for number in numbers]

    def spec(self, marked=()):
        text = self.head
        for number in (1, 2, 3):
            marker = " <!-- planned: after the audit -->" if number in marked else ""
            text += self._filled(self.item, number, STATEMENTS[number - 1] + marker)
        return text

    def tasks(self, ticked=(), citing=(1, 2, 3)):
        text = "# Tasks\n\n"
        for number in (1, 2, 3):
            task = self._filled(self.task, number) if number in citing else f"Do step {number}\n"
            text += f"- [{'x' if number in ticked else ' '}] {task}"
        return text

    def files(self, *, ticked=(), citing=(1, 2, 3), tested=(), marked=()):
        """A whole project, with the results of its tests."""
        return {
            "shallnot.yaml": f"version: 1\nspecs: [{self.root}]\ntests: [tests]\nresults: [junit.xml]\n",
            self.spec_file: self.spec(marked),
            self.tasks_file: self.tasks(ticked, citing),
            **tests_citing(*map(self.ref, tested)),
        }

    def _filled(self, template, number, statement=""):
        name = ("Adding up", "Taking away", "Safe division")[number - 1]
        return template.format(
            number=number, name=name, slug=name.lower().replace(" ", "-"), statement=statement
        )


def tests_citing(*refs):
    names = {ref: f"test_{number}" for number, ref in enumerate(refs)}
    sources = [TEST.replace("REQ-1~1", ref).replace("test_adds", name) for ref, name in names.items()]
    cases = [case(name, classname="tests.test_a", verifies=ref) for ref, name in names.items()]
    return {"tests/test_a.py": "".join(sources), "junit.xml": junit(*cases)}


tests_citing.__test__ = False

SPECKIT = Format(
    root="specs",
    folder="specs/001-sums",
    spec_name="spec.md",
    head="# Sums\n\n**Status**: Draft\n\n### Functional Requirements\n\n",
    item="- **FR-00{number}**: System {statement}\n",
    task="T00{number} Build {name} (FR-00{number})\n",
    id="001-sums/FR-00{number}",
)
KIRO = Format(
    root=".kiro/specs",
    folder=".kiro/specs/sums",
    spec_name="requirements.md",
    head="# Requirements\n\n### Requirement 1: Sums\n\n#### Acceptance Criteria\n\n",
    item="{number}. THE system {statement}\n",
    task="{number}. Build {name}\n  - _Requirements: 1.{number}_\n",
    id="sums/1.{number}",
)
OPENSPEC = Format(
    root="openspec",
    folder="openspec/changes/add-sums",
    spec_name="specs/sums/spec.md",
    head="## ADDED Requirements\n\n",
    item="### Requirement: {name}\nThe system {statement}\n\n#### Scenario: {name}\n- **WHEN** asked\n- **THEN** so\n\n",
    task="1.{number} Build {name}\n",
    id="sums/{slug}",
)
FORMATS = {"speckit": SPECKIT, "kiro": KIRO, "openspec": OPENSPEC}
