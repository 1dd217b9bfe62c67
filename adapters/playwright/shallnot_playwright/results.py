"""What Playwright's `json` reporter writes. Unlike its XML, it shows every attempt and what was expected."""

from collections.abc import Iterator
from typing import BinaryIO

import msgspec

from shallnot.api import Case, NoVerdictError, Outcome, Results, Suite, SuiteError
from shallnot_javascript.results import plain, read_json


class _Error(msgspec.Struct):
    message: str = ""


class _Annotation(msgspec.Struct):
    type: str
    description: str | None = None


class _Attempt(msgspec.Struct):
    status: str = ""
    error: _Error | None = None


class _Test(msgspec.Struct, rename="camel"):
    """One test in one of the config's projects."""

    status: str
    expected_status: str
    results: list[_Attempt]
    project_name: str = ""
    annotations: list[_Annotation] = []


class _Spec(msgspec.Struct):
    title: str
    file: str
    tests: list[_Test]


class _Group(msgspec.Struct):
    title: str
    specs: list[_Spec] = []
    suites: list[_Group] = []


class _Config(msgspec.Struct, rename="camel"):
    root_dir: str
    update_snapshots: str = ""


class _Run(msgspec.Struct):
    config: _Config
    #: One for each file.
    suites: list[_Group]
    errors: list[_Error]


def read(file: BinaryIO, path: str) -> Results:
    return read_json(file, path, "playwright test --reporter=json", _Run, _results)


def _results(run: _Run, path: str) -> Results:
    if run.config.update_snapshots in ("all", "changed"):
        raise NoVerdictError(
            "this run rewrote its snapshots, so they could not fail; run it without -u", path
        )
    cases = [*_cases_in(file, (), run.config.root_dir) for file in run.suites]
    errors = [SuiteError(suite="playwright", message=plain(error.message)) for error in run.errors]
    return Results(path=path, cases=tuple(cases), errors=tuple(errors), producer="playwright")


def _cases_in(group: _Group, titles: tuple[str, ...], root: str) -> Iterator[Case]:
    for spec in group.specs:
        for test in spec.tests:
            outcome, message = _outcome_of(test)
            yield Case(
                name=" › ".join(filter(None, (*titles, spec.title))),
                classname=spec.file,
                suite=Suite(name=test.project_name),
                outcome=outcome,
                message=message,
                properties=tuple((each.type, each.description or "") for each in test.annotations),
                file=f"{root}/{spec.file}",
                flaky=test.status == "flaky",
                expected_to_fail=test.expected_status == "failed",
            )
    for inner in group.suites:
        yield from _cases_in(inner, (*titles, inner.title), root)


def _outcome_of(test: _Test) -> tuple[Outcome, str]:
    if test.status in ("expected", "flaky"):
        return Outcome.PASSED, ""
    if test.status == "skipped" and test.expected_status == "skipped":
        return Outcome.SKIPPED, ""
    if test.status == "skipped":
        return Outcome.NOT_RUN, "it was only listed, or the run ended before it did"
    errors = [attempt.error.message for attempt in test.results if attempt.error]
    return Outcome.FAILED, plain(errors[-1] if errors else "it was expected to fail, and passed")
