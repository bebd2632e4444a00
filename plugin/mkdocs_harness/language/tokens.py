"""A sentence as tokens: words of the lexicon, marks, and references."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from mkdocs_harness.language.lexicon import (
    UNKNOWN,
    Lexicon,
    Word,
    lexicon,
    lexicon_for,
    words_of_class,
)
from mkdocs_harness.language.records import NamedKind, Reference
from mkdocs_harness.language.references import calls_in, is_distinctive, linked_file, reference_in
from mkdocs_harness.language.shell import is_shell
from mkdocs_harness.markdown import Element

KINDS: tuple[NamedKind, ...] = ("agent", "skill", "command", "tool")

_HAN = "\u3400-\u9fff"
# Chinese sets no space between a name and the next word, so its script ends a word.
_PIECE = (
    r"(?:[A-Za-z0-9_À-ɏЀ-ӿḀ-ỿ/@~$*{}]++|-(?!-?>)|<[\w-]++>"
    r"|(?<=[/_-])\[[\w-]++\]|\[[\w-]++\](?=[/._-][\w\[]))++"
)
_TOKEN = re.compile(
    r"[A-Za-z]++(?=[ ,])|"  # most are plain words, and this spares them all that follows
    rf"`[^`]*`|https?://\S+|</?[A-Za-z][\w-]*+(?: [^<>]*=[^<>]*)?>(?![\w/.-])|<!--"
    r"|@[\w-]++(?=/@)|/(?=@[\w-]++(?![./]\w))"  # @a/@b
    rf"|(?:(?<!\w)\.{{1,2}})?{_PIECE}(?:[.:'’#]{_PIECE}|(?<=/)\.\.{_PIECE})*+"
    rf"|[{_HAN}]+|\w+|--?>|=>|\S"
)
_HAN_FILE = re.compile(
    rf"((?:[A-Za-z0-9_.-]{{1,60}}+/){{0,9}}+)([{_HAN}]{{1,40}}+)\.md(?![A-Za-z])"
)
_NAME_LIKE = re.compile(r"[a-z0-9_à-ɏа-ӿ]++(?:[-/:][a-z0-9_à-ɏа-ӿ]++)*+")
_COMPOUND = re.compile(r"[^\W\d_]++(?:[-/][^\W\d_]++)++")
_QUOTES = re.compile('["“«「]|<!--')
_OTHER_LETTER = re.compile("[\xc0-\u1fff\u3040-\ud7ff]")  # and no dash, arrow or emoji
_RUNS_ON = re.compile(r"[`\w]")
_LONGEST_HAN_WORD = 5
_NO_CLASSES: frozenset[str] = frozenset()
_TAG = Word(frozenset({"stop"}))
JOINS = frozenset({"comma", "and", "or"})
_BEFORE_A_VERB = frozenset({"comma", "and", "then", "colon", "stop", "opener"})
WEB_TOOLS = ("webfetch", "websearch")  # no other meaning, so they need no mark
_SETS_APART = frozenset({"colon", "dash", "stop", "arrow", "opening", "closing", "comma"})


@dataclass(slots=True)
class Token:
    text: str  # in lower case
    start: int
    end: int
    classes: frozenset[str] = frozenset()
    verb: str = ""
    form: str = ""
    reference: Reference | None = None
    is_known: bool = False  # it is the name of one of the harness's blocks
    quoted: bool = False  # within quotation marks, a comment, or what is struck out

    @property
    def is_unknown(self) -> bool:
        return not (self.classes or self.verb or self.reference)


EDGE = Token("", 0, 0, frozenset({"stop"}))  # stands before and after each sentence


class Sentence(NamedTuple):
    tokens: Sequence[Token]
    text: str  # of the whole element

    def token(self, at: int) -> Token:
        return self.tokens[at] if 0 <= at < len(self.tokens) else EDGE

    def has(self, at: int, *classes: str) -> bool:
        """Whether the token at a place is of one of some classes."""
        return not self.token(at).classes.isdisjoint(classes)

    @property
    def end(self) -> int:
        """How many tokens stand before its closing mark."""
        return len(self.tokens) - bool(self.tokens and self.tokens[-1].classes & {"stop", "colon"})

    def past(self, at: int) -> int:
        """The token after a reference, and after a word such as "skill" that goes with it."""
        return at + 1 + bool(kind_in(self.token(at + 1).classes))

    def words(self, first: int, end: int) -> str:
        """As written, from one token up to another."""
        tokens = self.tokens[first:end]
        if not tokens:
            return ""
        start, stop = tokens[0].start, tokens[-1].end
        start -= tokens[0].quoted and self.text.endswith(tuple('"“«「'), 0, start)
        stop += tokens[-1].quoted and self.text.startswith(tuple('"”»」'), stop)
        return " ".join(self.text[start:stop].split())


def words_in(text: str) -> list[str]:
    """All that could be a name, in lower case."""
    return _NAME_LIKE.findall(text.lower())


def outside_code(text: str) -> str:
    return " ".join(text.split("`")[::2])


@lru_cache(maxsize=1 << 13)  # a title is asked about for each thing under it
def has_word(text: str, *classes: str) -> bool:
    """Whether a word of one of the classes, in any language, stands in it. Needs no tokens."""
    lowered = text.lower().replace("_", " ")
    is_plain = lowered.isascii() or not _OTHER_LETTER.search(lowered)
    for word in _words_for(classes, is_plain):
        if word in lowered and _stands_alone(word, lowered):
            return True
    return False


@cache
def _words_for(classes: tuple[str, ...], is_plain: bool) -> list[str]:
    words = (word for name in classes for word in words_of_class(name))
    return [word for word in words if not (is_plain and _OTHER_LETTER.search(word))]


def _stands_alone(word: str, text: str) -> bool:
    """With no pattern, since compiling one for each word takes longer than all the searches."""
    at, is_unspaced = -1, word[0] >= "\u3000"
    while (at := text.find(word, at + 1)) >= 0:
        end = at + len(word)
        if is_unspaced or not (text[at - 1 : at].isalnum() or text[end : end + 1].isalnum()):
            return True
    return False


def classes_in(tokens: Sequence[Token]) -> frozenset[str]:
    return _NO_CLASSES.union(*[token.classes for token in tokens])


@lru_cache(maxsize=4096)
def kind_in(classes: frozenset[str]) -> NamedKind | None:
    """The one kind of block that some words speak of."""
    kinds = [kind for kind in KINDS if kind in classes]
    return kinds[0] if len(kinds) == 1 else None


class Tokenizer:
    """For one text. `names` are those of the harness's blocks, in lower case.

    With no `language`, only English is known: a word that looks Spanish is a false friend.
    """

    def __init__(self, names: frozenset[str], language: str | None) -> None:
        self.names = names
        self._language = language
        self._long_names = {name.partition(" ")[0] for name in names if " " in name}

    def tokens(self, element: Element, start: int, end: int) -> list[Token]:
        text = element.text
        matches = list(_TOKEN.finditer(text, start, end))
        texts = [match[0].lower().replace("’", "'") for match in matches]
        known = lexicon_for(texts, self._language) if self._language else lexicon()
        tokens = self._words(matches, texts, known)
        for marked in (
            *self._han_files(text, start, end),
            *_marked_references(element, start, end),
        ):
            tokens = _with_reference(tokens, *marked)
        if _QUOTES.search(text, 0, end) or any(one.kind == "struck" for one in element.inlines):
            tokens = _with_quotes(tokens, element)
        sentence = Sentence(tokens, text)
        for at, token in enumerate(tokens):
            word = token.text
            if token.reference or word in self.names or "-" in word or word[0] == "`":
                self._note_name(sentence, at)
            elif word in WEB_TOOLS or ("_" in word and sentence.token(at + 1).text == "tool"):
                written = text[token.start : token.end]
                token.reference = Reference(written, "word", token.start, token.end, "tool")
            elif "article" in token.classes or word == "it":
                _guess_verb(sentence, at - 1)
        if any(token.reference for token in tokens):
            _note_kinds(tokens)
        return tokens

    def title(self, title: str) -> Sequence[Token]:
        return title_tokens(title, self._language)

    def _han_files(self, text: str, start: int, end: int) -> Iterator[tuple[Reference, int, int]]:
        """No space shows where a Chinese name starts, so it takes a folder or a known name."""
        may_hold = ".md" in text and not text.isascii()
        for match in _HAN_FILE.finditer(text, start, end) if may_hold else ():
            known = (at for at in range(*match.span(2)) if text[at : match.end(2)] in self.names)
            is_whole = match[1] and not has_word(match[2], "possessive")
            first = match.start() if is_whole else next(known, None)
            if first is not None and not text.count("`", 0, first) % 2:
                last = match.end()
                yield Reference(text[first:last], "path", first, last), first, last

    def _words(self, matches: list[re.Match[str]], texts: list[str], known: Lexicon) -> list[Token]:
        words, phrases, taken = known.words, known.longest_phrase, 0
        tokens: list[Token] = []
        for at, text in enumerate(texts):
            if at < taken:
                continue
            start, end = matches[at].span()
            if text in phrases or text in self._long_names:
                for length in range(min(phrases.get(text, 4), len(texts) - at), 1, -1):
                    phrase = " ".join(texts[at : at + length])
                    if phrase in words or phrase in self.names:
                        text, taken, end = phrase, at + length, matches[at + length - 1].end()
                        break
            if text == "may" and _is_a_month(matches, at):
                tokens.append(Token(text, start, end))
            elif text.strip("`") == "subagent_type":  # beside a name, it says what that is
                tokens.append(Token(text, start, end, frozenset({"agent"})))
            elif word := words.get(text):
                tokens.append(Token(text, start, end, *word))
                if "example" in word.classes and texts[at + 1 : at + 2] == ["."]:
                    taken = max(taken, at + 2)  # the stop of "e.g." ends nothing
            elif "\u3400" <= text[0] <= "\u9fff":
                tokens += _han_words(text, start, words)
            elif text.isalpha() or _COMPOUND.fullmatch(text):
                tokens.append(Token(text, start, end, *known.unlisted(text)))
            elif text[0] == "`":
                found = reference_in(matches[at][0][1:-1], start + 1, quoted=True)
                tokens.append(Token(text, start, end, reference=found))
            elif text[0] == "<" and text[-1] == ">" and (not at or text[1] == "/" or " " in text):
                tokens.append(Token(text, start, end, *_TAG))
            elif len(text) > 1 or text.isalnum():  # an emoji or a bullet is no word
                is_cut = text[-1] == "/" and _RUNS_ON.match(matches[at].string, end)  # "x/`y`"
                found = None if is_cut else reference_in(matches[at][0], start, quoted=False)
                tokens.append(Token(text, start, end, reference=found))
        return tokens

    def _note_name(self, sentence: Sentence, at: int) -> None:
        """A name that is an everyday word, or that no block has, needs some other sign."""
        token, before, after = sentence.tokens[at], sentence.token(at - 1), sentence.token(at + 1)
        name = token.reference.name.lower() if token.reference else token.text
        token.is_known = name in self.names
        if token.text[0] == "`" and not token.is_known:
            _note_program(sentence, at)
        if token.reference:
            is_tasked = before.text == "task" and sentence.has(at - 2, *_BEFORE_A_VERB)
            is_agent = token.reference.form == "at" or (token.is_known and token.text[0] == "`")
            if is_tasked and is_agent and after.classes & {"with", "to", "agent"}:  # no noun here
                before.classes, before.verb, before.form = _NO_CLASSES, "delegate", "order"
            return
        written = sentence.text[token.start : token.end]
        if token.is_known:
            is_apart = before.classes & (_SETS_APART | {"to"}) and after.classes & _SETS_APART
            is_a_noun = not token.verb and token.classes <= {"role", "worker"}
            is_called_so = kind_in(after.classes) and before is not EDGE
            is_name = is_a_noun or is_distinctive(written) or bool(is_apart or is_called_so)
            # "The right reviewer" is any of several.
            is_name &= before.text not in words_of_class("fitting")
        else:  # not "language-specific skills", nor "a cold-context agent"
            is_name = bool(kind_in(after.classes) or "skill" in before.classes) and token.is_unknown
            is_name &= not (after.text.endswith("s") or before.text in ("a", "an", "each"))
            is_name &= words_in(written) == [written]
        if is_name:
            token.reference = Reference(written, "word", token.start, token.end)
            token.classes, token.verb, token.form = UNKNOWN


def _is_a_month(matches: Sequence[re.Match[str]], at: int) -> bool:
    """ "May" beside a day or a year."""
    beside = matches[max(at - 1, 0) : at + 2]
    return matches[at][0] == "May" and any(one[0][0].isdigit() for one in beside)


def _han_words(text: str, start: int, words: dict[str, Word]) -> Iterator[Token]:
    """The longest known word at each place, and what lies between as one unknown word."""
    at = unknown = 0
    while at < len(text):
        lengths = range(min(_LONGEST_HAN_WORD, len(text) - at), 0, -1)
        known = next((text[at : at + n] for n in lengths if text[at : at + n] in words), "")
        if known and unknown < at:
            yield Token(text[unknown:at], start + unknown, start + at)
        if known:
            is_a_doer = words[known].verb and text[at + len(known) :][:1] in words_of_class("doer")
            word = UNKNOWN if is_a_doer or "plain" in words[known].classes else words[known]
            yield Token(known, start + at, start + at + len(known), *word)
            unknown = at + len(known)
        at += len(known) or 1
    if unknown < at:
        yield Token(text[unknown:], start + unknown, start + at)


def _marked_references(
    element: Element, start: int, end: int
) -> Iterator[tuple[Reference, int, int]]:
    """Links and calls, each with the stretch of text that it takes up."""
    for inline in element.inlines:
        if inline.kind == "link" and start <= inline.start < end:
            found = linked_file(inline.address, inline.start, inline.end)
            yield from [(found, inline.start, inline.end)] if found else []
    # Backticks may stand anywhere in `subagent_type`: `name`.
    yield from calls_in(element.text[start:end].replace("`", '"'), start)


def _with_reference(tokens: list[Token], reference: Reference, start: int, end: int) -> list[Token]:
    before = [token for token in tokens if token.end <= start]
    after = [token for token in tokens if token.start >= end]
    return [*before, Token(reference.name.lower(), start, end, reference=reference), *after]


def _with_quotes(tokens: list[Token], element: Element) -> list[Token]:
    """Without the quotation marks. One word alone between them is a name, and no quotation."""
    struck = [inline for inline in element.inlines if inline.kind == "struck"]
    is_open = bool(tokens) and _is_in_quotes(element.text[: tokens[0].start])
    kept: list[Token] = []
    opened_at = -3
    for at, token in enumerate(tokens):
        if "quote" in token.classes or (is_open and token.text == "-->"):
            if is_open and at == opened_at + 2:
                _unquote(kept[-1], element.text)
            is_open, opened_at = not is_open, at
        else:
            token.quoted = is_open or any(one.start <= token.start < one.end for one in struck)
            kept.append(token)
    for token in kept:
        if token.quoted:
            token.classes, token.verb, token.form = UNKNOWN
    return kept


def _is_in_quotes(before: str) -> bool:
    return sum(map(outside_code(before).count, '"“”«»「」')) % 2 == 1


def _unquote(token: Token, text: str) -> None:
    token.quoted = False
    if not token.reference:
        found = reference_in(text[token.start : token.end], token.start, quoted=True)
        token.reference = found and found._replace(quoted=False)
    token.classes, token.verb, token.form = UNKNOWN


def _guess_verb(sentence: Sentence, at: int) -> None:
    """An unknown word that opens a clause and stands before an article: "Weigh the votes"."""
    word = sentence.token(at)
    is_a_word = word.is_unknown and word.text.isalpha() and word.text.isascii()
    if is_a_word and sentence.has(at - 1, *_BEFORE_A_VERB):
        is_inflected = word.text.endswith(("s", "ing", "ed")) and not word.text.endswith("ss")
        word.verb, word.form = "other", "finite" if is_inflected else "order"


def _note_program(sentence: Sentence, at: int) -> None:
    """After "run", a program that is not well known is one too."""
    token = sentence.tokens[at]
    if sentence.token(at - 1 - sentence.has(at - 1, "colon")).verb == "run":
        line = " ".join(sentence.text[token.start + 1 : token.end - 1].split())
        if is_shell(line, told_to_run=True):
            token.reference = Reference(line, "shell", token.start + 1, token.end - 1, quoted=True)


def _note_kinds(tokens: list[Token]) -> None:
    """From "the `a` skill", "agent `a`" and "the `a` and `b` skills"."""
    for at, token in enumerate(tokens):
        if not token.classes or not (kind := kind_in(token.classes)):
            continue
        named = list(_joined(tokens, range(at - 1, -1, -1)))
        if not named:
            first = at + 1 + any(t.classes & {"colon", "opening"} for t in tokens[at + 1 : at + 2])
            named = list(_joined(tokens, range(first, len(tokens))))
        for one in named:
            if one.reference and one.reference.form in ("code", "word") and not one.reference.kind:
                one.reference = one.reference._replace(kind=kind)


def _joined(tokens: Sequence[Token], places: range) -> Iterator[Token]:
    """The references that stand together from a place on, as in "`a`, `b` and `c`"."""
    for at in places:
        if tokens[at].reference:
            yield tokens[at]
        elif at == places.start or not tokens[at].classes & JOINS:
            return


@lru_cache(maxsize=1 << 14)  # the same few titles stand in most texts
def title_tokens(title: str, language: str | None = "en") -> Sequence[Token]:
    """For words in which no name matters."""
    element = Element("heading", 1, 1, title[:200].replace("_", " "))
    return Tokenizer(frozenset(), language).tokens(element, 0, len(element.text))
