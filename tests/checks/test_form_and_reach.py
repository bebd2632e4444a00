"""A warning rests on the config or on a text's form. What only prose shows is a note."""

import pytest
from pieces import COMMAND, prompted_agent, rules

NO_SHELL = "permission: {bash: deny}"
LISTED = 'permission: {bash: {"*": deny, "ls *": allow}}'
SERVER = {"type": "local", "command": ["x"]}
WITH_SERVER = {"opencode.json": {"mcp": {"tracker": SERVER}}}
DEPLOY = {
    ".opencode/skills/deploy/SKILL.md": "---\nname: deploy\ndescription: Deploys.\n---\n"
    "Run:\n\n```sh\nmake deploy\n```"
}
LEAD = {".opencode/agents/build-orchestrator.md": "---\nmode: primary\n---\nLead."}
GLOBAL_ASK, GLOBAL_DENY = (rules(bash={"git push*": one}) for one in ("ask", "deny"))


def command(text, runner="helper"):
    return prompted_agent("Help.", NO_SHELL) | {COMMAND: f"---\nagent: {runner}\n---\n{text}"}


def primary(text):
    return {".opencode/agents/front.md": f"---\nmode: primary\n---\n{text}"}


CASES = [
    ("denied-need", command("1. Read the diff\n2. Run `make test`"), ["warning"]),
    ("denied-need", command("Run `make test`."), ["note"]),
    ("denied-need", prompted_agent("Run:\n\n```sh\nmake test\n```", LISTED), ["warning"]),
    ("denied-need", prompted_agent("Run `make test`.", LISTED), ["note"]),
    ("denied-need", prompted_agent("Run:\n\n```sh\nmkdir -p out\n```", LISTED), ["note"]),
    ("denied-need", DEPLOY | prompted_agent("Load the `deploy` skill.", LISTED), ["note"]),
    ("denied-need", DEPLOY | prompted_agent("Load the `deploy` skill."), []),
    ("denied-need", DEPLOY | prompted_agent("Help.", LISTED), []),
    ("broken-mention", command("Start every @listed agent at once.", "build"), ["note"]),
    ("broken-mention", command("Start the @db-admin agent.", "build"), ["warning"]),
    ("broken-mention", {"AGENTS.md": "```\n/switch plan\n```"}, ["note"]),
    ("broken-mention", {"AGENTS.md": "```\n/health returns 200\n```"}, []),
    ("unenforced-ban", WITH_SERVER | prompted_agent("You have no access to MCP tools."), ["note"]),
    ("unenforced-ban", WITH_SERVER | prompted_agent("You don't have tracker access."), ["note"]),
    ("unenforced-ban", prompted_agent("You do not have access to the shell."), ["note"]),
    ("unenforced-ban", prompted_agent("You have no shell access.", NO_SHELL), []),
    ("unenforced-ban", prompted_agent("If you have no shell access, say so."), []),
    ("idle-delegation", LEAD | primary("Delegate to @build-orchestrator."), ["note"]),
    ("idle-delegation", LEAD | primary("Help."), []),
    (
        "idle-delegation",
        LEAD | primary("Delegate to @general.") | command("Go.", "front\nsubtask: true"),
        ["note"],
    ),
    ("unfilled-variable", {COMMAND: "Lint {{target_dir}} now"}, ["note"]),
    ("unfilled-variable", {COMMAND: "Fill in this form.\n\nTitle: {{title}}"}, []),
    ("absent-tool", rules(task={"*": "allow", "edit": "deny"}), ["note"]),
    ("absent-tool", rules(task={"*": "allow", "general": "deny"}), []),
    ("dead-path", {"opencode.json": {"shell": "bin/env.sh"}}, ["note"]),
    ("dead-path", {"opencode.json": {"shell": "bin/env.sh"}, "bin/env.sh": ""}, []),
    ("dead-path", {"opencode.json": {"shell": "/bin/zsh"}}, []),
    (
        "dead-path",
        {"opencode.json": {"formatter": {"f": {"command": ["sh", "tools/f.sh"]}}}},
        ["note"],
    ),
    ("defined-twice", {"opencode.json": '{"lsp": true, "lsp": {}}'}, ["note"]),
    ("defined-twice", {"opencode.json": '{"lsp": false, "lsp": {}}'}, ["warning"]),
    ("deny-erased", GLOBAL_ASK | prompted_agent("Hi.", "permission: {bash: allow}"), ["warning"]),
    ("deny-misses-spelling", rules(bash={"*": "allow", "rm -rf *": "deny"}), ["note"]),
    ("deny-misses-spelling", rules(bash={"*": "allow", "git push --force*": "deny"}), ["warning"]),
    ("idle-key", {"opencode.json": {"artifacts": {}, "verification": {}}}, ["warning"]),
    (
        "near-miss-file",
        {".opencode/AGENTS.md": "Hi.", COMMAND: "Read `.opencode/AGENTS.md`."},
        ["note"],
    ),
]


@pytest.mark.parametrize(("check", "files", "expected"), CASES)
def test_severity_follows_form(found, check, files, expected):
    assert [group.severity for group in found(files, check)] == expected


@pytest.mark.parametrize(("limit", "expected"), [(GLOBAL_ASK, "note"), (GLOBAL_DENY, "warning")])
def test_allowing_everything_is_meant_to_end_questions(found, limit, expected):
    files = limit | prompted_agent("Hi.", 'permission: {"*": allow}')
    assert found(files, "deny-erased")[0].severity == expected


def test_a_subfolders_config_has_its_keys_checked(found):
    server = SERVER | {"env": {"TOKEN": "ghp_" + "a1B2" * 9}}
    files = {"opencode.json": {}, "api/opencode.json": {"mcp": {"tracker": server}}}
    messages = " ".join(one.finding.message for one in found(files, "config-in-subfolder"))
    assert "`mcp.tracker.env`" in messages
    assert "a1B2" not in messages


@pytest.mark.parametrize("name", ["db-admin", "agent-db-admin"])
def test_an_agent_in_a_kits_subfolder_is_there_and_not_loaded(found, name):
    files = command(f"Delegate to @{name}.", "build") | {"agents/data/db-admin.md": "Hi."}
    [group] = found(files, "broken-mention")
    assert "is in `agents/data/db-admin.md`, which OpenCode does not load" in group.finding.message
