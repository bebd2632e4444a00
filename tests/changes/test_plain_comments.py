"""A comment states facts, gives the true reason for a doubt, and passes over a rewording."""

import json

import pytest

HI = {"AGENTS.md": "Hi"}


def agent(name, settings="", body="Work."):
    text = f"---\ndescription: Works.\nmode: subagent\n{settings}\n---\n{body}\n"
    return {f".opencode/agents/{name}.md": text}


def test_a_note_from_a_name_is_only_counted(compared):
    said = compared(HI, agent("ship-orchestrator"), "--format", "markdown").stdout
    assert "leader" not in said
    assert "See `mkdocs-harness check --all`" in said


@pytest.mark.parametrize(
    ("name", "settings", "leads"),
    [
        ("ship-orchestrator", "", True),
        ("orchestrator-scout", "", False),
        ("ship-orchestrator", "tools: {task: false}", False),
        ("coordinator", "permission: {task: deny}", False),
    ],
)
def test_who_is_taken_for_a_leader(diffed, name, settings, leads):
    found = diffed(HI, agent(name, settings))["new_findings"]
    assert any(one["id"] == "idle-delegation" for one in found) == leads


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("export const key = (a, b) => `${a}/${b}`", "whose code is not analysed"),
        ('export const route = "/index"', "might mean by a path with no suffix"),
        ('import "./index"', "may run or read"),
    ],
)
def test_a_referrer_names_the_file(told, code, reason):
    entry = ".opencode/plugin/meter/index.ts"
    before = {entry: "export const a = 1", ".opencode/plugin/meter/keys.ts": code}
    assert reason in told(before, {entry: "export const a = 2"})


@pytest.mark.parametrize(
    ("line", "is_lost"),
    [
        ("Do NOT write notes. To amend a draft, use `ship edit` (not `new`).", False),
        ("You may use `ship edit`.", True),
        ("Never use `ship edit`.", True),
        ("Drafts come from `ship edit`.", True),
    ],
)
def test_an_order_that_is_still_given(told, line, is_lost):
    said = told({"AGENTS.md": "You MUST use `ship edit` instead.\n"}, {"AGENTS.md": line})
    assert ("may be rules" in said) == is_lost


def test_a_wrapped_line_is_quoted_whole(told):
    body = "Work.\n\nWhen the tests of a branch have all\npassed, delegate to @scout."
    said = told(agent("scout") | agent("lead"), agent("lead", body=body))
    assert "`When the tests of a branch have all passed, delegate to @scout.`" in said


@pytest.mark.parametrize("plugins", [[], ["some-guard"]])
def test_removed_leftovers_count_only_where_code_may_read_them(edited, cli, plugins):
    gone = {".opencode/settings.json": '{"hooks": {}}', ".opencode/hooks/ring.sh": "echo hi"}
    root = edited(gone | {"opencode.json": json.dumps({"plugin": plugins})}, {})
    for path in gone:
        (root / path).unlink()
    found = json.loads(cli("diff", "HEAD", "--root", root, "--format", "json").stdout)
    assert found["worth_a_comment"] == bool(plugins)


def test_limits_in_an_inlined_file_set_nothing(told):
    config = {"agent": {"clerk": {"prompt": "{file:./roles/clerk.md}"}}}
    role = "---\npermission: {bash: deny}\n---\nFile things.\n"
    said = told(HI, {"opencode.json": json.dumps(config), "roles/clerk.md": role})
    assert "is only text, and sets nothing" in said


def test_a_newly_ordered_agent_that_is_not_there(diffed):
    path = ".opencode/commands/go.md"
    before = agent("scout") | {path: "Build it.\n"}
    assert diffed(before, {path: "Build it.\n\n- use load-tester agent for testing\n"})[
        "worth_a_comment"
    ]


def test_a_narrower_exclude_is_not_called_loosened(told):
    before, after = ({"mkdocs-harness.yml": f"exclude: ['{x}/**']"} for x in ("old", "old/a"))
    assert "May have loosened `exclude`" in told(HI | before, after)


def test_taking_a_skill_that_a_prompt_orders_is_a_warning(diffed):
    skill = {".opencode/skills/triage/SKILL.md": "---\nname: triage\ndescription: Sorts.\n---\nGo."}
    order = "Load the `triage` skill."
    found = diffed(skill | agent("desk", body=order), agent("desk", "tools: {skill: false}", order))
    assert ("denied-need", "warning") in [(x["id"], x["severity"]) for x in found["new_findings"]]
