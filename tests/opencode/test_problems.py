"""Each trap, with the line that causes it and the advice that mends it."""

import pytest
from mkdocs_harness.opencode.dialect import dialect_of
from mkdocs_harness.opencode.loader import EFFECTS

AGENT = ".opencode/agents/a.md"
COMMAND = ".opencode/commands/c.md"
SKILL = ".opencode/skills/s/SKILL.md"


def md(matter):
    return f"---\n{matter}\n---\nBody.\n"


def config(settings, **files):
    return {"opencode.json": settings, **files}


def agent(**entry):
    return config({"agent": {"a": entry}})


TRAPS = [
    ("json-syntax", config('{\n"model": "p/m"\n"theme": 1}'), 2, "Add the comma"),
    ("json-syntax", config("// nothing\n"), 1, "`{}`"),
    ("json-syntax", config('{"subagent_depth": {env:N}}'), 1, "double quotes"),
    ("config-not-object", config("[]"), 1, "`{ }`"),
    (
        "file-missing",
        {".opencode/opencode.json": {"username": "{file:me.txt}"}, "me.txt": "me"},
        2,
        "`../me.txt`",
    ),
    ("bad-value", {AGENT: md("tools: Read, Write")}, 2, "deny all"),
    ("bad-value", {AGENT: md("tools:\n  bash: ask")}, 3, "under `permission`"),
    ("bad-value", {AGENT: md("color: blue")}, 2, "#rrggbb"),
    ("bad-value", {AGENT: md("color: #ff0000")}, 2, "needs quotes"),
    ("bad-value", {AGENT: md("hidden: yes")}, 2, "`true` or `false`"),
    ("bad-value", {AGENT: md("mode: Subagent")}, 2, "`subagent`"),
    ("bad-value", agent(temperature="0.1"), 4, "a number"),
    ("bad-value", agent(permission={"edit": False}), 5, "`deny`"),
    ("bad-value", config({"command": {"c": {}}}), 3, "Add `template`"),
    ("bad-value", config({"mcp": {"m": {"url": "https://a.example"}}}), 3, "`type`"),
    ("bad-value", config({"lsp": {"go": {"disabled": False}}}), 3, "Add `command`"),
    ("permissions-plural", agent(permissions={}), 4, "`permission`"),
    ("frontmatter-skipped", {AGENT: md("description: a: b\nx:\n  *: deny")}, 4, "`*` needs quotes"),
    ("frontmatter-unparsed", {AGENT: md("mode: all\nmode: all")}, 3, "Keep one"),
    ("frontmatter-unparsed", {SKILL: md('name: s\ndescription: "open')}, 3, "Close the quote"),
    ("frontmatter-unparsed", {AGENT: "---\rmode: all\r---\rA"}, 1, "line ends"),
    ("frontmatter-misplaced", {AGENT: "\n" + md("mode: all")}, 1, "first line"),
    ("frontmatter-retry", {COMMAND: md("description: a: b")}, 2, "`description` needs quotes"),
    ("frontmatter-code", {AGENT: "---js\n{}\n---\nBody."}, 1, "as YAML"),
    ("frontmatter-unclosed", {AGENT: "---\nmode: all\n"}, 1, "Add a line"),
    ("entry-invalid", {".opencode/modes/m.md": md("steps: 0")}, 2, "from 1"),
    ("entry-invalid", config({"agents": {"a": {"model": "sonnet"}}}), 4, "`provider/id`"),
    ("entry-invalid", config({"mcp": {"m": {"command": ["x"], "enabled": True}}}), 3, "`type`"),
    ("skill-invalid", {SKILL: md("description: D")}, 1, "`name`"),
    ("plugin-missing", config({"plugin": ["./gone.ts"]}), 3, "Correct the path"),
    ("duplicate-name", {AGENT: "A", ".opencode/agent/a.md": "B"}, 1, "Delete one"),
    ("duplicate-name", config({"agents": {"a": {}}, "agent": {"a": {}}}), 3, "`agent.a`"),
    ("default-agent", config({"default_agent": "Plan"}), 2, "`plan`"),
    ("default-agent", config({"default_agent": "explore"}), 2, "a primary agent"),
    ("agent-name", agent(name="Other"), 4, "Remove `name`"),
    ("agent-name", {AGENT: md("name: 12")}, 2, "quotes"),
    (
        "skill-rivals",
        {SKILL: md("name: s"), ".claude/skills/t/SKILL.md": md("name: 's'")},
        1,
        "Keep",
    ),
    ("not-utf8", {"AGENTS.md": b"Menu\ncaf\xe9"}, 2, "UTF-8"),
    ("misspelt-key", {AGENT: md("temprature: 1")}, 2, "`temperature`"),
    ("misspelt-key", config({"mcpServers": {}}), 2, "`mcp`"),
    ("unknown-key", {COMMAND: md("mode: subagent")}, 2, "Remove it"),
    ("restriction-ignored", {AGENT: md("permissions:\n  edit: deny")}, 2, "`permission`"),
    ("restriction-ignored", {COMMAND: md("allowed-tools: Bash")}, 2, "on the agent"),
    ("prompt-path-key", agent(agent="docs/a.md"), 4, "{file:PATH}"),
    ("v2-key-dropped", config({"agents": {"a": {"prompt": "P"}}}), 4, "`system`"),
    ("repeated-key", config('{"model": "p/a",\n"model": "p/b"}'), 1, "Join"),
    ("prompt-overridden", agent(prompt="Lost.") | {AGENT: "Kept."}, 4, AGENT),
    ("split-definition", agent(steps=1) | {AGENT: md("name: Other")}, 2, "one name"),
    ("split-definition", agent(steps=1) | {".opencode/agents/team/a.md": "A"}, 1, "one name"),
    ("skill-path-missing", config({"skills": {"paths": ["gone"]}}), 4, "Correct it"),
    ("near-miss-file", {".opencode/AGENT.md": "A"}, 1, "`instructions`"),
    ("near-miss-file", {".opencode/AGENTS.md": "A"}, 1, "at the root"),
    ("near-miss-file", {".opencode/agents/a.MD": "A"}, 1, "/a.md`"),
    ("near-miss-file", {".opencode/skills/s/skill.md": "S"}, 1, "/SKILL.md`"),
    ("near-miss-file", {".opencode/skills/s.md": md("name: s")}, 1, "skills/s/SKILL.md"),
    ("near-miss-file", {".opencode/plugins/p.mjs": ""}, 1, "`p.js`"),
    ("near-miss-file", {".opencode.json": "{}", "AGENTS.md": "A"}, 1, "`opencode.json`"),
]


