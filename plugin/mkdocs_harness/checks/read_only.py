"""Agents that are called read-only, and can change things."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.claims import Claim, read_only_claims
from mkdocs_harness.analysis.links import links_from
from mkdocs_harness.analysis.models import second_opinion
from mkdocs_harness.analysis.security.abilities import ability, mcp_tools, visible_agents
from mkdocs_harness.analysis.security.delegation import delegating
from mkdocs_harness.analysis.security.probes import source_file
from mkdocs_harness.analysis.security.tiers import tier
from mkdocs_harness.analysis.security.ways_round import erased_denies, own_ways
from mkdocs_harness.analysis.security.who_can import easiest_detour
from mkdocs_harness.checks.finding import Evidence, Facts, Finding, check, joined
from mkdocs_harness.checks.implied_needs import shell_lines_of
from mkdocs_harness.checks.layers import place_of
from mkdocs_harness.checks.loading import lost_frontmatter, problems
from mkdocs_harness.checks.wording import quotation, quoted
from mkdocs_harness.language.tokens import has_word
from mkdocs_harness.model import Agent, Call, McpServer, Permission

_Way = Literal["edit", "shell", "redirect", "unchecked", "server", "delegate"]

_POWERS: dict[str, str] = {
    "edit": "may edit files without asking",
    "shell": "has an open shell, and so changes files without asking",
    "redirect": "has an allow-list of commands through which a redirect writes files",
    "unchecked": "has a shell, in which OpenCode never checks some redirects",
    "server": "may use every tool of an MCP server",
    "delegate": "can have another agent change files",
}
_FIXES: dict[str, str] = {
    "edit": "Deny `edit`, and allow only the shell commands that are needed.",
    "shell": "Limit the shell to the commands that are needed. Denying `edit` does not limit it.",
    "redirect": "Its shell rules must stop redirects too.",
    "unchecked": "No pattern stops that. Only denying the whole shell does.",
    "server": "Deny that server's tools, then allow those that only read.",
    "delegate": "Limit whom it may delegate to. A subagent runs on its own rules.",
}
_NO_FILE = "is told to change no file"
_NO_CODE = "seems to be told to change no code"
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
    "edit files, has an open shell, or has the tools of an MCP server that writes. A prompt "
    "only asks; a permission enforces. A redirect into a file that gets through its shell rules "
    "is a note. So is a server whose tools are not known, an "
    "agent that is only told to write no code, one that is given `edit` and is "
    "called read-only only in passing, one whose own rule opens the shell for the commands that "
    "its prompt names, "
    "and one that can delegate to a writer. So is one "
    "that no text calls read-only: it is denied `edit` and keeps an open shell or such a delegate, "
    "or it is named as a reviewer and was left out when others were denied `edit`.",
    summarise=_sum_up,
)
def false_read_only(analysis: Analysis) -> Iterator[Finding]:
    ignored = problems(analysis, "restriction-ignored")
    misspelt = {one.block: one for one in ignored if one.subject in ("permission", "permissions")}
    for agent in visible_agents(analysis):
        openings = list(_openings(analysis, agent))
        claims = read_only_claims(analysis, agent) if openings else []
        if openings and _is_given_edit(openings[0]):  # its authors know that it writes
            claims = [one for one in claims if one.is_plain]
        is_called_so = any(one.kind == "read-only" for one in claims)
        for opening in openings if claims else ():
            if opening.way == "server" and not (is_called_so or _writes(analysis, opening)):
                continue
            finding = _finding(analysis, agent, opening, claims)
            if problem := misspelt.get(agent.key):
                fix = f"{problem.remedy} The limits under its `{problem.subject}` do not count now."
                finding = finding._replace(fix=fix, severity="note")
            is_repeat = opening.way == "edit" and _is_opened_with_plan(analysis, agent)
            yield finding._replace(muted=is_repeat or agent.name in lost_frontmatter(analysis))
        if openings and not (claims or agent.key in misspelt):
            yield from _unclaimed(analysis, agent, openings)


def _is_opened_with_plan(analysis: Analysis, agent: Agent) -> bool:
    """One global rule undoes OpenCode's own denies, and `deny-erased` warns of that."""

    def is_opened(one: Agent) -> bool:
        ways = erased_denies(analysis, one) if one.builtin else ()
        return any(way.kind == "erased-deny" and way.limits[0].origin == "builtin" for way in ways)

    primaries = (one for one in visible_agents(analysis) if one.mode.value != "subagent")
    return is_opened(agent) and any(map(is_opened, primaries))


def _unclaimed(analysis: Analysis, agent: Agent, openings: list[_Opening]) -> Iterator[Finding]:
    """Where its rules or its name, and no sentence, show that it is meant to change nothing."""
    edit = ability(analysis, agent, "edit")
    is_denied = edit.general == "deny" and bool(edit.rule and edit.rule.source)
    for opening in openings:
        if is_denied and opening.way in ("shell", "delegate"):
            promise = "may edit only some files" if edit.exceptions else "is denied `edit`"
        elif opening.way == "edit" and agent in _overlooked_reviewers(analysis):
            promise = "is named as a reviewer"
        else:
            continue
        finding = _finding(analysis, agent, opening, [], promise)
        limit = place_of(edit.rule, "does not stop it") if is_denied else ()
        yield finding._replace(
            evidence=(*limit, *finding.evidence), severity="note", cause=f"unclaimed {opening.way}"
        )


