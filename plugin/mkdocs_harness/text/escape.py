"""Make a harness's text inert. Each function also masks credentials."""

from __future__ import annotations

import re
from functools import lru_cache
from html import escape

from mkdocs_harness.text.secrets import mask

# Control characters but for tab and newline, bidirectional overrides, and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

# Entities, unlike backslashes, mean the same in CommonMark, Python-Markdown and raw HTML.
_MARKUP = re.compile(
    r"""(?![^\W_])(?:                 # passes over letters and digits at once
    [&<>"\\`*\[\]|{}~$#^]
    | (?<![^\W_])_ | _(?![^\W_])     # inside a word, an underscore is only itself
    | =(?==) | \+(?=\+)              # Zensical's ==marks== and ++keys++
    | :(?=[\w+-]+:)                  # an emoji, which some hosts fetch as an image
    | ^[-+=:!?/] | ^[ ](?=\s|[-+]) | (?<=\d)[.)](?=\s|$)  # what could open a block
    )""",
    re.VERBOSE,
)
_LIVE_IN_A_FENCE = re.compile(r"-8<-|\{[{%#]")  # snippets and macros
_CODE_SPAN = re.compile(r"`([^`]+)`")


def printable(text: str) -> str:
    return mask(_UNPRINTABLE.sub("", text))


def terminal(text: str) -> str:
    """One line that cannot move the cursor, or pose as a line of ours."""
    return " ".join(printable(text).splitlines())


def html(text: str) -> str:
    return escape(printable(text))


@lru_cache(maxsize=1 << 14)
def markdown(text: str) -> str:
    """One line of text, for Markdown, a table cell, an HTML element or a quoted attribute."""
    return _entities(terminal(text).replace("\t", " "))


def code(text: str) -> str:
    return f"<code>{markdown(text)}</code>"


@lru_cache(maxsize=1 << 14)
def sentence(text: str) -> str:
    """As `markdown`, with what stands between backticks set as code."""
    parts = _CODE_SPAN.split(terminal(text))
    return "".join(
        f"<code>{_entities(part)}</code>" if index % 2 else _entities(part)
        for index, part in enumerate(parts)
    )


def fence(text: str, language: str = "") -> str:
    """A fenced block that nothing inside it can close. Only safe at the top level of a page."""
    text = printable(text).rstrip("\n")
    ticks = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{ticks}{language}\n{text}\n{ticks}"


def code_block(text: str, language: str = "") -> str:
    """A fence, or escaped HTML where a MkDocs site would act on something inside one."""
    if not _LIVE_IN_A_FENCE.search(printable(text)):
        return fence(text, language)
    inert = re.sub("[\n\t`~{}]", lambda sign: f"&#{ord(sign[0])};", html(text.rstrip("\n")))
    return f"<pre><code>{inert}</code></pre>"


def _entities(text: str) -> str:
    return _MARKUP.sub(lambda found: f"&#{ord(found[0])};", text)
