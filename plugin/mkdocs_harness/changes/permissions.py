"""What each agent may now do, or no longer."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, partial

from mkdocs_harness.analysis.security.abilities import visible_agents
from mkdocs_harness.analysis.security.delegation import usual_depth
from mkdocs_harness.analysis.security.wording import as_written, phrase
from mkdocs_harness.changes.pairing import Pairing
from mkdocs_harness.changes.records import (
    WHO,
    Change,
    Detail,
    Example,
    Side,
    place,
    quoted,
    subject_of,
)
from mkdocs_harness.changes.renames import Renames
from mkdocs_harness.model import Action, Agent
from mkdocs_harness.opencode.calls.decide import permission_of, subagent_permissions
from mkdocs_harness.opencode.comparing.compare import compare
from mkdocs_harness.opencode.comparing.witnesses import Witness
from mkdocs_harness.text.words import listed

_MOVES: dict[tuple[Action, Action], str] = {
    ("deny", "allow"): "can now {} (denied → allowed)",
    ("ask", "allow"): "can now {} without asking (asks → allowed)",
    ("deny", "ask"): "can now {} after asking (denied → asks)",
    ("allow", "ask"): "must now ask to {} (allowed → asks)",
    ("allow", "deny"): "can no longer {} (allowed → denied)",
    ("ask", "deny"): "can no longer {} (asks → denied)",
}


def permission_changes(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    # Agents with no rules of their own share one comparison.
    compared = cache(partial(compare, harness=after.harness))
    renames = Renames(before, after, pairing)
    visible = set(visible_agents(after.analysis))
    for old, new in pairing.kept_of(Agent):
        if new not in visible:
            continue
        own = compared(old.permissions, new.permissions)
        for witness in renames.corrected(old, new, (*own.widened, *own.narrowed)):
            is_moot = witness.call.tool == "task" and _is_too_deep(after, new)
            yield _change(new, witness, " from the main session" * is_moot)
        if own.unproven:
            yield _unproven(new, own.unproven)
        # Whether a subagent keeps `task` is a matter of delegation.
        tools = (_withheld(before, old) ^ _withheld(after, new)) - {"task"}
        tools -= {permission_of(witness.call.tool) for witness in own.widened}
        if tools and new.mode.value != "primary":
            child = compared(
                subagent_permissions(before.harness, old), subagent_permissions(after.harness, new)
            )
            for witness in (*child.widened, *child.narrowed):
                if permission_of(witness.call.tool) in tools:
                    yield _change(new, witness, " as a subagent")


def _is_too_deep(side: Side, agent: Agent) -> bool:
    """Whether `subagent_depth` stops it delegating, unless a command has it run directly."""
    return 0 < side.harness.subagent_depth <= usual_depth(agent)


def _withheld(side: Side, agent: Agent) -> set[str]:
    """The tools that an agent loses when `task` starts it."""
    rules = subagent_permissions(side.harness, agent)[len(agent.permissions) :]
    return {rule.permission for rule in rules}


def _change(agent: Agent, witness: Witness, when: str = "") -> Change:
    actions = witness.before.action, witness.after.action
    is_wider = witness.loosening > 0
    return Change(
        subject_of(agent),
        "widened" if is_wider else "narrowed",
        "high" if is_wider else "medium",
        f"{WHO} {_MOVES[actions].format(phrase(witness.call) + when)}.",
        (_cause(witness),),
        cause=(witness.cause.identity, witness.removed),
        witness=Example(*witness.call, *actions),
    )


def _cause(witness: Witness) -> Detail:
    rule = witness.cause
    text = quoted(as_written(rule)) if rule.source else f"OpenCode's own {quoted(as_written(rule))}"
    if witness.removed:
        return Detail(f"{text} no longer applies", rule.source, in_base=True)
    beaten = witness.before.rule
    if beaten is None or beaten.identity == rule.identity:
        return Detail(f"{text} now decides", rule.source)
    if beaten._replace(action=rule.action).identity == rule.identity:
        return Detail(f"{text} replaces {quoted(as_written(beaten))}", rule.source)
    whose = "" if beaten.source else "OpenCode's own "
    return Detail(f"{text} now wins over {whose}{quoted(as_written(beaten))}", rule.source)


def _unproven(agent: Agent, permissions: Sequence[str]) -> Change:
    wording = (
        f"{WHO} may have gained something with {listed(map(quoted, permissions))}: "
        "the rules changed, and could not be proven to allow no more than before."
    )
    return Change(subject_of(agent), "unproven", "high", wording, place(agent.source))
