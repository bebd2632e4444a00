"""Agents, skills, commands, tools and files that the harness names, and that are not there."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.assistants import assistant_file
from mkdocs_harness.analysis.commands import runner
from mkdocs_harness.analysis.links import link_for
from mkdocs_harness.analysis.names.lookup import USUAL_NAME, Mention, named, texts_of
from mkdocs_harness.analysis.names.pointers import mentions_with
from mkdocs_harness.analysis.names.provided import is_provided
from mkdocs_harness.analysis.names.reach import is_heard
from mkdocs_harness.analysis.names.suggestions import CLAUDE_COMMANDS, unloaded_file
from mkdocs_harness.analysis.names.written_paths import missing_path
from mkdocs_harness.analysis.scope import blocks, is_prompt
from mkdocs_harness.analysis.security.abilities import ability, visible_agents
from mkdocs_harness.cache import by_content
from mkdocs_harness.language import Reference, Statement
from mkdocs_harness.language.cues import possible_documents, possible_names, quoting
from mkdocs_harness.language.lexicon import lexicon, words_of_class
from mkdocs_harness.language.references import is_distinctive, is_made_up
from mkdocs_harness.language.shell import is_shell
from mkdocs_harness.language.steps import is_step, title_of
from mkdocs_harness.language.tokens import KINDS, has_word, words_in
from mkdocs_harness.markdown import Element, parse
from mkdocs_harness.markdown.preparing import DOCUMENT_LANGUAGES
from mkdocs_harness.model import (
    STRICTNESS,
    Agent,
    Block,
    Document,
    Key,
    Kind,
    Permission,
    Source,
    Text,
)
from mkdocs_harness.model.paths import stem
from mkdocs_harness.permissions.wildcards import is_literal

# command: it is a command's `agent`. permission: it is on an allow-list. route: a text sends some
# kind of request to it. order: a text tells the model to use it, or points to its file.
Use = Literal["command", "permission", "route", "order", "mention"]

_BLOCK_FOLDERS = frozenset({"agent", "command", "skill", "rule", "reference", "prompt"})
_LISTED: tuple[Kind, ...] = ("agent", "skill")
_FEWEST_REAL = 2
_LONGEST_LABEL = 2  # words
_LISTED_SKILL = re.compile(r"`[a-z][a-z\d-]*`")
_WORD = re.compile(r"\w+")
_FENCE = re.compile(r"```+ ?([\w-]*)")
_WITH_ARGUMENT = re.compile(r"(?<![^\n`])/([a-z][a-z-]*+) ([a-z][\w-]*+)")
_USING = ("delegate", "route", "call", "use", "load", "run", "follow")


class Missing(NamedTuple):
    origin: Block
    key: Key  # for a file, with its path from the root
    source: Source
    sentence: str
    use: Use
    rule: Permission | None = None  # the entry of an allow-list
    is_marked: bool = True  # False: a plain word or a path in passing, which may be no pointer


@derived
def missing_in_config(analysis: Analysis) -> Sequence[Missing]:
    found = []
    for name, command in sorted(analysis.harness.commands.items()):
        run = runner(analysis, command)
        if command.agent and command.agent.source and not (run.agent or run.is_current):
            key = Key("agent", run.name)
            found.append(Missing(command, key, command.agent.source, f"/{name}", "command"))
    listed: dict[Permission | None, Missing] = {}
    for agent in visible_agents(analysis):
        for one in _on_allow_lists(analysis, agent):
            listed.setdefault(one.rule, one)
    return [one for one in (*found, *listed.values()) if not is_provided(analysis, *one.key)]


def _on_allow_lists(analysis: Analysis, agent: Agent) -> Iterator[Missing]:
    harness = analysis.harness
    for key, tool, real in (
        (Key("agent", ""), harness.toolset.delegate, harness.agents),
        (Key("skill", ""), "skill", harness.skills),
    ):
        able = ability(analysis, agent, tool)
        for rule in able.exceptions:
            is_listed = STRICTNESS[rule.action] < STRICTNESS[able.general]
            if is_listed and rule.source and is_literal(rule.pattern) and rule.pattern not in real:
                missing = key._replace(id=rule.pattern)
                yield Missing(agent, missing, rule.source, "", "permission", rule)


@derived
def missing_in_prose(analysis: Analysis) -> Sequence[Missing]:
    """One for each line that names a missing thing, in the order of the blocks."""
    found: dict[tuple[Key, Source], Missing] = {}
    for block in blocks(analysis).values():
        unknown = {name for text in texts_of(block) for name in _unknown(analysis, block, text)}
        mentions = mentions_with(analysis, block, quoting(unknown))
        named_ones = (_missing(analysis, block, one) for one in mentions)
        listed = (*_odd_ones_out(analysis, block), *_in_rosters(analysis, block))
        astray = (*_without_folder(analysis, block), *_unloaded_commands(analysis, block))
        astray += tuple(_switching_commands(analysis, block))
        for missing in filter(None, (*named_ones, *listed, *astray)):
            found.setdefault((missing.key, missing.source), missing)
    return tuple(found.values())


@by_content
def _candidates(content: str, with_names: bool) -> tuple[set[str], set[str]]:
    return set(possible_documents(content)), set(possible_names(content) if with_names else ())


def _unknown(analysis: Analysis, block: Block, text: Text) -> Iterator[str]:
    """Only a sentence with one of these is worth reading. In a loose file, only paths count."""
    harness = analysis.harness
    paths, names = _candidates(text.content, block.kind != "file")
    for path in paths:
        if missing_path(analysis, block, Reference(path, "link", 0, 0)):
            yield posixpath.basename(path)
    for written in names:
        name = written.strip("`@/")
        real = harness.commands if written[0] == "/" else harness.agents
        if name not in real and name not in harness.skills:
            yield written


def _without_folder(analysis: Analysis, block: Block) -> Iterator[Missing]:
    """`@name`, where the agent is `folder/name`."""
    short = _short_names(analysis)
    if not (short and is_prompt(block)):
        return
    for mention in mentions_with(analysis, block, quoting([f"@{name}" for name in short])):
        statement = mention.statement
        name, form, *_ = statement.object
        is_cut = form == "at" and name in short and mention.target is not block
        if is_cut and is_meant_to_exist(statement):
            yield Missing(block, Key("agent", name), mention.source, statement.sentence, "mention")


def _unloaded_commands(analysis: Analysis, block: Block) -> Iterator[Missing]:
    """`/name`, where only Claude Code has that command. An agent of the name is no stand-in."""
    names = _commands_of_claude(analysis)
    if not (names and is_prompt(block)) or assistant_file(block.path or ""):
        return
    for mention in mentions_with(analysis, block, quoting([f"/{name}" for name in names])):
        statement = mention.statement
        name, form, *_ = statement.object
        if form == "slash" and name in names and is_meant_to_exist(statement):
            key = Key("command", name)
            yield Missing(block, key, mention.source, statement.sentence, "mention")


def _switching_commands(analysis: Analysis, block: Block) -> Iterator[Missing]:
    """`/name agent`: with an agent for its argument it is no path, even in a diagram."""
    text = block.text
    if not (text and is_prompt(block)) or assistant_file(block.path or ""):
        return
    for found in _WITH_ARGUMENT.finditer(text.content):
        key = Key("command", found[1])
        agent = analysis.harness.agents.get(found[2])
        if agent and agent.mode.value != "subagent" and _is_missing(analysis, key):
            line = text.content.count("\n", 0, found.start()) + 1
            sentence = text.content.split("\n")[line - 1].strip()
            yield Missing(block, key, text.source_at(line), sentence, "mention")
            return


@derived
def _commands_of_claude(analysis: Analysis) -> set[str]:
    harness = analysis.harness
    names = {stem(path) for path in harness.paths.below(CLAUDE_COMMANDS)}
    names -= {*harness.commands, *harness.skills}
    unloaded = (one for one in names if unloaded_file(analysis, "command", one))
    return {one for one in unloaded if not _is_accounted_for(analysis, Key("command", one))}


@derived
def _short_names(analysis: Analysis) -> set[str]:
    agents = analysis.harness.agents
    return {posixpath.basename(name) for name in agents} - agents.keys()


def _odd_ones_out(analysis: Analysis, block: Block) -> Iterator[Missing]:
    """The other names in a table's column of which most are real agents, or real skills."""
    if block.kind == "file" or not block.text or "|" not in block.text.content:
        return
    for table in parse(block.text.content).of_kind("table"):
        header, *rows = table.children
        for column, title in enumerate(header.children):
            for kind in (one for one in ("agent", "skill") if has_word(title.text, one)):
                cells = {row.children[column].text.strip("`/@"): row for row in rows}
                real = {name for name in cells if kind in named(analysis, name)}
                if len(real) < max(1, len(cells) / 2):
                    continue
                for name, row in cells.items():
                    key, source = Key(kind, name), block.text.source_at(row.first)
                    if is_distinctive(name) and _is_missing(analysis, key):
                        sentence = " | ".join(cell.text for cell in row.children)
                        # A row that says "no" or "not" may be the exception among them.
                        is_meant = len(real) >= _FEWEST_REAL and not has_word(sentence, "not")
                        is_meant &= _is_taken_at_its_word(analysis, block, row)
                        use: Use = "order" if is_meant else "mention"
                        yield Missing(block, key, source, sentence, use)


