"""Whether OpenCode is certain to refuse what a text asks for. In any doubt, it is not."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.commands import commands_of, runner
from mkdocs_harness.analysis.following import is_attached
from mkdocs_harness.analysis.security.abilities import (
    ability,
    action_of,
    mcp_tools,
    verdict,
    visible_agents,
)
from mkdocs_harness.analysis.security.delegation import (
    can_be_started,
    delegates,
    delegating,
    usual_depth,
)
from mkdocs_harness.analysis.security.unbounded import unjudged_tools
from mkdocs_harness.language import Statement
from mkdocs_harness.language.evidence import (
    bans_tool,
    disowns_editing,
    has_fallback,
    is_an_aside,
    is_beyond_doubt,
    is_done_elsewhere,
    is_for_the_caller,
    is_for_whoever_types,
    is_left_to_the_user,
    is_outright,
    is_own_order,
    leaves_a_choice,
    makes_a_folder,
    names_no_doer,
    names_other_means,
    only_suggests,
    outweighs_a_denial,
    sets_a_limit,
    starts_an_agent,
    words_for_handing_over,
    words_for_writing,
)
from mkdocs_harness.language.references import PLACEHOLDER
from mkdocs_harness.language.shell import as_pattern, filled_in, is_vague, programs_in
from mkdocs_harness.language.tokens import has_word
from mkdocs_harness.model import Agent, Block, Call, Command, Key, Permission, Verdict
from mkdocs_harness.permissions.wildcards import overlaps
from mkdocs_harness.permissions.wording import phrase

# Programs that do what one of OpenCode's own tools does.
_STAND_INS = {
    **dict.fromkeys(("grep", "rg"), "grep"),
    **dict.fromkeys(("find", "ls"), "glob"),
    **dict.fromkeys(("cat", "head", "tail"), "read"),
}
_LOOKING = ("read", "skill")  # no one else is advised to do these


class Session(NamedTuple):
    agent: Agent
    depth: int  # 0: the main session


class Refusal(NamedTuple):
    action: Literal["deny", "ask"]  # ask: it goes on once a person agrees
    agent: Agent
    cause: str  # a sentence that quotes nothing of the prompt but the call
    rule: Permission | None  # None: a limit of OpenCode's, such as the depth of subagents

    @property
    def is_denial(self) -> bool:
        return self.action == "deny"


@derived
def sessions_of(analysis: Analysis, block: Block) -> tuple[Session, ...]:
    """Each that may be given a block's text. None for a skill or a document, which any may get."""
    if isinstance(block, Agent):
        commands = commands_of(analysis, block)
        depths = {usual_depth(block), *(runner(analysis, one).subtask for one in commands)}
        return (Session(block, int(min(depths))),)
    if not isinstance(block, Command):
        return ()
    run = runner(analysis, block)
    agents = [run.agent] if run.agent else []
    if run.is_current:
        agents += [one for one in visible_agents(analysis) if one.mode.value != "subagent"]
    return tuple(Session(agent, int(run.subtask)) for agent in dict.fromkeys(agents))


def call_for(analysis: Analysis, kind: str, to: Key, target: Block | None) -> Call | None:
    """What it takes to carry out a link of some kind. None: no permission has a say."""
    if kind in ("reads", "writes"):
        return Call("read" if kind == "reads" else "edit", (target and target.path) or to.id)
    tools = {"agent": analysis.harness.toolset.delegate, "skill": "skill"}
    return Call(tools[to.kind], to.id) if to.kind in tools else None


