"""Checks on files and keys that OpenCode refuses, skips or ignores."""

from dataclasses import replace

import pytest
from mkdocs_harness.analysis import Analysis
from mkdocs_harness.checks.report import report
from mkdocs_harness.model import Problem, Source
from mkdocs_harness.opencode.dialect import dialect_of
from mkdocs_harness.opencode.loader import EFFECTS
from pieces import AGENT, PLUGIN, SETTINGS, agent, config, plugin, skill

# The check, its severity, words of its message, where it fires, and where it must not.
CASES = [
    ("config-refused", "error", "`color`", agent("color: blue"), agent("color: info")),
    ("config-refused", "error", "refuses", {"opencode.json": "{'a': 1}"}, {"opencode.json": "{}"}),
    ("config-refused", "error", "`permissions`", config(permissions={}), config(permission={})),
    ("file-skipped", "error", "skips the skill", skill("description: Ships."), skill()),
    ("frontmatter-lost", "error", "`dev`", agent("permission:\n  *: deny"), agent()),
    ("frontmatter-lost", "error", "`---`", {AGENT: "\n" + agent()[AGENT]}, {AGENT: "Work.\n"}),
    (
        "frontmatter-fragile",
        "warning",
        "only once",
        agent("description: a: b"),
        agent('description: "a: b"'),
    ),
    ("script-broken", "error", "`limit`", {PLUGIN: "export const limit = 3\n"}, plugin("")),
    (
        "restriction-ignored",
        "error",
        "`permissions`",
        agent("permissions: {bash: deny}"),
        agent("permission: {bash: deny}"),
    ),
    (
        "restriction-ignored",
        "note",
        "`allowed-tools`",
        skill("name: ship\nallowed-tools: Bash"),
        skill(),
    ),
    (
        "idle-key",
        "warning",
        "`temprature`",
        agent("temprature: 0.1"),
        agent("reasoningEffort: high"),
    ),
    (
        "idle-key",
        "warning",
        "does not link",
        config(agent={"dev": {"agent": AGENT}}),
        config(agent={"dev": {}}),
    ),
    ("idle-key", "note", "`category`", agent("category: web"), agent()),
    (
        "idle-key",
        "note",
        "`mcpServers`",
        config(mcpServers={}) | {SETTINGS: "opencode_version: 1.20.0"},
        config(mcp={}),
    ),
    (
        "hook-never-called",
        "error",
        "is an event",
        plugin('"session.idle": async () => {}'),
        plugin("event: async () => {}"),
    ),
    (
        "hook-never-called",
        "error",
        "never calls",
        plugin('"permission.ask": async () => {}'),
        plugin('"chat.params": async () => {}'),
    ),
    (
        "near-miss-file",
        "warning",
        "AGENT.md",
        agent() | {".opencode/AGENT.md": "Hi."},
        {"AGENTS.md": "Hi."},
    ),
    (
        "path-matches-nothing",
        "warning",
        "`docs`",
        config(instructions=["docs"]) | {"docs/a.md": "A."},
        config(instructions=["docs/*.md", "https://example.com/a.md"]) | {"docs/a.md": "A."},
    ),
    (
        "defined-twice",
        "warning",
        "both define",
        agent() | agent(path=".opencode/agent/dev.md"),
        agent() | agent(path=".opencode/agent/ops.md"),
    ),
    (
        "not-utf8",
        "warning",
        "UTF-8",
        {"AGENTS.md": "café, thé, crème brûlée".encode("latin-1")},
        {"AGENTS.md": "café"},
    ),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case[0]} {case[2]}")
def test_fires_and_stays_quiet_on_a_near_miss(assert_fires_only_on_the_fault, case):
    assert_fires_only_on_the_fault(*case)


TRAPS = [(n, *trap) for n in (1, 2) for trap in (EFFECTS | dialect_of(n).traps).items()]


@pytest.mark.parametrize(("generation", "code", "effect"), TRAPS)
def test_each_trap_of_the_reader_is_reported_once(analysed, generation, code, effect):
    analysis = analysed(config(), generation)
    trap = Problem(code, effect, Source("opencode.json", 7), "It is so.", "Mend it.", "x")
    harness = replace(analysis.harness, problems=(trap,))
    assert [one.finding.fix for one in report(Analysis(harness)).findings] == ["Mend it."]


def test_one_mistake_in_many_files_is_one_finding_with_each_fix(found, mended):
    files = agent("color: blue") | agent("color: red", ".opencode/agents/ops.md")
    (group,) = found(files, "config-refused")
    assert [one.finding.subject for one in group.members] == [
        "agent/dev: color",
        "agent/ops: color",
    ]
    assert [text.split()[2] for text in mended(files).values()] == ['"#3b82f6"', '"#ef4444"']


def test_many_missing_files_are_one_refusal(found):
    agents = {name: {"prompt": f"{{file:prompts/{name}.txt}}"} for name in ("a", "b", "c")}
    (group,) = found(config(agent=agents), "config-refused")
    assert len(group.members) == 3


def test_a_flat_skill_is_said_to_be_where_it_is(found):
    files = {"AGENTS.md": "Load the `tidy-up` skill.", ".agents/skills/tidy-up.md": "Sweep."}
    (group,) = found(files, "broken-mention")
    assert "is in `.agents/skills/tidy-up.md`, which OpenCode does not" in group.finding.message
    assert "`.agents/skills/tidy-up/SKILL.md`" in group.finding.fix
