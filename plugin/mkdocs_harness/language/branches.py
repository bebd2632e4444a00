"""The conditions, loops and fallbacks that a text's words describe."""

from __future__ import annotations

from collections.abc import Iterator

from mkdocs_harness.cache import by_content
from mkdocs_harness.language.lexicon import words_of_class
from mkdocs_harness.language.purposes import quoted_in
from mkdocs_harness.language.reading import Reading
from mkdocs_harness.language.records import Statement
from mkdocs_harness.language.steps import Step, is_step, title_of
from mkdocs_harness.language.tokens import Sentence, has_word
from mkdocs_harness.markdown import Element, Markdown

_ENDS_A_PHRASE = frozenset({"comma", "colon", "arrow", "dash", "then", "stop", "opening"})


@by_content
def conditions_in(reading: Reading, step: Step) -> tuple[str, ...]:
    return tuple(_conditions_in(reading, step))


def _conditions_in(reading: Reading, step: Step) -> Iterator[str]:
    """Each sentence of a step that opens with "if" or "otherwise", and says what follows."""
    for element in _texts(reading, step):
        for reader, passage in reading.sentences(element, _may_be_conditional):
            sentence = reader.sentence
            if sentence.has(0, "if", "else") and not sentence.has(sentence.end, "colon"):
                yield passage.text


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
    return has_word(text[:20], "if") or has_word(text[:20], "else")


def _first_phrase(sentence: Sentence) -> str:
    ends = (at for at, token in enumerate(sentence.tokens) if token.classes & _ENDS_A_PHRASE)
    return sentence.words(0, next(ends, sentence.end))


def request_of(statement: Statement) -> tuple[str, tuple[str, ...]]:
    """The kind of request for which an order holds, and the examples that its row or line quotes.

    Within a procedure, a condition is about how the work has gone, and not about what was asked.
    """
    element, condition = statement.element, statement.condition
    if any(is_step(one) for one in (element, *element.ancestors())) and statement.verb != "route":
        return "", ()
    is_bare = len(condition.split()) <= 2 and has_word(condition, "if") and condition.isascii()
    request = statement.request or ("" if is_bare else condition)
    quoting = statement.sentence if element.kind == "cell" else request
    phrases = [phrase for phrase in quoted_in(quoting) if phrase != statement.object.name]
    return request[:1].upper() + request[1:], tuple(phrases) if request else ()


def condition_of(statement: Statement) -> str:
    """Neither "Delegate the review to `x`" nor "Follow `x.md` for the details" has one."""
    if statement.request and (statement.verb == "route" or _follows_an_arrow(statement)):
        return statement.request
    condition, text = statement.condition, statement.element.text
    is_a_purpose = condition in text[statement.object.end :]
    if condition and is_a_purpose and has_word(condition.split()[0], "for"):
        condition = ""
    return condition or otherwise_in(statement) or _case_over(statement.element)


def _case_over(element: Element) -> str:
    """Within a step, a title such as "For a fix" or "Option B"."""
    title, step = (*element.headings(), None, None)[:2]
    if not (title and step and is_step(step)) or is_step(title):
        return ""
    opening = title.text.partition(" ")[0]
    return title.text.rstrip(":") if has_word(opening, "for") or has_word(opening, "case") else ""


def _follows_an_arrow(statement: Statement) -> bool:
    before = statement.element.text[statement.passage.start : statement.object.start]
    return any(arrow in before for arrow in words_of_class("arrow"))


def otherwise_in(statement: Statement) -> str:
    """The "Otherwise" that opens its sentence, its clause, or the item that it is listed under."""
    items = (one.text[:20] for one in statement.element.ancestors() if one.kind == "item")
    is_else = says_before(statement, "else") or any(has_word(text, "else") for text in items)
    return "Otherwise" if is_else else ""


def says_either(statement: Statement) -> bool:
    """Whether its alternatives exclude each other. "A / B" and "A and/or B" may mean both."""
    if not statement.alternatives or statement.parallel:
        return False
    *_, before, last = statement.alternatives
    return "/" not in statement.element.text[before.end : last.start]


