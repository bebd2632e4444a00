import socket

import pytest
from served_site import serving
from support import write_files

HARNESS = {
    "opencode.json": {"agent": {"filed": {"prompt": "{file:prompts/filed.txt}"}}},
    "prompts/filed.txt": "First words.",
    ".opencode/agents/helper.md": "Help.",
    "mkdocs.yml": "site_name: Team\nplugins: [harness]",
    "docs/index.md": "# Team",
}


@pytest.mark.parametrize("module", ["mkdocs_harness", "mkdocs"])
def test_each_kind_of_edit_reaches_the_page(project, module):
    root = project(HARNESS)
    edits = [
        ({"prompts/filed.txt": "Second words."}, "agents/filed/", "Second words."),
        ({".opencode/commands/new.md": "Brand new."}, "commands/new/", "Brand new."),
        ({".opencode/agents/helper.md": None}, "agents/helper/", "404"),
        ({"opencode.json": '{"agent": {'}, "", "would refuse this config"),
        ({"opencode.json": {}, "mkdocs-harness.yml": "waivers: ["}, "", "mkdocs-harness.yml:"),
        ({"mkdocs-harness.yml": "introduction: Hi", "AGENTS.md": "Mended."}, "instructions/", "md"),
    ]
    with serving(module, root) as site:
        assert site.shows("agents/filed/", "First words.")
        for files, path, words in edits:
            write_files(root, files)
            assert site.shows(path, words), files


@pytest.mark.parametrize(
    ("module", "config"), [("mkdocs_harness", ""), ("mkdocs", ""), ("mkdocs", "\nstrict: true")]
)
def test_bad_settings_are_shown_and_the_next_save_mends_them(project, module, config):
    root = project({**HARNESS, "mkdocs.yml": HARNESS["mkdocs.yml"] + config})
    edits = [
        ("policy: [{agents: helper, act: force-psh}]", "there is no risky act called"),
        ("policy: [{agents: helper, tool: Bash}]", "there is no tool"),
        ("introduction: Mended.", "Mended."),
    ]
    with serving(module, root) as site:
        assert site.shows("agents/filed/", "First words.")
        for settings, words in edits:
            write_files(root, {"mkdocs-harness.yml": settings})
            assert site.shows("", words), settings


def test_a_rebuild_that_fails_is_shown_on_a_page_that_reloads(project):
    config = "site_name: Team\nplugins: [harness: {templates: ours}]"
    root = project({**HARNESS, "mkdocs.yml": config, "ours/blocks/agent.md": "# One"})
    with serving("mkdocs", root) as site:
        assert site.shows("agents/helper/", "One")
        write_files(root, {"ours/blocks/agent.md": "# {{ unheard_of }}"})
        assert site.shows("agents/helper/", "agent.md:1: UndefinedError")
        assert site.shows("agents/helper/", "livereload(")
        write_files(root, {"ours/blocks/agent.md": "# Mended"})
        assert site.shows("agents/helper/", "Mended")


@pytest.mark.parametrize("module", ["mkdocs_harness", "mkdocs"])
def test_a_page_that_went_says_why_and_reloads(project, module):
    root = project(HARNESS)
    with serving(module, root) as site:
        assert site.shows("agents/helper/", "Help.")
        write_files(root, {".opencode/agents/helper.md": None})
        assert site.shows("agents/helper/", "gone, renamed or hidden")
        assert site.shows("agents/helper/", "livereload(")


def test_your_own_blocks_are_marked_and_served_only_to_localhost(project, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENCODE_CONFIG_DIR", str(tmp_path / "own"))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    write_files(tmp_path / "own", {"agents/mine.md": "Mine.", "agents/helper.md": "Help me."})
    with serving("mkdocs_harness", project(HARNESS), "--personal") as site:
        assert site.shows("agents/mine/", ">yours<")
        assert site.shows("agents/helper/", ">partly yours<")
        assert site.shows("agents/mine/", "403 Your own files", Host="handbook.example")


def test_after_a_rebuild_the_report_still_has_its_patches(project):
    root = project(HARNESS)
    with serving("mkdocs", root) as site:
        assert site.shows("agents/helper/", "Help.")
        write_files(
            root, {".opencode/agents/helper.md": "---\npermission: {write: deny}\n---\nHi."}
        )
        assert site.shows("agents/helper/", "Hi.")
        assert "harness-patch" in site.get("report/")[1]


def test_a_draft_is_served(project):
    root = project({**HARNESS, "mkdocs.yml": HARNESS["mkdocs.yml"] + "\ndraft_docs: harness/"})
    with serving("mkdocs", root) as site:
        assert site.shows("agents/helper/", "mkdocs-draft-marker")


def test_ctrl_c_ends_it_quietly(project, cli, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("mkdocs_harness.site.live.server.Server.run", interrupt)
    assert cli("serve", project(HARNESS), "-a", "0").exit_code == 0


def test_a_port_in_use_is_one_line(project, cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("serve", project(HARNESS), "-a", f"127.0.0.1:{taken.getsockname()[1]}")
    assert result.exit_code == 2
    assert "Name another address with -a" in result.stderr


def test_ours_answers_with_the_last_save_and_only_from_the_handbook(project):
    root = project(HARNESS)
    with serving("mkdocs_harness", root) as site:
        for number in range(3):
            write_files(root, {".opencode/agents/helper.md": f"Quince {number}."})
            assert f"Quince {number}." in site.get("agents/helper")[1]
            assert f"Quince {number}." in site.get("search/search_index.json")[1]
        for path in ("opencode.json", "../opencode.json", "assets/../mkdocs.yml", "%ff%00/"):
            assert site.get(path)[0] == 404


def test_the_terminal_is_told_of_a_new_finding_and_of_its_fix(project):
    root = project(HARNESS)
    with serving("mkdocs_harness", root) as site:
        site.get("")
        for text, words in [("---\nagent: nobody\n---\nGo.", "nobody"), ("Go.", "fixed 1 finding")]:
            assert words not in site.log.read_text("utf-8")
            write_files(root, {".opencode/commands/go.md": text})
            site.get("search/search_index.json")  # which follows the findings
            assert site.says(words)
