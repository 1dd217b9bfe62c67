"""Keeps an entry-point module cheap to import."""

import importlib
from collections.abc import Callable
from typing import Any


def late(module: str, function: str) -> Callable[..., Any]:
    """Stands in for a function whose module, and so its parser, is imported at the first call."""

    def call(*arguments: Any) -> Any:
        return getattr(importlib.import_module(module), function)(*arguments)

    # The cache tells a reader's version by the package that its functions come from.
    call.__module__ = module
    return call
