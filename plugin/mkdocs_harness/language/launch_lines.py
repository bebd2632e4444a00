"""What a local MCP server's command line needs: programs, files of variables, and variables."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile, pairwise
from typing import Literal

from mkdocs_harness.opencode.shell import split

_Need = tuple[Literal["program", "file", "env"], str]

_SHELLS = ("sh", "bash", "zsh", "dash")
_INTERPRETERS = (*_SHELLS, "node", "bun", "tsx", "python", "python3")
_SCRIPT = re.compile(r"\w[\w./-]*\.(?:[cm]?[jt]s|py|sh)")
_PREFIXES = ("exec", "env", "command", "cmd", "cmd.exe", "/c")
_BUILT_IN = ("set", "echo", "printf", "test", "exit", "true", "read")
_ENV_FILE = ("--env-file", "--envfile", "--env_file", "--dotenv")
_SET = re.compile(r"(?<![\w$-])([A-Za-z_]\w*)=(?!\"?\$\{?\1\b)")
_USED = re.compile(r"\$(?:([A-Z_][A-Z0-9_]+)|\{([A-Z_][A-Z0-9_]+)(?:\}|:?\?))")  # with no default


def needs_of(words: Sequence[str]) -> Iterator[_Need]:
    """It looks inside `sh -c`, and past `env` and `exec`."""
    words = [*dropwhile(lambda one: _is_prefix(one) or one.startswith("-"), words)]
    if not words:
        return
    program, *arguments = words
    if program in (".", "source"):
        yield from (("file", path) for path in arguments[:1])
    elif program not in _BUILT_IN:
        yield "program", program
    if posixpath.basename(program) in _INTERPRETERS:
        yield from (("file", one) for one in arguments[:1] if is_script(one))
    parts = (part for one in arguments for part in _split_option(one))
    for option, value in pairwise(parts):
        if option in _ENV_FILE:
            yield "file", value
        elif posixpath.basename(program) in _SHELLS and re.fullmatch("-[a-z]*c", option):
            yield from _in_script(value)
        elif program in ("docker", "podman") and option in ("-e", "--env") and value.isidentifier():
            yield "env", value


def is_script(word: str) -> bool:
    """By a path inside the project."""
    return _SCRIPT.fullmatch(word.removeprefix("./").removeprefix(".")) is not None


def _is_prefix(word: str) -> bool:
    return word.removeprefix("/usr/bin/") in _PREFIXES or bool(re.match(r"[A-Za-z_]\w*=", word))


def _split_option(word: str) -> list[str]:
    return word.split("=", 1) if word.startswith("--") else [word]


def _in_script(script: str) -> Iterator[_Need]:
    for command in split(script)[0]:
        words = [word.strip("\"'") for word in (command.name, *command.arguments)]
        yield from (need for need in needs_of(words) if "$" not in need[1])
    given = set(_SET.findall(script))
    used = (match[1] or match[2] for match in _USED.finditer(script))
    yield from (("env", name) for name in used if name not in given)
