"""What is in each agent's context before the first word."""

from mkdocs_harness.analysis.context.budget import always_loaded, budget, budgets, unloaded_rules
from mkdocs_harness.analysis.context.tokens import estimate

LONG = "Run the tests before each commit.\n" * 100
FILES = {
    "AGENTS.md": "A shop.",
    "web/AGENTS.md": "Attached only when a file of this folder is read.",
    "opencode.json": '{"instructions": [".opencode/rules/git.md"]}',
    ".opencode/rules/git.md": LONG,
    ".opencode/rules/style.md": "Use tabs.",
    ".opencode/agents/lead.md": "---\nmode: primary\n---\nYou lead.",
    ".opencode/agents/helper.md": "---\nmode: subagent\n---\nYou help.",
    ".opencode/agents/picky.md": (
        "---\nmode: primary\npermission:\n  skill: {ship: deny}\n"
        "  task: {'*': deny, helper: allow}\n---\nYou choose."
    ),
    ".opencode/skills/ship/SKILL.md": f"---\nname: ship\ndescription: Ships.\n---\n{LONG}",
    ".opencode/skills/test/SKILL.md": "---\nname: test\ndescription: Tests.\n---\nTest.",
    ".opencode/skills/quiet/SKILL.md": "---\nname: quiet\n---\nThe model is not told of this.",
}


def of(analysis, name):
    return budget(analysis, analysis.harness.agents[name])


def test_only_loaded_files_count_largest_first(analysed):
    analysis = analysed(FILES)
    loaded = always_loaded(analysis)
    assert [part.name for part in loaded.parts] == [".opencode/rules/git.md", "AGENTS.md"]
    assert estimate(LONG) < loaded.tokens < estimate(LONG) + 60
    assert [part.name for part in unloaded_rules(analysis).parts] == [".opencode/rules/style.md"]


def test_lists_hold_what_the_agent_is_offered(analysed):
    analysis = analysed(FILES)
    lead, picky = of(analysis, "lead"), of(analysis, "picky")
    assert (lead.skills.entries, lead.subagents.entries) == (2, 3)
    assert (picky.skills.entries, picky.subagents.entries) == (1, 1)
    assert picky.skills.tokens < lead.skills.tokens < estimate(LONG)


def test_an_agent_without_the_tool_gets_no_list(analysed):
    analysis = analysed(FILES)
    assert of(analysis, "helper").subagents.tokens == 0
    assert of(analysis, "explore").skills.tokens == 0


def test_the_total_is_the_sum_of_the_named_parts(analysed):
    analysis = analysed(FILES)
    lead = of(analysis, "lead")
    assert lead.prompt.tokens == estimate("You lead.")
    assert lead.tokens == sum(part.tokens for part in lead.largest(10))
    assert [part.name for part in lead.largest(2)] == [".opencode/rules/git.md", "list of skills"]
    assert budgets(analysis)[0][0].name == "lead"
