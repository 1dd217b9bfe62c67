"""A project's policy. Each config key is declared here once, with its flag, its help and what is stricter."""

from collections.abc import Callable, Mapping
from enum import Enum, auto
from typing import Any, ClassVar

from attrs import evolve, field, fields, frozen

from shallnot.model import strictness, values
from shallnot.model.findings import Category, Severity

CONFIG_NAME = "shallnot.yaml"
DEBT_NAME = "shallnot-debt.yaml"
#: The name of the task list in a feature's folder.
TASKS_NAME = "tasks.md"
#: The git-ignored folder in a project for results files and the marker of `concede`.
WORK_FOLDER = ".shallnot"

DEFAULT_ID_PATTERN = r"[A-Z][A-Z0-9_]*(?:-[A-Z0-9]+)*-[A-Z]*[0-9]+[a-z]?(?:\.[A-Za-z0-9]+)*"
#: Folders that never hold a project's own tests.
TOOL_FOLDERS = frozenset(
    {".git", "node_modules", ".venv", "__pycache__", ".gradle", ".pytest_cache", ".mypy_cache"}
)
#: The usual names of what a build makes. A project may keep source under such a name too.
OUTPUT_FOLDERS = frozenset({"target", "build", "dist", "venv", "coverage"})
DEFAULT_EXCLUDES = TOOL_FOLDERS | OUTPUT_FOLDERS


@frozen(kw_only=True)
class Command:
    """A shell line that runs tests. In the config, the line alone may stand for the whole entry."""

    #: The field that a bare line in the config fills.
    shorthand: ClassVar[str] = "run"

    #: The shell line.
    run: str = field(metadata={values.CHECK: values.check_filled})
    #: The folder to run it in.
    dir: str = "."
    #: What this command must write. These paths start where `dir` does, and not in `dir`.
    results: tuple[str, ...] = field(default=(), metadata={values.CHECK: values.check_all_filled})
    #: The seconds that it may take.
    timeout: float | None = None
    #: False keeps it out of the hook, for a suite that only CI can run.
    hook: bool = True
    #: For such a command, the folders or files of its tests. Empty: all that lies in `dir`.
    tests: tuple[str, ...] = field(default=(), metadata={values.CHECK: values.check_all_filled})


class Takes(Enum):
    """What follows a flag."""

    VALUES = auto()
    #: Values that start at the working directory, and in the config at the config's folder.
    PATHS = auto()
    ONE_VALUE = auto()
    #: Nothing, or `=false` to turn off what the config turns on.
    SWITCH = auto()


@frozen(kw_only=True)
class Key:
    """What is declared of a config key, beside its type and its default."""

    help: str
    #: Finds the ways in which a change made this key less strict.
    rule: strictness.Rule
    flag: str | None = None
    takes: Takes = Takes.VALUES
    metavar: str | None = None
    #: Turns what followed the flag into the key's value.
    parse: Callable[[Any], object] = tuple
    check: values.Check | None = None
    #: Whether it bears on which requirements there are, so that `list` takes its flag too.
    selects_requirements: bool = False

    @property
    def metadata(self) -> dict[str, object]:
        return {"key": self, values.CHECK: self.check}


def _paths(flag: str, help: str, rule: strictness.Rule, *, selects_requirements: bool = False) -> Key:
    return Key(
        flag=flag,
        help=help,
        rule=rule,
        takes=Takes.PATHS,
        metavar="PATH",
        check=values.check_all_filled,
        selects_requirements=selects_requirements,
    )


