"""Quick tests of a text, so that whoever looks for one thing can leave most of it unread."""

from __future__ import annotations

import re
import string
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from functools import cache
from itertools import pairwise

from mkdocs_harness.cache import by_content
from mkdocs_harness.language.lexicon import words_of_class
from mkdocs_harness.language.references import calls_in
from mkdocs_harness.language.tokens import KINDS, has_word
from mkdocs_harness.markdown import Element, Markdown, parse

# True of a whole text if it is true of any part. It may be true of more than is looked for.
Cue = Callable[[str], object]

_DOCUMENT = re.compile(r"\.md\b|opencode/skills?/[\w-]+")
_PATH_ENDING = re.compile(r"[\w./~$%{}<>*+-]*")
_MARKED = re.compile(r"[@/](?<![^\s`(*|].)[a-z][\w-]*+(?![/.]\w)")
_IN_BACKTICKS = re.compile(r"`[A-Za-z][\w:-]*+`")
_ENTRY = re.compile(r"(?:^[\s*+\d.-]*|\| *\**)(`[a-z][\w:-]*+`)")  # opens an item or a cell
_LONGEST_PATH = 300
_IN_WORDS = (string.ascii_lowercase + string.digits + "-_\n").encode()
_AS_WORDS = bytes(byte if byte in _IN_WORDS else ord(" ") for byte in bytes(range(256)).lower())


class Comparable:
    """A cue that equals any other of the same test and arguments."""

    def __init__(self, test: Callable[..., object], *arguments: Hashable) -> None:
        self._test, self._arguments = test, arguments

    def __call__(self, text: str) -> object:
        return self._test(text, *self._arguments)

    def __hash__(self) -> int:
        return hash(self._arguments)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Comparable) and vars(self) == vars(other)


def holding(names: Iterable[str]) -> Cue:
    """Whether a text may hold one of some names, in any case, be it as a part of a path."""
    return _holding(frozenset(names))


@by_content  # as part of each text's key, an equal cue would be compared word by word
def _holding(names: frozenset[str]) -> Cue:
    spelt = {name: _words(name) for name in names}
    words = (word for parts in spelt.values() for word in (*parts[-1:], b"-".join(parts)) if word)
    others = (name.lower() for name, parts in spelt.items() if not parts)  # in another script
    return Comparable(_holds, frozenset(words), frozenset(others))


def _holds(text: str, words: frozenset[bytes], others: frozenset[str]) -> bool:
    if words and not words.isdisjoint(_words(text)):
        return True
    return bool(others) and any(map(text.lower().__contains__, others))


def quoting(parts: Collection[str]) -> Cue:
    """Whether a text holds one of a few others, letter for letter."""
    return Comparable(_quotes, frozenset(parts))


def _quotes(text: str, parts: frozenset[str]) -> bool:
    return any(map(text.__contains__, parts))


def cued_elements(content: str, cue: Cue) -> list[Element]:
    """As `elements_with`, for a cue that equals itself in the next load. It may spare the parse."""
    places = _cued_places(content, cue)
    return [*map(parse(content).elements.__getitem__, places)] if places else []


@by_content  # places, since the text may have been parsed anew
def _cued_places(content: str, cue: Cue) -> list[int]:
    if not cue(content):
        return []
    markdown = parse(content)
    found = set(elements_with(markdown, cue))
    return [place for place, one in enumerate(markdown.elements) if one in found]


def elements_with(markdown: Markdown, cue: Cue) -> Iterator[Element]:
    """Those whose own text has a cue, or that link to an address which has."""
    for element in markdown.elements:
        if not element.text:
            continue
        if cue(element.text) or any(one.address and cue(one.address) for one in element.inlines):
            yield element


def possible_documents(content: str) -> Iterator[str]:
    """Each path in a text, as it is typed, that may be of a Markdown file or a skill."""
    for end in _DOCUMENT.finditer(content):
        backwards = content[max(end.start() - _LONGEST_PATH, 0) : end.start()][::-1]
        start = _PATH_ENDING.match(backwards)
        yield (start[0][::-1] if start else "") + end[0]


def possible_names(content: str) -> Iterator[str]:
    """Each word that a text may call an agent, a skill, a command or a tool, with its marks."""
    yield from _MARKED.findall(content)
    if any(sign in content for sign in ("kill(", "kill tool", "ask(", "gent(", "_type")):
        yield from (call.name for call, _, _ in calls_in(content))
    is_listing = False
    spaced = content.encode(errors="replace").translate(_AS_WORDS).split(b"\n")
    kinds = _kinds()
    for line, words in zip(content.split("\n"), map(bytes.split, spaced), strict=True):
        is_title = line.startswith("#")
        is_listing &= not is_title
        if not kinds.isdisjoint(words) or (not line.isascii() and has_word(line, *KINDS)):
            is_listing |= is_title or line.startswith("|") or line.rstrip("* ").endswith(":")
            yield from _IN_BACKTICKS.findall(line)
            for one, other in pairwise(words):
                if one in kinds or other in kinds:
                    yield from (word.decode() for word in (one, other) if _is_compound(word))
        elif is_listing:
            yield from _ENTRY.findall(line)


def _is_compound(word: bytes) -> bool:
    return not word.strip(b"-_").isalnum() and bool(word.strip(b"-_"))


@cache
def _kinds() -> frozenset[bytes]:
    """The words beside which an unknown one may be a name."""
    kinds = [word for kind in ("agent", "skill", "tool") for word in words_of_class(kind)]
    return frozenset(word.encode() for word in (*kinds, "delegate", "spawn", "invoke", "dispatch"))


def _words(text: str) -> list[bytes]:
    return text.encode(errors="replace").translate(_AS_WORDS).split()
