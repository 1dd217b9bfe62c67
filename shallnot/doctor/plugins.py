"""Whether each installed plugin loads, and what it provides."""

from collections.abc import Iterator, Sequence
from importlib.metadata import EntryPoint
from typing import Any

from shallnot.doctor.remarks import Remark, guarded, note, ok
from shallnot.init.advice import missing_plugins
from shallnot.plugins.registry import Plugins, Registry, is_builtin


def check_plugins(registry: Registry) -> Iterator[Remark]:
    """One at a time, so that a broken plugin hides no other."""
    builtin = registry.load(())
    yield ok(f"built in: {', '.join(entry.name for entry in builtin.entry_points)}")
    for entry in registry.installed:
        if not is_builtin(entry):
            yield from guarded(_check_plugin(registry, entry))
    if len(builtin.entry_points) == len(registry.installed):
        yield note(f"No adapter or harness is installed.{missing_plugins(builtin)}")


def _check_plugin(registry: Registry, entry: EntryPoint) -> Iterator[Remark]:
    provided = _provided(registry.load([entry.name]), entry.name)
    origin = entry.value
    if entry.dist:
        origin = f"{entry.dist.name} {entry.dist.version}"
    if provided:
        yield ok(f"{entry.name} ({origin}): {provided}")
    else:
        yield note(f"{entry.name} ({origin}) provides nothing; mark each of its hooks with `@hookimpl`")


def _provided(plugins: Plugins, plugin: str) -> str:
    kinds: dict[str, Sequence[Any]] = {
        "runner": plugins.runners,
        "spec format": plugins.spec_readers,
        "results format": plugins.results_readers,
        "harness": plugins.harnesses,
        "reporter": plugins.reporters,
    }
    return ", ".join(
        f"{kind} {item.name}"
        for kind, items in kinds.items()
        for item in items
        if plugins.provider_of(item).name == plugin
    )
