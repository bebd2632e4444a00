"""Discovery, layers and merging."""

from pathlib import Path

import pytest
from mkdocs_harness.errors import HarnessError
from mkdocs_harness.model import Source

SKILL = "---\nname: s\ndescription: Does it.\n---\nSteps.\n"


def own_rules(agent):
    return [rule[:3] for rule in agent.permissions if rule.origin == "agent"]


def loading(harness):
    return {path: (one.kind, one.loading) for path, one in harness.documents.items()}


def test_a_value_remembers_what_it_overrode(load):
    harness = load(
        {
            "opencode.json": {"agent": {"a": {"model": "p/one", "mode": "subagent"}}},
            ".opencode/agents/a.md": "---\ndescription: A\nmodel: p/two # Faster.\n---\n\nWork.\n",
        }
    )
    agent = harness.agents["a"]
    assert (agent.model.value, agent.model.comment) == ("p/two", "Faster.")
    assert agent.model.source == Source(".opencode/agents/a.md", 3)
    assert [(old.value, old.source.line) for old in agent.model.overrode] == [("p/one", 4)]
    assert agent.sources == (Source("opencode.json", 3), Source(".opencode/agents/a.md"))
    assert (agent.mode.value, agent.text.content, agent.text.source.line) == (
        "subagent",
        "Work.",
        6,
    )


def test_below_the_git_root_the_nearest_file_and_the_highest_folder_win(load):
    harness = load(
        {
            "opencode.json": {"model": "p/top", "instructions": ["notes/**/*.md"]},
            "app/opencode.json": {"model": "p/near"},
            ".opencode/agents/a.md": "Top.",
            "app/.opencode/agents/a.md": "Near.",
            "AGENTS.md": "Top.",
            "app/CLAUDE.md": "Near.",
            "notes/x/top.md": "T",
            "app/notes/near.md": "N",
        },
        start="app",
    )
    assert harness.config_files == ("../opencode.json", "opencode.json")
    assert harness.setting("model").value == "p/near"
    assert harness.agents["a"].text.content == "Top."
    always = [path for path, one in harness.documents.items() if one.loading == "always"]
    assert always == ["../AGENTS.md", "../notes/x/top.md", "notes/near.md"]


def test_a_key_keeps_its_first_place(load):
    harness = load(
        {
            "opencode.json": {"permission": {"bash": {"*": "ask", "ls": "allow"}}},
            "opencode.jsonc": {"permission": {"bash": {"pwd": "allow", "*": "deny"}}},
        }
    )
    assert [rule[1:3] for rule in harness.permissions] == [
        ("*", "deny"),
        ("ls", "allow"),
        ("pwd", "allow"),
    ]
    assert [old.action for old in harness.permissions[0].overrode] == ["ask"]


def test_legacy_tools_become_permissions(load):
    entry = {"permission": {"task": "deny", "bash": "ask"}}
    entry["tools"] = {"edit": True, "bash": False, "write": False}
    agent = load({"opencode.json": {"agent": {"a": entry}}}).agents["a"]
    assert own_rules(agent) == [("edit", "*", "deny"), ("bash", "*", "ask"), ("task", "*", "deny")]
    edit = agent.permissions[-3]
    assert (edit.legacy_key, edit.overrode[0].legacy_key) == ("write", "edit")


def test_built_in_agents_modes_and_the_default(load):
    config = {"agent": {"build": {"disable": True}, "plan": {"hidden": True}}}
    harness = load({"opencode.json": config, ".opencode/modes/m.md": "---\nmode: subagent\n---\nM"})
    assert list(harness.disabled_agents) == ["build"]
    assert harness.agents["plan"].builtin
    assert (harness.default_agent.value, harness.agents["m"].mode.value) == ("m", "primary")


def test_version_2_keys_are_translated(load):
    server = {"type": "local", "command": ["run"], "disabled": True}
    config = {
        "agents": {"v": {"system": "Brief.", "model": "p/m#high"}},
        "commands": {"go": {"template": "Go.", "model": {"providerID": "p", "model": "n"}}},
        "mcp": {"servers": {"my.db": server}},
        "experimental": {"subagent_depth": 2},
    }
    harness = load({"opencode.json": config})
    assert (harness.agents["v"].text.content, harness.agents["v"].model.value) == ("Brief.", "p/m")
    assert harness.commands["go"].model.value == "p/n"
    assert (harness.mcp["my.db"].enabled, harness.mcp["my.db"].tool_prefix) == (False, "my_db_")
    assert (harness.subagent_depth, harness.problems) == (2, ())


def test_a_prompt_from_files_keeps_their_lines(load):
    config = '{"agent": {"a": {\n"prompt": "Intro\\n{file:p.md}\\n{env:END}"}}}'
    harness = load({"opencode.json": config, "p.md": "\n\nOne\r\nTwo\n"})
    text = harness.agents["a"].text
    assert (text.content, text.unmasked) == ("Intro\nOne\nTwo\n{env:END}", "Intro\nOne\r\nTwo\n")
    places = [str(text.source_at(line)) for line in (1, 2, 3, 4)]
    assert places == ["opencode.json:2", "p.md:3", "p.md:4", "opencode.json:2"]


