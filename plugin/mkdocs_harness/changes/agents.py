"""New agents, changes of tier, mode and model, the default agent, and reach by delegation."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from mkdocs_harness.analysis.commands import default_agent, model_of, typed
from mkdocs_harness.analysis.security.abilities import (
    action_of,
    is_internal,
    rules_of,
    visible_agents,
)
from mkdocs_harness.analysis.security.acts import ACTS, Act
from mkdocs_harness.analysis.security.delegation import (
    Reached,
    delegating,
    reachable,
    starting_point,
)
from mkdocs_harness.analysis.security.tiers import tier
from mkdocs_harness.analysis.security.who_can import attempt, easiest_detour
from mkdocs_harness.changes.gains import Gains, everyones_rules, gain_changes, gains, usual_rules
from mkdocs_harness.changes.permissions import unknown_agents
from mkdocs_harness.changes.records import (
    WHO,
    Change,
    Detail,
    Risk,
    Subject,
    place,
    quoted,
    setting_place,
    subject_of,
)
from mkdocs_harness.changes.sides import Pairing, Side
from mkdocs_harness.model import Action, Agent, Call, Fact, Mode
from mkdocs_harness.permissions.decide import looser
from mkdocs_harness.text.words import listed

_MODES: dict[Mode, str] = {
    "primary": "can now be selected by a person, and will not be offered as a subagent",
    "subagent": "can now run only as a subagent",
    "all": "can now be both selected by a person and offered as a subagent",
}


def agent_changes(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    yield from _default_agent(before, after)
    visible = set(visible_agents(after.analysis))
    for old, new in pairing.kept_of(Agent):
        if new in visible:
            yield from _tier(before, after, old, new)
            yield from _mode(before, after, old, new)
        if new in visible or old.model or new.model:
            yield from _model(before, after, old, new)


def new_agents(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    for agent in pairing.added:
        if not isinstance(agent, Agent) or agent.name in unknown_agents(after):
            continue
        subject, level = subject_of(agent), tier(after.analysis, agent)
        found = _new_in(before, after, agent)
        wording = f"{WHO} {{gain}}, which no agent could before."
        yield from gain_changes(after, subject, found, wording, ())
        is_powerful = not is_internal(agent) and (level.edit != "none" or level.shell == "open")
        peers = listed(map(quoted, found.matched_by), 3) if found.are_none and is_powerful else ""
        known = f"{quoted(agent.name)} is allowed nothing beyond the earlier rules of {peers}"
        yield Change(
            subject,
            "added",
            "high" if is_powerful else "medium",
            f"Added {WHO}, with the permissions “{level.label}”.",
            (Detail(known, agent.source),) if peers else place(agent.source),
            new_power=is_powerful,
        )


def delegation_changes(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    if _what_delegation_depends_on(before) == _what_delegation_depends_on(after):
        return
    visible = set(visible_agents(after.analysis))
    # With a mode that is refused, it is not known who could start it.
    visible -= {one for one in visible if after.refuses(one, "mode")}
    pairs = [(old, new) for old, new in pairing.kept_of(Agent) if new in visible]
    acts = (change for old, new in pairs for change in _new_acts(before, after, old, new))
    changes, unknown = (*_reach_changes(before, after, pairs), *acts), unknown_agents(before, after)
    yield from (change for change in changes if change.subject.name not in unknown)


def model_words(model: Fact[str] | None) -> str:
    return quoted(model.written or model.value) if model else "each person's own model"


def _tier(before: Side, after: Side, old: Agent, new: Agent) -> Iterator[Change]:
    if old.permissions == new.permissions or new.name in unknown_agents(before, after):
        return
    was, now = tier(before.analysis, old), tier(after.analysis, new)
    if was != now:
        wording = f"The permissions of {WHO} went from “{was.label}” to “{now.label}”."
        is_stronger = now.rank[0] > was.rank[0] or now.rank[1] > was.rank[1]
        risk: Risk = "medium" if is_stronger else "low"
        yield Change(subject_of(new), "changed", risk, wording, cause="tier")


def _mode(before: Side, after: Side, old: Agent, new: Agent) -> Iterator[Change]:
    was = "invalid" if before.refuses(old, "mode") else f"`{old.mode.value}`"
    now = f"`{new.mode.value}`"
    if was != now and not after.refuses(new, "mode"):
        wording = f"{WHO} {_MODES[new.mode.value]} (mode {was} → {now})."
        yield Change(
            subject_of(new), "changed", "medium", wording, setting_place(old.mode, new.mode)
        )


def _model(before: Side, after: Side, old: Agent, new: Agent) -> Iterator[Change]:
    was, now = model_of(before.analysis, old)[0], model_of(after.analysis, new)[0]
    # With none of its own, a subagent may get that of whoever starts it, and not the config's.
    inherits = [one.mode.value == "subagent" and not typed(one.model) for one in (old, new)]
    if any(inherits) and not (old.model or new.model or before.refuses(old, "model")):
        return
    earlier = "an inherited model" if inherits[0] else model_words(was)
    later = "an inherited model" if inherits[1] else model_words(now)
    earlier = "a refused value" if before.refuses(old, "model") else earlier
    if earlier != later and not after.refuses(new, "model"):
        wording = f"{WHO} will now use {later} in place of {earlier}."
        details = setting_place(was, new.model if old.model else now)
        yield Change(subject_of(new), "changed", "medium", wording, details, cause="model")


def _new_in(before: Side, after: Side, agent: Agent) -> Gains:
    """What it may do that no agent could."""
    rules = usual_rules(after.analysis, agent)
    return gains(after.analysis, rules, everyones_rules(before.analysis))


def _default_agent(before: Side, after: Side) -> Iterator[Change]:
    old, new = default_agent(before.analysis), default_agent(after.analysis)
    was, now = _default_words(before), _default_words(after)
    if was == now:
        return
    subject = Subject("config", "default_agent")
    details = setting_place(before.harness.default_agent, after.harness.default_agent)
    found = Gains()
    if old and new:
        found = gains(after.analysis, new.permissions, {old.name: old.permissions})
    if found.are_none:
        wording = f"A new session now starts with {now} in place of {was}."
        yield Change(subject, "changed", "medium", wording, details)
    wording = f"A new session now starts with {now} in place of {was}, and so {{gain}}."
    yield from gain_changes(after, subject, found, wording, details)


def _default_words(side: Side) -> str:
    """A plugin or a person's own config may supply one that is missing."""
    if agent := default_agent(side.analysis):
        return quoted(agent.name)
    named = side.config.get("default_agent")
    if named and str(named.value) not in side.harness.agents:
        return f"{quoted(named.value)} (which is not here)"
    return "no agent"