def sets_a_limit(statement: Statement) -> bool:
    """Whether a hand-off only says where the reader's job ends: "No styling (ask `x`)"."""
    element, start = statement.element, statement.object.start
    before = element.text[statement.passage.start : start]
    sections = (title_of(one) for one in element.ancestors() if one.kind in ("heading", "tag"))
    holder = element.parent.previous if element.kind == "item" and element.parent else None
    titles = [next(sections, ""), holder.text[-60:] if holder else "", before]
    if any(has_word(title, "limit") or has_word(title, "not") for title in titles):
        return True
    is_in_a_step = any(is_step(one) for one in (element, *element.ancestors()))
    if statement.verb == "route" or statement.actor == "itself":
        return True  # it says whose job something is, or how the team works
    is_aside = before.count("(") > before.count(")")
    is_redirect = statement.verb == "use" and any(mark in before for mark in ",;—→")
    return (is_aside or is_redirect) and not is_in_a_step


def starts_an_agent(statement: Statement, tool: str) -> bool:
    """Whether it takes the tool. Work is also "handed", "routed" or "sent" by ending one's turn."""
    if statement.verb in ("call", "use", "run") or statement.object.form == "call":
        return True
    element, text = statement.element, statement.passage.markdown.content.replace("`", "").lower()
    holder = next((one for one in element.ancestors() if one.kind in ("list", "table")), element)
    header = holder.children[0].children if holder.kind == "table" else ()
    over = (holder.previous, holder.parent, *header)
    words = " ".join([statement.sentence, *(one.text[-80:] for one in over if one)])
    return has_word(words, "starting") or f"{tool} tool" in text or "subagent_type" in text


def names_other_means(statement: Statement, tool: str) -> bool:
    """ "Call `x` through `next.sh`", "via your report", or "with the `mail` tool"."""
    after = statement.element.text[statement.object.end : statement.passage.end]
    is_told_how = has_word(after, "via") or has_word(statement.sentence, "tool")
    return is_told_how and tool not in statement.sentence.lower()


def bans_tool(statement: Statement, tool: str) -> bool:
    """Whether its text says not to use a tool, and so means the order to be met in another way."""
    lines = statement.passage.markdown.content.lower().replace("`", "").split("\n")
    parts = (line.partition(f"{tool} tool") for line in lines)
    return any(has_word(before[-30:], "not") for before, named, _ in parts if named)


def says_before(statement: Statement, word_class: str) -> bool:
    """Whether a word of some class stands before its object, in its sentence."""
    before = statement.element.text[statement.passage.start : statement.object.start]
    return has_word(before, word_class)


def has_fallback(statement: Statement, tool: str, delegating_tool: str) -> bool:
    """Whether the text says what to do if an order cannot be carried out.

    That is said beside the order, or anywhere in words that name its object or its tool.
    """
    element, name = statement.element, statement.object.name.lower()
    beside = {element, element.parent, element.previous, *element.children}
    for place, sentence in _fallbacks(statement.passage.markdown):
        is_of_agents = has_word(sentence, "agent") or has_word(sentence, "routing")
        is_named = name in sentence or f"{tool} tool" in sentence or f"`{tool}`" in sentence
        if place in beside or place.previous is element or is_named:
            return True
        if tool == delegating_tool and is_of_agents and not has_word(sentence, "fallback"):
            return True
    return has_word(statement.condition, "unable") or has_word(statement.sentence[:3], "or")


@by_content
def _fallbacks(markdown: Markdown) -> list[tuple[Element, str]]:
    texts = [one for one in markdown.elements if one.kind != "code" and _is_fallback(one.text)]
    sentences = ((one, one.text[slice(*span)]) for one in texts for span in one.sentences())
    return [(one, text.lower()) for one, text in sentences if _is_fallback(text)]


def _is_fallback(text: str) -> bool:
    return has_word(text, "fallback") or (has_word(text, "unable") and has_word(text, "if"))
