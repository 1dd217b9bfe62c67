"""What `cargo test -- --show-output` prints. Stable Rust has no format for machines.

A test's own output can hold any line, and a child process can split a line of the runner's. So the lists of
successes and failures decide, and a program's run counts only if they add up to its summary.
"""

import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import BinaryIO

from shallnot.api import Case, Outcome, Results, Suite, SuiteError, cut_message
from shallnot.api.runners import tags_in

_COLOUR_CODE = re.compile(r"\x1b(?:\[[\d;]*m|\(B)")
_PROGRAM = re.compile(
    r" +(?:Running (?:unittests )?(.+?) \(.*?([\w-]+)-[0-9a-f]{16}(?:\.exe)?\)|Doc-tests (\S+))"
)
_START = re.compile(r"running (\d+) tests?")
_SUMMARY = re.compile(r"test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored; (\d+) measured;.*")
_STATUS = re.compile(r"test (.+?)(?: - (should panic|compile|compile fail))? \.\.\. (.*)")
_OUTPUT = re.compile(r"---- (.+) stdout ----")
_LISTS = {"successes:": Outcome.PASSED, "failures:": Outcome.FAILED}
# The name of a doc test changes with every edit above it.
_LINE_OF_DOC_TEST = re.compile(r" ?\(line \d+\)$")
_THREAD = re.compile(r"(?m)^thread '.*?' (?:\(\d+\) )?panicked at |^note: run with `RUST_BACKTRACE.*")


def read(file: BinaryIO, path: str) -> Results | None:
    lines = _lines(file)
    cases: list[Case] = []
    errors = []
    program = ""
    position = 0
    while position < len(lines):
        line = lines[position]
        position += 1
        if named := _PROGRAM.fullmatch(line):
            program = f"{named[1] or 'doc tests'} ({named[2] or named[3]})".replace("\\", "/")
        elif start := _START.fullmatch(line):
            end, found = _run_of_program(lines, position, int(start[1]), program)
            if found is None:
                message = "it ended before all its tests did, as when a test calls `process::exit` or aborts"
                errors.append(
                    SuiteError(suite=program, message="\n".join([message, *lines[position:end][-8:]]))
                )
            cases += found or ()
            position = end
    if not (cases or errors):
        # The later ones often only follow from the first.
        errors = list(_build_errors(lines))[:1]
    if not (cases or errors or any(map(_START.fullmatch, lines))):
        return None
    return Results(path=path, cases=tuple(cases), errors=tuple(errors), producer="cargo test")


def progress(file: BinaryIO) -> str:
    ended = sum(bool(_STATUS.fullmatch(line)) for line in _lines(file))
    return f"{ended} have ended" if ended else "cargo is still building them"


def printed_tags(output: str) -> tuple[tuple[str, str], ...]:
    return tuple(("verifies", tag.text) for tag in tags_in(output, 0))


def failure_in(output: str) -> str:
    """The panic, without what the test printed before it."""
    if panic := _THREAD.search(output):
        output = _THREAD.sub("", output[panic.start() :])
        place, _, message = output.partition("\n")
        output = f"{message.strip()}\nat {place.rstrip(':')}"
    return cut_message(output.strip())


def _lines(file: BinaryIO) -> list[str]:
    text = io.TextIOWrapper(io.BytesIO(file.read()), encoding="utf-8-sig", errors="replace").read()
    return _COLOUR_CODE.sub("", text).split("\n")


def _run_of_program(
    lines: Sequence[str], start: int, count: int, program: str
) -> tuple[int, list[Case] | None]:
    """Where the run of one test program ends, and its cases. There are none if it has no summary."""
    next_program = None
    for position in range(start, len(lines)):
        if summary := _SUMMARY.fullmatch(lines[position]):
            passed, failed, *others = map(int, summary.groups())
            if passed + failed + sum(others) == count:
                cases = list(_cases(lines[start:position], program))
                outcomes = Counter(case.outcome for case in cases)
                if outcomes[Outcome.FAILED] == failed and outcomes[Outcome.PASSED] <= passed:
                    return position + 1, cases
        elif lines[position] in _LISTS and next_program is None:
            # The tests are over, and what follows may be their own output.
            next_program = len(lines)
        elif next_program is None and _PROGRAM.fullmatch(lines[position]):
            return position, None
    return len(lines), None


def _cases(lines: Sequence[str], program: str) -> Iterator[Case]:
    first_list = next((index for index, line in enumerate(lines) if line in _LISTS), len(lines))
    statuses = {status[1]: status for line in lines[:first_list] if (status := _STATUS.fullmatch(line))}
    outcomes = {name: Outcome.SKIPPED for name, status in statuses.items() if status[3].startswith("ignored")}
    if "successes:" not in lines:
        outcomes |= {name: Outcome.PASSED for name, status in statuses.items() if status[3] == "ok"}
    for heading, outcome in _LISTS.items():
        outcomes |= dict.fromkeys(_listed_under(heading, lines), outcome)
    outcomes |= {name: Outcome.FAILED for name, status in statuses.items() if status[3] == "FAILED"}
    outputs = _outputs(lines[first_list:])
    suite = Suite(name=program)
    for name, outcome in sorted(outcomes.items()):
        output, message = outputs.get(name, ""), ""
        if outcome is Outcome.FAILED:
            message = failure_in(output)
        elif name in statuses and (statuses[name][2] or "").startswith("compile"):
            outcome, message = Outcome.SKIPPED, "it was only compiled"
        yield Case(
            name=_LINE_OF_DOC_TEST.sub("", name),
            classname=program,
            suite=suite,
            outcome=outcome,
            message=message,
            properties=printed_tags(output),
            tags_are_printed=True,
        )


def _listed_under(heading: str, lines: Sequence[str]) -> Iterator[str]:
    """A heading comes twice, and the names follow the last."""
    starts = [index for index, line in enumerate(lines) if line == heading]
    for line in lines[starts[-1] + 1 :] if starts else ():
        if not line.startswith("    "):
            break
        yield line.strip()


def _outputs(lines: Sequence[str]) -> dict[str, str]:
    outputs: dict[str, list[str]] = {}
    current: list[str] = []
    for line in lines:
        if heading := _OUTPUT.fullmatch(line):
            current = outputs.setdefault(heading[1], [])
        elif line in _LISTS:
            current = []
        else:
            current.append(line)
    return {name: "\n".join(output) for name, output in outputs.items()}


def _build_errors(lines: Sequence[str]) -> Iterator[SuiteError]:
    """The compiler's messages are paragraphs."""
    for paragraph in re.split(r"\n\n|\n(?=error|warning)", "\n".join(lines)):
        if paragraph.startswith("error"):
            yield SuiteError(suite="cargo", message=cut_message(paragraph.strip()))
