"""A warning takes an order or a claim beyond doubt, or a consequence that can be shown."""

import pytest
from pieces import prompted_agent

CONFIG = "opencode.json"
NO_TOOLS = "permission: {bash: deny, edit: deny}"
STEPS = " ".join(f"Check item{number}." for number in range(40))


def severities(groups):
    return [group.severity for group in groups]


def skill(folder, body=STEPS, description="Helps."):
    text = f"---\nname: pack\ndescription: {description}\n---\n{body}"
    return {f"{folder}/skills/pack/SKILL.md": text}


def command(template, settings=""):
    return {".opencode/commands/go.md": f"---\ndescription: Goes.\n{settings}\n---\n{template}\n"}


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("1. Run `make docs`.", ["note"]),
        ("Run these:\n\n- `make docs`\n- `make test`", ["note"]),
        ("Record each decision in `docs/log.md`.", ["note"]),
        ("Record each decision in `docs/log.md` through the lead.", []),
        ("Registra las decisiones en `docs/log.md` vía el coordinador.", []),
        ("State clearly:\n\n1. What changed\n2. How to run it: `make docs`", []),
        ("End your report with:\n\n1. The verdict\n2. Run `make docs`", []),
    ],
)
def test_an_order_in_doubt_is_no_finding(found, prompt, expected):
    groups = found(prompted_agent(prompt, NO_TOOLS), "denied-need")
    assert [group.severity for group in groups] == expected
    assert all(group.finding.facts.quotation for group in groups)


@pytest.mark.parametrize(
    ("prompt", "settings", "expected"),
    [
        ("Read-only: you report, and others mend.", "", ["warning"]),
        ("Read-only: repo scans", "", ["note"]),
        ("Read-only: `src/api/**` (signatures).", "", []),
        ("You are read-only.", "permission: {edit: allow}", ["warning"]),
        ("- Read-only.", "permission: {edit: allow}", ["note"]),
        ("Never modify source files.", "", ["note"]),
        ("You don't just write code.", "", []),
        ("Do not modify any existing files.", "", []),
    ],
)
def test_a_claim_in_doubt_is_a_note_or_nothing(found, prompt, settings, expected):
    assert severities(found(prompted_agent(prompt, settings), "false-read-only")) == expected


@pytest.mark.parametrize(("server", "expected"), [("github", ["note"]), ("weather", [])])
def test_a_ban_on_edits_bears_only_on_a_server_that_writes(found, server, expected):
    files = prompted_agent("Never edit files.", "permission: {bash: deny, edit: deny, task: deny}")
    files[CONFIG] = {"mcp": {server: {"type": "remote", "url": "https://example.com"}}}
    assert severities(found(files, "false-read-only")) == expected


def test_a_ban_on_code_is_no_ban_on_documents(found):
    [group] = found(prompted_agent("Never write code."), "false-read-only")
    assert "no code" in group.finding.message
    assert "Deny `edit`" not in group.finding.fix


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("## Step 1\n\nYou are the helper agent and can't write code.", ["note"]),
        ("Never write code.", []),
    ],
)
def test_a_command_may_say_what_its_agent_cannot_do(found, template, expected):
    files = prompted_agent("Plan.") | command(template, "agent: helper")
    assert severities(found(files, "false-read-only")) == expected


def test_the_default_argument_of_a_command_is_no_default_agent(found):
    files = command("Modes:\n\n- `build` (default): does it\n- `status`: shows it")
    assert found(files | {CONFIG: {"default_agent": "plan"}}, "wrong-default-agent") == []


@pytest.mark.parametrize(
    ("other", "expected"), [(f"{STEPS} Then `/pack:done`.", "note"), ("Ship it.", "warning")]
)
def test_twins_that_say_the_same_are_a_note(found, other, expected):
    files = skill(".opencode") | skill(".claude", other)
    assert severities(found(files, "defined-twice")) == [expected]


@pytest.mark.parametrize(
    ("check", "description", "alone"),
    [("frontmatter-lost", "[a] [b]", "error"), ("frontmatter-fragile", "Use: now", "warning")],
)
def test_a_skill_that_loads_from_a_sound_copy_is_not_lost(found, check, description, alone):
    broken = skill(".opencode", description=description)
    assert severities(found(broken, check)) == [alone]
    [group] = found(broken | skill(".agents"), check)
    assert group.severity == "note"
    assert ".agents/skills/pack/SKILL.md" in group.finding.message


@pytest.mark.parametrize(("line", "expected"), [('import "./util.mjs"', []), ("", ["warning"])])
def test_an_imported_helper_is_where_it_should_be(found, line, expected):
    files = {
        ".opencode/plugins/guard.ts": f"{line}\nexport const Guard = async () => ({{}})",
        ".opencode/plugins/util.mjs": "export const one = 1",
    }
    assert severities(found(files, "near-miss-file")) == expected