@pytest.mark.parametrize(("code", "files", "line", "advice"), TRAPS, ids=[row[0] for row in TRAPS])
def test_trap(analysed, code, files, line, advice):
    harness = analysed(files).harness
    [problem] = harness.problems
    assert (problem.code, problem.source.line) == (code, line)
    is_in_cause = problem.remedy == "Correct it, or remove it."  # which says what it must be
    assert advice in (problem.cause.partition("must be")[2] if is_in_cause else problem.remedy)
    assert harness.loads == ((EFFECTS | dialect_of(1).traps)[code] != "refused")


@pytest.mark.parametrize(
    "files",
    [
        {AGENT: md("reasoningEffort: high\ntextVerbosity: low")},
        {SKILL: md("name: s\nlicense: MIT\nauthor: Us"), ".opencode/skills/README.md": "R"},
        agent(prompt="{file:.opencode/agents/a.md}") | {AGENT: md("mode: all")},
        agent(prompt="Its own.") | {AGENT: md("name: other")},
        config({"instructions": [".opencode/AGENTS.md"]}) | {".opencode/AGENTS.md": "A"},
        config({"mcp": {"from-my-own-config": {"enabled": False}}}),
        config("{\n// {file:gone.txt}\n}"),
        config(""),
        {AGENT: "---\r\nmode: all\r\n---\r\nA", "AGENTS.md": "\ufeffA \ufffd"},
    ],
)
def test_no_trap(analysed, files):
    assert analysed(files).harness.problems == ()


def test_the_repair_works_once_for_one_text(analysed):
    text = md("description: a: b\nmode: subagent")
    harness = analysed({AGENT: text, ".opencode/agents/b.md": text}).harness
    assert [harness.agents[name].mode.value for name in "ab"] == ["subagent", "all"]
    assert [one.code for one in harness.problems] == ["frontmatter-retry", "frontmatter-unparsed"]


def test_a_refused_config_loses_only_the_bad_key(analysed):
    harness = analysed({AGENT: md("color: blue\npermission:\n  edit: deny\n  bash: no")}).harness
    assert not harness.loads
    assert harness.agents["a"].permissions[-1][:3] == ("edit", "*", "deny")


def test_a_skipped_file_says_why(analysed):
    document = analysed({SKILL: "No frontmatter."}).harness.documents[SKILL]
    assert document.kind == "file"
    assert "`name` is missing" in document.why_not
