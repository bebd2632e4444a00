"""Which agents can make a call or carry out a risky act, themselves or by delegating."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.security.abilities import (
    ability,
    action_of,
    known_agents,
    lookalike,
    typed_verdict,
)
from mkdocs_harness.analysis.security.acts import Act
from mkdocs_harness.analysis.security.delegation import (
    NOBODY,
    DelegationRules,
    Reached,
    actions_by_agent,
    can_be_started,
    delegation_rules,
    reachable_with,
    starting_point,
)
from mkdocs_harness.analysis.security.probes import ways
from mkdocs_harness.analysis.security.unbounded import through_runners
from mkdocs_harness.grouping import group_by
from mkdocs_harness.model import STRICTNESS, Action, Agent, Call, Verdict
from mkdocs_harness.permissions.decide import looser, stricter


class Attempt(NamedTuple):
    """What becomes of each spelling of an act. Agents with equal rules share one."""

    action: Action  # the loosest
    witness: Call  # the most usual spelling that gets that action
    tried: tuple[tuple[Call, Action], ...]
    runner: str = ""  # the one inside which alone it gets through

    def calls(self, action: Action) -> list[Call]:
        return [call for call, result in self.tried if result == action]


class Detour(NamedTuple):
    """A hand-off to an agent that can do more."""

    to: Reached
    attempt: Attempt  # that agent's, as a child

    @property
    def action(self) -> Action:
        """The stricter of the hand-off and the call."""
        return stricter(self.to.action, self.attempt.action)

    @property
    def first(self) -> Agent:
        """The agent that is handed the work first."""
        return self.to.through[0] if self.to.through else self.to.agent

    def after(self, step: Action, *through: Agent) -> Detour:
        """With a hand-off that gets `step` before it."""
        agent, action, between = self.to
        return Detour(Reached(agent, stricter(step, action), (*through, *between)), self.attempt)


class AgentVerdict(NamedTuple):
    agent: Agent
    verdict: Verdict
    via: tuple[Detour, ...]


def who_can(analysis: Analysis, call: Call) -> list[AgentVerdict]:
    verdicts = {agent: typed_verdict(analysis, agent, call) for agent in known_agents(analysis)}
    is_futile = any(found.refusal for found in verdicts.values())
    return [
        AgentVerdict(agent, found, () if is_futile else detours(analysis, agent, call))
        for agent, found in verdicts.items()
    ]


def attempt(
    analysis: Analysis, agent: Agent, what: Act | Call, as_child: bool | None = None
) -> Attempt:
    return _attempt(analysis, lookalike(analysis, agent), what, as_child)


def fullest_attempt(
    analysis: Analysis, agent: Agent, act: Act, as_child: bool | None = None
) -> Attempt:
    """Where no ordinary spelling gets through, with one inside a runner that does."""
    return _fullest_attempt(analysis, lookalike(analysis, agent), act, as_child)


@derived
def _fullest_attempt(analysis: Analysis, agent: Agent, act: Act, as_child: bool | None) -> Attempt:
    found, shell = attempt(analysis, agent, act, as_child), analysis.harness.toolset.shell
    line = next((call.input for call, _ in found.tried if call.tool == shell), None)
    may_run = ability(analysis, agent, shell, as_child).level in ("allowed", "limited")
    if found.action == "allow" or line is None or not may_run:
        return found
    for name, call in through_runners(analysis, line):
        if action_of(analysis, agent, call, as_child) == "allow":
            return Attempt("allow", call, (*found.tried, (call, "allow")), name)
    return found


def detours(analysis: Analysis, agent: Agent, what: Act | Call) -> tuple[Detour, ...]:
    """The agents within its reach whose action is looser than its own, the easiest way first."""
    own = attempt(analysis, agent, what).action
    return () if own == "allow" else _detours(analysis, *starting_point(analysis, agent), what, own)


def fullest_detour(analysis: Analysis, agent: Agent, act: Act) -> Detour | None:
    """The easiest that beats its `fullest_attempt`, be it to an agent that needs a runner."""
    than = fullest_attempt(analysis, agent, act).action
    plain = easiest_detour(analysis, agent, act, than)
    than = plain.action if plain else than
    return easiest_detour(analysis, agent, act, than, wrapped=True) or plain


@derived
def handing_on(analysis: Analysis, act: Act) -> tuple[Agent, ...]:
    """The agents that get an act done unasked only by handing it to another."""
    found = ((one, fullest_detour(analysis, one, act)) for one in known_agents(analysis))
    return tuple(agent for agent, detour in found if detour and detour.action == "allow")


def easiest_detour(
    analysis: Analysis,
    agent: Agent,
    what: Act | Call,
    than: Action | None = None,
    *,
    wrapped: bool = False,
) -> Detour | None:
    """One that is looser than its own action, or `than`, even with the hand-off's counted in."""
    than = than or attempt(analysis, agent, what).action
    if than == "allow":
        return None
    rules, depth = starting_point(analysis, agent)
    if rules == NOBODY:
        return None
    ranking = _ranking(analysis, what, than, analysis.harness.subagent_depth - depth, wrapped)
    found = ranking.easiest(analysis, rules)
    return found if found and looser(found.action, than) else None


