"""Permission rules that no call is ever matched against."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.commands import default_agent
from mkdocs_harness.analysis.security.abilities import ability, action_of, visible_agents
from mkdocs_harness.analysis.security.dead_rules import OPERATOR, RETIRED_TOOLS, Flaw, flaw_of
from mkdocs_harness.analysis.versions import other_version
from mkdocs_harness.checks.finding import Facts, Finding, check
from mkdocs_harness.checks.layers import RuleLayer, layers, place_of
from mkdocs_harness.checks.wording import likewise
from mkdocs_harness.model import Action, Agent, Call, Permission
from mkdocs_harness.permissions.decide import looser
from mkdocs_harness.permissions.examples import example_input
from mkdocs_harness.permissions.wildcards import matches
from mkdocs_harness.permissions.wording import as_written, asking, phrase
from mkdocs_harness.text.words import uncapitalised

# Commands that are of little use as they stand, with any flags.
_TAKES_ARGUMENTS = re.compile(
    r"(?:rg|grep|fd|find|cat|head|tail|sed|awk|rm|mv|cp|mkdir|sudo|curl|wget|ssh|chown|kill|killall"
    r"|pkill|chmod|git (?:add|commit|checkout|clone|merge|rebase|blame))(?: -[\w-]+| 777)*"
)
_FIXES = {
    "operator": "Decide which single command of the line the rule is about.",
    "unchecked": "No shell rule can do that. `external_directory` keeps an agent in the project.",
    "outside": "Limit the folder under `external_directory`, or match the path as rules see it.",
    "glob": "Each choice needs a rule of its own.",
    "top": "The top folder needs a rule of its own.",
    "search": "No pattern hides a file from `grep`. It passes over what git ignores, and only "
    "denying it whole keeps it from other files.",
}


class _Dead(NamedTuple):
    layer: RuleLayer
    rule: Permission
    flaw: Flaw
    agent: Agent  # one that the rule is for
    call: Call  # one that it was meant for
    action: Action  # what that call gets without it

    @property
    def is_hole(self) -> bool:
        return looser(self.action, self.rule.action)

    @property
    def matters(self) -> bool:
        """A rule that only asks, where all is denied anyway, changes little."""
        return self.is_hole or (self.rule.action == "allow" and self.action != "allow")


@check(
    id="unknown-permission",
    title="A permission names no tool",
    topic="permissions",
    severity="warning",
    about="`write` or `patch` under `permission`, a misspelt or capitalised name, a program such "
    "as `git`, Claude Code's `mcp__server__*`, an MCP server's name with no `_*`, a dot in "
    "an MCP tool's name, or tools listed "
    "under `tool` or `mcp`. On OpenCode 2, also an older name in a `permissions` list, where none "
    "is translated. Such a rule restricts nothing. It is a note when the real permission "
    "already says the same, or would overrule an allow.",
    summarise=likewise,
)
def unknown_permission(analysis: Analysis) -> Iterator[Finding]:
    for dead in _dead_rules(analysis):
        if dead.flaw.kind != "name":
            continue
        meant = dead.flaw.meant
        fix = f"A rule for those calls needs the name `{meant.permission}`."
        if dead.action == dead.rule.action:
            fix = f"It can go: calls of `{meant.permission}` get `{dead.action}` without it."
        is_sure = dead.matters and not other_version(analysis)
        is_sure &= dead.rule.permission != "mcp" or bool(analysis.harness.mcp)
        if not dead.is_hole and _is_overruled(dead):
            fix, is_sure = f"It can go: a later rule for `{meant.permission}` decides.", False
        elif not dead.is_hole and any(one.content == meant.content for one in dead.layer.rules):
            fix, is_sure = f"It can go: a rule for `{meant.permission}` says the same.", False
        if dead.flaw.is_guess:
            fix = f"If `{meant.permission}` was meant, {uncapitalised(fix)}"
        if meant.permission in RETIRED_TOOLS:
            fix = (
                f"It can go: it stands for `{meant.permission}`, a tool that OpenCode has dropped."
            )
            dead, is_sure = dead._replace(action=dead.rule.action), False  # no call is at stake
        off = (one for one in analysis.harness.mcp.values() if not one.enabled)
        if any(meant.permission.startswith(one.tool_prefix) for one in off):
            fix = f"Its server is switched off. Once it is on, the rule needs `{meant.permission}`."
            dead, is_sure = dead._replace(action=dead.rule.action), False
        yield _finding(analysis, dead, fix, is_sure)._replace(cause=_family(dead))


@check(
    id="pattern-cannot-match",
    title="A pattern cannot match",
    topic="permissions",
    severity="warning",
    about="A pattern that no call can have: `./src/*`, `~/x` or `*.{js,ts}` under `read` or "
    "`edit`; a pipe, "
    "`cd` or Claude Code's `git:*` for the shell; a file under `grep`, whose rules see the search "
    "text. Also a deny such as `**/.env`, which misses the file at the top, and on OpenCode 2 a "
    "deny on the `name` of a skill or an agent, which goes by its path. It is a note when "
    "other rules give the same result, and for a command such as `rm -rf` or `grep` with no `*`.",
    summarise=likewise,
)
def pattern_cannot_match(analysis: Analysis) -> Iterator[Finding]:
    for dead in _dead_rules(analysis):
        kind = dead.flaw.kind
        if kind == "name" or (kind in ("unchecked", "top") and dead.rule.action == "allow"):
            continue
        fix = _FIXES.get(kind, "Spell the pattern as rules see the call.")
        is_sure = dead.matters and _could_happen(analysis, dead) and not _is_overruled(dead)
        # A star may open a quote, so such a pattern does match some lines.
        is_partly_alive = kind == "top" or (kind == "operator" and dead.rule.pattern[0] == "*")
        yield _finding(analysis, dead, fix, is_sure)._replace(
            muted=is_partly_alive and not dead.is_hole
        )
    yield from _bare_commands(analysis)


def _bare_commands(analysis: Analysis) -> Iterator[Finding]:
    """With no star, a pattern matches only the line that has no arguments."""
    shell = analysis.harness.toolset.shell
    for layer in layers(analysis):
        rules = [one for one in layer.rules if one.permission == shell and one.pattern != "*"]
        agent = layer.agent or default_agent(analysis)
        for rule in (one for one in rules if _TAKES_ARGUMENTS.fullmatch(one.pattern)):
            wider = (one for one in rules if one.pattern.startswith(rule.pattern))
            is_exact = rule.action == "allow" and " -" in rule.pattern  # as `git add -A` is
            if not agent or is_exact or any("*" in one.pattern for one in wider):
                continue
            call = Call(shell, f"{rule.pattern} x")
            action = action_of(analysis, agent, call)
            why = "with no `*`, it matches only the line that has no arguments"
            flaw = Flaw("top", why, rule._replace(pattern=f"{rule.pattern} *"))
            dead = _Dead(layer, rule, flaw, agent, call, action)
            if dead.matters and action_of(analysis, agent, Call(shell, rule.pattern)) != action:
                fix = "To match its arguments too, the pattern must end in ` *`."
                yield _finding(analysis, dead, fix, False)._replace(cause=f"bare {dead.is_hole}")


def _is_overruled(dead: _Dead) -> bool:
    """Under the right name it would lose to a rule beside it."""
    rules = list(dead.layer.rules)
    later = rules[rules.index(dead.rule) + 1 :]
    return any((one.permission, one.pattern) == (dead.call.tool, "*") for one in later)


def _could_happen(analysis: Analysis, dead: _Dead) -> bool:
    if dead.flaw.kind == "top":
        paths, top = analysis.harness.paths, dead.call.input.partition("/")[0]
        return top == ".env" or paths.has_file(top) or paths.has_folder(top)
    return dead.flaw.kind != "operator" or dead.action != "ask"  # a person still sees the line


def _family(dead: _Dead) -> str:
    """Rules for several programs, or in another assistant's spelling, are one misunderstanding."""
    name = dead.rule.permission
    if dead.flaw.meant.pattern != dead.rule.pattern:
        is_list_of_tools = dead.flaw.meant.permission == dead.rule.pattern
        return name if is_list_of_tools else "programs"
    if name.startswith("mcp__"):
        return "mcp__"
    return name if set(name).isdisjoint(".:/") else "punctuation"


