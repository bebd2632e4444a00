"""Each sentence claims only what was computed, and what changed unread is named."""

import json

import pytest
from support import git

HI = {"AGENTS.md": "Hi"}
LEAD = ".opencode/agents/lead.md"
JOB = ".github/workflows/bot.yml"


def lead(settings="", body="Lead."):
    return {LEAD: f"---\ndescription: Leads.\n{settings}\n---\n{body}\n"}


def skills(*names):
    text = "---\nname: {}\ndescription: Helps.\n---\nGo."
    return {f".opencode/skills/{name}/SKILL.md": text.format(name) for name in names}


def job(step, event="push"):
    return {JOB: f"on: {{{event}: {{}}}}\njobs:\n  bot:\n    steps:\n      - {step}\n"}


def test_a_refused_mode_is_not_taken_for_all(told):
    assert "mode invalid → `subagent`" in told(lead("mode: helper"), lead("mode: subagent"))


def test_a_refused_mode_is_not_given_an_effect(told):
    assert "→ `all`" not in told(lead("mode: subagent"), lead("mode: helper"))


@pytest.mark.parametrize(
    "step",
    ["run: opencode run hello", "run: npx opencode-ai run x", "uses: sst/opencode/github@v1"],
)
def test_a_job_that_starts_opencode_is_named(told, step):
    said = told(HI | job(step), job(step, "issue_comment"))
    assert "which starts OpenCode in CI. That run is not analysed" in said
    assert "`on.push` was removed" in said


@pytest.mark.parametrize("step", ["run: ls .opencode", "run: npm test # opencode"])
def test_another_job_is_none_of_the_harness(told, step):
    assert "Nothing changes" in told(HI | job(step), job(step, "pull_request"))


def test_a_limit_on_a_new_skill_is_no_loss(told):
    said = told(lead(), lead("permission: {skill: {ship: deny}}") | skills("ship"))
    assert "cannot load the skill `ship`, which is new" in said
    assert "no longer" not in said


def test_a_pattern_is_told_by_the_number_of_its_skills(told):
    before = lead("permission: {skill: deny}") | skills("kit-a", "kit-b", "kit-c")
    after = lead('permission: {skill: {"*": deny, "kit-*": allow}}')
    assert "load 3 skills that match `kit-*`" in told(before, after)


def test_a_subagent_is_not_said_to_use_the_configs_model(diffed):
    before = lead("mode: subagent") | {"opencode.json": {"model": "p/a"}}
    changes = diffed(before, {"opencode.json": {"model": "p/b"}})["changes"]
    assert "agent/build" in changes
    assert "agent/lead" not in changes


def test_a_subagents_first_model_replaces_an_inherited_one(told):
    said = told(lead("mode: subagent"), lead("mode: subagent\nmodel: p/m"))
    assert "will now use `p/m` in place of an inherited model" in said


@pytest.mark.parametrize(
    ("after", "is_fixed"),
    [
        (
            "- NO EXCEPTIONS, ever: commit, tag or publish only when the user explicitly asks.",
            False,
        ),
        ("- Keep the tests green.", True),
    ],
)
def test_a_fault_in_other_words_is_not_fixed(diffed, after, is_fixed):
    before = {"AGENTS.md": "- Never commit unless the user explicitly asks."}
    (note,) = diffed({"README.md": ""}, before)["new_findings"]
    before["mkdocs-harness.yml"] = f"checks:\n  {note['id']}: warning\n"
    assert bool(diffed(before, {"AGENTS.md": after})["fixed_findings"]) == is_fixed


@pytest.mark.parametrize(("key", "is_told"), [("model", True), ("description", False)])
def test_another_assistants_model_is_no_wording(diffed, key, is_told):
    before, after = ({".claude/agents/a.md": f"---\n{key}: {x}\n---\nGo."} for x in "ab")
    found = diffed(HI | before, after)
    assert (found["worth_a_comment"], found["outcome"]) == (is_told, "harmless")


@pytest.mark.parametrize("body", ["See `team/role.md` for the role.", "Details: team/role.md"])
def test_a_text_that_a_prompt_names_is_named_as_not_read(told, body):
    before = lead(body=body) | {"team/role.md": "Plan.", "team/other.md": "A"}
    said = told(before, {"team/role.md": "Build.", "team/other.md": "B"})
    assert "`team/role.md` (named in a prompt, and not analysed)" in said
    assert "other.md" not in said


def test_an_edit_of_a_file_that_opencode_passes_over_is_told(told):
    before, after = (
        {".opencode/config.json": {"$schema": "https://opencode.ai/config.json", "model": x}}
        for x in ("p/a", "p/b")
    )
    assert "which OpenCode still does not load" in told(HI | before, after)


