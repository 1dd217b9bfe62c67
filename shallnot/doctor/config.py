"""Whether the config fits the project, and the specs can be read."""

from collections.abc import Iterator

from shallnot.doctor.remarks import Remark, fault, first_few, note, ok, serious_if
from shallnot.files.paths import ProjectView
from shallnot.gate.pipeline import judge_without_tests
from shallnot.gate.workspace import Workspace
from shallnot.init.advice import no_commands_step, other_command_steps
from shallnot.init.discovery import Found, discover
from shallnot.model.settings import Settings
from shallnot.model.setup import Project
from shallnot.model.text import plural
from shallnot.plugins.registry import Plugins
from shallnot.reading.inventory import require_whole


def check_config(workspace: Workspace, root: str, installed: Plugins) -> Iterator[Remark]:
    settings = workspace.settings
    yield ok(f"{settings.config}: {plural(len(settings.test_commands), 'test command')}")
    if settings.advisory:
        yield note("`advisory` is set, so nothing blocks; remove it to enforce the verdict")
    project = ProjectView(workspace.tree, root)
    found = discover(project, installed)
    if not settings.test_commands:
        yield serious_if(not settings.all_results, no_commands_step(found, installed))
    elif not settings.all_results:
        yield fault("no `results` are given; name the files that the test commands write")
    if not settings.tests:
        yield note(
            "no `tests` are given, so hollow tests and those that never ran go unseen; name the folders"
        )
    yield from _unused(found, settings, project)


def _unused(found: Found, settings: Settings, project: Project) -> Iterator[Remark]:
    for name in (*found.runner_plugins, *found.spec_plugins):
        if settings.plugins is not None and name not in settings.plugins:
            yield note(f"the project seems to use {name}; add it to `plugins` to have its adapter take part")
    yield from map(note, other_command_steps(found, settings))
    for setup in found.setups:
        yield from map(fault, setup.faults)
        yield from map(note, setup.steps)
        for edit in setup.edits:
            text = project.read_text(edit.path)
            if edit.apply(text) != text:
                yield note(f"{edit.path} lacks {edit.purpose}; `shallnot init` adds it")


def check_inventory(workspace: Workspace) -> Iterator[Remark]:
    inventory = require_whole(workspace.inventory)
    requirements = plural(len(inventory.requirements), "requirement")
    files = plural(len(inventory.spec_files), "file")
    tests = plural(len(list(inventory.tests)), "tagged test")
    yield ok(f"{requirements} in {files}, and {tests} in the source")
    findings = judge_without_tests(workspace).shown
    yield from first_few(
        serious_if(finding.blocking, f"{finding.location}: {finding.message}") for finding in findings
    )
