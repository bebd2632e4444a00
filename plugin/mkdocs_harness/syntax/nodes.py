"""Settings as a tree that remembers where each value was written: merging two, and masking one."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

from mkdocs_harness.cache import by_content, by_identity
from mkdocs_harness.model import Fact, Secret, Source, Span, Text
from mkdocs_harness.text.secrets import find_secrets, mask

T = TypeVar("T")
Keys = tuple[str, ...]  # the way to a value through maps
KeyPath = tuple[str | int, ...]  # the same, with the indexes in lists

MAX_NESTING = 100

_WHOLE_NUMBER = re.compile(r"0|[1-9][0-9]{0,9}")
_LAST_INDEX = 2**32 - 2  # JavaScript takes a larger number for an ordinary key
# A setting that was commented out explains nothing, and may hold an old credential.
_SETTING = re.compile(r"""["'][^"']*+["']\s*+[:,]|^["'{}\[\]]|^[a-z_][\w-]*+:\s*+\S*+$""")
_RULING = " -=*#~─━═"
# What JavaScript's `trim` removes, which is not quite what Python's `strip` does.
_SPACE = (
    " \t\n\r\v\f\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000\ufeff"
)

# A prompt is both a field and a text, and `serve` reads it again on each edit.
masked = by_content(mask)


class LineRun(NamedTuple):
    """Where the lines of a text come from, starting with its line `first`."""

    first: int
    source: Source
    inline: bool = False  # all within one JSON string


class Node(NamedTuple):
    """A value of a config file or of frontmatter. Parses are cached, so never change one."""

    value: Any  # a scalar, a list of nodes, or a dict of nodes
    source: Source  # of its key, if it has one
    comment: str = ""
    written: str | None = None  # as typed, when each person supplies a part of it
    runs: tuple[LineRun, ...] = ()  # for text that is not simply one JSON string
    overrode: tuple[Node, ...] = ()  # the values that it replaced, oldest first
    earlier: tuple[Source, ...] = ()  # the maps that this one was merged into
    legacy_key: str | None = None  # the key under `tools` that it was converted from
    withheld: str = ""  # as typed, when `value` is only what may be shown of it
    span: Span | None = None  # of the value as typed. None: no file holds it
    key_span: Span | None = None
    tag: str = ""  # one that YAML does not define, such as `!ENV`

    @property
    def is_map(self) -> bool:
        return isinstance(self.value, dict)

    @property
    def members(self) -> Mapping[str, Node]:
        return self.value if isinstance(self.value, dict) else {}

    @property
    def elements(self) -> list[Node]:
        return self.value if isinstance(self.value, list) else []

    @property
    def parts(self) -> Mapping[Any, Node]:
        """A map's members by their keys, or a list's elements by their indexes."""
        return dict(enumerate(self.value)) if isinstance(self.value, list) else self.members

    def get(self, *keys: str) -> Node | None:
        node = self.members.get(keys[0])
        return node.get(*keys[1:]) if node and keys[1:] else node

    def value_of(self, key: str, default: Any = None) -> Any:
        node = self.members.get(key)
        return node.value if node else default

    def members_of(self, *keys: str) -> Mapping[str, Node]:
        node = self.get(*keys)
        return node.members if node else {}

    def elements_of(self, *keys: str) -> list[Node]:
        node = self.get(*keys)
        return node.elements if node else []

    def holding(self, value: Any) -> Node:
        """Another value, written in the same place."""
        return Node(in_key_order(value) if isinstance(value, dict) else value, *self[1:])

    def plus(self, members: Mapping[str, Node]) -> Node:
        return self.holding({**self.members, **members})

    def without(self, *keys: str) -> Node:
        return self.holding({key: node for key, node in self.members.items() if key not in keys})


class RepeatedKey(NamedTuple):
    name: str
    lost: Node
    kept: Node


class Comment(NamedTuple):
    text: str
    alone: bool  # nothing else is on its line


def comment_for(comments: Mapping[int, Comment], line: int) -> str:
    """The comment on a line or, failing that, the one just above it."""
    if line not in comments and line - 1 not in comments:
        return ""
    if line in comments:
        texts = [comments[line].text]
    else:
        first = line
        while first - 1 in comments and comments[first - 1].alone:
            first -= 1
        texts = [comments[number].text for number in range(first, line)]
    prose = (text.strip(_RULING) for text in texts if not _SETTING.search(text))
    return " ".join(filter(None, prose))


def in_key_order(members: dict[str, T]) -> dict[str, T]:
    """As JavaScript lists an object's keys: whole numbers first, ascending."""
    numbers = [key for key in members if key.isdigit() and _WHOLE_NUMBER.fullmatch(key)]
    numbers = [key for key in numbers if int(key) <= _LAST_INDEX]
    if not numbers:
        return members
    return {key: members[key] for key in sorted(numbers, key=int)} | members


