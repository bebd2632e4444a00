"""Which blocks name which, and which documents of the project they point to."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.names.broken import BrokenMention, broken_mentions
from mkdocs_harness.analysis.names.lookup import blocks, is_excluded, resolve, texts_of
from mkdocs_harness.analysis.names.places import block_at, existing, is_output
from mkdocs_harness.model import Block, Document, Kind, Source
from mkdocs_harness.prose import Form, Mention, parse

__all__ = [
    "BrokenMention",
    "Link",
    "Pointer",
    "blocks",
    "broken_mentions",
    "is_excluded",
    "kind_of",
    "links_from",
    "links_to",
    "pointed_files",
    "resolve",
]

_DOCUMENT_ENDINGS = (".md", ".mdx", ".rst", ".adoc", ".txt")


class Link(NamedTuple):
    origin: Block
    target: Block
    source: Source
    form: Form | Literal["folder"]  # "folder": only the target's folder is named; see `reach`
    sentence: str
    in_code: bool = False  # in a code block, which is often an example


class Pointer(NamedTuple):
    origin: Block
    source: Source
    sentence: str


@derived
def links_from(analysis: Analysis, block: Block) -> Sequence[Link]:
    """The other blocks that a block names, in the order of its text, once for each line."""
    links: dict[tuple[Block, Source], Link] = {}
    for text in texts_of(block):
        for mention in parse(text.content).mentions:
            target = resolve(analysis, block, mention)
            if target and target is not block:
                source = text.source_at(mention.line)
                link = Link(block, target, source, mention.form, mention.sentence, mention.in_code)
                links.setdefault((target, source), link)
    return tuple(links.values())


def links_to(analysis: Analysis, block: Block) -> Sequence[Link]:
    return _incoming(analysis).get(block, ())


@derived
def _incoming(analysis: Analysis) -> Mapping[Block, Sequence[Link]]:
    incoming: dict[Block, list[Link]] = {}
    for block in blocks(analysis).values():
        for link in links_from(analysis, block):
            incoming.setdefault(link.target, []).append(link)
    return incoming


def kind_of(analysis: Analysis, block: Block) -> Kind:
    """A block's kind, except that a loose file is a reference once prompts lead to it."""
    if block.kind != "file" or not isinstance(block, Document) or block.skill:
        return block.kind
    from mkdocs_harness.analysis.names.reach import reach  # which is built on these links

    found = reach(analysis, block)
    return "reference" if found.pointers and not found.by_folder else "file"


def paths_in(block: Block) -> Iterator[tuple[Mention, Source]]:
    """Each path that a block writes."""
    for text in texts_of(block):
        for mention in parse(text.content).mentions:
            if mention.form in ("path", "link"):
                yield mention, text.source_at(mention.line)


@derived
def pointed_files(analysis: Analysis) -> Mapping[str, Sequence[Pointer]]:
    """The project's documents that are no part of the harness and that it points to, by path."""
    found: dict[str, dict[Source, Pointer]] = {}
    for block in blocks(analysis).values():
        if kind_of(analysis, block) == "file":
            continue
        for mention, source in paths_in(block):
            if not mention.name.endswith(_DOCUMENT_ENDINGS):
                continue
            path = existing(analysis, block, mention.name)
            if path and not block_at(analysis, block, mention.name):
                pointer = Pointer(block, source, mention.sentence)
                found.setdefault(path, {}).setdefault(source, pointer)
    paths = (path for path in sorted(found) if not is_excluded(analysis, path))
    return {path: tuple(found[path].values()) for path in paths if not is_output(analysis, path)}
