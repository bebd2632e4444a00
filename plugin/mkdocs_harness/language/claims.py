"""What a text says an agent is, or must never do, in words that name no file and no command."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import dropwhile, pairwise, takewhile
from typing import Literal, NamedTuple

from mkdocs_harness.cache import by_content
from mkdocs_harness.language.cues import elements_with
from mkdocs_harness.language.frames import Frame
from mkdocs_harness.language.reading import Reading
from mkdocs_harness.language.records import Passage
from mkdocs_harness.language.steps import is_step
from mkdocs_harness.language.tokens import (
    EDGE,
    JOINS,
    Sentence,
    Token,
    classes_in,
    has_word,
    kind_in,
)
from mkdocs_harness.markdown import Element, Markdown

ClaimKind = Literal["read-only", "default", "no-edits", "no-force-push"]

_CUES: dict[ClaimKind, str] = {
    "read-only": "read_only",
    "default": "default",
    "no-edits": "everything",
    "no-force-push": "force_push",
}
_MARKS = frozenset({"stop", "comma", "colon", "dash", "opening", "closing"})
_BEFORE_A_CLAIM = frozenset(
    {"you", "itself", "is", "be", "must", "article", "opener", "in", "agent"}
)
_BEFORE_A_BAN = frozenset({"you", "must", "may", "will", "not", "opener", "rather"})
_BEFORE_AN_ORDER = frozenset({"you", "must", "may", "will", "opener", "then"})
_TO_THE_READER = ("puedes", "debes")  # the verb's form says "you"
_ENDS = frozenset({"stop", "colon", "dash", "opening", "closing"})
_AFTER_AN_OBJECT = frozenset(
    {"for", "of", "with", "from", "that", "if", "while", "per", "via", "preposition", "as", "comma"}
)
_OUTPUT_PATH = re.compile(r"(?i)output (?:file|path|folder|directory)[\w ]{0,12}: *`?[\w.-]+/")
_QUALIFIERS = frozenset({"if", "while", "step", "example", "assistant", "but"})
_BARE_DEFAULT = ("default", "默认")
_IN_PART = ("just", "only", "simply", "existing")  # "Don't just write code"
_OF_GIT = ("commit", "push")
_HOLDING_BACK = re.compile(r"(?:never|not|n['’]t|before)\b[^.\n]{0,30}\b(?:commit|push)")
_ASKING_FIRST = re.compile(
    r"(?:always |you must )?(?:ask|(?:get|wait for) [\w' ]{0,30}(?:approval|confirmation))"
    r"[\w' ]{0,30} before (commit|push)(?:ting|ing)\b"
)
_UNASKED = re.compile(
    r"[.;—-]|$|automatically|yourself|to (?:the )?\W*(?:main|master|remote|origin|git)\b"
    r"|(?:unless|without|until)\b.{0,30}(?:ask|explicit|approv|permission|confirm|request|user)"
)
# "Confirm before you write, and never just edit files" holds an edit up, and bans none.
_ON_CONSENT = re.compile(
    r"\b(?:before|without)\b.{0,60}\b(?:approv|confirm|consent|permission|asking)"
    r"|\b(?:approval|confirm\w*|consent|ask)\b.{0,40}\bbefore\b"
    r"|(?:之前|未经|未获).{0,40}(?:确认|同意|批准)",
    re.IGNORECASE,
)
_MOST_ADJECTIVES = 3
_SMALLEST_ROSTER = 2  # known names
_LONGEST_LABEL = 3  # tokens, with its colon


class WrittenClaim(NamedTuple):
    kind: ClaimKind
    name: str | None  # of the agent that it is about, as written. None: whoever is given the text
    is_qualified: bool  # it holds for one step or occasion, or has exceptions
    passage: Passage
    is_in_passing: bool = False  # as in "the logs (read-only)", it may be said of something else
    is_plain: bool = True  # False: it takes a heading or a label to read it so


@by_content
def claims_in(reading: Reading, kind: ClaimKind) -> Sequence[WrittenClaim]:
    """None from a sample, a question, or a section for another assistant."""
    found: list[WrittenClaim] = []
    cue = partial(may_claim, kind=kind)
    for element in elements_with(reading.markdown, cue):
        frame = reading.frame_of(element)
        is_aside = frame.stance in ("example", "described") and element.kind != "cell"
        if is_aside or element.kind == "code":
            continue
        for reader, passage in reading.sentences(element, cue):
            sentence = reader.sentence
            if "question" in classes_in(sentence.tokens):
                continue
            for name, at in _claims(sentence, frame, kind):
                name = name or _topic(reading, passage, frame)
                if name or kind != "default":
                    is_qualified = _is_qualified(sentence, passage, frame)
                    is_qualified |= kind == "no-edits" and bool(_ON_CONSENT.search(passage.text))
                    in_passing = kind == "read-only" and not name and _is_in_passing(sentence, at)
                    is_plain = _is_plain(sentence, at, frame, kind)
                    found.append(
                        WrittenClaim(kind, name, is_qualified, passage, in_passing, is_plain)
                    )
    return found


def _is_plain(sentence: Sentence, at: int, frame: Frame, kind: ClaimKind) -> bool:
    """Not so "Read-only: the logs", "`build` (default)", or "Write code" under "Don't"."""
    classes = classes_in(sentence.tokens)
    if kind == "read-only":
        return "colon" not in sentence.token(at + 1).classes or bool(classes & {"you", "not"})
    if kind == "default":
        return frame.topic == "agent" or sentence.tokens[at].text not in _BARE_DEFAULT
    return bool(classes & {"not", "rather"})


def may_claim(text: str, kind: ClaimKind) -> bool:
    """Far quicker than reading it. "Files" and "default" are too common to go by alone."""
    if not has_word(text, _CUES[kind]):
        return False
    if kind == "no-edits":
        return has_word(text, "changing")
    return kind != "default" or "default)" in text.lower() or has_word(text, "agent")


def _is_qualified(sentence: Sentence, passage: Passage, frame: Frame) -> bool:
    if frame.condition or classes_in(sentence.tokens) & _QUALIFIERS:
        return True
    section = next(passage.element.headings(), None)
    is_of_rules = section is not None and not is_step(section) and has_word(section.text, "rules")
    is_lasting = any(one.text in ("can't", "cannot") for one in sentence.tokens)
    if frame.in_step and not (is_of_rules or is_lasting):  # rules are numbered too
        return True
    return has_word(passage.text, "exception") or (section is not None and _is_partial(section))


def _is_partial(section: Element) -> bool:
    """Whether it is about some files only, or about one of several ways of working."""
    beside = section.parent.children if section.parent else ()
    modes = [one for one in beside if one.kind == "heading" and has_word(one.text, "mode")]
    return has_word(section.text, "partial") or (len(modes) > 1 and section in modes)


def _is_in_passing(sentence: Sentence, at: int) -> bool:
    """It is neither in the first clause, nor after a short label, nor said of the reader."""
    clause = _clause_before(sentence, at)
    earlier = sentence.tokens[: at - len(clause)]
    if not earlier or classes_in((earlier[0], *clause)) & {"you", "itself"}:
        return False
    return len(earlier) > _LONGEST_LABEL or not earlier[-1].classes & {"colon", "dash"}


def _claims(sentence: Sentence, frame: Frame, kind: ClaimKind) -> Iterator[tuple[str | None, int]]:
    """The name that each is said of, and its place."""
    for at, token in enumerate(sentence.tokens):
        if _CUES[kind] not in token.classes:
            continue
        if kind == "read-only" and (name := _antecedent(sentence, at)):
            yield name, at
        elif (kind == "read-only" and _is_of_a_worker(sentence, at)) or (
            kind == "default" and _is_of_agents(sentence, at, frame)
        ):
            yield _name_beside(sentence, at), at
        elif (kind == "no-force-push" and _is_banned(_clause_before(sentence, at), frame)) or (
            kind == "no-edits" and _bans_edits(sentence, at, frame)
        ):
            yield None, at


def _topic(reading: Reading, passage: Passage, frame: Frame) -> str | None:
    """The agent that a table's row, an item of a list or a section is about."""
    element = passage.element
    if element.kind == "cell" and element.parent:
        names = (one.object.name for one in reading.statements_of(element.parent.children[0]))
        return next(names, element.parent.children[0].text)
    # "- `critic`: checks a diff. Read-only." is about the agent that the item opens with.
    opening = next(reading.sentences(element, bool))[0].sentence
    first, is_listed = opening.token(0), element.kind == "item"
    if is_listed and element.parent and not has_word(passage.text, "you"):
        if _opens_with_a_name(reading, element):
            return first.reference.name if first.reference else first.text
        # In a roster, an item is about another even if that one is not known here.
        beside = (one for one in element.parent.children if _opens_with_a_name(reading, one))
        if (label := _label(element)) and len(list(beside)) >= _SMALLEST_ROSTER:
            return label
    return None if isinstance(frame.actor, str) else frame.actor.name


