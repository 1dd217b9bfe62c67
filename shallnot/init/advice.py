"""What is left for the user once a project is equipped."""

from collections.abc import Iterator

from shallnot.gate.workspace import Workspace
from shallnot.init.discovery import Found
from shallnot.model.base import NoVerdictError
from shallnot.model.settings import CONFIG_NAME
from shallnot.model.specs import Status
from shallnot.model.tags import references_of
from shallnot.model.text import plural
from shallnot.plugins.installing import install_advice, offered_plugins
from shallnot.plugins.registry import Plugins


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


def requirement_steps(workspace: Workspace) -> Iterator[str]:
    try:
        inventory = workspace.inventory
    except NoVerdictError as error:
        yield f"Mend this, or there is no verdict: {error}"
        return
    if not inventory.requirements:
        yield "Ask your agent for a feature: it writes the requirements first. Or write one yourself."
        return
    cited = {*references_of(test) for test in inventory.tests}
    untested = 0
    for requirement in inventory.requirements:
        is_demanded = requirement.status is Status.ACTIVE and requirement.id in inventory.focus
        if is_demanded and (requirement.id, requirement.revision) not in cited:
            untested += 1
    if untested and not workspace.tree.is_file(inventory.debt_file):
        yield (
            f"Run `shallnot adopt`: no test cites {plural(untested, 'requirement')} yet. "
            "It records today's gaps as debt, so that only new ones block."
        )
