"""What Playwright, node:test, Bun and Mocha write as a pass, or leave out, though the test did not pass."""

import json
import shutil

import pytest

from tests.support.conversation import Conversation
from tests.support.runners import LANGUAGES, equipped, prepare
from tests.support.tools import installed

pytestmark = pytest.mark.verifies("RUN-3~1")

TITLE = '"a [verifies REQ-1~1]"'
DESCRIBE = 'const { describe } = require("node:test");'


def project_with(project, runner, source, more=None):
    language = LANGUAGES[runner]
    prepare(project, runner)
    return equipped(project, {language.file: language.source(source.replace("TITLE", TITLE))} | (more or {}))


@pytest.mark.parametrize(
    ("runner", "source", "blocking"),
    [
        ("playwright", "test.fail(TITLE, () => { expect(f).toBe(1) })", "hollow_test"),
        ("playwright", "test(TITLE, () => { test.fail(); expect(test).toBe(1) })", "hollow_test"),
        (
            "playwright",
            "test(TITLE, () => { test.fail(!!test); expect(test).toBe(1) })",
            "uncovered_requirement",
        ),
        ("playwright", "test.fixme(TITLE, () => { expect(test).toBe(1) })", "skipped_requirement"),
        (
            "playwright",
            "test.only(TITLE, () => { expect(test).toBeTruthy() }); test('b', () => f())",
            "failing_test",
        ),
        ("playwright", "test(TITLE, () => { expect('a').toMatchSnapshot() })", "failed_requirement"),
        ("node", "test(TITLE)", "skipped_requirement"),
        ("node", DESCRIBE + "describe(TITLE, () => { /* later */ })", "skipped_requirement"),
        ("node", "test(TITLE, { expectFailure: true }, () => { assert.ok(!test) })", "hollow_test"),
        ("node", "test.todo(TITLE, () => { assert.ok(!test) })", "skipped_requirement"),
        ("node", "test(TITLE, () => { process.exit(0); assert.ok(!test) })", "not_run_requirement"),
        ("node", "test(TITLE, async (t) => { await t.test('b', () => {}) })", "hollow_test"),
        (
            "node",
            "test(TITLE, async (t) => { if (false) await t.test('b', () => assert.ok(t)) })",
            "hollow_test",
        ),
        ("node", "test(TITLE, () => { /* t.test('b', f) */ })", "hollow_test"),
        ("node", DESCRIBE + "describe(TITLE, () => { /* test('b', f) */ })", "skipped_requirement"),
        *(
            ("node", f"{DESCRIBE} describe(TITLE, () => {{ {group} }})", "skipped_requirement")
            for group in (
                "for (const n of []) test('b', () => assert.ok(n))",
                "for (const n of []) test(`${n}`, () => assert.ok(n))",
                "describe('b', () => { for (const n of []) test(`c ${n}`, () => assert.ok(n)) })",
                "for (const m of [1]) describe(`b ${m}`, () => { for (const n of []) test('c', () => assert.ok(n)) })",
            )
        ),
        ("bun", "test.failing(TITLE, () => { expect(test).toBe(1) })", "hollow_test"),
        (
            "bun",
            "test.only(TITLE, () => { expect(test).toBeTruthy() }); test('b', () => f())",
            "failing_test",
        ),
        ("bun", "test(TITLE, () => { expect('a').toMatchSnapshot() })", "failed_requirement"),
        ("mocha", "it(TITLE)", "skipped_requirement"),
        ("mocha", "before(() => f()); it(TITLE, () => { assert.ok(it) })", "failed_requirement"),
    ],
)
def test_what_only_looks_like_a_pass_blocks(project, runner, source, blocking):
    run = project_with(project, runner, source).gate()
    assert blocking in run.blocking
    assert run.coverage["REQ-1"] != "covered"
    assert project.gate().code == 1


