"""Reads a sentence from left to right, and finds what governs each reference in it.

This is no parser. It knows where an order can begin, which verb came last, and which preposition.
Wherever it loses the thread, the stance is "described", which claims nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from itertools import takewhile

from mkdocs_harness.language.frames import Frame, under_title, weaker
from mkdocs_harness.language.phrases import PREPOSITIONS, Clause, PhraseReader
from mkdocs_harness.language.records import Reference
from mkdocs_harness.language.tokens import (
    EDGE,
    JOINS,
    Sentence,
    Token,
    classes_in,
    has_word,
    kind_in,
)

_BEGIN_A_CLAUSE = frozenset({"opener", "must", "may", "not", "you", "then", "if", "coverb"})
_LONGEST_LABEL = 5  # words
_THINGS = frozenset({"file", "agent", "skill", "command", "content", "role"})
_AFTER_A_NOUN = frozenset(PREPOSITIONS)
_AWAIT_AN_OBJECT = frozenset({"to", "in", "from", "via"})
_BESIDE_A_NAME = frozenset({"comma", "to", "article", "agent", "skill", "stop"})
_NO_REQUESTS = frozenset({"your", "output", "record", "they", "user", "not", "may", "will"})


class ClauseReader(PhraseReader):
    """Once it is made, `found` has each reference of the sentence."""

    def __init__(self, sentence: Sentence, frame: Frame) -> None:
        super().__init__(sentence, frame)
        self._outer: list[Clause] = []  # one for each open bracket
        tokens = sentence.tokens
        for token, self._next in zip(tokens, (*tokens[1:], EDGE), strict=False):
            if token.quoted:
                self._quoted(token)
            elif token.reference:
                self._reference(token.reference)
            else:
                _handler(token.classes)(self, token)
            self._previous = token
            self._at += 1

    def frame_below(self) -> Frame:
        """What the sentence makes of a list that it leads in to."""
        if "colon" in self._previous.classes:
            return self._clause.frame
        return self._led_in(self._outer[0] if self._outer else self._clause, self.sentence.end)

    def frame_for_otherwise(self) -> Frame:
        """What a bare "Otherwise `b`" takes from the order before it."""
        clause = self._clause.main or self._clause
        frame = clause.frame.lasting()._replace(condition="", actor=clause.actor)
        if not (clause.is_order and clause.object_role):
            return frame
        return frame.within(clause.stance)._replace(
            verb=clause.object_verb, role=clause.object_role
        )

    def _begin(self, frame: Frame) -> None:
        self._clause = Clause.within(frame, self._at + 1)

    def _join(self, token: Token) -> None:
        clause, is_comma = self._clause, "comma" in token.classes
        if clause.main:
            if not self._ends_subordinate(token, clause.main):
                return
            clause = self._resume_main()
        if is_comma and not (clause.has_verb or clause.is_statement):
            clause.subject = None
            if "aside" in self._previous.classes:  # "Previously,"
                clause.stance = weaker(clause.stance, "described")
        is_an_order = self._next.form == "order" or (is_comma and self._next.text == "always")
        if clause.stance == "forbidden" and clause.has_verb and is_an_order:
            # "Do not stash, reset or run it" forbids all three. "Do not guess, run it" is unclear.
            rest = classes_in(self._tokens[self._at :])
            if "instead" in rest or self._next.text == "always":
                clause.stance = clause.frame.stance
            elif is_comma and not rest & {"or", "not"}:
                clause.stance = "described"
        can_order = clause.is_order or not (clause.has_verb or clause.subject)
        clause.is_open = can_order and not clause.is_statement
        clause.gap = 0 if clause.object_role else clause.gap

    def _ends_subordinate(self, token: Token, main: Clause) -> bool:
        clause, following = self._clause, self._next
        if "comma" not in token.classes:
            # "Flag scripts that fetch and run it", but "Read what is there and run it".
            is_its_own = clause.is_order or main.is_open or not clause.is_statement
            return following.form == "order" and not is_its_own and "and" in token.classes
        if following.classes & {"and", "or"}:
            return self._token(self._at + 2).form == "order" and not main.is_open
        is_a_verb = self._previous.form == "order" and self._has(self._at - 2, "to", "you")
        if is_a_verb and self._has(self._at + 2, *JOINS):
            return False  # "When you read, write or edit it"
        if self._has(self._at + 2, "must") and self._has(self._at + 3, "colon"):
            return True  # "Before that, workers must:"
        is_object = (
            main.is_open and main.verb and following.reference and not self._previous.reference
        )
        return bool(following.form == "order" or following.classes & _BEGIN_A_CLAUSE or is_object)

    def _then(self, _: Token) -> None:
        clause = self._resume_main()
        if (clause.is_open and not clause.has_verb) or (
            clause.is_statement and self._next.form != "order"
        ):
            return
        if clause.is_statement or clause.subject not in (None, "reader"):
            clause.is_open = clause.is_order
        elif self._next.form == "order" or self._next.classes & _BEGIN_A_CLAUSE:
            is_doubtful = clause.stance in ("example", "forbidden") or clause.actor == "user"
            self._begin(clause.frame.lasting())
            self._clause.stance = weaker(clause.stance, "described" if is_doubtful else "ordered")
        else:
            clause.is_open, clause.gap = clause.is_order, 0
            clause.role = clause.object_role or clause.role

    def _ends_condition(self, _: Token) -> None:
        """Chinese puts "when" and "after" at the end of their clause."""
        clause = self._clause.main or self._clause
        if self._clause.main or not clause.is_open:
            for at, _reference, earlier in self.found:
                if at >= clause.start:
                    earlier.stance = weaker(earlier.stance, "described")
            condition = self.sentence.words(clause.start, self._at + 1)
            frame = clause.frame._replace(condition=condition)
            # "It will read it, and after that write": the subject of the first part goes on.
            words = self._tokens[clause.start : self._at]
            first = list(takewhile(lambda one: "comma" not in one.classes, words))
            goes_on = len(first) < len(words) and "will" in classes_in(first)
            self._begin(frame.within("described") if goes_on else frame)

    def _stop(self, _: Token) -> None:
        if is_bare_otherwise(self._tokens[self._at + 1 :]):
            self._begin(self.frame_for_otherwise())
        elif self._next is not EDGE:  # or else the last clause may lead in to a list
            frame = (self._clause.main or self._clause).frame
            has_begun = self._at > 0 and self._previous.text[0] != "<"
            self._begin(self._afresh(frame) if has_begun else frame)

    def _colon(self, token: Token) -> None:
        clause = self._clause
        frame = self._led_in(clause, self._at)
        if self._names_its_object() and frame.stance == clause.stance:
            frame = frame._replace(verb=clause.verb)
        elif "dash" in token.classes and clause.has_verb:
            is_handed_on = (
                frame.actor not in (clause.frame.actor, "other") or frame.stance == "example"
            )
            frame = frame.lasting() if is_handed_on else self._afresh(clause.frame)
        self._begin(frame)

    def _names_its_object(self) -> bool:
        """ "Write the report - `out.md`", or "Run the loop: `a` → `b`"."""
        clause, reference = self._clause, self._next.reference
        if self._next.is_known and self._has(self._at + 2, "arrow") and not clause.main:
            is_marked = reference is not None and reference.form != "word"
            return is_marked and clause.is_order and clause.has_verb and clause.verb == "run"
        is_all = self._at + 2 == self.sentence.end or self._has(self._at + 2, "opening", "dash")
        if not (reference and reference.name.endswith(".md") and is_all):
            return False
        is_told = clause.is_order and clause.has_verb and clause.verb in ("read", "write")
        return is_told and clause.role == "direct" and not (clause.object_role or clause.main)

    def _arrow(self, token: Token) -> None:
        """ "Bugs → `x`" is a route. A chain that starts with a name, or has words, is none."""
        is_named = self.sentence.text[self._previous.start :][:1].isupper()
        if is_named and self._has(self._at - 2, "article") and self._next.verb in ("write", "put"):
            self._clause.gap += 1  # within a title: "the Change → update table"
            return
        clause = self._resume_main()
        frame, request = self._afresh(clause.frame), self.sentence.words(0, self._at)
        before = classes_in(self._tokens[clause.start : self._at])
        is_said = clause.stance != frame.stance or before & _NO_REQUESTS
        if ("goes" in token.classes or (self._at == 1 and "user" in before)) and is_said:
            frame = frame.within("described")
        if any(not one.reference.is_file for one in self.found):
            if self._previous.reference and clause.object_role:  # the next of a chain
                frame = frame._replace(verb=clause.verb, role=clause.object_role)
                is_told = clause.is_order and clause.actor == frame.actor
                frame = frame.within(clause.stance if is_told else "described")
        elif clause.frame.verb and not clause.has_verb:
            frame = clause.frame._replace(request=request)
        elif request and not self._outer:
            arrows = sum("arrow" in token.classes for token in self._tokens)
            names = sum(bool(token.reference) for token in self._tokens[self._at + 2 :])
            if arrows <= names + 1:
                is_implied = not clause.frame.routes
                frame = frame._replace(verb="route", request=request, is_implied=is_implied)
        self._begin(frame._replace(topic=clause.frame.topic, routes=clause.frame.routes))

    def _opening(self, _: Token) -> None:
        """What stands in brackets may name the noun before them, or be a clause of its own."""
        outer = self._clause
        self._outer.append(outer)
        at = self._at + 1 + self._has(self._at + 1, "opener")
        # Words after it make it a citation: "(`rules.md` item 2)".
        at += self._has(at, "with") and outer.verb == "route"
        is_alone = self._token(at).reference and not self._token(at + 1).is_unknown
        if is_alone and not self._previous.reference:
            self._clause = replace(outer, is_apposed=True)
        elif outer.stance == "example" or outer.actor == "user":
            self._begin(outer.frame.lasting().within(weaker(outer.stance, "described")))
        else:
            self._begin(self._afresh((outer.main or outer).frame))

    def _closing(self, _: Token) -> None:
        if self._outer:
            self._clause = self._outer.pop()

    def _afresh(self, frame: Frame) -> Frame:
        """For a clause after a mark. In a list of what is forbidden, it may say what to do."""
        frame = frame.lasting()
        if frame.stance != "forbidden" or self._next is EDGE:
            return frame.within("described") if frame.stance == "forbidden" else frame
        is_advice = (
            self._has(self._at, "dash", "opening", "arrow", "stop")
            or self._next.verb == "delegate"
            or "opener" in self._next.classes
            or "instead" in classes_in(self._tokens[self._at :])
        )
        return frame._replace(stance="ordered" if is_advice else "described")

    def _led_in(self, clause: Clause, end: int) -> Frame:
        """What a clause, up to the token `end`, makes of the words or the list after its colon."""
        words = self._tokens[clause.start : end]
        if _gives_its_own_example(words):
            clause = replace(clause, stance=clause.frame.stance)
        if clause.main:
            return self._after_subordinate(clause, clause.main, words)
        frame, classes = clause.frame, classes_in(words)
        is_parallel = frame.parallel or "parallel" in classes_in(self._tokens)
        lasting = Frame(frame.stance, frame.actor, frame.condition, is_parallel, frame.in_step)
        if clause.delegate and clause.is_order:  # "Ask `x` to:"
            return lasting._replace(actor=clause.delegate).within(clause.stance)
        if "foreign" in classes:
            return lasting.within("described")
        if _introduces_words(clause, classes) or _introduces_content(clause, words):
            return lasting.within("example")
        phrase = " ".join(one.text for one in words)
        if clause.is_order and has_word(phrase, "offering") and has_word(phrase, "choices"):
            return lasting.within("optional")  # the person picks one
        if _introduces_a_brief(clause, words):
            return lasting._replace(actor="other")
        if "banned" in classes and classes & {"is", "be"}:  # "The following is forbidden:"
            return lasting.within("forbidden" if classes & {"these", "you"} else "described")
        # "API design:" and "Tests:" end in nouns.
        is_a_noun = not clause.is_order and (
            clause.verb in ("other", "verify", "alter") or self._token(end - 1).form == "order"
        )
        is_a_noun |= len(words) == 1 and "request" in classes  # "Trigger:"
        lacks_object = clause.has_verb and not is_a_noun and _lacks_object(clause, words)
        is_bound = clause.is_order and lacks_object and bool(classes & {"must", "will", "may"})
        is_unfinished = clause.is_open or is_bound
        if clause.actor == "other" != frame.actor and not is_unfinished and "not" in classes:
            return lasting  # "It does not replace other skills:"
        is_theirs = clause.actor != frame.actor and (clause.actor != "other" or is_unfinished)
        if (
            is_theirs
            or clause.stance == "example"
            or (clause.is_open and clause.stance != frame.stance)
        ):
            # As after "The user must:", "For example:" or "Never:".
            lasting = lasting._replace(actor=clause.actor).within(clause.stance)
            if not (lacks_object and clause.actor == "itself"):
                return lasting
        if not clause.has_verb or (self._has(clause.start, "output") and len(words) <= 2):
            return self._after_label(clause, words)
        if not lacks_object and len(words) <= _LONGEST_LABEL:
            return self._after_label(clause, words)
        if not lacks_object:  # a whole sentence, which what follows only spells out
            return self._afresh(lasting).within(
                "optional" if clause.stance == "optional" else "ordered"
            )
        lasting = lasting.within(clause.stance)._replace(topic=kind_in(classes))
        if not clause.is_order:  # "It reads:"
            return lasting.within("described") if words[-1].form == "finite" else lasting
        if clause.verb == "choose":  # "Pick one of these agents:"
            return lasting._replace(routes=lasting.topic is not None)
        role = clause.role if words[-1].classes & _AWAIT_AN_OBJECT else "direct"
        return lasting._replace(verb=clause.verb, role=role, request=frame.request)

    def _after_subordinate(self, clause: Clause, main: Clause, words: Sequence[Token]) -> Frame:
        if main.is_open and not main.has_verb:  # "If it fails:"
            frame = self._with_condition(main.frame, clause.start, clause.start + len(words))
            frame = frame.within("example" if clause.stance == "example" else main.stance)
            return (
                under_title(frame, words)
                if self._has(clause.start, "if", "for", "that", "to")
                else frame
            )
        is_of_things = clause.start < main.start + 3 and self._has(clause.start - 1, *_THINGS)
        if (
            is_of_things
            and sum("opener" not in one.classes for one in words) == 2
            and self._has(clause.start, "to")
        ):  # "Files to read:"
            return main.frame._replace(verb=words[1].verb)
        if len(words) == 1 or "these" in classes_in(words):  # "Use it when:" lists conditions
            stance = main.stance if main.stance == "forbidden" else clause.stance
            return main.frame.lasting().within(stance)
        frame = self._led_in(main, clause.start)
        is_a_test = main.verb == "check" and self._has(clause.start, "if", "that")
        # "Check whether they exist:" and "Load this when it is slow:" await no object.
        has_object = self._has(clause.start - 1, "they", "article")
        return frame._replace(verb="") if is_a_test or has_object else frame

    def _after_label(self, clause: Clause, words: Sequence[Token]) -> Frame:
        frame = clause.frame
        is_a_case = frame.routes and self._next.is_known  # "`security`: `auditor`"
        if any(one.reference and not (is_a_case and _is_a_keyword(one)) for one in words):
            # After "`coder`:" comes what it does, or what it is for.
            actor = clause.subject if isinstance(clause.subject, Reference) else frame.actor
            is_defined = len(words) == 1 and words[0].text[0] == "`" and not words[0].is_known
            is_defined &= words[0].reference is not None and words[0].reference.form == "code"
            frame = self._afresh(frame._replace(actor=actor))
            return frame.within("described") if is_defined and not frame.in_step else frame
        if frame.stance == "forbidden" and words and self._next is not EDGE:
            return under_title(self._afresh(frame), words)
        titled = under_title(frame, words)
        if len(words) == 1 and "user" in words[0].classes:  # a turn of a dialogue
            return titled.within("example")
        if frame.routes and not frame.verb and words and "step" not in words[0].classes:
            request = self.sentence.words(clause.start, clause.start + len(words))
            return titled._replace(verb="route", request=request)
        return titled


def is_bare_otherwise(words: Sequence[Token]) -> bool:
    """ "Otherwise, the `b` agent": it names another, and leaves the verb out."""
    if not words or "else" not in words[0].classes:
        return False
    rest = [one for one in words[1:] if not one.classes & _BESIDE_A_NAME]
    return len(rest) == 1 and rest[0].reference is not None


def _is_a_keyword(token: Token) -> bool:
    return token.reference is not None and token.reference.form == "code" and not token.is_known


def _gives_its_own_example(words: Sequence[Token]) -> bool:
    """ "When invoked with a name like `x`:" is followed by steps, and not by more names."""
    is_named = len(words) > 2 and "example" in words[-2].classes and words[-1].text[0] == "`"
    return is_named and bool(words[0].classes & {"if", "workflow"})


def _introduces_words(clause: Clause, classes: frozenset[str]) -> bool:
    """What is to be said, or set as a value: "Tell them:", "End your reply with:", "Label it:"."""
    verb = clause.verb if clause.has_verb else ""
    if verb in ("tell", "ask"):
        return clause.stance != "forbidden"
    is_wording = "value" in classes or ("message" in classes and clause.is_order)
    return (
        is_wording
        and verb in ("", "other", "put", "add")
        and not classes & {"file", "agent", "skill"}
    )


def _introduces_content(clause: Clause, words: Sequence[Token]) -> bool:
    """What is to be written: "Write a plan with these steps:", "Include in the report:"."""
    if not (clause.has_verb and clause.is_order and clause.verb in ("write", "put", "add")):
        return False
    at = max((at for at, one in enumerate(words) if clause.role in one.classes), default=0)
    before, after = words[:at], words[at + 1 :]
    if not (before and after):
        return False
    if clause.role == "with":
        return "these" in classes_in(after) and not classes_in(after) & _THINGS - {"content"}
    is_pointed_at = "these" in before[-1].classes or before[-1].text == "this"
    is_a_place = "article" in after[0].classes and not classes_in(after) & {"these", "file"}
    is_a_place &= before[-1].verb in ("put", "add") and not any(one.reference for one in after)
    return clause.role in ("in", "to") and (is_pointed_at or is_a_place)


def _introduces_a_brief(clause: Clause, words: Sequence[Token]) -> bool:
    """What another is to do: "Start a subagent with these instructions:"."""
    if not (words and clause.is_order and clause.verb in ("call", "delegate", "send", "use")):
        return False
    is_started = "agent" in classes_in(words) and clause.role == "with"
    return is_started and has_word(words[-1].text, "brief")


def _lacks_object(clause: Clause, words: Sequence[Token]) -> bool:
    """Whether the objects of its verb are still to come: "Read:", "Read these files:"."""
    if not words or "itself" in classes_in(words):
        return False
    if len(words) == 2 and "tool" in words[1].classes:
        return False  # "Read tool:"
    last = words[-1]
    if last.classes & _AWAIT_AN_OBJECT or (last.verb == clause.verb and last.form != "gerund"):
        return True
    if last.classes & {"for", "with", "of"} or (last.form == "gerund" and not last.classes):
        return False
    verb = max((at for at, token in enumerate(words) if token.verb == clause.verb), default=0)
    classes = classes_in(words[verb:])
    if clause.role in ("for", "preposition") and "these" in last.classes:
        return False  # "Act on the following:"
    if clause.object_role:
        return clause.verb == "read" and bool(classes & {"file", "these"})
    if clause.verb in ("check", "verify"):  # as often, it lists what to look for
        return "these" in classes or ({"file", "article"} <= classes and clause.role == "direct")
    if clause.verb in ("run", "follow", "use", "other") and clause.stance != "forbidden":
        # "Follow these steps:" and "Apply these checks:" list no objects.
        noun = classes_in(
            list(takewhile(lambda one: not one.classes & _AFTER_A_NOUN, words[verb:]))
        )
        is_of_things = noun & _THINGS and "workflow" not in noun
        return clause.verb != "other" and bool(is_of_things or clause.gap == 0)
    return (
        bool(classes & _THINGS)
        or "these" in classes
        or clause.gap == 0
        or clause.verb in ("read", "load", "consult")
    )


# For a word of several classes, the first that stands here counts.
_HANDLERS: dict[str, Callable[[ClauseReader, Token], None]] = {
    **dict.fromkeys(JOINS, ClauseReader._join),
    **dict.fromkeys(("stop", "question", "but"), ClauseReader._stop),
    **dict.fromkeys(("colon", "dash"), ClauseReader._colon),
    **dict.fromkeys(("arrow", "goes"), ClauseReader._arrow),
    "opening": ClauseReader._opening,
    "closing": ClauseReader._closing,
    "then": ClauseReader._then,
    "ends_condition": ClauseReader._ends_condition,
    **dict.fromkeys(("not", "no"), ClauseReader._not),
    **dict.fromkeys(("must", "will", "may"), ClauseReader._modal),
    "example": ClauseReader._example,
    **dict.fromkeys(("if", "while", "that", "rather"), ClauseReader._subordinate),
    **dict.fromkeys((*PREPOSITIONS, "object_first"), ClauseReader._preposition),
    **dict.fromkeys(("opener", "instead"), ClauseReader._opener),
    **dict.fromkeys(("is", "be"), ClauseReader._is),
    **dict.fromkeys(("you", "they", "itself"), ClauseReader._pronoun),
    "article": ClauseReader._article,
}


@cache
def _handler(classes: frozenset[str]) -> Callable[[ClauseReader, Token], None]:
    handlers = (handler for name, handler in _HANDLERS.items() if name in classes)
    return next(handlers, ClauseReader._content_word)
