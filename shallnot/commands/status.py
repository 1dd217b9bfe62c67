"""`shallnot status`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from shallnot.commands.console import write_json, write_lines
from shallnot.commands.options import Parser, add_settings_flags
from shallnot.commands.standing import STATES, Fit, Standing, open_standing, state_of
from shallnot.model.report import Coverage, Report
from shallnot.model.text import listed, plural

_COLUMNS = STATES[:4]
_MOST_FEATURES = 25
_WIDEST_NAME = 60
# More requirements than this without any tag are likely older than shallnot in their project.
_MOST_NEW_GAPS = 20


def main(arguments: Sequence[str], directory: str) -> int:
    parser = Parser(
        "status", "Say how each feature stands by the last test run, and what to do next. Runs no test."
    )
    add_settings_flags(parser, only_for_requirements=True)
    parser.add_argument("--format", choices=("terminal", "json"), default="terminal")
    flags = parser.read(arguments)
    with open_standing(directory, flags) as standing:
        features = _by_feature(standing.report)
    if flags.format == "json":
        entries = [
            {"name": name, **{state: counts[state] for state in STATES}} for name, counts in features.items()
        ]
        write_json({"last_run": standing.fit, "features": entries, "next": _next_step(standing)})
    else:
        write_lines(_lines(standing, features))
    return 0


def _by_feature(report: Report) -> dict[str, Counter[str]]:
    """Those that need attention come first. A spec with no feature stands for itself."""
    features: dict[str, Counter[str]] = defaultdict(Counter)
    for row in report.rows:
        if row.in_focus:
            features[row.requirement.feature or row.requirement.location.file][state_of(row)] += 1
    return dict(sorted(features.items(), key=lambda item: (not item[1]["open"], not item[1]["planned"])))


def _lines(standing: Standing, features: Mapping[str, Counter[str]]) -> Iterator[str]:
    total = sum(features.values(), Counter())
    counts = [
        f"{total[state]} {state.replace('_in_ci', ' in CI').replace('_', '-')}"
        for state in STATES
        if total[state]
    ]
    yield f"shallnot: {', '.join(counts)}. {standing.fit.sentence}"
    shown = list(features.items())[:_MOST_FEATURES]
    width = min(max((len(name) for name, _ in shown), default=0), _WIDEST_NAME)
    yield ""
    yield " " * width + "".join(f"{state:>9}" for state in _COLUMNS)
    for name, states in shown:
        yield name.ljust(width) + "".join(f"{states[state] or '-':>9}" for state in _COLUMNS)
    if len(features) > len(shown):
        yield f"and {len(features) - len(shown)} more (--format json lists them)"
    yield ""
    yield f"Next: {_next_step(standing)}"


def _next_step(standing: Standing) -> str:
    report = standing.report
    rows = [row for row in report.rows if row.in_focus]
    untested = [row.requirement.id for row in rows if row.is_open and row.coverage is Coverage.UNCOVERED]
    has_debt = standing.workspace.tree.is_file(report.inventory.debt_file)
    if len(untested) > _MOST_NEW_GAPS and not (has_debt or any(row.tests for row in rows)):
        return (
            "no test has a tag yet. If this is old work, run `shallnot adopt`, so that only new gaps block."
        )
    if untested:
        return (
            f"write a test for {listed(untested, 3)}. `shallnot show {untested[0]}` gives the text "
            "and the tag."
        )
    if standing.fit is not Fit.CURRENT:
        return "run `shallnot gate`."
    if failing := [row.requirement.id for row in rows if row.is_open]:
        return (
            f"make the tests of {listed(failing, 3)} pass. `shallnot show {failing[0]}` says how they ended."
        )
    if blocking := [finding for finding in report.shown if finding.blocking]:
        first = blocking[0]
        return f"mend {plural(len(blocking), 'finding')}, starting at {first.location}: {first.message}"
    if report.paid:
        return "run `shallnot adopt`, which drops the debt that is paid."
    if planned := next((row.requirement for row in rows if row.coverage is Coverage.PLANNED), None):
        return f"nothing is open. The first planned requirement is {planned.id}."
    if owed := next((row.requirement for row in rows if row.is_owed), None):
        return f"nothing is open. To pay some debt, start with `shallnot show {owed.id}`."
    return "nothing is open."
