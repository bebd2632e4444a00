"""What keeps the report worth reading: no false alarm, one finding a cause, and safe fixes."""

import pytest
from pieces import prompted_agent

HELPER = ".opencode/agents/helper.md"
NO_SHELL = "permission: {bash: deny}"


def command(name, template="Go.", settings=""):
    return {
        f".opencode/commands/{name}.md": f"---\ndescription: Goes.\n{settings}\n---\n{template}"
    }


def skill(name, body="A fact.", settings="", folder=".opencode/skills"):
    text = f"---\nname: {name}\ndescription: Helps.\n{settings}\n---\n{body}\n"
    return {f"{folder}/{name}/SKILL.md": text}


def severities(groups):
    return [group.severity for group in groups]


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("Run `make docs`.", ["note"]),
        ("With `bash` denied, list the lines for your caller.", []),
        ("It is meant to be started via the Task tool.", []),
        ("<output_format>\n\nRun `make docs`.\n\n</output_format>", []),
        ("<output_format>\n\nA list.\n\n</output_format>\n\nRun `make docs`.", ["note"]),
        ("Run `grep -r TODO src/`.", []),
        ("Spawn `other-agent` for the search.", ["note"]),
        ("Hand off to `other-agent`.", []),
        ("Delegate to `other-agent`.", ["note"]),
        ("On a leak, stop and hand off to `other-agent`.", []),
        ("When the task is about data, reroute to `other-agent`.", []),
    ],
)
def test_only_an_order_that_must_fail_is_reported(found, prompt, expected):
    files = prompted_agent(prompt, NO_SHELL) | prompted_agent("Help.", name="other-agent")
    assert severities(found(files, "denied-need")) == expected


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (prompted_agent("See [the guide](guide.md)."), ["warning"]),
        (prompted_agent("```markdown\n```sh\nmake\n```\nSee [the guide](guide.md).\n```"), []),
        (prompted_agent("Scan them all (agents/*.md, agents/team/*.md)."), []),
        (prompted_agent("## Related\n- The `old-notes` skill"), ["note"]),
        ({"AGENTS.md": "Hi.", "fr/AGENTS.md": "Load the `old-notes` skill."}, ["note"]),
        (
            prompted_agent("Read `.opencode/notes/README.md`.")
            | {".opencode/notes/README.md": "See [the guide](guide.md)."},
            ["note"],
        ),
    ],
)
def test_a_mention_that_sends_no_model_anywhere_is_no_warning(found, files, expected):
    assert severities(found(files, "broken-mention")) == expected


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (prompted_agent("Help.", name="rust-revewer"), "Did you mean `rust-revewer`?"),
        (prompted_agent("Help.", name="go-reviewer"), "fails. Add it"),
        (prompted_agent("Help.", "name: Crab", "rust-reviewer"), "is really called `Crab`"),
        (
            {"agents/rust-reviewer.md": "Help."},
            "is in `agents/rust-reviewer.md`, which OpenCode does not load",
        ),
    ],
)
def test_what_is_said_of_a_missing_name(found, files, words):
    [group] = found(command("go", "Use the `rust-reviewer` agent.") | files, "broken-mention")
    assert words in f"{group.finding.message} {group.finding.fix}"


def test_one_of_many_files_of_a_name_is_not_suggested(found):
    files = prompted_agent("Read `.opencode/rules/c/map.md`.") | {".opencode/rules/a/map.md": "A."}
    assert "Did you mean" in found(files, "broken-mention")[0].finding.fix
    files[".opencode/rules/b/map.md"] = "B."
    assert "Did you mean" not in found(files, "broken-mention")[0].finding.fix


def test_missing_names_of_one_family_or_one_text_are_one_finding(found):
    files = {"AGENTS.md": "Load the `old-notes` skill. Load the `new-style` skill."}
    for name in ("plan", "tasks", "check"):
        files |= command(f"spec{name}", f"Load the `spec-{name}` skill.")
    assert [len(group.members) for group in found(files, "broken-mention")] == [3, 2]


def test_one_prefix_on_many_names_is_one_finding(found):
    files = command("a", settings="agent: kit:build") | command("b", settings="agent: kit:plan")
    [group] = found(files, "missing-target")
    assert [one.finding.facts.meant for one in group.members] == ["build", "plan"]


