"""Helpers for harnesses: their settings files, and the payloads and answers that many of them share."""

from shallnot.model.harnesses import HARNESS_TIMEOUT
lazy from shallnot.api.harnesses.hook_files import NOT_INSTALLED, HookFile, command_entry, hook_line
lazy from shallnot.api.harnesses.json_text import JsonText
lazy from shallnot.api.harnesses.protocols import flat_answer, json_line, portable_answer, read_event

__all__ = [
    "HARNESS_TIMEOUT",
    "NOT_INSTALLED",
    "HookFile",
    "JsonText",
    "command_entry",
    "flat_answer",
    "hook_line",
    "json_line",
    "portable_answer",
    "read_event",
]
