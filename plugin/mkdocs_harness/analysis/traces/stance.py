"""Whether a sentence tells its reader to do the thing that it names.

Prompts name a command or a tool just as often to forbid it, to give an example, or to say what
someone else does. Only the rest are needs.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

from mkdocs_harness.analysis.names.asides import is_aside
from mkdocs_harness.analysis.names.sample_texts import sample_lines
from mkdocs_harness.analysis.names.surroundings import Around, around, is_negated
from mkdocs_harness.analysis.traces.control_flow import steps_in
from mkdocs_harness.analysis.traces.records import Need
from mkdocs_harness.model import Call, Text
from mkdocs_harness.prose import Passage, once_per_text, parse
from mkdocs_harness.prose.lines import is_in_step


def whole_words(latin: str, unspaced: str = "") -> re.Pattern[str]:
    """A pattern of whole words, and of others from scripts that set no spaces."""
    pattern = rf"\b(?<!-)(?:{latin})\b(?!-)"
    return re.compile(f"{pattern}|{unspaced}" if unspaced else pattern, re.IGNORECASE)


_REFUSED_BEFORE = whole_words(
    r"(?:no|skip)(?= ``| \w+ing|$)|prohibited|den(?:y|ied|ies)"
    r"|block(?:ed|s)|disallow\w*|refuse|lacks?",
    "❌|🚫",
)
_VERB = whole_words(
    r"(?:re-?)?run|execute|use|using|call|invoke|load|follow|read|delegate|dispatch|spawn|launch"
    r"|ask|write|edit|modify|update|save|create"
)
_REFUSED_AFTER = re.compile(
    r"[\w ]{0,20}?\b(?:is|are|will be|gets?) (?:\w+ )?(?:not|never|denied|forbidden|blocked"
    r"|unavailable|disabled|prohibited)\b| ?(?:denied|unavailable|disabled)\b",
    re.IGNORECASE,
)
# In "Do not stash, reset or run x" the commas start no new clause.
_ENUMERATION = re.compile(r",(?= (?:[\w`-]+(?: [\w`-]+){0,2}, )*(?:[\w`-]+ ){0,3}n?or )|(?<=``),")
_CONDITION = whole_words(
    r"if|when|whenever|unless|on (?:failure|success|error)|otherwise|если|когда|иначе|si|cuando",
    "如果|若|当|否则",
)
_SOMEONE_ELSE = whole_words(
    r"(?:ask|tell|instruct|advise|remind|prompt|direct|guide|want)\w{0,3} (?:the |an? )?"
    r"(?:user|human|operator|developer|author|them|parent|caller|primary)\w* (?:[\w-]+ ){0,2}to"
    r"|(?:have|let) the|suggest\w*|recommend\w*|propose|offer|provide|mention|manually|how to"
    r"|(?:users?|humans?|operators?|developers?|parent|caller|primary|ci|they|it)"
    r" (?:agent |session )?(?:can|should|must|will|may|might|needs? to|has to|handles|runs|uses)"
    r"|(?:is|are|to be) \w+ed(?: as an? \w+)? (?:with|via|by|using)"
    r"|предлож\w+|попроси\w*|напомни|sugiere|pide",
    "建议|提示用户|让用户",
)
# An order has no subject but "you": only words like these stand before its verb.
_BEFORE_AN_ORDER = re.compile(
    r"(?:^|[^\w\s]|\d|\b(?:and|or|then|first|next|now|also|always|just|please|do|you|\w+ly"
    r"|(?:sure|remember|need|have|required|is|tool|skill|agent|it) to|`` to))"
    r"(?: ?(?:must|should|shall|will))? ?$",
    re.IGNORECASE,
)
_DEED = whole_words(r"run|execute|use|call|invoke|load|delegate|dispatch|spawn|launch|update|save")
_EXAMPLE = whole_words(
    r"e\.g|for (?:example|instance)|such as|like|examples?|например", "例如|比如"
)
_HEDGE = whole_words(
    r"may|might|can|could|optional\w*|consider|prefer\w*|fall ?back|falls? back|alternatively|or"
    r"|(?:if|when|where|as) (?:[\w-]+ ){0,4}?(?:available|installed|enabled|possible|permitted"
    r"|allowed|needed|necessary|applicable|configured)|можно|при необходимости|puedes?",
    "可以|可选",
)
_ASIDE_TITLE = whole_words(
    r"examples?|anti-?patterns?|pitfalls?|mistakes?|never|not|don['’]ts?|forbidden|prohibited|avoid"
    r"|bad|wrong|(?:output|report|response) (?:format|template)|when to use|related|see also"
    r"|red flags|пример\w*|ejemplos?",
    "示例|禁止",
)
LONGEST_PASSAGE = 20_000  # a longer paragraph is data, and slow to look round in
_LABEL_LENGTH = 30  # a paragraph this short, such as "Never", is a title to what follows it
_CODE = re.compile(r"`[^`]*`")
_PARENTHESIS = re.compile(r"\([^()]*\)")


class Wording(NamedTuple):
    """The words round something that a text names, with other code blanked out."""

    before: str
    after: str
    lead_in: str
    heading: str
    line: int
    sentence: str  # as written
    under_aside: bool  # it stands under a title such as "Examples"

    @property
    def is_own(self) -> bool:
        """Whether it is the reader's to do."""
        return not (self.is_aside or self.is_for_someone_else)

    @property
    def is_aside(self) -> bool:
        """Whether it is forbidden, quoted or given as an example."""
        return (
            self.under_aside
            or self.before.count('"') % 2 == 1
            or _sets_aside(self.before)
            or _sets_aside(self.lead_in.rstrip(":："))
            or bool(_REFUSED_AFTER.match(self.after))
        )

    @property
    def is_for_someone_else(self) -> bool:
        return bool(_SOMEONE_ELSE.search(f"{self.lead_in}\n{self.before}"))

    @property
    def is_hedged(self) -> bool:
        """Whether the reader is left a way to do without it."""
        return bool(_HEDGE.search(f"{self.heading}\n{self.lead_in}\n{self.before}\n{self.after}"))

    @property
    def is_order(self) -> bool:
        """Not a question, nor what others do: "We use x", "Flag scripts that run x"."""
        verbs = list(_DEED.finditer(self.before))
        opening = self.before[: verbs[-1].start()] if verbs else ""
        return bool(_BEFORE_AN_ORDER.search(opening[-30:])) and not self.sentence.endswith("?")

    @property
    def is_conditional(self) -> bool:
        return bool(_CONDITION.search(f"{self.lead_in}\n{self.before}\n{self.after}"))


