"""Defects that someone finds by reading the files, each beside a harness that is sound."""

import pytest
from pieces import agent, config, prompted_agent, rules, skill

NO_EDIT = "permission: {edit: deny}"
NOTHING = "permission: {edit: deny, bash: deny}"
WORKERS = prompted_agent("Work.", name="a") | prompted_agent("Work.", name="b")


def primary(prompt, settings, name="critic"):
    return {f".opencode/agents/{name}.md": f"---\nmode: primary\n{settings}\n---\n{prompt}\n"}


def standing(text, **others):
    return {"AGENTS.md": text, ".opencode/opencode.json": {}, **others}


@pytest.mark.parametrize(
    ("check", "words", "faulty", "sound"),
    [
        (
            "false-read-only",
            "is denied `edit`, but has an open shell",
            prompted_agent("Look.", NO_EDIT),
            prompted_agent("Look.", "permission: {edit: deny, bash: ask}"),
        ),
        (
            "false-read-only",
            "can have another agent change files, such as `general`",
            primary("Look.", NOTHING),
            primary("Delegate the work to @general.", NOTHING),
        ),
        (
            "false-read-only",
            "is named as a reviewer",
            prompted_agent("Look.", NOTHING) | prompted_agent("Look.", name="reviewer"),
            prompted_agent("Look.", NOTHING)
            | prompted_agent("Look.", "permission: {edit: allow}", "reviewer"),
        ),
        (
            "idle-delegation",
            "is named or described as a leader of agents",
            prompted_agent("Lead.", name="release-orchestrator"),
            primary("Lead.", "", "release-orchestrator"),
        ),
        (
            "idle-delegation",
            "is named or described as a leader of agents",
            prompted_agent("Lead.", "description: Coordinates the other agents."),
            prompted_agent("Build.", "description: Knows agent orchestration libraries."),
        ),
        (
            "open-allow-list",
            "any command that no rule stops",
            agent('permission: {bash: {"psql *": allow, "pg_dump *": ask}}'),
            agent('permission: {bash: {"git *": ask, "git log *": allow}}'),
        ),
        (
            "absent-tool",
            "`profiler`",
            agent("tools: {profiler: true, list: true}"),
            agent("tools: {db_query: true, list: true}")
            | config(mcp={"db": {"type": "local", "command": ["db"]}}),
        ),
        (
            "skill-undescribed",
            "a template's `description`",
            skill("name: ship\ndescription: Replace with a description of the skill."),
            skill("name: ship\ndescription: TODO comments, and how we sort them."),
        ),
        (
            "accidental-block",
            "sets no `mode`",
            WORKERS | agent("description: Writes."),
            WORKERS | agent("mode: all"),
        ),
        (
            "agent-description",
            "has no `description`",
            agent("temperature: 0") | primary("Go.", "", "a") | primary("Go.", "", "b"),
            agent("mode: primary"),
        ),
        (
            "personal-path",
            "`AGENTS.md`",
            standing("The code is in /home/mkato/src/shop."),
            standing("Such as /home/user/src, or https://example.com/home/news/today."),
        ),
        (
            "unfilled-variable",
            "`docs/style.md`",
            standing("# Style\n\n@docs/style.md\n") | {"docs/style.md": "Be brief."},
            {"AGENTS.md": "@docs/style.md\n", "docs/style.md": "Be brief."}
            | config(instructions=["docs/style.md"]),
        ),
        (
            "unfilled-variable",
            "`$ARGUMENTS`",
            prompted_agent("Review $ARGUMENTS."),
            prompted_agent("A command's `$ARGUMENTS` is what was typed."),
        ),
        (
            "dead-path",
            "`npm run lint`",
            standing("Run `npm run lint`.") | {"package.json": {"scripts": {"lint:fix": "x"}}},
            standing("Run `npm run lint`.") | {"web/package.json": {"scripts": {"lint": "x"}}},
        ),
        (
            "dead-path",
            "`make check`",
            standing("Run `make check`.", Makefile="test:\n\ttrue\n"),
            standing("Run `make check`.", Makefile="include more.mk\ntest:\n\ttrue\n"),
        ),
        (
            "dead-path",
            "`docs/plan.md`",
            standing("Read `/docs/plan.md` first.") | {"docs/other.md": ""},
            standing("Read `/srv/docs/plan.md` first.") | {"docs/other.md": ""},
        ),
        (
            "dead-path",
            "`src/router.go`",
            prompted_agent("Read `src/router.go` first.") | {"src/main.go": ""},
            prompted_agent("Create `src/router.go`.") | {"src/main.go": ""},
        ),
        (
            "denied-need",
            "counts on `git diff`",
            prompted_agent("The scope is whatever git diff shows.", NOTHING),
            prompted_agent("You cannot run git diff.", NOTHING),
        ),
        (
            "denied-need",
            "speaks of writing files",
            prompted_agent("You may update the documentation.", NOTHING),
            prompted_agent("## You cannot\n\n- Update the documentation", NOTHING),
        ),
        (
            "wrong-default-agent",
            "`orchestrator` leads the other agents",
            primary("Lead.", "", "orchestrator"),
            primary("Lead.", "", "orchestrator") | config(default_agent="orchestrator"),
        ),
        (
            "unenforced-ban",
            "`build` can run `terraform apply` without asking",
            standing("Never run `terraform apply`."),
            {"AGENTS.md": "Never run `terraform apply`."} | rules(bash={"terraform *": "ask"}),
        ),
    ],
)
def test_it_is_a_note(assert_fires_only_on_the_fault, check, words, faulty, sound):
    assert_fires_only_on_the_fault(check, "note", words, faulty, sound)


