"""Syntax errors that are beyond doubt.

The grammar trails TypeScript, so its complaint alone proves nothing. An error is claimed only
when a second, independent reading finds something that no version of the language allows.
"""

from __future__ import annotations

from typing import NamedTuple

from mkdocs_harness.model import Source
from mkdocs_harness.opencode.code.typescript.script import Script

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_MAX_LENGTH = 100_000  # a longer script is a bundle, which a compiler wrote


class Fault(NamedTuple):
    source: Source
    what: str  # a clause, such as "a `{` is never closed"


def syntax_fault(script: Script) -> Fault | None:
    if not script.root.has_error or len(script.code) > _MAX_LENGTH:
        return None
    found = _conflict_marker(script.code) or _unpaired_bracket(script.code)
    if found is None:
        return None
    offset, what = found
    return Fault(Source(script.path, script.code.count("\n", 0, offset) + 1), what)


def _conflict_marker(code: str) -> tuple[int, str] | None:
    offset = f"\n{code}".find("\n<<<<<<< ")
    if offset < 0 or "\n>>>>>>> " not in code:
        return None
    return offset, "a merge conflict is not resolved"


def _unpaired_bracket(code: str) -> tuple[int, str] | None:
    from pygments.lexers.javascript import TypeScriptLexer
    from pygments.token import Comment, String, is_token_subtype

    opened: list[tuple[int, str]] = []
    for offset, kind, token in TypeScriptLexer().get_tokens_unprocessed(code):
        if is_token_subtype(kind, String) or is_token_subtype(kind, Comment):
            continue
        for character in token:
            if character in _CLOSERS:
                opened.append((offset, character))
            elif character in _CLOSERS.values():
                if not opened:
                    return offset, f"a `{character}` closes nothing"
                if _CLOSERS[opened[-1][1]] != character:
                    return offset, f"a `{character}` stands where a `{opened[-1][1]}` is still open"
                opened.pop()
    return (opened[-1][0], f"a `{opened[-1][1]}` is never closed") if opened else None
