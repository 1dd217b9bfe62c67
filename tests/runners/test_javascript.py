"""What real Jest and Vitest write for tests that did not run and pass."""

import pytest

from tests.support.runners import equipped, prepare

pytestmark = pytest.mark.verifies("RUN-3~1")

SHAPES = """
    const TAG = "[verifies REQ-1~1]", yes = () => expect([1]).toHaveLength(1);
    test(`a constant ${TAG}`, yes);
    describe("outer [verifies REQ-2~1]", () => describe.each([1, 2])("in %i", () => { it("it\\'s \\u00e9", yes) }));
    test.each([["row [verifies REQ-3~1]", 1], ["plain", 2]])("%s gives %i", (_, n) => expect(n).toBeTruthy());
    test.each`
      a
      ${1}
    `("table $a [verifies REQ-4~1]", ({ a }) => expect(a).toBe(1));
    for (const n of [5]) test(`built [verifies REQ-${n}~1]`, yes);
    function shared() { test("shared " + "[verifies REQ-6~1]", yes) }
    describe("one", () => { shared() });
    // test("a comment [verifies REQ-99~1]", yes);
    test.todo("todo [verifies REQ-7~1]");
    test.FAILS("expected to fail [verifies REQ-8~1]", () => expect([]).toHaveLength(1));
"""
OK = 'test("ok [verifies REQ-1~1]", () => expect([1]).toHaveLength(1));\n'
VITEST = 'import { describe, expect, it, test } from "vitest";\n'


def gate(project, runner, files, requirements=1, *flags):
    prepare(project, runner)
    head = VITEST if runner == "vitest" else ""
    files = {f"tests/{name}.test.js": head + text for name, text in files.items()}
    return equipped(project, files, requirements).gate(*flags)


JEST_JUNIT = ("--test-command", "npx jest --reporters=jest-junit", "--results", "junit.xml")


@pytest.mark.parametrize(("runner", "flags"), [("jest", ()), ("jest", JEST_JUNIT), ("vitest", ())])
def test_titles_of_every_shape_bind_and_todos_and_expected_failures_do_not(project, runner, flags):
    source = SHAPES.replace("FAILS", "failing" if runner == "jest" else "fails")
    run = gate(project, runner, {"a": source}, 8, *flags)
    assert list(run.coverage.values()) == ["covered"] * 6 + ["skipped", "uncovered"], run.err
    assert set(run.categories) - {"tag_not_in_source"} == {
        "hollow_test",
        "skipped_requirement",
        "uncovered_requirement",
    }
    assert all("source" in test for each in run.json["requirements"] for test in each["tests"])


@pytest.mark.parametrize("runner", ["jest", "vitest"])
@pytest.mark.parametrize(
    "trouble",
    [
        "this does not compile",
        'test("dies [verifies REQ-1~1]", () => { expect(process.kill(process.pid, "SIGKILL")).toBe(1) });',
        'test("late", () => { Promise.reject(new Error("late")); setTimeout(() => { throw new Error("x") }) });',
    ],
    ids=["compile error", "killed", "late rejection"],
)
def test_a_pass_beside_a_broken_run_is_no_pass(project, runner, trouble):
    assert gate(project, runner, {"a": OK, "b": trouble}).code != 0


def test_jest_shows_a_retry(project):
    source = 'jest.retryTimes(1); let n = 0; test("ok [verifies REQ-1~1]", () => expect(n++).toBe(1));'
    assert gate(project, "jest", {"a": source}).categories == ["flaky_test"]


def test_what_vitest_never_reached_did_not_run(project):
    flags = (
        "--test-command",
        "npx vitest run --bail=1 --reporter=junit --outputFile=r.xml",
        "--results",
        "r.xml",
    )
    run = gate(project, "vitest", {"a": 'test("bad", () => expect([]).toHaveLength(1));\n' + OK}, 1, *flags)
    assert run.coverage["REQ-1"] in ("not_run", "skipped")


def test_a_tag_that_vitest_cuts_off_a_long_row_is_explained(project):
    row = '{ name: "a small and rather even number is doubled [verifies REQ-1~1]" }'
    run = gate(project, "vitest", {"a": f'test.each([{row}])("$name", (row) => expect(row).toBeTruthy());'})
    [finding] = run.findings("tag_not_in_results")
    assert "Vitest cuts a value in a title" in finding["message"]


def test_a_vitest_annotation_tags(project):
    source = 'test("a", async ({ annotate }) => { await annotate("REQ-1~1", "verifies"); expect([]).toHaveLength(0) });'
    run = gate(project, "vitest", {"a": source})
    assert run.code == 0
    assert run.categories == []
