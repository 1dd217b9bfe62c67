"""What results files mean. The traps are what real runners wrote; expected.tsv's verdicts are model-labelled."""

import io
from collections import Counter
from pathlib import Path

import pytest

from shallnot.api import NoVerdictError
from shallnot.builtin.junit_xml.parser import parse
from tests.support.junit import ERROR, FAILURE, SKIPPED, case, junit
from tests.support.tools import public_samples, table

TRAPS = Path(__file__).with_name("traps")
SPEC = {"spec.md": "- REQ-1~1: THE SYSTEM SHALL add.\n"}
NAME = "adds [verifies REQ-1~1]"


@pytest.mark.verifies("RUN-3~1")
@pytest.mark.parametrize(
    "trap",
    [row for row in table(TRAPS / "expected.tsv") if row["gate"] in ("pass", "block")],
    ids=lambda row: row["file"],
)
def test_each_trap_gives_its_verdict(project, trap):
    command = f"cp '{TRAPS / trap['file']}' .; exit {trap['exit_code']}"
    off = "--severity", "orphan_tag=off", "malformed_tag=off"
    run = project.write(SPEC).gate(
        "--specs", "spec.md", "--results", trap["file"], "--test-command", command, *off
    )
    assert "crashed" not in run.err
    assert ("block" if run.code else "pass") == trap["gate"]


@pytest.mark.parametrize("sample", public_samples("junit"))
def test_public_files_give_their_counts(sample):
    file = io.BytesIO((sample["folder"] / sample["file"]).read_bytes())
    if sample["total"] == "invalid":
        with pytest.raises(NoVerdictError):
            parse(file, "file")
        return
    counts = Counter(each.outcome for each in parse(file, "file").cases)
    outcomes = "passed", "failed", "errored", "skipped"
    assert [counts[each] for each in outcomes] == [int(sample[each]) for each in outcomes]


@pytest.mark.verifies("GATE-1~1", "GATE-2~1")
@pytest.mark.parametrize(
    ("results", "coverage", "categories"),
    [
        ([case(NAME)], "covered", []),
        ([case("adds", classname=NAME)], "covered", []),
        ([case("adds_[verifies__REQ-1~1_]")], "covered", []),
        ([case("adds")], "uncovered", ["uncovered_requirement"]),
        ([case(NAME, ERROR)], "failed", ["failed_requirement"]),
        ([case(NAME, "<odd/>")], "failed", ["failed_requirement"]),
        ([case(NAME, SKIPPED)], "skipped", ["skipped_requirement"]),
        ([case(NAME), case(NAME, SKIPPED)], "skipped", ["skipped_requirement"]),
        ([case(NAME), case(f"{NAME} 2", SKIPPED)], "covered", ["skipped_bound_test"]),
        ([case(NAME), case(f"{NAME} 2", FAILURE)], "covered", ["failing_bound_test"]),
        ([case(NAME), case("other", FAILURE)], "covered", ["failing_test"]),
        ([case(NAME), ERROR], "covered", ["failing_test"]),
        ([case(NAME), case("")], "covered", ["incomplete_run"]),
        ([case(NAME, "<flakyFailure/>")], "covered", ["flaky_test"]),
        ([case(NAME), case("[verifies REQ-1~2]")], "covered", ["revision_mismatch"]),
        ([case(NAME), case("[verifies REQ-2~1]")], "covered", ["orphan_tag"]),
        ([case("[verifies REQ-1]")], "uncovered", ["malformed_tag", "uncovered_requirement"]),
        ([case("[Verifies REQ-1~1]")], "uncovered", ["malformed_tag", "uncovered_requirement"]),
    ],
)
def test_only_a_pass_that_cites_the_present_revision_covers(project, results, coverage, categories):
    run = project.write(SPEC | {"r.xml": junit(*results)}).check("--specs", "spec.md", "--results", "r.xml")
    assert run.coverage["REQ-1"] == coverage
    assert run.categories == categories
    assert run.code == bool(set(categories) - {"flaky_test", "skipped_bound_test"})


def test_in_separate_files_each_result_stands_alone(project):
    files = {
        "out/a.xml": junit(case(NAME)),
        "out/b.xml": junit(case(NAME, SKIPPED)),
        "out/coverage.xml": "<coverage/>",
    }
    run = project.write(SPEC | files).check("--specs", "spec.md", "--results", "out")
    assert run.code == 0
    assert run.categories == ["skipped_bound_test"]


@pytest.mark.verifies("GATE-2~1")
def test_a_red_exit_code_blocks_a_clean_file(green):
    assert green.check("--test-exit-code", "1").blocking == ["incomplete_run"]