class Prompt:
    """A text, with what it takes to judge a place in it."""

    def __init__(self, text: Text, *, is_command: bool) -> None:
        self.is_command = is_command
        self.text = text
        self.prose = parse(text.content)
        self._steps = steps_in(self.prose, is_command=is_command)
        self.passages = [one for one in self.prose.passages if len(one.text) <= LONGEST_PASSAGE]

    def wording(self, passage: Passage, start: int, end: int) -> Wording:
        """For `passage.text[start:end]`."""
        found = around(self.prose, passage, start, end)
        return self.wording_of(found, passage.line_at(start), passage.sentence_around(start, end))

    def wording_of(self, found: Around, line: int, sentence: str) -> Wording:
        before, after, lead_in = map(_blanked, (found.before, found.after, found.lead_in))
        under_aside = self._at(line) in self._asides
        return Wording(before, after, lead_in, found.heading, line, sentence, under_aside)

    def need(self, call: Call, wording: Wording, *, firm: bool) -> Need:
        source, firm = self.text.source_at(wording.line), firm and not wording.is_hedged
        firm = firm and wording.is_order and not self._is_aside(wording)
        return Need(call, wording.line, source, wording.sentence, firm, wording.is_conditional)

    def passage_at(self, line: int) -> Passage:
        """The passage that holds a line or, for a code block, the one before it."""
        at = self._at(line)
        return self.prose.passages[at] if at >= 0 else Passage(0, "")

    def is_in_step(self, line: int) -> bool:
        return is_in_step(self._steps, line)

    def _is_aside(self, wording: Wording) -> bool:
        opening = f"{wording.lead_in} {wording.before}"
        return is_aside(self.prose, wording.line, opening, wording.after)

    def _at(self, line: int) -> int:
        return bisect_right(self.prose.passages, line, key=lambda passage: passage.line) - 1

    @cached_property
    def _asides(self) -> frozenset[int]:
        """The position of each passage in a sample, or under a title that sets it aside."""
        samples = sample_lines(self.prose)
        levels = {heading.line: heading.level for heading in self.prose.headings}
        found = set()
        aside_level, under_label = 0, False
        for at, passage in enumerate(self.prose.passages):
            if level := levels.get(passage.line):
                under_label = False
                if not aside_level or level <= aside_level:
                    is_title = level == 1 and at == 0
                    aside_level = level if _is_aside_title(passage) and not is_title else 0
            elif passage.kind == "paragraph":
                is_label = len(passage.text) < _LABEL_LENGTH and not passage.text.endswith(".")
                under_label = is_label and _is_aside_title(passage)
            if aside_level or under_label or passage.line in samples:
                found.add(at)
        return frozenset(found)


@once_per_text
def prompt_of(text: Text, *, is_command: bool) -> Prompt:
    return Prompt(text, is_command=is_command)


def _blanked(text: str) -> str:
    if text.count("`") % 2:  # it was cut in the middle of some code
        text = text.replace("`", "", 1)
    return _CODE.sub("``", text)


@once_per_text
def _sets_aside(text: str) -> bool:
    if not text:
        return False
    text = _PARENTHESIS.sub("", text)
    clauses = text if _CONDITION.search(text) else _ENUMERATION.sub("", text)
    verbs = list(_VERB.finditer(clauses))
    # A negation lasts until the next verb: "Do not run commands that mutate (x, y)".
    governed = clauses[verbs[-1].start() :] if verbs else clauses
    opening = clauses[: len(clauses) - len(governed)]
    nearest = f"{opening[-12:]}{governed}".rstrip()
    is_refused = is_negated(opening) or is_negated(clauses) or _REFUSED_BEFORE.search(nearest)
    return bool(is_refused or _EXAMPLE.search(text))


def _is_aside_title(passage: Passage) -> bool:
    title = passage.text[:200].partition("(")[0]
    return bool(_ASIDE_TITLE.search(title)) and not _CONDITION.search(title.removeprefix("When"))
