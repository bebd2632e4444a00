"""What each agent may now do, or no longer."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from mkdocs_harness.analysis.security.abilities import (
    ability,
    is_internal,
    is_opened_up,
    rules_of,
    verdict,
    visible_agents,
)
from mkdocs_harness.analysis.security.delegation import usual_depth
from mkdocs_harness.changes.gains import (
    compared,
    everyones_rules,
    example_of,
    gain_changes,
    gains,
    rule_words,
    witness_words,
)
from mkdocs_harness.changes.records import (
    WHO,
    Change,
    Detail,
    place,
    quoted,
    subject_of,
    unproven,
)
from mkdocs_harness.changes.sides import Pairing, Side
from mkdocs_harness.model import Action, Agent, Block, Call, McpServer, Toolset
from mkdocs_harness.permissions.compare import NO_RULE, Comparison, Witness
from mkdocs_harness.permissions.decide import decide, looser
from mkdocs_harness.permissions.examples import common_texts
from mkdocs_harness.permissions.wildcards import is_literal, matches
from mkdocs_harness.permissions.wording import as_written, phrase
from mkdocs_harness.text.words import listed

MOVES: dict[tuple[Action, Action], str] = {
    ("deny", "allow"): "can now {} (denied → allowed)",
    ("ask", "allow"): "can now {} without asking (asks → allowed)",
    ("deny", "ask"): "can now {} after asking (denied → asks)",
    ("allow", "ask"): "must now ask to {} (allowed → asks)",
    ("allow", "deny"): "can no longer {} (allowed → denied)",
    ("ask", "deny"): "can no longer {} (asks → denied)",
}


def permission_changes(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    toolset = after.harness.toolset
    renamed = [(old, new) for old, new in pairing.renamed if _called(toolset, new)]
    # A rule that names only one of these allows nothing now, or is judged with the rename.
    moot = [block for block in pairing.removed if _called(toolset, block)]
    moot += (block for both in renamed for block in both)
    added = [block for block in pairing.added if _called(toolset, block)]
    unknown = unknown_agents(before, after)
    for old, new in pairing.kept_of(Agent):
        if {old.name, new.name} & unknown:
            continue
        if is_internal(new):
            yield from _internal_changes(before, after, old, new)
            if not (is_opened_up(old) or is_opened_up(new)):
                continue
        policies = before.harness.tool_policies
        own = compared(after.analysis, old.permissions, new.permissions, policies)
        found = (w for w in (*own.widened, *own.narrowed) if not _is_only_about(after, w, moot))
        for witness in (*found, *_by_renames(before, after, old, new, renamed)):
            is_moot = witness.call.tool == toolset.delegate and _is_too_deep(after, new)
            change = _change(before, after, old, new, witness, " from the main session" * is_moot)
            if witness.loosening < 0 and _is_only_about(after, witness, added):
                limit = "cannot" if witness.after.action == "deny" else "must ask to"
                wording = f"{WHO} {limit} {witness_words(toolset, witness)}, which is new."
                change = change._replace(effect="changed", risk="low", wording=wording)
            yield change
        if in_doubt := [*own.unproven, *_unknown_tools_opened(after, old, new)]:
            yield _unproven(new, in_doubt)
        yield from _subagent_changes(before, after, old, new, own)


def unknown_agents(*sides: Side) -> set[str]:
    """Those whose own rules could not be read. A change of their file is unproven."""
    return {one.agent for side in sides for one in side.harness.unread if one.agent}


def _internal_changes(before: Side, after: Side, old: Agent, new: Agent) -> Iterator[Change]:
    """Global rules reach these agents too, which matters only where no other agent had as much."""
    if is_opened_up(old):
        return
    earlier = everyones_rules(before.analysis)
    if not is_opened_up(new):
        if gains(after.analysis, new.permissions, everyones_rules(after.analysis)).are_none:
            return  # the changes of those agents tell of it
        earlier = {old.name: old.permissions, **earlier}
    wording = f"{WHO}, which OpenCode keeps for its own use, {{gain}}. No agent could before."
    found = gains(after.analysis, new.permissions, earlier)
    yield from gain_changes(after, subject_of(new), found, wording, ())


def _subagent_changes(
    before: Side, after: Side, old: Agent, new: Agent, own: Comparison
) -> Iterator[Change]:
    toolset = after.harness.toolset
    # Whether a subagent may delegate is told elsewhere.
    tools = (_withheld(before, old) ^ _withheld(after, new)) - {toolset.delegate}
    tools -= {toolset.permission_of(witness.call.tool) for witness in own.widened}
    if tools and new.mode.value != "primary":
        rules = rules_of(before.analysis, old, True), rules_of(after.analysis, new, True)
        child = compared(after.analysis, *rules)
        for witness in (*child.widened, *child.narrowed):
            if any(matches(tool, toolset.permission_of(witness.call.tool)) for tool in tools):
                yield _change(before, after, old, new, witness, " as a subagent")


def _unknown_tools_opened(after: Side, old: Agent, new: Agent) -> Iterator[str]:
    """A plugin that cannot be read may add a tool of any name, and not only `server_tool`."""
    if all(one.readable and not one.partial for one in after.harness.plugins.values()):
        return
    known = {*after.harness.toolset.known, *after.harness.tools}
    for name in dict.fromkeys(rule.permission for rule in (*old.permissions, *new.permissions)):
        if is_literal(name) and "_" not in name and name not in known:
            was, now = (
                decide(after.harness, one.permissions, Call(name)).action for one in (old, new)
            )
            if looser(now, was):
                yield name


def _called(toolset: Toolset, block: Block, ending: str = "") -> Call | None:
    """The call that uses a block. `ending` is the name of one of a server's tools."""
    if isinstance(block, McpServer):
        return Call(block.tool_prefix + ending)
    if block.kind == "tool":
        return Call(block.name)
    tool = _called_through(toolset, block)
    return Call(tool, block.name) if tool else None


