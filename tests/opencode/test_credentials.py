"""What is private never enters the model."""

import json

import pytest
from mkdocs_harness.files.worktree import WorkingTree
from mkdocs_harness.formats.patch import shown
from mkdocs_harness.opencode.credentials import scrub
from mkdocs_harness.opencode.load import load_harness
from mkdocs_harness.syntax.jsonc import parse_jsonc
from mkdocs_harness.syntax.nodes import plain
from mkdocs_harness.text.secrets import MASK
from support import write_files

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


# Nothing says that these are credentials, so they are withheld and not reported.
UNTOLD = [
    local("-p", SECRET),
    local(SECRET),
    local(f"-p{SECRET}"),
    local(f"--login={SECRET}"),
    local("--", SECRET),
    local(f"app:{SECRET}@tcp(db:3306)/x"),
    local(command=["docker", "run", "--unheard-of", "image", SECRET]),
    local(command=["cargo", "run", "--", SECRET]),
    local(command=["node", "-e", "start()", SECRET]),
    local(command=["sh", "-c", "A=1 srv", SECRET]),
    local(command=[f"/usr/bin/srv {SECRET} ./x.json"]),
    local(command="npx", args=["srv", "-p", SECRET]),
    local(note=SECRET),
    local(environment={"DB": SECRET}),
    remote(f"https://mcp.example/{SECRET}/sse"),
    remote(f"https://mcp.example/sse?{SECRET}"),
    remote(f"https://mcp.example/sse#{SECRET}"),
    remote(f"{{env:BASE}}/{SECRET}"),
    remote(f"https://{SECRET}/x@mcp.example"),
    {"mcp": {"m": f"npx srv {SECRET}"}},
    {"mcp": {"servers": {"m": local("-p", SECRET)["mcp"]["m"]}}},
    {"lsp": {"l": {"command": ["ls", "-k", SECRET], "initialization": {"licence": SECRET}}}},
    {"lsp": {"l": {"command": ["ls"], "settings": {"name": SECRET, "description": SECRET}}}},
    {"formatter": {"f": {"command": ["fmt", SECRET, "$FILE"], "environment": {"A": SECRET}}}},
    {"provider": {"p": {"api": f"https://llm.example/{SECRET}/v1"}}},
    {"provider": {"p": {"options": {"extra": [{"account": SECRET}]}}}},
    {"provider": {"p": {"models": {"m": {"options": {"user": SECRET}}}}}},
    {"provider": {"p": {"models": {"m": {"variants": {"v": {"user": SECRET}}}}}}},
    {"providers": {"p": {"settings": {"account": SECRET}, "headers": {"X": SECRET}}}},
    {"plugin": [["kit", {"hook": SECRET, "package": SECRET}]]},
    {"plugin": [f"kit@git+https://{SECRET}@git.example/kit.git"]},
    {"plugins": [{"package": "kit", "options": {"hook": SECRET}}]},
    {"agent": {"a": {"options": {"user": SECRET}, "gateway": SECRET}}},
    {"agents": {"a": {"request": {"headers": {"X": SECRET}, "body": {"prompt": SECRET}}}}},
    {"references": {"r": {"repository": f"https://git.example/r.git?x={SECRET}", "x": SECRET}}},
    {"instructions": [f"https://docs.example/a.md?v={SECRET}"]},
    {"enterprise": {"url": f"https://corp.example/{SECRET}"}},
    {"unheard_of": {"x": SECRET}},
]


def scrubbed(config):
    secrets = []
    return plain(scrub(parse_jsonc("opencode.json", json.dumps(config)).root, secrets)), secrets


@pytest.mark.parametrize("config", UNTOLD, ids=json.dumps)
def test_what_is_not_known_to_be_harmless_is_withheld(config):
    shown, secrets = scrubbed(config)
    assert "orchard" not in repr(shown)
    assert secrets == []


