"""The handbook in a team's site, in a browser."""

import shutil
from importlib.resources import files

import pytest
from playwright.sync_api import expect
from support import FEW_PAGES

MERMAID = (files("mkdocs_harness") / "site/assets/vendor/mermaid.min.js").read_bytes()
THEIRS = "```mermaid\ngraph LR\n  theirs --> drawn\n```\n\n"
OURS = "```harness\ntrace /review\n```\n"
FILES = {
    **FEW_PAGES,
    ".opencode/agents/reviewer.md": "---\nmode: subagent\n---\n```mermaid\ngraph LR\n a --> b\n```",
    ".opencode/commands/review.md": "---\nagent: reviewer\n---\nReview it.",
    "docs/index.md": f"# Home\n\n{OURS}",
}
DRAWN = ".harness-diagram-view > svg"


def follow_the_diagram_to_the_reviewer(page):
    expect(page.locator(DRAWN)).to_have_count(1, timeout=30_000)
    page.locator(f'{DRAWN} a[aria-label="reviewer"]').first.click()
    expect(page.locator(".harness-page h1")).to_have_text("reviewer")
    page.locator("[data-written]").scroll_into_view_if_needed()
    expect(page.locator(f"[data-written] > {DRAWN}")).to_have_count(1, timeout=30_000)


def material(*features):
    return {"name": "material", "font": False, "features": list(features)}


@pytest.mark.parametrize("order", [1, -1])
def test_mermaid2_draws_theirs_and_we_draw_ours(team_site, page, serve, order):
    plugins = ["harness", {"mermaid2": {"javascript": "mermaid.js"}}][::order]
    docs = {"docs/index.md": THEIRS + OURS, "docs/mermaid.js": MERMAID}
    site = team_site({**FILES, **docs}, plugins=plugins, theme=material())
    page.goto(serve(site.folder))
    expect(page.locator(DRAWN)).to_have_count(1, timeout=30_000)
    expect(page.locator("div.mermaid > svg")).to_contain_text("theirs", timeout=30_000)
    expect(page.locator("div.mermaid svg")).to_have_count(1)
    follow_the_diagram_to_the_reviewer(page)


def test_materials_own_fence_is_drawn_beside_ours(team_site, page, serve):
    fence = {"name": "mermaid", "class": "mermaid"}
    site = team_site(
        {**FILES, "docs/index.md": THEIRS + OURS, "docs/mermaid.js": MERMAID},
        theme=material(),
        extra_javascript=["mermaid.js"],
        markdown_extensions=[{"pymdownx.superfences": {"custom_fences": [fence]}}],
    )
    page.goto(serve(site.folder))
    expect(page.locator(DRAWN)).to_have_count(1, timeout=30_000)
    theirs = page.locator("div.mermaid")  # drawn in a closed shadow root
    expect(theirs).to_have_count(1, timeout=30_000)
    assert theirs.bounding_box()["height"] > 30


def test_instant_navigation_works_under_a_prefix(team_site, page, serve, tmp_path):
    (tmp_path / "host").mkdir()
    url = serve(tmp_path / "host") + "team/docs/"
    site = team_site(FILES, theme=material("navigation.instant"), site_url=url)
    shutil.copytree(site.folder, tmp_path / "host/team/docs")
    page.goto(url, wait_until="networkidle")
    page.evaluate("window.sameDocument = true")
    follow_the_diagram_to_the_reviewer(page)
    assert page.evaluate("window.sameDocument")


def test_a_standalone_site_works_under_any_prefix(site, page, serve, tmp_path):
    shutil.copytree(site(FILES).folder, tmp_path / "host/pr 7/preview")
    page.goto(serve(tmp_path / "host") + "pr%207/preview/commands/review/")
    page.locator('[data-md-component="search-query"]').press_sequentially("reviewer")
    page.locator('.md-search-result a[href*="/preview/agents/reviewer/"]').first.click()
    expect(page.locator(".harness-page h1")).to_have_text("reviewer")
    expect(page.locator(DRAWN).first).to_be_visible(timeout=30_000)


def test_an_offline_minified_site_works_from_a_folder(team_site, page):
    site = team_site(
        {**FILES, "docs/iframe-worker.js": ""},  # or the offline plugin calls a CDN
        theme=material(),
        extra={"polyfills": ["iframe-worker.js"]},
        plugins=["offline", "harness", {"minify": {"minify_html": True}}],
    )
    page.goto((site.folder / "index.html").as_uri())
    follow_the_diagram_to_the_reviewer(page)


@pytest.mark.parametrize("theme", ["mkdocs", "readthedocs"])
def test_mkdocss_own_themes_draw_diagrams_and_tables(team_site, page, serve, theme):
    without_cdn = {"name": theme, "highlightjs": False}
    site = team_site(FILES, theme=without_cdn, plugins=["search", "harness"])
    page.goto(serve(site.folder))
    follow_the_diagram_to_the_reviewer(page)
    cell = page.locator(".harness-page td").first
    assert cell.evaluate("cell => parseFloat(getComputedStyle(cell).paddingLeft)") > 4
    expect(cell).to_have_css("white-space", "normal")
