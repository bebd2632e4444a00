"""What is remembered of a text must not carry over to another block that has the same text."""

from mkdocs_harness.analysis import derived
from mkdocs_harness.analysis.orders import orders_in
from mkdocs_harness.cache import start_load
from mkdocs_harness.checks.literals import hard_coded_id
from mkdocs_harness.language import read
from mkdocs_harness.markdown import parse

BODY = "Run `make test`. Write the plan to `plans/next.md`. Deploy to vpc-0a9b8c7d.\n"


def test_equal_texts_are_each_reported_at_their_own_place(analysed):
    analysis = analysed(
        {
            ".opencode/commands/a.md": f"---\ndescription: A\n---\n{BODY}",
            ".opencode/commands/b.md": f"---\ndescription: B\nagent: build\n---\n{BODY}",
        }
    )
    places = [".opencode/commands/a.md:4", ".opencode/commands/b.md:5"]
    for name, place in zip("ab", places, strict=True):
        command = analysis.harness.commands[name]
        assert {str(one.source) for one in orders_in(analysis, command)} == {place}
    assert [str(found.evidence[0].source) for found in hard_coded_id.find(analysis)] == places


def test_a_reading_is_of_the_tree_that_its_text_parses_to_now():
    read(BODY)
    for edit in range(8):
        start_load()
        parse(f"Edit {edit}")
        read(BODY)
    assert read(BODY).markdown is parse(BODY)


def test_an_earlier_analysis_can_be_asked_after_many_edits():
    first, *_ = read(BODY).statements
    for edit in range(8):
        start_load()
        parse(f"Later edit {edit}")
    assert first in read(BODY).statements_of(first.element)
    assert read(BODY).markdown is first.passage.markdown


def test_an_argument_that_is_left_out_counts_as_its_default(analysed):
    asked = []

    @derived
    def result(analysis, name, tool="edit", as_child=False):
        asked.append((name, tool, as_child))

    analysis = analysed({"AGENTS.md": BODY})
    for arguments in (["a"], ["a", "edit"], ["a", "edit", False], ["a", "edit", True], ["a", "x"]):
        result(analysis, *arguments)
    assert asked == [("a", "edit", False), ("a", "edit", True), ("a", "x", False)]
