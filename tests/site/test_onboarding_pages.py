"""The home page, the guide and the context budget answer a first day's questions."""

import json

import pytest
from support import git

STEPS = "".join(f"## Step {n}: Do part {n}\n\n" + "Carry on.\n" * 40 + "\n" for n in (1, 2, 3))
CONFIG = {
    "default_agent": "lead",
    "model": "acme/large",
    "permission": {"bash": {"git push --force*": "deny", "npm publish*": "ask"}},
    "mcp": {
        "db": {"type": "local", "command": ["db-server"], "environment": {"A": "{env:DB_KEY}"}}
    },
}
SETTINGS = """
introduction: Welcome to **the shop**.
phases: {Ship: [release]}
notes:
  agent/reviewer: It came after an outage.
  model/acme/large: We have a contract.
  config/default_agent: So that work is shared out.
"""
FILES = {
    "opencode.json": json.dumps(CONFIG),
    "mkdocs-harness.yml": SETTINGS,
    "AGENTS.md": "| Request | Agent |\n|---|---|\n| A second opinion | `reviewer` |\n",
    ".opencode/rules/deploy.md": f"# Deploying\n\n{STEPS}",
    ".opencode/agents/lead.md": "---\nmode: primary\n---\nYou lead.",
    ".opencode/agents/reviewer.md": (
        "---\ndescription: Reviews a branch\nmode: subagent\npermission: {edit: deny}\n---\nReview."
    ),
    ".opencode/commands/release.md": "---\ndescription: Cut a release\nagent: lead\n---\nRelease.",
    ".opencode/skills/triage/SKILL.md": (
        '---\nname: triage\ndescription: Finds a fault. Use when told "it is down".\n---\nLook.'
    ),
}


def test_the_home_page_says_what_to_type_and_what_will_be_refused(site):
    text = site(FILES)[""].text
    for answer in (
        "Welcome to the shop",
        "2 agents",
        "1 rule (none loaded)",
        "You are talking to lead",
        "/release Cut a release lead Ship",
        "or say it is down",
        "A second opinion reviewer",
        "@reviewer Reviews a branch yes, by shell",
        "blocked Running git push --force* opencode.json:1",
        "Easy to get round: it can still run git push origin main --force.",
        "asks first Running npm publish*",
        "Sign in to acme",
        "Set DB_KEY for the MCP server db",
        "db-server for the MCP server db",
    ):
        assert answer in text
    order = ["Set up", "What to type", "What will be refused", "Where to go next", "The report"]
    assert sorted(order, key=text.index) == order


def test_the_home_page_tells_of_local_models_ignored_variables_and_guards(site):
    server = {"type": "local", "command": ["db-server"], "env": {"DB_KEY": "${DB_KEY}"}}
    config = {"model": "ollama/small", "mcp": {"db": server, "off": {**server, "enabled": False}}}
    config["provider"] = {"ollama": {"models": {"small": {}}}}
    files = {
        "opencode.json": json.dumps(config),
        ".opencode/commands/go.md": "Go on.",
        ".opencode/plugins/helpers.ts": "export const clip = (text) => text.slice(0, 9)",
        ".opencode/plugins/guard.ts": (
            "export const Guard = async () => "
            '({ "tool.execute.before": async () => { throw new Error("no") } })'
        ),
    }
    built = site(files)
    text = built[""].text
    assert "Connect to ollama, for which the config gives models and no address" in text
    assert "Sign in" not in text
    assert "Mend the variables of db (DB_KEY, opencode.json:1)." in text
    assert "They stand under env, which OpenCode ignores" in text
    assert " off " not in text.split("Mend the variables")[1].split("They stand")[0]
    assert "The plugin guard can block or rewrite tool calls" in text
    trace = built.block("command", "go").text
    assert "whose hooks are not known" in trace
    assert "not here to read" not in trace
    assert "Connect to ollama" in site(files, "--public")[""].text


README = """# Shop

## Features

Run `psql shop` with `SHOP_THEME`.

## 🚀 Instalación

```sh
uv sync
git pull
export SHOP_KEY=abc DB_KEY=1
```
"""


