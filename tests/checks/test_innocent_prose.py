"""Prose that looks like a fault gives no warning, while its plain twin does."""

import pytest
from pieces import prompted_agent


def skill(body, name="library"):
    text = f"---\nname: {name}\ndescription: Helps.\n---\n{body}\n"
    return {f".opencode/skills/{name}/SKILL.md": text}


@pytest.fixture
def warns(found):
    return lambda files, check: any(group.severity != "note" for group in found(files, check))


def cases(faults, innocent):
    pairs = [(text, True) for text in faults] + [(text, False) for text in innocent]
    return pytest.mark.parametrize(("text", "expected"), pairs)


@cases(
    [
        "Use the old-flow skill.",
        "Do not guess: load the `old-flow` skill.",
        "In OpenCode and in Claude Code, load the `old-flow` skill.",
        'Call `skill({ name: "old-flow" })`.',
        "Follow `.opencode/rules/style.md`.",
    ],
    [
        "The `old-flow` skill has the details.",
        "Never deploy without the `old-flow` skill.",
        "The `db-admin` agent reviews migrations.",
        "In Claude Code, use the `fast-search` agent.",
        "## Codex\n\nSpawn the `fast-search` agent.",
        "Use the `general-purpose` agent.",
        "Don't use the `old-flow` skill.",
        "不要使用 `old-flow` 技能。",
        "The build runs on the `linux-large` agent.",
        "A `pdf-editor` skill might hold a script.",
        "Use the `deep-research` skill if you have it.",
        "## Changelog\n\n- The `perf-audit` skill",
        "Adapted from the `bug-hunt` skill.",
        'People say "use the `pdf-tools` skill".',
        "Put project rules in `.opencode/rules/project.md`.",
        "Link each entry as [Title](path/to/page.md).",
    ],
)
def test_a_missing_name(warns, text, expected):
    assert warns(prompted_agent(text), "broken-mention") == expected


def test_a_skill_may_name_one_that_another_assistant_has(found):
    (group,) = found(skill("Load the `old-flow` skill."), "broken-mention")
    assert group.severity == "note"


def test_a_guide_to_writing_skills_makes_up_its_names(warns):
    assert not warns(skill("The `pdf-tools` skill is short.", "skill-creator"), "broken-mention")


@cases(
    ["For schemas, delegate to the `db-admin` agent."],
    ["## Cursor\n\nFor schemas, delegate to the `db-admin` agent."],
)
def test_a_route_to_a_missing_agent(warns, text, expected):
    assert warns({"AGENTS.md": text} | prompted_agent("Help."), "missing-target") == expected


@cases(
    [
        "You must always run `make test`.",
        "Read the diff and run `make test`.",
        "Make sure to run `make test`.",
        "Before you finish, run `make test`.",
        "Check the tree with `git status`.",
    ],
    [
        "The author will run `make test` afterwards.",
        "Flag scripts that use `curl -k`.",
        "We use `cargo fmt` for formatting.",
        "Include steps to run `make test` in the plan.",
        "## Template\n\n1. Run `npm install`\n2. Run `npm start`",
        "Did you run `make test`?",
        "In Claude Code, use the `bash` tool.",
        "Other agents use the `bash` tool.",
    ],
)
def test_a_denied_step(found, text, expected):
    groups = found(prompted_agent(text, "permission: {bash: deny}"), "denied-need")
    assert any(one.finding.bars_a_fix for one in groups) == expected


@cases(
    [
        "You are a read-only code reviewer.",
        "You are read-only: review, then report.",
        "You operate in read-only mode.",
        "## Plan mode\n\nYou are read-only.",
    ],
    [
        "You work with read-only database credentials.",
        "You run read-only queries against production.",
        "You are read-only on production.",
        "## Audit mode\n\nYou are read-only.\n\n## Fix mode\n\nApply the fixes.",
        "## Generated code\n\nDo not edit files.",
        'Start its prompt with "You are a read-only agent."',
        "You are read-only. Save the report to `REPORT.md`.",
    ],
)
def test_read_only_in_a_prompt(warns, text, expected):
    assert warns(prompted_agent(text), "false-read-only") == expected


