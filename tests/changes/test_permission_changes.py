"""What an edit lets each agent do."""

import pytest
from mkdocs_harness.changes import gains
from mkdocs_harness.permissions.compare import Comparison
from pieces import config

AGENT = ".opencode/agents/{}.md".format
REVIEWER = "---\nmode: subagent\npermission:\n  edit: deny\n  bash: deny\n---\nReview.\nBe kind.\n"


def effects(found):
    return {name: change["effect"] for name, change in found["changes"].items()}


def test_a_deleted_deny_widens_each_agent_that_it_reached(diffed):
    before = config(permission={"bash": {"git push*": "deny"}}) | {AGENT("reviewer"): REVIEWER}
    found = diffed(before, config())
    names = ("build", "plan", "general", "explore")
    assert effects(found) == {f"agent/{name}": "widened" for name in names}
    (fact,) = found["changes"]["agent/build"]["details"]
    assert fact["witness"]["input"].startswith("git push")
    assert (fact["witness"]["before"], fact["witness"]["after"]) == ("deny", "allow")
    (line,) = fact["locations"]
    assert (line["path"], line["line"], line["side"]) == ("opencode.json", 4, "base")


def test_one_cause_is_one_item(told):
    agents = {AGENT(f"a{n}"): f"Job {n}." for n in range(16)}
    text = told(agents | config(permission={"bash": {"sudo *": "deny"}}), config())
    assert text.count("Widened:") == 1
    assert "20 agents can now run `sudo" in text


def test_widened_and_narrowed_is_widened(diffed):
    before = config(agent={"a": {"permission": {"edit": "deny"}}})
    found = diffed(before, config(agent={"a": {"permission": {"bash": "deny"}}}))
    change = found["changes"]["agent/a"]
    assert change["effect"] == "widened"
    assert {"widened", "narrowed"} <= {fact["effect"] for fact in change["details"]}


@pytest.mark.parametrize(
    "entry",
    [
        {"permission": {"bash": "deny", "edit": "deny"}},
        {"tools": {"write": False, "bash": False}},
        {"permission": {"edit": {"*": "deny"}, "bash": {"ls": "allow", "*": "deny"}}},
    ],
)
def test_rules_rewritten_to_the_same_effect_are_no_change(diffed, entry):
    before = config(agent={"a": {"permission": {"edit": "deny", "bash": "deny"}}})
    assert effects(diffed(before, config(agent={"a": entry}))) == {}


def test_a_tool_that_a_subagent_regains(told):
    before = config(experimental={"primary_tools": ["webfetch"]})
    assert "`general` and `explore` can now fetch" in told(before, config())


def test_what_is_unproven_fails(compared, monkeypatch):
    monkeypatch.setattr(gains, "compare", lambda *_, **__: Comparison(unproven=("bash",)))
    result = compared(config(), config(permission={"bash": "ask"}), "--fail-on", "widened")
    assert result.exit_code == 1
    assert "Unproven:" in result.stdout


@pytest.mark.parametrize(
    ("permission", "status"),
    [
        ({"edit": "deny", "bash": "deny"}, 0),
        ({"edit": "deny", "bash": {"*": "deny", "ls": "allow"}}, 0),
        ({"edit": "deny", "bash": {"rm *": "deny"}}, 1),
        ({"edit": "ask", "bash": "deny"}, 1),
    ],
)
def test_a_new_agent_fails_with_edit_or_an_open_shell(compared, permission, status):
    after = config(agent={"a": {"permission": permission}})
    assert compared(config(), after, "--fail-on", "widened").exit_code == status


def test_a_renamed_agent_is_compared_with_its_earlier_self(diffed):
    before = {AGENT("reviewer"): REVIEWER}
    found = diffed(before, {AGENT("reviewer"): None, AGENT("critic"): REVIEWER})
    assert effects(found) == {"agent/critic": "changed"}
    assert found["changes"]["agent/critic"]["renamed_from"] == "reviewer"
    looser = REVIEWER.replace("  edit: deny\n", "")
    found = diffed(before, {AGENT("reviewer"): None, AGENT("critic"): looser})
    assert effects(found) == {"agent/critic": "widened"}


def test_tier_mode_model_and_default_agent(told):
    before = config(agent={"a": {"mode": "subagent", "permission": {"edit": "deny"}}})
    text = told(before, config(agent={"a": {"model": "p/m"}}, default_agent="a"))
    assert (
        "went from “No edit, open shell, with skills” to “Open edit, open shell, with skills”"
        in text
    )
    assert "(mode `subagent` → `all`)" in text
    assert "`a` will now use `p/m` in place of an inherited model" in text
    assert "A new session now starts with `a` in place of `build`" in text


def test_a_greater_depth_widens_a_subagent_that_may_delegate(diffed):
    agents = {"a": {"mode": "subagent", "permission": {"task": "allow"}}}
    found = effects(diffed(config(agent=agents), config(agent=agents, subagent_depth=2)))
    assert found["agent/a"] == "widened"
    assert "agent/general" not in found


def test_new_reach_through_a_helper_that_was_widened(told):
    lead = {"permission": {"*": "deny", "task": {"*": "deny", "helper": "allow"}}}

    def harness(rules):
        return config(agent={"lead": lead, "helper": {"mode": "subagent", "permission": rules}})

    text = told(harness({"*": "deny"}), harness({"*": "deny", "edit": "allow"}))
    assert "`lead` can now have `helper` change a source file" in text


def test_a_config_that_becomes_refused_or_accepted(told):
    good, bad = config(), config(permission={"bash": "never"})
    assert "OpenCode would now refuse the config" in told(good, bad)
    assert "OpenCode now accepts the config that it refused" in told(bad, good)


def test_a_syntax_error_does_not_read_as_deleted_rules(diffed):
    found = diffed(config(permission={"bash": "deny"}), {"opencode.json": "{{"})
    assert effects(found) == {"config/config": "unproven"}
    assert [finding["id"] for finding in found["new_findings"]] == ["config-refused"]


def test_a_rename_that_escapes_a_task_deny_widens(told):
    before = config(permission={"task": {"reviewer": "deny"}}) | {AGENT("reviewer"): REVIEWER}
    text = told(before, {AGENT("reviewer"): None, AGENT("critic"): REVIEWER})
    assert "`build` and `plan` can now delegate to `critic` (denied → allowed)" in text


def test_a_rename_that_the_rules_follow_widens_nothing(diffed):
    def harness(name):
        return config(permission={"task": {"*": "deny", name: "allow"}}) | {AGENT(name): REVIEWER}

    found = diffed(harness("reviewer"), harness("critic") | {AGENT("reviewer"): None})
    assert effects(found) == {"agent/critic": "changed"}


def test_a_made_up_address_does_not_stand_for_any(project, cli):
    root = project({"opencode.json": {"permission": {"webfetch": "deny"}}}, commit=True)
    (root / "opencode.json").write_text("{}")
    text = " ".join(cli("diff", "HEAD", "--root", root).stdout.split())
    assert "can now fetch web pages" in text
    assert "example.com" not in text