@pytest.mark.parametrize(
    ("runner", "source"),
    [
        (
            "playwright",
            "test.describe(TITLE, () => { test.skip(!test, 'never'); test.describe('b.c', () => { CHECK }) })",
        ),
        ("node", DESCRIBE + "describe(TITLE, () => { describe('b.c', () => { CHECK }) })"),
        (
            "node",
            DESCRIBE + "describe(TITLE, () => { for (const n of [1]) describe(`${n}`, () => { CHECK }) })",
        ),
        (
            "node",
            DESCRIBE + "describe(TITLE, () => { for (const n of [1]) test(`${n}`, () => assert.ok(n)) })",
        ),
        ("node", "test(TITLE, async (t) => { await t.test('b', () => { assert.ok(t) }) })"),
        (
            "node",
            DESCRIBE
            + "describe(TITLE, () => { CHECK; }); describe('b', () => { test.todo('c', () => f()) })",
        ),
        (
            "bun",
            "import { describe } from 'bun:test'; describe(TITLE, () => { describe('b', () => { CHECK }) })",
        ),
        ("node", "test('b', async (t) => { await t.test(TITLE, () => { assert.ok(t) }) })"),
        ("mocha", "describe(TITLE, () => { describe('b', () => { CHECK }) })"),
        (
            "playwright",
            "test('a', { annotation: { type: 'verifies', description: 'REQ-1~1' } }, () => { expect(test).toBeTruthy() })",
        ),
    ],
)
def test_a_tag_on_a_group_or_in_an_annotation_leads_to_its_source(project, runner, source):
    check = LANGUAGES[runner].write("d", "").replace(" [verifies ]", "")
    run = project_with(project, runner, source.replace("CHECK", check)).gate()
    assert run.code == 0
    assert set(run.categories) <= {"untagged_test"}
    assert run.json["requirements"][0]["tests"][0]["source"]["line"] >= 2


@pytest.mark.parametrize(
    ("runner", "source", "more"),
    [
        (
            "playwright",
            "test(TITLE, ({}, info) => { expect(info.retry).toBe(1) })",
            {"playwright.config.js": "exports.retries = 1"},
        ),
        ("mocha", "let n = 0; it(TITLE, () => { assert.ok(n++) }).retries(1)", {}),
        ("bun", "let n = 0; test(TITLE, () => { expect(n++).toBe(1) }, { retry: 1 })", {}),
    ],
)
def test_a_pass_on_a_retry_is_flaky(project, runner, source, more):
    assert project_with(project, runner, source, more).gate().categories == ["flaky_test"]


def test_mochas_dry_run_is_no_pass(project):
    project_with(
        project, "mocha", "it(TITLE, () => { assert.ok(!it) })", {".mocharc.json": '{"dry-run": true}'}
    )
    assert project.gate().coverage == {"REQ-1": "not_run"}


@pytest.mark.parametrize("runner", ["playwright", "node", "bun", "mocha"])
def test_a_file_that_does_not_load_is_never_adopted_and_doctor_finds_it(project, runner):
    language = LANGUAGES[runner]
    project_with(project, runner, language.write("a", "REQ-1~1"))
    assert "loads its tests" in project.run("doctor").out
    project.write({language.file.replace("a.", "b."): "syntax(\n"})
    assert "cannot load" in project.run("doctor").out
    project.run("adopt")
    assert project.run("gate").code != 0


@pytest.mark.verifies("INIT-1~1")
def test_nodes_options_go_before_a_scripts_patterns_and_replace_its_reporter(project):
    language = LANGUAGES["node"]
    prepare(project, "node")
    script = "node --test --test-reporter=dot 'checks/*.js'"
    files = {"package.json": json.dumps({"scripts": {"test": script}})}
    equipped(project, files | {"checks/a.js": language.source(language.write("a", "REQ-1~1"))})
    assert project.gate().categories == []


@pytest.mark.verifies("INIT-1~1")
@pytest.mark.parametrize("runner", ["node", "bun"])
def test_an_import_shows_a_runner_that_no_script_starts(project, runner):
    language = LANGUAGES[runner]
    prepare(project, runner)
    equipped(project, {"package.json": None, language.file: language.source(language.write("a", "REQ-1~1"))})
    assert project.gate().categories == []


