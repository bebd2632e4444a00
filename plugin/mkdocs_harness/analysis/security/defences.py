"""What stands against each risky act: permissions (hard), prose (soft) and plugins (unknown)."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.names.lookup import reading_of
from mkdocs_harness.analysis.names.reach import State, reach
from mkdocs_harness.analysis.plugins import hooks_that, loaded_plugins
from mkdocs_harness.analysis.security.abilities import (
    action_of,
    known_agents,
    lookalike,
    own_copy,
    verdict,
)
from mkdocs_harness.analysis.security.acts import Act
from mkdocs_harness.analysis.security.probes import ways
from mkdocs_harness.analysis.security.prohibitions import addressees, forbidden_in, worded_bans_in
from mkdocs_harness.analysis.security.uneven_limits import guarded_lines
from mkdocs_harness.analysis.security.who_can import attempt, fullest_attempt
from mkdocs_harness.model import Agent, Block, Call, Document, Hook, Permission, Plugin, Source
from mkdocs_harness.permissions.wildcards import matches

# When a text gets to a model: as an agent's own prompt, or else as `reach` says.
Heard = Literal["prompt"] | State


class HardLayer(NamedTuple):
    """One rule, perhaps written out for several agents."""

    rules: tuple[Permission, ...]  # one for each place where it is written
    agents: tuple[Agent, ...]
    stops: tuple[Call, ...]


class Prohibition(NamedTuple):
    block: Block
    source: Source
    sentence: str
    call: Call  # what it forbids
    act: Act | None
    heard: Heard
    unenforced: tuple[Agent, ...]  # those whom it addresses, and who get the call without asking
    only: Agent | None = None  # the one agent that it addresses


class Interceptor(NamedTuple):
    """A plugin's hook that sees tool calls, and can block or rewrite them."""

    plugin: Plugin
    hook: Hook


class Defence(NamedTuple):
    act: Act
    hard: tuple[HardLayer, ...]
    soft: tuple[Prohibition, ...]
    unknown: tuple[Interceptor, ...]
    exposed: tuple[Agent, ...]  # some spelling is allowed for them, whatever the hard layers stop


@derived
def defence(analysis: Analysis, act: Act) -> Defence:
    agents = known_agents(analysis)
    tools = {
        call.tool for agent in agents[:1] for way in ways(analysis, agent, act) for call in way
    }
    return Defence(
        act,
        _hard_layers(analysis, act),
        tuple(one for one in prohibitions(analysis) if one.act == act),
        tuple(one for one in interceptors(analysis) if any(_sees(analysis, one, t) for t in tools)),
        tuple(one for one in agents if fullest_attempt(analysis, one, act).action == "allow"),
    )


@derived
def interceptors(analysis: Analysis, tool: str | None = None) -> tuple[Interceptor, ...]:
    """Each that may change a verdict or, given a tool, a verdict on that tool."""
    found = (
        Interceptor(plugin, hook)
        for plugin in loaded_plugins(analysis)
        for hook in hooks_that(analysis, plugin, "intercepts")
    )
    return tuple(one for one in found if tool is None or _sees(analysis, one, tool))


def _sees(analysis: Analysis, interceptor: Interceptor, tool: str) -> bool:
    """Whether its code tests for this tool, or for none in particular."""
    permission_of, tested = analysis.harness.toolset.permission_of, interceptor.hook.tools
    return not tested or any(matches(permission_of(name), permission_of(tool)) for name in tested)


def opaque_plugins(analysis: Analysis) -> tuple[Plugin, ...]:
    """Those whose code is not here to read, or that can rewrite the config as it loads."""
    return tuple(
        plugin
        for plugin in loaded_plugins(analysis)
        if plugin.partial or not plugin.readable or hooks_that(analysis, plugin, "configures")
    )


@derived
def prohibitions(analysis: Analysis) -> tuple[Prohibition, ...]:
    """What instructions, rules and agents' prompts forbid, and whether anything enforces it."""
    documents = analysis.harness.documents.values()
    blocks = [d for d in documents if d.kind in ("rule", "instructions") or d.loading == "always"]
    found = (_prohibitions(analysis, block) for block in (*blocks, *known_agents(analysis)))
    return tuple(one for of_block in found for one in of_block)


def _prohibitions(analysis: Analysis, block: Block) -> Iterator[Prohibition]:
    if block.text is None:
        return
    reading = reading_of(analysis, block.text.content)
    bans = (*forbidden_in(reading), *worded_bans_in(reading, guarded_lines(analysis)))
    for line, sentence, command, act in bans:
        everyone = known_agents(analysis)
        audience = (block,) if isinstance(block, Agent) else addressees(reading, line, everyone)
        if not audience:
            return
        call = Call(analysis.harness.toolset.shell, command or "")
        if command is None and act:
            call = ways(analysis, audience[0], act)[0][0]
        if audience is everyone:
            free = _allowed(analysis, call)
        else:
            free = tuple(one for one in audience if action_of(analysis, one, call) == "allow")
        source = block.text.source_at(line)
        only = None if audience is everyone else audience[0]
        yield Prohibition(block, source, sentence, call, act, _heard(analysis, block), free, only)


def _heard(analysis: Analysis, block: Block) -> Heard:
    return reach(analysis, block).state if isinstance(block, Document) else "prompt"


@derived
def _allowed(analysis: Analysis, call: Call) -> tuple[Agent, ...]:
    agents = known_agents(analysis)
    return tuple(agent for agent in agents if action_of(analysis, agent, call) == "allow")


def _hard_layers(analysis: Analysis, act: Act) -> tuple[HardLayer, ...]:
    # Dicts stand in for sets that keep their order.
    layers: dict[object, tuple[dict[Permission, None], list[Agent], dict[Call, None]]] = {}
    for agent in known_agents(analysis):
        for rule, calls in _stoppers(analysis, lookalike(analysis, agent), act).items():
            rules, agents, stops = layers.setdefault(rule.identity, ({}, [], {}))
            rules[own_copy(analysis, agent, rule)] = None
            agents.append(agent)
            stops.update(dict.fromkeys(calls))
    found = (
        HardLayer((*rules,), (*agents,), (*stops,)) for rules, agents, stops in layers.values()
    )
    return tuple(sorted(found, key=lambda one: (one.rules[0].origin != "policy", -len(one.agents))))


@derived
def _stoppers(analysis: Analysis, agent: Agent, act: Act) -> dict[Permission, list[Call]]:
    found: dict[Permission, list[Call]] = {}
    for call, action in attempt(analysis, agent, act).tried:
        if action != "allow" and (rule := verdict(analysis, agent, call).rule):
            found.setdefault(rule, []).append(call)
    return found
