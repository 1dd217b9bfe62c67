"""What every reading needs at hand."""

from collections.abc import Callable, Sequence
from functools import cached_property

from attrs import frozen

from shallnot.files.cache import Cache
from shallnot.files.store import code_version
from shallnot.files.tree import Tree
from shallnot.plugins.registry import Plugins


@frozen(kw_only=True)
class ReadContext:
    """A tree of files, the plugins that read them, and the cache of what they read before."""

    tree: Tree
    plugins: Plugins
    cache: Cache

    def read_each[Reading](
        self, shelf: str, paths: Sequence[str], read: Callable[[str, bytes], Reading], options: str = ""
    ) -> list[Reading]:
        """Calls `read(path, content)` for each path. `options` spells out whatever else that depends on."""
        return self.cache.read_each(shelf, self.version + options, self.tree, paths, read)

    @cached_property
    def version(self) -> str:
        """Changes with the code of any plugin that reads, or of a package that an extractor lives in."""
        plugins = self.plugins
        entries = {
            *map(plugins.provider_of, plugins.spec_readers),
            *map(plugins.provider_of, plugins.runners),
        }
        modules = [entry.module for entry in entries]
        modules += [extractor.extract.__module__ for extractor in plugins.extractors]
        return f"{sorted(entry.name for entry in entries)} {code_version(modules)}"
