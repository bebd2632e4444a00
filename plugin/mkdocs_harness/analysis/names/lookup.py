"""Which block a name or a path means."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.names.namesakes import is_namesake
from mkdocs_harness.analysis.names.written_paths import block_at
from mkdocs_harness.analysis.scope import blocks
from mkdocs_harness.cache import by_content
from mkdocs_harness.language import Reading, Statement, read
from mkdocs_harness.language.references import is_distinctive
from mkdocs_harness.language.shell import is_shell
from mkdocs_harness.model import Block, Kind, Source, Text

# Blocks are often named so, and the word far more often means something else.
_EVERYDAY = """
    all ask audit build chat check code commit compaction config data debug default deploy design
    dev docs documentation explore fix general git implement init lint main performance plan read
    refactor release research review run search security spec summary task test testing title
    verify web write
"""
EVERYDAY = frozenset(_EVERYDAY.split())
# Where a bare name fits several kinds, the first is the one that prompts mean most often.
NAMED_KINDS: tuple[Kind, ...] = (
    "agent",
    "skill",
    "command",
    "tool",
    "mcp",
    "plugin",
    "rule",
    "reference",
)
USUAL_NAME = re.compile(r"[a-z][a-z0-9]*+(?:[-_][a-z0-9]++)*+")  # such as `code-review`
_UNSPACED = "\u3040-\u9fff\uac00-\ud7af"  # scripts that set no space after a name
_WORD = re.compile(rf"[^\W_{_UNSPACED}]+|[{_UNSPACED}]")
_PATH = re.compile(r"(?<![\w./-])[\w./-]++(?<=/)|(?<![\w./-])[\w/-]*+(?:\.[\w/-]++)+", re.ASCII)


class Mention(NamedTuple):
    """A statement of a block's text, and the block that it is about."""

    statement: Statement
    target: Block | None  # None: it is about a file, a shell line, or something that is not here
    text: Text

    @property
    def source(self) -> Source:
        return self.text.source_at(self.statement.span.line)


@derived
def reading_of(analysis: Analysis, content: str) -> Reading:
    return read(content, _spellings(analysis))


@derived
def mentions_in(analysis: Analysis, block: Block) -> tuple[Mention, ...]:
    """All that a block's own text names, in order."""
    text = block.text
    if text is None:
        return ()
    statements = reading_of(analysis, text.content).statements
    return tuple(Mention(one, resolve(analysis, block, one), text) for one in statements)


@derived
def names_spelt_in(analysis: Analysis, block: Block) -> tuple[tuple[int, Block], ...]:
    """Each line with the team's agents and skills whose names stand in it. It takes no grammar."""
    index, found = _names_as_words(analysis), []
    longest = max((name.count(" ") + 1 for name in index), default=0)
    openings = {name.partition(" ")[0] for name in index}
    for number, line in enumerate(block.text.content.split("\n") if block.text else (), 1):
        words, taken = _WORD.findall(_PATH.sub(" ", line).casefold()), 0
        for at in (at for at, word in enumerate(words) if word in openings):
            for end in range(min(at + longest, len(words)), at, -1):
                if end > taken and (owners := index.get(" ".join(words[at:end]))):
                    found += [(number, one) for one in owners]
                    taken = end  # "code reviewer" does not name `reviewer` too
    return tuple(found)


@derived
def _names_as_words(analysis: Analysis) -> Mapping[str, list[Block]]:
    """With their plurals. Those of OpenCode's own agents are words that any text has."""
    index: dict[str, list[Block]] = {}
    for block in blocks(analysis).values():
        if block.kind in ("agent", "skill") and not block.builtin:
            name = " ".join(_WORD.findall(block.name.rpartition("/")[2].casefold()))
            for ending in ("", "s", "es"):
                index.setdefault(name + ending, []).append(block)
    return index


def texts_of(block: Block) -> Iterator[Text]:
    """Where a block can name others: its description and its text."""
    field = block.fields.get("description")
    source = field.source if field else block.source
    # One that `{file:}` copies from the text would say each thing twice, once on the wrong line.
    is_copy = block.text and block.text.content.strip() == block.description.strip()
    if block.description and source and not (is_copy and "\n" in block.description.strip()):
        yield Text(block.description, ((1, source),), inline=frozenset({1}))
    if block.text:
        yield block.text


def resolve(analysis: Analysis, block: Block, statement: Statement) -> Block | None:
    """The block that a statement in `block` is about, which may be `block` itself."""
    name, form, *_ = statement.object
    if form == "shell":
        return None
    if form in ("path", "link"):
        target = block_at(analysis, block, name)
        if target and form == "path" and is_namesake(analysis, block, statement, target):
            target = None
    elif candidates := named(analysis, name):
        target = _choose(block, statement, candidates)
    else:
        target = block_at(analysis, block, name) if "/" in name else None
    return target if target and target.key in blocks(analysis) else None


