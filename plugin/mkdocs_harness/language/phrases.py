"""Follows the words within one clause: its subject, its mood, its verb and its prepositions."""

from __future__ import annotations

from dataclasses import dataclass, replace
from operator import attrgetter
from typing import NamedTuple

from mkdocs_harness.language.frames import Frame, weaker
from mkdocs_harness.language.records import Actor, Reference, Stance
from mkdocs_harness.language.tokens import (
    EDGE,
    JOINS,
    Sentence,
    Token,
    classes_in,
    has_word,
    kind_in,
)

# For a word of several, the first counts.
PREPOSITIONS = (
    *("to", "in", "as", "from", "of", "via", "with", "per", "against", "for", "by", "preposition"),
)
_STARTING = ("call", "consult", "use", "run")
_HANDING_OVER = (*_STARTING, "delegate", "send", "ask", "have", "tell", "route")
_READING = ("read", "load", "consult", "follow")
_WRITING = ("write", "put", "add")
_PREDICATES = frozenset({"is", "must", "will", "may"})
_TRANSPARENT = frozenset({"file", "these", "whole", "parallel"})  # they do not part verb and object


@dataclass(slots=True)
class Clause:
    frame: Frame  # what the next clause of the sentence starts from
    start: int  # its first token
    stance: Stance
    actor: Actor
    verb: str  # the class of the last verb
    role: str  # "direct", "subject", or the class of the last preposition since
    is_order: bool  # its verb is an imperative, or inherited
    has_verb: bool = False  # of its own
    is_statement: bool = False  # it has a subject and a verb
    is_open: bool = True  # an order could begin here
    awaits_verb: bool = False  # the verb may come late, as in Chinese
    subject: Actor | None = None
    gap: int = 0  # other words since the verb, the preposition or the last object
    has_strayed: bool = False  # a preposition has come that is not the verb's own
    is_apposed: bool = False  # it stands in brackets, and names the noun before them
    object_verb: str = ""  # the verb and the role of the last object, if there was one
    object_role: str = ""
    delegate: Reference | None = None  # whom it has handed work to
    part: str = ""  # "step 3", until the file that it is of
    main: Clause | None = None  # the clause that it is subordinate to

    @staticmethod
    def within(frame: Frame, start: int) -> Clause:
        stance, actor = frame.stance, frame.actor
        return Clause(frame, start, stance, actor, frame.verb, frame.role, bool(frame.verb))

    def copy(self) -> Clause:
        return Clause(*_FIELDS(self))


_FIELDS = attrgetter(*Clause.__slots__)


class Governed(NamedTuple):
    """A reference, and the state of its clause on reaching it."""

    at: int
    reference: Reference
    clause: Clause


