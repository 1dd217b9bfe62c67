"""Each category of finding, raised by the least that raises it."""

import pytest

from shallnot.api import Category
from tests.support.conversation import COVERED, TEST
from tests.support.judging import CONFIG, FIRST, GREEN, categories, report_of
from tests.support.junit import FAILURE, SKIPPED, case, junit

SPEC, SOURCE, RESULTS = "specs/a.md", "tests/test_a.py", "junit.xml"
SECOND = "- REQ-2~1: THE SYSTEM SHALL subtract.\n"
TWO_TESTS = TEST + TEST.replace("test_adds", "test_more")
LATER = SECOND + "  - Planned: for the spring\n"
CODE = {"code.py": "more = 1\n"}
LIVE = "openspec/specs/sums/spec.md"
ADDING = "### Requirement: Adding\nIt SHALL add.\n\n**Non-testable:** by eye\n\n#### Scenario: one\n- THEN it adds\n"
OPENSPEC = {"shallnot.yaml": CONFIG.replace("[specs]", "[specs, openspec]"), LIVE: ADDING}
REMOVAL = "## REMOVED Requirements\n### Requirement: Adding\n"
DEBT = "version: 1\ndebt: [{category: failing_test, test: gone}]"


def result(inside="", name="test_adds", verifies="REQ-1~1"):
    return case(name, inside, "tests.test_a", verifies)


def second_result(inside=""):
    return {SOURCE: TWO_TESTS, RESULTS: junit(COVERED, result(inside, "test_more"))}


def second_tag(text):
    return {SOURCE: TEST + TEST.replace("test_adds", "test_more").replace("REQ-1~1", text)}


#: The change to a green project, and the other categories that come with it.
IN_ONE_TREE = {
    "uncovered_requirement": ({SPEC: FIRST + SECOND}, []),
    "failed_requirement": ({RESULTS: junit(result(FAILURE))}, []),
    "skipped_requirement": ({RESULTS: junit(result(SKIPPED))}, []),
    "not_run_requirement": ({RESULTS: junit()}, ["tag_not_in_results"]),
    "failing_bound_test": (second_result(FAILURE), []),
    "skipped_bound_test": (second_result(SKIPPED), []),
    "flaky_test": ({RESULTS: junit(result("<flakyFailure/>"))}, []),
    "hollow_test": ({SOURCE: TEST.replace("assert ", "")}, ["uncovered_requirement"]),
    "unread_test": ({SOURCE: TEST + "\n    not ) Python"}, []),
    "failing_test": ({RESULTS: junit(COVERED, FAILURE)}, []),
    "incomplete_run": ({RESULTS: junit(COVERED, header='failures="1"')}, []),
    "untagged_test": ({RESULTS: junit(COVERED, case("plain"))}, []),
    "orphan_tag": (second_tag("REQ-9~1"), []),
    "revision_mismatch": (second_tag("REQ-1~2"), []),
    "malformed_tag": (second_tag("REQ-1"), []),
    "tag_not_in_results": ({SOURCE: TWO_TESTS}, []),
    "tag_not_in_source": ({SOURCE: ""}, []),
    "bound_non_testable": ({SPEC: FIRST + "  - Non-testable: by eye\n"}, []),
    "malformed_requirement": ({SPEC: FIRST + SECOND.replace("~1", "~x")}, []),
    "unread_requirement": ({SPEC: FIRST + "- req_2: It subtracts.\n"}, []),
    "duplicate_id": ({"specs/b.md": FIRST}, []),
    "unjustified_non_testable": ({SPEC: FIRST + SECOND + "  - Non-testable:\n"}, []),
    "planned_requirement": ({SPEC: FIRST + LATER}, []),
    "overlapping_changes": (
        OPENSPEC | {f"openspec/changes/{name}/specs/sums/spec.md": REMOVAL for name in ("one", "two")},
        [],
    ),
    "debt_paid": ({"shallnot-debt.yaml": DEBT}, []),
}
#: What differed from a green project before, and what differs now.
BETWEEN_TWO_TREES = {
    "statement_changed": ({}, {SPEC: FIRST.replace("SHALL", "MAY")}),
    "requirement_removed": ({SPEC: FIRST + SECOND}, {}),
    "requirement_exempted": ({SPEC: FIRST + SECOND}, {SPEC: FIRST + SECOND + "  - Non-testable: by eye\n"}),
    "test_removed": ({SOURCE: TWO_TESTS}, {}),
    "policy_weakened": ({}, {"shallnot.yaml": CONFIG + "advisory: true"}),
    "left_planned": ({}, {SPEC: FIRST + LATER} | CODE),
    "draft_changed": ({SPEC: FIRST + LATER}, {SPEC: FIRST + LATER.replace("subtract", "divide")}),
    "background_changed": ({SPEC: "A few is 5.\n\n" + FIRST}, {SPEC: "A few is 9.\n\n" + FIRST} | CODE),
    "scenario_added": (OPENSPEC, OPENSPEC | {LIVE: ADDING + "\n#### Scenario: two\n- THEN too\n"} | CODE),
    "revision_bumped": (
        {},
        {
            SPEC: FIRST.replace("~1", "~2"),
            SOURCE: TEST.replace("~1", "~2"),
            RESULTS: junit(result(verifies="REQ-1~2")),
        },
    ),
}


def test_the_tables_hold_every_category():
    from_a_replay = {"earlier_test_fails", "behaviour_changed", "not_replayed", "only_old_tests"}
    assert {*IN_ONE_TREE, *BETWEEN_TWO_TREES, *from_a_replay, "detached_test", "loose_test"} == set(Category)


def test_a_green_project_raises_nothing():
    assert categories(report_of(GREEN, before=GREEN)) == []


@pytest.mark.parametrize("category", IN_ONE_TREE)
def test_a_fault_raises_its_category(category):
    files, others = IN_ONE_TREE[category]
    assert categories(report_of(GREEN | files)) == sorted([category, *others])


@pytest.mark.parametrize("category", BETWEEN_TWO_TREES)
def test_a_change_raises_its_category(category):
    before, after = BETWEEN_TWO_TREES[category]
    raised = categories(report_of(GREEN | after, before=GREEN | before))
    assert [name for name in raised if name != "planned_requirement"] == [category]
