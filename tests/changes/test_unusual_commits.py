"""Each statement is true of the patch, also where a commit creates, mends or removes a harness."""

import pytest
from pieces import COMMAND, PLUGIN, config
from support import commit, git

AGENT = ".opencode/agents/lead.md"
HI = {"AGENTS.md": "Hi"}
MARKET = ".claude-plugin/marketplace.json"
PACKAGE = ".opencode/package.json"
KEY = "gsk_" + "Zq3vT8bLm1Xc7RkP0dYw" + "WGdyb3FY" + "h5Nf2JsA9uEo4GiB6tVx8KrC"


@pytest.mark.parametrize("name", ["Dev.agent.md", "dev.md"])
def test_anothers_agents_were_never_refused(told, name):
    theirs = HI | {f"agents/{name}": "---\ntools: [read]\n---\nBuild.\n"}
    text = told(theirs, {AGENT: "Build.\n"})
    assert "Added the agent `lead`" in text
    assert not any(word in text for word in ("refused", "Renamed", "Fixed"))


def test_a_config_folder_that_is_now_read_as_a_project_is_said_to_be(told):
    text = told(config() | {"agents/dev.md": "Build.\n"}, {COMMAND: "Go."})
    assert "The root is now read as a project, and the base as a config folder" in text


@pytest.mark.parametrize(
    ("others", "expected"), [(HI, "Added the agent `lead`"), (config(), "now read as a project")]
)
def test_agents_that_move_into_the_config_folder(project, cli, others, expected):
    root = project(others | {"agents/lead.md": "Lead.\n"}, commit=True)
    (root / ".opencode").mkdir()
    (root / "agents").rename(root / ".opencode/agents")
    assert expected in cli("diff", "HEAD", "--root", root).stdout


def test_a_value_that_opencode_could_not_use_was_not_unset(told):
    was, now = {"command": "docker"}, {"type": "local", "command": ["npx", "kit"]}
    text = told(config(mcp={"s": was}), config(mcp={"s": now}))
    assert "`command` of the MCP server `s` from `docker` to" in text
    assert "`type` of the MCP server `s` from unset to `local`" in text


def test_lost_frontmatter_was_not_unset(told):
    agent = "---\ndescription: {}\ntemperature: 0.2\n---\nLead.\n".format
    text = told({AGENT: agent("[a")}, {AGENT: agent("a")})
    assert "The frontmatter of the agent `lead` is now read" in text
    assert "temperature` of" not in text
    assert "Edited the prompt" not in text


def test_a_mended_comma_adds_nothing(told):
    written = '{"model": "a/b"%s "plugin": ["x"], "permission": {"bash": "ask"}}'
    text = told({"opencode.json": written % ""}, {"opencode.json": written % ","})
    assert "OpenCode now has the plugin `x`" in text
    assert not any(word in text for word in ("Added", "unset", "Narrowed", "in place of"))


def test_a_submodule_is_added_changed_and_removed(project, cli):
    root = project(HI, commit=True)

    def told_after(*edit):
        git(root, "update-index", *edit)
        git(root, "commit", "-m", "Pin")
        return cli("diff", "HEAD^", "HEAD", "--root", root).stdout

    assert "Added the submodule" in told_after("--add", "--cacheinfo", f"160000,{'1' * 40},kit")
    assert "Changed the commit of" in told_after("--cacheinfo", f"160000,{'2' * 40},kit")
    removal = told_after("--force-remove", "kit")
    assert "Removed the submodule" in removal
    assert "--init" not in removal


def market(version, source="./a", **more):
    return {MARKET: {"plugins": [{"name": "a", "source": source, "version": version, **more}]}}


def server(**more):
    return config(mcp={"s": {"type": "local", "command": ["kit"], **more}})


def sdk(version):
    return {PACKAGE: {"dependencies": {"@opencode-ai/plugin": version}}}


@pytest.mark.parametrize(
    ("before", "after", "is_quiet"),
    [
        (market("1"), market("2", description="New.", keywords=["a"]), True),
        (market("1"), market("2", "./b"), False),
        (market("1"), market("1", hooks={"description": "a"}), False),
        (market("1", {"repo": "a/b"}), market("2", {"repo": "a/b"}), False),
        (server(), server(description="Docs."), True),
        (sdk("1.1.30"), sdk("1.1.40"), True),
        (sdk("1.1.30"), sdk("npm:other@1.1.40"), False),
        (sdk("1.1.30") | {PLUGIN: "export const P = () => ({})"}, sdk("1.1.40"), False),
    ],
)
def test_labels_of_a_manifest(diffed, before, after, is_quiet):
    found = diffed(HI | before, after)
    assert (found["outcome"] == "harmless", found["worth_a_comment"]) == (is_quiet, not is_quiet)


