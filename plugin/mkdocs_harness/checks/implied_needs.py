"""Tools that a prompt seems to need, though it orders no certain call."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import islice, takewhile

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.breaks import Break, better_agent, breaks
from mkdocs_harness.analysis.commands import runner
from mkdocs_harness.analysis.links import links_from
from mkdocs_harness.analysis.names.lookup import Mention, mentions_in, reading_of
from mkdocs_harness.analysis.procedures import procedure_of
from mkdocs_harness.analysis.refusals import Session, refusal_of_line, sessions_of
from mkdocs_harness.analysis.security.abilities import action_of
from mkdocs_harness.analysis.security.probes import source_file
from mkdocs_harness.analysis.security.tiers import tier
from mkdocs_harness.cache import by_content
from mkdocs_harness.checks.finding import Facts, Finding
from mkdocs_harness.checks.wording import label_of, quotation
from mkdocs_harness.language.claims import asking_orders, coding_steps, writing_orders
from mkdocs_harness.language.cues import elements_with
from mkdocs_harness.language.evidence import has_fallback
from mkdocs_harness.language.lexicon import lexicon
from mkdocs_harness.language.reading import Reading
from mkdocs_harness.language.records import Passage
from mkdocs_harness.language.shell import is_known
from mkdocs_harness.language.tokens import EDGE, has_word, outside_code
from mkdocs_harness.markdown import Element
from mkdocs_harness.model import Agent, Block, Call, Command, Skill
from mkdocs_harness.text.words import shorten

_LONGEST_OPENING = 7  # tokens
_GIT_DIFF = re.compile(r"[Gg]it diff\b")
_QUESTION_TOOL = re.compile(
    r"(?i)\b(?:use|using|via|with|call|through) (?:the )?(?:`question`|question tool)"
    r"|`question` (?:tool|工具)|(?:tool|herramienta|ferramenta) `question`"
)
_WRITING = re.compile(
    r"(?:^[^\w\"'“]*|(?:[Yy]ou (?:can|may|must|will)|authori[sz]ed to) )"
    r"(?i:create|generate|update|write|save)\b[^.\n]{0,40}\b(?:files?|documentation|tests|\w\.md)\b",
    re.MULTILINE,
)


def implied_needs(analysis: Analysis, agent: Agent) -> Iterator[Finding]:
    """No call is certain. Reviewers often lose, to be read-only, a tool that their job takes."""
    text, (edit, shell, _) = agent.text, tier(analysis, agent)
    needs = (
        (analysis.harness.toolset.shell, shell, _on_diffs, "counts on `git diff`"),
        ("edit", edit, _on_writing, "speaks of writing files"),
    )
    for tool, level, asking_for, need in needs:
        if level != "none" or not text:
            continue
        if any(one.refusal.agent is agent and one.call.tool == tool for one in breaks(analysis)):
            continue
        for passage in islice(asking_for(reading_of(analysis, text.content)), 1):
            said = quotation(text.source_at(passage.span.line), passage.text)
            yield Finding(
                subject=f"{agent.name}: {tool} * by {agent.name}",
                message=f"The prompt of `{agent.name}` {need}, and it has no `{tool}` tool.",
                fix=f"Decide which is right: the prompt, or the rules of `{agent.name}`.",
                evidence=(said,),
                blocks=(agent.key,),
                severity="note",
                cause=f"implied {tool}",
                facts=Facts(quotation=said, certain=f"`{agent.name}` has no `{tool}` tool."),
                muted=tool == "edit" and _was_meant_to_edit(agent),
            )


def _its_own(reading: Reading, cue: Callable[[str], object]) -> Iterator[Passage]:
    for element in elements_with(reading.markdown, cue):
        frame = reading.frame_of(element)
        is_its_own = frame.stance in ("ordered", "optional") and frame.actor == "reader"
        is_for_others = has_word(element.text, "not", "parent", "agent")
        if element.kind != "code" and is_its_own and not is_for_others:
            yield Passage(reading.markdown, element, 0, len(element.text))


def _on_diffs(reading: Reading) -> Iterator[Passage]:
    return _its_own(reading, _GIT_DIFF.search)


def _on_writing(reading: Reading) -> Iterator[Passage]:
    for one in _its_own(reading, _may_speak_of_writing):
        if _WRITING.search(one.element.text) or _opens_with_writing(reading, one.element):
            yield one
    orders = writing_orders(reading)
    yield from (one for one in orders if not has_word(outside_code(one.text), "parent", "agent"))


def unasked_questions(analysis: Analysis, block: Block) -> Iterator[Finding]:
    """In the main session a model can ask in its reply. In a subtask, that goes to its caller."""
    text, sessions = block.text, sessions_of(analysis, block)
    if not (text and sessions) or analysis.harness.unread_for(agent := sessions[0].agent):
        return
    if any(action_of(analysis, one, Call("question"), at > 0) != "deny" for one, at in sessions):
        return
    reading, lack = reading_of(analysis, text.content), f"`{agent.name}` has no `question` tool"
    need, asking = "to use `question`", _its_own(reading, _QUESTION_TOOL.search)
    passage = next(asking, None)
    if passage is None and all(one.depth for one in sessions):
        need, lack = "to ask the user", f"{lack}, and in a subtask its reply goes to its caller"
        orders = (one for one in asking_orders(reading) if not has_word(one.text, "parent"))
        passage = next(orders, None)
    if passage:
        name, said = label_of(block.key), quotation(text.source_at(passage.span.line), passage.text)
        yield Finding(
            subject=f"{name}: question * by {agent.name}",
            message=f"`{name}` seems to be told {need}. {lack}.",
            fix=f"Decide which is right: the prompt, or the rules of `{agent.name}`.",
            evidence=(said,),
            blocks=tuple(dict.fromkeys((block.key, agent.key))),
            severity="note",
            cause=need,
            facts=Facts(quotation=said, certain=f"{lack}."),
        )


@by_content
def _may_speak_of_writing(text: str) -> object:
    return bool(_WRITING.search(text) or has_word(text, "file"))


@by_content
def _opens_with_writing(reading: Reading, element: Element) -> bool:
    """ "Create a report file", in another language than English."""
    for reader, _ in reading.sentences(element, bool):
        verb, *rest = reader.sentence.tokens[:_LONGEST_OPENING] or [EDGE]
        words = takewhile(lambda one: not one.classes & {"for", "of", "stop", "colon"}, rest)
        if verb.verb == "write" and any("file" in one.classes for one in words):
            return verb.form == "order" and verb.text not in lexicon().words
    return False


def shell_lines_of(analysis: Analysis, agent: Agent) -> Iterator[Mention]:
    """Those that its prompt gives it, whether or not as an order."""
    for mention in mentions_in(analysis, agent):
        said = mention.statement
        if said.object.form == "shell" and said.stance not in ("forbidden", "example"):
            yield mention


def denied_lines(analysis: Analysis) -> Iterator[Finding]:
    """The first of each text, among a prompt's fenced shell lines and those of its skills."""
    harness = analysis.harness
    seen = {(one.refusal.agent, one.origin) for one in breaks(analysis) if _is_of_shell(one)}
    for entry in (*harness.agents.values(), *harness.commands.values()):
        sessions = sessions_of(analysis, entry) if entry.text else ()
        # A command that names no agent is written for the team's own, if it has just one.
        own = [one for one in sessions if not one.agent.builtin]
        session = own[0] if len(own) == 1 else next(iter(sessions), None)
        if not session or harness.unread_for(session.agent):
            continue
        if tier(analysis, agent := session.agent).shell == "open":
            continue
        if isinstance(entry, Command) and better_agent(analysis, entry):
            continue
        loaded = (link.target for link in links_from(analysis, entry) if not link.blocked)
        for block in (entry, *(one for one in loaded if isinstance(one, Skill))):
            if (agent, block) not in seen:
                seen.add((agent, block))
                yield from islice(_denied_lines_in(analysis, block, session), 1)