@pytest.mark.parametrize(("value", "expected"), [("true", "note"), ("false", "error")])
def test_an_ignored_grant_that_holds_anyway_is_a_note(found, value, expected):
    files = prompted_agent("Help.", f"permissions: {{read: true, write: {value}}}")
    assert severities(found(files, "restriction-ignored")) == [expected]


@pytest.mark.parametrize(("prompt", "expected"), [("Write `PLAN.md`.", "note"), ("Go.", "warning")])
def test_instructions_may_list_a_file_that_is_still_to_be_written(found, prompt, expected):
    files = prompted_agent(prompt) | {CONFIG: {"instructions": ["PLAN.md"]}}
    assert severities(found(files, "path-matches-nothing")) == [expected]


def test_a_rule_that_never_matched_is_not_erased(found):
    config = {
        "mcp": {"shop": {"type": "remote", "url": "https://example.com"}},
        "permission": {"shop_order.cancel": "ask"},
    }
    files = prompted_agent("Help.", "permission: {shop_*: allow}") | {CONFIG: config}
    assert found(files, "deny-erased") == []
    [group] = found(files, "unknown-permission")
    assert group.severity == "warning"
    assert "`shop_order_cancel`" in group.finding.fix


TOOL = "{ description: 'x', execute() {} }"


@pytest.mark.parametrize(
    ("check", "files"),
    [
        ("script-broken", {".opencode/tools/a.ts": f"export const b = {TOOL}, c = {TOOL}"}),
        ("idle-key", {CONFIG: {"skills": {"deploy": "a.md", "review": "b.md"}}}),
        (
            "permission-never-wins",
            prompted_agent("Go.", "tools: {write: false, edit: false}\npermission: {edit: ask}"),
        ),
    ],
)
def test_one_cause_is_one_finding(found, check, files):
    [group] = found(files, check)
    assert len(group.members) == 2


@pytest.mark.parametrize(
    ("files", "is_noted"),
    [
        (prompted_agent("1. If tables change, hand the work to @schema."), True),
        ({".opencode/agents/subagents/ui.md": "1. If tables change, route to @schema."}, True),
        (command("Use these:\n\n- **Explore agent** - finds prior art", "subtask: true"), True),
        (command("Use these:\n\n- **Explore agent** - finds prior art"), False),
        (prompted_agent("Never delegate to @schema."), False),
        (prompted_agent("Hand the work to @schema.") | {CONFIG: {"subagent_depth": 2}}, False),
    ],
)
def test_a_hand_off_from_a_subagent_is_noted(found, files, is_noted):
    groups = found(files | prompted_agent("Help.", name="schema"), "idle-delegation")
    assert severities(groups) == ["note"] * is_noted


@pytest.mark.parametrize(
    ("template", "generation", "is_noted"),
    [
        ("- If it is PHP, invoke @php-dev.\n- If it is Go, invoke @go-dev.", "1.19.5", True),
        ("- If it is PHP, invoke @php-dev.\n- If it is Go, invoke @go-dev.", "2.2.5", False),
        ("- If it is PHP, invoke `php-dev`.\n- If it is Go, invoke `go-dev`.", "1.19.5", False),
        ("Invoke @php-dev, then invoke @go-dev.", "1.19.5", False),
    ],
)
def test_mentions_offered_as_choices_all_start(found, template, generation, is_noted):
    files = command(template) | {"mkdocs-harness.yml": f"opencode_version: {generation}"}
    files |= prompted_agent("Help.", name="php-dev") | prompted_agent("Help.", name="go-dev")
    assert severities(found(files, "mentions-start-all")) == ["note"] * is_noted


@pytest.mark.parametrize(
    ("header", "is_noted"),
    [
        ('applyTo: "**/*.go"', True),
        ("globs: [src/**]", True),
        ('applyTo: "**"', False),
        ("globs: [src/**]\nalwaysApply: true", False),
    ],
)
def test_a_header_that_limits_a_rule_to_some_files_is_ignored(found, header, is_noted):
    files = {
        CONFIG: {"instructions": ["rules/*.md"]},
        "rules/go.md": f"---\n{header}\n---\nBe brief.",
    }
    assert severities(found(files, "idle-key")) == ["note"] * is_noted


@pytest.mark.parametrize(("number", "is_noted"), [(40, True), (4, False)])
def test_many_short_instructions_add_up(found, number, is_noted):
    files = {f"rules/{at}.md": STEPS for at in range(number)}
    groups = found(files | {CONFIG: {"instructions": ["rules/*.md"]}}, "long-instructions")
    assert [group.label for group in groups] == ["advice"] * is_noted
