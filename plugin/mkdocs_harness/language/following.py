"""What a sentence that points to another text asks for: all of its steps, some, or none."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from mkdocs_harness.cache import by_content
from mkdocs_harness.language.reading import Reading
from mkdocs_harness.language.records import Passage, Statement
from mkdocs_harness.language.steps import Step, is_step, runs_in, says_steps, steps_in, title_of
from mkdocs_harness.language.tokens import (
    EDGE,
    Token,
    Tokenizer,
    classes_in,
    has_word,
    title_tokens,
)
from mkdocs_harness.markdown import Element, Markdown
from mkdocs_harness.markdown.render import anchor_of

_FOLLOWS = ("follow", "run")
_STEP_NUMBER = re.compile(r"\d+(?:\.\d+)*[a-z]?|[a-z]")
_STEM = re.compile(r"[^\W\d_\u3400-\u9fff]{3,5}|[\u3400-\u9fff]{2}")
_BARE_REQUEST = 80  # bytes, which measure each script about alike
_SHORT_REQUEST = 600
_DASHES = ("-", "–", "—")


@by_content
def says_to_follow(reading: Reading, statement: Statement) -> bool:
    """ "Follow `x.md`", or "Read `x.md`" and then "follow it". Not "Name it per `x.md`"."""
    if statement.object.form == "slash":  # it may be for the user to type
        return False
    tokens = _tokens(statement.passage)
    before = [token for token in tokens if token.end <= statement.object.start]
    verb = next((token for token in reversed(before) if token.verb in _FOLLOWS), EDGE)
    if statement.verb in _FOLLOWS and verb is not EDGE:
        return (verb.form == "order" or is_of_steps(statement)) and not is_of_rules(statement)
    if statement.verb not in ("read", "load", "use", "call"):
        return False
    element, elements = statement.element, reading.markdown.elements
    later = (one for one in elements[elements.index(element) + 1 :] if one.text)
    beside = (element, next(later, element))
    places = (at for one in beside for at in _follow_ups(reading, one))
    return any(at > (element.first, statement.object.end) for at in places)


def follows_what_is_attached(reading: Reading) -> bool:
    """Whether a text says to follow a procedure that it does not name."""
    return any(next(_follow_ups(reading, one), None) for one in reading.markdown.elements)


def is_given_as_steps(reading: Reading, statement: Statement) -> bool:
    """ "Your instructions are in this file:", and then the file."""
    element = statement.element
    before = element.text[: statement.object.start].strip() or (element.previous or element).text
    words = before[-_SHORT_REQUEST:].rpartition(". ")[2]
    is_other = has_word(words, "not", "changing", "if")
    is_verb = any(
        one.form == "order" and one.verb not in (*_FOLLOWS, "see", "read", "use", "load")
        for one in title_tokens(words)[:1]
    )
    is_plain = reading.frame_of(element).stance == "ordered" and not (is_other or is_verb)
    return is_plain and says_steps(words.replace(statement.object.name, ""))


def only_forwards(reading: Reading) -> bool:
    """Whether a command says next to nothing, or little more than "Follow your workflow"."""
    size = len(reading.markdown.content.encode())
    return size <= _BARE_REQUEST or (size <= _SHORT_REQUEST and follows_what_is_attached(reading))


def is_of_steps(statement: Statement) -> bool:
    """Whether its own words, and not the path, call what it points to a procedure."""
    tokens = _tokens(statement.passage)
    return says_steps(" ".join(token.text for token in tokens if not token.reference))


def is_of_rules(statement: Statement) -> bool:
    """ "Follow the conventions in `x.md`" asks for no steps."""
    return has_word(statement.words_before, "catalogue") and not is_of_steps(statement)


def is_sequel(statement: Statement) -> bool:
    """ "Then follow `x.md`", and "After that, follow `x.md`"."""
    opening = _tokens(statement.passage)[0]
    return bool(opening.classes & {"then"}) or has_word(opening.text, "sequel")


@by_content
def part_named(statement: Statement, target: Markdown) -> Element | Sequence[Step] | None:
    """The section or the steps of `target` that are meant. None: a part that it lacks."""
    part, tokens = statement.object.part, _tokens(statement.passage)
    headings = target.of_kind("heading")
    if part.startswith("#"):
        return next((one for one in headings if anchor_of(one.text) == part[1:].lower()), None)
    for at, token in enumerate(tokens[:-1]):
        if (
            "part" in token.classes
            and _numbers_in(tokens[at + 1])
            and _is_of(statement, tokens, at)
        ):
            return _numbered_steps(tokens, at, target)
    if titled := [one for one in headings[1:] if _names(statement, one)]:
        heading = max(titled, key=lambda one: len(one.text))
        return [step for step in steps_in(target) if step.element is heading] or heading
    # "The last step" and "the section on tags" are parts too. "Its steps" and "each step" are all.
    for before, token in pairwise((EDGE, *tokens)):
        is_one = "part" in token.classes and not says_steps(token.text)
        if is_one and before is not EDGE and not has_word(before.text, "every"):
            return None
    return target.root


def retells(one: Sequence[Step], other: Sequence[Step]) -> bool:
    """Whether two procedures are one, told twice: most titles of the shorter recur."""
    shorter, longer = sorted((one, other), key=len)
    stems = {stem for step in longer for stem in _stems(step.title)}
    return sum(not stems.isdisjoint(_stems(step.title)) for step in shorter) * 2 > len(shorter)


@by_content
def _stems(title: str) -> set[str]:
    words = (token.text for token in title_tokens(title) if token.verb or not token.classes)
    return {match[0] for word in words if (match := _STEM.match(word))}


def _tokens(passage: Passage) -> list[Token]:
    return Tokenizer(frozenset(), "en").tokens(passage.element, passage.start, passage.end)


def _follow_ups(reading: Reading, element: Element) -> Iterator[tuple[int, int]]:
    """The line and the offset of each "follow it" and "execute the workflow"."""
    if element.kind == "code" or reading.frame_of(element).stance != "ordered":
        return
    for reader, _ in reading.sentences(element, bool):
        tokens = reader.sentence.tokens
        for at, (before, token) in enumerate(pairwise((EDGE, *tokens))):
            is_order = token.verb in _FOLLOWS and token.form == "order"
            if is_order and "not" not in before.classes and _points_back(token, tokens[at + 1 :]):
                yield element.first, token.start


def _points_back(verb: Token, rest: Sequence[Token]) -> bool:
    """Not "Follow these steps:", "Follow `y.md`", "Follow its rules" or "Run the tests"."""
    near = (*rest, EDGE)[:4]
    if any(one.reference and one.reference.form != "word" for one in near):
        return False
    if has_word(near[0].text, "pronoun"):
        return True
    words = " ".join(token.text for token in near)
    points_on = "these" in classes_in(near) or "colon" in classes_in(rest[:6])
    is_bare = verb.verb == "follow" and len(rest) <= 2 and not has_word(words, "catalogue")
    return (says_steps(words) or is_bare or "skill" in classes_in(near)) and not points_on


def _numbers_in(token: Token) -> list[str]:
    """ "3", or both ends of "2-4"."""
    ends = token.text.split("-")
    is_number = all(map(_STEP_NUMBER.fullmatch, ends)) and "article" not in token.classes
    return ends if is_number else []


def _is_of(statement: Statement, tokens: Sequence[Token], at: int) -> bool:
    """Whether "step 2" is one of the text that is named, and not the label of the sentence."""
    start = statement.object.start
    if tokens[at].start < start:
        between = [one for one in tokens[at + 2 :] if one.end <= start]
        return not any(one.form == "order" or "colon" in one.classes for one in between)
    return "then" not in classes_in([one for one in tokens[:at] if one.start > start])


def _numbered_steps(tokens: Sequence[Token], at: int, target: Markdown) -> Sequence[Step] | None:
    """From "step 3", "steps 2 to 4", "steps 1 and 3" or "from step 3"."""
    if classes_in(tokens[:at]) & {"rather", "not"} or any(one.text == "skip" for one in tokens):
        return None
    for steps in (steps_in(target, is_command=True), *(one.steps for one in runs_in(target.root))):
        positions = {step.label.split()[-1].lower(): n for n, step in enumerate(steps)}
        chosen: list[int] = []
        for before, token in pairwise(tokens[at:]):
            ends = [positions.get(number, -1) for number in _numbers_in(token)]
            goes_on = bool(chosen) and (before.text in _DASHES or before.classes & {"to", "via"})
            if ends:
                chosen += range(chosen[-1] + 1 if goes_on else ends[0], ends[-1] + 1) or [-1]
            elif not (token.text in _DASHES or token.classes & {"to", "via", "and", "comma"}):
                break
        if chosen and -1 not in chosen:
            is_start = at > 0 and "from" in tokens[at - 1].classes and len(chosen) == 1
            return steps[chosen[0] :] if is_start else [steps[n] for n in sorted(set(chosen))]
    return None


def _names(statement: Statement, heading: Element) -> bool:
    """Whether a title stands in the sentence as one: marked off, or beside "section"."""
    sentence = f"{statement.words_before} {statement.words_after}".lower()
    title = title_of(heading).lower().rpartition(": " if is_step(heading) else "\n")[2].strip()
    before, found, after = sentence.partition(title) if len(title) > 2 else ("", "", "")
    if not found or before[-1:].isalnum() or after[:1].isalnum():
        return False
    is_marked = before.rstrip().endswith(tuple('"“«「`#§')) and not after.startswith(
        ("-", "/", ".")
    )
    beside = (*title_tokens(before[-30:])[-1:], *title_tokens(after)[:1])
    has_noun = " " in title and has_word(title, "workflow")
    return is_marked or has_noun or bool(classes_in(beside) & {"part", "workflow"})
