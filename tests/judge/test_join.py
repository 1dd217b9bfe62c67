"""Which test a result stands for, and what that makes of it."""

import builtins
import sys

import pytest

from shallnot.api import Case, Outcome, Results
from shallnot.judge.verdict import judge
from shallnot.model.evidence import Evidence
from shallnot.reading.debt import format_debt
from tests.support.conversation import COVERED, TEST
from tests.support.judging import (
    CONFIG,
    FIRST,
    GREEN,
    blocking,
    categories,
    comparison_with,
    inventory_of,
    report_of,
)
from tests.support.junit import FAILURE, SKIPPED, case, junit

SOUND = 'test("adds [verifies REQ-1~1]", () => { expect(add(1, 2)).toBe(3) });\n'
HOLLOW = 'test("adds [verifies REQ-1~1]", () => { add(1, 2) });\n'
ADDS = junit(case("adds [verifies REQ-1~1]"))
NO_TESTS = GREEN | {"tests/test_a.py": None, "junit.xml": junit()}


@pytest.mark.verifies("HOLLOW-1~1")
@pytest.mark.parametrize("source", [SOUND + HOLLOW, HOLLOW + SOUND])
def test_a_pass_that_may_be_a_hollow_namesakes_covers_nothing(source):
    report = report_of(NO_TESTS | {"tests/a.test.js": source, "junit.xml": ADDS})
    assert blocking(report) == ["hollow_test", "uncovered_requirement"]


@pytest.mark.parametrize(("ran_in", "coverage"), [("api", "covered"), ("web", "not_run")])
def test_of_namesakes_in_two_packages_a_result_is_the_one_beside_its_file(ran_in, coverage):
    files = {
        "shallnot.yaml": CONFIG.replace("[tests]", "[api, web]"),
        "api/a.test.js": SOUND,
        "web/a.test.js": HOLLOW,
        f"{ran_in}/junit.xml": ADDS,
    }
    [row] = report_of(NO_TESTS | files).rows
    assert row.coverage == coverage


@pytest.mark.verifies("CHANGE-1~1")
def test_a_hollow_namesake_in_another_file_does_not_hide_a_removal():
    kept = GREEN | {"tests/test_hollow.py": TEST.replace("assert ", "").replace("test_adds", "test_more")}
    before = kept | {"tests/test_a.py": TEST + TEST.replace("test_adds", "test_more")}
    assert "test_removed" in blocking(report_of(kept, before=before))


def test_a_slash_in_a_title_makes_no_subtest():
    results = junit(
        case("GET /users", verifies="REQ-1~1"), case("GET /users/:id", SKIPPED, verifies="REQ-1~1")
    )
    [row] = report_of(NO_TESTS | {"junit.xml": results}).rows
    assert row.coverage == "covered"


@pytest.mark.verifies("RUN-3~1")
@pytest.mark.parametrize(
    ("header", "others", "coverage"),
    [
        ('tests="1" skipped="1"', [], "skipped"),
        ('disabled="1"', [], "skipped"),
        ('tests="2" skipped="1"', [case("other")], "skipped"),
        ('tests="2" skipped="1"', [case("other", SKIPPED)], "covered"),
        ('tests="2" skipped="1"', [], "covered"),
    ],
)
def test_a_skip_that_only_the_header_shows_may_be_any_tests(header, others, coverage):
    [row] = report_of(GREEN | {"junit.xml": junit(COVERED, *others, header=header)}).rows
    assert row.coverage == coverage


def adopted(files):
    entries = [*finding.debt_entries for finding in report_of(files).findings]
    return files | {"shallnot-debt.yaml": format_debt(entries)}


@pytest.mark.verifies("DEBT-1~1")
def test_debt_is_not_paid_by_leaving_the_focus():
    files = adopted(GREEN | {"specs/a.md": FIRST + "- REQ-2: It SHALL subtract.\n"})
    assert report_of(files | {"shallnot.yaml": CONFIG + "focus_ids: [REQ-1]"}).paid == set()
    assert len(report_of(files | {"specs/a.md": FIRST}).paid) == 1


@pytest.mark.verifies("DEBT-3~1")
def test_a_listed_failure_still_blocks_once_it_keeps_other_tests_from_running():
    files = adopted(GREEN | {"junit.xml": junit(COVERED, case("old", FAILURE))})
    assert blocking(report_of(files)) == []
    failure = Case(name="old", classname="suite", outcome=Outcome.FAILED, stops_others=True)
    report = judge(inventory_of(files), Evidence(results=(Results(path="r.xml", cases=(failure,)),)))
    assert "failing_test" in blocking(report)


@pytest.mark.verifies("DEBT-3~1")
def test_a_failure_outside_any_test_is_not_excused_by_an_entry():
    debt = "version: 1\ndebt: [{category: failing_test, test: suite}]"
    report = report_of(GREEN | {"junit.xml": junit(COVERED, FAILURE), "shallnot-debt.yaml": debt})
    assert blocking(report) == ["failing_test"]


def test_the_judge_opens_no_file_and_starts_no_process():
    files = GREEN | {"specs/a.md": FIRST + "- REQ-2: It SHALL subtract.\n"}
    inventory, comparison = (
        inventory_of(files),
        comparison_with(GREEN | {"specs/b.md": "- REQ-3: It SHALL go."}),
    )
    cases = (Case(name="a [verifies REQ-9~1]", outcome=Outcome.FAILED),)
    evidence = Evidence(results=(Results(path="r.xml", cases=cases),))
    # The first run loads the modules that are imported lazily.
    expected = categories(judge(inventory, evidence, comparison))
    events, watching = [], True

    def watch(event, _):
        if watching and event.startswith(("open", "os.", "subprocess.", "socket.")):
            events.append(event)

    sys.addaudithook(watch)
    found = categories(judge(inventory, evidence, comparison))
    seen_in_the_judge = list(events)
    builtins.open(__file__).close()
    watching = False
    assert found == expected
    assert seen_in_the_judge == []
    assert events == ["open"]
