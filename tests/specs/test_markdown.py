"""Markdown and YAML specs, as people write and save them."""

import unicodedata
from pathlib import PurePosixPath

import pytest

from shallnot.api import SpecFile, Status, read_markdown
from shallnot.model.settings import DEFAULT_ID_PATTERN
from tests.support.conversation import COVERED, counted_project
from tests.support.junit import junit


def read(text):
    place = PurePosixPath("/a.md")
    return read_markdown(
        SpecFile(path="a.md", place=place, text=text, id_pattern=DEFAULT_ID_PATTERN, named=True)
    )


@pytest.mark.verifies("SPEC-1~1")
@pytest.mark.parametrize(
    "text",
    [
        "REQ-1~2: It SHALL add.",
        "- [x] **REQ-1~2**: It SHALL\n  add.",
        "1. **REQ-1~2:** It SHALL add.",
        "\x1b[32m- REQ-1~2: It SHALL add.\x1b[0m",
        "> `REQ-1~2` — It SHALL add.",
        "- **REQ-1~2** (P1): It SHALL add.",
        "- **REQ-1~2 — Sums.** It SHALL add.",
        "- REQ‑1~2：It SHALL\u00a0add.",
        "- REQ-1: It SHALL add. <!-- revision: 2 -->",
        "a)\tREQ-1~2: It SHALL add.",
        "1.1.\tREQ-1~2: It SHALL add.",
        "o\tREQ-1~2: It SHALL add.",
        "iv. REQ-1~2: It SHALL add.",
        "h2. REQ-1~2: It SHALL add.",
        "### REQ-1~2: Sums\n\nIt SHALL add.",
        "| ID | Rev | Requirement |\n|-|-|-|\n| REQ-1 | 2 | It SHALL add. |",
        "REQ-1~2: It SHALL add.\n\n| ID | Status |\n|-|-|\n| REQ-1 | done |",
    ],
)
def test_each_form_declares(text):
    spec = read(text)
    assert [(each.ref, each.statement) for each in spec.requirements] == [("REQ-1~2", "It SHALL add.")]
    assert spec.faults == ()


@pytest.mark.parametrize(
    "text",
    [
        "As REQ-1: says.",
        "```\nREQ-1: It SHALL add.\n```",
        "<!--\n- REQ-1: It SHALL add.\n-->",
        "---\nREQ-1: It SHALL add.\n---",
        "- ~~REQ-1: It SHALL add.~~",
        "- **REQ-1** [RETIRED]: It SHALL add.",
        "UTF-8: text\n\n# ADR-001: A choice\n\n- **SHA-256**: a hash",
    ],
)
def test_mentions_examples_and_standards_declare_nothing(text):
    assert read(text).requirements == ()
    assert read(text).faults == ()


@pytest.mark.verifies("SPEC-2~1")
@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("- REQ-1~0: It SHALL add.", "malformed_requirement"),
        ("- REQ-1~x: It SHALL add.", "malformed_requirement"),
        ("- req-1~1: It SHALL add.", "malformed_requirement"),
        ("- REQ-1~1:", "malformed_requirement"),
        ("```\ncode\n\n- REQ-1~1: It SHALL add.", "malformed_requirement"),
        ("- req-1: It SHALL add.", "unread_requirement"),
        ("| ID | Notes |\n|-|-|\n| REQ-1 | It SHALL add. |", "malformed_requirement"),
        ("||ID||Requirement||\n|REQ-1|It SHALL add.|", "malformed_requirement"),
        (
            "+-------+---------+\n| REQ-1 | When so |\n|       | it MUST |\n+-------+---------+",
            "malformed_requirement",
        ),
        ('"REQ-1","The system shall add","High"', "malformed_requirement"),
        ("- ID: REQ-1\n- Text: It SHALL add.", "malformed_requirement"),
        ("REQ-1\n\nIt SHALL add.", "malformed_requirement"),
        ("REQ-1: It SHALL add, and REQ-2: It SHALL subtract.", "malformed_requirement"),
        ("In short. REQ-1: Sums. It SHALL add.", "malformed_requirement"),
        ("Sums\tREQ-1\tIt SHALL add.", "malformed_requirement"),
        ("REQ-1: It SHALL add. REQ-2: It SHALL subtract.", "malformed_requirement"),
        ("Requirements: **REQ-1** The system must add.", "malformed_requirement"),
        ("| A | B | C |\n|-|-|-|\n| sums | all | REQ-1: It SHALL add. |", "malformed_requirement"),
        ("---\nid: REQ-1\n---\n# Sums\n\nIt SHALL add.", "malformed_requirement"),
        (
            "- REQ-1: It\n<<<<<<< HEAD\n  SHALL add.\n=======\n  MAY add.\n>>>>>>> side",
            "malformed_requirement",
        ),
    ],
)
def test_what_looks_like_a_requirement_is_never_dropped_in_silence(text, category):
    assert [each.category for each in read(text).faults] == [category]


