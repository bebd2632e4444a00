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
_MADE_UP = re.compile(
    r"(?:^|[/_-])(?:my|your|some|foo|bar|baz|name|xx+|yy+|nn+|[xyzn])(?:$|[/_.-])"
    r"|(?:^|/)path/to/"
    r"|(?:^|/)(?:example|sample|new|other)[-_]?(?:skill|agent|command|rule|file)?(?:$|[/.])"
    r"|^(?:skill|(?:sub-?)?agent|command|mention|file|tool|task|true|false)s?$",
    re.IGNORECASE,
)
# Words that make a mention something other than a pointer to what should be there.
_JUST_BEFORE = re.compile(
    r"\b(?:e\.g|examples?|such as|like|good:|bad:|there is no|instead of|formerly|was|old)(?!\w)"
    r"|\b(?:create|write|written|save|generate|output|append|mkdir|touch|add|store|rename|delete"
    r"|remove|replace)[sd]?\b(?!.*(?:[(;—]|\b(?:see|per|using|use|load|follow|via|with|from)\b))"
    r"|созда|сохран|запи[сш]|например|创建|生成|写入|保存|例如|\bcrear?\b|ejemplo",
    re.IGNORECASE,
)
_THERE = r"(?:exists?|present|available|installed|missing)"
_AROUND = re.compile(  # § stands for the mention
    rf"\b(?:if|when|unless)\b(?:[^,§]*§[^,]*{_THERE}|[^,§]{{0,15}}{_THERE})"
    r"|\b(?:(?:was|were|been|is|now) (?:renamed|removed|deleted|deprecated|created|generated)"
    r"|optional|no longer|not exist|not yet|planned|user-level|globally|archived)\b",
    re.IGNORECASE,
)
_NEAR = 60  # characters on each side of a mention


def is_hypothetical(mention: Mention, name: str) -> bool:
    """Whether the name is made up, optional, gone or yet to be written. It is not reported."""
    return _MADE_UP.search(name) is not None or _is_hedged(mention)


def _is_hedged(mention: Mention) -> bool:
    before, _, after = mention.sentence.partition(mention.name)
    before = before.rpartition(" | ")[2][-_NEAR:]
    is_example = "example" in mention.topic.lower()
    return bool(
        is_example or _JUST_BEFORE.search(before) or _AROUND.search(f"{before}§{after[:_NEAR]}")
    )


def is_doubtful(analysis: Analysis, block: Block, mention: Mention) -> bool:
    """Whether the words round it hint that it is not ours. It is then only a note."""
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
