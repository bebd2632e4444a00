"""Plain helpers for tests."""

import json
import subprocess
from pathlib import Path

from mkdocs_harness.model import Generation, Harness
from mkdocs_harness.opencode.dialect import dialect_of
from mkdocs_harness.opencode.loader import Loader

REPOSITORY = Path(__file__).parent.parent
EXAMPLE = REPOSITORY / "example"
# For tests of how a site is put together: these sections are most of a small harness's pages.
FEW_PAGES = {"mkdocs-harness.yml": "hide: [guide, security, budget, report, config, lifecycle]"}


def write_files(root, files):
    """Text and bytes are written as they are, a dict as JSON, a Path as a link; None deletes."""
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if content is None:
            path.unlink()
        elif isinstance(content, Path):
            path.symlink_to(content)
        else:
            text = json.dumps(content, indent=2) if isinstance(content, dict) else content
            path.write_bytes(text.encode() if isinstance(text, str) else text)


def git(root, *words):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    command = ["git", "-C", str(root), *identity, "-c", "maintenance.auto=false", *words]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def commit(root, files):
    """Write and commit the files, and return the commit's id."""
    write_files(root, files)
    git(root, "add", "-A")
    git(root, "commit", "-qm", "next")
    return git(root, "rev-parse", "HEAD")


def bare_harness(generation=1, **fields):
    """A Harness with only these fields, for judging rules that are written out in a test."""
    toolset = dialect_of(generation).toolset
    return Harness(name="app", generation=Generation(generation), toolset=toolset, **fields)


def script_loader(generation=1):
    """A Loader for a script that is written out in a test. It reads no file."""
    return Loader(None, dialect_of(generation))
