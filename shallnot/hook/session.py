"""One call of the hook, with what is remembered of its conversation."""

import contextlib
import time
from collections.abc import Iterator

from attrs import evolve

from shallnot.files.paths import find_upward
from shallnot.files.state import StateFolder, name_for
from shallnot.hook.records import Conversation, Progress
from shallnot.model.harnesses import HookEvent
from shallnot.model.settings import CONFIG_NAME
from shallnot.plugins.registry import Registry


class Session:
    """`directory` is where the agent works, as an absolute path with no link in it."""

    def __init__(self, event: HookEvent, directory: str, registry: Registry, seconds: float) -> None:
        self.event = event
        self.directory = directory
        self.registry = registry
        self.began_at = time.time()
        #: The time of `time.monotonic` by which the hook must answer.
        self.deadline = time.monotonic() + seconds
        #: The project that the directory lies in, if any.
        self.root = find_upward(CONFIG_NAME, directory)
        self.state = StateFolder()
        self.name = name_for("conversation", event.conversation or self.root or directory)
        self.conversation = Conversation()
        self.is_remembered = False

    @contextlib.contextmanager
    def resumed(self) -> Iterator[None]:
        """Takes the conversation's lock, and loads what is remembered of it."""
        with self.state.locked(self.name, self.deadline):
            if remembered := self.state.load(self.name):
                self.conversation = remembered
                self.is_remembered = True
            yield

    def note_as_latest(self, root: str) -> None:
        self.state.save(name_for("latest", root), self.name)

    def latest_in(self, root: str) -> Conversation | None:
        """The conversation that last began a turn in this project."""
        name = self.state.load(name_for("latest", root))
        if name is None:
            return None
        conversation: Conversation | None = self.state.load(name)
        return conversation

    def progress_in(self, root: str) -> Progress:
        return self.conversation.projects.get(root, Progress())

    def save(self, conversation: Conversation) -> None:
        self.conversation = conversation
        self.state.save(self.name, conversation)

    def save_progress(self, root: str, progress: Progress) -> None:
        watched = [other for other in self.conversation.watched if other != root]
        if progress.turn.is_open or progress.turn.start:
            watched.append(root)
        projects = {**self.conversation.projects, root: progress}
        self.save(evolve(self.conversation, projects=projects, watched=tuple(watched), began_outside=None))
