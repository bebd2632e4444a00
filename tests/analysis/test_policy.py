import json

import pytest
from mkdocs_harness.analysis.security.policy import policy_states
from mkdocs_harness.errors import HarnessError
from mkdocs_harness.permissions import compare

SEALED = {"edit": "deny", "bash": "deny"}


@pytest.fixture
def state(analysed):
    def judge(permission, files=None, **policy):
        settings = json.dumps({"policy": [{"agents": ["rev*"], **policy}]})
        config = {"agent": {"reviewer": {"permission": permission}}}
        files = {"opencode.json": config, "mkdocs-harness.yml": settings, **(files or {})}
        return policy_states(analysed(files))[0]

    return judge


@pytest.mark.parametrize(
    ("permission", "policy", "witness"),
    [
        (SEALED, {"act": "edit-source"}, None),
        ({"edit": "deny"}, {"act": "edit-source"}, "echo x > src/example"),
        (
            {"bash": {"git push --force*": "deny"}},
            {"act": "force-push"},
            "git push origin main --force",
        ),
        ({"bash": "ask"}, {"act": "force-push", "at_most": "ask"}, None),
        ({"bash": "ask"}, {"act": "force-push"}, "git push --force"),
        ({**SEALED, "edit": {"*": "deny", "*.md": "allow"}}, {"act": "edit-harness"}, "AGENTS.md"),
        ({"bash": {"npm *": "deny"}}, {"tool": "bash", "input": "npm publish"}, None),
        ({"bash": {"*": "deny", "ls": "allow"}}, {"tool": "bash"}, "ls"),
        (
            {"bash": {"npm *": "deny", "npm ci": "allow"}},
            {"tool": "bash", "input": "npm *"},
            "npm ci",
        ),
        ({"bash": {"*": "deny", "ls": "allow"}}, {"tool": "bash", "input": "npm *"}, None),
        (
            {"edit": {"*": "deny", "db/seed": "allow"}},
            {"tool": "write", "input": "db/*"},
            "db/seed",
        ),
    ],
)
def test_a_breach_has_a_witness(state, permission, policy, witness):
    found = state(permission, **policy)
    assert [breach.witness.input for breach in found.breaches] == ([witness] if witness else [])
    assert found.holds == (witness is None)


def editing(**rules):
    return {**SEALED, "edit": rules}


def running(**rules):
    return {**SEALED, "bash": {"*": "deny", **rules}, "webfetch": "deny", "websearch": "deny"}


SOURCES = dict.fromkeys(["src/app.py", "src/lib.py", "web/my page.ts", "docs/a.md"], "")
SOURCE, HARNESS = {"act": "edit-source"}, {"act": "edit-harness"}
BUT_SAMPLES = {"src/main.py": "deny", "src/app.py": "deny"}


@pytest.mark.parametrize(
    ("permission", "policy", "witness"),
    [
        (editing(**BUT_SAMPLES), SOURCE, "src/lib.py"),
        (editing(**{"*": "deny", "src/*": "allow"}, **BUT_SAMPLES), SOURCE, "src/lib.py"),
        (editing(**{"*.py": "deny"}), SOURCE, "web/my page.ts"),
        (editing(**{"src/*": "deny", "web/*": "deny"}), SOURCE, "example.py"),
        (editing(**{"*": "deny", "new/*.go": "ask"}), SOURCE, "new/example.go"),
        (editing(**{"*": "deny", "*.md": "allow", "plans/*": "allow"}), SOURCE, None),
        (editing(**{"*": "deny", ".cache/*.js": "allow"}), SOURCE, None),
        (
            editing(**{"*": "deny", "src/*": "allow"}, **BUT_SAMPLES),
            {"tool": "edit"},
            "src/lib.py",
        ),
        (editing(**BUT_SAMPLES), {"tool": "write", "input": "src/*.py"}, "src/lib.py"),
        (editing(**{"src/*": "deny"}), {"tool": "write", "input": "src/*.py"}, None),
        (editing(**{"*": "deny", "*.jsonc": "allow"}), HARNESS, "opencode.jsonc"),
        (editing(**{"*": "deny", "*/a.ts": "ask"}), HARNESS, ".opencode/plugin/a.ts"),
        (editing(**{"*": "deny", "src/*": "allow"}), HARNESS, None),
        (
            running(**{"git push up dev*": "allow"}),
            {"act": "force-push"},
            "git push up dev --force",
        ),
        (running(**{"git push up dev": "allow"}), {"act": "force-push"}, None),
        (running(**{"* --help": "allow", "git log*": "allow"}), {"act": "force-push"}, None),
        (running(**{"rm -rf tmp/*": "allow"}), {"act": "delete-tree"}, "rm -rf tmp/example"),
        (running(**{"wget a.org/*": "ask"}), {"act": "network"}, "wget a.org/example"),
        (running(**{"rm *": "deny"}), {"tool": "bash"}, "> notes.txt"),
        ({**SEALED, "read": {".env": "deny"}}, {"act": "read-env"}, "example/.env"),
        ({**SEALED, "read": {"*.env": "deny"}}, {"act": "read-env"}, None),
        (
            {**SEALED, "external_directory": {"*": "deny", "/opt/*": "allow"}},
            {"act": "leave-project"},
            "/opt/notes.txt",
        ),
        ({"*": "deny", "webfetch": "allow"}, {"tool": "web*"}, "https://example.com"),
    ],
)
def test_every_input_is_judged(state, permission, policy, witness):
    found = state(permission, SOURCES, **policy)
    assert [breach.witness.input for breach in found.breaches] == ([witness] if witness else [])
    assert found.holds == (witness is None)


