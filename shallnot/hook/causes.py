"""One fault often gives several findings. The agent and the user hear only of the one that names it."""

from collections.abc import Iterable

from shallnot.model.findings import Category, Finding

_FOLLOW_FROM_A_BROKEN_RUN = (Category.NOT_RUN_REQUIREMENT, Category.TAG_NOT_IN_RESULTS)
_LEAVE_UNCOVERED = (Category.HOLLOW_TEST, Category.REVISION_MISMATCH, Category.MALFORMED_TAG)


def root_causes(findings: Iterable[Finding]) -> list[Finding]:
    """Leaves out each finding that follows from another, which blocks."""
    findings = list(findings)
    blocking = [finding for finding in findings if finding.blocking]
    explained: set[tuple[Category, str]] = set()
    for finding in blocking:
        if finding.category in _LEAVE_UNCOVERED:
            explained.add((Category.UNCOVERED_REQUIREMENT, finding.requirement_id))
        elif finding.category is Category.NOT_RUN_REQUIREMENT:
            explained.add((Category.TAG_NOT_IN_RESULTS, finding.requirement_id))
    consequences: tuple[Category, ...] = ()
    if any(finding.stops_others for finding in blocking):
        consequences = (*_FOLLOW_FROM_A_BROKEN_RUN, Category.INCOMPLETE_RUN)
    elif any(finding.category is Category.INCOMPLETE_RUN for finding in blocking):
        consequences = _FOLLOW_FROM_A_BROKEN_RUN

    causes, errors = [], set()
    for finding in findings:
        if finding.category in consequences or (finding.category, finding.requirement_id) in explained:
            continue
        if finding.stops_others:
            # Every file that imports a broken module ends on the same error.
            error = finding.failure.strip().rpartition("\n")[2]
            if error and error in errors:
                continue
            errors.add(error)
        causes.append(finding)
    return causes
