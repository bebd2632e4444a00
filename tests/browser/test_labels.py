"""Any text is a safe label, by the word of the real Mermaid."""

import random

from mkdocs_harness.site.diagrams.mermaid import Flowchart, SequenceChart

PIECES = [
    *"\"'`#;:%$&<>[](){}|\\/*_~^@!?=+-.,\n\t ",
    *["end", "subgraph", "click", "style", "class", "graph", "loop", "else", "as", "wrap:"],
    *["direction TB", "%%", "%%{init: {}}%%", "$$x$$", "{{", "}}", "-->", "->>", "---", ":::"],
    *["<b>", "<br>", "<img src=x>", "&amp;", "#35;", "#quot;", "**a**", "_a_", "1. ", "\\n"],
    *["fa:fa-user", "@{", "ﬂ°°60¶ß", "技能", "é", "א", "🙂", "accTitle:", "title ", "n0"],
]

TEXTS_OF_EACH_DIAGRAM = """figures => figures.map(figure => figure.dataset.state === "drawn"
    ? [...figure.querySelectorAll("svg text:not(.labelText)")].map(text => text.textContent)
    : [figure.textContent])"""


def flowchart_of(name):
    chart = Flowchart(name)
    with chart.group("group", name):
        chart.node("a", name)
    chart.node("b", name, shape="store")
    chart.edge("a", "b", name)
    return chart, [name] * 4


def sequence_of(name):
    trace = SequenceChart(name)
    trace.participant("a", name)
    with trace.frame("alt", name):
        trace.message("a", "a", name)
        trace.branch(name)
        trace.note("a", name)
    return trace, [name] * 4 + [f"[{name}]"] * 2


def squeezed(texts):
    return sorted(filter(None, ("".join(text.split()) for text in texts)))


def test_each_label_shows_its_text_and_nothing_else(show):
    chance = random.Random(0)
    mixes = ["".join(chance.choices(PIECES, k=chance.randint(2, 4))) for _ in range(120)]
    names = [name for name in PIECES + mixes if name.strip() and len(name) < 24]
    cases = [make(name) for name in names for make in (flowchart_of, sequence_of)]

    page = show("<details>" + "".join(builder.build().html() for builder, _ in cases))
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.wait_for_function("!document.querySelector('[data-state=waiting]')")

    shown = page.locator(".harness-diagram").evaluate_all(TEXTS_OF_EACH_DIAGRAM)
    assert [squeezed(texts) for texts in shown] == [squeezed(texts) for _, texts in cases]


def test_empty_labels_groups_and_branches_are_drawn(show):
    chart = Flowchart("Empty")
    with chart.group("group", "", columns=3):
        pass
    chart.node("a", " ")
    trace = SequenceChart("Empty")
    trace.participant("a", "")
    with trace.frame("par"):
        trace.branch()
        trace.message("a", "a", "")
        trace.branch()

    page = show(chart.build().html() + trace.build().html())
    page.wait_for_function("!document.querySelector('[data-state=waiting]')")
    assert page.locator(".harness-diagram svg").count() == 2