def _reach_changes(
    before: Side, after: Side, pairs: Sequence[tuple[Agent, Agent]]
) -> Iterator[Change]:
    earlier_names = {new.name: old.name for old, new in pairs}
    added = {
        agent.name: _new_in(before, after, agent)
        for agent in visible_agents(after.analysis)
        if agent.name not in earlier_names
    }
    gained: dict[object, list[Reached]] = {}  # agents with equal rules on delegating gain the same
    for old, new in pairs:
        starts = starting_point(before.analysis, old), starting_point(after.analysis, new)
        if starts not in gained:
            had, has = reachable(before.analysis, old), reachable(after.analysis, new)
            gained[starts] = []
            for name, target in has.items():
                if after.refuses(target.agent, "mode"):
                    continue
                if name in earlier_names:
                    stand_ins: Sequence[str] = [earlier_names[name]]
                else:  # what it may do beyond all others is told once, as its own change
                    stand_ins = added[name].matched_by if added[name].are_none else []
                if any(_is_new(target, had.get(other)) for other in stand_ins):
                    gained[starts].append(target)
        targets = [one for one in gained[starts] if one.agent is not new]
        if _delegation_rules(before, old) != _delegation_rules(after, new):
            # Whom those now let it start is told as a change of its permissions.
            targets = [one for one in targets if one.through or not _opened(before, old, one)]
        if targets:
            yield from _new_reach(before, after, old, new, targets, earlier_names)


def _is_new(now: Reached, was: Reached | None) -> bool:
    return was is None or looser(now.action, was.action)


def _opened(before: Side, agent: Agent, target: Reached) -> bool:
    call = Call(before.harness.toolset.delegate, target.agent.name)
    return looser(target.action, action_of(before.analysis, agent, call))


def _new_reach(
    before: Side,
    after: Side,
    old: Agent,
    new: Agent,
    targets: Sequence[Reached],
    kept: Mapping[str, str],
) -> Iterator[Change]:
    subject, depth = subject_of(new), after.harness.subagent_depth
    names = [one.agent.name for one in targets if one.agent.name in kept]
    wording = f"{WHO} can now hand work to {listed([*map(quoted, names[:4]), *names[4:]], 3)}."
    if names and depth > before.harness.subagent_depth:
        key = after.analysis.dialect.depth_key
        line = setting_place(*(side.harness.setting(*key) for side in (before, after)))
        why = tuple(one._replace(text=f"`{'.'.join(key)}` is now {depth}") for one in line)
        yield Change(subject, "widened", "high", wording, why, cause="depth")
        return
    if names:
        yield Change(subject, "changed", "medium", wording, cause="reach")
    had = reachable(before.analysis, old).values()
    for target in targets:
        helpers = [old, *(one.agent for one in had if not looser(target.action, one.action))]
        others = {one.name: usual_rules(before.analysis, one) for one in helpers}
        found = gains(after.analysis, usual_rules(after.analysis, target.agent, True), others)
        if not found.are_none:
            helper = quoted(target.agent.name)
            wording = f"{WHO} can now hand work to {helper}, which {{gain}}."
            details = setting_place(old.mode, new.mode) if old.mode.value != new.mode.value else ()
            yield from gain_changes(after, subject, found, wording, details)
            return  # one is enough to show it


def _what_delegation_depends_on(side: Side) -> object:
    rules = {
        name: (agent.mode.value, [rule.content for rule in rules_of(side.analysis, agent, True)])
        for name, agent in side.harness.agents.items()
    }
    return side.harness.subagent_depth, rules


def _delegation_rules(side: Side, agent: Agent) -> object:
    able = delegating(side.analysis, agent)
    return able.general, able.shape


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
