"""What prose promises, against what the config does."""

import pytest

AGENT = ".opencode/agents/checker.md"


def agent(prompt, settings=""):
    return {AGENT: f"---\nmode: subagent\n{settings}\n---\n{prompt}\n"}


@pytest.mark.parametrize(
    "files",
    [
        agent("You are READ-ONLY."),
        agent("You are a strictly read-only reviewer.", "permission: {edit: deny}"),
        agent("Review.", "description: Read-only reviewer"),
        agent("Report faults. Never modify files."),
        agent("## Constraints\n\n1. You are read-only.\n2. Be brief."),
        agent("Review.", "description: Read-only planning and analysis agent."),
        {**agent("Review."), "AGENTS.md": "| Agent | Rights |\n|-|-|\n| `checker` | Read-only |"},
        {**agent("Review."), "AGENTS.md": "- `@checker` — read-only review"},
    ],
)
def test_a_read_only_agent_that_can_write(found, files):
    [group] = found(files, "false-read-only")
    assert group.severity == "warning"


@pytest.mark.parametrize(
    "files",
    [
        agent("You are read-only.", "permission: {edit: deny, bash: deny}"),
        agent("You are not read-only."),
        agent("You are read-only until the plan is approved."),
        agent("Use calldata for read-only parameters. `prepare.py` is read-only."),
        agent("Never modify files outside `docs/`."),
        agent("Query.", "description: Tunes read-only replicas"),
        agent("## Step 1: Look\nDo not modify files.\n## Step 2: Mend\nMend it."),
    ],
)
def test_no_promise_to_be_read_only_is_broken(found, files):
    assert not found(files, "false-read-only")


@pytest.mark.parametrize(
    ("prompt", "settings"),
    [
        ("Ask with the `question` tool.", ""),
        ("Run `make lint`.", 'permission: {bash: {"*": deny, "ls *": allow}}'),
        ("Write the result to `notes/out.md`.", "permission: {edit: deny}"),
        ("Load the `ship` skill.", "permission: {skill: deny}"),
    ],
)
def test_a_denied_need_is_met_by_its_fix(found, mended, prompt, settings):
    skill = {".opencode/skills/ship/SKILL.md": "---\nname: ship\ndescription: D.\n---\nHi"}
    [group] = found({**skill, **agent(prompt, settings)}, "denied-need")
    assert (group.severity, group.finding.evidence[0].source) == ("note", (AGENT, 5))
    assert not found(mended(skill | agent(prompt, settings)), "denied-need")


def test_a_subtask_cannot_delegate(found, mended):
    def command(setting):
        text = f"---\nagent: general\n{setting}\n---\nSpawn three `checker` subagents."
        return {**agent("Check."), ".opencode/commands/council.md": text}

    [group] = found(command("subtask: true"), "denied-need")
    assert "`/council`" in group.finding.message
    assert not found(mended(command("subtask: true")), "denied-need")


def test_one_default_that_stops_several_agents_is_one_finding(found):
    files = {f".opencode/agents/{name}.md": "Ask with the `question` tool." for name in "abc"}
    [group] = found(files, "denied-need")
    assert "2 more steps, in `b` and `c`" in group.finding.message


@pytest.mark.parametrize(
    "prompt", ["Never use the `question` tool.", "- Cannot search widely (delegate to explore)"]
)
def test_a_ban_or_a_limit_is_no_order(found, prompt):
    assert all(group.severity == "note" for group in found(agent(prompt), "denied-need"))


@pytest.mark.parametrize(
    "text",
    [
        "The default agent is `build`.",
        "`build` is the default agent.",
        "- **build** (default): all",
    ],
)
def test_prose_names_the_wrong_default_agent(found, text):
    files = {"AGENTS.md": text}
    [group] = found({**files, "opencode.json": {"default_agent": "plan"}}, "wrong-default-agent")
    assert "starts with `plan`" in group.finding.message
    assert not found(files, "wrong-default-agent")


@pytest.mark.parametrize(
    "text", ["`plan` is the default agent for designs.", "`explore` is the default agent."]
)
def test_a_default_for_some_task_is_not_the_default_agent(found, text):
    assert not found({"AGENTS.md": text}, "wrong-default-agent")
