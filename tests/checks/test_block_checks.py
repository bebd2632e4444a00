"""Checks on agents, commands and skills, and on the names by which they find each other."""

import pytest
from pieces import AGENT, COMMAND, SETTINGS, agent, config, rules, skill

LIMITED = {"permission": {"edit": "deny"}}

# The check, its severity, words of its message, where it fires, and where it must not.
CASES = [
    (
        "agent-fails",
        "error",
        "subagent",
        config(default_agent="general"),
        config(default_agent="plan"),
    ),
    (
        "agent-fails",
        "error",
        "no such",
        config(default_agent="x"),
        config(default_agent="x") | {SETTINGS: "external: {agents: x}"},
    ),
    (
        "agent-fails",
        "note",
        "no such",
        config(default_agent="x", plugin=["some-agents"]),
        config(default_agent="x") | agent("mode: primary\nname: x"),
    ),
    (
        "split-agent",
        "warning",
        "`dev`",
        config(agent={"dev": LIMITED}) | agent("name: Dev One"),
        config(agent={"dev": LIMITED}) | agent(),
    ),
    (
        "split-agent",
        "warning",
        "`devs` has no prompt",
        config(agent={"devs": LIMITED}) | agent(),
        config(agent={"writer": LIMITED}) | agent(),
    ),
    (
        "split-agent",
        "warning",
        "same prompt",
        config(agent={"x": {"prompt": f"{{file:{AGENT}}}"}}) | {AGENT: "Work."},
        config(agent={"x": {"prompt": "{file:x.md}"}}) | {"x.md": "Work."},
    ),
    (
        "split-agent",
        "warning",
        "there is no",
        config(agent={"dev": {"agent": AGENT}}),
        config(agent={"dev": {"agent": AGENT}}) | agent(),
    ),
    (
        "missing-target",
        "error",
        "`/go` fails",
        agent() | agent("agent: deve", COMMAND),
        agent() | agent("agent: dev", COMMAND),
    ),
    (
        "missing-target",
        "note",
        "`some-agents` may supply it",
        config(plugin=["some-agents"]) | agent("agent: oracle", COMMAND),
        agent("agent: oracle", COMMAND) | {SETTINGS: "external: {agents: oracle}"},
    ),
    (
        "missing-target",
        "note",
        "`scout`",
        rules(task={"*": "deny", "scout": "allow"}),
        rules(task={"*": "deny", "explore": "allow"}),
    ),
    (
        "missing-target",
        "warning",
        "skill `ship`",
        rules(skill={"*": "deny", "ship": "allow"}) | {COMMAND: "Load the `ship` skill."},
        rules(skill={"*": "deny", "ship": "allow"}) | skill(),
    ),
    ("unusable-model", "error", "no slash", agent("model: sonnet"), config(model="{env:MODEL}")),
    (
        "unusable-model",
        "error",
        "`b`",
        config(enabled_providers=["a"], model="b/m"),
        config(enabled_providers=["a"], model="a/b/m"),
    ),
    (
        "unusable-model",
        "error",
        "`/go`",
        config(disabled_providers=["b"]) | agent("model: b/m", COMMAND),
        agent("model: b/m", COMMAND),
    ),
    (
        "accidental-block",
        "warning",
        "the agent `README`",
        {".opencode/agents/README.md": "Our agents."},
        agent("description: Writes them.", ".opencode/agents/readme.md"),
    ),
    (
        "accidental-block",
        "note",
        "`/git/README`",
        {".opencode/commands/git/README.md": "Ours."},
        {".opencode/commands/readme.md": "Write a README."},
    ),
    (
        "accidental-block",
        "warning",
        "`subagents/dev`",
        agent("description: Works.", ".opencode/agents/subagents/dev.md"),
        agent(path=".opencode/agents/subagents/dev.md"),
    ),
    ("skill-undescribed", "warning", "`ship`", skill("name: ship"), skill()),
    (
        "skill-unloadable",
        "warning",
        "`/ship`",
        skill() | rules(skill="deny"),
        skill() | rules(skill={"ship": "deny"}),
    ),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case[0]} {case[2]}")
def test_fires_and_stays_quiet_on_a_near_miss(assert_fires_only_on_the_fault, case):
    assert_fires_only_on_the_fault(*case)


def test_an_agent_whose_name_looks_like_a_credential_is_found_and_still_masked(project, cli):
    name = "sk-learn-pipeline-builder"
    files = config(default_agent=name) | agent(f"agent: {name}", COMMAND)
    root = project(files | agent("mode: all", f".opencode/agents/{name}.md"))
    result = cli("check", root, "--all")
    assert result.exit_code == 0, result.output
    assert name not in result.output


@pytest.mark.parametrize(
    ("credited", "severity"), [("atlas, oracle", "note"), ("atlas", "warning")]
)
def test_an_agent_listed_among_a_plugins_agents_is_treated_as_they_are(found, credited, severity):
    rules = "permission: {task: {'*': deny, atlas: allow, oracle: allow, looker: allow}}"
    files = agent(f"mode: primary\n{rules}") | {"README.md": f"From the plugin: {credited}."}
    files |= {COMMAND: "Delegate to the `looker` agent."}
    [group] = [one for one in found(files, "missing-target") if "looker" in one.finding.message]
    assert group.severity == severity
