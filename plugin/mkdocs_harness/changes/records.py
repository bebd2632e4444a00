"""What a comparison starts from, and what it yields."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Literal, NamedTuple

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.files.tree import Tree
from mkdocs_harness.model import STRICTNESS, Action, Block, Harness, Key, Source
from mkdocs_harness.opencode.calls.decide import permission_of
from mkdocs_harness.text.words import shorten

Effect = Literal["widened", "unproven", "added", "removed", "narrowed", "changed"]
Risk = Literal["high", "medium", "low"]

# Each with the weightiest first.
EFFECTS: tuple[Effect, ...] = ("widened", "unproven", "added", "removed", "narrowed", "changed")
RISKS: tuple[Risk, ...] = ("high", "medium", "low")

WHO = "{who}"

_MOST_TELLING = ("bash", "edit", "read", "webfetch", "task")


class Side(NamedTuple):
    """The harness before or after a change."""

    analysis: Analysis
    tree: Tree

    @property
    def harness(self) -> Harness:
        return self.analysis.harness


class Subject(NamedTuple):
    """What changed: a block or, with no key, a "config" or "settings" key, a "file" or the like."""

    kind: str
    name: str
    key: Key | None = None
    path: str | None = None


CONFIG = Subject("config", "config")  # as a whole: whether OpenCode accepts it


class Detail(NamedTuple):
    """Something that backs a change up: mostly, the line that did it."""

    text: str
    source: Source | None = None
    in_base: bool = False  # the line is in the earlier revision


class Example(NamedTuple):
    """A call that is treated differently."""

    tool: str
    input: str
    before: Action
    after: Action

    @property
    def starkness(self) -> tuple[int, int]:
        """Sorts from denied to allowed first, and then the tools that matter most."""
        tool = permission_of(self.tool)
        rank = _MOST_TELLING.index(tool) if tool in _MOST_TELLING else len(_MOST_TELLING)
        return -abs(STRICTNESS[self.before] - STRICTNESS[self.after]), rank


class Change(NamedTuple):
    """One fact about one subject."""

    subject: Subject
    effect: Effect
    risk: Risk
    wording: str  # a sentence that suits any number of subjects in the place of WHO
    details: tuple[Detail, ...] = ()
    cause: Hashable = None  # changes with one cause are shown as one; by default, their wording
    witness: Example | None = None
    new_power: bool = False  # a new agent that can edit, or has an open shell

    @property
    def widens(self) -> bool:
        """Whether `--fail-on widened` fails on it."""
        return self.new_power or self.effect in ("widened", "unproven")


def subject_of(block: Block) -> Subject:
    return Subject(block.kind, block.name, block.key, block.path)


def quoted(value: object, length: int = 160) -> str:
    """A harness's own words, as code within a sentence."""
    return "`" + (shorten(str(value), length).replace("`", "'") or '""') + "`"


def place(source: Source | None, *, in_base: bool = False) -> tuple[Detail, ...]:
    """The details of a change that needs only its line."""
    return (Detail("", source, in_base),) if source else ()
