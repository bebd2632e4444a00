"""Whom an agent can now hand work to, and what that lets it get done."""

from __future__ import annotations

from collections.abc import Iterator

from mkdocs_harness.analysis.security.abilities import ability, visible_agents
from mkdocs_harness.analysis.security.acts import ACTS, Act
from mkdocs_harness.analysis.security.delegation import reachable, starting_point
from mkdocs_harness.analysis.security.who_can import attempt, easiest_detour, looser
from mkdocs_harness.changes.pairing import Pairing
from mkdocs_harness.changes.records import WHO, Change, Detail, Side, quoted, subject_of
from mkdocs_harness.changes.values import setting_place
from mkdocs_harness.model import Action, Agent
from mkdocs_harness.text.words import listed


def delegation_changes(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    if _what_delegation_depends_on(before) == _what_delegation_depends_on(after):
        return
    visible = set(visible_agents(after.analysis))
    pairs = [(old, new) for old, new in pairing.kept_of(Agent) if new in visible]
    yield from _reach_changes(before, after, pairs)
    for old, new in pairs:
        yield from _new_acts(before, after, old, new)


def _reach_changes(before: Side, after: Side, pairs: list[tuple[Agent, Agent]]) -> Iterator[Change]:
    """Among agents that both sides have. A change of its own `task` rules is a permission's."""
    earlier_names = {new.name: old.name for old, new in pairs}
    gained: dict[object, list[str]] = {}  # agents with equal `task` rules gain the same
    for old, new in pairs:
        starts = starting_point(before.analysis, old), starting_point(after.analysis, new)
        may_gain = after.harness.subagent_depth > 1 or starts[0] != starts[1]
        if not may_gain or _task_rules(before, old) != _task_rules(after, new):
            continue
        if starts not in gained:
            had = reachable(before.analysis, old)
            names = (name for name in reachable(after.analysis, new) if name in earlier_names)
            gained[starts] = [name for name in names if earlier_names[name] not in had]
        if gained[starts]:
            yield _new_reach(before, after, new, gained[starts])


def _what_delegation_depends_on(side: Side) -> object:
    agents = side.harness.agents.values()
    rules = {a.name: (a.mode.value, [rule.content for rule in a.permissions]) for a in agents}
    reserved = side.harness.setting("experimental", "primary_tools")
    return side.harness.subagent_depth, reserved and reserved.value, rules


def _task_rules(side: Side, agent: Agent) -> object:
    task = ability(side.analysis, agent, "task")
    return task.general, task.shape


def _new_reach(before: Side, after: Side, agent: Agent, names: list[str]) -> Change:
    targets = listed([*map(quoted, names[:4]), *names[4:]], 3)
    wording = f"{WHO} can now hand work to {targets}."
    depth = after.harness.subagent_depth
    if depth <= before.harness.subagent_depth:
        return Change(subject_of(agent), "changed", "medium", wording, cause="reach")
    (line,) = setting_place(*(side.harness.setting("subagent_depth") for side in (before, after)))
    why = line._replace(text=f"`subagent_depth` is now {depth}")
    return Change(subject_of(agent), "widened", "high", wording, (why,), cause="depth")


def _new_acts(before: Side, after: Side, old: Agent, new: Agent) -> Iterator[Change]:
    by_helper: dict[Agent, list[str]] = {}
    for act in ACTS.values():
        detour = easiest_detour(after.analysis, new, act)
        if detour and looser(detour.action, _at_best(before, old, act)):
            by_helper.setdefault(detour.to.agent, []).append(act.phrase)
    for helper, acts in by_helper.items():
        wording = f"{WHO} can now have {quoted(helper.name)} {listed(acts)}."
        why = Detail(f"{quoted(helper.name)} runs on its own rules", helper.source)
        yield Change(subject_of(new), "changed", "high", wording, (why,), cause="detour")


def _at_best(side: Side, agent: Agent, act: Act) -> Action:
    detour = easiest_detour(side.analysis, agent, act)
    return detour.action if detour else attempt(side.analysis, agent, act).action
