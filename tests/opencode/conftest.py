import pytest
from mkdocs_harness.files.worktree import WorkingTree
from mkdocs_harness.opencode.load import load_harness


@pytest.fixture
def load(project):
    """The Harness of some files, with OpenCode started in the subfolder `start`."""

    def read(files, start="", **options):
        return load_harness(WorkingTree(project(files) / start), **options)

    return read
