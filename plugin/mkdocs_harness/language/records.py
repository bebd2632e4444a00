"""What a reading is made of."""

from __future__ import annotations

from typing import Literal, NamedTuple

from mkdocs_harness.markdown import Element, Markdown
from mkdocs_harness.model import TextSpan

Stance = Literal["ordered", "optional", "forbidden", "example", "described"]
# What is to be done with an object. Whether a name is an agent's or a skill's is settled later.
Verb = Literal[
    "delegate",  # hand work to it
    "route",  # a kind of request goes to it
    "call",  # invoke, spawn or consult it
    "use",
    "load",
    "run",
    "follow",  # read it, and do as it says
    "read",
    "write",
    "",  # nothing: it is only mentioned
]
# How a file's name stands in its clause.
Standing = Literal[
    "alone",
    "listed",  # `a.md`, `b.md` or `c.md`
    "aside",  # "Check it for faults in `a.md`"
    "attributive",  # the `a/*` branch
    "qualified",  # each `a.md`; `a.md` files
]
NamedKind = Literal["agent", "skill", "command", "tool"]
Form = Literal[
    "call",  # skill("x"), subagent_type: x
    "argument",  # other_tool(agent="x"): what that tool does with it is not known
    "slash",  # /x
    "at",  # @x
    "path",  # rules/x.md, notes/
    "link",  # [text](x.md)
    "shell",  # `git status`
    "code",  # `x`, "x"
    "word",  # x
]


class Reference(NamedTuple):
    """Words that name something. Whether that exists is not known here."""

    name: str  # without its `/`, `@` or quotes; for a shell line, the line
    form: Form
    start: int  # in its element's text, with its `/` or `@`
    end: int
    kind: NamedKind | None = None  # what its form, or a word beside it, calls it
    part: str = ""  # of a file or a skill: "step 3", "#setup"
    quoted: bool = False  # it stands in backticks

    @property
    def is_file(self) -> bool:
        """Or a folder."""
        return self.form in ("path", "link")


# "reader" is whoever is given the text, and "itself" the block whose text it is: "This command
# runs ...". A reference is an agent, a skill or a command that the text names.
Actor = Literal["reader", "itself", "user", "other"] | Reference


class Passage(NamedTuple):
    """A part of an element's text."""

    markdown: Markdown
    element: Element
    start: int
    end: int

    @property
    def text(self) -> str:
        return " ".join(self.element.text[self.start : self.end].split())

    @property
    def span(self) -> TextSpan:
        return self.markdown.span(self.element, self.start, self.end)


class Statement(NamedTuple):
    """What a text says about one thing that it names."""

    verb: Verb
    object: Reference
    actor: Actor
    stance: Stance
    condition: str  # as written: "If the tests fail", "for contracts"
    passage: Passage  # its sentence
    request: str = ""  # the kind of request that goes to the object
    topic: NamedKind | None = None  # what its list or column is said to be of
    parallel: bool = False
    alternatives: tuple[Reference, ...] = ()  # of "A or B": both, of which one is enough
    after: Reference | None = None  # of "A → B" and "A, then B": what comes just before
    is_implied: bool = False  # no verb asks for it: only an arrow, a column, or a noun over a list
    has_verb: bool = False  # in its own clause
    standing: Standing = "alone"
    is_apposed: bool = False  # in brackets, it names the noun before them

    @property
    def is_order(self) -> bool:
        """Whether the reader is told to do it, be it under a condition."""
        return self.stance == "ordered" and self.actor == "reader" and self.verb != ""

    @property
    def element(self) -> Element:
        return self.passage.element

    @property
    def span(self) -> TextSpan:
        """Where its object stands."""
        return self.passage.markdown.span(self.element, self.object.start, self.object.end)

    @property
    def words_before(self) -> str:
        """Of its sentence, up to its object."""
        return self.element.text[self.passage.start : self.object.start]

    @property
    def words_after(self) -> str:
        return self.element.text[self.object.end : self.passage.end]

    @property
    def is_bracketed(self) -> bool:
        return self.words_before.count("(") > self.words_before.count(")")

    @property
    def sentence(self) -> str:
        """In a table, the whole row."""
        if self.element.kind == "cell" and (row := self.element.parent):
            return " | ".join(" ".join(cell.text.split()) for cell in row.children)
        return self.passage.text
