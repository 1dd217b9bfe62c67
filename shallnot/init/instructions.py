"""What agents read: a section of their instructions, and the skills."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import partial
from importlib.resources import files
from string import Template

from shallnot.files.paths import ProjectView
from shallnot.files.tree import Tree
from shallnot.init.sections import (
    BEGIN,
    spaced,
    split_front_matter,
    with_paragraph,
    with_section,
    without_code,
)
from shallnot.model.findings import Category, Severity
from shallnot.model.runners import Runner
from shallnot.model.setup import Edit, Project

_TEXTS = files(__package__) / "texts"
_SKILLS = ("shallnot", "shallnot-plan", "shallnot-review")
_EXAMPLE = "PWD-1~1"
_OURS = "<!-- `shallnot init` rewrites this section. Put your own notes outside it. -->\n\n"


def skills(runners: Sequence[Runner]) -> dict[str, str]:
    """The text of each SKILL.md, by the skill's name, with the tag forms of these runners."""
    return {name: fill(f"skills/{name}.md", runners) for name in _SKILLS}


def instruction_edits(tree: Tree, runners: Sequence[Runner]) -> Iterator[Edit]:
    places = tomllib.loads((_TEXTS / "places.toml").read_text("utf-8"))
    shared = places["instructions"]
    body = _OURS + fill("instructions.md", runners)
    yield Edit(
        path=shared, purpose="the rules for agents", apply=lambda text: with_section(text or "", body, shared)
    )
    for path in places["importers"]:
        if tree.real(path) != tree.real(shared):
            yield Edit(path=path, purpose=f"the import of {shared}", apply=partial(_with_import, shared))
    for folder in places["skill_folders"]:
        for name, skill in skills(runners).items():
            yield from _skill_edits(ProjectView(tree), f"{folder}/{name}/SKILL.md", skill)


def fill(name: str, runners: Sequence[Runner] = ()) -> str:
    """One of the files in `texts`, with its blanks filled."""
    rows = []
    for category in Category:
        if category.severity.rank >= Severity.WARNING.rank:
            rows.append(f"| `{category}` | {category.meaning} | {category.fix} |")
    template = Template((_TEXTS / name).read_text("utf-8"))
    return template.substitute(tag_forms="\n".join(_tag_forms(runners)), findings="\n".join(rows))


def _tag_forms(runners: Sequence[Runner]) -> Iterator[str]:
    others = "any runner"
    for runner in runners:
        if runner.extractor.exact:
            others = "any other runner"
            yield f"- {runner.name}: {_as_code(runner.tag_form.replace('{ref}', _EXAMPLE))}"
    yield f"- {others}: `[verifies {_EXAMPLE}]` in the test's name"


def _as_code(text: str) -> str:
    if "`" in text:
        return f"`` {text} ``"
    return f"`{text}`"


def _with_import(imported: str, text: str | None) -> str:
    text = text or ""
    # Where git cannot make a link, it checks out a file that holds only the target's name.
    if text == imported or re.search(rf"(?<!\S)@(\./)?{re.escape(imported)}(?!\S)", without_code(text)):
        return text
    return with_paragraph(text, f"@{imported}")


def _skill_edits(project: Project, path: str, skill: str) -> Iterator[Edit]:
    front, body = split_front_matter(skill)
    earlier = project.read_text(path) or ""

    def with_earlier_skill(kept: str | None) -> str:
        if kept and earlier in kept:
            return kept
        return spaced(kept or "") + earlier

    def with_our_skill(text: str | None) -> str:
        if not text or BEGIN not in text:
            text = front
        return with_section(text, _OURS + body, path)

    if earlier and BEGIN not in earlier:
        # With no markers there is no telling which part is the user's, so all of it is kept aside.
        yield Edit(path=f"{path}.orig", purpose="the skill that was there", apply=with_earlier_skill)
    yield Edit(path=path, purpose="a skill", apply=with_our_skill)
