"""`plugins: [harness]` in a site that already exists."""

import re
from pathlib import Path

import pytest
from built_site import Site
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.exceptions import Abort
from mkdocs_harness.site.mkdocs.config import HarnessConfig
from processes import run_forked
from support import FEW_PAGES, REPOSITORY, git, write_files

HARNESS = {
    ".opencode/agents/reviewer.md": "---\nmode: subagent\n---\nReview with care.",
    ".opencode/commands/review.md": "---\nagent: reviewer\n---\nReview it.",
}
WHOLE = {**HARNESS, "docs/index.md": "# Home", "docs/about.md": "# About"}
TEAM = {**WHOLE, **FEW_PAGES}
# Prints the navigation as `Title(child, child)`, with `...` for the handbook's own entries.
OUTLINE = {
    "theme/main.html": """{% for item in nav recursive %}{{ item.title }}
{%- if item.children and item.children[0].url == "harness/" %}(...)
{%- elif item.children %}({{ loop(item.children) }}){% endif %}{{ ", " if not loop.last }}
{%- endfor %}; {{ nav.pages|selectattr("title", "eq", "/review")|list|length }}"""
}


def harness(**options):
    return [{"harness": options}]


@pytest.fixture
def outline(team_site):
    def of(files=(), **config):
        theme = {"name": None, "custom_dir": "theme"}
        site = team_site({**TEAM, **OUTLINE, **dict(files)}, theme=theme, **config)
        entries, times_listed = site["."].html.split("; ")
        assert times_listed == "1"
        return entries

    return of


@pytest.mark.parametrize(
    ("nav", "expected"),
    [
        (None, "Home, About, Harness(...)"),
        (["about.md", "index.md"], "About, Home, Harness(...)"),
        (["index.md", {"Our AI": "harness/"}, "about.md"], "Home, Our AI(...), About"),
        (["index.md", "./harness", "about.md"], "Home, Harness(...), About"),
        (["index.md", {"AI": ["harness/index.md"]}, "about.md"], "Home, AI(...), About"),
        (["index.md", {"Tools": ["harness/", "about.md"]}], "Home, Tools(Harness(...), About)"),
        (
            ["index.md", {"Audit": "harness/agents/index.md"}, "about.md"],
            "Home, Audit, About, Harness(...)",
        ),
    ],
)
def test_the_team_places_the_section(outline, nav, expected):
    assert outline(nav=nav, validation={"omitted_files": "warn"}) == expected


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("plugin", "files", "expected"),
    [
        ("awesome-nav", {}, "Home, About, Ours(...)"),
        (
            "awesome-nav",
            {"docs/.nav.yml": "nav: [index.md, AI: harness, about.md]"},
            "Home, AI(...), About",
        ),
        ("awesome-nav", {"docs/.nav.yml": "nav: [about.md, index.md]"}, "About, Home, Ours(...)"),
        ("literate-nav", {}, "Home, About, Ours(...)"),
        (
            "literate-nav",
            {"docs/SUMMARY.md": "- [Home](index.md)\n- [AI](harness/)\n- [About](about.md)"},
            "Home, AI(...), About",
        ),
        ("literate-nav", {"docs/SUMMARY.md": "- [Home](index.md)"}, "Home, Ours(...)"),
    ],
)
def test_a_navigation_plugin_places_it_too(outline, plugin, files, expected, order):
    assert outline(files, plugins=[plugin, *harness(title="Ours")][::order]) == expected


@pytest.mark.parametrize(
    "config",
    [
        {"use_directory_urls": False},
        {"site_url": "https://example.com/team/docs/"},
        {"plugins": ["search", "offline", "harness"]},
        {"theme": "mkdocs"},
        {"theme": "readthedocs"},
    ],
    ids=str,
)
def test_every_link_is_relative_and_leads_somewhere(team_site, config):
    site = team_site(WHOLE, **config)
    ours = [page for page in site.pages() if "harness-page" in page.html]
    assert any("Review with care." in page.html for page in ours)
    assert site.dead_links() == []
    for page in ours:
        urls = [a.get("href") or a.get("src") or "" for _, a, _ in page.elements]
        assert [url for url in urls if url.startswith("/")] == []


