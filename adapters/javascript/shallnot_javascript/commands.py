"""What Jest's and Vitest's command lines have in common."""

import re
from collections.abc import Sequence

from shallnot.api import HOLE, Command, NoVerdictError, Project, TestId
from shallnot.api.runners import path_from, split_command
from shallnot_javascript.scripts import steps_that_start

_UPDATES_SNAPSHOTS = re.compile(r"\s(-u|--update(?:Snapshot|-snapshot)?)(?![=\s](?:none|false))(?![\w-])")
_BAILS = re.compile(r"""\bbail["']?(?![:=\s]+(?:0|false))\b""")
_CONFIGS = ("js", "ts", "mjs", "mts", "cjs", "json")
_FILTER_BY_NAME = re.compile(r"(?:\s-[tg]\b|(?i:test-?name-?pattern)|--grep).*")
_WRITES_RESULTS = ("--outputFile", "--json", "--reporter")


def recognises(starts: str, command: Command, project: Project) -> bool:
    """Whether the command starts the runner once, and passes more arguments on to it."""
    line = split_command(command)
    if line is None or any("&&" in word or word == "-c" for word in line.words):
        return False
    own_steps = steps_that_start(starts, command, project)
    last_step = steps_that_start("", command, project)[-1]
    return own_steps == [last_step]


def select(command: Command, tests: Sequence[TestId], *file_options: str) -> Command | None:
    """Takes the tests' files, and in them every test with the same last title."""
    if any(test.path[0] == HOLE for test in tests):
        # A function declares it, and any file may call that.
        return None
    titles = {".*".join(map(re.escape, test.path[-1].split(HOLE))) for test in tests}
    files = sorted({path_from(command, test.file) for test in tests})
    return _with_filter(command, "|".join(sorted(titles)), [*file_options, *files])


def dry_run(command: Command) -> Command | None:
    return _with_filter(command, "(?!)", [], left_out=_WRITES_RESULTS)


def stops_early(runner: str, starts: str, command: Command, project: Project) -> bool:
    steps = steps_that_start(starts, command, project)
    if not steps:
        return False
    if overriding := [step for step in steps if "--bail" in step]:
        return any(_BAILS.match(step, step.rindex("bail")) for step in overriding)
    configs = [f"{command.dir}/{runner}.config.{suffix}" for suffix in _CONFIGS]
    texts = [project.read_text(path) or "" for path in (*configs, f"{command.dir}/package.json")]
    return any(re.search(r"""(?m)^[^/\n]*\bbail["']?\s*:\s*(?:[1-9]|true)""", text) for text in texts)


def selection(command: Command, project: Project) -> object:
    """Only a filter by name can leave out some rows of a test. What leaves out a whole test shows anyway."""
    if not project.is_file(f"{command.dir}/package.json"):
        return None
    configs = [
        f"{command.dir}/{name}.config.{suffix}" for name in ("jest", "vitest", "vite") for suffix in _CONFIGS
    ]
    texts = [*steps_that_start("", command, project), *(project.read_text(path) or "" for path in configs)]
    return [*_FILTER_BY_NAME.findall(text) for text in texts]


def refuse_updates(steps: Sequence[str]) -> None:
    for step in steps:
        if flag := _UPDATES_SNAPSHOTS.search(step):
            raise NoVerdictError(f"`{step}` rewrites the snapshots, so they cannot fail; take {flag[1]} out")


def _with_filter(
    command: Command, pattern: str, more: Sequence[str], left_out: tuple[str, ...] = ()
) -> Command | None:
    line = split_command(command)
    if line is None or any(word.startswith(("-t", "--testNamePattern")) for word in line.words):
        return None
    if any(word in (*left_out, "--reporters") and word != "--json" for word in line.words):
        # Such an option takes the words after it.
        return None
    words = [word for word in line.words if not word.startswith(left_out)]
    if "npm" in words and "--" not in words:
        words.append("--")
    return line.with_words([*words, f"--testNamePattern={pattern}", *more])
