"""The agents that a text tells its performer to hand work to."""

from __future__ import annotations

from typing import NamedTuple

from mkdocs_harness.model import Agent, Source


class Handoff(NamedTuple):
    name: str
    agent: Agent | None  # None: it is not in this repository
    source: Source
    line: int  # within the block's text, as `prose.parse` counts
    sentence: str
    parallel: bool = False  # the text asks for it to run beside others
