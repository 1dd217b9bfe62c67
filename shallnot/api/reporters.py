"""Helpers for reporters: users' text on one line."""

from shallnot.model.text import plural, printable, shorten

__all__ = ["plural", "printable", "shorten"]
