"""Checks on permission rules and policy."""

import pytest
from pieces import SETTINGS, agent, config, rules

NO_PUSH = rules(bash={"*": "allow", "git push*": "deny"})


def policy(agents):
    return {SETTINGS: f"policy:\n  - agents: [{agents}]\n    act: force-push\n"}


# The check, its severity, words of its message, where it fires, and where it must not.
CASES = [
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
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case[0]} {case[2]}")
def test_fires_and_stays_quiet_on_a_near_miss(assert_fires_only_on_the_fault, case):
    assert_fires_only_on_the_fault(*case)


@pytest.mark.parametrize(("mode", "findings"), [("primary", 1), ("subagent", 0)])
def test_a_list_of_subagents_is_open_only_for_an_agent_that_can_delegate(found, mode, findings):
    agent = {"mode": mode, "permission": {"task": {"explore": "allow"}}}
    assert len(found({"opencode.json": {"agent": {"a": agent}}}, "open-allow-list")) == findings


def test_a_way_round_a_deny_is_worded_by_its_tool(found):
    files = {"opencode.json": {"permission": {"bash": {"*": "ask", "curl *": "deny"}}}}
    (group,) = found(files, "deny-misses-spelling")
    assert "can fetch `https://example.com` without asking" in group.finding.message
