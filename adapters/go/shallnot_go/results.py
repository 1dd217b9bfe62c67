"""The event stream of `go test -json`. Only a `pass` event for a test is a pass."""

import re
from collections import Counter
from functools import cache, partial
from typing import BinaryIO

import msgspec

from shallnot.api import (
    FAILING,
    MAX_MESSAGE,
    Case,
    NoVerdictError,
    Outcome,
    Results,
    Suite,
    SuiteError,
    cut_message,
)

_ENDINGS = {"pass": Outcome.PASSED, "fail": Outcome.FAILED, "skip": Outcome.SKIPPED}
_LONGEST_LINE = 2**24
# What Go prints around each test.
_FRAMING = re.compile(r"=== |\s*--- ")
_TEST_ENDED = re.compile(rb'"Action":"(pass|fail)","Package":"[^"]*","Test"')
_PASSED = Outcome.PASSED


class _Event(msgspec.Struct, rename="pascal"):
    """The fields that we read. Go writes four events or more for each test."""

    action: str
    package: str = ""
    test: str = ""
    output: str = ""
    key: str = ""
    value: str = ""


def read(file: BinaryIO, path: str) -> Results:
    stream = _Stream()
    decode = msgspec.json.Decoder(_Event).decode
    for number, data in enumerate(iter(partial(file.readline, _LONGEST_LINE), b""), 1):
        line = data.decode(errors="replace").removeprefix("\ufeff")
        # With `2>&1`, the go command's own messages stand between the events.
        if line[:1] == "{":
            try:
                event = decode(line)
            except msgspec.DecodeError, RecursionError:
                cause = "is no event of `go test -json`; if the file was cut short, run the tests again"
                raise NoVerdictError(cause, path, number) from None
            stream.add(event)
    return stream.results(path)


def progress(file: BinaryIO) -> str:
    endings = Counter(ending[1] for line in file if (ending := _TEST_ENDED.search(line)))
    return f"{endings[b'pass']} passed, {endings[b'fail']} failed"


class _Stream:
    """The tests that have ended, and the output of those that have not. A package is a test with no name."""

    def __init__(self) -> None:
        self._running: dict[tuple[str, str], str] = {}
        self._attributes: dict[tuple[str, str], list[tuple[str, str]]] = {}
        self._cases: list[Case] = []
        self._errors: list[SuiteError] = []
        self._red_packages: set[str] = set()
        self._panicked: set[tuple[str, str]] = set()
        self._build_output = ""
        self._suite = cache(lambda package: Suite(name=package))

    def add(self, event: _Event) -> None:
        action, key = event.action, (event.package, event.test)
        if action in _ENDINGS:
            self._end(key, _ENDINGS[action], self._running.pop(key, ""))
        elif action in ("run", "start"):
            self._running[key] = ""
        elif action == "output" and not _FRAMING.match(event.output):
            if event.output.startswith("panic: "):
                self._panicked.add(key)
            if key in self._running:
                self._running[key] = cut_message(self._running[key] + event.output)
        elif action == "attr":
            self._attributes.setdefault(key, []).append((event.key, event.value))
        elif action == "build-output":
            self._build_output = (self._build_output + event.output)[:MAX_MESSAGE]

    def results(self, path: str) -> Results:
        # Tests before their packages, so that a package's failure is put down to them.
        for key, output in sorted(self._running.items(), key=lambda item: not item[0][1]):
            self._end(key, Outcome.ERRORED, f"it never ended\n{output}")
        # A package fails along with any of its tests. Only a panic outside them is news.
        errors = [
            error
            for error in self._errors
            if error.suite not in self._red_packages or (error.suite, "") in self._panicked
        ]
        return Results(path=path, cases=tuple(self._cases), errors=tuple(errors), producer="go test")

    def _end(self, key: tuple[str, str], outcome: Outcome, output: str) -> None:
        package, test = key
        message = ""
        if outcome is not _PASSED:
            message = cut_message(output.strip())
        if test:
            has_failed = outcome in FAILING
            case = Case(
                name=test,
                classname=package,
                suite=self._suite(package),
                outcome=outcome,
                message=message,
                properties=tuple(self._attributes.pop(key, ())),
                stops_others=has_failed and (outcome is Outcome.ERRORED or key in self._panicked),
            )
            self._cases.append(case)
            if has_failed:
                self._red_packages.add(package)
        elif outcome in FAILING:
            if "[build failed]" in message or "[setup failed]" in message:
                message = self._build_output or message
            self._errors.append(SuiteError(suite=package, message=message))