@pytest.mark.parametrize(
    ("folder", "files", "agent"),
    [
        ("website", {}, "reviewer"),
        ("website", {"website/AGENTS.md": "Write plainly."}, "reviewer"),
        ("app/website", {"app/.opencode/agents/inner.md": "Help."}, "inner"),
    ],
)
def test_the_root_is_found_from_a_subfolder(project, folder, files, agent):
    mkdocs = {"site_name": "Team", "plugins": ["harness"]}
    site = {f"{folder}/mkdocs.yml": mkdocs, f"{folder}/docs/index.md": "# Home"}
    root = project({**HARNESS, **FEW_PAGES, **site, **files})
    build(load_config(str(root / folder / "mkdocs.yml"), strict=True))
    paths = [page["path"] for page in Site(root / folder / "site/harness").listing]
    assert f".opencode/agents/{agent}.md" in paths


def test_a_site_with_no_home_page_leads_to_the_handbook(team_site):
    site = team_site({**HARNESS, **FEW_PAGES, "docs/about.md": "# About"})
    assert 'content="0; url=harness/"' in site["."].html


@pytest.mark.parametrize(
    ("path", "folder"), [("/ai/book/", "ai/book"), ("./a/../b", "b"), ("a\\b", "a/b"), (".", ".")]
)
def test_the_path_is_normalised(team_site, path, folder):
    site = team_site(
        {**HARNESS, **FEW_PAGES, "docs/about.md": "# About"}, plugins=harness(path=path)
    )
    assert "Review with care." in Site(site.folder / folder).block("agent", "reviewer").text


@pytest.mark.parametrize("path", ["..", "../out", "a/../../out", "/../out", "C:\\out"])
def test_the_path_cannot_leave_the_site(team_site, caplog, path):
    with pytest.raises(Abort):
        team_site(TEAM, plugins=harness(path=path))
    assert "is not a folder inside the site" in caplog.text


@pytest.mark.parametrize(
    "theirs",
    ["harness.md", "Harness/README.md", "harness/agents.md", "assets/harness/handbook.css"],
)
def test_a_clash_names_their_file(team_site, caplog, theirs):
    with pytest.raises(Abort):
        team_site({**TEAM, f"docs/{theirs}": "Ours."})
    assert f"{theirs} and the handbook would both write" in caplog.text


def test_their_own_page_can_live_in_our_folder(team_site):
    assert team_site({**TEAM, "docs/harness/why.md": "Because."})["harness/why"].text.endswith(".")


MONOREPO = {
    **{f"{top}/{name}": text for top in ("api", "web") for name, text in FEW_PAGES.items()},
    "api/.opencode/agents/migrator.md": "Migrate.",
    "web/.opencode/agents/designer.md": "Design.",
    "docs/index.md": "# Home",
}


def test_several_harnesses_share_a_site(team_site):
    plugins = ["search", *harness(root="api", path="ai/api"), *harness(root="web", path="ai/web")]
    site = team_site(MONOREPO, plugins=plugins, nav=["index.md", {"Web": "ai/web"}])
    assert "Migrate." in Site(site.folder / "ai/api").block("agent", "migrator").text
    assert "designer" not in [page["name"] for page in Site(site.folder / "ai/api").listing]
    found = [entry["location"] for entry in site.search if entry["text"].endswith("Design.")]
    assert found == ["ai/web/agents/designer/#text"]
    assert site["."].html.count("handbook.js") == 1
    assert site.dead_links() == []


def test_two_harnesses_cannot_share_a_path(team_site, caplog):
    with pytest.raises(Abort):
        team_site(MONOREPO, plugins=[*harness(root="api"), *harness(root="web")])
    assert "Give each harness its own `path`" in caplog.text


def test_their_pages_link_to_ours_and_mkdocs_checks_it(team_site, caplog):
    links = "[a](harness/agents/reviewer.md#tools) [b](harness/agents/reviewer.md#gone) "
    page = {"docs/about.md": links + "[c](harness/agents/nobody.md)"}
    site = team_site({**TEAM, **page}, strict=False, validation={"anchors": "warn"})
    assert site["about"].links[0] == "../harness/agents/reviewer/#tools"
    missing_page, missing_anchor = (r.message for r in caplog.records if r.levelname == "WARNING")
    assert "nobody.md" in missing_page
    assert "#gone" in missing_anchor


