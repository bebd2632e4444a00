"""Where the project that holds a folder begins, and which paths it ignores."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from mkdocs_harness.errors import HarnessError
from mkdocs_harness.files import disk, git
from mkdocs_harness.text.encoding import BOM


class Location(NamedTuple):
    top: Path  # the git root or, outside git, the folder itself
    prefix: str  # the folder, from the top: "" or "packages/app/"
    in_git: bool


def locate(root: Path) -> Location:
    """`root` need not exist: an earlier revision may have it."""
    root = Path(os.path.realpath(root))
    for top in (root, *root.parents):
        if os.path.lexists(top / ".git"):
            prefix = "".join(f"{disk.spelled(part)}/" for part in root.relative_to(top).parts)
            if not (prefix and _stands_alone(top, prefix.rstrip("/"))):
                return Location(top, prefix, in_git=True)
            break
    return Location(root, "", in_git=False)


def require_folder(root: Path) -> None:
    if not os.path.isdir(root):  # noqa: PTH112 (Path.is_dir raises where it may not look)
        name = disk.spelled(str(root))
        raise HarnessError(f"{name} is not a folder. Give the folder where OpenCode would start.")


def _stands_alone(top: Path, folder: str) -> bool:
    """A repository does not own a folder that it ignores, nor dotfiles all of a home folder."""
    is_home = str(top) == os.path.realpath(os.path.expanduser("~"))  # noqa: PTH111 (never raises)
    if is_home or GitIgnores(top).matches(folder):
        return not git.records(top, "ls-files", "--", f":(literal){folder}")
    return False


class GitIgnores:
    """Git's own answer, a path at a time, so that the size of the repository does not matter."""

    def __init__(self, top: Path) -> None:
        self._top = top

    def matches(self, path: str) -> bool:
        """Whether the patterns ignore it, tracked or not."""
        _source, _line, pattern, _path = self._check_ignore.about(path, fields=4)
        return bool(pattern) and not pattern.startswith(b"!")

    @cached_property
    def _check_ignore(self) -> git.BatchProcess:
        # With the index, git would scan all of it for each path.
        options = ("--no-index", "--stdin", "-z", "--verbose", "--non-matching")
        return git.BatchProcess(self._top, "check-ignore", *options)


class _IgnorePattern(NamedTuple):
    matches: Callable[[str], bool]
    ignores: bool  # or takes back in
    folders_only: bool


def ignored_by_files(read: Callable[[str], str], path: str, *, is_folder: bool) -> bool:
    """What the `.gitignore` files say, for where git has no such files to read."""
    parts = path.split("/")
    # Each with the depth of its file. The last wins.
    patterns: list[tuple[int, _IgnorePattern]] = []
    for depth in range(len(parts)):
        patterns += ((depth, one) for one in _parse(read("/".join([*parts[:depth], ".gitignore"]))))
        at_folder = is_folder or depth + 1 < len(parts)
        verdicts = (
            pattern.ignores
            for start, pattern in reversed(patterns)
            if (at_folder or not pattern.folders_only)
            and pattern.matches("/".join(parts[start : depth + 1]))
        )
        if next(verdicts, False):
            return True  # nothing can be taken back in from an ignored folder
    return False


@lru_cache
def _parse(text: str) -> list[_IgnorePattern]:
    lines = (line.rstrip(" \r") for line in text.removeprefix(BOM).split("\n"))
    return [_pattern(line) for line in lines if line.strip("!/") and not line.startswith("#")]


def _pattern(line: str) -> _IgnorePattern:
    # Not pathspec, which is made for this, but never finishes a pattern with fifty stars.
    from wcmatch import glob

    body = line.removeprefix("!").removesuffix("/")
    anchored = body.removeprefix("/") if "/" in body else f"**/{body}"
    matcher = glob.compile(anchored, flags=glob.GLOBSTAR | glob.DOTGLOB | glob.FORCEUNIX)
    return _IgnorePattern(matcher.match, not line.startswith("!"), line.endswith("/"))
