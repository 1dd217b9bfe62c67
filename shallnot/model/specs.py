"""Requirements, and the plugins that read them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from enum import Enum, StrEnum
lazy from pathlib import PurePosixPath

from attrs import frozen

from shallnot.model.base import Location
from shallnot.model.findings import Category
lazy from shallnot.model.features import Feature, Task
lazy from shallnot.model.setup import Project


class Status(StrEnum):
    """Whether a requirement needs a test."""

    ACTIVE = "active"
    NON_TESTABLE = "non_testable"
    #: It needs no test yet. A reader gives this for a marker, and shallnot works out the rest.
    PLANNED = "planned"


@frozen(kw_only=True, slots=False)
class Requirement:
    """One declared promise. Its texts have their white space folded."""

    #: What a tag cites, with its scope if the layout gives one.
    id: str
    #: Raised when the meaning changes.
    revision: int = 1
    #: A short name, if it has one.
    title: str = ""
    #: What the system shall do.
    statement: str
    #: Whether it needs a test.
    status: Status = Status.ACTIVE
    #: Why it needs none, or none yet.
    justification: str = ""
    #: Where it is declared.
    location: Location
    #: What else the item holds (sub-items, scenarios, tables). Changing it changes the requirement.
    details: str = ""
    #: The same text as the spec divides it, for showing. Empty if it is all one.
    detail_lines: tuple[str, ...] = ()
    #: Out of focus until a focus names it.
    optional: bool = False
    #: The ID of the requirement that this one replaces. It differs from `id` after a rename.
    former_id: str = ""
    #: The `folder` of its feature, if it has one.
    feature: str = ""
    #: Its title only names it, so another title is no other demand.
    title_is_name: bool = False
    #: The parts of its text that demand nothing, such as `Status: Draft`.
    remarks: tuple[str, ...] = ()
    #: The parts of its details that are scenarios. One more of them is only a warning.
    scenarios: tuple[str, ...] = ()

    @property
    def ref(self) -> str:
        """`ID~REVISION`."""
        return f"{self.id}~{self.revision}"

    @property
    def lines(self) -> tuple[str, ...]:
        """The details, with a line for each sub-item."""
        if " ".join(self.detail_lines) == self.details:
            return self.detail_lines
        return (self.details,)

    @property
    def text(self) -> str:
        """The whole item."""
        return " ".join(filter(None, (self.title, self.statement, self.details)))


@frozen(kw_only=True)
class SpecFault:
    """Something that looks like a requirement and was not read as one."""

    #: What is wrong, and how to write it.
    message: str
    #: Where it stands.
    location: Location
    #: `MALFORMED_REQUIREMENT` if it is surely meant as one, and otherwise `UNREAD_REQUIREMENT`.
    category: Category = Category.MALFORMED_REQUIREMENT
    #: An ID, without any scope. If some spec declares it, this is a mention of it and no fault.
    unless_declared: str = ""


@frozen(kw_only=True)
class Superseded:
    """A retired requirement that names the one which took its place."""

    #: The ID that it had.
    id: str
    #: The ID of its successor as written, which may lack its scope.
    successor: str


@frozen(kw_only=True)
class Background:
    """A spec's text outside its requirements, which may define their terms and limits."""

    #: As reports name it.
    file: str
    #: The line and the text of each paragraph, table row and piece of code.
    passages: tuple[tuple[int, str], ...]


@frozen(kw_only=True)
class Spec:
    """What was read from one file. A reader may subclass it to pass more on to its `combine`."""

    #: In the file's order.
    requirements: tuple[Requirement, ...] = ()
    #: What looks like a requirement and was not read as one.
    faults: tuple[SpecFault, ...] = ()
    #: The features that its requirements belong to.
    features: tuple[Feature, ...] = ()
    #: The retired items that name a successor.
    superseded: tuple[Superseded, ...] = ()
    #: One for each file that has any.
    backgrounds: tuple[Background, ...] = ()


@frozen(kw_only=True)
class SpecFile:
    """All that a reader may depend on, since its answer is cached."""

    #: As reports name it.
    path: str
    #: The absolute path, for layouts that scope IDs by folder.
    place: PurePosixPath
    #: Decoded, with `\n` line ends.
    text: str
    #: A regular expression for a whole ID: use `re.fullmatch`.
    id_pattern: str
    #: The user named this very file, rather than a folder or glob that holds it.
    named: bool


class Claim(Enum):
    """What a file is to the layout that it lies in."""

    SPEC = "spec"
    #: It lies in the layout's folder, and no reader may take it for a spec.
    OTHER = "other"
    #: Like `OTHER`, and it serves only to plan. Editing it runs no test, unless its feature has started.
    PLAN = "plan"


@frozen(kw_only=True)
class SpecReader:
    """A spec format. It takes files by `suffixes`, or by `claim`, which comes first."""

    #: Unique among the installed spec readers.
    name: str
    #: Reads one file.
    read: Callable[[SpecFile], Spec]
    #: The endings of the file names that it takes, in lower case.
    suffixes: tuple[str, ...] = ()
    #: Given an absolute path, and a project that answers for absolute paths. None: not this layout's.
    claim: Callable[[PurePosixPath, Project], Claim | None] | None = None
    #: Joins this reader's files, in path order, where one overlays another.
    combine: Callable[[Sequence[Spec]], Spec] | None = None
    #: Reads the `tasks.md` in the folder of one of this reader's features.
    read_tasks: Callable[[SpecFile], Sequence[Task]] | None = None
    #: Given the text of a task and the requirements of its feature, gives those that the task cites.
    cited_by_task: Callable[[str, Sequence[Requirement]], Iterable[Requirement]] | None = None
    #: The `specs` entries that `init` should write for this project.
    detect: Callable[[Project], Sequence[str]] | None = None
