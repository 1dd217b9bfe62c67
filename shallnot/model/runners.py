"""The plugin that knows one test runner."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import BinaryIO

from attrs import frozen

from shallnot.model.inventory import Inventory
from shallnot.model.results import Results
from shallnot.model.settings import Command
from shallnot.model.sources import Extractor, SourceTest, TestId
lazy from shallnot.model.probes import Probe, ProbeHost
lazy from shallnot.model.setup import Project, RunnerSetup


@frozen(kw_only=True)
class Copy:
    """A scratch copy of a repository, in which a test command is about to run."""

    #: That command.
    command: Command
    #: The command's folder in the real repository, as an absolute path.
    real_folder: str
    #: The top folder of the real repository.
    real_top: str
    #: The top folder of the copy.
    top: str
    #: An empty folder for temporary files, which goes with the copy.
    scratch: str


@frozen(kw_only=True)
class Replaying:
    """What a runner needs in order to run earlier tests in a copy of the repository."""

    #: The names of the folders of installed dependencies, which the copy links to.
    dependencies: tuple[str, ...] = ()
    #: The names of the folders that the runner builds, which the copy leaves out.
    outputs: tuple[str, ...] = ()
    #: The variables that make it use the copy's code, and leave the real project alone.
    environment: Callable[[Copy], Mapping[str, str]] | None = None
    #: A regular expression for the failure of a test that uses a name or a signature which is gone.
    missing_name: str = ""
    #: Gets every test command, and gives the part of the runner's settings that chooses what runs.
    selection: Callable[[Command, Project], object] | None = None


@frozen(kw_only=True)
class Prober:
    """A runner's part in `prove`."""

    #: Makes the probe for one test command.
    start: Callable[[ProbeHost], Probe]
    #: Whether it is known to call so few honest tests detached that this may block.
    blocks: bool = False


@frozen(kw_only=True)
class Runner:
    """What only one runner's adapter can know. An ability that it leaves out falls back to the safe side."""

    #: Unique among the installed runners.
    name: str
    #: Reads the language of its tests.
    extractor: Extractor
    #: One line of source that tags a test, with `{ref}` where the reference goes.
    tag_form: str
    #: Says how to run this project's tests, or gives None if the project does not use this runner.
    detect: Callable[[Project], RunnerSetup | None] | None = None
    #: Gets every results file, and returns one that is not this runner's as it is.
    correct: Callable[[Results], Results] | None = None
    #: Tells whether a test command starts this runner.
    recognises: Callable[[Command, Project], bool] | None = None
    #: Narrows such a command so that it runs at least these tests. With None, the command runs whole.
    select: Callable[[Command, Sequence[TestId]], Command | None] | None = None
    #: For `doctor`: turns such a command into one that loads the tests, runs none and writes no results.
    dry_run: Callable[[Command], Command | None] | None = None
    #: Gets every test command, and tells whether it makes this runner stop at the first failure.
    stops_early: Callable[[Command, Project], bool] | None = None
    #: The exit code by which it says only that there is no test, which is no fault while nothing is due.
    no_tests_code: int | None = None
    #: Gets every test command before it runs, and the absolute path of its folder. It clears any cache that
    #: could hide an edit, and raises `NoVerdictError` for a command whose tests could not fail.
    prepare: Callable[[Command, Project, str], None] | None = None
    #: Gets every test command, and gives the variables that keep this runner from writing expected values.
    environment: Callable[[Command, Project], Mapping[str, str]] | None = None
    #: Gets the results file of a run that is still going, and says how far it has come.
    progress: Callable[[BinaryIO], str] | None = None
    #: Gets each test of its language that has labels, and gives it as the project's settings make it.
    apply_labels: Callable[[SourceTest, Project], SourceTest] | None = None
    #: What it needs for a replay, beyond `select`.
    replaying: Replaying = Replaying()
    #: Shows whether its tests depend on the code. With None, they are not proved.
    prober: Prober | None = None


def tag_forms(inventory: Inventory, installed: Sequence[Runner]) -> list[str]:
    """The ways to write a tag in this project's languages."""
    runners = [runner for runner in installed if runner.extractor.exact]
    in_use = {sources.extractor.name for sources in inventory.sources}
    if inventory.settings.plugins is None and in_use:
        runners = [runner for runner in runners if runner.extractor.name in in_use]
    return list(dict.fromkeys(runner.tag_form for runner in runners or installed))


@frozen(kw_only=True)
class Package:
    """An entry of `test_commands`, with the runner that it starts. With no runner, it always runs whole."""

    command: Command
    runner: Runner | None = None
