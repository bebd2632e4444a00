"""A setting's value, before and after."""

from __future__ import annotations

import json
from collections.abc import Container, Iterator, Mapping
from typing import Any, TypeVar

from mkdocs_harness.changes.records import Detail, place, quoted
from mkdocs_harness.model import Fact

K = TypeVar("K")


def shown(fact: Fact[Any] | None) -> str | None:
    """As a reader sees it, and equal for equal values."""
    if fact is None:
        return None
    if fact.written or isinstance(fact.value, str):
        return fact.written or str(fact.value)
    return json.dumps(fact.value, ensure_ascii=False, sort_keys=True, default=str)


def differing(
    old: Mapping[K, Fact[Any]], new: Mapping[K, Fact[Any]], ignored: Container[K] = ()
) -> Iterator[tuple[K, Fact[Any] | None, Fact[Any] | None]]:
    """Each key that was set, unset or changed, with its value before and after."""
    for key in dict.fromkeys([*new, *old]):
        was, now = old.get(key), new.get(key)
        if key not in ignored and shown(was) != shown(now):
            yield key, was, now


def from_to(old: Fact[Any] | None, new: Fact[Any] | None) -> str:
    was, now = (quoted(shown(fact)) if fact else "unset" for fact in (old, new))
    return f"from {was} to {now}"


def setting_place(old: Fact[Any] | None, new: Fact[Any] | None) -> tuple[Detail, ...]:
    """Where a value is set now or, if nowhere, where it was."""
    if new and new.source:
        return place(new.source)
    return place(old.source if old else None, in_base=True)
