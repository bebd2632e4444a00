"""Text that is kept in the wrong kind of block: which sections to move, where to, and why."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.context.manuals import manuals
from mkdocs_harness.analysis.context.tokens import estimate
from mkdocs_harness.analysis.scope import blocks
from mkdocs_harness.cache import by_content
from mkdocs_harness.language.cues import Comparable, Cue, cued_elements, holding
from mkdocs_harness.language.references import is_distinctive
from mkdocs_harness.language.sections import Makeup, Sections, sections_of
from mkdocs_harness.language.steps import length_of
from mkdocs_harness.language.tokens import has_word
from mkdocs_harness.markdown import Element
from mkdocs_harness.model import Block, Document, Skill, Source, Text

Misplacement = Literal["instructions", "procedure", "look-up", "manual", "skill"]
Destination = Literal["skill", "reference"]

_REASONS: dict[Makeup | None, str] = {
    "steps": "It is a procedure, which only some tasks follow.",
    "commands": "It is mostly commands to look up.",
    "tables": "It is mostly tables to look up.",
    "samples": "It is mostly code samples.",
    "lists": "It is mostly a list to look up.",
    None: "It is one of the longest sections.",
}
_SHORTEST_MOVE = 10  # lines; less is not worth a file and a pointer to it
_LEAST_LOOK_UP = 40  # lines in one rule
_LONGEST_SHOWN = 3
_WORTHWHILE = 0.15  # of a text; when less stands out, its longest sections are named too


class Move(NamedTuple):
    section: str  # its heading
    source: Source
    lines: int
    tokens: int
    destination: Destination
    reason: str  # a sentence


class Misplaced(NamedTuple):
    """A block that holds too much. It has no moves when no section stands out."""

    fault: Misplacement
    block: Block
    source: Source
    lines: int  # of its whole file
    tokens: int
    moves: tuple[Move, ...]
    tool: str = ""  # for a manual: what it is about
    repeated: bool = False  # for a manual: other agents hold the same text

    @property
    def saved_lines(self) -> int:
        return sum(move.lines for move in self.moves)

    @property
    def saved_tokens(self) -> int:
        return sum(move.tokens for move in self.moves)


@derived
def misplaced(analysis: Analysis) -> tuple[Misplaced, ...]:
    """In the order of the blocks, with manuals last."""
    found: list[Misplaced] = []
    limits = analysis.settings.thresholds
    for block in blocks(analysis).values():
        if not block.text:
            continue
        if isinstance(block, Skill) and file_lines(block.text) >= limits.skill_lines:
            found.append(_too_long(analysis, "skill", block, block.text))
        elif isinstance(block, Document) and block.kind == "rule":
            found += _in_rule(analysis, block)
        elif _is_loaded_instructions(block) and file_lines(block.text) > limits.instructions_lines:
            found.append(_too_long(analysis, "instructions", block, block.text))
    for manual in manuals(analysis):
        reason = f"It is a manual of `{manual.tool}`."
        moves = [_move(manual.text, manual.contents, s, "skill", reason) for s in manual.sections]
        entry = _entry("manual", manual.agent, manual.text, moves)
        found.append(entry._replace(tool=manual.tool, repeated=manual.repeated))
    return tuple(found)


def misplaced_as(analysis: Analysis, fault: Misplacement) -> list[Misplaced]:
    return [each for each in misplaced(analysis) if each.fault == fault]


def file_lines(text: Text) -> int:
    """As an editor counts them, frontmatter included."""
    return max(text.source_at(text.line_count).line, text.line_count)


def _is_loaded_instructions(block: Block) -> bool:
    return isinstance(block, Document) and block.kind == "instructions" and block.loading != "never"


def _too_long(analysis: Analysis, fault: Misplacement, block: Block, text: Text) -> Misplaced:
    moves = _moves(analysis, block, text)
    if fault == "skill":  # its steps are what it is for
        moves = [move for move in moves if move.destination == "reference"]
    if sum(move.lines for move in moves) < text.line_count * _WORTHWHILE:
        moves = sorted([*moves, *_longest(text, tuple(moves))], key=lambda move: move.source)
    return _entry(fault, block, text, moves)


def _in_rule(analysis: Analysis, rule: Document) -> Iterator[Misplaced]:
    lines = file_lines(rule.text)
    is_long = lines > analysis.settings.thresholds.rule_lines
    if not is_long and lines < _LEAST_LOOK_UP:
        return
    moves = _moves(analysis, rule, rule.text)
    steps = [move for move in moves if move.destination == "skill"]
    facts = [move for move in moves if move.destination == "reference"]
    fact_lines = sum(move.lines for move in facts)
    holds_facts = fact_lines >= _LEAST_LOOK_UP and (is_long or fact_lines * 2 > lines)
    if is_long and (steps or not holds_facts):
        yield _entry("procedure", rule, rule.text, steps)
    if holds_facts:
        yield _entry("look-up", rule, rule.text, facts)


def _moves(analysis: Analysis, block: Block, text: Text) -> list[Move]:
    contents = sections_of(text.content, _signposts(analysis, text))
    whole = replace(contents.markdown.root, text=block.name)
    sections = _movable(contents)
    if not sections and block.kind == "rule" and _is_movable(contents, whole):
        sections = [whole]
    moves = []
    for section in sections:
        makeup = contents.makeup_of(section)
        to: Destination = "skill" if makeup == "steps" else "reference"
        moves.append(_move(text, contents, section, to, _REASONS[makeup]))
    return moves


@by_content
def _movable(contents: Sections) -> list[Element]:
    return list(contents.outermost(lambda section: _is_movable(contents, section)))


def _is_movable(contents: Sections, section: Element) -> bool:
    makeup = contents.makeup_of(section)
    # A short step goes where the other steps go.
    return makeup == "steps" or (makeup is not None and _may_move(section))


def _may_move(section: Element) -> bool:
    """What must always hold stays, however it is laid out. So does what a project is."""
    return length_of(section) >= _SHORTEST_MOVE and not has_word(section.text, "stays")


def _signposts(analysis: Analysis, text: Text) -> frozenset[int]:
    """Lines that lead to another block. A table of them is how the model finds the rest."""
    leads_on = _names_a_block(analysis)
    return frozenset(one.first for one in cued_elements(text.content, leads_on))


@derived
def _names_a_block(analysis: Analysis) -> Cue:
    by_name = holding(one.name for one in blocks(analysis).values() if is_distinctive(one.name))
    return Comparable(_leads_on, by_name)


def _leads_on(text: str, by_name: Cue) -> object:
    return ".md" in text or by_name(text)


@by_content
def _longest(text: Text, moved: tuple[Move, ...]) -> list[Move]:
    contents = sections_of(text.content)
    taken = {move.source.line + offset for move in moved for offset in range(move.lines)}
    free = [
        section
        for section in contents.outermost(lambda each: _may_move(each) and _is_part(text, each))
        for start in [text.source_at(section.first).line]
        if taken.isdisjoint(range(start, start + length_of(section)))
    ]
    longest = sorted(free, key=length_of, reverse=True)[:_LONGEST_SHOWN]
    return [_move(text, contents, section, "reference", _REASONS[None]) for section in longest]


def _is_part(text: Text, section: Element) -> bool:
    """Moving more than half of a text is no advice."""
    return length_of(section) * 2 <= text.line_count


def _move(text: Text, contents: Sections, section: Element, to: Destination, reason: str) -> Move:
    source, tokens = text.source_at(section.first), estimate(contents.text_of(section))
    return Move(" ".join(section.text.split()), source, length_of(section), tokens, to, reason)


def _entry(fault: Misplacement, block: Block, text: Text, moves: Sequence[Move]) -> Misplaced:
    return Misplaced(fault, block, text.source, file_lines(text), estimate(text.content), (*moves,))
