"""The whole answer to "who can ...?", for a typed call or for a risky act."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.generations.answers import OtherAnswers, other_answers
from mkdocs_harness.analysis.personal import Decided, own_share
from mkdocs_harness.analysis.security.abilities import known_agents, verdict, visible_agents
from mkdocs_harness.analysis.security.acts import Act
from mkdocs_harness.analysis.security.caveats import common_caveats, on_the_unbounded, switched_off
from mkdocs_harness.analysis.security.probes import act_of, tried_every_input
from mkdocs_harness.analysis.security.who_can import AgentVerdict, attempt, detours, who_can
from mkdocs_harness.model import STRICTNESS, Action, Agent, Call, Harness, Unread, Verdict
from mkdocs_harness.permissions.decide import looser


class Spelling(NamedTuple):
    """Another call for the same act, which is looser for some agents than the one asked about."""

    act: Act
    call: Call
    action: Action
    agents: tuple[Agent, ...]


class Answers(NamedTuple):
    harness: Harness
    what: Act | Call
    agents: Sequence[AgentVerdict]  # for an act, each verdict is on the agent's loosest spelling
    unknown: Mapping[str, Unread]  # by agent
    notes: Sequence[str]
    spellings: Sequence[Spelling] = ()
    others: OtherAnswers = OtherAnswers()  # their notes are among `notes` too
    decided: Mapping[str, Decided] = {}  # by agent, under `--personal`


def answers(analysis: Analysis, what: Act | Call) -> Answers:
    found = _own_answers(analysis, what)
    others = other_answers(analysis, (one.agent for one in found.agents), found.what)
    return found._replace(notes=[*others.notes, *found.notes], others=others)


def _own_answers(analysis: Analysis, what: Act | Call) -> Answers:
    harness = analysis.harness
    unread = ((agent.name, harness.unread_for(agent)) for agent in visible_agents(analysis))
    unknown = {name: why for name, why in unread if why}
    if isinstance(what, Act):
        return _for_act(analysis, what._replace(every_input=True), unknown)
    found = who_can(analysis, what)
    if off := switched_off(harness, what):
        withheld = Verdict(what, "deny", None, hidden=True)
        found = [AgentVerdict(one.agent, withheld, ()) for one in found]
        return Answers(harness, what, found, unknown, [off])
    spellings = other_spellings(analysis, what, {one.agent: one.verdict.action for one in found})
    return Answers(harness, what, found, unknown, common_caveats(analysis, what), spellings)


def beside_the_teams(found: Answers, mine: Analysis, team: Analysis) -> Answers:
    verdicts = {one.agent.name: one.verdict for one in found.agents}
    decided, notes = own_share(mine, team, found.what, verdicts)
    return found._replace(decided=decided, notes=[*notes, *found.notes])


def other_spellings(
    analysis: Analysis, call: Call, actions: Mapping[Agent, Action]
) -> list[Spelling]:
    """`actions` is what each agent gets for the call. The loosest come first, then the usual."""
    limited = {agent: action for agent, action in actions.items() if action != "allow"}
    act = act_of(analysis, call) if limited else None
    if act is None:
        return []
    found: dict[tuple[Call, Action], list[Agent]] = {}
    for agent, own in limited.items():
        for other, action in dict.fromkeys(attempt(analysis, agent, act).tried):
            if looser(action, own):
                found.setdefault((other, action), []).append(agent)
    spellings = (Spelling(act, *key, tuple(agents)) for key, agents in found.items())
    return sorted(spellings, key=lambda one: (STRICTNESS[one.action], -len(one.agents)))


def _for_act(analysis: Analysis, act: Act, unknown: dict[str, Unread]) -> Answers:
    found = []
    tools: dict[str, Call] = {}  # a call of each tool that can do it
    for agent in known_agents(analysis):
        tried = attempt(analysis, agent, act)
        tools |= {call.tool: call for call, _ in tried.tried if call.tool not in tools}
        if tried.action == "allow" or tried_every_input(analysis, agent, act):
            loosest = verdict(analysis, agent, tried.witness)
            found.append(AgentVerdict(agent, loosest, detours(analysis, agent, act)))
        else:
            cause = "The rules are too intricate to try every input."
            places = (rule.source for rule in reversed(agent.permissions) if rule.source)
            unknown[agent.name] = Unread(agent.name, next(places), cause)
    notes = (note for call in tools.values() for note in common_caveats(analysis, call))
    stopped = [one.agent for one in found if one.verdict.action != "allow"]
    every_note = [*dict.fromkeys(notes), *on_the_unbounded(analysis, stopped)]
    return Answers(analysis.harness, act, found, unknown, every_note)