@pytest.mark.verifies("GATE-3~1")
def test_gate_ignores_and_keeps_what_its_commands_did_not_write(green):
    old = junit(case("old", FAILURE))
    run = green.write({"out/old.xml": old}).gate(
        "--results", "out", "--test-command", "cp outcome.xml out/new.xml"
    )
    assert run.code == 0
    assert "ignoring out/old.xml" in run.err
    assert green.read("out/old.xml") == old
    assert "wrote no results" in green.gate("--test-command", "true").refusal


@pytest.mark.verifies("GATE-3~1")
@pytest.mark.parametrize("command", ["chmod u+x junit.xml", "touch junit.xml"])
def test_results_that_were_only_touched_are_not_this_runs(green, command):
    assert "wrote no results" in green.gate("--test-command", command).refusal


@pytest.mark.parametrize("command", ["cp outcome.xml junit.xml", "rm junit.xml; cp outcome.xml junit.xml"])
def test_results_that_were_written_again_with_the_same_bytes_are_this_runs(green, command):
    assert green.gate("--test-command", command).code == 0


def test_a_results_folder_with_brackets_in_its_name_is_made(green):
    path = ".shallnot/results/api[v2]/r.xml"
    assert green.gate("--results", path, "--test-command", f"cat outcome.xml > '{path}'").code == 0


ORPHAN = "@pytest.mark.verifies('REQ-9~1')\ndef test(): assert a"


@pytest.mark.parametrize(
    ("folder", "git", "is_read"),
    [
        ("tests/coverage", "tracked", True),
        ("build", "tracked", True),
        ("tool/venv", "untracked", True),
        ("tests/coverage", "none", True),
        ("tests/coverage", "ignored", False),
        ("build", "untracked", False),
        ("web/dist", "none", False),
        ("node_modules", "tracked", False),
    ],
)
def test_a_folder_is_not_left_out_by_its_name_alone(green, folder, git, is_read):
    if git in ("untracked", "ignored"):
        green.write({".gitignore": folder if git == "ignored" else ""}).commit()
    green.write({f"{folder}/test_b.py": ORPHAN})
    if git == "tracked":
        green.commit()
    assert ("orphan_tag" in green.check("--tests", ".").blocking) == is_read


def test_another_worktree_inside_the_project_is_not_read(green):
    green.commit()
    green.git("worktree", "add", "-q", ".claude/worktrees/other")
    green.write({".claude/worktrees/other/tests/test_b.py": ORPHAN})
    assert green.check("--tests", ".", "--specs", ".").categories == []


def test_a_command_past_its_timeout_is_no_verdict(green):
    green.replace("shallnot.yaml", "[sh suite.sh]", "[{run: sleep 60, timeout: 0.2}]")
    assert "stopped at its timeout of 0.2 s" in green.gate(timeout=30).refusal


@pytest.mark.parametrize(
    ("source", "categories"),
    [
        ("# @pytest.mark.verifies('REQ-9~1')\n'''[verifies REQ-9~1]'''", []),
        ("@pytest.mark.verifies('REQ-1~1')\ndef test_adds_up(): assert a", ["tag_not_in_results"]),
        ("@pytest.mark.verifies('REQ-1~1')\ndef test_adds(): assert a", ["tag_not_in_results"]),
    ],
    ids=["a comment", "a longer name", "a namesake"],
)
def test_a_source_tag_matches_only_the_result_of_that_very_test(green, source, categories):
    assert green.write({"tests/test_b.py": source}).check().categories == categories


def test_the_neutral_scan_only_warns(green):
    run = green.write({"tests/a.rb": "# it 'x [verifies REQ-9~1]'"}).check()
    assert run.code == 0
    assert run.places("orphan_tag") == ["tests/a.rb:1"]


@pytest.mark.verifies("GATE-2~1")
def test_a_file_that_another_core_reads_gives_what_a_small_one_does(project):
    cases = [case(f"test_{number}_{'x' * 100}") for number in range(20_000)]
    last = case("test_last", '<failure message="no"/>', verifies="REQ-1~1")
    project.write({"spec.md": "REQ-1: It SHALL add.", "results.xml": junit(*cases, last)})
    run = project.run("check", "--specs", "spec.md", "--results", "results.xml", "--format", "json")
    assert run.coverage == {"REQ-1": "failed"}
    assert len(run.findings("untagged_test")) == len(cases)
    project.write({"results.xml": junit(*cases, last)[:-5]})
    assert "not well-formed" in project.run("check", "--specs", "spec.md", "--results", "results.xml").refusal