def named(analysis: Analysis, name: str) -> Mapping[Kind, Block]:
    """The block of each kind that goes by a name."""
    index = _names(analysis)
    return index.get(name) or index.get(name.casefold().replace(":", "/")) or {}


@derived
def _spellings(analysis: Analysis) -> frozenset[str]:
    """The names that count even with no mark. A document's plain one is often just its subject."""
    marked_only = {"rule", "reference"}
    names = _names(analysis).items()
    spellings = frozenset(
        name.lower()
        for name, owners in names
        if owners.keys() - marked_only or is_distinctive(name)
    )
    return _interned(spellings)


@by_content
def _interned(names: frozenset[str]) -> frozenset[str]:
    """As part of each text's key, an equal set would be compared name by name."""
    return names


@derived
def _names(analysis: Analysis) -> dict[str, dict[Kind, Block]]:
    """Each block by its name, and by its other spellings where they are its alone."""
    exact: dict[tuple[str, Kind], list[Block]] = {}
    loose: dict[tuple[str, Kind], list[Block]] = {}
    for block in analysis.harness.blocks():
        if block.kind in NAMED_KINDS:
            exact.setdefault((block.name, block.kind), []).append(block)
            folded = block.name.casefold()
            for alias in dict.fromkeys(
                (folded, folded.rpartition("/")[2], folded.replace(" ", "-"))
            ):
                loose.setdefault((alias, block.kind), []).append(block)
    index: dict[str, dict[Kind, Block]] = {}
    for (name, kind), owners in (loose | exact).items():
        if len(owners) == 1:
            index.setdefault(name, {})[kind] = owners[0]
    return index


def _choose(origin: Block, statement: Statement, candidates: Mapping[Kind, Block]) -> Block | None:
    name, form, _, _, kind, *_ = statement.object
    # "GitHub" is no more than the plain word that a skill `github` is named after.
    distinctive = is_distinctive(name) and any(
        is_distinctive(one.name) for one in candidates.values()
    )
    is_everyday = name.lower() in EVERYDAY
    if form == "slash":  # every skill is a command too
        return candidates.get("command") or candidates.get("skill")
    if form == "call":  # the model mends a loose spelling in prose, but copies one in a call
        target = candidates.get(kind or "agent")
        return target if target and target.name == name else None
    if kind and kind in candidates:
        # "The test command" and "each CI build agent" name no block.
        is_wording = form == "word" and not distinctive and kind == "command"
        is_wording |= form == "word" and is_everyday and not statement.verb
        return None if is_wording else candidates[kind]
    if (kind, form) == ("skill", "code") and statement.is_order and "command" in candidates:
        return candidates["command"]  # other assistants call both a skill
    if kind and not (distinctive and kind in ("agent", "skill")):  # people mix those two up
        return None
    is_cued = (
        statement.verb in ("delegate", "route")
        if is_everyday
        else statement.verb or statement.topic
    )
    # A skill teaches how to use "a debugger". One reads and follows all kinds of thing.
    if statement.verb == "use" and origin.kind == "skill":
        is_cued = False
    elif statement.verb in ("read", "follow"):
        is_cued = statement.topic is not None and not is_everyday
    if form == "word" and not (distinctive or is_cued):
        return None
    # After a mere arrow, a plain word is as often a value: "Documentation → `docs`".
    is_arrowed = statement.is_implied and statement.element.kind != "cell" and not statement.topic
    if is_arrowed and is_everyday and form != "at":
        return None
    implied: Kind | None = statement.topic
    if statement.verb in ("delegate", "call") and "agent" in candidates and implied != "skill":
        implied = "agent"
    elif statement.verb == "load":
        implied = "skill"
    if implied and implied in candidates:
        is_main_agent = candidates[implied].builtin and name in ("build", "plan")
        return None if is_main_agent and implied != statement.topic else candidates[implied]
    if distinctive:
        fitting = (candidates[kind] for kind in NAMED_KINDS if kind in candidates)
        return min(fitting, key=lambda block: block is origin)
    # Without a cue, `docker` is the program and not the skill.
    is_asked_for = form == "code" and statement.verb in ("use", "route")
    if is_everyday and not (is_asked_for and name not in ("build", "plan")):
        return None
    is_skill = is_asked_for and not is_shell(name, told_to_run=True) and not is_everyday
    return candidates.get("agent") or (candidates.get("skill") if is_skill else None)
