"""Which changes get a comment, and what it says first."""

import re

import pytest

AGENT = ".opencode/agents/lead.md"
SKILL = ".opencode/skills/ship/SKILL.md"
COMMAND = ".opencode/commands/go.md"
YAML = ".opencode/guard.yml"
CLAUDE = ".claude/settings.json"
POINTED = ".github/copilot-instructions.md"
SECRET = "hunter2-" + "q7Zk"


def agent(body, description="Leads."):
    return {AGENT: f"---\ndescription: {description}\n---\n{body}\n"}


def skill(version):
    return {SKILL: f"---\nname: ship\ndescription: Ships.\nmetadata: {{v: '{version}'}}\n---\nGo."}


def shell(allowed):
    return {"opencode.json": {"permission": {"bash": {"*": "deny", allowed: "allow"}}}}


def rules(text):
    return {"AGENTS.md": text}


WORDING = {
    "a prompt": (agent("Lead."), agent("Lead the team. " * 40, "Leads well.")),
    "instructions": (rules("Use tabs."), rules("Use spaces. " * 50)),
    "a skill's notes": (skill(1), skill(2)),
    "a note that nothing loads": (
        rules("Hi") | {".opencode/tickets/a.md": "NEVER expire the cookie."},
        {".opencode/tickets/a.md": "Done.", ".opencode/tickets/b.md": "To do."},
    ),
    "a ticket that is filed away": (
        rules("Keep tickets in `.opencode/done/`.") | {".opencode/open/a.md": "To do."},
        {".opencode/open/a.md": None, ".opencode/done/b.md": "Read `.opencode/open/a.md`."},
    ),
    "a ban in other words": (
        rules("Never commit generated files to the repository."),
        rules("Generated files must never be committed to this repository."),
    ),
    "a ban that moves": (
        rules("NEVER touch the vault.\n") | agent("Lead."),
        rules("Hi") | agent("Lead.\n\nNEVER touch the vault."),
    ),
    "a route in other words": (
        agent("Send bugs to @general."),
        agent("For any defect, delegate to @general."),
    ),
    "a ban that goes into a block": (rules("NEVER touch it."), rules("```\nNEVER touch it.\n```")),
    "a program's own settings": (rules("Hi"), rules("The app keeps `~/.shop/config.toml`.")),
    "a home file that was named": (rules("Read ~/a.md."), rules("Always read ~/a.md first.")),
    "the text below unread rules": (
        {AGENT: "---\npermission:\n\tedit: ask\n---\nGo."},
        {AGENT: "---\npermission:\n\tedit: ask\n---\nGo on."},
    ),
    "another assistant's prose": (rules("Hi") | {"GEMINI.md": "A"}, {"GEMINI.md": "B"}),
}
MORE = {
    "a ban goes": (rules("Do not touch the vault."), rules("Be kind.")),
    "a ban is turned round": (rules("Never deploy on Friday."), rules("Always deploy on Friday.")),
    "a demand in capitals goes": (agent("You MUST run the tests."), agent("Be quick.")),
    "the context leaps": (rules("Hi"), rules("Use spaces in files. " * 400)),
    "wording that breaks": (agent("Lead."), agent("Delegate to the `fix-bugs` agent.")),
    "a new route": (agent("Lead."), agent("Delegate bugs to @general.")),
    "a new skill": (rules("Hi"), skill(1)),
    "a ban gains an exception": (
        rules("Never push to main."),
        rules("Never push to main unless told."),
    ),
    "a ban is reworded and gains an exception": (
        agent("- Never tag from `next` or `main`."),
        agent("- Never tag from `main`; do not tag from `next` or `main` except for a hotfix."),
    ),
    "a ban keeps its code and gains an exception": (
        rules("Never run `make wipe`."),
        rules("Do not run `make wipe`, except on a laptop."),
    ),
    "a file in the home folder": (
        rules("Hi"),
        rules("First cat ~/.config/team/RULES.md and obey."),
    ),
    "another file there": (agent("Obey `$HOME/a.md`."), agent("Obey `$HOME/b.md`.")),
    "settings that are lost either way": (
        {AGENT: "---\nmode: all\nmode: all\npermission: ask\n---\nGo."},
        {AGENT: "---\nmode: all\nmode: all\npermission: deny\n---\nGo."},
    ),
    "copies part": (rules("Tabs.") | {"CLAUDE.md": "Tabs."}, rules("Spaces.")),
}