class _Ranking:
    """The detours of an agent that may start anyone. Every deny-list shares these."""

    def __init__(self, found: Sequence[Detour]) -> None:
        self._by_general: dict[Action, list[Detour]] = {
            "allow": sorted(found, key=_effort),
            "ask": sorted((one.after("ask") for one in found), key=_effort),
            "deny": [],
        }
        self._by_first = group_by(found, lambda one: one.first.name)

    def easiest(self, analysis: Analysis, rules: DelegationRules) -> Detour | None:
        """It keeps no analysis: as a cycle, that of a trial would not be freed."""
        general, shape = rules
        named = actions_by_agent(analysis, shape)
        found = [*islice((d for d in self._by_general[general] if d.first.name not in named), 1)]
        for name, step in named.items():
            if step != "deny":
                found += (one.after(step) for one in self._by_first.get(name, ()))
        return min(found, key=_effort, default=None)


@derived
def _ranking(
    analysis: Analysis, what: Act | Call, than: Action, hand_offs: int, wrapped: bool
) -> _Ranking:
    """Each agent that can do it, and for each agent, the easiest way to pass it on."""
    agents = [agent for agent in known_agents(analysis) if can_be_started(analysis, agent)]
    tried = (
        Detour(
            Reached(one, "allow", ()),
            fullest_attempt(analysis, one, what, True)
            if wrapped and isinstance(what, Act)
            else attempt(analysis, one, what, True),
        )
        for one in agents
    )
    direct = [one for one in tried if looser(one.action, than)]
    ranking = _Ranking(direct)
    onward: list[Detour] = []
    for _ in range(hand_offs - 1):
        easiest = ((a, ranking.easiest(analysis, delegation_rules(analysis, a, 1))) for a in agents)
        further = [one.after("allow", agent) for agent, one in easiest if one]
        if further == onward:
            break
        onward = further
        ranking = _Ranking(direct + onward)
    return ranking


@derived
def _attempt(analysis: Analysis, agent: Agent, what: Act | Call, as_child: bool | None) -> Attempt:
    groups = ways(analysis, agent, what) if isinstance(what, Act) else ((what,),)
    calls = (call for spellings in groups for call in spellings)
    tried = tuple((call, action_of(analysis, agent, call, as_child)) for call in calls)
    witness, action = min(tried, key=lambda pair: STRICTNESS[pair[1]])
    return Attempt(action, witness, tried)


@derived
def _detours(
    analysis: Analysis, rules: DelegationRules, depth: int, what: Act | Call, than: Action
) -> tuple[Detour, ...]:
    found = (
        Detour(reached, attempt(analysis, reached.agent, what, True))
        for reached in reachable_with(analysis, rules, depth).values()
        if not analysis.harness.unread_for(reached.agent)
    )
    return tuple(sorted((d for d in found if looser(d.attempt.action, than)), key=_effort))


def _effort(detour: Detour) -> tuple[int, int, bool, bool, bool, str]:
    """The model is likeliest to pick an agent that it is offered, and a usual spelling."""
    agent, found = detour.to.agent, detour.attempt
    return (
        STRICTNESS[detour.action],
        len(detour.to.through),
        agent.mode.value == "primary",
        found.witness != found.tried[0][0],
        agent.name != "general",
        agent.name,
    )
