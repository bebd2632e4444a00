"""A warning has a consequence that matters, a remedy names the cause, and the rest is a note."""

import pytest
from pieces import COMMAND, PLUGIN, SETTINGS, SKILL, agent, config, plugin, prompted_agent

READER = "You are a read-only reviewer."
SHELL = "permission: {edit: deny, bash: allow}"
LISTED = 'permission: {edit: deny, task: deny, bash: {"*": deny, "X *": allow}}'
TEAM = prompted_agent("Work.", name="scout") | prompted_agent("Work.", name="oracle")
PINNED = {SETTINGS: "opencode_version: 1.19.5"}
WATCHER = plugin("event: async () => {}")
UPGRADE = {COMMAND: "!`make upgrade`"}


def ship(text):
    return {SKILL: f"---\nname: ship\ndescription: Ships.\n---\n{text}\n"}


def primary(name, prompt):
    return {f".opencode/agents/{name}.md": f"---\nmode: primary\n---\n{prompt}\n"}


def subtask(step):
    return TEAM | {
        COMMAND: f"---\nagent: scout\n---\n{step}\n",
        ".opencode/commands/fix.md": "Fix.",
    }


def guard(helper, call):
    hooks = f'{{ "tool.execute.before": async (input) => {{ await {call} }} }}'
    return {PLUGIN: f"async function {helper}\nexport const Guard = async () => ({hooks})\n"}


ROUTER = primary("lead", "Delegate to @writer.") | primary("writer", "Write.")
TABLE = "| Agent | Status |\n|---|---|\n| `scout` | Finds |\n{}| `plan-checker` | {} |"
ORACLE = "| `oracle` | Thinks |\n"


@pytest.mark.parametrize(
    ("check", "files", "expected"),
    [
        ("frontmatter-fragile", agent("description: Go: now", COMMAND), ["note"]),
        ("frontmatter-fragile", agent("description: Go: now\nagent: plan", COMMAND), ["warning"]),
        ("not-utf8", {"AGENTS.md": "café".encode("latin-1")}, ["note"]),
        ("idle-key", config(plugins={"folder": "../plugins"}), ["note"]),
        ("idle-key", config(provider={"a": {"models": {"b": {"tools": True}}}}), ["note"]),
        ("unknown-permission", agent("tools: {Edit: true}\npermission: {edit: ask}"), ["note"]),
        (
            "near-miss-file",
            {"AGENTS.md": "A.", ".opencode/CLAUDE.md": "See ../AGENTS.md"},
            ["note"],
        ),
        ("false-read-only", prompted_agent(f"{READER} Run `npm test`.", SHELL), ["note"]),
        ("false-read-only", prompted_agent(READER, SHELL), ["warning"]),
        (
            "false-read-only",
            agent("description: Answer questions on the project read-only"),
            ["note"],
        ),
        ("false-read-only", agent("description: Make sure that each replica is read-only"), []),
        ("broken-mention", ship("## Files\n\n- `references/a.md` - Patterns"), ["note"]),
        ("broken-mention", ship("- Read `references/a.md` first."), ["warning"]),
        ("broken-mention", TEAM | {"AGENTS.md": TABLE.format(ORACLE, "Checks")}, ["warning"]),
        ("broken-mention", TEAM | {"AGENTS.md": TABLE.format(ORACLE, "No subagent")}, ["note"]),
        ("broken-mention", TEAM | {"AGENTS.md": TABLE.format("", "Checks")}, ["note"]),
        (
            "broken-mention",
            TEAM | {"AGENTS.md": "Then `/scout`.", ".claude/commands/scout.md": "Look."},
            ["note"],
        ),
        ("denied-need", subtask("Use `/fix` or invoke `@oracle` directly."), []),
        ("denied-need", subtask("Invoke `@oracle` directly, or use `/fix`."), []),
        ("denied-need", subtask("Invoke `@oracle` directly."), ["note"]),
        (
            "weaker-on-other-version",
            guard('load() { if (!await import("a")) throw 1 }', "load()"),
            [],
        ),
        (
            "weaker-on-other-version",
            guard("test(x) { if (x) throw 1 }", "test(input)"),
            ["warning"],
        ),
        ("plugin-lost-on-other-version", WATCHER, ["note"]),
        ("plugin-lost-on-other-version", WATCHER | PINNED, []),
        ("plugin-lost-on-other-version", guard("test(x) { throw 1 }", "test(input)"), []),
        ("primary-as-subagent", ROUTER | primary("lead", "Escalate to @writer."), []),
        ("absent-tool", prompted_agent("NEVER use EnterPlanMode."), []),
        ("false-read-only", prompted_agent(READER, LISTED.replace("X", "node")), ["note"]),
        ("false-read-only", prompted_agent(READER, LISTED.replace("X", "cat")), ["note"]),
        ("primary-as-subagent", ROUTER, ["note"]),
        ("primary-as-subagent", ROUTER | PINNED, []),
        ("absent-tool", prompted_agent("Start at `context7_query-docs`."), ["note"]),
        ("unloaded-rule", agent() | {".opencode/rules": "Be brief."}, ["note"]),
        ("unloaded-rule", config(instructions=[".opencode/rules"]) | {".opencode/rules": "A."}, []),
        ("config-in-subfolder", agent() | {"api/opencode.json": "{}"}, ["note"]),
        ("config-in-subfolder", agent() | {"examples/api/opencode.json": "{}"}, []),
        ("unfilled-variable", UPGRADE | {"AGENTS.md": "`/go libs` spares Python."}, ["note"]),
        ("unfilled-variable", UPGRADE | {"AGENTS.md": "`/go` upgrades."}, []),
    ],
)
def test_severity_follows_consequence(found, check, files, expected):
    assert [group.severity for group in found(files, check)] == expected


@pytest.mark.parametrize("label", ["**Oracle** (large model):", "**Oracle**", "**Sage**:"])
def test_an_item_of_a_roster_is_not_about_its_author(found, label):
    roster = f"- **Scout**: Finds.\n- `oracle`: Thinks.\n- {label} Consultant. Read-only."
    groups = found(TEAM | prompted_agent(roster), "false-read-only")
    assert [one for one in groups if "`helper`" in one.finding.message] == []


def test_a_colon_in_a_later_line_of_a_value_is_blamed_on_that_value(found):
    files = agent('description: Remembers.\n  Finds notes.\n  Examples: "a", "b"\nmode: subagent')
    [group] = found(files, "frontmatter-lost")
    assert group.finding.fix == "The value of `description` needs quotes round all its lines."


@pytest.mark.parametrize(("value", "is_enough"), [(["a"], True), ("a", False), ([1], False)])
def test_a_rename_is_advised_only_when_the_value_fits(found, value, is_enough):
    [group] = found(config(rules=value), "idle-key")
    assert ("not enough" not in group.finding.fix) == is_enough
