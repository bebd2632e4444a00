"""What Windows and macOS need, as far as any system can try it."""

import gc
import os
import sys
from types import SimpleNamespace

import click
import pytest
from mkdocs_harness.cli import run
from mkdocs_harness.files import git


def test_on_windows_a_star_in_an_input_stays_a_star(project, monkeypatch, capsys):
    files = {"opencode.json": {"permission": {"bash": {"open*": "deny"}}}}
    monkeypatch.chdir(project(files))
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**{**vars(os), "name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["mkdocs-harness", "explain", "build", "bash", "*.json"])
    for name in ("set_threshold", "freeze"):
        monkeypatch.setattr(gc, name, lambda *_: None)
    with pytest.raises(SystemExit) as ending:
        run()
    assert ending.value.code == 0
    assert "*.json" in capsys.readouterr().out


def test_on_windows_git_is_not_looked_for_in_the_project(project, monkeypatch):
    root = project({"AGENTS.md": "Help."})
    monkeypatch.setattr(git, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(os, "environ", dict(os.environ))
    git.line(root, "version")
    assert "NODEFAULTCURRENTDIRECTORYINEXEPATH" in os.environ


def test_the_harness_is_guarded_in_any_letter_case(project, cli):
    root = project({".opencode/agents/a.md": "Help."})
    result = cli("export", root, "-o", root / ".OpenCode/agents/handbook")
    assert result.exit_code == 2
    assert "part of the harness" in result.stderr
