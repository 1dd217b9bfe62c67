"""A project to work on: its files, its settings and the plugins that take part."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from functools import cached_property

from attrs import evolve, field, frozen

from shallnot.files.cache import Cache
from shallnot.files.paths import ProjectView
from shallnot.files.store import code_version
from shallnot.files.tree import DiskTree
from shallnot.model.settings import Command, Settings
from shallnot.plugins.registry import Plugins, Registry
from shallnot.reading.config import read_settings
lazy from shallnot.model.inventory import Inventory
lazy from shallnot.model.runners import Package
lazy from shallnot.reading.context import ReadContext
lazy from shallnot.reading.inventory import read_inventory
lazy from shallnot.reading.results import ResultsFiles


@frozen(kw_only=True, eq=False)
class Workspace:
    """Every path starts at the root of `tree`. Each part is read when first asked for, and kept."""

    tree: DiskTree
    cache: Cache
    registry: Registry
    settings: Settings = field(factory=Settings)

    def with_settings(self, settings: Settings) -> Workspace:
        return evolve(self, settings=settings)

    def with_config(self, path: str) -> Workspace:
        return self.with_settings(read_settings(path, self.tree, self.cache))

    @property
    def plugins(self) -> Plugins:
        return self.registry.load(self.settings.plugins)

    @cached_property
    def context(self) -> ReadContext:
        return ReadContext(tree=self.tree, plugins=self.plugins, cache=self.cache)

    @cached_property
    def inventory(self) -> Inventory:
        return read_inventory(self.context, self.settings)

    @cached_property
    def packages(self) -> tuple[Package, ...]:
        """Each test command, with the runner that it starts."""
        return tuple(map(self.package_of, self.settings.test_commands))

    def leaves_to_ci(self, file: str) -> bool:
        """Whether the tests in a file are those of a command that this run leaves out."""
        return any(
            self.tree.is_within(file, path)
            for command in self.settings.left_to_ci
            for path in command.tests or [command.dir]
        )

    def for_the_hook(self) -> Workspace:
        settings = self.settings.for_the_hook()
        if settings is self.settings:
            return self
        return self.with_settings(settings)

    def package_of(self, command: Command) -> Package:
        project = ProjectView(self.tree)
        runners = [
            runner
            for runner in self.plugins.runners
            if runner.recognises and runner.recognises(command, project)
        ]
        # A line that starts two runners is neither's to narrow.
        if len(runners) != 1:
            return Package(command=command)
        return Package(command=command, runner=runners[0])

    @cached_property
    def results_files(self) -> ResultsFiles:
        return ResultsFiles(self.tree, self.plugins)


@contextlib.contextmanager
def open_workspace(root: str, registry: Registry, *, cached: bool = True) -> Iterator[Workspace]:
    """A workspace with the default settings. With the cache, it hashes only the files written since."""
    tree = DiskTree(root)
    cache = Cache(tree.root, enabled=cached)
    known = cache.load("digests", code_version()) or {}
    tree.digests.update(known)
    yield Workspace(tree=tree, cache=cache, registry=registry)
    if tree.digests != known:
        cache.save("digests", code_version(), tree.digests)
