"""A JavaScript runner's command line, and the abilities that follow from it."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple
lazy from importlib.metadata import entry_points

from shallnot.api import Runner
from shallnot_javascript import EXTRACTOR, REPLAYING, TAG_FORM
lazy from shallnot_javascript import commands, packages


class Tool(NamedTuple):
    """A runner, as a package.json and a shell know it."""

    #: That of its adapter, and of its config files.
    name: str
    #: Matches a step of a script that starts it.
    starts: str
    #: What starts it where no script does.
    program: str
    results_suffix: str
    #: The options that make it write its results, with `{path}` where their path goes.
    options: tuple[str, ...]
    #: The option that takes a regular expression for the titles of the tests to run.
    title_option: str
    #: The options that make it load the tests and run none.
    dry_options: tuple[str, ...]
    #: The package that provides it. With none, it is a program of its own, which no package manager starts.
    package: str = ""
    #: For such a program, the module that its tests import.
    module: str = ""
    #: Globs for the scripts that may start it, the likeliest first. With none of them, `program` runs.
    scripts: tuple[str, ...] = ("test",)
    #: The variable that takes the path of its results, if no option does.
    results_variable: str = ""
    #: The word that its options must follow, if it does not take them at the end.
    options_follow: str = ""
    #: A regular expression for the options of a script that must go, since they clash with ours.
    clashing: str = ""
    #: Gets the paths of some test files, and gives the words that choose them.
    file_words: Callable[[Sequence[str]], Sequence[str]] = list
    #: Which of a test's titles `title_option` must match: the last, or with 0 the first.
    matched_title: int = -1


def runner_of(tool: Tool) -> Runner:
    return Runner(
        name=tool.name,
        extractor=EXTRACTOR,
        tag_form=TAG_FORM,
        detect=lambda project: packages.detect_packages(project, tool),
        recognises=lambda command, project: commands.recognises(tool, command, project),
        select=lambda command, tests: commands.select(tool, command, tests),
        dry_run=lambda command: commands.dry_run(tool, command),
        stops_early=lambda command, project: commands.stops_early(tool, command, project),
        prepare=lambda command, project, _: commands.refuse_updates(tool, command, project),
        replaying=REPLAYING,
    )


@cache
def other_tools(name: str) -> list[Tool]:
    """Those of the other installed adapters, each of which speaks for its own runner."""
    return [entry.load() for entry in entry_points(group="shallnot_javascript") if entry.name != name]
