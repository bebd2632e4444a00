"""The globs of `instructions`: `*`, `?`, `[ab]`, `**` and `{a,b}`. Dot files match."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase
from functools import partial

from mkdocs_harness.errors import HarnessError
from mkdocs_harness.files.tree import Tree
from mkdocs_harness.model import Source
from mkdocs_harness.opencode.paths import from_root, inside

MAX_ALTERNATIVES = 1000
_LONGEST_PATH = 4096

_CHOICE = re.compile(r"\{([^{},]*+(?:,[^{},]*+)++)\}")
_RARE_SYNTAX = re.compile(r"[!?*+@]\(|\{\w++\.\.\w")


def is_modelled(pattern: str) -> bool:
    """OpenCode's library also knows `!(a)` and `{1..9}`, which its manual does not offer."""
    return not _RARE_SYNTAX.search(pattern)


def alternatives(pattern: str, source: Source) -> list[str]:
    """The pattern with its braces written out."""
    done, waiting = [], [pattern] if len(pattern) <= _LONGEST_PATH else []
    while waiting:
        one = waiting.pop()
        if choice := _CHOICE.search(one):
            before, after = one[: choice.start()], one[choice.end() :]
            waiting += [before + option + after for option in reversed(choice[1].split(","))]
        else:
            done.append(one)
        if len(done) + len(waiting) > MAX_ALTERNATIVES:
            raise HarnessError(
                f"{source}: the braces of a pattern have more than {MAX_ALTERNATIVES:,} "
                "combinations. Use `*` in place of some."
            )
    return list(dict.fromkeys(done))


def find(tree: Tree, pattern: str) -> list[str]:
    """The files that match a pattern with no braces. It lists no more folders than it must."""
    parts = pattern.split("/")
    found = [""]
    for at, part in enumerate(parts):
        if part == "**":
            return [path for folder in found for path in _find_below(tree, folder, parts[at:])]
        found = [inside(folder, name) for folder in found for name in _names(tree, folder, part)]
    return [from_root(path, tree.prefix) for path in found if tree.is_file(path)]


def matches(pattern: str, path: str) -> bool:
    return _parts_match(pattern.split("/"), path.split("/"))


def _names(tree: Tree, folder: str, part: str) -> list[str]:
    if not any(mark in part for mark in "*?["):
        return [part]
    return [name for name in tree.children(folder) if _name_matches(part, name)]


def _name_matches(part: str, name: str) -> bool:
    return fnmatchcase(name, part.replace("[^", "[!"))


def _find_below(tree: Tree, folder: str, parts: list[str]) -> list[str]:
    wanted = partial(_name_matches, parts[-1])
    # Git lists a whole project much faster than a walk does.
    paths = tree.walk(folder, wanted) if folder.strip("./") else tree.search(wanted)
    start = inside(tree.prefix, folder)
    found = []
    for path in paths:
        whole = inside(tree.prefix, path)
        below = whole.removeprefix(f"{start}/")
        names = below.split("/")
        is_match = (not start or below != whole) and _parts_match(parts, names)
        # `**` may end at a linked folder, and goes no deeper into it.
        if is_match and not _crosses_link(tree, folder, "/".join(names[: -len(parts)])):
            found.append(from_root(path, tree.prefix))
    return found


def _crosses_link(tree: Tree, folder: str, way: str) -> bool:
    start, end = tree.real(folder), tree.real(inside(folder, way))
    return inside(tree.prefix, end or "") != inside(inside(tree.prefix, start or ""), way)


def _parts_match(parts: list[str], names: list[str]) -> bool:
    reached = {0}  # how many names the parts so far can use up
    for part in parts:
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {n + 1 for n in reached if n < len(names) and _name_matches(part, names[n])}
        if not reached:
            return False
    return len(names) in reached
