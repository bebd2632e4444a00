"""The menu, the breadcrumb and the page for a wrong address, in our own site and in a team's."""

import shutil

import pytest
from playwright.sync_api import expect

PHONE, LAPTOP = {"width": 390, "height": 800}, {"width": 1400, "height": 700}
AGENT = "---\nmode: subagent\n---\nHelp."
LARGE = {
    **{f".opencode/agents/a{n}.md": AGENT for n in range(55)},
    **{f".opencode/commands/c{n:02}.md": "Go." for n in range(40)},
}
MARKED = ".harness-menu [aria-current=page]"


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    from click.testing import CliRunner
    from mkdocs_harness.cli import main
    from support import write_files

    root = tmp_path_factory.mktemp("large") / "project"
    write_files(root, LARGE)
    words = ["build", str(root), "-o", str(root.parent / "site")]
    assert CliRunner().invoke(main, words).exit_code == 0
    return root.parent / "site"


def test_the_menu_is_grouped_and_has_no_empty_section(large, serve, page):
    page.set_viewport_size(LAPTOP)
    page.goto(serve(large))
    menu = page.get_by_role("navigation", name="Handbook")
    expect(menu.locator("p")).to_have_text(["Use it", "Review it", "Change it"])
    used = menu.get_by_role("list", name="Use it").get_by_role("link")
    expect(used).to_have_text(["Commands", "Agents", "Routing"])
    assert (large / "lifecycle/index.html").is_file()
    assert (large / "config/index.html").is_file()


@pytest.mark.parametrize(("path", "title"), [("agents/a54/", "a54"), ("commands/c39/", "/c39")])
def test_a_page_is_marked_in_sight_and_has_a_breadcrumb(large, serve, page, path, title):
    page.set_viewport_size(LAPTOP)
    url = serve(large)
    page.goto(url + path)
    expect(page.locator(MARKED)).to_have_text(title)
    expect(page.locator(MARKED)).to_be_in_viewport()
    trail = page.get_by_role("navigation", name="Breadcrumb").get_by_role("listitem")
    section = path.partition("/")[0]
    expect(trail).to_have_text(["Handbook", section.title(), title])
    trail.nth(1).get_by_role("link").click()
    expect(page).to_have_url(f"{url}{section}/")


def test_a_phones_menu_leads_down_the_page_and_to_other_sections(large, serve, page):
    page.set_viewport_size(PHONE)
    url = serve(large)
    page.goto(url + "agents/a54/")
    page.get_by_title("Menu").click()
    expect(page.locator(MARKED)).to_be_in_viewport()
    page.locator(".harness-on-page a[href='#text']").click()
    expect(page.locator(MARKED)).not_to_be_in_viewport()
    expect(page.locator("#text")).to_be_in_viewport()
    page.get_by_title("Menu").click()
    page.locator(".harness-menu").get_by_role("link", name="Report").click()
    expect(page).to_have_url(url + "report/")


@pytest.mark.parametrize(("size", "scheme"), [(PHONE, "dark"), (LAPTOP, "light")])
def test_axe_finds_nothing_serious_round_the_article(
    large, serve, page, serious_faults, size, scheme
):
    page.set_viewport_size(size)
    page.emulate_media(color_scheme=scheme)
    page.goto(serve(large) + "agents/a54/")
    assert serious_faults({"exclude": ["article"]}) == []


def test_a_teams_theme_marks_a_page_of_a_long_section(team_site, serve, page):
    theme = {"name": "material", "font": False, "features": ["navigation.indexes"]}
    site = team_site({**LARGE, "docs/index.md": "# Team"}, theme=theme)
    page.set_viewport_size(PHONE)
    page.goto(serve(site.folder) + "harness/agents/a54/")
    page.locator(".md-header [for=__drawer]").click()
    marked = page.locator(".md-nav--primary .md-nav__link--active:visible")
    expect(marked).to_have_text("a54")
    expect(marked).to_be_in_viewport()
    assert "a54" not in site["harness/agents/a53"].html
    expect(page.locator(".md-nav--primary a[href$='report/']")).to_have_text("Report")


def test_the_page_for_a_wrong_address_works_under_a_prefix(site, serve, page, tmp_path):
    (tmp_path / "host").mkdir()
    top = serve(tmp_path / "host") + "team/ai"
    built = site({".opencode/agents/a.md": AGENT}, "--site-url", top)
    shutil.copytree(built.folder, tmp_path / "host/team/ai")
    (tmp_path / "host/team/ai/no/such").mkdir(parents=True)
    shutil.copy(built.folder / "404.html", tmp_path / "host/team/ai/no/such/index.html")
    page.set_viewport_size(LAPTOP)
    page.goto(f"{top}/no/such/")
    expect(page.locator("h1")).to_have_text("Not found")
    page.locator(".harness-menu").get_by_role("link", name="Agents").click()
    expect(page).to_have_url(f"{top}/agents/")
    expect(page.locator("link[rel=canonical]")).to_have_attribute("href", f"{top}/agents/")
    assert f"<loc>{top}/agents/a/</loc>" in (built.folder / "sitemap.xml").read_text()


def test_the_page_for_a_wrong_address_has_small_icons_without_its_styles(
    site, serve, page, tmp_path
):
    (tmp_path / "host").mkdir()
    shutil.copy(site({".opencode/agents/a.md": AGENT}).folder / "404.html", tmp_path / "host")
    bare = page.context.browser.new_page()  # the fixture's page allows no failed request
    bare.goto(serve(tmp_path / "host") + "404.html")
    widths = bare.locator("svg").evaluate_all("all => all.map(one => one.clientWidth)")
    bare.close()
    assert 0 < max(widths) < 30


@pytest.mark.parametrize("width", [1220, 1300])
def test_who_can_shows_its_last_column(project, site, serve, page, width):
    shut = "---\nmode: {}\npermission:\n  '*': deny\n  task: {}\n  tracker_*: allow\n---\nGo."
    root = project(
        {
            "opencode.json": {"mcp": {"tracker": {"type": "remote", "url": "https://example.com"}}},
            ".opencode/agents/requirementscoordinator.md": shut.format("primary", "allow"),
            ".opencode/agents/reader.md": shut.format("subagent", "deny"),
        }
    )
    site(root)
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(serve(root.parent / "out") + "security/who-can/")
    last = page.locator(".harness-acts th").nth(8).bounding_box()
    article = page.locator(".harness-page").bounding_box()
    assert last["x"] + last["width"] <= article["x"] + article["width"]
