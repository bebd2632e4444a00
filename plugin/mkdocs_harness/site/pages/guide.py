"""What goes where, and the nine blocks."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from mkdocs_harness.analysis.context.misplaced import Misplaced, Move, misplaced
from mkdocs_harness.analysis.guide import Advice, advice
from mkdocs_harness.analysis.guide.generated import Notice, notices
from mkdocs_harness.analysis.guide.questions import KNOWLEDGE, REFERENCE, START, WORKFLOW, Answer
from mkdocs_harness.checks.report import report
from mkdocs_harness.grouping import group_by
from mkdocs_harness.outsiders.view import unless_withheld
from mkdocs_harness.site.handbook import Handbook, PagePlan
from mkdocs_harness.site.pages.blocks import Context
from mkdocs_harness.site.pages.budget import unloaded_count

# Each fault of `misplaced`, by the number of the classic anti-pattern that reports it.
_FAULTS = {1: "instructions", 2: "procedure", 3: "look-up", 4: "manual", 5: "skill"}
_MOST_MOVES = 3


class Misplacement(NamedTuple):
    found: Misplaced
    moves: list[tuple[Move, Answer]]  # the largest, each with where it belongs
    smaller: int


def pages(book: Handbook) -> Iterator[PagePlan]:
    yield PagePlan("guide/index.md", "What goes where", "guide/index.md", partial(_guide, book))
    yield PagePlan("guide/blocks.md", "The nine blocks", "guide/blocks.md", partial(_blocks, book))


def _guide(book: Handbook) -> Context:
    return {
        "start": START,
        "generated": unless_withheld(_generated, book),
        "unread": book.harness.unread_for(),
        "advice": {id: _shown(book, one) for id, one in advice(book.analysis).items()},
        "misplaced": [*map(_misplacement, _reported(book))] if book.shows("report") else [],
    }


def _generated(book: Handbook) -> list[Notice]:
    """One for each file, those with the commonest wording first."""
    own = (block for block in book.kinds if block.kind not in ("file", "reference"))
    by_file = {one.source.path: one for one in notices(own) if book.quotes(one.source)}
    alike = group_by(by_file.values(), lambda one: one.words).values()
    return [one for group in sorted(alike, key=len, reverse=True) for one in group]


def _shown(book: Handbook, one: Advice) -> Advice:
    """Without hidden blocks."""
    in_agents = (
        (snippet, tuple(agent for agent in agents if agent in book.kinds))
        for snippet, agents in one.starter.in_agents
    )
    return one._replace(
        starter=one.starter._replace(in_agents=tuple(pair for pair in in_agents if pair[1])),
        examples=[block for block in one.examples if block in book.kinds],
    )


def _reported(book: Handbook) -> list[Misplaced]:
    """Those that the team has neither waived nor turned off, the most to save first."""
    standing = {
        (_FAULTS.get(one.check.classic or 0), key)
        for one in report(book.analysis).findings
        for key in one.finding.blocks
    }
    found = (one for one in misplaced(book.analysis) if (one.fault, one.block.key) in standing)
    shown = (one for one in found if one.block in book.kinds)
    return sorted(shown, key=lambda one: -one.saved_tokens)


def _misplacement(found: Misplaced) -> Misplacement:
    skill = KNOWLEDGE if found.fault == "manual" else WORKFLOW
    largest = sorted(found.moves, key=lambda move: -move.lines)[:_MOST_MOVES]
    moves = [(move, REFERENCE if move.destination == "reference" else skill) for move in largest]
    return Misplacement(found, moves, len(found.moves) - len(moves))


def _blocks(book: Handbook) -> Context:
    unread = book.harness.unread_for()
    return {"unloaded": 0 if unread else unloaded_count(book), "unread": unread}
