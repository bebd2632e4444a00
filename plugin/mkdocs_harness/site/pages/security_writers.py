"""Agents that seem unable to change a file, and can."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.claims import read_only_claims
from mkdocs_harness.analysis.first_day import writing
from mkdocs_harness.analysis.security.acts import EDIT_SOURCE
from mkdocs_harness.analysis.security.ways_round import WayRound, ways_round
from mkdocs_harness.checks.finding import Finding
from mkdocs_harness.checks.read_only import false_read_only
from mkdocs_harness.checks.running import found_by
from mkdocs_harness.model import Agent
from mkdocs_harness.outsiders.view import unless_withheld
from mkdocs_harness.site.handbook import Handbook
from mkdocs_harness.site.markup import Badge

NOT_READ_ONLY = Badge("not read-only", "danger")
HANDS_ON = Badge("writes by delegating", "warning")


class Writers(NamedTuple):
    """All are empty for outsiders. A waiver hides none, since the fact stands."""

    called_read_only: dict[Agent, Finding]
    handing_on: dict[Agent, WayRound]
    told_to_refrain: dict[Agent, Finding]  # from some edits, and perhaps meant to make others

    def marks(self, agent: Agent) -> tuple[Badge, ...]:
        found = {NOT_READ_ONLY: agent in self.called_read_only, HANDS_ON: agent in self.handing_on}
        return tuple(mark for mark, applies in found.items() if applies)


def writers(book: Handbook) -> Writers:
    ways = unless_withheld(ways_round, book.analysis)
    if ways is None:
        return Writers({}, {}, {})
    claimed = {a: one for a, one in _called_read_only(book.analysis) if a in book.kinds}
    doubtful = {a: one for a, one in claimed.items() if _may_be_meant(book.analysis, a, one)}
    sure = {agent: one for agent, one in claimed.items() if agent not in doubtful}
    handed = (way for way in ways if way.kind == "delegation" and way.act is EDIT_SOURCE)
    return Writers(sure, {way.agent: way for way in handed}, doubtful)


def _may_be_meant(analysis: Analysis, agent: Agent, finding: Finding) -> bool:
    """As for one that is to write documents and no code: nobody calls it read-only."""
    claims = read_only_claims(analysis, agent)
    is_called_so = any(one.kind == "read-only" and one.is_plain for one in claims)
    return finding.cause in ("edit", "code") and finding.severity == "note" and not is_called_so


def kept_read_only(book: Handbook) -> list[Agent]:
    """Called read-only, with no way found to write: by a tool, a server or another agent."""
    analysis = book.analysis
    if unless_withheld(ways_round, analysis) is None:
        return []
    doubted = {finding.blocks[0] for finding in found_by(analysis, false_read_only)}
    known = (one for one in book.agents if one.key not in doubted and not book.unread_for(one))
    return [a for a in known if writing(analysis, a) == "no" and read_only_claims(analysis, a)]


def _called_read_only(analysis: Analysis) -> Iterator[tuple[Agent, Finding]]:
    """Not for an MCP server's tools, of which nobody knows whether they write."""
    for finding in reversed(found_by(analysis, false_read_only)):
        if finding.cause != "server" and not finding.cause.startswith("unclaimed"):
            yield analysis.harness.agents[finding.blocks[0].id], finding
