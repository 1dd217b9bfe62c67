"""What is left for the user once a project is equipped."""

import posixpath
import re
from collections.abc import Iterator

from shallnot.files.paths import ProjectView, rebase
from shallnot.gate.workspace import Workspace
from shallnot.init.discovery import Found
from shallnot.judge.plans import debt_without_tasks
from shallnot.model.base import NoVerdictError
from shallnot.model.settings import CONFIG_NAME, Command, Settings
from shallnot.model.setup import Project
from shallnot.model.specs import Status
from shallnot.model.tags import references_of
from shallnot.model.text import listed, plural
from shallnot.plugins.installing import install_advice, offered_plugins
from shallnot.plugins.registry import Plugins

_DEMAND_WITH_ID = re.compile(r"(?m)^\W{0,9}[A-Z][A-Z-]{1,30}-\d+\W{1,9}.{0,200}\b(?i:shall|must)\b")
_FEWEST_DEMANDS = 3


def missing_plugins(plugins: Plugins) -> str:
    """Says how to get those of our plugins that are not installed, if there are any."""
    installed = {entry.name for entry in plugins.entry_points}
    missing = [name for name in offered_plugins() if name not in installed]
    if not missing:
        return ""
    return f" These plugins are not installed: {', '.join(missing)}. {install_advice(missing)}"


def no_commands_step(found: Found, plugins: Plugins) -> str:
    """For a config with no `test_commands`."""
    if found.commands:
        lines = "; ".join(
            f"`{command.run}` writes {', '.join(command.results)}" for command in found.commands
        )
        return f"Add `test_commands` to {CONFIG_NAME}, so that `shallnot gate` can run the tests: {lines}."
    return (
        f"No test runner was found. Run `shallnot init` again once there are tests, or set `test_commands` "
        f"in {CONFIG_NAME} to a command that writes JUnit XML.{missing_plugins(plugins)}"
    )


def other_command_steps(found: Found, settings: Settings) -> Iterator[str]:
    """Names each command that `init` would write today, and that the config does not have."""
    config_folder = posixpath.dirname(settings.config)
    for command in found.commands:
        folder = rebase(command.dir, config_folder)
        results = tuple(rebase(pattern, config_folder) for pattern in command.results)
        present = [other for other in settings.test_commands if other.dir == folder]
        if any(other.run == command.run for other in present) or not settings.test_commands:
            continue
        earlier = [
            other for other in present if other.results[:1] == results[:1] or _same_program(other, command)
        ]
        wanted = f"`{command.run}`, with its results in {', '.join(command.results)}"
        if earlier:
            yield (
                f"`init` would now choose {wanted}, in place of `{earlier[0].run}`. "
                f"If you did not choose that command, change it in {CONFIG_NAME}."
            )
        elif len(settings.test_commands) < len(found.commands):
            yield (f"{CONFIG_NAME} may leave out tests in {command.dir}. To gate them, add {wanted}.")


def _same_program(one: Command, other: Command) -> bool:
    return one.run.split()[:2] == other.run.split()[:2]


def _files_with_requirements(project: Project) -> list[str]:
    """Which of them are specs, and which only quote some, is the user's to say."""
    paths = project.glob("{*.md,{doc,docs,requirements,spec}/**/*.md}")
    return [
        path
        for path in paths
        if len(_DEMAND_WITH_ID.findall(project.read_text(path) or "")) >= _FEWEST_DEMANDS
    ]


def requirement_steps(workspace: Workspace) -> Iterator[str]:
    try:
        inventory = workspace.inventory
    except NoVerdictError as error:
        yield f"Mend this, or there is no verdict: {error}"
        return
    if not inventory.requirements and (elsewhere := _files_with_requirements(ProjectView(workspace.tree))):
        yield (
            f"There seem to be requirements in {listed(elsewhere, 5)}. To gate them, add those "
            "files to `specs` "
            f"in {CONFIG_NAME}, and then run `shallnot list` and `shallnot adopt`."
        )
        return
    if inventory.faults and not inventory.requirements:
        yield "No requirement could be read from the specs. `shallnot list` says why."
        return
    if not (inventory.requirements or inventory.proposed):
        yield "Ask your agent for a feature: it writes the requirements first. Or write one yourself."
        return
    cited = {*references_of(test) for test in inventory.tests}
    # A feature with no task list may have been built long ago.
    untested = len(debt_without_tasks(inventory))
    for requirement in inventory.requirements:
        is_demanded = requirement.status is Status.ACTIVE and requirement.id in inventory.focus
        if is_demanded and (requirement.id, requirement.revision) not in cited:
            untested += 1
    if untested and not workspace.tree.is_file(inventory.debt_file):
        yield (
            f"Run `shallnot adopt`: no test cites {plural(untested, 'requirement')} yet. "
            "It records today's gaps as debt, so that only new ones block."
        )
