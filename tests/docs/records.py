"""Writes docs/plugin-records.md from the records' own comments: `python -m tests.docs.records`."""

import inspect
import re

import shallnot.api
from tests.support.project import REPOSITORY

PAGE = REPOSITORY / "docs/plugin-records.md"
GROUPS = {
    "Runners": "Runner Extractor SourceFile SourceTest Tag TestId Body Helper Outline Section Replaying Copy Prober",
    "Results": "ResultsReader Results Case Suite SuiteError",
    "Setting a project up": "RunnerSetup Setup Command Edit",
    "Specs": "SpecReader SpecFile Spec Requirement SpecFault Feature",
    "Harnesses and reporters": "Harness Reporter",
}
HEAD = """# Plugin records

These are the records that a [plugin](plugins.md) gets and gives. All are in `shallnot.api`. They are frozen, take their
fields by keyword, and are copied with `evolve(record, field=value)`. A field in bold has no default.
"""
_FIELD = re.compile(r"(?m)((?:^    #:.*\n)+)    (\w+): (?!ClassVar)(.*?)( = .*)?$")


def page():
    parts = [HEAD]
    for title, names in GROUPS.items():
        parts.append(f"## {title}\n")
        parts += map(_section, names.split())
    return "\n".join(parts)


def _section(name):
    record = getattr(shallnot.api, name)
    lines = [f"### {name}", "", inspect.getdoc(record), "", "| Field | Type | Meaning |", "|---|---|---|"]
    for comment, field, kind, default in _FIELD.findall(inspect.getsource(record)):
        meaning = " ".join(line.strip().removeprefix("#: ") for line in comment.splitlines())
        is_required = not default or (
            "field(" in default and "default" not in default and "factory" not in default
        )
        shown = f"**`{field}`**" if is_required else f"`{field}`"
        lines.append(f"| {shown} | `{kind.replace('|', r'\|')}` | {meaning} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