def refusal(
    analysis: Analysis,
    origin: Block,
    statement: Statement,
    call: Call | None,
    sessions: Sequence[Session] | None = None,
) -> Refusal | None:
    """The mildest that any of the sessions meets. By default they are those that get `origin`."""
    if call is None or _may_need_no_call(analysis, origin, statement, call):
        return None
    reference, toolset = statement.object, analysis.harness.toolset
    found = []
    for session in sessions_of(analysis, origin) if sessions is None else sessions:
        if analysis.harness.unread_for(session.agent):
            return None
        if call.tool == toolset.delegate:
            met = _of_delegation(
                analysis, session, call, by_name=not _is_a_mention(origin, statement)
            )
        elif call.tool == toolset.shell and call.input != "*":
            met = refusal_of_line(analysis, session, call)
        elif makes_a_folder(statement) and _may_mkdir(analysis, session, call):
            return None
        elif reference.is_file:
            # Which file is meant is our guess, and the model may take the path as it is written.
            as_written = Call(call.tool, reference.name.removeprefix("./"))
            is_from_root = "/" in as_written.input and not as_written.input.startswith("../")
            met = _of_file(analysis, session, as_written if is_from_root else call)
            met = met and _of_file(analysis, session, call)
        else:
            met = _of(analysis, session, call)
        if met is None or (met.is_denial and _has_others_do(analysis, session, call)):
            return None
        if met.is_denial and _has_other_means(analysis, origin, session, statement, call):
            return None
        found.append(met)
    met = min(found, key=lambda one: one.is_denial, default=None)
    if met and has_fallback(statement, call.tool, toolset.delegate):
        # A fallback makes no order of what is none: `is_in_doubt` is still to drop that.
        return met if _is_for_another(analysis, origin, statement, call, met) else None
    return met


def is_in_doubt(
    analysis: Analysis, origin: Block, statement: Statement, call: Call | None, met: Refusal | None
) -> bool:
    """Whether it is denied, and may be no order at all. It is then neither a break nor a link."""
    if call is None or met is None or not met.is_denial:
        return False
    if not is_own_order(statement) or leaves_a_choice(statement) or is_an_aside(statement):
        return True
    if _is_for_another(analysis, origin, statement, call, met):
        return True
    is_handoff = call.tool == analysis.harness.toolset.delegate
    is_plain = is_outright(statement) and is_beyond_doubt(
        statement, origin.kind, is_handoff=is_handoff
    )
    if not is_handoff:
        is_code = call.tool == "edit" and not call.input.endswith((".md", "/"))
        is_advice = call.tool not in _LOOKING and only_suggests(origin.description)
        is_advice |= is_code and disowns_editing(statement.passage.markdown)
        return not is_plain or is_advice or is_done_elsewhere(statement)
    is_a_diagram = statement.element.kind == "code" and statement.object.form != "call"
    if is_a_diagram or names_other_means(statement, call.tool) or is_for_whoever_types(statement):
        return True
    is_started = _is_a_mention(origin, statement) or starts_an_agent(statement, call.tool)
    return not (_has_a_list(analysis, call, met) or (is_plain and is_started))


def _is_for_another(
    analysis: Analysis, origin: Block, statement: Statement, call: Call, met: Refusal
) -> bool:
    """One author wrote an agent's prompt and its rules. Where they clash, we may have misread."""
    if origin is not met.agent or not met.is_denial:
        return False
    if is_for_the_caller(statement):
        return True
    if not (met.rule and met.rule.source) or call.tool in _LOOKING:
        return False
    if names_no_doer(statement) or is_left_to_the_user(statement):
        return True
    is_taken_away = met.rule.pattern == "*" and not _has_a_list(analysis, call, met)
    return is_taken_away and not outweighs_a_denial(statement)


def _has_a_list(analysis: Analysis, call: Call, met: Refusal) -> bool:
    """An agent that has a list of whom it may call is one that calls those whom its text lists."""
    is_by_a_rule = call.tool == analysis.harness.toolset.delegate and met.rule is not None
    return is_by_a_rule and delegating(analysis, met.agent).level != "denied"


def _is_a_mention(origin: Block, statement: Statement) -> bool:
    """For `@name` in a command, OpenCode itself tells the model to start that agent."""
    reference = statement.object
    return reference.form == "at" and not reference.quoted and isinstance(origin, Command)


def _may_need_no_call(analysis: Analysis, origin: Block, statement: Statement, call: Call) -> bool:
    """Whether the order may be met without the tool, or be for someone else to carry out."""
    harness, reference, before = analysis.harness, statement.object, statement.words_before
    if reference.form == "slash":  # a person may type it
        return True
    if call.tool == harness.toolset.delegate and reference.kind == "skill":
        return True  # it is not clear which was meant
    if call.tool == harness.toolset.delegate and reference.form != "call":
        target = harness.agents.get(call.input)
        if target and target.mode.value == "primary" and has_word(before, "switching"):
            return True  # a person switches to it
        is_subagent = isinstance(origin, Agent) and origin.mode.value == "subagent"
        # Its caller takes the work elsewhere.
        return is_subagent and (sets_a_limit(statement) or bans_tool(statement, call.tool))
    if call.tool == "edit":  # what is "produced" may go in the reply, and a template is copied
        is_copied = has_word(before, "for_copying") and harness.paths.has_file(call.input)
        return is_copied or (has_word(before, "yielding") and not has_word(before, "saving"))
    document = harness.documents.get(call.input)
    is_loaded = document is not None and document.loading == "always"
    return call.tool == "read" and (is_loaded or is_attached(origin, statement))


