"""What each person must bring, and who needs it."""

import shlex

import pytest
from mkdocs_harness.analysis.lost_variables import unfilled_values, unnamed_keys
from mkdocs_harness.analysis.programs import program_uses
from mkdocs_harness.analysis.supplies import required_files, supplies


def server(variable, **more):
    environment = {"KEY": f"{{env:{variable}}}"}
    return {"type": "local", "command": ["npx", "x"], "environment": environment, **more}


def named(found):
    return [(one.name, getattr(one.needed_by, "name", one.needed_by)) for one in found]


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        (
            {"mcp": {"a": server("A"), "off": server("OFF", enabled=False), "b": server("A")}},
            [("A", "a"), ("A", "b"), ("npx", "a"), ("npx", "b")],
        ),
        (
            {"mcp": {"servers": {"a": server("A"), "off": server("OFF", disabled=True)}}},
            [("A", "a"), ("npx", "a")],
        ),
        (
            {"agent": {"a": {"model": "{env:A}"}, "off": {"model": "{env:B}", "disable": True}}},
            [("A", "a")],
        ),
        ({"model": "high", "small_model": "acme/small"}, [("acme", "")]),
        (
            {"model": "acme/big", "provider": {"acme": {"options": {"apiKey": "{env:KEY}"}}}},
            [("KEY", "provider.acme")],
        ),
        (
            {
                "model": "p/m",
                "provider": {"p": {"options": {"headers": {"Authorization": "{env:K}"}}}},
            },
            [("K", "provider.p")],
        ),
        (
            {"model": "p/m", "provider": {"p": {"options": {"baseURL": "http://localhost:80/v1"}}}},
            [("http://localhost:80/v1", "provider.p")],
        ),
        ({"mcp": {"a": {"type": "local", "command": ["bash", "-c", "x"]}}}, [("x", "a")]),
        ({"model": "p/m", "provider": {"p": {"env": ["P_KEY"]}}}, [("P_KEY", "provider.p")]),
        ({"disabled_providers": ["p"], "provider": {"p": {"options": {"apiKey": "{env:K}"}}}}, []),
        ({"instructions": ["~/me.md", "https://example.com/a.md"]}, [("~/me.md", "instructions")]),
        ({"shell": "/bin/zsh"}, [("zsh", "shell")]),
        ({"shell": "pwsh"}, [("pwsh", "shell")]),
        ({"shell": "/usr/bin/bash"}, []),
        ({"model": "${MODEL:-acme/big}"}, []),
        ({"instructions": ["http://wiki.lan/a.md"]}, [("http://wiki.lan/a.md", "instructions")]),
        (
            {"references": {"a": "../lib", "b": "o/r"}},
            [("../lib", "references"), ("o/r", "references")],
        ),
        ({"plugin": ["../guard.ts", "from-npm"]}, [("../guard.ts", "plugin")]),
        ({"skills": {"paths": ["~/skills"]}}, [("~/skills", "skills.paths")]),
        ({"mcp": {"a": {"type": "local", "command": ["git"], "cwd": "/srv/a"}}}, [("/srv/a", "a")]),
    ],
)
def test_the_config_asks_for(analysed, config, expected):
    assert named(supplies(analysed({"opencode.json": config}))) == expected


@pytest.mark.parametrize(
    ("provider", "kind"),
    [
        ({"api": "http://0.0.0.0:8000/v1"}, "service"),
        ({"options": {"baseURL": "http://host.docker.internal:11434"}}, "service"),
        ({"options": {"baseURL": "http://192.168.1.20:1234/v1"}}, "network"),
        ({"options": {"baseURL": "https://localhost.example.com/v1"}}, "provider"),
        ({"models": {"m": {}}}, "unplaced"),
        ({}, "provider"),
    ],
)
def test_a_providers_address_says_where_it_runs(analysed, provider, kind):
    config = {"model": "ollama/m", "provider": {"ollama": provider}}
    assert [one.kind for one in supplies(analysed({"opencode.json": config}))] == [kind]


def test_a_switch_that_is_named_like_a_key_signs_nobody_in(analysed):
    config = {"model": "acme/m", "provider": {"acme": {"options": {"setCacheKey": True}}}}
    assert [one.kind for one in supplies(analysed({"opencode.json": config}))] == ["provider"]


def test_a_blank_or_a_shells_variable_is_still_to_be_filled_in(analysed):
    values = {
        "A_KEY": "",
        "B_TOKEN": "YOUR_TOKEN_HERE",
        "C_URL": "${C_URL}",
        "D_KEY": "{env:D_KEY}",
        "MODE": "",
        "E_TOKEN": "~/token.json",
    }
    servers = {"a": server("A", environment=values), "off": server("A", environment=values)}
    servers["off"]["enabled"] = False
    keys = {"p": {"options": {"apiKey": "$P_KEY"}}, "q": {"options": {"apiKey": "placeholder"}}}
    config = {"mcp": servers, "provider": keys, "model": "p/m", "small_model": "q/m"}
    assert named(unfilled_values(analysed({"opencode.json": config}))) == [
        ("A_KEY", "a"),
        ("B_TOKEN", "a"),
        ("C_URL", "a"),
        ("P_KEY", "provider.p"),
    ]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("send(process.env.HOOK_URL)", {"HOOK_URL": False}),
        ('send(Bun.env["A"] ?? "", process.env.HOME)', {"A": False}),
        ("const { A, B: b, C = 1 } = process.env", {"A": False, "B": False, "C": True}),
        ('const env = process.env; send(env.A || "x", env.B === "1")', {"A": True, "B": True}),
        (
            'const get = (n, d) => process.env[n] ?? d; get("A"); get("B", 1)',
            {"A": False, "B": True},
        ),
        ('process.env.A = "1"; send(process.env.A) // process.env.B', {}),
    ],
)
def test_a_script_reads_these_variables_and_some_are_optional(analysed, code, expected):
    plugin = f"export const P = async () => ({{ event: async () => {{ {code}\n }} }})"
    found = supplies(analysed({".opencode/plugins/p.ts": plugin}))
    assert {one.name: one.is_optional for one in found} == expected