@pytest.mark.parametrize(
    ("sentence", "lines"),
    [
        ("Never force-push.", ["git push --force"]),
        ("Do not commit or push unless the user asks.", ["git commit", "git push origin main"]),
        ("Don't push to `main`.", ["git push origin main"]),
        ("Always ask before committing.", ["git commit"]),
        ("NEVER auto-commit without approval.", ["git commit"]),
        ("Never commit secrets.", []),
        ("Never commit without running the tests.", []),
        ("Keep tokens in the vault, never commit.", []),
        ("You do not just commit code; you explain it.", []),
        ("## Example\n\nNever commit.", []),
    ],
)
def test_what_prose_alone_forbids(found, sentence, lines):
    groups = found(prompted_agent(sentence), "unenforced-ban")
    assert [one.finding.facts.calls[0].input for g in groups for one in g.members] == lines


ROUTES = "| Task | Agent |\n|---|---|\n| Pages | `web-dev` |\n"
LINKS = "---\nname: ship\ndescription: Ships.\n---\n- [a](a.md)\n- [b](b.md)\n- [c](c.md)\n"
SHIP = ".opencode/skills/ship/"


@pytest.mark.parametrize(
    ("check", "files", "expected"),
    [
        ("missing-target", primary(f"Route each task:\n\n{ROUTES}", ""), ["warning"]),
        ("missing-target", primary(f"**Example table** (adapt it):\n\n{ROUTES}", ""), []),
        ("broken-mention", prompted_agent("The [other one](other.md) does billing."), ["note"]),
        ("broken-mention", {f"{SHIP}SKILL.md": LINKS}, ["note"]),
        ("broken-mention", {f"{SHIP}SKILL.md": LINKS, f"{SHIP}d.md": "D."}, ["note"]),
        ("restriction-ignored", agent("permissions: {allow: [Bash]}"), ["note"]),
        ("restriction-ignored", agent("permissions: {allow: [Read], deny: [Bash]}"), ["error"]),
        (
            "frontmatter-lost",
            {".opencode/commands/archive/a.md": "\n---\nagent: plan\n---\n"},
            ["note"],
        ),
        ("near-miss-file", config() | {".opencode.json": {}}, ["note"]),
        (
            "path-matches-nothing",
            config(instructions=["docs/style.md"]) | {"install.sh": 'cp opencode.json "$1"'},
            ["note"],
        ),
        ("permission-never-wins", agent('tools: {bash: true}\npermission: {"bash *": ask}'), []),
        (
            "denied-need",
            prompted_agent("Delegate the fix to @build.", "permission: {task: deny}"),
            ["note"],
        ),
        (
            "deny-erased",
            rules(bash="ask", edit="ask", webfetch="ask")
            | agent("tools: {bash: true, edit: true, webfetch: true}"),
            ["warning", "note"],
        ),
    ],
)
def test_a_warning_has_a_consequence_and_a_cause_of_its_own(found, check, files, expected):
    assert [group.severity for group in found(files, check)] == expected
