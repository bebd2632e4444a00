"""What `serve` keeps between builds must never show: a rebuild equals a build in a new process."""

import re

import jinja2
import pytest
from built_site import Site
from material.plugins.search.plugin import SearchIndex
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs_harness.site import writer
from processes import run_forked
from served_site import serving
from support import git, write_files

LEAD = ".opencode/agents/lead.md"
SHIP = ".opencode/skills/ship/SKILL.md"
CONFIG = {
    "instructions": [".opencode/rules/*.md"],
    "permission": {"bash": {"*": "ask", "git push*": "deny"}},
    "agent": {"writer": {"description": "Writes", "prompt": "{file:prompts/writer.txt}"}},
}
SKILL = "---\nname: ship\ndescription: Ships\n---\n## Step 1: Test\n```sh\nmake\n```\n## Step 2: "


def mkdocs_yml(**options):
    plugins = ["search", {"harness": {"base": "base", **options}}]
    return {"mkdocs.yml": {"site_name": "Team", "theme": "material", "plugins": plugins}}


FILES = {
    **mkdocs_yml(),
    ".gitignore": "local.md",
    "docs/index.md": "# Team\n\n```harness\ntiers\n```",
    "AGENTS.md": "Ask @reviewer, and read `notes/style.md`.",
    "opencode.json": CONFIG,
    "prompts/writer.txt": "Write well.",
    LEAD: "---\ndescription: Leads\n---\n# Lead\nUse the `ship` skill. Delegate to @reviewer.",
    SHIP: SKILL + "Ask @reviewer",
    ".opencode/commands/go.md": "---\nagent: lead\n---\nLoad the `ship` skill.",
    ".opencode/rules/git.md": "Never run `git push`.",
    ".opencode/rules/local.md": "Mine alone.",
    ".opencode/plugins/guard.ts": "export const Guard = async () => ({ event() {} })",
}
REVIEWER = "---\nmode: subagent\npermission:\n  edit: deny\n---\nReview."

# Each is files to write, or a git command. Many change what an untouched text means.
STORIES = {
    "prompts": [
        {SHIP: SKILL + "Ask @lead"},
        {".opencode/agents/reviewer.md": REVIEWER, "notes/style.md": "# Style"},
        {".opencode/agents/reviewer.md": REVIEWER.replace("edit", "write")},  # which has a patch
        {".opencode/agents/reviewer.md": None, ".opencode/agents/critic.md": REVIEWER},
        {LEAD: "---\ndescription: [\n---\nHalf typed"},
        {SHIP: None, LEAD: FILES[LEAD]},
    ],
    "config and settings": [
        {"opencode.json": {**CONFIG, "instructions": [], "permission": "allow"}},
        {"prompts/writer.txt": "Use the `ship` skill."},
        {"mkdocs-harness.yml": {"notes": {"agent/lead": "Start here."}, "hide": ["routing"]}},
        {"opencode.json": {**CONFIG, "share": "never"}},
        {"opencode.json": CONFIG, "mkdocs-harness.yml": None, ".gitignore": ""},
    ],
    "git": [
        {".opencode/plugins/guard.ts": "export const Guard = async () => ({ config() {} })"},
        ("commit", "-am", "so that the plugin has a source link"),
        ("remote", "set-url", "origin", "git@gitlab.com:acme/shop.git"),
        ("branch", "--force", "base"),
    ],
    "the site": [
        {"docs/about.md": "# About"},
        {"docs/about.md": "# About us"},
        {"mkdocs.yml": {**mkdocs_yml()["mkdocs.yml"], "copyright": "Ours"}},
        {**mkdocs_yml(templates="ours"), "ours/blocks/agent.md": "# One"},
        {"ours/blocks/agent.md": "# Two"},
        {"ours/blocks/agent.md": None, **mkdocs_yml(templates="ours", path="ai")},
        mkdocs_yml(audience="public"),
    ],
}


