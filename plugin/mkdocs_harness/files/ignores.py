"""Which paths a repository ignores."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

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
        _source, _line, pattern, _path = self._check_ignore.about(path, fields=4)
        return bool(pattern) and not pattern.startswith(b"!")

    @cached_property
    def _check_ignore(self) -> git.Conversation:
        # With the index, git would scan all of it for each path.
        options = ("--no-index", "--stdin", "-z", "--verbose", "--non-matching")
        return git.Conversation(self._top, "check-ignore", *options)

    @cached_property
    def _tracked(self) -> PathIndex:
        return PathIndex(git.records(self._top, "ls-files"))


def ignored_by_files(read: Callable[[str], str], path: str, *, is_folder: bool) -> bool:
    """What the `.gitignore` files say, for where git cannot be asked."""
    parts = path.split("/")
    specs: list[tuple[int, GitIgnoreSpec]] = []  # nearest first, since it wins
    for depth in range(len(parts)):
        if text := read("/".join([*parts[:depth], ".gitignore"])):
            specs.insert(0, (depth, _compile(text)))
        slash = "/" if is_folder or depth + 1 < len(parts) else ""
        verdicts = (spec.check_file("/".join(parts[at : depth + 1]) + slash) for at, spec in specs)
        if next((v.include for v in verdicts if v.include is not None), False):
            return True  # nothing can be taken back in from an ignored folder
    return False


@lru_cache
def _compile(text: str) -> GitIgnoreSpec:
    from pathspec import GitIgnoreSpec

    patterns: list[Any] = []
    for line in text.removeprefix("\ufeff").splitlines():
        try:
            patterns.extend(GitIgnoreSpec.from_lines([line]).patterns)
        except ValueError:
            continue  # git lets a malformed line match nothing
    return GitIgnoreSpec(patterns)
