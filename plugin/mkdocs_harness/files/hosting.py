"""Links from a place in the project to the same line on the repository's host."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, urlsplit

from mkdocs_harness.errors import HarnessError
from mkdocs_harness.files import disk, git
from mkdocs_harness.files.objects import Commit
from mkdocs_harness.files.repository import locate
from mkdocs_harness.files.revision import Revision
from mkdocs_harness.files.worktree import WorkingTree
from mkdocs_harness.model import Source

_SCP_LIKE = re.compile(r"(?:[^@/]+@)?([\w.-]{2,}):(?!//)/?(.*)")  # git@host:team/repo
_PUBLIC = ("github.com", "gitlab.com", "bitbucket.org", "codeberg.org")
_GITEA = re.compile("gitea|forgejo|codeberg")
_BITBUCKET_SERVER = re.compile(r".*/(?:projects|users)/[^/]+/repos/[^/]+")
# A host shows these as pages, which have no lines.
_RENDERED = (".md", ".mdx", ".markdown", ".rst", ".adoc", ".asciidoc", ".org", ".csv", ".tsv")


class _Hosted(NamedTuple):
    repository: str
    commit: str
    path: str


class Checkout(NamedTuple):
    """The commit that a working tree stands at."""

    commit: str
    is_edited: bool


class Hosting:
    """Remembers each answer, so make a new one for each build."""

    def __init__(self, root: Path, repo_url: str | None = None) -> None:
        self._root = root
        self._files: dict[str, _Hosted | None] = {}
        self._addresses: dict[str, str | None] = {}  # by the repository's place in the project
        if repo_url and (address := web_address(repo_url)):
            self._addresses[""] = address

    def url(self, source: Source) -> str | None:
        """None if no host is known, or the file differs from the last commit."""
        hosted = self._hosted(source.path)
        return line_address(*hosted, source.line) if hosted else None

    def file_url(self, path: str, fragment: str = "") -> str | None:
        """A whole file or folder, as the last commit has it."""
        if not (head := self._head):
            return None
        file = path if head.origin(path) else next(iter(head.walk(path)), path)
        if not ((origin := head.origin(file)) and (address := self._address(origin[0]))):
            return None
        page = _file_address(address, origin[0].id, origin[1].removesuffix(file[len(path) :]))
        return page + (fragment and f"#{quote(fragment, safe='%')}")

    def history(self, source: Source) -> str | None:
        """Who last changed the line, and in which commit."""
        hosted = self._hosted(source.path)
        return history_address(*hosted, source.line) if hosted else None

    def checkout(self, files: Iterable[str], folders: Iterable[str]) -> Checkout | None:
        """It is edited if one of the files differs, or one has gone from the folders."""
        if not (head := self._head):
            return None
        gone = (path for one in folders for path in head.walk(one) if not self._disk.is_file(path))
        paths = chain(sorted(files, key=self._changed_at, reverse=True), gone)
        is_edited = any(head.fingerprint(path) != self._disk.fingerprint(path) for path in paths)
        return Checkout(head.commit, is_edited)

    def _changed_at(self, path: str) -> int:
        """The file that was saved last is the likeliest to differ."""
        try:
            return os.lstat(disk.name_of(self._root, path)).st_mtime_ns
        except (OSError, ValueError):
            return 0

    def _hosted(self, path: str) -> _Hosted | None:
        if path not in self._files:
            try:
                self._files[path] = self._find(path)
            except git.GitError:
                raise
            except HarnessError:  # the committed file is too large, or was not fetched
                self._files[path] = None
        return self._files[path]

    def _find(self, path: str) -> _Hosted | None:
        if not (self._head and (origin := self._head.origin(path))):
            return None
        commit, inner = origin
        address = self._address(commit)
        # Compared here, since `git status` would run the filters that the project names.
        if address and self._head.read_bytes(path) == self._disk.read_bytes(path):
            return _Hosted(address, commit.id, inner)
        return None

    def _address(self, commit: Commit) -> str | None:
        if commit.place not in self._addresses:
            rows = [
                row.split("\t") for row in git.line(commit.repository, "remote", "-v").split("\n")
            ]
            rows.sort(key=lambda row: row[0] != "origin")
            remotes = (row[-1].partition(" (fetch)")[0] for row in rows if " (fetch)" in row[-1])
            self._addresses[commit.place] = next(filter(None, map(web_address, remotes)), None)
        return self._addresses[commit.place]

    @cached_property
    def _head(self) -> Revision | None:
        top, _, in_git = locate(self._root)
        return Revision(self._root, "HEAD") if in_git and git.commit_id(top, "HEAD") else None

    @cached_property
    def _disk(self) -> WorkingTree:
        return WorkingTree(self._root, include_ignored=True)


def web_address(remote: str) -> str | None:
    """A repository's page, from any address of it. Rebuilt from parts, so no credential stays."""
    if scp := _SCP_LIKE.fullmatch(remote):
        remote = f"ssh://{scp[1]}/{scp[2]}"
    try:
        url = urlsplit(remote)
        host, port = url.hostname or "", url.port
    except ValueError:
        return None
    path = url.path.strip("/").removesuffix(".git")
    # An "@" in the path is the end of a password that has a slash in it.
    if not (re.fullmatch(r"[\w.-]+", host) and path) or "@" in path:
        return None
    path = quote(path, safe="/%", errors="replace")
    if url.scheme in ("http", "https"):
        path = re.sub(r"^([^/]+/[^/]+)/(?:tree|blob)/.*|/-/.*", r"\1", path)  # a page inside it
        if host == "bitbucket.org" or _GITEA.search(host):
            path = re.sub(r"^([^/]+/[^/]+)/src(?:/.*|$)", r"\1", path)
        if server := re.fullmatch(r"(.*/)?scm/([^/]+/[^/]+)", path):
            path = path if host in _PUBLIC else f"{server[1] or ''}{_bitbucket_server(server[2])}"
        return f"{url.scheme}://{host}{f':{port}' if port else ''}/{path}"
    if url.scheme not in ("ssh", "git", "git+ssh"):
        return None
    if azure := re.fullmatch(r"v3/([^/]+/[^/]+)/([^/]+)", path):
        return f"https://dev.azure.com/{azure[1]}/_git/{azure[2]}"
    return f"https://{_web_host(host)}/{_bitbucket_server(path) if port == 7999 else path}"


