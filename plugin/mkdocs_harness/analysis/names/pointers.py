"""Which blocks name which, whether or not they ask for anything. `links` has what they ask for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.names.lookup import Mention, mentions_in, reading_of, resolve, texts_of
from mkdocs_harness.analysis.scope import blocks
from mkdocs_harness.language.cues import Cue, cued_elements, holding
from mkdocs_harness.model import Block, Skill, Source, Text


class Pointer(NamedTuple):
    """A place that names a block, a file or a folder."""

    origin: Block
    source: Source
    sentence: str


def mentions_with(analysis: Analysis, block: Block, cue: Cue) -> Iterator[Mention]:
    """Those in the parts of its texts that have a cue. The rest is not read."""
    return _cued(analysis, block, texts_of(block), cue)


def _cued(analysis: Analysis, block: Block, texts: Iterable[Text], cue: Cue) -> Iterator[Mention]:
    for text in texts:
        if elements := cued_elements(text.content, cue):
            reading = reading_of(analysis, text.content)
            for one in (one for element in elements for one in reading.statements_of(element)):
                yield Mention(one, resolve(analysis, block, one), text)


@derived
def all_mentions(analysis: Analysis, block: Block) -> Sequence[Mention]:
    described = (text for text in texts_of(block) if text is not block.text)
    return (*_cued(analysis, block, described, bool), *mentions_in(analysis, block))


def pointer_at(block: Block, mention: Mention) -> Pointer:
    return Pointer(block, mention.source, mention.statement.sentence)


@derived
def named_by(analysis: Analysis, block: Block) -> Mapping[Block, Sequence[Pointer]]:
    """The other blocks that a block names, in order, each with every line that does so."""
    found: dict[Block, dict[Source, Pointer]] = {}
    for mention in all_mentions(analysis, block):
        if mention.target and mention.target is not block:
            pointer = pointer_at(block, mention)
            found.setdefault(mention.target, {}).setdefault(pointer.source, pointer)
    return {target: tuple(places.values()) for target, places in found.items()}


def pointers_to(analysis: Analysis, block: Block) -> Sequence[Pointer]:
    return _incoming(analysis).get(block, ())


@derived
def _incoming(analysis: Analysis) -> Mapping[Block, Sequence[Pointer]]:
    incoming: dict[Block, list[Pointer]] = {}
    for block in blocks(analysis).values():
        for target, pointers in named_by(analysis, block).items():
            incoming.setdefault(target, []).extend(pointers)
    return incoming


@derived
def named_skills(analysis: Analysis, block: Block) -> tuple[Skill, ...]:
    """The other skills that a text names, in order."""
    targets = (one.target for one in mentions_with(analysis, block, _names_a_skill(analysis)))
    skills = (one for one in targets if isinstance(one, Skill) and one is not block)
    return tuple(dict.fromkeys(skills))


@derived
def _names_a_skill(analysis: Analysis) -> Cue:
    return holding([*analysis.harness.skills, "SKILL"] if analysis.harness.skills else [])
