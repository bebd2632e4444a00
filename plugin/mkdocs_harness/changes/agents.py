"""Changes of an agent's tier, mode and model, and of which agent a session starts with."""

from __future__ import annotations

from collections.abc import Iterator

from mkdocs_harness.analysis.commands import default_agent, model_of
from mkdocs_harness.analysis.security.abilities import visible_agents
from mkdocs_harness.analysis.security.tiers import tier
from mkdocs_harness.changes.pairing import Pairing
from mkdocs_harness.changes.records import (
    WHO,
    Change,
    Risk,
    Side,
    Subject,
    place,
    quoted,
    subject_of,
)
from mkdocs_harness.changes.values import setting_place
from mkdocs_harness.model import Agent, Fact, Mode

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
            yield from _mode(old, new)
        if new in visible or old.model or new.model:
            yield from _model(before, after, old, new)


def new_agent(after: Side, agent: Agent) -> Change:
    level = tier(after.analysis, agent)
    is_powerful = level.edit != "none" or level.shell == "open"
    wording = f"Added {WHO}, in the tier “{level.label}”."
    risk: Risk = "high" if is_powerful else "medium"
    return Change(
        subject_of(agent), "added", risk, wording, place(agent.source), new_power=is_powerful
    )


def is_stronger(before: Side, old: Agent | None, after: Side, new: Agent | None) -> bool:
    """Whether the new agent's tier has more of edit or of the shell."""
    if old is None or new is None:
        return False
    was, now = tier(before.analysis, old).rank, tier(after.analysis, new).rank
    return now[0] > was[0] or now[1] > was[1]


def model_words(model: Fact[str] | None) -> str:
    return quoted(model.written or model.value) if model else "each person's own model"


def _tier(before: Side, after: Side, old: Agent, new: Agent) -> Iterator[Change]:
    if old.permissions == new.permissions:
        return
    was, now = tier(before.analysis, old), tier(after.analysis, new)
    if was != now:
        wording = f"{WHO} moved from the tier “{was.label}” to “{now.label}”."
        risk: Risk = "medium" if is_stronger(before, old, after, new) else "low"
        yield Change(subject_of(new), "changed", risk, wording, cause="tier")


def _mode(old: Agent, new: Agent) -> Iterator[Change]:
    was, now = old.mode.value, new.mode.value
    if was != now:
        wording = f"{WHO} {_MODES[now]} (mode `{was}` → `{now}`)."
        yield Change(
            subject_of(new), "changed", "medium", wording, setting_place(old.mode, new.mode)
        )


def _model(before: Side, after: Side, old: Agent, new: Agent) -> Iterator[Change]:
    was, now = model_of(before.analysis, old)[0], model_of(after.analysis, new)[0]
    if model_words(was) != model_words(now):
        wording = f"{WHO} will now use {model_words(now)} in place of {model_words(was)}."
        details = setting_place(was, new.model if old.model else now)
        yield Change(subject_of(new), "changed", "medium", wording, details, cause="model")


def _default_agent(before: Side, after: Side) -> Iterator[Change]:
    old, new = default_agent(before.analysis), default_agent(after.analysis)
    was, now = (quoted(agent.name) if agent else "no agent" for agent in (old, new))
    if was != now:
        yield Change(
            Subject("config", "default_agent"),
            "changed",
            "high" if is_stronger(before, old, after, new) else "medium",
            f"A new session now starts with {now} in place of {was}.",
            setting_place(before.harness.default_agent, after.harness.default_agent),
        )
