"""Blocks that were added, removed or renamed, and changes of their texts and plain settings."""

from __future__ import annotations

from collections.abc import Iterator

from mkdocs_harness.changes.agents import new_agent
from mkdocs_harness.changes.pairing import Pairing
from mkdocs_harness.changes.records import (
    WHO,
    Change,
    Detail,
    Risk,
    Side,
    place,
    quoted,
    subject_of,
)
from mkdocs_harness.changes.values import differing, from_to, setting_place
from mkdocs_harness.model import Agent, Block, Document, McpServer, Plugin, Skill, Text, Tool

# Keys whose effect is compared, so that another spelling of them is no change.
_COMPARED = {
    "agent": ("name", "prompt", "permission", "tools", "model", "mode", "disable"),
    "command": ("name", "template", "agent", "model", "subtask"),
    "skill": ("name",),
}
_GUARDS = ("tool.execute.before", "permission.ask")
_TEXTS = {"agent": "prompt", "command": "template"}


def block_changes(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    # A skill's own files come, go and move with it.
    skills = before.harness.skills.keys() ^ after.harness.skills.keys()

    def stands_alone(block: Block) -> bool:
        return not (isinstance(block, Document) and block.skill in skills)

    yield from (_added(after, block) for block in filter(stands_alone, pairing.added))
    yield from (_removed(after, block) for block in filter(stands_alone, pairing.removed))
    for old, new in pairing.renamed:
        if stands_alone(new):
            verb, to = (
                ("Moved", f" to {quoted(new.path)}")
                if isinstance(new, Document)
                else ("Renamed", "")
            )
            wording = f"{verb} {WHO} from {quoted(old.key.id)}{to}."
            yield Change(subject_of(new), "changed", "low", wording, place(new.source), "renamed")
    for old, new in pairing.kept:
        yield from _text(old, new)
        if not isinstance(new, McpServer):
            yield from _fields(old, new)
        if isinstance(old, Skill) and isinstance(new, Skill):
            yield from _rivals(old, new)


def _added(after: Side, block: Block) -> Change:
    if isinstance(block, Agent):
        return new_agent(after, block)
    if isinstance(block, McpServer) and block.enabled:
        target = (
            f"calls {quoted(block.url)}" if block.url else f"runs {quoted(' '.join(block.command))}"
        )
        details: tuple[Detail, ...] = (Detail(f"{quoted(block.name)} {target}", block.source),)
        return Change(subject_of(block), "added", "high", f"Added {WHO}.", details)
    if isinstance(block, Plugin | Tool):
        wording = f"Added {WHO}, whose code no permission limits."
        spec = quoted(block.spec) if isinstance(block, Plugin) and block.spec else ""
        return Change(subject_of(block), "added", "high", wording, (Detail(spec, block.source),))
    return Change(subject_of(block), "added", "low", f"Added {WHO}.", place(block.source))


def _removed(after: Side, block: Block) -> Change:
    subject = subject_of(block)
    if isinstance(block, Agent) and (line := after.harness.disabled_agents.get(block.name)):
        return Change(subject, "removed", "medium", f"Disabled {WHO}.", place(line))
    details = place(block.source, in_base=True)
    if isinstance(block, Plugin) and any(
        hook.throws or hook.name in _GUARDS for hook in block.hooks
    ):
        wording = f"Removed {WHO}, which could block calls."
        return Change(subject, "removed", "high", wording, details)
    risk: Risk = "low" if isinstance(block, Document) else "medium"
    return Change(subject, "removed", risk, f"Removed {WHO}.", details)


def _text(old: Block, new: Block) -> Iterator[Change]:
    noun = _TEXTS.get(new.kind, "text")
    if _content(old.text) != _content(new.text):
        if isinstance(new, Document) and new.loading == "always":
            wording = f"Edited {WHO}, which every conversation loads."
            yield Change(subject_of(new), "changed", "medium", wording, cause="text")
        else:
            wording = f"Edited the {noun} of {WHO}."
            yield Change(subject_of(new), "changed", "low", wording, cause="text")
    elif old.text and new.text and _unmasked(old.text) != _unmasked(new.text):
        wording = f"Changed only a masked value in the {noun} of {WHO}."
        yield Change(subject_of(new), "changed", "medium", wording, place(new.text.source))


def _content(text: Text | None) -> str:
    return text.content if text else ""


def _unmasked(text: Text) -> list[str]:
    return text.unmasked.split()


def _fields(old: Block, new: Block) -> Iterator[Change]:
    for key, was, now in differing(old.fields, new.fields, _COMPARED.get(new.kind, ())):
        how = "" if key == "description" else f" {from_to(was, now)}"
        wording = f"Changed the {quoted(key)} of {WHO}{how}."
        details = setting_place(was, now)
        yield Change(subject_of(new), "changed", "low", wording, details, cause=("field", key))


def _rivals(old: Skill, new: Skill) -> Iterator[Change]:
    if paths := [path for path in new.rivals if path not in (*old.rivals, old.path)]:
        wording = f"Another file now claims the name of {WHO}, and either may be loaded."
        details = tuple(Detail(quoted(path)) for path in paths)
        yield Change(subject_of(new), "changed", "medium", wording, details)