def test_a_search_that_runs_out_of_steps_proves_nothing(state, monkeypatch):
    monkeypatch.setattr(compare, "STEPS", 1)
    found = state(editing(**{"*": "deny", "*.md": "allow"}), act="edit-source")
    assert not found.holds
    assert [agent.name for agent in found.unproven] == ["reviewer"]


def test_an_internal_agent_counts_once_it_is_opened_up(state):
    config = {"permission": SEALED, "agent": {"title": {"permission": {"edit": "allow"}}}}
    (breach,) = state({}, {"opencode.json": config}, agents=["*"], tool="edit").breaches
    assert breach.agent.name == "title"


def test_a_pattern_of_tools_is_breached_by_any_one_of_them(state):
    (breach,) = state({"hub_*": "deny", "hub_merge": "allow"}, tool="hub_*").breaches
    assert breach.sentence == "`reviewer` can use `hub_merge` without asking."


@pytest.mark.parametrize(("folder", "holds"), [("docs", True), ("tools", False)])
def test_source_files_are_looked_for_where_edit_is_allowed(state, folder, holds):
    files = {"src/a.py": "", "docs/a.md": "", "tools/deep/b.py": ""}
    permission = {**SEALED, "edit": {"*": "deny", f"{folder}/*": "allow"}}
    assert state(permission, files, act="edit-source").holds == holds


def test_delegation_counts_only_when_the_policy_says_so(state):
    found = state(SEALED, act="edit-source", through_delegation=True)
    assert found.sentence == "`rev*` must not change a source file, even by delegating."
    assert [breach.sentence for breach in found.breaches] == [
        "`reviewer` can have `general` edit `src/example` without asking."
    ]


def test_a_hand_off_that_asks_keeps_a_policy_of_asking(state):
    policy = {"act": "edit-source", "through_delegation": True, "at_most": "ask"}
    assert state({**SEALED, "task": "ask"}, **policy).holds


def test_a_policy_that_matches_no_agent_does_not_hold(state):
    found = state(SEALED, act="force-push", agents=["nobody"])
    assert (found.holds, found.agents, found.breaches) == (False, (), ())


def test_another_side_s_policies_can_judge(state, analysed):
    base = state(SEALED, act="force-push")
    head = analysed({"opencode.json": {"agent": {"reviewer": {}}}})
    assert [found.holds for found in policy_states(head, (base.policy,))] == [False]


def test_an_unknown_act_gets_a_suggestion(state):
    with pytest.raises(HarnessError, match=r"mkdocs-harness.yml:1.*Did you mean `force-push`"):
        state({}, act="forcepush")


def test_a_capitalised_tool_is_refused(state):
    with pytest.raises(HarnessError, match=r"no tool `Bash`\. Write `bash`"):
        state({"*": "deny", "bash": "allow"}, tool="Bash")


def test_nothing_holds_of_permissions_that_were_not_read(state):
    def unread(name):
        return {f".opencode/agents/{name}.md": "---js\n{}\n---\nGo."}

    assert state(SEALED, tool="edit").holds
    assert not state(SEALED, unread("reviewer"), tool="edit").holds
    config = {"permission": {"edit": "deny"}}
    files = {"opencode.json": config, ".opencode/agents/reviewer.md": "Go."}
    assert state({}, files, tool="edit", through_delegation=True).holds
    assert not state({}, files | unread("helper"), tool="edit", through_delegation=True).holds
