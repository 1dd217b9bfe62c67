"""Which requirements are planned, and which are due."""

import re

import pytest

from tests.plans.formats import KIRO, OPENSPEC, SPECKIT, tests_citing
from tests.support.judging import CONFIG, FIRST, GREEN, blocking, categories, inventory_of, report_of

pytestmark = pytest.mark.verifies("PLAN-1~1")

#: The state of the feature, and the numbers of its planned requirements.
STATES = {
    "no tick and no test": ({}, [1, 2, 3]),
    "not started, and no task cites anything": ({"citing": ()}, [1, 2, 3]),
    "one tick": ({"ticked": [1]}, [2, 3]),
    "one test": ({"tested": [1]}, [2, 3]),
    "a test, and no task for the rest": ({"tested": [1], "citing": [1, 2]}, [2]),
    "a tick, and no task cites anything": ({"ticked": [1], "citing": ()}, []),
    "a marker in place of a task": ({"ticked": [1], "citing": (), "marked": [3]}, [3]),
    "a marker on what a test cites": ({"tested": [3], "citing": (), "marked": [3]}, []),
    "every task ticked": ({"ticked": [1, 2, 3]}, []),
    "every task ticked, and a marker": ({"ticked": [1, 2, 3], "marked": [3]}, []),
}


def planned_in(report):
    return [row.requirement.id for row in report.rows if row.coverage == "planned"]


@pytest.mark.parametrize("state", STATES)
def test_the_tools_own_state_says_what_is_planned(tool, state):
    options, numbers = STATES[state]
    report = report_of(tool.files(**options))
    assert planned_in(report) == tool.ids(*numbers)
    assert report.summary.planned == len(numbers)
    gaps = 3 - len(numbers) - len(options.get("tested", ()))
    assert blocking(report) == ["uncovered_requirement"] * gaps


def test_a_feature_with_no_task_list_has_not_started(tool):
    assert planned_in(report_of(tool.files() | {tool.tasks_file: None})) == tool.ids(1, 2, 3)


def test_the_task_list_counts_though_specs_names_only_the_spec(tool):
    files = tool.files(ticked=[1, 2, 3])
    files["shallnot.yaml"] = files["shallnot.yaml"].replace(f"[{tool.root}]", f"[{tool.spec_file}]")
    assert planned_in(report_of(files)) == []


def test_a_tag_that_only_a_result_holds_makes_it_due(tool):
    report = report_of(tool.files(tested=[1], citing=()) | {"tests/test_a.py": ""})
    assert planned_in(report) == []


def test_a_release_gate_blocks_on_what_is_planned(tool):
    files = tool.files(ticked=[1], tested=[1])
    files["shallnot.yaml"] += "severities: {planned_requirement: error}\n"
    assert blocking(report_of(files)) == ["planned_requirement"] * 2


MARKERS = {
    "a line": ("specs/b.md", "- REQ-2: It SHALL subtract.\n  - Planned: REASON\n"),
    "a line in bold": ("specs/b.md", "### REQ-2: Taking\n\nIt SHALL subtract.\n\n**Planned:** REASON\n"),
    "a comment": ("specs/b.md", "- REQ-2: It SHALL subtract. <!-- planned: REASON -->\n"),
    "a table": (
        "specs/b.md",
        "| ID | Requirement |\n|---|---|\n| REQ-2 | It SHALL subtract. <!-- planned: REASON --> |\n",
    ),
    "YAML": (
        "specs/b.yaml",
        "requirements:\n- {id: REQ-2, statement: It SHALL subtract., status: planned, justification: 'REASON'}\n",
    ),
}


@pytest.mark.parametrize("form", MARKERS)
def test_a_marker_needs_a_reason_and_is_no_part_of_the_text(form):
    file, text = MARKERS[form]
    report = report_of(GREEN | {file: text.replace("REASON", "in the spring")})
    requirement = report.rows[1].requirement
    assert categories(report) == ["planned_requirement"]
    assert requirement.justification == "in the spring"
    assert "spring" not in requirement.text
    assert blocking(report_of(GREEN | {file: text.replace("REASON", "")})) == ["malformed_requirement"]


@pytest.mark.parametrize(
    "files",
    [
        {"specs/b.md": "- [ ] REQ-2: It SHALL subtract.\n"},
        {"specs/b.md": "- REQ-2: It SHALL subtract.\n  - Status: Planned\n"},
        {"specs/b.md": "- REQ-2: It SHALL list each outage that is\n  planned: by date.\n"},
        {"specs/b.md": "- REQ-2: It SHALL subtract.\n", "specs/tasks.md": "- [ ] Build REQ-2\n"},
    ],
)
def test_plain_markdown_is_planned_in_no_other_way(files):
    assert blocking(report_of(GREEN | files)) == ["uncovered_requirement"]


