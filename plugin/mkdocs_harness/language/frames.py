"""What a sentence inherits from the heading, tag or label that stands over it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from mkdocs_harness.language.lexicon import words_of_class
from mkdocs_harness.language.records import Actor, NamedKind, Stance
from mkdocs_harness.language.tokens import EDGE, Token, classes_in, kind_in

_WEAKNESS: tuple[Stance, ...] = ("ordered", "optional", "forbidden", "described", "example")
_LONGEST_TITLE = 6  # words; a longer one says more than what kind of section it is
_RELEASE = re.compile(r"v?\d+\.\d+\.\d|\d{4}-\d\d-\d\d")


class Frame(NamedTuple):
    stance: Stance = "ordered"  # what an order amounts to here
    actor: Actor = "reader"
    condition: str = ""
    parallel: bool = False
    in_step: bool = False
    # These hold only for what comes first under it:
    verb: str = ""  # the class of a verb that still lacks its object: "Read these:"
    role: str = "direct"
    request: str = ""
    topic: NamedKind | None = None
    routes: bool = False  # it announces where requests go
    lists_requests: bool = False  # "When to use": what looks like an order is a kind of request
    is_implied: bool = False  # `verb` is written nowhere

    def within(self, stance: Stance) -> Frame:
        stance = weaker(self.stance, stance)
        return self if stance == self.stance else Frame(stance, *self[1:])

    def lasting(self) -> Frame:
        """What holds for all that follows, however deep."""
        return Frame(*self[:5]) if self[5:] != _PLAIN[5:] else self


_PLAIN = Frame()


def weaker(one: Stance, other: Stance) -> Stance:
    return one if one == other else max(one, other, key=_WEAKNESS.index)


def under_title(frame: Frame, tokens: Sequence[Token]) -> Frame:
    """For a heading, a tag's name, a label or a column's header: words that are no sentence."""
    classes = classes_in(tokens)
    if any(_RELEASE.match(token.text) for token in tokens[:2]):
        return frame.within("described")  # a changelog's entry
    if not classes and not any(one.text in words_of_class("abilities") for one in tokens):
        return frame
    if "remedy" in classes and frame.stance == "forbidden":
        frame = frame._replace(stance="ordered")
    opened = next((at for at, token in enumerate(tokens) if "opening" in token.classes), None)
    words = [t for t in tokens[: opened or None] if t.text[0].isalpha() or "banned" in t.classes]
    verb = "read" if "reading" in classes else ""
    told, then, *_ = (*tokens[opened + 1 :], EDGE, EDGE) if opened else (EDGE, EDGE)
    if told.form == "order" and told.verb in ("read", "load") and then.classes:  # "(read first)"
        verb = told.verb
    nouns, written = [one for one in tokens if one.text[0].isalpha() or one.reference], verb
    is_of_files = all(one.form == "participle" or "file" in one.classes for one in nouns[1:])
    if is_of_files and not classes & {"format", "sample"}:
        verb = "produce" if "output" in classes else "read" if "input" in classes else verb
    return frame._replace(
        stance=weaker(frame.stance, _stance_under(words, classes)) if words else frame.stance,
        actor="user" if _is_for_the_user(words) else frame.actor,
        parallel=frame.parallel or "parallel" in classes,
        verb=frame.verb or verb,
        is_implied=frame.is_implied if frame.verb else verb != written,
        topic=kind_in(classes) or frame.topic,
        routes=frame.routes or ("routing" in classes and "itself" not in classes),
        lists_requests={"routing", "request"} <= classes,
    )


def _is_for_the_user(words: Sequence[Token]) -> bool:
    """ "Next steps", "For humans", "What to tell the user"."""
    classes = classes_in(words)
    is_a_field = any(word.text in words_of_class("assigning") for word in words[:1])
    if len(words) > _LONGEST_TITLE or "if" in classes or is_a_field:  # "Assign it to the user"
        return False
    nouns = [word.classes for word in words if "article" not in word.classes]
    is_addressed = any(one & {"to", "for"} and "user" in other for one, other in pairwise(nouns))
    is_told = "user" in classes and any(word.verb == "tell" for word in words[1:])
    return "advice" in classes or ("step" not in classes and (is_addressed or is_told))


def _stance_under(words: Sequence[Token], classes: frozenset[str]) -> Stance:
    """`words` stand before any bracket, and `classes` are of the whole title."""
    first, main = words[0], classes_in(words)
    is_short = len(words) <= _LONGEST_TITLE and "step" not in first.classes
    is_action = first.form in ("order", "gerund") and len(words) > 1 and not first.classes
    is_a_heading = is_short and not (is_action and first.verb != "other")
    if "sample" in first.classes or (is_a_heading and "sample" in classes):
        return "example"
    if "foreign" in main or ("assistant" in main and "opencode" not in classes and len(words) <= 3):
        return "described"
    if "if" in first.classes and ("not" not in main or len(words) > 4):
        return "ordered"  # "If the tests do not pass"
    if is_short and not is_action and "banned" in main:
        return "forbidden"
    if "not" in main and "step" not in first.classes:
        return _stance_of_negation(words)
    if is_short and not is_action and "aside" in classes:
        return "described"
    is_allowed = (
        is_short
        and (len(words) == 2 or not is_action)
        and words[-1].text in words_of_class("abilities")
    )
    is_optional = "may" in classes and "parallel" not in classes  # not "(may run in parallel)"
    return "optional" if is_optional or is_allowed else "ordered"


def _stance_of_negation(words: Sequence[Token]) -> Stance:
    """ "What not to do" forbids what follows. "Do not guess" is a rule of its own."""
    at = next(at for at, word in enumerate(words) if "not" in word.classes)
    if classes_in(words[:at]) & {"and", "or"}:
        return "described"  # "Do and don't"
    fillers = {"to", "these", "opener", "must", "itself", "for", "agent", "skill", "command"}
    rest = [word for word in words[at + 1 :] if not word.classes & fillers]
    if "may" in classes_in(rest[:1]):
        return "forbidden"  # "Lo que no puede hacer"
    if all(word.verb in ("use", "run") for word in rest) or words[0].classes & {"if", "that"}:
        return "forbidden"
    if rest[0].verb and "these" in classes_in(words[at:]):
        return "forbidden"
    if "do" in rest[0].classes:  # but not "Do not do the work"
        has_object = any(word.is_unknown or word.verb for word in rest[2:])
        return "ordered" if has_object and "article" in rest[1].classes else "forbidden"
    lacks_object = at and len(rest) == 1 and rest[0].form == "order"
    return "forbidden" if lacks_object or "article" in rest[0].classes else "ordered"