def line_address(repository: str, commit: str, path: str, line: int) -> str:
    """`repository` is a result of `web_address`."""
    host = urlsplit(repository).hostname or ""
    page = _file_address(repository, commit, path)

    def as_source(switch: str) -> str:
        return switch if path.lower().endswith(_RENDERED) else ""

    if "/_git/" in repository:
        lines = f"line={line}&lineEnd={line + 1}&lineStartColumn=1&lineEndColumn=1"
        return f"{page}&{lines}&_a=contents"
    if host == "bitbucket.org":
        return f"{repository}/{as_source('annotate') or 'src'}/{commit}/{quote(path)}#lines-{line}"
    if _BITBUCKET_SERVER.match(repository):
        return f"{page}#{line}"
    return f"{page}{as_source('?display=source' if _GITEA.search(host) else '?plain=1')}#L{line}"


def _file_address(repository: str, commit: str, path: str) -> str:
    host = urlsplit(repository).hostname or ""
    file = quote(path)
    if "/_git/" in repository:
        return f"{repository}?path=/{file}&version=GC{commit}"
    if host == "bitbucket.org":
        return f"{repository}/src/{commit}/{file}"
    if server := _BITBUCKET_SERVER.match(repository):
        return f"{server[0]}/browse/{file}?at={commit}"
    if _GITEA.search(host):
        return f"{repository}/src/commit/{commit}/{file}"
    # GitLab also follows GitHub's form, so that is the best guess for a host of any other name.
    blob = "-/blob" if "gitlab" in host else "blob"
    return f"{repository}/{blob}/{commit}/{file}"


def history_address(repository: str, commit: str, path: str, line: int) -> str | None:
    """The line in the host's blame view. Bitbucket Server's has no address."""
    host = urlsplit(repository).hostname or ""
    file = quote(path)
    if "/_git/" in repository:
        return line_address(repository, commit, path, line).removesuffix("contents") + "blame"
    if host == "bitbucket.org":
        return f"{repository}/annotate/{commit}/{file}#lines-{line}"
    if _BITBUCKET_SERVER.match(repository):
        return None
    view = "blame/commit" if _GITEA.search(host) else "-/blame" if "gitlab" in host else "blame"
    return f"{repository}/{view}/{commit}/{file}#L{line}"


def _web_host(ssh_host: str) -> str:
    """Sees through `ssh.github.com`, and aliases such as `github.com-work` and `github-work`."""
    for host in _PUBLIC:
        is_alias = "." not in ssh_host and ssh_host.startswith(host.partition(".")[0])
        if is_alias or ssh_host.endswith(f".{host}") or ssh_host.startswith(f"{host}-"):
            return host
    return ssh_host


def _bitbucket_server(path: str) -> str:
    owner, _, name = path.partition("/")
    return (
        f"users/{owner[1:]}/repos/{name}" if owner[:1] == "~" else f"projects/{owner}/repos/{name}"
    )
