"""What is remembered of a text must not carry over to another block that has the same text."""

from contextlib import suppress

import pytest
from mkdocs_harness.analysis import derived, interlude
from mkdocs_harness.analysis.names.reach import is_heard, reach_if_unloaded
from mkdocs_harness.analysis.orders import orders_in
from mkdocs_harness.analysis.security.abilities import action_of, verdict
from mkdocs_harness.cache import by_content, forgetting, start_load
from mkdocs_harness.checks.literals import hard_coded_id
from mkdocs_harness.language import read
from mkdocs_harness.markdown import parse
from mkdocs_harness.model import Call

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


def test_only_what_was_cached_before_a_trial_outlasts_it():
    asked = []
    remembered = by_content(asked.append)
    remembered("before")
    with forgetting():
        for text in ("before", "within", "within"):
            remembered(text)
    remembered("before")
    remembered("within")
    assert asked == ["before", "within", "within"]


def test_an_action_is_shared_only_where_all_that_decides_it_is_equal(analysed):
    calls = [Call("bash", "cat /etc/hosts"), Call("bash", "ls"), Call("write", "a.py")]
    seen = set()
    for rules in ("{}", "{external_directory: deny}", "{edit: ask}", "{bash: {ls: deny}}"):
        analysis = analysed({".opencode/agents/a.md": f"---\npermission: {rules}\n---\nWork."})
        agent = analysis.harness.agents["a"]
        actions = tuple(action_of(analysis, agent, call) for call in calls)
        assert actions == tuple(verdict(analysis, agent, call).action for call in calls)
        seen.add(actions)
    assert len(seen) == 4


@pytest.mark.parametrize("results_before", range(0, 40, 3))
def test_a_search_for_what_is_heard_can_be_dropped_and_taken_up(analysed, results_before):
    analysis = analysed(
        {
            "AGENTS.md": "Read `.opencode/notes/first.md`.",
            ".opencode/notes/first.md": "Then read `.opencode/notes/second.md`.",
            ".opencode/notes/second.md": "The end.",
            ".opencode/notes/third.md": "Nothing leads here.",
        }
    )
    notes = [one for path, one in sorted(analysis.harness.documents.items()) if "notes" in path]
    token = interlude.set(iter([None] * results_before).__next__)
    with suppress(StopIteration, RuntimeError):
        is_heard(analysis, notes[1])
    interlude.reset(token)
    assert [is_heard(analysis, one) for one in notes] == [True, True, False]
    assert [len(reach_if_unloaded(analysis, one).pointers) for one in notes] == [1, 1, 0]
