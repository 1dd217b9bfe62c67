"""Helpers for reporters: users' text on one line."""

from shallnot.model.text import listed, plural, printable, shorten

__all__ = ["listed", "plural", "printable", "shorten"]
