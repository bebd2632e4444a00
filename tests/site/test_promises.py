"""What holds with default settings, even for a stranger's pull request."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from built_site import Site
from support import EXAMPLE, write_files

AGENT = {".opencode/agents/a.md": "Help."}
TOKEN = "ghp_" + "q7Zx4Lm9R" * 4
ATTACK = "<img src=x onerror=alert(1)><script>alert(2)</script>[x](javascript:alert(3))\"'"


def test_nothing_in_the_harness_runs(project, site, tmp_path):
    ran = tmp_path / "ran"
    write = f"require('fs').writeFileSync('{ran}', '')"
    book = site(
        {
            "mkdocs.yml": "site_name: x\nhooks: [hook.py]",
            "hook.py": f"open({str(ran)!r}, 'w')",
            ".opencode/plugins/p.js": write,
            ".opencode/commands/c.md": f"!`touch {ran}` {{{{ 6 * 7 }}}} {{% raw %}}",
            ".opencode/agents/js.md": f"---js\n{{a: {write}}}\n---\nx",
            ".opencode/agents/tag.md": f"---\na: !!python/object/apply:os.mkdir [{ran}]\n---\nx",
        }
    )
    assert not ran.exists()
    assert "{{ 6 * 7 }} {% raw %}" in book.block("command", "c").text


def test_nothing_touches_the_network(site, monkeypatch):
    def refuse(*_):
        raise AssertionError("the build opened a connection")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    book = site(
        {
            "opencode.json": {"instructions": ["https://example.com/rules.md"]},
            "AGENTS.md": "![logo](https://example.com/logo.png)",
        }
    )
    loaded = [
        attributes.get("src") or attributes.get("href", "")
        for page in book.pages()
        for tag, attributes, _ in page.elements
        if tag != "a"
    ]
    assert [url for url in loaded if "//" in url] == []
    assert "https://example.com/logo.png" in book.block("instructions", "AGENTS.md").links


def test_only_what_the_team_shares_is_read(project, site, tmp_path, monkeypatch):
    outside = tmp_path / "outside.md"
    outside.write_text("PRIVATE outside")
    monkeypatch.setenv("MINE", "PRIVATE variable")
    prompts = {"b": f"{{file:{outside}}}", "c": "{file:local.md}", "d": "{env:MINE}"}
    root = project(
        {
            "opencode.json": {"agent": {name: {"prompt": text} for name, text in prompts.items()}},
            ".gitignore": "local.md\nmine.md",
            "local.md": "PRIVATE file",
            ".opencode/agents/mine.md": "PRIVATE agent",
            ".opencode/agents/linked.md": outside,
        }
    )
    book = site(root)
    assert book.holding("PRIVATE") == []
    assert ".opencode/agents/mine.md Git ignores it" in book["config"].text
    assert "--include-ignored" in book["config"].text
    assert "{file:local.md}" in book.block("agent", "c").text
    assert "{env:MINE}" in book.block("agent", "d").text
    book = site(root, "--include-ignored")
    assert "PRIVATE agent" in book.block("agent", "mine").text
    assert book.holding("PRIVATE outside") == []


def test_no_secret_is_published(project, site, cli, tmp_path):
    root = project(
        {
            "opencode.json": {
                "provider": {"acme": {"options": {"apiKey": "hunter1"}}},
                "permission": {"bash": {f"curl -u {TOKEN}*": "deny"}},
                "mcp": {
                    "remote": {
                        "type": "remote",
                        "url": "https://me:hunter2@example.com/?key=hunter3",
                        "headers": {"X-Team": "hunter4"},
                    },
                    "local": {
                        "type": "local",
                        "command": ["serve", "--token", "hunter5"],
                        "environment": {"REGION": "hunter6"},
                    },
                },
            },
            ".opencode/agents/a.md": f"---\ndescription: Use {TOKEN}\n---\n# {TOKEN}\n`{TOKEN}`",
        }
    )
    book = site(root)
    cli("export", root, "-o", book.folder / "export")
    assert book.holding("hunter") == []
    assert book.holding(TOKEN[4:20]) == book.holding(TOKEN[4:20].lower()) == []
    assert "X-Team" in book.block("mcp", "remote").text


def test_the_harnesss_text_stays_text(site):
    quoted = json.dumps(ATTACK)
    front = f"---\nname: {quoted}\ndescription: {quoted}\nmodel: {quoted}\n---\n"
    body = f"# {ATTACK}\n{ATTACK}\n## Step 1: {ATTACK}\n## Step 2: b\n```{ATTACK}\n```"
    book = site(
        {
            "opencode.json": {
                "permission": {"bash": {ATTACK: "deny"}},
                "mcp": {ATTACK: {"type": "local", "command": [ATTACK]}},
            },
            ".opencode/agents/a.md": front + body,
            ".opencode/commands/c.md": front + body,
            ".opencode/skills/s/SKILL.md": front + body,
        }
    )
    for page in book.pages():
        for tag, attributes, in_article in page.elements:
            assert "onerror" not in attributes, page.path
            assert not attributes.get("href", "").startswith("javascript:"), page.path
            assert not (in_article and tag in ("script", "img")), page.path
        assert "<script>alert" not in page.html, page.path
    assert book.block("agent", ATTACK).text.startswith(ATTACK)
    index = book.files()["search/search_index.json"].decode()
    assert "<img" not in index
    assert "<script" not in index


def test_a_name_cannot_choose_its_page_or_take_anothers(site):
    names = [
        "../../up",
        "/root",
        "index",
        "README",
        "a-b",
        "a_b",
        "A-B",
        "a b",
        "评审",
        "测试",
        ".",
    ]
    book = site({"opencode.json": {"agent": {name: {"prompt": "x"} for name in names}}})
    urls = [page["url"] for page in book.listing if page["name"] in names]
    assert len({url.casefold() for url in urls}) == len(names)
    assert all(url.startswith("agents/") and url.count("/") == 2 for url in urls)
    assert book.dead_links() == []


@pytest.mark.parametrize("command", ["build", "export"])
def test_no_file_of_the_users_is_lost(project, cli, command, tmp_path):
    root, out = project(AGENT), tmp_path / "out"
    assert cli(command, root, "-o", out).exit_code == 0
    write_files(root, {".opencode/agents/a.md": None, ".opencode/agents/b.md": "New."})
    assert cli(command, root, "-o", out).exit_code == 0
    assert list(out.glob("agents/a*")) == []
    write_files(out, {"agents/mine.txt": "Mine."})
    result = cli(command, root, "-o", out)
    assert result.exit_code == 2
    assert "agents/mine.txt" in result.stderr
    assert Path(out, "agents/mine.txt").read_text() == "Mine."
    for inside in (root, root.parent, root / ".opencode/agents/out"):
        assert cli(command, root, "-o", inside).exit_code == 2
    assert [path.name for path in root.glob(".opencode/**/*")] == ["agents", "b.md"]


def test_a_broken_harness_still_gets_its_handbook(site):
    book = site({"opencode.json": '{\n"model": }', **AGENT})
    for page in (book["."], book.block("agent", "a")):
        assert "OpenCode would refuse this config" in page.text
        assert "opencode.json:2" in page.text


def test_the_same_input_gives_the_same_bytes(tmp_path):
    builds = []
    for seed in ("1", "2"):
        environment = {**os.environ, "SOURCE_DATE_EPOCH": "1700000000", "PYTHONHASHSEED": seed}
        command = [sys.executable, "-m", "mkdocs_harness", "build", EXAMPLE, "-o", tmp_path / seed]
        subprocess.run(command, env=environment, check=True)
        builds.append(Site(tmp_path / seed).files())
    assert builds[0] == builds[1]


def test_a_folder_with_no_harness_is_told_what_was_looked_for(project, cli, tmp_path):
    result = cli("build", project({"main.py": ""}), "-o", tmp_path / "out")
    assert result.exit_code == 2
    (line,) = result.stderr.splitlines()
    assert "opencode.json" in line
    assert not (tmp_path / "out").exists()