class PhraseReader:
    """A method for each class of word. `ClauseReader` adds those that end a clause."""

    def __init__(self, sentence: Sentence, frame: Frame) -> None:
        self.sentence = sentence
        self.found: list[Governed] = []
        self._tokens, self._token, self._has = sentence.tokens, sentence.token, sentence.has
        self._clause = Clause.within(frame, 0)
        self._at = 0
        self._previous = self._next = EDGE

    def _quoted(self, token: Token) -> None:
        if token.reference:
            quotation = Clause.within(self._clause.frame.lasting().within("example"), self._at)
            self.found.append(Governed(self._at, token.reference, quotation))
        elif not self._previous.quoted:
            self._noun(EDGE)

    def _reference(self, reference: Reference) -> None:
        clause = self._resumed()
        after = self.sentence.past(self._at)
        if (
            "part" in self._next.classes
            and not reference.is_file
            and self._has(after + 1, "of", "in")
        ):
            return self._noun(EDGE)  # the title of a part: "the `Publish` step of"
        following = self._token(after + self._has(after, "opener"))
        is_subject = following.classes & _PREDICATES or (
            following.form == "finite" and (not clause.verb or "comma" in self._previous.classes)
        )
        is_name = self._tokens[self._at].is_known or reference.kind == "agent"
        self.found.append(Governed(self._at, reference, governed := clause.copy()))
        if is_subject and (clause.has_verb or self._at or not clause.verb):  # or else it is listed
            governed.role = "subject" if clause.role == "direct" else f"subject {clause.role}"
            clause.subject = clause.subject or (reference if is_name else "other")
        elif not clause.verb:
            clause.subject = clause.subject or (reference if is_name else "other")
        elif clause.role == "via" and reference.kind == "tool":
            clause.delegate = None  # the means, and the object may be yet to come
        elif reference.form != "word" or clause.verb not in _WRITING:  # "Write the plan"
            clause.object_verb, clause.object_role = clause.verb, clause.role
            is_worker = is_name and reference.kind in ("agent", None)
            if is_worker and (clause.verb in _HANDING_OVER or clause.role == "via"):
                clause.delegate = reference
        clause.is_open, clause.gap, clause.part = False, 0, ""
        return None

    def _resumed(self) -> Clause:
        """In "Use `a` for tests, and `b` for docs", `b` has the role that `a` had."""
        clause, at = self._clause, self._at - 1 - ("article" in self._previous.classes)
        if not self._has(at, *JOINS):
            return clause
        while self._has(at, *JOINS):
            at -= 1
        if not self._token(at).reference:
            is_a_pair = self._has(self.sentence.past(self._at), "for", "if", "to", "or")
            main = clause.main
            if main and (
                main.object_role if is_a_pair else main.verb == "read" and not clause.object_role
            ):
                clause = self._clause = main
            if clause.object_role and is_a_pair:
                clause.verb, clause.role = clause.object_verb, clause.object_role
        clause.gap = 0
        return clause

    def _content_word(self, token: Token) -> None:
        if token.form == "order" and self._begins_main_clause(token):
            self._resume_main()
        clause = self._clause
        is_manner = token.form == "gerund" and token.verb == "follow" and clause.is_order
        is_manner &= bool(self._next.reference) or "article" in self._next.classes
        if is_manner and "article" not in self._previous.classes:
            clause.role, clause.gap = "per", 0  # "Write it, following `x.md`"
        elif "do" in token.classes and self._next.form == "order" and clause.is_open:
            pass  # "Do read it"
        elif token.verb and self._is_verb(token):
            self._verb(token)
        elif not (clause.is_open and token.text[0].isdigit() and len(token.text) < 5):
            self._noun(token)  # and no step's number
        clause.awaits_verb |= "coverb" in token.classes and clause.is_order

    def _begins_main_clause(self, token: Token) -> bool:
        """With no comma: "For a diagnosis use `x`"."""
        clause, previous = self._clause, self._previous
        if not (clause.main and clause.main.is_open) or clause.main.has_verb:
            return False
        if "anywhere" in token.classes:
            return True
        is_fronted = self._has(clause.start, "for", "while", "per", "in") or (
            self._has(clause.start, "if") and clause.is_statement
        )
        previous = self._token(self._at - 2) if "opener" in previous.classes else previous
        is_after_a_noun = (
            previous.is_unknown or previous.reference or previous.form in ("finite", "gerund")
        )
        at = self._at + 1 + self._has(self._at + 1, "article", "to")
        leads_in = self._has(at, "colon") and not has_word(token.text, "brief")  # not "the prompt:"
        is_plain = self._token(at).reference or leads_in or not token.text.isascii()
        return bool(is_fronted and is_after_a_noun and is_plain)

    def _is_verb(self, token: Token) -> bool:
        """Many verbs are nouns too: "Write the plan", "Save the generated files"."""
        clause = self._clause
        if clause.is_open:
            is_noun = clause.has_verb and token.form != "order" and clause.is_order
            return not is_noun and not self._next.classes & _PREDICATES
        if self._previous.classes & {"article", "with", "of"}:
            return False
        if "file" in token.classes and clause.has_verb and clause.gap:  # "a short document `x`"
            return False
        if not clause.has_verb and not clause.verb:
            return token.form != "participle"
        return bool(
            clause.awaits_verb
            or "anywhere" in token.classes
            or self._next.reference
            or self._has(self._at - 1, "by", "they", "you", "is", "be", "user")
            or (token.form == "participle" and self._has(self._at + 1, *PREPOSITIONS))
            or (token.form == "order" and clause.verb == "have" and clause.delegate)
        )

    def _verb(self, token: Token) -> None:
        clause, previous = self._clause, self._previous
        if token.form == "participle" and clause.has_verb and not previous.classes & {"is", "be"}:
            clause.has_strayed = True  # "the tests listed in" says where they are
            if clause.verb in ("put", "add") and clause.role == "direct":
                clause.verb = "write"
            return
        if token.form == "order":
            is_order = clause.is_open or clause.awaits_verb
            if (
                "anywhere" in token.classes
                and clause.subject in (None, "other")
                and not clause.main
            ):
                before = classes_in(self._tokens[clause.start : self._at])
                if not before & {"they", "agent", "is", "will"}:  # the work is named first
                    is_order, clause.is_statement, clause.actor = True, False, clause.frame.actor
        elif token.form == "gerund":  # "avoid running", "check it by running"
            is_order = clause.is_open and clause.stance in ("optional", "forbidden")
            is_order |= previous.text.endswith("by") and (clause.is_order or clause.is_open)
        else:  # "must be written"
            is_order = "be" in previous.classes and clause.is_open
        if clause.verb == "have" and clause.delegate and not clause.is_open:
            clause.actor, is_order = clause.delegate, clause.is_order
        elif self._speaks_of_itself(token):
            clause.actor, is_order = "itself", True
        elif not is_order:
            clause.is_statement |= token.form != "gerund"
            clause.actor = clause.subject or clause.actor
        elif token.form == "participle":
            clause.actor, clause.subject = clause.frame.actor, None
        fronted = self._fronted(token) if is_order and self.found else []
        # "Create or open it" is for writing.
        is_paired = self._has(self._at - 1, "and", "or") and token.verb in ("read", "check")
        is_written = is_paired and self._token(self._at - 2).verb == "write" == clause.verb
        clause.verb = "write" if is_written else token.verb
        clause.role, clause.is_order = "direct", is_order
        clause.has_verb, clause.is_open, clause.awaits_verb = True, False, False
        clause.gap, clause.has_strayed, clause.object_role = 0, False, ""
        for index, role in fronted:
            self.found[index] = self.found[index]._replace(clause=replace(clause, role=role))

    def _fronted(self, verb: Token) -> list[tuple[int, str]]:
        """The objects that came before their verb, by their place in `found`, with their roles."""
        clause, last = self._clause, self.found[-1]
        role = last.clause.role.removeprefix("subject").strip() or "direct"
        is_taken = last.clause.is_order and last.clause.verb != "other"
        if is_taken or last.clause.stance == "forbidden":
            return []
        if verb.form == "participle":  # "`x.md` must be updated"
            fits = last.at >= clause.start and last.clause.role == "subject"
            by_something = "by" in classes_in(self._tokens[self._at : self._at + 3])
            fits &= not (verb.verb == "follow" and by_something)  # what comes after it
        elif clause.awaits_verb:  # "在 `x.md` 中记录"
            fits = last.at >= clause.start and role in ("in", "from")
        else:  # "If `x.md` exists, read it", "`x`: consult when in doubt"
            between = self._tokens[last.at + 1 : self._at]
            is_only_noun = all(one.classes - {"article"} and not one.verb for one in between[2:])
            is_only_noun &= all(
                not one.verb and "article" not in one.classes for one in between[:2]
            )
            is_left_out = self._has(
                self._at + 1, "they", "if", "for", "while", "stop"
            ) or self._next.text in ("them", "those")
            fits = is_only_noun and is_left_out and verb.verb in (*_READING, "use", "write")
            if last.reference.is_file:
                fits &= verb.verb != "write" or role == "direct"
            else:  # "it" is seldom an agent
                fits &= verb.verb == "consult" and not last.clause.main
            role = "direct"
        first = len(self.found) - 1
        while (
            first
            and self._has(self.found[first].at - 1, *JOINS)
            and self.found[first].at - self.found[first - 1].at < 4
        ):
            first -= 1
        return [(index, role) for index in range(first, len(self.found))] if fits else []

    def _speaks_of_itself(self, verb: Token) -> bool:
        """ "This command invokes `x`", or with no subject at all: "Delegates to `x`"."""
        clause = self._clause
        if verb.form != "finite" or clause.has_verb or clause.actor != "reader":
            return False
        if clause.subject == "itself":
            return verb.verb in ("delegate", "call", "load", "use")
        return self._at == 0 and verb.verb == "delegate"

    def _noun(self, token: Token) -> None:
        clause, classes = self._clause, token.classes
        if clause.is_open and not clause.has_verb:
            clause.subject = clause.subject or "other"
        elif clause.is_open and not classes:  # an unknown word after "and" may be the next verb
            clause.has_strayed = True
            is_handing_over = clause.verb in ("delegate", "send")
            if (clause.object_role or self._next.reference) and not is_handing_over:
                clause.verb = "other"
        clause.is_open = False
        if not classes:
            clause.gap += 1
            return
        is_addressed = clause.has_verb and clause.verb in ("ask", "tell", "have", "send")
        if "user" in classes and (clause.subject == "other" or (is_addressed and not clause.gap)):
            clause.subject = "user"
        if "part" in classes:
            clause.part = self._part()
        if "tool" in classes:
            clause.delegate = None
        clause.gap += not (kind_in(classes) or classes & _TRANSPARENT)
        if "file" in classes and self._next.reference and self._next.reference.is_file:
            clause.gap = min(clause.gap, 1)  # however many words say what kind of file

    def _part(self) -> str:
        """ "Step 3", or the words before "section"."""
        if self._next.text[:1].isdigit() or self._next.quoted:
            end = self._at + 2
            while self._token(end).quoted:
                end += 1
            return self.sentence.words(self._at, end)
        first = self._at
        while (word := self._token(first - 1)).quoted or not (word.classes or word.verb):
            first -= 1
        return self.sentence.words(first, self._at + 1) if first < self._at else ""

    def _opener(self, token: Token) -> None:
        clause = self._clause
        if "please" in token.classes and not clause.has_verb and clause.subject == "other":
            clause.subject, clause.is_open = None, True  # what came first was only the topic
        if clause.is_open and token.verb and self._next.reference:
            self._verb(token)
        elif not clause.is_open and "part" in token.classes:
            self._noun(token)

    def _article(self, token: Token) -> None:
        if "whole" in token.classes or not self._clause.has_verb:
            self._noun(token)
        self._clause.is_open = False

    def _pronoun(self, token: Token) -> None:
        clause = self._clause
        if "you" in token.classes and clause.is_open:
            clause.subject = clause.actor = clause.frame.actor
        elif "itself" in token.classes and clause.is_open:
            clause.subject, clause.is_open = "itself", False
        elif (
            clause.is_order
            and clause.gap + self._has(self._at - 1, "file")
            and self._next.form == "finite"
        ):
            self._subordinate(token)  # "the files it names"
        else:
            clause.is_order &= not clause.is_open
            self._noun(token)

    def _is(self, token: Token) -> None:
        clause = self._clause
        if "be" not in token.classes:
            clause.is_statement = clause.subject != "reader"
            clause.is_open, clause.is_order = False, clause.subject == "reader"
        clause.verb, clause.role, clause.has_verb = "other", "direct", True

    def _modal(self, token: Token) -> None:
        clause = self._clause
        if token.text == "should" and not self._at and self._next.form != "order":
            return self._subordinate(token)  # "Should it fail,"
        if not clause.is_open and clause.has_verb:  # "Ensure the tests can read it"
            if token.text.endswith(" to") and not self._next.verb:  # "Send such needs to `x`"
                clause.role, clause.gap = "to", 0
                return None
            if "may" in token.classes and self._next.form != "order":
                return self._noun(token)
            clause.subject = "other"
        clause.actor = clause.subject or clause.actor
        if "may" in token.classes:
            clause.stance = weaker(clause.stance, "optional")
        elif "will" in token.classes and (clause.actor != "reader" or not clause.subject):
            clause.stance = weaker(clause.stance, "described")
        clause.verb = clause.verb if clause.subject is None else ""
        clause.is_open, clause.is_statement, clause.gap = True, False, 0
        # With no subject to follow it, any words before the verb only say how.
        clause.awaits_verb = "must" in token.classes and not (
            clause.subject or token.text.isascii()
        )
        return None

    def _not(self, token: Token) -> None:
        clause = self._clause
        if "no" in token.classes and not clause.is_open:
            clause.role = "preposition"
            return
        if not clause.is_open and not clause.has_verb:
            clause.actor, clause.is_open = clause.subject or clause.actor, True
        clause.stance = "forbidden" if clause.stance == "optional" else clause.stance
        clause.stance = weaker(clause.stance, "forbidden")

    def _example(self, _: Token) -> None:
        self._clause.stance = "example"

    def _preposition(self, token: Token) -> None:
        if self._clause.part and self._previous.text.isdigit() and self._next.text.isdigit():
            return  # "steps 2 to 4"
        role = next((name for name in PREPOSITIONS if name in token.classes), "direct")
        if "for" in token.classes and self._clause.verb == "write":
            role = "for"  # "para" is both
        if self._says_where_to_write(role):
            self._resume_main()
        clause, previous = self._clause, self._previous
        if token.form == "gerund" and clause.is_open and clause.stance != "ordered":
            self._verb(token)
        elif "coverb" in token.classes and clause.is_open:  # Chinese: its verb is still to come
            clause.verb, clause.role = "other", role
            clause.is_open, clause.is_order = False, True
            clause.awaits_verb = clause.has_verb = True
        elif (
            role in ("via", "per") and clause.is_open and not clause.verb and self._order_follows()
        ):
            clause.verb, clause.role, clause.is_open = "other", role, False
            clause.is_order = clause.has_verb = True
        elif role == "to" and previous.classes & {"is", "be"} and self._has(clause.start, "your"):
            self._clause = Clause.within(clause.frame.lasting(), self._at + 1)  # "Your job is to"
        elif clause.is_open and not (clause.verb and role in ("to", "in", "from", "via")):
            self._subordinate(token)
        elif role == "to" and self._is_infinitive():
            self._infinitive(token)
        elif (
            role == "to"
            and clause.verb in _STARTING
            and self._token(self._at - 1 - ("opener" in previous.classes)).verb == clause.verb
        ):
            pass  # "Llama a `x`", "Обратись к `x`"
        elif role in ("of", "in", "from") and (
            clause.part
            or "whole" in previous.classes
            or clause.role in ("per", "against")
            or (role, clause.role) == ("of", "via")
        ):
            clause.gap = 0  # "step 3 of", "per the rules in"
        elif role != "direct":
            if clause.subject and not clause.has_verb and clause.verb not in (*_READING, "write"):
                clause.verb = ""  # "Check that:", then "imports come from `x`"
            clause.has_strayed |= clause.role not in ("direct", "to", "in")
            clause.role, clause.gap, clause.is_open = role, 0, False

    def _says_where_to_write(self, role: str) -> bool:
        """ "Record what you decided in `x.md`"."""
        main = self._clause.main
        if main is None or not main.is_order or main.object_role or not self._next.reference:
            return False
        is_where = (main.verb, role) == ("put", "in") or (role == "to" and main.verb in _WRITING)
        return is_where and self._has(self._clause.start, "that")

    def _order_follows(self) -> bool:
        """ "Using `x`, check it"."""
        commas = (at for at in range(self._at, len(self._tokens)) if self._has(at, "comma"))
        return self._token(next(commas, -2) + 1).form == "order"

    def _is_infinitive(self) -> bool:
        """Not "Write it to file `x`", nor "Delegate to review agent `x`"."""
        clause, following = self._clause, self._next
        if following.is_unknown:  # "Edit it to reflect `x.md`"
            return (
                clause.verb == "write"
                and clause.gap > 0
                and following.text.isascii()
                and following.text.isalpha()
            )
        is_noun = following.classes & {"file", "output", "role"} and not clause.object_role
        return following.form == "order" and not (is_noun and clause.verb != "ask")

    def _infinitive(self, token: Token) -> None:
        clause = self._clause
        words = self._tokens[clause.start : self._at]
        is_of_a_tool = "tool" in classes_in(words) or self._previous.text == "`task`"
        if clause.is_order and (clause.delegate or clause.verb in ("ask", "tell")):
            clause.actor = clause.delegate or ("user" if clause.subject == "user" else "other")
            clause.is_open = True
        elif clause.is_order and is_of_a_tool and clause.verb in _STARTING:
            clause.is_open = True  # "Use the task tool to launch"
        else:
            self._subordinate(token)

    def _subordinate(self, _: Token) -> None:
        if self._clause.main:
            self._clause.verb, self._clause.is_open = "", False
            return
        main = self._clause
        self._clause = Clause.within(main.frame.lasting().within("described"), self._at)
        self._clause.stance = weaker(main.stance, "described")
        self._clause.main = main

    def _resume_main(self) -> Clause:
        clause, main = self._clause, self._clause.main
        if main is None:
            return clause
        if main.is_open:
            main.frame = self._with_condition(main.frame, clause.start, self._at)
            main.stance = weaker(main.stance, main.frame.stance)
        if main.is_open and not main.has_verb:
            main.start = self._at + (not self._token(self._at).verb)
        self._clause = main
        return main

    def _with_condition(self, frame: Frame, start: int, end: int) -> Frame:
        """After a subordinate clause that opens the sentence."""
        classes = classes_in(self._tokens[start:end])
        if "assistant" in classes and "opencode" not in classes:  # "In Cursor,"
            return frame.within("described")
        if self._has(start, "if", "while", "for"):
            return frame._replace(condition=self.sentence.words(start, end))
        return frame
