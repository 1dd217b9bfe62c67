"""SARIF 2.1.0, for code scanning and for editors."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from urllib.parse import quote

from shallnot.api import Category, Finding, Report, Severity, View, __version__
from shallnot.builtin.reporters.common import explanation, shown_findings, urgency
from shallnot.builtin.reporters.dumping import Json, dump, present

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "note"}
_RULE_INDEX = {category: index for index, category in enumerate(Category)}
_LINE_NUMBER = re.compile(r"(?::|\bline )\d+")
_BRACKET = re.compile(r"[\\\[\]]")
_DEBT = [{"kind": "external", "status": "accepted", "justification": "It is known debt."}]


def render(report: Report, view: View) -> Iterator[str]:
    run = {
        "tool": {"driver": {"name": "shallnot", "version": __version__, "rules": map(_rule, Category)}},
        "invocations": [{"executionSuccessful": True, "exitCode": report.exit_code}],
        "results": _results(shown_findings(report, view), view),
        "properties": {"verdict": report.verdict},
    }
    return dump({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _rule(category: Category) -> Json:
    return {
        "id": category,
        "name": category.title().replace("_", ""),
        "shortDescription": {"text": category.meaning},
        "fullDescription": {"text": f"{category.meaning} {category.fix}"},
        "help": {"text": category.fix},
        "defaultConfiguration": {"level": _LEVELS[category.severity]},
    }


def _results(findings: Iterable[Finding], view: View) -> Iterator[Json]:
    seen: Counter[str] = Counter()
    uri_of = cache(lambda file: _uri(view.path_in_repository(file)))
    for finding in findings:
        uri, line = uri_of(finding.location.file), finding.location.line
        seen[digest := _digest(finding, uri)] += 1
        fingerprint = f"{digest}:{seen[digest]}"
        place = present(artifactLocation={"uri": uri}, region=line and {"startLine": line})
        yield {
            "ruleId": finding.category,
            "ruleIndex": _RULE_INDEX[finding.category],
            "level": _LEVELS[urgency(finding)],
            "message": {"text": _message(finding)},
            "locations": [{"physicalLocation": place}],
            # GitHub reads only the second. Its uploader makes that from the line, and warns if we differ.
            "partialFingerprints": {"shallnot/v1": fingerprint}
            | present(primaryLocationLineHash=not line and fingerprint),
            "properties": {"blocking": finding.blocking} | present(requirementId=finding.requirement_id),
        } | present(suppressions=finding.known_debt and _DEBT)


def _digest(finding: Finding, uri: str) -> str:
    """Of what a finding is about. Lines move and failure messages vary, so neither has a part in it."""
    test = (finding.test.classname, finding.test.name) if finding.test else ()
    subject = (finding.requirement_id, *test)
    about = subject if any(subject) else (_LINE_NUMBER.sub("", finding.message),)
    identity = "\0".join((finding.category, uri, *about))
    return hashlib.sha256(identity.encode(errors="backslashreplace")).hexdigest()[:20]


def _uri(path: str) -> str:
    if os.path.isabs(path):
        return Path(path).as_uri()
    return quote(os.fsencode(path))


def _message(finding: Finding) -> str:
    """In a SARIF message, `{0}` is a placeholder and `[text](target)` a link."""
    text = explanation(finding).replace("{", "{{").replace("}", "}}")
    if "](" in text:
        return _BRACKET.sub(r"\\\g<0>", text)
    return text
