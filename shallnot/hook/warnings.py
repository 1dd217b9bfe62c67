"""The warnings that a turn caused. They block nothing, so the user hears of them or nobody does."""

import re

from attrs import evolve

from shallnot.hook.causes import root_causes
from shallnot.hook.records import Examination
from shallnot.model.baseline import Baseline
from shallnot.model.findings import CHANGES, Category, Finding, Severity
from shallnot.model.report import Report
from shallnot.model.sources import Mark
from shallnot.model.text import printable, shorten

_LINE_NUMBER = re.compile(r"\bline \d+")


def with_warnings(
    found: Examination, report: Report, earlier: Baseline, known: frozenset[str]
) -> Examination:
    """`known` are the keys of the warnings that stood when the last turn ended."""
    warnings = {
        _key(finding): finding
        for finding in root_causes(report.shown)
        if finding.severity is Severity.WARNING and not finding.blocking and finding.category not in CHANGES
    }
    new = [finding for key, finding in warnings.items() if key not in known]
    if new:
        old_faults = {(fault.location.file, _LINE_NUMBER.sub("", fault.message)) for fault in earlier.faults}
        doubtful_tests = {test.id for test in earlier.tests if test.mark is not Mark.LIVE or test.is_unread}
        new = [
            finding
            for finding in new
            if (finding.location.file, _LINE_NUMBER.sub("", finding.message)) not in old_faults
            and not (finding.test and finding.test.id in doubtful_tests)
        ]
    if not known:
        # No turn has ended yet, so an overlap of changes that were all there before may well be old.
        added = {feature.name for feature in report.inventory.features} - {
            each.name for each in earlier.features
        }
        new = [
            finding
            for finding in new
            if finding.category is not Category.OVERLAPPING_CHANGES
            or any(name in finding.problem for name in added)
        ]
    standing = frozenset(warnings)
    if not report.results_files:
        # Only a run of the tests shows that a warning about them is gone.
        standing |= known
    return evolve(found, warnings=(*found.warnings, *map(_line, new)), standing_warnings=standing)


def _key(finding: Finding) -> str:
    about = finding.test.name if finding.test else _LINE_NUMBER.sub("", finding.problem)
    return f"{finding.category} {finding.location.file} {finding.requirement_id} {about}"


def _line(finding: Finding) -> str:
    return printable(f"{finding.category} at {finding.location}: {shorten(finding.message, 250)}")
