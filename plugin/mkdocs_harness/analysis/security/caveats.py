"""What else a person should know before they trust a verdict."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Iterator, Sequence

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.plugins import hooks_that, loaded_plugins
from mkdocs_harness.analysis.security.abilities import verdict
from mkdocs_harness.analysis.security.dead_rules import flaw_of
from mkdocs_harness.analysis.security.delegation import reachable
from mkdocs_harness.analysis.security.unbounded import runners, runners_of, unjudged_in_reach
from mkdocs_harness.model import Agent, Call, Harness, McpServer, Verdict
from mkdocs_harness.opencode.layout import CONFIG_FILES
from mkdocs_harness.permissions.wildcards import matches
from mkdocs_harness.permissions.wording import as_written
from mkdocs_harness.text.words import listed, nearest


def unknown_names(harness: Harness, call: Call) -> Iterator[str]:
    """What the call names and the harness lacks. It may be a slip, which makes the answer idle."""
    toolset = harness.toolset
    tools = (*toolset.known, *harness.tools)
    if call.tool not in tools and not _servers(harness, call):
        hint = _suggestion(call.tool, tools) or f" OpenCode's own are {listed(toolset.builtin)}."
        yield (
            f"This harness has no tool `{call.tool}`, so the answer is for an MCP tool of that "
            f"name.{hint}"
        )
    elif call.tool == toolset.delegate and call.input not in harness.agents:
        yield f"This harness has no agent `{call.input}`.{_suggestion(call.input, harness.agents)}"
    elif call.tool == "skill" and call.input not in harness.skills:
        yield f"This harness has no skill `{call.input}`.{_suggestion(call.input, harness.skills)}"


def caveats(analysis: Analysis, agent: Agent, found: Verdict) -> list[str]:
    """Sentences, the gravest first."""
    harness, call = analysis.harness, found.call
    notes = [
        *_on_loading(harness, agent),
        *_on_dead_rules(analysis, agent, found),
        *_on_the_tool(harness, call),
    ]
    if not (found.hidden or found.refusal):
        notes += _on_the_input(harness, call)
    if found.action != "deny":
        notes += _as_a_subagent(analysis, agent, call)
        notes += _on_plugins(analysis, call.tool)
    return notes


def common_caveats(analysis: Analysis, call: Call) -> list[str]:
    """Those that hold whichever agent makes the call."""
    harness = analysis.harness
    refusal = analysis.dialect.refusal(harness, call)
    found = [*_on_the_config(harness), *_on_the_tool(harness, call)]
    found += [refusal] if refusal else _on_the_input(harness, call)
    return [*found, *_on_plugins(analysis, call.tool)]


def on_the_unbounded(analysis: Analysis, agents: Sequence[Agent]) -> Iterator[str]:
    """How agents that the rules stop may do a thing all the same."""
    if names := [f"`{name}`" for name in runners_of(analysis, agents)]:
        yield f"An agent that may run {listed(names, 4, 'or')} can run any command through it."
    reached = {one.agent: None for agent in agents for one in reachable(analysis, agent).values()}
    if names := [f"`{one.name}`" for one in reached if runners(analysis, one, True)]:
        yield f"Any command can be run by handing it to {listed(names, 4, 'or')}."
    if names := [f"`{name}`" for name in unjudged_in_reach(analysis, agents)]:
        yield f"Whether {listed(names, 4, 'or')} can do this is not known."


def switched_off(harness: Harness, call: Call) -> str:
    """A sentence, if the call is of a server that does not run. No rule then has a say."""
    servers = _servers(harness, call)
    is_own = call.tool in harness.tools or call.tool in harness.toolset.known
    if is_own or not servers or any(server.enabled for server in servers):
        return ""
    return (
        f"The MCP server `{servers[0].name}` is switched off, so no agent is offered "
        f"`{call.tool}` ({servers[0].removed_at or servers[0].source})."
    )


def _on_dead_rules(analysis: Analysis, agent: Agent, found: Verdict) -> Iterator[str]:
    call = found.call
    permission = analysis.harness.toolset.permission_of(call.tool)
    texts = {call.input, *(ruling.text for ruling in found.rulings)}
    for rule in (*agent.permissions, *analysis.harness.tool_policies):
        flaw = flaw_of(analysis, rule) if rule.action != found.action else None
        if flaw is None or not matches(flaw.meant.permission, permission):
            continue
        if any(matches(flaw.meant.pattern, text) for text in texts):
            yield (
                f"`{as_written(rule)}` ({rule.source}) seems meant for this call, and does not "
                f"match it: {flaw.why}."
            )


def _suggestion(name: str, names: Iterable[str]) -> str:
    meant = nearest(name, names)
    return f" Did you mean `{meant}`?" if meant else ""


def _servers(harness: Harness, call: Call) -> list[McpServer]:
    return [each for each in harness.mcp.values() if call.tool.startswith(each.tool_prefix)]


def _on_the_config(harness: Harness) -> Iterator[str]:
    if harness.generation.number > 1 and harness.generation.basis != "option":
        yield harness.generation.sentence
    for problem in harness.problems:
        if problem.dropped and not problem.block:
            yield f"Some of the config is lost. {problem.source}: {problem.cause}"
    for item in harness.left_out:
        if item.source is None and posixpath.basename(item.path) in CONFIG_FILES:
            yield f"`{item.path}` is not shared, so it was not read. It may change the answer."
    for refusal in harness.refusals[:1]:
        yield (
            "OpenCode refuses this config, so the answer holds only once that is mended. "
            f"{refusal.source}: {refusal.cause}"
        )


def _on_loading(harness: Harness, agent: Agent) -> Iterator[str]:
    yield from _on_the_config(harness)
    if not harness.config_files and not any(each.source for each in harness.agents.values()):
        yield "This folder has no config file and no agent, so these are OpenCode's defaults."
    for problem in harness.problems:
        is_ignored = problem.code == "restriction-ignored"
        if problem.block == agent.key and (problem.effect in ("unparsed", "skipped") or is_ignored):
            yield f"Some of this agent's settings are lost. {problem.source}: {problem.cause}"


def _on_the_tool(harness: Harness, call: Call) -> Iterator[str]:
    if call.tool in harness.tools:
        yield (
            f"`{call.tool}` is a custom tool. A rule can hide it, but OpenCode checks none of its "
            "calls: `ask` never asks, unless the tool's own code does."
        )
    elif call.tool in harness.toolset.unchecked:
        yield f"A rule can hide `{call.tool}`, but none sees its calls, so `ask` never asks."
        if call.tool == harness.toolset.execute:
            yield "Each tool that its code calls goes by its own rules, and is offered without it."


def _on_the_input(harness: Harness, call: Call) -> Iterator[str]:
    toolset = harness.toolset
    if call.tool == toolset.shell and not toolset.scan(call.input).well_formed:
        yield "The line does not parse as bash. OpenCode checks only the parts that it can read."
    elif call.tool == toolset.delegate and harness.subagent_depth == 0:
        yield "`subagent_depth` is 0, so no agent can delegate, whatever its rules say."


def _as_a_subagent(analysis: Analysis, agent: Agent, call: Call) -> Iterator[str]:
    found = verdict(analysis, agent, call, True)
    if agent.mode.value != "primary" and found.hidden:
        place = f" ({found.rule.source})" if found.rule and found.rule.source else ""
        yield f"When `{agent.name}` runs as a subagent, it cannot use `{call.tool}` at all{place}."


def _on_plugins(analysis: Analysis, tool: str) -> Iterator[str]:
    plugins = loaded_plugins(analysis)
    for plugin in plugins:
        for hook in hooks_that(analysis, plugin, "intercepts"):
            names_it = any(matches(pattern, tool) for pattern in hook.tools)
            power = "block or change" if hook.throws else "change"
            yield (
                f"The plugin `{plugin.name}` sees each call first and may {power} it "
                f"({hook.source})." + (f" Its code tests for `{tool}`." if names_it else "")
            )
    if unknown := [f"`{each.name}`" for each in plugins if each.partial or not each.readable]:
        yield f"A plugin can block or change any call, and {listed(unknown, 3)} could not be read."
