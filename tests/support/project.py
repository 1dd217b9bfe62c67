"""A scratch project, and the real `shallnot` command run in it."""

import json
import os
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

REPOSITORY = Path(__file__).parents[2]
SCRIPTS = Path(sys.executable).parent


@dataclass
class Run:
    code: int
    out: str
    err: str

    @cached_property
    def json(self):
        assert self.out, f"exit {self.code}: {self.err}"
        return json.loads(self.out)

    @property
    def coverage(self):
        return {each["id"]: each["coverage"] for each in self.json["requirements"]}

    @property
    def blocking(self):
        """The categories of the blocking findings, sorted."""
        return sorted(each["category"] for each in self.json["findings"] if each["blocking"])

    @property
    def categories(self):
        """The categories of all findings but `untagged_test`, sorted."""
        return sorted(
            each["category"] for each in self.json["findings"] if each["category"] != "untagged_test"
        )

    def findings(self, category):
        return [each for each in self.json["findings"] if each["category"] == category]

    def places(self, category):
        """`file:line` of each finding in a category."""
        return [":".join(map(str, each["location"].values())) for each in self.findings(category)]

    @property
    def refusal(self):
        """The message of a run that kept every promise of exit 2."""
        assert self.code == 2, self
        assert self.out == "", self
        assert "shallnot: error: " in self.err
        assert "Traceback" not in self.err
        assert "crashed in" not in self.err
        return self.err[self.err.index("shallnot: error: ") :]


class Project:
    def __init__(self, root):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)
        user = self.root.parent / "user"
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("PYTEST_", "GIT_", "GITHUB_", "CLAUDE"))
            # Without bytecode, every run would compile shallnot again.
            and name not in ("CI", "NO_COLOR", "PYTHONDONTWRITEBYTECODE")
        }
        self.environment = inherited | {
            "PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}",
            "XDG_CACHE_HOME": str(user / "cache"),
            "XDG_STATE_HOME": str(user / "state"),
            "GIT_CONFIG_GLOBAL": os.devnull,
            **{f"GIT_{role}_NAME": "test" for role in ("AUTHOR", "COMMITTER")},
            **{f"GIT_{role}_EMAIL": "test@example.com" for role in ("AUTHOR", "COMMITTER")},
        }

    def write(self, files):
        """Text is dedented, bytes are written as they are, and None deletes."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.unlink()
            elif isinstance(content, bytes):
                path.write_bytes(content)
            else:
                path.write_bytes(textwrap.dedent(content).removeprefix("\n").encode())
        return self

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def append(self, name, text):
        with (self.root / name).open("ab") as file:
            file.write(text.encode())
        return self

    def replace(self, name, old, new):
        text = self.read(name)
        assert old in text, f"{name} does not hold {old!r}"
        (self.root / name).write_bytes(text.replace(old, new).encode())

    def files(self):
        """The bytes of every file, to compare before and after."""
        return {
            str(path.relative_to(self.root)): path.read_bytes()
            for path in self.root.rglob("*")
            if path.is_file()
        }

    def call(self, *command, cwd=".", stdin="", env=None, timeout=600):
        """Runs any program."""
        done = subprocess.run(
            [str(part) for part in command],
            cwd=self.root / cwd,
            input=stdin if isinstance(stdin, bytes) else stdin.encode(),
            env=self.environment | (env or {}),
            capture_output=True,
            timeout=timeout,
            check=False,
        )
        return Run(done.returncode, done.stdout.decode(), done.stderr.decode(errors="replace"))

    def run(self, *arguments, **options):
        return self.call(SCRIPTS / "shallnot", *arguments, **options)

    def check(self, *arguments, **options):
        return self.run("check", "--format", "json", *arguments, **options)

    def gate(self, *arguments, **options):
        return self.run("gate", "--format", "json", *arguments, **options)

    def git(self, *arguments, cwd="."):
        run = self.call("git", *arguments, cwd=cwd)
        assert run.code == 0, run.err
        return run.out.strip()

    def commit(self, message="Work"):
        """Commits everything, making the repository first if need be."""
        if not (self.root / ".git").exists():
            self.git("init", "-q", "-b", "main")
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")
