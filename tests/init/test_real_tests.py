"""`init` and `adopt` never change which tests run, and name those that the gate leaves out."""

import json
import shutil
from xml.etree import ElementTree

import pytest

from tests.support.runners import GO, JAVA, JEST, PYTHON, VITEST, equipped, prepare
from tests.support.tools import installed

pytestmark = [pytest.mark.verifies("INIT-3~1"), pytest.mark.slow]

OLD_JUNIT = 'public class OldTest { @org.junit.Test public void halves() { org.junit.Assert.fail("red"); } }'


def logged(project):
    """The tests that have run since the last look. Each writes its name to a file beside the project."""
    log = project.root.parent / "log"
    names = sorted(log.read_text().split())
    log.unlink()
    return names


def python_project(project, log):
    def logs(name):
        return f"open({log!r}, 'a').write('{name} ')"

    files = {
        "pytest.ini": "[pytest]\naddopts = --doctest-modules\n",
        "tests/test_plain.py": f"def test_plain(): {logs('plain')}",
        "tests/test_unit.py": f"import unittest\nclass Unit(unittest.TestCase):\n def test(self): {logs('unittest')}",
        "shop.py": f'"""\n>>> _ = {logs("doctest")}\n"""',
    }
    return files, "python3 -m pytest", ["doctest", "plain", "unittest"]


def javascript_project(project, log, runner):
    def test(name):
        head = VITEST.head if runner == "vitest" else ""
        return (
            f'{head}test("{name}", () => process.getBuiltinModule("fs").appendFileSync("{log}", "{name} "));'
        )

    prepare(project, runner)
    run = "vitest run" if runner == "vitest" else "jest"
    scripts = {
        "build": "cp src/made.txt made/a.test.js",
        "test:unit": f"{run} unit",
        "test": f"npm run build && npm run test:unit && {run} made",
    }
    files = {
        "package.json": json.dumps({"scripts": scripts}),
        ".gitignore": "node_modules\n",
        "unit/a.test.js": test("unit"),
        "src/made.txt": test("built"),
        "made/.keep": "",
        "manual/a.test.js": test("manual"),
    }
    return files, "npm test; rm made/a.test.js", ["built", "unit"]


def go_project(project, log):
    def logs(name):
        return f'f, _ := os.OpenFile("{log}", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); f.WriteString("{name} ")'

    prepare(project, "go")
    head = 'import ("os"; "testing")\n'
    files = {
        "a_test.go": f"package a\n{head}func TestA(t *testing.T) {{ {logs('test')} }}\n"
        f"func FuzzA(z *testing.F) {{ z.Add(1); z.Fuzz(func(*testing.T, int) {{ {logs('fuzz')} }}) }}\n"
        f"func Example() {{ {logs('example')}\n// Output:\n}}\n",
        "inner/b_test.go": f"package b_test\n{head}func TestB(t *testing.T) {{ {logs('external')} }}\n",
    }
    return files, "go test ./...", ["example", "external", "fuzz", "test"]


def java_test(log, name, annotation="org.junit.jupiter.api.Test"):
    body = f'try (var log = new java.io.FileWriter("{log}", true)) {{ log.write("{name} "); }}'
    return {
        f"src/test/java/{name}.java": f"public class {name} {{ @{annotation} public void runs() throws Exception {{ {body} }} }}"
    }


def prepare_mixed_maven(project):
    prepare(project, "maven")
    shutil.copy(installed("jvm") / "projects/maven-mixed/pom.xml", project.root)


def maven_project(project, log):
    prepare_mixed_maven(project)
    files = (
        java_test(log, "NewTest") | java_test(log, "OldTest", "org.junit.Test") | java_test(log, "WholeIT")
    )
    return files, "mvn -B verify", ["NewTest", "OldTest", "WholeIT"]


def gradle_project(project, log):
    prepare(project, "gradle")
    files = java_test(log, "PlainTest") | java_test(
        log, "RepeatTest", "org.junit.jupiter.api.RepeatedTest(2)"
    )
    return files, "./gradlew test", ["PlainTest", "RepeatTest", "RepeatTest"]


