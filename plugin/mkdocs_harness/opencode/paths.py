"""Paths as a harness writes them, turned into paths from the root."""

from __future__ import annotations

import posixpath
import re

_PERSONAL = re.compile(r"~(?:/|$)|/|[A-Za-z]:[/\\]")


def is_personal(path: str) -> bool:
    """Whether a path starts at the home folder or the disk's top, so differs for each person."""
    return _PERSONAL.match(path) is not None


def is_url(text: str) -> bool:
    return text.startswith(("http://", "https://"))


def inside(folder: str, path: str) -> str:
    """A path that starts at `folder`. The root itself is the empty path."""
    if is_personal(path):
        return path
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
