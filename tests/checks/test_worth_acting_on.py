"""What a maintainer would shrug at is a note or nothing, and what one would look for is there."""

import pytest
from mkdocs_harness.checks.report import report
from pieces import COMMAND, agent, config, prompted_agent, rules


def severities(groups):
    return [group.severity for group in groups]


@pytest.mark.parametrize(
    ("prompt", "settings", "expected"),
    [
        ("Inputs: the ticket, the build logs (read-only).", "", []),
        ("Study how the queue drains, from the docs, read-only", "", []),
        ("## You cannot\n\n- Modify test code", "", []),
        ("Never write code.", "", ["note"]),
        ("Never modify files.", "permission: {edit: allow}", ["note"]),
        ("Never modify files.", "", ["warning"]),
        ("**Limits**: read-only.", "", ["warning"]),
        ("You are the gate for our merges - a read-only reviewer.", "", ["warning"]),
        ("Help.", "description: Audits the schema (read-only)", ["warning"]),
    ],
)
def test_a_read_only_claim_must_be_of_the_agent(found, prompt, settings, expected):
    assert severities(found(prompted_agent(prompt, settings), "false-read-only")) == expected


def test_a_step_that_a_dead_allow_was_meant_for_is_that_rules_finding(analysed):
    files = prompted_agent("Write the plan to `plans/a.md`.", "tools: {write: true, patch: false}")
    said = [one.check.id for one in report(analysed(files)).groups if one.severity != "note"]
    assert said == ["permission-never-wins"]


def test_one_deny_in_several_agents_is_one_finding(found):
    files = {}
    for name in ("a", "b"):
        files |= prompted_agent("Run `git diff` first.", "permission: {bash: deny}", name)
    [group] = found(files, "denied-need")
    assert len(group.members) == 2


def server(**keys):
    return {"type": "local", "command": ["x"], **keys}


@pytest.mark.parametrize(
    ("check", "files", "expected"),
    [
        ("deny-erased", agent("tools: {read: true}") | {".env.example": ""}, ["note"]),
        ("deny-erased", agent("tools: {read: true}") | {"api/.env": ""}, ["warning"]),
        ("deny-erased", rules(edit="allow"), ["warning"]),
        (
            "deny-erased",
            config(permission={"edit": "allow"}, agent={"plan": {"permission": {"edit": "deny"}}}),
            ["note"],
        ),
        ("idle-key", config(mcp={"a": server(env={})}), []),
        ("idle-key", config(mcp={n: server(env={"A": "b"}) for n in "ab"}), ["warning"]),
        ("idle-key", agent("escription: Goes.", COMMAND), ["note"]),
        ("idle-key", agent("escription: Goes."), ["warning"]),
        ("restriction-ignored", agent("tools: [tracker/create]", COMMAND), ["note"]),
        ("restriction-ignored", agent("permission: {bash: allow}", COMMAND), ["note"]),
        ("restriction-ignored", agent("permission: {bash: deny}", COMMAND), ["warning"]),
        ("frontmatter-lost", agent("a: [x] y", ".opencode/agents/template/new.md"), ["note"]),
        (
            "defined-twice",
            agent("description: Goes.", COMMAND)
            | config(command={"go": {"template": f"Do as {COMMAND} says."}}),
            [],
        ),
        ("unknown-permission", rules(tool={"a_*": "deny", "b_*": "deny"}), ["warning"]),
        ("missing-target", {"AGENTS.md": "Launch several `task` agents if it is large."}, []),
        ("open-allow-list", agent("tools: {read: true, grep: true}"), ["note"]),
        ("open-allow-list", agent("tools: {read: true, write: true, bash: true}"), []),
        ("open-allow-list", agent("tools: {read: true, bash: false}"), []),
        (
            "setting-overridden",
            agent("model: a/b") | config(agent={"dev": {"model": "a/c"}}),
            ["note"],
        ),
        ("setting-overridden", agent("model: a/b") | config(agent={"dev": {"model": "a/b"}}), []),
        (
            "setting-overridden",
            agent("permission: {bash: ask}")
            | config(agent={"dev": {"permission": {"bash": "deny"}}}),
            ["note"],
        ),
    ],
)
def test_severity(found, check, files, expected):
    assert severities(found(files, check)) == expected


