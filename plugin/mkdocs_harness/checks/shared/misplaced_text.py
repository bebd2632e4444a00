"""Wording that the checks about misplaced text share."""

from __future__ import annotations

import posixpath

from mkdocs_harness.analysis.context.misplaced import Misplaced, Move
from mkdocs_harness.checks.finding import Evidence
from mkdocs_harness.text.words import count, listed, shorten

_HOMES = {"skill": "a skill", "reference": "a reference file"}
_TITLES_SHOWN = 3


def size(lines: int, tokens: int) -> str:
    return f"{count(lines, 'line')}, about {count(tokens, 'token')}"


def is_skill_file(path: str) -> bool:
    return posixpath.basename(path) == "SKILL.md"


def evidence_of(found: Misplaced) -> tuple[Evidence, ...]:
    """Each section to move or, when none stands out, the text itself."""
    moves = tuple(Evidence(move.source, _note(move)) for move in found.moves)
    return moves or (Evidence(found.source, size(found.lines, found.tokens)),)


def titles(found: Misplaced) -> str:
    """The largest sections to move."""
    largest = sorted(found.moves, key=lambda move: move.lines, reverse=True)
    return listed(map(_title, largest), _TITLES_SHOWN)


def _title(move: Move) -> str:
    return f'"{shorten(move.section, 50).replace("`", "")}"'


def _note(move: Move) -> str:
    where = _HOMES[move.destination]
    return f"{_title(move)} ({size(move.lines, move.tokens)}) can move to {where}. {move.reason}"
