"""One thing that a text says of an agent."""

from __future__ import annotations

from typing import NamedTuple

from mkdocs_harness.analysis.names.asides import is_aside
from mkdocs_harness.analysis.names.surroundings import Around
from mkdocs_harness.model import Agent, Block, Source
from mkdocs_harness.prose import Passage, prose_of


class Claim(NamedTuple):
    agent: Agent
    block: Block  # whose text says so
    source: Source
    sentence: str
    explicit: bool = True  # False: it only tells the agent to change no file


def is_said_aside(block: Block, passage: Passage, words: Around) -> bool:
    opening = f"{words.lead_in} {words.before}"
    return is_aside(prose_of(block), passage.line, opening, words.after)
