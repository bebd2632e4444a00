"""The project's own documents that the harness points to."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.names.links import Pointer, paths_in
from mkdocs_harness.analysis.names.reach import kind_of
from mkdocs_harness.analysis.names.written_paths import block_at, existing, is_output
from mkdocs_harness.analysis.scope import blocks, is_excluded
from mkdocs_harness.model import Source

_DOCUMENT_ENDINGS = (".md", ".mdx", ".rst", ".adoc", ".txt")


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
