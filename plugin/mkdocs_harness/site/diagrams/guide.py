"""The guide's questions as a flowchart."""

from __future__ import annotations

from mkdocs_harness.analysis.guide.questions import START, Question, answers_below
from mkdocs_harness.site.diagrams.diagram import MEANINGS
from mkdocs_harness.site.diagrams.mermaid import Diagram, Flowchart
from mkdocs_harness.site.handbook import Handbook


def guide_diagram(book: Handbook) -> Diagram:
    # Each box says what it is, and an arrow is only an answer, so there is no legend.
    chart = Flowchart("What goes where", meanings=dict.fromkeys(MEANINGS, ""))
    for answer in answers_below(START):
        href = book.href("guide/index.md", answer.id)
        chart.node(answer, answer.title, role=answer.kind or "danger", href=href)
    _ask(chart, START)
    return chart.build()


def _ask(chart: Flowchart, question: Question) -> None:
    chart.node(question, question.text, shape="pill")
    for words, target in question.options:
        if isinstance(target, Question):
            _ask(chart, target)
        chart.edge(question, target, words)
