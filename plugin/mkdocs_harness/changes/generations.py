"""Differences between the generations, as changes: for a change of generation, and the upgrade."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, generations
from mkdocs_harness.analysis.generations import name_of, other_generation
from mkdocs_harness.analysis.generations.differences import Cause, Difference, Grade, Reason
from mkdocs_harness.analysis.generations.limits import limit_differences, weaker_limits
from mkdocs_harness.analysis.generations.shifts import in_doubt, same_agents
from mkdocs_harness.changes.gains import example_of
from mkdocs_harness.changes.records import (
    CONFIG,
    WHO,
    Change,
    Detail,
    Effect,
    Risk,
    Subject,
    file_subject,
    place,
    quoted,
    subject_of,
)
from mkdocs_harness.changes.sides import Side
from mkdocs_harness.changes.upgrade.defaults import default_differences
from mkdocs_harness.changes.upgrade.losses import block_differences, refusal_differences
from mkdocs_harness.model import Source
from mkdocs_harness.permissions.compare import NO_RULE, Witness
from mkdocs_harness.syntax.nodes import data_of
from mkdocs_harness.text.words import listed

_WEIGHTS: dict[Grade, tuple[Effect, Risk]] = {
    "limit": ("widened", "high"),
    "unknown": ("unproven", "high"),
    "default": ("widened", "high"),
    "breaks": ("changed", "medium"),
    "renamed": ("changed", "low"),
}


class _Shared(NamedTuple):
    """What the changes of one item have in common."""

    grade: Grade
    kind: str
    remedy: str


def upgrade_differences(old: Analysis, new: Analysis) -> list[Difference]:
    """From OpenCode 1 to 2, the weightiest first. Of an unread config, only its faults."""
    found = list(refusal_differences(old, new))
    if not old.harness.unread_for():
        found += (*limit_differences(old, new), *_unproven(old, new))
        found += (*default_differences(old, new), *block_differences(old, new))
    return sorted(found, key=lambda one: list(_WEIGHTS).index(one.grade))


def generation_changes(before: Side, after: Side) -> Iterator[Change]:
    """The earlier harness under its generation, against the later under another."""
    old, new = before.analysis, after.analysis
    now = new.harness.generation
    wording = f"The harness is now read as {name_of(new)}, because {now.why}."
    yield Change(CONFIG, "changed", "high", wording, place(now.source))
    found = [*limit_differences(old, new), *_unproven(old, new)]
    if now.number > old.harness.generation.number:
        found += default_differences(old, new)
    for difference in found:
        change = change_of(new, difference)
        # A line that only the earlier harness has is quoted from there.
        details = (one._replace(in_base=_is_gone(before, after, one)) for one in change.details)
        risk = "medium" if difference.grade == "default" else change.risk  # the team's own first
        yield change._replace(details=tuple(details), risk=risk)


def under(side: Side, generation: int) -> Side:
    if side.harness.generation.number == generation:
        return side
    return Side(generations.under(side.analysis, generation), side.tree)


def other_sides(before: Side, after: Side) -> tuple[Side, Side] | None:
    """Both under the other generation, if none is pinned and it may judge them otherwise."""
    other = other_generation(after.analysis)
    if other is None or before.harness.generation.is_pinned:
        return None
    is_newer = other.harness.generation.number > after.harness.generation.number
    is_weaker = weaker_limits(after.analysis) or weaker_limits(before.analysis)
    if not (is_weaker or (is_newer and _limits_differ(before, after))):
        return None
    earlier, later = (under(side, other.harness.generation.number) for side in (before, after))
    return (earlier, later) if earlier.harness.loads else None


def _limits_differ(before: Side, after: Side) -> bool:
    """A limit that does nothing on OpenCode 1, such as a deny of `execute`, may hold on 2."""
    kept = before.harness.agents.keys() & after.harness.agents.keys()
    was, now = (
        (
            data_of(side.config.get("experimental", "subagent_depth")),
            {name: [one.content for one in side.harness.agents[name].permissions] for name in kept},
        )
        for side in (before, after)
    )
    return was != now


def change_of(new: Analysis, difference: Difference) -> Change:
    grade, about, outcome, cause, shift = difference
    if isinstance(about, Source):
        subject = file_subject(about.path)
    else:
        subject = Subject("config", about) if isinstance(about, str) else subject_of(about)
    effect, risk = _WEIGHTS[grade]
    witness = shift and Witness(shift.after.call, shift.before, shift.after, NO_RULE)
    return Change(
        subject,
        "narrowed" if shift and grade == "breaks" else effect,
        risk,
        f"{WHO} {outcome}.",
        tuple(Detail(*reason) for reason in cause.reasons),
        cause=_Shared(grade, cause.kind, cause.remedy),
        witness=witness and example_of(new.harness.toolset, witness),
        remedy=f"To keep today's behaviour: {cause.remedy[0].lower()}{cause.remedy[1:]}",
    )


def grade_of(change: Change) -> Grade:
    assert isinstance(change.cause, _Shared)
    return change.cause.grade


def _unproven(old: Analysis, new: Analysis) -> Iterator[Difference]:
    for was, now in same_agents(old, new):
        if names := in_doubt(old, new, was, now):
            why = Reason("the rules differ, and are too intricate to compare", was.source)
            cause = Cause("intricate", "Keep the rules for a tool in one file.", (why,))
            outcome = f"may gain something with {listed(map(quoted, names))}"
            yield Difference("unknown", was, outcome, cause)


def _is_gone(before: Side, after: Side, detail: Detail) -> bool:
    if detail.source is None or before.text(detail.source.path) == after.text(detail.source.path):
        return False
    written = (
        {rule.source for agent in side.harness.agents.values() for rule in agent.permissions}
        for side in (before, after)
    )
    return detail.source in next(written) - next(written)
