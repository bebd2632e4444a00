"""This harness in its four layers."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence
from typing import NamedTuple

from mkdocs_harness.analysis.names.reach import reach
from mkdocs_harness.changes.items import NOUNS
from mkdocs_harness.model import Document, Kind
from mkdocs_harness.site.addresses import FOLDERS
from mkdocs_harness.site.diagrams.diagram import MEANINGS, Diagram, Role
from mkdocs_harness.site.diagrams.folding import folded, main_first
from mkdocs_harness.site.diagrams.mermaid import Flowchart
from mkdocs_harness.site.handbook import Handbook
from mkdocs_harness.site.markup import label
from mkdocs_harness.text.words import count, uncapitalised

_LAYERS: tuple[tuple[str, str, tuple[Kind, ...]], ...] = (
    ("Framework", "Wires it all, and sends each request to an agent", ("command",)),
    ("Agents", "Who does the work, and with which tools", ("agent", "tool", "mcp")),
    ("Knowledge", "What agents are told", ("instructions", "rule", "skill", "reference")),
    ("Environment", "Code that runs on OpenCode's events", ("plugin",)),
)
_MOST_NAMES = 4
_LONGEST_PATH = 24


class Part(NamedTuple):
    amount: str  # "12 skills"
    remark: str
    page: str
    role: Role
    names: list[str]  # of the main ones


class Layer(NamedTuple):
    name: str
    job: str
    parts: list[Part]


def layers(book: Handbook) -> list[Layer]:
    found = [
        Layer(name, job, [part for kind in kinds if (part := _part(book, kind))])
        for name, job, kinds in _LAYERS
    ]
    if files := len(book.harness.config_files):
        names = _sample(book.harness.config_files)
        found[0].parts.insert(0, Part(count(files, "config file"), "", "config.md", "file", names))
    return found


def architecture_diagram(book: Handbook) -> Diagram:
    # Each node says what it is, so a legend would only repeat it.
    unnamed = dict.fromkeys(MEANINGS, "")
    chart = Flowchart("The four layers of this harness", "TB", unnamed)
    all_layers = layers(book)
    for name, job, parts in all_layers:
        with chart.group(name, f"{name}: {uncapitalised(job)}", columns=4):
            for amount, remark, page, role, names in parts:
                text = [f"{amount}:", *names, *([f"({remark})"] if remark else [])]
                chart.node(page, text, role=role, href=book.href(page))
            if not parts:
                chart.node((name, "none"), "None", role="muted")
    chart.order(*(layer.name for layer in all_layers))
    return chart.build()


def _sample(names: Sequence[str]) -> list[str]:
    shown, rest = folded(names, _MOST_NAMES)
    short = (name if len(name) <= _LONGEST_PATH else posixpath.basename(name) for name in shown)
    return [*short, *([f"and {rest} more"] if rest else [])]


def _part(book: Handbook, kind: Kind) -> Part | None:
    blocks = book.blocks_of(kind)
    own = [block for block in blocks if block.source]
    if not own and kind != "agent":
        return None
    remark = ""
    if kind == "agent" and own and len(blocks) > len(own):
        remark = f"and {len(blocks) - len(own)} built in"
    elif kind in ("rule", "instructions"):
        states = [reach(book.analysis, each).state for each in own if isinstance(each, Document)]
        if "unstated" not in states:
            remark = f"{states.count('always') or 'none'} always loaded"
    amount = count(len(own), NOUNS.get(kind, kind)) if own else count(len(blocks), "built-in agent")
    names = _sample([label(block) for block in main_first(book, own or blocks)])
    return Part(amount, remark, f"{FOLDERS[kind]}/index.md", kind, names) if blocks else None
