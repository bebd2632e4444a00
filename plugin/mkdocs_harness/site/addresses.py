"""Where each block's page is, and links that are made relative once their page is known."""

from __future__ import annotations

import hashlib
import posixpath
import re
from collections import Counter
from collections.abc import Callable, Mapping

from mkdocs_harness.cache import by_content
from mkdocs_harness.model import Block, Document, Key, Kind
from mkdocs_harness.text.secrets import mask

FOLDERS: dict[Kind, str] = {
    "agent": "agents",
    "command": "commands",
    "skill": "skills",
    "rule": "rules",
    "instructions": "instructions",
    "reference": "references",
    "plugin": "plugins",
    "tool": "tools",
    "mcp": "mcp",
    "file": "files",
}

# Names that MkDocs or Windows would not treat as an ordinary file's.
_RESERVED = re.compile(r"index|readme|con|prn|aux|nul|(com|lpt)\d|")
# Escaping strips control characters, so a harness cannot write one of these itself.
_LINK = re.compile("\x02([^\x03#]*)(?:#([^\x03]*))?\x03")


@by_content
def slug(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", mask(name).lower()).strip("-")[:80].rstrip("-")


def unique_slug(name: str) -> str:
    """A slug that no other name shares: one that loses anything carries a digest of the name."""
    plain = slug(name)
    return plain if plain == name and not _RESERVED.fullmatch(plain) else _digested(plain, name)


def page_paths(kinds: Mapping[Block, Kind]) -> dict[Key, str]:
    """Readable paths, with a digest only where two would otherwise be the same."""
    wanted = {block: (FOLDERS[kind], slug(_page_name(block))) for block, kind in kinds.items()}
    times_wanted = Counter(wanted.values())
    paths = {}
    for block, (folder, name) in wanted.items():
        contested = times_wanted[folder, name] > 1 and name != block.key.id
        if contested or _RESERVED.fullmatch(name):
            name = _digested(name, block.key.id)
        paths[block.key] = f"{folder}/{name}.md"
    return paths


def section_of(path: str) -> str:
    """The folder that names a page's section."""
    return path.partition("/")[0].removesuffix(".md")


def relative_url(url: str, folder: str) -> str:
    """As MkDocs's `get_relative_url`, which is too slow for each link of a large handbook."""
    up = [] if folder in ("", ".") else folder.split("/")
    down = [""] if url == "./" else url.split("/")
    while up and len(down) > 1 and up[0] == down[0]:
        del up[0], down[0]
    return "../" * len(up) + "/".join(down) or "./"


def pending_link(path: str, anchor: str = "") -> str:
    """Stands for a link to a page of the handbook, until `resolve_links`."""
    return f"\x02{path}#{anchor}\x03" if anchor else f"\x02{path}\x03"


def resolve_links(text: str, url_of: Callable[[str], str]) -> str:
    return _LINK.sub(lambda link: url_of(link[1]) + (f"#{link[2]}" if link[2] else ""), text)


def links_in(text: str) -> set[tuple[str, str]]:
    """The page and anchor of each pending link."""
    return set(_LINK.findall(text))


def _page_name(block: Block) -> str:
    if not isinstance(block, Document) or block.kind in ("rule", "reference"):
        return block.name
    stem = posixpath.splitext(block.source.path)[0]
    if block.skill:
        return f"{block.skill}/{posixpath.basename(stem)}"
    return stem.removeprefix(".opencode/")


def _digested(plain: str, name: str) -> str:
    # Two hyphens, which no slug has: a digest can never take a plain name's page.
    digest = hashlib.sha256(name.encode("utf-8", "replace")).hexdigest()[:10]
    return f"{plain or 'x'}--{digest}"
