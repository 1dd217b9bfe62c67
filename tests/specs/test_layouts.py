"""The specs of Spec Kit, Kiro and OpenSpec, unedited."""

import pytest

from tests.support.junit import case, junit
from tests.support.tools import installed, public_samples

pytestmark = pytest.mark.verifies("SPEC-4~1")

MAIN = """
    # sign-in Specification

    ## Purpose
    Lets people in, and keeps everyone else out of their accounts.

    ## Requirements
""" + "".join(
    f"\n    ### Requirement: {name}\n    The system SHALL do it.\n\n    #### Scenario: It works\n    - **WHEN** a\n    - **THEN** b\n"
    for name in ("Account Lockout", "Old Name", "Remember Me")
)
DELTA = """
    ## ADDED Requirements

    ### Requirement: Zwei-Faktor Prüfung
    The system SHALL ask for a code.

    #### Scenario: It asks
    - **WHEN** a
    - **THEN** b

    ## MODIFIED Requirements

    ### Requirement: Account Lockout
    **Revision**: 2
    The system SHALL lock
    after three tries.

    #### Scenario: It works
    - **WHEN** a
    - **THEN** c

    ## REMOVED Requirements

    ### Requirement: Remember Me
    **Reason**: unsafe

    ## RENAMED Requirements

    - FROM: `### Requirement: Old Name`
    - TO: `### Requirement: New Name`
"""
OPENSPEC = {
    "openspec/specs/sign-in/spec.md": MAIN,
    "openspec/changes/harden/specs/sign-in/spec.md": DELTA,
    "openspec/changes/harden/proposal.md": f"## Why\n{'It is too easy to get in. ' * 3}\n\n## What Changes\n- FR-1: Locks\n",
    "openspec/changes/harden/tasks.md": "- [x] 1.1 Lock\n",
}
OVERLAID = {
    "sign-in/account-lockout~2": "The system SHALL lock after three tries.",
    "sign-in/new-name~1": "The system SHALL do it.",
    "sign-in/zwei-faktor-prüfung~1": "The system SHALL ask for a code.",
}


@pytest.mark.parametrize("sample", public_samples("specs"))
def test_public_files_give_their_counts(project, sample):
    path = sample["folder"] / sample["path"]
    run = project.run("list", "--format", "json", "--specs", path)
    if sample["requirements"] == "0":
        assert "is no spec" in run.refusal
    else:
        assert len(run.json["requirements"]) == int(sample["requirements"])
        assert "duplicate_id" not in run.err
        assert "malformed_requirement" not in run.err


def test_spec_kit_scopes_by_feature_and_reads_only_the_spec(listed, project):
    files = {
        "specs/001-a/spec.md": "- **FR-001**: A MUST.\n- **SC-001**: Sales rise.",
        "specs/001-b/spec.md": "- **FR-001**: B MUST [NEEDS CLARIFICATION: how?]. <!-- revision: 2 -->",
        "specs/001-a/research.md": "- **FR-001**: again",
        "specs/001-a/contracts/api.yaml": "{",
    }
    found, warnings = listed(files)
    assert list(found) == ["001-a/FR-001~1", "001-a/SC-001~1", "001-b/FR-001~2"]
    assert "001-b/FR-001 is not ready" in warnings
    assert listed({}, "specs", "--id-pattern", r"(?i)req-\d")[0] == found
    flags = "--specs", "specs", "--results", "r.xml"
    project.write({"r.xml": junit(case("[verifies 001-a/FR-001~1, 001-b/FR-001~2]"))})
    assert project.check(*flags).code == 0
    assert project.check(*flags, "--focus-id", "*/SC-*").code == 1


def test_kiro_numbers_each_criterion_and_never_the_defect(listed):
    files = {
        ".kiro/specs/my albums/requirements.md": """
            ## Glossary
            1. Album: a set
            ### Requirement 1
            #### Acceptance Criteria
            1. It SHALL sort.
            1. It SHALL filter. <!-- revision: 2 -->
               1. by date
            #### Notes
            1. Later
            ### 要件２: 共有
            2.1. 共有する
            2.2. 消す
            ## 3. Summary
            1. It works
        """,
        ".kiro/specs/crash/bugfix.md": "### Now\n1.1 It crashes\n### Expected\n2.1 It SHALL save\n\n3.1 It SHALL load",
        ".kiro/specs/crash/design.md": "- REQ-1: no",
    }
    found, warnings = listed(files, ".kiro/specs")
    albums = [f"my-albums/{each}" for each in ("1.1~1", "1.2~2", "2.1~1", "2.2~1")]
    assert list(found) == ["crash/2.1~1", "crash/3.1~1", *albums]
    assert warnings == ""


def test_a_kiro_group_without_numbers_is_reported(listed):
    text = "## Part 1\n### Requirement 1\n1. It SHALL sort.\n### NFR-1: Speed\n- Under a second"
    found, warnings = listed({".kiro/specs/a/requirements.md": text}, ".kiro/specs")
    assert list(found) == ["a/1.1~1"]
    assert warnings.count("unread_requirement") == 1
    assert ":4: " in warnings


def test_an_open_change_overlays_the_main_spec(listed):
    assert listed(OPENSPEC, "openspec") == (OVERLAID, "")


def test_names_that_collide_are_reported_and_an_id_line_settles_it(listed):
    text = "### Requirement: A b\nIt SHALL.\n### Requirement: A-B\n{}It SHALL too."
    assert "duplicate_id" in listed({"openspec/specs/x/y/spec.md": text.format("")}, "openspec")[1]
    found, warnings = listed({"openspec/specs/x/y/spec.md": text.format("**ID**: other\n")}, "openspec")
    assert list(found) == ["x/y/a-b~1", "x/y/other~1"]
    assert warnings == ""


@pytest.mark.verifies("CHANGE-2~1")
def test_archiving_with_the_real_cli_changes_no_reference_and_raises_nothing(listed, project):
    tools = installed("openspec")
    project.write(OPENSPEC | {"r.xml": junit(case("all", verifies=", ".join(OVERLAID)))}).commit()
    quiet = {"OPENSPEC_TELEMETRY": "0", "DO_NOT_TRACK": "1", "CI": "1", "HOME": str(project.root.parent)}
    for arguments in (("validate", "harden", "--strict"), ("archive", "harden", "--yes")):
        run = project.call(
            tools / "conda/bin/node", tools / "node_modules/.bin/openspec", *arguments, env=quiet
        )
        assert run.code == 0, run
    assert not (project.root / "openspec/changes/harden").exists()
    assert listed({}, "openspec") == (OVERLAID, "")
    assert project.check("--specs", "openspec", "--results", "r.xml", "--since", "main").categories == []
