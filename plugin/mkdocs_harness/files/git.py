"""Asking git, in a way that runs nothing of the project's, writes nothing and fetches nothing."""

from __future__ import annotations

import os
import re
import shlex
import subprocess
import sys
import weakref
from contextlib import suppress
from io import BufferedReader
from pathlib import Path
from typing import cast

from mkdocs_harness.errors import HarnessError
from mkdocs_harness.files.disk import spelled

# No caller compares the working tree through git, so no filter or diff driver can run either.
_GIT = ("git", "-c", "core.fsmonitor=false", "-c", "protocol.allow=never")
_SETTINGS = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_FLUSH": "1", "LC_ALL": "C"}
# A git hook exports these, and they would point git at another repository or change a path's sense.
_INHERITED = frozenset(
    {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}
    | {f"GIT_{kind}_PATHSPECS" for kind in ("LITERAL", "GLOB", "NOGLOB", "ICASE")}
)
_UNREAD = re.compile(r"unable to access '(.*)': .*")


class GitError(HarnessError):
    """Git is missing or refused, so what the team shares cannot be told from what is private."""

    def __init__(
        self, top: Path, complaint: str, remedy: str = "Mend that, and try again."
    ) -> None:
        super().__init__(
            f"Cannot read the git repository {spelled(str(top))}: {complaint}. {remedy}"
        )


class _Process:
    """Starts at once, and ends with this object at the latest."""

    def __init__(
        self, top: Path, words: tuple[str, ...], stderr: int, index: Path | None = None
    ) -> None:
        self._top, self._words = top, words
        if sys.platform == "win32":  # which would otherwise prefer a git.exe of the project's
            os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
        try:
            self._process = subprocess.Popen(
                [*_GIT, "-C", str(top), *words],
                env=_environment(top) | ({"GIT_INDEX_FILE": str(index)} if index else {}),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
            )
        except OSError as error:
            raise GitError(top, "git is not installed", "Put git on PATH.") from error
        weakref.finalize(self, _end, self._process)


class Invocation(_Process):
    """Runs in the repository at `top`, in the background until its output is asked for."""

    def __init__(self, top: Path, *words: str, index: Path | None = None) -> None:
        super().__init__(top, words, subprocess.PIPE, index)

    def output(self) -> str:
        output, complaint = self._finish()
        if self._process.returncode:
            raise _refusal(self._top, complaint)
        # Of an ignore file that it cannot read git only warns, and lists what that keeps private.
        for unread in _UNREAD.finditer(complaint):
            if os.path.lexists(self._top / unread[1]):
                raise GitError(self._top, unread[0])
        return output

    def output_if_any(self) -> str | None:
        """None where git says that there is no such thing: with status 1, or with no complaint."""
        output, complaint = self._finish()
        if self._process.returncode not in (0, 1) and complaint:
            raise _refusal(self._top, complaint)
        return None if self._process.returncode else output

    def records(self) -> list[str]:
        """The items that it lists, given `-z`."""
        return self.output().split("\0")[:-1]

    def _finish(self) -> tuple[str, str]:
        output, complaint = self._process.communicate()
        return output.decode(errors="replace"), complaint.decode(errors="replace")


class BatchProcess(_Process):
    """One process that answers many questions."""

    def __init__(self, top: Path, *words: str) -> None:
        super().__init__(top, words, subprocess.DEVNULL)

    def ask(self, question: bytes) -> BufferedReader:
        """Send a question. The caller must read exactly its answer, which is empty if git died."""
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.write(question)
            self._process.stdin.flush()
        return cast(BufferedReader, self._process.stdout)

    def about(self, path: str, fields: int) -> list[bytes]:
        """The answer of a `--stdin -z` command for one path."""
        # "./" keeps a name that starts with a colon from being read as pathspec magic.
        stream = self.ask(f"./{path}\0".encode(errors="replace"))
        answer = b""
        while answer.count(b"\0") < fields:
            if not (more := stream.read1()):
                Invocation(self._top, *self._words).output()  # raises with the cause, if it can
                raise GitError(self._top, f"git gave no answer about {path}")
            answer += more
        return answer.split(b"\0")[:fields]


def line(top: Path, *words: str) -> str:
    return Invocation(top, *words).output().strip()


def line_if_any(top: Path, *words: str) -> str | None:
    output = Invocation(top, *words).output_if_any()
    return output and output.strip()


def records(top: Path, command: str, *words: str) -> list[str]:
    return Invocation(top, command, "-z", *words).records()


def commit_id(top: Path, rev: str) -> str | None:
    return line_if_any(top, "rev-parse", "--verify", "--quiet", f"{rev}^{{commit}}")


def submodules(top: Path, commit: str) -> dict[str, str]:
    """The name of each submodule by its path."""
    source = f"--blob={commit}:.gitmodules"
    listing = Invocation(top, "config", "-z", source, "--get-regexp", r"^submodule\..*\.path$")
    pairs = (record.partition("\n") for record in (listing.output_if_any() or "").split("\0")[:-1])
    return {path: key[len("submodule.") : -len(".path")] for key, _, path in pairs}


def _refusal(top: Path, complaint: str) -> GitError:
    if "safe.directory" in complaint:
        command = f"git config --global --add safe.directory {shlex.quote(spelled(top.as_posix()))}"
        return GitError(top, "it belongs to another user", f"If you trust it, run: {command}")
    words = re.sub(r"(?m)^(fatal|error): ", "", complaint).split()
    return GitError(top, " ".join(words).rstrip(".") or "git failed")


def _end(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), process:
        process.kill()


def _environment(top: Path) -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if name not in _INHERITED}
    if not os.path.lexists(top / ".git"):  # a submodule's store, whose own work tree may be gone
        kept["GIT_WORK_TREE"] = "."
    # The ceiling stops git from answering for an outer repository when this one is damaged.
    return {**kept, **_SETTINGS, "GIT_CEILING_DIRECTORIES": str(top.parent)}
