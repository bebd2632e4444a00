"""A finding names the real cause, and warns only where the fault changes what happens."""

import pytest
from mkdocs_harness.checks.report import report
from pieces import AGENT, COMMAND, SKILL, agent, config, prompted_agent, rules, skill

MATTER = "---\nname: dev\ndescription: Reviews.\npermission:\n  edit: deny\n---\n"
BANNERS = [
    "> Read the handbook first.\n\n",
    "# Reviewer\n",
    "<!-- kept in step by a script -->\nCopyright Acme\r\n\r\n",
    "\ufeff// dev.md\n",
]


def severities(groups):
    return [group.severity for group in groups]


@pytest.mark.parametrize("opencode", [1, 2])
@pytest.mark.parametrize("banner", [*BANNERS, "```markdown\n"])
def test_a_banner_above_frontmatter_is_one_finding(analysed, banner, opencode):
    text = f"{banner}{MATTER}You are a read-only reviewer.\n"
    groups = report(analysed({AGENT: text, SKILL: text, COMMAND: text}, opencode)).groups
    [error] = [one for one in groups if one.severity == "error"]
    assert (error.check.id, len(error.members)) == ("frontmatter-lost", 3)
    assert "none of its settings or restrictions" in error.finding.message
    assert [one.check.id for one in groups if one.severity == "warning"] == []


@pytest.mark.parametrize(
    "text",
    [
        f"Write each agent like this:\n\n{MATTER}",
        f"Make an agent.\n\n```\n{MATTER}```\n",
        "Review.\n\n---\nNote: be brief.\n---\n",
    ],
)
def test_a_sample_or_a_rule_is_no_frontmatter(found, text):
    assert found({COMMAND: text}, "frontmatter-lost") == []


@pytest.mark.parametrize("banner", BANNERS)
def test_the_fix_moves_the_banner_below(mended, found, banner):
    files = mended({AGENT: f"{banner}{MATTER}Work.\n"}, unsafe=False)
    assert files[AGENT].removeprefix("\ufeff").startswith(MATTER)
    assert banner.strip("\ufeff\r\n") in files[AGENT]
    assert found(files, "frontmatter-lost") == []


def test_settings_below_a_banner_are_withheld_like_any(analysed):
    text = "# Dev\n---\ndescription: Helps.\noptions:\n  pass: plumtree\n---\nWork.\n"
    assert "plumtree" not in analysed({AGENT: text}).harness.agents["dev"].text.content


@pytest.mark.parametrize(
    ("settings", "expected", "advice"),
    [
        ("skill: docs/review.md", [], ""),
        ("edit: deny", ["warning"], "indented"),
        ("edit: false", ["warning"], "such as `edit: deny`"),
        ("permissions: {edit: deny}\ntools: {edit: false}", ["note"], ""),
        ("permissions: {edit: deny, bash: ask}\ntools: {edit: false}", ["error"], ""),
    ],
)
def test_an_ignored_key_is_judged_by_its_value(found, settings, expected, advice):
    groups = found(agent(settings), "restriction-ignored")
    assert severities(groups) == expected
    assert all(advice in one.finding.fix for one in groups)


def template(text):
    body = "Run the tests.\nThen tag the commit.\nThen publish the package.\n"
    return config(command={"go": {"template": text}}) | {COMMAND: body}


def readme(text):
    return {"README.md": text}


ROUTED = agent("agent: atlas", COMMAND)
INNER = {".opencode/AGENTS.md": "Be brief.\n"}
FLAT = ".opencode/skills/overview.md"
NO_TASK = "permission: {task: deny}"
FIXER = prompted_agent("Fix.", name="fixer")
MAY_DELEGATE = agent("mode: subagent\npermission: {task: allow}")
ENV = {".env": ""}


