"""The one list of links: what OpenCode enforces, and what the texts that reach a model ask for.

What permissions merely allow, and what a text merely mentions, is no link.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.commands import runner
from mkdocs_harness.analysis.following import followed_texts
from mkdocs_harness.analysis.names.lookup import EVERYDAY, USUAL_NAME, Mention, mentions_in, named
from mkdocs_harness.analysis.names.namesakes import is_certain
from mkdocs_harness.analysis.names.written_paths import block_at, file_meant
from mkdocs_harness.analysis.refusals import call_for, is_in_doubt, refusal
from mkdocs_harness.analysis.scope import blocks, is_excluded
from mkdocs_harness.analysis.security.abilities import is_internal
from mkdocs_harness.analysis.security.delegation import delegates
from mkdocs_harness.language import Statement, Verb
from mkdocs_harness.language.evidence import (
    bans_tool,
    has_an_occasion,
    heads_its_row,
    is_a_setting_of_the_machine,
    is_an_aside,
    is_for_a_newcomer,
    is_for_the_model,
    is_set_to_work,
    is_started_by_hand,
    is_to_be_reported,
    is_under_a_topic,
    names_an_assignee,
    says_when_it_applies,
    sets_a_limit,
)
from mkdocs_harness.language.lexicon import words_of_class
from mkdocs_harness.language.references import is_made_up
from mkdocs_harness.language.steps import title_of
from mkdocs_harness.language.tokens import has_word
from mkdocs_harness.model import Agent, Block, Command, Document, Key, Skill, Source

LinkKind = Literal["routes", "delegates", "loads", "reads", "writes"]

# By what is named, and what is to be done with it.
_KINDS: dict[str, dict[Verb, LinkKind]] = {
    "agent": {
        "route": "routes",
        **dict.fromkeys(("delegate", "call", "use", "run"), "delegates"),
    },
    "skill": {
        "route": "routes",
        **dict.fromkeys(("delegate", "call", "use", "run", "load", "follow", "read"), "loads"),
    },
    "command": dict.fromkeys(("route", "delegate", "call", "use", "run", "follow"), "routes"),
    "document": {"write": "writes", **dict.fromkeys(("read", "load", "follow", "use"), "reads")},
    "file": {"write": "writes", "read": "reads"},
}
_ANY_FILE = re.compile(r"^[*/]+\.\w+$|^\*?\.\w+\.(?:md|tsx?)$")
_FOR_PEOPLE = ("README.md", "CONTRIBUTING.md")
_DOCUMENT_ENDINGS = (".md", ".mdc", ".mdx", ".txt", ".rst", ".adoc")


class Link(NamedTuple):
    origin: Block  # whose text or config says so
    kind: LinkKind
    to: Key  # of a block, of a name that is missing, or ("file", its path)
    target: Block | None  # None: a file that is no block, or a name that is missing
    certainty: Literal["enforced", "asked"]
    source: Source
    # Whoever would do it is known, and is certainly refused. None: outsiders are not told.
    blocked: bool | None = None
    statement: Statement | None = None  # that asks for it, with its sentence and its span

    @property
    def is_missing(self) -> bool:
        return self.target is None and self.to.kind != "file"


@derived
def links(analysis: Analysis) -> Sequence[Link]:
    """In the order of the blocks, and of each one's text."""
    speaking = speakers(analysis)
    outside = sorted(speaking.difference(blocks(analysis).values()), key=lambda block: block.key)
    origins = [*(block for block in blocks(analysis).values() if block in speaking), *outside]
    return tuple(link for block in origins for link in links_from(analysis, block))


def links_to(analysis: Analysis, block: Block) -> Sequence[Link]:
    return _incoming(analysis).get(block, ())


@derived
def _incoming(analysis: Analysis) -> Mapping[Block | None, Sequence[Link]]:
    incoming: dict[Block | None, list[Link]] = {}
    for link in links(analysis):
        incoming.setdefault(link.target, []).append(link)
    return incoming


@derived
def speakers(analysis: Analysis) -> frozenset[Block]:
    """The blocks that can ask for anything: those that a model is given, or is told to read.

    A file outside the harness is one only if it is to be followed.
    """
    shown = blocks(analysis).values()
    waiting = [one for one in shown if not (isinstance(one, Document) and one.loading == "never")]
    found = set(waiting)
    while waiting:
        block = waiting.pop()
        reading = (link for link in links_from(analysis, block) if link.kind == "reads")
        read = {document for link in reading for document in _documents_read(analysis, link)}
        read.update(filter(None, followed_texts(analysis, block).values()))
        waiting += read - found
        found |= read
    return frozenset(one for one in found if posixpath.basename(one.path or "") not in _FOR_PEOPLE)


def _documents_read(analysis: Analysis, link: Link) -> list[Block]:
    if link.target:
        return [link.target]
    folder, last = posixpath.split(link.to.id)
    paths = analysis.harness.paths.below(folder) if folder and last in ("", "*", "*.md") else []
    # A folder of guides is for looking things up in.
    found = filter(None, map(analysis.harness.documents.get, paths))
    return [one for one in found if one.kind == "rule" or one.skill]


