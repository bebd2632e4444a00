"""`serve` rebuilds once for each edit: it misses none, and never goes round in circles."""

import shutil

import pytest
from mkdocs_harness.site.reading import read_handbook
from mkdocs_harness.site.watch import Watcher
from support import git, write_files

AGENT = ".opencode/agents/a.md"


@pytest.fixture
def root(project):
    return project({AGENT: "Help."}, commit=True)


def watching(tree):
    watcher = Watcher()
    watcher.follow(tree)
    return watcher


def test_an_edit_during_a_build_asks_for_another(root):
    watcher = watching(read_handbook(root).tree)
    assert not watcher.look()
    watcher.pause()
    tree = read_handbook(root).tree
    write_files(root, {AGENT: "Help more."})
    assert not watcher.look()
    watcher.follow(tree)
    assert watcher.look()


def test_a_glance_tells_once_of_an_edit_of_the_files_that_it_is_given(root):
    watcher = watching(read_handbook(root).tree)
    assert not watcher.glance([AGENT])
    write_files(root, {AGENT: "Help more."})
    assert [watcher.glance([one]) for one in ("AGENTS.md", AGENT, AGENT)] == [False, True, False]


def test_a_build_that_fails_is_tried_again_only_after_another_edit(root):
    tree = read_handbook(root).tree
    watcher = watching(tree)
    for text in ("Help more.", "Help still more."):
        write_files(root, {AGENT: text})
        assert watcher.look()
        watcher.pause()
        watcher.follow(tree)
        assert not watcher.look()


def test_a_folder_that_goes_and_returns_is_two_edits(root):
    reading = read_handbook(root)
    watcher = watching(reading.tree)
    shutil.rmtree(root)
    assert watcher.look()
    watcher.follow(read_handbook(root, previous=reading).tree)
    assert not watcher.look()
    write_files(root, {AGENT: "Back."})
    assert watcher.look()


def test_a_commit_counts_also_in_a_linked_worktree(root):
    git(root, "worktree", "add", "../linked")
    for folder in (root, root.parent / "linked"):
        watcher = watching(read_handbook(folder).tree)
        assert not watcher.look()
        git(folder, "commit", "--allow-empty", "-m", "later")
        assert watcher.look()
