"""`shallnot show`."""

from collections.abc import Iterator, Sequence
from typing import Any

from shallnot.commands.console import write_json, write_lines
from shallnot.commands.options import Parser, add_settings_flags
from shallnot.commands.references import requirements_named
from shallnot.commands.standing import Standing, open_standing, state_of
from shallnot.model.report import BoundTest, Coverage, RequirementRow
from shallnot.model.results import FAILING, Outcome
from shallnot.model.runners import tag_forms
from shallnot.model.text import shorten
from shallnot.prove.remembering import ProofCache
lazy from shallnot.gate.candidates import Candidates

_MOST_TESTS = 15
_LONGEST_FAILURE = 300

type _Entry = dict[str, Any]


def main(arguments: Sequence[str], directory: str) -> int:
    parser = Parser("show", "Print requirements whole, with their tests and the tag to write. Runs no test.")
    parser.add_argument("refs", nargs="+", metavar="REF", help="references, IDs or globs")
    add_settings_flags(parser, only_for_requirements=True)
    parser.add_argument("--format", choices=("terminal", "json"), default="terminal")
    flags = parser.read(arguments)
    with open_standing(directory, flags) as standing:
        rows = {row.requirement.id: row for row in standing.report.rows}
        chosen = [rows[each.id] for each in requirements_named(flags.refs, standing.report.inventory)]
        candidates, proofs = Candidates(standing.workspace), ProofCache(standing.workspace)
        entries = [_entry(row, standing, candidates, proofs) for row in chosen]
    if flags.format == "json":
        write_json({"last_run": standing.fit, "requirements": entries})
    else:
        write_lines([*(*_lines(entry) for entry in entries), standing.fit.sentence])
    return 0


def _entry(row: RequirementRow, standing: Standing, candidates: Candidates, proofs: ProofCache) -> _Entry:
    requirement, workspace = row.requirement, standing.workspace
    proof = row.proof or proofs.find(requirement.id, [test.source for test in row.tests])
    is_untested = not row.tests and row.coverage is not Coverage.NON_TESTABLE
    offered = candidates.for_requirement(requirement) if is_untested else []
    forms = tag_forms(workspace.inventory, workspace.plugins.runners)
    return {
        "ref": requirement.ref,
        "state": state_of(row),
        "location": {"file": requirement.location.file, "line": requirement.location.line},
        "title": requirement.title,
        "statement": requirement.statement,
        "details": requirement.lines,
        "justification": requirement.justification,
        "tags": [form.replace("{ref}", requirement.ref) for form in forms],
        "tests": list(map(_test, row.tests)),
        "proof": proof and {"state": proof.state, "fact": proof.fact},
        "candidates": [
            {"name": test.name, "file": test.file, "line": test.line, "why": why} for test, why in offered
        ],
    }


def _test(test: BoundTest) -> _Entry:
    outcome = "hollow" if test.hollow and test.outcome is Outcome.PASSED else test.outcome
    failure = shorten(test.case.message, _LONGEST_FAILURE) if test.outcome in FAILING else ""
    place = {"file": test.source_file or test.results_file, "line": test.source_line or None}
    return {"name": test.case.name, **place, "outcome": outcome, "failure": failure}


def _lines(entry: _Entry) -> Iterator[str]:
    yield f"{entry['ref']}  {entry['state']}  {_place(entry['location'])}"
    yield from (f"  {line}" for line in (entry["title"], entry["statement"]) if line)
    yield from (f"    {line}" for line in entry["details"])
    if entry["justification"]:
        yield f"  Reason: {entry['justification']}"
    yield from (f"  Tag: {tag}" for tag in entry["tags"])
    tests = sorted(entry["tests"], key=lambda test: test["outcome"] == Outcome.PASSED)
    for test in tests[:_MOST_TESTS]:
        yield f"  {test['outcome']}  {test['name']}  {_place(test)}  {test['failure']}".rstrip()
    if len(tests) > _MOST_TESTS:
        yield f"  and {len(tests) - _MOST_TESTS} more tests"
    if proof := entry["proof"]:
        yield f"  {proof['state'].spelled}: {proof['fact']}"
    if entry["candidates"]:
        yield "  These untagged tests may verify it. Read one before you tag it:"
    yield from (f"    {each['name']}  {_place(each)}  ({each['why']})" for each in entry["candidates"])
    yield ""


def _place(entry: _Entry) -> str:
    return f"{entry['file']}:{entry['line']}" if entry["line"] else str(entry["file"])
