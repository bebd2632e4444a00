"""What an agent may do that none of some others could: for one that is new, or takes over."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.security.abilities import rules_of, visible_agents
from mkdocs_harness.analysis.security.delegation import usual_depth
from mkdocs_harness.changes.records import WHO, Change, Detail, Example, Subject, quoted, unproven
from mkdocs_harness.changes.sides import Side
from mkdocs_harness.model import Agent, Harness, Permission, Toolset
from mkdocs_harness.permissions.compare import NO_RULE, Comparison, Witness, compare
from mkdocs_harness.permissions.decide import OUTSIDE, decide, looser
from mkdocs_harness.permissions.examples import MCP
from mkdocs_harness.permissions.wording import as_written, asking, phrase
from mkdocs_harness.text.words import listed

Rules = tuple[Permission, ...]


class Gains(NamedTuple):
    widened: tuple[Witness, ...] = ()
    unproven: tuple[str, ...] = ()  # the permissions for which no one of the others is as loose
    matched_by: tuple[str, ...] = ()  # with neither of those: the others that together prove it

    @property
    def are_none(self) -> bool:
        return not (self.widened or self.unproven)


@derived
def compared(
    analysis: Analysis, before: Rules, after: Rules, policies: Rules | None = None
) -> Comparison:
    """Agents with no rules of their own share one comparison. `analysis` is the later one.

    `policies` are the earlier ones. Without them, both lists are judged under the later.
    """
    return compare(analysis.harness, before, after, earlier_policies=policies)


def usual_rules(analysis: Analysis, agent: Agent, as_child: bool | None = None) -> Rules:
    """Its rules in the main session or, for a subagent, as it is started."""
    if as_child is None:
        as_child = usual_depth(agent) > 0
    return rules_of(analysis, agent, as_child)


@derived
def everyones_rules(analysis: Analysis) -> Mapping[str, Rules]:
    return {agent.name: usual_rules(analysis, agent) for agent in visible_agents(analysis)}


def gains(after: Analysis, rules: Rules, others: Mapping[str, Rules]) -> Gains:
    """A permission is no gain once any one of the others is as loose for all its inputs."""
    if not others:
        return Gains(unproven=("*",))
    untried, needed = list(others), []
    in_doubt: set[str] | None = None
    while untried and in_doubt != set():
        other = untried.pop(0)
        found = compared(after, others[other], rules)
        wider = [one for one in found.widened if one.call.tool not in after.harness.toolset.talk]
        answers = [_loosest(after.harness, witness, others) for witness in wider]
        if new := tuple(witness for _, witness in answers if witness.loosening > 0):
            return Gains(widened=new)
        differing = _permissions_in(after.harness, wider, found.unproven)
        if not differing:
            return Gains(matched_by=(other,))
        needed.append(other)
        in_doubt = differing if in_doubt is None else in_doubt & differing
        # Whoever may make these calls is the likeliest to be as loose.
        likely = {name for name, _ in answers}
        untried.sort(key=lambda name: name not in likely)
    return Gains(unproven=tuple(sorted(in_doubt or ())), matched_by=tuple(needed))


def gain_changes(
    after: Side, subject: Subject, found: Gains, wording: str, details: tuple[Detail, ...]
) -> Iterator[Change]:
    """`wording` has `{gain}` where the words go that start with "can" or "may"."""
    toolset = after.harness.toolset
    examples = [(example_of(toolset, witness), witness) for witness in found.widened]
    # The gain may be that of a helper, or of a new session, and not the subject's own.
    further = f"{WHO} {{gain}}." if wording.startswith(f"{WHO} {{gain}}") else wording
    for at, (example, witness) in enumerate(sorted(examples, key=lambda pair: pair[0].rank)):
        is_cause = not witness.removed and witness.cause.action == witness.after.action
        rule = witness.cause if is_cause else witness.after.rule or NO_RULE
        does = f"{witness_words(toolset, witness)} {asking(witness.after.action)}"
        yield Change(
            subject,
            "widened",
            "high",
            (further if at else wording).replace("{gain}", f"can {'also ' * bool(at)}{does}"),
            (*details, Detail(f"{rule_words(rule)} decides", rule.source)),
            cause=wording,
            witness=example,
        )
    if found.unproven:
        gain = f"may be able to do something with {listed(map(quoted, found.unproven))}"
        yield unproven(subject, wording.replace("{gain}", gain), details)


def witness_words(toolset: Toolset, witness: Witness) -> str:
    """One address, command or file does not stand for all of them."""
    general = {"webfetch": "fetch web pages", "websearch": "search the web"}.get(witness.call.tool)
    if general and witness.cause.pattern == "*":
        return general
    rules = witness.before.rule, witness.after.rule
    is_general = witness.call.input != "*" and all(x and x.pattern == "*" for x in rules)
    kinds = {toolset.shell: "commands", "edit": "files", "read": "files"}
    kind = is_general and kinds.get(toolset.permission_of(witness.call.tool))
    is_outside = any(one.permission == OUTSIDE for one in witness.after.rulings)
    others = "paths outside the project" if is_outside else kind
    return phrase(toolset, witness.call) + (f" and other {others}" if kind else "")


def example_of(toolset: Toolset, witness: Witness) -> Example:
    most_telling = (toolset.shell, "edit", "read", "webfetch", toolset.delegate)
    tool = toolset.permission_of(witness.call.tool)
    at = (*most_telling, tool).index(tool)
    # A shell that no longer asks outranks a to-do list that is no longer denied.
    weight = 5 if at < 2 else 1 if tool in toolset.known and tool not in most_telling else 2
    rank = -abs(witness.loosening) * weight, at
    return Example(*witness.call, witness.before.action, witness.after.action, rank)


def rule_words(rule: Permission) -> str:
    return quoted(as_written(rule)) if rule.source else f"OpenCode's own {quoted(as_written(rule))}"


def _loosest(
    harness: Harness, witness: Witness, others: Mapping[str, Rules]
) -> tuple[str, Witness]:
    """The other that is loosest with the witness's call, and the witness against that one."""
    loosest = ""
    for name, rules in others.items():
        verdict = decide(harness, rules, witness.call)
        if looser(verdict.action, witness.before.action):
            loosest, witness = name, witness._replace(before=verdict)
        if witness.loosening <= 0:
            break
    return loosest, witness


def _permissions_in(
    harness: Harness, witnesses: Iterable[Witness], others: Iterable[str]
) -> set[str]:
    names, toolset = set(others), harness.toolset
    for witness in witnesses:
        tool = witness.call.tool
        is_known = tool in toolset.known or tool in harness.tools
        names.add(toolset.permission_of(tool) if is_known else MCP)
        names.update(one.permission for one in witness.after.rulings if one.permission == OUTSIDE)
    # One call shows that an outside folder is opened, and each of these tools can then go there.
    if OUTSIDE in names:
        names |= {"read", "edit", toolset.shell}
    return names - set(toolset.talk)
