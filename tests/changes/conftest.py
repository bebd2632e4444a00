"""A committed harness, and an edit of it."""

import json

import pytest
from support import write_files


@pytest.fixture
def edited(project):
    """Commit some files, write others over them, and return the folder."""

    def make(before, after):
        root = project(before, commit=True)
        write_files(root, after)
        return root

    return make


@pytest.fixture
def compared(edited, cli):
    """What `diff HEAD` prints for an edit."""

    def run(before, after, *options):
        return cli("diff", "HEAD", "--root", edited(before, after), *options)

    return run


@pytest.fixture
def diffed(compared):
    """The same as JSON, with each change under "kind/name"."""

    def run(before, after):
        result = compared(before, after, "--format", "json")
        assert result.exit_code == 0, result.output
        document = json.loads(result.stdout)
        changes = {f"{one['kind']}/{one['name']}": one for one in document["changes"]}
        return {**document, "changes": changes}

    return run


@pytest.fixture
def told(compared):
    """The same as text, on one line."""
    return lambda before, after: " ".join(compared(before, after).stdout.split())
