"""Which two harnesses are compared."""

import json

import pytest
from support import commit, git, write_files

LOCKED = {"opencode.json": {"permission": {"webfetch": "deny"}}}
OPEN = {"opencode.json": {}}


@pytest.fixture
def effects(cli):
    def run(root, *revisions):
        result = cli("diff", *revisions, "--root", root, "--format", "json")
        assert result.exit_code == 0, result.output
        return {one["name"]: one["effect"] for one in json.loads(result.stdout)["changes"]}

    return run


def test_ranges(project, effects):
    root = project(LOCKED, commit=True)
    git(root, "branch", "topic")
    commit(root, {"AGENTS.md": "Only on main."})
    git(root, "switch", "-q", "topic")
    commit(root, OPEN)
    write_files(root, {".opencode/commands/go.md": "Not committed."})
    assert effects(root, "main", "topic") == effects(root, "main..topic")
    assert effects(root, "main", "topic")["AGENTS.md"] == "removed"
    assert set(effects(root, "main...HEAD").values()) == {"widened"}
    assert set(effects(root, "main...").values()) == {"widened", "added"}


def test_a_subfolder_of_a_linked_worktree(project, effects):
    root = project({"app/opencode.json": LOCKED["opencode.json"]}, commit=True)
    git(root, "worktree", "add", "-q", "../linked")
    app = root.parent / "linked" / "app"
    write_files(app, OPEN)
    assert effects(app, "main")["build"] == "widened"


def test_a_harness_that_is_a_submodule(project, effects):
    shared, root = project(LOCKED, commit=True), project({"README.md": "Hi."})
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", str(shared), ".opencode")
    commit(root, {})
    assert effects(root, "HEAD") == {}
    commit(root / ".opencode", OPEN)
    commit(root, {})
    assert effects(root, "HEAD~", "HEAD")["build"] == "widened"


def test_one_side_may_have_no_harness(edited, effects, cli):
    assert effects(edited({"README.md": "Hi."}, LOCKED), "HEAD")["build"] == "narrowed"
    assert effects(edited(LOCKED, {"opencode.json": None}), "HEAD")["build"] == "widened"
    result = cli("diff", "HEAD", "--root", edited({"README.md": "Hi."}, {}))
    assert result.exit_code == 2
    assert "No OpenCode harness" in result.stderr


def test_a_shallow_clone_is_told_what_to_fetch(project, cli):
    root = project(LOCKED, commit=True)
    commit(root, OPEN)
    git(root.parent, "clone", "-q", "--depth=1", root.as_uri(), "shallow")
    result = cli("diff", "HEAD~", "--root", root.parent / "shallow")
    assert result.exit_code == 2
    assert "git fetch --unshallow origin" in result.stderr
