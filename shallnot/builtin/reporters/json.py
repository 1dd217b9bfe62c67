"""The report for programs. `shallnot schema report` describes it."""

from collections.abc import Iterator

from shallnot.api import (
    BoundTest,
    CitedTest,
    Finding,
    Inventory,
    Location,
    Report,
    Requirement,
    RequirementRow,
    View,
    __version__,
)
from shallnot.builtin.reporters.dumping import Json, dump, present

SCHEMA_VERSION = "1.2"


def render(report: Report, view: View) -> Iterator[str]:
    summary = report.summary
    document: Json = {
        "schema_version": SCHEMA_VERSION,
        "tool": {"name": "shallnot", "version": __version__},
        "verdict": report.verdict,
        "exit_code": report.exit_code,
        "run": _run(report),
        "summary": {
            "requirements": {"known": summary.known, "in_focus": summary.in_focus, **summary.coverage},
            "tests": {"total": summary.tests, "bound": summary.bound, "untagged": summary.untagged},
            "findings": {**summary.findings, "blocking": summary.blocking},
            "planned": summary.planned,
            **present(debt=report.inventory.debt and {"left": summary.debt_left, "paid": summary.debt_paid}),
        },
        "requirements": map(_row, report.rows),
        "findings": map(_finding, report.findings),
        "extensions": {},
    }
    return dump(document)


def render_list(inventory: Inventory, view: View) -> Iterator[str]:
    def listed(requirement: Requirement) -> Json:
        return _requirement(requirement, requirement.id in inventory.focus) | {"extensions": {}}

    proposed = list(map(listed, inventory.proposed))
    return dump({"requirements": map(listed, inventory.requirements), **present(proposed=proposed)})


def _run(report: Report) -> Json:
    inventory, settings = report.inventory, report.inventory.settings
    everything = not (settings.focus or settings.focus_ids)
    return {
        "advisory": report.advisory,
        "fail_on": settings.fail_on,
        "id_pattern": settings.id_pattern,
        "focus": {"everything": everything, "files": inventory.focus_files, "ids": settings.focus_ids},
        "spec_files": inventory.spec_files,
        "test_roots": inventory.test_roots,
        "results_files": report.results_files,
        "plugins": inventory.plugins,
        **present(
            partial=report.is_partial,
            commit=report.commit,
            since=report.since,
            not_compared=report.not_compared,
        ),
    }


def _requirement(requirement: Requirement, in_focus: bool) -> Json:
    return {
        "id": requirement.id,
        "revision": requirement.revision,
        "ref": requirement.ref,
        **present(title=requirement.title),
        "statement": requirement.statement,
        **present(details=requirement.lines),
        "status": requirement.status,
        **present(justification=requirement.justification),
        "location": _location(requirement.location),
        "in_focus": in_focus,
    }


def _row(row: RequirementRow) -> Json:
    shown: Json = {"coverage": row.coverage, "tests": list(map(_test, row.tests))}
    if row.is_owed or row.news:
        shown |= present(known_debt=row.is_owed, news=row.news)
    if proof := row.proof:
        function = proof.function and _location(proof.function)
        shown["proof"] = {"state": proof.state, "fact": proof.fact} | present(function=function)
    return _requirement(row.requirement, row.in_focus) | shown | {"extensions": {}}


def _test(test: BoundTest) -> Json:
    case = test.case
    return {"name": case.name} | present(
        classname=case.classname,
        suite=case.suite.name,
        outcome=case.outcome,
        results_file=test.results_file,
        source=test.source_file and {"file": test.source_file, "line": test.source_line},
        hollow=test.hollow,
    )


def _finding(finding: Finding) -> Json:
    test, change = finding.test, finding.change
    return {
        "category": finding.category,
        "severity": finding.severity,
        "blocking": finding.blocking,
        "message": finding.message,
    } | present(
        requirement_id=finding.requirement_id,
        location=_location(finding.location),
        # The format promises a results file with every test that a finding names.
        test=test and test.results_file and _cited(test),
        change=change and {"before": change.before, "after": change.after},
        known_debt=finding.known_debt,
    )


def _cited(test: CitedTest) -> Json:
    return {"name": test.name} | present(classname=test.classname, results_file=test.results_file)


def _location(location: Location) -> Json:
    if location.line:
        return {"file": location.file, "line": location.line}
    return {"file": location.file}