@pytest.mark.verifies("SPEC-2~1")
@pytest.mark.parametrize(
    "text",
    [
        "To write one, type `REQ-9: It SHALL add.` on a line.",
        "Text <!-- REQ-9: It SHALL add. -->",
        "- REQ-8 [RETIRED]: It SHALL add. REQ-9: It SHALL subtract.",
        "Gone are ~~REQ-9: It SHALL add.~~ and REQ-8 (removed): It SHALL subtract.",
        "This follows from REQ-9. The system MUST be quick.",
        "It is quick (REQ-9: it MUST be).",
        "Dates use ISO-8601: they MUST have a zone.",
        "**Ticket**: SHOP-9\n**Note**: It must be quick.",
        "|US-9|Sign in|Must have|",
        "Note that REQ-9 MUST be met first.",
        "---\nid: SPEC-7\n---\n- REQ-1: It SHALL add.",
        "```\n<<<<<<< HEAD\n```",
    ],
)
def test_a_mention_an_example_or_a_retired_item_is_no_fault(text):
    assert [fault for fault in read(text).faults if fault.category == "malformed_requirement"] == []


def test_an_id_that_another_file_declares_is_only_mentioned(listed):
    mention = {"specs/b.md": "To sum up. REQ-1: It SHALL add. REQ-2: It SHALL subtract."}
    _, warnings = listed({"specs/a.md": "- REQ-1: It SHALL add."} | mention)
    assert "REQ-1" not in warnings
    assert "malformed_requirement: specs/b.md:1: REQ-2 is followed by a demand" in warnings


def test_another_tools_yaml_need_not_parse_and_a_conflict_in_ours_is_named(listed, project):
    files = {
        "specs/a.md": "- REQ-1: It SHALL add.",
        "specs/chart.yaml": "{{- if .Values.debug }}\na: b\n{{- end }}",
    }
    assert listed(files) == ({"REQ-1~1": "It SHALL add."}, "")
    project.write({"specs/b.yaml": "requirements:\n<<<<<<< HEAD\n"})
    assert (
        "b.yaml:2: this is the marker of a merge conflict" in project.run("list", "--specs", "specs").refusal
    )


@pytest.mark.parametrize(
    ("below", "exempt"),
    [
        ("  - Non-testable: by eye.", True),
        ("  NON_TESTABLE: by eye.", True),
        ("  - Non-testable by eye.", False),
        ("\n# Next\n\nNon-testable: x", False),
    ],
)
def test_an_exemption_needs_its_colon_and_its_own_item(below, exempt):
    [requirement] = read(f"- REQ-1: It SHALL add.\n{below}").requirements
    assert (requirement.status is Status.NON_TESTABLE) == exempt


@pytest.mark.verifies("SPEC-2~1")
def test_a_bad_yaml_item_is_named_and_the_rest_is_read(listed):
    text = "requirements:\n- {id: A-1, statement: a}\n- {id: A-2, statment: b}\n---\nrequirements: [{id: A-1, statement: c}]"
    found, warnings = listed({"specs/a.yaml": text, "specs/api.yml": "openapi: 3"})
    assert found == {"A-1~1": "a"}
    assert "malformed_requirement: specs/a.yaml:3" in warnings
    assert "duplicate_id: specs/a.yaml:5" in warnings


SAVED = {
    "a BOM and CRLF": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 BE": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "NFD": lambda text: unicodedata.normalize("NFD", text).encode(),
    "no-break spaces": lambda text: text.replace(": ", ":\xa0").replace("  - ", "\xa0\xa0-\xa0").encode(),
    "padding": lambda text: ("\n" + text.replace("\n", "  \n") + "\n").encode(),
}


@pytest.mark.verifies("SPEC-3~1")
@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_files_as_people_save_them_give_the_same_report(project, save):
    yaml = "requirements:\n  - {id: A-1, statement: Café., status: non_testable, justification: é}\n"
    counted_project(project).write({"junit.xml": junit(COVERED), "specs/é b/c.yaml": yaml})
    project.replace("specs/a.md", "add", "add café")
    clean = project.check().json
    names = "shallnot.yaml", "junit.xml", "specs/a.md", "specs/é b/c.yaml", "tests/test_a.py"
    saved = project.write({name: save(project.read(name)) for name in names}).check(env={"LC_ALL": "C"}).json
    assert saved["summary"] == clean["summary"]
    assert [each["statement"] for each in saved["requirements"]] == [
        each["statement"] for each in clean["requirements"]
    ]
