"""Asks git. Nothing here changes the repository, its index or its working tree."""

import os
import subprocess

from shallnot.model.base import MAX_FILE_BYTES, NoVerdictError

# A replacement object could make an earlier commit read as anything.
_GIT = ("git", "--no-replace-objects", "--no-optional-locks", "-c", "core.fsmonitor=false")


class GitError(NoVerdictError):
    """Git is missing, or refused."""


class Git:
    """Runs git in one folder."""

    def __init__(self, folder: str) -> None:
        self._command = (*_GIT, "-C", folder)

    def run(self, *arguments: str) -> str:
        """What a command prints, without the last line end."""
        try:
            done = subprocess.run(
                [*self._command, *arguments], stdin=subprocess.DEVNULL, capture_output=True, check=False
            )
        except OSError as error:
            raise GitError(f"git cannot be run: {error.strerror}") from None
        if done.returncode:
            first_line = os.fsdecode(done.stderr).strip().partition("\n")[0]
            raise GitError(first_line.removeprefix("fatal: "))
        return os.fsdecode(done.stdout).removesuffix("\n")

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

    def count_moves(self) -> int:
        """How many moves of `HEAD` the reflog holds. Outside a repository, none."""
        try:
            return int(self.run("rev-list", "--walk-reflogs", "--count", "HEAD", "--"))
        except GitError:
            return 0

    def moves_since(self, count: int) -> tuple[str, list[tuple[str, str]]]:
        """Where `HEAD` stood after that many moves, and the commit and the reason of each later one."""
        later = self.count_moves() - count
        if not count or later <= 0:
            return "", []
        log = self.run(
            "reflog", "show", "--no-show-signature", f"-{later + 1}", "--format=%H %gs", "HEAD", "--"
        )
        moves = []
        for line in log.split("\n"):
            commit, _, reason = line.partition(" ")
            moves.append((commit, reason))
        return moves[-1][0], moves[:-1]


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