def _is_of_shell(one: Break) -> bool:
    return one.statement.object.form == "shell"


def _denied_lines_in(analysis: Analysis, block: Block, session: Session) -> Iterator[Finding]:
    toolset = analysis.harness.toolset
    for mention in mentions_in(analysis, block):
        statement, source = mention.statement, mention.source
        line, form, *_ = statement.object
        is_given = statement.stance == "ordered" and statement.actor == "reader"
        if form != "shell" or statement.element.kind != "code" or not is_given:
            continue
        if has_fallback(statement, toolset.shell, toolset.delegate):
            continue
        call = Call(toolset.shell, line)
        met = refusal_of_line(analysis, session, call)
        # Whoever takes the whole shell from an agent means the lines in its prompt for others.
        if not (met and met.is_denial and is_known(line.split()[0])) or (
            block is met.agent and tier(analysis, met.agent).shell == "none"
        ):
            continue
        name, said = label_of(block.key), quotation(source, line)
        yield Finding(
            subject=f"{name}: {call.tool} {shorten(line, 80)} by {met.agent.name}",
            message=f"The {block.kind} `{name}` gives a shell line that would fail. {met.cause}",
            fix=f"Decide which is right: the line, or the rules of `{met.agent.name}`.",
            evidence=(said,),
            blocks=tuple(dict.fromkeys((block.key, met.agent.key))),
            severity="note",
            cause=f"lines of {met.agent.name}",
            facts=Facts(quotation=said, certain=met.cause),
        )


def _was_meant_to_edit(agent: Agent) -> bool:
    """By a rule or a switch that `permission-never-wins` warns of."""
    edits = (rule for rule in agent.own_rules if rule.permission == "edit")
    return any(lost.action == "allow" for rule in edits for lost in (rule, *rule.overrode))


def coding_without_edit(analysis: Analysis, command: Command) -> Iterator[Finding]:
    """No file is named, so no call is certain."""
    agent, call = runner(analysis, command).agent, Call("edit", source_file(analysis))
    if agent is None or action_of(analysis, agent, call) != "deny":
        return
    parts = list(procedure_of(analysis, command, sessions_of(analysis, command)).walk())
    if any(order.is_handoff for stage in parts[0].stages for order in stage.orders):
        return  # another agent may be meant to do it
    for text in filter(None, (one.block.text for one in parts)):
        for step in coding_steps(reading_of(analysis, text.content)):
            said = quotation(text.source_at(step.span.line), step.text)
            yield Finding(
                subject=f"/{command.name}: edit * by {agent.name}",
                message=f"`/{command.name}` seems to ask for code to be written, and runs on "
                f"`{agent.name}`, which may not edit it.",
                fix="Decide which agent runs it.",
                evidence=(said,),
                facts=Facts(quotation=said, certain=f"`{agent.name}` may not edit `{call.input}`."),
                blocks=(command.key, agent.key),
                severity="note",
            )
