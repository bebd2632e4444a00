"""What happens before the model reads a command, and what a model is never able to reach."""

import pytest
from mkdocs_harness.checks.report import report
from pieces import COMMAND, SETTINGS, agent, config, prompted_agent, rules, skill

LONG = "Each release has its own notes on what was changed and why.\n" * 600
LEAD = ".opencode/agents/lead.md"
WORKERS = prompted_agent("Work.", name="coder") | prompted_agent("Work.", name="tester")
DELEGATOR = agent("mode: all\ndescription: Delegates small tasks", LEAD)
CRITIC = prompted_agent("Work.", "permission: {edit: deny}", "critic")
SCRIPT = "export default { description: 'Counts', args: {}, execute() {} }\n"
TOOL = config() | {".opencode/tools/count.ts": SCRIPT}


def lead(allowed):
    return agent(f'mode: primary\npermission: {{task: {{"*": deny, {allowed}}}}}', LEAD)


def server(**keys):
    return config(mcp={"tickets": {"type": "remote", "url": "https://example.com/mcp", **keys}})


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("git commit -am done", "change"),
        ("npm test && npm publish", "change"),
        ("date > state/last.txt", "change"),
        ("git tag v1", "change"),
        ("git show <commit>", "blank"),
        ("git log $1..HEAD", "arguments"),
        ('grep -rn "$ARGUMENTS" src', "arguments"),
        ("git tag --list", None),
        ("git status 2>/dev/null > /dev/null", None),
        ("jq '.[] | select(.age > 3)' a.json", None),
        ("echo 'git push <remote>'", None),
    ],
)
def test_a_shell_line_runs_first(found, line, cause):
    groups = found({COMMAND: f"If all is well:\n\n!`{line}`\n"}, "early-shell-line")
    assert [one.finding.cause for one in groups] == [cause] * bool(cause)


@pytest.mark.parametrize(
    ("text", "causes"),
    [
        ("Sum up @NOTES.md briefly.", ["inlined"]),
        ("!`cat ./NOTES.md`", ["inlined"]),
        ("!`git status && cat a.txt NOTES.md 2>/dev/null || true`", ["inlined"]),
        ("!`cat NOTES.md | head -20`", []),
        ("Read the top of `NOTES.md`.", []),
        (LONG, ["command"]),
    ],
    ids=lambda one: str(one)[:20],
)
def test_a_command_counts_with_what_it_takes_in(found, text, causes):
    groups = found({COMMAND: text, "NOTES.md": LONG}, "huge-prompt")
    assert [one.finding.cause for one in groups] == causes


