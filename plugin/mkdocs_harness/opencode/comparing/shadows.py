"""Finds the rules that can never win, because later ones match all that they do."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache

from mkdocs_harness.model import Permission
from mkdocs_harness.opencode.calls.machine import ANY_MACHINE
from mkdocs_harness.opencode.calls.wildcard import PatternIndex, forms
from mkdocs_harness.opencode.comparing.globs import Budget, Filler, OutOfBudget

_STEPS_FOR_A_PATTERN = 2000


def shadowed(permissions: Sequence[Permission]) -> list[tuple[Permission, tuple[Permission, ...]]]:
    """Each rule that never wins, with the later rule or rules that do, whatever their action."""
    found = []
    for name, positions in _covering(tuple(rule.permission for rule in permissions)).items():
        patterns = tuple(permissions[position].pattern for position in positions)
        found += [
            (positions[loser], tuple(permissions[positions[winner]] for winner in winners))
            for loser, winners in losers(patterns)
            if permissions[positions[loser]].permission == name
        ]
    return [(permissions[position], winners) for position, winners in sorted(found)]


@lru_cache(maxsize=1024)
def _covering(names: tuple[str, ...]) -> dict[str, list[int]]:
    """For each name, the positions of the rules that apply wherever it does."""
    index, filler = PatternIndex(names), Filler(names)
    found = {}
    for name in dict.fromkeys(names):
        try:
            matched = [set(index.matching(text)) for text in _general_texts(filler, name)]
        except OutOfBudget:
            continue
        found[name] = sorted(set.intersection(*matched))
    return found


@lru_cache(maxsize=1024)
def losers(written: tuple[str, ...]) -> list[tuple[int, list[int]]]:
    patterns = [ANY_MACHINE.expand(pattern) for pattern in written]
    index, filler = PatternIndex(patterns), Filler(patterns)
    found = []
    for position, pattern in enumerate(patterns):
        try:
            matched = [index.matching(text) for text in _general_texts(filler, pattern)]
        except OutOfBudget:
            continue
        winners = sorted({positions[-1] for positions in matched})
        if position not in winners:
            # One rule that beats it everywhere explains more than several that each do in part.
            common = max(set(matched[0]).intersection(*matched))
            found.append((position, [common] if common > position else winners))
    return found


def _general_texts(filler: Filler, pattern: str) -> Iterator[str]:
    budget = Budget(_STEPS_FOR_A_PATTERN)
    for form in forms(pattern):
        yield from filler.general_texts(form, budget)
