"""The settings in effect, what each does, and where each was set."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import Any

from mkdocs_harness.changes.records import differing, shown
from mkdocs_harness.model import Fact, Harness, Permission
from mkdocs_harness.opencode.config_keys import meaning
from mkdocs_harness.permissions.wording import as_written
from mkdocs_harness.site.handbook import Handbook, PagePlan
from mkdocs_harness.site.pages.blocks import Context

_APART = ("$schema", "instructions")


def pages(book: Handbook) -> Iterator[PagePlan]:
    listed = bool(book.harness.config_files)
    yield PagePlan("config.md", "Config", "config.md", partial(_context, book), listed=listed)


def _context(book: Handbook) -> Context:
    own = (pair for pair in book.harness.config.items() if pair[0][0] not in _APART)
    settings = [
        (".".join(keys), fact, "" if place else about)  # said once for a run of settings
        for about, run in groupby(own, lambda pair: meaning(pair[0]))
        for place, (keys, fact) in enumerate(run)
    ]
    documents = book.harness.documents
    entries = [
        (entry, [documents[path] for path in entry.matches if path in documents])
        for entry in book.harness.instructions
    ]
    marks, removed = _changes(book.before.harness, book.harness) if book.before else ({}, [])
    return {
        "settings": settings,
        "values": _values,
        "entries": entries,
        "marks": marks,
        "removed": removed,
    }


def _changes(before: Harness, after: Harness) -> tuple[dict[object, str], list[str]]:
    """The word for each setting's key, rule and entry that differs, and what has gone."""
    if before.unread_for():
        return {}, []
    marks: dict[object, str] = {}
    removed = []
    for key, was, now in differing(_settings(before), _settings(after)):
        if now:
            marks[key] = "changed" if was else "added"
        else:
            removed.append(key)
    for old, new in ((before.permissions, after.permissions), (before.policies, after.policies)):
        marks.update(_rule_marks(old, new))
        kept = {rule.content[:2] for rule in new}
        removed += [as_written(rule) for rule in old if rule.content[:2] not in kept]
    had, has = ({shown(e.pattern): e for e in one.instructions} for one in (before, after))
    marks.update((("instructions", text), "added") for text in has if text not in had)
    return marks, removed + [f"instructions: {text}" for text in had if text not in has]


def _rule_marks(before: Sequence[Permission], after: Sequence[Permission]) -> dict[object, str]:
    """The last rule that matches wins, so a rule's place counts too."""
    old, new = ({rule.content[:2]: rule for rule in rules} for rules in (before, after))
    marks: dict[object, str] = {rule: "added" for target, rule in new.items() if target not in old}
    was_here = (target for target in old if target in new)
    for target, earlier in zip((one for one in new if one in old), was_here, strict=True):
        if old[target].action != new[target].action:
            marks[new[target]] = "changed"
        elif target != earlier:
            marks[new[target]] = "moved"
    return marks


def _settings(harness: Harness) -> dict[str, Fact[Any]]:
    return {".".join(keys): fact for keys, fact in harness.config.items() if keys[0] not in _APART}


def _values(fact: Fact[Any]) -> list[str]:
    """A setting as its author typed it, one entry for each item of a list."""
    if fact.written is not None:
        return [fact.written]
    items = fact.value if isinstance(fact.value, list | tuple) and fact.value else [fact.value]
    return [
        item if isinstance(item, str) else json.dumps(item, ensure_ascii=False, default=str)
        for item in items
    ]