@pytest.mark.parametrize(
    "command",
    [
        "npx -y @acme/server-notes@1.2.0 --stdio --port 8931 ./notes",
        "npx -y mcp-remote https://mcp.example/v1/sse --transport http-only",
        "uvx --from git+https://git.example/acme/kit@v2 kit start-mcp-server --project .",
        "uv --directory ./tools run python -m kit.serve --log-level=warning",
        "pnpm dlx kit mcp",
        "docker run -i --rm -e GITHUB_TOKEN -v ./data:/data ghcr.io/acme/kit:1.4 stdio",
        "docker run --unheard-of mcp/fetch",
        "op run -- npx kit",
        "cmd /c npx -y kit",
        "java -Dlog.level=info -jar lib/kit.jar",
        "node {env:HOME}/kit/index.js --token $KIT_TOKEN --key={file:~/.keys/kit}",
        "C:\\Users\\sam\\kit.exe -stdio",
        "ruff format $FILE",
    ],
)
def test_a_command_with_nothing_to_hide_is_shown_whole(command):
    for config in (local(command=command.split()), local(command=["bash", "-c", command])):
        assert scrubbed(config) == (config, [])


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("npx kit -u root -p hunter", "npx kit -u # -p #"),
        ("kit -phunter --db=main", "kit -p# --db=#"),
        ("docker run -e MODE=fast kit:2 hunter", "docker run -e MODE=# kit:2 #"),
        ("kit Server=db;Uid=sa;Pwd=hunter", "kit Server=#"),
        ("kit postgres://app:hunter@db:5432/shop", "kit postgres://#:#@db:5432/#"),
        ("kit postgres://app:12/hunter@db/shop", "kit postgres://#"),
        (
            "kit https://k3x9q7w2.mcp.example/s/hunter/mcp?v=2",
            "kit https://#.mcp.example/s/#/mcp?v=#",
        ),
        ("kit -H X-Team:hunter aHVudGVy==", "kit -H X-Team:# #"),
        ("kit --host k3X9q7 /keys/k3X9q7/a.json", "kit --host # /keys/#/a.json"),
        ("kit -p 83920174 --password ./hunter", "kit -p # --password #"),
    ],
)
def test_a_command_keeps_its_program_and_its_flags(analysed, typed, shown):
    server = analysed({"opencode.json": local(command=typed.split())}).harness.mcp["m"]
    assert " ".join(server.command) == shown.replace("#", MASK)


def test_choices_and_quantities_are_shown():
    options = {"region": "eu-west-1", "thinking": {"type": "enabled", "budgetTokens": 16000}}
    config = {"provider": {"secret-lab": {"options": options}}, "agent": {"auth": options}}
    assert scrubbed(config) == (config, [])


def test_the_kinds_of_a_models_input_are_shown_wherever_they_stand():
    config = {"sample": {"modalities": {"input": ["text", "image", "audio", "video", "pdf"]}}}
    assert scrubbed(config) == (config, [])


def test_a_number_is_withheld_and_keeps_its_validity(analysed):
    harness = analysed(
        {"opencode.json": {"plugin": [["kit", {"code": 483920, "pin": 12}]]}}
    ).harness
    assert harness.setting("plugin").value == [["kit", {"code": MASK, "pin": MASK}]]
    assert not analysed({"opencode.json": local(environment={"A": 483920})}).harness.loads


@pytest.mark.parametrize(
    "comment",
    [
        f"npx srv -p {SECRET}",
        f"old password: {SECRET}",
        f"The token was {SECRET}.",
        f"DB_LOGIN={SECRET}",
        f"DB_LOGIN = {SECRET}",
        f"Authorization: Bearer {SECRET}",
        f"or https://mcp.example/{SECRET}/sse",
        f"or app:{SECRET}@tcp(db)/x",
        f'"args": ["{SECRET}"],',
        "staging takes orchard7x9",
    ],
)
def test_a_comment_keeps_no_piece_of_a_setting(analysed, comment):
    config = f'{{"mcp": {{\n// Notes.\n// {comment}\n"m": {{"enabled": false}}}}}}'
    harness = analysed({"opencode.jsonc": config}).harness
    assert "orchard" not in repr(harness)
    assert harness.mcp["m"].description.startswith("Notes.")


def test_a_comment_in_words_is_shown(analysed):
    server = "The key is read from KIT_TOKEN (see docs/kit.md), which is required on k8s."
    rule = "Stops git push --force origin, and find -delete."
    config = f"""{{"mcp": {{
        "m": {{"enabled": false}}}}, // {server}
        "permission": {{
            "bash": "ask"}} // {rule}
    }}"""
    harness = analysed({"opencode.jsonc": config}).harness
    assert (harness.mcp["m"].description, harness.permissions[0].comment) == (server, rule)


@pytest.mark.parametrize("opening", ["---", "\n---", "---\nbroken: [", "---\na: 'b"])
def test_frontmatter_keeps_its_credentials_whether_or_not_it_parses(analysed, opening):
    settings = f"options:\n  user: {SECRET}\napi_key: {SECRET}\nmode: all"
    files = {".opencode/agents/a.md": f"{opening}\n{settings}\n---\nHelp."}
    harness = analysed(files).harness
    assert "Help." in repr(harness)
    assert SECRET not in repr(harness)


@pytest.mark.parametrize(
    "files",
    [
        {"opencode.json": local("-p", SECRET)},
        {"opencode.json": {"mcp": {"servers": local("-p", SECRET)["mcp"]}}},
        {"opencode.json": local("{file:login.txt}"), "login.txt": SECRET},
        {"opencode.json": {"lsp": {"l": {"command": ["ls", SECRET]}}}},
        {"opencode.json": {"plugin": [["kit", {"hook": SECRET}]]}},
        {".opencode/agents/a.md": f"---\noptions:\n  user: {SECRET}\n---\nHelp."},
    ],
    ids=str,
)
def test_diff_tells_that_a_withheld_value_changed(project, cli, files):
    root = project(files, commit=True)
    for name in files:
        write_files(root, {name: (root / name).read_text().replace("plum", "pear")})
    output = cli("diff", "HEAD", "--root", root).output
    assert "not shown" in " ".join(output.split())
    assert "orchard" not in output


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