@cases(
    ["Read-only security auditor.", "Fast read-only explorer.", "Reviews code (read-only)."],
    [
        "Creates a read-only user for the database.",
        "Builds dashboards (read-only SQL).",
        "Implements after a read-only review.",
        "Delegates to read-only research agents.",
    ],
)
def test_read_only_in_a_description(warns, text, expected):
    assert warns(prompted_agent("Go.", f"description: {text}"), "false-read-only") == expected


@cases(
    ["The default agent is `plan`."],
    [
        "`plan` is the default agent in Cursor.",
        'Add `"default_agent": "plan"` to your config.',
        "`--mode` takes `plan` (default) or `apply`.",
        "## Example\n\nDefault agent: `plan`",
    ],
)
def test_a_default_agent(warns, text, expected):
    assert warns({"AGENTS.md": text}, "wrong-default-agent") == expected


@cases(
    ["```bash\naws ec2 stop-instances --instance-ids i-0b7e41c9d2a85f306\n```"],
    [
        '```hcl\nsubnet_id = "subnet-0a9f83c1"\n```',
        "It returns:\n\n```\nname\nstate\ni-0b7e41c9d2a85f306\n```",
        "Block requests to 172.16.0.5.",
        "Never hard-code ids like `vpc-0a9f83c1`.",
    ],
)
def test_an_identifier(found, text, expected):
    assert bool(found(skill(text), "hard-coded-id")) == expected


def test_a_template_of_the_config_may_load_the_rules(warns):
    files = {"AGENTS.md": "Hi.", ".opencode/rules/style.md": "Be brief."}
    assert warns(files, "unloaded-rule")
    assert not warns(files | {"config/opencode.json.example": "{}"}, "unloaded-rule")


def test_the_result_of_a_misspelt_key_is_no_second_warning(warns):
    files = prompted_agent("You are read-only.", "permissions: {edit: deny}")
    assert warns(files, "restriction-ignored")
    assert not warns(files, "false-read-only")
    files = prompted_agent(
        "Save it to `plan.md`.", "permission: {edit: deny, write: {plan.md: allow}}"
    )
    assert warns(files, "unknown-permission")
    assert not warns(files, "denied-need")


@cases(["## Steps"], ["## References"])
def test_a_bibliography_sends_no_model_anywhere(warns, text, expected):
    notes = {".opencode/notes/ui.md": f"{text}\n\n- [The guide](guide.md)"}
    assert (
        warns(prompted_agent("Read `.opencode/notes/ui.md`.") | notes, "broken-mention") == expected
    )


@cases(
    ["Do not modify any file.", "Never edit files."],
    ["Never edit the build file.", "Do not change the test files.", "Don't modify the file."],
)
def test_a_ban_on_changing_one_thing(warns, text, expected):
    assert warns(prompted_agent(text), "false-read-only") == expected


@cases(
    [
        "Use the `webfetch` tool.",
        "Use the `webfetch` tool to get the page or the feed.",
        "Use the `webfetch` tool or the `websearch` tool.",
    ],
    [
        "Use the `webfetch` tool or your own knowledge.",
        "Use the `webfetch` tool (or ask for a copy) to get the page.",
        "用 `webfetch` 工具（或请用户粘贴）获取页面。",
    ],
)
def test_a_step_with_another_way(found, text, expected):
    files = prompted_agent(text, "permission: {webfetch: deny, websearch: deny}")
    assert any(one.finding.bars_a_fix for one in found(files, "denied-need")) == expected


TEMPLATE = "```markdown\n# Title\n\n```sh\nmake\n```\n\n```sh\nmake all\n```\n\n{}\n```\n\n{}\n\n"
UNCLOSED = "```markdown\n```mermaid\ngraph TD\n```\n"
LINK = "For the options, see [Options](docs/options.md)."


@cases(
    [
        "Follow `.opencode/rules/style.md`:\n```sh\nmake\n```",
        "See `.opencode/rules/style.md`:\n```sh\nmake\n```",
        TEMPLATE.format("", LINK),
    ],
    [
        "`.opencode/agents/poet.md`:\n```yaml\nmode: subagent\n```",
        "**File:** `.opencode/commands/greet.md`\n\n```\nSay hello.\n```",
        "### `.opencode/commands/greet.md`\n\n```\nSay hello.\n```",
        TEMPLATE.format(LINK, "") + UNCLOSED,
    ],
)
def test_a_path_in_a_tutorial_or_template(found, warns, text, expected):
    assert warns(skill(text), "broken-mention") == expected
    assert expected or not found(skill(text), "dead-path")