@derived
def _dead_rules(analysis: Analysis) -> list[_Dead]:
    found = []
    for layer in layers(analysis):
        for rule in layer.rules:
            flaw = flaw_of(analysis, rule)
            if flaw and (agent := layer.agent or _bound_by_global_rules(analysis, flaw)):
                call = _call_in_mind(analysis, rule, flaw)
                action = action_of(analysis, agent, call)
                if flaw.meant.pattern == "*":
                    action = ability(analysis, agent, call.tool).general
                found.append(_Dead(layer, rule, flaw, agent, call, action))
    return found


def _bound_by_global_rules(analysis: Analysis, flaw: Flaw) -> Agent | None:
    """An agent's own rule would decide, however the global one was spelt."""
    agents = filter(None, (default_agent(analysis), *visible_agents(analysis)))
    tool = flaw.meant.permission
    bound = (one for one in agents if not any(matches(r.permission, tool) for r in one.own_rules))
    return next(bound, default_agent(analysis))


def _call_in_mind(analysis: Analysis, rule: Permission, flaw: Flaw) -> Call:
    tool, pattern, *_ = rule if flaw.kind == "outside" else flaw.meant
    if flaw.kind == "operator":
        parts = (" ".join(part.replace("*", " ").split()) for part in OPERATOR.split(pattern))
        return Call(tool, " ".join(part or "cat x" for part in parts))
    text = example_input(analysis.harness.toolset, tool, pattern.replace("$HOME", "~"))
    return Call(tool, "*" if pattern == "*" else text)


def _finding(analysis: Analysis, dead: _Dead, fix: str, is_sure: bool) -> Finding:
    layer, rule, flaw, agent, call, action = dead
    does = phrase(analysis.harness.toolset, call)
    if flaw.kind == "search":
        result = " It protects no file." * dead.is_hole
    elif dead.is_hole:
        result = f" `{agent.name}` can {does} {asking(action)}."
    else:
        may = "may not" if action == "deny" else "must ask before it can"
        result = f" `{agent.name}` {may} {does}." * dead.matters
    effect = "restricts nothing" if dead.is_hole else "has no effect"
    if flaw.kind == "top":
        effect = "is too narrow"
    return Finding(
        subject=layer.subject(rule),
        message=f"`{as_written(rule)}` {layer.where} {effect}: {flaw.why}.{result}",
        fix=fix,
        evidence=place_of(rule),
        blocks=layer.blocks,
        severity=None if is_sure else "note",
        cause=flaw.kind,
        is_minor=not dead.is_hole,
        facts=Facts(agent=layer.agent, rules=(rule, flaw.meant), calls=(call,)),
    )
