"""The Mermaid builders. tests/browser checks what the real Mermaid makes of their output."""

import re

from mkdocs_harness.site.diagrams.diagram import written_diagram
from mkdocs_harness.site.diagrams.mermaid import Flowchart, SequenceChart, label

TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3


def test_a_flowchart_has_generated_ids_and_no_links_in_its_source():
    chart = Flowchart("Routes")
    chart.node("end", "end", role="command", shape="pill", href="end/")
    chart.node("dev", ["dev", "sonnet"])
    chart.node("dev", "added twice")
    chart.edge("end", "dev")
    chart.edge("end", "dev")
    chart.edge("dev", "end", "then", "asked")
    diagram = chart.build()
    assert diagram.source.splitlines() == [
        "flowchart LR",
        'n0(["end"])',
        'n1("dev<br>sonnet")',
        "n0 --> n1",
        'n1 -.->|"then"| n0',
        "linkStyle 1 stroke-dasharray:7 4",
    ]
    assert 'data-node="n0" href="end/"' in diagram.outline


def test_the_legend_lists_what_is_used_in_the_diagrams_own_words():
    chart = Flowchart("Tiers", meanings={"danger": "Open shell", "ok": "Unused", "agent": ""})
    with chart.group("open", "Open", role="danger"):
        chart.node("a", "a", role="agent")
        chart.node("b", "b", role="skill")
    chart.edge("a", "b", certainty="unknown")
    assert chart.build().legend == (
        ("skill", "Skill"),
        ("danger", "Open shell"),
        ("unknown", "Unknown"),
    )


def test_a_sequence_closes_its_frames_and_drops_empty_ones():
    trace = SequenceChart("Fix")
    trace.participant("dev", "dev")
    with trace.frame("loop", "nothing"):
        pass
    with trace.frame("alt", "pass"):
        trace.message("dev", "dev", "commit", "asked")
        trace.branch("fail")
        trace.note("dev", "revert")
    assert trace.build().source.splitlines()[2:] == [
        "alt pass",
        "n0-->>n0: commit",
        "else fail",
        "Note over n0: revert",
        "end",
    ]


def test_a_label_is_wrapped_and_shortened():
    assert (
        label("one two three four five six seven eight", 10) == "one two<br>three four<br>five six…"
    )
    assert label("技能名称技能名称", 9) == "技能名称技能<br>名称"


def test_a_credential_is_masked_before_wrapping_can_split_it():
    assert "a1B2" not in label(f"use {TOKEN}", 20)
    assert "a1B2" not in written_diagram(f"graph TD\n  A[{TOKEN}]")


def test_the_element_is_one_inert_line_with_each_href_as_given():
    chart = Flowchart('"><script>\n{{ title }}')
    chart.node("a", "{{ name }}", shape="store", href="\x02agent/a\x03")
    html = chart.build().html()
    assert 'href="\x02agent/a\x03"' in html
    assert not any(text in html for text in ("\n", "{", "<script"))


def test_a_prompts_diagram_cannot_leave_its_element_or_forge_a_link():
    html = written_diagram("graph TD\r\n\r\n</pre><script>\x02agent/a\x03 {% raw %}")
    assert not any(text in html for text in ("\n", "\r", "{", "<script", "\x02"))


def test_a_group_takes_fewer_columns_when_its_names_are_long():
    def last_line(name):
        chart = Flowchart("Tiers")
        with chart.group("tier", "Tier", columns=4):
            for number in range(4):
                chart.node(number, name)
        return chart.build().source.splitlines()[-1]

    assert last_line("dev") == "n1 ~~~ n2 ~~~ n3 ~~~ n4"
    assert last_line("a-very-long-name-of-an-agent") == "n1 ~~~ n2 ~~~ n3"


def test_a_label_breaks_no_word():
    assert label("ask the infrastructure-maintainer", 12) == "ask the<br>infrastructure-maintainer"
    assert label("/team/reviews/code-quality", 14) == "/team/reviews/<br>code-quality"
    assert label("请先检查代码质量 review", 9) == "请先检查代码<br>质量<br>review"


def test_the_outline_joins_like_arrows_and_goes_on_from_where_they_end():
    chart = Flowchart("Route")
    for name in ("/a", "/b", "dev", "<lint>", "test"):
        chart.node(name, name)
    chart.edge("/a", "dev")
    chart.edge("/b", "dev")
    chart.edge("dev", "<lint>", "first", "asked")
    chart.edge("dev", "test", certainty="unknown")
    shown = re.sub(
        r'<div class="harness-(\w+) harness-line-(\w+)">', r"(\1 \2) ", chart.build().outline
    )
    assert " ".join(re.sub("<[^>]*>", " ", shown).split()) == (
        "/a /b (down enforced) dev (branch asked) first &lt;lint&gt; (branch unknown) test"
    )
