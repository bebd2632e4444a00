"""Where prose says which agent is the default."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.claims.claim import Claim, is_said_aside
from mkdocs_harness.analysis.names.lookup import named
from mkdocs_harness.analysis.names.reach import reach
from mkdocs_harness.analysis.names.surroundings import around
from mkdocs_harness.analysis.scope import blocks
from mkdocs_harness.model import Agent, Block, Document
from mkdocs_harness.prose import Passage, parse, prose_of
from mkdocs_harness.prose.mentions import KIND_WORDS

_NAME = r"[`\"'@]{0,2}([\w/-]{1,64}+)[`\"']?"
_DEFAULT = r"default (?:primary )?agent"
_NAMES_DEFAULT = re.compile(
    rf"\b(?:{_DEFAULT}|default_agent[`\"]?)(?: is| ?[:=(]| \|) ?(?:set to |the )?{_NAME}"
    rf"|(?<![\w/-]){_NAME}(?: agent)?(?: is the|, the| \((?:the)?| [|—–-]|:) ?{_DEFAULT}"
    rf"|(?<![\w/-]){_NAME}(?: agent)? \((?:primary, )?default\)"
    rf"|(?:默认(?:主)?(?:代理|智能体|agent)(?:是|为|[:：])|агент по умолчанию ?[:—-]) ?{_NAME}",
    re.IGNORECASE,
)
_MAY_NAME_DEFAULT = ("default", "默认", "по умолчанию")
_AGENT_WORD = re.compile(KIND_WORDS["agent"], re.IGNORECASE)
_MOST_IN_PASSAGE = 5
_OTHER_DEFAULT = re.compile(
    r"\b(?:for|if|when|unless|set|change|e\.g|example|was|built-in|opencode's|replac\w+|instead"
    r"|make|add|in CI)\b(?! to)",
    re.IGNORECASE,
)


def default_claims(analysis: Analysis) -> Iterator[Claim]:
    """Skills are passed over: they are often about OpenCode at large, not about this project."""
    for block in blocks(analysis).values():
        if not block.text or not _speaks_of_project(analysis, block):
            continue
        for passage in parse(block.text.content).passages:
            lowered = passage.text.lower()
            if any(cue in lowered for cue in _MAY_NAME_DEFAULT):
                yield from _defaults_in(analysis, block, passage)


def _speaks_of_project(analysis: Analysis, block: Block) -> bool:
    if isinstance(block, Document):
        is_read = block.name.upper().endswith("README") or reach(analysis, block).state != "never"
        return is_read and not block.skill
    return block.kind != "skill"


def _defaults_in(analysis: Analysis, block: Block, passage: Passage) -> Iterator[Claim]:
    for match in islice(_NAMES_DEFAULT.finditer(passage.text), _MOST_IN_PASSAGE):
        agent = named(analysis, match[match.lastindex or 1]).get("agent")
        sentence = passage.sentence_around(*match.span())
        # A subagent is only ever the default choice for some task.
        if not isinstance(agent, Agent) or agent.mode.value == "subagent":
            continue
        words = around(prose_of(block), passage, *match.span())
        # Modes and options have defaults too, and `plan` or `build` is often one of them.
        is_of_agents = _AGENT_WORD.search(f"{words.heading} {words.lead_in} {sentence}")
        is_listed = passage.kind != "paragraph" and match.start() == 0
        if not (is_of_agents or is_listed) or is_said_aside(block, passage, words):
            continue
        if block.text and not _OTHER_DEFAULT.search(sentence):
            line = passage.line_at(match.start())
            yield Claim(agent, block, block.text.source_at(line), sentence)
