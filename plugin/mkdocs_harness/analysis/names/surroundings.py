"""What stands round a name in a text: the words before it, its list's lead-in, its heading."""

from __future__ import annotations

import re
from typing import NamedTuple

from mkdocs_harness.prose import Passage, Prose, once_per_text

_REACH = 200  # characters on each side that can bear on a name
# It opens with the mark, so that a search skips straight to one.
_SENTENCE_BREAK = re.compile(r"[.!?;。！？；](?:(?<=[。！？；])|(?<!e\.g.)(?<!i\.e.)\s)")
# A condition or a contrast starts afresh: "If there is no plan, call x", "Do not edit: call x".
_CLAUSE_BREAK = re.compile(r"[,:，：—–|→(]| - |\b(?:but|then|so|instead(?! of))\b", re.I)
_NEGATION = re.compile(
    r"\b(?:not|never|cannot|avoid|without|instead of|rather than|no need|forbidden|nunca|jamás"
    r"|не|нельзя|никогда)\b|n['’]t\b|\bno (?:\w+ )?$|不要|不得|不能|不可|禁止|无需|请勿",
    re.I,
)
_CONDITION = re.compile(r"\W*(?:if|when|unless|si|если)\b", re.I)
_FORBIDDING_LEAD_IN = re.compile(r"(?:\bnot|\bnever|n['’]t|\bavoid|нельзя|禁止)\W*$", re.I)


class Surroundings(NamedTuple):
    heading: str = ""
    lead_in: str = ""  # the sentence that opens its list, or its table's header
    chapter: str = ""  # the heading above its heading, unless that is the text's title


class Around(NamedTuple):
    """One sentence, cut at a name. The marks that quote the name are in neither part."""

    before: str
    after: str
    heading: str
    lead_in: str


def around(prose: Prose, passage: Passage, start: int, end: int) -> Around:
    before = passage.text[max(start - _REACH, 0) : start].replace("\n", " ")
    after = passage.text[end : end + _REACH].replace("\n", " ")
    heading, lead_in, _ = surroundings(prose).get(passage.line, Surroundings())
    return Around(
        _SENTENCE_BREAK.split(before)[-1].rstrip("`\"'"),
        _SENTENCE_BREAK.split(after, maxsplit=1)[0].lstrip("`\"'"),
        heading,
        lead_in,
    )


def is_negated(before: str) -> bool:
    """Whether these words forbid the verb that follows them."""
    clause = _CLAUSE_BREAK.split(before)[-1]
    return bool(_NEGATION.search(clause)) and not _CONDITION.match(clause)


def forbids(lead_in: str) -> bool:
    """Whether a list is one of things not to do."""
    return bool(_FORBIDDING_LEAD_IN.search(lead_in))


@once_per_text
def surroundings(prose: Prose) -> dict[int, Surroundings]:
    """For the first line of each passage of a text."""
    depths = {item.first: item.depth for item in prose.items}
    headers = {table.line for table in prose.tables}
    found = {}
    levels = {heading.line: heading.level for heading in prose.headings}
    titles = [""] * 7  # the open heading of each level
    heading = chapter = header = ""
    openers = [""]  # the lead-in of each list that is open, outermost first
    for passage in prose.passages:
        if passage.kind == "row" and passage.line not in headers:
            found[passage.line] = Surroundings(heading, header[:_REACH], chapter)
            continue
        if passage.kind == "item":
            del openers[depths.get(passage.line, 0) + 1 :]
        elif passage.kind != "row":
            openers = [""]
        found[passage.line] = Surroundings(heading, openers[-1], chapter)
        if passage.kind == "heading":
            heading, level = passage.text[:_REACH], levels.get(passage.line, 6)
            titles[level:] = [heading] + [""] * (6 - level)
            chapter = titles[level - 1] if level > 2 else ""
        elif passage.kind == "row":
            header = passage.text
        elif passage.kind == "item":
            openers.append(_lead_in(passage))
        else:
            openers = [_lead_in(passage)]
    return found


def _lead_in(passage: Passage) -> str:
    text = passage.text[-_REACH:].rstrip()
    return _SENTENCE_BREAK.split(text.replace("\n", " "))[-1] if text.endswith((":", "：")) else ""