def _in_rosters(analysis: Analysis, block: Block) -> Iterator[Missing]:
    """The other names in a list under a heading on agents or skills, where some are real.

    Where none is, each must be spelt as a skill is, in backticks.
    """
    text = block.text
    if not text or block.kind not in ("agent", "command", "instructions"):
        return
    for roster in parse(text.content).of_kind("list"):
        heading = next(roster.headings(), None)
        kinds: list[Kind] = [one for one in _LISTED if heading and has_word(heading.text, one)]
        if not (heading and kinds) or has_word(heading.text, "sample"):
            continue
        items = {name: item for item in roster.children for name in _heading_names(item)}
        is_all_names = kinds == ["skill"] and len(items) >= max(_FEWEST_REAL, len(roster.children))
        is_all_names &= all(_LISTED_SKILL.match(one.text) for one in roster.children)
        known = Counter(kind for name in items for kind in named(analysis, name))
        real = (one for one in kinds if known[one] >= _FEWEST_REAL)
        if not (kind := "skill" if is_all_names else next(real, None)):
            continue
        for name, item in items.items():
            key = Key(kind, name)
            is_new = is_distinctive(name) and not (named(analysis, name) or is_made_up(name))
            if is_new and _is_missing(analysis, key) and not has_word(item.text, "hedge"):
                yield Missing(block, key, text.source_at(item.first), item.text, "mention")


