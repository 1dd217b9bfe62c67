"""Helpers for spec readers: Markdown, YAML and IDs."""

from shallnot.model.tags import either_pattern, parse_reference, scope_name
from shallnot.model.text import fold
lazy from shallnot.api.specs.features import folder_above, scoped
lazy from shallnot.api.specs.markdown import declared_by_id, read_markdown, read_tasks
lazy from shallnot.api.specs.markdown.blocks import Block, BlockKind, Doubt, Head, Part
lazy from shallnot.files.structuring import ShapeError, structure
lazy from shallnot.files.yaml import YamlDocument, load_yaml

__all__ = [
    "Block",
    "BlockKind",
    "Doubt",
    "Head",
    "Part",
    "ShapeError",
    "YamlDocument",
    "declared_by_id",
    "either_pattern",
    "fold",
    "folder_above",
    "load_yaml",
    "parse_reference",
    "read_markdown",
    "read_tasks",
    "scope_name",
    "scoped",
    "structure",
]
