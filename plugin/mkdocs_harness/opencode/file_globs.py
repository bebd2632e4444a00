"""The globs of `instructions`: `*`, `?`, `[ab]`, `**`, `{a,b}`, `{1..9}` and `!(a|b)`.

Dot files match.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import lru_cache, partial

from mkdocs_harness.errors import HarnessError
from mkdocs_harness.files.tree import Tree
from mkdocs_harness.model import Source
from mkdocs_harness.opencode.paths import from_root, inside

MAX_ALTERNATIVES = 1000
_LONGEST_PATH = 4096

_CHOICE = re.compile(r"\{([^{},]*+(?:,[^{},]*+)++)\}")
_RANGE = re.compile(
    r"\{(?:(-?[0-9]{1,18})\.\.(-?[0-9]{1,18})|([A-Za-z])\.\.([A-Za-z]))(?:\.\.-?([0-9]{1,18}))?\}"
)
_BEYOND_FNMATCH = re.compile(r"[!?*+@]\(|\[:|\\")  # `!(a)`, `[[:digit:]]`, an escape


def alternatives(pattern: str, source: Source) -> list[str]:
    """The pattern with its braces written out."""
    done, waiting = [], [pattern] if len(pattern) <= _LONGEST_PATH else []
    while waiting:
        one = waiting.pop()
        if braces := _RANGE.search(one) or _CHOICE.search(one):
            before, after = one[: braces.start()], one[braces.end() :]
            options = _range(braces) if braces.re is _RANGE else braces[1].split(",")
            waiting += [before + option + after for option in reversed(options)]
        else:
            done.append(one)
        if len(done) + len(waiting) > MAX_ALTERNATIVES:
            raise HarnessError(
                f"{source}: the braces of a pattern have more than {MAX_ALTERNATIVES:,} "
                "combinations. Use `*` in place of some."
            )
    return list(dict.fromkeys(done))


def _range(braces: re.Match[str]) -> list[str]:
    """The members of `{1..9}`, `{01..10..2}` or `{a..c}`, up to one more than is allowed."""
    ends = braces.group(1, 2) if braces[1] else braces.group(3, 4)
    first, last = map(int if braces[1] else ord, ends)
    way = 1 if first <= last else -1
    numbers = range(first, last + way, way * (int(braces[5] or 1) or 1))[: MAX_ALTERNATIVES + 1]
    is_padded = any(re.match("-?0[0-9]", end) for end in ends)
    width = max(map(len, ends)) if is_padded else 0
    return [str(number).zfill(width) if braces[1] else chr(number) for number in numbers]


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
    if not any(mark in part for mark in "*?[(\\"):
        return [part]
    return [name for name in tree.children(folder) if _name_matches(part, name)]


def _name_matches(part: str, name: str) -> bool:
    if _BEYOND_FNMATCH.search(part):
        return _extended(part)(name)
    return fnmatchcase(name, part.replace("[^", "[!"))


@lru_cache(maxsize=MAX_ALTERNATIVES)
def _extended(part: str) -> Callable[[str], bool]:
    from wcmatch import fnmatch  # slow to import, and seldom needed

    return fnmatch.compile(
        part, flags=fnmatch.EXTMATCH | fnmatch.DOTMATCH | fnmatch.FORCEUNIX
    ).match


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
