"""Whether a document ever gets to a model, and how."""

from __future__ import annotations

import posixpath
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.names.lookup import Mention
from mkdocs_harness.analysis.names.pointers import Pointer, all_mentions, mentions_with, pointer_at
from mkdocs_harness.analysis.names.written_paths import (
    PLACEHOLDER,
    block_at,
    existing,
    is_output,
    possible_paths,
    skill_of,
)
from mkdocs_harness.analysis.scope import blocks, is_excluded
from mkdocs_harness.language.cues import Comparable, Cue, holding
from mkdocs_harness.model import Block, Document, Fact, Kind, Skill, Source
from mkdocs_harness.model.paths import stem

_DOCUMENT_ENDINGS = (".md", ".mdx", ".rst", ".adoc", ".txt")
_FOLDER_POINTERS = 5  # kept for a folder, since each of its files repeats them

State = Literal["always", "nested", "on demand", "never", "unstated"]  # the last, to outsiders


class Reach(NamedTuple):
    document: Document
    state: State
    entry: Fact[str] | None = None  # the `instructions` entry that loads it
    pointers: tuple[Pointer, ...] = ()  # from blocks that get to a model themselves
    by_folder: bool = False  # the pointers name only its folder, so the model must go looking


@derived
def reach(analysis: Analysis, document: Document) -> Reach:
    return _reach(analysis, document, _spread(analysis, everything=True))


@derived
def reach_if_unloaded(analysis: Analysis, document: Document) -> Reach:
    """Far quicker: what is loaded, and a file that its skill lists, get no pointers."""
    if document.loading == "never" and not document.skill:
        return _reach(analysis, document, _spread(analysis, everything=False))
    return Reach(document, "on demand" if document.loading == "never" else document.loading)


@derived
def is_heard(analysis: Analysis, block: Block) -> bool:
    """Whether its text can get to a model."""
    if not isinstance(block, Document) or block.loading != "never" or block.skill:
        return True
    return _spread(analysis, everything=False).reaches(analysis, block)


def _reach(analysis: Analysis, document: Document, spread: _Spread) -> Reach:
    spread.reaches(analysis, None)
    pointers = tuple(spread.documents.get(document, {}).values())
    if document.loading != "never":
        return Reach(document, document.loading, document.loaded_by, pointers)
    if document not in spread.reached:
        return Reach(document, "never")
    if pointers:
        return Reach(document, "on demand", pointers=pointers)
    weak = tuple(
        pointer
        for folder in _folders_of(analysis, document)
        for pointer in spread.folders.get(folder, ())
        if pointer.origin is not document
    )
    return Reach(document, "on demand", pointers=weak[:_FOLDER_POINTERS], by_folder=True)


@derived
def _spread(analysis: Analysis, *, everything: bool) -> _Spread:
    return _Spread(analysis, None if everything else _names_an_unloaded_one(analysis))


class _Spread:
    """All that is loaded, and what that leads to. It reads only as far as it is asked to."""

    def __init__(self, analysis: Analysis, cue: Cue | None) -> None:
        self._cue = cue
        self._waiting: dict[str, list[Document]] = {}
        self._queue: deque[Block] = deque()
        for block in blocks(analysis).values():
            if isinstance(block, Document) and block.loading == "never":
                for folder in _folders_of(analysis, block):
                    self._waiting.setdefault(folder, []).append(block)
            else:
                self._queue.append(block)
        self.reached = set(self._queue)
        self.documents: dict[Block, dict[Source, Pointer]] = {}  # who of those points to each
        self.folders: dict[str, list[Pointer]] = {}

    def reaches(self, analysis: Analysis, document: Document | None) -> bool:
        """With None, it reads to the end."""
        while self._queue and document not in self.reached:
            block, cue = self._queue[0], self._cue
            named = mentions_with(analysis, block, cue) if cue else all_mentions(analysis, block)
            mentions = list(named)
            folders = list(_folders_named(analysis, block, mentions, self._waiting))
            # Only now, since an interlude may have dropped this step, or taken it.
            if self._queue and self._queue[0] is block:
                self._note(self._queue.popleft(), mentions, folders)
        return document in self.reached

    def _note(
        self, block: Block, mentions: list[Mention], folders: list[tuple[str, Pointer]]
    ) -> None:
        found: list[Block] = []
        for mention in mentions:
            if isinstance(mention.target, Document) and mention.target is not block:
                found.append(mention.target)
                places = self.documents.setdefault(mention.target, {})
                places.setdefault(mention.source, pointer_at(block, mention))
        for folder, pointer in folders:
            pointers = self.folders.setdefault(folder, [])
            if not pointers:
                found += self._waiting[folder]
            if len(pointers) < _FOLDER_POINTERS and block not in (p.origin for p in pointers):
                pointers.append(pointer)
        self._queue += [one for one in dict.fromkeys(found) if one not in self.reached]
        self.reached.update(found)


