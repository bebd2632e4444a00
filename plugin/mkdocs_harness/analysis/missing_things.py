"""Broken mentions and broken hand-offs together, grouped by the thing that is missing."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.names.broken_mentions import (
    BrokenMention,
    MissingKind,
    broken_mentions,
)
from mkdocs_harness.analysis.names.meant_to_exist import is_doubted_at
from mkdocs_harness.analysis.names.reach import reach
from mkdocs_harness.analysis.traces import breaks
from mkdocs_harness.model import Document, Source


def missing_things(analysis: Analysis) -> list[list[BrokenMention]]:
    """The surest mention of each comes first. Only a text that a model gets can be certain."""
    things: dict[tuple[MissingKind, str], dict[Source, BrokenMention]] = {}
    for mention in chain(broken_mentions(analysis), _handoffs(analysis)):
        origin = mention.origin
        is_unread = isinstance(origin, Document) and reach(analysis, origin).state == "never"
        places = things.setdefault((mention.kind, mention.name), {})
        known = places.get(mention.source, mention)
        certain = (known.certain or mention.certain) and not is_unread
        places[mention.source] = known._replace(certain=certain)
    return [sorted(places.values(), key=lambda one: not one.certain) for places in things.values()]


def _handoffs(analysis: Analysis) -> Iterator[BrokenMention]:
    """An order to delegate makes a name certain that its form alone leaves in doubt."""
    for each in breaks(analysis):
        if each.kind == "missing-agent" and each.performer:
            name = each.call.input
            sure = each.certain and not is_doubted_at(analysis, each.block, name, each.source)
            yield BrokenMention(each.block, "agent", name, each.source, each.sentence, sure, None)
