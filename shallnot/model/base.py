"""The limits on input, a place in a file, and the error that ends a run with no verdict."""

from attrs import frozen

MAX_FILE_BYTES = 16 * 2**20
MAX_RESULTS_BYTES = 4 * 2**30
#: How many levels deep a file or a tree of folders may nest.
MAX_NESTING = 200


@frozen(kw_only=True, slots=False)
class Location:
    """A place in a file."""

    #: As reports name it.
    file: str
    #: Counted from 1. None stands for the file as a whole.
    line: int | None = None

    def __str__(self) -> str:
        if self.line:
            return f"{self.file}:{self.line}"
        return self.file


class NoVerdictError(Exception):
    """Input that cannot be judged. The run ends with exit 2 and this message."""

    def __init__(self, cause: str, file: str | None = None, line: int | None = None) -> None:
        if file:
            cause = f"{Location(file=file, line=line)}: {cause}"
        super().__init__(cause)
        self.file = file
        #: Where many files are read at once, all those that could not be.
        self.files = [file] if file else []


def too_deep(file: str, line: int | None = None) -> NoVerdictError:
    """Makes the error for a file that is nested past the limit."""
    return NoVerdictError(f"nested deeper than the limit of {MAX_NESTING} levels", file, line)
