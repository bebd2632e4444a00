"""The blocks and paths that the team's settings do not exclude."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.model import Block, Document, Key, Text


@derived
def blocks(analysis: Analysis) -> Mapping[Key, Block]:
    """Every block that the settings do not exclude."""
    return {
        block.key: block
        for block in analysis.harness.blocks()
        if not (block.path and is_excluded(analysis, block.path))
    }


def is_excluded(analysis: Analysis, path: str) -> bool:
    return is_within(analysis.settings.exclude, path)


def is_within(globs: Sequence[str], path: str) -> bool:
    """Whether one of the settings' globs matches a path, or a folder above it."""
    if not globs:
        return False
    from wcmatch import glob

    patterns = [each for typed in globs for each in (typed, f"{typed}/**")]
    flags = glob.GLOBSTAR | glob.DOTGLOB | glob.BRACE | glob.FORCEUNIX
    return glob.globmatch(path, patterns, flags=flags)


def is_prompt(block: Block) -> bool:
    """Whether OpenCode itself gives its text to a model, which need not ask for it."""
    is_standing = isinstance(block, Document) and block.loading == "always"
    return is_standing or block.kind in ("agent", "command")


def prompt_texts(analysis: Analysis) -> list[Text]:
    return [one.text for one in blocks(analysis).values() if is_prompt(one) and one.text]