@frozen(kw_only=True)
class Policy:
    """The keys of shallnot.yaml."""

    specs: tuple[str, ...] = field(
        default=(),
        metadata=_paths(
            "--specs", "spec files, folders or globs", strictness.specs, selects_requirements=True
        ).metadata,
    )
    focus: tuple[str, ...] = field(
        default=(),
        metadata=_paths(
            "--focus",
            "demand tests only for the requirements in these spec files",
            strictness.focus,
            selects_requirements=True,
        ).metadata,
    )
    focus_ids: tuple[str, ...] = field(
        default=(),
        metadata=Key(
            flag="--focus-id",
            metavar="GLOB",
            help="demand tests only for these IDs, and those of --focus",
            rule=strictness.focus,
            selects_requirements=True,
        ).metadata,
    )
    id_pattern: str = field(
        default=DEFAULT_ID_PATTERN,
        metadata=Key(
            flag="--id-pattern",
            takes=Takes.ONE_VALUE,
            metavar="REGEX",
            help="what a whole ID looks like",
            parse=str,
            check=values.check_id_pattern,
            rule=strictness.id_pattern,
            selects_requirements=True,
        ).metadata,
    )
    tests: tuple[str, ...] = field(
        default=(), metadata=_paths("--tests", "folders to scan for tags", strictness.tests).metadata
    )
    results: tuple[str, ...] = field(
        default=(),
        metadata=_paths("--results", "results files, folders or globs", strictness.results).metadata,
    )
    exclude: tuple[str, ...] = field(
        default=(),
        metadata=Key(
            flag="--exclude",
            metavar="GLOB",
            help="source paths to leave out of the scan",
            rule=strictness.exclude,
        ).metadata,
    )
    default_excludes: bool = field(
        default=True,
        metadata=Key(
            flag="--no-default-excludes",
            takes=Takes.SWITCH,
            help="also scan node_modules, build, .venv and the like",
            parse=lambda word: not values.as_boolean(word),
            rule=strictness.default_excludes,
        ).metadata,
    )
    severities: Mapping[Category, Severity] = field(
        factory=dict,
        metadata=Key(
            flag="--severity",
            metavar="CATEGORY=LEVEL",
            help="set a category to off, info, warning or error",
            parse=values.as_severities,
            rule=strictness.severities,
        ).metadata,
    )
    fail_on: Severity = field(
        default=Severity.ERROR,
        metadata=Key(
            flag="--fail-on",
            takes=Takes.ONE_VALUE,
            metavar="LEVEL",
            help="the lowest severity that blocks (default: error)",
            parse=lambda word: values.as_member(word, Severity),
            check=values.check_fail_on,
            rule=strictness.fail_on,
        ).metadata,
    )
    strict: bool = field(
        default=False,
        metadata=Key(
            flag="--strict",
            takes=Takes.SWITCH,
            help="make a test with no tag an error",
            parse=values.as_boolean,
            rule=strictness.severities,
        ).metadata,
    )
    advisory: bool = field(
        default=False,
        metadata=Key(
            flag="--advisory",
            takes=Takes.SWITCH,
            help="show the verdict, but exit 0",
            parse=values.as_boolean,
            rule=strictness.advisory,
        ).metadata,
    )
    test_commands: tuple[Command, ...] = field(
        default=(),
        metadata=Key(
            flag="--test-command",
            metavar="LINE",
            help="shell lines that run the tests, for `gate`",
            parse=lambda lines: tuple(Command(run=line) for line in lines),
            rule=strictness.test_commands,
        ).metadata,
    )
    plugins: tuple[str, ...] | None = field(
        default=None,
        metadata=Key(
            help="the adapters that take part (default: all that are installed)", rule=strictness.plugins
        ).metadata,
    )


#: Every config key, by its name.
KEYS: Mapping[str, Key] = {attribute.name: attribute.metadata["key"] for attribute in fields(Policy)}


@frozen(kw_only=True)
class Settings(Policy):
    """The policy of one run: the defaults, then the config file, then the flags.

    It has a field for each key of the config. Its paths are absolute, or start at the workspace's root.
    """

    #: The config file that was read, if any.
    config: str = ""
    #: The folder at which the globs of `exclude` may start. They may also start at a test root.
    exclude_from: str = "."
    #: The commands that this run leaves to CI.
    left_to_ci: tuple[Command, ...] = ()

    def for_the_hook(self) -> Settings:
        """The same settings without the commands that are kept out of the hook."""
        kept = tuple(command for command in self.test_commands if command.hook)
        left_out = tuple(command for command in self.test_commands if not command.hook)
        if not left_out:
            return self
        # With no command left, the project's `results` can only be those of the others.
        return evolve(self, test_commands=kept, left_to_ci=left_out, results=self.results if kept else ())

    @property
    def all_results(self) -> tuple[str, ...]:
        """The `results` patterns, with those of each command."""
        patterns = list(self.results)
        for command in self.test_commands:
            patterns += command.results
        return tuple(dict.fromkeys(patterns))

    def severity_of(self, category: Category) -> Severity:
        if category in self.severities:
            return self.severities[category]
        if self.strict and category is Category.UNTAGGED_TEST:
            return Severity.ERROR
        return category.severity

    def blocks(self, severity: Severity) -> bool:
        return severity.rank >= self.fail_on.rank
