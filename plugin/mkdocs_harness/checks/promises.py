"""What prose says of agents or asks of them, against what the config does."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.breaks import Break, better_agent, breaks
from mkdocs_harness.analysis.claims import Claim, default_claims
from mkdocs_harness.analysis.commands import commands_of, default_agent, runner
from mkdocs_harness.analysis.security.abilities import ability
from mkdocs_harness.analysis.security.delegation import delegating
from mkdocs_harness.checks.finding import Evidence, Facts, Finding, check, joined
from mkdocs_harness.checks.handoffs import leads_others
from mkdocs_harness.checks.implied_needs import (
    coding_without_edit,
    denied_lines,
    implied_needs,
    unasked_questions,
)
from mkdocs_harness.checks.loading import lost_frontmatter
from mkdocs_harness.checks.modes import primary_target, to_subagent
from mkdocs_harness.checks.precedence import permission_never_wins
from mkdocs_harness.checks.wording import label_of, quotation, quoted
from mkdocs_harness.language.shell import programs_in
from mkdocs_harness.language.steps import is_in_a_step
from mkdocs_harness.language.tokens import has_word
from mkdocs_harness.model import Command, Permission
from mkdocs_harness.permissions.wildcards import matches
from mkdocs_harness.text.words import count, shorten


def _sum_up_needs(_analysis: Analysis, findings: Sequence[Finding]) -> Finding:
    first = findings[0]
    others = dict.fromkeys(f.blocks[0] for f in findings if f.blocks[0] != first.blocks[0])
    where = f", in {quoted(map(label_of, others))}" if others else ""
    more = count(len(findings) - 1, "more step")
    return joined(findings)._replace(message=f"{first.message} The same stops {more}{where}.")


@check(
    id="denied-need",
    title="A prompt needs what its agent is denied",
    topic="promises",
    severity="warning",
    about="A prompt or command that orders an agent to use a tool, load a skill, run a shell line, "
    "write a file or delegate, when OpenCode is certain to refuse. It takes a plain order: "
    "one with no verb of its own, one that goes via something else or offers another way, and an "
    "item of a report are not reported. A warning takes a call written out, a fenced shell line, "
    "or a command's own numbered step or `@name`. All other prose gives a note, as does a denied "
    "shell line in a skill that the agent is told to load. It is also a note for a command that "
    "names no agent, when only the default one is refused; for a hand-off that a subagent can make "
    "in its report; for a step that asks for code and names no file; and for a mere mention of "
    "`git diff`, of writing files or of `question`, to an agent without the tool. Asking the user "
    "from a subtask takes `question` too.",
    summarise=_sum_up_needs,
)
def denied_need(analysis: Analysis) -> Iterator[Finding]:
    # Of several sentences that ask for one call, the plainest speaks for them all.
    refused = (_refused(analysis, one) for one in breaks(analysis))
    yield from sorted(refused, key=lambda one: one.severity == "note")
    for agent in analysis.harness.agents.values():
        yield from implied_needs(analysis, agent)
    yield from denied_lines(analysis)
    stopped = {one.origin for one in breaks(analysis) if one.call.tool == "question"}
    for block in (*analysis.harness.agents.values(), *analysis.harness.commands.values()):
        yield from unasked_questions(analysis, block) if block not in stopped else ()
    for command in analysis.harness.commands.values():
        if command.path and (found := better_agent(analysis, command)):
            better, stop = found
            finding = _refused(analysis, stop)
            yield finding._replace(
                message=f"`/{command.name}` names no agent, and the default one cannot do all its "
                f"steps. {stop.refusal.cause}",
                fix=f"Decide who runs it: `{better.name}` can.",
                facts=finding.facts._replace(meant=better.name),
                severity="note",
            )
        elif command.path and not any(one.entry is command for one in breaks(analysis)):
            yield from islice(coding_without_edit(analysis, command), 1)


def _refused(analysis: Analysis, one: Break) -> Finding:
    entry, call, (_, agent, cause, rule) = one.entry, one.call, one.refusal
    name = label_of(entry.key)
    evidence = [quotation(one.source, one.sentence)]
    if rule and rule.source:
        evidence.append(Evidence(rule.source, "The rule that denies it."))
    if one.origin is not entry and entry.source:
        evidence.append(Evidence(entry.source, f"`{name}` leads there."))
    asker = f"The prompt of `{name}`" if entry is agent else f"`{name}`"
    is_note = not one.is_sure or _is_done_by_reporting_back(analysis, one)
    # A rule that beats the allows before it is the fault, and `permission-never-wins` warns of it.
    is_note |= rule in _beaten_allows(analysis)
    is_plain = not is_note
    is_note |= not _is_shown_by_form(one) or _only_makes_folders(analysis, one)
    asks = "seems to ask for a step that would" if is_note else "asks for a step that will"
    return Finding(
        subject=f"{name}: {call.tool} {shorten(call.input, 80)} by {agent.name}",
        message=f"{asker} {asks} fail. {cause}",
        fix=_remedy(analysis, one),
        evidence=tuple(evidence),
        blocks=tuple(dict.fromkeys((entry.key, agent.key, one.origin.key))),
        severity="note" if is_note else None,
        cause=_cause(analysis, one),
        bars_a_fix=is_plain,
        muted=agent.name in lost_frontmatter(analysis) or _was_meant_to_be_allowed(analysis, one),
        facts=Facts(
            agent=agent,
            rules=(rule,) if rule else (),
            calls=(call,),
            quotation=evidence[0],
            certain=cause,
        ),
    )


def _is_shown_by_form(one: Break) -> bool:
    """Prose alone is never enough: prompts are full of advice, criteria and others' duties."""
    element, reference = one.statement.element, one.statement.object
    if reference.form == "call" or (reference.form == "shell" and element.kind == "code"):
        return True
    is_started = reference.form == "at" and not reference.quoted  # by OpenCode itself
    return isinstance(one.origin, Command) and (is_started or is_in_a_step(element))


