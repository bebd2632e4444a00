"""What a skill says of itself: the task that it is for, and when to load it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from mkdocs_harness.cache import by_content
from mkdocs_harness.language.lexicon import words_of_class
from mkdocs_harness.language.reading import Reading
from mkdocs_harness.language.tokens import Sentence, Token, classes_in, has_word, words_in
from mkdocs_harness.markdown import Element

_QUOTED = re.compile(r"""["“«「]([^"“”«»「」\n]{2,80})["”»」]|(?<!\w)'(\w[^'\n]{1,79})'(?!\w)""")
_LOADING = ("use", "load", "call")
_OCCASIONS = frozenset({"if", "for", "while"})
_MOST_WORDS_BETWEEN = 4  # as in "Use this skill only when"


class Purpose(NamedTuple):
    is_task: bool  # its description opens with something to carry out
    called: Literal["procedure", "knowledge", ""] = ""  # the first that it calls itself
    word: str = ""  # by which it does so


@by_content
def purpose_of(name: str, description: Reading) -> Purpose:
    """What follows "Use when" is about the reader's work, and not about the skill."""
    sentence = next(_sentences(description, description.markdown.elements), Sentence((), ""))
    occasion = _occasion(sentence)
    summary = sentence.tokens[: occasion[0]] if occasion else sentence.tokens
    is_task = _opens_with_a_task(summary)
    words = [*name.split("-"), *words_in(sentence.words(0, len(summary)))]
    for word, following in zip(words, [*words[1:], ""], strict=True):
        for called in ("procedure", "knowledge"):
            for written in (word, f"{word} {following}"):
                if written in words_of_class(called):
                    return Purpose(is_task, called, written)
    return Purpose(is_task)


@by_content
def triggers_in(description: Reading, body: Reading) -> list[str]:
    """The phrases and occasions that a skill gives for loading it, its description's first."""
    found = list(_in_sentences(description, description.markdown.elements))
    for heading in body.markdown.of_kind("heading"):
        if _is_about_triggers(heading.text):
            found += _under(body, heading)
    phrases: dict[str, str] = {}
    for phrase in found:
        phrase = " ".join(phrase.split()).strip(" ,;:.")
        phrases.setdefault(phrase.casefold(), phrase)
    return [phrase for phrase in phrases.values() if phrase]


def _sentences(reading: Reading, elements: Sequence[Element]) -> Iterator[Sentence]:
    return (reader.sentence for one in elements for reader, _ in reading.sentences(one, bool))


def _opens_with_a_task(tokens: Sequence[Token]) -> bool:
    first = next((token for token in tokens if "opener" not in token.classes), None)
    if first is None or first.form == "participle":
        return False
    return bool(first.verb) and first.text not in words_of_class("lends")


def _occasion(sentence: Sentence) -> tuple[int, int] | None:
    """Where "Use it when" or "Triggers:" starts, and where its last word or mark stands."""
    for at, token in enumerate(sentence.tokens):
        if token.verb not in _LOADING or token.form == "gerund":
            continue
        is_label = token.text in words_of_class("trigger")
        for later in range(at + 1, at + 1 + _MOST_WORDS_BETWEEN):
            classes = sentence.token(later).classes
            if classes & _OCCASIONS or (is_label and "colon" in classes):
                return at, later
            if classes & {"stop", "comma", "colon"}:
                break
    return None


def _in_sentences(reading: Reading, elements: Sequence[Element]) -> Iterator[str]:
    for sentence in _sentences(reading, elements):
        occasion = _occasion(sentence)
        if "not" in classes_in(sentence.tokens[: occasion[1] if occasion else None]):
            continue
        first = occasion[1] if occasion else 0
        rest = sentence.words(first, len(sentence.tokens))
        if quoted := quoted_in(rest):
            yield from quoted
        elif occasion and "colon" in sentence.token(first).classes:
            yield from rest.split(",")
        elif occasion and first + 1 < sentence.end:
            yield rest


def _is_about_triggers(title: str) -> bool:
    opening = " ".join(title.split()[:_MOST_WORDS_BETWEEN])
    return has_word(opening, "trigger") and not has_word(title, "not")


def _under(reading: Reading, heading: Element) -> Iterator[str]:
    for element in heading.walk():
        is_contrast = element.kind == "paragraph" and has_word(element.text[:40], "not")
        if is_contrast or element.kind == "heading":  # "Do not use it for:"
            return
        if element.kind == "item":
            yield from quoted_in(element.text) or [element.text]
        elif element.kind == "paragraph" and not element.text.endswith(":"):
            yield from _in_sentences(reading, [element])


def quoted_in(text: str) -> list[str]:
    return [double or single for double, single in _QUOTED.findall(text)]