def test_command_placeholders_and_injections(load):
    template = "Fix $2 in $1.\n!`git diff` @a.txt, @.env @plan @/lib/ui me@a.txt\n@x!`date`"
    command = load({".opencode/commands/c.md": template, "a.txt": "a"}).commands["c"]
    assert command.placeholders == ("$1", "$2")
    assert [(one.kind, one.text, one.source.line) for one in command.injections] == [
        ("shell", "git diff", 2),
        ("file", "a.txt", 2),
        ("file", ".env", 2),
        ("shell", "date", 3),
    ]


def test_copies_of_a_skill_are_one_skill_and_its_folder_is_its_own(load):
    harness = load(
        {
            ".opencode/skills/s/SKILL.md": SKILL,
            ".opencode/skills/s/rules/r.md": "R",
            ".opencode/skills/s/run.sh": "true",
            ".claude/skills": Path("../.opencode/skills"),
        }
    )
    skill = harness.skills["s"]
    assert (skill.copies, skill.rivals) == ((".claude/skills/s/SKILL.md",), ())
    assert skill.files == (".opencode/skills/s/rules/r.md", ".opencode/skills/s/run.sh")
    assert [(one.kind, one.skill) for one in harness.documents.values()] == [("file", "s")]


def test_kinds_of_document(load):
    paths = ["AGENTS.md", "CLAUDE.md", "src/AGENTS.md", "docs/a.txt", "docs/b.md", "lib/c.md"]
    paths += [f".opencode/{path}" for path in ("rules/r.md", "reference/f.md", "notes.md")]
    config = {"instructions": ["docs/*.{txt,rst}", "gone.md"], "references": {"lib": "./lib"}}
    harness = load({"opencode.json": config, **dict.fromkeys(paths, "Text.")})
    assert loading(harness) == {
        ".opencode/notes.md": ("file", "never"),
        ".opencode/reference/f.md": ("reference", "never"),
        ".opencode/rules/r.md": ("rule", "never"),
        "AGENTS.md": ("instructions", "always"),
        "CLAUDE.md": ("instructions", "never"),
        "docs/a.txt": ("rule", "always"),
        "lib/c.md": ("reference", "never"),
        "src/AGENTS.md": ("instructions", "nested"),
    }
    assert "`AGENTS.md`" in harness.documents["CLAUDE.md"].why_not
    assert [entry.matches for entry in harness.instructions] == [("docs/a.txt",), ()]


def test_two_stars_end_at_a_linked_folder(load):
    files = {"kit/a.md": "A", "kit/deep/b.md": "B", "rules/kit": Path("../kit")}
    harness = load({"opencode.json": {"instructions": ["rules/**/*.md", "*" * 50 + "z"]}, **files})
    assert [entry.matches for entry in harness.instructions] == [("rules/kit/a.md",), ()]


def test_plugins_and_tools_are_found_once(load):
    plugin = "export const P = async () => ({ event: async () => {} })"
    harness = load(
        {
            "opencode.json": {"plugin": ["@t/kit@1", "@t/kit@2", "./.opencode/plugins/p.ts"]},
            ".opencode/plugins/p.ts": plugin,
            ".opencode/tools/t.ts": "export default { description: 'T', args: {}, execute() {} }",
            ".opencode/tools/t.py": "print()",
        }
    )
    specs = {name: one.spec for name, one in harness.plugins.items()}
    assert specs == {"p": "./.opencode/plugins/p.ts", "@t/kit": "@t/kit@2"}
    assert (list(harness.tools), harness.helper_scripts) == (["t"], (".opencode/tools/t.py",))


def test_a_bare_config_folder(load):
    harness = load(
        {
            "opencode.json": {"instructions": [".opencode/rules/*.md"]},
            "agents/a.md": "---\nmode: subagent\n---\nA",
            "rules/r.md": "R",
            "AGENTS.md": "Text.",
            "website/post.md": "Unrelated.",
        }
    )
    assert (harness.folder, harness.config_files) == ("", ("opencode.json",))
    assert harness.agents["a"].path == "agents/a.md"
    assert loading(harness) == {
        "AGENTS.md": ("instructions", "always"),
        "rules/r.md": ("rule", "always"),
    }


@pytest.mark.parametrize(
    "files",
    [
        {"README.md": "Text."},
        {"agents/README.md": "Text.", "agents/design.md": "Text.", "agents/main.py": ""},
        {"skills/s/SKILL.md": SKILL, "pyproject.toml": ""},
    ],
)
def test_other_repositories_are_no_harness(load, files):
    with pytest.raises(HarnessError, match=r"looked for opencode\.json.*\.opencode/"):
        load(files)


def test_an_ignored_harness_says_how_to_read_it(load):
    with pytest.raises(HarnessError, match="--include-ignored"):
        load({".gitignore": ".opencode\n", ".opencode/agents/a.md": "A"})
