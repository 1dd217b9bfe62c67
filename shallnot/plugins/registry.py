"""Finds plugins through entry points, and refuses a set that is broken or ambiguous."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from importlib.metadata import EntryPoint, entry_points
from itertools import pairwise
from operator import attrgetter

import pluggy
from attrs import frozen

from shallnot.model.base import NoVerdictError
from shallnot.model.harnesses import Harness
from shallnot.model.text import did_you_mean
from shallnot.plugins import hookspecs
lazy from shallnot.model.report import Reporter
lazy from shallnot.model.results import ResultsReader
lazy from shallnot.model.runners import Runner
lazy from shallnot.model.sources import Extractor
lazy from shallnot.model.specs import SpecReader
lazy from shallnot.plugins.installing import install_advice

type _Named = SpecReader | Runner | ResultsReader | Harness | Reporter
#: The plugin that yielded each record, by the record's type and name.
type _Providers = dict[tuple[type, str], EntryPoint]


@frozen(kw_only=True)
class Plugins:
    """The records of the plugins that take part, each kind in name order."""

    entry_points: tuple[EntryPoint, ...]
    spec_readers: tuple[SpecReader, ...]
    runners: tuple[Runner, ...]
    results_readers: tuple[ResultsReader, ...]
    harnesses: tuple[Harness, ...]
    reporters: tuple[Reporter, ...]
    providers: _Providers

    def provider_of(self, item: _Named) -> EntryPoint:
        return self.providers[type(item), item.name]

    @property
    def extractors(self) -> list[Extractor]:
        """Each once, though several runners may share it."""
        return list({runner.extractor.name: runner.extractor for runner in self.runners}.values())

    @property
    def adapter_names(self) -> tuple[str, ...]:
        """The plugins that `plugins` may list: all but the built-ins and the harnesses."""
        names = set()
        for (kind, _), entry in self.providers.items():
            if kind is not Harness and not is_builtin(entry):
                names.add(entry.name)
        return tuple(sorted(names))


class Registry:
    """The installed plugins of one invocation."""

    def __init__(self) -> None:
        self._loaded: dict[tuple[EntryPoint, ...], Plugins] = {}

    @cached_property
    def installed(self) -> Sequence[EntryPoint]:
        return sorted(entry_points(group=hookspecs.PROJECT), key=attrgetter("name", "value"))

    @property
    def names(self) -> list[str]:
        return [entry.name for entry in self.installed]

    def load(self, wanted: Collection[str] | None = None) -> Plugins:
        """Loads the built-ins and the `wanted` plugins, or with None every installed one."""
        if wanted is None:
            wanted = self.names
        if missing := sorted(set(wanted).difference(self.names)):
            raise NoVerdictError(
                f"`plugins` lists what is not installed: {', '.join(missing)}"
                f"{did_you_mean(missing[0], self.names)}\n{install_advice(missing)}"
            )
        entries = tuple(entry for entry in self.installed if is_builtin(entry) or entry.name in wanted)
        if entries not in self._loaded:
            self._loaded[entries] = _load(entries)
        return self._loaded[entries]

    def harnesses(self, name: str) -> Sequence[Harness]:
        """Those of the plugin with this name, so that no other has to load. Without one, those of all."""
        entries = [entry for entry in self.installed if entry.name == name]
        return _gather(
            _register(entries or self.installed), self.installed, hookspecs.shallnot_harnesses, Harness, {}
        )


def is_builtin(entry: EntryPoint) -> bool:
    return entry.value.startswith(f"{hookspecs.PROJECT}.")


def describe(entry: EntryPoint) -> str:
    origin = entry.dist.name if entry.dist else entry.value
    return f"plugin {entry.name} (from {origin})"


def _load(entries: Sequence[EntryPoint]) -> Plugins:
    manager = _register(entries)
    providers: _Providers = {}

    def gather[Item: _Named](hook: Callable[[], Iterable[Item]], kind: type[Item]) -> tuple[Item, ...]:
        return _gather(manager, entries, hook, kind, providers)

    plugins = Plugins(
        entry_points=tuple(entries),
        spec_readers=gather(hookspecs.shallnot_spec_readers, SpecReader),
        runners=gather(hookspecs.shallnot_runners, Runner),
        results_readers=gather(hookspecs.shallnot_results_readers, ResultsReader),
        harnesses=gather(hookspecs.shallnot_harnesses, Harness),
        reporters=gather(hookspecs.shallnot_reporters, Reporter),
        providers=providers,
    )
    _refuse_extractors_of_one_name(plugins)
    return plugins


def _gather[Item: _Named](
    manager: pluggy.PluginManager,
    entries: Sequence[EntryPoint],
    hook: Callable[[], Iterable[Item]],
    kind: type[Item],
    providers: _Providers,
) -> tuple[Item, ...]:
    """The records of one kind. It notes in `providers` which plugin yielded each."""
    by_name = {entry.name: entry for entry in entries}
    items = []
    # One implementation at a time, so that a fault names its distribution.
    for implementation in getattr(manager.hook, hook.__name__).get_hookimpls():
        entry = by_name[implementation.plugin_name]
        for item in _call(entry, implementation.function, kind):
            if first := providers.get((kind, item.name)):
                raise _clash(first, entry, f"{kind.__name__} {item.name}")
            providers[kind, item.name] = entry
            items.append(item)
    return tuple(sorted(items, key=attrgetter("name")))


def _register(entries: Sequence[EntryPoint]) -> pluggy.PluginManager:
    for first, second in pairwise(entries):
        if first.name == second.name:
            raise NoVerdictError(f"{describe(first)} and {describe(second)} share a name; uninstall one")
    manager = pluggy.PluginManager(hookspecs.PROJECT)
    manager.add_hookspecs(hookspecs)
    for entry in entries:
        try:
            manager.register(entry.load(), name=entry.name)
            manager.check_pending()
        except (Exception, SystemExit) as error:
            raise _broken(entry, error) from error
    return manager


def _call[Item](entry: EntryPoint, hook: Callable[[], Iterable[Item]], kind: type[Item]) -> list[Item]:
    try:
        items = list(hook())
    except Exception as error:
        raise _broken(entry, error) from error
    for item in items:
        if type(item) is not kind:
            raise _broken(entry, TypeError(f"yielded a {type(item).__name__}, not a {kind.__name__}"))
    return items


def _refuse_extractors_of_one_name(plugins: Plugins) -> None:
    users: dict[str, Runner] = {}
    for runner in plugins.runners:
        name = runner.extractor.name
        first = users.setdefault(name, runner)
        if first.extractor != runner.extractor:
            raise _clash(plugins.provider_of(first), plugins.provider_of(runner), f"Extractor {name}")


def _clash(first: EntryPoint, second: EntryPoint, what: str) -> NoVerdictError:
    return NoVerdictError(f"{describe(first)} and {describe(second)} both provide the {what}")


def _broken(entry: EntryPoint, error: BaseException) -> NoVerdictError:
    cause = f"{type(error).__name__}: {error}"
    return NoVerdictError(f"{describe(entry)} cannot be loaded: {cause}; reinstall or remove it")
