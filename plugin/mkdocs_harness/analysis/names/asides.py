"""Whether words are an aside: a quotation, history, a plan, or meant for another assistant.

What is found in them is still shown, as a note. It never becomes a warning.
"""

from __future__ import annotations

import re

from mkdocs_harness.prose import Prose, once_per_text
from mkdocs_harness.prose.lines import line_numbers

_ASSISTANT = r"(?:claude(?: code)?|codex|cursor|copilot|gemini(?: cli)?|windsurf|cline|kiro)"
_TITLE = re.compile(
    r"\W*(?:(?:examples?|samples?|ejemplos?|пример\w*|beispiele?)\b|示例"
    r"|(?:(?:\w+ )?(?:template|examples?)|change ?log|(?:version )?history|roadmap|todo|credits"
    rf"|future \w+|acknowledg\w+|(?:for |in )?{_ASSISTANT}(?:[ -](?:only|specific|users))?)\W*$)",
    re.IGNORECASE,
)
_OPENING = re.compile(
    rf"\b(?:in|on|for|under|with|using) {_ASSISTANT}\b(?![./-]\w)|^\W*{_ASSISTANT}(?: users)?\W*:"
    r"|^\W*(?:todo|user|assistant|human)\W*:|\blike (?:this|so)\W*$"
    r"|\b(?:imagine|suppose|previously|(?:adapted|derived|ported) from|inspired by"
    r"|zum beispiel|par exemple|por exemplo)\b",
    re.IGNORECASE,
)
_ELSEWHERE = re.compile(rf"[^,]{{0,30}}\bin {_ASSISTANT}\b", re.IGNORECASE)


def is_aside(prose: Prose, line: int, before: str, after: str = "") -> bool:
    """For a place on a line of a text, and the words round it in its sentence."""
    if before.count('"') % 2 or before.count("“") > before.count("”"):
        return True
    is_foreign = _OPENING.search(before) or _ELSEWHERE.match(after)
    if is_foreign and "opencode" not in f"{before}{after}".lower().replace(".opencode", ""):
        return True
    return line in _aside_lines(prose)


@once_per_text
def _aside_lines(prose: Prose) -> frozenset[int]:
    # The title of a whole text, such as "Claude Code", says nothing of its parts.
    titled = (one for one in prose.sections if one.level > 1 and _TITLE.match(one.title[:100]))
    return frozenset(line_numbers(titled))
