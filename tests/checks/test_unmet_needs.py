"""Needs that prose only implies, and consequences that the final rules rule out."""

import pytest
from pieces import AGENT, COMMAND, agent, config, prompted_agent, rules, skill

NO_EDIT = "permission: {edit: deny}"


def severities(groups):
    return [group.severity for group in groups]


def said(groups):
    return " ".join(group.finding.message for group in groups)


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("- Write and index decision documents.", ["note"]),
        ("Never guess. Maintain the changelog.", ["note"]),
        ("Revisa el diseño (puedes crear archivos de estilo).", ["note"]),
        ("- Output folder: `out/audits/`", ["note"]),
        ("Do not run builds, edit files, or push.", []),
        ("Write a short report.", []),
        ("Produce a document of findings.", []),
        ("## Forbidden\n\n- Maintain the changelog", []),
    ],
)
def test_told_to_write_with_no_tool(found, prompt, expected):
    assert severities(found(prompted_agent(prompt, NO_EDIT), "denied-need")) == expected
    assert not found(prompted_agent(prompt), "denied-need")


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("Confirm the target with the user.", ["note"]),
        ("If the region is not given, ask the user.", ["note"]),
        ("Pergunte ao usuário qual ambiente.", ["note"]),
        ("Never ask the user.", []),
        ("Ask users what they like about the app.", []),
    ],
)
def test_a_subtask_is_told_to_ask(found, prompt, expected):
    assert severities(found(prompted_agent(prompt), "denied-need")) == expected
    assert not found(prompted_agent(prompt, "permission: {question: allow}"), "denied-need")
    assert not found({AGENT: f"---\nmode: primary\n---\n{prompt}\n"}, "denied-need")


def test_a_primary_agent_is_told_to_use_question(found):
    files = {AGENT: "---\nmode: primary\n---\nSettle the scope (with the `question` tool).\n"}
    assert "`question`" in said(found(files, "denied-need"))
    assert not found(files | rules(question="allow"), "denied-need")


@pytest.mark.parametrize(("subtask", "expected"), [("true", ["note"]), ("false", [])])
def test_a_subtask_is_told_to_delegate_to_no_one_by_name(found, subtask, expected):
    files = {COMMAND: f"---\nagent: dev\nsubtask: {subtask}\n---\nDelegate each part.\n"}
    assert severities(found(files | agent(), "idle-delegation")) == expected


@pytest.mark.parametrize(("mode", "expected"), [("primary", ["note"]), ("subagent", [])])
def test_a_leader_of_primary_agents(found, mode, expected):
    files = agent("mode: primary", ".opencode/agents/coordinator.md") | agent("mode: primary")
    files |= agent(f"mode: {mode}", ".opencode/agents/qa.md")
    assert severities(found(files, "primary-as-subagent")) == expected


@pytest.mark.parametrize(
    ("shell", "expected"),
    [
        ({"rm -rf": "deny"}, ["note"]),
        ({"*": "deny", "grep": "allow"}, ["note"]),
        ({"*": "deny", "grep": "allow", "grep *": "allow"}, []),
        ({"*": "deny", "git add -A": "allow", "pwd": "allow"}, []),
        ({"*": "ask", "killall": "ask"}, []),
    ],
)
def test_a_pattern_lacks_its_star(found, shell, expected):
    assert severities(found(rules(bash=shell), "pattern-cannot-match")) == expected


def test_an_allow_erases_a_deny_that_was_already_weakened(found):
    files = rules(bash={"rm -rf *": "deny", "*": "ask"}) | agent("permission: {bash: allow}")
    assert severities(found(files, "deny-erased")) == ["note"]


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("Read-only research through subagents saves context.", []),
        ("Read-only subagents help with searches.", []),
        ("Read-only analysis is allowed at any time.", []),
        ("Read-only analysis of the schema.", ["warning"]),
    ],
)
def test_read_only_is_said_of_others(found, prompt, expected):
    assert severities(found(prompted_agent(prompt), "false-read-only")) == expected


@pytest.mark.parametrize(("kept", "expected"), [({"edit": "deny"}, "note"), ({}, "warning")])
def test_the_config_outlasts_fragile_frontmatter(found, kept, expected):
    files = agent("description: Checks: all\npermission:\n  edit: deny")
    groups = found(files | config(agent={"dev": {"permission": kept}}), "frontmatter-fragile")
    assert severities(groups) == [expected]
    assert "only what `opencode.json` sets" in said(groups)


@pytest.mark.parametrize("enabled", [True, False])
def test_a_server_that_is_off_gives_no_tools(found, enabled):
    server = {"type": "local", "command": ["tracker"], "enabled": enabled}
    groups = found(config(mcp={"jira": server}, tools={"jira": False}), "unknown-permission")
    assert severities(groups) == ["warning" if enabled else "note"]
    assert ("can use" in said(groups)) == enabled


def test_an_id_under_a_label_is_no_credential(found):
    files = prompted_agent("Doc token: `DT-BILLING-GUIDE-v2.4.1`")
    files |= skill('name: ship\ndescription: Ships.\nmetadata:\n  signature: "ship :: A -> Plan"')
    assert not found(files, "committed-credential")


def test_one_credential_in_several_files_is_one_finding(found):
    line = "token: " + "k9Zq3Xv7" + "Lp2Rw8Tn4Yb6Hc1M"
    files = prompted_agent(line) | prompted_agent(line, name="other")
    assert severities(found(files, "committed-credential")) == ["warning"]


def test_a_wrapper_is_no_rival(found):
    wrapper = "---\nname: ship\ndescription: Ships.\n---\nFollow `kit/ship/SKILL.md`.\n"
    files = skill() | {".agents/skills/ship/SKILL.md": wrapper}
    assert severities(found(files, "defined-twice")) == ["note"]


@pytest.mark.parametrize(("folder", "expected"), [(".opencode/skills", "note"), ("kit", "warning")])
def test_a_misspelt_path_of_skills_that_load_anyway(found, folder, expected):
    assert severities(found(skill() | config(skills={"path": folder}), "idle-key")) == [expected]
