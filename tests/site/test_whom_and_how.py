"""A preview says whom a change reaches; a risk says what to do; set-up says what each one needs."""

import pytest
from support import write_files

SERVER = {"type": "local", "command": ["npx", "-y", "@acme/pages-mcp@latest"]}
WRAPPER = {
    "opencode.json": {"permission": {"bash": "ask", "edit": "ask"}},
    ".opencode/agents/tester.md": (
        '---\nmode: subagent\npermission:\n  bash:\n    "timeout *": allow\n---\nTest.'
    ),
}


def subagent(frontmatter=""):
    return f"---\nmode: subagent\n{frontmatter}---\nHelp."


@pytest.fixture
def preview(site, project):
    def build(before, after):
        root = project(before, commit=True)
        write_files(root, after)
        return site(root, "--base", "HEAD")

    return build


@pytest.mark.parametrize(
    ("before", "after", "row"),
    [
        (
            {},
            {"opencode.json": {"mcp": {"pages": SERVER}}},
            "pages 3 of 5: build, plan and general",
        ),
        ({"opencode.json": {"mcp": {"pages": SERVER}}}, {"opencode.json": {}}, "pages 3 of 5:"),
        ({}, {"AGENTS.md": "Be very brief."}, "All 5: build, mute,"),
        ({}, {".opencode/commands/go.md": "---\nagent: plan\n---\nGo."}, "/go plan As a command"),
        ({}, {".opencode/agents/new.md": subagent()}, "new build and plan By delegating"),
    ],
)
def test_a_preview_names_each_agent_that_a_change_reaches(preview, before, after, row):
    mute = {".opencode/agents/mute.md": subagent('permission:\n  "pages_*": deny\n')}
    assert row in preview({"AGENTS.md": "Be brief.", **mute, **before}, after)["changes/"].text


def test_a_preview_shows_changed_frontmatter_and_folds_no_gain(preview):
    rules = "permission:\n  bash: {0}\n  edit: {0}\n  webfetch: {0}\n  read: {0}\n"
    path = ".opencode/agents/aide.md"
    pages = preview({path: subagent(rules.format("ask"))}, {path: subagent(rules.format("allow"))})
    assert f"Frontmatter of {path}: 4 lines added, 4 removed" in pages["changes/"].text
    assert "more like it" not in pages["changes/"].text
    assert "build reached" in pages["agents/"].text


def test_a_prompt_for_a_built_in_agent_replaces_its_own(preview):
    pages = preview({"AGENTS.md": "Hi."}, {".opencode/agents/explore.md": "Look around."})
    assert "Replaced OpenCode's built-in prompt of the agent explore" in pages["changes/"].text
    assert "built in, with its prompt replaced" in pages["agents/explore/"].text


@pytest.mark.parametrize(
    ("files", "advice"),
    [
        (WRAPPER, "Any command runs through timeout."),
        ({"AGENTS.md": "Hi."}, "Have bash ask, and then allow"),
        ({"opencode.json": {"permission": {"bash": "deny", "read": "allow"}}}, "ask for *.env"),
    ],
)
def test_a_high_risk_leads_to_what_to_do(site, files, advice):
    pages = site(files)
    assert "Risk high" in pages[""].text
    assert "How to lower it" in pages[""].text
    assert advice in pages["security/"].text
    assert advice in pages["report/"].text.partition("Fix these first")[2]


def test_a_hand_off_to_an_agent_with_a_runner_is_marked(site):
    pages = site(WRAPPER)
    assert "It can have another agent" in pages[""].text
    assert "build and plan can have another agent do it" in pages["security/who-can/"].text
    everyday = pages["security/who-can/"].text.partition("Commit, push and merge")[2]
    assert everyday.partition("tester")[0].count("can delegate") == 3
    assert "and 2 by delegating" in pages["security/defences/"].text


def test_a_server_that_is_only_turned_on_is_a_step(site):
    text = site({"opencode.json": {"mcp": {"files": {"enabled": True}}}})[""].text
    assert "Define the MCP server files in your own config" in text
    assert "passes no key" not in text


@pytest.mark.parametrize(
    ("sentence", "is_named"),
    [
        ("Notes are kept by the **opencode-recall** plugin.", True),
        ("Search with the MCP `opencode-recall` first.", True),
        ("Use no opencode-specific tool.", False),
        ("The opencode-notify plugin tells the user.", False),
        ("See src/opencode-recall/ for the server.", False),
    ],
)
def test_a_plugin_that_only_a_prompt_names_is_a_step(site, sentence, is_named):
    files = {"AGENTS.md": sentence, "opencode.json": {"plugin": ["opencode-notify"]}}
    assert ("Ask your team about opencode-" in site(files)[""].text) == is_named


@pytest.mark.parametrize(
    "ban",
    [
        "## What you must not use\n\n- Commands with side effects (`cargo install x`)",
        "## Forbidden\n\n- Slow builds, such as `cargo build --release`",
        "Never run `cargo publish`.",
    ],
)
def test_a_banned_command_is_no_need(site, ban):
    text = site({"AGENTS.md": f"Run `pnpm test` first.\n\n{ban}"})[""].text
    assert "the harness may run: pnpm." in text


@pytest.mark.parametrize(
    ("agents", "said"),
    [({}, "starts it: by default a/usual"), ({"plan": {"model": "b/other"}}, "starts it What")],
)
def test_a_subagent_with_no_model_has_its_callers(site, agents, said):
    config = {"model": "a/usual", "agent": agents}
    pages = site({"opencode.json": config, ".opencode/agents/aide.md": subagent()})
    assert f"that of the agent that {said}" in pages["agents/aide/"].text


def test_a_servers_page_has_its_version_rules_and_users(site):
    prompt = subagent('permission:\n  "mcp__pages__*": allow\n') + " Use the pages MCP."
    files = {"opencode.json": {"mcp": {"pages": SERVER}}, ".opencode/agents/aide.md": prompt}
    text = site(files)["mcp/pages/"].text
    assert "names no exact version" in text
    assert "matches none of its tools" in text
    assert "Spoken of in aide" in text


def test_a_new_model_reaches_the_subagents_that_inherit_it(preview):
    before, after = ({"opencode.json": {"agent": {"plan": {"model": m}}}} for m in ("a/x", "a/y"))
    assert "explore By inheriting the model" in preview(before, after)["changes/"].text


@pytest.mark.parametrize(("path", "is_step"), [("dist/main.js", True), ("./src/main.js", False)])
def test_a_servers_script_that_no_clone_has_is_a_step(site, path, is_step):
    server = {"type": "local", "command": ["node", path]}
    text = site({"opencode.json": {"mcp": {"own": server}}, "src/main.js": ""})[""].text
    assert ("Build or fetch" in text) == is_step