def test_an_allow_that_starts_to_work_on_the_other_generation_is_a_note(found):
    files = agent('permission: {edit: deny, write: {"plans/*": allow}}')
    assert severities(found(files, "weaker-on-other-version")) == ["note"]


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("Read `guides/style.md` first.", ["guides/style.md"]),
        ("Run `bash ci/smoke.sh --fast`.", ["ci/smoke.sh"]),
        ("Our terms are in `docs/terms.md`.", ["docs/terms.md"]),
        ("Read `docs/setup.md` first.", []),
        ("Read `notes/api.md` first.", []),  # below a package
        ("Read `docs/terms.md` if it exists.", []),
        ("Read `docs/<topic>/terms.md`.", []),
        ("Write it to `out/plan.md`. Then read `out/plan.md`.", []),
        ("Read `.opencode/rules/gone.md`.", []),  # `broken-mention` has it
    ],
)
def test_a_dead_path(found, prompt, expected):
    files = prompted_agent(prompt) | {"docs/setup.md": "A.", "web/notes/api.md": "B."}
    groups = found(files, "dead-path")
    assert [one.finding.subject for group in groups for one in group.members] == expected


AUDITOR = prompted_agent("Help.", name="auditor")
FORGE = {"github": {"type": "remote", "url": "https://example.com/mcp"}}
NO_WRITING = "permission: {edit: deny, bash: deny}"


@pytest.mark.parametrize(
    ("check", "files", "expected"),
    [
        (
            "false-read-only",
            AUDITOR | {"AGENTS.md": "Ask @auditor, who is read-only."},
            ["warning"],
        ),
        (
            "false-read-only",
            AUDITOR | {"AGENTS.md": "Ask about the replica, which is read-only."},
            [],
        ),
        (
            "false-read-only",
            AUDITOR | {".opencode/README.md": "- `auditor`: read-only."},
            ["warning"],
        ),
        (
            "false-read-only",
            config(mcp=FORGE) | prompted_agent("You are read-only.", NO_WRITING),
            ["warning"],
        ),
        (
            "denied-need",
            prompted_agent("Use WebFetch to get the page.", "tools: {webfetch: false}"),
            ["note"],
        ),
        ("broken-mention", prompted_agent("Use the order_lookup tool first."), ["warning"]),
        ("broken-mention", prompted_agent("Use the `context7` tool first."), ["note"]),
        (
            "broken-mention",
            prompted_agent("Load the `tidy-up` skill.") | {"skills-lock.json": "{}"},
            ["note"],
        ),
        (
            "broken-mention",
            prompted_agent("The target may be:\n- A path: `.opencode/agents/chef.md`"),
            ["note"],
        ),
        (
            "unknown-permission",
            config(mcp={"team-wiki": server()}, tools={"team_wiki*": False}),
            ["warning"],
        ),
        (
            "unknown-permission",
            config(mcp={"team-wiki": server()}, tools={"team-wiki*": False}),
            [],
        ),
        ("absent-tool", prompted_agent("Get it with `mcp__desk__find`."), ["note"]),
        ("absent-tool", prompted_agent("In Claude Code, use AskUserQuestion."), []),
        ("absent-tool", prompted_agent("Get the design via the Figma MCP."), ["note"]),
        ("absent-tool", prompted_agent("Use any MCP server you have."), []),
        ("absent-tool", prompted_agent("Use the GitHub MCP.") | config(mcp=FORGE), []),
        (
            "absent-tool",
            prompted_agent("Call `desk_find`.") | config(mcp={"desk": server(enabled=False)}),
            ["note"],
        ),
        ("agent-description", agent(), ["note"]),
        ("agent-description", agent("mode: subagent\ndescription: Builds."), []),
        (
            "agent-description",
            agent("mode: subagent\ndescription: " + "Builds it. " * 300),
            ["note"],
        ),
    ],
)
def test_what_a_reader_of_the_harness_would_find(found, check, files, expected):
    assert severities(found(files, check)) == expected


@pytest.mark.parametrize(
    ("runner", "step", "expected"),
    [
        ("plan", "Add a regression test", ["note"]),
        ("build", "Add a regression test", []),
        ("plan", "Write a summary of the tests", []),
    ],
)
def test_a_step_that_asks_for_code_and_names_no_file(analysed, runner, step, expected):
    text = f"---\nagent: {runner}\n---\n1. Find the cause\n2. {step}\n3. Report back\n"
    analysis = analysed({COMMAND: text})
    groups = [one for one in report(analysis).groups if one.check.id == "denied-need"]
    assert severities(groups) == expected
