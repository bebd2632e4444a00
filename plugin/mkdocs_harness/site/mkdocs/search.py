"""What a search plugin is shown of a page: its words, with none of the markup it is slow at."""

from __future__ import annotations

import re

from mkdocs_harness.site.to_html import without_tags

_HEADING = re.compile(r'<h([1-6]) id="([^"]+)"[^>]*>(.*?)</h\1>', re.DOTALL)
_DIAGRAM = re.compile(r'<pre class="harness-diagram-source">[^<]*</pre>')
_INLINE = re.compile(r"</?(?:a|span|code|strong|em)\b[^<>]*>")


def searchable(html: str) -> str:
    _, *parts = _HEADING.split(_INLINE.sub("", _DIAGRAM.sub("", html)))
    sections = []
    for level, anchor, title, body in zip(*[iter(parts)] * 4, strict=True):
        text = " ".join(without_tags(body, " ").split())
        sections.append(f'<h{level} id="{anchor}">{without_tags(title)}</h{level}><p>{text}</p>')
    return "".join(sections)
