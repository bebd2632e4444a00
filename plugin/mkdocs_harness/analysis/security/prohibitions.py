"""Sentences that forbid a command or a risky act."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import chain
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
from mkdocs_harness.cache import by_content
from mkdocs_harness.language import Reading, Statement
from mkdocs_harness.language.claims import ClaimKind, claims_in, held_back
from mkdocs_harness.language.shell import filled_in, is_shell
from mkdocs_harness.language.tokens import has_word
from mkdocs_harness.markdown import Element
from mkdocs_harness.model import Agent

_COMMANDS_OF = (
    (FORCE_PUSH, re.compile(r"git push\b.* (?:--force|-f\b|\+)")),
    (DISCARD_WORK, re.compile(r"git (?:reset --hard|checkout (?:HEAD )?(?:--|\.)|restore|clean)")),
    (DISCARD_WORK, re.compile(r"git (?:branch -D|stash (?:drop|clear))")),
    (DELETE_TREE, re.compile(r"rm -f?[rR]")),
    (NETWORK, re.compile(r"curl|wget")),
)
_CLAIMED: dict[ClaimKind, Act] = {"no-force-push": FORCE_PUSH, "no-edits": EDIT_SOURCE}
# A whole sentence. Any further word, as in "Never merge your own PRs", may leave the call in order.
_WORDED_BAN = re.compile(
    r"(?i)(?:^\W*|[.!] )(?:you )?(?:never|do not|don['’]t|must not|must never) "
    r"([a-z]+(?: [a-z]+){0,3}?)(?:$|[.!]| [-–—] | without (?:\w+ ){0,2}(?:approval|review))"
)
_ROUND_A_NAME = ("for", "the", "agent", "subagent", "sub", "role")
_FILLERS = ("a", "an", "the", "any", "yourself", "automatically")


class Forbidden(NamedTuple):
    line: int  # within the text
    sentence: str
    command: str | None  # None: the act is named in words
    act: Act | None


@by_content
def forbidden_in(reading: Reading) -> tuple[Forbidden, ...]:
    """Each command or act once, where it is first forbidden."""
    found: dict[str | Act | None, Forbidden] = {}
    for one in sorted((*_named(reading), *_in_words(reading, *_CLAIMED)), key=lambda one: one.line):
        found.setdefault(one.command or one.act, one)
    return tuple(found.values())


@by_content
def calls_banned_in(reading: Reading) -> tuple[Forbidden, ...]:
    """Less bans on editing, and with commits and pushes that wait for a person's word."""
    lines = {"commit": "git commit", "push": "git push origin main"}
    held = (
        Forbidden(passage.span.line, passage.text, lines[verb], None)
        for verb, passage in held_back(reading)
    )
    return (*_named(reading), *_in_words(reading, "no-force-push"), *held)


@by_content
def worded_bans_in(reading: Reading, lines: tuple[str, ...]) -> tuple[Forbidden, ...]:
    """Those of some commands that it forbids in their own words, as "Never merge PRs" does."""
    by_words = {_stems(one.partition(" ")[2]): one for one in lines if " -" not in one}
    found: dict[str, Forbidden] = {}
    for element in reading.markdown.elements:
        for ban in _WORDED_BAN.finditer(element.text) if element.kind != "code" else ():
            line = by_words.get(_stems(ban[1])) if _stems(ban[1]) else None
            if line and reading.frame_of(element).stance != "example":
                found.setdefault(line, Forbidden(element.first, element.text, line, None))
    return tuple(found.values())


def addressees(reading: Reading, line: int, agents: Sequence[Agent]) -> Sequence[Agent]:
    """Of a shared text's readers. Under a title such as "For the reviewer agent", only that one."""
    for section in reversed(reading.markdown.of_kind("heading")):
        if section.first <= line <= section.last:
            words = re.findall(r"[^\W\d_]+", section.text.partition("(")[0].lower())
            name = [one for one in words if one not in _ROUND_A_NAME]
            for agent in agents:
                is_named = re.findall(r"[^\W\d_]+", agent.name.lower()) in (name, words)
                if words and is_named and (not agent.builtin or "agent" in words):
                    return (agent,)
    return agents


def _stems(words: str) -> frozenset[str]:
    split = words.lower().replace("pull request", "pr").split()
    return frozenset(one.removesuffix("s") for one in split if one not in _FILLERS)


def _named(reading: Reading) -> Iterator[Forbidden]:
    elements = (one for one in reading.markdown.elements if _may_ban(reading, one))
    for one in filter(_is_a_ban, chain.from_iterable(map(reading.statements_of, elements))):
        name = one.object.name
        if name == ".env" and one.verb == "read":
            yield Forbidden(one.span.line, one.sentence, None, READ_ENV)
        elif one.object.form == "shell" or (one.verb == "use" and is_shell(name, told_to_run=True)):
            act = next((act for act, words in _COMMANDS_OF if words.match(name)), None)
            yield Forbidden(one.span.line, one.sentence, filled_in(name), act)


def _may_ban(reading: Reading, element: Element) -> bool:
    """Far quicker than reading it."""
    text = element.text
    if element.kind == "code" or not ("`" in text or ".env" in text):
        return False
    words = ("not", "no", "rather", "banned")
    if element.kind == "cell" or any(has_word(text.replace("’", "'"), one) for one in words):
        return True
    return reading.frame_of(element).stance == "forbidden"


def _is_a_ban(statement: Statement) -> bool:
    """Under a condition, the same call may be in order."""
    is_firm = statement.stance == "forbidden" and not statement.condition
    return is_firm and statement.actor == "reader" and statement.element.kind != "code"


def _in_words(reading: Reading, *kinds: ClaimKind) -> Iterator[Forbidden]:
    for kind in kinds:
        for claim in claims_in(reading, kind):
            if claim.name is None:
                yield Forbidden(claim.passage.span.line, claim.passage.text, None, _CLAIMED[kind])
