"""Any text as a Mermaid label that shows that text and does nothing else."""

from __future__ import annotations

import re
import textwrap
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from mkdocs_harness.text.escape import printable
from mkdocs_harness.text.words import shorten

Label = str | Sequence[str]  # one line, or several

MOST_ROWS = 3  # that one line may wrap to

# Mermaid gives a meaning to most punctuation somewhere, so this lists what is safe. The versions
# that draw an export also take the ligature for an entity, and `direction TB` for a statement.
_UNSAFE = re.compile(r"[^\w .,/()?!@=+'…·→✕-]|_|ﬂ|(?<=direction) ")


def label(text: Label, width: int) -> str:
    """Masked, wrapped at `width` columns, shortened and escaped; never empty."""
    lines = [text] if isinstance(text, str) else text
    return "<br>".join(row for line in lines for row in _rows(line, width)) or "#32;"


@lru_cache(maxsize=1 << 16)
def _rows(line: str, width: int) -> tuple[str, ...]:
    plain = shorten(printable(line), width * (MOST_ROWS + 1))
    if _is_wide(plain):
        width = width * 2 // 3
    fits = 0 < len(plain) <= width
    rows = [plain] if fits else textwrap.wrap(plain, width, max_lines=MOST_ROWS, placeholder="…")
    return tuple(_UNSAFE.sub(lambda match: f"#{ord(match[0])};", row) for row in rows)


def _is_wide(text: str) -> bool:
    return not text.isascii() and any(unicodedata.east_asian_width(c) == "W" for c in text)
