"""What a table's header makes of the cells below it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property

from mkdocs_harness.language.clauses import ClauseReader
from mkdocs_harness.language.frames import Frame, under_title
from mkdocs_harness.language.tokens import Sentence, Token, Tokenizer, classes_in, has_word, kind_in
from mkdocs_harness.markdown import Element

_LONGEST_NAME_CELL = 3  # words
_OPENING = 80  # characters of a cell in which a name counts as its subject
_ROWS_SAMPLED = 8
_MOST_COLUMNS = 6  # a wider table is a matrix
_MOST_ROSTER_COLUMNS = 3
_NO_OCCASION = frozenset({"setting", "these", "record"})  # "You need from them", "When done"
_DOCUMENT = re.compile(r"`?[\w./-]+\.md`?")
_STARS = re.compile("[⭐★☆\ufe0f]{2,}")
# What to type, a setting, or what is permitted.
_NO_REQUEST = re.compile(
    r"`?/.*|`[\w.]+ ?[:=].*|\W*(?:allow|ask|deny|yes|no|true|false)\W*|\W*", re.I
)


class Columns:
    """`is_foreign`: the text is in no language of the lexicons, so only its shape tells."""

    def __init__(
        self, table: Element, frame: Frame, tokenizer: Tokenizer, is_foreign: bool
    ) -> None:
        header, *self._rows = table.children
        self._first_title = header.children[0].text
        self._is_when = [has_word(cell.text, "occasion", "saying") for cell in header.children]
        self._inherited = frame
        self._tokenizer = tokenizer
        self._openings: dict[Element, Sequence[Token]] = {}
        self._titles = [tokenizer.title(cell.text) for cell in header.children]
        self._classes = [classes_in(title) for title in self._titles]
        self._is_a_description = [has_word(cell.text, "duties") for cell in header.children]
        self._frames = [self._under(cell.text) for cell in header.children]
        is_foreign |= not any(self._classes) and not header.children[0].text.isascii()
        self._is_a_pair = len(self._titles) == 2 and is_foreign
        self._is_routing = frame.routes or frame.verb in ("delegate", "route", "send")

    def frame_of(self, cell: Element) -> Frame:
        cells = cell.parent.children if cell.parent else [cell]
        column = cells.index(cell)
        frame = self._frames[column]
        is_about = self._is_a_description[column] or self._is_a_condition(column)
        if is_about or self._is_a_report or self._is_of_tools:
            return frame.within("described")
        if frame.verb == "use" and not (
            self._targets[column] or cell.text.endswith((".md", ".md`"))
        ):
            frame = frame._replace(verb="")  # the noun
        if self._requests not in (None, column):
            request = " ".join(cells[self._requests or 0].text.split())
            if _NO_REQUEST.fullmatch(request):
                return frame
            if self._targets[column]:
                is_said = self._is_routing or frame.verb
                return frame._replace(
                    verb="route", role="direct", request=request, is_implied=not is_said
                )
            frame = frame._replace(request=request, condition=request)
            is_to_files = self._is_routing and not (frame.verb or any(self._targets))
            if is_to_files and _DOCUMENT.fullmatch(cell.text):
                return frame._replace(verb=self._verb or "use", is_implied=True)
        if frame.verb:
            return frame
        others = (one for at, one in enumerate(cells) if at != self._requests)
        if self._verb and cell is next(filter(self._opens_with_reference, others), None):
            return frame._replace(verb=self._verb, role=self._inherited.role)
        # A row about an agent or a file says what that does, even in the words of an order.
        is_named = cells[0].text.startswith("`") or self._opens_with_reference(cells[0])
        is_about_one = column and self._requests is None and is_named
        return frame.within("described") if is_about_one else frame

    def _under(self, title: str) -> Frame:
        tokens = self._tokenizer.title(title)
        frame = ClauseReader(Sentence(tokens, title), self._inherited.lasting()).frame_below()
        classes = classes_in(tokens)
        is_noun = frame.verb in ("produce", "other") or (len(tokens) == 1 and bool(classes))
        is_noun |= bool(classes & {"input", "request"})
        verb = "read" if "reading" in classes else "" if is_noun else frame.verb
        return under_title(frame, tokens)._replace(verb=verb, routes=False, lists_requests=False)

    @cached_property
    def _verb(self) -> str:
        """For the first reference of each row: from "Read these:", or from "When to read"."""
        title = () if self._requests is None else self._titles[self._requests]
        if verbs := [one.verb for one in title if one.verb in ("read", "load", "consult")]:
            return verbs[0]
        if "routing" in classes_in(title) and self._opens_with_reference(self._rows[0].children[0]):
            return "use"  # of what the row is about, and not of a file that it cites
        return "" if any(frame.verb for frame in self._frames) else self._inherited.verb

    @cached_property
    def _is_a_report(self) -> bool:
        """It says what was done, and how that went."""
        is_asked = self._inherited.verb or any(frame.verb for frame in self._frames)
        is_asked = is_asked or any(one & {"if", "routing"} for one in self._classes)
        return not is_asked and any("record" in one for one in self._classes[1:])

    @cached_property
    def _is_of_tools(self) -> bool:
        """It says what each tool or permission is there for, which asks for no use of it."""
        return bool(self._classes[0] & {"tool", "setting"}) and not any(self._targets)

    @property
    def _is_of_data(self) -> bool:
        """Its rows are parts of a database, or are rated with stars."""
        is_rated = any(_STARS.fullmatch(one.text) for row in self._rows[:1] for one in row.children)
        return is_rated or (has_word(self._first_title, "data") and not self._is_routing)

    def _is_a_condition(self, column: int) -> bool:
        """Under "Trigger", "Edit `x.md`" says when a row holds."""
        return column == 0 == self._requests and has_word(self._first_title, "occasion")

    @cached_property
    def _requests(self) -> int | None:
        """The column that says for which requests a row holds."""
        classes = self._classes
        titled = [at for at, one in enumerate(classes) if one & {"request", "if", "for"}]
        titled = [at for at in titled if not (classes[at] & _NO_OCCASION or self._targets[at])]
        # "Reports on" and "Looks for" say what a row's agent does, and not when it is wanted.
        titled = [at for at in titled if not _is_a_predicate(self._titles[at])]
        if len(classes) > _MOST_COLUMNS or kind_in(classes[0]) == "command" or self._is_of_data:
            return None
        if self._targets[0] or "file" in classes[0]:
            # A roster says what each one is. It sends work there only if a column says when.
            is_roster = self._targets[0] and not self._is_routing
            is_narrow = len(classes) <= _MOST_ROSTER_COLUMNS
            due = [at for at in titled if classes[at] & {"if", "for", "routing"}]
            due += [at for at in titled if not is_roster or (is_narrow and self._is_when[at])]
            return next(iter(due), None)
        is_of_things = self._opens_with_reference(self._rows[0].children[0])
        if (is_of_things and 0 not in titled) or classes[0] & {"setting", "step"}:
            return None
        if titled:
            return titled[0]
        frames = [frame for at, frame in enumerate(self._frames) if self._targets[at]]
        is_routing = self._is_routing or self._is_a_pair or any(frame.verb for frame in frames)
        return 0 if frames and is_routing and not kind_in(classes[0]) else None

    def _is_announced(self, column: int) -> bool:
        return bool(self._classes[column] & {"agent", "skill", "worker"}) or (
            self._frames[column].verb in ("delegate", "send", "load", "call")
        )

    @cached_property
    def _targets(self) -> list[bool]:
        """For each column, whether requests could be sent to what it names."""
        return [self._is_target(column) for column in range(len(self._titles))]

    def _is_target(self, column: int) -> bool:
        classes, verb = self._classes[column], self._frames[column].verb
        cells = (self._opening(row.children[column]) for row in self._rows[:_ROWS_SAMPLED])
        is_of_agents = column and self._classes[0] & {"agent", "worker"}
        if is_of_agents and classes & {"role", "skill"} and "agent" not in classes:
            return False  # what the row's agent is called, or what it loads
        if self._is_announced(column):
            return any(_is_name(token) for cell in cells for token in cell[:3])
        if classes & {"request", "setting", "value"}:
            return False
        # Under any other header, a name with no `/` or `@` may be a field's value.
        is_asked_for = verb == "use" or self._is_routing or self._is_a_pair
        if not (
            is_asked_for or self._rows[0].children[column].text.lstrip("`").startswith(("/", "@"))
        ):
            return False
        longest = _OPENING if verb else _LONGEST_NAME_CELL
        are_names = [0 < len(cell) <= longest and _is_name(cell[0]) for cell in cells]
        return sum(are_names) >= (len(are_names) / 2 if verb else max(len(are_names) * 2 / 3, 2))

    def _opens_with_reference(self, cell: Element) -> bool:
        return any(token.reference for token in self._opening(cell)[:1])

    def _opening(self, cell: Element) -> Sequence[Token]:
        if cell not in self._openings:
            self._openings[cell] = self._tokenizer.tokens(cell, 0, min(len(cell.text), _OPENING))
        return self._openings[cell]


def _is_a_predicate(title: Sequence[Token]) -> bool:
    is_a_verb = title[0].form == "finite" and "request" not in title[0].classes
    return is_a_verb and "for" in title[-1].classes


def _is_name(token: Token) -> bool:
    return token.reference is not None and token.reference.form in ("at", "slash", "code", "word")
