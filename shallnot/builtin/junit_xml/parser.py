"""Streams JUnit XML through expat. Captured output is passed over, never held."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import starmap
from typing import Any, BinaryIO, NoReturn
from xml.parsers import expat

from shallnot.api import (
    MAX_NESTING,
    Case,
    NoVerdictError,
    Outcome,
    Results,
    Suite,
    SuiteError,
    cut_message,
    evolve,
    too_deep,
)
from shallnot.api.runners import in_background
from shallnot.builtin.junit_xml.cleaning import clean_chunks

#: The fields of some cases, each in the order of `Case`. They cross between processes faster than records.
type _Rows = list[tuple[Any, ...]]

_PASSED, _SKIPPED, _FAILED, _ERRORED = Outcome.PASSED, Outcome.SKIPPED, Outcome.FAILED, Outcome.ERRORED
_RANKS = {outcome: rank for rank, outcome in enumerate(Outcome)}
_SUITES = frozenset({"testsuite", "testsuites"})
_OUTCOME_CHILDREN = {"skipped": _SKIPPED, "failure": _FAILED, "error": _ERRORED}
_WITH_TEXT = frozenset({"property", *_OUTCOME_CHILDREN})
_HARMLESS_CHILDREN = frozenset({"properties", "system-out", "system-err", "attachments"})
_STATUSES = {
    **dict.fromkeys(("", "run", "passed", "completed"), _PASSED),
    **dict.fromkeys(("disabled", "notrun", "skipped", "suppressed"), _SKIPPED),
    **dict.fromkeys(("fail", "failed", "failure"), _FAILED),
    **dict.fromkeys(("error", "errored"), _ERRORED),
}
_COLOUR_CODE = re.compile(r"(?:#x1B)?\[(?:\d{1,3};)*\d{1,3}m")


class _OtherXmlError(Exception):
    """The root element shows that these are not test results."""


class _OpenCase:
    """A `testcase` whose end has not come yet."""

    __slots__ = ("attributes", "depth", "flaky", "message", "outcome", "outer", "properties", "skip_type")

    def __init__(self, attributes: dict[str, str], depth: int, outer: _OpenCase | None) -> None:
        self.attributes, self.depth, self.outer = attributes, depth, outer
        self.outcome, self.message, self.flaky, self.skip_type = _PASSED, "", False, ""
        self.properties: tuple[tuple[str, str], ...] = ()

    def worsen(self, outcome: Outcome, message: str) -> None:
        if _RANKS[outcome] > _RANKS[self.outcome]:
            self.outcome, self.message = outcome, cut_message(message)


class _Handler:
    """Builds the results from expat's events."""

    def __init__(self, path: str) -> None:
        # Interning each name costs more than the few comparisons that it would speed up.
        self.parser = parser = expat.ParserCreate("utf-8", intern=None)
        parser.StartElementHandler, parser.EndElementHandler = self._start_root, self._end
        parser.StartDoctypeDeclHandler = self._doctype
        parser.buffer_text = True
        self.path, self.producer, self.claims_failures = path, "", False
        self.rows: _Rows = []
        self.errors: list[SuiteError] = []
        self._depth = 0
        self._case: _OpenCase | None = None
        self._suites: list[Suite] = []
        # The element whose text is being kept: its depth, name and attributes, and the text so far.
        self._kept_depth = 0
        self._kept: tuple[str, dict[str, str]] = ("", {})
        self._text = ""

    def _doctype(self, name: str, *_: object) -> NoReturn:
        if name.rpartition(":")[2] not in _SUITES:
            raise _OtherXmlError
        cause = "has a DTD, which no test runner writes; remove the DOCTYPE"
        raise NoVerdictError(cause, self.path, self.parser.CurrentLineNumber)

    def _start_root(self, name: str, attributes: dict[str, str]) -> None:
        if name.rpartition(":")[2] not in _SUITES:
            raise _OtherXmlError
        self.producer = attributes.get("name", "")
        self.parser.StartElementHandler = self._start
        self._start(name, attributes)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._depth = depth = self._depth + 1
        if depth > MAX_NESTING:
            raise too_deep(self.path, self.parser.CurrentLineNumber)
        if ":" in name:
            name = name.rpartition(":")[2]
        case = self._case
        if name == "testcase":
            self._case = _OpenCase(attributes, depth, case)
        elif case is None:
            self._start_in_suite(name, attributes)
        elif name == "property" and "value" in attributes:
            case.properties += ((attributes.get("name", ""), attributes["value"]),)
        elif name in _WITH_TEXT:
            self._keep_text(name, attributes)
        elif name not in _HARMLESS_CHILDREN and depth == case.depth + 1:
            self._start_rare_child(case, name)

    def _start_in_suite(self, name: str, attributes: dict[str, str]) -> None:
        if name in _SUITES:
            suite = Suite(
                name=attributes.get("name", ""),
                parents=tuple(outer.name for outer in self._suites),
                claimed_tests=_count(attributes, "tests"),
                claimed_skips=_count(attributes, "skipped") or _count(attributes, "disabled") or 0,
            )
            self._suites.append(suite)
            self.claims_failures |= bool(_count(attributes, "failures") or _count(attributes, "errors"))
        elif name == "property":
            suite = self._suites[-1]
            names = (*suite.properties[:200], attributes.get("name", ""))
            self._suites[-1] = evolve(suite, properties=names)
        elif name in ("error", "failure"):
            self._keep_text(name, attributes)

    def _start_rare_child(self, case: _OpenCase, name: str) -> None:
        if name.startswith("flaky"):
            case.flaky = True
        elif name in ("rerunFailure", "rerunError"):
            case.worsen(_FAILED, "it failed again when it was rerun")
        else:
            case.worsen(_ERRORED, f"its result holds the unknown element <{name}>")

    def _keep_text(self, name: str, attributes: dict[str, str]) -> None:
        if not self._kept_depth:
            self._kept_depth, self._kept, self._text = self._depth, (name, attributes), ""
            self.parser.CharacterDataHandler = self._add_text

    def _add_text(self, text: str) -> None:
        # A property may be a long list of references, and is never cut.
        self._text += text
        if self._kept[1].get("name") != "verifies":
            self._text = cut_message(self._text)

    def _end(self, name: str) -> None:
        depth, case = self._depth, self._case
        self._depth = depth - 1
        if depth == self._kept_depth:
            self._end_kept(case)
        elif case is None:
            if name.rpartition(":")[2] in _SUITES:
                self._suites.pop()
        elif depth == case.depth:
            self._end_case(case)

    def _end_kept(self, case: _OpenCase | None) -> None:
        self._kept_depth, self.parser.CharacterDataHandler = 0, None
        (name, attributes), text = self._kept, self._text.strip()
        if case and name == "property":
            case.properties += ((attributes.get("name", ""), text),)
            return
        headline = cut_message(attributes.get("message", "").strip())
        if not text.startswith(headline):
            text = f"{headline}\n{_without_repeats(text, headline)}"
        message = _COLOUR_CODE.sub("", text).strip()
        if case:
            case.worsen(_OUTCOME_CHILDREN[name], message)
            if name == "skipped":
                case.skip_type = attributes.get("type", "")
        else:
            self.errors.append(SuiteError(suite=self._suites[-1].name, message=cut_message(message)))

    def _end_case(self, case: _OpenCase) -> None:
        attributes = case.attributes
        if "status" in attributes or "result" in attributes:
            for key in ("status", "result"):
                value = attributes.get(key, "")
                if outcome := _STATUSES.get(value.strip().lower()):
                    case.worsen(outcome, f"its {key} is {value}")
                else:
                    case.worsen(_ERRORED, f"its {key} is {value}, which is unknown")
        self._case = case.outer
        self.rows.append(
            (
                attributes.get("name", ""),
                case.outcome,
                attributes.get("classname", ""),
                self._suites[-1],
                case.message,
                case.properties,
                attributes.get("file", ""),
                attributes.get("time", ""),
                case.skip_type,
                case.flaky,
            )
        )


