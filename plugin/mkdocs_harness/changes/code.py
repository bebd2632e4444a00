"""Code that OpenCode runs: plugins, custom tools and MCP servers."""

from __future__ import annotations

from collections.abc import Iterator

from mkdocs_harness.changes.other_files import content_of
from mkdocs_harness.changes.pairing import Pairing
from mkdocs_harness.changes.records import (
    WHO,
    Change,
    Risk,
    Side,
    place,
    quoted,
    subject_of,
)
from mkdocs_harness.changes.values import differing, from_to, setting_place
from mkdocs_harness.model import McpServer, Plugin, Tool


def script_changes(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    for old, new in pairing.kept_of(Plugin):
        if old.spec != new.spec and not (old.code or new.code):
            wording = f"Changed the version of {WHO} from {quoted(old.spec)} to {quoted(new.spec)}."
            yield Change(subject_of(new), "changed", "high", wording, place(new.source), "version")
        elif _script(before, old) != _script(after, new):
            yield _new_code(old, new)
    for was, now in pairing.kept_of(Tool):
        if not now.plugin and _script(before, was) != _script(after, now):
            yield _new_code(was, now)


def server_changes(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    for old, new in pairing.kept_of(McpServer):
        subject = subject_of(new)
        risk: Risk = "high" if new.enabled else "low"
        if old.enabled != new.enabled:
            wording = f"Turned {'on' if new.enabled else 'off'} {WHO}."
            details = setting_place(old.fields.get("enabled"), new.fields.get("enabled"))
            yield Change(subject, "changed", risk, wording, details)
        for key, was, now in differing(old.fields, new.fields, ignored=("enabled",)):
            wording = f"Changed the {quoted(key)} of {WHO} {from_to(was, now)}."
            details = setting_place(was, now)
            yield Change(subject, "changed", "low" if key == "timeout" else risk, wording, details)


def _new_code(old: Plugin | Tool, new: Plugin | Tool) -> Change:
    is_hidden = old.code and new.code and old.code.content == new.code.content
    what = "only a masked value in the code" if is_hidden else "the code"
    return Change(
        subject_of(new), "changed", "high", f"Changed {what} of {WHO}.", place(new.source)
    )


def _script(side: Side, block: Plugin | Tool) -> bytes | None:
    """From the file, since the block's own copy is masked."""
    return content_of(side, block.code.source.path) if block.code else None
