"""The example's handbook in a browser: the chooser, and what axe makes of each kind of page."""

from pathlib import Path

import pytest
from click.testing import CliRunner
from mkdocs_harness.cli import main
from playwright.sync_api import expect

EXAMPLE = Path(__file__).parents[2] / "example"
# Folders that hold a page for each block or route, so that one can stand for all.
ALIKE = {"agents", "commands", "skills", "rules", "instructions", "references", "plugins", "files"}
ALIKE |= {"tools", "mcp", "requests"}
# As `serve` turns a page. In a new document, axe and Mermaid would start cold each time.
TURN_TO = """async (url) => {
    const next = new DOMParser().parseFromString(await (await fetch(url)).text(), "text/html");
    history.replaceState(null, "", url);
    document.body.dataset.mdColorScheme = "default";
    document.querySelector(".md-container").replaceWith(next.querySelector(".md-container"));
    document$.next(document);
    document.querySelectorAll("article details").forEach((one) => (one.open = true));
    dispatchEvent(new Event("beforeprint")); // which draws each diagram
}"""


@pytest.fixture(scope="module")
def handbook(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handbook") / "site"
    assert CliRunner().invoke(main, ["build", str(EXAMPLE), "-o", str(folder)]).exit_code == 0
    return folder


def one_of_each_kind(handbook):
    """Of pages that are alike, the one with most on it."""
    kinds = {}
    for path in sorted(handbook.rglob("index.html"), key=lambda path: path.stat().st_size):
        folder = path.parent.parent
        kinds[(folder, "any") if folder.name in ALIKE else path] = path
    return sorted(path.relative_to(handbook).as_posix() for path in kinds.values())


def test_axe_finds_nothing_serious_in_what_we_add(page, serve, handbook, serious_faults):
    url = serve(handbook)
    page.emulate_media(reduced_motion="reduce")  # so that colours change at once
    page.goto(url)
    faults = []
    for path in one_of_each_kind(handbook):
        page.evaluate(TURN_TO, url + path)
        expect(page.locator(".harness-diagram:not([data-state=drawn])")).to_have_count(
            0, timeout=30_000
        )
        faults += serious_faults(".harness-page")
        page.evaluate("document.body.dataset.mdColorScheme = 'slate'")
        faults += serious_faults(".harness-page", runOnly=["color-contrast", "link-in-text-block"])
    assert faults == []


def test_the_chooser_works_by_keyboard(page, serve, handbook):
    page.goto(serve(handbook) + "guide/")
    page.get_by_label("Text needed in every conversation").focus()
    for key in ("ArrowDown", "Tab", "ArrowDown"):
        page.keyboard.press(key)
    expect(page.locator(".harness-chosen")).to_have_text(
        "A workflow skill, in .opencode/skills/<name>/SKILL.md"
    )
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("h3:target")).to_contain_text("A workflow skill")
    expect(page.locator(".harness-answer[open]")).to_contain_text("SKILL.md")

    page.goto(page.url.partition("guide/")[0])
    page.go_back()
    expect(page.locator(".harness-chosen")).to_contain_text("A workflow skill")
    expect(page.locator(".harness-chooser :checked")).to_have_count(2)

    page.get_by_label("A new ability").check()
    expect(page.locator(".harness-chosen")).to_have_count(0)


def test_without_javascript_the_questions_still_answer(browser, serve, handbook):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(serve(handbook) + "guide/")
        expect(page.locator(".harness-chooser li li", has_text="A procedure")).to_contain_text(
            "A workflow skill"
        )
        expect(page.locator(".harness-chooser li", has_text="a force-push")).to_contain_text(
            "A permission"
        )


def test_the_home_page_fits_three_screens_and_a_prompt_starts_on_the_second(page, serve, handbook):
    url = serve(handbook)
    page.set_viewport_size({"width": 1366, "height": 768})
    page.goto(url)
    assert page.evaluate("document.documentElement.scrollHeight") <= 3 * 768
    page.goto(url + "agents/reviewer/")
    assert page.locator(".harness-prose").bounding_box()["y"] <= 1.5 * 768


def test_a_long_text_opens_on_request_and_for_a_link_into_it(page, serve, site):
    body = "".join(f"## Part {number}\n\nWords.\n\n" for number in range(30))
    url = serve(site({".opencode/agents/long.md": body}).folder) + "agents/long/"
    page.goto(url)
    text = page.locator(".harness-long")
    start = text.bounding_box()["height"]
    page.get_by_text("The whole text").click()
    assert text.bounding_box()["height"] > 3 * start
    page.goto("about:blank")
    page.goto(url + "#text-part-29")
    assert text.bounding_box()["height"] > 3 * start
    expect(page.get_by_role("heading", name="Part 29")).to_be_in_viewport()


def test_a_phone_shows_each_security_answer_under_its_columns_name(page, serve, handbook):
    url = serve(handbook)
    page.set_viewport_size({"width": 390, "height": 800})
    for name in ("who-can", "ways-round", "defences", "rules"):
        page.goto(f"{url}security/{name}/")
        cells = page.locator(".harness-page td + td:visible")
        assert (
            max(cells.evaluate_all("all => all.map(td => td.getBoundingClientRect().right)")) < 390
        )
        label = cells.last.evaluate("td => getComputedStyle(td, '::before').content")
        assert page.locator(".harness-page th").last.text_content() in label


def test_no_table_but_the_matrix_scrolls_on_a_phone(page, serve, handbook):
    url = serve(handbook)
    page.set_viewport_size({"width": 390, "height": 800})
    for path in ("budget/", "config/", "guide/blocks/"):
        page.goto(url + path)
        tables = page.locator(".harness-page table")
        assert max(tables.evaluate_all("all => all.map(one => one.scrollWidth)")) < 390, path
