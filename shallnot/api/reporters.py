"""Helpers for reporters: users' text on one line."""

from shallnot.model.text import listed, plural, printable, shorten
lazy from shallnot.model.differences import edits_between, near_the_edits

__all__ = ["edits_between", "listed", "near_the_edits", "plural", "printable", "shorten"]
