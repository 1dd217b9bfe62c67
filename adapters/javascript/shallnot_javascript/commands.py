"""What the command lines of JavaScript's runners have in common."""

import re
from collections.abc import Sequence

from shallnot.api import HOLE, Command, NoVerdictError, Project, TestId
from shallnot.api.runners import path_from, split_command
from shallnot_javascript.scripts import steps_that_start
from shallnot_javascript.tools import Tool

_UPDATES_SNAPSHOTS = re.compile(
    r"\s(-u|--(?:test-)?update(?:Snapshot|-snapshots?)?)(?![=\s](?:none|false|bdd|tdd|qunit|exports))(?![\w-])"
)
_BAIL_OPTION = re.compile(r"\s(?:--bail|--max-failures|-x|-b)(?![\w-])([:=\s]+(?:0|false)\b)?")
_BAIL_SETTING = re.compile(r"""(?m)^[^/\n]*\b(?:bail|maxFailures)["']?\s*[:=]\s*(?:[1-9]|true)""")
_WITH_CONFIGS = ("jest", "vitest", "vite", "playwright")
_CONFIGS = ("js", "ts", "mjs", "mts", "cjs", "json")
_FILTER_BY_NAME = re.compile(r"(?:\s-[tg]\b|(?i:test-?(?:name|skip)-?pattern)|--f?grep|\bgrep(?:Invert)?:).*")
_WRITES_RESULTS: tuple[str, ...] = ("--outputFile", "--json", "--reporter", "--test-reporter")
_TAKES_A_WORD = ("--outputFile", "--reporter")
_SHORT_FILTERS = ("-t", "-g", "-f", "-i", "--fgrep", "--invert")


def recognises(tool: Tool, command: Command, project: Project) -> bool:
    """Whether the command starts the runner once, and passes more arguments on to it."""
    line = split_command(command)
    if line is None or any("&&" in word or word == "-c" for word in line.words):
        return False
    if tool.options_follow and tool.options_follow not in line.words:
        return False
    own_steps = steps_that_start(tool.starts, command, project)
    last_step = steps_that_start("", command, project)[-1]
    return own_steps == [last_step]


def select(tool: Tool, command: Command, tests: Sequence[TestId]) -> Command | None:
    """Takes the tests' files, and in them every test with the same title."""
    if any(test.path[0] == HOLE for test in tests):
        # A function declares it, and any file may call that.
        return None
    titles = {".*".join(map(re.escape, test.path[tool.matched_title].split(HOLE))) for test in tests}
    files = sorted({path_from(command, test.file) for test in tests})
    return _with_options(
        tool, command, [f"{tool.title_option}={'|'.join(sorted(titles))}"], tool.file_words(files)
    )


def dry_run(tool: Tool, command: Command) -> Command | None:
    left_out = _WRITES_RESULTS
    if tool.results_variable:
        left_out += (f"{tool.results_variable}=",)
    return _with_options(tool, command, tool.dry_options, [], left_out)


def stops_early(tool: Tool, command: Command, project: Project) -> bool:
    steps = steps_that_start(tool.starts, command, project)
    if not steps:
        return False
    if switched_off := [*_BAIL_OPTION.findall(step)[-1:] for step in steps]:
        return not all(switched_off)
    configs = project.glob(f"{command.dir}/{{{tool.name}.config.*,.{tool.name}rc*,package.json}}")
    return any(_BAIL_SETTING.search(project.read_text(path) or "") for path in configs)


def selection(command: Command, project: Project) -> object:
    """Only a filter by name can leave out some rows of a test. What leaves out a whole test shows anyway."""
    if not project.is_file(f"{command.dir}/package.json"):
        return None
    configs = [f"{command.dir}/{name}.config.{suffix}" for name in _WITH_CONFIGS for suffix in _CONFIGS]
    texts = [*steps_that_start("", command, project), *(project.read_text(path) or "" for path in configs)]
    return [*_FILTER_BY_NAME.findall(text) for text in texts]


def refuse_updates(tool: Tool, command: Command, project: Project) -> None:
    for step in steps_that_start(tool.starts, command, project):
        if flag := _UPDATES_SNAPSHOTS.search(step):
            raise NoVerdictError(f"`{step}` rewrites the snapshots, so they cannot fail; take {flag[1]} out")


def _with_options(
    tool: Tool, command: Command, options: Sequence[str], files: Sequence[str], left_out: tuple[str, ...] = ()
) -> Command | None:
    line = split_command(command)
    if line is None or any(
        word in _SHORT_FILTERS or word.startswith(("-t=", tool.title_option)) for word in line.words
    ):
        return None
    if "--reporters" in line.words:
        # It would take the words that we add for its own.
        return None
    if any(option in line.words and option in left_out for option in _TAKES_A_WORD):
        # Its value is the next word, which would be left behind.
        return None
    words = [word for word in line.words if not word.startswith(left_out)]
    if "npm" in words and "--" not in words:
        words.append("--")
    place = len(words)
    if tool.options_follow:
        place = words.index(tool.options_follow) + 1
    return line.with_words([*words[:place], *options, *words[place:], *files])
