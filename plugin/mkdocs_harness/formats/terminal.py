"""Pieces of terminal output that several commands share."""

from __future__ import annotations

import re
import shutil
from textwrap import wrap

from click import style

from mkdocs_harness.text.escape import terminal

WIDTH = 100  # columns; longer lines are hard to read, however wide the window
_NARROWEST = 40
_CODE = re.compile("`[^`]+`")


def window_width() -> int:
    return max(shutil.get_terminal_size((WIDTH, 24)).columns, _NARROWEST)


def paragraph(text: str, width: int) -> str:
    """Wrapped and indented, with code in colour."""
    lines = wrap(
        terminal(text), min(width, WIDTH) - 2, break_long_words=False, break_on_hyphens=False
    )
    return _CODE.sub(lambda code: style(code[0], fg="cyan"), "\n".join(f"  {one}" for one in lines))


def note_line(note: str) -> str:
    return f"{style('Note:', bold=True)} {terminal(note)}"


def rest_line(rest: int) -> list[str]:
    """The line that ends a list which was cut short, if it was."""
    return [style(f"    and {rest:,} more, which --all lists", dim=True)] if rest else []
