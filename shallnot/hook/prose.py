"""Tells documents that only people read from those that the code or the tests may read."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator

from shallnot.files.git import GitError
from shallnot.files.paths import is_source
from shallnot.files.text import decode_loosely
from shallnot.gate.edits import is_hidden
from shallnot.hook.checkout import Checkout
from shallnot.hook.plans import edited_folders, plan_files
from shallnot.hook.snapshot import is_document
from shallnot.model.settings import CONFIG_NAME

# Every folder may have one of these, so code that names the folder does not mean them.
_ABOUT_ITS_FOLDER = re.compile(
    r"(?i)(?:readme|change(?:log|s)|contributing|licen[cs]e|security|agents|claude)\b"
)
# A comment, or a line of a package's metadata. `//go:embed` and `#[doc = ...]` only look like comments.
_NOT_CODE = re.compile(
    r"""(?i)\s*(?://(?!go:)|#(?!!?\[)|/?\*|--\s|["']?(?:readme|licen[cs]e|long.description))"""
)
_ADDRESS = re.compile(r"\w+://\S+")


def needs_tests(
    checkout: Checkout, edited: Collection[str], specs: Collection[str], roots: Iterable[str]
) -> bool:
    """Whether an edit of these files can change what the tests do."""
    tree = checkout.workspace.tree
    plans = plan_files(checkout.workspace, edited)
    paths = [path for path in edited if path not in plans]
    others = [path for path in paths if path not in specs]
    if not all(map(is_document, others)):
        return True
    # In a test root, a document may be a fixture. A root that is the whole project says nothing of that.
    if any(root != "." and tree.is_within(path, root) for root in roots for path in others):
        return True
    names = set(map(posixpath.basename, paths))
    names.update(f"*{posixpath.splitext(path)[1]}" for path in others)
    folders = {
        *path.split("/")[:-1] for path in others if not _ABOUT_ITS_FOLDER.match(posixpath.basename(path))
    }
    folders.discard("..")
    # A feature's files have common names, so only its folder's name shows that code reads them.
    features = checkout.workspace.inventory.features
    contracts = [path for path in plans if not (is_document(path) or is_hidden(posixpath.basename(path)))]
    folders.update(map(posixpath.basename, edited_folders(features, contracts)))
    if not (names or folders):
        return False
    mention = _mention_of(names, folders)
    lines = _lines_of_code(checkout, names | folders)
    return any(mention.search(_ADDRESS.sub("", line)) for line in lines if not _NOT_CODE.match(line))


def _mention_of(names: Collection[str], folders: Collection[str]) -> re.Pattern[str]:
    """Matches a file's name, or a folder's where it stands as a path."""
    patterns = [rf"(?<![\w-]){re.escape(name)}\b" for name in names]
    for folder in map(re.escape, folders):
        patterns.append(rf"""["'`/]{folder}["'`/]|(?<![\w.-]){folder}/|embed .*\b{folder}\b""")
    return re.compile("|".join(patterns))


def _lines_of_code(checkout: Checkout, words: Collection[str]) -> Iterator[str]:
    """The test commands, and those lines of the repository's code and settings that hold any of the words."""
    workspace = checkout.workspace
    yield from (command.run for command in workspace.settings.test_commands)
    candidates: Iterable[str] = checkout.snapshot.files
    try:
        if (
            CONFIG_NAME not in checkout.snapshot.untracked
            or checkout.git.ask("check-ignore", CONFIG_NAME) is None
        ):
            candidates = checkout.git.files_holding(words, ":/")
    except GitError:
        pass
    for path in candidates:
        if is_source(path) and not is_hidden(path) and path != CONFIG_NAME and workspace.tree.is_file(path):
            text = decode_loosely(workspace.tree.read(path))
            yield from (line for line in text.split("\n") if any(word in line for word in words))