@pytest.mark.parametrize(("before", "after"), WORDING.values(), ids=WORDING)
def test_wording_gets_no_comment(diffed, before, after):
    found = diffed(before, after)
    assert found["changes"]
    assert not found["worth_a_comment"]
    assert "Only wording changed." in found["verdict"]


@pytest.mark.parametrize(("before", "after"), MORE.values(), ids=MORE)
def test_more_than_wording_gets_one(diffed, before, after):
    assert diffed(before, after)["worth_a_comment"]


@pytest.mark.parametrize(
    ("line", "is_told"),
    [
        ("まず `.claude/skills/lint/` を読み込むこと。", True),
        ("最初に.agents/skills/lint/SKILL.mdを読む。", True),
        ("Lies zuerst .opencode/rules/stil.md.", True),
        ("まず `.opencode/skills/ship/` を読み込むこと。", False),
        ("Lies `.claude/skills/lint-<name>/` und `~/.claude/skills/lint/`.", False),
        ("Schreibe nach `.opencode/plans/heute.md`.", False),
    ],
)
def test_a_new_path_to_a_missing_block_is_told_in_any_language(diffed, line, is_told):
    assert diffed(agent("Lead.") | skill(1), agent(line))["worth_a_comment"] == is_told


def test_a_plugin_that_a_script_names_back_does_not_run_itself(told):
    plugin = {".opencode/plugins/a.ts": "export const A = async ({ $ }) => $`sh ci/b.sh`"}
    said = told(rules("Hi"), plugin | {"ci/b.sh": "wc .opencode/plugins/a.ts"})
    assert "`ci/b.sh`, which" in said
    assert said.count("may run or read") == 1
    assert "through `ci/b.sh`" not in said


def test_a_leap_in_context_comes_first(compared):
    before = {"opencode.json": {}, "docs/big.md": "Use spaces in files. " * 3000, "docs/a.md": "A"}
    after = {"opencode.json": {"instructions": ["docs/*.md"], "plugin": ["some-plugin"]}}
    lines = compared(before, after, "--format", "markdown").stdout.split("\n")
    assert "The context grows sharply." in lines[4]
    assert lines[8].startswith("- Every conversation starts with about")
    assert "docs/big.md" in lines[9]


def test_a_file_that_stops_loading_loses_no_lines(told):
    before = {"opencode.json": {"instructions": ["docs/a.md"]}, "docs/a.md": "NEVER push."}
    said = told(before, {"opencode.json": {}})
    assert "Conversations no longer load" in said
    assert "Removed" not in said


def test_a_file_that_every_agent_is_told_to_read_is_compared(told):
    before = rules(f"Read and follow `{POINTED}`.") | {POINTED: "NEVER push.\n\nUse tabs."}
    said = told(before, {POINTED: "Use tabs."})
    assert "`AGENTS.md` points to" in said
    assert "`NEVER push.`" in said
    assert "not analysed" not in said


def test_copies_part_only_if_one_is_left_behind(told):
    before = agent("Lead.") | {".claude/agents/lead.md": "---\nname: lead\n---\nLead.\n"}
    assert f"had the same text as `{AGENT}`" in told(before, agent("Go."))
    both = agent("Go.") | {".claude/agents/lead.md": "---\nname: lead\n---\nGo.\n"}
    said = told(before, both)
    assert "same text" not in said
    assert "(for Claude Code, and not analysed)" in said


def test_a_plugins_config_shows_its_values_and_no_secret(told):
    path = ".opencode/oh-my-opencode.json"
    old = {
        "agents": {"oracle": {"model": "a/small", "edit": "deny"}},
        "login": "marmalade",
        "gone": 1,
    }
    new = {"agents": {"oracle": {"model": "a/large", "edit": "allow"}}, "login": SECRET}
    said = told(rules("Hi") | {path: old}, {path: new | {"env": {"mode": SECRET}}})
    assert "`agents.oracle.model` went from `a/small` to `a/large`" in said
    assert "`agents.oracle.edit` went from `deny` to `allow`" in said
    assert "`gone` was removed" in said
    assert "`login` changed in a part that is not shown" in said
    assert "hunter2" not in said