def _heading_names(item: Element) -> list[str]:
    """Those of the bold or code that an item opens with."""
    mark = next((one for one in item.inlines if one.kind in ("strong", "code")), None)
    label = item.text[: mark.end] if mark and mark.start <= 1 else ""
    return [name.strip("`@: ") for name in re.split(r" / |, ", label) if name]


def _is_missing(analysis: Analysis, key: Key) -> bool:
    """People mix agents and skills up. A command or a tool of that name is no stand-in, though."""
    if not named(analysis, key.id).keys().isdisjoint((key.kind, "agent", "skill")):
        return False
    return USUAL_NAME.fullmatch(key.id) is not None and not _is_accounted_for(analysis, key)


def _missing(analysis: Analysis, block: Block, mention: Mention) -> Missing | None:
    statement = mention.statement
    if mention.target and (statement.object.is_file or mention.target.kind != "command"):
        return None
    judge = _missing_file if statement.object.is_file else _missing_name
    found = judge(analysis, block, mention)
    if found is None:
        return None
    key, use = found
    if key.kind != "file" and _is_accounted_for(analysis, key):
        return None
    if has_word(statement.passage.text.replace(statement.object.name, ""), "hedge"):
        use = "mention"
    if use == "mention" and not is_meant_to_exist(statement):
        return None
    if use != "mention" and not _is_taken_at_its_word(analysis, block, statement.element):
        use = "mention"
    is_marked = _is_marked(statement)
    return Missing(block, key, mention.source, statement.sentence, use, is_marked=is_marked)


def _is_marked(statement: Statement) -> bool:
    """By its form: a call, a link, a path into the config folder, or a name that is no word."""
    name, form, *_ = statement.object
    if form == "path":
        is_sent_to = statement.is_order or has_verb(statement.words_before[-30:], "see")
        return "opencode/" in name or is_sent_to or statement.element.kind != "paragraph"
    is_called_so = statement.object.quoted and statement.object.kind and statement.has_verb
    is_addressed = form == "at" and not has_word(
        statement.words_after.strip().split(" ")[0], *KINDS
    )
    return form in ("call", "link") or is_distinctive(name) or bool(is_called_so) or is_addressed


