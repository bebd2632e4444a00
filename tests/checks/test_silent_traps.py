"""Settings that OpenCode takes without a word, and that do not do what they seem to."""

import json

import pytest
from pieces import AGENT, agent, config, prompted_agent, rules

ASKS = rules(bash={"*": "allow", "npm publish*": "ask"})
DESK = {"desk": {"type": "local", "command": ["desk"]}}
FILES = {"filesystem": {"type": "local", "command": ["npx", "server-filesystem"]}}
ENV = {".env": "KEY="}
NO_WRITING = "permission: {edit: deny, bash: deny}"
REFERENCE = {".opencode/reference/ports.md": "Ports."}


def read_only(shell):
    return prompted_agent("You are read-only.", f"permission: {{edit: deny, bash: {shell}}}")


# The check, its severity, words of its message, where it fires, and where it must not.
CASES = [
    (
        "deny-erased",
        "warning",
        "1 global ask",
        ASKS | agent("permission: {bash: allow}"),
        ASKS | agent('permission: {bash: {"npm publish --dry-run": allow}}'),
    ),
    (
        "deny-erased",
        "warning",
        "`tools.bash: true`",
        rules(bash="ask") | agent("tools: {bash: true}"),
        rules(bash="ask") | agent("permission: {bash: allow}"),
    ),
    (
        "deny-erased",
        "warning",
        "`.env`",
        rules(read="allow") | ENV,
        rules(read={"*": "allow", "*.env": "ask"}) | ENV,
    ),
    ("deny-erased", "note", "`.env`", agent("tools: {read: true}"), rules(read={".env": "allow"})),
    (
        "pattern-cannot-match",
        "warning",
        "protects no file",
        rules(grep={"secrets/*": "deny"}),
        rules(grep={"password": "deny"}),
    ),
    (
        "pattern-cannot-match",
        "warning",
        "`cat x | bash`",
        rules(bash={"*| bash*": "deny"}),
        rules(bash={"*| bash*": "deny", "bash *": "deny"}),
    ),
    (
        "pattern-cannot-match",
        "warning",
        "`&&`",
        rules(bash={"* && rm *": "deny"}),
        rules(bash={"rm *": "deny"}),
    ),
    (
        "pattern-cannot-match",
        "note",
        "after asking",
        rules(bash={"*": "ask", "curl * | sh": "deny"}),
        rules(bash="ask"),
    ),
    (
        "pattern-cannot-match",
        "warning",
        "Claude Code",
        rules(bash={"git push:*": "deny"}),
        rules(bash={"npm run db:*": "deny"}),
    ),
    (
        "unknown-permission",
        "warning",
        "`desk_close`",
        config(mcp=DESK, permission={"mcp__desk__close": "deny"}),
        config(mcp=DESK, permission={"desk_close": "deny"}),
    ),
    (
        "unknown-permission",
        "warning",
        "`desk_*`",
        config(mcp=DESK, tools={"mcp__desk__*": False}),
        config(mcp=DESK, tools={"desk_*": False}),
    ),
    ("unknown-permission", "warning", "can run `docker", rules(docker="ask"), rules(jira="ask")),
    (
        "unknown-permission",
        "warning",
        "can run `git push",
        rules(git={"push*": "deny"}),
        rules(bash={"git push*": "deny"}),
    ),
    (
        "unknown-permission",
        "warning",
        "can run `rm",
        rules(**{"Bash(rm:*)": "deny"}),
        rules(bash={"rm *": "deny"}),
    ),
    (
        "near-miss-file",
        "warning",
        "Markdown defines none",
        {".opencode/tool/ship.md": "Ships."},
        {
            ".opencode/tool/README.md": "Ours.",
            ".opencode/tool/a.md": "A.",
            ".opencode/tool/a.py": "",
        },
    ),
    (
        "false-read-only",
        "note",
        "`git log > ",
        read_only('{"*": deny, "git log*": allow}'),
        read_only("deny"),
    ),
    (
        "false-read-only",
        "note",
        "never checks",
        read_only('{"*": deny, "git log*": allow, "*>*": deny}'),
        read_only("deny"),
    ),
    (
        "false-read-only",
        "warning",
        "`filesystem_*`",
        read_only("deny") | config(mcp=FILES),
        read_only("deny") | config(mcp=FILES, tools={"filesystem_*": False}),
    ),
    (
        "false-read-only",
        "note",
        "`desk_*`",
        read_only("deny") | config(mcp=DESK),
        prompted_agent("Help.", NO_WRITING) | config(mcp=DESK),
    ),
    (
        "open-allow-list",
        "note",
        "`ls > ",
        agent('permission: {edit: deny, bash: {"*": deny, "ls *": allow}}'),
        agent(NO_WRITING),
    ),
    (
        "agent-without-prompt",
        "warning",
        "no prompt",
        {AGENT: "---\ndescription: Works.\n---\n"},
        {".opencode/agents/plan.md": "---\nmodel: a/b\n---\n"},
    ),
    (
        "agent-without-prompt",
        "warning",
        "`instructions`",
        config(agent={"dev": {"instructions": "Work."}}),
        config(agent={"fast": {"model": "a/b"}}),
    ),
    (
        "path-as-prompt",
        "warning",
        "`prompts/dev.md`",
        config(agent={"dev": {"prompt": "prompts/dev.md"}}) | {"prompts/dev.md": "Work."},
        config(agent={"dev": {"prompt": "{file:prompts/dev.md}"}}) | {"prompts/dev.md": "Work."},
    ),
    (
        "path-as-prompt",
        "warning",
        "`/go`",
        config(command={"go": {"template": "file://go.txt"}}) | {"go.txt": "Go."},
        config(command={"go": {"template": "@go.txt"}}) | {"go.txt": "Go."},
    ),
    (
        "agent-without-prompt",
        "note",
        "no prompt",
        config(agent={"dev": {"mode": "subagent", "description": "Works."}}),
        config(plugin=["kit"], agent={"dev": {"mode": "subagent", "description": "Works."}}),
    ),
    (
        "broken-mention",
        "warning",
        "The tool `open_ticket`",
        prompted_agent("Call the `open_ticket` tool."),
        prompted_agent("Use the `jq` tool, the `WebFetch` tool and the `desk_open` tool.")
        | config(mcp=DESK),
    ),
    (
        "unused-reference",
        "note",
        "ports.md",
        REFERENCE | agent(),
        REFERENCE | {"AGENTS.md": "See `.opencode/reference/ports.md`."},
    ),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case[0]} {case[2]}")
