"""Gathers everything that `init` has to do in a project."""

from collections.abc import Iterator, Sequence

from attrs import frozen

from shallnot.files.paths import ProjectView, find_upward
from shallnot.gate.workspace import Workspace
from shallnot.init.advice import missing_plugins, no_commands_step, other_command_steps, requirement_steps
from shallnot.init.discovery import choose_harnesses, discover
from shallnot.init.instructions import instruction_edits
from shallnot.init.starter import SPECS_FOLDER, config_edit, ignore_edit, specs_folder_edits
from shallnot.init.writes import Write, plan_writes
from shallnot.model.harnesses import Harness
from shallnot.model.settings import CONFIG_NAME
from shallnot.model.setup import Edit, Setup
from shallnot.plugins.registry import Plugins
from shallnot.reading.config import parse_settings


@frozen(kw_only=True)
class Equipment:
    """The files to write, and the steps that only the user can take."""

    writes: tuple[Write, ...]
    steps: tuple[str, ...]


def equipment_for(workspace: Workspace, hooks: str) -> Equipment:
    """Reads the project, and writes nothing. `hooks` is the value of `--hooks`."""
    project = ProjectView(workspace.tree)
    installed = workspace.registry.load()
    harnesses = choose_harnesses(hooks, installed.harnesses, project)
    found = discover(project, installed)
    config = config_edit(project, found)
    settings = parse_settings(CONFIG_NAME, config.apply(project.read_text(CONFIG_NAME)).encode())
    workspace = workspace.with_settings(settings)
    if not set(found.runner_plugins) <= set(workspace.plugins.adapter_names):
        found = discover(project, workspace.plugins)
    setups: list[Setup] = list(found.setups)
    setups += [harness.install(project) for harness in harnesses if harness.install]

    edits: list[Edit] = []
    if SPECS_FOLDER in settings.specs:
        edits += specs_folder_edits(project)
    edits += instruction_edits(workspace.tree, found.runners or workspace.plugins.runners)
    edits.append(ignore_edit(found))
    for setup in setups:
        edits += setup.edits
    # Last, since the hook is silent in a project without it.
    edits.append(config)
    writes, withheld = plan_writes(workspace.tree, edits)

    steps = []
    if not settings.test_commands:
        steps.append(no_commands_step(found, installed))
    steps += [*setup.faults for setup in found.setups]
    steps += other_command_steps(found, settings)
    steps += map(_withheld_step, withheld)
    for setup in setups:
        steps += setup.steps
    if hooks.strip().lower() != "none":
        steps += _hook_steps(workspace.tree.root, installed, harnesses)
    steps += requirement_steps(workspace)
    return Equipment(writes=tuple(writes), steps=tuple(dict.fromkeys(steps)))


def _withheld_step(write: Write) -> str:
    return (
        f"{write.path} leads out of the repository through a link, so it did not get "
        f"{' or '.join(write.purposes)}. Replace the link with a copy, and run `shallnot init` again."
    )


def _hook_steps(root: str, installed: Plugins, hooked: Sequence[Harness]) -> Iterator[str]:
    if hooked:
        if find_upward(".git", root) not in (None, root):
            yield "Start your agent in this folder: from the repository's root, it does not load these hooks."
        return
    step = "No hook was installed, so nothing holds an agent yet."
    if names := [harness.name for harness in installed.harnesses if harness.install]:
        yield f"{step} Ask for one with `shallnot init --hooks {','.join(names)}`."
    else:
        yield step + missing_plugins(installed)
