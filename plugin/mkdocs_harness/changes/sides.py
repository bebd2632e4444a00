"""The two harnesses that are compared, and which block of one is which block of the other."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeVar

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.assistants import assistant_file, is_prose
from mkdocs_harness.analysis.security.policy import policy_states
from mkdocs_harness.analysis.twins import ordered_reading, text_at
from mkdocs_harness.checks.report import report
from mkdocs_harness.errors import HarnessError
from mkdocs_harness.files.revision import Revision, find_commit, merge_base
from mkdocs_harness.files.tree import Tree
from mkdocs_harness.model import Block, Document, Harness, Plugin, Text, Tool
from mkdocs_harness.opencode.config_keys import unmasked_config
from mkdocs_harness.opencode.layout import READ_FOLDERS, is_for_opencode
from mkdocs_harness.project import analyse, read_settings
from mkdocs_harness.settings import Settings
from mkdocs_harness.syntax.nodes import Node
from mkdocs_harness.text.encoding import BOM

B = TypeVar("B", bound=Block)

_ENOUGH_IN_COMMON = 0.6  # of the longer text's lines, for a rename


@dataclass(frozen=True, eq=False)
class Side:
    """The harness before or after a change."""

    analysis: Analysis
    tree: Tree

    @property
    def harness(self) -> Harness:
        return self.analysis.harness

    @cached_property
    def config(self) -> Node:
        """Unmasked, so it is compared and never shown."""
        return unmasked_config(self.tree, self.harness)

    @cached_property
    def texts(self) -> set[str]:
        """Its blocks' files, less those of another assistant that OpenCode passes over."""
        harness = self.harness
        paths = {path for skill in harness.skills.values() for path in skill.copies}
        for block in harness.blocks():
            is_unread = isinstance(block, Document) and block.loading == "never" and not block.skill
            if not (is_unread and assistant_file(block.path or "")):
                runs = block.text.runs if block.text else ()
                paths.update(one.path for one in (*block.sources, *(at for _, at in runs)))
        return paths.union(ordered_reading(self.analysis))

    def text(self, path: str) -> str | None:
        """Unmasked too. Empty if there is no such file, and None if it cannot be read."""
        try:
            text = self.tree.read(path) if self.harness.paths.has_file(path) else ""
        except HarnessError:
            return None
        return text and text.removeprefix(BOM).replace("\r\n", "\n")

    def refuses(self, block: Block, key: str) -> bool:
        """Whether the key has a value that OpenCode refuses. The block then holds a default."""
        faults = (one for one in self.harness.refusals if one.block == block.key)
        return any(one.subject.rpartition(".")[2] == key for one in faults)

    def frontmatter(self, path: str) -> str:
        """As it is typed, whether or not it parses."""
        start, end, _ = (self.text(path) or "").lstrip().partition("\n---")
        return start if end and start.startswith("---") else ""


class Pairing(NamedTuple):
    """Each block of the two sides: beside its other self, or on one side alone."""

    kept: list[tuple[Block, Block]]  # renamed ones too
    added: list[Block]
    removed: list[Block]
    swapped: frozenset[Block] = frozenset()  # the kept that now come from another of two files

    @property
    def edited(self) -> list[tuple[Block, Block]]:
        """Those whose text was edited, and not only taken from elsewhere."""
        pairs = (both for both in self.kept if both[1] not in self.swapped)
        return [(old, new) for old, new in pairs if content_of(old) != content_of(new)]

    def kept_of(self, kind: type[B]) -> Iterator[tuple[B, B]]:
        return ((a, b) for a, b in self.kept if isinstance(a, kind) and isinstance(b, kind))

    @property
    def renamed(self) -> list[tuple[Block, Block]]:
        return [(old, new) for old, new in self.kept if old.key.id != new.key.id]


def resolve_range(root: Path, revisions: str, head: str | None = None) -> tuple[str, str | None]:
    """The base's commit, and the head unless that is the working tree.

    `A...B` compares from where the two parted, and `A..B` is `A B`, as for `git diff`.
    """
    dots = "..." if "..." in revisions else ".."
    base, is_range, end = revisions.partition(dots)
    if end and head:
        raise HarnessError(f"`{revisions}` already names both sides. Leave out `{head}`.")
    head = end or head
    if is_range and dots == "...":
        return merge_base(root, base or "HEAD", head or "HEAD"), head
    return find_commit(root, base or ("HEAD" if is_range else "")), head


def read_base(root: Path, commit: str, opencode: int | None = None) -> Side:
    """It may have no harness. Its settings may be broken, as the change may be what mends them."""
    tree = Revision(root, commit)
    try:
        settings = read_settings(tree)
    except HarnessError:
        settings = Settings()
    analysis = analyse(tree, opencode, allow_empty=True, settings=settings)
    try:
        # Only using the settings shows an unknown act or check in them.
        policy_states(analysis)
        report(analysis)
    except HarnessError:
        analysis = Analysis(analysis.harness, tree=tree)
    return Side(analysis, tree)