def _opens_with_a_name(reading: Reading, item: Element) -> bool:
    reader, _ = next(reading.sentences(item, bool), (None, None))
    if not (reader and reader.sentence.token(0).is_known):
        return False
    is_marked = _label(item).lower().lstrip("@") == reader.sentence.token(0).text.lstrip("@")
    return is_marked or bool(reader.sentence.token(1).classes & {"dash", "colon", "opening"})


def _label(item: Element) -> str:
    marks = (one for one in item.inlines if one.kind in ("strong", "code") and one.start <= 1)
    return next((item.text[: one.end].strip("`: ") for one in marks), "")


def _clause_before(sentence: Sentence, at: int) -> Sequence[Token]:
    """The words since the last mark. A comma between verbs is none."""
    first = at
    while first and (token := sentence.tokens[first - 1]):
        is_between_verbs = (
            sentence.token(first - 2).verb and "not" not in sentence.token(first).classes
        )
        if token.classes & _MARKS and not ("comma" in token.classes and is_between_verbs):
            break
        first -= 1
    return sentence.tokens[first:at]


def _antecedent(sentence: Sentence, at: int) -> str | None:
    """Of "@critic, which is read-only"."""
    name, comma, pronoun, verb = map(sentence.token, range(at - 4, at))
    is_relative = (
        "comma" in comma.classes and "relative" in pronoun.classes and "is" in verb.classes
    )
    if is_relative and name.is_known and sentence.token(at + 1).classes & _MARKS:
        return name.reference.name if name.reference else name.text
    return None


