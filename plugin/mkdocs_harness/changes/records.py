"""A change, and the words and places that back it up."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Container, Hashable, Iterator, Mapping
from typing import Any, Literal, NamedTuple

from mkdocs_harness.analysis.assistants import is_prose
from mkdocs_harness.model import Action, Block, Fact, Key, Source
from mkdocs_harness.text.secrets import MASK
from mkdocs_harness.text.words import listed, shorten

Effect = Literal["widened", "unproven", "added", "removed", "narrowed", "changed"]
Risk = Literal["high", "medium", "low"]

# Each with the weightiest first.
EFFECTS: tuple[Effect, ...] = ("widened", "unproven", "added", "removed", "narrowed", "changed")
RISKS: tuple[Risk, ...] = ("high", "medium", "low")

WHO = "{who}"


class Subject(NamedTuple):
    """What changed: a block or, with no key, a "config" or "settings" key, a "file" or the like."""

    kind: str
    name: str
    key: Key | None = None
    path: str | None = None


CONFIG = Subject("config", "config")  # as a whole: whether OpenCode accepts it
COST = Subject("context", "tokens")


class Detail(NamedTuple):
    """Something that backs a change up: mostly, the line that did it."""

    text: str
    source: Source | None = None
    in_base: bool = False  # the line is in the earlier revision


NOT_ANALYSED = Detail("What it does is not analysed.")


class Example(NamedTuple):
    """A call that is treated differently."""

    tool: str
    input: str
    before: Action
    after: Action
    rank: tuple[int, int]  # sorts the longest moves of the tools that matter most first


class Change(NamedTuple):
    """One fact about one subject."""

    subject: Subject
    effect: Effect
    risk: Risk
    wording: str  # a sentence that suits any number of subjects in the place of WHO
    details: tuple[Detail, ...] = ()
    cause: Hashable = None  # changes with one cause are shown as one; by default, their wording
    witness: Example | None = None
    new_power: bool = False  # a new agent that can edit or has an open shell, as some agent could
    is_wording: bool = False  # it changes only what some text says, which is worth no comment
    remedy: str = ""  # a sentence on how to keep the earlier behaviour

    @property
    def is_data(self) -> bool:
        """It is of a file that is neither a block nor prose."""
        return self.subject.kind == "file" and not is_prose(self.subject.path or "")


class Doubt(NamedTuple):
    """Why the change of a file is unproven."""

    why: str  # completes "Changed the file x, ..."
    notes: tuple[str, ...] = ()
    risk: Risk = "high"  # less where nothing points to a grant, or to anything that runs it


def unproven(
    subject: Subject,
    wording: str,
    details: tuple[Detail, ...] = (),
    cause: Hashable = None,
    risk: Risk = "high",
) -> Change:
    """A change that nothing accounts for as harmless."""
    return Change(subject, "unproven", risk, wording, details, cause)


def subject_of(block: Block) -> Subject:
    return Subject(block.kind, block.name, block.key, block.path)


def file_subject(path: str) -> Subject:
    return Subject("file", path, path=path)


def quoted(value: object, length: int = 160) -> str:
    """A harness's own words, as code within a sentence."""
    return "`" + (shorten(str(value), length).replace("`", "'") or '""') + "`"


def place(source: Source | None, *, in_base: bool = False) -> tuple[Detail, ...]:
    """The details of a change that needs only its line."""
    return (Detail("", source, in_base),) if source else ()


def shown(fact: Fact[Any] | None) -> str | None:
    """As a reader sees it, and equal for equal values."""
    if fact is None:
        return None
    if fact.written or isinstance(fact.value, str):
        return fact.written or str(fact.value)
    return json.dumps(fact.typed or fact.value, ensure_ascii=False, sort_keys=True, default=str)


def differing(
    old: Mapping[str, Fact[Any]], new: Mapping[str, Fact[Any]], ignored: Container[str] = ()
) -> Iterator[tuple[str, Fact[Any] | None, Fact[Any] | None]]:
    """Each key that was set, unset or changed, with its value before and after."""
    for key in dict.fromkeys([*new, *old]):
        was, now = old.get(key), new.get(key)
        differs_unseen = was and now and was.fingerprint != now.fingerprint
        if key not in ignored and (differs_unseen or shown(was) != shown(now)):
            yield key, was, now


def from_to(old: Fact[Any] | None, new: Fact[Any] | None, *, had: bool, has: bool) -> str:
    """Starts with a space, or is empty. `had` and `has` say whether the files set the key.

    A harness drops the values that OpenCode cannot use, so to lack one is not to be unset.
    """
    if old and new:
        if shown(old) == shown(new):
            return " in a part that is not shown, as it may be secret"
        return f" {contrasted(str(shown(old)), str(shown(new)))}"
    if old:
        return f", which was {fact_words(old)}" if has else f" from {fact_words(old)} to unset"
    return f"{'' if had else ' from unset'} to {fact_words(new)}" if new else ""


def fact_words(fact: Fact[Any]) -> str:
    return value_words(fact.written or fact.typed or fact.value)


def value_words(value: object) -> str:
    """A structure with withheld parts is told by its shape, which says more than its masks."""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    if MASK in text and isinstance(value, Mapping):
        return f"a map of {listed(map(quoted, value), 5)}"
    if MASK in text and isinstance(value, list | tuple):
        is_line = all(isinstance(word, str) for word in value) and set(value) != {MASK}
        return quoted(" ".join(value)) if is_line else f"a list of {len(value)}"
    return "a value that is not shown" if text == MASK else quoted(text)


def contrasted(was: str, now: str, length: int = 160) -> str:
    """Texts too long to show whole start shortly before they differ."""
    was, now = (shorten(text, sys.maxsize) for text in (was, now))  # masked before they are cut
    start = len(os.path.commonprefix([was, now])) - length // 4  # noqa: RUF071 (no paths)
    if start > 0 and was != now and max(len(was), len(now)) > length:
        start = was.find(" ", start, start + length // 8) + 1 or start
        was, now = f"…{was[start:]}", f"…{now[start:]}"
    return f"from {quoted(was, length)} to {quoted(now, length)}"


def setting_place(old: Fact[Any] | None, new: Fact[Any] | None) -> tuple[Detail, ...]:
    """Where a value is set now or, if nowhere, where it was."""
    if new and new.source:
        return place(new.source)
    return place(old.source if old else None, in_base=True)
