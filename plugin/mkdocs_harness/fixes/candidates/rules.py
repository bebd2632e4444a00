"""Candidates for rules that are dead, beaten or too narrow."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.commands import default_agent
from mkdocs_harness.analysis.drafts import own_rules
from mkdocs_harness.analysis.security.abilities import action_of, verdict, visible_agents
from mkdocs_harness.analysis.security.acts import ACTS, as_calls
from mkdocs_harness.analysis.security.dead_rules import OPERATOR, Flaw, flaw_of
from mkdocs_harness.checks.layers import layers
from mkdocs_harness.checks.report import Judged
from mkdocs_harness.fixes.candidates.orders import against_redirects
from mkdocs_harness.fixes.candidates.settings import name_real_agent
from mkdocs_harness.fixes.rule_steps import (
    adding,
    moving,
    removing,
    renaming,
    repatterning,
    rewording_policy,
)
from mkdocs_harness.fixes.steps import Candidate, EditStep, Scope, scopes_of
from mkdocs_harness.model import Agent, Call, Permission
from mkdocs_harness.permissions.decide import looser, rule_covers
from mkdocs_harness.permissions.examples import example_input
from mkdocs_harness.permissions.wildcards import covers, is_literal, matches, overlaps

_LAYERS = ("default", "builtin", "global", "agent")
_SAMPLE_PLACE = re.compile(r"(?<=-C )\.|(?<=grep )\.|(?<=rg )\.")  # in the acts' spellings


def reorder(analysis: Analysis, judged: Judged) -> Iterator[Candidate]:
    """The wide rule goes above the first rule that it beats."""
    agent, (rule, winner) = judged.finding.facts.agent, judged.finding.facts.rules
    own = own_rules(analysis.harness, agent)
    if rule not in own:
        return  # a switch that another setting replaces: only its author knows which is meant
    earlier = own[: own.index(winner)]
    beaten = [one for one in earlier if rule_covers(winner, one) and one.action != winner.action]
    scopes = [
        scope
        for one in beaten
        for scope in scopes_of(agent, [one], looser(one.action, winner.action))
    ]
    is_safe = not any(scope.may_widen for scope in scopes)
    if rule.source and winner.source and rule.source.path != winner.source.path:
        again = [Permission(*rule[:3])]
        steps = (*removing(analysis, rule), *adding(analysis, agent, again, winner))
        yield Candidate(steps, tuple(scopes))  # the later file may override it on purpose
    else:
        yield Candidate((moving(analysis, winner, (beaten or [rule])[0]),), tuple(scopes), is_safe)


def restore_limits(analysis: Analysis, judged: Judged) -> Iterator[Candidate]:
    """Remove the rule that erases them or, if it does more than that, repeat them after it."""
    facts = judged.finding.facts
    agent, (rule, *limits) = facts.agent, facts.rules
    if agent and rule.origin != "agent":  # a global rule, after a built-in agent's own
        yield from _restore_built_in(analysis, agent)
        return
    if rule.permission == "*" and not limits:
        return  # whoever allows everything wants no question
    reader = agent or default_agent(analysis)
    inherited = _inherited(reader.permissions if reader else (), rule)
    erased = [
        one
        for one in inherited
        if looser(rule.action, one.action) and (one in limits or not rule_covers(one, rule))
    ]
    if not erased:
        return
    scopes = scopes_of(agent, erased)
    own = own_rules(analysis.harness, agent)
    if _is_spare(own, inherited, erased, rule):
        twins = (one for one in own if one.content == rule.content)  # in each file of the agent
        yield Candidate(tuple(step for one in twins for step in removing(analysis, one)), scopes)
    later = inherited[inherited.index(erased[0]) :]
    with_exceptions = [one for one in later if any(rule_covers(limit, one) for limit in erased)]
    own_patterns = {one[:2] for one in own}
    for repeated in dict.fromkeys((tuple(with_exceptions), tuple(erased))):
        new = (one for one in repeated if one[:2] not in own_patterns)
        plain = [Permission(*one[:3]) for one in new if _can_match(analysis, one)]
        if plain:
            yield Candidate(tuple(adding(analysis, agent, plain, rule)), scopes)


def _can_match(analysis: Analysis, rule: Permission) -> bool:
    flaw = flaw_of(analysis, rule)
    return flaw is None or flaw.kind == "top"


def _restore_built_in(analysis: Analysis, agent: Agent) -> Iterator[Candidate]:
    """It keeps its plan files, as far as the global rules let it edit those today."""
    editing = [one for one in agent.permissions if matches(one.permission, "edit")]
    rules = [Permission("edit", "*", "deny")]
    for one in editing:
        if (one.origin, one.action) == ("builtin", "allow"):
            sample = Call("edit", example_input(analysis.harness.toolset, "edit", one.pattern))
            rules.append(Permission("edit", one.pattern, action_of(analysis, agent, sample)))
    limits = [
        Permission("edit", one.pattern, one.action)
        for one in editing
        if (one.origin, one.action) == ("global", "deny")
        and one.pattern != "*"
        and any(overlaps(one.pattern, kept.pattern) for kept in rules[1:])
    ]
    steps = adding(analysis, agent, [*rules, *limits], "first")
    yield Candidate(tuple(steps), (Scope(agent.name, "edit"),))


def _inherited(every: Sequence[Permission], rule: Permission) -> list[Permission]:
    """The rules of lower layers that it overlaps, less those that a later one of them covers."""
    lower = _LAYERS[: _LAYERS.index(rule.origin)]
    found = [one for one in every if one.origin in lower and _overlaps(one, rule)]
    return [
        one for at, one in enumerate(found) if not any(rule_covers(a, one) for a in found[at + 1 :])
    ]


def _is_spare(
    own: Sequence[Permission],
    inherited: Sequence[Permission],
    erased: Sequence[Permission],
    rule: Permission,
) -> bool:
    """Whether all that it does is to erase."""
    earlier = (one for one in own[: own.index(rule)] if overlaps(one.permission, rule.permission))
    others = (one for one in (*inherited, *earlier) if one not in erased)
    return all(one.action == rule.action for one in others)


def close_list(analysis: Analysis, judged: Judged) -> Iterator[Candidate]:
    facts = judged.finding.facts
    if facts.agent and facts.calls:
        if facts.agent.sources:
            yield from against_redirects(analysis, facts.agent)
        return
    if not facts.rules:  # which tools to take away is the team's to decide
        return
    rest = [Permission(facts.rules[0].permission, "*", "ask")]
    steps = adding(analysis, facts.agent, rest, "first")
    yield Candidate(tuple(steps), scopes_of(facts.agent, rest))


def revive(analysis: Analysis, judged: Judged) -> Iterator[Candidate]:
    """Write a dead rule as it was meant."""
    facts = judged.finding.facts
    agent, rule = facts.agent, facts.rules[0]
    flaw, reader = flaw_of(analysis, rule), facts.agent or default_agent(analysis)
    if flaw is None or reader is None:
        return
    now = action_of(analysis, reader, facts.calls[0])
    if flaw.kind == "name":
        yield from _renamed(analysis, agent, rule, flaw, is_moot=now == rule.action)
    elif pattern := _live_pattern(analysis, rule, flaw):
        meant = [Permission(rule.permission, pattern, rule.action)]
        widens = _widens(analysis, agent, meant[0])
        scopes = scopes_of(agent, meant, widens)
        is_plain = flaw.kind not in ("operator", "outside") and not widens
        # A rule that does match some calls, or does in one generation, stays.
        if flaw.kind in ("top", "outside") or (flaw.kind, rule.pattern[0]) == ("operator", "*"):
            own = own_rules(analysis.harness, agent)
            if now == rule.action or any(one[:2] == meant[0][:2] for one in own):
                return
            steps = adding(analysis, agent, meant, rule)
        else:
            steps = [repatterning(analysis, rule, pattern)]
            scopes += scopes_of(agent, [rule], may_widen=True)
        yield Candidate(tuple(steps), scopes, is_plain)


def _widens(analysis: Analysis, owner: Agent | None, rule: Permission) -> bool:
    """Whether any agent that gets the rule has a stricter one for some of its calls."""
    agents = (owner,) if owner else visible_agents(analysis)
    return any(
        looser(rule.action, one.action) and _overlaps(one, rule)
        for agent in agents
        for one in agent.permissions
    )


def _live_pattern(analysis: Analysis, rule: Permission, flaw: Flaw) -> str:
    """Empty where no pattern matches just the calls in mind."""
    if flaw.kind == "operator":  # of `curl * | sh`, the bare `sh` is what rules see
        *_, operator, last = OPERATOR.split(rule.pattern)
        program = last.strip(" *")
        is_fed = operator == "|" and program.isalpha() and rule.action != "allow"
        return program if is_fed else ""
    if flaw.kind == "outside":
        pattern = "*/" + flaw.meant.pattern.lstrip("*/")
        is_foreign = not any(matches(pattern, f"/{one}") for one in analysis.harness.paths.paths)
        return pattern if rule.action != "allow" and is_foreign and pattern.strip("*/") else ""
    return "" if flaw.kind in ("unchecked", "search", "glob") else flaw.meant.pattern


def _renamed(
    analysis: Analysis, agent: Agent | None, rule: Permission, flaw: Flaw, *, is_moot: bool
) -> Iterator[Candidate]:
    """A global rule and an agent's exception to it are mended together."""
    if flaw.meant.permission == "SERVER_*":
        return  # it names no tool
    alike = [
        (layer.agent, one, found.meant)
        for layer in layers(analysis)
        for one in layer.rules
        if one.permission == rule.permission and (found := flaw_of(analysis, one))
        if found.meant.permission == flaw.meant.permission
    ]
    if all(owner for owner, _, _ in alike):
        alike = [each for each in alike if each[0] is agent]
    dead = [scope for owner, one, _ in alike for scope in scopes_of(owner, [one], may_widen=True)]
    if is_moot and len({one.action for _, one, _ in alike}) == 1:
        steps = removing(analysis, rule)
        yield Candidate(tuple(steps), scopes_of(agent, [rule], may_widen=True), is_safe=True)
    scopes: list[Scope] = []
    in_place: list[EditStep] = []
    at_the_end: list[EditStep] = []
    is_disputed = False
    for owner, one, meant in alike:
        scopes += scopes_of(owner, [meant], _widens(analysis, owner, meant))
        own = own_rules(analysis.harness, owner)
        is_disputed |= any(each[:2] == meant[:2] and each.action != one.action for each in own)
        if meant.pattern == one.pattern:
            in_place.append(renaming(analysis, owner, one, meant.permission))
        added = adding(analysis, owner, [meant], "first" if meant.pattern == "*" else "last")
        at_the_end += *added, *removing(analysis, one)
    if is_disputed:
        return  # such as `write: deny` beside `edit: allow`
    # Many take `write` for new files alone, and `edit` covers more.
    is_plain = not any(scope.may_widen for scope in scopes) and flaw.meant.permission != "edit"
    for steps in (in_place, at_the_end) if len(in_place) == len(alike) else (at_the_end,):
        yield Candidate(tuple(steps), (*scopes, *dead), is_plain)