def _only_makes_folders(analysis: Analysis, one: Break) -> bool:
    """Writing a file makes its folders too."""
    is_mkdir = one.statement.object.form == "shell" and {*programs_in(one.call.input)} == {"mkdir"}
    return is_mkdir and ability(analysis, one.refusal.agent, "edit").level != "denied"


def _is_done_by_reporting_back(analysis: Analysis, one: Break) -> bool:
    """A subagent that is to "escalate to" another need not start it: its caller can."""
    agent = one.refusal.agent
    if one.entry is not agent:
        return False
    if one.refusal.rule:
        # Whoever takes the whole tool from a worker knows that it starts no agent.
        able = delegating(analysis, agent)
        is_meant = able.level == "denied" and able.rule in agent.own_rules
        is_meant &= agent.mode.value != "primary"
        is_last_step = agent.mode.value == "subagent" and has_word(one.sentence, "switching")
        if one.call.tool != analysis.harness.toolset.delegate or not (is_meant or is_last_step):
            return False
        target = analysis.harness.agents.get(one.call.input)
        is_to_caller = target is not None and target.mode.value == "primary"
        is_to_caller |= target is not None and target is default_agent(analysis)
        return is_to_caller or not has_word(one.sentence, "starting")
    is_own_limit = has_word(one.sentence, "not", "stopping")
    return is_own_limit or not has_word(one.sentence, "starting")


def _was_meant_to_be_allowed(analysis: Analysis, one: Break) -> bool:
    """By a rule that `permission-never-wins` warns of, or `unknown-permission` under `write`."""
    agent, call = one.refusal.agent, one.call
    for lost in _beaten_allows(analysis).get(one.refusal.rule, ()):
        if matches(lost.permission, call.tool) and matches(lost.pattern, call.input):
            return True
    rules = (one for one in agent.permissions if one.permission == "write" and one.pattern != "*")
    return call.tool == "edit" and any(rule.action == "allow" for rule in rules)


