"""The sections in which a team itself says how to work with its harness."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.commands import default_agent
from mkdocs_harness.analysis.following import document_at
from mkdocs_harness.analysis.names.pointers import all_mentions
from mkdocs_harness.analysis.scope import blocks
from mkdocs_harness.analysis.set_up_guides import is_release_note
from mkdocs_harness.language.lexicon import words_of_class
from mkdocs_harness.language.sections import sections_of
from mkdocs_harness.language.tokens import has_word
from mkdocs_harness.markdown import Element
from mkdocs_harness.model import Agent, Block, Command, Document, Skill, Source

_MOST = 3
_FEWEST_NAMED = 3  # in a section that only lists them
_NO_WORDS = re.compile(r"\(.*?\)|[\W\d_]+")


class OwnAccount(NamedTuple):
    block: Block
    title: str
    source: Source
    named: tuple[Block, ...]  # the project's commands, agents and `/skills`, in its order
    is_titled: bool  # its title, or a label in it, says that it is about the work or its start


@derived
def own_accounts(analysis: Analysis) -> list[OwnAccount]:
    """Of what every session is told, and of the README. Those that say most come first."""
    documents = (one for one in blocks(analysis).values() if isinstance(one, Document))
    told = [*(one for one in documents if one.loading == "always"), default_agent(analysis)]
    texts = dict.fromkeys([*told, document_at(analysis, "README.md")])
    found = [
        account
        for block in filter(None, texts)
        for account in _accounts(analysis, block)
        if block in told or account.named[1:]
    ]
    found.sort(
        key=lambda one: (
            not (one.is_titled and one.named[1:]),
            not one.named[1:],
            one.block not in told,
            -len(one.named),
        )
    )
    stating = [one for one in found if one.is_titled and one.named[1:]]
    return stating[:_MOST] or found[: _MOST - 1]


def _accounts(analysis: Analysis, block: Block) -> Iterator[OwnAccount]:
    if (text := block.text) is None:
        return
    mentions = [
        (one.statement.span.line, one.target)
        for one in all_mentions(analysis, block)
        if one.text is text and one.statement.stance != "forbidden"
        if isinstance(one.target, Agent | Command | Skill) and one.target.source
        if one.target is not block
        if one.target.kind != "skill" or one.statement.object.form == "slash"
    ]

    def named_in(section: Element) -> tuple[Block, ...]:
        return tuple({one: None for line, one in mentions if section.first <= line <= section.last})

    def is_titled(section: Element) -> bool:
        """ "Git workflow" is about something else, unless it names a part of the harness."""
        if not named_in(section):
            words = _NO_WORDS.sub(" ", section.text.lower()).strip()
            return words in words_of_class("way_of_working")
        paragraphs = (one for one in section.walk() if one.kind == "paragraph")
        own = (one.text for one in paragraphs if one.inside("heading") is section)
        labels = (words.partition(":")[0] for words in own if ":" in words[:20])
        title = section.text.partition("(")[0]
        return any(has_word(one, "way_of_working") for one in (title, *labels))

    sections = sections_of(text.content)
    titled = list(sections.outermost(is_titled))
    crowded = sections.outermost(
        lambda one: has_word(one.text, "roster") and len(named_in(one)) >= _FEWEST_NAMED
    )
    others = [one for one in crowded if not any(one.first <= t.first <= one.last for t in titled)]
    for section in (*titled, *others):
        is_inner = any(one.first < section.first <= one.last for one in titled)
        if not (is_inner or is_release_note(section) or has_word(section.text, "assistant")):
            title, source = " ".join(section.text.split()), text.source_at(section.first)
            yield OwnAccount(block, title, source, named_in(section), section in titled)