def _called_through(toolset: Toolset, block: Block) -> str | None:
    return {"agent": toolset.delegate, "skill": "skill"}.get(block.kind)


def _is_only_about(side: Side, witness: Witness, blocks: Iterable[Block]) -> bool:
    """Whether the rule that did it names one of the blocks, and nothing that this side has."""
    call, rule, toolset = witness.call, witness.cause, side.harness.toolset
    for block in blocks:
        if isinstance(block, McpServer):
            prefix, harness = block.tool_prefix, side.harness
            others = (one.tool_prefix for one in harness.mcp.values() if one is not block)
            names = (*others, *harness.tools, *toolset.known)
            is_shared = any(n.startswith(prefix) or prefix.startswith(n) for n in names)
            if rule.permission.startswith(prefix) and not is_shared:
                return True
        elif call == _called(toolset, block):
            named = rule.permission if block.kind == "tool" else rule.pattern
            others = (one for one in toolset.builtin if one not in (toolset.delegate, "skill"))
            return named == block.name and call.tool not in others
    return False


def _by_renames(
    before: Side, after: Side, old: Agent, new: Agent, renamed: Sequence[tuple[Block, Block]]
) -> Iterator[Witness]:
    """Rules go by name, so a renamed block is judged by its name on each side."""
    toolset = after.harness.toolset
    for earlier, later in renamed:
        tool = _called_through(toolset, later)
        sides = (before.analysis, old), (after.analysis, new)
        if tool and not any(ability(*side, tool).shape for side in sides):
            continue
        endings = [*_endings(toolset, old, earlier), *_endings(toolset, new, later)]
        for ending in dict.fromkeys(endings):
            was = verdict(before.analysis, old, _called(toolset, earlier, ending) or Call(""))
            now = verdict(after.analysis, new, _called(toolset, later, ending) or Call(""))
            if was.action == now.action:
                continue
            if was.rule and was.rule.content[:2] not in (("*", "*"), (tool, "*")):
                yield Witness(now.call, was, now, was.rule, removed=True)
            else:
                yield Witness(now.call, was, now, now.rule or NO_RULE)


