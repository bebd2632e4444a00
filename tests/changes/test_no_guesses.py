"""A review tells what matters, and neither a guess nor what was so before."""

import pytest

AGENT = ".opencode/agents/lead.md"
COMMAND = ".opencode/commands/go.md"
HI = {"AGENTS.md": "Hi"}
SKILL = "---\nname: ship\ndescription: Ships.\n---\nGo.\n"
REFUSED = {"opencode.json": {"permission": {"edit": {"pattern": ".env"}}}}
APP = {"web/package.json": {}, "web/src/api.ts": "export const a = 1\n"}
EDITED_APP = {"web/src/api.ts": "export const a = 2\n"}


def server(*command, **more):
    return {"opencode.json": {"mcp": {"ui": {"type": "local", "command": command, **more}}}}


def no_shell(body):
    return {AGENT: f"---\npermission: {{bash: deny}}\n---\n{body}\n"}


def checks(found):
    return [one["id"] for one in found["new_findings"] if one["severity"] != "note"]


@pytest.mark.parametrize(
    ("line", "is_shell"),
    [("stock count all", False), ("ledger action=close", False), ("ledger close all", True)],
)
def test_a_tool_is_no_shell_line(diffed, line, is_shell):
    code = "export default tool({ description: 'Counts.', args: {}, execute() {} })"
    tool = {".opencode/tools/stock.ts": code}
    found = diffed(tool | no_shell("Lead."), no_shell(f"## Steps\n\n1. Run `{line}`.\n2. Stop."))
    assert ("denied-need" in [one["id"] for one in found["new_findings"]]) == is_shell


def test_some_read_only_files_make_no_read_only_agent(diffed):
    after = {AGENT: "---\nmode: all\n---\n- Read-only: `src/api/**` (signatures only).\n"}
    assert checks(diffed({AGENT: "---\nmode: all\n---\nGo."}, after)) == []


def test_a_skill_counts_beside_its_source_for_another_assistant(told):
    before = {"skills/ship/SKILL.md": SKILL, ".claude/agents/a.md": "Go.", "CLAUDE.md": "Hi"}
    assert "Added the skill `ship`" in told(before, {".claude/skills/ship/SKILL.md": SKILL})


def test_agents_for_claude_code_are_not_refused(told):
    agent = {"agents/a.md": "---\ntools: Read, Bash\n---\nGo."}
    assert "refuse" not in told({"CLAUDE.md": "Hi"}, agent)


def test_a_copy_of_a_skill_is_told(told):
    before = {".opencode/skills/ship/SKILL.md": SKILL}
    assert "Added a copy of" in told(before, {".claude/skills/ship/SKILL.md": SKILL})


@pytest.mark.parametrize("order", ["**Delegate to `explore` agent**:", "Load the `ship` skill."])
def test_a_command_that_orders_something_new_gets_a_comment(diffed, order):
    before = {COMMAND: "Open the request.", ".opencode/skills/ship/SKILL.md": SKILL}
    assert diffed(before, {COMMAND: f"Open the request.\n\n{order}"})["worth_a_comment"]


@pytest.mark.parametrize(
    ("runner", "outcome"),
    [
        (server("cd", "web", "&&", "npx", "kit@latest", "mcp"), "harmless"),
        (server("sh", "-c", "cd web && npx -y @kit/mcp"), "harmless"),
        (server("npx", "kit@1.2.0", cwd="web"), "harmless"),
        ({COMMAND: "!`cd web && npm test`"}, "harmless"),
        ({COMMAND: "!`cd web && node .`"}, "unproven"),
        ({COMMAND: "!`cd web && bun src/api.ts`"}, "unproven"),
        (server("sh", "-c", "cd web && npm start"), "unproven"),
        (server("npm", "start", cwd="web"), "unproven"),
        (server("sh", "-c", "cd web && npx tsx@latest src/api.ts"), "unproven"),
        (server("sh", "-c", "cd web && npx tsx@latest ."), "unproven"),
        (server("sh", "-c", "cd web && npx kit@1 && npm start"), "unproven"),
        (server("npx", "kit-mcp", cwd="web") | {"web/package.json": {"bin": "a.js"}}, "unproven"),
    ],
)
def test_a_working_folder_counts_only_if_its_code_may_run(diffed, runner, outcome):
    assert diffed(APP | runner, EDITED_APP)["outcome"] == outcome


@pytest.mark.parametrize(
    ("path", "before", "after", "risk"),
    [
        (".claude/config/team.json", {"description": "A"}, {"description": "B"}, "low"),
        (".gemini/mcp.json", {"a": {"cwd": "x"}}, {"a": {"cwd": "y"}}, "medium"),
        (".codex/config.toml", 'model = "a"', 'model = "b"', "medium"),
        (".codex/config.toml", 'model = "a"', 'sandbox_mode = "none"', "high"),
        (".mcp.json", {"env": {"title": "a"}}, {"env": {"title": "b"}}, "high"),
        (".mcp.json", {"a": {"command": "x"}}, {"a": {"command": "y"}}, "high"),
    ],
)
def test_anothers_settings_weigh_by_what_changes(diffed, path, before, after, risk):
    found = diffed(HI | {path: before}, {path: after})
    assert found["changes"][f"file/{path}"]["risk"] == risk
    assert found["worth_a_comment"] == (risk != "low") == (found["outcome"] == "unproven")


def test_an_old_refusal_is_no_fault_of_new_wording(compared):
    said = compared(HI | REFUSED, {"AGENTS.md": "Hello"}, "--format", "markdown").stdout
    assert "Only wording changed. OpenCode would still refuse" in said
    assert "🔴" not in said


