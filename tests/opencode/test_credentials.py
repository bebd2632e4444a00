"""What is private never enters the model."""

import json

import pytest
from mkdocs_harness.files.worktree import WorkingTree
from mkdocs_harness.opencode.load import load_harness
from mkdocs_harness.text.secrets import MASK

# Plain words, so that only its place can give it away.
SECRET = "plum-orchard-lantern"
TOKEN = "ghp_" + "Zq8Lm3Vt6Rw1Yk9Hd4Bn7Xc2Js5Gf0PaUe"


def local(*words, **more):
    return {"mcp": {"m": {"type": "local", "command": ["run", *words], **more}}}


def remote(url="https://mcp.example", **more):
    return {"mcp": {"m": {"type": "remote", "url": url, **more}}}


PLACES = [
    {"provider": {"p": {"options": {"apiKey": SECRET}}}},
    {"provider": {"p": {"options": {"baseURL": f"https://me:{SECRET}@llm.example/v1"}}}},
    {"provider": {"p": {"models": {"m": {"headers": {"x-api-key": SECRET}}}}}},
    {"agent": {"a": {"options": {"apiKey": SECRET}}}},
    {"plugin": [["kit", {"token": SECRET}]]},
    {"mcp": {"servers": {"tools": local(environment={"TOKEN": SECRET})["mcp"]["m"]}}},
    local(environment={"DB_PASSWORD": SECRET}),
    local("--api-key", SECRET),
    local(f"--token={SECRET}"),
    local("-e", f"MY_KEY={SECRET}"),
    local("--header", f"Authorization: Bearer {SECRET}"),
    local(f"postgres://me:{SECRET}@db.example/x"),
    local("-c", f"serve --password {SECRET}"),
    local(command=f"run --token {SECRET}"),
    remote(headers={"Authorization": f"Bearer {SECRET}"}),
    remote(f"https://mcp.example/sse?apiKey={SECRET}"),
    remote(oauth={"clientSecret": SECRET}),
]


@pytest.mark.parametrize("config", PLACES, ids=json.dumps)
def test_only_the_place_of_a_credential_is_kept(analysed, config):
    harness = analysed({"opencode.json": config, "opencode.jsonc": config}).harness
    assert SECRET not in repr(harness)
    assert [secret.source.path for secret in harness.secrets] == ["opencode.json", "opencode.jsonc"]


def test_names_and_placeholders_are_shown(analysed):
    config = local("--key", "{env:KEY}", "--port", "80", environment={"MODE": SECRET})
    harness = analysed({"opencode.json": config}).harness
    assert harness.mcp["m"].command == ("run", "--key", "{env:KEY}", "--port", "80")
    assert harness.mcp["m"].environment == ("MODE",)
    assert SECRET not in repr(harness)
    assert (harness.secrets, [one.name for one in harness.supplied]) == ((), ["KEY"])


def test_a_comment_beside_a_credential_goes_with_it(analysed):
    config = f"""{{"provider": {{"p": {{"options": {{
        // "apiKey": "{SECRET}",
        "baseURL": "https://llm.example",
        "apiKey": "{{env:KEY}}" // was {SECRET}
    }}}}}}}}"""
    harness = analysed({"opencode.json": config}).harness
    assert SECRET not in repr(harness)
    assert harness.setting("provider", "p", "options", "apiKey").written == "{env:KEY}"


def test_a_half_typed_config_loads_and_keeps_its_credentials(project):
    root = project({"AGENTS.md": "A"})
    config = {"agent": {"a": {"permission": "ask"}}, **PLACES[0], **PLACES[6]}
    whole = json.dumps(config, indent=1)
    marks = [at for at, mark in enumerate(whole) if mark in '{}[]":,']
    for text in [whole[:at] for at in marks[1:]] + [whole[:at] + whole[at + 1 :] for at in marks]:
        (root / "opencode.json").write_text(text)
        harness = load_harness(WorkingTree(root, include_ignored=True))
        assert not harness.loads
        assert SECRET not in repr(harness), text


def test_a_token_in_a_prompt_is_masked(analysed):
    text = f"---\ndescription: Uses {TOKEN}\n---\nOne.\nSend {TOKEN}.\n"
    harness = analysed({".opencode/agents/a.md": text}).harness
    assert TOKEN not in repr(harness)
    assert harness.agents["a"].text.content == f"One.\nSend {MASK}."
    assert [secret.source.line for secret in harness.secrets] == [2, 5]


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("mine.txt", "ignored"),
        ("absent.txt", "ignored"),
        ("../beyond.txt", "outside"),
        ("~/home.txt", "outside"),
    ],
)
def test_a_personal_file_is_empty_and_shown_as_written(project, path, reason):
    config = {"agent": {"a": {"prompt": f"Be {{file:{path}}}"}}}
    files = {".gitignore": "*.txt\n", "mine.txt": SECRET, "../beyond.txt": SECRET}
    harness = load_harness(WorkingTree(project({"opencode.json": config, **files})))
    text = harness.agents["a"].text
    assert (harness.loads, text.unmasked, text.content) == (True, "Be ", f"Be {{file:{path}}}")
    assert [one[:2] for one in harness.supplied] == [("file", path)]
    assert [one[:2] for one in harness.left_out] == [(path, reason)]


def test_what_is_ignored_or_remote_is_listed(analysed):
    harness = analysed(
        {
            ".gitignore": "*.local.md\npackage.json\nbuild\n",
            "opencode.json": {"instructions": ["*.local.md", "https://docs.example/a.md"]},
            **dict.fromkeys([".opencode/agents/a.local.md", "me.local.md", "build/x"], SECRET),
            ".opencode/package.json": "{}",
        }
    ).harness
    assert [one[:2] for one in harness.left_out] == [
        (".opencode/agents/a.local.md", "ignored"),
        ("https://docs.example/a.md", "remote"),
        ("me.local.md", "ignored"),
    ]
    assert [entry.knowable for entry in harness.instructions] == [False, False]
