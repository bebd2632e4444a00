"""No page says that an agent can do what a setting takes away, or cannot do what a tool may."""

import json

import pytest
from mkdocs_harness.analysis.security.tiers import access

SUBAGENT = "---\ndescription: Reviews\nmode: subagent\npermission: {bash: allow}\n---\nReview."
RESERVED = {
    "opencode.json": {"experimental": {"primary_tools": ["edit", "bash", "read"]}},
    ".opencode/agents/critic.md": SUBAGENT,
    ".opencode/agents/both.md": "Help.",
    ".opencode/commands/look.md": "---\nagent: both\nsubtask: true\n---\nLook.",
}
TOOL = 'export default { description: "Runs it", args: {}, execute: async () => "" }'


def test_every_page_knows_which_tools_a_subagent_loses(site):
    book = site(RESERVED)
    for page in (book["agents/critic/"], book["commands/look/"]):
        assert "Has no edit tool. Runs no command." in page.text
        assert "It loses edit, bash and read" in page.text
        assert "Changes code No." in page.text
    assert "Edits any file" in book["agents/both/"].text
    assert "Of 6 agents, built-in ones included, 3 may use the edit tool" in book["security"].text
    assert "3 of 6 agents can force-push" in book[""].text
    assert "critic" not in book["security/ways-round/"].text


def test_a_subagent_keeps_them_if_a_command_runs_it_in_the_main_session(analysed):
    command = "---\nagent: critic\nsubtask: false\n---\nGo."
    analysis = analysed({**RESERVED, ".opencode/commands/here.md": command})
    assert access(analysis, analysis.harness.agents["critic"]).tier.shell == "open"


def test_explain_answers_for_the_agents_own_rules_and_who_can_for_its_use(project, cli):
    root = project(RESERVED)
    text = cli("explain", "critic", "bash", "ls", "--root", root).stdout
    assert text.startswith("allow")
    assert "runs as a subagent, it cannot use" in " ".join(text.split())
    agents = json.loads(cli("who-can", "bash", "ls", "--root", root, "--json").stdout)["agents"]
    assert {one["name"] for one in agents if one["action"] == "allow"} == {"build", "plan", "both"}


@pytest.mark.parametrize(
    ("tools", "losers"), [(["bash"], ["critic"]), (["webfetch"], []), (["edit"], [])]
)
def test_a_finding_names_those_who_lose_what_they_were_given(found, tools, losers):
    files = {**RESERVED, "opencode.json": {"experimental": {"primary_tools": tools}}}
    groups = found(files, "subagent-loses-tools")
    assert [key.id for group in groups for key in group.finding.blocks] == losers


@pytest.mark.parametrize(
    ("files", "config", "name"),
    [
        ({".opencode/tools/engine.ts": TOOL}, {}, "engine"),
        ({}, {"mcp": {"disk": {"type": "local", "command": ["disk"]}}}, "disk_*"),
    ],
)
def test_no_page_reassures_beside_a_tool_that_was_not_judged(site, files, config, name):
    denies = {
        "permission": {"bash": "deny", "edit": "deny"},
        "agent": {"explore": {"disable": True}},
    }
    book = site({**files, "opencode.json": {**config, **denies}})
    for url in ("", "security/", "security/who-can/", "security/defences/", "agents/build/"):
        page = book[url]
        assert name in page.text.partition("Security tiers")[0]
        for claim in ("Runs no command", "Still open to nobody", "whatever it is told"):
            assert claim not in page.text
        if url.startswith("security/"):
            assert "harness-ok" not in page.html.partition("<article")[2]


@pytest.mark.parametrize(
    ("pattern", "runners"),
    [
        ("npx *", ("npx",)),
        ("uv *", ("uv run",)),
        ("python3 *", ("python3",)),
        ("npx tsc *", ()),
        ("python -m pytest*", ()),
        ("git diff*", ()),
    ],
)
def test_an_allowed_runner_is_an_open_shell(analysed, pattern, runners):
    analysis = analysed({"opencode.json": {"permission": {"bash": {"*": "ask", pattern: "allow"}}}})
    found = access(analysis, analysis.harness.agents["build"])
    assert (found.runners, found.tier.shell) == (runners, "open" if runners else "allow-list")


def test_the_risks_count_what_a_runner_lets_through(site):
    book = site({"opencode.json": {"permission": {"bash": {"*": "ask", "npx *": "allow"}}}})
    assert "all 4 agents can force-push" in book[""].text
    assert "4 have an open shell" in book["security"].text
    assert "wrapped in npx" in book["security/who-can/"].text