def _is_of_a_worker(sentence: Sentence, at: int) -> bool:
    """ "You are a read-only reviewer", but not "Create a read-only user"."""
    if _labels_something_else(sentence, at) or _is_of_others(sentence, at):
        return False
    before = _clause_before(sentence, at)
    others = [one for one in before if not (one.classes & _BEFORE_A_CLAIM or one.reference)]
    is_stated = all(one.is_unknown or one.text in ("work", "run", "stay") for one in others)
    is_located = len(others) < 2 and "in" in sentence.token(at - 1).classes
    has_subject = classes_in(before) & {"you", "itself"} or any(one.is_known for one in before)
    if others and not (is_located or (is_stated and len(others) < 3 and not others[0].verb)):
        return False
    is_of_a_thing = others or any(one.reference for one in before)
    if classes_in(before) & {"is", "be"} and is_of_a_thing and not has_subject:
        return False  # "The database is read-only"
    for token in map(sentence.token, range(at + 1, at + 2 + _MOST_ADJECTIVES)):
        if token.classes & {"role", "agent"} or token.is_known:
            return True
        is_next = token is sentence.token(at + 1)
        if token.classes & _MARKS or (is_next and token.classes & {"and", "you"}):
            return is_next
        if token.classes & {"for", "to", "in", "of"}:
            return False
    return False


def _is_of_others(sentence: Sentence, at: int) -> bool:
    """ "Read-only research through subagents", or one thing among those that are permitted."""
    if classes_in(_clause_before(sentence, at)) & {"you", "itself", "is", "article"}:
        return False
    after = list(takewhile(lambda one: not one.classes & _MARKS, sentence.tokens[at + 1 :]))
    means = list(dropwhile(lambda one: not one.classes & {"via", "by"}, after))
    is_permitted = any(one.text in ("permitted", "allowed", "fine") for one in after)
    is_permitted &= not any(one.text == "only" or "not" in one.classes for one in sentence.tokens)
    is_plural = any(one.text.endswith("agents") for one in after[:2])
    return is_plural or is_permitted or any("agent" in t.classes or t.is_known for t in means)


def _labels_something_else(sentence: Sentence, at: int) -> bool:
    """Some files, or the keyword that many languages have: "readonly: on each field"."""
    first, after = sentence.token(at), sentence.tokens[at + 1 :]
    if not after or "colon" not in after[0].classes or classes_in(after) & {"you", "not"}:
        return False
    is_of_files = any(one.reference and one.reference.is_file for one in after)
    return is_of_files or (at == 0 and first.text == "readonly")


def _is_of_agents(sentence: Sentence, at: int, frame: Frame) -> bool:
    """Modes and options have defaults too, and a default "for" something is only a choice."""
    if any(token.form == "order" and not token.is_known for token in sentence.tokens[:1]):
        return False  # it says how to set one
    if sentence.token(at + 1).classes & {"for", "in"}:
        return False
    is_marked = "opening" in sentence.token(at - 1).classes and (
        frame.topic == "agent" or (at == 2 and sentence.tokens[0].is_known)
    )
    return sentence.tokens[at].text not in _BARE_DEFAULT or is_marked


