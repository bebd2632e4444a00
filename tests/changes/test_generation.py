"""The gate on OpenCode 2, and on a change of generation."""

import pytest

DENY = {"action": "shell", "resource": "git push *", "effect": "deny"}
POLICY = {"action": "tool.use", "resource": "shell:git push *", "effect": "deny"}
OTHER = {"action": "read", "resource": "*.pem", "effect": "deny"}


def config(**settings):
    return {"opencode.json": settings}


@pytest.mark.parametrize(
    "after",
    [
        config(permissions=[OTHER]),
        config(permissions=[OTHER, DENY | {"action": "bash"}]),
        config(permissions=[OTHER, DENY | {"effect": "never"}]),
        {".opencode/opencode.json": {"permission": {"bash": "allow"}}},
        {"opencode.json": '{"permissions": [{"action": "shell" "effect": "deny"}]}'},
    ],
)
def test_a_lost_deny_fails_the_gate(compared, after):
    result = compared(config(permissions=[OTHER, DENY]), after, "--fail-on", "widened")
    assert result.exit_code == 1
    assert "git push" in result.stdout


@pytest.mark.parametrize(
    "after",
    [
        config(permissions=[OTHER]),
        config(permissions=[OTHER], policies=[POLICY, POLICY | {"effect": "allow"}]),
        config(permissions=[OTHER], policies=[POLICY], plugins=["-opencode.config.agent"]),
    ],
)
def test_so_does_a_lost_policy_or_a_switch(compared, after):
    before = config(permissions=[OTHER], policies=[POLICY])
    assert compared(before, after, "--fail-on", "widened").exit_code == 1


def test_the_same_rules_in_the_other_form_pass(compared):
    before = config(permission={"bash": {"git push *": "deny"}})
    after = config(permissions=[DENY])
    assert compared(before, after, "--fail-on", "widened", "--opencode", 2).exit_code == 0


@pytest.mark.parametrize(
    "after", [config(permissions=[DENY]), {"mkdocs-harness.yml": "opencode_version: 2"}]
)
def test_a_change_of_generation_is_never_called_harmless(compared, after):
    result = compared(config(permission={"bash": "deny"}), after, "--fail-on", "widened")
    assert result.exit_code == 1
    assert "now read as OpenCode 2" in " ".join(result.stdout.split())


@pytest.mark.parametrize(
    ("before", "after", "said"),
    [
        ([POLICY], [], "can now run `git push"),
        ([POLICY], [POLICY | {"resource": "shell:git push -f *"}], "can now run `git push"),
        (
            [POLICY],
            [POLICY, POLICY | {"resource": "shell:git *", "effect": "allow"}],
            "can now run",
        ),
        ([POLICY | {"action": "provider.use", "resource": "acme"}], [], "Unproven"),
    ],
)
def test_a_looser_policy_is_shown_by_a_call(compared, before, after, said):
    sides = (config(permissions=[OTHER], policies=one) for one in (before, after))
    result = compared(*sides, "--fail-on", "widened")
    assert result.exit_code == 1
    assert said in " ".join(result.stdout.split())


@pytest.mark.parametrize(
    "before",
    [
        config(permissions=[OTHER]),
        config(permissions=[OTHER, DENY]),
        config(permissions=[OTHER], policies=[POLICY, POLICY | {"effect": "allow"}]),
    ],
)
def test_a_stricter_policy_passes(compared, before):
    after = config(permissions=[OTHER], policies=[POLICY])
    assert compared(before, after, "--fail-on", "widened").exit_code == 0


@pytest.mark.parametrize("policies", [5, True, ["no pushing"], [{"action": "tool.use"}]])
def test_on_opencode_1_policies_of_any_form_are_an_unknown_key(diffed, policies):
    assert diffed(config(), config(policies=policies))["outcome"] == "unproven"


def test_a_policy_hides_no_tool_so_it_is_weaker_than_the_rule_that_did(compared):
    before = config(permissions=[OTHER, DENY | {"resource": "*"}])
    after = config(permissions=[OTHER], policies=[POLICY | {"resource": "shell:*"}])
    result = compared(before, after, "--fail-on", "widened", "--allow-unproven")
    assert result.exit_code == 1
    assert "cd . >" in result.stdout