def _may_mkdir(analysis: Analysis, session: Session, call: Call) -> bool:
    making = Call(analysis.harness.toolset.shell, f"mkdir -p {filled_in(call.input)}")
    return action_of(analysis, session.agent, making, session.depth > 0) != "deny"


def _has_others_do(analysis: Analysis, session: Session, call: Call) -> bool:
    """To an orchestrator, "run the tests" means having them run by an agent that may."""
    agent, depth = session
    if call.tool in (analysis.harness.toolset.delegate, "skill"):
        return False
    if not _is_a_coordinator(agent):
        return False
    made = Call(call.tool, filled_in(call.input))
    workers = (one.agent for one in delegates(analysis, agent, depth).targets)
    return any(action_of(analysis, one, made, True) != "deny" for one in workers if one)


def _has_other_means(
    analysis: Analysis, origin: Block, session: Session, statement: Statement, call: Call
) -> bool:
    """Whether its texts give it a way to write, or hand work over, that is not OpenCode's own."""
    harness, (agent, depth) = analysis.harness, session
    texts = [one.text.content for one in (origin, agent) if one.text]
    if call.tool == "edit" and (tools := unjudged_tools(analysis, agent, depth > 0)):
        words = {word for text in texts for word in words_for_writing(text, call.input)}
        if any(overlaps(word, tool) for word in words for tool in tools):
            return True
    if call.tool != harness.toolset.delegate:
        if not _is_a_coordinator(agent):
            return False
    elif statement.object.form == "call" or f"{call.tool} tool" in statement.sentence.lower():
        return False
    prefixes = tuple(one.removesuffix("*") for one in mcp_tools(analysis))
    means = [
        Call(word)
        for text in texts
        for word in words_for_handing_over(text)
        if word in harness.tools or word.startswith(prefixes)
    ]
    # A plugin's tools are not known, but a rule may grant one by a telling name.
    granted = (one.permission for one in agent.own_rules if one.action == "allow")
    means += [Call(one) for one in granted if has_word(one, "session", "handing")]
    if any("opencode run " in text for text in texts):
        means.append(Call(harness.toolset.shell, "opencode run x"))
    return any(action_of(analysis, agent, one, depth > 0) != "deny" for one in means)


def _is_a_coordinator(agent: Agent) -> bool:
    return not agent.builtin and has_word(f"{agent.name} {agent.description}", "coordinating")


def _of_delegation(
    analysis: Analysis, session: Session, call: Call, *, by_name: bool
) -> Refusal | None:
    """OpenCode does not check the name of an agent that a message calls with `@`."""
    agent, depth = session
    delegation = delegates(analysis, agent, depth)
    target = analysis.harness.agents.get(call.input)
    if target and target is not agent and not can_be_started(analysis, target):
        return Refusal("deny", agent, analysis.dialect.refusal(analysis.harness, call), None)
    # An allow-list of agents from elsewhere allows no agent here, and still lets it delegate.
    if delegation.can or delegation.missing:
        return _of(analysis, session, call) if by_name and call.input != "*" else None
    wanted = "delegate" if call.input == "*" else phrase(analysis.harness.toolset, call)
    rule = delegation.rule if delegating(analysis, agent).level == "denied" else None
    return Refusal("deny", agent, f"`{agent.name}` cannot {wanted}. {delegation.why_not}", rule)


def refusal_of_line(analysis: Analysis, session: Session, call: Call) -> Refusal | None:
    agent, depth = session
    made = Call(call.tool, filled_in(call.input))
    if action_of(analysis, agent, made, depth > 0) == "allow" or is_vague(call.input):
        return None
    # A model that is shown `grep -r` and has no shell searches with its `grep` tool.
    tools = [_STAND_INS.get(program) for program in programs_in(call.input)]
    if all(tool and ability(analysis, agent, tool).level != "denied" for tool in tools):
        return None
    found = verdict(analysis, agent, made, depth > 0)
    patterns = [as_pattern(one.text) for one in found.rulings if one.action == found.action]
    if all("*" in one and _may_be_allowed(analysis, session, call.tool, one) for one in patterns):
        return None
    return _worded(analysis, agent, call, found)


