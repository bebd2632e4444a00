import pytest
from mkdocs_harness.files.worktree import WorkingTree
from mkdocs_harness.opencode.load import load_harness


@pytest.fixture
def load(project, quick_project):
    """The Harness of some files, with OpenCode started in the subfolder `start`."""

    def read(files, start="", **options):
        root = project(files) / start if start else quick_project(files)
        return load_harness(WorkingTree(root), **options)

    return read
