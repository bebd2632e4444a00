"""Tools that prompts count on, and that this project gives to no agent."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.assistants import assistant_file
from mkdocs_harness.analysis.links import links_from
from mkdocs_harness.analysis.names.lookup import named
from mkdocs_harness.analysis.names.missing import missing_in_prose
from mkdocs_harness.analysis.names.provided import supplier
from mkdocs_harness.analysis.scope import blocks, is_prompt
from mkdocs_harness.analysis.security.abilities import ability, mcp_tools, visible_agents
from mkdocs_harness.analysis.security.dead_rules import RETIRED_TOOLS, flaw_of
from mkdocs_harness.analysis.skills import is_copied
from mkdocs_harness.cache import by_content
from mkdocs_harness.checks.finding import Facts, Finding, check, joined
from mkdocs_harness.checks.layers import layers, place_of
from mkdocs_harness.checks.wording import quotation, quoted
from mkdocs_harness.language.cues import elements_with
from mkdocs_harness.language.tokens import has_word
from mkdocs_harness.language.tools import foreign_tools, servers_to_use
from mkdocs_harness.markdown import parse
from mkdocs_harness.model import Block, Key, Permission, Skill
from mkdocs_harness.permissions.wildcards import overlaps

_Finder = Callable[[Analysis, str], Iterator[tuple[str, str]]]  # each name, with its cause

# Prompts are full of sample code. Only this argument shows that a call is the model's to make.
_DELEGATING = re.compile(r"(?<![\w.])([a-z]++(?:_[a-z]++)++)\([^()]{0,300}?\bsubagent_type\b")
_TOOL_OF_A_SERVER = re.compile(r"`(context7|serena|deepwiki|gh_grep|playwright)_[\w*-]+`")
_prefixed_servers = by_content(_TOOL_OF_A_SERVER.findall)
_WORDS = {
    "foreign": (
        "Prompts name Claude Code's tools, which OpenCode has under other names or not at all: {}.",
        "Use OpenCode's names. An MCP tool is called `SERVER_TOOL`.",
    ),
    "undefined": (
        "Prompts delegate with tools that nothing in the project defines: {}.",
        "Use OpenCode's own tool, or add the plugin that has them.",
    ),
    "command": (
        "Models seem to be told to run commands, which only a person can type: {}.",
        "Make it a skill, or have the model ask the person to type it.",
    ),
    "withheld": (
        "No agent may use the tools of MCP servers that are switched on: {}.",
        "Allow its tools for the agents that need them, or switch it off.",
    ),
    "granted": (
        "Rules allow tools that nothing in the project defines: {}.",
        "Add the tool or its MCP server, or take the rule out.",
    ),
    "misplaced": (
        "Rules on subagents name tools, and so decide nothing about them: {}.",
        "Move each up a level, to be a permission of its own.",
    ),
    "unknown": (
        "Prompts count on MCP servers that the project does not configure: {}.",
        "Add each under `mcp`, unless everyone has it in their own config.",
    ),
    "off": (
        "Prompts count on MCP servers that are switched off: {}.",
        "Switch each on, or say in the prompt what to do without it.",
    ),
}


def _sum_up(_analysis: Analysis, findings: Sequence[Finding]) -> Finding:
    names = quoted(finding.subject for finding in findings)
    return joined(findings)._replace(message=_WORDS[findings[0].cause][0].format(names))


@check(
    id="absent-tool",
    title="A prompt counts on a tool that is not there",
    topic="names",
    severity="note",
    about="A prompt or `AGENTS.md` that names a tool of Claude Code's, such as `AskUserQuestion` "
    "or `mcp__server__tool`, or delegates with a tool that nothing defines. A prompt or a skill "
    "that says to use an MCP server that is off or not configured. Also a rule that allows a tool "
    "which nothing defines, a tool listed among subagents, a server whose tools every agent is "
    "denied, and a model that is told to run a slash command. It is only a note: a model may find "
    "the right tool, and each person may have the server.",
    summarise=_sum_up,
)
def absent_tool(analysis: Analysis) -> Iterator[Finding]:
    yield from _granted(analysis)
    yield from _withheld(analysis)
    yield from _among_subagents(analysis)
    yield from _commands_for_a_model(analysis)
    reported = {one.key.id for one in missing_in_prose(analysis) if one.key.kind == "tool"}
    for block in blocks(analysis).values():
        yield from (one for one in _named_in(analysis, block) if one.subject not in reported)


def _named_in(analysis: Analysis, block: Block) -> Iterator[Finding]:
    text, absent = block.text, _finder(analysis, block)
    if not (text and absent and any(absent(analysis, text.content))):
        return
    for element in elements_with(parse(text.content), lambda one: any(absent(analysis, one))):
        if has_word(element.text, "assistant"):
            continue
        for name, cause in absent(analysis, element.text):
            message, fix = _WORDS[cause]
            said = quotation(text.source_at(element.first), element.text)
            yield Finding(
                subject=name,
                message=message.format(f"`{name}`"),
                fix=fix,
                evidence=(said,),
                facts=Facts(quotation=said, certain=f"The project does not provide `{name}`."),
                blocks=(block.key,),
                cause=cause,
            )


def _commands_for_a_model(analysis: Analysis) -> Iterator[Finding]:
    """A skill is a command too, and that the model can load."""
    harness, (message, fix) = analysis.harness, _WORDS["command"]
    for block in (*harness.agents.values(), *harness.commands.values()) if harness.commands else ():
        for link in links_from(analysis, block):
            said, name = link.statement, link.to.id
            if link.to.kind != "command" or not link.target or name in harness.skills:
                continue
            if said and said.verb == "run" and not has_word(said.sentence, "user"):
                place = quotation(link.source, said.sentence)
                yield Finding(
                    subject=f"/{name}",
                    message=message.format(f"`/{name}`"),
                    fix=fix,
                    evidence=(place,),
                    facts=Facts(quotation=place, certain="A model has no tool to run a command."),
                    blocks=(block.key,),
                    cause="command",
                )


def _withheld(analysis: Analysis) -> Iterator[Finding]:
    """Teams switch a server's tools off for all, and forget to switch them on for one agent."""
    agents = visible_agents(analysis)
    rules = [rule for layer in layers(analysis) for rule in layer.rules if rule.permission != "*"]
    for tools, name in mcp_tools(analysis).items():
        own = [rule for rule in rules if overlaps(rule.permission, tools)]
        if not own or any(rule.action != "deny" for rule in own):
            continue
        if all(ability(analysis, one, tools).level == "denied" for one in agents):
            yield _of_a_rule("withheld", name, own[0], (analysis.harness.mcp[name].key,))


