"""Whether a name that is missing was ever meant to be in this harness."""

from __future__ import annotations

import re

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.names.asides import is_aside
from mkdocs_harness.analysis.names.surroundings import around
from mkdocs_harness.model import Block, Source
from mkdocs_harness.prose import Mention, parse, prose_of

_PARTS = r"(?:skill|(?:sub)?agent|command|rule|plugin)s?"
_MAKING = r"(?:creat|writ|author|build|develop|mak)(?:e|er|or|ing|ment)?"
# A guide to writing skills or agents makes up the names that it uses.
_AUTHORING_GUIDE = re.compile(rf"{_PARTS}-{_MAKING}(?:-skill)?|{_MAKING}-{_PARTS}")
_NO_PARTICULAR_ONE = re.compile(r"\b(?:an?|any)(?: new| file)? ?$", re.IGNORECASE)
_MADE_OR_SOUGHT = re.compile(
    r"\b(?:put [\w ]{1,30} in|goes (?:in|to)|(?:check|look) for|dropped)(?: the)? ?$", re.IGNORECASE
)
_FORBIDDEN = re.compile(
    r"(?:(?:\b(?:not|never|не|no)|n['’]t) (?:use|load|call|invoke|используй|uses|cargues)|, not"
    r"|(?:不要|禁止)(?:使用|加载|调用))(?: the| la| навык| skill){0,2} ?$",
    re.IGNORECASE,
)
_FROM_OUTSIDE = re.compile(
    r"\b(?:marketplace|git-?ignored|if you have (?:it|one)|(?:if|when) found)\b", re.IGNORECASE
)
# Build machines, daemons and a team's own product have agents too.
_OTHER_AGENT = re.compile(
    r"\b(?:install|restart|runs? on|daemon|our (?:product|app))\b"
    r"|agent in `[\w/.-]{1,80}\.[jtp][sy]`",
    re.IGNORECASE,
)
_ADJECTIVE = re.compile(
    r"(?:built-in|third-party|.+-(?:level|specific|based|local|wide|related|defined|provided))"
)
_CLAUDE_CODE_AGENTS = ("general-purpose", "statusline-setup")


def is_doubtful(analysis: Analysis, block: Block, mention: Mention) -> bool:
    before, after, _, lead_in = around(prose_of(block), mention.passage, mention.start, mention.end)
    sentence = f"{before} {after}"
    if mention.form == "call":  # its name stands in quotes, among other strings
        before = ""
    return bool(
        is_aside(prose_of(block), mention.line, before, after)
        or is_aside(prose_of(block), mention.line, lead_in)
        or _AUTHORING_GUIDE.fullmatch(block.name)
        or _NO_PARTICULAR_ONE.search(before)
        or _MADE_OR_SOUGHT.search(before)
        or _FORBIDDEN.search(before)
        or _FROM_OUTSIDE.search(sentence)
        or (mention.kind == "agent" and _OTHER_AGENT.search(sentence))
        or (not mention.quoted and _ADJECTIVE.fullmatch(mention.name))
        or mention.name in _CLAUDE_CODE_AGENTS
    )


def is_doubted_at(analysis: Analysis, block: Block, name: str, source: Source | None) -> bool:
    """For a name that is known by its line only."""
    mention = _mentions(analysis, block).get((name, source))
    return mention is not None and is_doubtful(analysis, block, mention)


@derived
def _mentions(_analysis: Analysis, block: Block) -> dict[tuple[str, Source | None], Mention]:
    if not (text := block.text):
        return {}
    return {(one.name, text.source_at(one.line)): one for one in parse(text.content).mentions}
