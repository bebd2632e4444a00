"""What a block of code asks for: its calls and its shell lines. All else in it is a sample."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from mkdocs_harness.language.constructions import actor_of
from mkdocs_harness.language.frames import Frame, weaker
from mkdocs_harness.language.lexicon import words_of_class
from mkdocs_harness.language.records import Passage, Reference, Statement, Verb
from mkdocs_harness.language.references import calls_in, reference_in
from mkdocs_harness.language.shell import lines_in_fence
from mkdocs_harness.language.steps import title_of
from mkdocs_harness.language.tokens import has_word
from mkdocs_harness.markdown import Element, Markdown

PLAIN_TEXT = frozenset({"", "text", "txt", "plaintext"})
_PROSE_LANGUAGES = PLAIN_TEXT | {"markdown", "md"}
# Code is full of slashes and decorators, so in a program only these paths count.
_HARNESS_PATH = re.compile(r"(?<![\w./~$}>-])[\w./~$-]{0,200}(?:\.md\b|\.opencode/[\w./-]*\w)")
_MARKED = re.compile(r"(?<![^\s`\"'(])[@/][\w/:-]++(?![.\w])")
_REMARK = re.compile(r"^\d+[.)] | (?:[←#(—–]|<-|- ).*")  # round a path that has a line to itself
_LONE_OBJECT: dict[str, Verb] = {"read": "read", "load": "read", "write": "write", "run": "run"}


def statements_in_code(
    markdown: Markdown, code: Element, frame_of: Callable[[Element], Frame]
) -> Iterator[Statement]:
    text = code.text
    found = [call for call, _, _ in calls_in(text)]
    found += _shell_lines(code)
    patterns = [_HARNESS_PATH] * (".md" in text or ".opencode/" in text)
    patterns += [_MARKED] * (code.info in _PROSE_LANGUAGES)
    for match in (match for pattern in patterns for match in pattern.finditer(text)):
        found += filter(None, [reference_in(match[0], match.start(), quoted=False)])
    frame = frame_of(code) if found else Frame()
    found.sort(key=lambda one: one.start)
    for earlier, reference in zip([None, *found], found, strict=False):
        between = text[earlier.end : reference.start].strip() if earlier else ""
        end = text.find("\n", reference.end)
        line = Passage(
            markdown, code, text.rfind("\n", 0, reference.start) + 1, max(end, reference.end)
        )
        verb = _verb(reference, line, frame)
        stance = frame.stance if verb else weaker(frame.stance, "example")
        yield Statement(
            verb,
            reference,
            actor_of(reference, frame.actor),
            stance,
            frame.condition,
            line,
            parallel=frame.parallel,
            after=earlier if between in words_of_class("arrow") else None,
        )


def _verb(reference: Reference, line: Passage, frame: Frame) -> Verb:
    code = line.element
    if reference.form == "call":
        if code.info in ("markdown", "md") or line.text.startswith(("#", "//")):
            return ""
        return "load" if reference.kind == "skill" else "delegate"
    if reference.form == "shell":
        return "run" if frame.in_step or frame.verb in ("run", "use") else ""
    if _REMARK.sub("", line.text).lstrip("@-* ") == reference.name:  # under "Read these:"
        return "" if has_word(title_of(code), "some") else _LONE_OBJECT.get(frame.verb, "")
    return ""


def _shell_lines(code: Element) -> Iterator[Reference]:
    lines = list(lines_in_fence(code))
    places = list(code.sentences()) if lines else []
    return (Reference(line, "shell", *places[number]) for number, line in lines)
