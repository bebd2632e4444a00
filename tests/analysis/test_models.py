import pytest
from mkdocs_harness.analysis.models import is_cheap, model_uses, overrides, second_opinion


@pytest.mark.parametrize(
    ("model", "cheap"),
    [
        ("openai/gpt-4o-mini", True),
        ("anthropic/claude-haiku-4-5", True),
        ("google/gemini-2.5-pro", False),
        ("minimax/minimax-m2", False),
    ],
)
def test_cheap_is_a_whole_word_of_the_name(model, cheap):
    assert is_cheap(model) == cheap


def test_agents_are_grouped_by_the_model_that_they_name_or_inherit(analysed):
    config = {"model": "p/big", "small_model": "p/cub", "agent": {"a": {"model": "q/big"}}}
    uses = model_uses(analysed({"opencode.json": config}))
    assert [(use.model, len(use.agents), len(use.inheriting), use.cheap) for use in uses] == [
        ("p/big", 0, 2, False),
        ("p/cub", 0, 0, True),
        ("q/big", 1, 0, False),
        (None, 0, 2, False),  # the subagents, which `a` may start too
    ]


def test_a_file_and_a_command_each_override_a_model(analysed):
    analysis = analysed(
        {
            "opencode.json": {"agent": {"a": {"model": "p/one"}}},
            ".opencode/agents/a.md": "---\nmodel: p/two\n---\n",
            ".opencode/commands/c.md": "---\nagent: a\nmodel: p/three\n---\nGo",
        }
    )
    found = [(one.model.value, one.instead_of.value) for one in overrides(analysis)]
    assert found == [("p/two", "p/one"), ("p/three", "p/two")]


def test_reviewers_are_compared_with_the_agents_that_write(analysed):
    agents = {
        "build": {"model": "p/x"},
        "reviewer": {"model": "q/x"},
        "auditor": {"model": "p/y"},
        "critic": {},
        "preview-builder": {"model": "p/x"},
    }
    found = second_opinion(analysed({"opencode.json": {"agent": agents}}))
    groups = (found.independent, found.same, found.unknown)
    assert [[agent.name for agent in group] for group in groups] == [
        ["reviewer"],
        ["auditor"],
        ["critic"],
    ]