def _of_file(analysis: Analysis, session: Session, call: Call) -> Refusal | None:
    """A path that names no file of the project may start from any folder, or stand for many."""
    if call.input.startswith(("$", "~", "/")):  # outside the project, another tool may be meant
        return None
    if analysis.harness.paths.has_file(call.input):
        return _of(analysis, session, call)
    pattern = PLACEHOLDER.sub("*", call.input) + "*" * call.input.endswith("/")
    is_a_search = call.tool == "read" and pattern.endswith("*")  # "Look in `src/`"
    if is_a_search and any(
        ability(analysis, session.agent, one).level != "denied"
        for one in analysis.harness.toolset.searching
    ):
        return None
    if "/" not in call.input or analysis.harness.rule_prefix:
        pattern = f"*{pattern}"
    if _may_be_allowed(analysis, session, call.tool, pattern):
        return None
    if _may_start_elsewhere(analysis, session, call):
        return None
    if "*" in pattern and ability(analysis, session.agent, call.tool).general == "allow":
        return None
    made = Call(call.tool, pattern.lstrip("*").replace("*", "x") or "x")
    return _worded(analysis, session.agent, call, verdict(analysis, session.agent, made))


def _may_start_elsewhere(analysis: Analysis, session: Session, call: Call) -> bool:
    """`old/a.md` may be `notes/old/a.md`, if that folder is allowed and the root has no `old/`."""
    agent, paths, top = session.agent, analysis.harness.paths, call.input.partition("/")[0]
    rules = ability(analysis, agent, call.tool, session.depth > 0).exceptions
    folders = (one.pattern.rstrip("*") + top for one in rules if one.action != "deny")
    prompt = agent.text.content if agent.text else ""
    return not paths.has_folder(top) and any(
        one.endswith(f"/{top}") and (paths.has_folder(one) or f"{one}/" in prompt)
        for one in folders
    )


def _may_be_allowed(analysis: Analysis, session: Session, tool: str, pattern: str) -> bool:
    """With `jobs/*/notes/*` allowed, "write `notes/a.md`" is meant to start from a job's folder."""
    for rule in ability(analysis, session.agent, tool, session.depth > 0).exceptions:
        # Those that the team wrote may be the very files meant. OpenCode's own are not.
        if rule.action == "deny" or not (rule.source or "/" in pattern):
            continue
        parts = rule.pattern.split("/")
        endings = ["/".join(parts[at:]) for at in range(1, len(parts)) if "*" not in parts[at]]
        if any(overlaps(one, pattern) for one in (rule.pattern, *endings)):
            return True
    return False


def _of(analysis: Analysis, session: Session, call: Call) -> Refusal | None:
    """An input of `*` is some use of the tool, which is refused only if the tool is withheld."""
    agent, depth = session
    if action_of(analysis, agent, call, depth > 0) == "allow":
        return None
    found = verdict(analysis, agent, call, depth > 0)
    return _worded(analysis, agent, call, found) if found.hidden or call.input != "*" else None


def _worded(analysis: Analysis, agent: Agent, call: Call, found: Verdict) -> Refusal | None:
    if found.action == "allow":
        return None
    name, does = f"`{agent.name}`", phrase(analysis.harness.toolset, call)
    if found.action == "ask":
        cause = f"{name} must ask before it can {does}."
    elif call.input == "*":
        cause = f"{name} has no `{call.tool}` tool."
    elif found.hidden:
        cause = f"{name} cannot {does}: it has no `{call.tool}` tool."
    else:
        cause = f"{name} may not {does}{_denied_part(found)}."
    return Refusal(found.action, agent, cause, found.rule)


def _denied_part(found: Verdict) -> str:
    """In a line of several commands, the one that is at fault."""
    parts = [ruling for ruling in found.rulings if ruling.permission == found.call.tool]
    denied = [ruling.text for ruling in parts if ruling.action == "deny"]
    if len(parts) < 2 or not denied:
        return ""
    return f", because of its `{denied[0].split()[0].strip('`')}`"