@pytest.fixture
def root(project, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    monkeypatch.setattr("mkdocs_harness.files.stamps._CLOCK_STEP_NS", 0)  # as if all were old
    root = project(FILES, commit=True)
    git(root, "remote", "add", "origin", "https://github.com/acme/shop")
    git(root, "branch", "base")
    return root


@pytest.fixture
def rebuild(root):
    """Builds as `serve` does: with a new config each time, and one plugin throughout."""
    out = root.parent / "warm"
    first = load_config(str(root / "mkdocs.yml"))
    first.plugins.on_startup(command="serve", dirty=False)

    def again():
        config = load_config(str(root / "mkdocs.yml"), site_dir=str(out))
        assert config.plugins["harness"] is first.plugins["harness"]
        build(config)
        return Site(out).files()

    yield again
    first.plugins.on_shutdown()


def cold_build(root):
    out = root.parent / "cold"
    assert run_forked("build", "-q", "-d", out, module="mkdocs", cwd=root).returncode == 0
    return Site(out).files()


def apply(root, edit):
    if isinstance(edit, dict):
        write_files(root, edit)
    else:
        git(root, *edit)


def differing(one, other):
    return sorted(name for name in {*one, *other} if one.get(name) != other.get(name))


@pytest.mark.parametrize("story", STORIES)
def test_a_rebuild_after_each_edit_equals_a_cold_build(root, rebuild, story):
    before = rebuild()
    for edit in STORIES[story]:
        apply(root, edit)
        after = rebuild()
        assert differing(before, after), f"{edit} changed nothing"
        assert differing(after, cold_build(root)) == [], edit
        before = after


@pytest.mark.parametrize("story", [story for story in STORIES if story != "the site"])
def test_after_each_edit_our_serve_gives_what_build_writes(root, site, story):
    with serving("mkdocs_harness", root, "--base", "base") as served:
        for edit in STORIES[story]:
            apply(root, edit)
            built = site(root, "--base", "base").files()
            assert (
                served.get("search/search_index.json")[1]
                == built["search/search_index.json"].decode()
            )
            assert served.shows("report/", '<p role="status"></p>')
            for name in built:
                if name.endswith(("index.html", "harness.json")):
                    shown = re.sub(
                        r'(?s)<aside id="harness-live".*</aside>', "", served.get(name)[1]
                    )
                    assert shown == built[name].decode(), (edit, name)


def test_the_theme_renders_only_the_pages_that_an_edit_changed(root, rebuild, monkeypatch):
    before, rendered, render = rebuild(), [], jinja2.Template.render

    def noting(template, context=()):
        rendered.extend([context["page"].file.dest_uri] if template.name == "main.html" else [])
        return render(template, context)

    monkeypatch.setattr(jinja2.Template, "render", noting)
    write_files(root, {"prompts/writer.txt": "Write better."})
    changed = [name for name in differing(before, rebuild()) if name.endswith(".html")]
    assert "harness/agents/writer/index.html" in changed
    assert {*rendered} == {"index.html", *changed}


def test_the_search_reads_only_the_pages_that_an_edit_changed(root, rebuild, monkeypatch):
    before, read, add = rebuild(), [], SearchIndex.add_entry_from_context

    def noting(index, page):
        read.append(page.file.dest_uri)
        add(index, page)

    monkeypatch.setattr(SearchIndex, "add_entry_from_context", noting)
    write_files(root, {"prompts/writer.txt": "Write better."})
    changed = [name for name in differing(before, rebuild()) if name.endswith(".html")]
    assert sorted(read) == sorted(["index.html", *changed])


def test_a_rebuild_that_fails_late_leaves_no_old_words_in_the_search(root, rebuild, monkeypatch):
    rebuild()
    write_files(root, {"prompts/writer.txt": "Write better."})
    with monkeypatch.context() as failing:
        failing.setattr(SearchIndex, "generate_search_index", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            rebuild()
    index = rebuild()["search/search_index.json"]
    assert (b"Write better." in index, b"Write well." in index) == (True, False)


def test_only_a_text_whose_words_or_links_changed_is_rendered_again(root, rebuild, monkeypatch):
    rebuild()
    texts, render = [], writer.render
    monkeypatch.setattr(writer, "render", lambda *all: texts.append(all[0].content) or render(*all))
    write_files(root, {".opencode/agents/reviewer.md": "Look it over once."})
    rebuild()
    assert "Look it over once." in texts
    assert FILES[".opencode/rules/git.md"] not in texts


def test_a_notice_of_an_unreadable_edit_leaves_no_trace(root, rebuild):
    before = rebuild()
    write_files(root, {"mkdocs-harness.yml": "no_such_key: 1"})
    assert differing(before, rebuild())
    write_files(root, {"mkdocs-harness.yml": None})
    assert differing(before, rebuild()) == []
