"""Blocks, routes, context and code."""

import pytest
from pieces import config

COMMAND = ".opencode/commands/go.md"
PLUGIN = ".opencode/plugins/p.ts"
SKILL = "---\nname: {}\ndescription: Use for notes.\n---\nWrite notes.\nKeep them short.\n".format
TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
OTHER_TOKEN = TOKEN[:-4] + "x9Yz"


def server(**keys):
    return config(mcp={"s": {"type": "local", "command": ["node", "s.js"], **keys}})


def plugin(token):
    return {PLUGIN: f'const key = "{token}"\nexport const P = async () => ({{}})\n'}


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ({}, {COMMAND: "Go."}, "Added the command `/go`"),
        ({COMMAND: "Go."}, {COMMAND: None}, "Removed the command `/go`"),
        ({COMMAND: "Go."}, {COMMAND: "Stop."}, "Edited the template of the command `/go`"),
        ({}, config(agent={"plan": {"disable": True}}), "Disabled the agent `plan`"),
        (
            {".opencode/skills/a/SKILL.md": SKILL("a")},
            {".opencode/skills/a/SKILL.md": None, ".opencode/skills/b/SKILL.md": SKILL("b")},
            "Renamed the skill `b`, which was `a`",
        ),
        (
            {COMMAND: "---\nagent: plan\n---\nGo."},
            {COMMAND: "---\nagent: build\n---\nGo."},
            "`/go` will now go to `build` in place of `plan`, and so can edit",
        ),
        (
            {".opencode/agents/old.md": "You are old."},
            {".opencode/agents/old.md": None, ".opencode/agents/new.md": "You are new."},
            "Renamed the agent `new`, which was `old`",
        ),
        ({COMMAND: "Go."}, {COMMAND: "Go. !`make x`"}, "`/go` will now run `make x`, with no"),
        ({}, {COMMAND: "!`make x`"}, "`/go` will now run `make x`, with no"),
        (
            {"AGENTS.md": "Hello."},
            {"AGENTS.md": "| Task | Agent |\n|---|---|\n| Search | @explore |\n"},
            "Added or rewrote lines that name an agent",
        ),
        (
            {".opencode/rules/r.md": "Be brief."},
            config(instructions=[".opencode/rules/*.md"]),
            "Every conversation now loads the rule `r`",
        ),
        ({"AGENTS.md": "Hi."}, {"AGENTS.md": None}, "no longer load the instructions file"),
        ({"AGENTS.md": "Hi."}, {"AGENTS.md": "word " * 500}, "more tokens"),
        ({}, plugin("a"), "Added the plugin `p`"),
        (plugin("a"), plugin("b"), "Changed the code of the plugin `p`"),
        (plugin(TOKEN), plugin(OTHER_TOKEN), "only a masked value in the code of the plugin `p`"),
        (config(plugin=["p@1"]), config(plugin=["p@2"]), "plugin `p` from `p@1` to `p@2`"),
        ({}, {".opencode/lib/x.ts": "run()"}, "`.opencode/lib/x.ts`, whose code is not"),
        ({}, {".opencode/package.json": {"dependencies": {"x": "1"}}}, "packages that plugins"),
        ({}, server(), "`s` runs `node s.js`"),
        (server(enabled=False), server(), "Turned on the MCP server `s`"),
        (server() | {"s.js": "a()"}, {"s.js": "b()"}, "`s.js`, which the MCP server `s` may run"),
        (
            server(environment={"KEY": TOKEN}),
            server(environment={"KEY": OTHER_TOKEN}),
            "of the MCP server `s` in a part that is not shown",
        ),
        ({}, config(share="auto"), "the setting `share` from unset to `auto`"),
        ({}, config(instructions=["https://example.com/a.md"]), "from the network"),
    ],
)
def test_each_kind_of_change_is_told(told, before, after, expected):
    text = told(config() | before, after)
    assert expected in text
    assert "ghp_" not in text


def test_a_removed_firm_line_is_quoted_with_its_place(diffed):
    before = {"AGENTS.md": "# Rules\n\nBe brief. Do not push.\n\nYou MUST run\nthe tests.\n"}
    found = diffed(before, {"AGENTS.md": "# Rules\n\nYou **MUST** run the tests.\n\nBe brief.\n"})
    facts = found["changes"]["instructions/AGENTS.md"]["details"]
    lines = [(line["line"], line["note"]) for fact in facts for line in fact["locations"]]
    assert lines == [(3, "`Do not push.`")]


def test_line_ends_and_comments_are_no_change(diffed):
    before = {"opencode.json": '{\n"share": "auto"\n}\n', "AGENTS.md": "A.\nB.\n", **plugin("a")}
    after = {path: text.replace("\n", "\r\n") for path, text in before.items()}
    after["opencode.json"] = "// Why.\r\n" + after["opencode.json"]
    assert diffed(before, after)["verdict"] == "Nothing changes in the harness."
