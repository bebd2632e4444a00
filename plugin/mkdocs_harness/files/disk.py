"""The file system, with names in UTF-8 whatever the locale. What cannot be read gives None."""

from __future__ import annotations

import os
import stat
import sys
from pathlib import Path
from typing import Literal

Kind = Literal["file", "folder", "link", "special"]


def path_of(top: Path, place: str) -> Path:
    return top / os.fsdecode(place.encode())


def spelled(name: str) -> str:
    """A name from the system, fit to print. One that is not UTF-8 then names nothing."""
    return os.fsencode(name).decode(errors="replace")


def scan(folder: Path) -> dict[str, Kind] | None:
    try:
        with os.scandir(folder) as entries:
            return {spelled(entry.name): _kind_of(entry) for entry in entries}
    except OSError:
        return None


def link_target(link: Path) -> str | None:
    try:
        return spelled(link.readlink().as_posix()).removeprefix("//?/")  # Windows adds this
    except OSError:
        return None


def _kind_of(entry: os.DirEntry[str]) -> Kind:
    if entry.is_symlink():
        return "link"
    if not entry.is_dir():
        return "file" if entry.is_file() else "special"  # opening a pipe would never return
    if sys.platform == "win32":
        junction = entry.stat(follow_symlinks=False).st_reparse_tag
        return "link" if junction == stat.IO_REPARSE_TAG_MOUNT_POINT else "folder"
    return "folder"
