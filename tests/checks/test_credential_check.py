"""The check for a committed credential."""

import pytest
from mkdocs_harness.text.secrets import mask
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


def test_a_key_in_a_committed_file_of_its_own_is_reported(found):
    files = config(provider={"p": {"options": {"apiKey": "{file:api.key}"}}})
    [group] = found(files | {"api.key": TOKEN[4:]}, "committed-credential")
    assert "`api.key`" in group.finding.message


def server(*words, **more):
    return config(mcp={"m": {"type": "local", "command": ["srv", *words], **more}})


@pytest.mark.parametrize(
    "files",
    [
        server("-c", 'run --token "$MY_TOKEN"'),
        server("--token", "${TOKEN}", "--password=%DB_PASSWORD%", "--key", "$token"),
        server("--api-key", "<paste it>", "--token", "YOUR_TOKEN", "--secret", "xxxxxxxx"),
        server("--token", "$(cat ~/.token)", "postgres://app:${PASSWORD}@db/shop"),
        server("--secret-name", "billing", "--password-file", "/run/db", "--auth", "kerberos"),
        server("--redact-key", "^sk-[a-z0-9]+$", "--sort-key", "title"),
        server("-p", "hunter", "shop", "--project-id", "7d2f9b41-c6e3-4a58-b0d7-3e91f5a8c264"),
        server(environment={"CREDENTIALS": "./login.json", "TOKEN": "GITLAB_TOKEN", "A": "b"}),
        config(provider={"p": {"options": {"apiKey": "not-needed"}}}),
        {AGENT: '---\npermissions:\n  edit:\n    "*.secret": deny\n---\nHelp.'},
    ],
    ids=str,
)
def test_what_is_only_withheld_or_stands_for_a_credential_is_not_reported(found, files):
    assert found(files, "committed-credential") == []


@pytest.mark.parametrize(
    "word", ["--password=hunter", "postgres://app:a/k3X9q7w2@db/shop", TOKEN, TOKEN[4:]]
)
def test_a_credential_among_the_arguments_is_reported(found, word):
    assert len(found(server(word), "committed-credential")) == 1


@pytest.mark.parametrize(
    ("key", "severity"),
    [("sk-staging-billing-9f3k7q", "note"), (f"sk-staging-{TOKEN[4:]}", "warning")],
)
def test_a_key_that_is_mostly_words_is_a_note_and_still_masked(found, key, severity):
    [group] = found({AGENT: f"Send {key} along.\n"}, "committed-credential")
    assert group.severity == severity
    assert key[-6:] not in mask(key)
