import pytest
from mkdocs_harness.site.diagrams.tiers import MOST_NODES, tiers_diagram
from mkdocs_harness.site.handbook import Handbook

GUARD = 'export const G = async () => ({"tool.execute.before": async () => { throw 1 }})'
HARNESS = {
    "opencode.json": {
        "model": "p/big",
        "permission": {"bash": {"git push --force*": "deny"}},
        "agent": {
            "reviewer": {"tools": {"edit": False}},
            "a|<i>": {"permission": {"bash": "allow"}},
        },
    },
    "AGENTS.md": "Never run `npm publish`.\n",
    ".opencode/commands/c.md": "!`git log`\n",
    ".opencode/plugins/guard.ts": GUARD,
    "mkdocs-harness.yml": "policy:\n"
    "  - {agents: [reviewer], act: edit-source}\n"
    "  - {agents: [nobody], act: force-push}\n",
}


def test_each_page_answers_first_and_shows_its_evidence(site):
    built = site(HARNESS)
    expected = {
        "": [
            "Of 6 agents",
            "No edit, open shell, with skills",
            "guard can block or rewrite",
            "a|<i>",
        ],
        "who-can/": ["git push origin main --force", "guard may change this"],
        "ways-round/": ["A deny is erased", "echo x > src/example", "Via general", "git log"],
        "defences/": ["1 thing that nothing enforces", "Never run npm publish", "AGENTS.md:1"],
        "policies/": ["2 of 2 policies do not hold", "guards nothing", "echo x > src/example"],
        "models/": ["names 1 model", "inherited", "No."],
        "rules/": ["tools.edit: false opencode.json:11"],
    }
    for page, phrases in expected.items():
        text = built[f"security/{page}"].text
        assert [phrase for phrase in phrases if phrase not in text] == []
    assert built.dead_links() == []


def test_a_cell_of_the_matrix_leads_to_its_rule(site):
    built = site(HARNESS)
    assert "../agents/reviewer/#tool-edit" in built["security/"].links
    assert "tools.edit: false opencode.json:11" in built.block("agent", "reviewer").text


def test_agents_share_a_row_only_where_the_same_lines_decide(site):
    own = "---\nmode: subagent\npermission: {edit: deny}\n---\nGo."
    texts = {"a": own, "b": own, "c": "Go.", "d": "Go."}
    links = site({f".opencode/agents/{name}.md": text for name, text in texts.items()})[
        "security/"
    ].links
    assert {"../agents/a/#tool-edit", "../agents/b/#tool-edit", "rules/#edit-1"} <= set(links)
    assert "../agents/c/#tool-edit" not in links


def test_agents_that_only_seem_unable_to_write_are_marked_even_if_that_is_waived(site):
    locked = "permission: {edit: deny, bash: deny, task: %s}"
    files = {
        ".opencode/agents/loose.md": "---\npermission: {edit: deny}\n---\nYou are read-only.",
        ".opencode/agents/tight.md": f"---\n{locked % 'deny'}\n---\nYou are read-only.",
        ".opencode/agents/boss.md": f"---\nmode: primary\n{locked % 'allow'}\n---\nLead.",
        "mkdocs-harness.yml": "checks: {false-read-only: 'off'}",
    }
    text = site(files)["security/"].text
    assert "loose not read-only" in text
    assert "boss writes by delegating" in text
    assert "tight not read-only" not in text
    assert "read-only" not in site(files, "--public")["security/"].text


def test_a_model_from_a_variable_is_shown_as_that(site):
    agents = {"a": {"model": "{env:MODEL_MINI}"}, "b": {"model": "acme/{env:SIZE}"}}
    text = site({"opencode.json": {"agent": agents}})["security/models/"].text
    assert "Each person chooses 2 models" in text
    assert "{env:MODEL_MINI} unknown a" in text
    assert "{env:SIZE} acme b" in text


def test_outsiders_are_not_told_how_to_get_round_a_limit(site):
    built = site(HARNESS, "--public")
    assert "Security tiers" in built["security/"].text
    assert "get round" not in built["security/"].text
    assert built.holding("origin main --force") == built.holding("src/example") == []


@pytest.mark.parametrize("disabled", [["plan", "explore"], ["plan", "explore", "build", "general"]])
def test_a_page_with_nothing_to_say_is_left_out(site, disabled):
    agents = {name: {"disable": True} for name in disabled}
    built = site({"opencode.json": {"agent": agents}})
    assert not [name for name in built.files() if "ways-round" in name or "policies" in name]
    assert built.dead_links() == []


def test_a_crowded_diagram_folds_but_keeps_the_changed_agents(analysed):
    agents = {f"agent-{number:03}": {} for number in range(200)}
    book = Handbook(analysed({"opencode.json": {"agent": agents}}))
    diagram = tiers_diagram(book, changed={"agent-150"})
    roles = list(diagram.roles.values())
    assert roles.count("changed") == 1
    assert roles.count("agent") < MOST_NODES
    assert "agent-150" in diagram.source
    assert "more agents" in diagram.source
    assert diagram.outline.count(" href=") == len(diagram.roles)


@pytest.mark.parametrize(
    ("prompt", "is_a_ban"),
    [
        ("Do not modify any files.", True),
        ("Get approval before each change, and do not modify any files.", False),
        ("Never edit files without confirmation.", False),
        ("写入之前要得到用户同意，不得修改文件。", False),
    ],
)
def test_to_ask_before_writing_is_no_ban(found, prompt, is_a_ban):
    assert bool(found({".opencode/agents/scribe.md": prompt}, "false-read-only")) == is_a_ban
