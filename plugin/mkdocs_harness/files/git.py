"""Asking git, in a way that runs nothing of the project's, writes nothing and fetches nothing."""

from __future__ import annotations

import os
import subprocess
import weakref
from contextlib import suppress
from io import BufferedReader
from pathlib import Path
from typing import cast

# No caller compares the working tree through git, so no filter or diff driver can run either.
_GIT = ("git", "-c", "core.fsmonitor=false", "-c", "protocol.allow=never")
_SETTINGS = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_FLUSH": "1", "LC_ALL": "C"}
# A git hook exports these, and they would point git at another repository or change a path's sense.
_INHERITED = frozenset(
    {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}
    | {f"GIT_{kind}_PATHSPECS" for kind in ("LITERAL", "GLOB", "NOGLOB", "ICASE")}
)


class GitError(Exception):
    """Git is missing or refused. The message is the first line of its complaint."""


def run(top: Path, *words: str) -> bytes:
    """The output of one command in the repository at `top`."""
    try:
        done = subprocess.run(
            [*_GIT, "-C", str(top), *words],
            env=_environment(top),
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
    except OSError as error:
        raise GitError("git is not installed") from error
    if done.returncode:
        raise GitError(os.fsdecode(done.stderr).partition("\n")[0].removeprefix("fatal: "))
    return done.stdout


def line(top: Path, *words: str) -> str:
    return os.fsdecode(run(top, *words)).strip()


def records(top: Path, command: str, *words: str) -> list[str]:
    """The items of a command that lists things, spelled as the file system would spell them."""
    return os.fsdecode(run(top, command, "-z", *words)).split("\0")[:-1]


class Conversation:
    """One git process that answers many questions, and ends with this object."""

    def __init__(self, top: Path, *words: str) -> None:
        try:
            self._process = subprocess.Popen(
                [*_GIT, "-C", str(top), *words],
                env=_environment(top),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
        except OSError as error:
            raise GitError("git is not installed") from error
        weakref.finalize(self, _end, self._process)

    def ask(self, question: bytes) -> BufferedReader:
        """Send a question. The caller must read exactly its answer, which is empty if git died."""
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.write(question)
            self._process.stdin.flush()
        return cast(BufferedReader, self._process.stdout)


def _end(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), process:
        process.kill()


def _environment(top: Path) -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if name not in _INHERITED}
    # The ceiling stops git from answering for an outer repository when this one is damaged.
    return {**kept, **_SETTINGS, "GIT_CEILING_DIRECTORIES": str(top.parent)}