def read_head(tree: Tree, base: Side, opencode: int | None = None) -> Side:
    """One side must have a harness."""
    had_one = base.harness.config_files or any(block.source for block in base.harness.blocks())
    return Side(analyse(tree, opencode, allow_empty=bool(had_one)), tree)


def read_alike(before: Side, after: Side) -> tuple[Side, Side]:
    """Folders that one side shows to be none of OpenCode's are not guessed to be on the other."""
    if not read_unalike(before, after):
        return before, after
    return _as_project(before), _as_project(after)


def read_unalike(before: Side, after: Side) -> list[str]:
    """The root's folders that one side takes for definitions, and the other would not."""
    if bool(before.harness.folder) == bool(after.harness.folder):
        return []
    bare, project = (after, before) if before.harness.folder else (before, after)
    paths = (block.path or "" for block in bare.harness.blocks())
    has_own = project.tree.is_folder(project.harness.folder)
    tops = {x.partition("/")[0] for x in paths if x and (has_own or project.tree.is_file(x))}
    return [f"{name}/" for name in READ_FOLDERS if name in tops]


def _as_project(side: Side) -> Side:
    if side.harness.folder or is_for_opencode(side.tree):
        return side
    tree, number = copy(side.tree), side.harness.generation.number
    tree.is_project = True
    found = analyse(tree, number, allow_empty=True, settings=side.analysis.settings)
    harness = replace(found.harness, generation=side.harness.generation)
    return Side(replace(found, harness=harness), tree)


def pair(before: Harness, after: Harness, texts: Iterable[str] = ()) -> Pairing:
    """`texts` are the paths of further files to compare, which are no blocks of the harness."""
    # A file that only starts or stops being loaded is neither added nor removed.
    paths = dict.fromkeys([*before.documents, *after.documents, *texts])
    old, new = (
        {
            _identity(block): block
            for block in (*side.blocks(), *(text_at(side, path) for path in paths))
            if block
        }
        for side in (before, after)
    )
    removed = [block for identity, block in old.items() if identity not in new]
    added = [block for identity, block in new.items() if identity not in old]
    renamed = alike(removed, added)
    taken = set(renamed.values())
    kept = [(old[identity], block) for identity, block in new.items() if identity in old]
    return Pairing(
        kept + list(renamed.items()),
        [block for block in added if block not in taken],
        [block for block in removed if block not in renamed],
        frozenset(b for a, b in kept if _is_swapped(before, after, a.path or "", b.path or "")),
    )


def _is_swapped(before: Harness, after: Harness, was: str, now: str) -> bool:
    """One side has both files, so neither is an edit of the other."""
    has_both = after.paths.has_file(was) or before.paths.has_file(now)
    return was != now and is_prose(was) and is_prose(now) and has_both


def body(block: Block) -> Text | None:
    """Its prompt, text or code."""
    return block.code if isinstance(block, Plugin | Tool) else block.text


def content_of(block: Block | None) -> str:
    return block.text.content if block and block.text else ""


def _identity(block: Block) -> tuple[type, str]:
    """Not its key: a document's kind depends on whether it is loaded."""
    return type(block), block.key.id


def alike(removed: Sequence[Block], added: Sequence[Block]) -> dict[Block, Block]:
    """By their lines as written or, as a prompt often says its own name, with that left out."""
    renamed = _by_votes(removed, added, _lines)
    taken = set(renamed.values())
    rest = (
        [old for old in removed if old not in renamed],
        [new for new in added if new not in taken],
    )
    return renamed | _by_votes(*rest, _nameless_lines)


def _by_votes(
    removed: Sequence[Block], added: Sequence[Block], lines_of: Callable[[Block], set[str]]
) -> dict[Block, Block]:
    """Each line votes for the one removed block that had it, which keeps this linear."""
    if not removed or not added:
        return {}
    lines = {block: lines_of(block) for block in (*removed, *added)}
    owners: dict[tuple[type, str], list[Block]] = {}
    for block in removed:
        for line in lines[block]:
            owners.setdefault((type(block), line), []).append(block)
    renamed: dict[Block, Block] = {}
    for new in added:
        had = (owners.get((type(new), line), []) for line in sorted(lines[new]))
        votes = Counter(blocks[0] for blocks in had if len(blocks) == 1)
        for old, _ in votes.most_common(1):
            needed = _ENOUGH_IN_COMMON * max(len(lines[old]), len(lines[new]))
            if old not in renamed and len(lines[old] & lines[new]) >= needed:
                renamed[old] = new
    return renamed


def _lines(block: Block) -> set[str]:
    """What it is recognised by: its text or, with none, its settings."""
    if (text := body(block)) and text.content:
        return {line.strip() for line in text.content.split("\n")} - {""}
    if isinstance(block, Document):
        return set()
    return {f"{key}: {fact.value}" for key, fact in block.fields.items()}


def _nameless_lines(block: Block) -> set[str]:
    return {line.replace(block.name, "") for line in _lines(block)}
