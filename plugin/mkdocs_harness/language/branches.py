"""The conditions, loops and alternatives that a text's words describe."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mkdocs_harness.cache import by_content
from mkdocs_harness.language.lexicon import words_of_class
from mkdocs_harness.language.purposes import quoted_in
from mkdocs_harness.language.reading import Reading
from mkdocs_harness.language.records import Statement
from mkdocs_harness.language.steps import Step, is_in_a_step, is_step
from mkdocs_harness.language.tokens import Sentence, has_word, title_tokens
from mkdocs_harness.markdown import Element

_ENDS_A_PHRASE = frozenset({"comma", "colon", "arrow", "dash", "then", "stop", "opening"})
# It holds whenever the text is read at all.
_ON_BEING_RUN = re.compile(
    r"(?:when(?:ever)?|once) (?:(?:(?:this|the) (?:command|skill|agent) is |you(?: are|'re) )?"
    r"(?:invoked|called|run|executed|triggered|activated)"
    r"|(?:the |a )?user (?:invokes|calls|runs|types) this(?: command| skill)?)\W*",
    re.IGNORECASE,
)


@by_content
def conditions_in(reading: Reading, step: Step) -> tuple[str, ...]:
    """Each sentence of a step that opens with "if" or "otherwise", and says what follows."""
    return tuple(
        passage.text
        for element in _texts(reading, step)
        for reader, passage in reading.sentences(element, _may_be_conditional)
        if reader.sentence.has(0, "if", "else")
        and not reader.sentence.has(reader.sentence.end, "colon")
    )


@by_content
def loop_of(reading: Reading, step: Step) -> str:
    """ "For each file", if the step opens so. A later loop may hold only a part of it."""
    for element in list(_texts(reading, step))[:1]:
        for reader, passage in reading.sentences(element, lambda text: has_word(text[:30], "each")):
            if passage.start == 0 and "each" in reader.sentence.token(0).classes:
                return _first_phrase(reader.sentence)
    return ""


def _texts(reading: Reading, step: Step) -> Iterator[Element]:
    siblings = step.element.parent.children if step.element.parent else ()
    for outer in (one for one in siblings if step.first <= one.first <= step.last):
        for element in (outer, *outer.walk()):
            is_prose = element.kind in ("paragraph", "item") and element.text
            if is_prose and reading.frame_of(element).stance != "example":
                yield element


def _may_be_conditional(text: str) -> bool:
    return has_word(text[:20], "if", "else")


def _first_phrase(sentence: Sentence) -> str:
    ends = (at for at, token in enumerate(sentence.tokens) if token.classes & _ENDS_A_PHRASE)
    return sentence.words(0, next(ends, sentence.end))


def request_of(statement: Statement) -> tuple[str, tuple[str, ...]]:
    """The kind of request for which an order holds, and the examples that its row or line quotes.

    Within a procedure, a condition is about how the work has gone, and not about what was asked.
    """
    element, condition = statement.element, statement.condition
    if is_in_a_step(element) and statement.verb != "route":
        return "", ()
    is_bare = len(condition.split()) <= 2 and has_word(condition, "if") and condition.isascii()
    request = statement.request or ("" if is_bare else condition)
    quoting = statement.sentence if element.kind == "cell" else request
    phrases = [phrase for phrase in quoted_in(quoting) if phrase != statement.object.name]
    return request[:1].upper() + request[1:], tuple(phrases) if request else ()


def condition_of(statement: Statement) -> str:
    """Neither "Delegate the review to `x`" nor "Follow `x.md` for the details" has one."""
    follows_an_arrow = any(arrow in statement.words_before for arrow in words_of_class("arrow"))
    if statement.request and (statement.verb == "route" or follows_an_arrow):
        return statement.request
    condition, text = statement.condition, statement.element.text
    is_a_purpose = condition in text[statement.object.end :]
    is_a_purpose = is_a_purpose and has_word(condition.partition(" ")[0], "for")
    if is_a_purpose or _always_holds(condition):
        condition = ""
    return condition or otherwise_in(statement) or _case_over(statement.element)


def _always_holds(condition: str) -> bool:
    """ "When this command is run" is true whenever the text is read."""
    if _ON_BEING_RUN.fullmatch(condition):
        return True
    words = title_tokens(condition.rstrip(":,"))
    is_of_itself = any(one.classes & {"itself", "you", "workflow"} for one in words)
    fillers = {"if", "while", "itself", "you", "user", "article", "is", "be", "workflow"}
    rest = [one for one in words if not one.classes & fillers]
    return is_of_itself and all(one.verb in ("call", "run", "use", "load") for one in rest)


def only_says_when(condition: str) -> bool:
    """ "Before you commit" is a time that will come. "After 3 failures" may never."""
    if not has_word(condition.partition(" ")[0], "timing") or any(map(str.isdigit, condition)):
        return False
    return not has_word(condition, "if", "not", "or", "mishap")


def _case_over(element: Element) -> str:
    """Within a step, a title such as "For a fix" or "Option B"."""
    title, step = (*element.headings(), None, None)[:2]
    if not (title and step and is_step(step)) or is_step(title):
        return ""
    opening = title.text.partition(" ")[0]
    return title.text.rstrip(":") if has_word(opening, "for", "case") else ""


def otherwise_in(statement: Statement) -> str:
    """The "Otherwise" that opens its sentence, its clause, or the item that it is listed under."""
    items = (one.text[:20] for one in statement.element.ancestors() if one.kind == "item")
    is_else = has_word(statement.words_before, "else") or any(
        has_word(text, "else") for text in items
    )
    return "Otherwise" if is_else else ""


def says_either(statement: Statement) -> bool:
    """Whether its alternatives exclude each other. "A / B" and "A and/or B" may mean both."""
    if not statement.alternatives or statement.parallel:
        return False
    *_, before, last = statement.alternatives
    return "/" not in statement.element.text[before.end : last.start]