def test_their_pages_keep_their_extensions_and_ours_take_none(team_site):
    text = "!!! note\n    Mind ==this==."
    files = {**TEAM, "docs/about.md": text, "AGENTS.md": text}
    config = {"markdown_extensions": ["admonition", "pymdownx.mark"]}
    beside, alone = team_site(files, **config), team_site(files, **config, plugins=[])
    article = re.compile("<article.*</article>", re.DOTALL)
    assert article.findall(beside["about"].html) == article.findall(alone["about"].html)
    assert "<mark>this</mark>" in beside["about"].html
    assert "Mind ==this==." in beside["harness/instructions/agents"].text


def test_a_template_can_be_extended(team_site):
    template = """{% extends "default/blocks/agent.md" %}
{% block details %}Ask the owner of {{ block.name }}.

{{ super()|safe }}{% endblock %}"""
    site = team_site({**TEAM, "ours/blocks/agent.md": template}, plugins=harness(templates="ours"))
    assert "Ask the owner of reviewer. Tools" in site["harness/agents/reviewer"].text


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{% if %}", "Expected an expression"),
        ("{{ blok.name }}", "'blok' is undefined"),
        ('{% include "nowhere.md" %}', "nowhere.md"),
        ("{{ link() }}", "missing 1 required"),
    ],
)
def test_a_fault_in_a_template_has_its_file_and_line(team_site, caplog, line, cause):
    files = {**TEAM, "ours/blocks/agent.md": f"# Title\n\n{line}"}
    with pytest.raises(Abort):
        team_site(files, plugins=harness(templates="ours"))
    assert f"{Path('ours/blocks/agent.md')}:3: " in caplog.text
    assert cause in caplog.text


def test_a_dirty_rebuild_renews_pages_embeds_and_search(project):
    mkdocs = {"site_name": "Team", "theme": "material", "plugins": ["search", "harness"]}
    embed = {"docs/index.md": "```harness\nagent reviewer\n```", "docs/a.md": "# First"}
    root = project({**TEAM, **embed, "mkdocs.yml": mkdocs, ".gitignore": "site"})
    config = load_config(str(root / "mkdocs.yml"))
    config.plugins.on_startup(command="serve", dirty=True)
    try:
        build(config, dirty=True)
        for word in ("Earlier", "Afterwards"):
            write_files(root, {".opencode/agents/reviewer.md": f"---\ndescription: {word}\n---"})
            write_files(root, {"docs/a.md": f"# Edited {len(word)}"})
            build(load_config(str(root / "mkdocs.yml")), dirty=True)
    finally:
        config.plugins.on_shutdown()
        type(config).plugins.plugin_cache.clear()  # it would stay dirty for the next test
    site = Site(root / "site")
    assert "Afterwards" in site["."].text
    assert "Afterwards" in site["harness/agents/reviewer"].text
    locations = [entry["location"] for entry in site.search]
    assert len(locations) == len(set(locations))
    assert {"", "a/", "about/", "harness/agents/reviewer/"} <= set(locations)
    assert [entry for entry in site.search if "Earlier" in entry["text"]] == []


def test_gh_deploy_publishes_the_handbook(project, tmp_path):
    mkdocs = {"site_name": "Team", "plugins": ["harness"]}
    root = project({**TEAM, "mkdocs.yml": mkdocs, ".gitignore": "site"}, commit=True)
    git(tmp_path, "init", "-q", "--bare", "remote.git")
    git(root, "remote", "add", "origin", str(tmp_path / "remote.git"))
    git(root, "config", "user.name", "test")
    git(root, "config", "user.email", "test@example.com")
    assert run_forked("gh-deploy", "--strict", module="mkdocs", cwd=root).returncode == 0
    published = git(tmp_path / "remote.git", "ls-tree", "-r", "--name-only", "gh-pages").split()
    assert "harness/agents/reviewer/index.html" in published
    assert "assets/harness/vendor/mermaid.min.js" in published


def test_the_manual_lists_each_option_with_its_default():
    manual = (REPOSITORY / "docs/reference/plugin.md").read_text("utf-8").split("## ")[0]
    rows = dict(re.findall(r"^\| `(\w+)` \| ([^|]+) \|", manual, re.MULTILINE))
    options = dict(HarnessConfig._schema)
    assert list(rows) == list(options)
    for name, option in options.items():
        if option.default is not None:
            assert rows[name].lower() == f"`{option.default}`".lower()
