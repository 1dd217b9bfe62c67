"""What later releases of the Go tool of the same name have, and what to use here."""

_NO_EXAMPLES = "examples are plain text in a requirement here, so remove it"
_INSTEAD = {
    "--baseline": "compare with a commit, by `--since REF`",
    "proofs": "remove it; hollow tests and `--since` are what guard a pass here",
    "unknown_dimension": "out-of-scope lines are plain text here, so remove it",
    "malformed_example": _NO_EXAMPLES,
    "detached_example": _NO_EXAMPLES,
}


def instead_of(name: str) -> str:
    """Ends a message about an unknown flag, key or category. Empty for a name that is not the Go tool's."""
    if name not in _INSTEAD:
        return ""
    return f"; that is the Go shallnot's: {_INSTEAD[name]}"