PROJECTS = {
    "pytest": python_project,
    "jest": lambda project, log: javascript_project(project, log, "jest"),
    "vitest": lambda project, log: javascript_project(project, log, "vitest"),
    "go": go_project,
    "maven": maven_project,
    "gradle": gradle_project,
}


@pytest.mark.parametrize("runner", PROJECTS)
def test_the_same_tests_run_before_and_after_init(project, runner):
    files, own_command, tests = PROJECTS[runner](project, str(project.root.parent / "log"))
    before = project.write(files).call("sh", "-ec", own_command)
    assert before.code == 0, before.out + before.err
    assert logged(project) == tests

    run = equipped(project, {}).gate()
    assert run.blocking == ["uncovered_requirement"]
    assert run.json["summary"]["tests"]["total"] >= len(tests)
    assert logged(project) == tests
    if runner == "maven":
        assert project.call("sh", "-ec", own_command).code == 0
        assert logged(project) == tests


def test_a_tag_on_a_failsafe_test_counts(project):
    prepare_mixed_maven(project)
    source = JAVA.source(JAVA.write("whole", "REQ-1~1")).replace("ATest", "WholeIT")
    assert equipped(project, {"src/test/java/p/WholeIT.java": source}).gate().coverage == {"REQ-1": "covered"}


def test_doctor_finds_the_surefire_pin_of_the_first_release(project):
    prepare_mixed_maven(project)
    equipped(project, {"src/test/java/OldTest.java": OLD_JUNIT})
    assert ElementTree.parse(project.root / "pom.xml").findall(".//{*}pluginManagement//{*}version") == []
    assert "pins Surefire" not in project.run("init", "--hooks", "none").out

    pinned = "<plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.4</version><configuration>{}</configuration></plugin>"
    reporter = (
        ElementTree.parse(project.root / "pom.xml")
        .find(".//{*}statelessTestsetReporter")
        .get("implementation")
    )
    project.replace(
        "pom.xml",
        "<build>\n    <plugins>",
        "<build><plugins>" + pinned.format(f'<a implementation="{reporter}"/>'),
    )
    run = project.run("doctor")
    assert run.code == 1
    assert "fault  pom.xml pins Surefire 3.5.4" in run.out


@pytest.mark.parametrize(
    ("files", "named"),
    [
        (
            {"package.json": '{"scripts": {"test": "jest", "test:e2e": "playwright test"}}'},
            "`playwright test`",
        ),
        ({"package.json": '{"scripts": {"test": "vitest run && tsc"}}'}, "`tsc`"),
        ({"go.mod": "module a", "a_test.go": "//go:build integration\npackage a"}, "-tags=integration"),
        ({"build.gradle": "", "src/integrationTest/java/A.java": ""}, "src/integrationTest"),
        (
            {"pom.xml": "<project>jupiter<profiles>maven-failsafe-plugin</profiles></project>"},
            "Failsafe's tests",
        ),
        (
            {"pytest.ini": "[pytest]\ntestpaths = a", "a/test_a.py": "", "e2e/test_b.py": "def test(): 1"},
            "in e2e",
        ),
        ({"pytest.ini": "[pytest]\naddopts = -m 'not slow'"}, "-m 'not slow'"),
    ],
)
def test_a_suite_that_is_left_out_is_named(project, files, named):
    assert named in project.write(files).run("init").out


def test_a_second_init_says_when_it_would_now_choose_another_command(project):
    equipped(project, {PYTHON.file: PYTHON.source(PYTHON.write("a", "REQ-1~1"))})
    assert "would now choose" not in project.run("init").out
    assert (
        "would now choose `.venv/bin/python -m pytest"
        in project.write({".venv/bin/python": ""}).run("init").out
    )


