"""Candidates that bring an agent's rules into line with what its prompts say."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.claims import read_only_claims
from mkdocs_harness.analysis.drafts import own_rules
from mkdocs_harness.analysis.security.abilities import action_of, verdict
from mkdocs_harness.analysis.security.acts import ACTS, EDIT_SOURCE, as_calls
from mkdocs_harness.analysis.security.probes import ways
from mkdocs_harness.analysis.security.tiers import tier
from mkdocs_harness.checks.modes import primary_target
from mkdocs_harness.checks.report import Judged
from mkdocs_harness.fixes.rule_steps import adding
from mkdocs_harness.fixes.steps import Candidate, scopes_of, set_value
from mkdocs_harness.fixes.trial import ordered_calls
from mkdocs_harness.language.shell import as_pattern, filled_in
from mkdocs_harness.model import Action, Agent, Call, Permission
from mkdocs_harness.permissions.wildcards import matches

_READING = ("git diff", "git log", "git show", "git status")
_WRITING = ("*>*", "git * --output*")  # what makes a file of a reading command's output
_SUBCOMMAND = re.compile(r"[a-z][\w:-]*")
_PLAIN_PATH = re.compile(r"[\w./-]++(?<!/)")
# What these run is up to their arguments, so no pattern for them is narrower than the shell.
_RUNNERS = re.compile(r"(?:ba|z)?sh|eval|exec|env|sudo|xargs|find|awk|tee|python3?|node|perl|npx")
_MOST_REPEATED = 8  # global rules. Past this, denying the rest is the shorter way to keep them


def make_read_only(analysis: Analysis, judged: Judged) -> Iterator[Candidate]:
    """A note is in doubt: the agent may have the power on purpose."""
    agent = judged.finding.facts.agent
    if agent is None or (judged.severity == "note" and not judged.finding.bars_a_fix):
        return
    (call,) = judged.finding.facts.calls
    has_shell = tier(analysis, agent).shell == "open"
    if call.tool == analysis.harness.toolset.shell:
        yield from (_closed_shell if has_shell else against_redirects)(analysis, agent)
        return
    rules = [Permission(call.tool, "*", "deny" if call.tool == "edit" else "ask")]
    closed = Candidate(tuple(adding(analysis, agent, rules, "first")), scopes_of(agent, rules))
    if has_shell and any(one.kind == "read-only" for one in read_only_claims(analysis, agent)):
        yield from (closed.followed_by([one]) for one in _closed_shell(analysis, agent))
    else:
        yield closed


def _closed_shell(analysis: Analysis, agent: Agent) -> Iterator[Candidate]:
    """It keeps the commands that it is told to run, and those that read a change."""
    shell = analysis.harness.toolset.shell
    own = [one for one in own_rules(analysis.harness, agent) if one.permission == shell]
    shared = [one for one in analysis.harness.permissions if one.permission == shell]
    # Its own catch-all comes after the global limits, and must not turn a deny into a question.
    is_inheriting = all(one.pattern != "*" for one in own)
    limits = [Permission(*one[:3]) for one in shared if one.action != "allow" and is_inheriting]
    commands = _allowed(analysis, agent, [*_ordered_commands(analysis, agent), *_READING])
    allows = [_allowing(analysis, agent, one) for one in commands if ">" not in one]
    written = {one.pattern for one in own}
    choices: list[Action] = ["ask", "deny"] if len(limits) <= _MOST_REPEATED else ["deny", "ask"]
    for rest in choices:
        kept = [
            one
            for one in limits
            if rest == "ask" or any(matches(a.pattern, one.pattern) for a in allows)
        ]
        more = [one for one in (*allows, *kept) if one.pattern not in written]
        start = [Permission(shell, "*", rest), *dict.fromkeys(more)]
        steps = adding(analysis, agent, start, "first")
        steps += adding(analysis, agent, _redirect_rules(analysis, agent))
        yield Candidate(tuple(steps), scopes_of(agent, start[:1]))


def against_redirects(analysis: Analysis, agent: Agent) -> Iterator[Candidate]:
    rules = _redirect_rules(analysis, agent)
    if any(one.content == rules[0].content for one in agent.own_rules):
        return  # what is left, no rule sees
    yield Candidate(tuple(adding(analysis, agent, rules)), scopes_of(agent, rules))


def _redirect_rules(analysis: Analysis, agent: Agent) -> list[Permission]:
    """A redirect that its prompts order, such as `2>&1`, keeps the verdict that it has."""
    shell = analysis.harness.toolset.shell
    has_git = action_of(analysis, agent, Call(shell, "git diff --output=x")) == "allow"
    rules = [Permission(shell, one, "deny") for one in _WRITING[: 1 + has_git]]
    for command in _ordered_commands(analysis, agent):
        action = action_of(analysis, agent, Call(shell, command))
        if action != "deny" and any(matches(one, command) for one in _WRITING):
            rules.append(Permission(shell, as_pattern(command), action))
    return rules


def allow_order(analysis: Analysis, judged: Judged) -> Iterator[Candidate]:
    """Only what a catch-all denies: a deny that names the call was meant."""
    facts, harness = judged.finding.facts, analysis.harness
    if not facts.calls:
        return
    agent, (call,), entry = facts.agent, facts.calls, judged.finding.blocks[0]
    if (target := primary_target(analysis, call)) and not facts.meant:
        yield from _startable(target)
    elif entry.kind == "command" and (facts.meant or not facts.rules):
        yield from _run_otherwise(analysis, entry.id, facts.meant)
    if agent is None or facts.meant or not facts.rules:
        return
    if call.tool == harness.toolset.shell and call.input != "*":
        found = harness.toolset.scan(filled_in(call.input)).commands
        parts = [one for one in found if action_of(analysis, agent, Call(call.tool, one)) == "deny"]
        rules = [_allowing(analysis, agent, one) for one in parts]
        calls = [Call(call.tool, one) for one in parts]
        if any(_is_risky(analysis, agent, one.pattern) for one in rules):
            return
    else:
        is_whole = call.input == "*" and call.tool not in ("edit", harness.toolset.shell)
        is_plain = is_whole or _PLAIN_PATH.fullmatch(call.input)
        path = harness.rule_prefix * (call.tool in ("read", "edit")) + call.input
        rules, calls = [Permission(call.tool, path, "allow")] if is_plain else [], [call]
    denies = (verdict(analysis, agent, one).rule for one in calls)
    if rules and all(one and one.pattern == "*" and one.origin != "policy" for one in denies):
        rules = list(dict.fromkeys(rules))
        # Before its own limits for the tool, if it has any, so that those still win.
        own = [one for one in own_rules(harness, agent) if one.permission == call.tool]
        open_start = list(takewhile(lambda one: one.pattern == "*" or one.action == "allow", own))
        steps = adding(analysis, agent, rules, open_start[-1] if open_start else "first")
        yield Candidate(tuple(steps), scopes_of(agent, rules, may_widen=True))


def make_startable(analysis: Analysis, judged: Judged) -> Iterator[Candidate]:
    if agent := judged.finding.facts.agent:
        yield from _startable(agent)


def _startable(agent: Agent) -> Iterator[Candidate]:
    """`all` keeps it selectable, so nothing that works today is lost."""
    if agent.sources:
        path = (agent.mode.source or agent.sources[-1]).path
        step = set_value(path, (*agent.rule_keys.get(path, ())[:-1], "mode"), "all")
        yield Candidate((step,), effect="Other agents can start it.")


def _run_otherwise(analysis: Analysis, name: str, agent: str) -> Iterator[Candidate]:
    """With another agent or, if none is given, in the main session, which can delegate."""
    command = analysis.harness.commands[name]
    keys = analysis.dialect.subtask_keys
    key = next((one for one in keys if one in command.fields), keys[-1])
    if command.path and command.path.endswith(".md"):
        step = set_value(command.path, *((("agent",), agent) if agent else ((key,), False)))
        effect = f"`/{name}` runs {f'with `{agent}`' if agent else 'in the main session'}."
        yield Candidate((step,), effect=effect)


def _ordered_commands(analysis: Analysis, agent: Agent) -> list[str]:
    toolset = analysis.harness.toolset
    lines = (one.input for one in ordered_calls(analysis, agent) if one.tool == toolset.shell)
    return list(dict.fromkeys(part for line in lines for part in toolset.scan(line).commands))


def _allowed(analysis: Analysis, agent: Agent, commands: Sequence[str]) -> list[str]:
    shell = analysis.harness.toolset.shell
    return [one for one in commands if action_of(analysis, agent, Call(shell, one)) == "allow"]


def _allowing(analysis: Analysis, agent: Agent, command: str) -> Permission:
    """Its program and subcommands with any arguments or, if that lets more happen, the line."""
    program, *words = as_pattern(command).split()
    head = list(takewhile(_SUBCOMMAND.fullmatch, words[:2]))
    if words and not head:  # a script, or an option
        head = words[:1]
    pattern = " ".join([program, *head, "*"]).replace("* *", "*")
    if (head and head[0].startswith("-")) or _is_risky(analysis, agent, pattern):
        pattern = as_pattern(command)
    return Permission(analysis.harness.toolset.shell, pattern, "allow")


def _is_risky(analysis: Analysis, agent: Agent, pattern: str) -> bool:
    toolset = analysis.harness.toolset
    program, _, rest = pattern.partition(" ")
    calls = [call for act in ACTS.values() for way in act.ways for call in as_calls(toolset, way)]
    calls += ways(analysis, agent, EDIT_SOURCE)[0]
    lines = (one.input for one in calls if one.tool == toolset.shell and ">" not in one.input)
    is_open = "*" in program or (bool(_RUNNERS.fullmatch(program)) and rest in ("", "*"))
    return is_open or any(matches(pattern, line) for line in lines)
