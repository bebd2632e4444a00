"""The check for a committed credential."""

import pytest
from pieces import AGENT, config

TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"

# The check, its severity, words of its message, where it fires, and where it must not.
CASES = [
    (
        "committed-credential",
        "error",
        "`opencode.json`",
        config(provider={"p": {"options": {"apiKey": TOKEN}}}),
        config(provider={"p": {"options": {"apiKey": "{env:KEY}"}}}),
    ),
    (
        "committed-credential",
        "warning",
        AGENT,
        {AGENT: f"Use {TOKEN}.\n"},
        {AGENT: "Use $TOKEN.\n"},
    ),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case[0]} {case[2]}")
def test_fires_and_stays_quiet_on_a_near_miss(assert_fires_only_on_the_fault, case):
    assert_fires_only_on_the_fault(*case)


def test_a_credential_is_never_shown(project, cli):
    root = project(config(provider={"p": {"options": {"apiKey": TOKEN}}}) | {AGENT: TOKEN})
    for form in ("text", "json", "sarif", "github"):
        output = cli("check", root, "--format", form).output
        assert "committed-credential" in output
        assert TOKEN[4:] not in output
