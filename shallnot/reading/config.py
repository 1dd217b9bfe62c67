"""Reads shallnot.yaml into settings."""

import posixpath

from attrs import asdict, evolve, field, frozen

from shallnot.files.cache import Cache
from shallnot.files.paths import rebase
from shallnot.files.store import code_version
from shallnot.files.text import decode
from shallnot.files.tree import Tree
from shallnot.model.base import NoVerdictError
from shallnot.model.settings import CONFIG_NAME, KEYS, Policy, Settings, Takes
from shallnot.model.values import CHECK, check_version
lazy from shallnot.files.structuring import structure_file


@frozen(kw_only=True)
class ConfigFile(Policy):
    """shallnot.yaml as written."""

    version: int = field(metadata={CHECK: check_version})


def find_config(tree: Tree) -> str | None:
    """The shallnot.yaml at the tree's root, or in the nearest folder above."""
    for level in range(tree.root.count("/") + 1):
        path = "../" * level + CONFIG_NAME
        if tree.is_file(path):
            return path
    return None


def read_settings(path: str, tree: Tree, cache: Cache) -> Settings:
    """The settings of a config file. All its faults come in one `NoVerdictError`."""
    if not tree.is_file(path):
        raise NoVerdictError("there is no such config file", path)
    [settings] = cache.read_each("config", code_version(), tree, [path], parse_settings)
    return settings


def parse_settings(path: str, content: bytes) -> Settings:
    """The settings that a config file at `path` would give with this content."""
    config = structure_file(decode(content, path), path, ConfigFile)
    folder = posixpath.dirname(path) or "."

    def from_root(written: str) -> str:
        # A config is shared between systems, so a path typed on Windows must work on all.
        return rebase(written.strip().replace("\\", "/"), folder)

    values = asdict(config, recurse=False)
    del values["version"]
    for name, key in KEYS.items():
        if key.takes is Takes.PATHS:
            values[name] = tuple(map(from_root, values[name]))
    values["test_commands"] = tuple(
        evolve(
            command,
            dir=from_root(command.dir),
            results=tuple(map(from_root, command.results)),
            tests=tuple(map(from_root, command.tests)),
        )
        for command in config.test_commands
    )
    return Settings(config=path, exclude_from=folder, **values)
