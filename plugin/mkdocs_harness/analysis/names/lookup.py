"""Which block a mention names."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.names.written_paths import block_at
from mkdocs_harness.analysis.scope import blocks
from mkdocs_harness.model import Block, Kind, Text
from mkdocs_harness.prose import Mention
from mkdocs_harness.prose.mentions import KIND_WORDS

# Agents are often named so, and the word far more often means something else.
_ORDINARY = re.compile(
    "all|ask|audit|build|chat|check|code|commit|compaction|config|data|debug|default|deploy|design"
    "|dev|docs|explore|fix|general|git|implement|init|lint|main|plan|read|refactor|release|research"
    "|review|run|search|security|spec|summary|task|test|title|verify|web|write",
    re.IGNORECASE,
)
# Where a bare name fits several kinds, the first is the one that prompts mean most often.
_KINDS: tuple[Kind, ...] = (
    "agent",
    "skill",
    "command",
    "tool",
    "mcp",
    "plugin",
    "rule",
    "reference",
)
_KIND_CUES = {kind: kind for kind in _KINDS} | KIND_WORDS
_INTRODUCTIONS = ("the ", "The ", " to ", ": ")
USUAL_NAME = re.compile(r"[a-z][a-z0-9]*+(?:[-_][a-z0-9]++)*+")  # such as `code-review`
_PLAIN_WORD = re.compile("[A-Za-z][a-z]*|[A-Z]+")


def texts_of(block: Block) -> Iterator[Text]:
    """Where a block can name others: its description and its text."""
    field = block.fields.get("description")
    source = field.source if field else block.source
    if block.description and source:
        yield Text(block.description, ((1, source),), inline=frozenset({1}))
    if block.text:
        yield block.text


def resolve(analysis: Analysis, block: Block, mention: Mention) -> Block | None:
    """The block that a mention in `block` names, which may be `block` itself."""
    if mention.form in ("path", "link"):
        target = block_at(analysis, block, mention.name)
        # `plan.md` is more often what the work produces than the command or agent of that name.
        is_product = mention.form == "path" and not is_distinctive(mention.name.removesuffix(".md"))
        if is_product and target and target.kind in ("agent", "command"):
            return None
    elif candidates := named(analysis, mention.name):
        target = _choose(block, mention, candidates)
    else:
        target = block_at(analysis, block, mention.name) if "/" in mention.name else None
    return target if target and target.key in blocks(analysis) else None


def named(analysis: Analysis, name: str) -> Mapping[Kind, Block]:
    """The block of each kind that goes by a name."""
    index = _names(analysis)
    return index.get(name) or index.get(name.casefold().replace(":", "/")) or {}


def is_distinctive(name: str) -> bool:
    """Whether a name is more than one plain word."""
    return _PLAIN_WORD.fullmatch(name) is None


@derived
def _names(analysis: Analysis) -> dict[str, dict[Kind, Block]]:
    """Each block by its name, and by its other spellings where they are its alone."""
    exact: dict[tuple[str, Kind], list[Block]] = {}
    loose: dict[tuple[str, Kind], list[Block]] = {}
    for block in analysis.harness.blocks():
        if block.kind in _KINDS:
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


def _is_only_wording(mention: Mention) -> bool:
    """Such as "the test command" or "each CI build agent", which name no block."""
    if mention.form != "phrase" or mention.quoted or is_distinctive(mention.name):
        return False
    if mention.kind == "command":
        return True
    is_introduced = mention.passage.text.endswith(_INTRODUCTIONS, 0, mention.start)
    return _ORDINARY.fullmatch(mention.name) is not None and not is_introduced


def _choose(origin: Block, mention: Mention, candidates: Mapping[Kind, Block]) -> Block | None:
    distinctive = is_distinctive(mention.name)
    if mention.form == "slash":  # every skill is a command too
        return candidates.get("command") or candidates.get("skill")
    if mention.kind and mention.kind in candidates:
        return None if _is_only_wording(mention) else candidates[mention.kind]
    if mention.form == "call" or (mention.kind and not distinctive):
        return None
    fitting = [candidates[kind] for kind in _KINDS if kind in candidates]
    fitting.sort(key=lambda block: block is origin)
    is_ordinary = _ORDINARY.fullmatch(mention.name) is not None
    contexts = [] if is_ordinary else [mention.sentence]
    if mention.is_label or not is_ordinary:
        contexts.append(mention.topic)
    for context in contexts:
        for block in fitting:
            if re.search(_KIND_CUES[block.kind], context.lower()):
                return block
    if distinctive and (mention.form != "word" or mention.is_label):
        return fitting[0]
    # Without a cue, `docker` is the program and "error-handling" the subject, not the skills.
    return None if is_ordinary else candidates.get("agent")
