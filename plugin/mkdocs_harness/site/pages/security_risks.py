"""What the pages about risky acts are given. Agents with equal answers share a row."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.commands import default_agent
from mkdocs_harness.analysis.security.abilities import known_agents
from mkdocs_harness.analysis.security.acts import ACTS, EVERYDAY, READ_ENV, Act
from mkdocs_harness.analysis.security.defences import (
    Defence,
    Prohibition,
    defence,
    interceptors,
    opaque_plugins,
    prohibitions,
)
from mkdocs_harness.analysis.security.tiers import tiers
from mkdocs_harness.analysis.security.unbounded import unjudged_in_reach
from mkdocs_harness.analysis.security.uneven_limits import uneven_limits
from mkdocs_harness.analysis.security.ways_round import (
    WayKind,
    WayRound,
    escaping_agents,
    unchecked_injections,
    ways_round,
)
from mkdocs_harness.analysis.security.who_can import fullest_attempt, fullest_detour, handing_on
from mkdocs_harness.grouping import group_by
from mkdocs_harness.model import STRICTNESS, Action, Agent, Call, Toolset
from mkdocs_harness.site import markup
from mkdocs_harness.site.handbook import Handbook
from mkdocs_harness.site.markup import Badge, Safe
from mkdocs_harness.site.pages.blocks import Context

# For a risky act, it is "yes" that calls for attention.
_CAN = {"allow": Badge("yes", "danger"), "ask": Badge("asks", "warning"), "deny": Badge("no", "ok")}


class ActCell(NamedTuple):
    """One cell of the table of agents by acts."""

    action: Action
    partly: bool  # the most usual spelling is stopped, and another is allowed
    delegated: bool  # another agent would get a looser one
    unjudged: tuple[str, ...]  # tools that may do it, where nothing else is seen to
    runner: str  # inside which it gets through, where no ordinary spelling does
    witness: Call | None = None  # of "some ways"

    @property
    def answer(self) -> Safe:
        if self.action == "deny" and self.delegated:
            return markup.badge("not itself", "warning")
        if self.action == "deny" and self.unjudged:
            return markup.certainty("unknown")
        return markup.badge(*_CAN[self.action])

    @property
    def asides(self) -> Iterator[Safe]:
        if self.runner:
            yield Safe(f"wrapped in {markup.code(self.runner)}")
        elif self.witness:
            yield Safe(f"some ways, as {markup.code(self.witness.input)}")
        elif self.partly:
            yield Safe("some ways")
        if self.delegated:
            yield Safe("can delegate")


def who_can(book: Handbook) -> Context:
    analysis = book.analysis
    agents = [agent for members in tiers(analysis).values() for agent in members]
    agents.sort(key=lambda agent: agent is not default_agent(analysis))
    acts = ACTS.values()
    found = [defence(analysis, act) for act in acts]
    return {
        "agents": agents,
        "rows": group_by(agents, lambda agent: tuple(_cell(analysis, agent, act) for act in acts)),
        "acts": [(one, _answers(analysis, agents, one.act)) for one in found],
        "open_acts": [one.act.phrase for one in found if one.exposed],
        "is_intercepted": any(one.unknown for one in found),
        "everyday": EVERYDAY,
        "handing_on": partial(handing_on, analysis),
        "unjudged": partial(unjudged_in_reach, analysis),
        "opaque": opaque_plugins(analysis),
        "everyday_rows": group_by(
            agents, lambda agent: tuple(_cell(analysis, agent, act) for act in EVERYDAY)
        ),
    }


def ways(book: Handbook) -> Context:
    analysis = book.analysis
    injections = sorted(
        (one for one in unchecked_injections(analysis) if book.quotes(one.source)),
        key=lambda one: (not one.takes_arguments, -STRICTNESS[one.action or "allow"]),
    )
    kinds = group_by(ways_round(analysis), lambda way: way.kind)
    return {
        "affected": len(escaping_agents(analysis)),
        "kinds": {kind: list(group_by(found, _row).values()) for kind, found in kinds.items()},
        "about": _about_ways(book.harness.toolset),
        "injections": group_by(injections, lambda one: one.command),
        "interceptors": partial(interceptors, analysis),
    }


def _about_ways(toolset: Toolset) -> dict[WayKind, tuple[str, str]]:
    return {
        "erased-deny": (
            "A deny is erased",
            "The last matching rule wins, so a wide allow in a later layer undoes the denies "
            "before it. Repeat the denies after the allow, or narrow it.",
        ),
        "shell-write": (
            "The shell writes files",
            "`edit` rules do not apply to the shell, and any allowed command writes a file once "
            f"its output is redirected. Only `{toolset.shell}: deny` closes this.",
        ),
        "respelling": (
            "Another spelling gets through",
            "A deny matches the text as typed, not what it does. An allow-list holds better than "
            "more denies.",
        ),
        "delegation": (
            "Another agent does it",
            "A subagent runs on its own rules, and inherits none of its caller's. Limit "
            f"`{toolset.delegate}` to agents that are as restricted as the caller.",
        ),
        "bare-redirect": (
            "A bare redirect empties a file",
            "A line with no command that is checked meets no rule, so it runs whenever the shell "
            "is offered at all.",
        ),
        "unchecked-tool": (
            "A tool is never checked",
            f"No rule sees a call of `{toolset.execute}` or of OpenCode's own `opencode_*` tools, "
            "which create a git worktree and move the session, unasked. Hiding the first only has "
            "the others offered directly. Deny both by name.",
        ),
        "exemption": (
            "Exempt from a global deny",
            "These rules name what they allow, so they are probably meant. A global deny does not "
            "bind these agents.",
        ),
    }


def defences(book: Handbook) -> Context:
    analysis = book.analysis
    loudest_first = sorted(prohibitions(analysis), key=lambda one: one.heard != "always")
    unenforced = (one for one in loudest_first if one.unenforced)
    found = [defence(analysis, act) for act in ACTS.values()]
    return {
        "defences": [(one, *_sentences(one)) for one in found],
        "handing_on": partial(handing_on, analysis),
        "closed_acts": [one.act.phrase for one in found if not one.exposed],
        "unenforced": [
            (said, _addressed(said)) for said in group_by(unenforced, lambda one: one.call).values()
        ],
        "uneven": uneven_limits(analysis),
        "opaque": opaque_plugins(analysis),
        "unjudged": unjudged_in_reach(analysis, known_agents(analysis)),
    }


def _sentences(found: Defence) -> tuple[int, list[list[Prohibition]]]:
    """How many against an act may reach a model, and all of them by their text."""
    by_text = group_by(found.soft, lambda one: one.block.key)
    return sum(one.heard != "never" for one in found.soft), [by_text[k] for k in sorted(by_text)]


def _addressed(said: list[Prohibition]) -> Sequence[Agent]:
    """A document speaks to each agent, so its list already holds those of all the prompts."""
    to_all = (one.unenforced for one in said if one.heard != "prompt")
    return next(to_all, None) or list(dict.fromkeys(one.unenforced[0] for one in said))


def _cell(analysis: Analysis, agent: Agent, act: Act) -> ActCell:
    found = fullest_attempt(analysis, agent, act)
    # Where the most usual spelling gets through, it is no comfort that a rarer one is stopped.
    partly = found.action == "allow" and found.tried[0][1] != "allow"
    is_delegated = fullest_detour(analysis, agent, act) is not None
    unjudged = () if found.action == "allow" else unjudged_in_reach(analysis, [agent])
    witness = found.witness if partly and act in (*EVERYDAY, READ_ENV) else None
    return ActCell(found.action, partly, is_delegated, unjudged, found.runner, witness)


def _answers(analysis: Analysis, agents: list[Agent], act: Act) -> list[Any]:
    """Each different attempt and easiest detour, with its agents; the loosest first."""
    tried = {agent: fullest_attempt(analysis, agent, act) for agent in agents}
    groups = group_by(agents, lambda a: (tried[a], fullest_detour(analysis, a, act)))
    return sorted(groups.items(), key=lambda group: STRICTNESS[group[0][0].action])


def _row(way: WayRound) -> Hashable:
    limits = tuple(rule.identity for rule in way.limits)
    rule = way.rule.identity if way.rule and way.kind in ("erased-deny", "exemption") else None
    return limits, rule, way.stopped, way.witness, way.action, way.others, way.via