def test_rules_that_were_not_read_leave_a_new_agent_unproven(told):
    assert "could not be read" in told(HI | REFUSED, no_shell("Lead."))


def test_a_limit_on_a_name_that_no_tool_can_have_is_told(diffed):
    after = server("desk")
    after["opencode.json"]["permission"] = {"ui_task.delete": "deny"}
    assert checks(diffed(server("desk"), after)) == ["unknown-permission"]


def test_a_command_in_place_of_opencodes_own_gains_nothing(diffed):
    assert diffed(HI, {".opencode/commands/review.md": "Look."})["outcome"] == "harmless"


def test_a_supplied_value_is_not_shown_as_empty(told):
    before, after = (server("desk", environment={"MODE": x}) for x in ("a", "{env:MODE}"))
    assert "each person supplies a part" in told(before, after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("The cache never holds it (it is not in the list).", "Hi"),
        ("Stop if the criteria don't fit.", "Hi"),
    ],
)
def test_no_rule_is_lost(diffed, before, after):
    assert not diffed({"AGENTS.md": before}, {"AGENTS.md": after})["worth_a_comment"]


def test_a_description_in_the_config_is_wording(diffed):
    before, after = (
        {"opencode.json": {"references": {"docs": {"path": "docs", "description": text}}}}
        for text in ("Guides", "Manuals")
    )
    assert not diffed(before | {"docs/a.md": "A"}, after)["worth_a_comment"]


def test_a_list_of_files_names_each_once(told):
    said = told(HI, {f".opencode/notes/{name}.md": name for name in "abcd"})
    assert said.count(".opencode/notes/a.md") == 1


def test_the_shared_folder_is_no_one_assistants(told):
    said = told(HI, {".agents/settings.json": {"a": 1}, ".agents/memory/a.md": "A"})
    assert "other assistants" in said
    assert "Codex" not in said


@pytest.mark.parametrize(
    "after", [server("ui"), server("ui", environment={"DATABASE_URI": "${env:OTHER}"})]
)
def test_a_value_is_quoted_as_typed(told, after):
    text = told(server("ui", environment={"DATABASE_URI": "${env:DATABASE}"}), after)
    assert '{"DATABASE_URI": "${env:DATABASE}"}' in text


@pytest.mark.parametrize(
    ("rule", "fix"),
    [
        ("LS: true", "It can go: it stands for `list`"),
        ("LS: false", "It can go: it stands for `list`"),
        ("Grep: true", "It can go: calls of `grep` get `allow` without it."),
        ("grap: true", "If `grep` was meant, it can go"),
    ],
)
def test_the_nearest_spelling_grounds_no_claim(diffed, rule, fix):
    found = diffed(HI, {AGENT: f"---\ndescription: Leads.\ntools:\n  {rule}\n---\nGo.\n"})
    (one,) = (x for x in found["new_findings"] if x["id"] == "unknown-permission")
    assert one["fix"].startswith(fix)
    assert one["severity"] == "note"


@pytest.mark.parametrize("folder", [".agents", ".claude"])
def test_a_shared_folder_of_skills_is_opencodes_too(told, folder):
    text = told(HI, {f"{folder}/skills/ship/notes.md": "Notes."})
    assert "a folder of skills that OpenCode shares with" in text


@pytest.mark.parametrize(("more", "is_quiet"), [("Now.\n", True), ("Later.\n", False)])
def test_one_more_copy_of_a_rival_skill_is_no_news(told, more, is_quiet):
    skills = {".opencode/skills/ship/SKILL.md": SKILL}
    skills[".claude/skills/ship/SKILL.md"] = SKILL + "Now.\n"
    text = told(skills, {".agents/skills/ship/SKILL.md": SKILL + more})
    assert ("Only wording changed" in text) == is_quiet


@pytest.mark.parametrize(("name", "is_read"), [("opencode.json", True), ("guard.json", False)])
def test_opencode_reads_only_its_own_config_in_a_subfolder(told, name, is_read):
    text = told(HI, {f"web/.opencode/{name}": {"share": "auto"}})
    assert "in that subfolder" in text
    assert ("which OpenCode reads" in text) == is_read


@pytest.mark.parametrize(("start", "is_old"), [("", False), ("# Lead\n\n```yaml\n", True)])
def test_frontmatter_that_was_never_read_is_said_to_be_so(told, start, is_old):
    agent = "---\ndescription: Leads.\nmode: subagent\n---\nGo.\n"
    text = told({AGENT: start + agent}, {AGENT: f"# Lead\n\n{agent}"})
    assert "starts with exactly" in text
    assert ("before this change either" in text) == is_old


@pytest.mark.parametrize(("skills", "is_listed"), [({}, False), ({"tidy-up": {}}, True)])
def test_a_lock_supplies_only_the_skills_that_it_lists(diffed, skills, is_listed):
    lock = {"skills-lock.json": {"skills": skills}}
    found = diffed(HI | lock, no_shell("Load the `tidy-up` skill."))
    (one,) = (x for x in found["new_findings"] if x["id"] == "broken-mention")
    assert ("may supply it" in one["message"]) == is_listed


@pytest.mark.parametrize(
    ("line", "is_task"),
    [("bun ./guard.js", False), ("bun guard", True), ("bun ./guard.js && bun test", True)],
)
def test_bun_runs_no_task_when_given_a_file(diffed, line, is_task):
    hooks = {".claude/settings.json": {"hooks": {"Stop": [{"command": line}]}}}
    found = diffed(HI | hooks | {"package.json": {}}, {"package.json": {"scripts": {"a": "b"}}})
    assert ("file/package.json" in found["changes"]) == is_task
