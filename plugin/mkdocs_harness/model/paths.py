"""Which files a project has, and paths as a harness writes them."""

from __future__ import annotations

import posixpath
import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import lru_cache

_PERSONAL = re.compile(r"~(?:/|$)|/|[A-Za-z]:[/\\]|\$OPENCODE_")


def holds(folder: str, path: str) -> bool:
    """Whether a path is the folder or lies below it. The empty folder holds every path."""
    return not folder or f"{path}/".startswith(folder.rstrip("/") + "/")


class PathIndex:
    """Sorted paths, so that a look-up stays cheap in a repository of any size."""

    def __init__(self, paths: Iterable[str] = ()) -> None:
        self.paths = sorted(paths)

    def has_file(self, path: str) -> bool:
        at = bisect_left(self.paths, path)
        return self.paths[at : at + 1] == [path]

    def has_folder(self, path: str) -> bool:
        start, end = self._span(path)
        return start < end

    def below(self, folder: str) -> list[str]:
        """The files at any depth in a folder."""
        start, end = self._span(folder)
        return self.paths[start:end]

    def _span(self, folder: str) -> tuple[int, int]:
        folder = folder.rstrip("/")
        if folder in ("", "."):
            return 0, len(self.paths)
        # "0" is the character after "/".
        return bisect_left(self.paths, folder + "/"), bisect_left(self.paths, folder + "0")


def is_personal(path: str) -> bool:
    """Whether it differs for each person: from the home folder or the disk's top, or a variable."""
    return _PERSONAL.match(path) is not None


def is_url(text: str) -> bool:
    return text.startswith(("http://", "https://"))


@lru_cache(maxsize=1 << 14)
def inside(folder: str, path: str) -> str:
    """A path that starts at `folder`. The root itself is the empty path."""
    if is_personal(path):
        return path
    if holds("~", folder):  # `..` must not cancel the home folder
        return f"~/{inside(folder[2:], path)}".rstrip("/")
    joined = posixpath.normpath(posixpath.join(folder, path))
    return "" if joined == "." else joined


def beside(file: str, path: str) -> str:
    return inside(posixpath.dirname(file), path)


def as_written_in(file: str, path: str) -> str:
    """The reverse of `beside`."""
    relative = posixpath.relpath(f"/{path}", f"/{posixpath.dirname(file)}")
    return relative if relative.startswith("../") else f"./{relative}"


def stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def from_root(path: str, prefix: str) -> str:
    """The shortest form of a path that may go up towards the top of the project and back down."""
    if not path.startswith("../"):
        return path
    whole = posixpath.normpath(prefix + path)
    return (
        path if whole.startswith("..") else inside("", posixpath.relpath(f"/{whole}", f"/{prefix}"))
    )
