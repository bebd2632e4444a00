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
        "": ["Of 6 agents", "No edit, open shell, skills", "guard can block or rewrite", "a|<i>"],
        "who-can/": ["git push origin main --force", "guard may change this"],
        "ways-round/": ["A deny is erased", "echo x > src/main.py", "Via general", "git log"],
        "defences/": ["1 thing that nothing enforces", "Never run npm publish", "AGENTS.md:1"],
        "policies/": ["2 of 2 policies do not hold", "guards nothing", "echo x > src/main.py"],
        "models/": ["names 1 model", "inherited", "No."],
        "rules/": ["tools.edit: false opencode.json:11"],
    }
    for page, phrases in expected.items():
        text = built[f"security/{page}"].text
        assert [phrase for phrase in phrases if phrase not in text] == []
    assert built.dead_links() == []


def test_a_cell_of_the_matrix_leads_to_its_rule(site):
    built = site(HARNESS)
    anchors = {link.partition("#")[2] for link in built["security/"].links if "rules" in link}
    assert {"edit-1", "edit-2", "bash-1"} <= anchors


def test_outsiders_are_not_told_how_to_get_round_a_limit(site):
    built = site(HARNESS, "--public")
    assert "Security tiers" in built["security/"].text
    assert "get round" not in built["security/"].text
    assert built.holding("origin main --force") == built.holding("src/main.py") == []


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
    assert diagram.links.keys() == diagram.roles.keys()
