"""Workflow commands, which GitHub Actions shows as annotations on the lines that they name."""

from collections.abc import Iterator

from shallnot.api import CHANGES, Finding, Report, Severity, View
from shallnot.api.reporters import printable
from shallnot.builtin.reporters.common import explanation, shown_findings, urgency

_COMMANDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "notice"}
_DATA = str.maketrans({"%": "%25", "\n": "%0A"})
_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})


def render(report: Report, view: View) -> Iterator[str]:
    # GitHub keeps only a step's first few annotations of each kind.
    for finding in sorted(shown_findings(report, view), key=_importance):
        file = printable(view.path_in_repository(finding.location.file)).translate(_PROPERTY)
        line = f",line={finding.location.line}" if finding.location.line else ""
        properties = f"file={file}{line},title=shallnot%3A {finding.category}"
        yield f"::{_COMMANDS[urgency(finding)]} {properties}::{explanation(finding).translate(_DATA)}\n"


def _importance(finding: Finding) -> tuple[bool, bool]:
    return not finding.blocking, finding.category not in CHANGES
