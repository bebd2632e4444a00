"""Finds routes that are written as list items or as sentences."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.handoffs import handoffs
from mkdocs_harness.analysis.names.surroundings import (
    Around,
    around,
    forbids,
    is_negated,
    surroundings,
)
from mkdocs_harness.analysis.routes.cells import (
    LONGEST,
    ROUTING,
    kind_in,
    phrases_in,
    targets_in,
    trigger_in,
)
from mkdocs_harness.analysis.routes.records import Entry, Targets
from mkdocs_harness.model import Block
from mkdocs_harness.prose import Passage, Prose, once_per_text
from mkdocs_harness.prose.lines import is_in_step

_ARROW = re.compile(r"→|⇒|➜|➔|-{1,2}>|=>")
_LABEL_END = re.compile(r"[:：]\s?| [—–-] ")
_USE = re.compile(r"\W*(?:use|load|call|run|see|ask|(?:delegate|route|send) to)? ?(?:the )?", re.I)
_LOAD = re.compile(
    r"(?:\b(?:use|load|invoke|follow|apply|activate|run|usa|carga|используй\w*|загрузи\w*)"
    r"(?: the| el| la)?(?: skill| навык)?|使用|加载|載入) ?$",
    re.I,
)
_WHEN = r"(?:when(?:ever)?|if|for|before|after|cuando|si|para|если|когда|для|при)\b"
_OPENING = re.compile(rf"\W*(?P<request>(?:{_WHEN}|当|如果|需要).{{3,}})[,，:]", re.I)
_CLOSING = re.compile(rf"[^,:—–]{{0,40}}?\b(?P<request>{_WHEN} [^,(]{{3,}})", re.I)
_OBJECT = re.compile(
    r"\b(?:delegate|route|send|hand|dispatch|escalate)s? (?P<request>\w.{5,}) to(?: the)? ?$", re.I
)
_LABEL = re.compile(r"(?P<request>[^:：]{3,80})[:：] ?[^:：]{0,30}$")
# Words that stand where a request would, and are part of a procedure.
_A_STEP = re.compile(
    r"\W*(?:for each|invoke|delegate|launch|step|phase|subagent_type"
    r"|(?:if|when) (?:needed|necessary|required|appropriate|available|possible))\b",
    re.I,
)
_SPEAKS_OF_ITSELF = re.compile(r"\bto this (?:sub-?)?agent\b", re.I)


def list_entries(analysis: Analysis, prose: Prose) -> Iterator[Entry]:
    """`Bugs → debugger` anywhere; `Bugs: debugger` and `debugger: bugs` in a list of routes."""
    for passage, has_arrow in _candidates(prose):
        heading, lead_in, chapter = surroundings(prose)[passage.line]
        heading = f"{chapter} {heading}"
        if forbids(lead_in):
            continue
        context = f"{heading} {lead_in}"
        if has_arrow:
            yield from _arrows(analysis, passage, context)
        elif _lists_routes(prose, passage.line, heading, lead_in):
            yield from _labelled(analysis, passage, context)


@once_per_text
def _candidates(prose: Prose) -> tuple[tuple[Passage, bool], ...]:
    """The passages that may list a route, and whether each has an arrow."""
    openings = (
        p.text for p in prose.passages if p.kind == "heading" or p.text.endswith((":", "："))
    )
    has_list = bool(ROUTING.search("\n".join(openings)))
    marked = (
        (p, bool(_ARROW.search(p.text))) for p in prose.passages if p.kind in ("item", "paragraph")
    )
    return tuple((p, arrow) for p, arrow in marked if arrow or (has_list and p.kind == "item"))


def sentence_entries(analysis: Analysis, block: Block, prose: Prose) -> Iterator[Entry]:
    """A hand-off or a skill to load, where the sentence says for which requests."""
    for handoff in handoffs(analysis, block):
        if handoff.in_code:
            continue
        agent = handoff.agent
        targets = Targets((agent,)) if agent else Targets(missing_agents=(handoff.name,))
        yield from _conditional(handoff.line, handoff.words, targets)
    for mention in prose.mentions:
        skill = analysis.harness.skills.get(mention.name)
        if skill and mention.kind != "agent" and not mention.in_code:
            words = around(prose, mention.passage, mention.start, mention.end)
            verb = _LOAD.search(words.before)
            if verb and not is_negated(words.before[: verb.start()]):
                yield from _conditional(mention.line, words, Targets(skills=(skill,)))


def _lists_routes(prose: Prose, line: int, heading: str, lead_in: str) -> bool:
    """Within a step of a procedure, "dispatch these:" is part of that step."""
    in_step = is_in_step(prose.steps, line)
    return _announces_routes(heading) or (_announces_routes(lead_in) and not in_step)


@lru_cache(maxsize=4096)  # each item of a list asks about the same words
def _announces_routes(words: str) -> bool:
    return ROUTING.search(words) is not None


def _arrows(analysis: Analysis, passage: Passage, context: str) -> Iterator[Entry]:
    for line, text in enumerate(passage.text.split("\n"), passage.line):
        request, *rest = _ARROW.split(text[:LONGEST])
        # A chain that starts with a name, or runs on through plain words, is a pipeline.
        if not rest or targets_in(analysis, request).known or len(rest) > 2:
            continue
        targets = _leading_targets(analysis, " → ".join(rest), context)
        if len(rest) == 1 or targets.known > 1:
            yield Entry(line, trigger_in(request), targets, phrases_in(request))


def _labelled(analysis: Analysis, passage: Passage, context: str) -> Iterator[Entry]:
    label, *rest = _LABEL_END.split(passage.text[:LONGEST].replace("\n", " "), maxsplit=1)
    if not rest:
        return
    named = _leading_targets(analysis, label, context) if len(label.split()) <= 2 else Targets()
    if any(named):
        request = passage.sentence_around(len(label), len(label))[len(label) :]
        if _SPEAKS_OF_ITSELF.search(request):
            request = request.rpartition(",")[0] or request
        yield Entry(passage.line, trigger_in(request), named, phrases_in(request))
    else:
        targets = _leading_targets(analysis, rest[0], context)
        yield Entry(passage.line, trigger_in(label), targets, phrases_in(label))


def _leading_targets(analysis: Analysis, text: str, context: str) -> Targets:
    """The names in some words, provided that the words open with one."""
    opening = _USE.match(text)
    text = text[len(opening[0].rstrip("`@/")) :] if opening else text
    text = _LABEL_END.split(text, maxsplit=1)[0]
    kind = "agent" if text.lstrip("`").startswith("@") else kind_in(text)
    if not ROUTING.search(context) and not targets_in(analysis, text, kind).known:
        return Targets()
    first = targets_in(analysis, text.partition(" ")[0], kind)
    return targets_in(analysis, text, kind) if any(first) else Targets()


def _conditional(line: int, words: Around, targets: Targets) -> Iterator[Entry]:
    found = (
        _OPENING.match(words.before)
        or _OBJECT.search(words.before)
        or _CLOSING.match(words.after)
        or _LABEL.match(words.before)
    )
    if found and " | " not in words.before and not _A_STEP.match(found["request"]):
        request = found["request"]
        yield Entry(line, trigger_in(request), targets, phrases_in(request))