@pytest.mark.parametrize(
    ("check", "words", "faulty", "sound"),
    [
        ("huge-prompt", "`helper`", prompted_agent(LONG), prompted_agent("Work.")),
        (
            "unreached-agent",
            "`tester`",
            WORKERS | lead("coder: allow"),
            WORKERS | lead("coder: allow") | {COMMAND: "---\nagent: tester\n---\nTest.\n"},
        ),
        (
            "unreached-agent",
            "`coder`",
            WORKERS | lead("test*: ask"),
            WORKERS | lead("test*: ask") | agent("mode: primary"),
        ),
        (
            "unreached-agent",
            "hidden from people",
            agent("mode: primary\nhidden: true"),
            agent("mode: primary\nhidden: true") | {".github/workflows/a.yml": "agent: dev"},
        ),
        (
            "unreached-agent",
            "play `critic`",
            CRITIC | {COMMAND: 'Use `subagent_type: "general"`, as in .opencode/agents/critic.md'},
            CRITIC | {COMMAND: 'Use `subagent_type: "critic"`, as in .opencode/agents/critic.md'},
        ),
        (
            "absent-tool",
            "No agent may use",
            {"opencode.json": server()["opencode.json"] | {"tools": {"tickets*": False}}},
            {"opencode.json": server()["opencode.json"] | {"tools": {"tickets*": False}}}
            | agent("tools: {tickets_search: true}"),
        ),
        (
            "denied-need",
            "speaks of writing files",
            prompted_agent("Escribe un archivo con el informe.", "permission: {edit: deny}"),
            prompted_agent("Escribe un resumen de los archivos.", "permission: {edit: deny}"),
        ),
        (
            "unfilled-variable",
            "`TICKETS_KEY`",
            server(headers={"Authorization": "Bearer ${TICKETS_KEY}"}),
            server(headers={"Authorization": "Bearer {env:TICKETS_KEY}"}),
        ),
        (
            "unfilled-variable",
            "`{{args}}`",
            {COMMAND: "Run `pytest {{args}}`."},
            {COMMAND: "Find `{{args}}` in the template $1."},
        ),
        ("unfilled-variable", "`!git diff`", {COMMAND: "!git diff\n"}, {COMMAND: "!`git diff`\n"}),
        (
            "absent-tool",
            "`/go`",
            prompted_agent("1. Build it.\n2. Run `/go` to finish.") | {COMMAND: "Go."},
            prompted_agent("Ask the user to run `/go`.") | {COMMAND: "Go."},
        ),
        (
            "absent-tool",
            "`tickets`",
            prompted_agent("Bugs are in the `tickets` MCP server."),
            prompted_agent("Bugs are in the `tickets` MCP server.") | server(),
        ),
        (
            "unusable-model",
            "does not define the provider `ollama`",
            config(model="ollama/small"),
            config(model="ollama/small", provider={"ollama": {"name": "Ollama"}}),
        ),
        (
            "agent-without-prompt",
            "`critic`",
            config(agent={"critic": {"mode": "primary", "description": "Reviews."}}),
            config(agent={"fast": {"mode": "primary", "description": "Quick.", "model": "a/b"}}),
        ),
        (
            "broken-mention",
            "`root-cause`",
            agent() | {"AGENTS.md": "## Our skills\n\n- `root-cause`: bugs\n- `ship`: releases\n"},
            agent() | {"AGENTS.md": "## A skill's record\n\n- `run_id`: text\n- `cost`: number\n"},
        ),
        (
            "dead-path",
            "`bin/set-up`",
            prompted_agent("First run `./bin/set-up --all`.") | {"bin/lint": ""},
            prompted_agent("First run `./bin/set-up --all`.") | {"bin/set-up": ""},
        ),
        (
            "dead-path",
            "`STYLE.md`",
            prompted_agent("Read `STYLE.md` before you start."),
            prompted_agent("Read `STYLE.md` before you start.") | {COMMAND: "Write `STYLE.md`."},
        ),
        (
            "dead-path",
            "`pnpm db:seed`",
            prompted_agent("Run `pnpm db:seed`.") | {"package.json": {"scripts": {"db:up": "x"}}},
            prompted_agent("Run `pnpm install`.") | {"package.json": {"scripts": {"db:up": "x"}}},
        ),
        (
            "dead-path",
            "`tools/seed.ts`",
            prompted_agent("## Data\n\n```sh\nnpx tsx tools/seed.ts 2>&1\n```") | {"tools/a": ""},
            prompted_agent("## Example\n\n```sh\nnpx tsx tools/seed.ts\n```") | {"tools/a": ""},
        ),
        (
            "dead-path",
            "starts `mcp/main.py`",
            config(mcp={"own": {"type": "local", "command": ["python", "./mcp/main.py"]}}),
            config(mcp={"own": {"type": "local", "command": ["python", "./mcp/main.py"]}})
            | {"mcp/main.py": ""},
        ),
        (
            "path-matches-nothing",
            "no clone has",
            server(headers={"Key": "{file:key.txt}"}) | {".gitignore": "key.txt"},
            server(headers={"Key": "{env:KEY}"}) | {".gitignore": "key.txt"},
        ),
        (
            "absent-tool",
            "`Agent`",
            prompted_agent("Subagents (the `Agent` tool) are for searches."),
            prompted_agent("Extend the `Agent` class."),
        ),
        (
            "idle-delegation",
            "`lead`",
            DELEGATOR | {COMMAND: "Delegate to the `lead` agent."},
            DELEGATOR,
        ),
        (
            "plugin-lost-on-other-version",
            "custom tool `count`",
            TOOL,
            TOOL | {SETTINGS: "opencode_version: 1.19.5"},
        ),
        (
            "primary-as-subagent",
            "`lead`",
            agent("mode: primary", LEAD) | {COMMAND: "Delegate the plan to the `lead` agent."},
            agent("mode: all", LEAD) | {COMMAND: "Delegate the plan to the `lead` agent."},
        ),
    ],
)
def test_a_note(found, mended, check, words, faulty, sound):
    (group,) = found(faulty, check)
    assert group.severity == "note"
    assert words in group.finding.message
    assert found(sound, check) == []
    assert mended(faulty).keys() == faulty.keys()


@pytest.mark.parametrize(
    ("check", "files"),
    [
        ("idle-key", server(enabled=False, header={"a": "b"})),
        ("defined-twice", config(command={"go": {"template": "Tidy up."}}) | {COMMAND: "Ship it."}),
        ("permission-never-wins", rules(write={"docs/*": "allow", "*": "deny"})),
        ("permission-never-wins", agent("tools: {write: false}\npermission: {edit: ask}")),
        ("unusable-model", agent("model: __MODEL__")),
        ("false-read-only", prompted_agent("## `fetch_logs`\n\n- **Access:** Read-only")),
        (
            "denied-need",
            prompted_agent("See the **Edit → update** list in `A.md`.", "permission: {edit: deny}"),
        ),
        ("deny-erased", rules(**{"*": "allow"}) | skill()),
    ],
)
def test_what_is_of_little_effect_is_no_warning(found, check, files):
    assert {group.severity for group in found(files, check)} <= {"note"}


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [("*.{pem,key}", ["warning"]), ("*[Ss]ecret*", ["warning"]), ("app/[id]/*", [])],
)
def test_a_pattern_has_no_choices(found, pattern, expected):
    groups = found(rules(read={pattern: "deny"}), "pattern-cannot-match")
    assert [group.severity for group in groups] == expected


def test_a_hole_comes_before_a_needless_question(analysed):
    files = rules(bash={"ls *": "allow", "*": "ask"}) | prompted_agent("You are read-only.")
    order = [group.check.id for group in report(analysed(files)).first_to_fix()]
    assert order == ["false-read-only", "permission-never-wins"]
