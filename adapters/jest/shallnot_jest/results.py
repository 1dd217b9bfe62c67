"""What `jest --json` writes. Unlike XML, it tells a todo, an expected failure and a retry from a pass."""

import codecs
import posixpath
import re
from collections.abc import Mapping
from typing import Any, BinaryIO

import msgspec

from shallnot.api import (
    FAILING,
    Case,
    NoVerdictError,
    Outcome,
    Results,
    Suite,
    SuiteError,
    cut_message,
    too_deep,
)

_OUTCOMES = {
    "passed": Outcome.PASSED,
    "failed": Outcome.FAILED,
    **dict.fromkeys(("pending", "skipped", "disabled", "todo"), Outcome.SKIPPED),
}
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_STACK_FRAME = re.compile(r"\n\s+at .*")
_LONE_SURROGATE = re.compile(rb"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w")


class _Run(msgspec.Struct, rename="camel"):
    """The fields that we read. A map of coverage beside them can be a hundred times their size."""

    success: object
    test_results: list[dict[str, Any]]
    was_interrupted: object = False


def read(file: BinaryIO, path: str) -> Results:
    try:
        return _results(msgspec.json.decode(_as_utf8(file.read()), type=_Run), path)
    except RecursionError:
        raise too_deep(path) from None
    except msgspec.ValidationError, AttributeError, LookupError, TypeError:
        raise NoVerdictError("is not what `jest --json` writes; run the tests again", path) from None
    except ValueError as error:
        raise NoVerdictError(
            f"not valid JSON ({error}); if it was cut short, run the tests again", path
        ) from None


def _results(run: _Run, path: str) -> Results:
    files = [entry["name"].replace("\\", "/") for entry in run.test_results]
    # Reports hold no absolute path.
    shared_folder = files and posixpath.commonpath(map(posixpath.dirname, files))
    cases: list[Case] = []
    errors = []
    for file, entry in zip(files, run.test_results, strict=True):
        suite = Suite(name=file[len(shared_folder) :].lstrip("/"))
        name = posixpath.basename(file)
        own = [_case(test, suite, file, name) for test in entry["assertionResults"]]
        if entry["status"] == "failed" and not any(case.outcome in FAILING for case in own):
            errors.append(SuiteError(suite=name, message=_plain(entry.get("message") or "")))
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
        message = _plain("\n".join(test.get("failureMessages") or ())) or f"its status is {status}"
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


def _plain(message: str) -> str:
    return cut_message(_STACK_FRAME.sub("", _COLOUR_CODE.sub("", message)).strip())


def _as_utf8(data: bytes) -> bytes:
    """A title may hold half of a surrogate pair, which the decoder refuses."""
    data = data.removeprefix(codecs.BOM_UTF8)
    if b"\\ud" in data:
        return _LONE_SURROGATE.sub(lambda found: found[1] or rb"\ufffd", data)
    return data