@pytest.mark.parametrize(
    ("check", "files", "expected"),
    [
        ("defined-twice", template("Release it."), ["note"]),
        ("defined-twice", template(f"Follow @{COMMAND}.\n\n$ARGUMENTS"), ["note"]),
        ("defined-twice", template("Release it.\nNever on a Friday."), ["note"]),
        ("near-miss-file", {FLAT: "# All skills\n"} | skill(), ["note"]),
        ("near-miss-file", {FLAT: "# Deploying\n"}, ["warning"]),
        ("near-miss-file", skill() | skill("name: b\ndescription: B.", FLAT), ["warning"]),
        ("near-miss-file", skill() | skill(path=".opencode/bundle/ship/SKILL.md"), ["note"]),
        ("near-miss-file", INNER, ["warning"]),
        ("near-miss-file", INNER | {"AGENTS.md": "Read `.opencode/AGENTS.md`."}, ["note"]),
        ("near-miss-file", INNER | {"setup.sh": "cp -r .opencode/* ~/.config/opencode"}, ["note"]),
        ("near-miss-file", INNER | {"setup.sh": "npm ci"}, ["warning"]),
        ("near-miss-file", {"AGENT.md": "Old.\n", "CLAUDE.md": "New.\n"}, ["note"]),
        ("path-matches-nothing", config(instructions=[".cursor/rules/*.md"]), ["note"]),
        ("path-matches-nothing", config(instructions=[".opencode/rules/*.md"]), ["warning"]),
        ("missing-target", ROUTED | readme("The plugin gives us `atlas`."), ["note"]),
        ("missing-target", ROUTED | readme("Ask `atlas`.\nWe have a plugin."), ["error"]),
        ("broken-mention", prompted_agent('Call `task(subagent_type="best-agent-id")`.'), []),
        ("broken-mention", prompted_agent('Call `task(subagent_type="db-admin")`.'), ["warning"]),
        ("denied-need", FIXER | prompted_agent("Hand off to @fixer.", NO_TASK), []),
        ("denied-need", FIXER | prompted_agent("Invoke @fixer.", NO_TASK), ["note"]),
        ("false-read-only", prompted_agent("Presets.\n\n**Read-only**\n```\nedit: deny\n```"), []),
        ("deny-erased", ENV | rules(read="allow", bash="allow"), ["note"]),
        ("deny-erased", ENV | rules(read="allow", bash="ask"), ["warning"]),
        ("open-allow-list", rules(bash={"ls *": "allow"}), ["note"]),
        ("open-allow-list", rules(edit={"*": "ask", "docs/*": "allow"}), []),
        ("dead-path", config() | {"AGENTS.md": "- [Style](STYLE.md) - how we write\n"}, ["note"]),
        ("dead-path", config() | {"AGENTS.md": "- [Style](STYLE.md)\n", "STYLE.md": "x"}, []),
        ("absent-tool", prompted_agent('```\nsend_work(\n  subagent_type="plan")\n```'), ["note"]),
        ("absent-tool", prompted_agent('```\nsend_work(queue="a")\n```'), []),
        ("idle-delegation", MAY_DELEGATE, ["note"]),
        ("idle-delegation", MAY_DELEGATE | config(subagent_depth=2), []),
        ("idle-delegation", agent("mode: all\npermission: {task: allow}"), []),
        ("unfilled-variable", {COMMAND: "Ticket: $TICKET_ID\n"}, ["note"]),
        ("unfilled-variable", {COMMAND: "Review {{args}}.\n"}, ["note"]),
        ("unfilled-variable", {COMMAND: "Review $ARGUMENTS, $1 and `$HOME`.\n"}, []),
        ("unfilled-variable", {COMMAND: "Call the branch BASE. Compare with $BASE.\n"}, []),
    ],
)
def test_severity_follows_effect(found, check, files, expected):
    assert severities(found(files, check)) == expected


def kit_skill(name, text="Work."):
    return {f".opencode/skills/{name}/SKILL.md": f"---\nname: {name}\ndescription: D.\n---\n{text}"}


def test_a_kit_may_name_its_own_skills_in_short(found):
    files = kit_skill("kit-lint") | kit_skill("kit-main", "Load the `lint` skill.")
    [group] = found(files, "broken-mention")
    assert group.severity == "note"
    assert "`kit-lint`" in group.finding.fix


def test_a_directive_in_a_skill_is_no_agent(analysed):
    files = kit_skill("schema", "Removals must go through `@obsolete` first.")
    assert [one for one in report(analysed(files)).groups if one.check.topic == "names"] == []


@pytest.mark.parametrize(("title", "expected"), [("Other agents", ["note"]), ("Words", [])])
def test_a_name_listed_among_real_agents(found, title, expected):
    listing = f"## {title}\n\n- **fixer / tester**: code\n- **cloud-admin**: hosting"
    files = FIXER | prompted_agent("Test.", name="tester") | prompted_agent(listing)
    assert severities(found(files, "broken-mention")) == expected