@derived
def links_from(analysis: Analysis, block: Block) -> Sequence[Link]:
    """Whether or not it is one of the `speakers`. Each stands once for each line that asks it."""
    found = [*_enforced(analysis, block)] if isinstance(block, Command) else []
    found += filter(None, (link_for(analysis, block, one) for one in mentions_in(analysis, block)))
    distinct: dict[object, Link] = {}
    for link in found:
        distinct.setdefault((link.kind, link.to, link.source), link)
    return tuple(distinct.values())


def _enforced(analysis: Analysis, command: Command) -> Iterator[Link]:
    run = runner(analysis, command)
    if command.agent and command.agent.source and not run.is_current:
        to = Key("agent", run.name)
        yield Link(command, "routes", to, run.agent, "enforced", command.agent.source, False)
    for injection in command.injections:
        # A path with an argument in it is whatever the user types.
        if injection.kind == "file" and "$" not in injection.text:
            target = block_at(analysis, command, injection.text)
            to = (
                target.key if target else Key("file", file_meant(analysis, command, injection.text))
            )
            yield Link(command, "reads", to, target, "enforced", injection.source, False)


def link_for(analysis: Analysis, origin: Block, mention: Mention) -> Link | None:
    statement, target, _ = mention
    if not is_asked_of(analysis, origin, statement) or target is origin:
        return None
    if not is_set_to_work(statement, origin.kind) or _only_looks_asked(origin, statement, target):
        return None
    if is_to_be_reported(statement) or _describes_a_block(analysis, origin, statement):
        return None
    found = _what_is_asked(analysis, origin, statement, target)
    if found is None:
        return None
    kind, to = found
    agent = target if isinstance(target, Agent) and kind not in ("reads", "writes") else None
    if agent and not _can_be_handed(analysis, origin, agent, statement):
        return None
    call = call_for(analysis, kind, to, target)
    refused = refusal(analysis, origin, statement, call)
    if is_in_doubt(analysis, origin, statement, call, refused):
        return None
    # Each person may have a missing one of their own, with rules that allow it.
    blocked = refused is not None and refused.is_denial and (bool(target) or to.kind == "file")
    return Link(origin, kind, to, target, "asked", mention.source, blocked, statement)


def _only_looks_asked(origin: Block, statement: Statement, target: Block | None) -> bool:
    is_knowledge = not isinstance(origin, Agent | Command)
    if is_an_aside(statement) or (is_knowledge and says_when_it_applies(statement)):
        return True
    if isinstance(origin, Skill) and isinstance(target, Agent) and heads_its_row(statement):
        return True  # a skill lists those who load it
    if statement.verb == "delegate" and names_an_assignee(statement):
        return True
    if statement.verb == "write":
        is_a_guide = isinstance(origin, Document) and not origin.skill
        is_set_up = (is_a_guide and is_for_a_newcomer(statement)) or (
            is_knowledge and is_a_setting_of_the_machine(statement)
        )
        is_a_diagram = isinstance(origin, Document) and statement.element.kind == "code"
        return is_set_up or is_a_diagram or is_under_a_topic(statement)
    if is_knowledge and isinstance(target, Agent | Command) and is_started_by_hand(statement):
        return True
    if isinstance(target, Command) and has_word(statement.sentence, "ready"):
        return True  # the person chooses the moment
    is_typed = statement.object.form == "slash" and statement.verb in (
        "run",
        "call",
        "use",
        "route",
    )
    if is_typed and not is_for_the_model(statement, origin.kind):
        return True
    # "Subagent → lead" names two parties, and no kind of request.
    return statement.verb == "route" and statement.request.lower() in words_of_class("agent")


def _describes_a_block(analysis: Analysis, origin: Block, statement: Statement) -> bool:
    """In a guide, the prose under a skill's or a command's name says what that one does."""
    element = statement.element
    if not (isinstance(origin, Document) and statement.object.is_file) or origin.skill:
        return False
    title = element.parent
    if element.kind != "paragraph" or not title or title.kind != "heading" or element.previous:
        return False
    marked = (title.text[one.start : one.end] for one in title.inlines if one.kind == "code")
    return any(named(analysis, one.strip("`/")).keys() & {"skill", "command"} for one in marked)


def is_asked_of(analysis: Analysis, origin: Block, statement: Statement) -> bool:
    """An agent's prompt may call its reader by name."""
    if statement.stance != "ordered" or not statement.verb:
        return False
    if isinstance(statement.actor, str):
        is_own = statement.actor == "itself" and not isinstance(origin, Document)
        return is_own or statement.actor == "reader"
    # Only an agent or a command acts by itself. Under a skill's name, whoever loads it does.
    name, form, _, _, kind, *_ = statement.actor
    actors = named(analysis, name)
    is_someone = form in ("at", "slash") or (
        "agent" in actors and not (form == "word" and not kind and name.lower() in EVERYDAY)
    )
    return origin in actors.values() or not is_someone


