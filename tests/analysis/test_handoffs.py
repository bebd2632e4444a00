import pytest
from mkdocs_harness.analysis.handoffs import handoffs

TEAM = {
    ".opencode/agents/checker.md": "---\nmode: subagent\n---\nCheck.",
    ".opencode/agents/test-runner.md": "---\nmode: subagent\n---\nTest.",
    ".opencode/agents/team/scribe.md": "---\nmode: subagent\n---\nWrite.",
    ".opencode/skills/tidy/SKILL.md": "---\nname: tidy\ndescription: Tidy\n---\nTidy.",
}


@pytest.fixture
def of_prompt(analysed):
    def find(prompt):
        analysis = analysed({**TEAM, ".opencode/agents/lead.md": prompt})
        return handoffs(analysis, analysis.harness.agents["lead"])

    return find


@pytest.mark.parametrize(
    ("prompt", "names"),
    [
        ("Delegate to checker.", ["checker"]),
        ("Launch two `checker` subagents, then ask @test-runner.", ["checker", "test-runner"]),
        ("Escalate to `checker` or `test-runner`.", ["checker", "test-runner"]),
        ('```\ntask(subagent_type="checker")\n```', ["checker"]),
        ("Dispatch these:\n\n- `checker`: diff\n- @test-runner", ["checker", "test-runner"]),
        ("If it does not build, delegate to `checker`.", ["checker"]),
        ("Do not guess: hand the diff to `checker`.", ["checker"]),
        ("Invoke the `scribe` subagent.", ["team/scribe"]),
        ("Передай результат агенту `checker`.", ["checker"]),
        ("完成后委派给 checker 审查。", ["checker"]),
        ("Never delegate to `checker`.", []),
        ("Don't use `checker` for this.", []),
        ("Do not:\n\n- call `checker`\n- spawn @test-runner", []),
        ("You are invoked by `checker`.", []),
        ("Suggest that the user invoke `checker`.", []),
        ("`checker` is read-only.", []),
        ("Run `build`, then use `plan`.", []),
        ("Delegate to the `tidy` skill.", []),
        ("Use `@types/node` and `@Override`.", []),
        ("Delegate to `lead` again.", []),
    ],
)
def test_whom_a_prompt_hands_work_to(of_prompt, prompt, names):
    assert [handoff.name for handoff in of_prompt(prompt)] == names


def test_an_agent_that_is_not_there_keeps_its_name_and_line(of_prompt):
    [handoff] = of_prompt("---\nmode: primary\n---\nPlan.\n\nDispatch `@finder` for the docs.")
    assert (handoff.name, handoff.agent) == ("finder", None)
    assert str(handoff.source) == ".opencode/agents/lead.md:6"


def test_a_call_must_spell_the_whole_name(of_prompt):
    [handoff] = of_prompt('Call task with subagent_type: "scribe".')
    assert handoff.agent is None


def test_parallel_dispatch(of_prompt):
    found = of_prompt("In one response, dispatch:\n\n- @checker\n\nLast, call `test-runner`.")
    assert [(each.name, each.parallel) for each in found] == [
        ("checker", True),
        ("test-runner", False),
    ]


def test_a_command_needs_no_verb_and_does_not_hand_work_to_its_own_agent(analysed):
    command = "---\nagent: checker\n---\nInvoke the `checker` agent.\n\n@test-runner the suite."
    analysis = analysed({**TEAM, ".opencode/commands/go.md": command})
    found = handoffs(analysis, analysis.harness.commands["go"])
    assert [handoff.name for handoff in found] == ["test-runner"]
