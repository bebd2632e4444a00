"""Where the workflow installs this package from."""

import json
from types import SimpleNamespace

import pytest
from mkdocs_harness.errors import HarnessError
from mkdocs_harness.scaffold import source
from support import git

PACKAGE = {"pyproject.toml": "[project]\n"}
COMMIT = "a" * 40
GIT = {"vcs_info": {"vcs": "git", "commit_id": COMMIT, "requested_revision": "main"}}


@pytest.fixture
def installed(monkeypatch, tmp_path):
    def find(record, top=tmp_path):
        package = SimpleNamespace(read_text=lambda _: record and json.dumps(record))
        monkeypatch.setattr(source, "distribution", lambda _: package)
        return source.installed_source(top)

    return find


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        (
            {"url": "https://example.com/a/b.git", **GIT},
            f"git+https://example.com/a/b.git@{COMMIT}",
        ),
        ({"url": "https://me:pw@example.com/a/b", **GIT}, f"git+https://example.com/a/b@{COMMIT}"),
        (
            {"url": "ssh://git@example.com/a/b.git", "subdirectory": "c", **GIT},
            f"git+https://example.com/a/b@{COMMIT}#subdirectory=c",
        ),
        (
            {"url": "https://example.com/a.whl", "archive_info": {"hashes": {"sha256": "f0"}}},
            "https://example.com/a.whl#sha256=f0",
        ),
        ({"url": "https://example.com/a.whl?token=t", "archive_info": {}}, None),
        ({"url": "https://me:12/34@example.com/a/b", **GIT}, None),
        ({"url": "file:///gone", "dir_info": {}}, None),
        (None, None),
    ],
)
def test_from_the_installers_record(installed, record, expected):
    found = installed(record)
    assert (found and found.requirement) == expected


def test_a_checkout_stands_for_its_remote(installed, project):
    checkout = project(PACKAGE, commit=True)
    record = {"url": checkout.as_uri(), "dir_info": {}}
    assert installed(record) is None
    git(checkout, "remote", "add", "origin", "/a/local/folder")
    assert installed(record) is None
    git(checkout, "remote", "set-url", "origin", "git@example.com:a/b.git")
    commit = git(checkout, "rev-parse", "HEAD")
    assert installed(record).requirement == f"git+https://example.com/a/b@{commit}"
    assert installed(record).caveat.startswith("Push")
    git(checkout, "update-ref", "refs/remotes/origin/main", commit)
    assert not installed(record).caveat.startswith("Push")


def test_a_path_inside_the_repository_unless_git_ignores_it(installed, project):
    top = project({"my tools/pyproject.toml": "", "dist/a.whl": "", ".gitignore": "dist\n"})
    assert installed({"url": (top / "my tools").as_uri()}, top).requirement == "./my tools"
    assert installed({"url": (top / "dist/a.whl").as_uri()}, top) is None


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("git+https://example.com/a/b@v1", "git+https://example.com/a/b@v1"),
        ("https://example.com/a/b", "git+https://example.com/a/b"),
        ("git+ssh://git@example.com/a/b@v1", "git+ssh://git@example.com/a/b@v1"),
        ("mkdocs-harness @ https://example.com/a.whl", "https://example.com/a.whl"),
        ("vendor/a.whl", "./vendor/a.whl"),
    ],
)
def test_a_given_source(project, monkeypatch, given, expected):
    top = project({"vendor/a.whl": ""})
    monkeypatch.chdir(top)
    assert source.given_source(given, top).requirement == expected


@pytest.mark.parametrize(
    "given",
    [
        "",
        "mkdocs-harness",
        "mkdocs-harness==0.1.0",
        "git+https://hunter2@example.com/a/b",
        "git+ssh://git:hunter2@example.com/a/b",
        "git+https://me:hunter2/x@example.com/a/b",
        "https://example.com/a.whl?token=hunter2",
    ],
)
def test_a_bare_name_or_a_credential_is_refused(tmp_path, monkeypatch, given):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(HarnessError, match="--source") as error:
        source.given_source(given, tmp_path)
    assert "hunter2" not in str(error.value)