def _endings(toolset: Toolset, agent: Agent, block: Block) -> Iterator[str]:
    """Names for a server's tools: one for each rule that singles some out, and one for the rest."""
    if not isinstance(block, McpServer):
        yield ""
        return
    for rule in agent.permissions:
        for name in common_texts(toolset, f"{block.tool_prefix}*", rule.permission):
            yield name.removeprefix(block.tool_prefix)


def _is_too_deep(side: Side, agent: Agent) -> bool:
    """Whether the limit on nesting stops it delegating, unless a command has it run directly."""
    return 0 < side.harness.subagent_depth <= usual_depth(agent)


def _withheld(side: Side, agent: Agent) -> set[str]:
    """The tools that an agent loses when another starts it."""
    rules = rules_of(side.analysis, agent, True)[len(agent.permissions) :]
    return {rule.permission for rule in rules}


def _call_words(before: Side, after: Side, old: Agent, new: Agent, witness: Witness) -> str:
    """A pattern is told by the skills or agents that it moves, and not by one of them."""
    harness, call, pattern = after.harness, witness.call, witness.cause.pattern
    kinds = {"skill": ("load", "skill"), harness.toolset.delegate: ("delegate to", "agent")}
    if call.tool not in kinds or is_literal(pattern) or not matches(pattern, call.input):
        return witness_words(harness.toolset, witness)
    verb, kind = kinds[call.tool]
    names = [name for name in _callable(after, kind) if matches(pattern, name)]
    if witness.loosening < 0:  # it loses nothing that was not there
        names = sorted(set(names).intersection(_callable(before, kind)))
    moved = [
        name
        for name in names
        if decide(before.harness, old.permissions, Call(call.tool, name)).action
        == witness.before.action
        and decide(harness, new.permissions, Call(call.tool, name)).action == witness.after.action
    ]
    was_singled_out = witness.before.rule and is_literal(witness.before.rule.pattern)
    if len(moved) == 1 and (pattern != "*" or was_singled_out):
        return phrase(harness.toolset, Call(call.tool, moved[0]))
    which = "" if pattern == "*" else f" that match {quoted(pattern)}"
    number = f"{len(moved):,} " if moved[1:] else ""
    return f"{verb} {number}{kind}s{which}" + (f" such as {quoted(moved[0])}" if moved else "")


def _callable(side: Side, kind: str) -> list[str]:
    if kind == "skill":
        return list(side.harness.skills)
    return [one.name for one in visible_agents(side.analysis) if one.mode.value != "primary"]


def _change(
    before: Side, after: Side, old: Agent, new: Agent, witness: Witness, when: str
) -> Change:
    actions = witness.before.action, witness.after.action
    is_wider = witness.loosening > 0
    return Change(
        subject_of(new),
        "widened" if is_wider else "narrowed",
        "high" if is_wider else "medium",
        f"{WHO} {MOVES[actions].format(_call_words(before, after, old, new, witness) + when)}.",
        (_cause(witness),),
        cause=(witness.cause.identity, witness.removed),
        witness=example_of(after.harness.toolset, witness),
    )


def _cause(witness: Witness) -> Detail:
    rule = witness.cause
    text = rule_words(rule)
    if witness.removed:
        return Detail(f"{text} no longer applies", rule.source, in_base=True)
    if rule.action == "deny" and witness.loosening > 0:
        why = "a tool is hidden only while its last rule denies everything"
        return Detail(f"{text} now comes last, and {why}", rule.source)
    beaten = witness.before.rule
    if beaten is None or beaten.identity == rule.identity:
        return Detail(f"{text} now decides", rule.source)
    if beaten._replace(action=rule.action).identity == rule.identity:
        return Detail(f"{text} replaces {quoted(as_written(beaten))}", rule.source)
    return Detail(f"{text} now wins over {rule_words(beaten)}", rule.source)


def _unproven(agent: Agent, permissions: Sequence[str]) -> Change:
    wording = (
        f"{WHO} may have gained something with {listed(map(quoted, permissions))}: "
        "the rules changed, and could not be proven to allow no more than before."
    )
    return unproven(subject_of(agent), wording, place(agent.source))