def _among_subagents(analysis: Analysis) -> Iterator[Finding]:
    harness = analysis.harness
    for layer in layers(analysis):
        for rule in layer.rules:
            name = rule.pattern
            is_a_tool = name in harness.toolset.builtin and name not in harness.agents
            if rule.permission == harness.toolset.delegate and is_a_tool and rule.source:
                yield _of_a_rule("misplaced", name, rule, layer.blocks)


def _granted(analysis: Analysis) -> Iterator[Finding]:
    harness = analysis.harness
    prefixes = [server.tool_prefix for server in harness.mcp.values()]
    real = [*harness.toolset.known, *harness.tools, *(f"{one}*" for one in prefixes)]
    for layer in layers(analysis):
        for rule in layer.rules:
            name = rule.permission
            if rule.action != "allow" or name in real or name in RETIRED_TOOLS:
                continue
            if any(overlaps(name, one) for one in real) or flaw_of(analysis, rule):
                continue
            if not (harness.plugins or harness.left_out) and rule.source:
                yield _of_a_rule("granted", name, rule, layer.blocks)


def _of_a_rule(cause: str, name: str, rule: Permission, keys: tuple[Key, ...]) -> Finding:
    message, fix = _WORDS[cause]
    return Finding(
        subject=name,
        message=message.format(f"`{name}`"),
        fix=fix,
        evidence=place_of(rule),
        blocks=keys,
        cause=cause,
    )


def _finder(analysis: Analysis, block: Block) -> _Finder | None:
    """Skills, and files in another assistant's folder, are often written for several assistants.

    Those have other tools, but each needs a server.
    """
    if isinstance(block, Skill):
        return None if is_copied(analysis, block) else _absent_servers
    if not is_prompt(block) and block.kind != "instructions":
        return None
    return _absent_servers if assistant_file(block.path or "") else _absent_tools


def _absent_tools(analysis: Analysis, text: str) -> Iterator[tuple[str, str]]:
    for name in foreign_tools(text):
        if len(
            re.findall(rf"(?i:never|not|n't) (?:use|call) \W*{re.escape(name)}", text)
        ) < text.count(name):
            yield name, "foreign"
    for name in _DELEGATING.findall(text) if "subagent_type" in text else ():
        is_known = name in analysis.harness.toolset.known or named(analysis, name)
        if not (is_known or supplier(analysis, "tool", name)):
            yield name, "undefined"
    yield from _absent_servers(analysis, text)


def _absent_servers(analysis: Analysis, text: str) -> Iterator[tuple[str, str]]:
    prefixed = _prefixed_servers(text)
    for name in (*servers_to_use(text), *(() if analysis.harness.plugins else prefixed)):
        configured = analysis.harness.mcp.values()
        servers = [one for one in configured if _letters(name) in _letters(one.identity)]
        if not any(server.enabled for server in servers):
            yield name.lower(), "off" if servers else "unknown"
    for server in analysis.harness.mcp.values():
        if not server.enabled and f"`{server.tool_prefix}" in text:
            yield server.name.lower(), "off"


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())