def test_replaced_prompts_are_one_finding(found):
    config = {"agent": {name: {"prompt": "Lost."} for name in "ab"}}
    files = (
        prompted_agent("A.", name="a") | prompted_agent("B.", name="b") | {"opencode.json": config}
    )
    assert [len(group.members) for group in found(files, "defined-twice")] == [2]


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [("Be brief. {file:%s}", 1), ("{file:%s} Be brief.", 1), ("{file:%s} $ARGUMENTS", 0)],
)
def test_words_round_an_included_agent_file_are_lost(found, prompt, expected):
    files = prompted_agent("Help.") | {
        "opencode.json": {"agent": {"helper": {"prompt": prompt % HELPER}}}
    }
    assert len(found(files, "defined-twice")) == expected


def test_the_gaps_of_one_deny_list_are_one_finding(found):
    rules = {"git push --force*": "deny", "git clean -fd*": "deny"}
    files = {"opencode.json": {"permission": {"bash": rules}}}
    [group] = found(files, "deny-misses-spelling")
    assert len(group.members) == 2


def test_a_file_that_an_entry_was_meant_to_load_is_reported_once(found):
    files = {".opencode/AGENTS.md": "Hi.", ".opencode/opencode.json": {}}
    assert found(files, "near-miss-file")
    files[".opencode/opencode.json"] = {"instructions": ["AGENTS.md"]}
    assert not found(files, "near-miss-file")
    assert found(files, "path-matches-nothing")


def test_skills_in_instructions_are_one_finding(found):
    body = "## Samples\n```js\n" + "let a;\n" * 120 + "```"
    files = skill("a", body, folder="kit") | skill("b", body, folder="kit")
    files["opencode.json"] = {"instructions": ["kit/*/SKILL.md"]}
    [group] = found(files, "procedure-in-rule")
    assert "lists long skills" in group.finding.message
    assert not found(files, "reference-in-rule")


def test_what_must_always_hold_is_not_moved_out_of_instructions(found):
    line = "A sentence.\n\n"
    files = {"AGENTS.md": f"# P\n## Authorization\n{line * 90}## A\n{line * 60}## B\n{line * 60}"}
    [group] = found(files, "long-instructions")
    assert group.finding.fix.startswith('Move "A" and "B" out')


def test_the_fix_for_a_read_only_agent_is_its_own_misspelt_limits(found):
    [group] = found(
        prompted_agent("You are read-only.", "permissions: {edit: deny}"), "false-read-only"
    )
    assert group.finding.fix.startswith("Limits count only under `permission`")


@pytest.mark.parametrize(
    ("check", "files"),
    [
        ("restriction-ignored", skill("a", settings="tools: Read")),
        ("restriction-ignored", command("templates/a", settings="tools: {bash: false}")),
        (
            "deny-erased",
            prompted_agent("Help.", "permission: {grep: allow}")
            | {"opencode.json": {"permission": {"grep": {"*.env": "deny"}}}},
        ),
        (
            "script-broken",
            {
                ".opencode/opencode.json": {"plugin": [".opencode/plugins/a.js"]},
                ".opencode/plugins/a.js": "export const A = async () => ({})",
            },
        ),
    ],
)
def test_what_does_no_harm_is_a_note(found, check, files):
    assert severities(found(files, check)) == ["note"]


@pytest.mark.parametrize(("more", "expected"), [({}, 1), ({"sh": "deny"}, 0)])
def test_a_deny_of_a_pipe_between_stars(found, more, expected):
    files = {"opencode.json": {"permission": {"bash": {"*curl*|*sh*": "deny", **more}}}}
    assert len(found(files, "pattern-cannot-match")) == expected


@pytest.mark.parametrize(("path", "expected"), [("../kit", 1), ("../shared", 0), ("kit", 0)])
def test_a_skills_path_that_starts_at_the_config_file(found, path, expected):
    files = skill("a", folder="kit") | {".opencode/opencode.json": {"skills": {"paths": [path]}}}
    assert len(found(files, "path-matches-nothing")) == expected


def test_an_allow_list_with_no_rule_for_the_rest(found):
    files = prompted_agent("Help.", 'permission: {bash: {"git *": allow}}')
    [group] = found(files, "open-allow-list")
    assert group.severity == "warning"
    assert not found(files | {"opencode.json": {"permission": "ask"}}, "open-allow-list")


@pytest.mark.parametrize(
    ("program", "expected"),
    [("/Users/me/bin/db", 1), ("C:\\Users\\me\\db.exe", 1), ("/usr/bin/db", 0), ("db", 0)],
)
def test_an_mcp_server_in_a_home_folder(found, program, expected):
    files = {"opencode.json": {"mcp": {"db": {"type": "local", "command": [program]}}}}
    assert len(found(files, "personal-path")) == expected