def _name_beside(sentence: Sentence, at: int) -> str | None:
    """A known name that the words at a place are said of: just after them, or before."""
    following = (sentence.token(later) for later in range(at + 1, at + 4))
    preceding = (sentence.token(earlier) for earlier in range(at - 1, at - 6, -1))
    for tokens in (following, preceding):
        for token in tokens:
            is_a_role = (
                tokens is following
                and "read_only" in sentence.token(at).classes
                and token.text.isalpha()
            )  # "read-only review"
            if token.is_known and not is_a_role:
                return token.reference.name if token.reference else token.text
            if not (token.classes & (_MARKS | _BEFORE_A_CLAIM) or kind_in(token.classes)):
                break
    return None


def _is_banned(before: Sequence[Token], frame: Frame) -> bool:
    """Whether some words, which stand before a verb, forbid it and say no more."""
    if not all(token.classes & _BEFORE_A_BAN for token in before):
        return False
    return bool(classes_in(before) & {"not", "rather"}) or (
        frame.stance == "forbidden" and not before
    )


def _bans_edits(sentence: Sentence, at: int, frame: Frame) -> bool:
    """ "Never create or edit any files", with nothing after it to say which."""
    end = at + 1 + ("opener" in sentence.token(at + 1).classes)
    if not sentence.token(end).classes & {"stop", "dash"}:
        return False
    before = list(_clause_before(sentence, at))
    if any(one.text in _IN_PART for one in before):
        return False
    if before and "you" in before[0].classes:  # "You are the planner and can't write code"
        joins = [n for n, pair in enumerate(pairwise(before)) if _is_and_not(*pair)]
        before = before[joins[-1] + 1 :] if joins else before
    if len(before) > 1 and all(one.form in ("order", "gerund") for one in before[-2:]):
        return False  # in "modify test code", the second says which code
    if _is_of_one_thing(before, sentence.tokens[at]):
        return False
    verbs = []
    while before and (
        before[-1].form in ("order", "gerund") or before[-1].classes & (JOINS | {"article"})
    ):
        verbs.append(before.pop().verb)
    is_without = bool(before) and "rather" in before[-1].classes
    return "write" in verbs and (is_without or _is_banned(before, frame))


def _is_of_one_thing(before: Sequence[Token], noun: Token) -> bool:
    """ "The file", or "the build files", where what looks like a verb says which."""
    *_, earlier, last = (EDGE, EDGE, *before)
    is_narrowed = "article" in earlier.classes and last.form in ("order", "gerund")
    return is_narrowed or (noun.text == "file" and last.text in ("the", "this", "that"))


def _is_and_not(one: Token, other: Token) -> bool:
    return "and" in one.classes and "not" in other.classes


def held_back(reading: Reading) -> Iterator[tuple[str, Passage]]:
    """The verbs of "Never commit or push unless asked", but not of "Never commit secrets"."""
    for element in elements_with(reading.markdown, _may_hold_back):
        frame = reading.frame_of(element)
        if element.kind == "code" or frame.stance in ("example", "described") or frame.condition:
            continue
        for reader, passage in reading.sentences(element, _may_hold_back):
            sentence = reader.sentence
            if asking := _ASKING_FIRST.match(passage.text.lower()):
                yield asking[1], passage
            for at, token in enumerate(sentence.tokens):
                verb = token.text.removeprefix("auto-")
                if verb in _OF_GIT and _is_held_back(sentence, at, frame):
                    yield verb, passage


def _may_hold_back(text: str) -> bool:
    lowered = text.lower()
    return any(verb in lowered for verb in _OF_GIT) and _HOLDING_BACK.search(lowered) is not None


def _is_held_back(sentence: Sentence, at: int, frame: Frame) -> bool:
    def is_of_the_series(token: Token) -> bool:
        is_a_join = token.classes & {"or", "and", "comma"}
        return bool(is_a_join) or token.text in (*_OF_GIT, "git", "merge", "stage", "amend")

    before = [one for one in _clause_before(sentence, at) if not is_of_the_series(one)]
    after = dropwhile(is_of_the_series, sentence.tokens[at + 1 :])
    rest = " ".join(one.text for one in after if one.text not in ("changes", "code", "directly"))
    if any(one.text in _IN_PART for one in before):
        return False
    # In "Keep tokens in a vault, never commit", the object comes first.
    has_object = not rest[:1].isalpha() and any(
        one.classes & {"comma", "if"} for one in sentence.tokens[: at - len(before)]
    )
    return _is_banned(before, frame) and not has_object and _UNASKED.match(rest) is not None