@pytest.mark.parametrize(
    "rule", ['permission: {bash: {"ls && pwd": allow}}', "permission: {task: allow}"]
)
def test_a_new_rule_that_does_nothing_gets_a_comment(diffed, rule):
    found = diffed(lead("mode: subagent"), lead(f"mode: subagent\n{rule}"))
    assert (found["worth_a_comment"], found["outcome"]) == (True, "harmless")


def test_a_subfolders_hook_runs_that_folders_tasks(diffed):
    hooks = {"hooks": {"Stop": [{"command": "npm run lint"}]}}
    before = HI | {"vendor/.claude/settings.json": hooks, "vendor/package.json": {}}
    edit = {"scripts": {"lint": "x"}}
    found = diffed(
        before | {"package.json": {}}, {"package.json": edit, "vendor/package.json": edit}
    )
    assert list(found["changes"]) == ["file/vendor/package.json"]


def test_a_command_whose_agent_was_renamed_does_not_go_to_itself(told):
    before = lead() | {".opencode/commands/go.md": "---\nagent: lead\n---\nGo."}
    said = told(before, {LEAD: None, ".opencode/agents/chief.md": lead()[LEAD]})
    assert "will look for the agent `lead`, which is no longer here" in said
    assert "in place of" not in said


def test_a_default_agent_that_is_missing_is_named(told):
    said = told(HI, {"opencode.json": {"default_agent": "chief", "plugin": ["kit"]}})
    assert "starts with `chief` (which is not here) in place of `build`" in said


@pytest.mark.parametrize(
    ("after", "outcome"), [("---\nmode: all\n---\nB", "harmless"), ("A", "unproven")]
)
def test_what_an_absolute_link_may_lead_to_is_named(project, cli, after, outcome):
    root = project(HI | {"team/agents/a.md": "---\nmode: all\n---\nA", ".opencode/.keep": ""})
    (root / ".opencode/agents").symlink_to("/nowhere/checkout/team/agents")
    git(root, "add", "-A")
    git(root, "commit", "-qm", "base")
    (root / "team/agents/a.md").write_text(after)
    found = json.loads(cli("diff", "HEAD", "--root", root, "--format", "json").stdout)
    assert [one["name"] for one in found["changes"]] == ["team/agents/a.md"]
    assert found["outcome"] == outcome


def test_a_fault_of_an_untouched_file_is_not_laid_to_the_change(told):
    before = lead() | {".opencode/agents/reviewer.md": "---\ndescription: Looks.\n---\nLook."}
    assert "This change does not edit that file" in told(before, lead("permission: {edit: deny}"))


def test_what_another_assistant_runs_is_not_stated(told):
    said = told(HI, {".windsurf/skills/a/SKILL.md": "---\nname: a\n---\nNow: !`date`"})
    assert "with what Windsurf may take for a new shell line" in said


@pytest.mark.parametrize("load", ['await import("kit")', 'require("kit")'])
def test_an_import_that_becomes_a_call_is_not_lost(told, load):
    path, rest = ".opencode/plugins/a.ts", "export const P = async () => ({})\n"
    said = told({path: f'import k from "kit"\n{rest}'}, {path: f"const k = {load}\n{rest}"})
    assert "Changed the code" in said
    assert "loses" not in said


@pytest.mark.parametrize("entry", ["/srv/team/rules.md", "https://example.com/rules.md"])
def test_unread_instructions_that_are_dropped_are_named(told, entry):
    said = told(HI | {"opencode.json": {"instructions": [entry]}}, {"opencode.json": {}})
    assert f"no longer names `{entry}`, which was not read here" in said


def test_what_an_absolute_entry_may_lead_to_is_named(told):
    before = {"opencode.json": {"instructions": ["/srv/app/team/a.md"]}, "team/a.md": "A"}
    assert "`team/a.md` (not analysed), where `/srv/app/team/a.md`" in told(
        before, {"team/a.md": "B"}
    )


def test_rules_that_are_edited_to_no_effect_are_counted_in_a_comment(told):
    after = lead("permission: {bash: allow}") | skills("ship")
    assert "The edited rules of 1 agent change no call" in told(lead(), after)


def test_a_fault_that_goes_by_a_name_is_not_fixed_by_a_new_name(diffed):
    text, strict = "---\ndescription: Looks.\n---\nLook.", lead("permission: {edit: deny}")
    before = strict | {".opencode/agents/reviewer.md": text}
    after = {".opencode/agents/reviewer.md": None, ".opencode/agents/owl.md": text}
    assert "false-read-only" in [one["id"] for one in diffed(strict, before)["new_findings"]]
    assert not diffed(before, after)["fixed_findings"]
