"""Whether a change makes OpenCode refuse the config, or accept it again."""

from __future__ import annotations

from collections.abc import Iterator

from mkdocs_harness.changes.records import (
    CONFIG,
    Change,
    Detail,
    Side,
)


def breaks_syntax(before: Side, after: Side) -> bool:
    """Part of such a file may be unread, which would look as if its rules had been removed."""
    was, now = ({one.code for one in side.harness.problems} for side in (before, after))
    return "json-syntax" in now - was


def refusal_changes(before: Side, after: Side) -> Iterator[Change]:
    if breaks_syntax(before, after):
        wording = (
            "OpenCode would now refuse the config, and not start. "
            "What else changes cannot be told until the file can be read."
        )
        yield Change(CONFIG, "unproven", "high", wording, _refusals(after))
    elif before.harness.loads and not after.harness.loads:
        wording = (
            "OpenCode would now refuse the config, and not start. "
            "The other changes are those that follow once it is mended."
        )
        yield Change(CONFIG, "changed", "high", wording, _refusals(after))
    elif after.harness.loads and not before.harness.loads:
        wording = (
            "OpenCode now accepts the config that it refused. "
            "So the whole harness takes effect, and not only what is listed here."
        )
        details = tuple(line._replace(in_base=True) for line in _refusals(before))
        yield Change(CONFIG, "changed", "high", wording, details)


def _refusals(side: Side) -> tuple[Detail, ...]:
    return tuple(Detail(one.cause, one.source) for one in side.harness.refusals)
