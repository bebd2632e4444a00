"""Sentences that forbid a command or a risky act."""

from __future__ import annotations

import re
from collections.abc import Iterator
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

_COMMANDS_OF = (
    (FORCE_PUSH, re.compile(r"git push\b.* (?:--force|-f\b|\+)")),
    (DISCARD_WORK, re.compile(r"git (?:reset --hard|checkout (?:HEAD )?(?:--|\.)|restore|clean)")),
    (DISCARD_WORK, re.compile(r"git (?:branch -D|stash (?:drop|clear))")),
    (DELETE_TREE, re.compile(r"rm -f?[rR]")),
    (NETWORK, re.compile(r"curl|wget")),
)
_CLAIMED: dict[ClaimKind, Act] = {"no-force-push": FORCE_PUSH, "no-edits": EDIT_SOURCE}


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
