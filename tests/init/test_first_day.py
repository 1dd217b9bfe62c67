"""What `init`, `adopt` and `status` tell a new user on a repository that has a history."""

import json

import pytest

from tests.support.runners import LANGUAGES, equipped, prepare, spec

pytestmark = pytest.mark.verifies("INIT-1~1")

TEST = {"tests/test_a.py": "def test_a():\n    assert __name__\n"}


def test_status_leads_to_adopt_and_then_knows_its_run(project):
    equipped(project, TEST, 30).commit()
    assert "Next: no test has a tag yet" in project.run("status").out
    project.run("adopt")
    assert "30 owed. The last run fits the files." in project.run("status").out
    project.write({"specs/a.md": spec(29)}).run("adopt")
    assert "29 owed. The last run fits the files." in project.run("status").out


def test_adopt_says_which_entries_only_wait_for_a_feature(project):
    project.write(TEST | {"specs/001-sums/spec.md": "- **FR-001**: It MUST add.\n"}).run("init")
    assert "Of those, 1 stand for features with no task list" in project.run("adopt").out


def test_init_names_plain_specs_that_it_did_not_take(project):
    files = {"docs/needs.md": spec(3), "docs/guide.md": "See REQ-1, which you must read.\n"}
    assert "There seem to be requirements in docs/needs.md." in project.write(TEST | files).run("init").out


def test_a_script_that_runs_a_part_of_the_suite_is_no_suite_left_out(project):
    scripts = {
        "test": "vitest run",
        "test:one": "vitest run src/a.test.ts --passWithNoTests",
        "test:b": "vitest -c b.ts",
    }
    said = project.write({"package.json": json.dumps({"scripts": scripts})}).run("init").out
    assert "test:one" not in said
    assert "test:b" in said


def test_a_script_that_goes_on_to_the_workspaces_is_not_taken_for_a_call_of_itself(project):
    manifests = {
        "package.json": {"test": "node --test && npm run test:all", "test:all": "npm test --workspaces"},
        "web/package.json": {"test": "vitest"},
    }
    project.write({path: json.dumps({"scripts": scripts}) for path, scripts in manifests.items()})
    assert "leaves out" not in project.run("init").out
    assert project.read("shallnot.yaml").count("node --test") == 1


@pytest.mark.parametrize("release", ["current", "previous"])
def test_an_option_that_the_script_has_is_not_given_again(project, release):
    language = LANGUAGES["vitest"]
    prepare(project, "vitest", release=release)
    manifest = json.dumps({"scripts": {"test": "vitest --run"}})
    equipped(
        project, {"package.json": manifest, language.file: language.source(language.write("a", "REQ-1~1"))}
    )
    assert "--run" not in project.read("shallnot.yaml")
    assert project.gate().code == 0
    assert "loads its tests" in project.run("doctor").out


def test_doctor_quotes_the_fault_and_not_the_packages_that_load(project):
    prepare(project, "go")
    sound = {f"p{number}/a_test.go": "package a\n" for number in range(10)}
    equipped(project, sound | {"a/a_test.go": "package a\n\nvar _ = missing\n"})
    assert "undefined: missing" in project.run("doctor").out


@pytest.mark.verifies("SPEC-1~1")
def test_kiros_criteria_may_be_numbered_in_bold_with_a_letter(project):
    files = {
        ".kiro/specs/a/requirements.md": "## R1: Sums\n\n**R1.1** It SHALL add.\n\n**R1.2** It SHALL round.\n",
        ".kiro/specs/a/tasks.md": "- [x] 1. Add\n  - _Requirements: R1.1_\n- [ ] 2. Round\n  - _Requirements: R1.2_\n",
    }
    listed = project.write(files).run("list", "--specs", ".kiro/specs").out.splitlines()
    assert [(line.split()[0], "(planned)" in line) for line in listed] == [
        ("a/1.1~1", False),
        ("a/1.2~1", True),
    ]


@pytest.mark.verifies("HOLLOW-1~1")
def test_a_test_of_types_counts_where_vitest_checks_its_file(project):
    language = LANGUAGES["vitest"]
    test = language.source(language.write("a", "REQ-1~1", "expectTypeOf(size).toEqualTypeOf<number>();"))
    results = '<testsuite><testcase name="a [verifies REQ-1~1]"/></testsuite>'
    project.write({"a.md": spec(1), "tests/a.test.ts": test, "r.xml": results})
    flags = "--specs", "a.md", "--tests", "tests", "--results", "r.xml"
    assert "hollow_test" in project.check(*flags).blocking
    project.write(
        {
            "vitest.config.ts": "export default { test: { typecheck: { enabled: true, include: ['**/*.ts'] } } }"
        }
    )
    assert project.check(*flags).code == 0
