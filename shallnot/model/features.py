"""Features: requirements that are written together, and then built task by task."""

import posixpath

from attrs import frozen

from shallnot.model.settings import TASKS_NAME


@frozen(kw_only=True)
class Task:
    """One item with a checkbox in a feature's task list."""

    #: Its first line.
    title: str
    #: All that it holds, apart from other tasks.
    text: str
    #: Its box is ticked.
    done: bool = False
    #: The feature can be finished without it.
    optional: bool = False
    #: The IDs of the requirements that it cites. shallnot fills this in.
    cites: frozenset[str] = frozenset()


@frozen(kw_only=True)
class Feature:
    """A folder with requirements and a task list: a feature, or a change to the live requirements."""

    #: For people.
    name: str
    #: As reports name it.
    folder: str
    #: Its requirements may replace those of other specs, once they are due.
    is_change: bool = False
    #: The IDs of the requirements that it removes.
    removes: tuple[str, ...] = ()
    #: shallnot fills this in.
    tasks: tuple[Task, ...] = ()
    #: Work on it has begun. shallnot fills this in.
    started: bool = False

    @property
    def tasks_file(self) -> str:
        """Where its task list is, or would be."""
        return posixpath.normpath(f"{self.folder}/{TASKS_NAME}")

    @property
    def ticks(self) -> int:
        """How many of its tasks are done."""
        return sum(task.done for task in self.tasks)

    @property
    def open_tasks(self) -> list[Task]:
        """The tasks that must still be done."""
        return [task for task in self.tasks if not (task.done or task.optional)]

    @property
    def is_finished(self) -> bool:
        """Whether its task list says that all of it is built."""
        return self.ticks > 0 and not self.open_tasks

    def holds(self, path: str) -> bool:
        """Whether a file lies in its folder."""
        if self.folder == ".":
            return not path.startswith("../")
        return path.startswith(f"{self.folder}/")