def _missing_name(analysis: Analysis, block: Block, mention: Mention) -> tuple[Key, Use] | None:
    statement = mention.statement
    name, form, _, _, kind, *_ = statement.object
    if form == "shell" or is_made_up(name) or any(name in words_of_class(one) for one in KINDS):
        return None
    if kind == "tool":
        return _missing_tool(analysis, statement)
    if _stands_for_any(name) or _may_be_syntax(block, statement):
        return None
    link = link_for(analysis, block, mention)
    if link and link.is_missing and not name.endswith("/"):
        occasion = statement.request or (link.to.kind == "agent" and statement.condition)
        return link.to, "route" if link.kind == "routes" or occasion else "order"
    if kind is None or "_" in name or not _is_missing(analysis, Key(kind, name)):
        return None
    if mention.target is block and statement.is_order:  # a command loads the skill of its name
        return Key(kind, name), "order"
    if form in ("slash", "at"):  # one "uses" an address or a decorator too
        is_called = statement.verb == "use" and is_distinctive(name)
        is_named = is_called or statement.verb in ("call", "run") or statement.topic == kind
    else:  # a command with no slash is nearly always the shell's
        is_named = kind != "command" and (form == "call" or is_distinctive(name))
        is_named &= form not in ("word", "argument") or statement.verb in _USING
    return (Key(kind, name), "mention") if is_named else None


def _stands_for_any(name: str) -> bool:
    """Such as `chosen-agent-id`: it says what goes in its place."""
    *_, kind, last = ("", *re.split("[-_]", name))
    return last in ("type", "name", "id") and has_word(kind, *KINDS)


def _may_be_syntax(block: Block, statement: Statement) -> bool:
    """Skills teach languages, in which `@word` is a decorator, a directive or a tag."""
    one = statement.object
    is_handed_work = statement.verb in ("delegate", "route", "call") or statement.topic == "agent"
    is_code = (one.quoted and not is_distinctive(one.name)) or not is_handed_work
    is_in_a_skill = block.kind == "skill" and one.form == "at"
    return is_in_a_skill and is_code and not has_word(statement.sentence, "agent")


def _missing_tool(analysis: Analysis, statement: Statement) -> tuple[Key, Use] | None:
    """Programs are called tools too, and a prompt may leave out a server's prefix."""
    harness, name = analysis.harness, statement.object.name
    is_marked = statement.object.quoted or "_" in name
    if not (statement.is_order and statement.verb in _USING and is_marked):
        return None
    if any(server in statement.passage.text.lower() for server in harness.mcp):
        return None
    known = {one.replace("_", "") for one in harness.toolset.known}
    if name.lower().replace("_", "") in known or named(analysis, name):
        return None
    servers = (one for one in harness.mcp.values() if one.enabled)
    if is_shell(name, told_to_run=True) or any(name.startswith(s.tool_prefix) for s in servers):
        return None
    return Key("tool", name), "order"


def _missing_file(analysis: Analysis, block: Block, mention: Mention) -> tuple[Key, Use] | None:
    statement = mention.statement
    path = missing_path(analysis, block, statement.object)
    if path is None or statement.verb == "write" or is_made_up(statement.object.name):
        return None
    if is_of_a_sample(statement):
        return None
    is_for_copying = block.kind == "file" and (
        statement.element.kind == "code" or _is_a_template(block)
    )
    if is_for_copying and not statement.is_order:
        return None
    top, *rest = path.removeprefix(analysis.harness.folder).split("/")
    if (
        top in ("skill", "skills")
        and rest
        and rest[1:] in ([], ["SKILL.md"])
        and "." not in rest[0]
        and rest[0] not in analysis.harness.skills  # else only the path is wrong
    ):
        key = Key("skill", rest[0])
    elif path.endswith(".md"):
        key = Key("file", path)
    else:
        return None
    # Elsewhere in the config folder, agents keep notes that come and go.
    folder, written = top.removesuffix("s"), statement.object.name
    is_lasting = folder in _BLOCK_FOLDERS or statement.object.form == "link"
    if block.kind in ("agent", "command") and not ("opencode/" in written or _sends(statement)):
        # A model is not told where its prompt is kept, so a link to a neighbour is for people.
        is_lasting = folder in _BLOCK_FOLDERS - {block.kind}
    return key, "order" if is_lasting and _points_to_it(block, statement) else "mention"


def is_of_a_sample(statement: Statement) -> bool:
    """Whether a path belongs to a fenced text that is shown, and so need not exist."""
    return _is_a_caption(statement) or _is_a_template_link(statement)


def _is_a_caption(statement: Statement) -> bool:
    """A path over a block of code says where that text would go."""
    element = statement.element
    if element.kind not in ("paragraph", "heading") or statement.has_verb or _sends(statement):
        return False
    label = element.text[: statement.object.start] + element.text[statement.object.end :]
    if statement.object.form == "link" or len(_WORD.findall(label)) > _LONGEST_LABEL:
        return False
    if element.kind == "heading":
        return any(one.kind == "code" for one in element.children[:1])
    beside = element.parent.children if element.parent else ()
    return any(one.previous is element and one.kind == "code" for one in beside)


