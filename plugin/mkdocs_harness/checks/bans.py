"""What prose forbids, and no rule stops."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.names.lookup import reading_of
from mkdocs_harness.analysis.scope import blocks, is_prompt
from mkdocs_harness.analysis.security.abilities import ability, action_of, known_agents, mcp_tools
from mkdocs_harness.analysis.security.defences import interceptors
from mkdocs_harness.analysis.security.probes import ways
from mkdocs_harness.analysis.security.prohibitions import (
    addressees,
    calls_banned_in,
    worded_bans_in,
)
from mkdocs_harness.analysis.security.uneven_limits import guarded_lines
from mkdocs_harness.checks.finding import Facts, Finding, check, joined
from mkdocs_harness.checks.loading import lost_frontmatter
from mkdocs_harness.checks.wording import likewise, quotation, quoted
from mkdocs_harness.language.shell import as_pattern
from mkdocs_harness.model import Agent, Block, Call, Document, Text
from mkdocs_harness.permissions.wording import phrase

_TOLD_APART = ("webfetch", "websearch")  # the other tools' names are everyday words
_LACKING = re.compile(
    r"(?<!if )(?<!when )\byou (?:have \W*no|(?:do \W*not|don't)\W* have)\W* (?:direct )?"
    r"(?:access to (?P<after>[^.;\n—]{1,120})|(?P<before>(?:[\w`/-]+ ){1,3})(?:access|tools?)\b)",
    re.IGNORECASE,
)


def _sum_up(analysis: Analysis, findings: Sequence[Finding]) -> Finding:
    if findings[0].cause == "access":
        return likewise(analysis, findings)
    calls = dict.fromkeys(call for one in findings for call in one.facts.calls)
    lines = quoted(call.input for call in calls)
    message = f"Prose forbids {lines}, and no rule stops the agents that are told so."
    return joined(findings)._replace(message=message + _doubt(analysis))


@check(
    id="unenforced-ban",
    title="Only prose forbids a command",
    topic="promises",
    severity="note",
    about="An agent's prompt, or a text that is always loaded, that forbids a command (also in "
    "its own words, as in “never merge PRs”), a force-push, reading `.env`, or committing or "
    "pushing unasked, while an agent that is told so "
    "can do it without asking. Also an agent that is told it has no access to the shell, the web "
    "or a server, and has. A prompt only asks; a permission enforces.",
    summarise=_sum_up,
)
def unenforced_ban(analysis: Analysis) -> Iterator[Finding]:
    everyone = sorted(known_agents(analysis), key=lambda one: one.mode.value == "subagent")
    for block in filter(is_prompt, blocks(analysis).values()) if everyone else ():
        if block.text and isinstance(block, Agent) and block.name not in lost_frontmatter(analysis):
            yield from _unenforced(analysis, block, block.text, [block])
            yield from _said_to_lack(analysis, block, block.text)
        elif block.text and isinstance(block, Document):
            yield from _unenforced(analysis, block, block.text, everyone)


def _unenforced(
    analysis: Analysis, block: Block, text: Text, told: Sequence[Agent]
) -> Iterator[Finding]:
    reading, toolset = reading_of(analysis, text.content), analysis.harness.toolset
    bans = calls_banned_in(reading)
    worded = worded_bans_in(reading, guarded_lines(analysis))
    lines = {one.line for one in bans}
    for line, sentence, command, act in (*bans, *(one for one in worded if one.line not in lines)):
        if command and not act and as_pattern(command) != command:
            continue  # no rule tells it from its proper use
        call = Call(toolset.shell, command or "")
        if act and not command:
            call = ways(analysis, told[0], act)[0][0]
        bound = told if isinstance(block, Agent) else addressees(reading, line, told)
        if agent := next((one for one in bound if action_of(analysis, one, call) == "allow"), None):
            said = quotation(text.source_at(line), sentence)
            can = f"`{agent.name}` can {phrase(toolset, call)} without asking"
            yield Finding(
                subject=f"{block.kind}/{block.key.id}: {call.input}",
                message=f"{can}, which `{said.source.path}` forbids.{_doubt(analysis)}",
                fix="Decide which bans must hold. Each needs a rule that denies the call, or asks.",
                evidence=(said,),
                blocks=(block.key,),
                cause="prose",
                facts=Facts(calls=(call,), quotation=said, certain=f"{can}."),
            )


def _said_to_lack(analysis: Analysis, agent: Agent, text: Text) -> Iterator[Finding]:
    """ "You have no access to the shell", where no rule takes it away."""
    harness, servers = analysis.harness, mcp_tools(analysis)
    tools = {name: name for name in (*harness.tools, *_TOLD_APART, harness.toolset.shell)}
    tools |= {name.lower(): pattern for pattern, name in servers.items()}
    tools["shell"] = harness.toolset.shell
    for found in _LACKING.finditer(text.content):
        words = re.findall(r"[\w-]+", (found["after"] or found["before"]).lower())
        named = [tools[one] for one in words if one in tools]
        if not named and "mcp" in words[:2]:
            named = list(servers)
        if kept := [one for one in named if ability(analysis, agent, one).general == "allow"]:
            said = quotation(text.source_of(found.start()), found[0])
            certain = f"`{agent.name}` can use {quoted(kept)} without asking."
            yield Finding(
                subject=f"agent/{agent.name}: {kept[0]}",
                message=f"{certain} Its prompt seems to say that it has no such access.",
                fix="Decide whether it should have that. Only a deny takes a tool away.",
                evidence=(said,),
                blocks=(agent.key,),
                cause="access",
                facts=Facts(quotation=said, certain=certain),
            )
            return


def _doubt(analysis: Analysis) -> str:
    hooks = interceptors(analysis, analysis.harness.toolset.shell)
    return f" The plugin `{hooks[0].plugin.name}` may block such calls." if hooks else ""
