"""Asks git. Nothing here changes the repository, its index or its working tree."""

import contextlib
import os
import subprocess
from collections.abc import Callable, Iterable, Iterator

from shallnot.model.base import MAX_FILE_BYTES, NoVerdictError

# A replacement object could make an earlier commit read as anything.
_GIT = ("git", "--no-replace-objects", "--no-optional-locks", "-c", "core.fsmonitor=false")


class GitError(NoVerdictError):
    """Git is missing, or refused."""


class Git:
    """Runs git in one folder."""

    def __init__(self, folder: str) -> None:
        self._command = (*_GIT, "-C", folder)

    def run(self, *arguments: str, stdin: str = "") -> str:
        """What a command prints, without the last line end."""
        return os.fsdecode(self.output(*arguments, stdin=stdin)).removesuffix("\n")

    def output(self, *arguments: str, stdin: str = "") -> bytes:
        try:
            done = subprocess.run(
                [*self._command, *arguments], input=stdin.encode(), capture_output=True, check=False
            )
        except OSError as error:
            raise GitError(f"git cannot be run: {error.strerror}") from None
        if done.returncode:
            first_line = os.fsdecode(done.stderr).strip().partition("\n")[0]
            raise GitError(first_line.removeprefix("fatal: "))
        return done.stdout

    @contextlib.contextmanager
    def running(self, *arguments: str) -> Iterator[Callable[[], str]]:
        """Starts a command, and gives a function that waits for what it prints."""
        try:
            process = subprocess.Popen(
                [*self._command, *arguments], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            )
        except OSError as error:
            raise GitError(f"git cannot be run: {error.strerror}") from None

        def printed() -> str:
            output, _ = process.communicate()
            if process.returncode:
                raise GitError(f"git {arguments[0]} failed")
            return os.fsdecode(output)

        with process:
            yield printed

    def ask(self, *arguments: str) -> str | None:
        """Like `run`, for a command that fails to say no."""
        try:
            return self.run(*arguments)
        except GitError:
            return None

    def start(self, *arguments: str) -> subprocess.Popen[bytes]:
        """Starts a command that answers requests."""
        return subprocess.Popen([*self._command, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def paths(self, command: str, *arguments: str) -> list[str]:
        """The paths that a command prints, unquoted."""
        return self.run(command, "-z", *arguments).split("\0")[:-1]

    def merge_base(self, ref: str) -> str:
        """The commit at which `HEAD` left `ref`."""
        try:
            return self.run("merge-base", "--end-of-options", ref, "HEAD")
        except GitError as error:
            cause = str(error) or "it shares no commit with HEAD"
            fix = "name a ref that exists; in a shallow clone, fetch it with its history"
            raise NoVerdictError(f"cannot compare with {ref}: {cause}; {fix}") from None

    def files_holding(self, texts: Iterable[str], *pathspecs: str) -> list[str]:
        """The text files, tracked or not, that hold any of these texts."""
        patterns = [*("-e", text) for text in texts]
        try:
            return self.paths("grep", "--untracked", "--no-full-name", "-lIF", *patterns, "--", *pathspecs)
        except GitError as error:
            if str(error):
                raise
            return []

    def outside_sparse_checkout(self) -> list[str]:
        if self.ask("config", "--type=bool", "core.sparseCheckout") != "true":
            return []
        entries = self.paths("ls-files", "-t", "--", ":/")
        return [entry.removeprefix("S ") for entry in entries if entry.startswith("S ")]


class Objects:
    """Reads a repository's objects through one git process, and one more for each forked worker."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._processes: dict[int, subprocess.Popen[bytes]] = {}

    def read(self, name: str) -> tuple[str, bytes]:
        """The object's ID, and at most one byte more than `MAX_FILE_BYTES` of it."""
        if os.getpid() not in self._processes:
            self._processes[os.getpid()] = self._git.start("cat-file", "--batch")
        process = self._processes[os.getpid()]
        assert process.stdin
        assert process.stdout
        process.stdin.write(f"{name}\n".encode())
        process.stdin.flush()
        header = process.stdout.readline().split()
        if len(header) != 3:
            raise GitError(f"git does not have the object {name}; fetch the history that holds it")
        size = int(header[2])
        content = process.stdout.read(min(size, MAX_FILE_BYTES + 1))
        unread = size - len(content) + len("\n")
        while unread and (skipped := process.stdout.read(min(unread, 2**20))):
            unread -= len(skipped)
        return header[0].decode(), content

    def close(self) -> None:
        if process := self._processes.pop(os.getpid(), None):
            process.communicate()