@pytest.mark.parametrize("indent", [None, 1])
def test_a_half_typed_config_loads_and_keeps_its_credentials(plain_folder, indent):
    root = plain_folder({"AGENTS.md": "A"})
    config = {
        "agent": {"a": {"permission": {"edit": "ask"}, "login": SECRET}},
        "lsp": {"l": {"command": ["ls"], "extensions": [".x"], "licence": SECRET}},
        **PLACES[0],
        **local("-p", SECRET, environment={"DB": SECRET}),
    }
    whole = json.dumps(config, indent=indent)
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


RULE = {"action": "edit", "resource": "a/*", "effect": "deny"}


@pytest.mark.parametrize(
    "config",
    [
        {"permissions": [RULE | {"note": SECRET}]},
        {"policies": [RULE | {"why": SECRET}]},
        {"agents": {"a": {"permissions": [RULE | {"login": SECRET}]}}},
        {"providers": {"p": {"env": ["SHOP_KEY", SECRET]}}},
        {"references": {"r": {"repository": f"me:{SECRET}@git.example.com/a/b"}}},
    ],
    ids=str,
)
def test_the_new_forms_show_only_what_opencode_defines(config):
    typed = json.dumps(config)
    assert shown("opencode.json", typed) == typed.replace(SECRET, MASK).replace("me:", f"{MASK}:")


@pytest.mark.parametrize(
    "setting",
    [
        "login: admin {}",
        "stagingAccount: bob {}",
        "recovery_codes: [{}, pear]",
        "metadata:\n  seed-phrase: apple {} stone",
    ],
)
def test_plain_words_are_withheld_under_a_name_for_a_way_in(analysed, setting):
    text = f"---\nrole: senior reviewer\n{setting.format(SECRET)}\n---\nHelp."
    fields = repr(analysed({".opencode/agents/a.md": text}).harness.agents["a"].fields)
    assert "senior reviewer" in fields
    assert SECRET not in fields


@pytest.mark.parametrize("opening", ["\n---", "<!-- ours -->\n---", "---\nmode: all"])
@pytest.mark.parametrize(
    "setting",
    [
        "conn: {}",
        "run: shop sync all of it -p {}",
        "mcp:\n  m:\n    command: npx shop-mcp -p {}",
        "mcp:\n  m:\n    command:\n    - npx\n    - shop\n    - {}",
        "args: [shop, login, as, root, with, {}]",
        "blob: |\n  {}",
    ],
)
def test_frontmatter_that_is_lost_goes_by_the_allow_list(analysed, opening, setting):
    kept = 'mode: all\npermission:\n  bash:\n    "git *": deny\nnote: Use it for 2 or `3` things'
    text = f"{opening}\n{kept}\n{setting.format(SECRET)}\n---\nHelp."
    prompt = analysed({".opencode/agents/a.md": text}).harness.agents["a"].text.content
    assert kept in prompt
    assert prompt.count("\n") == text.strip().count("\n")
    assert SECRET not in prompt + shown("a.md", text)


SAVED = f"---\ndescription: Helps\nconn: {SECRET}\n---\nHelp with {TOKEN}.\n"


@pytest.mark.parametrize(
    "files",
    [
        {".opencode/agents/a.md": SAVED.encode("utf-16")},
        {".opencode/agents/a.md": SAVED.replace("\n", "\r\n").encode("utf-16-be")},
        {".opencode/agents/a.md": SAVED.replace("\n", "\r")},
        {".opencode/agents/a.md": SAVED.replace("\n---", "\n")},
        {".opencode/agents/a.md": f"```markdown\n{SAVED}```"},
        {".opencode/plugins/a.ts": f"// Help with {TOKEN}".encode("utf-16")},
        {
            "opencode.json": {"instructions": ["vars.txt"]},
            "vars.txt": f"Help=1\r\nSHOP={SECRET}\r\n".upper().encode("utf-16"),
        },
    ],
    ids=["UTF-16", "big-endian", "CR", "unclosed", "fenced", "code", "variables"],
)
def test_the_way_a_file_is_saved_hides_no_secret_from_the_masks(analysed, files):
    held = repr(analysed(files).harness).replace("\\x00", "").lower()
    assert "help" in held
    assert SECRET not in held
    assert TOKEN.lower() not in held


def test_a_comment_about_a_login_keeps_only_its_prose():
    text = '{\n// staging login is admin / Autumn26\n"model": "a/b" // like sonnet4\n}'
    assert "Autumn26" not in shown("opencode.json", text)
    assert "like sonnet4" in shown("opencode.json", text)
