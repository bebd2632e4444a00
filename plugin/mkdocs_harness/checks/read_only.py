"""Agents that are called read-only, and can change things."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.claims import Claim, read_only_claims
from mkdocs_harness.analysis.links import links_from
from mkdocs_harness.analysis.security.abilities import ability, mcp_tools, visible_agents
from mkdocs_harness.analysis.security.probes import source_file
from mkdocs_harness.analysis.security.tiers import tier
from mkdocs_harness.analysis.security.ways_round import own_ways
from mkdocs_harness.checks.finding import Evidence, Facts, Finding, check, joined
from mkdocs_harness.checks.loading import lost_frontmatter, problems
from mkdocs_harness.checks.wording import quotation, quoted
from mkdocs_harness.language.tokens import has_word
from mkdocs_harness.model import Agent, Call, McpServer, Permission

_Way = Literal["edit", "shell", "redirect", "unchecked", "server"]

_POWERS: dict[str, str] = {
    "edit": "may edit files without asking",
    "shell": "has an open shell, and so changes files without asking",
    "redirect": "has an allow-list of commands through which a redirect writes files",
    "unchecked": "has a shell, in which OpenCode never checks some redirects",
    "server": "may use every tool of an MCP server",
}
_FIXES: dict[str, str] = {
    "edit": "Deny `edit`, and allow only the shell commands that are needed.",
    "shell": "Limit the shell to the commands that are needed. Denying `edit` does not limit it.",
    "redirect": "Its shell rules must stop redirects too.",
    "unchecked": "No pattern stops that. Only denying the whole shell does.",
    "server": "Deny that server's tools, then allow those that only read.",
}
# Words in the names of well-known servers. What any other's tools do is not known.
_WRITING_SERVERS = ("filesystem", "serena", "desktop-commander", "github", "gitlab", "morph")
_READING_SERVERS = (
    "context7",
    "docs",
    "(?:web)?search",
    "exa",
    "grep",
    "(?:deep)?wiki",
    "[a-z]*thinking",
    "fetch",
)


class _Opening(NamedTuple):
    way: _Way
    call: Call  # that gets through
    rule: Permission | None


def _sum_up(_analysis: Analysis, findings: Sequence[Finding]) -> Finding:
    names = list(dict.fromkeys(finding.blocks[0].id for finding in findings))
    others = f" The same goes for {quoted(names[1:])}." if names[1:] else ""
    return joined(findings)._replace(message=findings[0].message + others)


@check(
    id="false-read-only",
    title="A read-only agent that can write",
    topic="promises",
    severity="warning",
    about="An agent that its description, its prompt or another text calls read-only, while it may "
    "edit files, has an open shell, can redirect an allowed command into a file, or has the tools "
    "of an MCP server that writes. A prompt only asks; a permission enforces. A bare `> file`, "
    "which OpenCode never checks, is a note. So is a server whose tools are not known, and an "
    "agent that is only told to write no code.",
    summarise=_sum_up,
)
def false_read_only(analysis: Analysis) -> Iterator[Finding]:
    ignored = problems(analysis, "restriction-ignored")
    misspelt = {one.block: one for one in ignored if one.subject in ("permission", "permissions")}
    for agent in visible_agents(analysis):
        openings = list(_openings(analysis, agent))
        claims = read_only_claims(analysis, agent) if openings else []
        for opening in openings if claims else ():
            finding = _finding(analysis, agent, opening, claims)
            if problem := misspelt.get(agent.key):
                fix = f"{problem.remedy} The limits under its `{problem.subject}` do not count now."
                finding = finding._replace(fix=fix, severity="note")
            yield finding._replace(muted=agent.name in lost_frontmatter(analysis))


def _openings(analysis: Analysis, agent: Agent) -> Iterator[_Opening]:
    """The widest way to change a file. Servers are only worth naming once that is closed."""
    edit, shell, _ = tier(analysis, agent)
    if edit == "open":
        yield _Opening(
            "edit", Call("edit", source_file(analysis)), ability(analysis, agent, "edit").rule
        )
        return
    kinds = ("shell-write", "bare-redirect")
    ways = (way for way in own_ways(analysis, agent) if way.kind in kinds and way.action == "allow")
    if way := next(ways, None):
        # No rule sees a redirect that stands alone, or at the end of a pipe.
        is_unchecked = way.kind == "bare-redirect" or " | " in way.witness.input
        kind: _Way = "unchecked" if is_unchecked else "redirect"
        yield _Opening("shell" if shell == "open" else kind, way.witness, way.rule)
    for tool, server in mcp_tools(analysis).items() if shell != "open" else ():
        able = ability(analysis, agent, tool)
        is_open = able.general == "allow" and not able.exceptions
        if is_open and not _is_one_of(analysis.harness.mcp[server], _READING_SERVERS):
            yield _Opening("server", Call(tool), able.rule)


def _is_one_of(server: McpServer, words: Sequence[str]) -> bool:
    written = " ".join((server.name, server.url or "", *server.command)).lower()
    return any(re.search(rf"(?<![a-z]){word}(?![a-z])", written) for word in words)


def _finding(analysis: Analysis, agent: Agent, opening: _Opening, claims: list[Claim]) -> Finding:
    way, call, rule = opening
    is_explicit = any(claim.kind == "read-only" for claim in claims)
    promise = "is called read-only" if is_explicit else "is told to change no file"
    example = {"edit": "", "server": f": `{call.tool}`"}.get(way, f", as in `{call.input}`")
    return Finding(
        subject=f"{agent.name}: {call.tool}",
        message=f"`{agent.name}` {promise}, but {_POWERS[way]}{example}.",
        fix=_FIXES[way],
        evidence=(
            *_grant(agent, opening),
            *(quotation(one.source, one.sentence) for one in claims),
        ),
        blocks=(agent.key,),
        severity=None if _is_sure(analysis, agent, opening, claims) else "note",
        cause=way,
        facts=Facts(
            agent=agent,
            rules=(rule,) if rule else (),
            calls=(call,),
            quotation=quotation(claims[0].source, claims[0].sentence),
            certain=f"`{agent.name}` {_POWERS[way]}{example}.",
        ),
    )


def _is_sure(analysis: Analysis, agent: Agent, opening: _Opening, claims: list[Claim]) -> bool:
    is_explicit = any(claim.kind == "read-only" for claim in claims)
    if opening.way == "edit":
        # One that writes no code may write plans, and one that is given `edit` has it on purpose.
        is_given = opening.rule is not None and opening.rule.origin == "agent"
        is_of_all = not all(has_word(claim.sentence, "program_text") for claim in claims)
        saves = any(link.kind == "writes" for link in links_from(analysis, agent))
        return not saves and (is_explicit or (is_of_all and not is_given))
    if opening.way == "server":
        server = analysis.harness.mcp[mcp_tools(analysis)[opening.call.tool]]
        return is_explicit and _is_one_of(server, _WRITING_SERVERS)
    # Whoever only says to change no file, and leaves the shell, may want it to run tests.
    return is_explicit and opening.way != "unchecked"


def _grant(agent: Agent, opening: _Opening) -> Iterator[Evidence]:
    tool, rule = opening.call.tool, opening.rule
    if rule and rule.source:
        yield Evidence(rule.source, f"This allows it to `{agent.name}`.")
    elif agent.source:
        yield Evidence(agent.source, f"Nothing denies `{tool}` to `{agent.name}`.")