@pytest.mark.verifies("INIT-3~1")
def test_a_second_runner_keeps_to_the_files_that_its_script_names(project):
    vitest, node = LANGUAGES["vitest"], LANGUAGES["node"]
    prepare(project, "vitest")
    files = {
        "package.json": json.dumps(
            {"scripts": {"test": "vitest tests", "test:tools": "node --test tools/test/a.js"}}
        ),
        vitest.file: vitest.source(vitest.write("a", "REQ-1~1")),
        "tools/test/a.js": node.source(node.write("b", "REQ-2~1")),
    }
    assert equipped(project, files, 2).gate().categories == []


@pytest.mark.verifies("RUN-2~1")
def test_vitest_and_playwright_in_a_browser_give_one_verdict(project):
    installed("browser")
    prepare(project, "vitest")
    modules = project.root / "node_modules"
    linked = [*modules.resolve().iterdir(), installed("scripts") / "node_modules/@playwright"]
    modules.unlink()
    (modules / ".bin").mkdir(parents=True)
    (modules / ".bin/playwright").symlink_to(installed("scripts") / "node_modules/.bin/playwright")
    (modules / ".bin/vitest").symlink_to(linked[0].parent / ".bin/vitest")
    for path in linked:
        if not path.name.startswith("."):
            (modules / path.name).symlink_to(path)
    vitest = LANGUAGES["vitest"]
    launch = json.dumps({"launchOptions": {"executablePath": shutil.which("chromium")}})
    files = {
        "package.json": json.dumps({"scripts": {"test": "vitest run && playwright test"}}),
        "vitest.config.mjs": 'export default { test: { include: ["src/*.test.ts"] } }',
        "playwright.config.mjs": f'export default {{ testDir: "e2e", use: {launch}, expect: {{ timeout: 500 }} }}',
        "src/a.test.ts": vitest.source(vitest.write("adds", "REQ-1~1")),
        "page.html": "<h1>Total</h1>",
        "e2e/a.spec.js": """
            const { test, expect } = require("@playwright/test");
            test("shows [verifies REQ-2~1]", async ({ page }) => {
              await page.setContent(require("fs").readFileSync("page.html", "utf8"));
              await expect(page.getByRole("heading")).toHaveText("Total");
            });
        """,
    }
    equipped(project, files, 2).commit()
    assert project.gate().coverage == {"REQ-1": "covered", "REQ-2": "covered"}
    conversation = Conversation(project)
    conversation.prompt()
    project.write({"page.html": "<h1>Sum</h1>"})
    assert not conversation.stop().block
    assert project.gate("--as-hook").coverage == {"REQ-1": "covered", "REQ-2": "checked_in_ci"}
    run = project.gate()
    assert run.blocking == ["failed_requirement"]
    assert run.json["requirements"][1]["tests"][0]["source"] == {"file": "e2e/a.spec.js", "line": 2}


def test_with_playwright_alone_the_hook_runs_nothing_and_still_demands_a_live_test(project):
    language = LANGUAGES["playwright"]
    project_with(project, "playwright", language.write("a", "REQ-1~1")).commit()
    chat = Conversation(project).prompt()
    project.write({"code.js": "1"})
    assert not chat.stop().block
    assert not (project.root / ".shallnot/results/playwright.json").exists()
    chat.prompt()
    project.replace(language.file, language.passes, "")
    assert "hollow_test" in chat.stop().block


def test_init_and_doctor_say_what_playwright_needs_them_to(project):
    language = LANGUAGES["playwright"]
    prepare(project, "playwright")
    config = "export default {\n  // webServer: { reuseExistingServer: true },\n};\n"
    files = {"playwright.config.mjs": config, language.file: language.source(language.write("a", "REQ-1~1"))}
    said = project.write(files).run("init", "--hooks", "none").out
    assert "kept out of the end-of-turn hook" in said
    assert "reuseExistingServer" not in said
    project.replace("playwright.config.mjs", "// webServer: {", "webServer: { command: 'true',")
    assert "reuseExistingServer" in project.run("doctor").out