def _names_an_unloaded_one(analysis: Analysis) -> Cue:
    """Or its folder, which is an everyday word but for the slash beside it."""
    documents = analysis.harness.documents.values()
    sought = [one for one in documents if one.loading == "never" and not one.skill]
    by_name = holding(one.name for one in sought if one.kind != "file")
    by_path = holding(stem(one.source.path) for one in sought)
    folders = {folder for one in sought for folder in _folders_of(analysis, one)}
    by_folder = holding(map(posixpath.basename, folders))
    return Comparable(_names_one, by_name, by_path, by_folder)


def _names_one(text: str, by_name: Cue, by_path: Cue, by_folder: Cue) -> object:
    return by_name(text) or (".md" in text and by_path(text)) or ("/" in text and by_folder(text))


def _folders_named(
    analysis: Analysis, block: Block, mentions: Sequence[Mention], folders: Mapping[str, object]
) -> Iterator[tuple[str, Pointer]]:
    """Which of these folders a block names, as `rules/`, `rules/*.md` or `rules/<name>.md`."""
    if isinstance(block, Skill) and block.source:
        own = posixpath.dirname(block.source.path)
        listing = Pointer(block, block.source, "OpenCode lists a skill's files as it loads it.")
        yield from [(own, listing)] if own in folders else []
    for mention in mentions:
        written = mention.statement.object.name
        if placeholder := PLACEHOLDER.search(written):
            written = written[: placeholder.start()].rpartition("/")[0]
        elif written.endswith(".md") or "/" not in written:
            continue
        if written.strip("./") and mention.statement.object.form != "shell":
            paths = (path for path in possible_paths(analysis, block, written) if path in folders)
            if folder := next(paths, None):
                yield folder, pointer_at(block, mention)


def _folders_of(analysis: Analysis, document: Document) -> Iterator[str]:
    """The folders that hold a document, innermost first. The harness's own is too wide to count."""
    skill = skill_of(analysis.harness, document)
    outermost = posixpath.dirname(skill.path) if skill and skill.path else None
    folder = posixpath.dirname(document.source.path)
    while folder.strip("./") and posixpath.basename(folder) != ".opencode":
        yield folder
        if folder == outermost:
            return
        folder = posixpath.dirname(folder)


def kind_of(analysis: Analysis, block: Block) -> Kind:
    """A block's kind, except that a loose file is a reference once prompts lead to it."""
    if block.kind != "file" or not isinstance(block, Document) or block.skill:
        return block.kind
    found = (reach_if_unloaded if block.loading == "never" else reach)(analysis, block)
    return "reference" if found.pointers and not found.by_folder else "file"


@derived
def pointed_files(analysis: Analysis) -> Mapping[str, Sequence[Pointer]]:
    """The project's documents that are no part of the harness and that it points to, by path."""
    found: dict[str, dict[Source, Pointer]] = {}
    for block in blocks(analysis).values():
        if kind_of(analysis, block) == "file":
            continue
        for mention in all_mentions(analysis, block):
            written = mention.statement.object
            if not (written.is_file and written.name.endswith(_DOCUMENT_ENDINGS)):
                continue
            path = existing(analysis, block, written.name)
            if path and not block_at(analysis, block, written.name):
                found.setdefault(path, {}).setdefault(mention.source, pointer_at(block, mention))
    paths = (path for path in sorted(found) if not is_excluded(analysis, path))
    return {path: tuple(found[path].values()) for path in paths if not is_output(analysis, path)}
