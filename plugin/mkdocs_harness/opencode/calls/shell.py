"""Splits a shell line as OpenCode's bash tool does, with the same grammar."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Language, Node

# These are not checked against the `bash` rules.
FOLDER_COMMANDS = frozenset({"cd", "chdir", "pushd", "popd", "push-location", "set-location"})
# Only these have their arguments checked against `external_directory`.
PATH_COMMANDS = FOLDER_COMMANDS | {"cat", "rm", "cp", "mv", "mkdir", "touch", "chmod", "chown"}

# A command's text includes the commands inside it, so a line nested thousands deep would take
# quadratic room. Past a depth that no real line has, only the start of each text is kept.
MAX_DEPTH = 100
DEEP_TEXT_BYTES = 200

_CHUNK = 1024
_READINGS = 20  # of each byte
_MIN_RATION = 4_000_000

_WORDS = frozenset({"command_name", "word", "string", "raw_string", "concatenation"})
_GLOB = re.compile(r"[?*[]")


class ShellLine(NamedTuple):
    commands: tuple[str, ...]  # the texts that the `bash` rules see, each once
    paths: tuple[str, ...]  # the paths that OpenCode notices; a known folder ends in a slash
    well_formed: bool  # OpenCode checks what it can make of a line that is not


def commands_in(line: str) -> tuple[str, ...]:
    """The texts that the `bash` rules are matched against, outer ones first."""
    return split(line).commands


@lru_cache(maxsize=1 << 16)
def split(line: str) -> ShellLine:
    code = line.encode(errors="replace")
    commands: list[str] = []
    paths: list[str] = []
    root = _parse(code)
    for command, checked, depth in _commands(root):
        limit = len(code) if depth < MAX_DEPTH else DEEP_TEXT_BYTES
        words = [_text(code, child, limit) for child in command.children if child.type in _WORDS]
        if not words and not _is_arithmetic(command):
            continue
        name, *arguments = words or [""]
        if name in PATH_COMMANDS:
            paths.extend(_paths(name, arguments))
        if name not in FOLDER_COMMANDS:
            commands.append(_text(code, checked, limit).strip())
    well_formed = not root.has_error and not code[root.end_byte :].strip()
    return ShellLine(tuple(dict.fromkeys(commands)), tuple(dict.fromkeys(paths)), well_formed)


def _parse(code: bytes) -> Node:
    """The grammar scans the rest of a line again at each stray `)`, so its reading is rationed.

    Only a line with thousands of such errors uses the ration up. It then ends where that happens.
    """
    from tree_sitter import Parser

    ration = _MIN_RATION + _READINGS * len(code)

    def read(offset: int, _: object) -> bytes:
        nonlocal ration
        chunk = code[offset : offset + _CHUNK] if ration > 0 else b""
        ration -= len(chunk)
        return chunk

    return Parser(_grammar()).parse(read).root_node


@cache
def _grammar() -> Language:
    import tree_sitter_bash
    from tree_sitter import Language

    return Language(tree_sitter_bash.language())


def _commands(root: Node) -> Iterator[tuple[Node, Node, int]]:
    """Each simple command, the node whose text is checked for it, and how many enclose it."""
    pending = [(root, root, 0)]
    while pending:
        node, parent, depth = pending.pop()
        is_command = node.type == "command" or _is_arithmetic(node)
        if is_command:
            yield node, parent if parent.type == "redirected_statement" else node, depth
        if is_command or node.type == "redirected_statement":
            depth += 1
        pending.extend((child, node, depth) for child in reversed(node.named_children))


def _is_arithmetic(node: Node) -> bool:
    """In OpenCode's release of the grammar, `(( n > 1 ))` is a command, though not `(( n++ ))`."""
    if node.type != "compound_statement" or node.children[0].type != "((":
        return False
    return all(child.type != "postfix_expression" for child in node.named_children)


def _text(code: bytes, node: Node, limit: int) -> str:
    start = node.start_byte
    return code[start : min(node.end_byte, start + limit)].decode(errors="replace")


def _paths(name: str, arguments: list[str]) -> Iterator[str]:
    """The arguments that name a path, up to any glob. One with an expansion is passed over."""
    for argument in arguments:
        if argument.startswith(("-", "+") if name == "chmod" else "-"):
            continue
        path = _GLOB.split(_unquoted(argument), maxsplit=1)[0]
        if path and "$" not in path and "`" not in path and not path.startswith(("(", "@(")):
            yield f"{path}/" if name in FOLDER_COMMANDS else path


def _unquoted(word: str) -> str:
    return word[1:-1] if len(word) > 1 and word[0] == word[-1] and word[0] in "'\"" else word
