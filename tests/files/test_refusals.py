"""Where git cannot say what is private, nothing is read."""

import shlex
import subprocess

import pytest
from mkdocs_harness.errors import HarnessError
from mkdocs_harness.files.revision import Revision
from mkdocs_harness.files.worktree import WorkingTree
from processes import AS_A_USER, refusal, run
from support import git, write_files

FILES = {"AGENTS.md": "Be brief.", "app/AGENTS.md": "Be kind.", ".opencode/agents/a.md": "Help."}
COMMANDS = [
    ["build", "-o", "../out"],
    ["export", "-o", "../out", "--include-ignored"],
    ["check", "app"],
    ["dump"],
    ["diff", "HEAD"],
    ["who-can", "bash", "ls"],
    ["init"],
]


@pytest.fixture
def of_another_user(monkeypatch, tmp_path):
    """Has git take each repository for another user's, as only root could make one."""

    def start():
        monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
        monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
        monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")

    return start


@pytest.mark.parametrize("words", COMMANDS, ids=lambda words: words[0])
def test_another_users_repository_stops_each_command(
    project, cli, monkeypatch, of_another_user, words
):
    root = project(FILES, commit=True)
    monkeypatch.chdir(root.rename(root.with_name("my project")))
    of_another_user()
    result = cli(*words)
    assert result.exit_code == 2
    assert "belongs to another user" in result.stderr
    assert not root.with_name("out").exists()
    subprocess.run(shlex.split(result.stderr.partition("run: ")[2]), check=True)
    assert cli(*words).exit_code == 0


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ({".git/index": "broken"}, "index"),
        ({".git/config": "[core"}, "bad config line"),
        ({".git/HEAD": "broken"}, "not a git repository"),
        ({".opencode/.git": "gitdir: /nowhere"}, r"\.opencode: not a git repository: /nowhere"),
    ],
)
def test_a_damaged_repository_is_named_with_gits_complaint(project, damage, cause):
    root = project(FILES, commit=True)
    write_files(root, damage)
    with pytest.raises(HarnessError, match=f"Cannot read the git repository .*{cause}"):
        WorkingTree(root).walk(".opencode")


def test_a_repository_needs_git(project, monkeypatch):
    root = project(FILES)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(HarnessError, match=r"git is not installed\. Put git on PATH"):
        WorkingTree(root)


@pytest.mark.parametrize("ignores", [".git/info/exclude", ".gitignore", ".opencode/.gitignore"])
def test_an_ignore_file_that_git_cannot_read_stops_the_export(project, tmp_path, ignores):
    root = project({**FILES, ignores: "a.md"})
    (root / ignores).chmod(0)
    line = refusal(run("export", root, "-o", tmp_path / "out", before=AS_A_USER))
    assert f"'{ignores}': Permission denied" in line


def test_a_lost_object_is_not_taken_for_a_partial_clone(project):
    root = project(FILES, commit=True)
    id = git(root, "rev-parse", "HEAD:AGENTS.md")
    (root / ".git/objects" / id[:2] / id[2:]).unlink()
    assert Revision(root, "HEAD").read("AGENTS.md") == FILES["AGENTS.md"]  # by its hash, from disk
    write_files(root, {"AGENTS.md": "Edited since."})
    with pytest.raises(HarnessError, match=r"AGENTS\.md of commit \w+ is lost or damaged"):
        Revision(root, "HEAD").read("AGENTS.md")
