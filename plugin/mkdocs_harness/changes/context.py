"""What every conversation starts with: the files that are loaded, and their cost."""

from __future__ import annotations

from collections.abc import Iterator

from mkdocs_harness.analysis.assistants import is_prose
from mkdocs_harness.analysis.context.budget import always_loaded, budget
from mkdocs_harness.analysis.security.abilities import action_of, visible_agents
from mkdocs_harness.analysis.twins import wording_of
from mkdocs_harness.changes.records import (
    COST,
    WHO,
    Change,
    Detail,
    Effect,
    Risk,
    place,
    quoted,
    subject_of,
    unproven,
)
from mkdocs_harness.changes.sides import Pairing, Side, alike
from mkdocs_harness.model import Agent, Block, Call, Document
from mkdocs_harness.text.words import listed

_WORTH_SAYING = 20  # tokens; the estimate cannot tell smaller changes from rewording
# The least change, in tokens and as a share of what there was, that is more than wording.
_NOTABLE, _GRAVE = (1_000, 0.25), (10_000, 0.5)
_NOTABLE_FOR_ONE = (2_000, 0.5)  # which only that agent pays for
_LARGEST_FILES = 3


def loading_changes(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    same = [both for both in handovers(pairing) if wording_of(both[0]) == wording_of(both[1])]
    for was, now in same:
        wording = f"Conversations load {WHO} in place of {quoted(was.path)}, with the same text."
        yield Change(subject_of(now), "changed", "low", wording, _loaded_by(now), is_wording=True)
    told = {block for both in same for block in both}
    for old, new in _each_block(pairing):
        if old in told or new in told:
            continue
        if new and is_always_loaded(new) and not is_always_loaded(old):
            wording = f"Every conversation now loads {WHO}."
            effect: Effect = "changed" if old else "added"
            yield Change(subject_of(new), effect, "medium", wording, _loaded_by(new))
            if new.path and not is_prose(new.path) and not _all_may_read(after, new.path):
                wording = f"Every agent is now given {WHO}, which not all of them may read."
                yield unproven(subject_of(new), wording, _loaded_by(new))
        elif old and is_always_loaded(old) and not is_always_loaded(new):
            is_gone = old.path and not after.harness.paths.has_file(old.path) and not new
            wording = f"Conversations no longer load {WHO}{', now deleted' * bool(is_gone)}."
            details = tuple(line._replace(in_base=True) for line in _loaded_by(old))
            subject = subject_of(new if new and new.path == old.path else old)
            # A file that is only misplaced or misnamed, and leaves no instructions at all.
            risk: Risk = "high" if new and not always_loaded(after.analysis).parts else "medium"
            yield Change(subject, "changed" if new else "removed", risk, wording, details)


def handovers(pairing: Pairing) -> list[tuple[Block, Block]]:
    """Each text that conversations no longer load, with the like one that they load instead."""
    pairs = _each_block(pairing)
    stopped = [a for a, b in pairs if a and is_always_loaded(a) and not is_always_loaded(b)]
    started = [b for a, b in pairs if b and is_always_loaded(b) and not is_always_loaded(a)]
    return [both for both in alike(stopped, started).items() if is_prose(both[1].path or "")]


def _each_block(pairing: Pairing) -> list[tuple[Block | None, Block | None]]:
    added = [(None, block) for block in pairing.added]
    return [*pairing.kept, *added, *((block, None) for block in pairing.removed)]


def cost_changes(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    """One change for the files that all agents load, and others for what differs by agent."""
    was, now = (always_loaded(side.analysis).tokens for side in (before, after))
    if abs(now - was) >= _WORTH_SAYING:
        wording = f"Every conversation starts with {_more(now - was)} ({was:,} → {now:,})."
        risk = _risk(was, now - was, _NOTABLE)
        yield _cost(risk, wording, () if risk == "low" else _largest_shares(before, after))
    visible = set(visible_agents(after.analysis))
    names: dict[Risk, dict[int, list[str]]] = {}
    for old, new in pairing.kept_of(Agent):
        if new in visible:
            had = budget(before.analysis, old).tokens
            own = budget(after.analysis, new).tokens - had - (now - was)
            if abs(own) >= _WORTH_SAYING:
                risk = _risk(had, own, _NOTABLE_FOR_ONE)
                names.setdefault(risk, {}).setdefault(own, []).append(quoted(new.name))
    for risk, by_size in names.items():
        lines = [
            f"{listed(by_size[own], 3)}: {_more(own)}"
            for own in sorted(by_size, key=abs, reverse=True)
        ]
        wording = f"Prompts and the lists of skills and subagents changed in size. {lines[0]}."
        yield _cost(risk, wording, tuple(map(Detail, lines[1:])))


def is_always_loaded(block: Block | None) -> bool:
    return isinstance(block, Document) and block.loading == "always"


def _risk(had: int, more: int, notable: tuple[int, float]) -> Risk:
    if more >= max(_GRAVE[0], _GRAVE[1] * had):
        return "high"
    return "medium" if abs(more) >= max(notable[0], notable[1] * had) else "low"


def _cost(risk: Risk, wording: str, details: tuple[Detail, ...]) -> Change:
    return Change(COST, "changed", risk, wording, details, is_wording=risk == "low")


def _largest_shares(before: Side, after: Side) -> tuple[Detail, ...]:
    """The files that account for most of it, unless it is all one file's."""
    shares: dict[str, int] = {}
    for sign, side in ((-1, before), (1, after)):
        for part in always_loaded(side.analysis).parts:
            shares[part.name] = shares.get(part.name, 0) + sign * part.tokens
    names = sorted(filter(shares.get, shares), key=lambda name: -abs(shares[name]))
    largest = names[:_LARGEST_FILES] if names[1:] else []
    return tuple(Detail(f"{quoted(name)}: {_more(shares[name])}") for name in largest)


def _more(tokens: int) -> str:
    return f"about {abs(tokens):,} {'more' if tokens > 0 else 'fewer'} tokens"


def _all_may_read(side: Side, path: str) -> bool:
    agents = visible_agents(side.analysis)
    return all(action_of(side.analysis, one, Call("read", path)) == "allow" for one in agents)


def _loaded_by(block: Block) -> tuple[Detail, ...]:
    entry = block.loaded_by if isinstance(block, Document) else None
    if entry:
        return (Detail(f"The `instructions` entry {quoted(entry.value)}", entry.source),)
    return place(block.source)
