"""Where prose says that an agent is read-only."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.claims.claim import Claim, is_said_aside
from mkdocs_harness.analysis.names.links import links_to
from mkdocs_harness.analysis.names.surroundings import around
from mkdocs_harness.model import Agent
from mkdocs_harness.prose import Passage, parse
from mkdocs_harness.prose.lines import line_numbers

_READ_ONLY = r"(?:read[- ]only|(?:de )?s[oó]lo lectura|только (?:для )?чтени[яе]|只读)"
_ROLE = r"(?:sub-?)?agent|mode|role|review|analy|audit|research|explor|investigat|advis|plann"
# "Read-only" ends its phrase or stands before a role. Before other nouns it is about a thing.
_OF_A_WORKER = (
    r"(?=\s*(?:[^\w\s]|$)| (?:and|you|never|by design)\b|[^\x00-\x7f]{0,8}(?:代理|智能体|审查|分析)"
    rf"|(?: (?!on\b|for\b|to\b)[\w/-]+){{0,3}}? (?:{_ROLE}|assistant|specialist|expert|scout"
    r"|critic|consult|architect|inspect|verif|check|search|helper|агент))"
)
_DESCRIBED = re.compile(
    rf"(?:^(?:an? )?|[.,;:(—–。，（-] ?(?:an? )?|\b(?:is(?: an?)?|strictly|as an?) )"
    rf"{_READ_ONLY}{_OF_A_WORKER}"
    rf"|^(?:[\w-]+,? ){{1,2}}(?<!s )(?<! a )(?<! to ){_READ_ONLY}(?= (?:\w+ )?(?:{_ROLE}))"
    rf"|\b(?:in|performs?) {_READ_ONLY}(?= (?:\w+ )?(?:{_ROLE}))",
    re.IGNORECASE,
)
_OF_ITSELF = re.compile(
    r"(?:\b(?:you(?: are|'re| operate| work| run| remain| stay)|this (?:sub-?)?agent is"
    rf"|your role is|eres|ты)(?: (?!not\b|with\b)[\w,-]+){{0,3}}? |你是.{{0,6}})"
    rf"{_READ_ONLY}{_OF_A_WORKER}"
    rf"|^\W*(?:(?:strictly|stay|remain|mode:) )?{_READ_ONLY}"
    r"(?:(?: \w+){0,3}? (?:sub)?agent| mode| role)?"
    r"(?:[.!。]|:? ?[—–:-]? ?(?:you|never|do not)\b)",
    re.IGNORECASE,
)
_CHANGES_NOTHING = re.compile(
    r"(?:^\W*|[.;] |\byou )(?:(?:do|does|must|will|may) not|don't|(?:must )?never|cannot) "
    r"(?:(?:create|write|delete),? (?:or )?){0,2}(?:modify|edit|change)s?(?:,? (?:or )?\w+){0,2}? "
    r"(?:any )?(?:files?|anything)(?: directly| yourself)?(?:[.!;]|$| [—–-])",
    re.IGNORECASE,
)
_WITHOUT = re.compile(
    r"\b(?:without|never|does not|cannot) (?:modif|edit|chang)\w*"
    r" (?:any )?(?:files|anything)(?=[.,;]|$)",
    re.IGNORECASE,
)
# Words without which neither pattern can match. Looking for these first is far quicker.
_CUES = ("-only", " only", "lectura", "чтени", "只读", "modify", "edit", "change")
# The promise is for one occasion, or has exceptions.
_QUALIFIED = re.compile(
    r"\b(?:if|when|unless|until|during|except|before|while|by default|phase|step|first|initially"
    r"|otherwise|not read|(?:that|and|but|then) (?:writes|edits|fix(?:es)?)"
    r"|in (?!read)\w+ mode,? you|(?:tell|instruct) (?:each|the|every))\b",
    re.IGNORECASE,
)
# Under such a title, the promise is for one way of working or for some files.
_PARTIAL = re.compile(r"\b(?:modes|folders?|director(?:y|ies)|generated|vendor\w*)\b", re.I)


def read_only_claims(analysis: Analysis, agent: Agent) -> list[Claim]:
    """In the agent's description and prompt, and where other texts introduce it."""
    found = [*_in_description(agent), *_in_prompt(agent)]
    if not agent.builtin:
        found += _by_others(analysis, agent)
    return [claim for claim in found if not _QUALIFIED.search(claim.sentence)]


def _in_description(agent: Agent) -> Iterator[Claim]:
    field = agent.fields.get("description")
    explicit = _DESCRIBED.search(agent.description)
    if field and field.source and (match := explicit or _WITHOUT.search(agent.description)):
        sentence = Passage(1, agent.description).sentence_around(match.end() - 1, match.end())
        yield Claim(agent, agent, field.source, sentence, bool(explicit))


def _in_prompt(agent: Agent) -> Iterator[Claim]:
    if not agent.text:
        return
    prose = parse(agent.text.content)
    in_steps = line_numbers(prose.steps)
    modes = [one.title for one in prose.headings if one.title.lower().endswith(" mode")]
    for passage in prose.passages:
        lowered = passage.text.lower()
        if passage.line in in_steps or not any(map(lowered.__contains__, _CUES)):
            continue
        explicit = _OF_ITSELF.search(passage.text)
        if match := explicit or _CHANGES_NOTHING.search(passage.text):
            end = match.start() + len(match[0].rstrip(".!;。"))
            words = around(prose, passage, end, end)
            is_partial = _PARTIAL.search(words.heading) or (modes[1:] and words.heading in modes)
            if is_partial or is_said_aside(agent, passage, words):
                continue
            source = agent.text.source_at(passage.line_at(end))
            yield Claim(agent, agent, source, passage.sentence_around(end - 1, end), bool(explicit))


def _by_others(analysis: Analysis, agent: Agent) -> Iterator[Claim]:
    name = re.escape(agent.name)
    beside = (
        rf"{_READ_ONLY} [`@]{{0,2}}{name}(?:`| (?:sub)?agent)"
        rf"|{name}`?(?: (?:sub)?agent)?(?: is(?: an?)? |: | [|—–-] | \(){_READ_ONLY}"
    )
    for link in links_to(analysis, agent):
        is_candidate = not link.in_code and re.search(_READ_ONLY, link.sentence, re.IGNORECASE)
        if is_candidate and re.search(beside, link.sentence, re.IGNORECASE):
            yield Claim(agent, link.origin, link.source, link.sentence)
