"""Each check on files, keys, rules and names: a harness where it fires, and a near miss."""

import json
from dataclasses import replace

import pytest
from mkdocs_harness.analysis import Analysis
from mkdocs_harness.checks.report import report
from mkdocs_harness.model import Call, Source
from mkdocs_harness.opencode.calls.decide import decide
from mkdocs_harness.opencode.problems import EFFECTS, problem

AGENT = ".opencode/agents/dev.md"
SKILL = ".opencode/skills/ship/SKILL.md"
COMMAND = ".opencode/commands/go.md"
PLUGIN = ".opencode/plugins/guard.ts"
SETTINGS = "mkdocs-harness.yml"
TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


def config(**keys):
    return {"opencode.json": keys}


def rules(**permission):
    return config(permission=permission)


def agent(frontmatter="mode: subagent", path=AGENT):
    return {path: f"---\n{frontmatter}\n---\nWork.\n"}


def skill(frontmatter="name: ship\ndescription: Ships.", path=SKILL):
    return agent(frontmatter, path)


def plugin(hooks):
    return {PLUGIN: f"export const Guard = async () => ({{ {hooks} }})\n"}


def policy(agents):
    return {SETTINGS: f"policy:\n  - agents: [{agents}]\n    act: force-push\n"}


NO_PUSH = rules(bash={"*": "allow", "git push*": "deny"})
LIMITED = {"permission": {"edit": "deny"}}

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
    ("script-broken", "error", "`limit`", {PLUGIN: "export const limit = 3\n"}, plugin("")),
    (
        "committed-credential",
        "error",
        "`opencode.json`",
        config(provider={"p": {"options": {"apiKey": TOKEN}}}),
        config(provider={"p": {"options": {"apiKey": "{env:KEY}"}}}),
    ),
    (
        "committed-credential",
        "warning",
        AGENT,
        {AGENT: f"Use {TOKEN}.\n"},
        {AGENT: "Use $TOKEN.\n"},
    ),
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
        {"AGENTS.md": "café".encode("latin-1")},
        {"AGENTS.md": "café"},
    ),
    (
        "permission-never-wins",
        "error",
        '"rm *": deny',
        rules(bash={"rm *": "deny", "*": "allow"}),
        rules(bash={"*": "allow", "rm *": "deny"}),
    ),
    (
        "permission-never-wins",
        "warning",
        "`read: allow`",
        agent('permission: {read: allow, "*": deny}'),
        agent('permission: {read: deny, "*": deny}'),
    ),
    (
        "permission-never-wins",
        "warning",
        "`tools.edit: false`",
        agent("tools: {edit: false, write: true}"),
        agent("tools: {bash: true}\npermission: {bash: ask}"),
    ),
    (
        "deny-erased",
        "warning",
        "run `git push",
        NO_PUSH | agent("permission: {bash: allow}"),
        NO_PUSH | agent('permission: {bash: {"git push origin*": allow}}'),
    ),
    (
        "deny-erased",
        "warning",
        "`plan` is meant not to edit",
        rules(edit="allow"),
        rules(bash="allow"),
    ),
    (
        "unknown-permission",
        "warning",
        "restricts nothing",
        agent("permission: {write: deny}"),
        agent("tools: {write: false}"),
    ),
    (
        "unknown-permission",
        "note",
        "`write`",
        agent("permission: {write: deny, edit: deny}"),
        rules(codesearch="deny", todoread="deny"),
    ),
    ("unknown-permission", "warning", "`bash`", rules(Bash="deny"), rules(jira_search="deny")),
    (
        "unknown-permission",
        "warning",
        "`jira_*`",
        config(mcp={"jira": {"enabled": True}}, tools={"jira": False}),
        config(mcp={"jira": {"enabled": True}}, tools={"jira_*": False}),
    ),
    (
        "pattern-cannot-match",
        "warning",
        "`./`",
        rules(edit={"./src/*": "deny"}),
        rules(edit={"src/*": "deny", "../x/*": "deny"}),
    ),
    (
        "pattern-cannot-match",
        "warning",
        "home folder",
        rules(read={"~/.ssh/*": "deny"}),
        rules(external_directory={"~/.ssh/*": "deny"}),
    ),
    (
        "pattern-cannot-match",
        "warning",
        "each command alone",
        rules(bash={"curl * | sh": "deny"}),
        rules(bash={"cd *": "allow", "echo * > *": "deny"}),
    ),
    (
        "pattern-cannot-match",
        "warning",
        "top folder",
        rules(edit={"**/.env": "deny"}),
        rules(edit={"**/.env": "deny", ".env": "deny"}),
    ),
    (
        "deny-misses-spelling",
        "warning",
        "`git push -f`",
        rules(bash={"git push --force*": "deny"}),
        rules(bash={"*": "ask", "git push --force*": "deny"}),
    ),
    ("deny-misses-spelling", "note", "`git -C . push", NO_PUSH, rules(bash={"git *": "deny"})),
    (
        "policy",
        "error",
        "can run `git push",
        agent() | policy("dev"),
        agent("permission: {bash: deny}") | policy("dev"),
    ),
    (
        "policy",
        "error",
        "matches no agent",
        agent() | policy("devs"),
        rules(bash="deny") | policy("build"),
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
        "warning",
        "`/go` fails",
        config(plugin=["some-agents"]) | agent("agent: oracle", COMMAND),
        agent("agent: oracle", COMMAND) | {SETTINGS: "external: {agents: oracle}"},
    ),
    (
        "missing-target",
        "warning",
        "`scout`",
        rules(task={"*": "deny", "scout": "allow"}),
        rules(task={"*": "deny", "explore": "allow"}),
    ),
    (
        "missing-target",
        "warning",
        "skill `ship`",
        rules(skill={"*": "deny", "ship": "allow"}),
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
        "split-agent",
        "warning",
        "there is no",
        config(agent={"dev": {"agent": AGENT}}),
        config(agent={"dev": {"agent": AGENT}}) | agent(),
    ),
    (
        "agent-fails",
        "note",
        "no such",
        config(default_agent="x", plugin=["some-agents"]),
        config(default_agent="x") | agent("mode: primary\nname: x"),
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


def groups_of(analysis, check):
    return [group for group in report(analysis).groups if group.check.id == check]


@pytest.mark.parametrize(
    ("check", "severity", "words", "faulty", "sound"),
    CASES,
    ids=[f"{case[0]} {case[2]}" for case in CASES],
)
def test_fires_and_stays_quiet_on_a_near_miss(analysed, check, severity, words, faulty, sound):
    (group,) = groups_of(analysed(faulty), check)
    assert group.severity == severity
    assert words in group.finding.message
    assert group.finding.fix
    assert group.finding.evidence[0].source.path in faulty
    assert groups_of(analysed(sound), check) == []


@pytest.mark.parametrize("code", EFFECTS)
def test_each_trap_of_the_reader_is_reported_once(analysed, code):
    analysis = analysed(config())
    trap = problem(code, Source("opencode.json", 7), "It is so.", "Mend it.", "x")
    harness = replace(analysis.harness, problems=(trap,))
    assert [one.finding.fix for one in report(Analysis(harness)).findings] == ["Mend it."]


def test_one_mistake_in_many_files_is_one_finding_with_each_fix(analysed):
    files = agent("color: blue") | agent("color: red", ".opencode/agents/ops.md")
    (group,) = groups_of(analysed(files), "config-refused")
    assert [one.finding.subject for one in group.members] == [
        "agent/dev: color",
        "agent/ops: color",
    ]
    assert "#3b82f6" in group.finding.fix
    assert "#ef4444" in group.finding.evidence[1].note


def test_a_credential_is_never_shown(project, cli):
    root = project(config(provider={"p": {"options": {"apiKey": TOKEN}}}) | {AGENT: TOKEN})
    for form in ("text", "json", "sarif", "github"):
        output = cli("check", root, "--format", form).output
        assert "committed-credential" in output
        assert TOKEN[4:] not in output


def pasted(analysis, check):
    return json.loads("{" + groups_of(analysis, check)[0].finding.paste.text + "}")


def test_pasting_the_denies_closes_the_spellings_and_leaves_a_plain_push(analysed):
    bash = {"*": "allow", "git push --force*": "deny"}
    mended = analysed(rules(bash=bash | pasted(analysed(rules(bash=bash)), "deny-misses-spelling")))
    assert groups_of(mended, "deny-misses-spelling") == []
    plain = Call("bash", "git push origin main")
    assert decide(mended.harness.agents["build"].permissions, plain).action == "allow"


def test_pasting_the_reordered_rules_lets_each_win(analysed):
    lines = pasted(analysed(rules(bash={"rm *": "deny", "*": "allow"})), "permission-never-wins")
    assert list(lines["bash"].items()) == [("*", "allow"), ("rm *", "deny")]


def test_pasting_the_repeated_denies_restores_them(analysed):
    def harness(own):
        return analysed(config(**NO_PUSH["opencode.json"], agent={"dev": {"permission": own}}))

    assert (
        groups_of(harness(pasted(harness({"bash": "allow"}), "deny-erased")), "deny-erased") == []
    )
