import pytest
from mkdocs_harness.analysis.security.delegation import delegates, reachable


def only(*names, action="allow"):
    return {"permission": {"task": {"*": "deny", **dict.fromkeys(names, action)}}}


def names(targets):
    return [target.agent.name for target in targets]


def test_an_allow_list_names_its_targets_and_what_is_missing(analysed):
    analysis = analysed({"opencode.json": {"agent": {"lead": only("explore", "scout", "build")}}})
    found = delegates(analysis, analysis.harness.agents["lead"])
    assert not found.anyone
    assert (names(found.targets), names(found.primaries)) == (["explore"], ["build"])
    assert found.targets[0].rule.source.path == "opencode.json"
    assert [rule.pattern for rule in found.missing] == ["scout"]


def test_plan_cannot_call_general_but_can_call_build_by_name(analysed):
    analysis = analysed({"AGENTS.md": "Hello"})
    found = delegates(analysis, analysis.harness.agents["plan"])
    assert [agent.name for agent in found.denied] == ["general"]
    assert "build" in names(found.primaries)
    assert delegates(analysis, analysis.harness.agents["build"]).anyone


@pytest.mark.parametrize(
    ("agent", "depth", "reason"),
    [
        ({"permission": {"task": "deny"}}, 1, "is denied"),
        ({}, 0, "no agent can delegate"),
        ({"mode": "subagent", "permission": {"task": "allow"}}, 1, "`subagent_depth` is 1"),
        ({"mode": "subagent"}, 2, "loses the `task` tool"),
        (only("nobody"), 1, "no agent of this repository"),
    ],
)
def test_it_says_why_an_agent_cannot_delegate(analysed, agent, depth, reason):
    analysis = analysed({"opencode.json": {"subagent_depth": depth, "agent": {"a": agent}}})
    assert reason in delegates(analysis, analysis.harness.agents["a"]).why_not
    assert not reachable(analysis, analysis.harness.agents["a"])


@pytest.mark.parametrize(
    ("depth", "expected"),
    [
        (1, {"b": ("allow", [])}),
        (2, {"b": ("allow", []), "c": ("ask", ["b"])}),
        (99, {"b": ("allow", []), "c": ("ask", ["b"]), "a": ("ask", ["b", "c"])}),
    ],
)
def test_reach_goes_as_deep_as_subagent_depth(analysed, depth, expected):
    agents = {"a": only("b"), "b": only("c", action="ask"), "c": only("a")}
    analysis = analysed({"opencode.json": {"subagent_depth": depth, "agent": agents}})
    found = reachable(analysis, analysis.harness.agents["a"])
    assert {n: (r.action, [a.name for a in r.through]) for n, r in found.items()} == expected