#: A second task beside a ticked one, and the numbers of the requirements that it keeps planned.
TASKS = [
    (SPECKIT, "- [ ] T002 Build FR-002 and FR-003", [2, 3]),
    (SPECKIT, "- [ ] T002 Build it (FR-001–003)", [1, 2, 3]),
    (SPECKIT, "- [ ] T002 Build it (FR-002 through FR-003)", [2, 3]),
    (SPECKIT, "- [ ] T002 Build it (FR-001/003)", [1, 3]),
    (SPECKIT, "- [ ] T002 Build it\n  - see FR-002", [2]),
    (SPECKIT, "- [ ] T002 Build FR-0020 and NFR-003", []),
    (SPECKIT, "- [ ] T002 Build it\n\nA note on FR-002.", []),
    (SPECKIT, "- [ ] T002 Build it\n\n```\n- [ ] FR-002\n```", []),
    (SPECKIT, "- [ ] T002 Tidy\n- [X] T003 Build FR-002", []),
    (SPECKIT, "- [ ] T002 Tidy\n\n## Tests (OPTIONAL - only if asked)\n\n- [ ] T003 Test FR-002", []),
    (KIRO, "- [ ] 2. Build\n  - _Requirements: 1.1, 1.3_", [1, 3]),
    (KIRO, "- [ ] 2. Build\n  - _Requirements: 1.2-1.3_", [2, 3]),
    (KIRO, "- [ ] 2. Build\n  - _Requirements: 1_", [1, 2, 3]),
    (KIRO, "- [-] 2. Build\n  - _要件: 1.2_", [2]),
    (KIRO, "- [ ] 1.2 Build\n  - _Depends: 1.3_", []),
    (KIRO, "- [ ] 2. Build\n- [ ]* 3. Test\n  - _Requirements: 1.2_", []),
    (OPENSPEC, "- [ ] 1.2 Build taking away", [2]),
    (OPENSPEC, "- [ ] 1.2 Build `sums/safe-division`", [3]),
    (OPENSPEC, "- [ ] 1.2 Build safe divisions of labour", []),
]


@pytest.mark.parametrize(
    ("task", "is_cited"),
    [("Build Refunds", True), ('Build "refunds"', True), ("Log all refunds", False), ("Refunds page", False)],
)
def test_a_name_of_one_word_must_be_set_off(task, is_cited):
    files = OPENSPEC.files() | {OPENSPEC.tasks_file: f"- [x] Start\n- [ ] 1.2 {task}\n"}
    files = {path: re.sub("(?i)taking away", "Refunds", text) for path, text in files.items()}
    assert bool(planned_in(report_of(files))) == is_cited


@pytest.mark.parametrize(("tool", "task", "numbers"), TASKS)
def test_what_an_open_task_cites(tool, task, numbers):
    report = report_of(tool.files() | {tool.tasks_file: f"- [x] Start\n{task}\n"})
    assert planned_in(report) == tool.ids(*numbers)


LIVE_FILE, DELTA_FILE = "openspec/specs/sums/spec.md", OPENSPEC.spec_file
ADDING = "### Requirement: Adding up\nIt SHALL add.\n\n#### Scenario: one\n- THEN so\n"
DELTAS = {
    "modified": "## MODIFIED Requirements\n" + ADDING.replace("It SHALL add", "Revision: 2\nIt SHALL sum"),
    "removed": "## REMOVED Requirements\n### Requirement: Adding up\n",
    "renamed": "## RENAMED Requirements\n- FROM: `### Requirement: Adding up`\n- TO: `### Requirement: Sum`\n",
}
LIVE = OPENSPEC.files() | {LIVE_FILE: ADDING, DELTA_FILE: None} | tests_citing("sums/adding-up~1")


@pytest.mark.parametrize("delta", DELTAS)
def test_a_change_that_has_not_started_leaves_the_live_requirement_and_its_test_alone(delta):
    report = report_of(LIVE | {DELTA_FILE: DELTAS[delta]}, before=LIVE)
    assert [(row.requirement.ref, row.coverage) for row in report.rows] == [("sums/adding-up~1", "covered")]
    assert set(categories(report)) <= {"planned_requirement"}


@pytest.mark.parametrize(
    ("delta", "category"),
    [("modified", "revision_mismatch"), ("renamed", "orphan_tag"), ("removed", "orphan_tag")],
)
def test_a_finished_change_replaces_it(delta, category):
    files = LIVE | {DELTA_FILE: DELTAS[delta], OPENSPEC.tasks_file: "- [x] 1.1 Build\n"}
    assert category in blocking(report_of(files))


def test_a_test_of_the_proposed_revision_starts_the_change():
    report = report_of(LIVE | {DELTA_FILE: DELTAS["modified"]} | tests_citing("sums/adding-up~2"))
    assert [(row.requirement.ref, row.coverage) for row in report.rows] == [("sums/adding-up~2", "covered")]


def test_a_marker_that_was_archived_along_excuses_nothing():
    marked = ADDING.replace("add.", "add. <!-- planned: later -->")
    assert blocking(report_of(LIVE | {LIVE_FILE: marked} | tests_citing())) == ["uncovered_requirement"]


def test_openspecs_layout_is_read_in_a_folder_of_any_name():
    files = {path.replace("openspec", "docs/spec"): text for path, text in OPENSPEC.files().items()}
    files["shallnot.yaml"] = CONFIG.replace("[specs]", "[docs/spec]")
    files["docs/spec/specs/login/spec.md"] = ADDING
    refs = [requirement.ref for requirement in inventory_of(files).requirements]
    assert refs == [*map(OPENSPEC.ref, (1, 2, 3)), "login/adding-up~1"]


def test_the_tags_of_a_superseded_requirement_name_its_successor():
    spec = "- REQ-1: (Superseded by REQ-2)\n- REQ-2~3: THE SYSTEM SHALL sum.\n"
    report = report_of(GREEN | {"specs/a.md": spec}, before=GREEN | {"specs/a.md": FIRST})
    messages = {finding.category: finding.message for finding in report.findings}
    assert "superseded by REQ-2~3" in messages["orphan_tag"]
    assert "superseded by REQ-2~3" in messages["requirement_removed"]
