"""Projects for the real test runners, each with a way to write a test in its language."""

import json
import os
import shutil
from dataclasses import dataclass

from tests.support.tools import installed


@dataclass
class Language:
    """`test` is one test's source: `NAME`, `REF` and `BODY` are filled in, and `SKIP` with `skip` or nothing."""

    file: str
    head: str
    test: str
    tail: str
    passes: str
    fails: str
    skip: str
    #: Makes a test that the runner never runs, from the same source: the file, and its head.
    unrun: tuple

    def source(self, *tests, head=None):
        return (head or self.head) + "".join(tests) + self.tail

    def write(self, name, ref, body=None, *, skipped=False):
        text = self.test.replace("NAME", name).replace("REF", ref).replace("SKIP", self.skip * skipped)
        return text.replace("BODY", self.passes if body is None else body)


PYTHON = Language(
    file="tests/test_a.py",
    head="import pytest\n",
    test='SKIP@pytest.mark.verifies("REF")\ndef test_NAME():\n    size = len("ab"); BODY\n',
    tail="",
    passes="assert size == 2",
    fails="assert size == 3",
    skip="@pytest.mark.skip\n",
    unrun=("tests/other.py", "import pytest\n"),
)
JEST = Language(
    file="tests/a.test.js",
    head="// Sums\n",
    test='testSKIP("NAME [verifies REF]", () => { const size = "ab".length; BODY });\n',
    tail="",
    passes="expect(size).toBe(2);",
    fails="expect(size).toBe(3);",
    skip=".skip",
    unrun=("tests/other.js", "// Sums\n"),
)
VITEST = Language(
    **vars(JEST) | {"file": "tests/a.test.ts", "head": 'import { expect, test } from "vitest";\n'}
)
PLAYWRIGHT = Language(**vars(VITEST) | {"head": 'import { expect, test } from "@playwright/test";\n'})
BUN = Language(**vars(VITEST) | {"head": 'import { expect, test } from "bun:test";\n'})
NODE = Language(
    **vars(JEST)
    | {
        "head": 'const { test } = require("node:test"), assert = require("node:assert");\n',
        "passes": "assert.equal(size, 2);",
        "fails": "assert.equal(size, 3);",
    }
)
MOCHA = Language(
    **vars(NODE)
    | {
        "file": "test/a.js",
        "head": 'const assert = require("node:assert");\n',
        "test": JEST.test.replace("testSKIP", "itSKIP"),
        "unrun": ("test/deeper/other.js", "// Sums\n"),
    }
)
RUST = Language(
    file="tests/a.rs",
    head="// Sums\n",
    test='SKIP#[test] fn NAME() { println!("[verifies REF]"); let size = "ab".len(); BODY }\n',
    tail="",
    passes="assert_eq!(size, 2);",
    fails="assert_eq!(size, 3);",
    skip="#[ignore] ",
    unrun=("src/other.rs", "// Sums\n"),
)
GO = Language(
    file="a_test.go",
    head='package a\n\nimport "testing"\n\nfunc TestA(t *testing.T) {\n',
    test='\tt.Run("NAME [verifies REF]", func(t *testing.T) { SKIPsize := len("ab"); _ = size; BODY })\n',
    tail="}\n",
    passes='if size != 2 { t.Fatal("wrong") }',
    fails='if size != 3 { t.Fatal("wrong") }',
    skip="t.Skip(); ",
    unrun=("b_test.go", '//go:build never\n\npackage a\n\nimport "testing"\n\nfunc TestB(t *testing.T) {\n'),
)
_IMPORTS = "package p;\nimport org.junit.jupiter.api.*;\nimport static org.junit.jupiter.api.Assertions.*;\n"
JAVA = Language(
    file="src/test/java/p/ATest.java",
    head=_IMPORTS + "class ATest {\n",
    test='  SKIP@Test @DisplayName("NAME [verifies REF]") void NAME() { int size = "ab".length(); BODY }\n',
    tail="}\n",
    passes="assertEquals(2, size);",
    fails="assertEquals(3, size);",
    skip="@Disabled ",
    unrun=("src/test/java/p/Base.java", _IMPORTS + "abstract class Base {\n"),
)
_KOTLIN_IMPORTS = _IMPORTS.replace(";", "").replace("static ", "")
KOTLIN = Language(
    **vars(JAVA)
    | {
        "file": "src/test/kotlin/p/ATest.kt",
        "head": _KOTLIN_IMPORTS + "class ATest {\n",
        "test": '  SKIP@Test @DisplayName("NAME [verifies REF]") fun NAME() { val size = "ab".length; BODY }\n',
        "unrun": ("src/test/kotlin/p/Base.kt", _KOTLIN_IMPORTS + "abstract class Base {\n"),
    }
)
LANGUAGES = {
    "pytest": PYTHON,
    "jest": JEST,
    "vitest": VITEST,
    "playwright": PLAYWRIGHT,
    "node": NODE,
    "bun": BUN,
    "mocha": MOCHA,
    "rust": RUST,
    "go": GO,
    "maven": JAVA,
    "gradle": JAVA,
    "gradle-kotlin": KOTLIN,
}