@pytest.mark.parametrize("path", [".opencode/agents/notes.txt", ".cursor/rules/a.mdc"])
def test_a_credential_in_a_file_that_is_not_loaded(told, path):
    text = told(HI, {path: f"groq {KEY}\n"})
    assert "credential" in text
    assert KEY not in text


def test_a_credential_that_was_there_is_not_new(told):
    path = ".cursor/rules/a.mdc"
    assert "credential" not in told(HI | {path: f"{KEY}\n"}, {path: f"{KEY}\nMore.\n"})


@pytest.mark.parametrize(
    ("code", "outcome"),
    [
        ("from kit.chat import other", "harmless"),
        ("import os", "harmless"),
        ("from kit.repo import (\n  a,  # (first)\n  push,\n)", "unproven"),
        ("import os, kit.repo.push as p", "unproven"),
        ("if True: from ..repo.push import go", "unproven"),
        ("serve('kit.repo.push:app')", "unproven"),
        ("import importlib\nimportlib.import_module('kit.' + name)", "unproven"),
        ("run([python, '-m', name])", "unproven"),
        ("run(f'python -m kit.chat.{name}')", "harmless"),
        ("run(f'python -m kit.repo.{name}')", "unproven"),
        ("run(f'python -m kit.{name}')", "unproven"),
        ("__import__('sys').exit()", "harmless"),
        ("import importlib\nimportlib.import_module('json')", "harmless"),
        ("run([python, '-m', 'kit.chat.route', name])", "harmless"),
        ("run([python, '-m', 'kit.repo.push'])", "unproven"),
        ("run([python, '-m', 'kit.repo.' + name])", "unproven"),
        ("__import__('kit.repo', fromlist=[name])", "unproven"),
        ("import importlib as i\ni.import_module(name)", "unproven"),
    ],
)
def test_python_counts_as_far_as_it_is_imported(diffed, code, outcome):
    before = {COMMAND: "!`python -m kit.chat.route`", "kit/chat/route.py": code}
    found = diffed(before | {"kit/repo/push.py": "a = 1"}, {"kit/repo/push.py": "a = 2"})
    assert found["outcome"] == outcome


def test_a_command_that_stood_in_for_opencodes_own_is_removed(project, cli):
    root = project(HI | {".opencode/commands/review.md": "Review."}, commit=True)
    (root / ".opencode/commands/review.md").unlink()
    commit(root, {})
    assert "Removed the project's version" in cli("diff", "HEAD^", "--root", root).stdout


def test_to_stand_in_for_opencodes_command_is_no_edit(told):
    text = told(HI, {".opencode/commands/review.md": "Review."})
    assert "in place of OpenCode's own" in text
    assert "Edited" not in text


def test_a_directive_is_no_agent(diffed):
    found = diffed(HI, {"AGENTS.md": "If an error must be bypassed, use `@ts-expect-error`."})
    assert not found["worth_a_comment"]


def test_the_verdict_opens_with_a_gain(diffed):
    found = diffed(config(), config(permission={"edit": "allow"}))
    assert found["new_findings"]
    assert found["verdict"].startswith("2 agents can do more")


def test_the_page_folds_many_texts_and_not_a_gain(edited, cli, tmp_path_factory):
    def commands(text):
        return {f".opencode/commands/c{n}.md": f"{text} {n}." for n in range(6)}

    root = edited(commands("Go"), commands("Stop") | config(permission={"edit": "allow"}))
    site = tmp_path_factory.mktemp("site")
    cli("build", root, "--base", "HEAD", "-o", site)
    page = (site / "changes/index.html").read_text(encoding="utf-8")
    assert page.index("can now edit") < page.index("<summary>6 texts</summary>")


def test_a_file_is_not_told_again_through_a_link(project, cli):
    root = project(HI | {".claude/hooks/stop.sh": "a", COMMAND: "Go."}, commit=True)
    (root / ".opencode/claude").symlink_to("../.claude")
    (root / "CLAUDE.md").symlink_to("AGENTS.md")
    commit(root, {})
    commit(root, {"AGENTS.md": "Hello", ".claude/hooks/stop.sh": "b"})
    text = cli("diff", "HEAD^", "--root", root).stdout
    assert ".claude/hooks/stop.sh" in text
    assert "CLAUDE.md" not in text
    assert ".opencode/claude" not in text
