"""Reads a whole text: gives each element its frame, and each sentence to the clause reader."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from mkdocs_harness.cache import by_content
from mkdocs_harness.language.clauses import ClauseReader, is_bare_otherwise
from mkdocs_harness.language.constructions import statements_in
from mkdocs_harness.language.fences import PLAIN_TEXT, statements_in_code
from mkdocs_harness.language.frames import Frame, under_title
from mkdocs_harness.language.lexicon import language_of, words_before_names, words_of_class
from mkdocs_harness.language.records import Passage, Statement
from mkdocs_harness.language.references import may_hold_reference
from mkdocs_harness.language.steps import is_quoted, is_step, title_of
from mkdocs_harness.language.tables import Columns
from mkdocs_harness.language.tokens import (
    EDGE,
    WEB_TOOLS,
    Sentence,
    Tokenizer,
    has_word,
    kind_in,
    outside_code,
    words_in,
)
from mkdocs_harness.markdown import Element, Markdown, parse

_LONGEST_ELEMENT = 20_000  # a longer paragraph is data
_LONGEST_SENTENCE = 2_000
_LONGEST_LABEL = 40  # a paragraph this short, such as "Never", is a title to what follows it
_FEW = 20  # names, for which searching is quicker than cutting a text into words
_LISTED_NAME = re.compile(r"`[a-z][\w-]*`")
_KIND = re.compile("|".join(words_of_class("agent") | words_of_class("skill")))
_STEP_LINE = re.compile(r"^\W{0,9}(?:Step 2\b|2[.)] )", re.MULTILINE)
_FRONTMATTER = re.compile(r"---\n[\w-]+:.*?\n---", re.DOTALL)
_DATE = re.compile(r"20\d\d[-/.年]\d\d?[-/.月]\d|\d[ ./-]\w{1,9}[ ./-]20\d\d|\w \d\d?, 20\d\d")
_DASH = re.compile(" [—–] ")
_COLONS = (":", "：")
_HAN = re.compile("[\u3400-\u9fff]")
_KANA = re.compile("[\u3040-\u30ff]")


def read(content: str, names: frozenset[str] = frozenset()) -> Reading:
    """`names` are those of the harness's blocks, in lower case.

    Only those that the text holds bear on it, so it is read again only when one of them changes.
    """
    return _read(parse(content), _held(content, names))


@by_content
def _held(content: str, names: frozenset[str]) -> frozenset[str]:
    if not names:
        return names
    lowered = content.lower()
    distinct = " ".join(set(lowered.split()))  # far shorter to search
    others = [name for part, name in _not_one_word(names) if part in distinct and name in lowered]
    return names.intersection(words_in(distinct)).union(others)


@by_content
def _not_one_word(names: frozenset[str]) -> list[tuple[str, str]]:
    """Each after its longest part without a space."""
    others = (name for name in names if words_in(name) != [name])
    return [(max(name.split(), key=len, default=""), name) for name in others]


@by_content
def _read(markdown: Markdown, names: frozenset[str]) -> Reading:
    """By the tree and not the text, so that it never outlives the elements that `parse` gives."""
    return Reading(markdown, names)


def _is_within_a_step(statement: Statement) -> bool:
    """A short order in a fence of steps. A line that opens with a mark may be a comment."""
    words = statement.words_before.split()
    is_plain = 0 < len(words) <= 4 and words[0][0].isalpha() and not statement.is_implied
    return is_plain and _STEP_LINE.search(statement.element.text) is not None


def _is_a_callout(quote: Element) -> bool:
    """A rule that is set off in bold, and no quotation: "> **Always ask `x`.**"."""
    first = next(iter(quote.children), quote)
    return first.opens_in_bold and has_word(first.text, "constraint")


def _is_a_log_entry(heading: Element) -> bool:
    """One of a series of dated sections: "Session 3 (1 June 2026)". A rule may have a date too."""
    if not (heading.parent and _DATE.search(heading.text)):
        return False
    dated = (one for one in heading.parent.children if one.kind == "heading")
    openings = [_opening_of(one) for one in dated if _DATE.search(one.text)]
    return openings.count(_opening_of(heading)) > 1


def _opening_of(heading: Element) -> list[str]:
    return ["0" if word[0].isdigit() else word for word in words_in(heading.text)[:1]]


class Reading:
    """One text. Only the sentences that name something are read, and what stands over them."""

    def __init__(self, markdown: Markdown, names: frozenset[str]) -> None:
        self.markdown = markdown
        self._names = names
        self._name_words = {word for name in names for word in words_in(name)[:1]}
        language = self._language()
        self._is_foreign = language is None
        self._tokenizer = Tokenizer(names, language)
        frontmatter = _FRONTMATTER.match(markdown.content)
        self._frontmatter_lines = frontmatter[0].count("\n") if frontmatter else 0
        self._frames: dict[Element, Frame] = {markdown.root: Frame()}
        self._frames_below: dict[Element, Frame] = {}
        self._statements: dict[Element, Sequence[Statement]] = {}
        self._columns: dict[Element, Columns] = {}

    @cached_property
    def statements(self) -> Sequence[Statement]:
        """One for each reference, in the order of the text."""
        texts = (element for element in self.markdown.elements if element.text)
        return tuple([one for element in texts for one in self.statements_of(element)])

    def statements_of(self, element: Element) -> Sequence[Statement]:
        """Those of its own text. Whoever needs only some elements can spare the others' reading."""
        if element not in self._statements:
            read = self._in_code if element.kind == "code" else self._in_prose
            found = read(element) if element.text else ()
            self._statements[element] = [one for one in found if not self._is_a_variable(one)]
        return self._statements[element]

    def sentences(
        self, element: Element, is_wanted: Callable[[str], object], *, naming: bool = False
    ) -> Iterator[tuple[ClauseReader, Passage]]:
        """Those of an element's sentences whose text is wanted, each as it was read.

        With `naming`, only those that hold a reference.
        """
        text = element.text
        if len(text) > _LONGEST_ELEMENT:
            return
        previous = None
        for start, end in element.sentences():
            sentence = self._cut(element, start, end) if is_wanted(text[start:end]) else None
            if sentence and (not naming or any(one.reference for one in sentence.tokens)):
                frame = self._frame_after(element, previous)
                if previous and is_bare_otherwise(sentence.tokens):
                    frame = self._reader(element, *previous, frame).frame_for_otherwise()
                yield ClauseReader(sentence, frame), Passage(self.markdown, element, start, end)
            previous = (start, end) if element.kind != "code" else None

    def frame_of(self, element: Element) -> Frame:
        """What the words of an element inherit."""
        if element not in self._frames:
            self._frames[element] = self._inherited(element)
        return self._frames[element]

    def _is_a_variable(self, statement: Statement) -> bool:
        """With no quotes, the `x` of `task(x, …)` is a name only if a block has it."""
        name, form, start, *_ = statement.object
        is_bare = form == "call" and statement.element.text.endswith("ask(", 0, start)
        return is_bare and name.lower() not in self._names

    def _in_prose(self, element: Element) -> Sequence[Statement]:
        if element.kind == "tag":
            return ()
        is_whole = any(one.address for one in element.inlines) or self._is_listed(element)
        if not (is_whole or self._may_name(element.text)):
            return ()
        is_whole |= len(element.text) <= 2 * _LONGEST_LABEL
        sentences = self.sentences(element, bool if is_whole else self._may_name, naming=True)
        found = [one for reader, passage in sentences for one in statements_in(reader, passage)]
        return [self._taken_up(one, found) if not one.verb else one for one in found]

    def _taken_up(self, statement: Statement, others: Sequence[Statement]) -> Statement:
        """ "The map is in `map.md`. Read it.": a sentence's one file is the next one's "it"."""
        element, end = statement.element, statement.passage.end
        if not statement.object.is_file or not has_word(element.text[end : end + 20], "pronoun"):
            return statement
        is_alone = sum(one.passage == statement.passage for one in others) == 1
        place = next((one for one in element.sentences() if one[0] >= end), None)
        frame = self.frame_of(element)
        is_plain = statement.stance == "described" and frame.stance == "ordered"
        if not (is_alone and place and is_plain):
            return statement
        verb, then, *_ = (*self._cut(element, *place).tokens, EDGE, EDGE)
        is_told = verb.form == "order" and verb.verb in ("read", "consult", "load")
        if not (is_told and then.text in words_of_class("pronoun")):
            return statement
        return statement._replace(verb="read", stance="ordered", actor=frame.actor)

    def _in_code(self, code: Element) -> list[Statement]:
        """A procedure is often fenced as plain text. Only its plainest orders are taken as such."""
        statements = statements_in_code(self.markdown, code, self.frame_of)
        found = {one.object.start: one for one in statements}
        is_a_document = "\n## " in f"\n{code.text}"  # the template of a reply
        if code.info in PLAIN_TEXT and not is_a_document and self._names_a_text(code.text):
            for reader, line in self.sentences(code, self._names_a_text, naming=True):
                lines = filter(self._holds_in_code, statements_in(reader, line))
                found.update((one.object.start, one) for one in lines)
        return [found[start] for start in sorted(found)]

    def _names_a_text(self, text: str) -> bool:
        return ".md" in text or ".json" in text or self._has_name(text)

    def _holds_in_code(self, statement: Statement) -> bool:
        """Routes and files count only where the fence is said to be of routes, or of steps."""
        code, form, verb = statement.element, statement.object.form, statement.verb
        frame = self.frame_of(code)
        if form == "path":
            title = title_of(code) or (title_of(code.parent) if code.parent else "")
            is_of_steps = has_word(title, "workflow") and (
                statement.passage.text[0].isdigit() or _is_within_a_step(statement)
            )
            is_told = is_of_steps or (frame.verb in ("read", "load") and verb != "write")
            return is_told and verb in ("read", "load", "follow", "write")
        if verb == "route":
            return form == "at" and frame.routes
        is_marked = form == "at" or not statement.passage.text[0].isalpha()
        return is_marked and form not in ("slash", "call") and verb in ("delegate", "call", "load")

    def _has_name(self, text: str) -> bool:
        lowered = text.lower()
        if len(self._name_words) < _FEW and not any(map(lowered.__contains__, self._name_words)):
            return False
        return not self._name_words.isdisjoint(words_in(lowered))

    def _may_name(self, text: str) -> bool:
        """Any word may stand in backticks. An unknown one counts beside "skill", "run" and such."""
        if may_hold_reference(text) or self._has_name(text):
            return True
        if "eb" in text and any(map(text.lower().__contains__, WEB_TOOLS)):
            return True
        if "`" not in text:
            is_a_tool = "_" in text and " tool" in text
            return is_a_tool or ("-" in text and bool(_KIND.search(text.lower())))
        is_called_so = _KIND.search(text.lower()) or _HAN.search(text)
        return bool(is_called_so) or not words_before_names().isdisjoint(words_in(text))

    def _is_listed(self, element: Element) -> bool:
        """Whether it opens with some name, in a list or a column of agents or skills."""
        if element.kind not in ("item", "cell") or not _LISTED_NAME.match(element.text):
            return False
        return self.frame_of(element).topic in ("agent", "skill")

    def _language(self) -> str | None:
        texts = (one.text for one in self.markdown.elements[:30] if one.kind != "code")
        sample = " ".join(outside_code(text[:200]) for text in texts)
        if _KANA.search(sample):
            return None
        words = [
            word for word in words_in(sample[:1000]) if word not in self._names and word.isalpha()
        ]
        return language_of(words) or ("en" if _HAN.search(sample) else None)

    def _cut(self, element: Element, start: int, end: int) -> Sentence:
        tokens = self._tokenizer.tokens(element, start, min(end, start + _LONGEST_SENTENCE))
        return Sentence(tokens, element.text)

    def _reader(self, element: Element, start: int, end: int, frame: Frame) -> ClauseReader:
        return ClauseReader(self._cut(element, start, end), frame)

    def _frame_after(self, element: Element, previous: tuple[int, int] | None) -> Frame:
        """For a sentence. One that ends in a colon leads in to it, and any other stands alone."""
        frame = self.frame_of(element)
        if self._is_frontmatter(element):
            return frame.within("described")
        if previous is None:
            return frame.lasting() if element.kind in ("heading", "code") else frame
        frame = frame.lasting()
        if element.text.endswith(_COLONS, *previous):
            return self._reader(element, *previous, frame).frame_below()
        is_banned = frame.stance == "forbidden" or element.text[0] in words_of_class("banned")
        return frame._replace(stance="described") if is_banned else frame

    def _is_frontmatter(self, element: Element) -> bool:
        """OpenCode leaves it in the text when it is no valid YAML."""
        return element.first <= self._frontmatter_lines

    def _inherited(self, element: Element) -> Frame:
        parent = element.parent
        assert parent
        if element.kind == "cell":
            return self._frame_of_cell(element, parent)
        frame = self._frame_below(parent)
        if element.kind != "heading" and is_quoted(self.markdown, element):
            frame = frame.within("example")
        if parent.kind == "item" and element.previous:  # past what it hands over, the step goes on
            frame = frame._replace(actor=self.frame_of(parent).actor)
        if element.kind in ("list", "table", "code", "quote"):
            frame = self._after_lead_in(element, frame)
        elif element.kind == "comment" or element.info == "[x]":  # what is ticked has been done
            frame = frame.within("described")
        elif element.kind in ("heading", "tag"):
            # "Delegation" holds for the sections right under it. Deeper ones may be a catalogue.
            is_far = element.kind == parent.kind == "heading" and self.frame_of(parent).routes
            is_far = is_far and not has_word(parent.text, "routing")
            frame = frame.lasting()._replace(routes=frame.routes and not is_far)
        elif element.kind == "paragraph" and parent.kind != "quote":
            # Under "Output format", it says what to do with the template.
            is_about_it = parent.kind == "heading" and has_word(parent.text, "format")
            frame = (self.frame_of(parent) if is_about_it else frame).lasting()
            if element.previous and element.previous.text.endswith(_COLONS):  # "Tell them:"
                led_in = self._after_lead_in(element, frame)
                frame = frame.within("example") if led_in.stance == "example" else frame
        return frame._replace(in_step=True) if is_step(element) else frame

    def _frame_below(self, parent: Element) -> Frame:
        if parent not in self._frames_below:
            frame = self.frame_of(parent)
            if parent.kind == "code":
                frame = frame.lasting().within("example")
            elif parent.kind == "tag":
                frame = under_title(frame, self._tokenizer.title(parent.info))
            elif parent.kind == "heading":
                frame = self._below_heading(parent, frame)
            elif parent.kind == "item":
                frame = self._below_words(parent)
            self._frames_below[parent] = frame
        return self._frames_below[parent]

    def _below_heading(self, heading: Element, frame: Frame) -> Frame:
        is_title = heading.level == 1 and heading is self.markdown.elements[0]
        if is_title or self._is_frontmatter(heading):
            return frame  # the title of a whole text says nothing of its parts
        if _is_a_log_entry(heading):
            return frame.within("described")
        tokens = self._cut(heading, 0, len(heading.text)).tokens
        titled = under_title(frame, tokens)
        first, *others = [one for one in tokens if one.text[0].isalpha() or one.reference] or [EDGE]
        if first.is_known and first.reference and heading.level > 1:
            is_about_it = all(kind_in(token.classes) for token in others)
            return titled._replace(actor=first.reference) if is_about_it else titled
        if not any(token.form == "order" or token.classes & {"if", "while"} for token in tokens):
            return titled
        if any(one.verb == "call" and has_word(one.text, "starting") for one in tokens[:-1]):
            titled = titled._replace(routes=True)  # "Launch the reviewers": its list says which
        below = ClauseReader(Sentence(tokens, heading.text), frame.lasting()).frame_below()
        if below.verb in ("", "other", "route"):
            return titled._replace(condition=below.condition)
        if below.stance == "forbidden":  # "Do not load" lists what. "Do not read ahead" is a rule.
            if not tokens[-1].verb and titled.stance != "forbidden":
                return titled
            titled = titled.within("forbidden")
        return titled._replace(verb=below.verb, role=below.role)

    def _below_words(self, element: Element) -> Frame:
        """What its last sentence makes of a list."""
        sentences = list(element.sentences()) if len(element.text) <= _LONGEST_ELEMENT else []
        if not sentences:
            return self.frame_of(element)
        frame = self._frame_after(element, sentences[-2] if sentences[1:] else None)
        start, end = sentences[-1]
        if element.text[end - 1] == "." and (aside := _DASH.search(element.text, start, end)):
            end = aside.start() if element.kind == "paragraph" else end
        return self._reader(element, start, end, frame).frame_below()

    def _after_lead_in(self, element: Element, frame: Frame) -> Frame:
        lead_in = element.previous
        if lead_in is None:
            return frame
        if lead_in.kind != "paragraph":
            return frame.lasting()
        text = lead_in.text.rstrip()
        is_label = len(text) < _LONGEST_LABEL and not text.endswith((".", "。"))
        if not (is_label or text.endswith(_COLONS)):
            if not has_word(text[-_LONGEST_LABEL * 2 :].rpartition(". ")[2], "these"):
                return frame._replace(verb="")
            below = self._below_words(lead_in)  # "Read these first."
            fits = element.kind == "list" or below.verb in ("read", "load")
            return frame._replace(verb=below.verb if fits and below.stance == frame.stance else "")
        below = self._below_words(lead_in).within(frame.stance)
        if element.kind == "quote" and not (below.verb or _is_a_callout(element)):
            return below.within("example")
        return below._replace(routes=below.routes or frame.routes, topic=below.topic or frame.topic)

    def _frame_of_cell(self, cell: Element, row: Element) -> Frame:
        table = row.parent
        assert table
        frame = self.frame_of(table)
        if row is table.children[0]:
            return frame.lasting().within("described")
        if table not in self._columns:
            self._columns[table] = Columns(table, frame, self._tokenizer, self._is_foreign)
        return self._columns[table].frame_of(cell)
