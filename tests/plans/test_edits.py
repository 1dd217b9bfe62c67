"""Edits to a spec that weaken nothing, and those that look alike and do."""

import pytest
from attrs import evolve

from shallnot.judge.verdict import judge
from tests.plans.formats import KIRO, OPENSPEC, tests_citing
from tests.support.judging import GREEN, blocking, categories, comparison_with, inventory_of, report_of

pytestmark = pytest.mark.verifies("PLAN-4~1")

CODE = {"code.py": "more = 1\n"}
SAME = [
    ("It SHALL add two numbers.", "It **SHALL** add _two_ `numbers`."),
    ("It SHALL add two numbers.", "It SHALL add two numbers"),
    ('It SHALL say "no entry".', "It SHALL say “no entry”."),
    ("It SHALL keep the user's name.", "It SHALL keep the user’s name."),
    ("It SHALL hold a<=b.", "It SHALL hold a <= b."),
    ("It SHALL add.\n  - Status: Draft", "It SHALL add.\n  - Status: Done"),
    ("It SHALL add.", "It SHALL add.\n  - **Status**: Implemented"),
]
OTHER = [
    ("It SHALL hold a <= b.", "It SHALL hold a < b."),
    ("It SHALL hold a != b.", "It SHALL hold a = b."),
    ("It SHALL give -5.", "It SHALL give 5."),
    ("It SHALL wait 1.5 s.", "It SHALL wait 15 s."),
    ("It SHALL wait .5 s.", "It SHALL wait 5 s."),
    ("It SHALL take 5%.", "It SHALL take 5."),
    ("It SHALL give `a*b`.", "It SHALL give `ab`."),
    ('It SHALL give "0".', "It SHALL give 0."),
    ("It SHALL add.\n  - Status: 404", "It SHALL add.\n  - Status: 200"),
]


def with_text(text):
    return GREEN | {"specs/a.md": f"- REQ-1: {text}\n"}


@pytest.mark.parametrize(("old", "new"), SAME)
def test_typesetting_is_no_change(old, new):
    assert categories(report_of(with_text(new) | CODE, before=with_text(old))) == []


@pytest.mark.parametrize(("old", "new"), OTHER)
def test_signs_digits_and_operators_count(old, new):
    assert categories(report_of(with_text(new), before=with_text(old))) == ["statement_changed"]


def test_sharpening_a_draft_is_shown_and_blocks_only_beside_code(tool):
    before = tool.files(ticked=[1], tested=[1])
    after = before | {tool.spec_file: tool.spec().replace("of 0", "below 1")}
    [draft] = report_of(after, before=before).shown
    assert draft.category == "draft_changed"
    assert not draft.blocking
    assert "of 0" in draft.change.before
    assert "below 1" in draft.change.after
    assert blocking(report_of(after | CODE, before=before)) == ["statement_changed"]


def test_what_a_test_cites_is_no_draft(tool):
    before = tool.files(ticked=[1], tested=[1])
    after = before | {tool.spec_file: tool.spec().replace("add two", "add some")}
    assert blocking(report_of(after, before=before)) == ["statement_changed"]


def test_a_renumbering_is_no_change_once_the_tags_have_followed():
    before = KIRO.files(ticked=[1, 2, 3], tested=[1, 2, 3])
    lines = KIRO.spec().splitlines(keepends=True)
    reordered = "".join([*lines[:-2], "2" + lines[-1][1:], "3" + lines[-2][1:]])
    after = before | {KIRO.spec_file: reordered}
    assert blocking(report_of(after, before=before)) == ["statement_changed"] * 2
    assert categories(report_of(after | tests_citing(*map(KIRO.ref, (1, 3, 2))), before=before)) == []


def test_an_openspec_rename_and_its_archiving_are_no_change():
    live, delta = "openspec/specs/sums/spec.md", OPENSPEC.spec_file
    text = "### Requirement: Adding up\nIt SHALL add.\n\n#### Scenario: one\n- THEN so\n"
    rename = "## RENAMED Requirements\n- FROM: `### Requirement: Adding up`\n- TO: `### Requirement: Sum`\n"
    start = OPENSPEC.files(ticked=[1, 2, 3]) | {live: text, delta: None} | tests_citing("sums/adding-up~1")
    renamed = start | {delta: rename} | tests_citing("sums/sum~1")
    archived = renamed | {delta: None, live: text.replace("Adding up", "Sum")}
    for before, after in ((start, renamed), (renamed, archived), (start, archived)):
        assert categories(report_of(after, before=before)) == []


def test_a_table_of_limits_is_a_warning_only_beside_code():
    limits = "# Limits\n\n| Name | Most |\n|---|---|\n| rows | 5 |\n"
    before = GREEN | {"specs/limits.md": limits}
    after = GREEN | {"specs/limits.md": limits.replace("5", "500")}
    assert categories(report_of(after, before=before)) == []
    [warning] = report_of(after | CODE, before=before).shown
    assert warning.category == "background_changed"
    assert "500" in warning.change.after


@pytest.mark.parametrize(
    ("accepted", "left"),
    [
        ("REQ-2", ["REQ-3"]),
        ("REQ-3~1", ["REQ-2"]),
        ("specs/b.md", ["REQ-3"]),
        ("requirement_removed", []),
        ("REQ-*", []),
        ("test_removed", ["REQ-2", "REQ-3"]),
    ],
)
def test_a_reviewer_can_name_what_is_accepted(accepted, left):
    before = GREEN | {"specs/b.md": "- REQ-2: It SHALL be.\n", "specs/c.md": "- REQ-3: It SHALL stay.\n"}
    report = judge(inventory_of(GREEN), None, evolve(comparison_with(before), accepted=(accepted,)))
    assert [finding.requirement_id for finding in report.shown if finding.blocking] == left
