"""Whether the hooks are installed, and whether each of their commands really reaches `shallnot hook`."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence

from shallnot.doctor.remarks import Remark, fault, guarded, note, ok
from shallnot.files.git import Git, GitError
from shallnot.files.paths import ProjectView
from shallnot.files.tree import DiskTree, is_within
from shallnot.gate.shell import capture
from shallnot.init.discovery import is_wanted
from shallnot.model.harnesses import PROBE, PROBE_ANSWER, Harness
from shallnot.model.setup import Project
from shallnot.model.text import plural, shorten
from shallnot.plugins.installing import install_advice

_PROBE_SECONDS = 30
_HOOK_CALL = re.compile(r"shallnot hook ([\w-]+)-(?:stop\b|\$)")


def check_hooks(harnesses: Sequence[Harness], tree: DiskTree, root: str) -> Iterator[Remark]:
    project = ProjectView(tree, root)
    folder = tree.absolute(root)
    remarks = [*guarded(_check_harness(harness, project, folder)) for harness in harnesses]
    remarks += guarded(_unanswered(harnesses, project, folder))
    if not remarks:
        yield note("no hook is installed, so only CI holds an agent; see `shallnot init --help`")
        return
    yield from remarks
    program = shutil.which("shallnot")
    environment = os.environ.get("VIRTUAL_ENV")
    if program and environment and is_within(program, environment):
        yield note(
            f"shallnot is on PATH through the active environment {environment}; "
            "start your agent from this shell, or install shallnot with `uv tool install`"
        )


def _check_harness(harness: Harness, project: Project, folder: str) -> Iterator[Remark]:
    fix = f"run `shallnot init --hooks {harness.name}`"
    lines = []
    if harness.installed_commands:
        lines = list(dict.fromkeys(harness.installed_commands(project)))
    if not lines:
        if is_wanted(harness, project):
            yield note(f"{harness.title}: no hook is installed; {fix}")
        return
    causes = [cause for line in lines if (cause := _probe(line, folder))]
    if harness.install:
        for edit in harness.install(project).edits:
            text = project.read_text(edit.path)
            if edit.apply(text) != text:
                causes.append(f"{edit.path} is incomplete or out of date; {fix}")
    for cause in causes:
        yield fault(f"{harness.title}: {cause}")
    if not causes:
        yield ok(f"{harness.title}: {plural(len(lines), 'hook command')} ran")


def _probe(line: str, folder: str) -> str | None:
    """Says why the line does not reach `shallnot hook`, if it does not."""
    # Harnesses give their hooks the project's root in such a variable.
    variables = dict.fromkeys(re.findall(r"\b[A-Z]+_PROJECT_DIR\b", line), folder)
    code, printed = capture(line, folder, _PROBE_SECONDS, variables | {PROBE: "1"})
    if code == 0 and PROBE_ANSWER in printed:
        return None
    ended = f"exited with code {code}"
    if code is None:
        ended = f"ran for over {_PROBE_SECONDS} s"
    fix = "put shallnot on PATH"
    if program := shutil.which("shallnot"):
        fix = f"correct the line, or check that {program} is this shallnot"
    first_line = shorten(printed.strip().partition("\n")[0], 200) or "nothing"
    return f"`{shorten(line, 60)}` did not answer: it {ended} and printed {first_line}; {fix}"


def _unanswered(harnesses: Sequence[Harness], project: Project, folder: str) -> Iterator[Remark]:
    """Finds a teammate's hooks, for a harness whose plugin is not installed here."""
    try:
        paths = Git(folder).files_holding(["shallnot hook "], ".*/*", ":!*.md")
    except GitError:  # there is no repository
        return
    known = {harness.name for harness in harnesses}
    for path in paths:
        for name in sorted(set(_HOOK_CALL.findall(project.read_text(path) or "")) - known):
            yield fault(f"{path} calls the hook for {name}, which is not installed. {install_advice([name])}")