@derived
def _beaten_allows(analysis: Analysis) -> Mapping[Permission | None, Sequence[Permission]]:
    """By the rule that beats them."""
    found: dict[Permission | None, list[Permission]] = {}
    for finding in permission_never_wins.find(analysis):
        lost, winner = finding.facts.rules
        if lost.action != "deny":
            found.setdefault(winner, []).append(lost)
    return found


def _cause(analysis: Analysis, one: Break) -> str:
    """One rule, in however many files, or one of OpenCode's own limits."""
    rule = one.refusal.rule
    if primary_target(analysis, one.call):
        return f"primary {one.call.input}"
    return f"{one.call.tool} {rule.content if rule else 'limit'}"


def _remedy(analysis: Analysis, one: Break) -> str:
    entry, agent = one.entry, one.refusal.agent
    if one.refusal.rule and one.refusal.rule.origin == "policy":
        return "Take the step out of the prompt, or narrow the policy: no rule can undo it."
    if target := primary_target(analysis, one.call):
        return to_subagent(target)
    if one.refusal.rule:
        return f"Decide which is right: the step, or the rules of `{agent.name}`."
    if isinstance(entry, Command) and entry.path and runner(analysis, entry).subtask:
        return "It runs as a subtask. In the main session it could delegate."
    return (
        "Have the subagent report back, and its caller delegate. Or give it a "
        f"`{one.call.tool}` rule that allows this, with "
        f"`{'.'.join(analysis.dialect.depth_key)}` at 2 or more."
    )


@check(
    id="wrong-default-agent",
    title="Prose names the wrong default agent",
    topic="promises",
    severity="warning",
    about="A text that calls one agent the default, while sessions start with another. People and "
    "models then count on a prompt and on limits that are not in force. It is a note when the "
    "text only marks a name as the default, and when the "
    "team's one primary orchestrator is not the default, and none is set.",
)
def wrong_default_agent(analysis: Analysis) -> Iterator[Finding]:
    default = analysis.harness.default_agent
    if default is None:
        return
    by_name: dict[str, list[Claim]] = {}
    for claim in default_claims(analysis):
        if claim.agent.name != default.value:
            by_name.setdefault(claim.agent.name, []).append(claim)
    if not (by_name or default.source):
        yield from _orchestrator_passed_over(analysis, default.value)
    setting = [Evidence(default.source, "The real default.")] if default.source else []
    for name, claims in by_name.items():
        claims.sort(key=lambda one: not one.is_plain)
        calls = "calls" if claims[0].is_plain else "seems to call"
        yield Finding(
            subject=name,
            severity=None if claims[0].is_plain else "note",
            message=f"`{claims[0].source.path}` {calls} `{name}` the default agent, but "
            f"a new session starts with `{default.value}`.",
            fix=f"Mend the text, or set `default_agent` to `{name}`.",
            evidence=(*(quotation(claim.source, claim.sentence) for claim in claims), *setting),
            blocks=tuple(dict.fromkeys(claim.block.key for claim in claims)),
            facts=Facts(
                quotation=quotation(claims[0].source, claims[0].sentence),
                certain=f"A new session starts with `{default.value}`, and not with `{name}`.",
            ),
        )


def _orchestrator_passed_over(analysis: Analysis, default: str) -> Iterator[Finding]:
    own = [one for one in analysis.harness.agents.values() if one.text and not one.builtin]
    leaders = [one for one in own if one.mode.value != "subagent" and leads_others(one)]
    if len(leaders) != 1 or commands_of(analysis, leader := leaders[0]):
        return
    if leader.source and leader.name != default:
        yield Finding(
            subject=leader.name,
            message=f"`{leader.name}` leads the other agents, but a new session starts with "
            f"`{default}`, and no command runs on `{leader.name}`.",
            fix="Decide whether it should be the `default_agent`.",
            evidence=(Evidence(leader.source),),
            blocks=(leader.key,),
            severity="note",
        )
