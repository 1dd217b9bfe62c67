"""The guards in reading a disk, a commit and what was stored."""

import os
import pickle

import pytest

from shallnot.api import Location
from shallnot.files import store
from shallnot.files.git_tree import open_commit
from shallnot.files.tree import DiskTree, content_digest

SOFTER = {"specs/a.md": "- REQ-1~1: THE SYSTEM MAY add.\n"}


@pytest.mark.verifies("GATE-7~1")
def test_a_file_that_changes_within_one_tick_of_the_clock_is_hashed_again(project):
    tree = DiskTree(project.write({"a": "one"}).root)
    stamp = tree.stamp("a")
    assert tree.digest("a", stamp) == content_digest(b"one")
    project.write({"a": "two"})
    assert tree.digest("a", stamp) == content_digest(b"two")


def test_a_stored_file_can_build_records_and_call_nothing(tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    assert store.thaw(store.freeze(Location(file="a"))) == Location(file="a")
    with pytest.raises(pickle.UnpicklingError):
        store.thaw(store.freeze(Trap()))
    assert not (tmp_path / "made").exists()


@pytest.mark.verifies("CHANGE-1~1")
def test_a_replaced_commit_is_read_as_it_really_is(green):
    base = green.commit()
    softened = green.write(SOFTER).commit()
    green.git("replace", f"{base}:specs/a.md", f"{softened}:specs/a.md")
    assert "MAY" in green.git("show", f"{base}:specs/a.md")
    assert green.check("--since", base).blocking == ["statement_changed"]


@pytest.mark.verifies("CHANGE-1~1")
def test_links_in_a_commit_are_followed(project):
    project.write({"kept/a.md": "one"})
    (project.root / "folder").symlink_to("kept")
    (project.root / "file.md").symlink_to("folder/a.md")
    base = project.commit()
    project.write({"kept/a.md": "two"})
    with open_commit(base, DiskTree(project.root)) as tree:
        assert tree.read("file.md") == b"one"
        assert tree.entries("folder") == (["a.md"], [])