@derived
def _overlooked_reviewers(analysis: Analysis) -> list[Agent]:
    """With no agent limited, `no-restricted-agent` says so of them all."""
    agents = (one for one in visible_agents(analysis) if not one.builtin)
    if all(tier(analysis, one).edit == "open" for one in agents):
        return []
    return [
        agent
        for agent in second_opinion(analysis).reviewers
        if not any(rule.permission == "edit" for rule in agent.own_rules)
        and agent.name not in lost_frontmatter(analysis)
        and not any(link.kind == "writes" for link in links_from(analysis, agent))
    ]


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
    if edit == "none" and shell != "open" and not agent.builtin:
        yield from _through_a_writer(analysis, agent)


def _through_a_writer(analysis: Analysis, agent: Agent) -> Iterator[_Opening]:
    """Not for one whose job it is to have others do the work."""
    able = delegating(analysis, agent)
    if able.general != "allow" or able.exceptions or has_word(agent.name, "coordinating"):
        return
    detour = easiest_detour(analysis, agent, Call("edit", source_file(analysis)))
    hands_off = (link.to.kind == "agent" for link in links_from(analysis, agent)) if detour else ()
    if detour and detour.action == "allow" and not any(hands_off):
        yield _Opening("delegate", Call(able.tool, detour.first.name), able.rule)


def _writes(analysis: Analysis, opening: _Opening) -> bool:
    """Whether its MCP server is known to change things."""
    server = analysis.harness.mcp[mcp_tools(analysis)[opening.call.tool]]
    return _is_one_of(server, _WRITING_SERVERS)


def _is_one_of(server: McpServer, words: Sequence[str]) -> bool:
    return any(re.search(rf"(?<![a-z]){word}(?![a-z])", server.identity) for word in words)


def _finding(
    analysis: Analysis, agent: Agent, opening: _Opening, claims: list[Claim], promise: str = ""
) -> Finding:
    way, call, rule = opening
    promise = promise or _promise(claims)
    is_of_code = way == "edit" and promise == _NO_CODE
    examples = {"edit": "", "server": f": `{call.tool}`", "delegate": f", such as `{call.input}`"}
    example = examples.get(way, f", as in `{call.input}`")
    return Finding(
        subject=f"{agent.name}: {call.tool}",
        message=f"`{agent.name}` {promise}, but {_POWERS[way]}{example}.",
        fix="Decide which files it needs to write, and allow `edit` for those alone."
        if is_of_code
        else _FIXES[way],
        evidence=(
            *_grant(agent, opening),
            *(quotation(one.source, one.sentence) for one in claims),
        ),
        blocks=(agent.key,),
        severity=None if _is_sure(analysis, agent, opening, claims) else "note",
        cause="code" if is_of_code else way,
        bars_a_fix=way == "redirect"
        and any(one.kind == "read-only" and one.is_plain for one in claims),
        facts=Facts(
            agent=agent,
            rules=(rule,) if rule else (),
            calls=(call,),
            quotation=quotation(claims[0].source, claims[0].sentence) if claims else None,
            certain=f"`{agent.name}` {_POWERS[way]}{example}.",
        ),
    )


def _promise(claims: list[Claim]) -> str:
    if called := [one for one in claims if one.kind == "read-only"]:
        return "is called read-only" if called[0].is_plain else "seems to be called read-only"
    if not (of_all := [one for one in claims if not has_word(one.sentence, "program_text")]):
        return _NO_CODE
    return _NO_FILE if of_all[0].is_plain else "seems to be told to change no file"


def _is_given_edit(opening: _Opening) -> bool:
    return opening.way == "edit" and opening.rule is not None and opening.rule.origin == "agent"


def _is_sure(analysis: Analysis, agent: Agent, opening: _Opening, claims: list[Claim]) -> bool:
    """One that writes no code may write plans, and one that changes no file may run tests."""
    called = [one.sentence for one in claims if one.kind == "read-only" and one.is_plain]
    if _is_given_edit(opening):  # its own config says otherwise, so the words must be of it
        called = [one for one in called if has_word(one, "you") or one in agent.description]
    elif opening.way == "edit" and _promise(claims) == _NO_FILE:
        called = [one.sentence for one in claims]
    if not called:
        return False
    if opening.way == "edit":
        return not any(link.kind == "writes" for link in links_from(analysis, agent))
    if opening.way == "server":
        return _writes(analysis, opening)
    if opening.way == "shell" and opening.rule and opening.rule.origin == "agent":
        # It is given the shell by name, and its job takes commands.
        is_by_name = opening.rule.permission == opening.call.tool
        return not (is_by_name and any(shell_lines_of(analysis, agent)))
    return opening.way == "shell"  # a model that is told to change nothing seldom tries a redirect


def _grant(agent: Agent, opening: _Opening) -> Iterator[Evidence]:
    tool, rule = opening.call.tool, opening.rule
    if rule and rule.source:
        yield Evidence(rule.source, f"This rule lets `{agent.name}` do so.")
    elif agent.source:
        yield Evidence(agent.source, f"Nothing denies `{tool}` to `{agent.name}`.")
