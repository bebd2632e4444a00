"""Which blocks name which."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.names.lookup import resolve, texts_of
from mkdocs_harness.analysis.scope import blocks
from mkdocs_harness.model import Block, Skill, Source
from mkdocs_harness.prose import Form, Mention, parse


class Link(NamedTuple):
    origin: Block
    target: Block
    source: Source
    form: Form | Literal["folder"]  # "folder": only the target's folder is named; see `reach`
    sentence: str
    in_code: bool = False  # in a code block, which is often an example


class Pointer(NamedTuple):
    """A place that names a file or a folder which is no block."""

    origin: Block
    source: Source
    sentence: str


@derived
def links_from(analysis: Analysis, block: Block) -> Sequence[Link]:
    """The other blocks that a block names, in the order of its text, once for each line."""
    links: dict[tuple[Block, Source], Link] = {}
    for text in texts_of(block):
        for mention in parse(text.content).mentions:
            target = resolve(analysis, block, mention)
            if target and target is not block:
                source = text.source_at(mention.line)
                link = Link(block, target, source, mention.form, mention.sentence, mention.in_code)
                links.setdefault((target, source), link)
    return tuple(links.values())


def links_to(analysis: Analysis, block: Block) -> Sequence[Link]:
    return _incoming(analysis).get(block, ())


@derived
def _incoming(analysis: Analysis) -> Mapping[Block, Sequence[Link]]:
    incoming: dict[Block, list[Link]] = {}
    for block in blocks(analysis).values():
        for link in links_from(analysis, block):
            incoming.setdefault(link.target, []).append(link)
    return incoming


@derived
def named_skills(analysis: Analysis, block: Block) -> tuple[Skill, ...]:
    """The skills that a text names, in order."""
    targets = (link.target for link in links_from(analysis, block))
    return tuple(dict.fromkeys(target for target in targets if isinstance(target, Skill)))


def paths_in(block: Block) -> Iterator[tuple[Mention, Source]]:
    """Each path that a block writes."""
    for text in texts_of(block):
        for mention in parse(text.content).mentions:
            if mention.form in ("path", "link"):
                yield mention, text.source_at(mention.line)
