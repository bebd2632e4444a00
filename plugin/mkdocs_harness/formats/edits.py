"""A fix for other programs: ranges with their new text, and settings to merge into a file."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from mkdocs_harness.formats.patch import shown
from mkdocs_harness.model import EditError, Fix
from mkdocs_harness.syntax.editor import Editor
from mkdocs_harness.syntax.nodes import Node, data_of, walk
from mkdocs_harness.syntax.writing import json_entries, yaml_text
from mkdocs_harness.text.encoding import BOM
from mkdocs_harness.text.escape import printable


class Range(NamedTuple):
    """Lines and columns count from 1, in characters and without a BOM. The end is just past it."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    text: str


class Paste(NamedTuple):
    path: str
    text: str
    language: str
    under: str = ""  # the key that the lines go beneath, with dots between levels


def is_exact(fix: Fix) -> bool:
    """Whether its new text holds nothing that must be withheld. Half a fix is worse than none."""
    texts = [(fix.edited(path), path, [one.text for one in fix.edits[path]]) for path in fix.edits]
    texts += [(text, path, [text]) for path, text in fix.created.items()]
    return all(_are_shown(pieces, shown(path, whole)) for whole, path, pieces in texts)


def _are_shown(pieces: list[str], whole: str) -> bool:
    plain = (piece.replace("\r", "") for piece in pieces)
    return all(piece in whole for piece in pieces) and all(printable(one) == one for one in plain)


def ranges(fix: Fix) -> Iterator[Range]:
    for path, edits in sorted(fix.edits.items()):
        text = fix.originals[path]
        for span, new in edits:
            yield Range(path, *_position(text, span.start), *_position(text, span.end), new)


def _position(text: str, offset: int) -> tuple[int, int]:
    before = text[:offset].removeprefix(BOM)
    return before.count("\n") + 1, len(before) - before.rfind("\n")


def edits_json(fix: Fix) -> list[dict[str, Any]]:
    """In the order in which to make them."""
    return [
        *(one._asdict() for one in ranges(fix)),
        *({"path": old, "new_path": new} for old, new in sorted(fix.renamed.items())),
        *({"path": path, "new_text": text} for path, text in sorted(fix.created.items())),
    ]


def paste(fix: Fix) -> Paste | None:
    """None unless replacing or adding entries of one map of one file does the same."""
    if fix.renamed or len(fix.edits) + len(fix.created) != 1:
        return None
    if fix.created:
        ((path, text),) = fix.created.items()
        return Paste(path, text.rstrip(), "json") if is_exact(fix) else None
    (path,) = fix.edits
    try:
        old, new = (Editor(path, one).get(()) for one in (fix.originals[path], fix.edited(path)))
    except EditError:
        return None
    found = _merged(old, new, ()) if old and new else None
    if not found:
        return None
    under, entries = found
    typed = fix.edited(path)
    public = shown(path, typed)
    spans = (node.span for one in entries.values() for _, node in walk(one) if not node.parts)
    if not all(span and typed[span.start : span.end] in public for span in spans):
        return None
    data = {key: data_of(node) for key, node in entries.items()}
    if path.endswith(".md"):
        return Paste(path, yaml_text(data).rstrip(), "yaml", ".".join(under))
    return Paste(path, json_entries(data), "json", ".".join(under))


def _merged(
    old: Node, new: Node, keys: tuple[str, ...]
) -> tuple[tuple[str, ...], dict[str, Node]] | None:
    """The innermost map whose keys keep their order, and its entries that differ."""
    if not (old.is_map and new.is_map) or list(new.members)[: len(old.members)] != [*old.members]:
        return None
    changed = {
        key: node
        for key, node in new.members.items()
        if key not in old.members or _typed(node) != _typed(old.members[key])
    }
    for key in changed.keys() & old.members.keys() if len(changed) == 1 else ():
        if "." not in key and (inner := _merged(old.members[key], changed[key], (*keys, key))):
            return inner
    return (keys, changed) if changed else None


def _typed(node: Node) -> str:
    return repr(data_of(node))
