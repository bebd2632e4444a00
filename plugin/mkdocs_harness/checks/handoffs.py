"""Hand-offs that go otherwise than a text expects, though no call is certain to fail."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.breaks import breaks
from mkdocs_harness.analysis.commands import commands_of, default_agent, runner
from mkdocs_harness.analysis.links import is_asked_of, links_from
from mkdocs_harness.analysis.names.lookup import Mention, mentions_in, named, reading_of
from mkdocs_harness.analysis.names.provided import text_of
from mkdocs_harness.analysis.security.abilities import verdict, visible_agents
from mkdocs_harness.analysis.security.delegation import delegating
from mkdocs_harness.checks.finding import Evidence, Facts, Finding, check
from mkdocs_harness.checks.layers import place_of
from mkdocs_harness.checks.wording import label_of, likewise, quotation, quoted
from mkdocs_harness.language.branches import says_either
from mkdocs_harness.language.claims import orders_with
from mkdocs_harness.language.evidence import bans_tool, is_own_order, sets_a_limit
from mkdocs_harness.language.tokens import has_word, words_in
from mkdocs_harness.model import Agent, Block, Call, Command

ALLOWED_IN_VAIN = "depth"  # the cause that a rule shows, with no guess at what was meant

_LISTED_AGENT = re.compile(r"([\w-]+)\W{1,3}(?:sub-?)?agent\b")
_DELEGATE = re.compile(r"(?i)deleg|делегир|委派")
_GENERAL = re.compile(r"subagent_type\W{1,5}general\b")
_LEADING = re.compile(
    r"\b(?:(?:orchestrat|coordinat|delegat)(?:es|ing)(?:\s+\w[\w-]*){0,5}\s+(?:(?:sub-?)?agents|specialists)"
    r"|delegates(?:\s+\w[\w-]*){0,2}\s+(?:tasks|work)"
    r"|(?:multi-)?agent (?:orchestrator|coordinator))",
    re.IGNORECASE,
)


class _Sign(NamedTuple):
    cause: str
    words: str  # they follow the name
    place: Evidence


@check(
    id="idle-delegation",
    title="A subagent is meant to delegate, and cannot",
    topic="permissions",
    severity="note",
    about="A subagent whose own rules allow delegating, that is named or described as an "
    "orchestrator of agents, or that seems to be told to hand work on, while `subagent_depth` is "
    "1, as it is by default. A command that runs as a subtask counts too. A step that is certain "
    "to fail is `denied-need`.",
    summarise=likewise,
)
def idle_delegation(analysis: Analysis) -> Iterator[Finding]:
    if analysis.harness.subagent_depth != 1:
        return
    tool, key = analysis.harness.toolset.delegate, ".".join(analysis.dialect.depth_key)
    stopped = (one for one in breaks(analysis) if one.call.tool == tool)
    reported = {block for one in stopped for block in (one.origin, one.refusal.agent)}
    for block, how in _run_below(analysis):
        if sign := next(_signs(analysis, block), None):
            name, is_read = label_of(block.key), sign.cause == "hand-off"
            cannot = f"cannot delegate {how}, since `{key}` is 1"
            yield Finding(
                subject=f"{block.kind}/{block.name}",
                message=f"`{name}` {sign.words}, and {cannot}.",
                fix=f"Decide whether it only reports to its caller. If not, `{key}` must be 2 or "
                "more, or it must run in the main session.",
                evidence=(sign.place,),
                blocks=(block.key,),
                cause=sign.cause,
                muted=block in reported,
                facts=Facts(quotation=sign.place, certain=f"`{name}` {cannot}.")
                if is_read
                else Facts(),
            )


def _signs(analysis: Analysis, block: Block) -> Iterator[_Sign]:
    """That it is meant to delegate, the surest first."""
    tool = analysis.harness.toolset.delegate
    if isinstance(block, Agent) and block.mode.source and not commands_of(analysis, block):
        for rule in block.own_rules:
            if (rule.permission, rule.action) == (tool, "allow"):
                yield from (
                    _Sign(ALLOWED_IN_VAIN, f"is allowed `{tool}`", one) for one in place_of(rule)
                )
        # An `orchestrator-planner` is a planner, and one that denies itself the tool leads nobody.
        role, able = re.split(r"[\W_]", block.name)[-1], delegating(analysis, block)
        is_leader = has_word(role, "coordinating") or _LEADING.search(block.description[:300])
        if is_leader and able.general != "deny":
            words = "is named or described as a leader of agents"
            yield _Sign("leader", words, Evidence(block.mode.source))
    own = runner(analysis, block).agent if isinstance(block, Command) else block
    for target, said in chain(_ordered(analysis, block), _listed_for_use(analysis, block)):
        if isinstance(target, Agent) and target is not own and not _is_a_caller(target):
            yield _Sign("hand-off", f"seems to be told to hand work to `{target.name}`", said)
    if isinstance(block, Command) and (text := block.text):
        for verb, _, passage in orders_with(reading_of(analysis, text.content), _DELEGATE.search):
            is_to_itself = own is not None and own.name.lower() in words_in(passage.text)
            if _DELEGATE.match(verb.text) and not is_to_itself:
                said = quotation(text.source_at(passage.span.line), passage.text)
                yield _Sign("hand-off", "seems to be told to delegate", said)


def leads_others(agent: Agent) -> bool:
    return has_word(agent.name, "coordinating") or bool(_LEADING.search(agent.description[:300]))


def _run_below(analysis: Analysis) -> Iterator[tuple[Block, str]]:
    for agent in visible_agents(analysis):
        in_main = any(not runner(analysis, one).subtask for one in commands_of(analysis, agent))
        in_subtask = any(runner(analysis, one).subtask for one in commands_of(analysis, agent))
        is_either = agent.mode.value == "all" or (
            agent.mode.value == "primary"
            and analysis.dialect.starts_primaries
            and (agent is not default_agent(analysis) or in_subtask)
        )
        if agent.mode.value == "subagent" and not in_main:
            yield agent, "as a subagent"
        elif is_either and (
            "subagents" in agent.name.split("/") or agent in _delegated_to(analysis)
        ):
            yield agent, "when it runs as a subagent"
    for command in analysis.harness.commands.values():
        if command.path and runner(analysis, command).subtask:
            yield command, "as a subtask"


@derived
def _delegated_to(analysis: Analysis) -> set[Block | None]:
    """By a command or a primary agent, which so puts the whole task one level down."""
    leaders = (one for one in visible_agents(analysis) if one.mode.value == "primary")
    origins = (*analysis.harness.commands.values(), *leaders)
    links = (link for one in origins for link in links_from(analysis, one))
    handed = (one for one in links if one.kind in ("delegates", "routes") and not one.blocked)
    return {link.target for link in handed if link.target is not link.origin}


def _is_a_caller(agent: Agent) -> bool:
    """Work goes back to it with no hand-off."""
    return agent.mode.value == "primary" or has_word(agent.name, "coordinating")


def _ordered(analysis: Analysis, block: Block) -> Iterator[tuple[Block | None, Evidence]]:
    tool = analysis.harness.toolset.delegate
    for mention in mentions_in(analysis, block):
        statement = mention.statement
        if statement.verb not in ("delegate", "call") or not isinstance(mention.target, Agent):
            continue
        is_told = is_asked_of(analysis, block, statement) and is_own_order(statement)
        if is_told and not (sets_a_limit(statement) or bans_tool(statement, tool)):
            yield mention.target, quotation(mention.source, statement.sentence)


def _listed_for_use(analysis: Analysis, block: Block) -> Iterator[tuple[Block | None, Evidence]]:
    """An item such as "Explore agent: finds prior art", under "Use these:"."""
    if not (text := block.text) or "agent" not in text.content:
        return
    reading = reading_of(analysis, text.content)
    for item in reading.markdown.of_kind("item"):
        found = _LISTED_AGENT.match(item.text)
        if found and item.parent and (lead_in := item.parent.previous):
            frame = reading.frame_of(item)
            sentences = (reader.sentence for reader, _ in reading.sentences(lead_in, bool))
            verbs = [sentence.token(0).verb for sentence in sentences]
            is_to_use = lead_in.kind == "paragraph" and verbs[-1:] in (["use"], ["call"])
            if is_to_use and (frame.stance, frame.actor) == ("ordered", "reader"):
                said = quotation(text.source_at(item.first), item.text)
                yield named(analysis, found[1]).get("agent"), said


@check(
    id="unreached-agent",
    title="Nothing starts an agent",
    topic="permissions",
    severity="note",
    about="A subagent that is left off the allow-list of each of the team's primary agents, and "
    "that no command runs on. It works only when a person asks for it, or through OpenCode's own "
    "agents. Also a hidden primary agent that no command or GitHub workflow names, and an agent "
    "whose file a command has `general` read, in place of starting it.",
    summarise=likewise,
)
def unreached_agent(analysis: Analysis) -> Iterator[Finding]:
    own = [one for one in visible_agents(analysis) if one.source]
    callers = [one for one in own if one.mode.value != "subagent"]
    callers += [one for one in own if analysis.harness.subagent_depth != 1 and one not in callers]
    lists = [one for one in callers if _allows_some(analysis, one)]
    tool = analysis.harness.toolset.delegate
    for agent in own:
        if agent.builtin or commands_of(analysis, agent):
            continue
        yield from _played_by_another(analysis, agent)
        is_unlisted = agent.hidden and agent.mode.value == "primary"
        if is_unlisted and (place := agent.mode.source) and agent.name not in _workflows(analysis):
            yield Finding(
                subject=f"agent/{agent.name}",
                message=f"`{agent.name}` is hidden from people and, as a primary agent, is offered "
                "to no model. No command runs on it, so it takes `--agent` to start it.",
                fix="Make it a subagent, or take `hidden` out.",
                evidence=(Evidence(place),),
                blocks=(agent.key,),
                cause="hidden",
            )
        if agent.mode.value != "subagent" or not lists:
            continue
        call = Call(tool, agent.name)
        meant = (one for one in callers if one.mode.source or one.builtin)
        if all(verdict(analysis, one, call).action == "deny" for one in (*lists, *meant)):
            yield Finding(
                subject=f"agent/{agent.name}",
                message=f"The subagent `{agent.name}` is not on the allow-list of "
                f"{quoted(one.name for one in lists)}, and no command runs on it.",
                fix=f"Allow it under `{tool}`, unless only people are to call it.",
                evidence=place_of(delegating(analysis, lists[0]).rule),
                blocks=(agent.key,),
                cause="allow-list",
            )


def _played_by_another(analysis: Analysis, agent: Agent) -> Iterator[Finding]:
    """A command has `general` read its file, which gives that one its words and not its rules."""
    for command in _starting_general(analysis) if agent.own_rules or agent.model else ():
        if (text := command.text) and agent.path and (at := text.content.find(agent.path)) >= 0:
            place = Evidence(text.source_of(at))
            yield Finding(
                subject=f"command/{command.name}: {agent.name}",
                message=f"`/{command.name}` seems to have `general` play `{agent.name}` from its "
                "file, so the rules and the model there do not apply.",
                fix=f"Start `{agent.name}` itself.",
                evidence=(place,),
                blocks=(command.key, agent.key),
                cause="played",
            )


@derived
def _workflows(analysis: Analysis) -> str:
    paths = analysis.harness.paths.below(".github/workflows")
    return "\n".join(text_of(analysis, path) for path in paths)


@derived
def _starting_general(analysis: Analysis) -> list[Command]:
    commands = analysis.harness.commands.values()
    return [one for one in commands if one.text and _GENERAL.search(one.text.content)]


def _allows_some(analysis: Analysis, agent: Agent) -> bool:
    able = delegating(analysis, agent)
    is_written = bool(able.rule and able.rule.source)
    return is_written and able.general == "deny" and able.level != "denied"


@check(
    id="mentions-start-all",
    title="A command starts every agent that it offers as a choice",
    topic="promises",
    severity="note",
    about="On OpenCode 1, each `@name` of an agent in a command adds an order to start that agent, "
    "whatever the words round it say. This finds a command that offers several as alternatives.",
    summarise=likewise,
)
def mentions_start_all(analysis: Analysis) -> Iterator[Finding]:
    for command in analysis.harness.commands.values() if analysis.dialect.reads_mentions else ():
        if not command.text or "@" not in command.text.content or runner(analysis, command).subtask:
            continue
        choices = list(filter(_is_a_choice, mentions_in(analysis, command)))
        names = list(dict.fromkeys(one.statement.object.name for one in choices))
        if len(names) > 1:
            said = quotation(choices[0].source, choices[0].statement.sentence)
            certain = "OpenCode adds an order to start each agent that a command names with `@`."
            yield Finding(
                subject=f"command/{command.name}",
                message=f"`/{command.name}` seems to offer {quoted(names)} as choices. {certain}",
                fix="Write the names in backticks, with no `@`, so that the model chooses.",
                evidence=(said,),
                blocks=(command.key,),
                cause="choice",
                facts=Facts(quotation=said, certain=certain),
            )


def _is_a_choice(mention: Mention) -> bool:
    statement, target, _ = mention
    name, form, _, end, *_ = reference = statement.object
    # OpenCode's name for it runs up to a space, a comma or a full stop.
    is_bare = not reference.quoted and statement.element.text[end : end + 1] in " \n,."
    is_named = form == "at" and is_bare and isinstance(target, Agent) and target.name == name
    is_optional = says_either(statement) or has_word(statement.condition, "if")
    return is_named and (is_optional or statement.verb == "route")
