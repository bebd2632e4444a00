"""What an unread config or permission could change is called unknown, and is never stated."""

import json
import logging
import re

import pytest
from mkdocs_harness.site.embeds import embed
from mkdocs_harness.site.reading import log_new_findings, read_handbook
from mkdocs_harness.site.sections import contents
from mkdocs_harness.site.to_html import to_html
from mkdocs_harness.site.writer import Writer
from support import write_files

CONFIG = """{
  "instructions": [".opencode/rules/*.md"],
  "permission": {
    "edit": "deny",
    "bash": "deny"
  },
  "agent": {"inline": {"prompt": "{file:.opencode/private.md}"}}
}"""
SEAT = "---\ndescription: A read-only helper\nmode: all\n---\nYou are read-only. Think hard."
FILES = {
    "opencode.json": CONFIG,
    ".opencode/private.md": "zqprivate",
    ".opencode/agents/seat.md": SEAT,
    ".opencode/commands/go.md": "---\nagent: seat\n---\nGo.",
    ".opencode/commands/quick.md": "---\nagent: inline\n---\nHurry.",
    ".opencode/rules/style.md": "Be brief.",
    ".opencode/skills/ship/SKILL.md": "---\nname: ship\ndescription: Ships\n---\nShip it.",
    ".opencode/plugins/bell.js": "export const Bell = async () => ({ event: async () => {} })",
    "mkdocs-harness.yml": "hide: [agent/inline]",
}
BROKEN_CONFIGS = {
    "a brace": CONFIG.replace("  },", "  ,"),
    "a comma": CONFIG.replace('"deny",', '"deny"'),
    "half a file": CONFIG[:70],
    "a list": f"[{CONFIG}]",
    "UTF-16": CONFIG.encode("utf-16"),
    "an action": CONFIG.replace('"edit": "deny"', '"edit": "den"'),
}
BROKEN_AGENTS = {
    "an action": SEAT.replace("mode: all", "permission: {edit: never}"),
    "a list of tools": SEAT.replace("mode: all", "tools: Read, Grep"),
    "JavaScript": '---js\n{permission: {edit: "deny"}}\n---\nYou are read-only. Think hard.',
}
STATED = r"(?i)open edit|no edit|\ballowed\b|never reached|not loaded|not in this repository"
broken_config = pytest.mark.parametrize("config", BROKEN_CONFIGS.values(), ids=BROKEN_CONFIGS)
broken_agent = pytest.mark.parametrize("agent", BROKEN_AGENTS.values(), ids=BROKEN_AGENTS)


@pytest.mark.parametrize("options", [(), ("--public",)])
def test_the_handbook_keeps_each_text_and_states_no_permission(site, options):
    book = site({**FILES, "opencode.json": BROKEN_CONFIGS["a brace"]}, *options)
    assert book.dead_links() == []
    assert book.holding("zqprivate") == []
    for page in book.pages():
        if page.path.parent.name != "report":
            assert "are unknown" in page.text
            is_general = page.path.parent.name == "guide"
            assert is_general or not re.search(STATED, page.text), page.path
    assert "A read-only helper" in book.block("agent", "seat").text
    assert ("opencode.json:3" in book["security"].text) == (not options)
    assert ("Think hard." in book.block("agent", "seat").text) == (not options)


@broken_config
def test_commands_answer_unknown_and_check_guesses_at_nothing(project, cli, config):
    root = project({**FILES, "opencode.json": config})
    for words in (["explain", "seat"], ["explain", "inline"], ["who-can"]):
        text = cli(*words, "edit", "x", "--root", root).stdout
        assert text.startswith("unknown")
        assert "opencode.json:" in text
        answer = json.loads(cli(*words, "edit", "x", "--root", root, "--json").stdout)
        assert {one["action"] for one in answer.get("agents", [answer])} == {"unknown"}
    found = json.loads(cli("check", root, "--format", "json").stdout)
    assert {one["id"] for one in found["findings"]} - {"not-utf8"} == {"config-refused"}
    assert {"policy", "unloaded-rule"} < set(found["not_run"])
    assert "cannot run until" in cli("check", root).stdout