def revive_policy(analysis: Analysis, judged: Judged) -> Iterator[Candidate]:
    """No rule can undo a policy, so bringing one to life always takes a judgement."""
    facts = judged.finding.facts
    if facts.meant:
        effect = f"No agent can make a call that `{facts.meant}` matches."
        step = rewording_policy(analysis, facts.rules[0], facts.meant)
        yield Candidate((step,), (Scope(None, may_widen=True),), effect=effect)


def deny_spellings(analysis: Analysis, judged: Judged) -> Iterator[Candidate]:
    facts, toolset = judged.finding.facts, analysis.harness.toolset
    deny = facts.rules[0]
    if any(call.tool != toolset.shell or not is_literal(call.input) for call in facts.calls):
        return  # as a pattern, `rm -rf *` would ban every `rm -rf`
    if judged.severity == "note" and deny.permission not in (toolset.shell, "tool.use"):
        return  # whoever denies `webfetch` has not banned `curl`
    denies = {
        call: Permission(toolset.shell, _spelling(analysis, deny, call), "deny")
        for call in facts.calls
    }
    rules = list(dict.fromkeys(denies.values()))
    scopes = scopes_of(facts.agent, rules)
    if deny.origin == "policy":
        steps = adding(analysis, None, [one._replace(origin="policy") for one in rules])
        yield Candidate(tuple(steps), scopes, effect=f"Nobody can run `{facts.calls[0].input}`.")
        return
    # By the layer that needs them: the rules, and the last one there that they must follow.
    added: dict[Agent | None, tuple[list[Permission], list[Permission]]] = {}
    for agent in (facts.agent,) if facts.agent else visible_agents(analysis):
        later = [one for one in own_rules(analysis.harness, agent) if rule_covers(one, deny)]
        if not facts.agent and later and later[-1].action != "deny":
            continue  # it erases the deny itself, which is another finding
        for call, rule in denies.items():
            found = verdict(analysis, agent, call)
            if found.action == "deny" or not found.rule:
                continue
            # An agent's rules come last. One that names just this call was meant.
            is_own = found.rule.origin == "agent" and not covers(rule.pattern, found.rule.pattern)
            more, places = added.setdefault(agent if is_own else facts.agent, ([], [deny]))
            more.append(rule)
            places.append(found.rule)
    steps = []
    for owner, (more, places) in added.items():
        own = own_rules(analysis.harness, owner)
        last = max((one for one in places if one in own), key=own.index)
        steps += adding(analysis, owner, list(dict.fromkeys(more)), last)
    yield Candidate(tuple(steps), scopes)