def parse(file: BinaryIO, path: str) -> Results | None:
    """The results in the file, or None for XML of another kind. A damaged file is refused whole."""
    return _assembled(_parts_of(file, path))


def start_parsing(file: BinaryIO, path: str) -> Callable[[], Results | None]:
    return partial(_assembled, in_background(_parts_of(file, path)))


def _assembled(parts: Iterable[_Rows | Results]) -> Results | None:
    cases: list[Case] = []
    for part in parts:
        if isinstance(part, Results):
            return evolve(part, cases=tuple(cases))
        cases += starmap(Case, part)
    return None


def _parts_of(file: BinaryIO, path: str) -> Iterator[_Rows | Results]:
    """The cases in each chunk of the file and, once all of it has been read, the rest of its results."""
    handler = _Handler(path)
    skipped_lines, started = 0, False
    try:
        for chunk in clean_chunks(file):
            if not started:
                # XML allows nothing before its declaration, but a shell's `echo` leaves a line there.
                skipped_lines += chunk.removesuffix(chunk.lstrip()).count(b"\n")
                chunk = chunk.lstrip()
                started = bool(chunk)
            handler.parser.Parse(chunk, False)
            yield handler.rows
            handler.rows = []
        handler.parser.Parse(b"", True)
    except _OtherXmlError:
        return
    except expat.ExpatError as error:
        cause = (
            f"not well-formed XML ({expat.ErrorString(error.code)}); if it was cut short, run the tests again"
        )
        raise NoVerdictError(cause, path, error.lineno + skipped_lines) from None
    yield handler.rows
    yield Results(
        path=path,
        cases=(),
        errors=tuple(handler.errors),
        claims_failures=handler.claims_failures,
        producer=handler.producer,
    )


def _without_repeats(text: str, headline: str) -> str:
    """Runners write the headline again in the text, behind a mark or the name of the error."""
    said = {line.strip() for line in headline.split("\n") if line.strip()}
    lines = text.split("\n")
    return "\n".join(line for line in lines if said.isdisjoint(_readings_of(line.strip())))


def _readings_of(line: str) -> tuple[str, ...]:
    unmarked = line.removeprefix("E ").strip()
    return line, unmarked, re.sub(r"^[\w.$]+: ", "", unmarked)


def _count(attributes: dict[str, str], key: str) -> int | None:
    value = attributes.get(key, "").strip()
    if value.isascii() and value.isdigit() and len(value) < 19:
        return int(value)
    return None