@broken_agent
def test_an_agent_with_unread_permissions_alone_is_unknown(project, site, cli, agent):
    root = project({**FILES, "opencode.json": {}, ".opencode/agents/seat.md": agent})
    book = site(root)
    for page in (book.block("agent", "seat"), book.block("command", "go")):
        assert re.search(r"What it may do\s*unknown|seat may do is unknown", page.text)
        assert not re.search(STATED, page.text)
    assert ("Mode" in book.block("agent", "seat").text) == (not agent.startswith("---js"))
    assert "Open edit" in book.block("agent", "build").text
    assert book["security"].text.count("seat may do is unknown") == 1
    assert "seat" not in book["security"].text.partition("Security tiers")[2]
    answers = json.loads(cli("who-can", "edit", "x", "--root", root, "--json").stdout)["agents"]
    assert [one["name"] for one in answers if one["action"] == "unknown"] == ["seat"]
    assert not any("seat" in one["via"] for one in answers)
    assert cli("explain", "seat", "edit", "x", "--root", root).stdout.startswith("unknown")
    assert "false-read-only" not in cli("check", root).stdout


def test_a_wrong_colour_leaves_the_permissions_known(project, cli):
    root = project({**FILES, ".opencode/agents/seat.md": SEAT.replace("mode: all", "color: blue")})
    assert cli("explain", "seat", "edit", "x", "--root", root).stdout.startswith("deny")


def test_an_answer_names_a_config_that_git_ignores(project, cli):
    root = project({**FILES, ".gitignore": "opencode.json"})
    assert "is not shared" in cli("explain", "seat", "edit", "x", "--root", root).stdout


@pytest.mark.parametrize("request_", ["tiers", "routing", "agent seat", "agent new", "trace /go"])
def test_an_embed_says_so(project, request_):
    book = read_handbook(project({**FILES, "opencode.json": BROKEN_CONFIGS["a comma"]})).book
    html = to_html(embed(Writer(book), request_))
    assert "could not be read" in html
    assert "opencode.json:4" in html
    assert not re.search(STATED, html)


@broken_config
def test_serve_keeps_the_last_good_reading(project, caplog, config):
    caplog.set_level(logging.INFO)
    root = project({**FILES, ".opencode/commands/lost.md": "---\nagent: nobody\n---\nGo."})
    reading = read_handbook(root)
    write_files(root, {"opencode.json": config})
    for _ in range(2):
        earlier, reading = reading, read_handbook(root, previous=reading)
        log_new_findings(earlier.analysis, reading.analysis)
    html = to_html(embed(Writer(reading.book), "agent seat"))
    assert "does not show your last edit" in html
    assert "Has no edit tool. Runs no command." in html
    write_files(root, {"opencode.json": CONFIG})
    assert not read_handbook(root, previous=reading).book.stale_because
    assert "fixed" not in caplog.text


def test_serve_calls_nothing_fixed_that_a_broken_file_hides(project, caplog):
    caplog.set_level(logging.INFO)
    path = ".opencode/commands/lost.md"
    root = project({**FILES, path: "---\nagent: nobody\n---\nGo."})
    reading = read_handbook(root)
    write_files(root, {path: "---\nagent: [nobody\n---\nGo."})
    broken = read_handbook(root, previous=reading)
    log_new_findings(reading.analysis, broken.analysis)
    assert "fixed" not in caplog.text
    write_files(root, {path: "---\nagent: seat\n---\nGo."})
    log_new_findings(broken.analysis, read_handbook(root, previous=broken).analysis)
    assert "fixed 1 finding" in caplog.text


def test_what_needs_no_config_stays(site):
    config = {"permission": {"write": {"pattern": ".env", "action": "deny"}}}
    book = site({**FILES, "opencode.json": config, "QUICKSTART.md": "# Install\n\nRun it."})
    assert "QUICKSTART.md" in book[""].text.partition("Set up")[2]
    assert '".env": "deny" under edit' in book[""].text
    assert ".opencode/skills/<name>/SKILL.md" in book["guide"].text
    assert "Create " not in book["guide"].text


def test_each_section_keeps_the_address_of_its_first_page(project):
    def first_pages(config):
        root = project({**FILES, "CLAUDE.md": "Be brief.", "opencode.json": config})
        return {one.folder: plans[0].path for one, plans in contents(read_handbook(root).book)}

    read, unread = first_pages(CONFIG), first_pages(BROKEN_CONFIGS["a brace"])
    assert read["assistants"] == "assistants.md"
    assert read.items() <= unread.items()
