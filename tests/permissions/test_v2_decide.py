"""What becomes of a call on OpenCode 2: policies, its tools, and delegation."""

import json
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mkdocs_harness.analysis.security.delegation import delegates
from mkdocs_harness.model import STRICTNESS, Call, Permission
from mkdocs_harness.opencode.v2.policies import tool_policies
from mkdocs_harness.permissions.abilities import under_policies
from mkdocs_harness.permissions.decide import decide
from mkdocs_harness.permissions.wildcards import matches
from support import bare_harness


def rules(*lines):
    """Each line is an action, a resource and an effect: `shell git push * deny`."""
    split = (line.split(" ") for line in lines)
    return [{"action": a, "resource": " ".join(rest), "effect": e} for a, *rest, e in split]


@pytest.fixture
def explain(project, cli):
    def run(config, *call, agent="build", files=(), start=""):
        root = project({"opencode.json": config, **dict(files)}) / start
        result = cli("explain", agent, *call, "--root", root, "--opencode", 2, "--json")
        return json.loads(result.stdout)

    return run


@pytest.mark.parametrize(
    ("call", "action"),
    [
        (("shell", "ls && git push origin"), "deny"),
        (("shell", "git push --dry-run"), "ask"),
        (("shell", "git status"), "ask"),
        (("write", "yarn.lock"), "deny"),
        (("read", "yarn.lock"), "allow"),
        (("execute",), "allow"),
    ],
)
def test_a_policy_denies_whatever_the_agent_allows_and_never_allows(explain, call, action):
    policies = ("shell:git push * deny", "shell:*--dry-run allow", "edit:*.lock deny", "exec* deny")
    config = {
        "policies": rules(*(f"tool.use {one}" for one in policies)),
        "agents": {"build": {"permissions": rules("* * allow", "shell * ask")}},
    }
    assert explain(config, *call)["action"] == action


def test_the_lowest_layers_policy_wins(explain):
    nearer = {".opencode/opencode.json": {"policies": rules("tool.use shell:* allow")}}
    answer = explain({"policies": rules("tool.use shell:rm * deny")}, "shell", "rm a", files=nearer)
    assert (answer["action"], answer["rule"]["path"]) == ("deny", "opencode.json")


@pytest.mark.parametrize(
    ("line", "call", "action"),
    [
        ("execute * ask", ("execute",), "allow"),
        ("execute * deny", ("execute",), "deny"),
        ("execute * deny", ("opencode_worktree_create",), "allow"),
        ("opencode_* * deny", ("opencode_worktree_create",), "deny"),
        ("opencode_* * deny", ("opencode_worktree_remove",), "allow"),
        ("edit * deny", ("opencode_worktree_remove",), "deny"),
        ("bash * deny", ("shell", "ls"), "allow"),
        ("webfetch https://a.example/* deny", ("webfetch", "https://a.example/b"), "deny"),
        ("edit ../* deny", ("edit", "../../outside.txt"), "allow"),
        ("read ~/.ssh/* deny", ("read", "~/.ssh/config"), "deny"),
        ("external_directory * deny", ("shell", "cat /etc/hosts"), "allow"),
        ("external_directory * deny", ("shell", "cd /etc"), "deny"),
        ("skill browser allow", ("skill", "browser"), "deny"),
    ],
)
def test_what_a_rule_reaches(explain, line, call, action):
    assert explain({"permissions": rules(line)}, *call)["action"] == action


@pytest.mark.parametrize(("pattern", "action"), [("src/*", "deny"), ("app/src/*", "allow")])
def test_a_path_is_seen_from_where_opencode_starts(explain, pattern, action):
    config, files = {"permissions": rules(f"edit {pattern} deny")}, {"app/AGENTS.md": "Hi."}
    assert explain(config, "edit", "src/a.py", files=files, start="app")["action"] == action


@pytest.mark.parametrize(
    ("config", "call", "why"),
    [
        ({}, ("shell", "echo 'open"), "cannot read"),
        ({}, ("todowrite",), "experimental.todo"),
        ({"websearch": False}, ("websearch", "news"), "`websearch` is `false`"),
        ({"agents": {"a": {}}}, ("subagent", "a"), "primary"),
        ({"experimental": {"subagent_depth": 0}}, ("subagent", "general"), "is 0"),
    ],
)
def test_a_call_that_fails_whatever_the_rules(explain, config, call, why):
    answer = explain(config, *call)
    assert (answer["action"], answer["rule"]) == ("deny", None)
    assert why in answer["refusal"]


def test_plan_can_start_any_subagent_and_no_primary_agent(analysed):
    agents = {"boss": {}, "quiet": {"mode": "subagent", "hidden": True}}
    analysis = analysed({"opencode.json": {"agents": agents}}, 2)
    found = delegates(analysis, analysis.harness.agents["plan"])
    assert {target.agent.name for target in found.targets} == {"general", "explore", "quiet"}
    assert not found.primaries


ALLOW = Permission("*", "*", "allow")
CALLS = [Call(*one) for one in product(("grep", "glob"), ("a", "b", "ab", "ba", "a:b", "abb"))]


def permission(*fields):
    """Given the class itself, hypothesis would also make up each field that has a default."""
    return Permission(*fields)


RULES = st.builds(
    permission,
    st.sampled_from(["grep", "g*"]),
    st.text("ab*?", min_size=1, max_size=3),
    st.sampled_from(list(STRICTNESS)),
)
POLICIES = st.builds(
    permission,
    st.just("tool.use"),
    st.lists(st.sampled_from(["grep:", "g", *"ab:**?"]), min_size=1, max_size=4).map("".join),
    st.sampled_from(["allow", "deny"]),
    st.just("policy"),
)


@given(st.lists(RULES, max_size=3), st.lists(POLICIES, max_size=3))
def test_policies_as_rules_agree_with_matching_the_whole_text(own, policies):
    own = (ALLOW, *own)
    plain, harness = bare_harness(2), bare_harness(2, tool_policies=tool_policies(policies))
    as_one_list = under_policies(harness, own)
    for call in CALLS:
        effects = [one.action for one in policies if matches(one.pattern, ":".join(call))]
        expected = "deny" if effects[-1:] == ["deny"] else decide(plain, own, call).action
        assert decide(harness, own, call).action == expected
        assert decide(plain, as_one_list, call).action == expected
