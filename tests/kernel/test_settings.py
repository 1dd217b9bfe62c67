"""The config and the flags."""

import pytest

SECOND = {"specs/b.md": "- OTHER-1: THE SYSTEM SHALL subtract.\n"}


@pytest.mark.parametrize(
    ("flags", "code", "verdict"),
    [
        ((), 1, "fail"),
        (("--advisory",), 0, "fail"),
        (("--focus", "specs/a.md"), 0, "pass"),
        (("--focus-id", "REQ-*"), 0, "pass"),
        (("--focus", "specs/a.md", "--focus-id", "OTHER-?"), 1, "fail"),
        (("--specs", "specs/**/a.md"), 0, "pass"),
        (("--severity", "uncovered_requirement=warning"), 0, "pass"),
        (("--severity", "uncovered_requirement=warning", "--fail-on", "warning"), 1, "fail"),
        (("--id-pattern", r"^(REQ)-\d$"), 0, "pass"),
    ],
)
def test_flags_decide_what_blocks(green, flags, code, verdict):
    run = green.write(SECOND).check(*flags)
    assert run.code == code
    assert run.json["verdict"] == verdict


def test_strict_makes_an_untagged_test_an_error(green):
    green.replace("junit.xml", "</testsuite>", '<testcase name="bare"/></testsuite>')
    assert green.check().code == 0
    assert green.check("--strict").blocking == ["untagged_test"]


def test_paths_in_the_config_start_at_it_and_those_in_flags_at_the_working_directory(green):
    assert green.gate(cwd="tests").json["run"]["spec_files"] == ["../specs/a.md"]
    assert green.check("--specs", "a.md", cwd="specs").code == 0


@pytest.mark.parametrize(("flags", "code"), [((), 1), (("--exclude", "tests/old/**"), 0)])
def test_excluded_sources_are_not_read(green, flags, code):
    orphan = "@pytest.mark.verifies('REQ-9~1')\ndef test(): assert a"
    green.write({"tests/old/test_b.py": orphan, "tests/node_modules/test_c.py": orphan})
    assert green.check(*flags).code == code


def test_only_the_listed_plugins_take_part(green):
    green.replace("tests/test_a.py", "assert ", "")
    assert "hollow_test" in green.check().blocking
    run = green.append("shallnot.yaml", "plugins: [go]\n").check()
    assert run.json["run"]["plugins"] == ["go"]
    assert run.blocking == []


@pytest.mark.parametrize(
    "arguments", [("help",), ("--help",), ("help", "gate"), ("hook", "--help"), ("version",)]
)
def test_help_and_version_print_and_exit(project, arguments):
    run = project.run(*arguments)
    assert run.code == 0
    assert "shallnot" in run.out
    assert run.err == ""
