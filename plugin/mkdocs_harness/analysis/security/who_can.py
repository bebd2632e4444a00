"""Which agents can make a call or carry out a risky act, themselves or by delegating."""

from __future__ import annotations

from itertools import islice
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.security.abilities import action_of, lookalike, verdict, visible_agents
from mkdocs_harness.analysis.security.acts import Act
from mkdocs_harness.analysis.security.delegation import (
    Reached,
    TaskRules,
    named_by,
    reachable_with,
    starting_point,
)
from mkdocs_harness.analysis.security.spellings import ways
from mkdocs_harness.model import STRICTNESS, Action, Agent, Call, Verdict


class Attempt(NamedTuple):
    """What becomes of each spelling of an act. Agents with equal rules share one."""

    action: Action  # the loosest
    witness: Call  # the most usual spelling that gets that action
    tried: tuple[tuple[Call, Action], ...]

    def calls(self, action: Action) -> list[Call]:
        return [call for call, result in self.tried if result == action]


class Detour(NamedTuple):
    """A hand-off to an agent that can do more."""

    to: Reached
    attempt: Attempt  # that agent's, as a child

    @property
    def action(self) -> Action:
        """The stricter of the hand-off and the call."""
        return (
            self.to.action if looser(self.attempt.action, self.to.action) else self.attempt.action
        )


class Answer(NamedTuple):
    agent: Agent
    verdict: Verdict
    via: tuple[Detour, ...]


def looser(one: Action, other: Action) -> bool:
    return STRICTNESS[one] < STRICTNESS[other]


def who_can(analysis: Analysis, call: Call) -> list[Answer]:
    return [
        Answer(agent, verdict(analysis, agent, call), detours(analysis, agent, call))
        for agent in visible_agents(analysis)
    ]


def attempt(analysis: Analysis, agent: Agent, what: Act | Call, as_child: bool = False) -> Attempt:
    return _attempt(analysis, lookalike(analysis, agent), what, as_child)


def detours(analysis: Analysis, agent: Agent, what: Act | Call) -> tuple[Detour, ...]:
    """The agents within its reach whose action is looser than its own, the easiest way first."""
    own = attempt(analysis, agent, what).action
    return () if own == "allow" else _detours(analysis, *starting_point(analysis, agent), what, own)


def easiest_detour(
    analysis: Analysis, agent: Agent, what: Act | Call, than: Action | None = None
) -> Detour | None:
    """One that is looser than its own action, or `than`, even with the hand-off's counted in."""
    than = than or attempt(analysis, agent, what).action
    if than == "allow":
        return None
    (general, shape), depth = starting_point(analysis, agent)
    if general == "deny" or depth + 1 < analysis.harness.subagent_depth:
        found = _detours(analysis, (general, shape), depth, what, than)[:1]
    else:
        # Each deny-list reaches nearly everyone, so they all share one ranking of everyone.
        named = named_by(analysis, shape)
        everyone = _detours(analysis, (general, ()), depth, what, than)
        unnamed = islice((one for one in everyone if one.to.agent.name not in named), 1)
        found = (*unnamed, *_detours(analysis, ("deny", shape), depth, what, than)[:1])
    return min((one for one in found if looser(one.action, than)), key=_effort, default=None)


@derived
def _attempt(analysis: Analysis, agent: Agent, what: Act | Call, as_child: bool) -> Attempt:
    groups = ways(analysis, agent, what) if isinstance(what, Act) else ((what,),)
    calls = (call for spellings in groups for call in spellings)
    tried = tuple((call, action_of(analysis, agent, call, as_child)) for call in calls)
    witness, action = min(tried, key=lambda pair: STRICTNESS[pair[1]])
    return Attempt(action, witness, tried)


@derived
def _detours(
    analysis: Analysis, rules: TaskRules, depth: int, what: Act | Call, than: Action
) -> tuple[Detour, ...]:
    found = (
        Detour(reached, attempt(analysis, reached.agent, what, True))
        for reached in reachable_with(analysis, rules, depth).values()
    )
    return tuple(sorted((d for d in found if looser(d.attempt.action, than)), key=_effort))


def _effort(detour: Detour) -> tuple[int, int, bool, bool, bool]:
    """The model is likeliest to pick an agent that it is offered, and a usual spelling."""
    agent, found = detour.to.agent, detour.attempt
    return (
        STRICTNESS[detour.action],
        len(detour.to.through),
        agent.mode.value == "primary",
        found.witness != found.tried[0][0],
        agent.name != "general",
    )