def test_the_set_up_never_reads_as_complete_and_leads_to_the_readme(site):
    assert "You may need more." in site({"AGENTS.md": "A shop."})[""].text
    files = {**FILES, "README.md": README.replace("\n", "\r\n")}
    text = site(files)[""].text
    assert "Also read “🚀 Instalación” in README.md." in text
    assert "perhaps for the project itself: uv; SHOP_KEY." in text
    assert "SHOP_KEY" not in site(files, "--public")[""].text


def test_outsiders_get_no_finding_way_round_or_prompt_text(site):
    built = site(FILES, "--public")
    text = built[""].text + built["guide/"].text
    assert "Cut a release" in text
    for private in ("The report", "by shell", "origin main", "A second opinion", "wrong place"):
        assert private not in text


def test_hidden_blocks_are_not_named(site):
    hiding = f"{SETTINGS}hide: [agent/reviewer, skill/*, command/release, rule/*]"
    built = site({**FILES, "mkdocs-harness.yml": hiding})
    for url in ("", "guide/", "guide/blocks/", "budget/"):
        for name in ("@reviewer", "reviewer.md", "triage", "Cut a release", "deploy.md"):
            assert name not in built[url].text, url


def test_the_smallest_harness_has_no_empty_section(site):
    built = site({"AGENTS.md": "A shop."})
    assert "This project adds no command" in built[""].text
    assert "Or use a skill" not in built[""].text
    assert built.dead_links() == []


def test_the_teams_notes_are_shown_where_they_apply(site):
    built = site(FILES)
    assert "It came after an outage." in built.block("agent", "reviewer").text
    assert "We have a contract." in built["security/models/"].text
    assert "So that work is shared out." in built["config/"].text


def test_the_guide_names_what_is_in_the_wrong_place_until_it_is_waived(site):
    assert "Step 2: Do part 2 43 lines → a workflow skill" in site(FILES)["guide/"].text
    quiet = {**FILES, "mkdocs-harness.yml": "checks: {procedure-in-rule: 'off'}"}
    assert "wrong place" not in site(quiet)["guide/"].text


def test_the_budget_is_on_agents_and_skills_and_on_one_page(site):
    built = site(FILES)
    assert "The list of 3 subagents" in built.block("agent", "lead").text
    assert "subagents" not in built.block("agent", "reviewer").text.split("first word")[1][:300]
    assert "Adds on demand About" in built.block("skill", "triage").text
    assert ".opencode/rules/deploy.md" in built["budget/"].text.split("Loading it would add")[1]


def test_an_exported_chart_is_a_plain_table(project, cli):
    root = project(FILES)
    assert cli("export", root, "-o", root.parent / "out").exit_code == 0
    text = (root.parent / "out/budget/index.md").read_text("utf-8")
    assert "█" in text
    assert "harness-bar" not in text


REVIEWING = {
    ".opencode/agents/critic.md": (
        "---\nmode: subagent\nmodel: acme/careful\n"
        "permission: {edit: deny, bash: {'*': deny, 'git log*': allow}}\n---\nYou are read-only."
    ),
    ".opencode/agents/reader.md": "---\npermission: {edit: deny, bash: deny, task: deny}\n---\nGo.",
    ".opencode/commands/check.md": (
        "---\nagent: build\n---\n1. Run `gh pr diff | head`.\n2. Run `./check.sh --all`.\n"
        "3. Delegate the review to @critic."
    ),
}


def test_an_agents_page_says_whether_it_can_change_code(site):
    built = site(REVIEWING)
    assert "through its shell, without asking: for example git log >" in (
        built.block("agent", "critic").text
    )
    assert "Changes code No." in built.block("agent", "reader").text
    assert "Changes code" not in site(REVIEWING, "--public").block("agent", "critic").text


def test_a_commands_page_names_whom_it_hands_work_to_and_their_model(site):
    assert "Hands work to critic on acme/careful" in site(REVIEWING).block("command", "check").text


