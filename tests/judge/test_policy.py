"""Each config key, weakened: `--since` reports it, and the hook holds the turn to what stood before."""

import pytest

from shallnot.judge.policy import weakenings
from shallnot.model.settings import KEYS
from tests.support.conversation import COVERED, TEST
from tests.support.judging import FIRST, GREEN, blocking, comparison_with, inventory_of, report_of
from tests.support.junit import SKIPPED, case, junit

pytestmark = pytest.mark.verifies("CHANGE-1~1")

USUAL = {"version": "1", "specs": "[specs]", "tests": "[tests]", "results": "[junit.xml]"}
UNTESTED = {"specs/b.md": "- OTHER-1: It SHALL subtract.\n"}
ORPHAN = TEST.replace("REQ-1", "REQ-9")
SKIP = {"junit.xml": junit(COVERED, case("other [verifies REQ-1~1]", SKIPPED))}
FORGED = UNTESTED | {"junit.xml": junit(COVERED, case("forged [verifies OTHER-1~1]"))}

#: The keys before and after, the files that make the difference matter, and what must then still block.
WEAKENINGS = {
    "specs": ({}, {"specs": "[specs/a.md]"}, UNTESTED, "uncovered_requirement"),
    "focus": ({}, {"focus": "[specs/a.md]"}, UNTESTED, "uncovered_requirement"),
    "focus_ids": (
        {"focus_ids": "[REQ-*, OTHER-*]"},
        {"focus_ids": "[REQ-*]"},
        UNTESTED,
        "uncovered_requirement",
    ),
    "id_pattern": ({}, {"id_pattern": "REQ-[0-9]+"}, UNTESTED, "uncovered_requirement"),
    "tests": ({"tests": "[tests, more]"}, {}, {"more/test_b.py": ORPHAN}, "orphan_tag"),
    "results": ({"results": "[junit.xml, more.xml]"}, {}, FORGED, "tag_not_in_source"),
    "exclude": ({}, {"exclude": "[test_b.py]"}, {"tests/test_b.py": ORPHAN}, "orphan_tag"),
    "default_excludes": (
        {"default_excludes": "false"},
        {},
        {"tests/node_modules/test_b.py": ORPHAN},
        "orphan_tag",
    ),
    "severities": ({}, {"severities": "{uncovered_requirement: warning}"}, UNTESTED, "uncovered_requirement"),
    "fail_on": ({"fail_on": "warning"}, {}, SKIP, "skipped_bound_test"),
    "strict": ({"strict": "true"}, {}, {"junit.xml": junit(COVERED, case("plain"))}, "untagged_test"),
    "advisory": ({}, {"advisory": "true"}, UNTESTED, "uncovered_requirement"),
    "test_commands": (
        {"test_commands": "[pytest]"},
        {"test_commands": "[forge]"},
        FORGED,
        "tag_not_in_source",
    ),
    "plugins": ({}, {"plugins": "[go]"}, {"tests/test_a.py": TEST.replace("assert ", "")}, "hollow_test"),
}


def with_config(keys, files):
    return (
        GREEN
        | files
        | {"shallnot.yaml": "".join(f"{key}: {value}\n" for key, value in (USUAL | keys).items())}
    )


def problems(after, before):
    findings = report_of(after, before=before).findings
    return [finding.problem for finding in findings if finding.category == "policy_weakened"]


def test_the_table_holds_every_key():
    assert WEAKENINGS.keys() == KEYS.keys()


@pytest.mark.parametrize("key", WEAKENINGS)
def test_a_weaker_key_is_reported_and_a_stricter_one_is_not(key):
    strict_keys, weak_keys, files, _ = WEAKENINGS[key]
    strict, weak = with_config(strict_keys, files), with_config(weak_keys, files)
    assert len(problems(weak, before=strict)) == 1
    # There is no telling which of two commands is the stricter.
    if key != "test_commands":
        assert problems(strict, before=weak) == []


@pytest.mark.parametrize("key", WEAKENINGS)
def test_undoing_the_weakening_blocks_what_it_let_through(key):
    strict_keys, weak_keys, files, category = WEAKENINGS[key]
    weak = with_config(weak_keys, files)
    assert report_of(weak).exit_code == 0
    inventory = inventory_of(weak)
    settings = inventory.settings
    for weakening in weakenings(comparison_with(with_config(strict_keys, files)), inventory):
        settings = weakening.undo(settings)
    report = report_of(weak, settings=settings)
    assert report.exit_code == 1
    assert category in blocking(report)


def test_moving_a_requirement_out_of_the_focus_weakens_the_policy():
    keys, second = {"focus": "[specs/a.md]"}, UNTESTED["specs/b.md"]
    before = with_config(keys, {"specs/a.md": FIRST + second})
    assert problems(with_config(keys, UNTESTED), before) == ["the focus no longer holds OTHER-1~1"]
