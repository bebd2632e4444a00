"""Whether a sentence tells its reader to do the thing that it names.

Prompts name a command or a tool just as often to forbid it, to give an example, or to say what
someone else does. Only the rest are needs.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from mkdocs_harness.analysis.traces.placement import Place, place_of
from mkdocs_harness.analysis.traces.records import Need
from mkdocs_harness.model import Call, Text
from mkdocs_harness.prose import Passage, Prose


def words(latin: str, unspaced: str = "") -> re.Pattern[str]:
    """A pattern of whole words, and of others from scripts that set no spaces."""
    pattern = rf"(?<![^\W\u4e00-\u9fff]|-)(?:{latin})(?![^\W\u4e00-\u9fff]|-)"
    return re.compile(f"{pattern}|{unspaced}" if unspaced else pattern, re.IGNORECASE)


_NEGATION = words(
    r"not|never|no|nor|cannot|\w+n['’]t|avoid\w*|without|instead of|rather than|skip|forbid\w*"
    r"|prohibit\w*|den(?:y|ied|ies)|block(?:ed|s)|disallow\w*|refuse|lacks?|не|нет|никогда|нельзя"
    r"|без|запрещ\w+|nunca|sin|evita",
    "不要|不得|不能|不可|禁止|严禁|切勿|无需|❌|🚫",
)
_REFUSED_AFTER = re.compile(
    r"[\w ]{0,20}?\b(?:is|are|will be|gets?) (?:\w+ )?(?:not|never|denied|forbidden|blocked"
    r"|unavailable|disabled|prohibited)\b",
    re.IGNORECASE,
)
CONDITION = words(
    r"if|when|whenever|unless|once|on (?:failure|success|error)|otherwise|если|когда|иначе|si"
    r"|cuando",
    "如果|若|当|否则",
)
_FRESH_START = re.compile(r"[;→；]| [—–-]{1,2} |\b(?:but|instead(?! of)|always)\b", re.IGNORECASE)
_SOMEONE_ELSE = words(
    r"(?:ask|tell|instruct|advise|remind|prompt|direct|guide|want)\w{0,3} (?:[\w-]+ ){1,4}to"
    r"|(?:have|let) the|suggest\w*|recommend\w*|propose|offer|provide|mention|please|manually"
    r"|(?:users?|humans?|operators?|developers?|parent|caller|primary|orchestrator|ci|they|it)"
    r" (?:agent |session )?(?:can|should|must|will|may|might|needs? to|has to|to)"
    r"|how to|предлож\w+|попроси\w*|напомни|sugiere|pide",
    "建议|提示用户|让用户",
)
_EXAMPLE = words(r"e\.g\.?|for (?:example|instance)|such as|like|examples?|например", "例如|比如")
_HEDGE = words(
    r"may|might|can|could|optional\w*|consider|prefer\w*|fall ?back|falls? back|alternatively|or"
    r"|(?:if|when|where|as) (?:[\w-]+ ){0,4}?(?:available|installed|enabled|possible|permitted"
    r"|allowed|needed|necessary|applicable|configured|exists?)|можно|при необходимости|puedes?",
    "可以|可选",
)
_ASIDE_HEADING = words(
    r"examples?|anti-?patterns?|pitfalls?|mistakes?|never|not|don['’]ts?|forbidden|prohibited|avoid"
    r"|bad|wrong|(?:output|report|response) (?:format|template)|when to use|related|see also"
    r"|red flags|пример\w*|ejemplos?",
    "示例|禁止",
)
_CODE = re.compile(r"`[^`]*`")
_MARK = "\0"


class Wording(NamedTuple):
    """The sentence round something that a text names, with other code blanked out."""

    before: str
    after: str
    sentence: str  # as written
    line: int
    place: Place

    def need(self, call: Call, text: Text, *, firm: bool) -> Need:
        source, firm = text.source_at(self.line), firm and not self.is_hedged
        return Need(call, self.line, source, self.sentence, firm, self.is_conditional)

    @property
    def is_own(self) -> bool:
        """Whether it is the reader's to do, if anyone's."""
        return not (self.is_aside or self.is_for_someone_else)

    @property
    def is_aside(self) -> bool:
        """Whether it is forbidden, quoted or given as an example."""
        return (
            _is_negated(self.before)
            or self.before.count('"') % 2 == 1
            or bool(_EXAMPLE.search(self.before.rpartition(")")[2]))
            or bool(_REFUSED_AFTER.match(self.after))
            or any(map(_sets_aside, self.place.leads))
            or any(map(_is_aside_heading, self.place.headings))
        )

    @property
    def is_for_someone_else(self) -> bool:
        return any(_SOMEONE_ELSE.search(text) for text in (self.before, *self.place.leads))

    @property
    def is_hedged(self) -> bool:
        """Whether the reader is left a way to do without it."""
        texts = (self.before, self.after, *self.place.leads, *self.place.headings[-1:])
        return any(_HEDGE.search(text) for text in texts)

    @property
    def is_conditional(self) -> bool:
        return any(CONDITION.search(t) for t in (self.before, self.after, *self.place.leads))


def wording_at(prose: Prose, passage: Passage, start: int, end: int) -> Wording:
    """For `passage.text[start:end]`, which takes in the backticks of a code span."""
    # Only so much is copied, since one passage can be a megabyte with thousands of spans.
    first = max(start - 400, 0)
    left, right = passage.text[first:start], passage.text[end : end + 400]
    marked = passage._replace(text=left + _MARK + right).sentence_around(len(left), len(left) + 1)
    before, _, after = marked.partition(_MARK)
    sentence = before + " ".join(passage.text[start:end].split()) + after
    line = passage.line + (0 if passage.kind == "row" else passage.text.count("\n", 0, start))
    before, after = _CODE.sub("``", before), _CODE.sub("``", after)
    return Wording(before, after, sentence, line, place_of(prose, passage.line))


def wording_near(prose: Prose, line: int, name: str) -> Wording:
    """For a name of which only the line is known."""
    passage = place_of(prose, line).passage
    skipped = passage.text.split("\n")[: line - passage.line]
    start = passage.text.find(name, sum(len(each) + 1 for each in skipped))
    if start < 0:  # it is in a code block, and the passage introduces that
        return wording_at(prose, passage, len(passage.text), len(passage.text))
    end = start + len(name)
    start -= passage.text.endswith("@", 0, start)
    quoted = passage.text.endswith("`", 0, start)
    return wording_at(prose, passage, start - quoted, end + quoted)


def _is_negated(before: str) -> bool:
    """ "If it does not pass, run" and "Do not guess; run" both ask for what follows."""
    negations = list(_NEGATION.finditer(before))
    if not negations:
        return False
    ahead, rest = before[: negations[-1].start()], before[negations[-1].end() :]
    if _FRESH_START.search(rest) or ("(" in ahead and ")" in rest):
        return False
    condition = CONDITION.search(ahead)
    in_condition = condition is not None and not re.search("[,:，]", ahead[condition.end() :])
    return not (in_condition and re.search("[,:，]", rest))


@lru_cache(maxsize=4096)
def _sets_aside(lead: str) -> bool:
    lead = _CODE.sub("``", lead)
    return _is_negated(lead) or bool(_EXAMPLE.search(lead.rpartition(")")[2]))


@lru_cache(maxsize=4096)
def _is_aside_heading(heading: str) -> bool:
    return bool(_ASIDE_HEADING.search(heading.partition("(")[0]))