def test_programs_that_commands_run_are_among_what_to_supply(site):
    assert "the harness may run: gh." in site(REVIEWING)[""].text
    assert "the harness may run" not in site(REVIEWING, "--public")[""].text


def test_a_tuned_built_in_agent_is_not_counted_as_the_projects(site):
    built = site({**REVIEWING, "opencode.json": '{"agent": {"plan": {"temperature": 0}}}'})
    assert "2 agents" in built[""].text
    assert "defines 2 agents" in built["agents/"].text


def test_one_rule_that_asks_is_one_wait(site):
    files = {
        "opencode.json": '{"permission": {"bash": {"gh api*": "ask"}}}',
        ".opencode/commands/look.md": "1. Run `gh api user`.\n2. Run `gh api meta`.",
    }
    waits = site(files).block("command", "look").text.split("Where it waits for you")[1]
    assert waits.split("What it does")[0].count("must ask") == 1


def test_the_report_and_the_budget_agree_on_what_a_rule_costs(site):
    built = site({".opencode/rules/style.md": "Never use tabs."})
    cost = built["budget/"].text.split("Loading it would add about ")[1].split()[0]
    assert f"Load it (about {cost} tokens)" in built["report/"].text


@pytest.mark.parametrize(
    ("config", "risk"),
    [
        ({}, "Risk high Without asking, all 4 agents can force-push"),
        ({"permission": {"bash": {"git push --force*": "deny"}}}, "all 4 agents can force-push"),
        ({"permission": "deny", "agent": {"a": {"permission": "allow"}}}, "Risk some"),
        (
            {
                "permission": {"*": "deny", "task": "allow"},
                "agent": {"a": {"permission": "allow", "mode": "subagent"}},
            },
            "Risk high Without asking, 1 of 5 agents can",
        ),
        ({"permission": "deny"}, "Risk low"),
        ({"permission": "deny", "plugin": ["some-package"]}, "Risk not fully known"),
    ],
)
def test_the_risk_is_green_only_when_every_act_is_closed(site, config, risk):
    home = site({"opencode.json": config})[""]
    assert risk in home.text
    assert ("harness-ok" in home.html.partition('id="for-the-lead"')[2]) == (risk == "Risk low")


def test_the_home_page_names_the_commit_and_says_when_the_files_differ(project, site):
    root = project({"AGENTS.md": "A shop.", ".opencode/commands/go.md": "Go."}, commit=True)
    commit = git(root, "rev-parse", "HEAD")[:7]
    assert f"Commit {commit}, as OpenCode" in site(root)[""].text
    (root / ".opencode/commands/go.md").unlink()
    assert f"Commit {commit} with changes that are not committed" in site(root)[""].text


def test_set_up_tells_of_a_default_agent_that_is_not_here(site):
    config = {"default_agent": "boss", "plugin": ["crew"], "permission": {"*": "allow"}}
    text = site({"opencode.json": json.dumps(config)})[""].text
    assert "Supply the default agent" in text
    assert "a prompt that names no agent fails. opencode.json:1" in text
    assert "crew may supply it" in text
    assert "what it will refuse" not in text
    assert "Nothing is refused to build" in text


def test_a_cut_list_of_skills_says_so_and_keeps_those_always_named(site):
    files = {
        f".opencode/skills/{name}/SKILL.md": f"---\nname: {name}\ndescription: Do {name}\n---\nGo."
        for name in (*(f"job-{n}" for n in range(47)), "welcome")
    }
    text = site(files | {"AGENTS.md": "Run `/welcome` to begin."})[""].text
    assert "Do welcome" in text
    assert "These are the first 37. See all 48 skills." in text


def test_a_way_round_is_for_a_command_that_the_row_shows(site):
    denied = dict.fromkeys([*(f"tool{n} *" for n in range(6)), "cat .env"], "deny")
    text = site({"opencode.json": json.dumps({"permission": {"bash": denied}})})[""].text
    assert "tool0" in text.split("Easy to get round:")[1][:50]
