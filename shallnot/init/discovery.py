"""What a project uses, as the plugins see it."""

from collections.abc import Sequence

from attrs import frozen

from shallnot.model.base import NoVerdictError
from shallnot.model.harnesses import Harness
from shallnot.model.runners import Runner
from shallnot.model.settings import Command
from shallnot.model.setup import Project, RunnerSetup
from shallnot.model.text import did_you_mean
from shallnot.plugins.installing import install_advice, offered_plugins
from shallnot.plugins.registry import Plugins


@frozen(kw_only=True)
class Found:
    """The runners and spec layouts of one project."""

    runners: tuple[Runner, ...] = ()
    setups: tuple[RunnerSetup, ...] = ()
    specs: tuple[str, ...] = ()
    #: The adapters that found the runners, and those that found the layouts.
    runner_plugins: tuple[str, ...] = ()
    spec_plugins: tuple[str, ...] = ()

    @property
    def commands(self) -> list[Command]:
        return [*setup.commands for setup in self.setups]


def discover(project: Project, plugins: Plugins) -> Found:
    runners, setups = [], []
    for runner in plugins.runners:
        if runner.detect and (setup := runner.detect(project)):
            runners.append(runner)
            setups.append(setup)
    readers = []
    specs: list[str] = []
    for reader in plugins.spec_readers:
        if reader.detect and (entries := reader.detect(project)):
            readers.append(reader)
            specs += entries
    return Found(
        runners=tuple(runners),
        setups=tuple(setups),
        specs=tuple(dict.fromkeys(specs)),
        runner_plugins=tuple(sorted({plugins.provider_of(runner).name for runner in runners})),
        spec_plugins=tuple(sorted({plugins.provider_of(reader).name for reader in readers})),
    )


def is_wanted(harness: Harness, project: Project) -> bool:
    """Whether `init` installs this harness's hooks unasked."""
    shown = any(project.is_file(sign) or project.is_dir(sign) for sign in harness.signs)
    return harness.install is not None and (harness.default or shown)


def choose_harnesses(choice: str, harnesses: Sequence[Harness], project: Project) -> list[Harness]:
    """Those that `--hooks` names. `auto` may stand among names."""
    names = [name for part in choice.lower().split(",") if (name := part.strip())]
    if names == ["none"]:
        return []
    if not names or "none" in names:
        raise NoVerdictError("--hooks takes auto, none, or the names of harnesses with commas between them")
    known = [harness.name for harness in harnesses if harness.install]
    if unknown := [name for name in names if name not in (*known, "auto")]:
        raise NoVerdictError(f"--hooks: no installed harness is called {unknown[0]}{_hint(unknown, known)}")
    if "auto" in names:
        names += [harness.name for harness in harnesses if is_wanted(harness, project)]
    return [harness for harness in harnesses if harness.name in names]


def _hint(unknown: Sequence[str], known: Sequence[str]) -> str:
    if set(unknown) <= set(offered_plugins()):
        return f"\n{install_advice(unknown)}"
    return did_you_mean(unknown[0], known) or f"; use {', '.join(('auto', 'none', *known))}"