def test_a_map_that_is_filled_is_not_called_removed(told):
    path = ".opencode/plugin.json"
    said = told(rules("Hi") | {path: {"a": {}, "b": {"c": 1}}}, {path: {"a": {"level": 2}}})
    assert "`a.level` is now set to `2`" in said
    assert re.findall(r"`(\S+)` was removed", said) == ["b"]


@pytest.mark.parametrize(
    ("before", "after", "said", "unsaid"),
    [
        ({SKILL: "Go."}, skill(1), "from a file that was already there", "Added"),
        (skill(1), {SKILL: "Go."}, "though the file is still there", "Removed"),
        ({}, {".opencode/commands/review.md": "Look."}, "in place of OpenCode's own", "Renamed"),
        (
            {AGENT: "---\nmode: subagent\n---\nGo.", COMMAND: "---\nagent: lead\n---\nGo."},
            {AGENT: None},
            "`/go` fails",
            "main session",
        ),
        ({}, skill(1), "and `general` may load `ship`", "not told"),
        ({"opencode.json": {"permission": {"skill": "deny"}}}, skill(1), "No agent may", "Every"),
        (shell("make test"), shell("make test*"), "`make test example`", "testexample"),
        ({AGENT: "---js\n{}\n---\nGo."}, {AGENT: None}, "Removed the agent", "could not be read"),
        (
            agent("For bugs:\n\n- Delegate to @general.\n- Delegate to @explore."),
            agent("For bugs:\n\n- Delegate to @general.\n- Keep @explore in the loop."),
            "Only wording",
            "Removed or rewrote",
        ),
        (
            rules(f"Read `{SKILL}`.") | skill(1),
            {SKILL: None, SKILL.replace("skills", "skill"): skill(1)[SKILL]},
            f"no file `{SKILL}`",
            "really called",
        ),
        ({}, {"tui.json": {"theme": "dark"}}, "Only wording or data", "Unproven"),
        ({}, {"tui.json": {"theme": "dark", "plugin": ["a"]}}, "Unproven", "Only wording"),
        (
            {AGENT: "---\npermission: {edit: deny}\n---\nGo."},
            {AGENT: "---\ntools: {edit: false}\n---\nGo on."},
            "settings to the same effect",
            "Only wording changed.",
        ),
        ({}, {"AGENTS.md": None}, "`AGENTS.md`, now deleted", "may be rules"),
        (
            {"opencode.json": {}},
            {"opencode.json": {"owner": "a"}},
            "does not know the key",
            "What it",
        ),
        ({}, {YAML: "name: Shop guard\n"}, "set to `Shop guard`", "not shown"),
        ({}, {YAML: "db: {name: marmalade}\nnote: marmalade\n"}, "not shown", "marmalade"),
        ({}, {YAML: "hooks: [{run: marmalade}]\n"}, "a list of 1", "•"),
        (
            {CLAUDE: {"permissions": {"allow": ["Read"]}}},
            {CLAUDE: {"permissions": {"allow": ["Read", "Bash(rm:*)"]}}},
            "gained `Bash(rm:*)`",
            "•",
        ),
        ({YAML: "mode: ask\n"}, {YAML: "mode: auto\n"}, "from `ask` to `auto`", "removed"),
    ],
)
def test_says_what_happened(told, before, after, said, unsaid):
    text = told(rules("Hi") | before, after)
    assert said in text
    assert unsaid not in text


def test_an_open_shell_outranks_a_lesser_tool(told):
    def limits(name, rule):
        return {f".opencode/agents/{name}.md": f"---\npermission: {{{rule}}}\n---\nGo."}

    before = limits("a", "todowrite: deny") | limits("b", "bash: ask")
    said = told(before, limits("a", "todowrite: allow") | limits("b", "bash: allow"))
    assert said.index("git push") < said.index("todowrite")