def _spelling(analysis: Analysis, deny: Permission, call: Call) -> str:
    """With any target only if the team's own deny is for any target."""
    toolset = analysis.harness.toolset
    for act in ACTS.values():
        like = [one.input for one in as_calls(toolset, act.like) if one.tool == call.tool]
        samples = (example_input(toolset, call.tool, pattern) for pattern in like)
        is_general = any(matches(deny.pattern.removeprefix(f"{call.tool}:"), s) for s in samples)
        if is_general and (found := [one for one in like if matches(one, call.input)]):
            return found[0]
    return f"{_SAMPLE_PLACE.sub('*', call.input)} *"


def _overlaps(one: Permission, other: Permission) -> bool:
    return overlaps(one.permission, other.permission) and overlaps(one.pattern, other.pattern)


def use_real_name(analysis: Analysis, judged: Judged) -> Iterator[Candidate]:
    """For a rule or a command that names a skill or an agent by another name than OpenCode does."""
    facts = judged.finding.facts
    if facts.meant and not facts.rules:
        yield from name_real_agent(analysis, judged)
    elif facts.meant:
        rule = facts.rules[0]
        owner = next((one.agent for one in layers(analysis) if rule in one.rules), None)
        scopes = scopes_of(owner, [rule, rule._replace(pattern=facts.meant)], may_widen=True)
        yield Candidate((repatterning(analysis, rule, facts.meant),), scopes)