def test_a_file_that_the_instructions_require_is_one_that_no_clone_has(analysed):
    orders = "Read `me.local.md` first.\n\nRead `~/keys.md`.\n\nRead `docs/a.md`."
    files = {"AGENTS.md": orders, ".gitignore": "*.local.md", "docs/a.md": "A"}
    assert [one.name for one in required_files(analysed(files))] == [
        "me.local.md",
        "~/keys.md",
    ]


@pytest.mark.parametrize(
    ("command", "needs"),
    [
        (
            ["sh", "-c", 'set -a && . .env && export A_KEY="$B_KEY" && exec npx -y x "$A_KEY"'],
            {("file", ".env"), ("env", "B_KEY"), ("program", "npx")},
        ),
        (["bash", "-lc", "cd $HOME && uvx x"], {("program", "uvx")}),
        (["uvx", "x", "--env-file", ".env.local"], {("program", "uvx"), ("file", ".env.local")}),
        (["env", "docker", "run", "-e", "TOKEN"], {("program", "docker"), ("env", "TOKEN")}),
        (["cmd", "/c", "npx", "x", "--env-file", "shared.env"], {("program", "npx")}),
    ],
)
def test_a_servers_command_is_looked_into(analysed, command, needs):
    config = {"mcp": {"x": {"type": "local", "command": command}}}
    analysis = analysed({"opencode.json": config, "shared.env": "A=1"})
    assert {(one.kind, one.name) for one in supplies(analysis)} == needs
    assert shlex.split(analysis.harness.mcp["x"].command_line) == command


@pytest.mark.parametrize(
    ("program", "needs"),
    [
        (
            "/home/kim/.pyenv/bin/python",
            {"program": "python", "path": "/home/kim/.pyenv/bin/python"},
        ),
        ("C:\\tools\\node.exe", {"program": "node", "path": "C:\\tools\\node.exe"}),
        ("/work/shop/target/server", {"path": "/work/shop/target/server"}),
        ("./target/server", {"file": "./target/server"}),
        ("/usr/bin/python3", {"program": "python3"}),
        ("./tools/serve.sh", {}),
    ],
)
def test_a_path_is_nothing_to_install(analysed, program, needs):
    config = {"mcp": {"x": {"type": "local", "command": [program]}}}
    analysis = analysed({"opencode.json": config, "tools/serve.sh": "true"})
    assert {one.kind: one.name for one in supplies(analysis)} == needs


@pytest.mark.parametrize(("version", "programs"), [("1", ["gofumpt", "gopls"]), ("2", ["gofumpt"])])
def test_formatters_and_language_servers_are_programs(analysed, version, programs):
    config = {
        "formatter": {
            "go": {"command": ["gofumpt", "-w", "$FILE"]},
            "off": {"command": ["black"], "disabled": True},
        },
        "lsp": {"go": {"command": ["gopls"], "extensions": [".go"]}},
    }
    files = {"opencode.json": config, "mkdocs-harness.yml": f'opencode_version: "{version}"'}
    assert [one.name for one in supplies(analysed(files))] == programs


def test_the_programs_of_texts_scripts_and_rules(analysed):
    files = {
        "opencode.json": {"permission": {"bash": {"just *": "allow", "terraform *": "deny"}}},
        "AGENTS.md": "## Build\n\n```sh\ncargo build\nfrobnicate all\n```\n\nNever run `yarn add`.",
        ".opencode/commands/go.md": "Issues: !`jira list | head`",
        ".opencode/plugins/p.ts": "export const P = async ({$}) => { await $`rtk init` }",
        ".opencode/skills/s/SKILL.md": "---\nname: s\ndescription: S\n---\n```sh\nmvn test\n```",
    }
    assert {one.name for one in program_uses(analysed(files))} == {"cargo", "jira", "just", "rtk"}


def test_a_key_that_a_servers_entry_does_not_name(analysed):
    servers = {
        "tracker-mcp": {"type": "local", "command": ["npx", "tracker"]},
        "own": {"type": "local", "command": ["python", "serve.py"]},
        "wiki": {"type": "local", "command": ["wiki"], "environment": {"A_KEY": "{env:A_KEY}"}},
    }
    files = {
        "opencode.json": {"mcp": servers},
        ".env.example": "TRACKER_API_TOKEN=\nTRACKER_THEME=\nSHOP_SECRET=\nWIKI_TOKEN=",
        "serve.py": "key = os.environ['NOTES_API_KEY']",
    }
    found = [(one.name, one.needed_by.name) for one in unnamed_keys(analysed(files))]
    assert found == [("TRACKER_API_TOKEN", "tracker-mcp"), ("NOTES_API_KEY", "own")]


def test_a_model_that_is_a_shells_variable_is_unfilled(analysed):
    config = {"model": "${BIG:-acme/big}", "agent": {"a": {"model": "${SMALL}"}}}
    found = unfilled_values(analysed({"opencode.json": config}))
    assert named(found) == [("SMALL", "a"), ("BIG", "model")]


def test_a_path_written_from_the_config_folder_is_not_to_be_supplied(analysed):
    config = {"instructions": ["../AGENTS.md", "../docs/*.md", "../../team.md"]}
    files = {".opencode/opencode.json": config, "AGENTS.md": "Be brief."}
    assert named(supplies(analysed(files))) == [("../../team.md", "instructions")]
