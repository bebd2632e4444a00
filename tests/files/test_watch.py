"""`stamp` changes when an answer of the tree would, and only then."""

from pathlib import Path

import pytest
from mkdocs_harness.files import stamps, worktree
from mkdocs_harness.files.worktree import WorkingTree
from support import git, write_files

FILES = {
    "agents/a.md": "a",
    "agents/linked.md": Path("../shared/b.md"),
    "shared/b.md": "b",
    "src/main.py": "",
}


@pytest.fixture(params=["just written", "written long ago"])
def tree(request, project, monkeypatch):
    if request.param == "written long ago":
        monkeypatch.setattr(stamps, "_CLOCK_STEP_NS", 0)
    tree = WorkingTree(project(FILES))
    for path in [*tree.walk("agents"), "opencode.json", "commands/go.md"]:
        tree.read(path)
    tree.named("AGENTS.md")
    tree.search(lambda name: name.endswith(".mdc"))
    tree.index.below("src")
    return tree


@pytest.mark.parametrize(
    "edit",
    [
        {"agents/a.md": "changed"},
        {"agents/a.md": None},
        {"agents/a.md": None, "agents/renamed.md": "a"},
        {"agents/team/new.md": ""},
        {"shared/b.md": "changed"},
        {"opencode.json": "{}"},
        {"commands/go.md": ""},
        {"src/deep/AGENTS.md": ""},
        {"rules/deep/y.mdc": ""},
        {".gitignore": "a.md"},
    ],
    ids=str,
)
def test_an_edit_of_the_harness_shows(tree, edit):
    write_files(tree.top, edit)
    assert tree.stamp() != ()


def test_other_edits_do_not(tree):
    others = ["src/main.py", "src/new.py", "shared/c.md", "agents/node_modules/x/AGENTS.md"]
    write_files(tree.top, dict.fromkeys(others, "changed"))
    assert tree.stamp() == ()


def test_each_further_edit_gives_another_stamp(tree):
    write_files(tree.top, {"agents/a.md": "one"})
    first = tree.stamp()
    assert tree.stamp() == first
    write_files(tree.top, {"agents/a.md": "one, two"})
    assert tree.stamp() != first


def answers(tree):
    paths = [*tree.walk("agents"), "opencode.json", "src/main.py", "agents/local.md"]
    return [(path, tree.read(path), tree.real(path)) for path in paths], tree.left_out


@pytest.fixture
def settled(project, monkeypatch):
    monkeypatch.setattr(stamps, "_CLOCK_STEP_NS", 0)
    root = project({**FILES, ".gitignore": "local.md", "agents/local.md": "mine"}, commit=True)
    write_files(root, {"agents/new.md": "untracked"})
    tree = WorkingTree(root)
    answers(tree)
    return tree


@pytest.mark.parametrize(
    "edit",
    [
        {"agents/a.md": "b"},
        {"shared/b.md": "changed"},
        {"agents/a.md": None},
        {"agents/team/new.md": ""},
        {"agents/linked.md": None, "agents/link.md": Path("a.md")},
        {"opencode.json": "{}"},
        {".gitignore": "new.md"},
        {".git/info/exclude": "new.md"},
        ("add", "--force", "agents/local.md"),
    ],
    ids=str,
)
def test_a_tree_that_takes_over_answers_as_a_new_one(settled, edit):
    before = answers(settled)
    write_files(settled.top, edit) if isinstance(edit, dict) else git(settled.top, *edit)
    assert answers(WorkingTree(settled.top, earlier=settled)) == answers(WorkingTree(settled.top))
    assert answers(WorkingTree(settled.top)) != before


def test_a_file_that_nobody_had_asked_for_is_found_after_a_take_over(settled):
    write_files(settled.top, {"src/other.py": "new"})
    assert WorkingTree(settled.top, earlier=settled).read("src/other.py") == "new"


def test_a_tree_that_takes_over_opens_only_the_edited_file_and_watches_all(settled, monkeypatch):
    opened, real = [], worktree.FileIO
    monkeypatch.setattr(worktree, "FileIO", lambda path: opened.append(path) or real(path))
    write_files(settled.top, {"agents/a.md": "changed"})
    tree = WorkingTree(settled.top, earlier=settled)
    answers(tree)
    assert ([Path(one).name for one in opened], tree.stamp()) == (["a.md"], ())
    write_files(settled.top, {"shared/b.md": "changed"})
    assert tree.stamp() != ()
    assert [tree.has_edit_of([f"agents/{one}.md"]) for one in ("a", "linked")] == [False, True]


@pytest.mark.parametrize("path", ["shared/later.md", "commands/go.md", "opencode.json"])
def test_what_is_missing_is_still_watched_after_a_take_over(settled, path):
    write_files(settled.top, {"agents/dead.md": Path("../shared/later.md")})
    tree = None
    for _ in range(3):
        tree = WorkingTree(settled.top, earlier=tree)
        assert (tree.walk("commands"), tree.read("opencode.json")) == ([], None)
        assert "agents/dead.md" not in tree.walk("agents")
    write_files(settled.top, {path: "{}"})
    assert tree.stamp() != ()


def test_a_file_just_written_is_read_again_though_it_looks_the_same(project, monkeypatch):
    root, real = project(FILES), stamps._signature
    frozen = {str(root / "agents/a.md"): real(str(root / "agents/a.md"))}
    monkeypatch.setattr(stamps, "_signature", lambda path: frozen.get(path) or real(path))
    monkeypatch.setattr(stamps, "_CLOCK_STEP_NS", 10**12)
    earlier = WorkingTree(root)
    assert earlier.read("agents/a.md") == "a"
    write_files(root, {"agents/a.md": "b"})
    assert WorkingTree(root, earlier=earlier).read("agents/a.md") == "b"
