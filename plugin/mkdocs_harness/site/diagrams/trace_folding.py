"""Shortens a trace until its diagram can be taken in. The table beside it keeps every step."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from mkdocs_harness.analysis.traces.records import Deed, Stage
from mkdocs_harness.analysis.traces.roles import programs

_MOST_ROWS = 26
_DEEDS_OF_A_STEP = (3, 1, 0)  # tried in turn
_MOST_KEY_DEEDS = 5


class Gap(NamedTuple):
    """Stands for steps that are not drawn."""

    steps: int
    standing: bool


class Drawn(NamedTuple):
    stage: Stage  # with only the deeds that get an arrow
    programs: list[str]  # that the others run


def folded(stages: Sequence[Stage]) -> list[Drawn | Gap]:
    """Detail goes first, then ordinary steps. Breaks and hand-offs are the last to go."""
    # Beside the steps of a request, those of the agent's own prompt are background.
    has_own_steps = any(stage.title and not stage.standing for stage in stages)
    for most in _DEEDS_OF_A_STEP:
        slim = [_slim(stage, most) for stage in stages]
        wanted = [
            at
            for at, stage in enumerate(slim)
            if stage.title or stage.deeds
            if not (has_own_steps and stage.standing) or _importance(stage) == 2
        ]
        if sum(_rows(slim[at]) for at in wanted) <= _MOST_ROWS:
            break
    kept, room = set(), _MOST_ROWS
    for at in sorted(wanted, key=lambda at: -_importance(slim[at])):
        if room > 0:
            kept.add(at)
            room -= _rows(slim[at])
    return list(_with_gaps(stages, {at: slim[at] for at in sorted(kept)}))


def _with_gaps(stages: Sequence[Stage], kept: Mapping[int, Stage]) -> Iterator[Drawn | Gap]:
    runs = groupby(enumerate(stages), lambda pair: (pair[0] in kept, pair[1].standing))
    for (is_kept, standing), run in runs:
        if is_kept:
            for at, stage in run:
                drawn = set(kept[at].all_deeds)
                yield Drawn(kept[at], programs(d for d in stage.all_deeds if d not in drawn))
        elif steps := sum(bool(stage.title) for _, stage in run):
            yield Gap(steps, standing)


def _slim(stage: Stage, most: int) -> Stage:
    if not (stage.deeds or stage.branches):
        return stage
    if not stage.title and stage.standing:
        most = 0  # asked for at no point in particular
    branches = tuple(b._replace(deeds=_some(b.deeds, min(most, 2))) for b in stage.branches)
    if most < _DEEDS_OF_A_STEP[0] and not any(branch.deeds for branch in branches):
        branches = branches[:2] if most and len(branches) > 1 else ()
    return stage._replace(deeds=_some(stage.deeds, most), branches=branches)


def _some(deeds: Sequence[Deed], most: int) -> tuple[Deed, ...]:
    if len(deeds) <= min(most, 1):
        return tuple(deeds)
    key = sorted((d for d in deeds if _is_key(d)), key=lambda deed: not deed.stops)
    others = sorted((d for d in deeds if not _is_key(d)), key=lambda deed: not deed.broken)
    chosen = [*key[:_MOST_KEY_DEEDS], *others[:most]]
    return tuple(sorted(chosen, key=lambda deed: deed.need.line))


def _is_key(deed: Deed) -> bool:
    need = deed.need
    return deed.stops or need.follow or (need.call.tool == "task" and need.call.input != "*")


def _importance(stage: Stage) -> int:
    deeds = stage.all_deeds
    return 2 if any(deed.stops for deed in deeds) else int(any(map(_is_key, deeds)))


def _rows(stage: Stage) -> int:
    frames = bool(stage.loop) + len(stage.branches) + sum(not b.deeds for b in stage.branches)
    return bool(stage.title) + frames + sum(1 + deed.stops for deed in stage.all_deeds)
