"""Keeps compiled templates between runs, in the temporary folder. Nothing depends on it."""

from __future__ import annotations

from contextlib import suppress
from functools import cache
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket, FileSystemBytecodeCache

_PACKAGE = Path(__file__).parent.parent


class _OptionalCache(FileSystemBytecodeCache):
    def get_source_checksum(self, source: str) -> str:
        # Compiled code also holds Jinja's options, and what filters made of constants.
        return super().get_source_checksum(_installation() + source)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


def template_cache(name: str) -> FileSystemBytecodeCache | None:
    try:
        return _OptionalCache(pattern=f"{name}-%s.cache")
    except (OSError, RuntimeError):  # there is no temporary folder that is this user's alone
        return None


@cache
def _installation() -> str:
    """Differs once our code has changed, or a package has been installed beside Jinja."""
    paths = [Path(jinja2.__file__).parent.parent, *sorted(_PACKAGE.rglob("*.py"))]
    return repr([(stat.st_mtime_ns, stat.st_size) for stat in map(Path.lstat, paths)])