def coding_steps(reading: Reading) -> Iterator[Passage]:
    """Numbered steps such as "Write a failing test", which name no file."""
    for element in elements_with(reading.markdown, lambda text: has_word(text, "programming")):
        if element.kind != "item" or not is_step(element):
            continue
        frame = reading.frame_of(element)
        reader, passage = next(reading.sentences(element, bool), (None, None))
        if not (reader and passage) or frame.stance != "ordered" or frame.actor != "reader":
            continue
        verb, *rest = reader.sentence.tokens[: 2 + _MOST_ADJECTIVES] or [EDGE]
        words = takewhile(lambda one: not one.classes & (_MARKS | {"for", "to", "in", "of"}), rest)
        is_of_code = any("programming" in one.classes for one in words)
        if verb.verb in ("write", "add") and verb.form == "order" and is_of_code:
            yield passage


def orders_with(
    reading: Reading, cue: Callable[[str], object]
) -> Iterator[tuple[Token, Sequence[Token], Passage]]:
    """Each verb that the reader is told, or allowed, to act on, with the rest of its clause."""
    for element in elements_with(reading.markdown, cue):
        frame = reading.frame_of(element)
        is_its_own = frame.stance in ("ordered", "optional") and frame.actor == "reader"
        if not is_its_own or element.kind in ("code", "heading", "cell"):
            continue
        for reader, passage in reading.sentences(element, cue):
            sentence = reader.sentence
            for at, verb in enumerate(sentence.tokens):
                if verb.form != "order" or verb.quoted:
                    continue
                before = _clause_before(sentence, at)
                # A ban runs on through a list: "Never run tests, edit files or push".
                earlier = takewhile(lambda t: not t.classes & _ENDS, sentence.tokens[:at][::-1])
                classes = classes_in(list(earlier))
                if "example" in classes or (classes & {"not", "rather"} and "if" not in classes):
                    continue
                if "if" in classes and sentence.has(at - 1, "comma"):
                    before = ()
                modal = bool(before) and before[-1].text in _TO_THE_READER
                if modal or all(one.classes & _BEFORE_AN_ORDER for one in before):
                    rest = sentence.tokens[at + 1 :]
                    yield verb, list(takewhile(lambda t: not t.classes & _ENDS, rest)), passage


def writing_orders(reading: Reading) -> Iterator[Passage]:
    """ "Write the design documents". What is produced or drafted may go in the reply."""
    for verb, rest, passage in orders_with(reading, _may_order_writing):
        words = list(takewhile(lambda one: not one.classes & _AFTER_AN_OBJECT, rest))
        if verb.verb != "write" or classes_in(words) & {"no", "not"}:
            continue
        is_placed = any(
            first.classes & {"in", "to"} and second.reference and second.reference.is_file
            for first, second in pairwise(words)
        )
        words = list(takewhile(lambda one: not one.classes & {"in", "to"}, words))
        is_of_files = any(has_word(one.text, "written") for one in words[: 2 + _MOST_ADJECTIVES])
        if is_placed or (is_of_files and not has_word(verb.text, "yielding")):
            yield passage
    for element in elements_with(reading.markdown, _OUTPUT_PATH.search):
        if element.kind != "code" and reading.frame_of(element).stance == "ordered":
            yield Passage(reading.markdown, element, 0, len(element.text))


def _may_order_writing(text: str) -> bool:
    return "/" in text or has_word(text, "written")


def asking_orders(reading: Reading) -> Iterator[Passage]:
    """ "Confirm the plan with the user"."""
    for verb, rest, passage in orders_with(reading, lambda text: has_word(text, "user")):
        whom = [one.text for one in rest[: 2 + _MOST_ADJECTIVES] if "user" in one.classes]
        if has_word(verb.text, "asking") and whom and not whom[0].endswith("s"):  # a product's
            yield passage


def constraints_in(markdown: Markdown) -> Iterator[Passage]:
    """Each sentence with a word such as "must" or "never"."""
    for element in elements_with(markdown, _is_constraint):
        for start, end in element.sentences() if element.kind != "code" else ():
            if _is_constraint(element.text[start:end]):
                yield Passage(markdown, element, start, end)


def _is_constraint(text: str) -> bool:
    return has_word(text.replace("’", "'"), "constraint")
