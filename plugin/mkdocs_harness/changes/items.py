"""Changes as people read them: one cause that reaches twenty agents is one item."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from mkdocs_harness.analysis.assistants import is_prose
from mkdocs_harness.changes.records import (
    CONFIG,
    COST,
    EFFECTS,
    RISKS,
    WHO,
    Change,
    Detail,
    Effect,
    Risk,
    Subject,
    quoted,
)
from mkdocs_harness.text.words import count, listed

TITLES: dict[Risk, str] = {
    "high": "Review with care",
    "medium": "Other changes in behaviour",
    "low": "Smaller changes",
}

_NAMED_IN_SENTENCE = 3
NOUNS = {
    "mcp": "MCP server",
    "tool": "custom tool",
    "instructions": "instructions file",
    "config": "setting",
    "variable": "environment variable",
    "personal": "personal file",
}


class ChangeStatement(NamedTuple):
    """One sentence that is true of each of its subjects."""

    wording: str
    subjects: tuple[Subject, ...]
    details: tuple[Detail, ...]
    same_subjects: bool = False  # as the statement before it

    @property
    def names_its_subjects(self) -> bool:
        """If not, the sentence only counts them."""
        return self.same_subjects or len(self.subjects) <= _NAMED_IN_SENTENCE

    @property
    def sentence(self) -> str:
        return self.worded(str, lambda subject: quoted(label(subject)))

    def worded(self, words: Callable[[str], str], name: Callable[[Subject], str]) -> str:
        """The sentence, with our `words` and each `name` set as some kind of output sets them."""
        start, has_subjects, end = self.wording.partition(WHO)
        if not has_subjects:
            return words(start)
        if self.same_subjects:
            several, one = ("them", "it") if start else ("They", "It")
            return words(start + (several if self.subjects[1:] else one) + end)
        kind = _told_kind(self.subjects[0])
        noun = NOUNS.get(kind, kind)
        if not self.names_its_subjects:
            return words(start + count(len(self.subjects), noun) + end)
        start = f"{start}the " if start else "The "
        plural = "s" if self.subjects[1:] else ""
        return f"{words(start + noun + plural)} {listed(map(name, self.subjects))}{words(end)}"


class Item(NamedTuple):
    effect: Effect
    risk: Risk
    statements: tuple[ChangeStatement, ...]  # the first is its headline
    remedy: str = ""
    is_wording: bool = False

    @property
    def tag(self) -> str:
        """Its effect, unless the headline's own verb says that."""
        return self.effect if self.effect in ("widened", "narrowed", "unproven") else ""


def label(subject: Subject) -> str:
    if subject.kind == "command":
        return f"/{subject.name}"
    return subject.path or subject.name if _told_kind(subject) == "file" else subject.name


def _told_kind(subject: Subject) -> str:
    """Code or data in a folder of rules is no rule."""
    is_document = subject.kind in ("rule", "reference") and subject.path
    return "file" if is_document and not is_prose(subject.path or "") else subject.kind


def items_of(changes: Iterable[Change]) -> list[Item]:
    """The riskiest first. Many rules that reach the very same agents are one item too."""
    by_cause = _grouped(
        changes, lambda one: (one.effect, one.risk, one.is_wording, one.cause or one.wording)
    )
    merged: dict[Hashable, list[Change]] = {}
    for at, group in enumerate(by_cause):
        first = group[0]
        subjects = frozenset(one.subject for one in group)
        reach = (first.effect, first.remedy, subjects) if first.witness else at
        merged.setdefault(reach, []).extend(group)
    return [item_of(group) for group in sorted(merged.values(), key=_urgency)]


def by_subject(changes: Iterable[Change]) -> list[tuple[Subject, Effect, list[Change]]]:
    """Each subject once, with its weightiest effect: widened and narrowed is widened."""
    return [
        (group[0].subject, min((one.effect for one in group), key=EFFECTS.index), group)
        for group in _grouped(changes, lambda one: one.subject.key or one.subject[:2])
    ]


def item_of(changes: Sequence[Change]) -> Item:
    groups = _grouped(changes, lambda one: (one.wording, _told_kind(one.subject)))
    statements: list[ChangeStatement] = []
    quoted_so_far: set[Detail] = set()  # a line that did several things is quoted once
    for group in sorted(groups, key=lambda group: (_rank(group[0]), -len(group))):
        subjects = tuple(dict.fromkeys(one.subject for one in group))
        details = dict.fromkeys(detail for one in group for detail in one.details)
        if subjects[_NAMED_IN_SENTENCE:]:  # a list of files needs no second list of their places
            paths = {label(subject) for subject in subjects}
            bare = (one for one in details if not one.text)
            quoted_so_far.update(x for x in bare if x.source and x.source.path in paths)
        fresh = tuple(detail for detail in details if detail not in quoted_so_far)
        quoted_so_far.update(fresh)
        same = bool(statements) and set(statements[-1].subjects) == set(subjects)
        statements.append(ChangeStatement(group[0].wording, subjects, fresh, same))
    first = changes[0]
    return Item(first.effect, first.risk, tuple(statements), first.remedy, first.is_wording)


def _urgency(changes: Sequence[Change]) -> tuple[object, ...]:
    first = changes[0]
    # Every request pays for the context, so a leap in it stands before any one agent's change.
    leading = first.subject != CONFIG, first.subject != COST or first.is_wording
    is_gain = any(one.effect == "widened" or one.new_power for one in changes)
    return RISKS.index(first.risk), first.is_wording, leading, not is_gain, min(map(_rank, changes))


def _rank(change: Change) -> tuple[int, int]:
    return change.witness.rank if change.witness else (0, 0)


def _grouped(changes: Iterable[Change], key: Callable[[Change], Hashable]) -> list[list[Change]]:
    groups: dict[Hashable, list[Change]] = {}
    for change in changes:
        groups.setdefault(key(change), []).append(change)
    return list(groups.values())
