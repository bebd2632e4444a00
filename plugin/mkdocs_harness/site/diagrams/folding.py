"""Keeps a flowchart of blocks small enough to read."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from typing import TypeVar

from mkdocs_harness.analysis.commands import default_agent
from mkdocs_harness.analysis.routes import working_links_from, working_links_to
from mkdocs_harness.model import Block, Key
from mkdocs_harness.site.diagrams.diagram import Role
from mkdocs_harness.site.diagrams.mermaid import Flowchart
from mkdocs_harness.site.handbook import Handbook
from mkdocs_harness.site.markup import label
from mkdocs_harness.text.words import count

T = TypeVar("T")
B = TypeVar("B", bound=Block)

MOST_NODES = 30
MOST_LOOSE = 4  # more nodes than this with like arrows share a frame, and one arrow
MOST_DIAGRAMS = 6  # past these, the table beside them has the rest


def folded(items: Sequence[T], room: int) -> tuple[Sequence[T], int]:
    """The items to show and how many are left, where the rest takes one of the places."""
    return (items, 0) if len(items) <= room else (items[: room - 1], len(items) - room + 1)


def main_first(book: Handbook, blocks: Iterable[B]) -> list[B]:
    """For a picture that must choose: the default agent, then those with the most links."""
    analysis = book.analysis
    default = default_agent(analysis)

    def rank(block: Block) -> tuple[bool, int]:
        links = len(working_links_to(analysis, block)) + len(working_links_from(analysis, block))
        return block is not default, -links

    return sorted(blocks, key=rank)


def split(parts: Iterable[T], nodes_of: Callable[[T], Iterable[Hashable]]) -> list[list[T]]:
    """The parts for each diagram. A part is never divided, and parts may share nodes."""
    diagrams: list[list[T]] = []
    nodes: set[Hashable] = set()
    for part in parts:
        own = set(nodes_of(part))
        if not diagrams or len(nodes | own) > MOST_NODES:
            if len(diagrams) == MOST_DIAGRAMS:
                break
            diagrams.append([])
            nodes = set()
        diagrams[-1].append(part)
        nodes |= own
    return diagrams


def numbered(title: str, at: int, total: int) -> str:
    return title if total == 1 else f"{title}, {at + 1} of {total}"


def add_block(
    chart: Flowchart, book: Handbook, block: Block, changed: Collection[Key] = (), copy: str = ""
) -> Hashable:
    """Its node's key. A block is drawn again for each different `copy`."""
    key = (block, copy) if copy else block
    role: Role = "changed" if block.key in changed else book.kinds.get(block, block.kind)
    chart.node(
        key,
        label(block),
        role=role,
        shape="pill" if block.kind == "command" else "round",
        href=book.href(block),
    )
    return key


def add_missing(chart: Flowchart, name: str, copy: str = "") -> Hashable:
    chart.node(("missing", name, copy), [name, "not in this repository"], role="missing")
    return "missing", name, copy


def add_more(
    chart: Flowchart, key: Hashable, number: int, noun: str, href: str | None = None
) -> Hashable:
    """One node for all that is not drawn."""
    chart.node(("more", key), count(number, f"more {noun}"), role="muted", shape="stack", href=href)
    return "more", key
