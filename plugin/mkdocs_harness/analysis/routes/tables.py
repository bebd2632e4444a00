"""Finds the tables that send kinds of request to agents or skills."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.routes.cells import (
    ROUTING,
    kind_in,
    phrases_in,
    targets_in,
    trigger_in,
)
from mkdocs_harness.analysis.routes.records import Entry, Targets
from mkdocs_harness.prose import Table

_REQUEST = re.compile(
    r"\b(?:tasks?|triggers?|when|if|requests?|intents?|situations?|scenarios?|needs?|topics?|work"
    r"|keywords?|signals?|phrases?|examples?|says|asks?|wants?|use (?:for|case)|best for|concern"
    r"|tarea|cu[aá]ndo|usa para|solicitud|tâche|quand|aufgabe|wann|tarefa|quando)\b"
    r"|задач|когда|запрос|триггер|ситуац|任务|任務|场景|場景|触发|觸發|何时|请求|需求|タスク",
    re.I,
)
_PURPOSE = re.compile(
    r"\b(?:purpose|role?|description|domain|area|type|special\w+|responsib\w+|what)\b"
    r"|назначение|роль|описание|用途|职责|说明|描述",
    re.I,
)
_DESTINATION = re.compile(r"\b(?:delegate|route|dispatch|send|hand|goes|load|invoke|use)\b", re.I)
# A table that opens with one of these is about something other than requests.
_OTHER_SUBJECT = re.compile(
    r"\b(?:models?|temperature|tiers?|providers?|tools?|files?|paths?|permissions?|modes?|phases?"
    r"|steps?|stages?|waves?|servers?|settings?|versions?|date|aspect|feature)\b|модель|模型",
    re.I,
)


def table_entries(analysis: Analysis, table: Table, context: str) -> Iterator[Entry]:
    """`context` is the heading and the sentence above the table."""
    if not table.rows or _OTHER_SUBJECT.search(table.header[0]):
        return
    targets = {
        column: cells
        for column in range(len(table.header))
        if (cells := _target_column(analysis, table, column, context))
    }
    request = _request_column(table, targets, context)
    if request is None:
        return
    texts = [column for column in range(len(table.header)) if column not in targets]
    quoting = [c for c in texts if c == request or _REQUEST.search(table.header[c])]
    for at, row in enumerate(table.rows):
        named = _joined([cells[at] for cells in targets.values()])
        phrases = phrases_in(" ".join(row.cells[column] for column in quoting))
        yield Entry(row.line, trigger_in(row.cells[request]), named, phrases)


def _target_column(analysis: Analysis, table: Table, column: int, context: str) -> list[Targets]:
    """Whom each row names, if this is a column of names."""
    header = table.header[column]
    kind = kind_in(header)
    is_announced = bool(kind or _DESTINATION.search(header))
    if not kind and _REQUEST.search(header):
        return []
    cells = [targets_in(analysis, row.cells[column], kind) for row in table.rows]
    known = sum(1 for cell in cells if cell.known)
    if is_announced:
        return cells if known or (kind and ROUTING.search(context)) else []
    # With a header in any other words, it takes a name at the head of most cells.
    short = sum(1 for row in table.rows if len(row.cells[column].split()) <= 3)
    return cells if min(known, short) * 3 >= max(len(cells) * 2, 4) else []


def _request_column(table: Table, targets: dict[int, list[Targets]], context: str) -> int | None:
    others = [column for column in range(len(table.header)) if column not in targets]
    if not targets or not others:
        return None
    is_routing = bool(ROUTING.search(context) or ROUTING.search(" ".join(table.header)))
    names_workers = any(cell.known > len(cell.commands) for c in targets.values() for cell in c)
    if not (names_workers or is_routing):
        return None  # a list of the commands
    for pattern in (_REQUEST, _PURPOSE) if is_routing else (_REQUEST,):
        for column in others:
            header = table.header[column]
            if pattern.search(header) and not _OTHER_SUBJECT.match(header):
                return column
    # In a language that has no words above, the shape tells: a text, then the name it leads to.
    leads_to_name = others[0] == 0 and 1 in targets and any(c.isalpha() for c in table.header[0])
    return 0 if leads_to_name and (is_routing or len(table.header) == 2) else None


def _joined(cells: list[Targets]) -> Targets:
    return Targets(
        tuple(dict.fromkeys(agent for cell in cells for agent in cell.agents)),
        tuple(dict.fromkeys(skill for cell in cells for skill in cell.skills)),
        tuple(dict.fromkeys(command for cell in cells for command in cell.commands)),
        tuple(dict.fromkeys(name for cell in cells for name in cell.missing_agents)),
        tuple(dict.fromkeys(name for cell in cells for name in cell.missing_skills)),
    )