@pytest.mark.verifies("RUN-5~1")
@pytest.mark.parametrize(
    ("runner", "release"), [("vitest", "current"), ("vitest", "previous"), ("jest", "current")]
)
@pytest.mark.parametrize("matcher", ["toMatchInlineSnapshot", "toMatchSnapshot"])
def test_the_gate_never_writes_a_missing_snapshot(project, runner, release, matcher):
    language = {"vitest": VITEST, "jest": JEST}[runner]
    source = language.source(language.write("a", "REQ-1~1", f"expect(size).{matcher}();"))
    prepare(project, runner, release=release)
    equipped(project, {language.file: source})
    project.write({"shallnot.yaml": project.read("shallnot.yaml").replace(" --ci", "")})
    assert project.gate().coverage == {"REQ-1": "failed"}
    assert project.read(language.file) == source
    assert not (project.root / "tests/__snapshots__").exists()


def test_a_command_that_updates_snapshots_is_refused(project):
    prepare(project, "vitest")
    equipped(project, {VITEST.file: ""}).replace("package.json", '"test": "vitest"', '"test": "vitest -u"')
    assert "rewrites the snapshots" in project.gate().refusal


GO_PANIC = GO.source(GO.write("a", "REQ-1~1", 'panic("boom")'))
SET_UP_FAILS = '  @BeforeAll static void start() { throw new IllegalStateException("no"); }\n'
BROKEN = {
    "pytest": {"tests/test_b.py": "import nowhere\ndef test(): pass"},
    "jest": {"tests/b.test.js": 'require("nowhere");'},
    "vitest": {"tests/b.test.js": 'import "nowhere";'},
    "go": {"inner/b_test.go": "package b\nvar x = nope"},
}


@pytest.mark.verifies("DEBT-3~1")
@pytest.mark.parametrize("runner", BROKEN)
def test_a_file_that_cannot_load_is_found_by_doctor_and_is_never_adopted(project, runner):
    language = {"pytest": PYTHON, "jest": JEST, "vitest": VITEST, "go": GO}[runner]
    prepare(project, runner)
    equipped(project, {language.file: language.source(language.write("a", "REQ-1~1"))}, 2)
    before = project.files().keys()
    assert "loads its tests" in project.run("doctor").out
    assert not any(".shallnot" in name for name in project.files().keys() - before)

    run = project.write(BROKEN[runner]).run("doctor")
    assert run.code == 1
    assert "cannot load" in run.out
    run = project.run("adopt")
    assert run.code == 2
    assert "keeps other tests from running" in run.err
    assert not (project.root / "shallnot-debt.yaml").exists()


@pytest.mark.verifies("DEBT-3~1")
@pytest.mark.parametrize(
    ("runner", "files", "flags"),
    [
        ("go", {GO.file: GO_PANIC}, ()),
        ("maven", {JAVA.file: JAVA.source(SET_UP_FAILS, JAVA.write("a", "REQ-1~1"))}, ()),
        (
            "pytest",
            {PYTHON.file: "def test_a(): assert 0"},
            ("--test-command", "pytest -x --junitxml=.shallnot/results/pytest.xml"),
        ),
    ],
    ids=["a panic", "a class's set-up", "the first failure"],
)
def test_a_failure_that_ends_the_run_is_never_adopted(project, runner, files, flags):
    prepare(project, runner)
    assert "keeps other tests from running" in equipped(project, files).run("adopt", *flags).refusal


@pytest.mark.parametrize(
    "options", [[], ["--prose-wrap=always", "--single-quote", "--no-semi", "--use-tabs"]]
)
def test_what_init_writes_survives_prettier(project, options):
    prepare(project, "jest")
    hooks = "--hooks", "claude,codex,copilot,cursor,factory,gemini,goose,opencode,qwen"
    project.write({JEST.file: "", "pytest.ini": ""}).run("init", *hooks)
    run = project.call("node_modules/.bin/prettier", "--write", *options, ".")
    assert "AGENTS.md" in run.out
    run = project.run("init", "--check", *hooks)
    assert run.code == 0, run.out
    project.replace("AGENTS.md", "shallnot gate", "nothing")
    assert project.run("init", "--check", *hooks).code == 1
