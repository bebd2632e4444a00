"""The file system, with names in UTF-8 whatever the locale.

What cannot be read gives None. A kill or a full disk leaves either a file's old content or its new.
"""

from __future__ import annotations

import errno
import os
import re
import stat
import sys
from contextlib import suppress
from pathlib import Path
from typing import Literal

EntryKind = Literal["file", "folder", "link", "special"]

_TEMPORARY = re.compile(r"\.mkdocs-harness-[0-9a-f]{12}\.tmp")


def path_of(top: Path, place: str) -> Path:
    return top / os.fsdecode(place.encode())


def name_of(top: Path, place: str) -> str:
    """As `path_of`. Making a `Path` takes longer than reading a small file."""
    return os.path.join(top, os.fsdecode(place.encode()))  # noqa: PTH118


def spelled(name: str) -> str:
    """A name from the system, fit to print. One that is not UTF-8 then names nothing."""
    return name if name.isascii() else os.fsencode(name).decode(errors="replace")


def scan(folder: Path | str) -> dict[str, EntryKind] | None:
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


def _kind_of(entry: os.DirEntry[str]) -> EntryKind:
    if entry.is_symlink():
        return "link"
    if not entry.is_dir():
        return "file" if entry.is_file() else "special"  # opening a pipe would never return
    if sys.platform == "win32":
        junction = entry.stat(follow_symlinks=False).st_reparse_tag
        return "link" if junction == stat.IO_REPARSE_TAG_MOUNT_POINT else "folder"
    return "folder"


def write_file(path: Path, content: bytes) -> None:
    """Keeps the file's mode and owner, and writes through a link. Raises OSError."""
    target = Path(os.path.realpath(path))
    # Renaming would replace a file that its owner has made read-only.
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = temporary_in(target.parent)
    try:
        with temporary.open("xb") as file:
            _take_over_rights(temporary, target)  # first, as the content may be private
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


def move_file(finished: Path, target: Path) -> None:
    """Put a file in another's place, on one disk. For many files that can be made again."""
    target.parent.mkdir(parents=True, exist_ok=True)
    _take_over_rights(finished, target)
    finished.replace(target)


def temporary_in(folder: Path) -> Path:
    return folder / f".mkdocs-harness-{os.urandom(6).hex()}.tmp"


def is_temporary(name: str) -> bool:
    """Whether it is ours, and so left by a run that was killed or is still at work."""
    return bool(_TEMPORARY.fullmatch(name))


def _take_over_rights(new: Path, old: Path) -> None:
    try:
        rights = old.stat()
    except FileNotFoundError:
        return
    # Only root may give a file away, and some disks have neither owners nor modes.
    if sys.platform != "win32":
        with suppress(OSError):
            os.chown(new, rights.st_uid, rights.st_gid)
    with suppress(OSError):
        new.chmod(stat.S_IMODE(rights.st_mode))