_MANIFESTS = {
    "playwright": {"devDependencies": {"@playwright/test": "*"}},
    "node": {"scripts": {"test": "node --test"}},
    "bun": {"scripts": {"test": "bun test"}},
    "mocha": {"scripts": {"test": "mocha"}},
}


def prepare(project, runner, folder=".", release="current"):
    """Gives a folder of the project the files and the environment of a runner, which then works offline."""
    home = project.root / folder
    home.mkdir(exist_ok=True)
    if runner in ("jest", "vitest"):
        tools = installed("javascript")
        manifest = {"scripts": {"test": runner}, "devDependencies": {runner: "*"}}
        (home / "package.json").write_text(json.dumps(manifest))
        (home / "node_modules").symlink_to(tools / release / "node_modules")
        project.write({".gitignore": "node_modules\n"})
        _use(project, tools / "conda/bin", npm_config_update_notifier="false", npm_config_offline="true")
    elif runner in _MANIFESTS:
        modules = installed("scripts") / "node_modules"
        (home / "package.json").write_text(json.dumps(_MANIFESTS[runner]))
        (home / "node_modules").symlink_to(modules)
        project.write({".gitignore": "node_modules\n"})
        programs = modules / ".bin", installed("javascript") / "conda/bin"
        _use(project, *programs, npm_config_update_notifier="false", npm_config_offline="true")
    elif runner == "rust":
        manifest = '[package]\nname = "a"\nedition = "2024"\n'
        project.write({f"{folder}/Cargo.toml": manifest, f"{folder}/src/lib.rs": ""})
        _use(project, installed("rust") / "conda/bin", CARGO_NET_OFFLINE="true")
    elif runner == "go":
        tools = installed("go")
        (home / "go.mod").write_text("module example.com/a\n\ngo 1.25\n")
        _use(project, tools / "bin", tools / "conda/bin", GOCACHE=str(tools / "cache"), GOPROXY="off")
    elif runner == "maven":
        tools = installed("jvm")
        shutil.copy(tools / "projects/maven/pom.xml", home)
        project.write({f"{folder}/.mvn/maven.config": f"-o\n-Dmaven.repo.local={tools / 'maven'}\n"})
    elif runner.startswith("gradle"):
        _prepare_gradle(project, home, kotlin=runner != "gradle")


def _prepare_gradle(project, home, *, kotlin):
    tools = installed("jvm")
    for name in ("build.gradle", "settings.gradle", "gradle.properties"):
        shutil.copy(tools / "projects/gradle" / name, home)
    if not kotlin:
        build = (home / "build.gradle").read_text()
        (home / "build.gradle").write_text('apply plugin: "java"' + build[build.index("\nrepositories") :])
    (home / "gradlew").write_text(f'#!/bin/sh\nexec "{tools}/conda/bin/gradle" --offline "$@"\n')
    (home / "gradlew").chmod(0o755)
    project.environment["GRADLE_USER_HOME"] = str(tools / "gradle")


def _use(project, *folders, **variables):
    path = os.pathsep.join((*map(str, folders), project.environment["PATH"]))
    project.environment |= variables | {"PATH": path}


def spec(count):
    return "".join(f"- REQ-{number}: THE SYSTEM SHALL do thing {number}.\n" for number in range(1, count + 1))


def equipped(project, files, requirements=1):
    """Writes the files and a spec, and lets `init` find out how to run them."""
    run = project.write({"specs/a.md": spec(requirements)} | files).run("init", "--hooks", "none")
    assert run.code == 0, run.err
    return project


def place_of(project, file, text):
    """`file:line` of the first line that holds the text."""
    lines = project.read(file).split("\n")
    return f"{file}:{next(number for number, line in enumerate(lines, 1) if text in line)}"