def test_fires_and_stays_quiet_on_a_near_miss(assert_fires_only_on_the_fault, case):
    assert_fires_only_on_the_fault(*case)


@pytest.mark.parametrize(
    ("permission", "call", "words"),
    [
        ({"write": "deny"}, ("write", "a.py"), "`write: deny`"),
        ({"edit": {"./docs/*": "deny"}}, ("edit", "docs/a.md"), "no `./` before them"),
        ({"edit": {"*": "deny", "**/*.md": "allow"}}, ("edit", "a.md"), "needs a slash"),
        ({"git": "deny"}, ("bash", "git push"), "no permission called `git`"),
        ({"bash": {"curl * | sh": "deny"}}, ("bash", "curl a.io | sh"), "each command alone"),
        ({"mcp__desk__*": "deny"}, ("desk_open",), "`mcp__desk__*: deny`"),
    ],
)
def test_explain_names_the_rule_that_was_meant_for_the_call(project, cli, permission, call, words):
    root = project(config(mcp=DESK, permission=permission))
    assert words in cli("explain", "build", *call, "--root", root).stdout
    assert "seems meant" not in cli("explain", "build", "bash", "ls", "--root", root).stdout


@pytest.mark.parametrize("words", [("explain", "build"), ("who-can",)])
def test_a_server_that_is_off_is_the_answer(project, cli, words):
    root = project(config(mcp={"desk": {**DESK["desk"], "enabled": False}}))
    printed = cli(*words, "desk_open", "--root", root).stdout
    assert printed.startswith("deny: The MCP server `desk` is switched off")
    answer = json.loads(cli(*words, "desk_open", "--root", root, "--json").stdout)
    assert {one["action"] for one in answer.get("agents", [answer])} == {"deny"}


@pytest.mark.parametrize(
    ("body", "is_broken"),
    [
        ("const call = 1", True),
        ("let a = 1; const a = 2", True),
        ("if (call) { const call = 1 }", False),
        ("var call = 1", False),
        ("const { a = call } = {}; for (const b of a) {} for (const b of a) {}", False),
    ],
)
def test_a_plugin_that_declares_a_name_twice(found, body, is_broken):
    code = f"export const Guard = async () => ({{ event: async (call) => {{ {body} }} }})"
    assert bool(found({".opencode/plugins/guard.js": code}, "script-broken")) == is_broken


def test_agent_files_that_are_listed_one_by_one_are_one_finding(found):
    files = {f".claude/agents/{name}.md": f"You are the {name}." for name in ("poet", "critic")}
    [group] = found(files | config(instructions=list(files)), "prompts-as-instructions")
    assert "2 entries of `instructions` load 2 agent files" in group.finding.message


@pytest.mark.parametrize(("rest", "is_open"), [({}, True), ({"*": "deny"}, False)])
def test_a_list_of_subagents_beside_a_built_in_deny(found, rest, is_open):
    files = config(agent={"plan": {"permission": {"task": rest | {"explore": "allow"}}}})
    assert bool(found(files, "open-allow-list")) == is_open
