"""A written page as a Markdown file that GitHub, MkDocs and Zensical all read alike."""

from __future__ import annotations

import posixpath
import re

from mkdocs_harness.site.addresses import resolve_links
from mkdocs_harness.site.to_html import WRAPPER
from mkdocs_harness.site.writer import Written


def to_markdown(written: Written, path: str) -> str:
    # Python-Markdown does not look inside HTML containers, so they go and their content stays.
    text = WRAPPER.sub(_unwrapped, written.markdown)
    text = re.sub(r"\n{3,}", "\n\n", text).strip() + "\n"
    folder = "/" + posixpath.dirname(path)
    return resolve_links(written.filled(text), lambda page: posixpath.relpath("/" + page, folder))


def _unwrapped(line: re.Match[str]) -> str:
    summary = re.fullmatch(r"<summary>(.*)</summary>", line[0])
    return f"\n<strong>{summary[1]}</strong>\n" if summary else "\n"