def replacing(old: Node | None, new: Node) -> Node:
    """`new`, remembering that it took the place of `old`."""
    if old is None:
        return new
    return new._replace(overrode=(*old.overrode, old._replace(overrode=()), *new.overrode))


def merge(old: Node | None, new: Node) -> Node:
    """Maps merge deeply, and a key keeps its first place. Anything else is replaced."""
    if old is None or not (old.is_map and new.is_map):
        return replacing(old, new)
    members = dict(old.members)
    for key, node in new.members.items():
        members[key] = merge(members.get(key), node)
    return new._replace(
        value=in_key_order(members),
        comment=new.comment or old.comment,
        overrode=old.overrode + new.overrode,
        earlier=(*old.earlier, old.source, *new.earlier),
    )


def places(node: Node) -> tuple[Source, ...]:
    """Each place that adds to a map, lowest layer first."""
    return tuple(dict.fromkeys((*node.earlier, node.source)))


def plain(node: Node) -> Any:
    """The value as ordinary Python, with credentials masked."""
    if isinstance(node.value, str):
        return masked(node.value)
    if isinstance(node.value, dict):
        return {masked(key): plain(member) for key, member in node.value.items()}
    if isinstance(node.value, list):
        return [plain(element) for element in node.value]
    return node.value


def as_typed(node: Node) -> Any:
    """As `plain`, but with the placeholders for what each person supplies."""
    if node.is_map:
        return {masked(key): as_typed(member) for key, member in node.members.items()}
    if isinstance(node.value, list):
        return [as_typed(element) for element in node.elements]
    return masked(node.written) if node.written else plain(node)


def data_of(node: Node | None) -> Any:
    """As `plain`, but unmasked. Equal for settings that are equal on everyone's machine."""
    if node is None:
        return None
    if node.is_map:
        return {key: data_of(member) for key, member in node.members.items()}
    if isinstance(node.value, list):
        return [data_of(element) for element in node.elements]
    return (node.written, node.value) if node.written else node.value


def fact(node: Node) -> Fact[Any]:
    written = node.written and masked(node.written)
    overrode = tuple(fact(old) for old in node.overrode)
    return Fact(
        plain(node),
        node.source,
        masked(node.comment),
        written,
        overrode,
        fingerprint=hash(tuple(_hidden(node))),
        span=node.span,
        typed=as_typed(node) if any(part.written for _, part in walk(node)) else None,
    )


def _hidden(node: Node) -> Iterator[str]:
    """Each text in a value that `plain` does not give whole."""
    if node.withheld:
        yield node.withheld
    elif isinstance(node.value, str) and masked(node.value) != node.value:
        yield node.value
    for part in node.elements or (node.members[key] for key in sorted(node.members)):
        yield from _hidden(part)


@by_identity
def facts(node: Node) -> dict[str, Fact[Any]]:
    return {key: fact(member) for key, member in node.members.items()}


def leaves(node: Node, keys: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Node]]:
    """Each value that is not a map, with the keys that lead to it. An empty map is one."""
    for key, member in node.members.items():
        if member.members:
            yield from leaves(member, (*keys, key))
        else:
            yield (*keys, key), member


def walk(node: Node, keys: KeyPath = ()) -> Iterator[tuple[KeyPath, Node]]:
    """A value and each that it holds, with the keys and indexes that lead there."""
    yield keys, node
    for key, part in node.parts.items():
        yield from walk(part, (*keys, key))


def trimmed(text: str) -> tuple[str, str]:
    """The text as OpenCode trims it, and what that takes from its start."""
    rest = text.lstrip(_SPACE)
    return rest.rstrip(_SPACE), text[: len(text) - len(rest)]


def as_text(node: Node) -> tuple[Text, tuple[Secret, ...]]:
    """A node's text as the model holds it, and where credentials stood in it."""
    return _text(node.value, node.written, node.runs or (LineRun(1, node.source, inline=True),))


@by_content
def _text(
    value: str, written: str | None, runs: tuple[LineRun, ...]
) -> tuple[Text, tuple[Secret, ...]]:
    shown = (written or value).replace("\r\n", "\n").replace("\r", " ")
    content = masked(shown)
    found = find_secrets(shown) if content != shown else []
    text = Text(
        content=content,
        runs=tuple((run.first, run.source) for run in runs),
        unmasked=value,
        inline=frozenset(run.first for run in runs if run.inline),
    )
    return text, tuple(Secret(one.kind, text.source_at(one.line), one.certain) for one in found)
