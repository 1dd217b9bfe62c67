"""shallnot's adapter for Playwright Test."""

import re
from collections.abc import Iterator

from shallnot_javascript import SUFFIXES
from shallnot_javascript.tools import Tool, runner_of
lazy from shallnot.api import Results, ResultsReader, Runner, evolve, hookimpl
lazy from shallnot_playwright import detection, results

TOOL = Tool(
    name="playwright",
    starts=r"(?:^|[\s/'])playwright test(?:\s|$)",
    program="playwright test",
    package="@playwright/test",
    scripts=("test:e2e", "e2e", "test:playwright", "test"),
    results_suffix=".json",
    options=("--reporter=line,json", "--forbid-only", "--update-snapshots=none"),
    results_variable="PLAYWRIGHT_JSON_OUTPUT_FILE",
    clashing=r"--reporter[= ]\S+",
    title_option="--grep",
    dry_options=("--list", "--reporter=line"),
    file_words=lambda files: [re.escape(file.lstrip("./")) for file in files],
)


def correct(found: Results) -> Results:
    """In Playwright's XML, a test that failed as `test.fail()` predicted is a pass with a property."""
    if found.producer or not any(case.properties for case in found.cases):
        return found
    cases = []
    for case in found.cases:
        if case.classname.endswith(SUFFIXES) and "fail" in dict(case.properties):
            case = evolve(case, expected_to_fail=True)
        cases.append(case)
    return evolve(found, cases=tuple(cases))


def _is_playwright_json(path: str, head: bytes) -> bool:
    return b'"config"' in head[:40] and b'"rootDir"' in head


@hookimpl
def shallnot_runners() -> Iterator[Runner]:
    yield evolve(runner_of(TOOL), detect=lambda project: detection.detect(project), correct=correct)


@hookimpl
def shallnot_results_readers() -> Iterator[ResultsReader]:
    yield ResultsReader(
        name="playwright-json",
        suffixes=(".json",),
        recognises=_is_playwright_json,
        read=lambda file, path: results.read(file, path),
    )
