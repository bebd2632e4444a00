"""Sentences that forbid a command or a risky act. Only plain cases count, and only in English."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from mkdocs_harness.analysis.security.acts import (
    DELETE_TREE,
    DISCARD_WORK,
    EDIT_SOURCE,
    FORCE_PUSH,
    NETWORK,
    READ_ENV,
    Act,
)
from mkdocs_harness.prose import Passage, once_per_text, parse

_NEVER = r"\b(?:never|do not|don['’]t|must not|may not|not allowed to) (?:ever )?"
_SPANS = r"`[^`]{1,200}+`(?:(?:,| or| and|, or|, and| nor| ?/) ?`[^`]{1,200}+`){0,20}+"
_INLINE = re.compile(
    rf"{_NEVER}(?:(?:run|use|execute|call|invoke|do) )?({_SPANS})"
    rf"|({_SPANS}) (?:is|are) (?:strictly )?(?:forbidden|banned|prohibited|not allowed)",
    re.IGNORECASE,
)
# A heading, or a line that ends in a colon, under which each command is a forbidden one.
_BANS_WHAT_FOLLOWS = re.compile(
    r"\b(?:forbidden|banned|prohibited)\b|^\W{0,9}(?:you )?(?:must )?"
    r"(?:never|do not|don['’]t|must not)(?: (?:run|use|execute|do)\b|\W{0,9}$)",
    re.IGNORECASE,
)
_LEADING_SPANS = re.compile(rf"[^\w`]{{0,9}}({_SPANS})")
_PROGRAM = re.compile(
    r"(?:git|gh|rm|sudo|chmod|chown|curl|wget|ssh|kill|pkill|killall|dd|docker|kubectl|helm"
    r"|terraform|aws|gcloud|az|npm|npx|pnpm|yarn|bun|pip|cargo|mvn|gradle|make|bazel|dotnet)(?: |$)"
)
_PLACEHOLDER = re.compile(r"<[\w -]{1,40}>")
_COMMANDS_OF = (
    (FORCE_PUSH, re.compile(r"git push\b.* (?:--force|-f\b|\+)")),
    (DISCARD_WORK, re.compile(r"git (?:reset --hard|checkout (?:HEAD )?(?:--|\.)|restore|clean)")),
    (DISCARD_WORK, re.compile(r"git (?:branch -D|stash (?:drop|clear))")),
    (DELETE_TREE, re.compile(r"rm -f?[rR]")),
    (NETWORK, re.compile(r"curl|wget")),
)
_WORDS_FOR = {
    FORCE_PUSH: r"force[- ]push",
    READ_ENV: r"(?:read|open|access|print) (?:the |any )?`?\.env\b",
    EDIT_SOURCE: r"(?:edit|modify|change)(?: or \w{1,12})? (?:any |the )?(?:source )?(?:files|code)"
    r"(?: directly| yourself)?(?=[.;!]|$| [—–-])",
}
_IN_WORDS = re.compile(
    _NEVER + "(?:" + "|".join(f"({words})" for words in _WORDS_FOR.values()) + ")", re.IGNORECASE
)
_MOST_IN_A_PASSAGE = 50  # finding a line counts from the start of the passage
_MAY_FORBID = ("never", "not", "n't", "n’t", "forbidden", "banned", "prohibited")


class Forbidden(NamedTuple):
    line: int  # within the text
    sentence: str
    command: str | None  # None: the act is named in words
    act: Act | None


@once_per_text
def forbidden_in(content: str) -> tuple[Forbidden, ...]:
    found: dict[str | Act | None, Forbidden] = {}
    banning = ""  # the heading or line that forbids what is listed under it
    for passage in parse(content).passages:
        if passage.kind in ("item", "row"):
            if banning and (spans := _LEADING_SPANS.match(passage.text)):
                for one in _commands(passage, spans):
                    sentence = f"{banning.rstrip(':')}: {spans[1]}"
                    found.setdefault(one.command, one._replace(sentence=sentence))
        else:
            introduces = passage.kind == "heading" or passage.text.endswith(":")
            end = len(passage.text)
            lead_in = passage.sentence_around(end, end) if introduces else ""
            banning = lead_in if _BANS_WHAT_FOLLOWS.search(lead_in) else ""
        lowered = passage.text.lower()
        if any(word in lowered for word in _MAY_FORBID):
            for one in _in_sentences(passage):
                found.setdefault(one.command or one.act, one)
    return tuple(found.values())


def _in_sentences(passage: Passage) -> Iterator[Forbidden]:
    text = passage.text.replace("\n", " ")
    for match in islice(_INLINE.finditer(text), _MOST_IN_A_PASSAGE):
        yield from _commands(passage, match)
    for match in islice(_IN_WORDS.finditer(text), _MOST_IN_A_PASSAGE):
        act = list(_WORDS_FOR)[(match.lastindex or 1) - 1]
        yield _forbidden(passage, match, None, act)


def _commands(passage: Passage, match: re.Match[str]) -> Iterator[Forbidden]:
    for span in match[match.lastindex or 0].split("`")[1::2]:
        command = _PLACEHOLDER.sub("x", " ".join(span.split()))
        if _PROGRAM.match(command):
            act = next((act for act, words in _COMMANDS_OF if words.match(command)), None)
            yield _forbidden(passage, match, command, act)


def _forbidden(
    passage: Passage, match: re.Match[str], command: str | None, act: Act | None
) -> Forbidden:
    line = passage.line_at(match.start())
    return Forbidden(line, passage.sentence_around(*match.span()), command, act)