def _what_is_asked(
    analysis: Analysis, origin: Block, statement: Statement, target: Block | None
) -> tuple[LinkKind, Key] | None:
    reference, verb = statement.object, statement.verb
    if reference.form in ("path", "link"):
        path = file_meant(analysis, origin, reference.name)
        is_document = target is not None or path.endswith(_DOCUMENT_ENDINGS)
        kind = _KINDS["document" if is_document else "file"].get(verb)
        # One "respects" `.gitignore` without opening it.
        if (verb == "run" and path.endswith(".md")) or (verb == "follow" and "/" in path):
            kind = "reads"
        if target and kind == "reads" and verb != "read" and target.kind in ("agent", "skill"):
            kind = "loads" if target.kind == "skill" else "routes" if statement.request else kind
        if isinstance(target, Agent) and verb in ("delegate", "call"):
            kind = "delegates"
        if target and target.kind in ("plugin", "tool") and verb == "use":
            return None
        if not kind or _ANY_FILE.search(path) or is_excluded(analysis, path):
            return None
        if not is_certain(analysis, origin, statement, (target and target.path) or path):
            return None
        return kind, target.key if target else Key("file", path)
    is_advice = isinstance(target, Command) and verb == "use"
    if is_advice and isinstance(origin, Command) and statement.element.kind == "paragraph":
        is_advice = "skill" not in named(analysis, reference.name)  # which the model can load
    if is_advice and not has_an_occasion(statement, origin.kind):
        return None
    if target:
        verb = "call" if verb == "load" and reference.kind == "agent" == target.kind else verb
        kind = _KINDS.get("document" if isinstance(target, Document) else target.kind, {}).get(verb)
        return (kind, target.key) if kind else None
    return _missing(analysis, statement)


def _missing(analysis: Analysis, statement: Statement) -> tuple[LinkKind, Key] | None:
    """A name that the text itself calls an agent or a skill, and that nothing here goes by."""
    name, form, _, _, kind, *_ = statement.object
    is_listed = statement.verb == "delegate" or statement.element.kind == "cell"
    if is_listed and form == "code":
        kind = kind or statement.topic
    owners = named(analysis, name).values()
    if kind not in ("agent", "skill") or is_made_up(name):
        return None
    if any(form != "call" or owner.key == (kind, name) for owner in owners):
        return None
    is_clear = form == "call" or (
        USUAL_NAME.fullmatch(name) and (form != "word" or kind == "skill")
    )
    is_loose = statement.verb in ("use", "run") or (statement.is_implied and not is_listed)
    if form == "at" and is_loose:  # a decorator, or a package
        return None
    if statement.verb == "read" and form == "word":
        return None  # "Read it to see a well-made skill"
    link_kind = _KINDS[kind].get(statement.verb)
    return (link_kind, Key(kind, name)) if link_kind and is_clear else None


def _can_be_handed(analysis: Analysis, origin: Block, target: Agent, statement: Statement) -> bool:
    is_selected = statement.verb == "use" and statement.object.form == "word"  # by a person
    if is_internal(target) or (is_selected and target.mode.value == "primary"):
        return False
    if isinstance(origin, Command):  # its own agent is running it already
        run = runner(analysis, origin)
        return run.is_current or target is not run.agent
    if not isinstance(origin, Agent):  # whoever "escalates" to a main agent was started by it
        is_upward = has_word(" ".join(statement.words_before.split()[-4:]), "upward")
        return not (is_upward and target.mode.value == "primary")
    if origin.mode.value != "subagent":
        return True
    # Under "When not to use", or speaking of "this agent", a subagent tells its caller whom to ask.
    title, holder = statement.element.section_title, statement.element.parent
    title += f" {title_of(holder)}" if holder and holder.kind == "list" else ""
    is_elsewhere = has_word(title, "not") or has_word(f"{title} {statement.sentence}", "itself")
    is_for_the_caller = statement.verb == "use" and is_elsewhere
    return not (is_for_the_caller or _is_its_caller(analysis, origin, target, statement))


def _is_its_caller(analysis: Analysis, origin: Agent, target: Agent, statement: Statement) -> bool:
    """A subagent that hands work to whoever started it only returns it."""
    if target.mode.value == "primary" and not target.builtin:
        return True
    before = statement.words_before
    if statement.object.form == "call" or delegates(analysis, origin, 1).can:
        return False
    is_redirect = statement.verb != "delegate" and sets_a_limit(statement)
    if is_redirect or bans_tool(statement, analysis.harness.toolset.delegate):
        return True
    if has_word(before, "starting"):
        return False
    is_above = target.mode.value == "all" and any(
        one.target is origin for one in mentions_in(analysis, target)
    )
    return is_above or has_word(" ".join(before.split()[-8:]), "upward")
