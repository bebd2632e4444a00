"""The orders in which a text says that commands are used."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from mkdocs_harness.language.lexicon import words_of_class
from mkdocs_harness.language.reading import Reading
from mkdocs_harness.language.records import Statement
from mkdocs_harness.language.steps import runs_in, says_steps, title_of
from mkdocs_harness.language.tokens import has_word
from mkdocs_harness.markdown import Element

_LONGEST_REMARK = 60  # characters between two commands of a chain
_OPENING = 30  # characters of a step in which a command counts as its subject
_DOWNWARDS = ("↓", "▼")
# "Workflow commands" and "Available workflows" list things to choose from.
_LOOK_UP = re.compile(r"(?i)\b(?:available|cheat ?sheet|reference|workflows|workflow commands)\b")


def sequences_in(reading: Reading) -> Iterator[tuple[list[str], int]]:
    """The names in each, and its line: "`/a` → `/b`", or steps that each open with a command."""
    for element in reading.markdown.elements:
        if reading.frame_of(element).stance == "forbidden":
            continue
        if element.text.count("/") > 1:
            yield from _chains(element, _commands_in(reading, element))
        is_table_of_steps = element.kind == "table" and _is_of_steps(element)
        if is_table_of_steps or (element.number is not None and _is_announced(element)):
            yield from _listed(reading, element.children[is_table_of_steps:])
    for run in runs_in(reading.markdown.root):
        if run.rank and run.steps[0].form != "list":  # a manual numbers its commands too
            yield from _listed(reading, [step.element for step in run.steps])


def _commands_in(reading: Reading, element: Element) -> list[Statement]:
    found = reading.statements_of(element) if "/" in element.text else ()
    return [one for one in found if one.object.form == "slash" and one.stance != "forbidden"]


def _chains(element: Element, commands: Sequence[Statement]) -> Iterator[tuple[list[str], int]]:
    chains: list[list[Statement]] = []
    for statement in commands:
        if chains and _comes_after(element, chains[-1][-1], statement):
            chains[-1].append(statement)
        else:
            chains.append([statement])
    for chain in (one for one in chains if not has_word(one[0].words_before, "not")):
        yield [one.object.name for one in chain], chain[0].span.line


def _comes_after(element: Element, earlier: Statement, later: Statement) -> bool:
    between = element.text[earlier.object.end : later.object.start]
    # A cheat sheet's lines have arrows too: "/a → plans it", and "To plan it → /a".
    arrows = (*words_of_class("arrow"), "▶", "►")
    *above, last_line = between.rstrip("`[( ").split("\n")
    has_own_subject = bool(above) and any(map(str.isalnum, last_line))
    is_arrow = last_line.endswith(arrows)
    if is_arrow and (has_own_subject or _starts_another_pair(last_line)):
        return False
    if later.after and later.after.start == earlier.object.start:
        return not (earlier.alternatives or later.alternatives)
    if any(mark in between for mark in _DOWNWARDS):
        # Branches that stand side by side cannot be read line by line.
        return len(above) <= 3 and all(sum(map(one.count, _DOWNWARDS)) < 2 for one in above)
    return is_arrow and len(between.strip()) <= _LONGEST_REMARK and "/" not in between


def _starts_another_pair(text: str) -> bool:
    """As in "a bug → /fix, a question → /ask". In brackets, they are a remark on the command."""
    _, *rest = re.split("[,;|，；、]", text.rpartition(")")[2])
    return any(map(str.isalnum, "".join(rest)))


def _is_of_steps(table: Element) -> bool:
    first = table.children[0].children[0].text
    return first.lower() in words_of_class("step") or (first == "#" and _is_announced(table))


def _is_announced(element: Element) -> bool:
    """Commands are also numbered only to count them."""
    section = element.inside("heading", "tag")
    lead_in = element.previous.text if element.previous else ""
    titles = f"{title_of(section) if section else ''} {lead_in[-80:]}"
    is_list = element.kind in ("list", "table")
    is_a_look_up = _LOOK_UP.search(titles) and not has_word(titles, "sequence")
    return is_list and says_steps(titles) and not is_a_look_up


def _listed(reading: Reading, members: Sequence[Element]) -> Iterator[tuple[list[str], int]]:
    """Most members must name one command each, and early."""
    names = []
    for member in members:
        texts = member.children[:3] if member.kind == "row" else [member]
        found = [one for text in texts for one in _commands_in(reading, text)]
        first = found[0] if found else None
        if first and first.object.start <= _OPENING and not (first.condition or first.alternatives):
            names.append(first.object.name)
    if len(names) * 2 > len(members):
        yield names, members[0].first
