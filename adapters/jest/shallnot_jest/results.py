"""What `jest --json` writes. Unlike XML, it tells a todo, an expected failure and a retry from a pass."""

import posixpath
from collections.abc import Mapping
from typing import Any, BinaryIO

import msgspec

from shallnot.api import FAILING, Case, Outcome, Results, Suite, SuiteError
from shallnot_javascript.results import plain, read_json, short_names

_OUTCOMES = {
    "passed": Outcome.PASSED,
    "failed": Outcome.FAILED,
    **dict.fromkeys(("pending", "skipped", "disabled", "todo"), Outcome.SKIPPED),
}


class _Run(msgspec.Struct, rename="camel"):
    """The fields that we read. A map of coverage beside them can be a hundred times their size."""

    success: object
    test_results: list[dict[str, Any]]
    was_interrupted: object = False


def read(file: BinaryIO, path: str) -> Results:
    return read_json(file, path, "jest --json", _Run, _results)


def _results(run: _Run, path: str) -> Results:
    names = short_names(entry["name"] for entry in run.test_results)
    cases: list[Case] = []
    errors = []
    for entry in run.test_results:
        file = entry["name"]
        suite = Suite(name=names[file])
        name = posixpath.basename(suite.name)
        own = [_case(test, suite, file, name) for test in entry["assertionResults"]]
        if entry["status"] == "failed" and not any(case.outcome in FAILING for case in own):
            errors.append(SuiteError(suite=name, message=plain(entry.get("message") or "")))
        cases += own
    failed = run.success is not True or bool(run.was_interrupted)
    return Results(
        path=path, cases=tuple(cases), errors=tuple(errors), claims_failures=failed, producer="jest"
    )


def _case(test: Mapping[str, Any], suite: Suite, file: str, file_name: str) -> Case:
    status = test["status"]
    outcome = _OUTCOMES.get(status, Outcome.ERRORED)
    message = ""
    if status not in ("passed", "pending"):
        message = plain("\n".join(test.get("failureMessages") or ())) or f"its status is {status}"
    return Case(
        name=" ".join((*test["ancestorTitles"], test["title"])),
        classname=file_name,
        suite=suite,
        outcome=outcome,
        message=message,
        file=file,
        flaky=outcome is Outcome.PASSED and (test.get("invocations") or 1) > 1,
        expected_to_fail=test.get("failing") is True,
    )