def _is_a_template_link(statement: Statement) -> bool:
    """It is for the document that is made from the template."""
    if statement.object.form != "link":
        return False
    line = statement.span.line
    return any(line in one for one in _fenced_documents(statement.passage.markdown.content))


@by_content
def _fenced_documents(content: str) -> Sequence[range]:
    """The lines of each that holds fences of its own, paired by depth as a reader pairs them."""
    found: list[range] = []
    opened: list[tuple[int, str]] = []
    holds_one = False
    for number, line in enumerate(content.split("\n"), 1):
        if not (fence := _FENCE.fullmatch(line.strip())):
            continue
        if fence[1] or not opened:
            holds_one = bool(opened)
            opened.append((number, fence[1]))
            continue
        first, language = opened.pop()
        if holds_one and not opened and language in DOCUMENT_LANGUAGES:
            found.append(range(first, number))
    return found


def _sends(statement: Statement) -> bool:
    """It is an order, or says "see"."""
    return statement.is_order or has_verb(statement.sentence, "see")


def has_verb(text: str, *classes: str) -> bool:
    """Whether an English verb of one of these classes stands in it, in any form."""
    words = map(lexicon().words.get, words_in(text.lower()))
    return any(word and word.verb in classes for word in words)


def _points_to_it(block: Block, statement: Statement) -> bool:
    """A reference's links are only an index, and a template's are meant for its copies."""
    if statement.stance in ("example", "forbidden") or statement.element.kind == "code":
        return statement.is_order
    title = next((heading.text for heading in statement.element.headings()), "")
    if block.kind in ("file", "reference"):
        is_a_step = statement.object.form == "link" and has_word(title, "workflow")
        return (statement.is_order or is_a_step) and not (
            _is_a_template(block) or block.name.isupper()
        )
    one, holder = statement.object, statement.element.parent
    is_listed = statement.element.kind in ("item", "cell") and not is_step(statement.element)
    is_further_reading = is_listed and not (statement.is_order or "opencode/" in one.name)
    if block.kind in ("skill", "rule") and is_further_reading:
        return False
    lead_in = title_of(holder) if holder and holder.kind == "list" else ""
    is_in_passing = one.form == "path" and statement.element.kind == "paragraph" and one.start > 1
    is_any = is_in_passing and not (is_distinctive(stem(one.name)) or "opencode/" in one.name)
    is_a_sample = not statement.verb and (is_any or has_word(lead_in, "may"))  # "It may be:"
    return not (is_a_sample or has_word(title, "aside"))


def _is_a_template(block: Block) -> bool:
    return has_word((block.path or "").replace("/", " "), "for_copying")


def is_meant_to_exist(statement: Statement) -> bool:
    """Not if it is a sample, or the text itself says that it may not."""
    is_sample = statement.stance in ("example", "forbidden")
    return not (is_sample or has_word(statement.passage.text, "hedge"))


def _is_taken_at_its_word(analysis: Analysis, block: Block, element: Element) -> bool:
    """A subfolder's `AGENTS.md` is often a translation or test data, and a guide makes up names."""
    if isinstance(block, Document) and block.loading == "nested":
        return False
    lead_ins = (one.previous for one in element.ancestors() if one.kind == "table")
    if any(one and one.kind == "paragraph" and has_word(one.text, "sample") for one in lead_ins):
        return False
    title = block.name.replace("-", " ")
    is_of_blocks = has_word(title, "skill", "agent", "command")
    return not (is_of_blocks and has_word(title, "authoring")) and is_heard(analysis, block)


def _is_accounted_for(analysis: Analysis, key: Key) -> bool:
    is_the_tool = key == ("agent", analysis.harness.toolset.delegate)  # "launch `task` agents"
    return is_the_tool or key in _failing_to_load(analysis) or is_provided(analysis, *key)


@derived
def _failing_to_load(analysis: Analysis) -> frozenset[Key]:
    """The cause of each is reported where its file is."""
    found = set()
    for problem in analysis.harness.problems:
        folder, name = posixpath.split(problem.source.path)
        if problem.block and problem.effect in ("skipped", "unparsed"):
            found.add(problem.block)
        if name.lower() == "skill.md":
            found.add(Key("skill", posixpath.basename(folder)))
        elif problem.code == "near-miss-file":
            found.update(Key(kind, posixpath.splitext(name)[0]) for kind in ("skill", "tool"))
    return frozenset(found)
