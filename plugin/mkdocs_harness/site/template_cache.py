"""Keeps compiled templates between runs, in the temporary folder. Nothing depends on it."""

from __future__ import annotations

from contextlib import suppress

from jinja2.bccache import Bucket, FileSystemBytecodeCache


class _OptionalCache(FileSystemBytecodeCache):
    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


def template_cache(name: str) -> FileSystemBytecodeCache | None:
    try:
        return _OptionalCache(pattern=f"{name}-%s.cache")
    except (OSError, RuntimeError):  # there is no temporary folder that is this user's alone
        return None
