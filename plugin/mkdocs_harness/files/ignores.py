"""Which paths a repository ignores."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from mkdocs_harness.files import git
from mkdocs_harness.model import PathIndex

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class GitIgnores:
    """Git's own answer, a path at a time, so that the size of the repository does not matter."""

    def __init__(self, top: Path) -> None:
        self._top = top

    def ignores(self, path: str) -> bool:
        """Whether a pattern matches, and nothing there is tracked. May raise GitError."""
        return self._matches(path) and not (
            self._tracked.has_file(path) or self._tracked.has_folder(path)
        )

    def _matches(self, path: str) -> bool:
        # "./" keeps a name that starts with a colon from being read as pathspec magic.
        stream = self._check_ignore.ask(b"./" + os.fsencode(path) + b"\0")
        answer = b""
        while answer.count(b"\0") < 4:  # source, line, pattern, path
            if not (more := stream.read1()):
                raise git.GitError("git check-ignore failed")
            answer += more
        pattern = answer.split(b"\0")[2]
        return bool(pattern) and not pattern.startswith(b"!")

    @cached_property
    def _check_ignore(self) -> git.Conversation:
        # With the index, git would scan all of it for each path.
        options = ("--no-index", "--stdin", "-z", "--verbose", "--non-matching")
        return git.Conversation(self._top, "check-ignore", *options)

    @cached_property
    def _tracked(self) -> PathIndex:
        return PathIndex(git.records(self._top, "ls-files"))


class IgnoreFiles:
    """What the `.gitignore` files say, for where git cannot be asked."""

    def __init__(self, read: Callable[[str], str | None]) -> None:
        self._read = read
        self._specs: dict[str, GitIgnoreSpec | None] = {}

    def ignores(self, path: str, *, is_folder: bool) -> bool:
        """Judge the last part of a path. The nearest file that has an opinion wins."""
        parts = path.split("/")
        for depth in reversed(range(len(parts))):
            if spec := self._spec("/".join([*parts[:depth], ".gitignore"])):
                rest = "/".join(parts[depth:]) + ("/" if is_folder else "")
                if (verdict := spec.check_file(rest).include) is not None:
                    return verdict
        return False

    def _spec(self, path: str) -> GitIgnoreSpec | None:
        if path not in self._specs:
            text = self._read(path)
            self._specs[path] = _compile(text) if text else None
        return self._specs[path]


def _compile(text: str) -> GitIgnoreSpec:
    from pathspec import GitIgnoreSpec

    patterns = []
    for line in text.removeprefix("\ufeff").splitlines():
        try:
            patterns.extend(GitIgnoreSpec.from_lines([line]).patterns)
        except ValueError:
            continue  # git lets a malformed line match nothing
    return GitIgnoreSpec(patterns)
